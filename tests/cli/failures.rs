//! Bad input, missing tools and awkward outputs.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use crate::support::*;

#[test]
fn usage_errors_exit_2_and_name_the_flag_and_value() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    let bad = [
        ("--width", "-1"),
        ("--width", "NaN"),
        ("--width", "257"),
        ("--method", "fuzzy"),
        ("--color", "#12"),
        ("--size", "0x10"),
        ("--size", "99999x10"),
        ("--time", "inf"),
        ("--frames", "0"),
    ];
    for (flag, value) in bad {
        folder.fail(&format!("render scene.toml -o out.png {flag} {value}"), 2, &[flag, value]);
    }
    folder.fail("render scene.toml", 2, &["--output"]);
    folder.fail("paint", 2, &["paint"]);
    assert_eq!(folder.names(""), ["scene.toml", "square.png"]);
}

#[test]
fn bad_input_exits_1_and_leaves_an_existing_output_as_it_was() {
    let folder = Folder::with_scene(&SQUARE_SCENE.replace("width = 4", "width = -4"));
    folder.write("out.png", "precious");
    folder.write("cut.png", &folder.read("square.png")[..50]);
    folder.fail("render scene.toml -o out.png", 1, &["scene.toml", "width", "-4"]);
    folder.fail("render absent.toml -o out.png", 1, &["absent.toml"]);
    folder.fail("render parde -o out.png", 1, &["parde", "parade"]);
    folder.fail("render cut.png -o out.png", 1, &["cut.png"]);
    folder.fail("image cut.png -o out.png", 1, &["cut.png"]);
    folder.fail("render square.png --animation Run -o out.png", 1, &["Run"]);
    assert_eq!(folder.read("out.png"), b"precious");
}

#[test]
fn one_output_that_fails_takes_the_others_with_it() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    folder.write("stats.json", "precious");
    let words = "render scene.toml -o new/deep/out.png --stats stats.json --trace square.png/trace.json";
    folder.fail(words, 1, &["square.png/trace.json"]);
    folder.fail("render scene.toml -o same --stats ./same", 1, &["same", "two outputs"]);
    folder.fail("render scene.toml -o square.png", 1, &["square.png", "input"]);
    folder.fail("render scene.toml -o out.jpg", 1, &["out.jpg", "PNG"]);
    assert_eq!(folder.names(""), ["scene.toml", "square.png", "stats.json"]);
    assert_eq!(folder.read("stats.json"), b"precious");
}

#[test]
fn an_output_keeps_its_permissions_and_its_link() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    folder.write("real.png", "old");
    fs::set_permissions(folder.path("real.png"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.png", folder.path("out.png")).unwrap();
    folder.draw("render scene.toml");
    assert!(folder.path("out.png").is_symlink());
    assert_eq!(folder.path("real.png").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    for signal in ["-INT", "-TERM"] {
        // The test's own parent may have been told to ignore these.
        let mut command = Command::new("env");
        command.current_dir(folder.path("")).args(["--default-signal", BINARY, "--validate"]);
        let mut child =
            command.args("render scene.toml --duration 4000 -o new/deep/%d.png".split(' ')).spawn().unwrap();
        while folder.path("new/deep").read_dir().map_or(0, Iterator::count) < 3 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        finish(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]), 0);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(folder.names(""), ["scene.toml", "square.png"]);
    }
}

#[test]
fn a_report_can_go_down_a_pipe() {
    let report = Folder::with_scene(SQUARE_SCENE).succeed("render scene.toml --stats /dev/stdout");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&report).unwrap()["frames"], 1);
}

#[test]
fn closed_pipes_are_no_failure() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    for words in ["devices", "render scene.toml --frames 2 -o a.png", "image square.png -o b.png"] {
        let (_, writer) = std::io::pipe().unwrap();
        finish(folder.command(words).stderr(writer.try_clone().unwrap()).stdout(writer), 0);
    }
    assert_eq!(folder.names(""), ["a.png", "b.png", "scene.toml", "square.png"]);
}

