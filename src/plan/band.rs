//! Turns a distance line's style into a band of signed distances, in pixels.

use bytemuck::Zeroable;
use glam::{IVec2, Vec2};

use super::{
    inputs::{Inputs, premultiplied},
    pieces::Styling,
    records::{LineRecord, flag_if, line_flag as flag, unorm16},
    stack::Purpose,
};
use crate::{Borders, Color, Corners, Occlusion, Outline, Side, limits};

/// Scale factors and magnified texels can take a line past the limit on its style.
pub(super) const WIDEST: f32 = 2.0 * limits::LINE_WIDTH;
/// In pixels, under art whose edge is hard or only anti-aliased.
pub(super) const USUAL_UNDERLAP: f32 = 2.0;
/// A ramp this steep is a step.
const STEEP: f32 = 64.0;
/// Where a line ends on the edge of finished art, this hides most of the seam and leaves hard edges alone. In pixels.
const SHORT_RAMP: f32 = 0.5;
const BOTTOMLESS: f32 = -1e6;

/// What a line's band depends on, beside its style.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub purpose: Purpose,
    /// How many pixels one of the style's units spans.
    pub unit_pixels: f32,
    /// A corner of the texel grid, for a line in texels on upright, square ones.
    pub grid_origin: Option<Vec2>,
    /// Whether the art will be in front of whatever we draw under it.
    pub covered_by_art: bool,
    /// Otherwise, how far it reaches over the art.
    pub overlap: f32,
    /// Whether a pixel under the art must be wholly line or none: a rim there would come after the art.
    pub ends_sharply: bool,
    /// How far a line that its art covers reaches under that, so that no background shows in the seam.
    pub underlap: f32,
    pub has_art: bool,
    /// Its character's.
    pub opacity: f32,
    /// Whether it has a depth for each pixel, and so can have folds and creases.
    pub is_solid: bool,
    /// Whether each stretch shrinks with its own distance.
    pub scales: bool,
    pub styling: Styling,
    /// That of its stack's first outline, and whether it comes from that one.
    pub first_width: f32,
    pub is_first: bool,
}

/// One end of the band: where a sharp end would be, and over how many pixels it fades toward the middle.
#[derive(Clone, Copy)]
struct End {
    at: f32,
    fade: f32,
}

/// Art that has been filtered has the background in its edge, and none of that must show between it and its line.
pub(super) fn overlap(outline: &Outline, purpose: Purpose, edge_blur: f32) -> f32 {
    const MOST: f32 = 2.0;
    let meets_art = purpose == Purpose::Line && outline.side == Side::Outside && outline.gap == 0.0;
    let is_plain = meets_art && outline.offset == [0.0; 2] && !outline.fill && outline.width > 0.0;
    if is_plain { (edge_blur / 2.0).min(MOST) } else { 0.0 }
}

/// In pixels.
pub(super) fn width_limits(outline: &Outline, inputs: &Inputs) -> [f32; 2] {
    let most = outline.max_width.map_or(WIDEST, |most| (most * inputs.scale).min(WIDEST));
    [(outline.min_width * inputs.scale).min(most), most]
}

