//! The distance method. `docs/distance.md` has it in pictures.
//!
//! 1. **Mask.** The silhouettes go into a mask: for each pixel an id, and how far inside its edge the pixel lies. So
//!    every edge pixel stands for a disc, and distance is distance to those discs. A solid's mask has its depth too,
//!    and is held against the scene's, which makes it a *surface* that knows where it is visible.
//! 2. **Edges.** Each 16x16 tile lists its edge pixels silhouette by silhouette, and queues the tiles in reach.
//! 3. **Search.** Each queued tile takes the silhouettes in reach from front to back, and measures only the discs
//!    that can matter. An opaque line ends the search for all behind it.
//! 4. **Composite.** One indirect draw of the tiles that have lines, at each line's depth.
//!
//! The mask and the edges cost by the area of one rectangle round all of a mask's silhouettes, however little of it they
//! fill. For an id image that is the whole viewport. The search costs by the tiles in reach of an edge, times the edge
//! pixels that each must measure, and the composite by the tiles that have lines. No pass repeats for a character. A mask
//! holds one silhouette a pixel, so covered art whose line would show costs another.
//!
//! A view runs these steps in up to two *rounds*: one for the lines that depth can hide, and one for the overlay.

mod composite;
mod ids;
mod line_depth;
mod mask;
mod prepare;
mod scratch;
mod strips;
mod tiles;

use ash::vk;
pub(crate) use line_depth::LineDepth;
pub(crate) use mask::Silhouettes;
pub use mask::{MaskDraw, MaskPass};
pub(crate) use prepare::DistanceInputs;
pub(crate) use scratch::Scratches;
use scratch::{Images, WorkingImage};
pub(crate) use strips::MOST_STRIPS;
use strips::{Strip, Strips};
#[cfg(test)]
pub(crate) use tiles::RoundRecord;
use tiles::{Area, MOST_MASKS, TileLayout};

use super::{color::Layers, parts::PartSets, setup::PipelineContext};
use crate::{
    Result, Uses,
    gpu::{Barrier, Canvas, Commands, Pipeline, Tracked, Use},
    plan::{MaskKind, Plan, Search},
};

pub(crate) struct Pipelines {
    mask: mask::Pipelines,
    pub ids: ids::Pipelines,
    /// As a rule, and among bare veils.
    surfaces: [Pipeline; 2],
    /// Of a flat mask, and of a surface.
    edges: [Pipeline; 2],
    /// In the order of [`Search`].
    search: [Pipeline; 3],
    composite: composite::Pipelines,
    line_depth: Option<line_depth::Pipelines>,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let kernel = |uses, [single, many]: [&'static str; 2], layout| {
            Pipeline::compute(
                context.serving(Uses::DISTANCE | uses).compiler,
                context.formats.variant(single, many),
                layout,
            )
        };
        let (kernels, all_ids) = (&context.layouts.kernels, Uses::FLAT_IDS | Uses::SOLID_IDS);
        let surfaces = &context.layouts.surfaces;
        Ok(Self {
            mask: mask::Pipelines::new(context.serving(Uses::DISTANCE))?,
            ids: ids::Pipelines::new(context.serving(all_ids))?,
            surfaces: [
                kernel(Uses::NOTHING, ["distance_surfaces.comp", "distance_surfaces_ms.comp"], surfaces)?,
                kernel(
                    Uses::NOTHING,
                    ["distance_veiled_surfaces.comp", "distance_veiled_surfaces_ms.comp"],
                    surfaces,
                )?,
            ],
            edges: [
                kernel(Uses::FLAT_IDS, ["distance_edges.comp", "distance_edges_ms.comp"], kernels)?,
                kernel(
                    Uses::SOLID_IDS,
                    ["distance_surface_edges.comp", "distance_surface_edges_ms.comp"],
                    kernels,
                )?,
            ],
            search: [
                kernel(Uses::FLAT_IDS, ["distance_search.comp", "distance_search_ms.comp"], kernels)?,
                kernel(
                    Uses::SOLID_IDS,
                    ["distance_solid_search.comp", "distance_solid_search_ms.comp"],
                    kernels,
                )?,
                kernel(all_ids, ["distance_pixel_search.comp", "distance_pixel_search_ms.comp"], kernels)?,
            ],
            composite: composite::Pipelines::new(context.serving(Uses::DISTANCE | all_ids))?,
            line_depth: line_depth::Pipelines::new(context.serving(Uses::LINE_DEPTH))?,
        })
    }
}

