//! A stencil line's style, and how far its taps reach.

use glam::Vec4Swizzles;

use super::{
    inputs::{Inputs, premultiplied},
    placed::Placed,
    records::{flag_if, part_flag as flag},
};
use crate::{Corners, Outline, Unit, limits};

/// What a part takes from its stencil line.
pub(super) fn part_flags(outline: &Outline) -> u32 {
    flag_if(matches!(outline.unit, Unit::Texels | Unit::Uv), flag::LOCAL_TAPS)
}

/// How often each stencil pass draws a part. A sprite grows, and anything else is shifted by each tap in turn.
#[inline]
pub(super) fn copies(part: &Placed) -> u32 {
    match (part.has(flag::OPAQUE), part.has(flag::AFFINE)) {
        // The centre tap would mark only what the art covers.
        (true, _) => 8,
        (false, true) => 1,
        (false, false) => 9,
    }
}

/// The words that `stencil.glsl` describes. `unit_pixels` is for the parts that have no texels to go by.
pub(super) fn style(outline: &Outline, unit_pixels: f32, inputs: &Inputs) -> [u32; 10] {
    let diagonal = match (outline.corners, outline.unit) {
        (Corners::Square, _) => 1.0,
        // Whole texels, so that pixel art's line stays on its grid.
        (_, Unit::Texels) if outline.width > 0.0 => (0.7 * outline.width).floor() / outline.width,
        _ => 0.7,
    };
    let is_world = outline.unit == Unit::World;
    let camera = &inputs.camera;
    let width = outline.width
        * if is_world { camera.matrix.row(1).xyz().length() * camera.size.y / 2.0 } else { unit_pixels };
    // Near the eye a width in world units has no bound of its own.
    let unbounded = if is_world { 2.0 * limits::LINE_WIDTH } else { f32::MAX };
    let most = outline.max_width.map_or(unbounded, |most| most * inputs.scale);
    let least = (outline.min_width * inputs.scale).min(most);
    let [r, g, b, a] = premultiplied(outline.color.with_alpha(1.0), inputs.encoding).map(f32::to_bits);
    let [diagonal, width, least, most] = [diagonal, width, least, most].map(f32::to_bits);
    [r, g, b, a, diagonal, width, least, most, is_world.into(), outline.effect]
}