/// All but what depends on the silhouette, or on depth.
pub(super) fn line_record(outline: &Outline, setting: &Setting, inputs: &Inputs) -> LineRecord {
    let ignores_scenery = outline.occlusion != Occlusion::Depth && setting.purpose != Purpose::Backing;
    let occlusion = flag_if(ignores_scenery, flag::IGNORES_SCENERY)
        | flag_if(ignores_scenery && outline.occlusion == Occlusion::None, flag::OVERLAY);
    let (styling, is_inner) = (setting.styling, setting.purpose == Purpose::Inner);
    let growth = styling.growth(setting.first_width);
    let width = if setting.is_first { outline.width.max(styling.widest) } else { outline.width * growth };
    let mut record = match setting.purpose {
        Purpose::HiddenFill => {
            // It may come first, and then speaks for the silhouette.
            return hidden_fill(
                outline,
                occlusion | flag_if(styling.sets_widths, flag::SHAPE_STYLED),
                inputs,
            );
        }
        Purpose::Inner => {
            inner_line(outline, outline.inner_width.map_or(width, |own| own * growth), setting, inputs)
        }
        _ => line(outline, width, setting, inputs),
    };
    let takes_colors =
        styling.sets_colors && setting.is_first && !(is_inner && outline.inner_color.is_some());
    record.art_color_and_crease[0] = unorm16(outline.art_color);
    record.flags |= occlusion
        | flag_if(setting.scales && record.width > 0.0, flag::SCALES)
        | flag_if(styling.sets_widths && record.width > 0.0, flag::SHAPE_STYLED)
        | flag_if(takes_colors, flag::STYLE_COLOR)
        | flag_if(takes_colors && styling.is_translucent, flag::MAY_BE_TRANSLUCENT);
    if record.has_looks() {
        record.solid_to = 0.0;
    }
    LineRecord { opacity: 1.0, line_count: 1, ..record }
}

/// `worldWidth` in `line.glsl`, and the width in pixels.
fn widths(outline: &Outline, width: f32, setting: &Setting, inputs: &Inputs) -> ([f32; 3], f32) {
    let ([least, most], pixels) = (width_limits(outline, inputs), width * setting.unit_pixels);
    ([if setting.scales { width } else { pixels }, least, most], pixels.clamp(least, most))
}

fn inner_line(outline: &Outline, width: f32, setting: &Setting, inputs: &Inputs) -> LineRecord {
    // An edgel lies up to a pixel from its seed, and runs on for most of another.
    const PAST_WIDTH: f32 = 1.5;
    let (world_width, width) = widths(outline, width, setting, inputs);
    let [inner, crease] = [outline.inner, outline.crease].map(|key| key.filter(|_| setting.is_solid));
    let has_borders = outline.borders != Borders::None;
    let reach = PAST_WIDTH + if inner.is_some() { width } else { width / 2.0 };
    LineRecord {
        color: premultiplied(outline.inner_color.unwrap_or(outline.color), inputs.encoding),
        band: [0.0, 1.0, 0.0, (outline.softness * width).max(1.0).recip()],
        reach: [0.0, reach],
        flags: flag::INNER
            | flag_if(crease.is_some() || has_borders, flag::CENTRED)
            | flag_if(has_borders, flag::SHAPE_BORDERED)
            | flag_if(!outline.antialias && outline.softness == 0.0, flag::HARD),
        width,
        effect: outline.effect,
        world_width,
        inner: inner.unwrap_or(0.0),
        art_color_and_crease: [0, crease.map_or(0, |angle| unorm16((angle / 2.0).to_radians().sin()).max(1))],
        spread: reach as u32 + 2,
        ..LineRecord::zeroed()
    }
}

fn hidden_fill(outline: &Outline, flags: u32, inputs: &Inputs) -> LineRecord {
    LineRecord {
        hidden_color: premultiplied(outline.hidden_fill.unwrap_or(Color::TRANSPARENT), inputs.encoding),
        band: [BOTTOMLESS, 1.0, 0.5, 1.0],
        flags: flags | flag::HIDDEN_FILL | flag::ON_ART | flag_if(!outline.antialias, flag::HARD),
        spread: 3,
        opacity: 1.0,
        line_count: 1,
        ..LineRecord::zeroed()
    }
}

