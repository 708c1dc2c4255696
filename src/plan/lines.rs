//! Numbers the distance lines from the front, and gives each silhouette its mask.

use bytemuck::Zeroable;

use super::{
    Inputs, NONE,
    masks::{BLOCKER_SLOT, LineExtent, MASKS_OF_A_KIND, Mask, MaskKind, Occupancy},
    order::Layer,
    parts::Placed,
    pictures::Pictures,
    records::{LineRecord, line_flag as flag, part_flag},
    stencil,
    style::{Treatment, unit_pixels},
    subjects::{MAIN_ROUND, Stroke, Subjects},
    veils,
};
use crate::{Bounds, CharacterId, Result, error::at_most, limits};

/// A subject's words, just before its handle: its id in each round and among the blockers, then its cutoff.
/// `distance_mask.vert` reads them.
const SUBJECT_WORDS: usize = 4;
/// With more host-drawn parts than this, the bounds of all stand in for those of each.
const MOST_BOXES: usize = 64;

/// The distance lines that are searched for together, and what they ask of the search.
#[derive(Default)]
pub(crate) struct SearchPlan {
    /// Those in use come first, in the order of their kinds. The rest are kept for their memory.
    masks: Vec<Mask>,
    mask_count: usize,
    pub needs: Needs,
}

/// The cheapest kernel that can find a round's lines.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Search {
    /// Flat, opaque lines, whose ids are their order.
    ById,
    /// Surfaces alone, with none of the styles that take more than one distance and one depth.
    Solids,
    Full,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// How many lines may meet on a pixel.
    pub line_count: usize,
    /// The farthest that any of them reaches from a silhouette, in pixels.
    pub spread: u32,
    pub fill: bool,
    pub xray: bool,
    pub source_occlusion: bool,
    pub effects: bool,
    pub surfaces: bool,
    pub folds: bool,
    pub fades: bool,
    pub veils: bool,
    pub bare_veils: bool,
    tapers: bool,
    flat_masks: bool,
    translucency: bool,
    /// Whether the order of ids is not enough, for any other reason.
    unordered: bool,
}

impl Needs {
    pub(super) fn include(&mut self, line: &LineRecord) {
        let hidden_alpha = line.hidden_color[3];
        self.line_count += 1 + usize::from(line.has_xray());
        self.spread = self.spread.max(line.spread);
        self.fill |= line.flags & flag::FILL != 0;
        self.xray |= line.has_xray();
        self.source_occlusion |=
            line.flags & (flag::IGNORES_SCENERY | flag::OVERLAY) == flag::IGNORES_SCENERY;
        self.folds |= line.inner > 0.0;
        self.fades |= line.opacity < 1.0;
        self.tapers |= line.flags & flag::TAPERS != 0;
        self.effects |= line.effect != 0;
        self.translucency |=
            !line.is_opaque() && line.color[3] > 0.0 || hidden_alpha > 0.0 && hidden_alpha < 1.0;
        self.unordered |= line.flags & flag::SHAPE_HIDES == 0;
    }

    pub(super) fn include_unordered(&mut self) {
        self.unordered = true;
    }

    /// Whether more lines can show on a pixel than its two layers hold.
    pub fn tail(&self) -> bool {
        self.translucency && self.line_count > 2
    }

    pub fn search(&self) -> Search {
        if self.xray || self.fades || self.veils || self.folds || self.tapers || self.tail() {
            Search::Full
        } else if self.surfaces && !self.flat_masks {
            Search::Solids
        } else if self.surfaces || self.effects || self.unordered {
            Search::Full
        } else {
            Search::ById
        }
    }

    pub fn sorts_by_pixel(&self) -> bool {
        self.search() != Search::ById
    }
}

impl SearchPlan {
    pub fn masks(&self) -> &[Mask] {
        &self.masks[..self.mask_count]
    }

    pub(super) fn masks_mut(&mut self) -> &mut [Mask] {
        &mut self.masks[..self.mask_count]
    }

    pub(super) fn mask_of_kind(&mut self, kind: MaskKind) -> Option<&mut Mask> {
        self.masks_mut().iter_mut().find(|mask| mask.kind == kind)
    }

