//! Finished pictures in memory.

use std::sync::LazyLock;

use crate::{Color, Encoding};

/// A straight channel's byte by alpha and premultiplied byte, where the product was taken in linear light.
static STRAIGHT_LINEAR: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
    let light: [f32; 256] = std::array::from_fn(|byte| Color::srgb8([byte as u8; 4]).to_linear()[0]);
    let row = |alpha| light.map(|light| Color::linear([light * 255.0 / f32::from(alpha); 4]).to_srgb8()[0]);
    (0..=u8::MAX).map(row).collect()
});

/// 8-bit sRGB with straight alpha, as a PNG stores it. Pixels with alpha 0 are black.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Screenshot {
    pub(super) fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Self {
        Self { size, pixels }
    }

    /// Divides by alpha in the space that the target blended in.
    pub(super) fn from_premultiplied(size: [u32; 2], mut pixels: Vec<[u8; 4]>, encoding: Encoding) -> Self {
        for [color @ .., alpha] in &mut pixels {
            *color = match (*alpha, encoding) {
                (255, _) => continue,
                (0, _) => [0; 3],
                (alpha, Encoding::Gamma) => {
                    color.map(|byte| (f32::from(byte) * 255.0 / f32::from(alpha)).round() as u8)
                }
                (alpha, _) => color.map(|byte| STRAIGHT_LINEAR[usize::from(alpha)][usize::from(byte)]),
            };
        }
        Self { size, pixels }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha of each pixel, top row first.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The same as bytes.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// One pixel.
    ///
    /// # Panics
    /// Outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.size[0] && y < self.size[1], "({x}, {y}) is outside {self:?}");
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a {}x{} picture", self.size[0], self.size[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alpha_is_divided_out_in_the_blending_space() {
        let straight =
            |pixel, encoding| Screenshot::from_premultiplied([1, 1], vec![pixel], encoding).pixel(0, 0);
        assert_eq!(straight([128, 64, 0, 128], Encoding::Gamma), [255, 128, 0, 128]);
        assert_eq!(straight([188, 93, 0, 128], Encoding::Linear), [255, 129, 0, 128]);
        assert_eq!(straight([200, 0, 0, 10], Encoding::Linear), [255, 0, 0, 10]);
        assert_eq!(straight([9, 9, 9, 0], Encoding::Gamma), [0; 4]);
    }
}
