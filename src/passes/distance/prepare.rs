//! Finds a round's images, framebuffers and descriptor sets.

use ash::vk::{self, ImageAspectFlags as Aspects};
use glam::Vec2;

use super::{
    DistancePasses, Mask,
    composite::DepthTest,
    ids::IdPasses,
    scratch::{Scratches, tile_bytes},
    strips::Strips,
    tiles::{MOST_MASKS, Placement, TILE, TileLayout},
};
use crate::{
    Art, Result, View,
    gpu::{BufferRange, Canvas, Descriptor},
    passes::{
        attachments::{Attachments, DepthRoute},
        setup::Setup,
    },
    plan::{Camera, MaskKind, Plan},
};

/// What both rounds of a view are made from.
pub(crate) struct DistanceInputs<'a> {
    view: &'a View<'a>,
    camera: &'a Camera,
    plan: &'a Plan,
    pictures: Option<[vk::ImageView; 2]>,
    lines: BufferRange,
    boxes: BufferRange,
}

impl<'a> DistanceInputs<'a> {
    pub fn new(
        setup: &mut Setup,
        view: &'a View<'a>,
        camera: &'a Camera,
        plan: &'a Plan,
        pictures: Option<[vk::ImageView; 2]>,
    ) -> Result<Self> {
        let (lines, boxes) = (setup.frame.write(&plan.lines.records)?, setup.frame.write(&plan.lines.boxes)?);
        Ok(Self { view, camera, plan, pictures, lines, boxes })
    }
}