    /// Adds a mask, of no earlier kind than the last.
    pub(super) fn add_mask(&mut self, kind: MaskKind) -> usize {
        if self.mask_count == self.masks.len() {
            self.masks.push(Mask {
                kind,
                items: Default::default(),
                bounds: Bounds::EMPTY,
                has_host_parts: false,
            });
        }
        let mask = &mut self.masks[self.mask_count];
        (mask.kind, mask.bounds, mask.has_host_parts) = (kind, Bounds::EMPTY, false);
        mask.items.clear();
        self.needs.surfaces |= kind != MaskKind::Flat && kind.casts_lines();
        self.needs.veils |= kind == MaskKind::WithVeils;
        self.needs.bare_veils |= kind == MaskKind::BareVeils;
        self.needs.flat_masks |= kind == MaskKind::Flat;
        self.mask_count += 1;
        self.mask_count - 1
    }
}

/// Where one of a subject's silhouettes is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct MaskEntry {
    pub id: u32,
    pub mask: u32,
    /// Whether it is also in the mask with the veils, or in a blocker's place in that of the bare ones.
    pub is_among_veils: bool,
}

const NO_ENTRY: MaskEntry = MaskEntry { id: NONE, mask: NONE, is_among_veils: false };

struct Silhouette {
    subject: u32,
    slot: usize,
    kind: MaskKind,
    extent: LineExtent,
}

#[derive(Default)]
pub(crate) struct Lines {
    /// By id: front to back. One for each blocker follows them.
    pub records: Vec<LineRecord>,
    /// `boxes` in the kernels.
    pub boxes: Vec<[f32; 4]>,
    pub rounds: [SearchPlan; 2],
    /// By subject: in each round, and among the blockers.
    pub(super) mask_entries: Vec<[MaskEntry; 3]>,
    silhouettes: Vec<Silhouette>,
    occupancy: Occupancy,
}

/// What the lines are made from, once every depth is known.
#[derive(Clone, Copy)]
pub(super) struct Sorted<'a> {
    pub layers: &'a [Layer],
    pub parts: &'a [Placed],
    pub pictures: &'a Pictures,
}

impl Lines {
    /// Also writes each subject's words, and gives it its handle.
    pub(super) fn number(
        &mut self,
        subjects: &mut Subjects,
        sorted: Sorted,
        inputs: &Inputs,
        words: &mut Vec<u32>,
    ) -> Result<()> {
        self.records.clear();
        self.boxes.clear();
        self.silhouettes.clear();
        self.mask_entries.clear();
        self.mask_entries.resize(subjects.all.len(), [NO_ENTRY; 3]);
        self.rounds.iter_mut().for_each(|round| (round.mask_count, round.needs) = (0, Needs::default()));
        write_handles(subjects, inputs, words);

        // The stroke that would come next in each round, if stacks stayed together.
        let mut last_subjects = [NONE; 2];
        for stroke in
            sorted.layers.iter().rev().filter_map(|layer| subjects.strokes.get(layer.stroke as usize))
        {
            let subject = &subjects.all[stroke.subject as usize];
            let is_next =
                std::mem::replace(&mut last_subjects[stroke.round], stroke.subject) == stroke.subject;
            if self.mask_entries[stroke.subject as usize][stroke.round] == NO_ENTRY {
                if let Some(treatment) = Treatment::of(subjects, subject, stroke.round, inputs) {
                    self.add_silhouette(subjects, stroke, treatment.mask, sorted, inputs);
                }
            } else if !is_next {
                self.rounds[stroke.round].needs.include_unordered();
            }
        }
        for (subject, index) in subjects.all.iter().zip(0..) {
            let is_bare_veil = veils::can_be_bare(subject, inputs)
                && self.mask_entries[index as usize][MAIN_ROUND] == NO_ENTRY;
            if (subject.blocks_xray || is_bare_veil) && !subject.figure.span.is_empty() {
                self.add_blocker(subjects, index, sorted, inputs);
            }
        }
        at_most("the number of distance lines", self.records.len() as u64, limits::DISTANCE_LINES as u64)?;
        for (subject, mask_entries) in subjects.all.iter().zip(&self.mask_entries) {
            let own = &mut words[subject.handle as usize - SUBJECT_WORDS..];
            own.iter_mut().zip(mask_entries).for_each(|(word, entry)| *word = entry.id);
        }
        Ok(())
    }

