//! One view, as its list of passes.

mod check;
mod inspect;
mod prepare;
mod schedule;
mod steps;
mod sync_point;

use ash::vk;
pub use inspect::{Attachment, Inspection};
use schedule::{Resources, Schedule, Segment};
pub use sync_point::SyncPoint;

use crate::{
    Assets, MaskDraw, Pass, Result,
    error::require,
    gpu::{Barrier, Commands, Device, Frame, Use},
    passes::{
        attachments::{Attachments, DepthRoute},
        depth_copy::DepthCopy,
        depth_resample::DepthResample,
        distance::{DistancePasses, LineDepth, Silhouettes},
        formats::Formats,
        key_color::FinalPasses,
        parts::{BatchConstants, PartSets},
        pictures::PicturePass,
        render_passes::{AttachmentOps, RenderPasses},
        target::Pipelines,
        upload::{ResidentAssets, Upload},
    },
    plan::{Batch, Plan, Round},
};

pub(crate) const NO_SILHOUETTES: &str = "a view has HostSurface or HostDrawn parts, and no callback to draw them: \
    see with_silhouettes, or draw_silhouettes in C";

/// A view that is ready to record, from [`Renderer::prepare`](crate::Renderer::prepare). Nothing can fail
/// from here on.
///
/// The host may record work of its own between calls, and may give each call another command buffer, so
/// long as it submits them in order. Our commands change the bound pipelines and descriptor sets, the push
/// constants, the viewport and the scissor. A recording that has begun must be finished, or marks may stay
/// in the host's stencil. [`record_to`](Self::record_to) stops at points that later releases keep.
///
/// ```
/// # use ash_outline::{ash::vk, *};
/// # fn draw_opaque_art(_: vk::CommandBuffer) {}
/// # fn draw_blended_art(_: vk::CommandBuffer) {}
/// # unsafe fn frame(renderer: &mut Renderer, commands: vk::CommandBuffer, mut view: View, list: &DrawList) -> Result<()> {
/// view.art = Art::HostBetween;
/// // SAFETY: `commands` is recording outside a render pass, and the view's images outlive the frame.
/// unsafe {
///     let mut recording = renderer.prepare(&view, list)?;
///     draw_opaque_art(commands);
///     recording.record_to(commands, SyncPoint::Lines);
///     draw_blended_art(commands);
///     recording.depth_changed(false);
///     recording.finish(commands);
/// }
/// # Ok(())
/// # }
/// ```
///
/// - **Secondary command buffers** cannot take our commands, since Vulkan lets only a primary one begin a render pass.
///   It also gives us no way to tell the two apart, so there is no error. Record our calls into the primary buffer,
///   between your `vkCmdExecuteCommands`, or into primary buffers of their own.
/// - **Replay.** A recorded buffer may be submitted again until its frame is reported as completed, and draws the same
///   list from what your images then hold. They must be in their entry layouts again, and the assets unchanged. Put
///   [`Pass::Upload`] into a buffer that is submitted once. Later frames cannot be reported before that one, so at most
///   [`limits::FRAMES_IN_FLIGHT`](crate::limits::FRAMES_IN_FLIGHT) can begin meanwhile: give a long-lived buffer a renderer of
///   its own.
/// - **Threads.** A renderer may move between threads, and a recording stays on the one that prepared it. To record views
///   at the same time, give each thread a renderer. They share no state, and may share a device, a pipeline cache and a
///   [`DrawList`](crate::DrawList) that names no assets.
/// - **Stereo.** Record a view for each eye, with its own matrix: into two viewports of one image, or two
///   [layers](crate::HostImage::array_layer) of an array. Both use the same working memory. We do not use multiview, but
///   can read and draw on each layer that yours has rendered.
#[must_use = "nothing is recorded until `finish`"]
pub struct Recording<'a> {
    device: &'a Device,
    frame: &'a mut Frame,
    assets: &'a mut Assets,
    resident: &'a mut ResidentAssets,
    plan: &'a Plan,
    part_sets: &'a PartSets,
    pipelines: &'a Pipelines,
    render_passes: &'a RenderPasses,
    formats: &'a Formats,
    view_set: vk::DescriptorSet,
    viewport: vk::Rect2D,

    upload: Option<Upload>,
    attachments: Attachments,
    depth_resample: Option<DepthResample>,
    depth_copy: Option<DepthCopy>,
    picture_pass: Option<PicturePass>,
    /// The lines that depth can hide, and the overlay.
    rounds: [Option<DistancePasses>; 2],
    line_depth: Option<LineDepth>,
    final_passes: FinalPasses,
    silhouettes: Option<&'a mut Silhouettes<'a>>,
    /// For the renderer to report, since no call of ours can fail.
    lacked_silhouettes: &'a mut bool,

    schedule: Schedule,
    discards_samples: bool,
    uses_host_memory: bool,
    /// Whether the host has drawn to its depth since our last call.
    depth_changed: bool,
    newest: Option<Pass>,
}

