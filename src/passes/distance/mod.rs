//! The distance method. `docs/distance.md` tells it whole, with what each choice costs.
//!
//! ```text
//! layers (a key and a depth for each pixel) → tiles in use → edges → search → composite
//! ```
//!
//! A view runs these steps in up to two *rounds*: one for the lines that depth can hide, and one for the overlay.

pub(crate) mod composite;
mod kernels;
mod line_depth;
mod mask;
mod prepare;
mod scratch;
mod tiles;

use ash::vk;
use composite::Selection;
use glam::IVec2;
use kernels::{Choice, Kernels, Source};
pub(crate) use line_depth::LineDepth;
pub(crate) use mask::Silhouettes;
pub use mask::{MaskDraw, MaskPass};
pub(crate) use prepare::RoundInputs;
use scratch::Images;
pub(crate) use scratch::Scratches;
#[cfg(test)]
pub(crate) use tiles::{LayerRecord, RoundRecord};
pub(crate) use tiles::{MOST_STRIPS, Window};
use tiles::{TILE, list_offset};

use super::{area::Area, color::Paint, parts::PartSets, setup::PipelineContext};
use crate::{
    Result, Uses,
    gpu::{Barrier, Commands, PassBegin, Pipeline, Tracked, Use},
    plan::{CharacterPicture, LayerKind, MOST_LAYERS, Plan, Search},
};

/// A group that looks for tiles in use takes a square of this side.
const SCANNED_SIDE: i32 = 32;

pub(crate) struct Pipelines {
    mask: mask::Pipelines,
    kernels: Kernels,
    pub composite: composite::Pipelines,
    unattached_composite: Option<Pipeline>,
    line_depth: Option<line_depth::Pipelines>,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let for_any_line = context.serving(Uses::DISTANCE | Uses::FLAT_IDS | Uses::SOLID_IDS);
        Ok(Self {
            mask: mask::Pipelines::new(context.serving(Uses::DISTANCE))?,
            kernels: Kernels::new(context)?,
            composite: composite::Pipelines::new(for_any_line)?,
            unattached_composite: composite::unattached(for_any_line)?,
            line_depth: line_depth::Pipelines::new(context.serving(Uses::LINE_DEPTH))?,
        })
    }
}

#[derive(Clone, Copy)]
struct Layer {
    kind: LayerKind,
    source: Source,
    source_set: vk::DescriptorSet,
    /// Where its silhouettes are drawn, unless an id image holds them or its pieces have their keys.
    mask: Option<PassBegin>,
    pieces: Option<PassBegin>,
}

#[derive(Clone, Copy)]
struct Strip {
    window: Window,
    kernels_set: vk::DescriptorSet,
    composite_set: vk::DescriptorSet,
    paint_set: vk::DescriptorSet,
}

/// The steps for the lines that are searched for together.
#[derive(Clone)]
pub(crate) struct DistancePasses {
    /// 0, or 1 for the overlay.
    index: usize,
    choice: Choice,
    strips: [Option<Strip>; MOST_STRIPS],
    /// How many of them have been composited.
    strips_done: usize,
    layers: [Option<Layer>; MOST_LAYERS],
    images: Images,
    view_set: vk::DescriptorSet,
    viewport_size: IVec2,
    selection: Selection,
    is_attached: bool,
    resamples: bool,
    /// Whether the lines' opaque cores and their rims are composited apart.
    pub splits_composite: bool,
    y_up: bool,
}

impl DistancePasses {
    /// What blended parts give way to.
    pub fn paint(&self) -> Paint {
        Paint { set: self.strip().paint_set, sorts_by_id: self.choice.search == Search::ById }
    }

    pub fn strip_count(&self) -> usize {
        self.strips.iter().flatten().count()
    }

    /// The one that is due, or else the last.
    fn strip(&self) -> Strip {
        *self.strips.iter().flatten().take(self.strips_done + 1).last().expect("a round has a window")
    }

    /// Those that reach the strip that is due, each with its number and its area.
    fn layers(&self) -> impl DoubleEndedIterator<Item = (usize, Layer, Area)> + use<> {
        let (window, layers) = (self.strip().window, self.layers);
        (0..MOST_LAYERS).filter_map(move |at| Some((at, layers[at]?, window.layer_area(at)?)))
    }

    /// The set that reads the id image.
    pub fn ids(&self) -> Option<vk::DescriptorSet> {
        self.layers.iter().flatten().find(|layer| layer.kind == LayerKind::Ids).map(|layer| layer.source_set)
    }

