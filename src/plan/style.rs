//! Turns a distance line's style into a band of signed distances, in pixels.

use glam::{Mat4, Vec2, Vec3};

use super::{
    Camera, Inputs,
    lines::lies_on_art,
    premultiplied,
    records::{LineRecord, flag_if, line_flag as flag},
};
use crate::{Color, Corners, Method, Occlusion, Outline, Side, Unit, ZBias, limits};

/// How far the line reaches under its art, so that no background shows in the seam.
const UNDER_ART: f32 = 2.0;
/// Scale factors and magnified texels can take a line past the limit on its style.
const WIDEST: f32 = 2.0 * limits::LINE_WIDTH;
/// A ramp this steep is a step.
const STEEP: f32 = 64.0;
const BOTTOMLESS: f32 = -1e6;

/// How many pixels a unit of the art spans.
#[derive(Clone, Copy)]
pub(super) struct ArtScale {
    pixels: f32,
    /// A corner of the texel grid, if the texels are upright squares.
    grid_origin: Option<Vec2>,
}

impl ArtScale {
    /// `unit` is in the part's own space, and `centre` in the world.
    pub fn new(unit: Vec2, transform: &Mat4, centre: Vec3, is_sprite: bool, camera: &Camera) -> Self {
        let axes = [transform.x_axis * unit.x, transform.y_axis * unit.y];
        let [x, y] = axes.map(|axis| camera.pixels_along(axis.truncate(), centre));
        let pixels = x.perp_dot(y).abs().sqrt();
        let upright = [x, y].iter().all(|axis| (axis.abs().element_sum() - pixels).abs() < 1e-3 * pixels);
        Self {
            pixels,
            grid_origin: (is_sprite && upright).then(|| camera.project(transform.w_axis.truncate())),
        }
    }
}

pub(super) struct Setting {
    /// `None` for a line measured in pixels.
    pub art_scale: Option<ArtScale>,
    pub opacity: f32,
    pub covered_by_art: bool,
}

pub(super) fn shows(outline: &Outline) -> bool {
    outline.width > 0.0 || outline.method == Method::Distance && (outline.fill || outline.offset != [0.0; 2])
}

/// One end of the band: where a sharp end would be, and over how many pixels it fades toward the middle.
#[derive(Clone, Copy)]
struct End {
    at: f32,
    fade: f32,
}

/// Everything but the depth.
pub(super) fn line_record(outline: &Outline, setting: &Setting, inputs: &Inputs) -> LineRecord {
    let scale = setting.art_scale.unwrap_or(ArtScale { pixels: inputs.scale, grid_origin: None });
    let [width, gap] = [outline.width, outline.gap].map(|size| (size * scale.pixels).min(WIDEST));
    let offset = (Vec2::from(outline.offset) * inputs.scale).clamp_length_max(WIDEST).round().as_ivec2();
    let is_moved = offset != glam::IVec2::ZERO;
    let hard = !outline.antialias && outline.softness == 0.0;
    let on_art = lies_on_art(outline);
    let on_grid = hard && outline.unit == Unit::Texels && (1.5..=WIDEST / 4.0).contains(&scale.pixels);
    let grid_origin = scale.grid_origin.filter(|_| on_grid);
    let cell = grid_origin.map_or(0.0, |_| scale.pixels);
    let fill = outline.fill && (setting.covered_by_art || on_art) || is_moved && gap == 0.0 && !on_art;

    // On the grid, each pixel measures from its texel's centre, half a texel nearer than the texel's far side.
    let end = |at: f32, fade: f32| End {
        at: if cell > 0.0 && at != 0.0 { at - at.signum() * (cell - 1.0) / 2.0 } else { at },
        fade: if hard { 1.0 / STEEP } else { fade.max(1.0) },
    };
    let soft = outline.softness * width;
    let (mut inner, outer) = match outline.side {
        Side::Outside => (end(gap, 0.0), end(gap + width, soft)),
        Side::Inside => (end(-gap - width, soft), end(-gap, 0.0)),
        Side::Center => (end(gap - width / 2.0, soft / 2.0), end(gap + width / 2.0, soft / 2.0)),
    };
    let meets_art = !on_art && gap == 0.0 && cell == 0.0;
    if fill && inner.at <= 0.0 {
        inner.at = BOTTOMLESS;
    } else if meets_art && setting.covered_by_art {
        inner.at = -UNDER_ART;
    } else if meets_art && !hard {
        // Over finished art, a short ramp hides most of the seam and leaves hard edges alone.
        inner.fade = 0.5;
    }
    let half_rim = if hard { 0.5 / STEEP + 1e-3 } else { 0.5 };
    let [from, to] = [inner.at - half_rim, outer.at + half_rim];
    let reach = [if fill { 1.0 } else { (-from).max(0.1) }, to.max(0.1)];

    let faded =
        |color: Color| premultiplied(color.with_alpha(color.alpha() * setting.opacity), inputs.encoding);
    let color = faded(outline.color);
    let hidden_color =
        outline.hidden_color.filter(|_| outline.occlusion == Occlusion::Depth).map_or([0.0; 4], faded);
    let is_flat_color = outline.effect == 0;
    let square = outline.corners == Corners::Square;
    let spread = (reach[0].max(reach[1]) + 1.0 + cell) * if square { std::f32::consts::SQRT_2 } else { 1.0 };
    LineRecord {
        color,
        hidden_color,
        band: [from, inner.fade.recip(), to, outer.fade.recip()],
        reach,
        depth: 0.0,
        flags: flag_if(hard, flag::HARD)
            | flag_if(fill, flag::FILL)
            | flag_if(square, flag::SQUARE)
            | flag_if(on_art, flag::ON_ART)
            | flag_if(outline.occlusion != Occlusion::Depth, flag::IGNORES_DEPTH)
            | flag_if(
                is_moved && !on_art && (!setting.covered_by_art || hidden_color[3] > 0.0),
                flag::SPARES_ART,
            ),
        offset: offset.into(),
        grid_origin: grid_origin.unwrap_or_default().into(),
        grid_cell: cell,
        solid_to: if is_flat_color && from + inner.fade <= 0.0 { to - outer.fade } else { 0.0 },
        strength: if is_flat_color { color[3].max(hidden_color[3]) } else { setting.opacity },
        cover: if is_flat_color { color[3] } else { 0.0 },
        width,
        effect: outline.effect,
        z_bias: if let (ZBias::World(bias), false) = (outline.z_bias, on_art) { bias } else { 0.0 },
        spread: (spread + offset.as_vec2().length()) as u32 + 1,
    }
}
