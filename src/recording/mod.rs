//! One view, as its list of passes.

mod check;
mod inspect;
mod prepare;

use ash::vk;
pub use inspect::{Attachment, Inspection};

use crate::{
    Assets, MaskDraw, Pass,
    gpu::{Barrier, Commands, Device, Frame},
    passes::{
        attachments::Attachments,
        depth_copy::DepthCopy,
        distance::{Round, Silhouettes},
        key_color::Finishing,
        parts::PartSets,
        target::{Formats, Pipelines},
        upload::{Resident, Upload},
    },
    plan::Plan,
};

/// A view that is ready to record, from [`Renderer::prepare`](crate::Renderer::prepare). Nothing can fail
/// from here on.
///
/// The host may record work of its own between calls, and may give each call another command buffer, so
/// long as it submits them in order. Our commands change the bound pipelines and descriptor sets, the push
/// constants, the viewport and the scissor. A recording that has begun must be finished, or marks may stay
/// in the host's stencil.
#[must_use = "nothing is recorded until `finish`"]
pub struct Recording<'a> {
    device: &'a Device,
    frame: &'a mut Frame,
    assets: &'a mut Assets,
    resident: &'a mut Resident,
    plan: &'a Plan,
    part_sets: &'a PartSets,
    pipelines: &'a Pipelines,
    formats: &'a Formats,
    view_set: vk::DescriptorSet,
    viewport: vk::Rect2D,

    upload: Option<Upload>,
    attachments: Attachments,
    depth_copy: Option<DepthCopy>,
    /// The lines that depth can hide, and the overlay.
    rounds: [Option<Round>; 2],
    finishing: Finishing,
    silhouettes: Option<&'a mut Silhouettes<'a>>,

    /// A bit for each pass still to record.
    remaining: u32,
    newest: Option<Pass>,
}

impl<'a> Recording<'a> {
    /// Lets the host draw silhouettes with its own shaders. `draw` is called inside the mask's render pass,
    /// and once more if any line has [`Occlusion::None`](crate::Occlusion::None). Each such character needs a
    /// part with [`Geometry::HostDrawn`](crate::Geometry::HostDrawn).
    pub fn with_silhouettes(self, draw: &'a mut dyn FnMut(&MaskDraw)) -> Self {
        Self { silhouettes: Some(draw), ..self }
    }

    /// The next pass that has something to do.
    pub fn next_pass(&self) -> Option<Pass> {
        Pass::ALL.get(self.remaining.trailing_zeros() as usize).copied()
    }

    /// Records every remaining pass up to and including `last`, and leaves the host's images in their exit
    /// layouts. The next call expects them in those.
    ///
    /// # Safety
    /// The command buffer is recording, outside a render pass. It is submitted in this frame, to the
    /// renderer's one queue, after whatever we recorded before.
    pub unsafe fn record_through(&mut self, command_buffer: vk::CommandBuffer, last: Pass) {
        // SAFETY: as the caller promises here, and promised to `prepare`.
        let commands = &unsafe { Commands::new(self.device, command_buffer) };
        let due = |this: &Self| this.next_pass().filter(|&pass| pass <= last);
        if let Some(first) = due(self) {
            if self.newest.is_none() {
                self.frame.stopwatch.begin_view(commands);
            }
            self.frame.stopwatch.stamp(commands);
            // The host may have drawn since our last call.
            if self.depth_copy.is_some() && Pass::DepthCopy < first && first < Pass::DepthCopyBack {
                self.run(commands, Pass::DepthCopy);
            }
        }
        let mut wrote_depth = false;
        while let Some(pass) = due(self) {
            self.remaining &= !(1 << pass as u32);
            self.newest = Some(pass);
            self.run(commands, pass);
            wrote_depth |= self.writes_depth(pass);
            let last_with_depth = due(self).is_none_or(|next| next > Pass::DepthCopyBack);
            if last_with_depth
                && std::mem::take(&mut wrote_depth)
                && self.depth_copy.as_ref().is_some_and(DepthCopy::copies_back)
            {
                self.run(commands, Pass::DepthCopyBack);
            }
        }
        self.attachments.hand_back(commands);
    }

