//! The styles of the three methods.

use ash_outline::{Color, KeyColor, Outline, ZBias};

use crate::{
    choices::{
        AshOutlineBorders, AshOutlineCorners, AshOutlineMethod, AshOutlineOcclusion, AshOutlineSide,
        AshOutlineUnit,
    },
    choices::{decode, raw},
    color::{AshOutlineColor, white},
    error::Result,
    pointers::{Growing, init},
    vulkan::VkBool32,
};

/// A character's line. The fields from `cutoff` on, but for the limits on its width, apply to the distance method alone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineStyle {
    /// Set by init.
    pub struct_size: u32,
    /// Distance by default.
    pub method: raw::AshOutlineMethod,
    /// In `unit`, from 0 to 256, or to 1,000,000 in world units. 4 by default.
    pub width: f32,
    /// White by default. The stencil method ignores its alpha.
    pub color: AshOutlineColor,
    /// Pixels by default.
    pub unit: raw::AshOutlineUnit,
    /// Whether `z_bias` applies. By default a distance line round a solid follows its surface, and any other
    /// lies just behind the character's rearmost part.
    pub has_z_bias: VkBool32,
    /// World units behind each part (stencil), or behind the rearmost part (distance).
    pub z_bias: f32,
    /// Round by default.
    pub corners: raw::AshOutlineCorners,
    /// 0 for a flat colour. Any other value goes to the line function, which then colours the line.
    pub effect: u32,
    /// The alpha from which a part counts as silhouette: above 0, at most 1, and 0.5 by default.
    pub cutoff: f32,
    /// A smooth rim (the default), or hard pixels.
    pub antialias: VkBool32,
    /// Backs the whole silhouette with the line's colour.
    pub fill: VkBool32,
    /// Space between the art and the line, in `unit`.
    pub gap: f32,
    /// The share of the width that fades out, 0 to 1.
    pub softness: f32,
    /// Outside by default.
    pub side: raw::AshOutlineSide,
    /// Moves the line right and down by whole pixels. Without a gap it is filled, as a drop shadow.
    pub offset: [f32; 2],
    /// Whether the line shows, in `hidden_color`, where something covers it.
    pub has_hidden_color: VkBool32,
    /// White by default.
    pub hidden_color: AshOutlineColor,
    /// By depth by default.
    pub occlusion: raw::AshOutlineOcclusion,
    /// Whether the silhouette shows, in `hidden_fill`, where something covers it.
    pub has_hidden_fill: VkBool32,
    /// White by default.
    pub hidden_fill: AshOutlineColor,
    /// Draws a line where a solid passes in front of itself. It has its full width from a step of this many world
    /// units, and tapers to nothing at half of that. 0, the default, draws none.
    pub inner: f32,
    /// The least width in pixels, whatever the unit. 0 by default.
    pub min_width: f32,
    /// Whether `max_width` applies.
    pub has_max_width: VkBool32,
    /// The most width in pixels, whatever the unit. It is not below `min_width`.
    pub max_width: f32,
    /// Draws a line along the edges where a solid's faces meet at more than this many degrees. 0, the default, draws none.
    pub crease: f32,
    /// Draws a line where two pieces meet on screen. None by default.
    pub borders: raw::AshOutlineBorders,
    /// Whether `inner_width` applies. By default `width` does.
    pub has_inner_width: VkBool32,
    /// The whole width of inner lines, creases and borders, in `unit`.
    pub inner_width: f32,
    /// Whether `inner_color` applies. By default `color` does.
    pub has_inner_color: VkBool32,
    /// Their colour.
    pub inner_color: AshOutlineColor,
    /// Multiplies each stretch of line by the unlit colour of the art that casts it, by this share from 0 to 1.
    pub art_color: f32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineStyle {}

impl Default for AshOutlineStyle {
    fn default() -> Self {
        let core = Outline::default();
        Self {
            struct_size: 0,
            method: AshOutlineMethod::Distance as u32,
            width: core.width,
            color: white(),
            unit: AshOutlineUnit::Pixels as u32,
            has_z_bias: 0,
            z_bias: 0.0,
            corners: AshOutlineCorners::Round as u32,
            effect: core.effect,
            cutoff: core.cutoff,
            antialias: core.antialias.into(),
            fill: core.fill.into(),
            gap: core.gap,
            softness: core.softness,
            side: AshOutlineSide::Outside as u32,
            offset: core.offset,
            has_hidden_color: 0,
            hidden_color: white(),
            occlusion: AshOutlineOcclusion::Depth as u32,
            has_hidden_fill: 0,
            hidden_fill: white(),
            inner: 0.0,
            min_width: core.min_width,
            has_max_width: 0,
            max_width: 0.0,
            crease: 0.0,
            borders: AshOutlineBorders::None as u32,
            has_inner_width: 0,
            inner_width: 0.0,
            has_inner_color: 0,
            inner_color: white(),
            art_color: core.art_color,
        }
    }
}

