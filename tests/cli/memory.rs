//! What loading takes.
#![cfg(target_os = "linux")]

use std::{fs, io::Read, process::Stdio};

use ash_outline::limits::PACKED_TEXTURE_SIDE;
use serde_json::{Value, json};

use crate::support::*;

const IMAGES: u32 = 4;

fn sprites() -> String {
    let parts: String =
        (0..IMAGES).map(|copy| format!("{{ image = '{copy}.png', scale = 0.01 }},")).collect();
    format!("{{ part = [{parts}] }}")
}

/// A triangle for each image.
fn model(folder: &Folder) -> String {
    folder.write("model.bin", [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat());
    let each = |item: fn(u32) -> Value| Value::from_iter((0..IMAGES).map(item));
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "buffers": [{ "uri": "model.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "meshes": [{ "primitives": each(|n| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": n })) }],
        "materials": each(|n| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": n } } })),
        "textures": each(|n| json!({ "source": n })),
        "images": each(|n| json!({ "uri": format!("{n}.png") })),
    });
    folder.write("model.gltf", gltf.to_string());
    "{ model = 'model.gltf' }".into()
}

/// The most bytes that `render` has held by the time that it writes its picture.
fn peak(folder: &Folder, character: &str) -> u64 {
    // Noise makes the picture too large for a pipe, so that the program waits there for us.
    let noise = "{ part = [{ image = 'noise.png', z = -1 }] }";
    folder.write("scene.toml", format!("size = [256, 256]\ncharacter = [{noise}, {character}]"));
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
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    folder.save(
        "noise.png",
        &image::RgbaImage::from_fn(256, 256, |_, _| (random.u32(..) | 0xff << 24).to_le_bytes().into()),
    );
    let idle = peak(&folder, "");
    for character in [sprites(), model(&folder)] {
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
