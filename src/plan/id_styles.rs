//! Takes the styles of an id image in place of lines of our own. The GPU finds their depths and their order.

use super::{
    Inputs,
    band::{self, Setting},
    entities::Entities,
    lines::SearchPlan,
    masks::MaskKind,
    records::{LineRecord, flag_if, line_flag as flag},
    subjects::{Purpose, stack_order},
};
use crate::{
    Error, IdImage, Method, Occlusion, Outline, Result, Side, Unit, ZBias,
    error::{at_most, require},
    limits,
};

/// How far a line from resampled ids reaches over its art: in their texels, and at most in pixels.
const OVERLAP: f32 = 0.4;
const MOST_OVERLAP: f32 = 2.0;

/// `styles` in `distance_order.comp`: each id's first line, then all further ones.
#[derive(Default)]
pub(crate) struct IdStyles {
    pub records: Vec<LineRecord>,
    pub entities: Entities,
    /// The stacked lines, as their style's place in the table and their own index.
    stacked: Vec<(u32, usize)>,
    stack: Vec<LineRecord>,
}

fn check(outline: &Outline, name: impl Fn() -> String, inputs: &Inputs) -> Result<()> {
    outline.check()?;
    require(
        outline.method == Method::Distance && matches!(outline.unit, Unit::Pixels | Unit::World),
        || format!("{} must be a distance line measured in pixels or world units", name()),
    )?;
    require(outline.unit != Unit::World || inputs.has_host_depth || !inputs.camera.is_perspective(), || {
        format!("{} is in world units, which in perspective need the view's depth", name())
    })
}

impl IdStyles {
    fn style_of(&self, id: u32, ids: &IdImage) -> Result<u32> {
        let count = ids.styles.len();
        match ids.entities {
            Some(_) => self.entities.style_of(id).ok_or_else(|| format!("id {id} is not among the entities")),
            None => (id.checked_sub(1).filter(|&style| (style as usize) < count))
                .ok_or_else(|| format!("id {id} is not in the style table of {count}")),
        }
        .map_err(Error::Invalid)
    }

    /// Gives `round` its one mask.
    pub(super) fn build(&mut self, ids: &IdImage, inputs: &Inputs, round: &mut SearchPlan) -> Result<()> {
        let count = ids.styles.len();
        at_most("the length of the style table", count as u64, limits::DISTANCE_LINES as u64)?;
        self.entities.fill(ids.entities.unwrap_or_default(), count)?;
        self.stacked.clear();
        for (index, (id, _)) in ids.stacked.iter().enumerate() {
            self.stacked.push((self.style_of(*id, ids)?, index));
        }
        self.stacked.sort_unstable();
        let all = || ids.styles.iter().chain(ids.stacked.iter().map(|(_, outline)| outline));
        let reads_depth =
            |outline: &Outline| outline.occlusion == Occlusion::Source || outline.inner.is_some();
        let is_surface =
            inputs.has_host_depth && (inputs.has_camera || ids.depth.is_some() || all().any(reads_depth));

        self.records.clear();
        self.records.resize(count, bytemuck::Zeroable::zeroed());
        let mut rest = &self.stacked[..];
        for (first, style) in ids.styles.iter().zip(0..) {
            let behind;
            (behind, rest) = rest.split_at(rest.partition_point(|&(owner, _)| owner == style));
            at_most("the number of lines on an id", behind.len() as u64 + 1, limits::STACKED_LINES as u64)?;
            let stack = [first].into_iter().chain(behind.iter().map(|&(_, index)| &ids.stacked[index].1));
            let name = || match ids.entities {
                Some(_) => format!("style {style}"),
                None => format!("the style for id {}", style + 1),
            };
            stack.clone().try_for_each(|outline| check(outline, name, inputs))?;

            let follows = is_surface && inputs.has_camera && first.z_bias == ZBias::Auto;
            self.stack.clear();
            let strokes = stack_order(stack.clone().map(|outline| ((), outline)));
            self.stack
                .extend(strokes.map(|((), outline, purpose)| record(outline, purpose, is_surface, inputs)));
            if self.stack.is_empty() {
                // It has no line, and still hides those behind it.
                self.stack.push(LineRecord {
                    color: [0.0; 4],
                    hidden_color: [0.0; 4],
                    ..record(first, Purpose::Line, is_surface, inputs)
                });
            }
            let by_source = stack.clone().any(|outline| outline.occlusion == Occlusion::Source);
            let shape = flag::SHAPE_HIDES
                | flag::SHAPE_SOME_OPAQUE
                | flag::SHAPE_ALL_OPAQUE
                | flag::SHAPE_HAS_DEPTH
                | flag_if(follows, flag::SHAPE_FOLLOWED)
                | flag_if(!follows && !by_source, flag::SHAPE_CASTS_COVERED);
            LineRecord::unite(&mut self.stack, |line| Some(line), shape);
            self.stack.iter().for_each(|line| round.needs.include(line));
            if self.stack.len() > 1 {
                round.needs.include_unordered();
            }
            self.records[style as usize] = LineRecord { subject: self.records.len() as u32, ..self.stack[0] };
            self.records.extend_from_slice(&self.stack[1..]);
        }
        for &id in ids.blocks_xray {
            let style = self.style_of(id, ids)?;
            self.records[style as usize].flags |= flag::SHAPE_BLOCKS_XRAY;
        }
        if count > 0 && ids.entities.is_none_or(|pairs| !pairs.is_empty()) {
            round.add_mask(if is_surface { MaskKind::Ids } else { MaskKind::Flat });
        }
        at_most("the number of distance lines", self.records.len() as u64, limits::DISTANCE_LINES as u64)
    }
}

fn record(outline: &Outline, purpose: Purpose, is_surface: bool, inputs: &Inputs) -> LineRecord {
    let is_world = outline.unit == Unit::World;
    let tapers = is_world && inputs.camera.is_perspective() && purpose == Purpose::Line;
    // A resampled edge may lie outside the art's own, and no background must show between the art and its line.
    let meets_art = purpose == Purpose::Line && outline.side == Side::Outside && outline.gap == 0.0;
    let is_plain = meets_art && outline.offset == [0.0; 2] && !outline.fill && outline.width > 0.0;
    let overlap = if is_plain { (OVERLAP * inputs.camera.id_texel_size).min(MOST_OVERLAP) } else { 0.0 };
    let setting = Setting {
        purpose,
        // In perspective, as wide as it is at the near plane.
        unit_pixels: if is_world { inputs.camera.pixel_size_at(0.0).recip() } else { inputs.scale },
        grid_origin: None,
        covered_by_art: overlap == 0.0
            && (is_surface || inputs.has_host_depth && outline.occlusion == Occlusion::Depth),
        ends_sharply: false,
        fringe: 0.0,
        has_art: true,
    };
    let mut record = band::line_record(outline, &setting, inputs);
    if overlap > 0.0 {
        (record.band[0], record.reach[0]) = (record.band[0] - overlap, record.reach[0] + overlap);
        record.spread = record.spread.max(record.reach[0] as u32 + 2);
    }
    LineRecord {
        flags: record.flags | flag_if(tapers && record.width > 0.0, flag::TAPERS),
        inner: outline.inner.filter(|_| is_surface && purpose == Purpose::Line).unwrap_or(0.0),
        ..record
    }
}
