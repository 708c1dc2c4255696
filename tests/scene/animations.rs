//! Animated pictures, by themselves and as flipbooks in scenes.

use ash_outline::scene::{Flipbook, Scene};

use crate::{samples::*, support::*};

type Writer = fn(u16) -> Vec<u8>;
const WRITERS: [(&str, Writer); 3] = [("a.gif", gif), ("a.png", apng), ("a.webp", webp)];

pub fn colors_at<const N: usize>(scene: &Scene, times: [f32; N]) -> [[u8; 4]; N] {
    times.map(|seconds| render_at(scene, seconds).pixel(2, 2))
}

#[test]
fn every_format_gives_its_frames_times_and_plays() {
    let folder = Folder::new();
    for ((name, write), plays) in
        WRITERS.into_iter().flat_map(|writer| [0, 1, 3].map(|plays| (writer, plays)))
    {
        let book = Flipbook::open(folder.write(name, write(plays)), None).unwrap();
        let frames = frames_of(&book)
            .unwrap()
            .into_iter()
            .map(|(picture, time)| (picture.rgba().to_vec(), time.as_millis() as u16));
        assert!(frames.eq(REEL.map(|(color, milliseconds)| (color.repeat(64), milliseconds))), "{name}");
        assert_eq!(book.plays().unwrap_or(0), u32::from(plays), "{name}");
    }
}

#[test]
fn an_animated_image_plays_in_a_scene_as_often_as_it_says() {
    let folder = Folder::new();
    for (name, write) in WRITERS {
        let scene = Scene::open(folder.write(name, write(2))).unwrap();
        assert!(scene.warnings().is_empty() && (scene.duration() - 0.9).abs() < 1e-4, "{name}");
        let scene = folder.parts(&format!("{{ image = '{name}' }}"));
        assert_eq!(colors_at(&scene, [0.05, 0.35, 0.42, 0.5, 0.95]), [RED, GREEN, BLUE, RED, BLUE], "{name}");
    }
    for (keys, colors) in [
        ("loop = 'repeat'", [GREEN, RED]),
        ("fps = 1", [RED, RED]),
        ("frame = 2", [BLUE, BLUE]),
        ("frames = [2, 0]", [BLUE, RED]),
        ("region = [2, 2, 4, 4]", [GREEN, BLUE]),
    ] {
        let scene = folder.parts(&format!("{{ image = 'a.gif', {keys} }}"));
        assert_eq!(colors_at(&scene, [0.16, 0.99]), colors, "{keys}");
    }
}

#[test]
fn a_cut_off_animation_is_refused_and_not_shortened() {
    let folder = Folder::new();
    for (name, bytes) in
        WRITERS.map(|(name, write)| (name, write(0))).into_iter().chain([("a.ase", aseprite())])
    {
        for length in bytes.len() * 3 / 4..bytes.len() - 16 {
            let error = Flipbook::open(folder.write(name, &bytes[..length]), None)
                .and_then(|book| frames_of(&book))
                .err();
            assert!(
                error.is_some_and(|error| error.to_string().contains("cut off")),
                "{name} cut at {length}"
            );
        }
    }
}

#[test]
fn too_many_frames_are_refused() {
    let mut gif = gif::Encoder::new(Vec::new(), 1, 1, &[0; 6]).unwrap();
    let mut frame = gif::Frame::from_indexed_pixels(1, 1, [0], None);
    frame.make_lzw_pre_encoded();
    (0..=ash_outline::scene::limits::FRAMES).for_each(|_| gif.write_lzw_pre_encoded_frame(&frame).unwrap());
    let error = Flipbook::open(Folder::new().write("long.gif", gif.into_inner().unwrap()), None).unwrap_err();
    assert!(error.to_string().contains("limit of 65536 frames"), "{error}");
}
