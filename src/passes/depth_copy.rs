//! For a host whose depth has no stencil for us, or must not be written: we draw with a copy.
//!
//! The formats may differ, so the copy is a draw. It is depth-tested, so that it merges what the host and
//! we have each drawn since the last one.

use ash::vk;

use super::{
    attachments::Attachments,
    target::{Setup, Workshop},
};
use crate::{
    Result,
    gpu::{Barrier, Commands, Descriptor, Graphics, Pipeline, RenderPass, Use},
};

pub(crate) struct Pipelines {
    copy: Option<Pipeline>,
    copy_back: Option<Pipeline>,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let Workshop { formats, render_passes, .. } = shop;
        let build = |what, render_pass: &RenderPass| {
            let shaders = ["fullscreen.vert", formats.variant("depth_copy.frag", "depth_copy_ms.frag")];
            let base = Graphics::new(what, shaders, &shop.layouts.fullscreen, render_pass);
            Graphics {
                writes_color: false,
                depth_test: Some(formats.nearer_or_equal()),
                writes_depth: true,
                ..base
            }
            .build(shop.device, shop.shaders)
        };
        let copies = formats.host.depth.is_some() && !formats.shares_depth;
        Ok(Self {
            copy: copies.then(|| build("depth-copy", &render_passes.scene)).transpose()?,
            copy_back: render_passes
                .host_depth
                .as_ref()
                .map(|pass| build("depth-copy-back", pass))
                .transpose()?,
        })
    }
}

pub(crate) struct DepthCopy {
    from_host: [vk::DescriptorSet; 2],
    to_host: Option<[vk::DescriptorSet; 2]>,
    samples: u32,
}

impl DepthCopy {
    pub fn prepare(setup: &mut Setup, attachments: &mut Attachments) -> Result<Option<Self>> {
        let sets = |setup: &mut Setup, view| {
            let set = setup.frame.descriptor_set(
                "depth copy",
                &setup.layouts.image_set,
                &[Descriptor::sampled(view)],
            )?;
            Ok([setup.view_set, set])
        };
        if attachments.own_depth.is_none() {
            return Ok(None);
        }
        let Some(host_view) = attachments.sampled_host_depth(setup)? else { return Ok(None) };
        let to_host = attachments
            .host_depth_canvas
            .map(|_| attachments.sampled_depth(setup).and_then(|own| sets(setup, own)));
        let samples = setup.formats.host.samples.as_raw();
        Ok(Some(Self { to_host: to_host.transpose()?, from_host: sets(setup, host_view)?, samples }))
    }

    pub fn copies_back(&self) -> bool {
        self.to_host.is_some()
    }

    pub fn copy(&self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        let Some((pipeline, host)) = pipelines.copy.as_ref().zip(attachments.host_depth.as_mut()) else {
            return;
        };
        let mut barrier = Barrier::default();
        barrier.image(&mut host.state, Use::SAMPLED);
        attachments.draw(commands, &mut barrier, || self.draw(commands, pipeline, &self.from_host));
    }

    pub fn copy_back(&self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        let (Some(pipeline), Some(sets), Some(own)) =
            (&pipelines.copy_back, &self.to_host, attachments.depth())
        else {
            return;
        };
        let mut barrier = Barrier::default();
        barrier.image(own, Use::SAMPLED);
        attachments.draw_host_depth(commands, &mut barrier, || self.draw(commands, pipeline, sets));
    }

    fn draw(&self, commands: &Commands, pipeline: &Pipeline, sets: &[vk::DescriptorSet]) {
        commands.bind(pipeline, sets);
        commands.draw(3, self.samples);
    }
}
