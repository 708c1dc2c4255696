//! Plays an animated PNG or WebP, whose frames are patches on one canvas. `image` 0.25 clears and restores the wrong
//! parts of that canvas, so it decodes only the patches.

use std::io::Cursor;

use image::{
    GenericImageView, GrayAlphaImage, ImageFormat, Rgba, RgbaImage, buffer::ConvertBuffer, imageops,
};
use png::{BlendOp, ColorType, DisposeOp, Transformations};

use super::{chunks::webp_chunks, file::damaged};
use crate::scene::error::Result;

struct Patch {
    corner: [u32; 2],
    image: RgbaImage,
    blend: BlendOp,
    /// What becomes of its rectangle before the next frame.
    dispose: DisposeOp,
}

/// Straight alpha, on encoded values.
fn over(front: Rgba<u8>, back: Rgba<u8>) -> Rgba<u8> {
    let shares = [u32::from(front[3]) * 255, u32::from(back[3]) * u32::from(255 - front[3])];
    let alpha = shares[0] + shares[1];
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let sum = u32::from(front[channel]) * shares[0] + u32::from(back[channel]) * shares[1];
        (sum + alpha / 2) / alpha.max(1)
    });
    Rgba([r, g, b, (alpha + 127) / 255].map(|value| value as u8))
}

fn check_inside(corner: [u32; 2], size: [u32; 2], canvas: [u32; 2]) -> Result<()> {
    let fits = (0..2).all(|axis| corner[axis].saturating_add(size[axis]) <= canvas[axis]);
    fits.then_some(()).ok_or_else(|| damaged("a frame lies outside its canvas"))
}

fn play(
    size: [u32; 2],
    patches: impl Iterator<Item = Result<Patch>>,
) -> impl Iterator<Item = Result<RgbaImage>> {
    let mut canvas = RgbaImage::new(size[0], size[1]);
    patches.map(move |patch| {
        let Patch { corner: [left, top], image, blend, dispose } = patch?;
        let (width, height) = image.dimensions();
        check_inside([left, top], [width, height], size)?;
        let afterwards = match dispose {
            DisposeOp::None => None,
            DisposeOp::Background => Some(RgbaImage::new(width, height)),
            DisposeOp::Previous => Some(canvas.view(left, top, width, height).to_image()),
        };
        for (x, y, &front) in image.enumerate_pixels() {
            let back = &mut canvas[(left + x, top + y)];
            *back = if blend == BlendOp::Over && front[3] < u8::MAX { over(front, *back) } else { front };
        }
        let frame = canvas.clone();
        afterwards.iter().for_each(|rest| imageops::replace(&mut canvas, rest, left.into(), top.into()));
        Ok(frame)
    })
}

pub(super) fn png_frames(bytes: &[u8], size: [u32; 2]) -> Result<impl Iterator<Item = Result<RgbaImage>>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let mut png = decoder.read_info().map_err(damaged)?;
    // The picture for programs that play no animation need not be one of the frames.
    if png.info().frame_control.is_none() {
        png.next_frame_info().map_err(damaged)?;
    }
    let mut next = move || {
        let mut texels = vec![0; png.output_buffer_size().unwrap_or(0)];
        let frame = png.next_frame(&mut texels).map_err(damaged)?;
        texels.truncate(frame.buffer_size());
        let image = match frame.color_type {
            ColorType::GrayscaleAlpha => {
                GrayAlphaImage::from_raw(frame.width, frame.height, texels).map(|grey| grey.convert())
            }
            _ => RgbaImage::from_raw(frame.width, frame.height, texels),
        };
        let (image, control) =
            image.zip(png.info().frame_control).ok_or_else(|| damaged("a frame has no header"))?;
        let corner = [control.x_offset, control.y_offset];
        Ok(Patch { corner, image, blend: control.blend_op, dispose: control.dispose_op })
    };
    Ok(play(size, std::iter::from_fn(move || Some(next()))))
}

/// An `ANMF` chunk has a header, and then the chunks of a still picture.
fn webp_patch(frame: &[u8], canvas: [u32; 2]) -> Result<Patch> {
    const HAS_ALPHA: u8 = 0x10;
    let (header, chunks) = frame.split_first_chunk::<16>().ok_or_else(|| damaged("a frame has no header"))?;
    let [x, y, right, bottom] =
        [0, 3, 6, 9].map(|at| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], 0]));
    let corner = [2 * x, 2 * y];
    check_inside(corner, [right + 1, bottom + 1], canvas)?;
    let (flags, length) = (if chunks.starts_with(b"VP8 ") { 0 } else { HAS_ALPHA }, 22 + chunks.len() as u32);
    let still = [
        &b"RIFF"[..],
        &length.to_le_bytes(),
        b"WEBPVP8X\x0a\0\0\0",
        &[flags, 0, 0, 0],
        &header[6..12],
        chunks,
    ];
    Ok(Patch {
        corner,
        image: image::load_from_memory_with_format(&still.concat(), ImageFormat::WebP)
            .map_err(damaged)?
            .into_rgba8(),
        blend: if header[15] & 2 == 0 { BlendOp::Over } else { BlendOp::Source },
        // As in libwebp and browsers, the background is clear whatever colour the file suggests.
        dispose: if header[15] & 1 == 0 { DisposeOp::None } else { DisposeOp::Background },
    })
}

pub(super) fn webp_frames(bytes: &[u8], size: [u32; 2]) -> impl Iterator<Item = Result<RgbaImage>> {
    let frames = webp_chunks(bytes).filter(|(name, _)| *name == b"ANMF");
    play(size, frames.map(move |(_, frame)| webp_patch(frame, size)))
}
