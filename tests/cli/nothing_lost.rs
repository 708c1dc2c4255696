//! No output costs the user a file, or lies about its format.

use serde_json::json;

use crate::support::*;

const ATLAS: &str = r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}},
    "meta": {"image": "square.png", "normalMap": "bumps.png"}}"#;

/// One empty frame of 2x2.
fn aseprite() -> Vec<u8> {
    let mut file = vec![0; 144];
    file[..14].copy_from_slice(&[144, 0, 0, 0, 0xe0, 0xa5, 1, 0, 2, 0, 2, 0, 32, 0]);
    file[128..138].copy_from_slice(&[16, 0, 0, 0, 0xfa, 0xf1, 0, 0, 100, 0]);
    file
}

#[test]
fn a_name_that_says_another_format_is_refused() {
    let folder = Folder::with_scene(SQUARE_SCENE);
    folder.write("c.aseprite", aseprite());
    folder.write("sheet", ATLAS);
    folder.write("sheet.json", ATLAS);
    let before = folder.names("");
    for words in [
        "image c.aseprite --overwrite -o c.aseprite",
        "image c.aseprite -o new.aseprite",
        "image square.png -o new.psd",
        "image square.png -o new.json",
        "image sheet -o new.png",
        "image sheet.json -o new.xml",
        "render scene.toml -o new.glb",
        "render scene.toml --fps 2 -o new.mp4",
        "render scene.toml -o new-%d.kra",
        "render scene.toml -o new-%d.gif",
        "render scene.toml --stats new.png",
        "render scene.toml --trace c.aseprite",
        "render scene.toml --capture new.toml",
        "bench --json new.csv",
    ] {
        folder.fail(words, 1, &[&words[words.len() - 4..], "end the name in"]);
    }
    assert_eq!((folder.names(""), folder.read("c.aseprite")), (before, aseprite()));

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("c.aseprite", folder.path("link.png")).unwrap();
        folder.fail("image square.png -o link.png", 1, &["link.png", ".aseprite"]);
    }
}

#[test]
fn a_file_that_nobody_named_is_replaced_only_if_it_is_a_result_or_when_told() {
    for (words, bystander) in
        [("sheet.json -o hero.json", "hero.png"), ("hero.aseprite -o out/", "out/hero.png")]
    {
        let folder = Folder::with_scene("");
        folder.write("sheet.json", ATLAS);
        folder.write("hero.aseprite", aseprite());
        folder.save(bystander, &filled(3, 3, RED));
        folder.fail(&format!("image {words}"), 1, &[bystander, "--overwrite"]);
        assert!(folder.picture(bystander) == filled(3, 3, RED) && !folder.path("hero.json").exists());
        for flags in ["--overwrite", ""] {
            let [_, notes] = finish(&mut folder.command(&format!("image {words} --method none {flags}")), 0);
            assert_mentions(&notes, &[bystander]);
            assert_ne!(folder.picture(bystander), filled(3, 3, RED));
        }
    }
}

#[test]
fn a_file_of_the_input_is_spared_even_if_it_is_never_read() {
    let folder = Folder::with_scene(
        "preset.spare.part = [{ image = 'spare.png' }]
         character = [{ part = [{ atlas = 'sheet.json', frame = 'a' }, { atlas = 'two.atlas', frame = 'a' }] }]",
    );
    folder.write("sheet.json", ATLAS);
    folder.write("two.atlas", "square.png\na\nbounds: 0, 0, 8, 8\n\nsecond.png\nb\nbounds: 0, 0, 8, 8\n");
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{}],
        "materials": [{ "normalTexture": { "index": 0 } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "normal%2Dmap.png" }],
    });
    folder.write("model.gltf", model.to_string());
    folder.write("cast.toml", "character = [{ model = 'model.gltf' }]");
    folder.save("other/square.png", &filled(2, 2, RED));
    for (words, file) in [
        ("render model.gltf -o normal-map.png", "normal-map.png"),
        ("render cast.toml -o normal-map.png", "normal-map.png"),
        ("render scene.toml -o spare.png", "spare.png"),
        ("render scene.toml -o second.png", "second.png"),
        ("render scene.toml -o bumps.png", "bumps.png"),
        ("image sheet.json -o bumps.json", "bumps.png"),
        ("image sheet.json other/square.png -o .", "square.png"),
    ] {
        folder.save(file, &filled(16, 16, BLUE));
        folder.fail(words, 1, &[file, "is an input"]);
        assert_eq!(folder.picture(file), filled(16, 16, BLUE), "{words}");
    }
}