    pub fn before_reading_ids(&mut self, barrier: &mut Barrier) {
        self.images
            .blanks
            .iter_mut()
            .flatten()
            .for_each(|blank| _ = barrier.image(&mut blank.state, Use::SAMPLED));
    }

    pub fn sorts_by_depth(&self) -> bool {
        self.choice.search != Search::ById
    }

    /// The mask of the first layer that is flat, or that is not. With it, where the viewport starts and what is defined.
    pub fn inspect(&self, is_flat: bool) -> Option<(Tracked, IVec2, Area)> {
        let (at, _, area) =
            self.layers().find(|(_, layer, _)| layer.mask.is_some() && layer.kind.is_flat() == is_flat)?;
        let image = if is_flat { self.images.masks.filter(|_| at == 0) } else { self.images.keys };
        Some((image?.state, -self.strip().window.with_guard().first, area))
    }

    pub fn mask(
        &mut self,
        commands: &Commands,
        pipelines: &Pipelines,
        (plan, sets): (&Plan, &PartSets),
        host: Option<&mut Silhouettes>,
    ) {
        let (window, round, y_up) = (self.strip().window, self.index, self.y_up);
        // The tables are reset here, where the GPU can do it beside the rasterising.
        Barrier::default()
            .memory(Use::READ.and(Use::COMPUTE).and(Use::COPY_TO), Use::COPY_TO)
            .record(commands);
        let listed_layers = self.layers.iter().flatten().filter(|_| self.sorts_by_depth()).count();
        window.reset(commands, self.images.table.buffer, listed_layers as u32);
        let clip_transform = window.clip_transform(self.viewport_size);
        let mut painter =
            mask::MaskPainter { pipelines: &pipelines.mask, plan, sets, host, round, clip_transform, y_up };
        // Backward, so that the first of those that share a mask is left in it, for frame debuggers.
        for (at, layer, area) in self.layers().rev() {
            for (begin, are_pieces) in [layer.mask, layer.pieces].into_iter().zip([false, true]) {
                let Some(begin) = begin else { continue };
                self.barrier_for_mask(layer, Use::DEPTH, Use::COLOR).record(commands);
                let begin = PassBegin { area: area.rect(), ..begin };
                commands.render_pass(&begin, || painter.draw(commands, at, are_pieces));
            }
            if self.sorts_by_depth() {
                self.make_layer(commands, &pipelines.kernels, (at, layer, area));
            }
        }
    }

    fn barrier_for_mask(&mut self, layer: Layer, of_depth: Use, of_colors: Use) -> Barrier {
        let Images { masks, keys, pieces, .. } = &mut self.images;
        let images = [
            (masks, layer.kind != LayerKind::Ids, of_depth),
            (keys, layer.mask.is_some() && !layer.kind.is_flat(), of_colors),
            (pieces, layer.pieces.is_some(), of_colors),
        ];
        let mut barrier = Barrier::default();
        for (image, _, next) in images.into_iter().filter(|(_, is_used, _)| *is_used) {
            image.iter_mut().for_each(|image| _ = barrier.image(&mut image.state, next));
        }
        barrier
    }

    /// Lists the layer's tiles in use, and reduces their samples to a key and a depth for each pixel.
    fn make_layer(
        &mut self,
        commands: &Commands,
        kernels: &Kernels,
        (at, layer, area): (usize, Layer, Area),
    ) {
        let sets = [self.view_set, self.strip().kernels_set, layer.source_set];
        let (find_tiles, mut barrier) =
            (kernels.find_tiles(layer.source), self.barrier_for_mask(layer, Use::SAMPLED, Use::SAMPLED));
        barrier.memory(Use::COPY_TO.and(Use::INDIRECT_COMPUTE), Use::COMPUTE);
        barrier.image(&mut self.images.planes.state, Use::COMPUTE).record(commands);
        commands.bind(find_tiles, &sets);
        commands.push(find_tiles, &(at as u32));
        let scanned = area.moved(-(area.first & !(TILE - 1)));
        commands.dispatch(scanned.cells(SCANNED_SIDE).size().as_uvec2().into());

        Barrier::default().memory(Use::COPY_TO.and(Use::COMPUTE), Use::INDIRECT_COMPUTE).record(commands);
        let is_resampled = self.resamples && layer.kind == LayerKind::Ids;
        commands.bind(kernels.resolve(layer.source, is_resampled, self.choice), &sets);
        commands.dispatch_indirect(self.images.table.buffer, list_offset(Some(at)));
    }

