//! Keeps 2D art in order when it does not face the camera squarely.
//!
//! The middles of a rig's parts then lie at any distance. Parallel *sheets* sort by their planes instead, and
//! those in one plane by the list.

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
    /// From the eye to its plane.
    gap: f32,
}

impl Sheet {
    fn is_along(&self, normal: Vec3A) -> bool {
        self.normal.cross(normal).length_squared() <= THIN * THIN
    }
}

#[derive(Default)]
pub(super) struct Sheets(Vec<Sheet>);

impl Sheets {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes a part, in list order, if it is a sheet.
    #[inline(never)]
    pub fn offer(&mut self, part: u32, character: u32, placed: &PlacedBox) {
        let [x, y, z] = placed.half_axes;
        let size = 2.0 * placed.half_size().length();
        let sides = [(x, y, z), (x, z, y), (y, z, x)].into_iter().find(|side| side.2.length() <= size * THIN);
        if let Some(normal) = sides.and_then(|(a, b, _)| a.cross(b).try_normalize()) {
            self.0.push(Sheet { part, character, centre: placed.centre, normal, size: Some(size), gap: 0.0 });
        }
    }

    /// Gives the sheets the distances that they sort by.
    pub fn stack(&mut self, parts: &mut [Placed], camera: &Camera, across_characters: bool) {
        let Some(normal) = self.0.first().map(|sheet| sheet.normal) else { return };
        let only_sheets_blend = self.add_facing_parts(parts, camera);
        let eye = camera.eye();
        let eye = (eye.w != 0.0).then(|| eye.xyz().into());
        if across_characters && only_sheets_blend && self.0.iter().all(|sheet| sheet.is_along(normal)) {
            return sort_by_planes(&mut self.0, parts, camera, eye);
        }
        self.0.sort_unstable_by_key(|sheet| (sheet.character, sheet.part));
        for mut rest in self.0.chunk_by_mut(|a, b| a.character == b.character) {
            for _ in 0..MOST_DIRECTIONS {
                let parallel;
                (parallel, rest) = split_off_parallel(rest);
                if is_compact(parallel) {
                    sort_by_planes(parallel, parts, camera, eye);
                }
            }
        }
    }

    /// Adds the flat parts that were not offered. Returns whether every blended part is now a sheet.
    fn add_facing_parts(&mut self, parts: &[Placed], camera: &Camera) -> bool {
        let (offered, mut next, mut only_sheets_blend) = (self.0.len(), 0, true);
        for (placed, part) in parts.iter().zip(0..) {
            if next < offered && self.0[next].part == part {
                next += 1;
            } else if placed.has(part_flag::FLAT) {
                let (character, normal) = (placed.character, camera.forward);
                let centre = normal * (placed.distance - camera.origin_distance);
                self.0.push(Sheet { part, character, centre, normal, size: None, gap: 0.0 });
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

fn middle(values: impl Iterator<Item = f32>) -> f32 {
    let (low, high) = values
        .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
    (low + high) / 2.0
}

/// Sets parallel sheets at the distances where their planes cross a line through their middle.
fn sort_by_planes(sheets: &mut [Sheet], parts: &mut [Placed], camera: &Camera, eye: Option<Vec3A>) {
    let facing = sheets[0].normal.dot(camera.forward);
    let away = sheets[0].normal * facing.signum();
    let mut scale = 0.0_f32;
    for sheet in sheets.iter_mut() {
        let along = sheet.centre.dot(away);
        sheet.gap = eye.map_or(along, |eye| (along - eye.dot(away)).abs());
        scale = scale.max(sheet.centre.length() + sheet.size.unwrap_or(0.0) + sheet.gap.abs());
    }
    let middle_gap = middle(sheets.iter().map(|sheet| sheet.gap));
    let middle_distance = middle(sheets.iter().map(|sheet| parts[sheet.part as usize].distance));
    sheets.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
    let mut distance = f32::NEG_INFINITY;
    for plane in sheets.chunk_by(|a, b| b.gap - a.gap <= FLAT_TOLERANCE * scale) {
        let exact = plane.iter().find(|sheet| sheet.size.is_none());
        let crossing = middle_distance + (plane[0].gap - middle_gap) * facing.abs();
        distance =
            exact.map_or(crossing, |sheet| parts[sheet.part as usize].distance).max(distance.next_up());
        for sheet in plane {
            let part = &mut parts[sheet.part as usize];
            part.distance = distance;
            if part.has(part_flag::FLAT) {
                part.reach = [distance; 2];
            }
        }
    }
}
