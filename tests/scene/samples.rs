//! Writes files in the formats that no encoder at hand does.

use std::io::Cursor;

use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage, codecs::png::PngEncoder};

use crate::support::*;

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn square(color: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(8, 8, Rgba(color))
}

/// Each frame's colour and milliseconds.
pub const REEL: [([u8; 4], u16); 3] = [(RED, 100), (GREEN, 300), (BLUE, 50)];

/// For these three, 0 `plays` is for ever.
pub fn gif(plays: u16) -> Vec<u8> {
    let mut gif = gif::Encoder::new(Vec::new(), 8, 8, &[]).unwrap();
    if plays != 1 {
        gif.set_repeat(plays.checked_sub(1).map_or(gif::Repeat::Infinite, gif::Repeat::Finite)).unwrap();
    }
    for (color, milliseconds) in REEL {
        let frame = gif::Frame::from_rgba(8, 8, &mut square(color));
        gif.write_frame(&gif::Frame { delay: milliseconds / 10, ..frame }).unwrap();
    }
    gif.into_inner().unwrap()
}

pub fn apng(plays: u16) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, plays.into()).unwrap();
    let mut png = encoder.write_header().unwrap();
    for (color, milliseconds) in REEL {
        png.set_frame_delay(milliseconds, 1000).unwrap();
        png.write_image_data(&square(color)).unwrap();
    }
    png.finish().unwrap();
    bytes
}

pub fn webp(plays: u16) -> Vec<u8> {
    let chunk = |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let mut body = b"WEBP".to_vec();
    body.extend(chunk(b"VP8X", &[0x12, 0, 0, 0, 7, 0, 0, 7, 0, 0]));
    body.extend(chunk(b"ANIM", &words(&[0, 0, plays])));
    for (color, milliseconds) in REEL {
        let (still, [low, high]) = (encoded(square(color), ImageFormat::WebP), milliseconds.to_le_bytes());
        body.extend(chunk(
            b"ANMF",
            &[&[0, 0, 0, 0, 0, 0, 7, 0, 0, 7, 0, 0, low, high, 0, 2], &still[12..]].concat(),
        ));
    }
    chunk(b"RIFF", &body)
}

pub fn png_with_profile(image: &DynamicImage, profile: &moxcms::ColorProfile) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
    image.write_with_encoder(encoder).unwrap();
    bytes
}

pub fn png_with_chunk(image: RgbaImage, name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let plain = encoded(image, ImageFormat::Png);
    with_right_checksums(
        [&plain[..33], &(data.len() as u32).to_be_bytes(), name, data, &[0; 4], &plain[33..]].concat(),
    )
}

/// Lets a changed PNG get past its checksums.
pub fn with_right_checksums(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut at = if bytes.starts_with(b"\x89PNG") { 8 } else { bytes.len() };
    while let Some(length) =
        bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_be_bytes(length))
        && let Some((chunk, checksum)) = bytes[at + 4..].split_at_mut_checked(length as usize + 4)
        && checksum.len() >= 4
    {
        let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
        let crc = chunk.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
        checksum[..4].copy_from_slice(&(!crc).to_be_bytes());
        at += length as usize + 12;
    }
    bytes
}

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// One stored block.
fn zlib(data: &[u8]) -> Vec<u8> {
    let (low, high) = data.iter().fold((1, 0), |(low, high), &byte| {
        ((low + u32::from(byte)) % 65521, (high + low + u32::from(byte)) % 65521)
    });
    let length = data.len() as u16;
    [&[0x78, 1, 1], &words(&[length, !length])[..], data, &(high << 16 | low).to_be_bytes()].concat()
}

/// The parts of an Aseprite file, as its specification lays them out.
pub mod sprite {
    use super::{words, zlib};

    pub const VISIBLE: u16 = 1;

    fn block(body: &[&[u8]]) -> Vec<u8> {
        [&(body.concat().len() as u32 + 4).to_le_bytes()[..], &body.concat()].concat()
    }

