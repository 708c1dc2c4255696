//! The distance method.
//!
//! 1. **Mask.** The silhouettes go into one depth image: the frontmost line's id, and how far inside its
//!    edge each pixel lies. So every edge pixel stands for a disc, and distance is distance to those discs.
//! 2. **Edges.** Each 16x16 tile lists its edge pixels line by line, with room for all 256, and queues the
//!    tiles in reach.
//! 3. **Search.** Each queued tile takes the lines in reach from front to back and measures only the discs
//!    that can matter. Most tiles of a wide line are settled by a single edge pixel near enough to cover
//!    them, and an opaque line ends the search for all behind it. Each pixel keeps two lines.
//! 4. **Composite.** One indirect draw of the tiles that have lines, at each line's depth.
//!
//! The work follows the length of the edges and not the area of the screen, and no pass repeats for a
//! character. The price of one mask is that a silhouette casts no line from where another covers it.

mod ids;
mod mask;
mod scratch;
mod tiles;

use ash::vk;
pub use mask::{MaskDraw, MaskPass};
pub(crate) use scratch::Scratches;
#[cfg(test)]
pub(crate) use tiles::RoundRecord;
use tiles::TileLayout;

use super::{
    attachments::Attachments,
    color::OVER,
    parts::PartSets,
    target::{Setup, Workshop},
};
use crate::{
    Art, IdImage, Result, View,
    gpu::{Barrier, BufferRange, Canvas, Commands, Descriptor, Graphics, Pipeline, Tracked, Use},
    plan::{Camera, Plan},
};

pub(crate) type Silhouettes<'a> = dyn FnMut(&MaskDraw) + 'a;

/// What a composite draw shows. `distance_composite.frag` has the same numbers.
#[derive(Clone, Copy)]
enum Show {
    Everything = 0,
    Hidden = 1,
    Solid = 2,
    Rims = 3,
}

pub(crate) struct Pipelines {
    mask: mask::Pipelines,
    ids: ids::Pipelines,
    edges: Pipeline,
    search: Pipeline,
    blend: Pipeline,
    hidden: Pipeline,
    solid: Pipeline,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let Workshop { device, shaders, layouts, formats, .. } = shop;
        let kernel = |single, many| {
            Pipeline::compute(device, shaders, formats.variant(single, many), &layouts.kernels)
        };
        let composite = ["distance_composite.vert", "distance_composite.frag"];
        let blend = Graphics {
            blend: Some(OVER),
            depth_test: Some(formats.nearer_or_equal()),
            ..Graphics::new("distance-composite", composite, &layouts.composite, &shop.render_passes.scene)
        };
        let farther = if formats.host.reverse_z { vk::CompareOp::LESS } else { vk::CompareOp::GREATER };
        Ok(Self {
            mask: mask::Pipelines::new(shop)?,
            ids: ids::Pipelines::new(shop)?,
            edges: kernel("distance_edges.comp", "distance_edges_ms.comp")?,
            search: kernel("distance_search.comp", "distance_search_ms.comp")?,
            blend: blend.build(device, shaders)?,
            hidden: Graphics { what: "distance-composite: hidden", depth_test: Some(farther), ..blend }
                .build(device, shaders)?,
            solid: Graphics { what: "distance-composite: solid", writes_depth: true, ..blend }
                .build(device, shaders)?,
        })
    }
}

/// The four steps for the lines that share a mask.
pub(crate) struct Round {
    /// 0, or 1 for the overlay.
    index: usize,
    tiles: TileLayout,
    table: vk::Buffer,
    pub mask: Tracked,
    pub canvas: Canvas,
    /// The seeds, and the front and back layers.
    images: [Tracked; 3],
    view_set: vk::DescriptorSet,
    kernels_set: vk::DescriptorSet,
    composite_set: vk::DescriptorSet,
    pub layers_set: vk::DescriptorSet,
    scene_depth_set: Option<vk::DescriptorSet>,
    pub ids: Option<ids::Import>,
    any_hidden_color: bool,
    /// Whether solid pixels and rims are composited apart.
    pub splits_composite: bool,
    y_up: bool,
}