fn line(outline: &Outline, width: f32, setting: &Setting, inputs: &Inputs) -> LineRecord {
    let unclamped = width * setting.unit_pixels;
    let (world_width, width) = widths(outline, width, setting, inputs);
    // A gap keeps its proportion to a line that has been narrowed.
    let gap = (outline.gap * setting.unit_pixels * (width / unclamped).min(1.0)).min(WIDEST);
    let offset = (Vec2::from(outline.offset) * inputs.scale).clamp_length_max(WIDEST).round().as_ivec2();
    let is_moved = offset != IVec2::ZERO;
    let hard = !outline.antialias && outline.softness == 0.0;
    let on_art = setting.purpose.lies_on_art(outline);
    let on_grid = hard && (1.5..=WIDEST / 4.0).contains(&setting.unit_pixels);
    let grid_origin = setting.grid_origin.filter(|_| on_grid);
    let cell = grid_origin.map_or(0.0, |_| setting.unit_pixels);
    let fill = outline.fill && (setting.covered_by_art || on_art || !setting.has_art)
        || is_moved && gap == 0.0 && !on_art;
    let color = premultiplied(outline.color, inputs.encoding);
    let is_flat_color = outline.effect == 0;

    // On the grid, each pixel measures from its texel's centre, half a texel nearer than the texel's far side.
    let end = |at: f32, fade: f32| End {
        at: if cell > 0.0 && at != 0.0 { at - at.signum() * (cell - 1.0) / 2.0 } else { at },
        fade: if hard { 1.0 / STEEP } else { fade.max(1.0) },
    };
    let soft = outline.softness * width;
    let (mut inner, mut outer) = match outline.side {
        Side::Outside => (end(gap, 0.0), end(gap + width, soft)),
        Side::Inside => (end(-gap - width, soft), end(-gap, 0.0)),
        Side::Center => (end(gap - width / 2.0, soft / 2.0), end(gap + width / 2.0, soft / 2.0)),
    };
    if setting.purpose == Purpose::Backing {
        // Only an opaque line stays the same where both are drawn. Any other ends midway up the overlay's ramp.
        let midway = if hard { 0.0 } else { -0.25 };
        let solidity = if is_flat_color { (color[3] * setting.opacity).powi(4) } else { 0.0 };
        outer = end(midway + (width.min(1.0) - midway) * solidity, 0.0);
    }
    let meets_art = !on_art && gap == 0.0 && cell == 0.0;
    if fill && inner.at <= 0.0 {
        inner.at = BOTTOMLESS;
    } else if meets_art && setting.covered_by_art {
        inner.at = -setting.underlap;
        inner.fade = if setting.ends_sharply { 1.0 / STEEP / STEEP } else { inner.fade };
    } else if meets_art && setting.overlap > 0.0 {
        inner.at = -setting.overlap;
    } else if meets_art && !hard && setting.has_art {
        inner.fade = SHORT_RAMP;
    }
    // A solid's art fills its edge pixels or samples, and would show through a longer one.
    if outline.side == Side::Inside && gap == 0.0 && !hard && setting.has_art && setting.is_solid {
        outer.fade = SHORT_RAMP;
    }
    let half_rim = if hard { 0.5 / STEEP + 1e-3 } else { 0.5 };
    let [from, to] = [inner.at - half_rim, outer.at + half_rim];
    let reach = [if fill { 1.0 } else { (-from).max(0.1) }, to.max(0.1)];

    let hidden_color = outline.hidden_color.filter(|_| outline.occlusion != Occlusion::None);
    let hidden_color = hidden_color.map_or([0.0; 4], |hidden| premultiplied(hidden, inputs.encoding));
    let square = outline.corners == Corners::Square;
    let spread = (reach[0].max(reach[1]) + 1.0 + cell) * if square { std::f32::consts::SQRT_2 } else { 1.0 };
    LineRecord {
        color,
        hidden_color,
        band: [from, inner.fade.recip(), to, outer.fade.recip()],
        reach,
        flags: flag_if(hard, flag::HARD)
            | flag_if(fill, flag::FILL)
            | flag_if(square, flag::SQUARE)
            | flag_if(on_art, flag::ON_ART)
            | flag_if(!on_art && setting.covered_by_art, flag::UNDER_ART)
            | flag_if(is_moved && !on_art && setting.has_art && !setting.covered_by_art, flag::SPARES_ART),
        offset: offset.into(),
        grid_origin: grid_origin.unwrap_or_default().into(),
        grid_cell: cell,
        solid_to: if is_flat_color && from + inner.fade <= 0.0 { to - outer.fade } else { 0.0 },
        width,
        effect: outline.effect,
        world_width,
        spread: (spread + offset.as_vec2().length()) as u32 + 1,
        ..LineRecord::zeroed()
    }
}