impl DistancePasses {
    /// `None` where the round has no line that can reach the viewport.
    pub fn prepare(
        setup: &mut Setup,
        scratch: &mut Scratches,
        attachments: &mut Attachments,
        inputs: &DistanceInputs,
        index: usize,
    ) -> Result<Option<Self>> {
        let DistanceInputs { view, plan, .. } = *inputs;
        let (planned, formats) = (&plan.lines.rounds[index], setup.formats);
        let (needs, ids) = (&planned.needs, view.ids.as_ref().filter(|_| index == 0));
        let (is_main, sorts_by_pixel) = (index == 0, needs.sorts_by_pixel());
        let sees_scene = is_main && sorts_by_pixel && attachments.can_read_depth;
        let has_details = needs.effects || (needs.surfaces || needs.fades) && formats.is_multisampled();
        let strips = match planned.masks() {
            // Blended parts, rims and the line depth would need all strips' results at once.
            [only]
                if ids.is_some() && !plan.has_parts() && view.art != Art::HostBetween && !view.line_depth =>
            {
                let placement = Placement { kind: only.kind, area: None };
                let (_, counts) =
                    TileLayout::new([1, 1], None).record(&[placement], needs, sees_scene, has_details);
                let [width, height] = setup.viewport_end().map(|side| u64::from(side.next_multiple_of(TILE)));
                let other_bytes = attachments.resampled_depth.map_or(0, |_| 4 * width * height);
                Strips::fewest(
                    setup,
                    needs.spread,
                    tile_bytes(counts, formats.host.samples.as_raw()),
                    other_bytes,
                )?
            }
            _ => Strips::whole(setup),
        };
        let tiles = TileLayout::new(strips.window_size(), ids.is_none().then_some(needs.spread));
        let mut placements = [Placement { kind: MaskKind::Flat, area: None }; MOST_MASKS];
        for (placement, mask) in placements.iter_mut().zip(planned.masks()) {
            let everywhere = ids.is_some() && mask.kind.casts_lines();
            let corners =
                if everywhere { [Vec2::MIN, Vec2::MAX] } else { inputs.camera.screen_bounds(mask.bounds) };
            *placement = Placement { kind: mask.kind, area: tiles.area(corners) };
        }
        let placements = &placements[..planned.masks().len()];
        if !placements.iter().any(|mask| mask.kind.casts_lines() && mask.area.is_some()) {
            return Ok(None);
        }

        let (record, counts) = tiles.record(placements, needs, sees_scene, has_details);
        let images = scratch.fit(setup.frame, formats, &tiles, counts)?;
        let has_keys = placements.iter().any(|mask| mask.kind.has_true_depth());
        let surface_keys =
            has_keys.then(|| scratch.fit_surface_keys(setup.frame, formats, &tiles)).transpose()?;
        let id_passes = ids
            .map(|ids| IdPasses::prepare(setup, scratch, attachments, (ids, plan), inputs.lines))
            .transpose()?;

        let depth_test = match attachments.route {
            DepthRoute::Sampled if is_main => DepthTest::InShader,
            DepthRoute::Sampled | DepthRoute::Absent => DepthTest::Untested,
            DepthRoute::Shared if needs.xray && !sees_scene => DepthTest::AttachedBothWays,
            _ => DepthTest::Attached,
        };
        let slice = |setup: &mut Setup, layer| {
            setup.frame.view_of(&images.slices.state, formats.mask, Aspects::DEPTH, layer)
        };
        // Where the kernels are not to read it, any depth image will do.
        let scene_depth = Descriptor::sampled(match sees_scene || depth_test == DepthTest::InShader {
            true => attachments.sampled_scene_depth(setup)?,
            false => slice(setup, 0)?,
        });
        let uniform = Descriptor::Uniform(setup.frame.write(&[record])?);
        let lines = id_passes.as_ref().map_or(inputs.lines, |id_passes| id_passes.lines);
        let [table, lines, boxes] = [images.table, lines, inputs.boxes].map(Descriptor::Storage);
        let [mask_planes, layer_planes, back_layer] =
            [images.mask_planes, images.layer_planes, images.back_layer]
                .map(|image| Descriptor::StorageImage(image.view));
        let slices = Descriptor::sampled(images.slices.view);
        // No picture is read where there is none, and this image has their sample count.
        let [pictures, picture_depths] =
            inputs.pictures.map_or([scene_depth; 2], |views| views.map(Descriptor::sampled));

        let mut masks = [None; MOST_MASKS];
        for ((mask, &Placement { kind, area }), index) in masks.iter_mut().zip(placements).zip(0..) {
            let Some(area) = area else { continue };
            let keys = surface_keys.filter(|_| kind.has_true_depth());
            let canvas = (kind != MaskKind::Ids).then(|| {
                let depth = slice(setup, index.min(record.flat_end))?;
                let Some(keys) = keys else {
                    return setup.render_passes.mask.canvas(setup.frame, &[depth], tiles.mask_rect());
                };
                let canvas = setup.render_passes.surface.canvas(
                    setup.frame,
                    &[keys.view, depth],
                    tiles.mask_rect(),
                )?;
                Ok(Canvas { clear_color: Some([1.0; 4]), clear_depth: formats.farthest_depth(), ..canvas })
            });
            let keys = keys.map_or(slices, |keys| Descriptor::sampled(keys.view));
            let descriptors =
                [uniform, table, lines, keys, mask_planes, slices, scene_depth, boxes, picture_depths];
            let (layout, descriptors) = match kind {
                MaskKind::Ids => (&setup.layouts.id_surfaces_set, &descriptors[..7]),
                _ => (&setup.layouts.surfaces_set, &descriptors[..]),
            };
            let surface_set = (kind != MaskKind::Flat)
                .then(|| setup.frame.descriptor_set("distance surface", layout, descriptors));
            let canvas = canvas.transpose()?.map(|canvas| Canvas { area: area.rect(), ..canvas });
            *mask = Some(Mask {
                index: index as usize,
                kind,
                area,
                canvas,
                surface_set: surface_set.transpose()?,
            });
        }

        let kernels = [
            uniform,
            table,
            lines,
            slices,
            mask_planes,
            layer_planes,
            back_layer,
            scene_depth,
            boxes,
            picture_depths,
            pictures,
        ];
        let results = [images.layer_planes, images.back_layer].map(|image| Descriptor::sampled(image.view));
        let layers = [uniform, table, lines, results[0], results[1], scene_depth];
        let (frame, layouts) = (&mut *setup.frame, setup.layouts);
        Ok(Some(Self {
            index,
            strips,
            strips_done: 0,
            tiles,
            masks,
            shared_slice: record.flat_end,
            images,
            surface_keys,
            view_set: setup.view_set,
            kernels_set: frame.descriptor_set(
                "distance kernels",
                &layouts.kernels_set,
                &kernels[..if sorts_by_pixel { 11 } else { 7 }],
            )?,
            composite_set: frame.descriptor_set("distance composite", &layouts.composite_set, &layers)?,
            layers_set: frame.descriptor_set("distance layers", &layouts.layers_set, &layers[..5])?,
            ids: id_passes,
            search: needs.search(),
            sees_scene,
            depth_test,
            splits_composite: is_main && view.art == Art::HostBetween,
            y_up: view.y_up && view.view_projection.is_some(),
        }))
    }
}
