//! Drawing silhouettes into the mask: our parts, then any that the host draws itself.

use ash::vk;

use super::{Round, Silhouettes};
use crate::{
    CharacterId, Result,
    gpu::{Commands, Graphics},
    passes::{
        parts::{BatchConstants, PartPipelines, PartSets},
        target::Workshop,
    },
    plan::{Plan, Profile},
};

/// What a host builds its own silhouette pipelines for, from [`Renderer::mask_pass`](crate::Renderer::mask_pass).
///
/// The render pass has one subpass and one attachment, a depth image. A pipeline tests and writes depth with
/// `LESS`, has a dynamic viewport and scissor, and uses the functions of [`MaskPass::GLSL`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaskPass {
    /// Valid until its target is removed.
    pub render_pass: vk::RenderPass,
    /// The target's.
    pub samples: vk::SampleCountFlags,
}

impl MaskPass {
    /// The text of `shaders/include/ash_outline_mask.glsl`.
    pub const GLSL: &str = include_str!("../../../shaders/include/ash_outline_mask.glsl");
}

/// The host's turn inside the mask's render pass. The viewport and the scissor are set.
pub struct MaskDraw<'a> {
    command_buffer: vk::CommandBuffer,
    clip_transform: [f32; 4],
    plan: &'a Plan,
    round: usize,
}

impl MaskDraw<'_> {
    /// Where to record.
    pub fn command_buffer(&self) -> vk::CommandBuffer {
        self.command_buffer
    }

    /// For `ashOutlineMaskPosition`. It takes the view's own clip space, with y either way.
    pub fn clip_transform(&self) -> [f32; 4] {
        self.clip_transform
    }

    /// For `ashOutlineMaskDepth`. `None` if the character has no line in this mask: then do not draw it.
    pub fn line_id(&self, character: CharacterId) -> Option<u32> {
        self.plan.line_id(character, self.round)
    }
}

pub(super) struct Pipelines {
    plain: PartPipelines,
    with_scene_depth: PartPipelines,
}

/// The state that everything drawn into the mask has.
pub(super) fn into_mask(base: Graphics) -> Graphics {
    Graphics { depth_test: Some(vk::CompareOp::LESS), writes_depth: true, ..base }
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let build = |what, fragment, layout| {
            let base =
                Graphics::new(what, ["distance_mask.vert", fragment], layout, &shop.render_passes.mask);
            PartPipelines::new(
                shop,
                into_mask(base),
                &[Profile::SPRITES, Profile::LARGE_RIGID, Profile::LARGE_SOLID],
            )
        };
        let source = shop.formats.variant("distance_source.frag", "distance_source_ms.frag");
        Ok(Self {
            plain: build("distance-mask", "distance_mask.frag", &shop.layouts.parts)?,
            with_scene_depth: build(
                "distance-mask: source occlusion",
                source,
                &shop.layouts.parts_with_depth,
            )?,
        })
    }
}

impl Round {
    pub(super) fn draw_silhouettes(
        &self,
        commands: &Commands,
        pipelines: &Pipelines,
        plan: &Plan,
        sets: &PartSets,
        host: Option<&mut Silhouettes>,
    ) {
        let mut clip_transform = self.tiles.clip_transform();
        let constants =
            BatchConstants { clip_transform, guard_pixels: self.guard_pixels(), ..BatchConstants::NO_GUARD };
        let pipeline =
            if self.scene_depth_set.is_some() { &pipelines.with_scene_depth } else { &pipelines.plain };
        sets.draw(commands, &plan.rounds[self.index].items, constants, |batch| {
            (pipeline.for_batch(batch), self.scene_depth_set)
        });
        if let Some(host) = host {
            clip_transform[1] *= if self.y_up { -1.0 } else { 1.0 };
            host(&MaskDraw { command_buffer: commands.buffer, clip_transform, plan, round: self.index });
        }
    }
}
