//! Finds a round's images, framebuffers and descriptor sets.

use ash::vk::ImageAspectFlags as Aspects;

use super::{
    DistancePasses, Layer, Strip,
    composite::Selection,
    kernels::{Choice, Source},
    scratch::{Images, Scratches},
    tiles::{HAS_OTHER_COVER, MOST_STRIPS, PlaneCounts, SEES_SCENE, Window},
};
use crate::{
    Art, IdImage, Result, View,
    gpu::{BufferRange, Descriptor, PassBegin, RenderPass, format},
    ids::IdTexels,
    passes::{
        area::Area,
        attachments::{Attachments, DepthRoute},
        setup::Setup,
    },
    plan::{self, LayerKind, MOST_LAYERS, Plan, Search, records::flag_if},
};

/// What a round is made from.
pub(crate) struct RoundInputs<'a> {
    pub view: &'a View<'a>,
    pub plan: &'a Plan,
    pub lines: BufferRange,
    /// 0, or 1 for the overlay.
    pub index: usize,
    pub window: Window,
}

impl DistancePasses {
    pub fn prepare(
        setup: &mut Setup,
        scratch: &mut Scratches,
        attachments: &mut Attachments,
        inputs: RoundInputs,
    ) -> Result<Self> {
        let RoundInputs { view, plan, lines, index, window } = inputs;
        let (round, formats, viewport) =
            (&plan.lines.rounds[index], setup.formats, Area::of_rect(setup.viewport));
        let (search, is_main, route) = (round.needs.search(), index == 0, attachments.route);
        let counts = PlaneCounts::new(round, formats.is_multisampled());
        let mut windows = [None; MOST_STRIPS];
        windows[0] = Some(window);
        // Blended parts, rims and the line depth would need all strips' results at once.
        let has_only_ids = counts.masks == 0;
        if has_only_ids && !plan.has_parts() && view.art != Art::HostBetween && !view.line_depth {
            let other_bytes = attachments
                .resampled_depth
                .map_or(0, |_| 4 * setup.depth_area.grown(8).size().as_u64vec2().element_product());
            let strips = window.strips(round.needs.spread, counts, viewport, other_bytes);
            windows.iter_mut().zip(strips).for_each(|(slot, strip)| *slot = Some(strip));
        }
        let mut images =
            scratch.fit(setup.frame, formats, &windows[0].unwrap_or(window), counts, round.layers())?;

        let mut layers = [None; MOST_LAYERS];
        for (at, (slot, layer)) in layers.iter_mut().zip(round.layers()).enumerate() {
            *slot = Some(match view.ids.as_ref().filter(|_| layer.kind == LayerKind::Ids) {
                Some(ids) => {
                    images.blanks = scratch.blanks(setup.frame, formats, ids)?;
                    Layer::of_ids(setup, &images, attachments, ids, plan)?
                }
                None => Layer::drawn(
                    setup,
                    &images,
                    &window,
                    layer,
                    if search == Search::ById { at as u32 } else { 0 },
                )?,
            });
        }

        let sees_scene = is_main && search != Search::ById && route != DepthRoute::Absent;
        let has_other_cover = round.layers().len() > 1 || !plan.lists.transparent.is_empty();
        let flags = flag_if(sees_scene, SEES_SCENE) | flag_if(has_other_cover, HAS_OTHER_COVER);
        let scene_depth = Descriptor::sampled(attachments.sampled_scene_depth(setup)?);
        let masks_or_scene = images
            .masks
            .filter(|_| search == Search::ById)
            .map_or(scene_depth, |masks| Descriptor::sampled(masks.view));
        let [table, lines] = [images.table, lines].map(Descriptor::Storage);
        let [planes, kbuffer, back_slots] = [images.planes, images.kbuffer, images.back_slots]
            .map(|image| Descriptor::StorageImage(image.view));
        let results = [images.kbuffer, images.back_slots].map(|image| Descriptor::sampled(image.view));
        let mut strips = [None; MOST_STRIPS];
        for (slot, window) in strips.iter_mut().zip(windows.into_iter().flatten()) {
            let (frame, layouts) = (&mut *setup.frame, setup.layouts);
            let uniform = Descriptor::Uniform(frame.write(&[window.record(
                round,
                view.ids.as_ref(),
                counts,
                flags,
            )])?);
            let kernels = [uniform, table, lines, planes, kbuffer, back_slots, masks_or_scene];
            let paint = [uniform, table, lines, results[0], results[1], scene_depth];
            *slot = Some(Strip {
                window,
                kernels_set: frame.descriptor_set("distance kernels", &layouts.kernels_set, &kernels)?,
                composite_set: frame.descriptor_set(
                    "distance composite",
                    &layouts.composite_set,
                    &paint[..if route.is_attached() { 5 } else { 6 }],
                )?,
                paint_set: frame.descriptor_set("distance paint", &layouts.paint_set, &paint[..5])?,
            });
        }
        // At one sample, a search by depth has left only what shows.
        let tests_depth =
            is_main && route == DepthRoute::Sampled && (!sees_scene || formats.is_multisampled());
        Ok(Self {
            index,
            choice: Choice { search, line_art: round.needs.line_art() },
            strips,
            strips_done: 0,
            layers,
            images,
            view_set: setup.view_set,
            viewport_size: viewport.size(),
            selection: Selection {
                tests_depth: tests_depth.into(),
                ..Selection::on_target(setup.viewport.offset)
            },
            is_attached: route.is_attached(),
            resamples: setup.id_grid.resamples,
            splits_composite: is_main && view.art == Art::HostBetween,
            y_up: view.y_up && view.view_projection.is_some(),
        })
    }
}

