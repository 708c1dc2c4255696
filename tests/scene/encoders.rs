//! Animations whose frames are patches: from encoders that are not ours, and by hand in every mode.

use std::process::Command;

use ash_outline::scene::Flipbook;
use fastrand::Rng;
use image::{ImageFormat, Rgba, RgbaImage};
use png::{BlendOp, DisposeOp};

use crate::{samples::encoded, support::*};

const SIDE: u32 = 24;
const CLEAR: [u8; 4] = [0; 4];

fn frames(folder: &Folder, name: &str) -> Vec<Vec<[u8; 4]>> {
    let frames = frames_of(&Flipbook::open(folder.path(name), None).unwrap()).unwrap();
    frames
        .iter()
        .map(|(picture, _)| {
            picture
                .rgba()
                .as_chunks::<4>()
                .0
                .iter()
                .map(|&texel| if texel[3] == 0 { CLEAR } else { texel })
                .collect()
        })
        .collect()
}

/// Boxes that stay, come and go, so that an encoder has a use for every mode. Each frame differs from the last.
fn random_frames(random: &mut Rng, faintest: u8) -> Vec<RgbaImage> {
    let mut stage = RgbaImage::new(SIDE, SIDE);
    let is_grey = random.u8(..4) == 0;
    let mut paint = |image: &mut RgbaImage, is_speckled: bool| {
        let [left, top, width, height] = [0; 4].map(|_| random.u32(1..SIDE / 2));
        let alpha = [0, faintest, 255, 255][random.usize(..4)];
        for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
            let [r, g, b] = [0; 3].map(|_| if is_speckled { random.u8(..) } else { 200 });
            image[(x, y)] = Rgba(if alpha == 0 {
                CLEAR
            } else if is_grey {
                [r, r, r, alpha]
            } else {
                [r, g, b, alpha]
            });
        }
    };
    (0..6).for_each(|_| paint(&mut stage, true));
    let frame = |index: u32| {
        if index.is_multiple_of(3) {
            paint(&mut stage, true);
        }
        let mut frame = stage.clone();
        paint(&mut frame, false);
        let mark = (1..SIDE).flat_map(|x| [(x, SIDE / 2), (x, SIDE / 3)]).nth(index as usize + 12).unwrap();
        frame[mark] = Rgba([index as u8, index as u8, index as u8, 255]);
        frame
    };
    (0..8).map(frame).collect()
}

#[test]
fn what_apngasm_and_libwebp_pack_comes_back_as_its_source_frames() {
    let folder = Folder::new();
    for seed in 0..40 {
        // In a palette apngasm takes translucent colours for opaque ones, and its own file is wrong. -kc makes none.
        let (faintest, apng) = if seed % 2 == 0 {
            (99, "apngasm a.png frame0.png -z0 -kc")
        } else {
            (255, "apngasm a.png frame0.png -z0")
        };
        let sources = random_frames(&mut Rng::with_seed(seed), faintest);
        let names: Vec<_> = (0..sources.len()).map(|index| format!("frame{index}.png")).collect();
        sources.iter().zip(&names).for_each(|(source, name)| source.save(folder.path(name)).unwrap());
        let webp = format!("img2webp -min_size -lossless -m 1 {} -o a.webp", names.join(" "));
        for (name, line) in [("a.png", apng), ("a.webp", &webp)] {
            let (program, arguments) = line.split_once(' ').unwrap();
            let run = Command::new(program).args(arguments.split(' ')).current_dir(folder.path("")).output();
            assert!(run.unwrap_or_else(|error| panic!("{program}: {error}")).status.success(), "{line}");
            let found = frames(&folder, name);
            assert!(
                found.iter().map(|frame| frame.as_flattened()).eq(sources.iter().map(|it| &**it)),
                "{name}, seed {seed}"
            );
        }
    }
}

/// On a canvas of 6x1: where it starts, its texels, whether it blends, and its disposal.
type Patch<'a> = (u8, &'a [[u8; 4]], bool, DisposeOp);

fn apng(patches: &[Patch], has_cover: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 6, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(patches.len() as u32, 0).unwrap();
    encoder.set_sep_def_img(has_cover).unwrap();
    let mut png = encoder.write_header().unwrap();
    if has_cover {
        png.write_image_data(&WHITE.repeat(6)).unwrap();
    }
    for &(left, texels, blends, dispose) in patches {
        png.reset_frame_position().unwrap();
        png.set_frame_dimension(texels.len() as u32, 1).unwrap();
        png.set_frame_position(left.into(), 0).unwrap();
        png.set_blend_op(if blends { BlendOp::Over } else { BlendOp::Source }).unwrap();
        png.set_dispose_op(dispose).unwrap();
        png.write_image_data(texels.as_flattened()).unwrap();
    }
    png.finish().unwrap();
    bytes
}

fn webp(patches: &[Patch]) -> Vec<u8> {
    let chunk = |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let mut body = [&b"WEBP"[..], &chunk(b"VP8X", &[0x12, 0, 0, 0, 5, 0, 0, 0, 0, 0])].concat();
    body.extend(chunk(b"ANIM", &[255, 255, 255, 255, 0, 0]));
    for &(left, texels, blends, dispose) in patches {
        let (width, flags) =
            (texels.len() as u8, u8::from(!blends) * 2 + u8::from(dispose == DisposeOp::Background));
        let still =
            encoded(RgbaImage::from_raw(width.into(), 1, texels.concat()).unwrap(), ImageFormat::WebP);
        let header = [left / 2, 0, 0, 0, 0, 0, width - 1, 0, 0, 0, 0, 0, 100, 0, 0, flags];
        body.extend(chunk(b"ANMF", &[&header, &still[12..]].concat()));
    }
    chunk(b"RIFF", &body)
}

#[test]
fn a_patch_blends_or_replaces_and_its_disposal_touches_its_own_rectangle_alone() {
    use DisposeOp::{Background, None as Keep, Previous};
    const HALF: [u8; 4] = [0, 0, 255, 102];
    const MIXED: [u8; 4] = [153, 0, 102, 255];
    let folder = Folder::new();
    let patches: [Patch; 6] = [
        (0, &[RED; 6], false, Keep),
        (2, &[HALF, CLEAR], true, Background),
        (0, &[CLEAR, CLEAR, CLEAR, GREEN, CLEAR, CLEAR], true, Keep),
        (4, &[HALF, CLEAR], false, Background),
        (0, &[BLUE; 6], true, Previous),
        (0, &[GREEN], true, Keep),
    ];
    let wanted = [
        [RED; 6],
        [RED, RED, MIXED, RED, RED, RED],
        [RED, RED, CLEAR, GREEN, RED, RED],
        [RED, RED, CLEAR, GREEN, HALF, CLEAR],
        [BLUE; 6],
        [GREEN, RED, CLEAR, GREEN, CLEAR, CLEAR],
    ];
    for has_cover in [false, true] {
        folder.write("a.png", apng(&patches, has_cover));
        assert_eq!(frames(&folder, "a.png"), wanted);
    }
    // WebP has no way back to the frame before.
    folder.write("a.webp", webp(&patches[..5]));
    assert_eq!(frames(&folder, "a.webp"), wanted[..5]);
}
