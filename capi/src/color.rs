//! Colours.

use ash_outline::Color;

/// An sRGB-encoded colour with straight alpha, each 0 to 1. It looks the same on every target format.
/// Values above 1 survive on a floating-point target.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineColor {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl From<AshOutlineColor> for Color {
    fn from(AshOutlineColor { r, g, b, a }: AshOutlineColor) -> Self {
        Self::srgb([r, g, b, a])
    }
}

pub fn white() -> AshOutlineColor {
    ash_outline_hex(0xffffff)
}

/// An opaque colour from 0xRRGGBB.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_hex(rgb: u32) -> AshOutlineColor {
    let [_, r, g, b] = rgb.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    AshOutlineColor { r, g, b, a: 1.0 }
}

/// A colour from linear light and alpha.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_linear(r: f32, g: f32, b: f32, a: f32) -> AshOutlineColor {
    let [r, g, b, a] = Color::linear([r, g, b, a]).to_srgb();
    AshOutlineColor { r, g, b, a }
}
