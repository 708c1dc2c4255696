//! Everything about a view that can fail, done before its first command.

use super::{Recording, check};
use crate::{
    DrawList, Error, Pass, Renderer, Result, View,
    error::at_most,
    gpu::Descriptor,
    limits,
    passes::{
        attachments::Attachments,
        depth_copy::DepthCopy,
        distance::Round,
        key_color::Finishing,
        target::{Setup, Target},
        upload::Upload,
    },
    plan::Inputs,
};

impl<'a> Recording<'a> {
    pub(crate) fn prepare(renderer: &'a mut Renderer, view: &View, list: &DrawList) -> Result<Self> {
        let Renderer { device, layouts, targets, assets, resident, frames, plan, part_sets, .. } = renderer;
        let frame = frames.current()?;
        let Target { formats, pipelines, render_passes, images } =
            targets.get_mut(view.target.0).ok_or(Error::UnknownId("target"))?;
        let viewport = check::check_view(view, formats, &device.limits)?;
        let camera = check::camera(view, viewport, formats)?;
        at_most("the number of parts", list.parts.len() as u64, limits::PARTS as u64)?;

        // First, because the plan names the images that this creates.
        let upload = Upload::prepare(frame, assets, resident, !list.parts.is_empty())?;
        let has_host_depth = view.depth.is_some();
        let inputs = Inputs {
            list,
            assets,
            camera,
            encoding: formats.encoding,
            scale: view.scale,
            art: view.art,
            has_ids: view.ids.is_some(),
            has_host_depth,
        };
        let (parts, records) = frame.reserve(list.parts.len())?;
        let camera = plan.build(&inputs, records)?;
        let view_record = check::view_record(view, viewport, &camera, formats, list)?;
        if let Some(ids) = &view.ids {
            plan.use_style_table(ids.styles, &inputs)?;
        }

        frame.stopwatch.prepare_view(device)?;
        let uniform = Descriptor::Uniform(frame.write(&[view_record])?);
        let view_set = frame.descriptor_set("view", &layouts.view_set, &[uniform])?;
        let setup = &mut Setup { frame, layouts, formats, render_passes, images, viewport, view_set };
        let needs_depth = plan.part_count() > 0 || !plan.distance_lines.is_empty();
        let mut attachments = Attachments::prepare(setup, view, needs_depth)?;
        let depth_copy = if needs_depth { DepthCopy::prepare(setup, &mut attachments)? } else { None };
        if plan.part_count() > 0 {
            part_sets.prepare(setup, plan, parts, resident.stores(upload.as_ref()))?;
        }
        let lines = setup.frame.write(&plan.distance_lines)?;
        let mut round = |index| Round::prepare(setup, &mut attachments, (view, &camera, plan), index, lines);
        let rounds = [round(0)?, round(1)?];
        let finishing = Finishing::prepare(setup, view)?;

        let [resolves, copies, has_key_color] = finishing.passes();
        let [main, overlay] = rounds.each_ref().map(Option::as_ref);
        let is_needed = |pass| match pass {
            Pass::Upload => upload.is_some(),
            Pass::Clear => attachments.needs_clear(),
            Pass::DepthCopy => depth_copy.is_some(),
            Pass::StencilMark | Pass::StencilOutline => !plan.stencil.is_empty(),
            Pass::StencilClear => !plan.stencil.is_empty() && formats.shares_depth,
            Pass::Opaque => !plan.opaque.is_empty(),
            Pass::DistanceDepths | Pass::DistanceOrder => main.is_some_and(|round| round.ids.is_some()),
            Pass::DistanceMask | Pass::DistanceEdges | Pass::DistanceSearch | Pass::DistanceComposite => {
                main.is_some()
            }
            Pass::TransparentBehind => !plan.behind_lines.is_empty(),
            Pass::Transparent => !plan.transparent.is_empty(),
            Pass::DistanceCompositeBlend => main.is_some_and(|round| round.splits_composite),
            Pass::DistanceOverlayMask
            | Pass::DistanceOverlayEdges
            | Pass::DistanceOverlaySearch
            | Pass::DistanceOverlayComposite => overlay.is_some(),
            Pass::DepthCopyBack => false,
            Pass::Resolve => resolves,
            Pass::KeyColorCopy => copies,
            Pass::KeyColor => has_key_color,
        };
        let remaining = Pass::ALL.iter().filter(|&&pass| is_needed(pass)).map(|&pass| 1 << pass as u32).sum();
        Ok(Self {
            device,
            frame: frames.current()?,
            assets,
            resident,
            plan,
            part_sets,
            pipelines,
            formats,
            view_set,
            viewport,
            upload,
            attachments,
            depth_copy,
            rounds,
            finishing,
            silhouettes: None,
            remaining,
            newest: None,
        })
    }
}
