//! `line-depth`: the search's layers once more, into the host's depth alone.

use ash::vk::{self, CompareOp};

use super::DistancePasses;
use crate::{
    Result, View,
    gpu::{Canvas, Commands, Graphics, Pipeline},
    passes::{
        attachments::Attachments,
        setup::{PipelineContext, Setup},
    },
};

/// For lines that are drawn over anything, and then for those that depth can hide.
pub(super) struct Pipelines([Pipeline; 2]);

impl Pipelines {
    /// `None` where we may not write the host's depth.
    pub fn new(context: PipelineContext) -> Result<Option<Self>> {
        let Some(render_pass) = &context.render_passes.line_depth else { return Ok(None) };
        let shaders = ["line_depth.vert", context.formats.variant("line_depth.frag", "line_depth_ms.frag")];
        let base = Graphics::new("line-depth", shaders, &context.layouts.composite, render_pass);
        let build =
            |test| Graphics { depth_test: Some(test), writes_depth: true, ..base }.build(context.compiler);
        Ok(Some(Self([build(CompareOp::ALWAYS)?, build(context.formats.nearer_or_equal())?])))
    }
}

pub(crate) struct LineDepth {
    canvas: Canvas,
    /// The viewport among the depth's texels.
    viewport: [f32; 4],
    view_set: vk::DescriptorSet,
}

impl LineDepth {
    pub fn prepare(
        setup: &mut Setup,
        view: &View,
        rounds: &[Option<DistancePasses>],
    ) -> Result<Option<Self>> {
        let is_needed = view.line_depth && rounds.iter().any(Option::is_some);
        let Some((render_pass, depth)) =
            setup.render_passes.line_depth.as_ref().zip(view.depth).filter(|_| is_needed)
        else {
            return Ok(None);
        };
        let canvas = render_pass.canvas(setup.frame, &[depth.view], setup.grid.area)?;
        Ok(Some(Self { canvas, viewport: setup.grid.place(setup.viewport), view_set: setup.view_set }))
    }

    pub fn record(
        &self,
        commands: &Commands,
        pipelines: &super::Pipelines,
        rounds: &[Option<DistancePasses>],
        attachments: &mut Attachments,
    ) {
        let Some(Pipelines(pipelines)) = &pipelines.line_depth else { return };
        attachments.draw_host_depth(commands, &self.canvas, || {
            commands.set_viewport(self.viewport, self.canvas.area);
            for round in rounds.iter().flatten() {
                for (pipeline, ignores_scenery) in pipelines.iter().zip([1_u32, 0]) {
                    commands.bind(pipeline, &[self.view_set, round.composite_set]);
                    commands.push(pipeline, &[0, ignores_scenery]);
                    commands.draw_indirect(round.images.table.buffer, 0);
                }
            }
        });
    }
}
