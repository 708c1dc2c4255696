//! Numbers the distance lines from the front, and gives each silhouette its layer.

use glam::DMat4;

use super::{
    inputs::{Inputs, NONE},
    layers::{LAYERS_OF_A_KIND, LayerKind, LineExtent, Occupancy, Round},
    order::Ordered,
    pieces::Pieces,
    records::{LineRecord, line_flag as flag, part_flag},
    stencil,
    style::{Treatment, unit_pixels},
    subjects::{Stroke, Subject, Subjects},
};
use crate::{CharacterId, Result, error::at_most, limits};

/// `SUBJECT_IDS` in `part.glsl`.
const SUBJECT_IDS: usize = 4;

/// Where one of a subject's silhouettes is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seat {
    id: u32,
    pub layer: u32,
}

const NO_SEAT: Seat = Seat { id: NONE, layer: NONE };

struct Silhouette {
    subject: u32,
    round: usize,
    kind: LayerKind,
    extent: LineExtent,
}

#[derive(Default)]
pub(crate) struct Lines {
    /// By id: front to back.
    pub records: Vec<LineRecord>,
    pub rounds: [Round; 2],
    /// By subject, in each round.
    pub(super) seats: Vec<[Seat; 2]>,
    silhouettes: Vec<Silhouette>,
    occupancy: Occupancy,
}

impl Lines {
    pub(super) fn number(
        &mut self,
        ordered: Ordered,
        pieces: &mut Pieces,
        inputs: &Inputs,
        words: &mut [u32],
    ) -> Result<()> {
        let subjects = ordered.subjects;
        self.records.clear();
        self.silhouettes.clear();
        self.seats.clear();
        self.seats.resize(subjects.all.len(), [NO_SEAT; 2]);
        self.rounds.iter_mut().for_each(Round::clear);

        let clip_to_world = inputs.camera.matrix.as_dmat4().inverse();
        // Whose stroke would come next in each round, if stacks stayed together.
        let mut last_subjects = [NONE; 2];
        let strokes =
            ordered.entries.iter().rev().filter_map(|entry| subjects.strokes.get(entry.stroke as usize));
        for stroke in strokes.filter(|stroke| stroke.is_in(stroke.round)) {
            let is_next =
                std::mem::replace(&mut last_subjects[stroke.round], stroke.subject) == stroke.subject;
            if self.seats[stroke.subject as usize][stroke.round] == NO_SEAT {
                self.add_silhouette(stroke, ordered, inputs, &clip_to_world);
            } else if !is_next {
                self.rounds[stroke.round].needs.unordered = true;
            }
        }
        at_most("the number of distance lines", self.records.len() as u64, limits::DISTANCE_LINES as u64)?;

        // The search stops at the first id that cannot show, so none after it may lie nearer.
        let mut front = f32::INFINITY;
        for record in self.records.iter_mut().rev() {
            front = front.min(inputs.camera.forward_z(record.front_depth));
            record.front_depth = inputs.camera.forward_z(front);
        }
        for round in 0..self.rounds.len() {
            LayerKind::DRAWN.into_iter().for_each(|kind| self.assign_layers(subjects, round, kind, inputs));
        }
        let first_width = |subject: u32| {
            let outline = subjects.all[subject as usize].outline(inputs);
            outline.map_or(0.0, |outline| outline.width)
        };
        pieces.write(&mut self.records, inputs, first_width, |subject| {
            self.seats[subject as usize].map(|seat| seat.id)
        });
        for (subject, seats) in subjects.all.iter().zip(&self.seats) {
            words[subject.handle as usize - SUBJECT_IDS..][..2].copy_from_slice(&seats.map(|seat| seat.id));
        }
        Ok(())
    }

    fn add_silhouette(&mut self, front: &Stroke, ordered: Ordered, inputs: &Inputs, clip_to_world: &DMat4) {
        let (subjects, camera) = (ordered.subjects, &inputs.camera);
        let subject = &subjects.all[front.subject as usize];
        let Some(treatment) = Treatment::of(subjects, subject, front.round, inputs) else { return };
        let (figure, (distance, nearest)) = (&subject.figure, subject.figure.span.nearest);
        let nearest = &ordered.parts[nearest as usize];
        let art_depth = if nearest.has(part_flag::FLAT) {
            nearest.depth
        } else {
            camera.depth_at(distance).clamp(0.0, 1.0)
        };
        let is_planar = front.record.flags & flag::SHAPE_PLANAR != 0;
        let plane =
            is_planar.then(|| camera.depth_plane(figure.rear_plane(camera.eye())?, clip_to_world)).flatten();
        let front_depth = match is_planar {
            true => camera
                .depth_at(camera.brought_nearer(camera.nearest_of(figure.bounds), front.record.allowance)),
            false => front.record.depth,
        };

        let (id, round) = (self.records.len(), &mut self.rounds[front.round]);
        let family = subjects.all[subject.family as usize].handle;
        for stroke in
            subjects.strokes[subject.strokes.clone()].iter().filter(|stroke| stroke.is_in(front.round))
        {
            let mut record =
                LineRecord { art_depth, front_depth, subject: subject.handle, family, ..stroke.record };
            if let Some((depth, slope)) = plane {
                // Clear of the art on every sample of a pixel. A slab has moved the art by `nearest.depth`.
                let gap = slope.abs().element_sum() / 2.0 + 2.0 * camera.step_at(art_depth);
                record.art_depth = depth + if nearest.has(part_flag::FLAT) { 0.0 } else { nearest.depth };
                record.depth = record.art_depth + camera.forward_z(if stroke.on_art { -gap } else { gap });
                record.slope = slope.into();
            }
            let before = self.records[id..].last();
            round.needs.unordered |=
                before.is_some_and(|before| camera.forward_z(record.depth - before.depth) < 0.0);
            round.needs.include(&record);
            self.records.push(record);
        }
        if front.record.spread > 0 {
            round.bounds.join(figure.bounds);
        }
        self.seats[front.subject as usize][front.round].id = id as u32;
        let (kind, extent) = (treatment.layer, extent_of(&self.records[id..], treatment.layer));
        self.silhouettes.push(Silhouette { subject: front.subject, round: front.round, kind, extent });
    }