impl AshOutlineStyle {
    pub fn convert(self) -> Result<Outline> {
        let mut outline = Outline::distance(self.width, self.color.into());
        outline.method = decode("method", self.method)?;
        outline.unit = decode("unit", self.unit)?;
        outline.z_bias = if self.has_z_bias != 0 { ZBias::World(self.z_bias) } else { ZBias::Auto };
        outline.corners = decode("corners", self.corners)?;
        outline.effect = self.effect;
        outline.cutoff = self.cutoff;
        outline.antialias = self.antialias != 0;
        outline.fill = self.fill != 0;
        outline.gap = self.gap;
        outline.softness = self.softness;
        outline.side = decode("side", self.side)?;
        outline.offset = self.offset;
        outline.hidden_color = (self.has_hidden_color != 0).then(|| self.hidden_color.into());
        outline.occlusion = decode("occlusion", self.occlusion)?;
        outline.hidden_fill = (self.has_hidden_fill != 0).then(|| self.hidden_fill.into());
        outline.inner = (self.inner != 0.0).then_some(self.inner);
        outline.min_width = self.min_width;
        outline.max_width = (self.has_max_width != 0).then_some(self.max_width);
        outline.crease = (self.crease != 0.0).then_some(self.crease);
        outline.borders = decode("borders", self.borders)?;
        outline.inner_width = (self.has_inner_width != 0).then_some(self.inner_width);
        outline.inner_color = (self.has_inner_color != 0).then(|| self.inner_color.into());
        outline.art_color = self.art_color;
        outline.check()?;
        Ok(outline)
    }
}

/// A white distance line, 4 pixels wide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_style_init(style: *mut AshOutlineStyle, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(style, size, Default::default()) }
}

/// The key-colour method: a line wherever the finished picture passes from background to anything else.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineKeyColor {
    /// Set by init.
    pub struct_size: u32,
    /// Whether `key` is the background. By default, background is where alpha is below `bias`.
    pub has_key: VkBool32,
    /// The background's colour.
    pub key: AshOutlineColor,
    /// How near to `key` counts as background, as a distance in sRGB-encoded RGB. 0.01 by default.
    pub bias: f32,
    /// How far away the four neighbours are, in pixels. 1 by default.
    pub size: f32,
    /// The line's colour. White by default.
    pub color: AshOutlineColor,
    /// Gives alpha 0 to background pixels that did not become line.
    pub transparent: VkBool32,
    /// As a style's `effect`.
    pub effect: u32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineKeyColor {}

impl Default for AshOutlineKeyColor {
    fn default() -> Self {
        let KeyColor { bias, size, effect, .. } = KeyColor::new(None, Color::WHITE);
        Self { struct_size: 0, has_key: 0, key: white(), bias, size, color: white(), transparent: 0, effect }
    }
}

impl AshOutlineKeyColor {
    pub fn convert(self) -> KeyColor {
        let mut rule = KeyColor::new((self.has_key != 0).then(|| self.key.into()), self.color.into());
        rule.bias = self.bias;
        rule.size = self.size;
        rule.transparent = self.transparent != 0;
        rule.effect = self.effect;
        rule
    }
}

/// A thin white line round everything that is not transparent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_key_color_init(key_color: *mut AshOutlineKeyColor, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(key_color, size, Default::default()) }
}

#[cfg(test)]
mod tests {
    use ash_outline::scene::{FieldKind, OutlineField};

    use super::*;

    const HEADER: &str = include_str!("../include/ash_outline.h");

    fn converted(style: AshOutlineStyle) -> Outline {
        style.convert().ok().expect("the style is valid")
    }

    #[test]
    fn every_field_of_a_line_can_be_set_from_c() {
        let (usual, color) = (Outline::default(), crate::color::ash_outline_hex(0x123456));
        assert_eq!(converted(AshOutlineStyle::default()), usual);
        #[rustfmt::skip]
        let odd = converted(AshOutlineStyle {
            struct_size: 0, method: 1, width: 1.0, color, unit: 1, has_z_bias: 1, z_bias: 1.0, corners: 1,
            effect: 1, cutoff: 1.0, antialias: 0, fill: 1, gap: 1.0, softness: 1.0, side: 1, offset: [1.0; 2],
            has_hidden_color: 1, hidden_color: color, occlusion: 1, has_hidden_fill: 1, hidden_fill: color,
            inner: 1.0, min_width: 1.0, has_max_width: 1, max_width: 1.0, crease: 1.0, borders: 1,
            has_inner_width: 1, inner_width: 1.0, has_inner_color: 1, inner_color: color, art_color: 1.0,
        });
        for field in OutlineField::all() {
            assert_ne!(field.get(&odd), field.get(&usual), "AshOutlineStyle lacks {}", field.key);
        }
    }

    #[test]
    fn every_choice_of_a_line_has_a_constant_in_the_header() {
        for field in OutlineField::all() {
            let FieldKind::Choice(words) = field.kind else { continue };
            let prefix = format!("ASH_OUTLINE_{}_", field.key.to_uppercase());
            let constants = HEADER.lines().filter(|line| line.trim_start().starts_with(&prefix));
            assert_eq!(constants.count(), words.len(), "{prefix}");
        }
    }
}