    fn add_silhouette(
        &mut self,
        subjects: &Subjects,
        front: &Stroke,
        kind: MaskKind,
        sorted: Sorted,
        inputs: &Inputs,
    ) {
        let subject = &subjects.all[front.subject as usize];
        let id = self.records.len();
        let shared = self.shared_fields(subjects, front.subject, kind, sorted, inputs);
        let needs = &mut self.rounds[front.round].needs;
        let family = subjects.all[subject.family as usize].handle;
        for stroke in
            subjects.strokes[subject.strokes.clone()].iter().filter(|stroke| stroke.round == front.round)
        {
            let LineRecord { art_depth, first_box, subject, .. } = shared;
            let record = LineRecord {
                art_depth,
                first_box,
                subject,
                family,
                front_depth: front.record.depth,
                ..stroke.record
            };
            needs.include(&record);
            if self.records[id..]
                .last()
                .is_some_and(|before| inputs.camera.farness(record.depth - before.depth) < 0.0)
            {
                needs.include_unordered();
            }
            self.records.push(record);
        }
        self.mask_entries[front.subject as usize][front.round].id = id as u32;
        self.silhouettes.push(Silhouette {
            subject: front.subject,
            slot: front.round,
            kind,
            extent: extent_of(&self.records[id..], kind),
        });
    }

    fn add_blocker(&mut self, subjects: &Subjects, index: u32, sorted: Sorted, inputs: &Inputs) {
        let subject = &subjects.all[index as usize];
        let kind = if subject.figure.any_host_drawn {
            MaskKind::BoundedBlockers
        } else {
            MaskKind::RenderedBlockers
        };
        let flags = if subject.figure.has_depth { flag::SHAPE_HAS_DEPTH } else { 0 };
        self.mask_entries[index as usize][BLOCKER_SLOT].id = self.records.len() as u32;
        let record = LineRecord {
            flags,
            opacity: subject.opacity,
            ..self.shared_fields(subjects, index, kind, sorted, inputs)
        };
        self.records.push(record);
        if subject.blocks_xray {
            self.silhouettes.push(Silhouette {
                subject: index,
                slot: BLOCKER_SLOT,
                kind,
                extent: LineExtent::NOTHING,
            });
        }
    }

    /// A record with what a subject's art decides, and nothing else.
    fn shared_fields(
        &mut self,
        subjects: &Subjects,
        index: u32,
        kind: MaskKind,
        sorted: Sorted,
        inputs: &Inputs,
    ) -> LineRecord {
        let subject = &subjects.all[index as usize];
        let (distance, nearest) = subject.figure.span.nearest;
        let nearest = &sorted.parts[nearest as usize];
        let art_depth =
            if nearest.has(part_flag::FLAT) { nearest.depth } else { inputs.camera.depth_at(distance) };
        let first_box = self.boxes.len() as u32;
        if subject.opacity < 1.0 || matches!(kind, MaskKind::Bounded | MaskKind::BoundedBlockers) {
            let [start, end] =
                [index, index + 1].map(|index| subjects.host_drawn.partition_point(|part| part.0 < index));
            let parts = Some(&subjects.host_drawn[start..end])
                .filter(|parts| subject.figure.all_host_drawn && parts.len() <= MOST_BOXES);
            let parts = parts.unwrap_or_default();
            let corners =
                |Bounds { min, max }| [min, max].map(|corner| corner.extend(parts.len() as f32).to_array());
            self.boxes.extend(corners(subject.figure.bounds));
            self.boxes.extend(sorted.pictures.boxes_of(nearest.character));
            self.boxes.extend(parts.iter().flat_map(|&(_, bounds)| corners(bounds)));
        }
        LineRecord {
            art_depth: art_depth.clamp(0.0, 1.0),
            first_box,
            subject: subject.handle,
            ..LineRecord::zeroed()
        }
    }

