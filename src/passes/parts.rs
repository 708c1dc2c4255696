//! Draws a plan's batches: what the stencil, colour and mask passes have in common.

use ash::vk;

use super::{target::Setup, upload::Stores};
use crate::{
    Result,
    gpu::{BufferRange, Commands, Descriptor, Pipeline},
    plan::{Batch, Items, LentWindow, Plan, records::shared_layout},
};

shared_layout!(
    /// `Batch` in `part.glsl`.
    BatchConstants { clip_transform: [f32; 4], item_word: u32, item_count: u32, guard_pixels: u32, placement_word: u32 }
);

/// The descriptor sets of the view being recorded: its own, and one for each of the plan's bindings.
#[derive(Default)]
pub(crate) struct PartSets {
    view: vk::DescriptorSet,
    by_binding: Vec<vk::DescriptorSet>,
    placement_word: u32,
}

impl PartSets {
    pub fn prepare(
        &mut self,
        setup: &mut Setup,
        plan: &Plan,
        parts: BufferRange,
        stores: Stores,
    ) -> Result<()> {
        self.view = setup.view_set;
        self.by_binding.clear();
        self.placement_word = plan.placement_word;
        let words = setup.frame.write(&plan.words)?;
        let buffer = |lent: Option<LentWindow>, range| {
            Descriptor::Storage(lent.map_or(stores.meshes, |LentWindow { buffer, offset }| BufferRange {
                buffer,
                offset,
                range,
            }))
        };
        let image = |own: Option<_>| {
            own.map_or(Descriptor::sampled(stores.atlas), |(view, layout)| Descriptor::Sampled(view, layout))
        };
        for (binding, bytes) in &plan.bindings.all {
            let descriptors = [
                Descriptor::Storage(parts),
                Descriptor::Storage(words),
                buffer(binding.vertices, bytes[0]),
                buffer(binding.indices, bytes[1]),
                image(binding.texture),
                image(binding.clip_texture),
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
        items: &Items,
        constants: BatchConstants,
        pipeline_for: impl Fn(&Batch) -> (&'a Pipeline, Option<vk::DescriptorSet>),
    ) {
        let constants = BatchConstants { placement_word: self.placement_word, ..constants };
        for batch in &items.batches {
            let (pipeline, third) = pipeline_for(batch);
            let sets = [self.view, self.by_binding[batch.binding as usize], third.unwrap_or_default()];
            commands.bind(pipeline, &sets[..2 + usize::from(third.is_some())]);
            commands.push(
                pipeline,
                &BatchConstants { item_word: batch.item_word, item_count: batch.item_count, ..constants },
            );
            commands.draw(batch.vertex_count, 1);
        }
    }
}

impl BatchConstants {
    /// For passes that draw on the target itself.
    pub const NO_GUARD: Self = Self {
        clip_transform: [1.0, 1.0, 0.0, 0.0],
        item_word: 0,
        item_count: 0,
        guard_pixels: 0,
        placement_word: 0,
    };
}