impl<'a> Recording<'a> {
    /// Lets the host draw silhouettes with its own shaders. Each such character needs a part with
    /// [`Geometry::HostSurface`](crate::Geometry::HostSurface) or [`Geometry::HostDrawn`](crate::Geometry::HostDrawn).
    /// `draw` is called inside the render pass of each mask that has any, and [`MaskDraw::line_id`] tells which.
    ///
    /// If such a view is recorded without this, the renderer's next `begin_frame` or `complete_frames` says so.
    pub fn with_silhouettes(self, draw: &'a mut dyn FnMut(&MaskDraw)) -> Self {
        Self { silhouettes: Some(draw), ..self }
    }

    /// Fails if the view has silhouettes that the host must draw, and nothing to draw them with.
    pub fn check_silhouettes(&self) -> Result<()> {
        let mut layers = self.plan.lines.rounds.iter().flat_map(Round::layers);
        require(self.silhouettes.is_some() || !layers.any(|layer| layer.has_host_parts), || {
            NO_SILHOUETTES.into()
        })
    }

    /// The next pass that has something to do.
    pub fn next_pass(&self) -> Option<Pass> {
        self.schedule.next_pass()
    }

    /// Records every remaining pass up to and including `last`, and leaves the host's images in their exit
    /// layouts. The next call expects them in those.
    ///
    /// # Safety
    /// The command buffer is a primary one, recording, outside a render pass. It is submitted in this frame, to the
    /// renderer's one queue, after whatever we recorded before.
    pub unsafe fn record_through(&mut self, command_buffer: vk::CommandBuffer, last: Pass) {
        // SAFETY: as the caller promises.
        unsafe { self.record_call(command_buffer, last, false) }
    }

    /// Records the rest of the view.
    ///
    /// # Safety
    /// As for [`Recording::record_through`].
    pub unsafe fn finish(mut self, command_buffer: vk::CommandBuffer) {
        // SAFETY: the same promise.
        unsafe { self.record_call(command_buffer, Pass::ALL[Pass::ALL.len() - 1], true) }
    }

    /// Says whether the host has drawn to its depth since our last call. The next call assumes so unless it is told,
    /// and where we draw with a copy of that depth, it copies again.
    pub fn depth_changed(&mut self, changed: bool) {
        self.depth_changed = changed;
    }

    /// Unless it `ends_view`, the host may go on to inspect what a call leaves, so everything is stored.
    ///
    /// # Safety
    /// As for [`Recording::record_through`].
    unsafe fn record_call(&mut self, command_buffer: vk::CommandBuffer, last: Pass, ends_view: bool) {
        // SAFETY: as the caller promises here, and promised to `prepare`.
        let commands = &unsafe { Commands::new(self.device, command_buffer) };
        self.schedule.host_depth_changed |= std::mem::replace(&mut self.depth_changed, true);
        let call = self.schedule.take_through(last);
        if !call.is_empty() {
            if self.newest.is_none() {
                self.frame.stopwatch.begin_view();
                self.fence_host_memory(commands);
            }
            self.frame.stopwatch.begin_call(commands, call.len());
        }
        if last >= Pass::DistanceMask {
            *self.lacked_silhouettes |= self.check_silhouettes().is_err();
        }
        call.segments().for_each(|segment| self.record_segment(commands, &segment, ends_view));
        self.attachments.hand_back(commands);
        if !call.is_empty() && self.next_pass().is_none() {
            self.fence_host_memory(commands);
        }
    }

