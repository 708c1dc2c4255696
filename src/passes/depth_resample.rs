//! `depth-resample`: for a host whose depth is smaller than the target, or jittered.
//!
//! It makes an image at the target's pixels, as far as lines can reach, which every later pass reads in place of that depth.

use ash::vk;

use super::{
    attachments::Attachments,
    setup::{PipelineContext, Setup},
};
use crate::{
    Result, Uses,
    gpu::{Barrier, Commands, Descriptor, Pipeline, Tracked, Use},
};

/// For a view without ids, and for one with them.
pub(crate) struct Pipelines(Option<[Pipeline; 2]>);

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let PipelineContext { formats, layouts, .. } = context;
        let build = |uses, shader| {
            Pipeline::compute(context.serving(uses).compiler, shader, [1, 0], &layouts.resample)
        };
        let both = || {
            Ok([
                build(Uses::ART | Uses::STENCIL | Uses::DISTANCE, "depth_resample.comp")?,
                build(Uses::FLAT_IDS | Uses::SOLID_IDS, "depth_resample_ids.comp")?,
            ])
        };
        Ok(Self((formats.host.depth.is_some() && formats.can_resample()).then(both).transpose()?))
    }
}

#[derive(Clone)]
pub(crate) struct DepthResample {
    image: Tracked,
    sets: [vk::DescriptorSet; 3],
    has_ids: bool,
    size: [u32; 2],
}

impl DepthResample {
    /// `ids` is the set with the view's id image, where that is resampled too.
    pub fn prepare(
        setup: &mut Setup,
        attachments: &Attachments,
        ids: Option<vk::DescriptorSet>,
    ) -> Result<Option<Self>> {
        let Some((image, view)) = attachments.resampled_depth else { return Ok(None) };
        let descriptors = [Descriptor::sampled(setup.sampled_host_depth()?), Descriptor::StorageImage(view)];
        let set = setup.frame.descriptor_set("depth resample", &setup.layouts.resample_set, &descriptors)?;
        let sets = [setup.view_set, set, ids.unwrap_or_default()];
        Ok(Some(Self {
            image,
            sets,
            has_ids: ids.is_some(),
            size: setup.depth_area.size().as_uvec2().into(),
        }))
    }

    pub fn record(&mut self, commands: &Commands, Pipelines(pipelines): &Pipelines) {
        let Some(pipelines) = pipelines else { return };
        Barrier::default().image(&mut self.image, Use::COMPUTE).record(commands);
        commands.bind(&pipelines[usize::from(self.has_ids)], &self.sets[..2 + usize::from(self.has_ids)]);
        commands.dispatch([self.size[0].div_ceil(16), self.size[1].div_ceil(8)]);
        Barrier::default().image(&mut self.image, Use::SAMPLED).record(commands);
    }
}
