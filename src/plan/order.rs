//! Sorts parts and lines from back to front, and gives those at one distance depths of their own.
//!
//! 2D art is full of ties: a backdrop, a line, and the parts over it may all have z = 0. Each *flat* entry
//! that must be told from the one behind it moves toward the camera by the smallest safe step of depth.

use super::{
    camera::Camera,
    inputs::{Inputs, NONE},
    placed::{Placed, flip_order, sort_key},
    records::{line_flag, part_flag},
    stack::Purpose,
    subjects::Subjects,
};
use crate::Art;

/// A part, or a line just behind or in front of one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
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

impl Entry {
    #[inline]
    fn new(distance: f32, part: u32, kind: Kind) -> Self {
        Self { key: sort_key(distance, part << KIND_BITS | kind as u32), stroke: NONE }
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

/// Hands out depths to the flat entries in turn, each at least a step beyond the last where that matters.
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

/// Entries in their order, and the memory that sorting them takes.
#[derive(Default)]
pub(super) struct Order {
    pub entries: Vec<Entry>,
    /// The first key of parts that follow one another at one distance, and how many they are. A rig is one such
    /// run, so there are far fewer to sort than parts.
    runs: Vec<(u64, u32)>,
    lines: Vec<Entry>,
}

impl Order {
    /// Sorts the runs and the lines, and merges them into `entries`.
    fn merge(&mut self) {
        self.runs.sort_unstable_by_key(|&(key, _)| key);
        // The first line of a stack is in front.
        self.lines.sort_unstable_by_key(|entry| (entry.key, !entry.stroke));
        self.entries.clear();
        let mut lines = &self.lines[..];
        for &(first, count) in &self.runs {
            for number in 0..u64::from(count) {
                let key = first + (number << KIND_BITS);
                while let Some((line, rest)) = lines.split_first().filter(|(line, _)| line.key < key) {
                    self.entries.push(*line);
                    lines = rest;
                }
                self.entries.push(Entry { key, stroke: NONE });
            }
        }
        self.entries.extend_from_slice(lines);
    }

    /// Lists every part and line from back to front, and gives each its place and the flat ones their depths.
    pub fn sort(&mut self, parts: &mut [Placed], subjects: &mut Subjects, inputs: &Inputs) {
        let Self { runs, lines, .. } = self;
        runs.clear();
        lines.clear();
        let any_bias_per_part = subjects.all.iter().any(|subject| subjects.bias_per_part(subject).is_some());
        for (part, index) in parts.iter_mut().zip(0..) {
            let subject =
                subjects.all.get(part.subject as usize).filter(|_| any_bias_per_part && part.is_silhouette);
            if let Some(bias) = subject.and_then(|subject| subjects.bias_per_part(subject)) {
                part.line_depth = bias;
                lines.push(Entry::new(part.distance + bias, index, Kind::LineBehind));
            }
            let key = Entry::new(part.distance, index, Kind::Part).key;
            match runs.last_mut() {
                Some((first, count)) if *first + (u64::from(*count) << KIND_BITS) == key => *count += 1,
                _ => runs.push((key, 1)),
            }
        }
        for (stroke, index) in subjects.strokes.iter().zip(0..) {
            let subject = &subjects.all[stroke.subject as usize];
            let (span, family) =
                (subject.figure.span, subjects.all[subject.family as usize].figure.family_span);
            if span.is_empty()
                || stroke.purpose == Purpose::Idle
                || stroke.purpose == Purpose::Stencil && subjects.bias_per_part(subject).is_some()
            {
                continue;
            }
            let entry = if stroke.record.flags & line_flag::SHAPE_FOLLOWED != 0 && !subject.is_planar {
                Entry::new(
                    inputs.camera.brought_nearer(span.nearest.0, stroke.record.allowance),
                    span.nearest.1,
                    Kind::LineInFront,
                )
            } else if stroke.on_art {
                Entry::new(span.nearest.0, span.nearest.1, Kind::LineInFront)
            } else {
                Entry::new(
                    family.farthest.0 + stroke.z_bias.unwrap_or(0.0),
                    family.farthest.1,
                    Kind::LineBehind,
                )
            };
            lines.push(Entry { stroke: index, ..entry });
        }
        self.merge();
        assign_depths(&self.entries, parts, subjects, inputs);
    }
}

/// The parts and lines in their final order.
#[derive(Clone, Copy)]
pub(super) struct Ordered<'a> {
    pub entries: &'a [Entry],
    pub parts: &'a [Placed],
    pub subjects: &'a Subjects,
}

impl<'a> Ordered<'a> {
    /// From back to front, each with its index.
    pub fn drawn(self) -> impl DoubleEndedIterator<Item = (usize, &'a Placed)> {
        let parts = self.entries.iter().filter(|entry| !entry.is_line());
        parts.map(|entry| (entry.part(), &self.parts[entry.part()])).filter(|(_, part)| part.index_count > 0)
    }
}

fn assign_depths(entries: &[Entry], parts: &mut [Placed], subjects: &mut Subjects, inputs: &Inputs) {
    let camera = &inputs.camera;
    let mut sequence = DepthSequence::from(camera, camera.farthest_depth());
    // The distance and the depth of the entry before, if it is a blended part that climbed.
    let mut shared: Option<(f32, f32)> = None;
    for (&entry, place) in entries.iter().zip(0..) {
        match subjects.strokes.get_mut(entry.stroke as usize) {
            Some(stroke) => stroke.record.place = place,
            None if !entry.is_line() => parts[entry.part()].place = place,
            None => {}
        }
        let Some(slot) = depth_slot(entry, parts, subjects, inputs) else { continue };
        let can_share = slot.climbs && !slot.stands_alone;
        if let Some((_, depth)) = shared.filter(|&(distance, _)| can_share && distance == entry.distance()) {
            *slot.depth = depth;
            continue;
        }
        let depth = camera.depth_at(entry.distance()).clamp(0.0, 1.0);
        let away = camera.forward_z(camera.step_at(depth));
        *slot.depth = if slot.climbs {
            // A step in front of its true depth, to win against whatever the host has there.
            sequence.next_depth(depth - away, slot.stands_alone)
        } else {
            (depth + away * if entry.is(Kind::LineInFront) { -2.0 } else { 2.0 }).clamp(0.0, 1.0)
        };
        shared = can_share.then_some((entry.distance(), *slot.depth));
    }
    separate_lines_at_one_depth(entries, subjects, inputs);
    // Art that lies on the near plane has no room in front, so there the sequence leans the other way.
    if !(0.0..=1.0).contains(&(sequence.last * sequence.sign)) {
        let mut sequence = DepthSequence::from(camera, camera.nearest_depth());
        for &entry in entries.iter().rev() {
            if let Some(slot) = depth_slot(entry, parts, subjects, inputs).filter(|slot| slot.climbs) {
                *slot.depth = sequence.next_depth(*slot.depth, slot.stands_alone).clamp(0.0, 1.0);
            }
        }
    }
}

/// The flat lines of solids that stand in a row would flicker against each other. They cannot come nearer to their art,
/// so each goes a step behind the one before it.
fn separate_lines_at_one_depth(entries: &[Entry], subjects: &mut Subjects, inputs: &Inputs) {
    if !subjects.all.iter().any(|subject| subject.figure.has_volume) {
        return;
    }
    let mut sequence = DepthSequence::from(&inputs.camera, inputs.camera.nearest_depth());
    for entry in entries.iter().rev().filter(|entry| entry.is(Kind::LineBehind)) {
        let stroke = subjects.strokes.get_mut(entry.stroke as usize);
        if let Some(stroke) = stroke.filter(|it| subjects.all[it.subject as usize].figure.has_volume) {
            stroke.record.depth = sequence.next_depth(stroke.record.depth, true).clamp(0.0, 1.0);
        }
    }
}

/// Where an entry's depth goes, or `None` if its vertices give it.
#[inline(always)]
fn depth_slot<'a>(
    entry: Entry,
    parts: &'a mut [Placed],
    subjects: &'a mut Subjects,
    inputs: &Inputs,
) -> Option<DepthSlot<'a>> {
    let ours = inputs.art == Art::Ours;
    if let Some(stroke) = subjects.strokes.get_mut(entry.stroke as usize) {
        let climbs = ours && !subjects.all[stroke.subject as usize].figure.has_depth;
        return Some(DepthSlot { depth: &mut stroke.record.depth, climbs, stands_alone: true });
    }
    let part = &mut parts[entry.part()];
    if !part.has(part_flag::FLAT) {
        return None;
    }
    if entry.is_line() {
        part.flags |= part_flag::FLAT_LINE;
        return Some(DepthSlot { depth: &mut part.line_depth, climbs: ours, stands_alone: true });
    }
    ours.then_some(DepthSlot { depth: &mut part.depth, climbs: true, stands_alone: part.writes_depth })
}