/// One of the plan's masks that reaches the viewport.
#[derive(Clone, Copy)]
struct Mask {
    index: usize,
    kind: MaskKind,
    area: Area,
    /// Where its silhouettes are drawn, unless an id image holds them.
    canvas: Option<Canvas>,
    /// What turns it into a surface, unless it is flat.
    surface_set: Option<vk::DescriptorSet>,
}

/// The four steps for the lines that are searched for together.
#[derive(Clone)]
pub(crate) struct DistancePasses {
    /// 0, or 1 for the overlay.
    index: usize,
    strips: Strips,
    /// How many of them have been composited.
    strips_done: u32,
    tiles: TileLayout,
    masks: [Option<Mask>; MOST_MASKS],
    /// The slice that masks other than flat ones take turns with.
    shared_slice: u32,
    images: Images,
    surface_keys: Option<WorkingImage>,
    view_set: vk::DescriptorSet,
    kernels_set: vk::DescriptorSet,
    composite_set: vk::DescriptorSet,
    layers_set: vk::DescriptorSet,
    pub ids: Option<ids::IdPasses>,
    search: Search,
    sees_scene: bool,
    depth_test: composite::DepthTest,
    /// Whether solid pixels and rims are composited apart.
    pub splits_composite: bool,
    y_up: bool,
}

impl DistancePasses {
    pub fn guard_pixels(&self) -> u32 {
        self.tiles.guard_pixels()
    }

    /// What blended parts give way to.
    pub fn layers(&self) -> Layers {
        Layers { set: self.layers_set, are_plain: self.search == Search::ById }
    }

    pub fn strip_count(&self) -> usize {
        self.strips.count as usize
    }

    /// The one that is due, or else the last.
    fn strip(&self) -> Strip {
        self.strips.get(self.strips_done.min(self.strips.count - 1))
    }

    pub fn has_ids(&self) -> bool {
        self.ids.is_some()
    }

    pub fn sees_scene(&self) -> bool {
        self.sees_scene
    }

    pub fn surfaces_see_scene(&self) -> bool {
        self.sees_scene && self.masks.iter().flatten().any(|mask| mask.surface_set.is_some())
    }

    /// The image and the area of the first mask that is drawn with, or without, true depth.
    pub fn inspect(&self, with_true_depth: bool) -> Option<(Tracked, vk::Rect2D)> {
        let first = self
            .masks
            .iter()
            .flatten()
            .find(|mask| mask.canvas.is_some() && mask.kind.has_true_depth() == with_true_depth)?;
        match self.surface_keys.filter(|_| with_true_depth) {
            Some(keys) => Some((keys.state, first.area.rect())),
            None => (first.index == 0).then_some((self.images.slices.state, first.area.rect())),
        }
    }

    pub fn mask(
        &mut self,
        commands: &Commands,
        pipelines: &Pipelines,
        (plan, sets): (&Plan, &PartSets),
        host: Option<&mut Silhouettes>,
    ) {
        // The tables are reset here, where the GPU can do it beside the rasterising.
        Barrier::default()
            .memory(Use::READ.and(Use::COMPUTE).and(Use::COPY_TO), Use::COPY_TO)
            .record(commands);
        self.tiles.reset(commands, self.images.table.buffer);
        let (round, clip_transform, y_up) = (self.index, self.tiles.clip_transform(), self.y_up);
        let mut painter =
            mask::MaskPainter { pipelines: &pipelines.mask, plan, sets, host, round, clip_transform, y_up };
        // Backward, so that the first of those that share an image is left in it, for frame debuggers.
        // That also makes the surface of the bare veils before the one that reads it.
        for mask in self.masks.into_iter().flatten().rev() {
            if let Some(canvas) = &mask.canvas {
                let mut barrier = Barrier::default();
                if let Some(keys) = self.surface_keys.as_mut().filter(|_| mask.kind.has_true_depth()) {
                    barrier.image(&mut keys.state, Use::COLOR);
                }
                barrier.image(&mut self.images.slices.state, Use::DEPTH).record(commands);
                commands.render_pass(canvas, || {
                    match self.ids.as_ref().filter(|_| mask.kind.casts_lines()) {
                        Some(id_passes) => {
                            id_passes.draw_flat_mask(commands, &pipelines.ids, self.strip().view_set)
                        }
                        None => painter.draw(commands, mask.index),
                    }
                });
            }
            if let Some(set) = mask.surface_set {
                self.make_surface(commands, pipelines, &mask, set);
            }
        }
    }

