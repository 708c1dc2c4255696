//! Turns what each step of a view reads and writes into the segments that one recording call records.
//!
//! Steps that draw on the target share a render pass wherever nothing must come between them, and what no later
//! step needs is not stored. That is what a tile-based GPU pays for. Nothing here calls Vulkan.

use crate::{Pass, passes::distance::MOST_STRIPS};

bitflags::bitflags! {
    /// A set of the things that steps hand to one another.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Resources: u32 {
        const NONE = 0;
        const COLOR = 1;
        /// The depth that we draw with.
        const DEPTH = 2;
        /// The host's depth, where that is another image.
        const HOST_DEPTH = 4;
        /// The id image, and its own depth.
        const IDS = 8;
        const PICTURES = 16;
        const MAIN_LINES = 32;
        const OVERLAY_LINES = 64;
    }
}

impl Resources {
    /// Each round's masks and results.
    pub const LINES: [Self; 2] = [Self::MAIN_LINES, Self::OVERLAY_LINES];

    pub fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub pass: Pass,
    /// Whether it draws with the target's colour and depth attached. Any other step works apart from them.
    pub on_target: bool,
    /// Through shaders.
    pub reads: Resources,
    pub writes: Resources,
}

impl Step {
    fn uses(&self) -> Resources {
        self.reads | self.writes | (Resources::COLOR | Resources::DEPTH).only_if(self.on_target)
    }

    fn must_follow(&self, earlier: &Self) -> bool {
        self.uses().intersects(earlier.writes) || self.writes.intersects(earlier.uses())
    }
}

/// Every pass once, a depth copy that a call repeats, and the passes of further strips.
const MOST_STEPS: usize = Pass::ALL.len() + 1 + STRIP_PASSES.len() * (MOST_STRIPS - 1);
pub(super) const STRIP_PASSES: [Pass; 4] =
    [Pass::DistanceMask, Pass::DistanceEdges, Pass::DistanceSearch, Pass::DistanceComposite];

/// Steps in order, on the stack.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    all: [Step; MOST_STEPS],
    count: usize,
}

impl FromIterator<Step> for Steps {
    fn from_iter<T: IntoIterator<Item = Step>>(steps: T) -> Self {
        let blank =
            Step { pass: Pass::Upload, on_target: false, reads: Resources::NONE, writes: Resources::NONE };
        let mut this = Self { all: [blank; MOST_STEPS], count: 0 };
        for step in steps {
            this.all[this.count] = step;
            this.count += 1;
        }
        this
    }
}

impl std::ops::Deref for Steps {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.all[..self.count]
    }
}

/// Where we draw with a copy of the host's depth.
#[derive(Clone, Copy)]
pub(super) struct DepthCopies {
    pub from_host: Step,
    pub to_host: Option<Step>,
}

#[derive(Clone)]
pub(super) struct Schedule {
    /// Those still to record, in the order of their passes.
    pending: Steps,
    copies: Option<DepthCopies>,
    /// What follows `distance-composite` at once: the steps of each further strip.
    pub further_strips: Steps,
    /// Whether every pass gets a render pass of its own.
    splits: bool,
    /// Whether the host may have drawn to its depth since our copy of it.
    pub host_depth_changed: bool,
}

/// Steps that are recorded together: one apart from the target, or any number in one render pass on it.
#[derive(Debug, PartialEq)]
pub(super) struct Segment<'a> {
    pub steps: &'a [Step],
    /// What any later step uses.
    pub needed_later: Resources,
}

impl Segment<'_> {
    pub fn has(&self, pass: Pass) -> bool {
        self.steps.iter().any(|step| step.pass == pass)
    }

    pub fn reads(&self) -> Resources {
        self.steps.iter().fold(Resources::NONE, |all, step| all | step.reads)
    }
}

/// The steps of one recording call, in the order recorded.
pub(super) struct Call {
    steps: Steps,
    needed_after: Resources,
    splits: bool,
}

impl Schedule {
    pub fn new(pending: Steps, copies: Option<DepthCopies>, splits: bool) -> Self {
        Self { pending, copies, further_strips: Steps::from_iter([]), splits, host_depth_changed: false }
    }

    pub fn next_pass(&self) -> Option<Pass> {
        self.pending.first().map(|step| step.pass)
    }

    /// Takes every step up to and including `last`.
    pub fn take_through(&mut self, last: Pass) -> Call {
        let (due, rest) = self.pending.split_at(self.pending.partition_point(|step| step.pass <= last));
        let needs_depth =
            |step: &Step| step.uses().intersects(Resources::DEPTH) && step.pass != Pass::Resolve;
        let has_copied = self.pending.iter().all(|step| step.pass != Pass::DepthCopy);
        let copies_again = has_copied && self.host_depth_changed && due.iter().any(needs_depth);
        let copy = self.copies.filter(|_| copies_again).map(|copies| copies.from_host);
        let draws_depth =
            |step: &Step| step.writes.intersects(Resources::DEPTH) && step.pass > Pass::DepthCopy;
        let copy_back = self.copies.and_then(|copies| copies.to_host).filter(|_| due.iter().any(draws_depth));
        let (drawing, final_passes) = due.split_at(due.partition_point(|step| step.pass <= Pass::Resolve));
        let drawing = drawing.iter().flat_map(|step| {
            [step]
                .into_iter()
                .chain(self.further_strips.iter().filter(|_| step.pass == Pass::DistanceComposite))
        });
        let mut steps: Steps =
            copy.iter().chain(drawing).chain(&copy_back).chain(final_passes).copied().collect();

        self.host_depth_changed &= !copies_again && has_copied;
        let needed_after = rest.iter().fold(Resources::NONE, |all, step| all | step.uses());
        self.pending = rest.iter().copied().collect();
        if !self.splits {
            gather(&mut steps.all[..steps.count]);
        }
        Call { steps, needed_after, splits: self.splits }
    }
}

