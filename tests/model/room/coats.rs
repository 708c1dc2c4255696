//! What each line must, may and must not paint on each pixel, by the words of the specification.

use ash_outline::{Color, Occlusion, Outline, Unit};
use glam::IVec2;

use super::{
    Camera, Rgb, Room,
    edges::{Edge, INNER_DOUBT, Solid, Span, Verdict},
    rays::{Grid, NOTHING, Rays, is_on_screen, pixels, within},
};

/// From the centre of an edge's pixel, a line is whole this far short of its width...
const WHOLE: f32 = 0.75;
/// ...and ends at most this far past it: a pixel to the true edge, and half of the smooth rim.
const RIM: f32 = 1.5;
/// How far a line may reach into its silhouette, from the centre of an edge's pixel.
const UNDER_ART: f32 = 2.5;
/// A pixel this near to an edge's pixel may hold part of the true edge.
const BESIDE: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Line,
    Inner,
    HiddenLine,
    HiddenFill,
}

#[derive(Clone, Copy, Debug)]
pub struct Coat {
    pub kind: Kind,
    pub color: Rgb,
    pub verdict: Verdict,
    /// Whether the pixel is within the line's width, and neither on its rim nor on that of the art.
    pub is_core: bool,
    /// The solid's first thing, and the line's place in its stack.
    owner: (usize, usize),
    /// Of the edges that may cast it, and of their stretches of line. Two lines are in order if both agree.
    depths: [Span; 2],
}

impl Coat {
    pub fn hides(&self, other: &Self) -> bool {
        let is_ordinary = |coat: &Self| matches!(coat.kind, Kind::Line | Kind::Inner);
        self.verdict == Verdict::Yes
            && is_ordinary(self)
            && is_ordinary(other)
            && match self.owner.0 == other.owner.0 {
                true => self.owner.1 < other.owner.1,
                false => self.depths.iter().zip(other.depths).all(|(own, other)| own.far < other.near),
            }
    }
}

/// An edge as some pixel sees it.
#[derive(Clone, Copy)]
struct Reach {
    edge: Edge,
    distance: f32,
    /// Whether it is surely an edge, and near enough to cover the whole pixel.
    is_whole: bool,
    /// Of the line there, in pixels.
    width: Span,
    /// Of that stretch of line.
    depth: Span,
}

/// Any of these may be the edge that casts the line on their pixel.
fn closest(reaches: &[Reach]) -> impl Iterator<Item = &Reach> {
    let least = reaches.iter().map(|reach| reach.distance).fold(NOTHING, f32::min);
    reaches.iter().filter(move |reach| reach.distance <= least + RIM)
}

fn width(line: &Outline, camera: &Camera, depth: f32) -> f32 {
    let pixels = if line.unit == Unit::World { line.width / camera.pixel_size(depth) } else { line.width };
    pixels.clamp(line.min_width, line.max_width.unwrap_or(NOTHING))
}

fn has_x_ray(line: &Outline) -> bool {
    line.hidden_color.is_some() || line.hidden_fill.is_some()
}

struct Line<'a> {
    outline: Outline,
    stack: &'a [Outline],
    owner: (usize, usize),
    has_art: bool,
    solid: &'a Solid<'a>,
    /// The same with nothing in the room but the things that have x-ray.
    in_squad: &'a Solid<'a>,
    rays: &'a Rays,
    /// Other things: those with a line and art, those with art alone, and those that block x-ray.
    outlined: &'a [usize],
    scenery: &'a [usize],
    blockers: &'a [usize],
}