    /// Keeps our use of the host's memory apart from whatever else is bound to it.
    fn fence_host_memory(&self, commands: &Commands) {
        if self.uses_host_memory {
            Barrier::default().memory(Use::ANYTHING, Use::ANYTHING).record(commands);
        }
    }

    /// Every pass gets its barrier, its label and its timestamp here.
    fn record_segment(&mut self, commands: &Commands, segment: &Segment, ends_view: bool) {
        if segment.has(Pass::Clear) {
            self.attachments.clear_host_depth(commands, self.render_passes);
        }
        let (mut barrier, on_target) = (self.barrier_to_read(segment.reads()), segment.steps[0].on_target);
        if on_target {
            let ops = self.attachment_ops(segment, ends_view);
            if ops.resolves {
                self.final_passes.before_resolve(&mut barrier, &mut self.attachments);
            }
            self.attachments.begin(commands, &mut barrier, self.render_passes, ops);
        } else {
            barrier.record(commands);
        }
        for (index, step) in segment.steps.iter().enumerate() {
            let draws = commands.labelled(step.pass.name(), || _ = self.record_pass(commands, step.pass));
            if on_target && index + 1 == segment.steps.len() {
                commands.end_render_pass();
            }
            self.frame.stopwatch.lap(commands, step.pass, draws);
            self.newest = self.newest.max(Some(step.pass));
        }
    }

    fn attachment_ops(&self, segment: &Segment, ends_view: bool) -> AttachmentOps {
        let is_needed = |resource| !ends_view || segment.needed_later.intersects(resource);
        let (resolves, route) = (segment.has(Pass::Resolve), self.attachments.route);
        let cleared = if segment.has(Pass::Clear) { self.attachments.cleared } else { Default::default() };
        AttachmentOps {
            cleared: if route.is_attached() { cleared } else { cleared & vk::ImageAspectFlags::COLOR },
            stores_color: !(resolves && self.discards_samples && self.final_passes.leaves_samples_alone())
                || is_needed(Resources::COLOR),
            stores_depth: route == DepthRoute::Shared || !route.is_attached() || is_needed(Resources::DEPTH),
            has_depth: route.is_attached(),
            resolves,
        }
    }

    fn barrier_to_read(&mut self, reads: Resources) -> Barrier {
        let (mut barrier, attachments) = (Barrier::default(), &mut self.attachments);
        if let Some(depth) = attachments.depth().filter(|_| reads.intersects(Resources::DEPTH)) {
            barrier.image(depth, Use::SAMPLED);
        }
        let host_depth = attachments.host_depth.as_mut().filter(|_| reads.intersects(Resources::HOST_DEPTH));
        for image in attachments
            .ids
            .iter_mut()
            .flatten()
            .filter(|_| reads.intersects(Resources::IDS))
            .chain(host_depth)
        {
            barrier.image(&mut image.state, Use::SAMPLED);
        }
        if let Some(round) = self.rounds[0].as_mut().filter(|_| reads.intersects(Resources::IDS)) {
            round.before_reading_ids(&mut barrier);
        }
        if let Some(picture_pass) =
            self.picture_pass.as_mut().filter(|_| reads.intersects(Resources::PICTURES))
        {
            picture_pass.before_reading(&mut barrier);
        }
        for (round, lines) in self.rounds.iter_mut().zip(Resources::LINES) {
            round
                .iter_mut()
                .filter(|_| reads.intersects(lines))
                .for_each(|round| round.before_reading(&mut barrier));
        }
        barrier
    }

