//! `render`, `devices` and the demo.

use std::io::Cursor;

use image::{
    AnimationDecoder, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder},
};

use crate::support::*;

/// The square moves 10 pixels right every quarter second, for one second.
fn moving_square() -> Folder {
    let keyframes = "keyframes = [{ time = 0, position = [4, 16] }, { time = 1, position = [44, 16] }]";
    Folder::with_scene(&SQUARE_SCENE.replace("position = [24, 16]", keyframes))
}

fn left_edge(picture: &RgbaImage) -> u32 {
    (0..picture.width()).find(|&x| picture[(x, 24)].0 == ART).unwrap()
}

#[test]
fn a_scene_is_drawn_with_its_line() {
    let picture = Folder::with_scene(SQUARE_SCENE).draw("render scene.toml");
    assert_eq!(picture.dimensions(), (64, 48));
    assert_pixels(&picture, &[([19, 24], BLUE), ([20, 24], RED), ([23, 24], RED), ([24, 24], ART)]);
}

#[test]
fn flags_override_every_outline() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    let draw = |flags| folder.draw(&format!("render scene.toml {flags}"));
    assert_pixels(&draw("--method none"), &[([23, 24], BLUE), ([24, 24], ART)]);
    assert_pixels(&draw("--method Stencil --width 8 --color fff"), &[([15, 24], BLUE), ([17, 24], WHITE)]);
    let keyed = draw("--method key-color --width 2 --color #000");
    assert_pixels(&keyed, &[([21, 24], BLUE), ([22, 24], BLACK), ([25, 24], BLACK), ([26, 24], ART)]);
    assert_eq!(draw("--size 50x30").dimensions(), (50, 30));
}

#[test]
fn a_bare_image_is_framed_on_a_transparent_background() {
    let picture = Folder::with_scene("").draw("render square.png --size 100x100 --color f00");
    assert_pixels(&picture, &[([0, 0], CLEAR), ([50, 50], ART)]);
    assert!(picture.pixels().any(|pixel| pixel.0 == RED));
}

#[test]
fn pictures_have_straight_alpha_in_both_colour_spaces() {
    for space in ["linear", "gamma"] {
        let scene = format!("size = [2, 2]\nbackground = '#ff804080'\ncolor_space = '{space}'");
        let pixel = Folder::with_scene(&scene).draw("render scene.toml")[(1, 1)].0;
        assert!(
            pixel.iter().zip([255, 128, 64, 128]).all(|(got, want)| got.abs_diff(want) <= 2),
            "{pixel:?}"
        );
    }
}

#[test]
fn time_picks_the_pose_and_frames_keep_it() {
    assert_eq!(left_edge(&moving_square().draw("render scene.toml --time 0.5 --frames 3")), 24);
}

#[test]
fn an_animation_becomes_numbered_frames() {
    let folder = moving_square();
    folder.succeed("render scene.toml --time 0.25 --duration 0.75 --fps 4 -o frames/walk-%02d.png");
    let names = folder.names("frames");
    assert_eq!(names, ["walk-00.png", "walk-01.png", "walk-02.png"]);
    let edges: Vec<_> =
        names.iter().map(|name| left_edge(&folder.picture(&format!("frames/{name}")))).collect();
    assert_eq!(edges, [14, 24, 34]);
}

#[test]
fn numbered_files_from_another_run_are_pointed_out() {
    let folder = moving_square();
    let notes = |flags| finish(&mut folder.command(&format!("render scene.toml {flags}")), 0)[1].clone();
    for (first, second, stray) in [
        ("--fps 4 -o walk-%d.png", "--fps 2 -o walk-%d.png", "walk-2.png"),
        ("--method distance --passes passes", "--method stencil --passes passes", "distance"),
    ] {
        assert!([first, first].iter().all(|flags| !notes(*flags).contains("another run")));
        assert_mentions(&notes(second), &["another run", stray]);
    }
}

#[test]
fn an_animated_picture_plays_as_an_input() {
    let folder = moving_square();
    for name in ["walk.png", "walk.gif"] {
        folder.succeed(&format!("render scene.toml --fps 4 -o {name}"));
        let [first, held, second] =
            [0.0, 0.2, 0.3].map(|time| folder.draw(&format!("render {name} --size 64x64 --time {time}")));
        assert!(first == held && first != second, "{name}");
    }
}

#[test]
fn an_animation_becomes_a_png_or_a_gif() {
    let folder = moving_square();
    let bytes = |name| {
        folder.succeed(&format!("render scene.toml --fps 4 -o {name}"));
        Cursor::new(folder.read(name))
    };
    let png = PngDecoder::new(bytes("walk.png")).unwrap().apng().unwrap().into_frames();
    for frames in [png, GifDecoder::new(bytes("walk.gif")).unwrap().into_frames()] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(frames.iter().map(|frame| left_edge(frame.buffer())).collect::<Vec<_>>(), [4, 14, 24, 34]);
        assert!(frames.iter().all(|frame| std::time::Duration::from(frame.delay()).as_millis() == 250));
    }
}

#[test]
fn a_listed_device_can_be_chosen_by_index_or_name() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    let listing = folder.succeed("devices");
    let (index, rest) =
        listing.lines().find(|line| line.ends_with("(chosen)")).unwrap().split_once(": ").unwrap();
    for wanted in [index, &rest.split(' ').next().unwrap().to_uppercase()] {
        folder.succeed(&format!("render scene.toml --stats stats.json --device {wanted}"));
        assert!(rest.starts_with(folder.json("stats.json")["device"].as_str().unwrap()));
    }
    folder.fail("render scene.toml -o out.png --device abacus", 1, &["abacus", &rest[..6]]);
}

#[test]
fn with_no_command_and_no_display_the_demo_is_written_and_timed() {
    let folder = Folder::new();
    let [table, _] = finish(folder.command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"), 0);
    assert_mentions(&table, &["distance-mask", "transparent", "median", "ash-outline-demo.png"]);
    let plain = folder.draw("render parade --method none");
    let demo = folder.picture("ash-outline-demo.png");
    assert!(demo.pixels().zip(plain.pixels()).filter(|(lined, plain)| lined != plain).count() > 2000);
}

#[test]
fn the_samples_flag_beats_the_scenes_key() {
    let scene = |samples| {
        format!("size = [32, 32]\nsamples = {samples}\n[camera]\n[[character]]\npart = [{{ shape = 'box' }}]")
    };
    let folder = Folder::with_scene(&scene(1));
    folder.write("smooth.toml", scene(4));
    let [hard, smooth] = ["render scene.toml", "render smooth.toml"].map(|words| folder.draw(words));
    assert_ne!(hard, smooth);
    assert_eq!(
        [hard, smooth],
        ["render smooth.toml --samples 1", "render scene.toml --samples 4"].map(|words| folder.draw(words))
    );
    folder.fail("render scene.toml --samples 3 -o no.png", 2, &["--samples", "1, 2, 4, 8 or 16"]);
}
