//! Turns a draw list into what the passes need: an order, depths, line styles and batches.
//!
//! Each stage takes the results of those before it as arguments: `Plan::build` has them in order.
//!
//! This is the CPU cost of a frame. It calls no Vulkan function, and once warm it allocates nothing.

mod band;
mod bindings;
mod camera;
mod entities;
mod figure;
mod id_styles;
mod items;
mod lines;
mod lists;
mod masks;
mod order;
mod parts;
mod picture_order;
mod pictures;
mod profile;
pub(crate) mod records;
mod sheets;
mod slabs;
mod sources;
mod stencil;
mod style;
mod subjects;
#[cfg(test)]
mod tests;
mod veils;

pub(crate) use bindings::{Binding, Bindings, LentWindow};
pub(crate) use camera::Camera;
pub(crate) use items::{Batch, Items, PipelineKind, Variant};
pub(crate) use lines::{Needs, Search};
pub(crate) use masks::{MASKS_OF_A_KIND, MaskKind};
pub(crate) use pictures::{Picture, Pictures};
pub(crate) use profile::Profile;
use records::PartRecord;

use crate::{Art, Assets, CharacterId, Color, DrawList, Encoding, IdImage, Result, error::require};

/// In place of an index.
const NONE: u32 = u32::MAX;

/// Everything that a plan is made from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub list: &'a DrawList,
    pub assets: &'a Assets,
    pub camera: Camera,
    /// Whether the host gave it. The default camera is a 2D one, which sees no solids.
    pub has_camera: bool,
    pub encoding: Encoding,
    pub scale: f32,
    pub art: Art,
    pub has_host_depth: bool,
    pub has_ids: bool,
    /// The longest side that an image of ours may have.
    pub largest_image: u32,
}

/// Each stage's result. They are kept from frame to frame for their memory alone.
#[derive(Default)]
pub(crate) struct Plan {
    /// `frameWords` in `part.glsl`.
    pub words: Vec<u32>,
    pub placement_word: u32,
    pub bindings: Bindings,
    pub lists: lists::Lists,
    pub lines: lines::Lines,
    pub id_styles: id_styles::IdStyles,
    pub pictures: Pictures,

    subjects: subjects::Subjects,
    parts: Vec<parts::Placed>,
    sources: sources::Sources,
    sheets: sheets::Sheets,
    slabs: slabs::Slabs,
    layers: order::Layers,
    picture_order: picture_order::PictureOrder,
}

impl Plan {
    /// `records` has room for every part of the list. It is the GPU's memory, so it is written and never read.
    ///
    /// Returns the camera to draw with, whose depth range may have grown.
    pub fn build(
        &mut self,
        inputs: &Inputs,
        ids: Option<&IdImage>,
        records: &mut [PartRecord],
    ) -> Result<Camera> {
        let Self {
            words,
            bindings,
            lists,
            lines,
            pictures,
            subjects,
            parts,
            sources,
            sheets,
            slabs,
            layers,
            picture_order,
            ..
        } = self;
        words.clear();
        bindings.clear();

        // Who is there.
        subjects.collect(inputs)?;
        slabs.collect(inputs)?;
        sources.collect(inputs, words)?;
        pictures.collect(subjects, inputs);

        // Where, and how far away.
        parts::Placer { parts, subjects, pictures, picture_order, sheets, sources, bindings, words }
            .place_all(inputs, slabs, records)?;
        sheets.stack(parts, &inputs.camera, slabs.is_empty());
        let inputs = &Inputs { camera: slabs.make_room(parts, &inputs.camera), ..*inputs };
        subjects.span(parts);

        // With what lines, in what order.
        style::style_strokes(subjects, inputs)?;
        order::sort(layers, parts, subjects, inputs);
        let (layers, room) = (&layers.all, pictures.frame(subjects, inputs));
        picture_order.arrange(pictures, lists::OrderedParts { layers, parts, subjects }, room, inputs);
        pictures.lay_out(inputs);
        lines.number(subjects, lines::Sorted { layers, parts, pictures }, inputs, words)?;
        lines.assign_masks(subjects, &[MaskKind::Flat, MaskKind::Bounded, MaskKind::Rendered], inputs);
        veils::add_masks(lines, subjects, inputs);
        if let Some(ids) = ids {
            require(lines.rounds.iter().all(|round| round.masks().is_empty()), || {
                "a view with an id image cannot also have distance lines in its draw list".into()
            })?;
            self.id_styles.build(ids, inputs, &mut lines.rounds[subjects::MAIN_ROUND])?;
        }
        lines.assign_masks(subjects, &[MaskKind::BoundedBlockers, MaskKind::RenderedBlockers], inputs);

        // In which draws.
        self.placement_word = parts::write_placements(parts, subjects, words);
        pictures.write_words(subjects, inputs, words);
        let ordered = lists::OrderedParts { layers, parts, subjects };
        lists::list_silhouettes(ordered, lines, words)?;
        lists.fill(
            ordered,
            lines,
            picture_order,
            inputs,
            lists::Outputs { pictures, bindings, records, words },
        )?;
        Ok(inputs.camera)
    }

    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    /// A character's id in one mask of a round.
    pub fn line_id(&self, character: CharacterId, round: usize, mask: usize) -> Option<u32> {
        self.lines.id_in(&self.subjects, character, round, mask)
    }
}

/// As a shader writes it to a target with this encoding.
pub(crate) fn premultiplied(color: Color, encoding: Encoding) -> [f32; 4] {
    let [r, g, b, a] = if encoding == Encoding::Gamma { color.to_srgb() } else { color.to_linear() };
    let a = a.clamp(0.0, 1.0);
    [r * a, g * a, b * a, a]
}
