//! For a host whose depth has no stencil for us, or must not be written: we draw with a copy.
//!
//! The formats may differ, so the copy is a draw. It is depth-tested, so that it merges what the host and
//! we have each drawn since the last one.

use ash::vk;

use super::{
    attachments::{Attachments, DepthRoute},
    setup::{PipelineContext, Setup},
};
use crate::{
    Result,
    gpu::{Commands, Descriptor, Graphics, Pipeline, RenderPass},
};

pub(crate) struct Pipelines {
    copy: Option<Pipeline>,
    copy_back: Option<Pipeline>,
}

/// A pipeline that brings nearer depths from an image into a render pass.
pub(super) fn pipeline(
    context: PipelineContext,
    what: &'static str,
    render_pass: &RenderPass,
) -> Result<Pipeline> {
    let shaders = ["fullscreen.vert", context.formats.variant("depth_copy.frag", "depth_copy_ms.frag")];
    let base = Graphics::new(what, shaders, &context.layouts.fullscreen, render_pass);
    let depth_test = Some(context.formats.nearer_or_equal());
    Graphics { writes_color: false, depth_test, writes_depth: true, ..base }.build(context.compiler)
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let copies = context.formats.host.depth.is_some() && !context.formats.shares_depth;
        let host_depth = context.render_passes.host_depth.as_ref();
        Ok(Self {
            copy: copies.then(|| pipeline(context, "depth-copy", context.scene)).transpose()?,
            copy_back: host_depth.map(|[pass, _]| pipeline(context, "depth-copy-back", pass)).transpose()?,
        })
    }
}

/// The sets with which a pipeline of this file reads a depth image.
pub(super) fn sets(setup: &mut Setup, depth: vk::ImageView) -> Result<[vk::DescriptorSet; 2]> {
    let set =
        setup.frame.descriptor_set("depth copy", &setup.layouts.image_set, &[Descriptor::sampled(depth)])?;
    Ok([setup.view_set, set])
}

/// `shift` goes from a fragment's position to the source's pixels.
pub(super) fn draw(
    commands: &Commands,
    pipeline: &Pipeline,
    sets: &[vk::DescriptorSet],
    shift: [i32; 2],
    samples: u32,
) {
    commands.bind(pipeline, sets);
    for sample in 0..samples as i32 {
        commands.push(pipeline, &[shift[0], shift[1], sample]);
        commands.draw(3, 1);
    }
}

pub(crate) struct DepthCopy {
    from_host: [vk::DescriptorSet; 2],
    to_host: Option<[vk::DescriptorSet; 2]>,
    samples: u32,
}

impl DepthCopy {
    /// For a view that draws something with a depth test.
    pub fn prepare(setup: &mut Setup, attachments: &mut Attachments) -> Result<Option<Self>> {
        if attachments.route != DepthRoute::Copied {
            return Ok(None);
        }
        let host_view = attachments.sampled_host_depth(setup)?;
        let to_host = attachments
            .host_depth_begin
            .filter(|_| !setup.grid.resamples)
            .map(|_| attachments.sampled_depth(setup).and_then(|own| sets(setup, own)));
        let samples = setup.formats.host.samples.as_raw();
        Ok(Some(Self { to_host: to_host.transpose()?, from_host: sets(setup, host_view)?, samples }))
    }

    pub fn copies_back(&self) -> bool {
        self.to_host.is_some()
    }

    pub fn copy(&self, commands: &Commands, pipelines: &Pipelines) {
        if let Some(pipeline) = &pipelines.copy {
            draw(commands, pipeline, &self.from_host, [0; 2], self.samples);
        }
    }

    pub fn copy_back(&self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        if let (Some(pipeline), Some(sets), Some(begin)) =
            (&pipelines.copy_back, &self.to_host, attachments.host_depth_begin)
        {
            attachments
                .draw_host_depth(commands, &begin, || draw(commands, pipeline, sets, [0; 2], self.samples));
        }
    }
}
