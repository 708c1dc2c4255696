//! Drawing silhouettes into the mask: our parts, then any that the host draws itself.

use ash::vk;

use crate::{
    CharacterId, Result, Uses,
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
    layer: usize,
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
        self.plan.line_id(character, self.round, self.layer)
    }
}

/// Bits of `VARIANT` in `mask.glsl`.
const IS_FLAT: u32 = 1;
const PIECES: u32 = 2;

struct SolidPipelines {
    two_sided: PartPipelines,
    one_sided: PartPipelines,
    wires: PartPipelines,
}

impl SolidPipelines {
    fn new(context: PipelineContext, surface: Graphics, profiles: &[Profile]) -> Result<Self> {
        let two_sided = Vec::from_iter(profiles.iter().map(|profile| profile.without(part_flag::ONE_SIDED)));
        let shaders = ["distance_wires.vert", "distance_wires.frag"];
        let depth_test = Some(context.formats.nearer());
        Ok(Self {
            two_sided: PartPipelines::new(context, surface, &two_sided)?,
            one_sided: PartPipelines::new(
                context,
                Graphics { cull: vk::CullModeFlags::BACK, ..surface },
                profiles,
            )?,
            wires: PartPipelines::new(
                context,
                Graphics { what: "distance-mask: wires", shaders, depth_test, ..surface },
                &[],
            )?,
        })
    }

    fn of(&self, kind: PipelineKind) -> &PartPipelines {
        match kind {
            PipelineKind::OneSided => &self.one_sided,
            PipelineKind::Wires => &self.wires,
            _ => &self.two_sided,
        }
    }
}

/// Each pair is for keys alone, and for keys with pieces.
pub(super) struct Pipelines {
    flat: [PartPipelines; 2],
    solids: [SolidPipelines; 2],
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let (layout, passes, for_art) =
            (&context.layouts.parts, context.render_passes, context.serving(Uses::LINE_ART));
        let base = |what, fragment, render_pass, depth_test, variant| Graphics {
            depth_test: Some(depth_test),
            writes_depth: true,
            variant,
            ..Graphics::new(what, ["distance_mask.vert", fragment], layout, render_pass)
        };
        let flat = base("distance-mask", "distance_mask.frag", &passes.mask, vk::CompareOp::LESS, IS_FLAT);
        let surface = base(
            "distance-mask: solids",
            "distance_surface.frag",
            &passes.surface,
            context.formats.nearer(),
            0,
        );
        // Flush pieces must settle their tie as their art does, and may come over a mask that has their depth.
        let pieces = |depth_test, variant| {
            base(
                "distance-mask: pieces",
                "distance_surface.frag",
                &passes.pieces[0],
                depth_test,
                variant | PIECES,
            )
        };
        let flat_pieces = Graphics { writes_depth: false, ..pieces(vk::CompareOp::LESS_OR_EQUAL, IS_FLAT) };
        Ok(Self {
            flat: [
                PartPipelines::new(
                    context,
                    flat,
                    &[Profile::SPRITES_WITH_FIELDS, Profile::SPRITES, Profile::SOLID],
                )?,
                PartPipelines::new(for_art, flat_pieces, &[])?,
            ],
            solids: [
                SolidPipelines::new(context, surface, &[Profile::LARGE_SOLID, Profile::SOLID])?,
                SolidPipelines::new(
                    for_art,
                    pieces(context.formats.nearer_or_equal(), 0),
                    &[Profile::SOLID],
                )?,
            ],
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
    /// Inside the render pass of that layer's mask, or of its pieces.
    pub fn draw(&mut self, commands: &Commands, index: usize, are_pieces: bool) {
        let Self { pipelines, plan, round, mut clip_transform, .. } = *self;
        let layer = &plan.lines.rounds[round].layers()[index];
        let constants = BatchConstants { clip_transform, round: round as u32, ..Default::default() };
        let items = if are_pieces && layer.kind.is_flat() { &layer.flat_pieces } else { &layer.items };
        self.sets.draw(commands, &items.batches, constants, |batch| {
            let pipelines = match layer.kind.is_flat() {
                true => &pipelines.flat[usize::from(are_pieces)],
                false => pipelines.solids[usize::from(are_pieces)].of(batch.variant.kind),
            };
            (pipelines.for_batch(batch), None)
        });
        if let Some(host) = self.host.as_mut().filter(|_| layer.has_host_parts && !are_pieces) {
            clip_transform[1] *= if self.y_up { -1.0 } else { 1.0 };
            host(&MaskDraw { command_buffer: commands.buffer, clip_transform, plan, round, layer: index });
        }
    }
}
