//! Sorts parts and lines from back to front, and gives those at one distance depths of their own.
//!
//! 2D art is full of ties: a backdrop, a line, and the parts over it may all have z = 0. Each *flat* layer
//! that must be told from the one behind it moves toward the camera by the smallest safe step of depth.

use super::{Camera, Inputs, Plan, records::part_flag};
use crate::Art;

/// A part, or a line just behind or in front of one. Its bits sort it: distance, then list order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layer(u64);

#[derive(Clone, Copy)]
enum Kind {
    LineBehind = 0,
    Part = 1,
    LineInFront = 2,
}

/// Makes a float's bits order from high to low, and undoes that.
fn flip_order(bits: u32) -> u32 {
    if bits >> 31 == 0 { bits ^ 0x7fff_ffff } else { bits }
}

impl Layer {
    #[inline]
    fn new(distance: f32, part: u32, kind: Kind) -> Self {
        // Adding 0 makes one value of the two zeroes.
        Self(u64::from(flip_order((distance + 0.0).to_bits())) << 32 | u64::from(part << 2 | kind as u32))
    }

    #[inline]
    pub fn of_part(distance: f32, part: u32) -> Self {
        Self::new(distance, part, Kind::Part)
    }

    fn distance(self) -> f32 {
        f32::from_bits(flip_order((self.0 >> 32) as u32))
    }

    fn is(self, kind: Kind) -> bool {
        self.0 & 3 == kind as u64
    }

    pub fn part(self) -> usize {
        (self.0 as u32 >> 2) as usize
    }

    pub fn is_line(self) -> bool {
        !self.is(Kind::Part)
    }
}

/// Hands out depths to the flat layers in turn, each at least a step beyond the last where that matters.
struct Ladder<'a> {
    camera: &'a Camera,
    /// Turns depth into a value that grows as the ladder goes, and back.
    sign: f32,
    last: f32,
    last_stands_alone: bool,
}

impl<'a> Ladder<'a> {
    fn from(camera: &'a Camera, depth: f32) -> Self {
        let sign = if depth == 0.0 { 1.0 } else { -1.0 };
        Self { camera, sign, last: depth * sign, last_stands_alone: false }
    }

    #[inline]
    fn climb(&mut self, depth: f32, stands_alone: bool) -> f32 {
        let step = if stands_alone || self.last_stands_alone { self.camera.step_at(depth) } else { 0.0 };
        self.last = (depth * self.sign).max(self.last + step);
        self.last_stands_alone = stands_alone;
        self.last * self.sign
    }
}

struct DepthSlot<'a> {
    depth: &'a mut f32,
    /// False for a line round art whose depth we do not choose: it just keeps clear of that art.
    climbs: bool,
    /// Blended parts next to each other can share a depth, since their drawing order separates them.
    stands_alone: bool,
}

impl Plan {
    pub(super) fn order_layers(&mut self, inputs: &Inputs) {
        self.layers.clear();
        for (part, index) in self.parts.iter_mut().zip(0..) {
            if let Some(line) = self.lines.get(part.line as usize).filter(|_| part.makes_line) {
                let bias = line.z_bias.unwrap_or(0.0);
                if line.bias_per_part().is_some() {
                    part.line_depth = bias;
                    self.layers.push(Layer::new(part.distance + bias, index, Kind::LineBehind));
                } else if line.on_art && line.nearest.1 == index {
                    self.layers.push(Layer::new(line.nearest.0, index, Kind::LineInFront));
                } else if !line.on_art && line.farthest.1 == index {
                    self.layers.push(Layer::new(line.farthest.0 + bias, index, Kind::LineBehind));
                }
            }
            self.layers.push(Layer::of_part(part.distance, index));
        }
        self.layers.sort_unstable();
        self.assign_depths(inputs);
    }

    fn assign_depths(&mut self, inputs: &Inputs) {
        let camera = &inputs.camera;
        let mut ladder = Ladder::from(camera, camera.farthest_depth());
        // The distance and the depth of the layer before, if it is a blended part that climbed.
        let mut shared: Option<(f32, f32)> = None;
        for index in 0..self.layers.len() {
            let layer = self.layers[index];
            let Some(slot) = self.depth_slot(layer, inputs) else { continue };
            let can_share = slot.climbs && !slot.stands_alone;
            if let Some((_, depth)) =
                shared.filter(|&(distance, _)| can_share && distance == layer.distance())
            {
                *slot.depth = depth;
                continue;
            }
            let depth = camera.depth_at(layer.distance()).clamp(0.0, 1.0);
            let away = camera.farness(camera.step_at(depth));
            *slot.depth = if slot.climbs {
                // A step in front of its true depth, to win against whatever the host has there.
                ladder.climb(depth - away, slot.stands_alone)
            } else {
                (depth + away * if layer.is(Kind::LineInFront) { -2.0 } else { 2.0 }).clamp(0.0, 1.0)
            };
            shared = can_share.then_some((layer.distance(), *slot.depth));
        }
        // Art that lies on the near plane has no room in front, so there the ladder leans the other way.
        if !(0.0..=1.0).contains(&(ladder.last * ladder.sign)) {
            let mut ladder = Ladder::from(camera, camera.nearest_depth());
            for index in (0..self.layers.len()).rev() {
                if let Some(slot) = self.depth_slot(self.layers[index], inputs).filter(|slot| slot.climbs) {
                    *slot.depth = ladder.climb(*slot.depth, slot.stands_alone).clamp(0.0, 1.0);
                }
            }
        }
    }

    /// Where a layer's depth goes, or `None` if its vertices give it.
    #[inline(always)]
    fn depth_slot(&mut self, layer: Layer, inputs: &Inputs) -> Option<DepthSlot<'_>> {
        let part = &mut self.parts[layer.part()];
        let (is_flat, ours) = (part.has(part_flag::FLAT), inputs.art == Art::Ours);
        if !layer.is_line() {
            let stands_alone = part.writes_depth;
            return (is_flat && ours).then_some(DepthSlot {
                depth: &mut part.depth,
                climbs: true,
                stands_alone,
            });
        }
        let line = &mut self.lines[part.line as usize];
        if line.bias_per_part().is_none() {
            return Some(DepthSlot {
                climbs: line.all_flat && ours,
                depth: &mut line.depth,
                stands_alone: true,
            });
        }
        is_flat.then(|| {
            part.flags |= part_flag::FLAT_LINE;
            DepthSlot { depth: &mut part.line_depth, climbs: ours, stands_alone: true }
        })
    }
}
