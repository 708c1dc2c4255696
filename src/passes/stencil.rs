//! The stencil method, after AnyPortrait's manual page "Creating a URP Outline Shader".
//!
//! `stencil-mark` draws the outlined parts and replaces the stencil where nine alpha taps find art near an
//! empty pixel. `stencil-outline` draws them again where the stencil is equal, in the line's colour and a
//! z-bias deeper, and the parts then cover whatever lies inside their character. Its cost grows with the
//! parts' area and hardly with the width; a mesh that is not a sprite is drawn for each tap in each pass.

use ash::vk::{self, CompareOp, StencilOp};

use super::{
    parts::{BatchConstants, PartPipelines, PartSets},
    setup::PipelineContext,
};
use crate::{
    Result,
    gpu::{Commands, Graphics, Pipeline},
    plan::{Batch, Profile},
};

pub(crate) struct Pipelines {
    mark: PartPipelines,
    outline: PartPipelines,
    /// Only a stencil shared with the host needs zeroing.
    clear: Option<Pipeline>,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let PipelineContext { formats, layouts, .. } = context;
        let test = |compare_op, pass_op| {
            Some(vk::StencilOpState {
                compare_op,
                pass_op,
                fail_op: StencilOp::KEEP,
                depth_fail_op: StencilOp::KEEP,
                compare_mask: formats.stencil_mask,
                write_mask: formats.stencil_mask,
                reference: formats.stencil_reference,
            })
        };
        let mark = Graphics {
            writes_color: false,
            stencil: test(CompareOp::ALWAYS, StencilOp::REPLACE),
            ..Graphics::new("stencil-mark", ["stencil.vert", "stencil.frag"], &layouts.parts, context.scene)
        };
        let outline = Graphics {
            stencil: test(CompareOp::EQUAL, StencilOp::KEEP),
            depth_test: Some(formats.nearer_or_equal()),
            writes_depth: true,
            variant: 1,
            ..Graphics::new(
                "stencil-outline",
                ["stencil.vert", "stencil.frag"],
                &layouts.parts,
                context.scene,
            )
        };
        // A draw, because `vkCmdClearAttachments` ignores the write mask.
        let clear = Graphics {
            what: "stencil-clear",
            shaders: ["fullscreen.vert", ""],
            stencil: test(CompareOp::ALWAYS, StencilOp::ZERO),
            ..mark
        };
        Ok(Self {
            mark: PartPipelines::new(context, mark, Profile::SILHOUETTES)?,
            outline: PartPipelines::new(context, outline, Profile::SILHOUETTES)?,
            clear: formats.shares_depth.then(|| clear.build(context.compiler)).transpose()?,
        })
    }

    pub fn mark(&self, commands: &Commands, sets: &PartSets, batches: &[Batch]) {
        sets.draw(commands, batches, BatchConstants::default(), |batch| (self.mark.for_batch(batch), None));
    }

    pub fn outline(
        &self,
        commands: &Commands,
        sets: &PartSets,
        batches: &[Batch],
        constants: BatchConstants,
    ) {
        sets.draw(commands, batches, constants, |batch| (self.outline.for_batch(batch), None));
    }

    pub fn clear(&self, commands: &Commands, view_set: vk::DescriptorSet) {
        if let Some(pipeline) = &self.clear {
            commands.bind(pipeline, &[view_set]);
            commands.draw(3, 1);
        }
    }
}
