//! Where a solid is visible and where its edges are, by the words of the specification.

use glam::{IVec2, Vec2};

use super::rays::{Grid, NOTHING, Rays, is_on_screen, padded_pixels, within};

/// Surfaces this near each other, in pixels' worth of depth, may come out of a depth test either way.
const TIE: f32 = 0.1;
/// Two that end this near each other touch.
const TOUCH: f32 = 0.25;
/// The line tapers from half of `inner` to all of it. A step is 30% more or less, by where it is measured.
pub const INNER_DOUBT: [f32; 2] = [0.5 * 0.7, 1.3];
const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// `min` is "and", and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    Maybe,
    Yes,
}

impl Verdict {
    pub fn new(surely: bool, possibly: bool) -> Self {
        match (surely, possibly) {
            (_, false) => Self::No,
            (false, true) => Self::Maybe,
            (true, true) => Self::Yes,
        }
    }
}

/// The least and the most of some depths.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub near: f32,
    pub far: f32,
}

impl Span {
    pub fn of(depths: impl IntoIterator<Item = f32>) -> Self {
        let empty = Self { near: NOTHING, far: -NOTHING };
        depths.into_iter().fold(empty, |span, depth| span.join(Self { near: depth, far: depth }))
    }

    pub fn join(self, other: Self) -> Self {
        Self { near: self.near.min(other.near), far: self.far.max(other.far) }
    }
}

/// What one pixel holds of a solid.
#[derive(Clone, Copy)]
pub struct Sight {
    pub in_silhouette: Verdict,
    pub visible: Verdict,
    pub depth: Span,
    /// Of whatever shows in its place.
    pub other: Span,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub pixel: IVec2,
    pub depth: Span,
    /// Where it is surely an edge: a pixel on its other side. The true edge lies between their centres.
    pub beyond: Option<IVec2>,
    /// For a corner that no ray meets: where it is.
    pub tip: Option<Vec2>,
    /// The least and the most of its width that the line may have there.
    pub taper: [f32; 2],
}

/// A character, or a group of them.
pub struct Solid<'a> {
    rays: &'a Rays,
    members: &'a [usize],
    /// All else that has art.
    others: &'a [usize],
    pub sights: Grid<Sight>,
}

impl<'a> Solid<'a> {
    pub fn new(rays: &'a Rays, members: &'a [usize], others: &'a [usize]) -> Self {
        let sights = Grid::from_fn(|pixel| {
            let (own, other) = (rays.nearest(members, pixel), rays.nearest(others, pixel));
            let (depth, pairs) =
                (Span::of(own.into_iter().filter(|&it| it < NOTHING)), own.into_iter().zip(other));
            let tie = if depth.near < NOTHING { TIE * rays.camera.pixel_size(depth.near) } else { 0.0 };
            let mut not_in_front = pairs.clone().filter(|(own, other)| own + tie >= *other);
            Sight {
                in_silhouette: Verdict::new(own.iter().all(|&it| it < NOTHING), depth.near < NOTHING),
                depth,
                other: Span::of(not_in_front.clone().map(|(_, other)| other)),
                visible: Verdict::new(
                    not_in_front.next().is_none(),
                    pairs.into_iter().any(|(own, other)| own - tie < other),
                ),
            }
        });
        Self { rays, members, others, sights }
    }

    /// Closes in on the place between two pixels' centres where `holds` ends.
    fn boundary(from: IVec2, to: IVec2, holds: impl Fn(Vec2) -> bool) -> [Vec2; 2] {
        let mut ends = [from, to].map(|pixel| pixel.as_vec2() + 0.5);
        for _ in 0..9 {
            let middle = ends[0].midpoint(ends[1]);
            ends[usize::from(!holds(middle))] = middle;
        }
        ends
    }

    fn touches(&self, from: IVec2, to: IVec2) -> bool {
        let own = |point| self.rays.nearest_at(self.members, point);
        let other = |point| self.rays.nearest_at(self.others, point);
        let [inside, outside] = Self::boundary(from, to, |point| own(point) < other(point));
        (own(inside) - other(outside)).abs() < TOUCH * self.rays.camera.pixel_size(own(inside))
    }

    /// The first pixel in a direction where `verdict` is no, past at most one in doubt.
    fn next_without(&self, pixel: IVec2, step: IVec2, verdict: impl Fn(&Sight) -> Verdict) -> Option<IVec2> {
        match [0, 1, 2].map(|steps| verdict(&self.sights[pixel + step * steps])) {
            [Verdict::Yes, Verdict::No, _] => Some(pixel + step),
            [Verdict::Yes, Verdict::Maybe, Verdict::No] => Some(pixel + step * 2),
            _ => None,
        }
        .filter(|&next| is_on_screen(pixel) && is_on_screen(next))
    }

    fn around(&self, pixel: IVec2) -> impl Iterator<Item = &Sight> {
        within(pixel - 1, pixel + 1).map(|next| &self.sights[next])
    }

    fn silhouette(&self) -> impl Iterator<Item = (IVec2, Sight)> {
        let all = padded_pixels().map(|pixel| (pixel, self.sights[pixel]));
        all.filter(|(_, sight)| sight.in_silhouette != Verdict::No)
    }

