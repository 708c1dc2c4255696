//! Drawing silhouettes into the mask: our parts, then any that the host draws itself.

use ash::vk;

use crate::{
    CharacterId, Result,
    gpu::{Commands, Graphics},
    passes::{
        parts::{BatchConstants, PartPipelines, PartSets},
        setup::PipelineContext,
    },
    plan::{PipelineKind, Plan, Profile, records::part_flag},
};

pub(crate) type Silhouettes<'a> = dyn FnMut(&MaskDraw) + 'a;

/// What a host builds its own silhouette pipelines for. The render pass has one subpass. A pipeline has a dynamic
/// viewport and scissor, and uses the functions of [`MaskPass::GLSL`].
///
/// That of [`Renderer::mask_pass`](crate::Renderer::mask_pass) has one attachment, a depth image, to test and write
/// with `LESS`. That of [`Renderer::surface_pass`](crate::Renderer::surface_pass) has a colour attachment too.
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
    mask: usize,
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
        self.plan.line_id(character, self.round, self.mask)
    }
}

pub(super) struct Pipelines {
    flat: PartPipelines,
    two_sided: PartPipelines,
    one_sided: PartPipelines,
    wires: PartPipelines,
}

/// The state that everything drawn into a flat mask has.
pub(super) fn into_mask(base: Graphics) -> Graphics {
    Graphics { depth_test: Some(vk::CompareOp::LESS), writes_depth: true, ..base }
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let (layout, passes) = (&context.layouts.parts, context.render_passes);
        let flat = Graphics::new(
            "distance-mask",
            ["distance_mask.vert", "distance_mask.frag"],
            layout,
            &passes.mask,
        );
        let surface = Graphics {
            depth_test: Some(context.formats.nearer()),
            writes_depth: true,
            ..Graphics::new(
                "distance-mask: solids",
                ["distance_surface.vert", "distance_surface.frag"],
                layout,
                &passes.surface,
            )
        };
        let wire_keys = if context.formats.host.reverse_z {
            "distance_wires_reverse.frag"
        } else {
            "distance_wires.frag"
        };
        let wires = Graphics {
            depth_test: surface.depth_test,
            writes_depth: true,
            ..Graphics::new(
                "distance-mask: wires",
                ["distance_wires.vert", wire_keys],
                layout,
                &passes.surface,
            )
        };
        let solids = [Profile::LARGE_RIGID, Profile::LARGE_SOLID, Profile::SOLID];
        Ok(Self {
            flat: PartPipelines::new(
                context,
                into_mask(flat),
                &[Profile::SPRITES_WITH_FIELDS, Profile::SPRITES, Profile::SOLID],
            )?,
            two_sided: PartPipelines::new(
                context,
                surface,
                &solids.map(|profile| profile.without(part_flag::ONE_SIDED)),
            )?,
            one_sided: PartPipelines::new(
                context,
                Graphics { cull: vk::CullModeFlags::BACK, ..surface },
                &solids,
            )?,
            wires: PartPipelines::new(context, wires, &[])?,
        })
    }
}

/// What draws a round's masks.
pub(super) struct MaskPainter<'a, 'host> {
    pub pipelines: &'a Pipelines,
    pub plan: &'a Plan,
    pub sets: &'a PartSets,
    pub host: Option<&'a mut Silhouettes<'host>>,
    pub round: usize,
    pub clip_transform: [f32; 4],
    pub y_up: bool,
}

impl MaskPainter<'_, '_> {
    /// Inside that mask's render pass.
    pub fn draw(&mut self, commands: &Commands, index: usize) {
        let Self { pipelines, plan, round, mut clip_transform, .. } = *self;
        let mask = &plan.lines.rounds[round].masks()[index];
        let constants = BatchConstants { clip_transform, id_slot: mask.id_slot(round), ..Default::default() };
        self.sets.draw(commands, &mask.items, constants, |batch| {
            let pipelines = match batch.variant.kind {
                _ if !mask.kind.has_true_depth() => &pipelines.flat,
                PipelineKind::OneSided => &pipelines.one_sided,
                PipelineKind::Wires => &pipelines.wires,
                _ => &pipelines.two_sided,
            };
            (pipelines.for_batch(batch), None)
        });
        if let Some(host) = self.host.as_mut().filter(|_| mask.has_host_parts) {
            clip_transform[1] *= if self.y_up { -1.0 } else { 1.0 };
            host(&MaskDraw { command_buffer: commands.buffer, clip_transform, plan, round, mask: index });
        }
    }
}