impl Line<'_> {
    /// About four line widths in world units. A stack may share that of its widest line.
    fn allowance(&self, depth: f32) -> Span {
        let camera = &self.rays.camera;
        let widest = self.stack.iter().map(|line| width(line, camera, depth)).fold(0.0, f32::max);
        let pixels = [3.5 * width(&self.outline, camera, depth), 4.0 * (widest + 1.0)];
        Span::of(pixels.map(|pixels| pixels * camera.pixel_size(depth)))
    }

    fn spread(&self, edges: Vec<Edge>) -> Grid<Vec<Reach>> {
        let mut reaches = Grid::from_fn(|_| Vec::new());
        for edge in edges {
            let Span { near, far } = edge.depth;
            let width = Span::of([near, far].map(|depth| width(&self.outline, &self.rays.camera, depth)));
            // The end of a taper pales, and gets no thinner than this.
            let width = Span {
                near: width.near * edge.taper[0],
                far: (width.far * edge.taper[1]).max(width.far.min(1.5)),
            };
            let depth = Span { near: near - self.allowance(near).far, far: far - self.allowance(far).near };
            let radius = (width.far + RIM) as i32;
            for pixel in within(edge.pixel - radius, edge.pixel + radius).filter(|&it| is_on_screen(it)) {
                // A corner is the true edge, which lies up to a pixel beyond the centre of any other.
                let distance = match edge.tip {
                    Some(tip) => tip.distance(pixel.as_vec2() + 0.5) + 1.0,
                    None => pixel.as_vec2().distance(edge.pixel.as_vec2()),
                };
                let farthest = |beyond: IVec2| distance.max(pixel.as_vec2().distance(beyond.as_vec2()));
                let is_whole = edge.beyond.is_some_and(|beyond| farthest(beyond) <= width.near - WHOLE);
                reaches[pixel].extend((distance < width.far + RIM).then_some(Reach {
                    edge,
                    distance,
                    is_whole,
                    width,
                    depth,
                }));
            }
        }
        reaches
    }

    fn coat(&self, pixel: IVec2, kind: Kind, color: Color, verdict: Verdict, reaches: &[Reach]) -> Coat {
        let [red, green, blue, _] = color.to_srgb8();
        let depths = reaches.iter().fold([Span::of([]); 2], |[edges, lines], reach| {
            [edges.join(reach.edge.depth), lines.join(reach.depth)]
        });
        let (sight, in_squad) = (self.solid.sights[pixel], self.in_squad.sights[pixel].visible);
        let is_in_place = match kind {
            Kind::Line => sight.visible == Verdict::No,
            Kind::Inner => sight.visible == Verdict::Yes,
            Kind::HiddenLine => in_squad == Verdict::No,
            Kind::HiddenFill => in_squad == Verdict::Yes && sight.visible == Verdict::No,
        };
        let is_in_reach =
            kind == Kind::HiddenFill || reaches.iter().any(|reach| reach.distance <= reach.width.near);
        Coat {
            kind,
            color: [red, green, blue],
            verdict,
            is_core: verdict == Verdict::Yes || is_in_place && is_in_reach,
            owner: self.owner,
            depths: if self.outline.occlusion == Occlusion::None { [Span::of([0.0]); 2] } else { depths },
        }
    }

    /// The depth of what can hide the line on a pixel.
    fn cover(&self, pixel: IVec2) -> Span {
        match self.outline.occlusion {
            Occlusion::Source => {
                let [outlined, scenery] =
                    [self.outlined, self.scenery].map(|it| self.rays.nearest(it, pixel));
                let shown = outlined.into_iter().zip(scenery).map(|(a, b)| if a < b { a } else { NOTHING });
                Span::of(shown.chain(outlined))
            }
            _ => self.solid.sights[pixel].other,
        }
    }

    fn ordinary(&self, pixel: IVec2, reaches: &[Reach]) -> Verdict {
        let visible = self.solid.sights[pixel].visible;
        // With no art to end it, the line has a smooth inner rim.
        let on_inner_rim = !self.has_art && reaches.iter().any(|reach| reach.distance <= BESIDE);
        if visible == Verdict::Yes {
            return Verdict::new(false, on_inner_rim);
        }
        let cover = self.cover(pixel);
        let surely = visible == Verdict::No
            && !on_inner_rim
            && reaches.iter().any(|reach| reach.is_whole && reach.depth.far <= cover.near)
            && closest(reaches).all(|reach| reach.depth.far <= cover.near);
        let is_uncovered = reaches.iter().any(|reach| reach.depth.near <= cover.far);
        Verdict::new(surely, is_uncovered || visible == Verdict::Maybe && on_inner_rim)
    }

    /// Whether the pixel is on the outline of what `inside` says of it.
    fn on_outline(inside: Verdict, own: &[Reach]) -> Verdict {
        let is_within = |distance| own.iter().any(|reach| reach.distance <= distance);
        let surely = inside == Verdict::No && !is_within(BESIDE) && own.iter().any(|reach| reach.is_whole);
        let is_outside = inside != Verdict::Yes;
        Verdict::new(surely, is_within(if is_outside { NOTHING } else { UNDER_ART }))
    }

    fn inner(&self, pixel: IVec2, least: f32, inner: &[Reach], outer: &[Reach]) -> Verdict {
        let (sight, surely) = (self.solid.sights[pixel], INNER_DOUBT[1] * least);
        if sight.visible != Verdict::Yes {
            return Verdict::new(
                false,
                !inner.is_empty() || sight.visible == Verdict::Maybe && !outer.is_empty(),
            );
        }
        let is_behind = |reach: &Reach| sight.depth.near - reach.edge.depth.far >= surely;
        Verdict::new(
            inner.iter().any(|reach| reach.is_whole && is_behind(reach)) && closest(inner).all(is_behind),
            inner.iter().any(|reach| sight.depth.far > reach.edge.depth.near),
        )
    }

    /// Whether x-ray shows something that is surely covered from `depth.near`, and not at all from `depth.far`.
    /// Another line may count as a cover or not.
    fn shows_through(&self, pixel: IVec2, depth: Span, is_under_a_line: bool) -> Verdict {
        let (cover, blocker) =
            (self.solid.sights[pixel].other, Span::of(self.rays.nearest(self.blockers, pixel)));
        let covered = Verdict::new(
            cover.far < depth.near && cover.near < NOTHING,
            cover.near < depth.far || is_under_a_line,
        );
        covered.min(Verdict::new(blocker.near > depth.far, blocker.far >= depth.near))
    }

    fn add_ordinary(&self, coats: &mut Grid<Vec<Coat>>) {
        let (line, solid) = (self.outline, self.solid);
        let is_overlay = line.occlusion == Occlusion::None;
        let outer =
            self.spread(if is_overlay { solid.own_edges() } else { solid.edges(|it| self.allowance(it)) });
        let inner = line.inner.map(|least| (least, self.spread(solid.inner_edges(least))));
        for pixel in pixels() {
            let outer = &outer[pixel];
            if !outer.is_empty() {
                let verdict = if is_overlay {
                    Self::on_outline(solid.sights[pixel].in_silhouette, outer)
                } else {
                    self.ordinary(pixel, outer)
                };
                coats[pixel].push(self.coat(pixel, Kind::Line, line.color, verdict, outer));
            }
            if let Some((least, inner)) = &inner {
                let (verdict, both) =
                    (self.inner(pixel, *least, &inner[pixel], outer), [&inner[pixel][..], outer].concat());
                coats[pixel].push(self.coat(pixel, Kind::Inner, line.color, verdict, &both));
            }
            coats[pixel].retain(|coat| coat.verdict != Verdict::No);
        }
    }

    fn add_hidden(&self, coats: &mut Grid<Vec<Coat>>) {
        if !has_x_ray(&self.outline) {
            return;
        }
        let own = self.spread(self.in_squad.edges(|it| self.allowance(it)));
        for pixel in pixels() {
            let (sight, own, coats) = (self.solid.sights[pixel], &own[pixel], &mut coats[pixel]);
            let in_squad = self.in_squad.sights[pixel];
            let is_ours = |coat: &Coat| coat.owner.0 == self.owner.0;
            let is_under_a_line = coats.iter().any(|coat| !is_ours(coat) && coat.kind != Kind::HiddenFill);
            let ordinary = coats.iter().filter(|coat| is_ours(coat)).map(|coat| coat.verdict).max();
            let is_hidden = |reach: &Reach| self.solid.sights[reach.edge.pixel].visible != Verdict::Yes;
            if let Some(color) = self.outline.hidden_color.filter(|_| sight.visible != Verdict::Yes) {
                // A hidden edge's line is covered without the allowance.
                let depths = own.iter().flat_map(|reach| match self.solid.sights[reach.edge.pixel].visible {
                    Verdict::Yes => [reach.depth.near, reach.depth.far],
                    Verdict::No => [reach.edge.depth.near, reach.edge.depth.far],
                    _ => [reach.depth.near, reach.edge.depth.far],
                });
                let is_left = Verdict::new(
                    ordinary.is_none(),
                    ordinary != Some(Verdict::Yes) || closest(own).any(is_hidden),
                );
                let through = self.shows_through(pixel, Span::of(depths), is_under_a_line);
                let before_squad = Verdict::new(
                    own.iter().all(|reach| reach.depth.far <= in_squad.other.near),
                    in_squad.visible != Verdict::No
                        || own.iter().any(|reach| reach.depth.near <= in_squad.other.far),
                );
                let verdict =
                    Self::on_outline(in_squad.visible, own).min(before_squad).min(is_left).min(through);
                coats.push(self.coat(pixel, Kind::HiddenLine, color, verdict, own));
            }
            if let Some(color) = self.outline.hidden_fill {
                let rim = own.iter().filter(|reach| reach.distance <= RIM).map(|reach| reach.edge.depth);
                let depth = rim.clone().fold(sight.depth, Span::join);
                let is_covered = in_squad.visible == Verdict::Yes && sight.visible == Verdict::No;
                let is_near = in_squad.visible != Verdict::No || rim.clone().count() > 0;
                let inside = Verdict::new(is_covered && rim.count() == 0, is_near);
                if inside != Verdict::No {
                    let depth = Span { near: depth.near - self.rays.camera.pixel_size(depth.near), ..depth };
                    let verdict = inside.min(self.shows_through(pixel, depth, is_under_a_line));
                    coats.push(self.coat(pixel, Kind::HiddenFill, color, verdict, own));
                }
            }
            coats.retain(|coat| coat.verdict != Verdict::No);
        }
    }
}

