//! Sorts parts and lines from back to front, and gives those at one distance depths of their own.
//!
//! 2D art is full of ties: a backdrop, a line, and the parts over it may all have z = 0. Each *flat* layer
//! that must be told from the one behind it moves toward the camera by the smallest safe step of depth.

use super::{
    Camera, Inputs, NONE,
    parts::Placed,
    records::{line_flag, part_flag},
    subjects::Subjects,
};
use crate::Art;

/// A part, or a line just behind or in front of one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layer {
    /// Its bits sort it: distance, then list order.
    key: u64,
    /// `NONE` for a part, and for a stencil line that follows its part.
    pub stroke: u32,
}

const KIND_BITS: u32 = 2;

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
        let key = u64::from(flip_order((distance + 0.0).to_bits())) << 32
            | u64::from(part << KIND_BITS | kind as u32);
        Self { key, stroke: NONE }
    }

    /// Where a part at this distance sorts, from the back.
    #[inline]
    pub fn place_of(distance: f32, part: u32) -> u64 {
        Self::new(distance, part, Kind::Part).key
    }

    fn distance(self) -> f32 {
        f32::from_bits(flip_order((self.key >> 32) as u32))
    }

    fn is(self, kind: Kind) -> bool {
        self.key % (1 << KIND_BITS) == kind as u64
    }

    pub fn part(self) -> usize {
        (self.key as u32 >> KIND_BITS) as usize
    }

    pub fn is_line(self) -> bool {
        !self.is(Kind::Part)
    }
}

/// Hands out depths to the flat layers in turn, each at least a step beyond the last where that matters.
struct DepthSequence<'a> {
    camera: &'a Camera,
    /// Turns depth into a value that grows as the sequence goes, and back.
    sign: f32,
    last: f32,
    last_stands_alone: bool,
}

impl<'a> DepthSequence<'a> {
    fn from(camera: &'a Camera, depth: f32) -> Self {
        let sign = if depth == 0.0 { 1.0 } else { -1.0 };
        Self { camera, sign, last: depth * sign, last_stands_alone: false }
    }

