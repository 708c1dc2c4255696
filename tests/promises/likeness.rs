//! Whether two pictures show the same thing, though a release or a driver may smooth an edge differently.

use anyhow::{Result, ensure};
use ash_outline::Color;
use image::RgbaImage;

/// How far an edge may move, in pixels: a pixel may change by this share of the contrast round it.
const EDGE_SHIFT: f32 = 0.5;
/// In linear light, for rounding.
const ROUNDING: f32 = 0.02;
/// Where a hard edge passes near a pixel's centre, the pixel may flip. One in this many may.
const PIXELS_PER_FLIP: u32 = 2000;

pub fn is_alike(now: &RgbaImage, then: &RgbaImage) -> Result<()> {
    ensure!(now.dimensions() == then.dimensions(), "the size is {:?}", now.dimensions());
    let (width, height) = then.dimensions();
    let linear = |picture: &RgbaImage, x, y| Color::srgb8(picture[(x, y)].0).to_linear();
    let has_changed = |&(x, y): &(u32, u32)| {
        let near = |at: u32, end: u32| at.saturating_sub(1)..(at + 2).min(end);
        let round: Vec<_> =
            near(y, height).flat_map(|y| near(x, width).map(move |x| linear(then, x, y))).collect();
        (0..4).any(|channel| {
            let values = round.iter().map(|pixel| pixel[channel]);
            let contrast = values.clone().fold(0.0, f32::max) - values.fold(1.0, f32::min);
            (linear(now, x, y)[channel] - linear(then, x, y)[channel]).abs()
                > EDGE_SHIFT * contrast + ROUNDING
        })
    };
    let unequal = now.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != then[(x, y)]);
    let changed: Vec<_> = unequal.map(|(x, y, _)| (x, y)).filter(has_changed).collect();
    let count = changed.len() as u32;
    ensure!(
        count <= width * height / PIXELS_PER_FLIP,
        "{count} pixels have changed, from {:?} on",
        changed[0]
    );
    Ok(())
}

#[test]
fn a_line_that_is_one_pixel_wider_or_a_little_darker_is_not_alike() {
    let frame = |width: u32, gray: u8| {
        RgbaImage::from_fn(640, 360, |x, y| {
            let value = if (30..30 + width).contains(&x.abs_diff(99).max(y.abs_diff(99))) { gray } else { 0 };
            image::Rgba([value, value, value, 255])
        })
    };
    let verdicts =
        [(4, 254), (5, 255), (4, 245)].map(|(width, gray)| is_alike(&frame(width, gray), &frame(4, 255)));
    assert_eq!(verdicts.map(|verdict| verdict.is_ok()), [true, false, false]);
}
