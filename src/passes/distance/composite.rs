//! `distance-composite` and `distance-composite-blend`: the k-buffer, blended onto the target or into a picture.

use ash::vk;

use crate::{
    Result, Uses,
    gpu::{Commands, Graphics, Pipeline},
    passes::{
        color::{OVER, SORTS_BY_DEPTH},
        render_passes::AttachmentOps,
        setup::PipelineContext,
    },
    plan::records::{flag_if, shared_layout},
};

/// The traits by which a draw leaves fragments out. `distance_composite.frag` has the same.
pub(super) const CORE: u32 = 1;
pub(super) const RIM: u32 = 2;
pub(crate) const ON_ART: u32 = 4;
pub(crate) const OFF_ART: u32 = 8;
pub(super) const OVER_SCENERY: u32 = 16;
pub(super) const AMONG_SCENERY: u32 = 32;
/// A bit of its `VARIANT`.
const ONTO_ONE_SAMPLE: u32 = 8;

shared_layout!(
    /// `Selection` in `composite.glsl`.
    Selection { tiles: [i32; 4], origin: [i32; 2], subject: u32, first_place: u32, refused: u32, tests_depth: u32 }
);

pub(crate) struct Pipelines {
    pub(super) blend: Pipeline,
    pub(super) writing_depth: Pipeline,
    /// For lines that sort by id, as most flat art's do.
    pub(super) by_id: Pipeline,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let shaders = ["distance_composite.vert", "distance_composite.frag"];
        let blend = Graphics {
            blend: Some(OVER),
            depth_test: Some(context.formats.nearer_or_equal()),
            variant: SORTS_BY_DEPTH,
            ..Graphics::new("distance-composite", shaders, &context.layouts.composite, context.scene)
        };
        // Ids alone need a depth attachment only where it is the host's.
        let for_geometry = context.serving(Uses::DISTANCE).compiler;
        Ok(Self {
            blend: blend.build(if context.formats.shares_depth { context.compiler } else { for_geometry })?,
            writing_depth: Graphics { what: "distance-composite: with depth", writes_depth: true, ..blend }
                .build(for_geometry)?,
            by_id: Graphics { what: "distance-composite: by id", variant: 0, ..blend }.build(for_geometry)?,
        })
    }
}

/// For a render pass without depth, which saves copying the host's. A target that shares its depth has none.
pub(super) fn unattached(context: PipelineContext) -> Result<Option<Pipeline>> {
    let build = || {
        let fragment =
            context.formats.variant("distance_composite_tested.frag", "distance_composite_tested_ms.frag");
        let (shaders, render_pass) =
            (["distance_composite.vert", fragment], context.render_passes.scene(AttachmentOps::COLOR_ALONE));
        let base = Graphics::new(
            "distance-composite: no attachment",
            shaders,
            &context.layouts.composite,
            render_pass,
        );
        let variant = SORTS_BY_DEPTH | flag_if(context.formats.is_resolved(), ONTO_ONE_SAMPLE);
        let graphics =
            Graphics { blend: Some(OVER), variant, samples_read: context.formats.depth_samples, ..base };
        graphics.build(context.compiler)
    };
    (!context.formats.shares_depth).then(build).transpose()
}

impl Selection {
    /// Every line that is in no picture, for a viewport that starts here.
    pub(super) fn on_target(origin: vk::Offset2D) -> Self {
        Self { origin: [origin.x, origin.y], subject: u32::MAX, ..bytemuck::Zeroable::zeroed() }
    }

    pub(super) fn bind(&self, commands: &Commands, pipeline: &Pipeline, sets: [vk::DescriptorSet; 2]) {
        commands.bind(pipeline, &sets);
        commands.push(pipeline, self);
    }
}