    #[inline]
    fn next_depth(&mut self, depth: f32, stands_alone: bool) -> f32 {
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

/// Layers in their order, and the memory that sorting them takes.
#[derive(Default)]
pub(super) struct Layers {
    pub all: Vec<Layer>,
    /// The first key of parts that follow one another at one distance, and how many they are. A rig is one such
    /// run, so there are far fewer to sort than parts.
    runs: Vec<(u64, u32)>,
    lines: Vec<Layer>,
}

impl Layers {
    /// Sorts the runs and the lines, and merges them into `all`.
    fn merge(&mut self) {
        self.runs.sort_unstable_by_key(|&(key, _)| key);
        // The first line of a stack is in front.
        self.lines.sort_unstable_by_key(|layer| (layer.key, !layer.stroke));
        self.all.clear();
        let mut lines = &self.lines[..];
        for &(first, count) in &self.runs {
            for number in 0..u64::from(count) {
                let key = first + (number << KIND_BITS);
                while let Some((line, rest)) = lines.split_first().filter(|(line, _)| line.key < key) {
                    self.all.push(*line);
                    lines = rest;
                }
                self.all.push(Layer { key, stroke: NONE });
            }
        }
        self.all.extend_from_slice(lines);
    }
}

/// Replaces `layers` with every part and line from back to front, and gives the flat ones their depths.
pub(super) fn sort(layers: &mut Layers, parts: &mut [Placed], subjects: &mut Subjects, inputs: &Inputs) {
    let Layers { runs, lines, .. } = layers;
    runs.clear();
    lines.clear();
    let any_bias_per_part = subjects.all.iter().any(|subject| subjects.bias_per_part(subject).is_some());
    for (part, index) in parts.iter_mut().zip(0..) {
        let subject =
            subjects.all.get(part.subject as usize).filter(|_| any_bias_per_part && part.is_silhouette);
        if let Some(bias) = subject.and_then(|subject| subjects.bias_per_part(subject)) {
            part.line_depth = bias;
            lines.push(Layer::new(part.distance + bias, index, Kind::LineBehind));
        }
        let key = Layer::place_of(part.distance, index);
        match runs.last_mut() {
            Some((first, count)) if *first + (u64::from(*count) << KIND_BITS) == key => *count += 1,
            _ => runs.push((key, 1)),
        }
    }
    for (stroke, index) in subjects.strokes.iter().zip(0..) {
        let subject = &subjects.all[stroke.subject as usize];
        let (span, family) = (subject.figure.span, subjects.all[subject.family as usize].figure.family_span);
        if span.is_empty() || subjects.bias_per_part(subject).is_some() {
            continue;
        }
        let layer = if stroke.record.flags & line_flag::SHAPE_FOLLOWED != 0 {
            Layer::new(
                inputs.camera.brought_forward(span.nearest.0, stroke.record.allowance),
                span.nearest.1,
                Kind::LineInFront,
            )
        } else if stroke.on_art {
            Layer::new(span.nearest.0, span.nearest.1, Kind::LineInFront)
        } else {
            Layer::new(family.farthest.0 + stroke.z_bias.unwrap_or(0.0), family.farthest.1, Kind::LineBehind)
        };
        lines.push(Layer { stroke: index, ..layer });
    }
    layers.merge();
    assign_depths(&layers.all, parts, subjects, inputs);
}

fn assign_depths(layers: &[Layer], parts: &mut [Placed], subjects: &mut Subjects, inputs: &Inputs) {
    let camera = &inputs.camera;
    let mut sequence = DepthSequence::from(camera, camera.farthest_depth());
    // The distance and the depth of the layer before, if it is a blended part that climbed.
    let mut shared: Option<(f32, f32)> = None;
    for &layer in layers {
        let Some(slot) = depth_slot(layer, parts, subjects, inputs) else { continue };
        let can_share = slot.climbs && !slot.stands_alone;
        if let Some((_, depth)) = shared.filter(|&(distance, _)| can_share && distance == layer.distance()) {
            *slot.depth = depth;
            continue;
        }
        let depth = camera.depth_at(layer.distance()).clamp(0.0, 1.0);
        let away = camera.farness(camera.step_at(depth));
        *slot.depth = if slot.climbs {
            // A step in front of its true depth, to win against whatever the host has there.
            sequence.next_depth(depth - away, slot.stands_alone)
        } else {
            (depth + away * if layer.is(Kind::LineInFront) { -2.0 } else { 2.0 }).clamp(0.0, 1.0)
        };
        shared = can_share.then_some((layer.distance(), *slot.depth));
    }
    // Art that lies on the near plane has no room in front, so there the sequence leans the other way.
    if !(0.0..=1.0).contains(&(sequence.last * sequence.sign)) {
        let mut sequence = DepthSequence::from(camera, camera.nearest_depth());
        for &layer in layers.iter().rev() {
            if let Some(slot) = depth_slot(layer, parts, subjects, inputs).filter(|slot| slot.climbs) {
                *slot.depth = sequence.next_depth(*slot.depth, slot.stands_alone).clamp(0.0, 1.0);
            }
        }
    }
}

/// Where a layer's depth goes, or `None` if its vertices give it.
#[inline(always)]
fn depth_slot<'a>(
    layer: Layer,
    parts: &'a mut [Placed],
    subjects: &'a mut Subjects,
    inputs: &Inputs,
) -> Option<DepthSlot<'a>> {
    let ours = inputs.art == Art::Ours;
    if let Some(stroke) = subjects.strokes.get_mut(layer.stroke as usize) {
        let climbs = ours && !subjects.all[stroke.subject as usize].figure.has_depth;
        return Some(DepthSlot { depth: &mut stroke.record.depth, climbs, stands_alone: true });
    }
    let part = &mut parts[layer.part()];
    if !part.has(part_flag::FLAT) {
        return None;
    }
    if layer.is_line() {
        part.flags |= part_flag::FLAT_LINE;
        return Some(DepthSlot { depth: &mut part.line_depth, climbs: ours, stands_alone: true });
    }
    ours.then_some(DepthSlot { depth: &mut part.depth, climbs: true, stands_alone: part.writes_depth })
}
