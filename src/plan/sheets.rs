//! Keeps 2D art in order when it does not face the camera squarely.
//!
//! The middles of a rig's parts then lie at any distance. Parallel *sheets* sort by their planes instead, and
//! those in one plane by the list.

use std::ops::Range;

use glam::{Vec3A, Vec4Swizzles};

use super::{
    Camera,
    parts::{FLAT_TOLERANCE, Placed},
    records::part_flag,
};
use crate::assets::PlacedBox;

/// A sheet is at most this thick for its size, and parallel ones differ by at most this angle.
const THIN: f32 = 1e-4;
/// A character's sheets sort as one thing only if they lie within so many of their own size. A forest's do not.
const COMPACT: f32 = 5.0;
/// Foliage has as many directions as leaves, and gains nothing.
const MOST_DIRECTIONS: usize = 4;

struct Sheet {
    part: u32,
    character: u32,
    centre: Vec3A,
    normal: Vec3A,
    /// `None` for one that faces the camera exactly, of which only the distance is known.
    size: Option<f32>,
}

impl Sheet {
    fn is_along(&self, normal: Vec3A) -> bool {
        self.normal.cross(normal).length_squared() <= THIN * THIN
    }
}

/// Sheets that follow one another and lie in one plane. Sorting moves these, since a rig is one of them.
struct Plane {
    /// The least and the most of their distances from the eye to their planes.
    gaps: [f32; 2],
    sheets: Range<usize>,
}

#[derive(Default)]
pub(super) struct Sheets {
    all: Vec<Sheet>,
    planes: Vec<Plane>,
}

impl Sheets {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    /// Notes a part, in list order, if it is a sheet.
    #[inline(never)]
    pub fn offer(&mut self, part: u32, character: u32, placed: &PlacedBox) {
        let [x, y, z] = placed.half_axes;
        let size = 2.0 * placed.half_size().length();
        let is_thin = |axis: Vec3A| axis.length_squared() <= size * size * (THIN * THIN);
        let across = if is_thin(z) {
            x.cross(y)
        } else if is_thin(y) {
            x.cross(z)
        } else if is_thin(x) {
            y.cross(z)
        } else {
            return;
        };
        if let Some(normal) = across.try_normalize() {
            self.all.push(Sheet { part, character, centre: placed.centre, normal, size: Some(size) });
        }
    }

    /// Gives the sheets the distances that they sort by.
    pub fn stack(&mut self, parts: &mut [Placed], camera: &Camera, across_characters: bool) {
        let Some(normal) = self.all.first().map(|sheet| sheet.normal) else { return };
        let only_sheets_blend = self.add_facing_parts(parts, camera);
        let Self { all, planes } = self;
        let eye = camera.eye();
        let eye = (eye.w != 0.0).then(|| eye.xyz().into());
        if across_characters && only_sheets_blend && all.iter().all(|sheet| sheet.is_along(normal)) {
            return sort_by_planes(all, planes, parts, camera, eye);
        }
        all.sort_unstable_by_key(|sheet| (sheet.character, sheet.part));
        for mut rest in all.chunk_by_mut(|a, b| a.character == b.character) {
            for _ in 0..MOST_DIRECTIONS {
                let parallel;
                (parallel, rest) = split_off_parallel(rest);
                if is_compact(parallel) {
                    sort_by_planes(parallel, planes, parts, camera, eye);
                }
            }
        }
    }

    /// Adds the flat parts that were not offered. Returns whether every blended part is now a sheet.
    fn add_facing_parts(&mut self, parts: &[Placed], camera: &Camera) -> bool {
        let (offered, mut next, mut only_sheets_blend) = (self.all.len(), 0, true);
        for (placed, part) in parts.iter().zip(0..) {
            if next < offered && self.all[next].part == part {
                next += 1;
            } else if placed.has(part_flag::FLAT) {
                let (character, normal) = (placed.character, camera.forward);
                let centre = normal * (placed.distance - camera.origin_distance);
                self.all.push(Sheet { part, character, centre, normal, size: None });
            } else {
                only_sheets_blend &= placed.writes_depth;
            }
        }
        only_sheets_blend
    }
}

