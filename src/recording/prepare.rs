//! Everything about a view that can fail, done before its first command.

use ash::vk;

use super::{Recording, check, steps::Work};
use crate::{
    Art, Assets, DrawList, Error, Pass, Renderer, Result, Uses, View,
    error::{at_most, require},
    gpu::{Commands, Compiler, Descriptor, Frame, Loan},
    limits,
    passes::{
        area::Area,
        attachments::{Attachments, DepthNeeds},
        depth_copy::DepthCopy,
        depth_resample::DepthResample,
        distance::{DistancePasses, LineDepth, RoundInputs, Window},
        key_color::FinalPasses,
        layouts::Layouts,
        parts::PartSets,
        pictures::PicturePass,
        render_grid::RenderGrid,
        setup::Setup,
        target::Target,
        upload::{AssetViews, Upload},
    },
    plan::{Inputs, Plan},
};

fn depth_needs(plan: &Plan, view: &View) -> DepthNeeds {
    let [main, overlay] = &plan.lines.rounds;
    let lists = &plan.lists;
    let draws_parts = [&lists.stencil, &lists.opaque, &lists.behind_lines, &lists.transparent]
        .iter()
        .any(|list| !list.is_empty());
    DepthNeeds {
        any: draws_parts || main.needs.line_count + overlay.needs.line_count > 0,
        attached: draws_parts || view.art == Art::HostBetween,
    }
}

/// What a view is laid out with.
struct ViewResources<'a> {
    frame: &'a mut Frame,
    layouts: &'a Layouts,
    target: &'a mut Target,
    assets: &'a Assets,
    plan: &'a mut Plan,
    /// `None` for a view that is only measured.
    parts: Option<(&'a mut PartSets, AssetViews)>,
}

/// Each technique, with its images and descriptor sets for one view.
struct Techniques {
    view_set: vk::DescriptorSet,
    attachments: Attachments,
    depth_resample: Option<DepthResample>,
    depth_copy: Option<DepthCopy>,
    picture_pass: Option<PicturePass>,
    rounds: [Option<DistancePasses>; 2],
    line_depth: Option<LineDepth>,
    final_passes: FinalPasses,
}

impl ViewResources<'_> {
    fn lay_out(self, view: &View, viewport: vk::Rect2D, list: &DrawList) -> Result<Techniques> {
        let Self {
            frame,
            layouts,
            target: Target { formats, render_passes, images, .. },
            assets,
            plan,
            parts,
        } = self;
        at_most("the number of parts", list.parts.len() as u64, limits::PARTS as u64)?;
        let (grid, id_grid) = (RenderGrid::of_depth(view, viewport), RenderGrid::of_ids(view, viewport));
        // Once the colour has been filtered, no depth test can cut a line along the edge of the host's art.
        let is_filtered = grid.resamples || formats.is_resolved();
        let silhouette_texel = if view.ids.is_some() { id_grid.scale.min_element().recip() } else { 1.0 };
        let lacks_art_edges = is_filtered && view.ids.is_none() && view.art != Art::Ours;
        let inputs = Inputs {
            list,
            assets,
            camera: check::camera(view, viewport, formats)?,
            edge_blur: if is_filtered { silhouette_texel } else { 0.0 },
            is_multisampled: formats.is_multisampled(),
            has_camera: view.view_projection.is_some(),
            encoding: formats.encoding,
            scale: view.scale,
            art: view.art,
            has_ids: view.ids.is_some(),
            has_host_depth: view.depth.is_some(),
            has_exact_depth: view.depth.is_some() && !lacks_art_edges,
            largest_image: frame.device.largest_attachment(),
        };
        let (part_records, records) = frame.reserve(list.parts.len())?;
        let camera = plan.build(&inputs, view.ids.as_ref(), records)?;
        let needs = depth_needs(plan, view);
        require(!(needs.attached && formats.is_resolved()), || {
            "a target with depth_samples takes no art and no stencil lines: draw the art first, with Art::HostBefore".into()
        })?;
        let whole = Area::of_rect(viewport);
        let windows =
            plan.lines.rounds.each_ref().map(|round| Window::of(round, &camera, &id_grid, whole.first));
        let whole = whole.moved(-whole.first);
        let reached = windows.iter().flatten().map(Window::with_guard).reduce(Area::joined);
        let depth_area =
            reached.and_then(|area| area.within(whole)).filter(|_| !needs.attached).unwrap_or(whole);
        let (depth, sub_pixel_bits) =
            ((needs.attached, depth_area), frame.device.limits.sub_pixel_precision_bits);
        let view_record = check::view_record(
            view,
            (viewport, &grid, &id_grid),
            &camera,
            formats,
            list,
            depth,
            sub_pixel_bits,
        )?;

        let uniform = Descriptor::Uniform(frame.write(&[view_record])?);
        let view_set = frame.descriptor_set("view", &layouts.view_set, &[uniform])?;
        let setup = &mut Setup {
            frame,
            layouts,
            formats,
            render_passes,
            viewport,
            grid,
            id_grid,
            depth_area,
            view_set,
            host_depth: view.depth,
        };
        let mut attachments = Attachments::prepare(setup, &mut images.depths, view, needs)?;
        let depth_copy = if needs.any { DepthCopy::prepare(setup, &mut attachments)? } else { None };
        let picture_pass = PicturePass::prepare(setup, &mut images.pictures, &mut attachments, plan)?;
        let pictures = picture_pass.as_ref().map(PicturePass::views);
        if let Some((sets, asset_views)) = parts.filter(|_| plan.has_parts()) {
            sets.prepare(setup, plan, part_records, asset_views, pictures)?;
        }
        let lines = setup.frame.write(&plan.lines.records)?;
        let mut round = |index: usize| {
            let inputs = windows[index].map(|window| RoundInputs { view, plan, lines, index, window });
            inputs
                .map(|it| DistancePasses::prepare(setup, &mut images.distance[index], &mut attachments, it))
                .transpose()
        };
        let rounds = [round(0)?, round(1)?];
        let ids = rounds[0].as_ref().and_then(DistancePasses::ids).filter(|_| id_grid.resamples);
        Ok(Techniques {
            depth_resample: DepthResample::prepare(setup, &attachments, ids)?,
            line_depth: LineDepth::prepare(setup, view, &rounds)?,
            final_passes: FinalPasses::prepare(setup, &mut images.color, &mut attachments, view)?,
            view_set,
            attachments,
            depth_copy,
            picture_pass,
            rounds,
        })
    }
}

