//! A *veil* is a fading solid. Where it meets solids with lines, those differ between the frame with it and the frame
//! without it. Their own masks give the second, and one more mask gives the first. See `veils.glsl`.

use glam::Vec2;

use super::{
    Inputs, NONE,
    camera::meet,
    lines::{Lines, MaskEntry},
    masks::{BLOCKER_SLOT, MaskKind},
    records::line_flag as flag,
    subjects::{MAIN_ROUND, Subject, Subjects},
};
use crate::Art;

/// A silhouette's edge is fitted to the pixels this near it.
const MARGIN: f32 = 4.0;
const NOWHERE: [Vec2; 2] = [Vec2::INFINITY, Vec2::NEG_INFINITY];

/// Whether a subject is a veil even if it has no distance line.
pub(super) fn can_be_bare(subject: &Subject, inputs: &Inputs) -> bool {
    let figure = &subject.figure;
    let is_ours =
        inputs.art == Art::Ours && subject.has_art && !figure.any_host_drawn && !figure.any_host_surface;
    subject.opacity < 1.0 && is_ours && figure.any_opaque && figure.has_depth
}

fn joined(a: [Vec2; 2], b: [Vec2; 2]) -> [Vec2; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

pub(super) fn add_masks(lines: &mut Lines, subjects: &Subjects, inputs: &Inputs) {
    let Lines { records, rounds: [round, _], mask_entries, .. } = lines;
    if !round.needs.surfaces || subjects.all.iter().all(|subject| subject.opacity == 1.0) {
        return;
    }
    // Which of a subject's entries could be among the veils, and the corners round all that it changes.
    let candidate = |subject: &Subject, entries: &[MaskEntry; 3]| {
        let (slot, spread) = match records.get(entries[MAIN_ROUND].id as usize) {
            Some(line) => {
                let hides = subject.has_art && !subject.figure.any_glass;
                let is_rendered = round.masks()[line.mask as usize].kind == MaskKind::Rendered;
                (hides && is_rendered && line.flags & flag::SHAPE_FOLLOWED != 0)
                    .then_some((MAIN_ROUND, line.spread))
            }
            None => (can_be_bare(subject, inputs) && entries[BLOCKER_SLOT].id != NONE)
                .then_some((BLOCKER_SLOT, 0)),
        }?;
        let ([low, high], reach) =
            (inputs.camera.screen_bounds(subject.figure.bounds), spread as f32 + MARGIN);
        Some((slot, [low - reach, high + reach]))
    };
    let fading = subjects.all.iter().zip(&*mask_entries).filter(|(subject, _)| subject.opacity < 1.0);
    let veiled = fading
        .filter_map(|(subject, entries)| candidate(subject, entries))
        .fold(NOWHERE, |all, one| joined(all, one.1));
    let mut counts = [0; 3];
    for (subject, entries) in subjects.all.iter().zip(&mut *mask_entries) {
        if let Some((slot, _)) = candidate(subject, entries).filter(|&(_, corners)| meet(corners, veiled)) {
            entries[slot].is_among_veils = true;
            counts[slot] += 1;
        }
    }
    if counts[MAIN_ROUND] == 0 || counts[MAIN_ROUND] + counts[BLOCKER_SLOT] < 2 {
        return mask_entries.as_flattened_mut().iter_mut().for_each(|entry| entry.is_among_veils = false);
    }

    for (slot, kind) in [(MAIN_ROUND, MaskKind::WithVeils), (BLOCKER_SLOT, MaskKind::BareVeils)] {
        if counts[slot] == 0 {
            continue;
        }
        let index = round.add_mask(kind);
        for (subject, entries) in
            subjects.all.iter().zip(&*mask_entries).filter(|(_, entries)| entries[slot].is_among_veils)
        {
            round.masks_mut()[index].include(&subject.figure);
            let stack = &mut records[entries[slot].id as usize..];
            let count = stack[0].line_count as usize;
            stack[..count].iter_mut().for_each(|line| line.flags |= flag::SHAPE_AMONG_VEILS);
        }
    }
}
