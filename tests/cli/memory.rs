//! What loading takes, and that frames take nothing more.
#![cfg(target_os = "linux")]

use std::{io::Read, process::Stdio};

use ash_outline::limits::PACKED_TEXTURE_SIDE;

use crate::{
    resident::{assert_steady, peak_of},
    support::*,
};

const IMAGES: u32 = 4;

fn sprites() -> String {
    let parts: String =
        (0..IMAGES).map(|copy| format!("{{ image = '{copy}.png', scale = 0.01 }},")).collect();
    format!("{{ part = [{parts}] }}")
}

/// The most bytes that `render` has held by the time that it writes its picture.
fn peak(folder: &Folder, character: &str) -> u64 {
    // Noise makes the picture too large for a pipe, so that the program waits there for us.
    let noise = "{ part = [{ image = 'noise.png', z = -1 }] }";
    folder.write("scene.toml", format!("size = [256, 256]\ncharacter = [{noise}, {character}]"));
    let mut child =
        folder.command("render scene.toml -o /dev/stdout").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let peak = peak_of(child.id()).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    peak
}

#[test]
fn loading_peaks_at_two_and_a_half_times_the_textures() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    folder.save(
        "noise.png",
        &image::RgbaImage::from_fn(256, 256, |_, _| (random.u32(..) | 0xff << 24).to_le_bytes().into()),
    );
    let idle = peak(&folder, "");
    folder.write_model(IMAGES);
    for character in [sprites(), "{ model = 'model.gltf' }".into()] {
        // The first share the atlas, and the others have images of their own.
        for side in [PACKED_TEXTURE_SIDE, PACKED_TEXTURE_SIDE + 1] {
            folder.save("0.png", &filled(side, side, ART));
            (1..IMAGES).for_each(|copy| folder.write(&format!("{copy}.png"), folder.read("0.png")));
            let times = (peak(&folder, &character) - idle) as f64 / f64::from(IMAGES * side * side * 4);
            println!("{times:.2} for a side of {side} in {character}");
            assert!((1.0..=2.5).contains(&times));
        }
    }
}

#[test]
fn render_takes_the_same_memory_at_any_number_of_frames() {
    let folder = Folder::with_scene(ALL_METHODS_SCENE);
    assert_steady(|frames| {
        folder.command(&format!(
            "render scene.toml --frames {frames} --stats out.json --fps {frames} --duration 1 -o out.png"
        ))
    });
}

#[test]
fn image_takes_the_same_memory_for_a_gif_of_any_length() {
    let folder = Folder::new();
    assert_steady(|frames| {
        let mut gif = gif::Encoder::new(Vec::new(), 160, 160, &[40, 170, 90, 0, 0, 0]).unwrap();
        for frame in 0..frames {
            let square = gif::Frame::from_indexed_pixels(8, 8, [0; 64], None);
            let (left, dispose) = (frame as u16 % 150, gif::DisposalMethod::Background);
            gif.write_frame(&gif::Frame { left, dispose, delay: 4, ..square }).unwrap();
        }
        folder.write("in.gif", gif.into_inner().unwrap());
        folder.command("image in.gif -o out.gif")
    });
}