impl Renderer {
    /// The memory that this view and list need for their working images, if the host is to lend it as
    /// [`View::memory`]. It may be asked before the first frame, and of a view whose image handles are still null.
    ///
    /// Lines from an id image, with an empty list and one sample, take at most 16 bytes for each pixel of a target of
    /// 1280x720 or more, while they reach less than a twentieth of its height. [`Art::HostBetween`] and
    /// [`View::line_depth`] take more. The answer changes with the view's size and its styles, and with a list also
    /// as its characters move. So ask for each view: it costs about as much as [`prepare`](Self::prepare).
    ///
    /// Assets, and what the CPU writes for each frame, stay in our own memory.
    pub fn memory_needs(&mut self, view: &View, list: &DrawList) -> Result<vk::MemoryRequirements> {
        let Self { device, layouts, targets, assets, frames, plan, .. } = self;
        let view = &view.completed();
        let target = targets.get_mut(view.target.0).ok_or(Error::UnknownId("target"))?;
        let viewport = check::check_view(view, &target.formats, &device.limits)?;
        frames.with_spare(device, |frame| {
            frame.loan = Some(Loan::of_nothing(device.limits.buffer_image_granularity));
            ViewResources { frame, layouts, target, assets, plan, parts: None }
                .lay_out(view, viewport, list)?;
            frame.loan.as_ref().expect("set above").needs()
        })
    }
}

impl<'a> Recording<'a> {
    pub(crate) fn prepare(renderer: &'a mut Renderer, view: &View, list: &DrawList) -> Result<Self> {
        let Renderer {
            device,
            layouts,
            targets,
            assets,
            resident,
            frames,
            plan,
            part_sets,
            shaders,
            lacked_silhouettes,
            ..
        } = renderer;
        let (frame, view) = (frames.current()?, &view.completed());
        let target = targets.get_mut(view.target.0).ok_or(Error::UnknownId("target"))?;
        check::check_handles(view)?;
        let viewport = check::check_view(view, &target.formats, &device.limits)?;
        // SAFETY: the host has vouched for its images to `Renderer::prepare`.
        unsafe { check::check_sizes(view, &target.formats, viewport, device) }?;

        frame.loan = view.memory.map(|memory| Loan::new(memory, device.limits.buffer_image_granularity));
        // First, because the plan names the images that this creates.
        let upload = Upload::prepare(frame, assets, resident, !list.parts.is_empty())?;
        let parts = Some((&mut *part_sets, resident.asset_views(upload.as_ref())));
        let Techniques {
            view_set,
            attachments,
            depth_resample,
            depth_copy,
            picture_pass,
            rounds,
            line_depth,
            final_passes,
        } = ViewResources { frame, layouts, target, assets, plan, parts }.lay_out(view, viewport, list)?;
        frame.loan.take().map_or(Ok(()), |loan| loan.check())?;
        frame.stopwatch.prepare_view(device)?;

        let work = Work {
            plan,
            attachments: &attachments,
            depth_copy: depth_copy.as_ref(),
            rounds: rounds.each_ref().map(Option::as_ref),
            final_passes: &final_passes,
            uploads: upload.is_some(),
            has_pictures: picture_pass.is_some(),
            resamples_depth: depth_resample.is_some(),
            has_line_depth: line_depth.is_some(),
        };
        let Target { formats, pipelines, render_passes, .. } = target;
        let mut recording = Self {
            schedule: work.schedule(view.split_passes),
            device,
            frame,
            assets,
            resident,
            plan,
            part_sets,
            pipelines,
            render_passes,
            formats,
            view_set,
            viewport,
            upload,
            attachments,
            depth_resample,
            depth_copy,
            picture_pass,
            rounds,
            line_depth,
            final_passes,
            silhouettes: None,
            lacked_silhouettes,
            discards_samples: view.discard_samples,
            uses_host_memory: view.memory.is_some(),
            depth_changed: true,
            newest: None,
        };
        if recording.formats.uses != Uses::EVERYTHING {
            recording.build_pipelines(Compiler { device, shaders, defers: false })?;
        }
        Ok(recording)
    }

    /// Builds those that `add_target` left and this view needs, by going through its passes without recording them.
    fn build_pipelines(&mut self, compiler: Compiler) -> Result<()> {
        let (steps, upload) = (self.schedule.clone().take_through(Pass::KeyColor), self.upload.take());
        let before = (
            self.attachments.clone(),
            self.picture_pass.clone(),
            self.rounds.clone(),
            self.final_passes.clone(),
        );
        let resample = self.depth_resample.clone();
        let built = Commands::rehearse(compiler, |commands| {
            steps
                .segments()
                .flat_map(|segment| segment.steps)
                .for_each(|step| _ = self.record_pass(commands, step.pass));
        });
        (self.upload, (self.attachments, self.picture_pass, self.rounds, self.final_passes)) =
            (upload, before);
        self.depth_resample = resample;
        built
    }
}
