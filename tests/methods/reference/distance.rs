//! The distance method by brute force: the silhouette's edge as many points, and the nearest of them.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_4};

use ash_outline::{Corners, Outline, Side};
use glam::{IVec2, Vec2};

use crate::figure::{Figure, Sprite};

/// The edge is sampled where it crosses a grid this fine, in pixels.
const GRID: f32 = 0.25;
/// How far a line reaches under its art at least, in pixels.
const UNDER_ART: f32 = 2.0;

pub struct Silhouette<'a> {
    figure: &'a Figure,
    edge: Vec<Vec2>,
    /// The pixel centres just inside the edge.
    rim_pixels: Vec<Vec2>,
    /// Points of thin features, which may miss the cutoff or slip through the grid.
    thin: Vec<Vec2>,
    /// The most alpha that its art has anywhere.
    full_alpha: f32,
}

impl<'a> Silhouette<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let alphas = figure.sprites.iter().flat_map(|sprite| {
            sprite.art.texels.iter().map(|texel| f32::from(texel[3]) / 255.0 * sprite.tint.alpha())
        });
        let full_alpha = alphas.fold(0.0, f32::max);
        let mut this =
            Self { figure, edge: Vec::new(), rim_pixels: Vec::new(), thin: Vec::new(), full_alpha };
        let casting = figure.sprites.iter().filter(|sprite| sprite.makes_line());
        this.thin = casting.flat_map(thin_texels).collect();
        let corners = figure.sprites.iter().flat_map(|sprite| {
            let [.., width, height] = sprite.region_or_all().map(|side| side as f32);
            [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]]
                .map(|corner| sprite.place.transform_point2(corner.into()))
        });
        let low = corners.clone().fold(Vec2::MAX, Vec2::min) - 0.9;
        let steps = ((corners.fold(Vec2::MIN, Vec2::max) + 0.9 - low) / GRID).as_uvec2();
        let point = |index: u32| low + Vec2::new((index % steps.x) as f32, (index / steps.x) as f32) * GRID;
        let inside: Vec<_> = (0..steps.x * steps.y).map(|index| this.covers(point(index))).collect();
        for (a, b) in
            (0..steps.x * (steps.y - 1)).flat_map(|index| [(index, index + 1), (index, index + steps.x)])
        {
            match (inside[a as usize], inside[b as usize]) {
                (true, false) => this.add_crossing(point(a), point(b)),
                (false, true) => this.add_crossing(point(b), point(a)),
                _ => {}
            }
        }
        let near_edge = this.edge.iter().flat_map(|point| {
            [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|step| ((point - 0.5).floor().as_ivec2() + IVec2::from(step)).to_array())
        });
        let centres =
            near_edge.collect::<BTreeSet<_>>().into_iter().map(|pixel| IVec2::from(pixel).as_vec2() + 0.5);
        this.rim_pixels = centres.filter(|&centre| this.covers(centre)).collect();
        this
    }

    fn add_crossing(&mut self, mut inside: Vec2, mut outside: Vec2) {
        for _ in 0..6 {
            let middle = inside.midpoint(outside);
            *(if self.covers(middle) { &mut inside } else { &mut outside }) = middle;
        }
        self.edge.push(inside);
    }

    fn alpha(&self, point: Vec2) -> f32 {
        let casting = self.figure.sprites.iter().filter(|sprite| sprite.makes_line());
        casting.map(|sprite| sprite.alpha(point, 0.0) * sprite.tint.alpha()).fold(0.0, f32::max)
    }

    pub fn covers(&self, point: Vec2) -> bool {
        self.alpha(point) >= self.figure.character.outline.unwrap().cutoff
    }

    /// Within the silhouette, where the art is still on its way to its full alpha.
    fn is_fringe(&self, point: Vec2) -> bool {
        self.covers(point) && self.alpha(point) < self.full_alpha - 1e-3
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec2, corners: Corners) -> f32 {
        nearest(&self.edge, point, corners) * if self.covers(point) { -1.0 } else { 1.0 }
    }

    /// Half a pixel either way. A tip that covers no pixel's centre is not rasterised, so it may be missed, and a
    /// feature too thin to reach the cutoff may keep its line.
    fn distance_bounds(&self, point: Vec2, corners: Corners) -> [f32; 2] {
        let distance = self.distance(point, corners);
        let rasterised = if distance > 0.0 { nearest(&self.rim_pixels, point, corners) } else { distance };
        [distance.min(nearest(&self.thin, point, corners)) - 0.5, rasterised.max(distance + 0.5)]
    }

    /// The least and the most of a pixel that a line may cover.
    pub fn coverage_bounds(&self, outline: &Outline, scale: f32, centre: Vec2) -> [f32; 2] {
        let has_art = self.figure.character.art;
        let [near, far] = self.distance_bounds(centre - Vec2::from(outline.offset), outline.corners);
        // A thin line has its peak between the two.
        let coverages =
            (0..=16).map(|step| coverage(outline, scale, near + (far - near) * step as f32 / 16.0, has_art));
        let [least, most] = coverages.fold([1.0, 0.0], |[least, most], it| [it.min(least), it.max(most)]);
        // The line may reach as far under soft art as it takes to close the seam.
        let meets_art = has_art && outline.side == Side::Outside && outline.gap == 0.0;
        [least, if meets_art && self.is_fringe(centre) { 1.0 } else { most }]
    }
}

/// The centres of texels that have twice the alpha of the art on both sides of them.
fn thin_texels(sprite: &Sprite) -> impl Iterator<Item = Vec2> {
    let [.., width, height] = sprite.region_or_all();
    let alpha = |texel: Vec2| sprite.alpha(sprite.place.transform_point2(texel), 0.0);
    let texels =
        (0..width * height).map(move |index| Vec2::new((index % width) as f32, (index / width) as f32) + 0.5);
    let thin = texels.filter(move |&texel| {
        let mut across = (0..4).map(|eighth| Vec2::from_angle(eighth as f32 * FRAC_PI_4) * 1.5);
        alpha(texel) > 0.01
            && across.any(|step| alpha(texel + step).max(alpha(texel - step)) < alpha(texel) / 2.0)
    });
    thin.map(|texel| sprite.place.transform_point2(texel))
}

fn nearest(points: &[Vec2], point: Vec2, corners: Corners) -> f32 {
    let squared = |&other: &Vec2| match corners {
        Corners::Square => (other - point).abs().max_element().powi(2),
        _ => other.distance_squared(point),
    };
    points.iter().map(squared).fold(1e12, f32::min).sqrt()
}

/// Of a line, at a signed distance from its silhouette.
fn coverage(outline: &Outline, scale: f32, distance: f32, has_art: bool) -> f32 {
    let (width, gap) = (outline.width * scale, outline.gap * scale);
    let within = |end: f32| {
        if outline.antialias { (end - distance + 0.5).clamp(0.0, 1.0) } else { f32::from(distance <= end) }
    };
    let fill = outline.fill || outline.offset != [0.0; 2];
    let [from, to] = match outline.side {
        Side::Inside => [-gap - width, -gap],
        Side::Center => [gap - width / 2.0, gap + width / 2.0],
        _ => [if gap == 0.0 && has_art { -UNDER_ART } else { gap }, gap + width],
    };
    let outer = if outline.softness > 0.0 {
        let share = ((to + 0.5 - distance) / (outline.softness * width)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    } else {
        within(to)
    };
    outer - within(from) + if fill { within(from.min(0.0)) } else { 0.0 }
}