/// Moves each step that works apart ahead of the drawing before it, where that joins two render passes into one.
/// It never passes the depth copy, the stencil passes or the opaque art.
fn gather(steps: &mut [Step]) {
    for at in 0..steps.len() {
        let start = steps[..at].iter().rposition(|step| !step.on_target).map_or(0, |apart| apart + 1);
        let end = at + steps[at..].iter().take_while(|step| !step.on_target).count();
        let (before, apart) = (&steps[start..at], &steps[at..end]);
        let may_move =
            before.iter().all(|step| step.pass == Pass::Clear || step.pass >= Pass::TransparentBehind);
        let is_free = apart.iter().all(|step| before.iter().all(|earlier| !step.must_follow(earlier)));
        if !apart.is_empty() && end < steps.len() && may_move && is_free {
            steps[start..end].rotate_left(at - start);
        }
    }
}

impl Call {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let mut end = 0;
        self.steps.chunk_by(|a, b| a.on_target && b.on_target && !self.splits).map(move |steps| {
            end += steps.len();
            let needed_later =
                self.steps[end..].iter().fold(self.needed_after, |all, step| all | step.uses());
            Segment { steps, needed_later }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Pass::*, Resources as R, *};

    fn drawing(pass: Pass, reads: R, writes: R) -> Step {
        Step { pass, on_target: true, reads, writes: writes | R::COLOR }
    }

    fn apart(pass: Pass, reads: R, writes: R) -> Step {
        Step { pass, on_target: false, reads, writes }
    }

    fn passes(call: &Call) -> Vec<Vec<Pass>> {
        call.segments().map(|segment| segment.steps.iter().map(|step| step.pass).collect()).collect()
    }

    fn frame(search_reads: R, splits: bool) -> Schedule {
        let steps = [
            drawing(Clear, R::NONE, R::DEPTH),
            apart(DistanceSearch, search_reads, R::LINES[0]),
            drawing(DistanceComposite, R::LINES[0], R::NONE),
            apart(DistanceOverlaySearch, R::NONE, R::LINES[1]),
            drawing(DistanceOverlayComposite, R::LINES[1], R::NONE),
        ];
        Schedule::new(steps.into_iter().collect(), None, splits)
    }

    #[test]
    fn drawing_shares_a_render_pass_unless_a_step_between_reads_it() {
        let (search, overlay) = (vec![DistanceSearch], vec![DistanceOverlaySearch]);
        let flat = frame(R::NONE, false).take_through(KeyColor);
        let all = vec![Clear, DistanceComposite, DistanceOverlayComposite];
        assert_eq!(passes(&flat), [search.clone(), overlay.clone(), all]);
        let solid = frame(R::DEPTH, false).take_through(KeyColor);
        assert_eq!(
            passes(&solid),
            [vec![Clear], search, overlay, vec![DistanceComposite, DistanceOverlayComposite]]
        );
        let keeps_depth: Vec<_> =
            solid.segments().map(|segment| segment.needed_later.intersects(R::DEPTH)).collect();
        assert_eq!(keeps_depth, [true, true, true, false]);
    }

    #[test]
    fn splitting_keeps_every_pass_alone_and_in_order() {
        let split = passes(&frame(R::NONE, true).take_through(KeyColor));
        assert!(split.iter().all(|segment| segment.len() == 1) && split.is_sorted());
    }

    #[test]
    fn depth_is_copied_again_only_for_a_call_that_needs_what_changed() {
        let from_host = drawing(DepthCopy, R::HOST_DEPTH, R::DEPTH);
        let to_host = Some(apart(DepthCopyBack, R::DEPTH, R::HOST_DEPTH));
        let steps = [
            from_host,
            drawing(Opaque, R::NONE, R::DEPTH),
            apart(DistanceMask, R::NONE, R::LINES[0]),
            drawing(DistanceComposite, R::LINES[0], R::NONE),
            drawing(Transparent, R::NONE, R::NONE),
        ];
        let mut schedule =
            Schedule::new(steps.into_iter().collect(), Some(DepthCopies { from_host, to_host }), false);
        assert_eq!(passes(&schedule.take_through(Opaque)), [vec![DepthCopy, Opaque], vec![DepthCopyBack]]);
        schedule.host_depth_changed = true;
        assert_eq!(passes(&schedule.take_through(DistanceMask)), [[DistanceMask]]);
        assert_eq!(passes(&schedule.take_through(DistanceComposite)), [[DepthCopy, DistanceComposite]]);
        assert_eq!(passes(&schedule.take_through(Transparent)), [[Transparent]]);
    }
}
