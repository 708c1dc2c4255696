//! Takes the styles of an id image in place of lines of our own. The GPU finds their depths and their order.

use super::{
    Inputs,
    band::{self, Setting},
    lines::Round,
    masks::MaskKind,
    records::{LineRecord, flag_if, line_flag as flag},
    subjects::{Purpose, stack_order},
};
use crate::{
    IdImage, Method, Occlusion, Outline, Result, Unit, ZBias,
    error::{at_most, require},
    limits,
};

/// `styles` in `distance_order.comp`: each id's first line, then all further ones.
#[derive(Default)]
pub(crate) struct IdStyles {
    pub records: Vec<LineRecord>,
    /// The stacked lines, as id and index.
    stacked: Vec<(u32, usize)>,
    stack: Vec<LineRecord>,
}

fn check(outline: &Outline, id: u32, has_depth: bool, inputs: &Inputs) -> Result<()> {
    outline.check()?;
    require(
        outline.method == Method::Distance && matches!(outline.unit, Unit::Pixels | Unit::World),
        || format!("the style for id {id} must be a distance line measured in pixels or world units"),
    )?;
    require(outline.unit != Unit::World || has_depth || !inputs.camera.is_perspective(), || {
        format!("the style for id {id} is in world units, which in perspective need the view's depth")
    })
}

impl IdStyles {
    /// Gives `round` its one mask.
    pub(super) fn build(&mut self, ids: &IdImage, inputs: &Inputs, round: &mut Round) -> Result<()> {
        let count = ids.styles.len();
        at_most("the length of the style table", count as u64, limits::DISTANCE_LINES as u64)?;
        for id in ids.stacked.iter().map(|(id, _)| id).chain(ids.blocks_xray) {
            require((1..=count).contains(&(*id as usize)), || {
                format!("id {id} is not in the style table of {count}")
            })?;
        }
        self.stacked.clear();
        self.stacked.extend(ids.stacked.iter().zip(0..).map(|((id, _), index)| (*id, index)));
        self.stacked.sort_unstable();
        let all = || ids.styles.iter().chain(ids.stacked.iter().map(|(_, outline)| outline));
        let reads_depth =
            |outline: &Outline| outline.occlusion == Occlusion::Source || outline.inner.is_some();
        let is_surface =
            inputs.has_host_depth && (inputs.has_camera || ids.depth.is_some() || all().any(reads_depth));

        self.records.clear();
        self.records.resize(count, bytemuck::Zeroable::zeroed());
        let mut rest = &self.stacked[..];
        for (first, id) in ids.styles.iter().zip(1..) {
            let behind;
            (behind, rest) = rest.split_at(rest.partition_point(|&(owner, _)| owner == id));
            at_most("the number of lines on an id", behind.len() as u64 + 1, limits::STACKED_LINES as u64)?;
            let stack = [first].into_iter().chain(behind.iter().map(|&(_, index)| &ids.stacked[index].1));
            stack.clone().try_for_each(|outline| check(outline, id, inputs.has_host_depth, inputs))?;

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
            self.records[id as usize - 1] =
                LineRecord { subject: self.records.len() as u32, ..self.stack[0] };
            self.records.extend_from_slice(&self.stack[1..]);
        }
        ids.blocks_xray.iter().for_each(|&id| self.records[id as usize - 1].flags |= flag::SHAPE_BLOCKS_XRAY);
        if count > 0 {
            round.add_mask(if is_surface { MaskKind::Ids } else { MaskKind::Flat });
        }
        at_most("the number of distance lines", self.records.len() as u64, limits::DISTANCE_LINES as u64)
    }
}

fn record(outline: &Outline, purpose: Purpose, is_surface: bool, inputs: &Inputs) -> LineRecord {
    let is_world = outline.unit == Unit::World;
    let tapers = is_world && inputs.camera.is_perspective() && purpose == Purpose::Line;
    let setting = Setting {
        purpose,
        // In perspective, as wide as it is at the near plane.
        unit_pixels: if is_world { inputs.camera.pixel_size_at(0.0).recip() } else { inputs.scale },
        grid_origin: None,
        covered_by_art: is_surface || inputs.has_host_depth && outline.occlusion == Occlusion::Depth,
        ends_sharply: false,
        fringe: 0.0,
        has_art: true,
    };
    let record = band::line_record(outline, &setting, inputs);
    LineRecord {
        flags: record.flags | flag_if(tapers && record.width > 0.0, flag::TAPERS),
        inner: outline.inner.filter(|_| is_surface && purpose == Purpose::Line).unwrap_or(0.0),
        ..record
    }
}