    fn draw_pictures(&mut self, commands: &Commands, page: u32) -> Option<()> {
        let Pipelines { stencil, color, pictures, distance, .. } = self.pipelines;
        let (pipelines, lines) =
            (pictures.with((stencil, color, &distance.composite)), self.rounds[0].as_ref());
        self.picture_pass.as_mut()?.draw(commands, pipelines, (self.plan, self.part_sets), lines, page);
        Some(())
    }

    /// `transparent`, where the pictures' image is filled again along the way.
    fn draw_page_by_page(&mut self, commands: &Commands) {
        let (plan, paint) = (self.plan, self.rounds[0].as_ref().map(DistancePasses::paint));
        let (mut rest, mut page) = (&plan.lists.transparent.batches[..], 0);
        while !rest.is_empty() {
            let is_later =
                |batch: &Batch| plan.bindings.all[batch.binding as usize].0.picture_page > Some(page);
            let due;
            (due, rest) = rest.split_at(rest.iter().position(is_later).unwrap_or(rest.len()));
            if page > 0 {
                self.barrier_to_read(Resources::DEPTH).record(commands);
                self.draw_pictures(commands, page);
            }
            let mut barrier = self.barrier_to_read(Resources::PICTURES);
            self.attachments.begin(commands, &mut barrier, self.render_passes, AttachmentOps::KEEP_ALL);
            self.pipelines.color.draw(commands, self.part_sets, due, paint);
            commands.end_render_pass();
            page += 1;
        }
    }

    /// `None` only for a pass that the view does not have.
    fn record_pass(&mut self, commands: &Commands, pass: Pass) -> Option<()> {
        let Self { plan, part_sets: sets, view_set, attachments, final_passes, .. } = self;
        let Pipelines { depth_copy, depth_resample, stencil, color, distance, key_color, .. } =
            self.pipelines;
        let (lists, round) = (&plan.lists, self.rounds[pass.round()].as_mut());
        match pass {
            Pass::Upload => self.upload.take()?.record(commands, self.frame, self.assets, self.resident),
            // The render pass does these two, as it begins and as it ends.
            Pass::Clear | Pass::Resolve => {}
            Pass::DepthResample => self.depth_resample.as_mut()?.record(commands, depth_resample),
            Pass::DepthCopy => self.depth_copy.as_ref()?.copy(commands, depth_copy),

            Pass::StencilMark => stencil.mark(commands, sets, &lists.stencil.batches),
            Pass::Opaque => color.draw(commands, sets, &lists.opaque.batches, None),
            Pass::StencilOutline => stencil.outline(
                commands,
                sets,
                &lists.stencil.batches,
                BatchConstants::at(self.viewport.offset),
            ),
            Pass::StencilClear => stencil.clear(commands, *view_set),

            Pass::DistanceMask | Pass::DistanceOverlayMask => {
                round?.mask(commands, distance, (plan, sets), self.silhouettes.as_deref_mut());
            }
            Pass::DistanceEdges | Pass::DistanceOverlayEdges => round?.edges(commands, distance),
            Pass::DistanceSearch | Pass::DistanceOverlaySearch => round?.search(commands, distance),
            Pass::Pictures => self.draw_pictures(commands, 0)?,
            Pass::TransparentBehind => color.draw(commands, sets, &lists.behind_lines.batches, None),
            Pass::DistanceComposite | Pass::DistanceOverlayComposite => round?.composite(commands, distance),
            Pass::Transparent if plan.quads.has_pages() => self.draw_page_by_page(commands),
            Pass::Transparent => {
                color.draw(commands, sets, &lists.transparent.batches, round.map(|round| round.paint()))
            }
            Pass::DistanceCompositeBlend => round?.composite_rims(commands, distance),

            Pass::DepthCopyBack => self.depth_copy.as_ref()?.copy_back(commands, depth_copy, attachments),
            Pass::LineDepth => {
                self.line_depth.as_ref()?.record(commands, distance, &self.rounds, attachments)
            }
            Pass::KeyColorCopy => final_passes.copy(commands, key_color, attachments),
            Pass::KeyColor => final_passes.outline(commands, key_color, attachments),
        }
        Some(())
    }
}