    fn make_surface(
        &mut self,
        commands: &Commands,
        pipelines: &Pipelines,
        mask: &Mask,
        set: vk::DescriptorSet,
    ) {
        let mut barrier = Barrier::default();
        if let Some(keys) = self.surface_keys.as_mut().filter(|_| mask.kind.has_true_depth()) {
            barrier.image(&mut keys.state, Use::SAMPLED);
        }
        let Images { slices, mask_planes, .. } = &mut self.images;
        barrier
            .image(&mut slices.state, Use::SAMPLED)
            .image(&mut mask_planes.state, Use::COMPUTE)
            .record(commands);
        let ids = self.ids.as_ref().filter(|_| mask.kind == MaskKind::Ids);
        let is_among_bare_veils = mask.kind == MaskKind::WithVeils
            && self.masks.iter().flatten().any(|other| other.kind == MaskKind::BareVeils);
        let pipeline = ids.map_or(&pipelines.surfaces[usize::from(is_among_bare_veils)], |ids| {
            ids.surface_pipeline(&pipelines.ids)
        });
        let sets = [self.strip().view_set, set, ids.map(|ids| ids.samples_set).unwrap_or_default()];
        commands.bind(pipeline, &sets[..2 + usize::from(ids.is_some())]);
        let has_depths = ids.map_or(mask.kind.has_true_depth(), |ids| ids.has_own_depth);
        commands.push(pipeline, &[mask.index as u32, self.shared_slice, has_depths.into()]);
        let [width, height] = mask.area.size();
        commands.dispatch([width.div_ceil(16), height.div_ceil(8)]);
    }

    pub fn edges(&mut self, commands: &Commands, pipelines: &Pipelines) {
        let mut barrier = Barrier::default();
        let Images { slices, mask_planes, layer_planes, back_layer, .. } = &mut self.images;
        barrier.memory(Use::COPY_TO, Use::COMPUTE).image(&mut slices.state, Use::SAMPLED);
        for image in [mask_planes, layer_planes, back_layer] {
            barrier.image(&mut image.state, Use::COMPUTE);
        }
        for mask in self.masks.iter().flatten().filter(|mask| mask.kind.casts_lines()) {
            // Each mask adds to the queue that the one before has left.
            std::mem::take(&mut barrier).record(commands);
            barrier.memory(Use::COMPUTE, Use::COMPUTE);
            let pipeline = &pipelines.edges[usize::from(mask.kind != MaskKind::Flat)];
            commands.bind(pipeline, &[self.strip().view_set, self.kernels_set]);
            commands.push(pipeline, &(mask.index as u32));
            commands.dispatch(mask.area.tiles());
        }
    }

    pub fn search(&mut self, commands: &Commands, pipelines: &Pipelines) {
        let pipeline = &pipelines.search[self.search as usize];
        commands.bind(pipeline, &[self.strip().view_set, self.kernels_set]);
        for band in 0..self.tiles.bands() {
            Barrier::default().memory(Use::COMPUTE, Use::INDIRECT_COMPUTE).record(commands);
            commands.push(pipeline, &band);
            commands.dispatch_indirect(self.images.table.buffer, TileLayout::band_offset(band));
        }
    }

    /// Readies the search's result for the passes that draw with it.
    pub fn before_reading(&mut self, barrier: &mut Barrier) {
        let Images { layer_planes, back_layer, .. } = &mut self.images;
        if layer_planes.state.last != Use::SAMPLED {
            barrier.memory(Use::COMPUTE, Use::READ);
            barrier.image(&mut layer_planes.state, Use::SAMPLED).image(&mut back_layer.state, Use::SAMPLED);
        }
    }

    fn tiles_to_draw(&self) -> composite::Tiles {
        let (sets, table) = ([self.view_set, self.composite_set], self.images.table.buffer);
        composite::Tiles { sets, table, strip: self.strip(), test: self.depth_test }
    }

    pub fn composite(&mut self, commands: &Commands, pipelines: &Pipelines) {
        pipelines.composite.draw(commands, self.tiles_to_draw(), self.splits_composite);
        self.strips_done += 1;
    }

    pub fn composite_rims(&self, commands: &Commands, pipelines: &Pipelines) {
        pipelines.composite.draw_rims(commands, self.tiles_to_draw());
    }
}
