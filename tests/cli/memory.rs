//! What loading takes.
#![cfg(target_os = "linux")]

use std::{fs, io::Read, process::Stdio};

use ash_outline::limits::PACKED_TEXTURE_SIDE;

use crate::support::*;

/// The most bytes that `render` has held by the time that it writes its picture.
fn peak(folder: &Folder, images: u32) -> u64 {
    let parts: String =
        (0..images).map(|copy| format!("{{ image = '{copy}.png', scale = 0.01 }},")).collect();
    // Noise makes the picture too large for a pipe, so that the program waits there for us.
    let noise = "{ image = 'noise.png', z = -1 }";
    folder.write("scene.toml", format!("size = [256, 256]\ncharacter = [{{ part = [{parts} {noise}] }}]"));
    let mut child =
        folder.command("render scene.toml -o /dev/stdout").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    kilobytes.parse::<u64>().unwrap() * 1024
}

#[test]
fn loading_peaks_at_two_and_a_half_times_the_textures() {
    const IMAGES: u32 = 4;
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    folder.save(
        "noise.png",
        &image::RgbaImage::from_fn(256, 256, |_, _| (random.u32(..) | 0xff << 24).to_le_bytes().into()),
    );
    let idle = peak(&folder, 0);
    // The first share the atlas, and the others have images of their own.
    for side in [PACKED_TEXTURE_SIDE, PACKED_TEXTURE_SIDE + 1] {
        folder.save("0.png", &filled(side, side, ART));
        (1..IMAGES).for_each(|copy| folder.write(&format!("{copy}.png"), folder.read("0.png")));
        let times = (peak(&folder, IMAGES) - idle) as f64 / f64::from(IMAGES * side * side * 4);
        assert!((1.0..=2.5).contains(&times), "{times} for a side of {side}");
    }
}