    /// Gives every silhouette a mask of these kinds.
    pub(super) fn assign_masks(&mut self, subjects: &Subjects, kinds: &[MaskKind], inputs: &Inputs) {
        let Self { silhouettes, rounds, mask_entries, records, occupancy, .. } = self;
        for (index, round) in rounds.iter_mut().enumerate() {
            for &kind in kinds {
                let is_due = |silhouette: &&Silhouette| {
                    silhouette.kind == kind
                        && silhouette.slot == if kind.casts_lines() { index } else { BLOCKER_SLOT }
                };
                if !(kind.casts_lines() || index == MAIN_ROUND && round.needs.xray) {
                    continue;
                }
                let all = silhouettes
                    .iter()
                    .filter(is_due)
                    .fold(LineExtent::NOTHING, |all, one| all.joined(one.extent));
                let mut masks = [NONE as usize; MASKS_OF_A_KIND];
                occupancy.clear();
                // A host with no depth in its mask has always drawn all its silhouettes in one call, into the first.
                let figure_of = |silhouette: &Silhouette| &subjects.all[silhouette.subject as usize].figure;
                let of_host = |wanted| {
                    silhouettes.iter().filter(is_due).filter(move |it| figure_of(it).any_host_drawn == wanted)
                };
                let in_order = !kind.has_true_depth() && of_host(true).next().is_none();
                for silhouette in of_host(true).chain(of_host(false)) {
                    let figure = figure_of(silhouette);
                    let choices = if figure.any_host_drawn { 1 } else { MASKS_OF_A_KIND };
                    let number = match all.fits_behind(all) {
                        true => 0,
                        false => occupancy.place(
                            silhouette.extent,
                            figure.bounds,
                            choices,
                            in_order,
                            &inputs.camera,
                        ),
                    };
                    if masks[number] == NONE as usize {
                        masks[number] = round.add_mask(kind);
                    }
                    round.masks[masks[number]].include(figure);
                    let entry = &mut mask_entries[silhouette.subject as usize][silhouette.slot];
                    entry.mask = masks[number] as u32;
                    let stack = &mut records[entry.id as usize..];
                    let count = stack[0].line_count as usize;
                    stack[..count].iter_mut().for_each(|line| line.mask = entry.mask);
                }
            }
        }
    }

    /// A character's id in one mask of a round.
    pub(super) fn id_in(
        &self,
        subjects: &Subjects,
        character: CharacterId,
        round: usize,
        mask: usize,
    ) -> Option<u32> {
        let role = subjects.roles.get(character.0 as usize)?;
        let kind = self.rounds[round].masks[mask].kind;
        let casts = kind.casts_lines();
        let entry = self.mask_entries.get(role.subject as usize)?[if casts { round } else { BLOCKER_SLOT }];
        let is_in_mask = entry.mask == mask as u32 || entry.is_among_veils && kind == MaskKind::WithVeils;
        (is_in_mask && (casts || role.blocks_xray)).then_some(entry.id)
    }
}

fn write_handles(subjects: &mut Subjects, inputs: &Inputs, words: &mut Vec<u32>) {
    for subject in &mut subjects.all {
        words.extend([NONE, NONE, NONE, subject.cutoff.to_bits()]);
        subject.handle = words.len() as u32;
        if subject.is_stencil {
            let (outline, figure) = (subject.first_outline(inputs), &subject.figure);
            let unit = unit_pixels(outline.unit, figure, figure.span.nearest.0, inputs);
            words.extend(stencil::style(outline, unit, inputs));
        }
    }
}

fn extent_of(stack: &[LineRecord], kind: MaskKind) -> LineExtent {
    let shape = stack[0].flags;
    let (mut hides_to, mut shows_to) = (0.0_f32, 0.0_f32);
    for line in stack {
        if line.is_opaque() && line.offset == [0; 2] && line.solid_to > 0.0 {
            // Rims that coincide are not worth a mask.
            hides_to = hides_to.max(line.solid_to + 1.0);
        }
        let inward = if line.flags & flag::ON_ART != 0 { line.reach[0] } else { 0.0 };
        shows_to = shows_to.max(line.outer_reach()).max(inward);
    }
    // A solid's hidden art casts no ordinary line. But a bounded mask orders its solids as wholes.
    if shape & flag::SHAPE_FOLLOWED != 0 {
        (hides_to, shows_to) = (f32::MAX, if kind.has_true_depth() { 0.0 } else { f32::INFINITY });
    }
    LineExtent {
        hides_to: if shape & flag::SHAPE_HIDES != 0 { hides_to } else { -1.0 },
        shows_to: if shape & flag::SHAPE_XRAYED != 0 { f32::INFINITY } else { shows_to },
    }
}
