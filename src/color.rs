//! Colours, and the sRGB transfer function.

use std::{fmt, str::FromStr};

/// A colour with straight alpha. It looks the same on every target format.
///
/// ```
/// use ash_outline::Color;
/// assert_eq!("#FC0".parse(), Ok(Color::hex(0xffcc00)));
/// assert_eq!(Color::hex(0xffcc00).with_alpha(0.5).to_string(), "#ffcc0080");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color([f32; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self([1.0; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);
    /// Black with no alpha.
    pub const TRANSPARENT: Self = Self([0.0; 4]);

    /// From linear light and alpha. Values above 1 survive on a floating-point target.
    pub const fn linear(rgba: [f32; 4]) -> Self {
        Self(rgba)
    }

    /// From sRGB-encoded values and alpha, each 0 to 1.
    pub fn srgb([r, g, b, a]: [f32; 4]) -> Self {
        Self([decode_srgb(r), decode_srgb(g), decode_srgb(b), a])
    }

    /// From the bytes that a PNG stores.
    pub fn srgb8(rgba: [u8; 4]) -> Self {
        Self::srgb(rgba.map(|byte| f32::from(byte) / 255.0))
    }

    /// An opaque colour from `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        Self::srgb8((rgb << 8 | 0xff).to_be_bytes())
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// The opacity, 0 to 1.
    pub const fn alpha(self) -> f32 {
        self.0[3]
    }

    /// Linear light and alpha.
    pub const fn to_linear(self) -> [f32; 4] {
        self.0
    }

    /// sRGB-encoded values and alpha.
    pub fn to_srgb(self) -> [f32; 4] {
        let [r, g, b, a] = self.0;
        [encode_srgb(r), encode_srgb(g), encode_srgb(b), a]
    }

    /// The bytes that a PNG would store.
    pub fn to_srgb8(self) -> [u8; 4] {
        self.to_srgb().map(|value| (value * 255.0).round() as u8)
    }

    pub(crate) fn is_finite(self) -> bool {
        glam::Vec4::from(self.0).is_finite()
    }
}

/// Text that is not a hex colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour: write \"#rgb\", \"#rgba\", \"#rrggbb\" or \"#rrggbbaa\"")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    /// Reads 3, 4, 6 or 8 hex digits, with or without a leading `#`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let trimmed = text.trim();
        let digits = trimmed.strip_prefix('#').unwrap_or(trimmed).chars();
        let digits: Option<Vec<u8>> = digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        let mut rgba = [255; 4];
        match digits.as_deref() {
            Some(short) if matches!(short.len(), 3 | 4) => {
                rgba.iter_mut().zip(short).for_each(|(byte, digit)| *byte = digit * 17);
            }
            Some(long) if matches!(long.len(), 6 | 8) => {
                rgba.iter_mut().zip(long.chunks(2)).for_each(|(byte, pair)| *byte = pair[0] << 4 | pair[1]);
            }
            _ => return Err(ParseColorError(text.into())),
        }
        Ok(Self::srgb8(rgba))
    }
}

impl fmt::Display for Color {
    /// Writes `#rrggbb`, or `#rrggbbaa` when not opaque.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_srgb8() {
            [r, g, b, 255] => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            [r, g, b, a] => write!(f, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }
}

pub(crate) fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