    /// Records the rest of the view.
    ///
    /// # Safety
    /// As for [`Recording::record_through`].
    pub unsafe fn finish(mut self, command_buffer: vk::CommandBuffer) {
        // SAFETY: the same promise.
        unsafe { self.record_through(command_buffer, Pass::ALL[Pass::ALL.len() - 1]) }
    }

    fn writes_depth(&self, pass: Pass) -> bool {
        let solid_lines = self.rounds[0].as_ref().is_some_and(|round| round.splits_composite);
        matches!(pass, Pass::Opaque | Pass::StencilOutline) || pass == Pass::DistanceComposite && solid_lines
    }

    /// Every pass gets its label and its timestamp here.
    fn run(&mut self, commands: &Commands, pass: Pass) {
        let draws = commands.labelled(pass.name(), || _ = self.record_pass(commands, pass));
        self.frame.stopwatch.lap(commands, pass, draws);
    }

    /// `None` only for a pass that the view does not have.
    fn record_pass(&mut self, commands: &Commands, pass: Pass) -> Option<()> {
        let Self { plan, part_sets: sets, view_set, attachments, finishing, .. } = self;
        let Pipelines { depth_copy, stencil, color, distance, key_color } = self.pipelines;
        let round = self.rounds[usize::from(pass >= Pass::DistanceOverlayMask)].as_mut();
        let mut in_scene = |draw: &dyn Fn()| attachments.draw(commands, &mut Barrier::default(), draw);
        match pass {
            Pass::Upload => self.upload.take()?.record(commands, self.frame, self.assets, self.resident),
            Pass::Clear => attachments.clear(commands),
            Pass::DepthCopy => self.depth_copy.as_ref()?.copy(commands, depth_copy, attachments),

            Pass::StencilMark => in_scene(&|| stencil.mark(commands, sets, &plan.stencil)),
            Pass::Opaque => in_scene(&|| color.draw(commands, sets, &plan.opaque, None)),
            Pass::StencilOutline => in_scene(&|| stencil.outline(commands, sets, &plan.stencil)),
            Pass::StencilClear => in_scene(&|| stencil.clear(commands, *view_set)),

            Pass::DistanceDepths => round?.ids.as_ref()?.depths(commands, distance, attachments),
            Pass::DistanceOrder => round?.ids.as_ref()?.order(commands, distance),
            Pass::DistanceMask | Pass::DistanceOverlayMask => {
                round?.mask(commands, distance, attachments, (plan, sets), self.silhouettes.as_deref_mut());
            }
            Pass::DistanceEdges | Pass::DistanceOverlayEdges => round?.edges(commands, distance),
            Pass::DistanceSearch | Pass::DistanceOverlaySearch => round?.search(commands, distance),
            Pass::TransparentBehind => in_scene(&|| color.draw(commands, sets, &plan.behind_lines, None)),
            Pass::DistanceComposite | Pass::DistanceOverlayComposite => {
                round?.composite(commands, distance, attachments)
            }

            Pass::Transparent => {
                let lines = round.map(|round| round.layers_set);
                in_scene(&|| color.draw(commands, sets, &plan.transparent, lines));
            }
            Pass::DistanceCompositeBlend => round?.composite_rims(commands, distance, attachments),

            Pass::DepthCopyBack => self.depth_copy.as_ref()?.copy_back(commands, depth_copy, attachments),
            Pass::Resolve => finishing.resolve(commands, attachments),
            Pass::KeyColorCopy => finishing.copy(commands, key_color, attachments),
            Pass::KeyColor => finishing.outline(commands, key_color, attachments),
        }
        Some(())
    }
}