impl Round {
    /// `None` where the round has no line that can reach the viewport.
    pub fn prepare(
        setup: &mut Setup,
        attachments: &mut Attachments,
        (view, camera, plan): (&View, &Camera, &Plan),
        index: usize,
        lines: BufferRange,
    ) -> Result<Option<Self>> {
        let round = &plan.rounds[index];
        let ids: Option<&IdImage> = view.ids.as_ref().filter(|_| index == 0);
        let size = setup.viewport_size();
        let tiles = match ids {
            _ if round.line_count == 0 => None,
            Some(_) => Some(TileLayout::whole_viewport(size)),
            None => TileLayout::round_bounds(size, camera.screen_bounds(round.bounds), round.spread),
        };
        let Some(tiles) = tiles else { return Ok(None) };

        let held = setup.images.distance.fit(setup.frame, setup.formats, &tiles)?;
        let (import, lines) = match ids {
            Some(ids) => ids::Import::prepare(setup, attachments, ids, lines)
                .map(|(import, sorted)| (Some(import), sorted))?,
            None => (None, lines),
        };
        let scene_depth = round.any_source_occlusion.then(|| attachments.sampled_depth(setup)).transpose()?;
        let (frame, layouts) = (&mut *setup.frame, setup.layouts);
        let uniform = Descriptor::Uniform(frame.write(&[tiles.record(round.any_fill)])?);
        let (table, lines) = (Descriptor::Storage(held.table), Descriptor::Storage(lines));
        let [seeds, front, back] = held.views.map(Descriptor::StorageImage);
        let kernels = [uniform, table, lines, Descriptor::sampled(held.mask_view), seeds, front, back];
        let layers =
            [uniform, table, lines, Descriptor::sampled(held.views[1]), Descriptor::sampled(held.views[2])];
        let canvas = setup.render_passes.mask.canvas(frame, &[held.mask_view], tiles.mask_rect())?;
        Ok(Some(Self {
            index,
            table: held.table.buffer,
            mask: held.mask,
            canvas: Canvas { area: tiles.area, ..canvas },
            tiles,
            images: held.images,
            view_set: setup.view_set,
            kernels_set: frame.descriptor_set("distance kernels", &layouts.kernels_set, &kernels)?,
            composite_set: frame.descriptor_set("distance composite", &layouts.composite_set, &layers)?,
            layers_set: frame.descriptor_set("distance layers", &layouts.layers_set, &layers)?,
            scene_depth_set: scene_depth
                .map(|depth| {
                    frame.descriptor_set("scene depth", &layouts.image_set, &[Descriptor::sampled(depth)])
                })
                .transpose()?,
            ids: import,
            any_hidden_color: round.any_hidden_color,
            splits_composite: index == 0 && view.art == Art::HostBetween,
            y_up: view.y_up && view.view_projection.is_some(),
        }))
    }

    pub fn guard_pixels(&self) -> u32 {
        self.tiles.guard_pixels()
    }

    pub fn mask(
        &mut self,
        commands: &Commands,
        pipelines: &Pipelines,
        attachments: &mut Attachments,
        (plan, sets): (&Plan, &PartSets),
        host: Option<&mut Silhouettes>,
    ) {
        let mut barrier = Barrier::default();
        if let Some(depth) = attachments.depth().filter(|_| self.scene_depth_set.is_some()) {
            barrier.image(depth, Use::SAMPLED);
        }
        if let Some(ids) = attachments.ids.as_mut().filter(|_| self.ids.is_some()) {
            barrier.image(&mut ids.state, Use::SAMPLED);
        }
        // The tables are reset here, where the GPU can do it beside the rasterising.
        barrier.memory(Use::ANYTHING, Use::ANYTHING).image(&mut self.mask, Use::DEPTH).record(commands);
        self.tiles.reset(commands, self.table);
        commands.render_pass(&self.canvas, || match &self.ids {
            Some(import) => import.draw_mask(commands, &pipelines.ids),
            None => self.draw_silhouettes(commands, &pipelines.mask, plan, sets, host),
        });
    }

    pub fn edges(&mut self, commands: &Commands, pipelines: &Pipelines) {
        let mut barrier = Barrier::default();
        barrier.memory(Use::COPY_TO, Use::COMPUTE).image(&mut self.mask, Use::SAMPLED);
        self.images.iter_mut().for_each(|image| _ = barrier.image(image, Use::COMPUTE));
        barrier.record(commands);
        commands.bind(&pipelines.edges, &[self.view_set, self.kernels_set]);
        commands.dispatch(self.tiles.area_tiles());
    }

    pub fn search(&mut self, commands: &Commands, pipelines: &Pipelines) {
        commands.bind(&pipelines.search, &[self.view_set, self.kernels_set]);
        for band in 0..self.tiles.bands() {
            Barrier::default().memory(Use::COMPUTE, Use::INDIRECT_COMPUTE).record(commands);
            commands.push(&pipelines.search, &band);
            commands.dispatch_indirect(self.table, TileLayout::band_offset(band));
        }
    }

    pub fn composite(&mut self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        let mut barrier = Barrier::default();
        let [_, front, back] = &mut self.images;
        barrier.memory(Use::COMPUTE, Use::READ).image(front, Use::SAMPLED).image(back, Use::SAMPLED);
        attachments.draw(commands, &mut barrier, || {
            if self.any_hidden_color {
                self.draw_tiles(commands, &pipelines.hidden, Show::Hidden);
            }
            match self.splits_composite {
                true => self.draw_tiles(commands, &pipelines.solid, Show::Solid),
                false => self.draw_tiles(commands, &pipelines.blend, Show::Everything),
            }
        });
    }

    pub fn composite_rims(&self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        attachments.draw(commands, &mut Barrier::default(), || {
            self.draw_tiles(commands, &pipelines.blend, Show::Rims)
        });
    }

    fn draw_tiles(&self, commands: &Commands, pipeline: &Pipeline, show: Show) {
        commands.bind(pipeline, &[self.view_set, self.composite_set]);
        commands.push(pipeline, &(show as u32));
        commands.draw_indirect(self.table, 0);
    }
}