    /// `flags` is 1, or 3 to compose groups. Each frame is its milliseconds and its chunks.
    pub fn file(side: u16, depth: u16, flags: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
        let mut header = words(&[0xa5e0, frames.len() as u16, side, side, depth, flags]);
        header.resize(124, 0);
        let frames = frames.iter().flat_map(|(milliseconds, chunks)| {
            block(&[&words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]), &chunks.concat()])
        });
        block(&[&header, &frames.collect::<Vec<_>>()])
    }

    /// `kind` is 0 for pictures, 1 for a group and 2 for tiles.
    pub fn layer(flags: u16, kind: u16, level: u16, blend: u16, opacity: u16) -> Vec<u8> {
        block(&[&words(&[0x2004, flags, kind, level, 0, 0, blend, opacity, 0, 1]), b"L", &[0; 4]])
    }

    fn any_cel(layer: u16, [x, y, z]: [i16; 3], opacity: u8, kind: u16, content: &[&[u8]]) -> Vec<u8> {
        let place = words(&[0x2005, layer, x as u16, y as u16]);
        block(&[&place, &[opacity], &words(&[kind, z as u16]), &[0; 5], &content.concat()])
    }

    /// A square of one texel's bytes, at x, y and a z-index.
    pub fn cel(layer: u16, place: [i16; 3], opacity: u8, side: u16, texel: &[u8]) -> Vec<u8> {
        any_cel(
            layer,
            place,
            opacity,
            2,
            &[&words(&[side, side]), &zlib(&texel.repeat(usize::from(side * side)))],
        )
    }

    pub fn link(layer: u16, frame: u16) -> Vec<u8> {
        any_cel(layer, [0; 3], 255, 1, &[&words(&[frame])])
    }

    /// Two by two tiles. From the top, their bits flip in x, in y and diagonally.
    pub fn tilemap(layer: u16, tiles: [u32; 4]) -> Vec<u8> {
        let masks = [0x1fff_ffff_u32, 1 << 31, 1 << 30, 1 << 29].map(u32::to_le_bytes);
        let tiles = zlib(tiles.map(u32::to_le_bytes).as_flattened());
        any_cel(layer, [0; 3], 255, 3, &[&words(&[2, 2, 32]), masks.as_flattened(), &[0; 10], &tiles])
    }

    /// The empty tile, and one more of two by two texels.
    pub fn tileset(texels: [[u8; 4]; 4]) -> Vec<u8> {
        let data = zlib(&[&[0; 16], texels.as_flattened()].concat());
        block(&[
            &words(&[0x2023, 0, 0, 6, 0, 2, 0, 2, 2, 1]),
            &[0; 16],
            &(data.len() as u32).to_le_bytes(),
            &data,
        ])
    }

    pub fn palette(first: u16, colors: &[[u8; 4]]) -> Vec<u8> {
        let end = first + colors.len() as u16;
        let entries: Vec<_> = colors.iter().flat_map(|&[r, g, b, a]| [0, 0, r, g, b, a]).collect();
        block(&[&words(&[0x2019, end, 0, first, 0, end - 1, 0, 0, 0, 0, 0]), &entries])
    }

    /// Each tag's name, first and last frame, direction and repeat count.
    pub fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Vec<u8> {
        let each = tags.iter().flat_map(|&(name, from, to, direction, repeat)| {
            let rest = words(&[repeat, 0, 0, 0, 0, 0, name.len() as u16]);
            [&words(&[from, to])[..], &[direction], &rest, name.as_bytes()].concat()
        });
        block(&[&words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]), &each.collect::<Vec<_>>()])
    }
}

/// `REEL`, with tags.
pub fn aseprite() -> Vec<u8> {
    use sprite::*;
    let mut frames = REEL.map(|(color, milliseconds)| (milliseconds, vec![cel(0, [0; 3], 255, 8, &color)]));
    let tags = tags(&[("end", 1, 2, 0, 0), ("back", 0, 2, 1, 2), ("sway", 0, 2, 2, 0), ("nod", 0, 2, 3, 3)]);
    frames[0].1.splice(0..0, [layer(VISIBLE, 0, 0, 0, 255), tags]);
    file(8, 32, 1, &frames)
}

/// A small file for each reader of pictures, with as many of its features as fit.
pub fn every_reader() -> Vec<(&'static str, Vec<u8>)> {
    use sprite::*;
    let layers = [layer(VISIBLE, 1, 0, 1, 200), layer(VISIBLE, 2, 1, 12, 255), layer(VISIBLE, 0, 1, 9, 99)];
    let art = [
        tileset([RED, GREEN, BLUE, WHITE]),
        tilemap(1, [1, 1 << 29 | 1, 0, 1]),
        cel(2, [1, -1, 1], 99, 2, &RED),
    ];
    let layered = file(4, 32, 3, &[(10, [layers, art].concat()), (10, vec![link(1, 0), link(2, 0)])]);
    let indexed = vec![palette(0, &[RED, BLUE]), layer(VISIBLE, 0, 0, 0, 255), cel(0, [0; 3], 255, 2, &[1])];
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    encoder.encode_image(&square(RED)).unwrap();
    vec![
        ("a.gif", gif(2)),
        ("a.apng", apng(2)),
        ("a.webp", webp(2)),
        ("a.tga", encoded(square(RED), ImageFormat::Tga)),
        ("a.bmp", encoded(RgbaImage::new(2, 2), ImageFormat::Bmp)),
        ("tags.aseprite", aseprite()),
        ("layered.aseprite", layered),
        ("indexed.aseprite", file(2, 8, 1, &[(10, indexed)])),
        ("cicp.png", png_with_chunk(square(RED), b"cICP", &[12, 13, 0, 1])),
        ("icc.jpg", jpeg),
    ]
}
