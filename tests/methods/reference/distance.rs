//! The distance method by brute force: the silhouette's edge as many points, and the nearest of them.

use std::collections::BTreeSet;

use ash_outline::{Corners, Outline, Side};
use glam::{IVec2, Vec2};

use crate::figure::Figure;

/// The edge is sampled where it crosses a grid this fine, in pixels.
const GRID: f32 = 0.25;

/// `cropped` is for the edge itself. Which character owns a pixel goes by alpha alone.
fn covers(figure: &Figure, point: Vec2, cropped: bool) -> bool {
    let cutoff = figure.character.outline.unwrap().cutoff;
    figure.sprites.iter().filter(|sprite| sprite.makes_line()).any(|sprite| {
        // A partly covered texel at the quad's side ends short of that side.
        let shortfall = (1.0 - sprite.alpha(point, 0.0)) * 2.0 * cutoff;
        sprite.alpha(point, if cropped { -shortfall } else { 0.0 }) * sprite.tint.alpha() >= cutoff
    })
}

pub struct Silhouette<'a> {
    figure: &'a Figure,
    nearer: &'a [&'a Figure],
    edge: Vec<Vec2>,
    /// Where a nearer silhouette cuts this one. That casts a line outward, but is no edge to the inside.
    cuts: Vec<Vec2>,
    /// The pixel centres on either side of the edge and the cuts.
    pixels_within: Vec<Vec2>,
    pixels_without: Vec<Vec2>,
}

impl<'a> Silhouette<'a> {
    pub fn new(figure: &'a Figure, nearer: &'a [&'a Figure]) -> Self {
        let [edge, cuts, pixels_within, pixels_without] = Default::default();
        let mut this = Self { figure, nearer, edge, cuts, pixels_within, pixels_without };
        let corners = figure.sprites.iter().flat_map(|sprite| {
            let [.., width, height] = sprite.region_or_all().map(|side| side as f32);
            [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]]
                .map(|corner| sprite.place.transform_point2(corner.into()))
        });
        let low = corners.clone().fold(Vec2::MAX, Vec2::min) - 0.9;
        let steps = ((corners.fold(Vec2::MIN, Vec2::max) + 0.9 - low) / GRID).as_uvec2();
        let point = |index: u32| low + Vec2::new((index % steps.x) as f32, (index / steps.x) as f32) * GRID;
        let inside: Vec<_> = (0..steps.x * steps.y).map(|index| this.shows(point(index))).collect();
        for (a, b) in
            (0..steps.x * (steps.y - 1)).flat_map(|index| [(index, index + 1), (index, index + steps.x)])
        {
            match (inside[a as usize], inside[b as usize]) {
                (true, false) => this.add_crossing(point(a), point(b)),
                (false, true) => this.add_crossing(point(b), point(a)),
                _ => {}
            }
        }
        let near_edge = this.edge.iter().chain(&this.cuts).flat_map(|point| {
            [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|step| ((point - 0.5).floor().as_ivec2() + IVec2::from(step)).to_array())
        });
        let centres =
            near_edge.collect::<BTreeSet<_>>().into_iter().map(|pixel| IVec2::from(pixel).as_vec2() + 0.5);
        (this.pixels_within, this.pixels_without) = centres.partition(|&centre| this.shows(centre));
        this
    }

    fn add_crossing(&mut self, mut inside: Vec2, mut outside: Vec2) {
        for _ in 0..6 {
            let middle = inside.midpoint(outside);
            *(if self.shows(middle) { &mut inside } else { &mut outside }) = middle;
        }
        if covers(self.figure, outside, true) { &mut self.cuts } else { &mut self.edge }.push(inside);
    }

    pub fn is_covered(&self, point: Vec2) -> bool {
        self.nearer.iter().any(|figure| covers(figure, point, false))
    }

    fn shows(&self, point: Vec2) -> bool {
        covers(self.figure, point, true) && !self.is_covered(point)
    }

    fn nearest(&self, points: &[Vec2], point: Vec2) -> f32 {
        let square = self.figure.character.outline.unwrap().corners == Corners::Square;
        let squared = |&other: &Vec2| match square {
            true => (other - point).abs().max_element().powi(2),
            false => other.distance_squared(point),
        };
        points.iter().map(squared).fold(1e12, f32::min).sqrt()
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        let to_edge = self.nearest(&self.edge, point);
        if self.shows(point) { -to_edge } else { to_edge.min(self.nearest(&self.cuts, point)) }
    }

    /// Half a pixel either way. A tip or a notch that holds no pixel's centre is not rasterised, so it may be missed.
    pub fn distance_bounds(&self, point: Vec2) -> [f32; 2] {
        let distance = self.distance(point);
        let rasterised = match distance > 0.0 {
            true => self.nearest(&self.pixels_within, point),
            false => -self.nearest(&self.pixels_without, point) - 0.5,
        };
        [rasterised.min(distance - 0.5), rasterised.max(distance + 0.5)]
    }
}

pub fn coverage(outline: &Outline, scale: f32, distance: f32) -> f32 {
    let (width, gap) = (outline.width * scale, outline.gap * scale);
    let within = |end: f32| {
        if outline.antialias { (end - distance + 0.5).clamp(0.0, 1.0) } else { f32::from(distance <= end) }
    };
    let fill = outline.fill || outline.offset != [0.0; 2];
    let [from, to] = match outline.side {
        Side::Inside => [-gap - width, -gap],
        Side::Center => [gap - width / 2.0, gap + width / 2.0],
        _ => [if gap > 0.0 { gap } else { -2.0 }, gap + width],
    };
    let outer = if outline.softness > 0.0 {
        let share = ((to + 0.5 - distance) / (outline.softness * width)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    } else {
        within(to)
    };
    outer - within(from) + if fill { within(from.min(0.0)) } else { 0.0 }
}