impl LineRecord {
    /// It has no spread, and so no seeds.
    pub(super) fn occluder() -> Self {
        Self { opacity: 1.0, band: [0.0, 1.0, 0.0, 1.0], ..Self::zeroed() }
    }

    /// How far outside its silhouette it can show, in pixels.
    pub(super) fn outer_reach(&self) -> f32 {
        self.band[2].max(0.0) + IVec2::from(self.offset).as_vec2().length()
    }

    /// Whether it hides all behind it, but at its rims.
    pub(super) fn is_opaque(&self) -> bool {
        self.color[3] * self.opacity == 1.0
            && self.effect == 0
            && self.flags & flag::MAY_BE_TRANSLUCENT == 0
            && self.band[1].min(self.band[3]) >= 1.0
    }

    /// Whether the piece that casts a stretch has a say in its colour or its width.
    pub(super) fn has_looks(&self) -> bool {
        self.flags & (flag::STYLE_COLOR | flag::SHAPE_STYLED) != 0 || self.art_color_and_crease[0] > 0
    }

    pub(super) fn needs_pieces(&self) -> bool {
        self.has_looks() || self.flags & flag::CENTRED != 0
    }

    pub(super) fn has_xray(&self) -> bool {
        self.hidden_color[3] > 0.0
    }

    /// Gives the lines of one silhouette what they have in common. `shape` has the flags that its art decides.
    pub(super) fn unite<T>(stack: &mut [T], record: impl Fn(&mut T) -> Option<&mut Self>, mut shape: u32) {
        let (mut count, mut spread, mut reach, mut least_inner) = (0, 0, 0.0_f32, f32::INFINITY);
        let mut least_crease = None;
        shape |= flag::SHAPE_HARD;
        for line in stack.iter_mut().filter_map(&record) {
            count += 1;
            shape &= !flag_if(
                line.flags & (flag::UNDER_ART | flag::HIDDEN_FILL | flag::INNER) == 0,
                flag::SHAPE_COVERS_LINES,
            );
            shape &= !flag_if(line.flags & flag::HARD == 0, flag::SHAPE_HARD);
            spread = spread.max(line.spread);
            reach = reach.max(line.outer_reach() - 0.5);
            least_inner = if line.inner > 0.0 { least_inner.min(line.inner) } else { least_inner };
            least_crease =
                least_crease.into_iter().chain(Some(line.art_color_and_crease[1]).filter(|&it| it > 0)).min();
            shape |= line.flags & flag::SHAPE_BORDERED
                | flag_if(line.flags & flag::FILL != 0, flag::SHAPE_FILLED)
                | flag_if(line.flags & flag::ON_ART != 0, flag::SHAPE_LINED_INSIDE)
                | flag_if(line.flags & flag::HIDDEN_FILL != 0, flag::SHAPE_HIDDEN_FILL)
                | flag_if(line.has_xray() && line.flags & flag::HIDDEN_FILL == 0, flag::SHAPE_XRAYED)
                | flag_if(line.has_xray(), flag::SHAPE_STOPS_XRAY);
        }
        for line in stack.iter_mut().filter_map(&record) {
            (line.line_count, line.spread, line.allowance) = (count, spread, allowance(reach));
            line.least_inner = if least_inner.is_finite() { least_inner } else { 0.0 };
            line.art_color_and_crease[1] = least_crease.unwrap_or(0);
            line.flags |= shape;
        }
    }
}

/// How far a line of this reach comes forward, in pixels' worth of distance. Ground seen from 15 degrees comes
/// 3.73 nearer with each pixel, and the line's rim is a pixel past its width from the centre of an edge pixel.
fn allowance(reach: f32) -> f32 {
    (4.0 * reach).max(3.75 * (reach + 1.0)).max(4.0)
}
