//! Keeps 2D art in order when it does not face the camera squarely.
//!
//! The middles of a rig's parts then lie at any distance. Parallel planar parts sort by their planes instead, and
//! those in one plane by the list.

use std::ops::Range;

use glam::{Vec3A, Vec4Swizzles};

use super::{
    camera::Camera,
    placed::{FLAT_TOLERANCE, Placed},
    records::part_flag,
};
use crate::assets::PlacedBox;

/// A planar part is at most this thick for its size, and parallel ones differ by at most this angle.
const THIN: f32 = 1e-4;
/// A character's parts sort as one thing only if they lie within so many of their own size. A forest's do not.
const COMPACT: f32 = 5.0;
/// Foliage has as many directions as leaves, and gains nothing.
const MOST_DIRECTIONS: usize = 4;

struct PlanarPart {
    part: u32,
    character: u32,
    centre: Vec3A,
    normal: Vec3A,
    /// `None` for one that faces the camera exactly, of which only the distance is known.
    size: Option<f32>,
}

impl PlanarPart {
    fn is_along(&self, normal: Vec3A) -> bool {
        self.normal.cross(normal).length_squared() <= THIN * THIN
    }
}

/// Parts that follow one another and lie in one plane. Sorting moves these, since a rig is one of them.
struct Plane {
    /// The least and the most of their distances from the eye to their planes.
    gaps: [f32; 2],
    members: Range<usize>,
}

#[derive(Default)]
pub(super) struct Planes {
    all: Vec<PlanarPart>,
    planes: Vec<Plane>,
}

impl Planes {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    /// Notes a part, in list order, if it is planar.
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
            self.all.push(PlanarPart { part, character, centre: placed.centre, normal, size: Some(size) });
        }
    }

    /// Gives the planar parts the distances that they sort by.
    pub fn stack(&mut self, parts: &mut [Placed], camera: &Camera, across_characters: bool) {
        let Some(normal) = self.all.first().map(|planar| planar.normal) else { return };
        let all_blended_are_planar = self.add_facing_parts(parts, camera);
        let Self { all, planes } = self;
        let eye = camera.eye();
        let eye = (eye.w != 0.0).then(|| eye.xyz().into());
        if across_characters && all_blended_are_planar && all.iter().all(|planar| planar.is_along(normal)) {
            return sort_by_planes(all, planes, parts, camera, eye);
        }
        all.sort_unstable_by_key(|planar| (planar.character, planar.part));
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

    /// Adds the flat parts that were not offered. Returns whether every blended part is now planar.
    fn add_facing_parts(&mut self, parts: &[Placed], camera: &Camera) -> bool {
        let (offered, mut next, mut all_blended_are_planar) = (self.all.len(), 0, true);
        for (placed, part) in parts.iter().zip(0..) {
            if next < offered && self.all[next].part == part {
                next += 1;
            } else if placed.has(part_flag::FLAT) {
                let (character, normal) = (placed.character, camera.forward);
                let centre = normal * (placed.distance - camera.origin_distance);
                self.all.push(PlanarPart { part, character, centre, normal, size: None });
            } else {
                all_blended_are_planar &= placed.writes_depth;
            }
        }
        all_blended_are_planar
    }
}

/// Those parallel to the first, and the others.
fn split_off_parallel(members: &mut [PlanarPart]) -> (&mut [PlanarPart], &mut [PlanarPart]) {
    let mut count = 0;
    for index in 0..members.len() {
        if members[index].is_along(members[0].normal) {
            members.swap(count, index);
            count += 1;
        }
    }
    members.split_at_mut(count)
}

fn is_compact(members: &[PlanarPart]) -> bool {
    let (mut low, mut high, mut largest) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, 0.0_f32);
    for (centre, size) in members.iter().filter_map(|planar| Some((planar.centre, planar.size?))) {
        (low, high, largest) = (low.min(centre), high.max(centre), largest.max(size));
    }
    low.distance(high) <= COMPACT * largest
}

/// Widens a least and a most value. None is NaN, so the cheaper comparisons do.
#[inline(always)]
fn spanning([low, high]: [f32; 2], value: f32) -> [f32; 2] {
    [if value < low { value } else { low }, if value > high { value } else { high }]
}

/// Sets parallel planar parts at the distances where their planes cross a line through their middle.
fn sort_by_planes(
    members: &[PlanarPart],
    planes: &mut Vec<Plane>,
    parts: &mut [Placed],
    camera: &Camera,
    eye: Option<Vec3A>,
) {
    let facing = members[0].normal.dot(camera.forward);
    let away = members[0].normal * facing.signum();
    let eye_along = eye.map(|eye| eye.dot(away));
    let gap_of = |planar: &PlanarPart| {
        let along = planar.centre.dot(away);
        eye_along.map_or(along, |eye| (along - eye).abs())
    };
    let [mut gaps, mut distances, mut scales] = [[f32::INFINITY, f32::NEG_INFINITY]; 3];
    for planar in members {
        let gap = gap_of(planar);
        gaps = spanning(gaps, gap);
        distances = spanning(distances, parts[planar.part as usize].distance);
        scales = spanning(scales, planar.centre.length() + planar.size.unwrap_or(0.0) + gap.abs());
    }
    let [middle_gap, middle_distance] = [gaps, distances].map(|[low, high]| (low + high) / 2.0);
    let tolerance = FLAT_TOLERANCE * scales[1];

    planes.clear();
    for (index, planar) in members.iter().enumerate() {
        let gap = gap_of(planar);
        match planes.last_mut() {
            Some(Plane { gaps, members }) if gaps[0] - gap <= tolerance && gap - gaps[1] <= tolerance => {
                (*gaps, members.end) = (spanning(*gaps, gap), index + 1);
            }
            _ => planes.push(Plane { gaps: [gap; 2], members: index..index + 1 }),
        }
    }
    planes.sort_unstable_by(|a, b| a.gaps[0].total_cmp(&b.gaps[0]));
    // Each then says how far all before it reach, which is what the next must touch to be the same plane.
    for index in 1..planes.len() {
        planes[index].gaps[1] = planes[index].gaps[1].max(planes[index - 1].gaps[1]);
    }

    let mut distance = f32::NEG_INFINITY;
    for plane in planes.chunk_by(|a, b| b.gaps[0] - a.gaps[1] <= tolerance) {
        let in_plane = plane.iter().flat_map(|piece| &members[piece.members.clone()]);
        let exact = in_plane.clone().find(|planar| planar.size.is_none());
        let crossing = middle_distance + (plane[0].gaps[0] - middle_gap) * facing.abs();
        distance =
            exact.map_or(crossing, |planar| parts[planar.part as usize].distance).max(distance.next_up());
        in_plane.for_each(|planar| {
            let part = &mut parts[planar.part as usize];
            part.distance = distance;
            if part.has(part_flag::FLAT) {
                part.reach = [distance; 2];
            }
        });
    }
}
