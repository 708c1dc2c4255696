//! Draws a plan's batches: what the stencil, colour and mask passes have in common.

use ash::vk;

use super::{
    setup::{PipelineContext, Setup},
    upload::AssetViews,
};
use crate::{
    Encoding, Result,
    gpu::{BufferRange, Commands, Descriptor, Graphics, Pipeline},
    plan::{Batch, LentWindow, PipelineKind, Plan, Profile, records::shared_layout},
};

shared_layout!(
    /// `Batch` in `part.glsl`.
    BatchConstants {
        clip_transform: [f32; 4],
        item_word: u32,
        item_count: u32,
        round: u32,
        placement_word: u32,
        atlas_texel_size: [f32; 2],
        origin: [i32; 2],
    }
);

/// One pipeline for any parts, and the same again without the features that some profiles rule out.
pub(crate) struct PartPipelines {
    /// The narrowest first.
    special: Vec<(Profile, Pipeline)>,
    general: Pipeline,
}

impl PartPipelines {
    pub fn new(context: PipelineContext, graphics: Graphics, profiles: &[Profile]) -> Result<Self> {
        let build = |profile: Profile| {
            let cull = if profile.culls_backs() { vk::CullModeFlags::BACK } else { graphics.cull };
            let of_pipeline = [cull == vk::CullModeFlags::BACK, context.formats.encoding == Encoding::Gamma];
            let constants = [&profile.constants()[..], &of_pipeline.map(u32::from)].concat();
            Graphics { cull, constants: &constants, ..graphics }.build(context.compiler)
        };
        let special = profiles.iter().map(|&profile| Ok((profile, build(profile)?)));
        Ok(Self { special: special.collect::<Result<_>>()?, general: build(Profile::ANY)? })
    }

    pub fn for_batch(&self, batch: &Batch) -> &Pipeline {
        let special = self.special.iter().find(|(profile, _)| profile.admits(batch.profile));
        special.map_or(&self.general, |(_, pipeline)| pipeline)
    }
}

/// The descriptor sets of the view being recorded: its own, and one for each of the plan's bindings.
#[derive(Default)]
pub(crate) struct PartSets {
    view: vk::DescriptorSet,
    by_binding: Vec<vk::DescriptorSet>,
    placement_word: u32,
    samples: u32,
    asset_views: AssetViews,
    words: BufferRange,
}

impl PartSets {
    pub fn prepare(
        &mut self,
        setup: &mut Setup,
        plan: &Plan,
        parts: BufferRange,
        asset_views: AssetViews,
        pictures: Option<[vk::ImageView; 2]>,
    ) -> Result<()> {
        self.view = setup.view_set;
        self.by_binding.clear();
        (self.placement_word, self.samples) = (plan.placement_word, setup.formats.host.samples.as_raw());
        let words = setup.frame.write(&plan.words)?;
        (self.asset_views, self.words) = (asset_views, words);
        let buffer = |lent: Option<LentWindow>, range| {
            Descriptor::Storage(lent.map_or(asset_views.meshes, |LentWindow { buffer, offset }| {
                BufferRange { buffer, offset, range }
            }))
        };
        let image = |own: Option<_>| {
            own.map_or(Descriptor::sampled(asset_views.atlas), |(view, layout)| {
                Descriptor::Sampled(view, layout)
            })
        };
        for (binding, bytes) in &plan.bindings.all {
            let pictures = pictures.filter(|_| binding.picture_page.is_some());
            let descriptors = [
                Descriptor::Storage(parts),
                Descriptor::Storage(words),
                buffer(binding.vertices, bytes[0]),
                buffer(binding.indices, bytes[1]),
                pictures.map_or(image(binding.texture), |[color, _]| Descriptor::sampled(color)),
                image(binding.second_texture),
                Descriptor::sampled(asset_views.fields),
                Descriptor::sampled(pictures.map_or(asset_views.atlas, |[_, depth]| depth)),
                image(binding.width_map),
            ];
            self.by_binding.push(setup.frame.descriptor_set(
                "parts",
                &setup.layouts.parts_set,
                &descriptors,
            )?);
        }
        Ok(())
    }

    /// Some pipelines come with a third set, beside the view's and the parts'.
    pub fn draw<'a>(
        &self,
        commands: &Commands,
        batches: &[Batch],
        constants: BatchConstants,
        pipeline_for: impl Fn(&Batch) -> (&'a Pipeline, Option<vk::DescriptorSet>),
    ) {
        let constants = BatchConstants {
            placement_word: self.placement_word,
            atlas_texel_size: self.asset_views.atlas_size.map(|side| (side as f32).recip()),
            ..constants
        };
        let mut bound = None;
        for batch in batches {
            let (pipeline, third) = pipeline_for(batch);
            let sets = [self.view, self.by_binding[batch.binding as usize], third.unwrap_or_default()];
            if bound.replace((std::ptr::from_ref(pipeline), sets))
                != Some((std::ptr::from_ref(pipeline), sets))
            {
                commands.bind(pipeline, &sets[..2 + usize::from(third.is_some())]);
            }
            // An instance needs no search for its item.
            let item_count = if batch.first_index.is_some() { 1 } else { batch.item_count };
            commands.push(pipeline, &BatchConstants { item_word: batch.item_word, item_count, ..constants });
            if let Some(first_index) = batch.first_index {
                let indices = if batch.profile.is_posed() { self.words } else { self.asset_views.meshes };
                commands.bind_indices(indices.buffer, indices.offset);
                commands.draw_indexed(first_index, batch.vertex_count, batch.item_count);
            } else {
                let is_by_sample = batch.variant.kind == PipelineKind::Picture;
                commands.draw(batch.vertex_count, if is_by_sample { self.samples } else { 1 });
            }
        }
    }
}

impl BatchConstants {
    /// For a pass whose viewport starts here.
    pub fn at(origin: vk::Offset2D) -> Self {
        Self { origin: [origin.x, origin.y], ..Self::default() }
    }
}

impl Default for BatchConstants {
    fn default() -> Self {
        bytemuck::Zeroable::zeroed()
    }
}
