//! `distance-composite` and `distance-composite-blend`: the search's layers, blended onto the target.

use ash::vk;

use super::strips::Strip;
use crate::{
    Result, Uses,
    gpu::{Commands, Graphics, Pipeline},
    passes::{color::OVER, render_passes::AttachmentOps, setup::PipelineContext},
};

/// What a draw shows. `distance_composite.frag` has the same numbers.
#[derive(Clone, Copy)]
enum Show {
    Everything = 0,
    Hidden = 1,
    Solid = 2,
    Rims = 3,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DepthTest {
    /// Against the depth that we draw with.
    Attached,
    /// The same, where the search could not read it. So a draw with the opposite test finds the hidden lines.
    AttachedBothWays,
    /// The shader reads the host's, which saves copying it.
    InShader,
    /// There is no depth attachment, and nothing hides these lines.
    Untested,
}

/// What one composite draws from.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    pub sets: [vk::DescriptorSet; 2],
    pub table: vk::Buffer,
    pub strip: Strip,
    pub test: DepthTest,
}

pub(super) struct Pipelines {
    blend: Pipeline,
    solid: Pipeline,
    /// Where we share the host's depth, for hidden lines. Anywhere else, for a render pass without depth.
    special: Pipeline,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let PipelineContext { layouts, formats, .. } = context;
        let with_fragment = |single, many| ["distance_composite.vert", formats.variant(single, many)];
        let usual = with_fragment("distance_composite.frag", "distance_composite_ms.frag");
        let blend = Graphics {
            blend: Some(OVER),
            depth_test: Some(formats.nearer_or_equal()),
            ..Graphics::new("distance-composite", usual, &layouts.composite, context.scene)
        };
        let for_geometry = context.serving(Uses::DISTANCE).compiler;
        let special = if formats.shares_depth {
            let farther = if formats.host.reverse_z { vk::CompareOp::LESS } else { vk::CompareOp::GREATER };
            Graphics { what: "distance-composite: hidden", depth_test: Some(farther), ..blend }
                .build(for_geometry)
        } else {
            let shaders =
                with_fragment("distance_composite_tested.frag", "distance_composite_tested_ms.frag");
            let render_pass = context.render_passes.scene(AttachmentOps::COLOR_ALONE);
            let base =
                Graphics::new("distance-composite: no attachment", shaders, &layouts.composite, render_pass);
            Graphics { blend: Some(OVER), ..base }.build(context.compiler)
        };
        Ok(Self {
            blend: blend.build(if formats.shares_depth { context.compiler } else { for_geometry })?,
            solid: Graphics { what: "distance-composite: solid", writes_depth: true, ..blend }
                .build(for_geometry)?,
            special: special?,
        })
    }

    /// With `solid_only`, rims and glows are left for `draw_rims`.
    pub fn draw(&self, commands: &Commands, tiles: Tiles, solid_only: bool) {
        let draw = |pipeline, show| tiles.draw(commands, pipeline, show);
        match tiles.test {
            DepthTest::InShader | DepthTest::Untested => return draw(&self.special, Show::Everything),
            DepthTest::AttachedBothWays => draw(&self.special, Show::Hidden),
            DepthTest::Attached => {}
        }
        if solid_only { draw(&self.solid, Show::Solid) } else { draw(&self.blend, Show::Everything) }
    }

    pub fn draw_rims(&self, commands: &Commands, tiles: Tiles) {
        tiles.draw(commands, &self.blend, Show::Rims);
    }
}

impl Tiles {
    fn draw(&self, commands: &Commands, pipeline: &Pipeline, show: Show) {
        commands.bind(pipeline, &self.sets);
        commands.set_scissor(self.strip.area);
        commands
            .push(pipeline, &[self.strip.first_row, show as u32, (self.test == DepthTest::InShader).into()]);
        commands.draw_indirect(self.table, 0);
    }
}
