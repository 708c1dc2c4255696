//! `distance-composite` and `distance-composite-blend`: the search's layers, blended onto the target.

use ash::vk;

use crate::{
    Result, Uses,
    gpu::{Commands, Graphics, Pipeline},
    passes::{color::OVER, setup::Workshop},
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
}

pub(super) struct Pipelines {
    blend: Pipeline,
    solid: Pipeline,
    /// Only a depth shared with the host can be unreadable, and only another is ever copied.
    for_host_depth: Option<Pipeline>,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let Workshop { compiler, layouts, formats, .. } = shop;
        let with_fragment = |single, many| ["distance_composite.vert", formats.variant(single, many)];
        let usual = with_fragment("distance_composite.frag", "distance_composite_ms.frag");
        let blend = Graphics {
            blend: Some(OVER),
            depth_test: Some(formats.nearer_or_equal()),
            ..Graphics::new("distance-composite", usual, &layouts.composite, shop.scene)
        };
        let for_host_depth = if formats.shares_depth {
            let farther = if formats.host.reverse_z { vk::CompareOp::LESS } else { vk::CompareOp::GREATER };
            Graphics { what: "distance-composite: hidden", depth_test: Some(farther), ..blend }
        } else {
            let shaders =
                with_fragment("distance_composite_tested.frag", "distance_composite_tested_ms.frag");
            Graphics { what: "distance-composite: host's depth", shaders, depth_test: None, ..blend }
        };
        Ok(Self {
            blend: blend.build(compiler)?,
            solid: Graphics { what: "distance-composite: solid", writes_depth: true, ..blend }
                .build(shop.serving(Uses::DISTANCE).compiler)?,
            for_host_depth: formats.host.depth.map(|_| for_host_depth.build(compiler)).transpose()?,
        })
    }

    /// With `solid_only`, rims and glows are left for `draw_rims`.
    pub fn draw(
        &self,
        commands: &Commands,
        sets: &[vk::DescriptorSet],
        table: vk::Buffer,
        test: DepthTest,
        solid_only: bool,
    ) {
        let draw = |pipeline, show| draw_tiles(commands, sets, table, pipeline, show);
        match (test, &self.for_host_depth) {
            (DepthTest::InShader, Some(tested)) => return draw(tested, Show::Everything),
            (DepthTest::AttachedBothWays, Some(hidden)) => draw(hidden, Show::Hidden),
            _ => {}
        }
        if solid_only { draw(&self.solid, Show::Solid) } else { draw(&self.blend, Show::Everything) }
    }

    pub fn draw_rims(&self, commands: &Commands, sets: &[vk::DescriptorSet], table: vk::Buffer) {
        draw_tiles(commands, sets, table, &self.blend, Show::Rims);
    }
}

fn draw_tiles(
    commands: &Commands,
    sets: &[vk::DescriptorSet],
    table: vk::Buffer,
    pipeline: &Pipeline,
    show: Show,
) {
    commands.bind(pipeline, sets);
    commands.push(pipeline, &(show as u32));
    commands.draw_indirect(table, 0);
}
