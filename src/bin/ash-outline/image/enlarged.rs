//! Pixel art that was enlarged by a whole number. It is outlined at its first size, and enlarged again.

use anyhow::{Result, bail};
use ash_outline::scene::Picture;

use super::layout::Pixel;

/// One pixel for each block of `factor` a side. Art that is not made of such blocks would lose detail, and is refused.
pub fn reduce(picture: &Picture, factor: u32) -> Result<Vec<Pixel>> {
    let (pixels, width, side) =
        (picture.rgba().as_chunks::<4>().0, picture.size()[0] as usize, factor as usize);
    for (index, pixel) in pixels.iter().enumerate() {
        let [x, y] = [index % width, index / width];
        let [left, top] = [x - x % side, y - y % side];
        let corner = &pixels[top * width + left];
        if pixel != corner && pixel[3].max(corner[3]) > 0 {
            bail!(
                "its pixels at {left}, {top} and {x}, {y} differ, so it is not made of blocks of --pixel-size {factor}"
            );
        }
    }
    Ok(pixels.chunks(width).step_by(side).flat_map(|row| row.iter().step_by(side)).copied().collect())
}

pub fn enlarge(pixels: Vec<Pixel>, width: u32, factor: u32) -> Vec<Pixel> {
    if factor == 1 {
        return pixels;
    }
    let rows = pixels.chunks(width as usize).flat_map(|row| std::iter::repeat_n(row, factor as usize));
    rows.flatten().flat_map(|&pixel| std::iter::repeat_n(pixel, factor as usize)).collect()
}