/// Those parallel to the first, and the others.
fn split_off_parallel(sheets: &mut [Sheet]) -> (&mut [Sheet], &mut [Sheet]) {
    let mut count = 0;
    for index in 0..sheets.len() {
        if sheets[index].is_along(sheets[0].normal) {
            sheets.swap(count, index);
            count += 1;
        }
    }
    sheets.split_at_mut(count)
}

fn is_compact(sheets: &[Sheet]) -> bool {
    let (mut low, mut high, mut largest) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, 0.0_f32);
    for (centre, size) in sheets.iter().filter_map(|sheet| Some((sheet.centre, sheet.size?))) {
        (low, high, largest) = (low.min(centre), high.max(centre), largest.max(size));
    }
    low.distance(high) <= COMPACT * largest
}

/// Widens a least and a most value. None is NaN, so the cheaper comparisons do.
#[inline(always)]
fn spanning([low, high]: [f32; 2], value: f32) -> [f32; 2] {
    [if value < low { value } else { low }, if value > high { value } else { high }]
}

/// Sets parallel sheets at the distances where their planes cross a line through their middle.
fn sort_by_planes(
    sheets: &[Sheet],
    planes: &mut Vec<Plane>,
    parts: &mut [Placed],
    camera: &Camera,
    eye: Option<Vec3A>,
) {
    let facing = sheets[0].normal.dot(camera.forward);
    let away = sheets[0].normal * facing.signum();
    let eye_along = eye.map(|eye| eye.dot(away));
    let gap_of = |sheet: &Sheet| {
        let along = sheet.centre.dot(away);
        eye_along.map_or(along, |eye| (along - eye).abs())
    };
    let [mut gaps, mut distances, mut scales] = [[f32::INFINITY, f32::NEG_INFINITY]; 3];
    for sheet in sheets {
        let gap = gap_of(sheet);
        gaps = spanning(gaps, gap);
        distances = spanning(distances, parts[sheet.part as usize].distance);
        scales = spanning(scales, sheet.centre.length() + sheet.size.unwrap_or(0.0) + gap.abs());
    }
    let [middle_gap, middle_distance] = [gaps, distances].map(|[low, high]| (low + high) / 2.0);
    let tolerance = FLAT_TOLERANCE * scales[1];

    planes.clear();
    for (index, sheet) in sheets.iter().enumerate() {
        let gap = gap_of(sheet);
        match planes.last_mut() {
            Some(Plane { gaps, sheets }) if gaps[0] - gap <= tolerance && gap - gaps[1] <= tolerance => {
                (*gaps, sheets.end) = (spanning(*gaps, gap), index + 1);
            }
            _ => planes.push(Plane { gaps: [gap; 2], sheets: index..index + 1 }),
        }
    }
    planes.sort_unstable_by(|a, b| a.gaps[0].total_cmp(&b.gaps[0]));
    // Each then says how far all before it reach, which is what the next must touch to be the same plane.
    for index in 1..planes.len() {
        planes[index].gaps[1] = planes[index].gaps[1].max(planes[index - 1].gaps[1]);
    }

    let mut distance = f32::NEG_INFINITY;
    for plane in planes.chunk_by(|a, b| b.gaps[0] - a.gaps[1] <= tolerance) {
        let members = plane.iter().flat_map(|piece| &sheets[piece.sheets.clone()]);
        let exact = members.clone().find(|sheet| sheet.size.is_none());
        let crossing = middle_distance + (plane[0].gaps[0] - middle_gap) * facing.abs();
        distance =
            exact.map_or(crossing, |sheet| parts[sheet.part as usize].distance).max(distance.next_up());
        members.for_each(|sheet| {
            let part = &mut parts[sheet.part as usize];
            part.distance = distance;
            if part.has(part_flag::FLAT) {
                part.reach = [distance; 2];
            }
        });
    }
}