    /// Its corners in pixels where no ray meets it.
    fn tips(&self) -> impl Iterator<Item = Edge> {
        let tips = self.rays.corners(self.members).map(|corner| {
            let tip = corner.truncate();
            Edge {
                pixel: tip.floor().as_ivec2(),
                depth: Span::of([corner.z]),
                beyond: None,
                tip: Some(tip),
                taper: [1.0; 2],
            }
        });
        tips.filter(|tip| self.sights[tip.pixel].in_silhouette == Verdict::No)
    }

    /// Where it is visible, and the next pixel shows something else that is farther away or touches it.
    /// Something nearer by less than the allowance leaves the edge in doubt, and so does the picture's border.
    pub fn edges(&self, allowance: impl Fn(f32) -> Span) -> Vec<Edge> {
        let edges = self.silhouette().filter_map(|(pixel, sight)| {
            let beside = self.around(pixel).filter(|next| next.visible != Verdict::Yes);
            let farthest = beside.map(|next| next.other.far).reduce(f32::max)?;
            let (depth, allowance) = (sight.depth, allowance(sight.depth.near));
            let mut ends = STEPS.iter().filter_map(|&step| self.next_without(pixel, step, |it| it.visible));
            let beyond = ends.clone().find(|&end| {
                let (last, end_sight) = (self.sights[pixel + (end - pixel).signum()], self.sights[end]);
                let own = if last.visible == Verdict::No { depth } else { depth.join(last.depth) };
                let other = last.other.near.min(end_sight.other.near);
                other >= own.far || other >= own.far - allowance.near && self.touches(pixel, end)
            });
            let is_possible = !is_on_screen(pixel)
                || sight.visible != Verdict::No && farthest >= depth.near - allowance.far
                || ends.any(|end| self.touches(pixel, end));
            is_possible.then_some(Edge { pixel, depth, beyond, tip: None, taper: [1.0; 2] })
        });
        let shows =
            |tip: &Edge| self.sights[tip.pixel].other.far >= tip.depth.near - allowance(tip.depth.near).far;
        edges.chain(self.tips().filter(shows)).collect()
    }

    /// The edges that it would have alone.
    pub fn own_edges(&self) -> Vec<Edge> {
        let on_edge = self
            .silhouette()
            .filter(|&(pixel, _)| self.around(pixel).any(|next| next.in_silhouette != Verdict::Yes));
        let edges = on_edge.map(|(pixel, sight)| {
            let beyond = STEPS.iter().find_map(|&step| self.next_without(pixel, step, |it| it.in_silhouette));
            Edge { pixel, depth: sight.depth, beyond, tip: None, taper: [1.0; 2] }
        });
        edges.chain(self.tips()).collect()
    }

    /// Whether depth changes by `least` within half a pixel, here or next door. A gentle slope does not.
    fn steps_near(&self, pixel: IVec2, least: f32) -> bool {
        let depth = |half: IVec2| self.rays.nearest_at(self.members, half.as_vec2() / 2.0 + 0.125);
        within(2 * pixel - 2, 2 * pixel + 3).any(|half| {
            [IVec2::X, IVec2::Y]
                .iter()
                .any(|&step| (least..NOTHING).contains(&(depth(half + step) - depth(half)).abs()))
        })
    }

    /// Where it passes at least `least` in front of itself.
    pub fn inner_edges(&self, least: f32) -> Vec<Edge> {
        let [possibly, surely] = INNER_DOUBT.map(|share| share * least);
        let jumps = |from: IVec2, to: IVec2| {
            let [near, far] = [from, to].map(|pixel| self.sights[pixel]);
            let own = |point| self.rays.nearest_at(self.members, point);
            near.visible.min(far.visible) == Verdict::Yes
                && is_on_screen(from)
                && is_on_screen(to)
                && far.depth.near - near.depth.far >= surely
                && {
                    let halfway = near.depth.far.midpoint(far.depth.near);
                    let [before, after] = Self::boundary(from, to, |point| own(point) < halfway);
                    (surely..NOTHING).contains(&(own(after) - own(before)))
                }
        };
        let on_edge = self.silhouette().filter(|&(pixel, sight)| {
            (sight.visible != Verdict::No || !is_on_screen(pixel))
                && self.around(pixel).any(|next| next.depth.far - sight.depth.near >= possibly)
                && self.steps_near(pixel, possibly)
        });
        let edges = on_edge.map(|(pixel, sight)| {
            let beyond = STEPS.iter().find_map(|&step| {
                let next = self.sights[pixel + step];
                let is_split = next.visible == Verdict::Yes && next.depth.far - next.depth.near >= surely;
                Some(pixel + step * if is_split { 2 } else { 1 }).filter(|&end| jumps(pixel, end))
            });
            // Where one pixel holds both surfaces, the nearer casts the line.
            let Span { near, far } = sight.depth;
            let step = self.around(pixel).map(|next| next.depth.far - near).fold(0.0, f32::max);
            Edge {
                pixel,
                depth: Span { near, far: if far - near >= surely { near } else { far } },
                beyond,
                tip: None,
                taper: [surely / 2.0, possibly].map(|start| (step / start - 1.0).clamp(0.0, 1.0)),
            }
        });
        edges.collect()
    }
}
