//! What files are taken for, what is said of those that we do not read, and colour profiles.

use ash_outline::scene::{FileKind, Flipbook, Picture, Scene};
use image::{GrayImage, ImageFormat, Luma};
use moxcms::ColorProfile;

use crate::{samples::*, support::*};

#[test]
fn files_are_known_by_their_contents() {
    let folder = Folder::new();
    let formats = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Tga, ImageFormat::Bmp];
    for bytes in formats.map(|format| encoded(square(RED), format)).into_iter().chain([aseprite()]) {
        for name in ["nameless", "wrong.jpg", "wrong.toml"] {
            let mut scene = Scene::open(folder.write(name, &bytes)).unwrap();
            scene.set_size([32, 32]).unwrap();
            assert_eq!(render(&scene).pixel(16, 16), RED, "{name}");
        }
    }
    let model = std::fs::read(folder.path("art/solid.gltf")).unwrap();
    for name in ["art/solid.vrm", "art/solid", "art/solid.json"] {
        assert!(Scene::open(folder.write(name, &model)).unwrap().duration() > 0.0, "{name}");
    }
    for (name, text) in [
        ("a", SHEET_JSON),
        ("b", SHEET_XML),
        ("c.atlas.txt", SHEET_ATLAS),
        ("d.atlas", "BMW.png\n"),
        ("e.atlas", "BLENDER.png\n"),
    ] {
        assert_eq!(FileKind::of(folder.write(name, text)), Ok(FileKind::Atlas), "{name}");
    }
}

#[test]
fn a_refusal_names_the_format_and_what_to_export() {
    let folder = Folder::new();
    for (name, bytes, format, advice) in [
        ("hero.psd", &b"8BPS\0\x01\xff"[..], "Photoshop", "PNG"),
        ("hero.png", b"8BPS\0\x01\xff", "Photoshop", "PNG"),
        ("hero", b"II*\0\x08\0\0\0\0\0\0\0\xff", "TIFF", "PNG"),
        ("hero.kra", b"PK\x03\x04\0\xff", "Krita", "PNG"),
        ("hero.xml", b"<?xml version='1.0'?>\n<svg/>", "SVG", "PNG"),
        ("hero.skel", b"\x76\xbd\xca\xaf\x074.2.22", "Spine skeleton", "atlas"),
        ("hero.json", br#"{"skeleton": {"spine": "4.2"}, "bones": []}"#, "Spine skeleton", "atlas"),
        ("hero.fbx", b"Kaydara FBX Binary  \0\xff", "FBX", "glTF"),
    ] {
        let path = folder.write(name, bytes);
        let as_part = |key| {
            folder.try_scene(&format!("character = [{{ part = [{{ {key} = '{name}' }}] }}]")).unwrap_err()
        };
        for error in [
            Scene::open(&path).unwrap_err(),
            Picture::open(&path).unwrap_err(),
            as_part("image"),
            as_part("atlas"),
        ] {
            assert!([name, format, advice].iter().all(|word| error.to_string().contains(word)), "{error}");
        }
    }
}

#[test]
fn colour_profiles_are_converted_to_srgb() {
    let folder = Folder::new();
    let first =
        |bytes: Vec<u8>| Picture::open(folder.write("a.png", bytes)).unwrap().rgba().as_chunks::<4>().0[0];
    // By the matrix between the two spaces in CSS Color 4, this Display P3 colour is (215.2, 92.6, 31.1) in sRGB.
    let orange = square([200, 100, 50, 128]);
    let grey = GrayImage::from_pixel(1, 1, Luma([128])).into();
    for (bytes, expected) in [
        (png_with_chunk(orange.clone(), b"cICP", &[12, 13, 0, 1]), [215, 93, 31, 128]),
        (png_with_profile(&orange.clone().into(), &ColorProfile::new_display_p3()), [215, 93, 31, 128]),
        (png_with_profile(&grey, &ColorProfile::new_gray_with_gamma(1.0)), [188, 188, 188, 255]),
    ] {
        let found = first(bytes);
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1),
            "{found:?}"
        );
    }
    assert_eq!(
        first(png_with_profile(&orange.clone().into(), &ColorProfile::new_srgb())),
        [200, 100, 50, 128]
    );
}

#[test]
fn colour_that_is_not_converted_gets_a_warning() {
    let folder = Folder::new();
    for (chunk, data, warns) in [
        (b"cICP", [9, 16, 0, 1], true),
        (b"gAMA", 100_000_u32.to_be_bytes(), true),
        (b"gAMA", 45_455_u32.to_be_bytes(), false),
    ] {
        let path = folder.write("a.png", png_with_chunk(square([9, 99, 199, 255]), chunk, &data));
        let book = Flipbook::open(&path, None).unwrap();
        assert_eq!(frames_of(&book).unwrap()[0].0.rgba()[..3], [9, 99, 199]);
        assert_eq!(book.warnings().concat().contains(str::from_utf8(chunk).unwrap()), warns);
        assert_eq!(Scene::open(&path).unwrap().warnings(), book.warnings());
    }
}

#[test]
fn a_scene_that_has_handed_over_its_art_says_so() {
    let mut scene = Folder::new().parts("{ image = 'art/white.png' }");
    staged(&Folder::new().scene(""), |_, offscreen| {
        let stage = scene.hand_over(offscreen.assets(), |assets| assets, |_| Ok::<_, ash_outline::Error>(()));
        assert!(scene.upload(offscreen.assets()).unwrap_err().to_string().contains("handed over"));
        stage.unwrap().remove(offscreen.assets()).unwrap();
    });
}
