//! Makes a mask from the host's id image.
//!
//! The search takes lines in the order of their ids, and the CPU does not know where the host's things are.
//! So the GPU finds each id's depth, ranks the ids by it, and the mask holds the ranks.

use ash::vk;

use super::mask::into_mask;
use crate::{
    IdImage, Result,
    gpu::{Barrier, BufferRange, Commands, Descriptor, Graphics, Pipeline, Use},
    passes::{
        attachments::Attachments,
        target::{Setup, Workshop},
    },
};

/// The two steps that read the id image.
struct Readers {
    depths: Pipeline,
    mask: Pipeline,
}

pub(crate) struct Pipelines {
    one_sample: Readers,
    many_samples: Option<Readers>,
    order: Pipeline,
}

impl Pipelines {
    pub(super) fn new(shop: Workshop) -> Result<Self> {
        let Workshop { device, shaders, layouts, formats, .. } = shop;
        let readers = |depths, fragment| -> Result<Readers> {
            let mask = Graphics::new(
                "distance-mask: ids",
                ["fullscreen.vert", fragment],
                &layouts.ids,
                &shop.render_passes.mask,
            );
            Ok(Readers {
                depths: Pipeline::compute(device, shaders, depths, &layouts.ids)?,
                mask: into_mask(mask).build(device, shaders)?,
            })
        };
        let many_samples =
            formats.is_multisampled().then(|| readers("distance_depths_ms2.comp", "distance_ids_ms.frag"));
        Ok(Self {
            one_sample: readers(
                formats.variant("distance_depths.comp", "distance_depths_ms.comp"),
                "distance_ids.frag",
            )?,
            many_samples: many_samples.transpose()?,
            order: Pipeline::compute(device, shaders, "distance_order.comp", &layouts.ids)?,
        })
    }
}

pub(crate) struct Import {
    sets: [vk::DescriptorSet; 2],
    sightings: vk::Buffer,
    style_count: u32,
    /// Of the id image.
    samples: u32,
    size: [u32; 2],
}

impl Import {
    /// Also gives the buffer that will hold the lines in order.
    pub(super) fn prepare(
        setup: &mut Setup,
        attachments: &mut Attachments,
        ids: &IdImage,
        styles: BufferRange,
    ) -> Result<(Self, BufferRange)> {
        let style_count = ids.styles.len() as u32;
        let [sightings, lines] = setup.images.distance.fit_sorting(setup.frame, style_count)?;
        let descriptors = [
            Descriptor::Storage(sightings),
            Descriptor::sampled(ids.image.view),
            Descriptor::sampled(attachments.sampled_depth(setup)?),
            Descriptor::Storage(styles),
            Descriptor::Storage(lines),
        ];
        let set = setup.frame.descriptor_set("ids", &setup.layouts.ids_set, &descriptors)?;
        let samples = if ids.multisampled { setup.formats.host.samples.as_raw() } else { 1 };
        let size = setup.viewport_size();
        Ok((
            Self { sets: [setup.view_set, set], sightings: sightings.buffer, style_count, samples, size },
            lines,
        ))
    }

    fn readers<'a>(&self, pipelines: &'a Pipelines) -> &'a Readers {
        pipelines.many_samples.as_ref().filter(|_| self.samples > 1).unwrap_or(&pipelines.one_sample)
    }

    pub fn depths(&self, commands: &Commands, pipelines: &super::Pipelines, attachments: &mut Attachments) {
        Barrier::default().memory(Use::ANYTHING, Use::ANYTHING).record(commands);
        commands.zero(self.sightings, 0, vk::WHOLE_SIZE);
        let mut barrier = Barrier::default();
        if let Some(depth) = attachments.depth() {
            barrier.image(depth, Use::SAMPLED);
        }
        if let Some(ids) = &mut attachments.ids {
            barrier.image(&mut ids.state, Use::SAMPLED);
        }
        barrier.memory(Use::COPY_TO, Use::COMPUTE).record(commands);
        commands.bind(&self.readers(&pipelines.ids).depths, &self.sets);
        commands.dispatch([self.size[0].div_ceil(16), self.size[1].div_ceil(8)]);
    }

    pub fn order(&self, commands: &Commands, pipelines: &super::Pipelines) {
        commands.bind(&pipelines.ids.order, &self.sets);
        for ranking in [0_u32, 1] {
            Barrier::default().memory(Use::COMPUTE, Use::COMPUTE).record(commands);
            commands.push(&pipelines.ids.order, &ranking);
            commands.dispatch([self.style_count.div_ceil(64), 1]);
        }
    }

    pub(super) fn draw_mask(&self, commands: &Commands, pipelines: &Pipelines) {
        commands.bind(&self.readers(pipelines).mask, &self.sets);
        commands.draw(3, self.samples);
    }
}