/// Every line's say on every pixel, in no order.
pub fn coats(room: &Room, rays: &Rays) -> Grid<Vec<Coat>> {
    let character = |thing: usize| room.things[thing].character;
    let outlined = (0..room.things.len()).filter(|&thing| character(thing).outline.is_some());
    let mut casts = Vec::new();
    for first in outlined {
        let group = character(first).group;
        let (members, others): (Vec<_>, Vec<_>) = (0..room.things.len())
            .partition(|&it| it == first || group.is_some() && character(it).group == group);
        if members[0] == first {
            let squad =
                others.iter().copied().filter(|&it| room.things[it].lines().iter().any(has_x_ray)).collect();
            let others: Vec<_> = others.into_iter().filter(|&it| character(it).art).collect();
            let (outlined, scenery): (Vec<_>, Vec<_>) =
                others.iter().partition(|&&it| character(it).outline.is_some());
            let blockers = others.iter().copied().filter(|&it| character(it).blocks_xray).collect();
            casts.push(([members, others, squad, outlined, scenery, blockers], room.things[first].lines()));
        }
    }
    let solids: Vec<_> = casts
        .iter()
        .map(|([members, others, squad, ..], _)| [others, squad].map(|it| Solid::new(rays, members, it)))
        .collect();
    let lines = casts.iter().zip(&solids).flat_map(
        |(([members, _, _, outlined, scenery, blockers], stack), [solid, in_squad])| {
            stack.iter().enumerate().map(move |(place, &outline)| {
                let (owner, has_art) = ((members[0], place), character(members[0]).art);
                Line { outline, stack, owner, has_art, solid, in_squad, rays, outlined, scenery, blockers }
            })
        },
    );
    let mut coats = Grid::from_fn(|_| Vec::new());
    lines.clone().for_each(|line| line.add_ordinary(&mut coats));
    lines.for_each(|line| line.add_hidden(&mut coats));
    coats
}