    pub fn edges(&mut self, commands: &Commands, pipelines: &Pipelines) {
        let (pipeline, mut barrier) = (pipelines.kernels.edges(self.choice), Barrier::default());
        let Images { masks, planes, kbuffer, back_slots, .. } = &mut self.images;
        masks.iter_mut().for_each(|masks| _ = barrier.image(&mut masks.state, Use::SAMPLED));
        [planes, kbuffer, back_slots]
            .into_iter()
            .for_each(|image| _ = barrier.image(&mut image.state, Use::COMPUTE));
        let next = if self.sorts_by_depth() { Use::INDIRECT_COMPUTE } else { Use::COMPUTE };
        commands.bind(pipeline, &[self.view_set, self.strip().kernels_set]);
        for (at, _, area) in self.layers() {
            // Each layer adds to the queue that the one before has left.
            std::mem::take(&mut barrier).memory(Use::COPY_TO.and(next), next).record(commands);
            commands.push(pipeline, &(at as u32));
            match self.sorts_by_depth() {
                true => commands.dispatch_indirect(self.images.table.buffer, list_offset(Some(at))),
                false => commands.dispatch(area.cells(TILE).size().as_uvec2().into()),
            }
        }
    }

    pub fn search(&mut self, commands: &Commands, pipelines: &Pipelines) {
        Barrier::default()
            .memory(Use::COPY_TO.and(Use::INDIRECT_COMPUTE), Use::INDIRECT_COMPUTE)
            .record(commands);
        commands.bind(pipelines.kernels.search(self.choice), &[self.view_set, self.strip().kernels_set]);
        commands.dispatch_indirect(self.images.table.buffer, list_offset(None));
    }

    /// Readies the search's result for the passes that draw with it.
    pub fn before_reading(&mut self, barrier: &mut Barrier) {
        let Images { kbuffer, back_slots, .. } = &mut self.images;
        if kbuffer.state.last != Use::SAMPLED {
            barrier.memory(Use::COMPUTE, Use::READ);
            barrier.image(&mut kbuffer.state, Use::SAMPLED).image(&mut back_slots.state, Use::SAMPLED);
        }
    }

    /// Draws the quads that the search listed, without the fragments that have a `refused` trait.
    fn draw_listed(&self, commands: &Commands, pipeline: &Pipeline, refused: u32) {
        Selection { refused, ..self.selection }.bind(
            commands,
            pipeline,
            [self.view_set, self.strip().composite_set],
        );
        commands.draw_indirect(self.images.table.buffer, 0);
    }

    /// Ends the strip that is due: the next `mask` starts the one after it.
    pub fn composite(&mut self, commands: &Commands, pipelines: &Pipelines) {
        match &pipelines.unattached_composite {
            Some(unattached) if !self.is_attached => self.draw_listed(commands, unattached, 0),
            _ if self.splits_composite => {
                self.draw_listed(commands, &pipelines.composite.writing_depth, composite::RIM)
            }
            _ if self.sorts_by_depth() => self.draw_listed(commands, &pipelines.composite.blend, 0),
            _ => self.draw_listed(commands, &pipelines.composite.by_id, 0),
        }
        self.strips_done += 1;
    }

    pub fn composite_rims(&self, commands: &Commands, pipelines: &Pipelines) {
        self.draw_listed(commands, &pipelines.composite.blend, composite::CORE);
    }

    /// Draws a picture's own lines, into an image where the viewport starts at `origin`.
    pub fn draw_in_picture(
        &self,
        commands: &Commands,
        pipelines: &composite::Pipelines,
        picture: &CharacterPicture,
        origin: IVec2,
        refused: u32,
    ) {
        let ([corner, size], Strip { window, composite_set, .. }) = (picture.on_screen, self.strip());
        let Some((lines, area)) = picture.lines.zip(Area::of_size(size).moved(corner).within(window.visible))
        else {
            return;
        };
        let tiles = area.moved(-window.visible.first).cells(TILE);
        let selection = Selection {
            tiles: bytemuck::cast([tiles.first.to_array(), tiles.size().to_array()]),
            origin: origin.into(),
            subject: lines.subject,
            first_place: picture.first_place,
            refused,
            tests_depth: 0,
        };
        // A solid's quad sorts by the depth of each pixel.
        let pipeline = if picture.is_solid && !lines.any_over_scenery {
            &pipelines.writing_depth
        } else {
            &pipelines.blend
        };
        selection.bind(commands, pipeline, [self.view_set, composite_set]);
        commands.draw(2 * 6 * tiles.size().element_product() as u32, 1);
    }
}
