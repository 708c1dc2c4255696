//! Which passes a view has, and what each one reads and writes.

use super::schedule::{DepthCopies, Resources, STRIP_PASSES, Schedule, Step};
use crate::{
    Pass,
    passes::{
        attachments::{Attachments, DepthRoute},
        depth_copy::DepthCopy,
        distance::DistancePasses,
        key_color::FinalPasses,
    },
    plan::Plan,
};

/// All that has been prepared for a view.
pub(super) struct Work<'a> {
    pub plan: &'a Plan,
    pub attachments: &'a Attachments,
    pub depth_copy: Option<&'a DepthCopy>,
    pub rounds: [Option<&'a DistancePasses>; 2],
    pub final_passes: &'a FinalPasses,
    pub uploads: bool,
    pub has_pictures: bool,
    pub resamples_depth: bool,
    pub has_line_depth: bool,
}

impl Work<'_> {
    pub fn schedule(&self, splits: bool) -> Schedule {
        let copies = self.step(Pass::DepthCopy).filter(|_| !self.resamples_depth).map(|from_host| {
            let (reads, writes) = (Resources::DEPTH, Resources::HOST_DEPTH);
            let to_host = Step { pass: Pass::DepthCopyBack, on_target: false, reads, writes };
            DepthCopies {
                from_host,
                to_host: self.depth_copy.is_some_and(DepthCopy::copies_back).then_some(to_host),
            }
        });
        let mut schedule =
            Schedule::new(Pass::ALL.iter().filter_map(|&pass| self.step(pass)).collect(), copies, splits);
        let further = (1..self.rounds[0].map_or(1, DistancePasses::strip_count)).flat_map(|_| STRIP_PASSES);
        schedule.further_strips = further.filter_map(|pass| self.step(pass)).collect();
        schedule
    }

    /// `None` for a pass with nothing to do.
    fn step(&self, pass: Pass) -> Option<Step> {
        use Resources as R;
        let on_target = |is_needed: bool, reads, writes| {
            is_needed.then_some(Step { pass, on_target: true, reads, writes })
        };
        let apart = |is_needed: bool, reads, writes| {
            is_needed.then_some(Step { pass, on_target: false, reads, writes })
        };
        let (lists, route) = (&self.plan.lists, self.attachments.route);
        let scene_depth = if route == DepthRoute::Sampled { R::HOST_DEPTH } else { R::DEPTH };
        let index = pass.round();
        let (round, lines) = (self.rounds[index], R::LINES[index]);
        let seen = scene_depth.only_if(round.is_some_and(DistancePasses::sorts_by_depth));
        let (has_ids, pictures) =
            (round.and_then(DistancePasses::ids).is_some(), R::PICTURES.only_if(self.has_pictures));
        // Resampled ids are held against the host's depth as it was rendered.
        let ids = R::IDS | R::HOST_DEPTH.only_if(self.resamples_depth || self.attachments.has_ids_in_depth);
        let [resolves, copies, has_key_color] = self.final_passes.passes();
        match pass {
            Pass::Upload => apart(self.uploads, R::NONE, R::NONE),
            Pass::Clear => {
                on_target(self.attachments.needs_clear(), R::NONE, R::COLOR | R::DEPTH | R::HOST_DEPTH)
            }
            Pass::DepthResample => apart(self.resamples_depth, ids, R::HOST_DEPTH),
            Pass::DepthCopy => on_target(self.depth_copy.is_some(), R::HOST_DEPTH, R::DEPTH),
            Pass::StencilMark => on_target(!lists.stencil.is_empty(), R::NONE, R::NONE),
            Pass::Opaque => on_target(!lists.opaque.is_empty(), R::NONE, R::COLOR | R::DEPTH),
            Pass::StencilOutline => on_target(!lists.stencil.is_empty(), R::NONE, R::COLOR | R::DEPTH),
            Pass::StencilClear => {
                on_target(!lists.stencil.is_empty() && route == DepthRoute::Shared, R::NONE, R::NONE)
            }

            Pass::DistanceMask | Pass::DistanceOverlayMask => {
                apart(round.is_some(), ids.only_if(has_ids) | seen, lines)
            }
            Pass::DistanceEdges
            | Pass::DistanceOverlayEdges
            | Pass::DistanceSearch
            | Pass::DistanceOverlaySearch => apart(round.is_some(), seen, lines),
            Pass::Pictures => apart(self.has_pictures, R::DEPTH | lines, R::PICTURES),
            Pass::TransparentBehind => on_target(!lists.behind_lines.is_empty(), R::NONE, R::COLOR),
            Pass::DistanceComposite | Pass::DistanceOverlayComposite => {
                let tested = scene_depth.only_if(!route.is_attached());
                let depth = R::DEPTH.only_if(round.is_some_and(|round| round.splits_composite));
                on_target(round.is_some(), lines | tested, R::COLOR | depth)
            }
            // It leaves its render pass for each further page of pictures.
            Pass::Transparent if self.plan.quads.has_pages() => {
                apart(true, lines | pictures, R::COLOR | R::DEPTH)
            }
            Pass::Transparent => {
                let depth = R::DEPTH.only_if(lists.transparent.writes_depth());
                on_target(!lists.transparent.is_empty(), lines | pictures, R::COLOR | depth)
            }
            Pass::DistanceCompositeBlend => {
                on_target(round.is_some_and(|round| round.splits_composite), lines, R::COLOR)
            }

            Pass::DepthCopyBack => None,
            Pass::Resolve => on_target(resolves, R::NONE, R::NONE),
            Pass::LineDepth => apart(self.has_line_depth, R::LINES[0] | R::LINES[1], R::HOST_DEPTH),
            Pass::KeyColorCopy => apart(copies, R::COLOR, R::NONE),
            Pass::KeyColor => {
                apart(has_key_color, R::NONE, R::COLOR.only_if(!self.final_passes.leaves_samples_alone()))
            }
        }
    }
}