#[test]
fn a_missing_driver_layer_or_debugger_says_what_to_install() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    let no_driver = [("VK_DRIVER_FILES", "absent.json"), ("VK_ICD_FILENAMES", "absent.json")];
    let cases: [(_, &[_], _); 4] = [
        ("devices", &no_driver, "mesa-vulkan-drivers"),
        ("render scene.toml -o out.png", &no_driver, "mesa-vulkan-drivers"),
        ("render scene.toml -o out.png", &[("VK_LAYER_PATH", "absent")], "vulkan-validationlayers"),
        (
            "render scene.toml --capture out.rdc",
            &[("VK_LOADER_LAYERS_DISABLE", "*RENDERDOC*")],
            "renderdoc.org",
        ),
    ];
    for (words, environment, advice) in cases {
        let [_, stderr] = finish(folder.command(words).envs(environment.iter().copied()), 1);
        assert_mentions(&stderr, &[advice]);
    }
    assert_eq!(folder.names(""), ["scene.toml", "square.png"]);
}

/// The start of a square PNG.
fn png_header(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut header = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
    header.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(header);
    bytes
}

#[test]
fn input_past_a_limit_is_refused_within_400_mb_and_5_seconds() {
    let folder = Folder::with_scene("size = [100000, 100000]");
    let bomb = png_header(60_000);
    folder.write("bomb.png", bomb);
    folder.write("crowd.toml", "[[character]]\ninstances = { count = 900000000, area = [9, 9] }");
    for sparse in ["huge.toml", "huge.glb", "huge.png"] {
        fs::File::create(folder.path(sparse)).unwrap().set_len(8 << 30).unwrap();
    }
    folder.save("sheet.png", &filled(256, 256, ART));
    let vast = png_header(16_000);
    (0..3).for_each(|copy| folder.write(&format!("vast{copy}.png"), &vast));
    let parts = "{ image = 'vast0.png' }, { image = 'vast1.png' }, { image = 'vast2.png' }";
    folder.write("vast.toml", format!("character = [{{ part = [{parts}] }}]"));
    let mut gif = gif::Encoder::new(Vec::new(), 16_000, 16_000, &[0; 6]).unwrap();
    (0..3).for_each(|_| gif.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None)).unwrap());
    folder.write("vast.gif", gif.into_inner().unwrap());
    let frame =
        "<SubTexture name='a' x='0' y='0' width='1' height='1' frameWidth='16000' frameHeight='16000' frameX";
    folder.write(
        "sheet.xml",
        format!("<TextureAtlas>{frame}='0'/>{frame}='-1'/>{frame}='-2'/></TextureAtlas>"),
    );
    let widest = png_header(16_384);
    folder.write("widest.png", widest);
    folder.write("widest.atlas", "widest.png\nall\nbounds: 0, 0, 16384, 16384\n");
    let mut gif = gif::Encoder::new(Vec::new(), 16_384, 16_000, &[0; 6]).unwrap();
    (0..2).for_each(|_| gif.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None)).unwrap());
    folder.write("widest.gif", gif.into_inner().unwrap());
    let cases = [
        ("image widest.png", "16392x16392"),
        ("image widest.gif", "16392x16008"),
        ("image widest.atlas", "16392x16392"),
        ("image vast0.png --grid 7x7", "whole cells"),
        ("render scene.toml", "100000"),
        ("render crowd.toml", "900000000"),
        ("render vast.toml", "768000000 texels"),
        ("render vast.gif", "768000000 texels"),
        ("image vast.gif", "768000000 texels"),
        ("image sheet.xml", "limits"),
        ("render bomb.png", "60000"),
        ("image bomb.png", "60000"),
        ("render huge.toml", "limit"),
        ("render huge.glb", "limit"),
        ("image huge.png", "limit"),
        ("image sheet.png --grid 1x1 --width 256", "limit"),
        ("image sheet.png --grid 1x1 --width 256 --no-pad", "limit"),
    ];
    for (words, cause) in cases {
        let out = if words.ends_with(".atlas") { "out.atlas" } else { "out.png" };
        let capped = format!("ulimit -v 400000 && ulimit -t 5 && exec \"$0\" {words} -o {out}");
        let [_, stderr] =
            finish(Command::new("sh").current_dir(folder.path("")).args(["-c", &capped, BINARY]), 1);
        assert_mentions(&stderr, &[words.split(' ').nth(1).unwrap(), cause]);
    }
    assert!(!folder.path("out.png").exists());
}
