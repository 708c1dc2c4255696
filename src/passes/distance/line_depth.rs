//! `line-depth`: the k-buffer once more, into the host's depth alone.

use ash::vk::CompareOp;

use super::{
    DistancePasses,
    composite::{AMONG_SCENERY, OVER_SCENERY},
};
use crate::{
    Result, View,
    gpu::{Commands, Graphics, PassBegin, Pipeline},
    passes::{
        attachments::Attachments,
        color::SORTS_BY_DEPTH,
        setup::{PipelineContext, Setup},
    },
};

/// For lines that are drawn over anything, and then for those that depth can hide.
pub(super) struct Pipelines([Pipeline; 2]);

impl Pipelines {
    /// `None` where we may not write the host's depth.
    pub fn new(context: PipelineContext) -> Result<Option<Self>> {
        let Some(render_pass) = &context.render_passes.line_depth else { return Ok(None) };
        let shaders = ["distance_composite.vert", "line_depth.frag"];
        let base = Graphics::new("line-depth", shaders, &context.layouts.composite, render_pass);
        let build = |test| {
            Graphics { depth_test: Some(test), writes_depth: true, variant: SORTS_BY_DEPTH, ..base }
                .build(context.compiler)
        };
        Ok(Some(Self([build(CompareOp::ALWAYS)?, build(context.formats.nearer_or_equal())?])))
    }
}

pub(crate) struct LineDepth {
    begin: PassBegin,
    /// The viewport among the depth's texels.
    viewport: [f32; 4],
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
        let begin = render_pass.begin_with(setup.frame, &[depth.view], setup.grid.area.rect())?;
        Ok(Some(Self { begin, viewport: setup.grid.place(setup.viewport) }))
    }

    pub fn record(
        &self,
        commands: &Commands,
        pipelines: &super::Pipelines,
        rounds: &[Option<DistancePasses>],
        attachments: &mut Attachments,
    ) {
        let Some(Pipelines(pipelines)) = &pipelines.line_depth else { return };
        attachments.draw_host_depth(commands, &self.begin, || {
            commands.set_viewport(self.viewport, self.begin.area);
            for round in rounds.iter().flatten() {
                for (pipeline, refused) in pipelines.iter().zip([AMONG_SCENERY, OVER_SCENERY]) {
                    round.draw_listed(commands, pipeline, refused);
                }
            }
        });
    }
}