    fn assign_layers(&mut self, subjects: &Subjects, index: usize, kind: LayerKind, inputs: &Inputs) {
        let Self { silhouettes, rounds, seats, records, occupancy } = self;
        let due =
            silhouettes.iter().filter(|silhouette| silhouette.kind == kind && silhouette.round == index);
        let all = due.clone().fold(LineExtent::NOTHING, |all, one| all.joined(one.extent));
        let fades = |one: &&Silhouette| {
            kind == LayerKind::SeeThrough && subjects.all[one.subject as usize].opacity < 1.0
        };
        let (round, mut layers) = (&mut rounds[index], [None; LAYERS_OF_A_KIND]);
        occupancy.clear();
        for silhouette in due.clone().filter(fades).chain(due.filter(|one| !fades(one))) {
            let figure = &subjects.all[silhouette.subject as usize].figure;
            let choices = if fades(&silhouette) { 1 } else { LAYERS_OF_A_KIND };
            let number = match all.fits_behind(all) {
                true => 0,
                false => occupancy.place(silhouette.extent, figure.bounds, choices, &inputs.camera),
            };
            let at = *layers[number].get_or_insert_with(|| round.add_layer(kind));
            // The search by id would need an array of them. Workaround: multisampled arrays.
            round.needs.unordered |= at > 0 && inputs.is_multisampled;
            if fades(&silhouette) {
                round.fading_layer = Some(at);
            }
            let layer = &mut round.layers_mut()[at];
            layer.bounds.join(figure.bounds);
            layer.has_host_parts |= figure.any_host_drawn || figure.any_host_surface;
            let seat = &mut seats[silhouette.subject as usize][index];
            seat.layer = at as u32;
            let stack = &mut records[seat.id as usize..];
            let count = stack[0].line_count as usize;
            for line in &mut stack[..count] {
                line.layer = seat.layer;
                layer.has_pieces |= line.needs_pieces();
            }
        }
    }

    /// A character's id in one layer of a round.
    pub(super) fn id_in(
        &self,
        subjects: &Subjects,
        character: CharacterId,
        round: usize,
        layer: usize,
    ) -> Option<u32> {
        let seat = self.seats.get(subjects.roles.get(character.0 as usize)?.subject as usize)?[round];
        (seat.layer == layer as u32).then_some(seat.id)
    }
}

/// Writes the words of each subject that `part.glsl` describes, and gives it its handle. Its ids come later.
pub(super) fn write_handles(subjects: &mut Subjects, inputs: &Inputs, words: &mut Vec<u32>) {
    for subject in &mut subjects.all {
        let Subject { soft_sprites, cutoff, .. } = *subject;
        words.extend([NONE, NONE, soft_sprites, cutoff.to_bits()]);
        subject.handle = words.len() as u32;
        if subject.is_stencil {
            let (outline, figure) = (subject.first_outline(inputs), &subject.figure);
            let unit = unit_pixels(outline.unit, figure, figure.span.nearest.0, inputs);
            words.extend(stencil::style(outline, unit, inputs));
        }
    }
}

fn extent_of(stack: &[LineRecord], kind: LayerKind) -> LineExtent {
    match kind {
        LayerKind::Flat => {}
        LayerKind::SeeThrough => return LineExtent { hides_to: -1.0, shows_to: 0.0 },
        _ => return LineExtent::NOTHING,
    }
    let (shape, mut hides_to, mut shows_to) = (stack[0].flags, 0.0_f32, 0.0_f32);
    for line in stack {
        if line.is_opaque() && line.offset == [0; 2] && line.solid_to > 0.0 {
            // Rims that coincide are not worth a layer.
            hides_to = hides_to.max(line.solid_to + 1.0);
        }
        let inward = if line.flags & flag::ON_ART != 0 { line.reach[0] } else { 0.0 };
        shows_to = shows_to.max(line.outer_reach()).max(inward);
    }
    LineExtent {
        hides_to: if shape & flag::SHAPE_HIDES != 0 { hides_to } else { -1.0 },
        shows_to: if shape & flag::SHAPE_STOPS_XRAY != 0 { f32::INFINITY } else { shows_to },
    }
}