impl Layer {
    fn of_ids(
        setup: &mut Setup,
        images: &Images,
        attachments: &mut Attachments,
        ids: &IdImage,
        plan: &Plan,
    ) -> Result<Self> {
        let depth = match ids.depth {
            Some(own) => setup.sampled(own, Aspects::DEPTH)?,
            None if setup.grid.resamples && setup.host_depth.is_some() => setup.sampled_host_depth()?,
            None => attachments.sampled_scene_depth(setup)?,
        };
        let [blank, blank_stencil] = images.blanks;
        // Any image of floats with the ids' samples will do.
        let has_samples = ids.multisampled && setup.formats.is_multisampled();
        let blank = if has_samples { depth } else { blank.expect("a round with ids has it").view };
        let (image, aspects) = ((ids.image, ids.format), format::aspects(ids.format));
        let integers = match blank_stencil {
            Some(blank) => setup.frame.view_of(&blank.state, setup.formats.depth, Aspects::STENCIL, 0)?,
            None => setup.sampled(image, aspects & !Aspects::DEPTH)?,
        };
        let floats = match ids.texels() {
            Some(IdTexels::Integers) => blank,
            _ => setup.sampled(image, aspects & !Aspects::STENCIL)?,
        };
        let [normals, colors] =
            [ids.normals, ids.colors].map(|given| given.map_or(blank, |(image, _)| image.view));
        let [integers, depth, normals, colors, floats] =
            [integers, depth, normals, colors, floats].map(Descriptor::sampled);
        let entities = Descriptor::Storage(setup.frame.write(&plan.id_styles.entities.slots)?);
        let tags = Descriptor::Storage(setup.frame.write(&plan.id_styles.tags)?);
        let descriptors = [integers, depth, normals, colors, entities, tags, floats];
        let source = match (setup.formats.is_multisampled(), ids.multisampled, ids.depth) {
            (true, true, _) => Source::SampledIds,
            (true, false, None) => Source::IdsOnSampledDepth,
            _ => Source::Ids,
        };
        let source_set = setup.frame.descriptor_set("ids", &setup.layouts.source_set, &descriptors)?;
        Ok(Self { kind: LayerKind::Ids, source, source_set, mask: None, pieces: None })
    }

    fn drawn(
        setup: &mut Setup,
        images: &Images,
        window: &Window,
        layer: &plan::Layer,
        slice: u32,
    ) -> Result<Self> {
        let (masks, formats) = (images.masks.expect("a round that draws has masks"), setup.formats);
        let depth = setup.frame.view_of(&masks.state, formats.mask, Aspects::DEPTH, slice)?;
        let (passes, whole) = (setup.render_passes, Area::of_size(window.with_guard().size()).rect());
        let keys = images.keys.filter(|_| layer.has_keys()).map(|image| image.view);
        let pieces = images.pieces.filter(|_| layer.has_pieces).map(|image| image.view);
        let mut with_color = |pass: &RenderPass, color| -> Result<_> {
            let begin = pass.begin_with(setup.frame, &[color, depth], whole)?;
            Ok(PassBegin { clear_color: Some([1.0; 4]), clear_depth: formats.farthest_depth(), ..begin })
        };
        let pieces_pass =
            pieces.map(|view| with_color(&passes.pieces[usize::from(layer.has_mask())], view)).transpose()?;
        let mask = match keys {
            Some(keys) => Some(with_color(&passes.surface, keys)?),
            None => {
                layer.has_mask().then(|| passes.mask.begin_with(setup.frame, &[depth], whole)).transpose()?
            }
        };
        let keys = if layer.kind.is_flat() { None } else { keys.or(pieces) };
        let descriptors = [keys.unwrap_or(depth), depth, pieces.unwrap_or(depth)].map(Descriptor::sampled);
        let source_set = setup.frame.descriptor_set("mask", &setup.layouts.source_set, &descriptors)?;
        Ok(Self { kind: layer.kind, source: Source::Mask, source_set, mask, pieces: pieces_pass })
    }
}
