//! Turns a draw list into what the passes need: an order, depths, line styles and batches.
//!
//! Each stage takes the results of those before it as arguments: `Plan::build` has them in order. Imports run the same way.
//!
//! This is the CPU cost of a frame. It calls no Vulkan function, and once warm it allocates nothing.

mod band;
mod bindings;
mod camera;
mod details;
mod entities;
mod figure;
mod id_styles;
mod inputs;
mod items;
mod layers;
mod lines;
mod lists;
mod needs;
mod order;
mod pictures;
mod pieces;
mod placed;
mod placer;
mod planes;
mod profile;
mod quads;
mod queues;
pub(crate) mod records;
mod slabs;
mod soft;
mod sources;
mod stack;
mod stencil;
mod style;
mod subjects;
#[cfg(test)]
mod tests;

pub(crate) use bindings::LentWindow;
pub(crate) use camera::Camera;
pub(crate) use inputs::{Inputs, premultiplied};
pub(crate) use items::{Batch, PipelineKind};
pub(crate) use layers::{Layer, LayerKind, MOST_LAYERS, Round};
pub(crate) use needs::Search;
pub(crate) use pictures::CharacterPicture;
pub(crate) use profile::Profile;
use records::PartRecord;

use crate::{CharacterId, IdImage, Result, error::require};

/// Each stage's result. They are kept from frame to frame for their memory alone.
#[derive(Default)]
pub(crate) struct Plan {
    /// `frameWords` in `part.glsl`.
    pub words: Vec<u32>,
    pub placement_word: u32,
    pub bindings: bindings::Bindings,
    pub lists: lists::Lists,
    pub lines: lines::Lines,
    pub id_styles: id_styles::IdStyles,
    pub pictures: pictures::Pictures,
    pub quads: quads::Quads,

    subjects: subjects::Subjects,
    parts: Vec<placed::Placed>,
    sources: sources::Sources,
    soft_sprites: soft::SoftSprites,
    pieces: pieces::Pieces,
    queues: queues::Queues,
    planes: planes::Planes,
    slabs: slabs::Slabs,
    order: order::Order,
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
        let Self { words, bindings, lists, lines, pictures, quads, subjects, parts, pieces, queues, .. } =
            self;
        let (sources, soft_sprites, planes) = (&mut self.sources, &mut self.soft_sprites, &mut self.planes);
        words.clear();
        bindings.clear();

        // Who is there.
        subjects.collect(inputs)?;
        self.slabs.collect(inputs)?;
        sources.collect(inputs, words)?;
        pictures.collect(subjects, inputs);

        // Where, and how far away.
        placer::Placer {
            parts,
            subjects,
            pictures,
            quads,
            planes,
            soft_sprites,
            sources,
            pieces,
            queues,
            bindings,
            words,
        }
        .place_all(inputs, &self.slabs, records)?;
        soft_sprites.join(parts, subjects, words);
        planes.stack(parts, &inputs.camera, self.slabs.is_empty());
        queues.apply(parts);
        let inputs = &Inputs { camera: self.slabs.make_room(parts, &inputs.camera), ..*inputs };
        subjects.settle(parts, inputs);
        subjects.span(parts);

        // With what lines, in what order.
        style::style_strokes(subjects, pieces, inputs)?;
        self.order.sort(parts, subjects, inputs);
        lines::write_handles(subjects, inputs, words);
        let ordered = order::Ordered { entries: &self.order.entries, parts, subjects };
        lines.number(ordered, pieces, inputs, words)?;
        if let Some(ids) = ids {
            require(lines.rounds.iter().all(|round| round.needs.line_count == 0), || {
                "a view with an id image cannot also have distance lines in its draw list".into()
            })?;
            self.id_styles.build(
                ids,
                pieces,
                inputs,
                &mut lines.records,
                &mut lines.rounds[subjects::MAIN_ROUND],
            )?;
        }
        pictures.frame(subjects, inputs);
        quads.arrange(pictures, ordered, inputs, words);

        // In which draws.
        self.placement_word = placer::write_placements(parts, subjects, words);
        lists::list_silhouettes(ordered, lines, words)?;
        lists.fill(ordered, lines, quads, inputs, lists::Outputs { pictures, bindings, records, words })?;
        Ok(inputs.camera)
    }

    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    /// A character's id in one layer of a round.
    pub fn line_id(&self, character: CharacterId, round: usize, layer: usize) -> Option<u32> {
        self.lines.id_in(&self.subjects, character, round, layer)
    }
}
