//! Packs textures into one image, so that a pass over all of them is one draw.
//!
//! Every mip level is a rectangle of its own, so none can bleed into another texture. Each has a border of
//! texels from its far side, which makes a repeating texture seamless; the shader clamps the others. A tall texture
//! lies on its side, or one tall strip and one wide one would need a whole square.
//!
//! A new texture takes the room that one of its size has just left, or goes below the others. When one does not fit,
//! or most of the image is idle, all are packed again into an image that just holds them, and the GPU copies each there.

use std::cmp::Reverse;

use super::{
    mipmap::{Texel, level_size},
    skyline::Skyline,
};

const SMALLEST_SIDE: u32 = 256;
const LARGEST_SIDE: u32 = 8192;
/// An atlas of no more texels is not worth shrinking.
const SMALL_AREA: u64 = 1 << 19;

/// A texture's rectangle, with all its levels.
pub(crate) struct Room {
    pub extent: [u32; 2],
    /// The corner that it has in the image that the GPU holds, once it is uploaded.
    pub uploaded: Option<[u32; 2]>,
    /// `None` until the atlas has found it a place.
    pub corner: Option<[u32; 2]>,
    /// Of level 0.
    texels: u64,
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// A size as it lies in the atlas.
pub(crate) fn lying([width, height]: [u32; 2]) -> [u32; 2] {
    [width.max(height), width.min(height)]
}

/// Where a level lies from level 0, for a `lying` size: in a row below it, which doubles up from level 3 where there
/// is room. `levelOrigin` in `levels.glsl` is its twin.
pub(crate) fn level_origin([width, height]: [u32; 2], level: u32) -> [u32; 2] {
    let along = |level: u32| width - (width >> (level - 1)) + 2 * (level - 1);
    match level {
        0 => [0, 0],
        3.. if height >= 16 => [along(level) - along(3) + along(2), height + (height >> 2) + 4],
        _ => [along(level), height + 2],
    }
}

/// The border is clear on an axis where the texture `is_cropped`.
pub(crate) fn with_border(texels: &[Texel], [width, height]: [u32; 2], is_cropped: [bool; 2]) -> Vec<Texel> {
    let (width, last) = (width as usize, height as usize - 1);
    let mut bordered = Vec::with_capacity((width + 2) * (last + 3));
    let [above, below] = [last, 0].map(|y| (!is_cropped[1]).then_some(y));
    for y in [above].into_iter().chain((0..=last).map(Some)).chain([below]) {
        let Some(row) = y.map(|y| &texels[y * width..][..width]) else {
            bordered.resize(bordered.len() + width + 2, [0; 4]);
            continue;
        };
        let [left, right] = if is_cropped[0] { [[0; 4]; 2] } else { [row[width - 1], row[0]] };
        bordered.push(left);
        bordered.extend_from_slice(row);
        bordered.push(right);
    }
    bordered
}

pub(crate) fn transposed<T: Copy>(texels: &[T], width: u32) -> Vec<T> {
    let mut columns = Vec::with_capacity(texels.len());
    (0..width as usize).for_each(|x| columns.extend(texels.iter().skip(x).step_by(width as usize)));
    columns
}

impl Room {
    pub fn with_all_levels(size: [u32; 2]) -> Self {
        Self::new(size, lying(size)[0].ilog2() + 1)
    }

    pub fn new(size: [u32; 2], levels: u32) -> Self {
        let size = lying(size);
        let end = |level, axis: usize| level_origin(size, level)[axis] + level_size(size, level)[axis] + 2;
        let extent = [0, 1].map(|axis| (0..levels).map(|level| end(level, axis)).max().unwrap_or(0));
        Self { extent, uploaded: None, corner: None, texels: area(size) }
    }
}

pub(crate) struct Atlas {
    skyline: Skyline,
    /// Rooms whose textures have gone since the last arrangement.
    vacant: Vec<Room>,
    largest_side: u32,
    /// What the rooms covered when they were last packed.
    packed_area: u64,
}

impl Atlas {
    pub fn new(largest_image_side: u32) -> Self {
        Self {
            skyline: Skyline::new([SMALLEST_SIDE; 2]),
            vacant: Vec::new(),
            largest_side: largest_image_side.min(LARGEST_SIDE),
            packed_area: 0,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.skyline.size
    }

    pub fn free(&mut self, room: Room) {
        self.vacant.extend(room.corner.is_some().then_some(room));
    }

    /// Takes every room, and may move any. Those that are left without a place do not fit in the largest image.
    pub fn arrange(&mut self, mut rooms: Vec<&mut Room>) {
        rooms.sort_by_key(|room| Reverse([room.extent[1], room.extent[0]]));
        if !self.add_new(&mut rooms) && !self.pack(&mut rooms) {
            self.skyline.resize([self.largest_side; 2]);
            self.add_new(&mut rooms);
            self.skyline.resize(self.skyline.used.map(|side| side.max(SMALLEST_SIDE)));
            self.packed_area = area(self.size());
            rooms.retain(|room| room.corner.is_some());
        }
        // With its field, a texel of the atlas has 5 bytes, and three times a texel of art is 12.
        let texels: u64 = rooms.iter().map(|room| room.texels).sum();
        let is_too_large = area(self.size()) > SMALL_AREA + texels * 12 / 5;
        if is_too_large && covered(&rooms) < self.packed_area - self.packed_area / 32 {
            self.pack(&mut rooms);
        }
        self.vacant = Vec::new();
    }

    /// Whether all have a place.
    fn add_new(&mut self, rooms: &mut [&mut Room]) -> bool {
        for room in rooms.iter_mut().filter(|room| room.corner.is_none()) {
            room.corner = match self.vacant.iter().rposition(|vacant| vacant.extent == room.extent) {
                Some(index) => self.vacant.swap_remove(index).corner,
                None => self.skyline.place(room.extent),
            };
        }
        rooms.iter().all(|room| room.corner.is_some())
    }

    /// Tries a few widths, and keeps the best. Changes nothing if no image holds the rooms.
    fn pack(&mut self, rooms: &mut [&mut Room]) -> bool {
        let (covered, largest) = (covered(rooms), self.largest_side);
        let widest = rooms.iter().map(|room| room.extent[0]).fold(SMALLEST_SIDE, u32::max);
        // Many small rooms fit a square, and a few large ones a row.
        let rows = rooms.iter().take(6).scan(0, |sum, room| {
            *sum += room.extent[0];
            Some(*sum)
        });
        let widths = [covered.isqrt() as u32, widest, largest].into_iter().chain(rows);
        let packings = widths.filter_map(|width| {
            let mut skyline = Skyline::new([width.max(widest).min(largest), largest]);
            let corners: Option<Vec<_>> = rooms.iter().map(|room| skyline.place(room.extent)).collect();
            // The spare eighth lets the next textures in without another copy.
            let [width, height] = skyline.used;
            skyline.resize([width, height + height / 8].map(|side| side.clamp(SMALLEST_SIDE, largest)));
            Some((skyline, corners?))
        });
        // A driver pads each side.
        let best = packings.min_by_key(|(skyline, _)| area(skyline.size.map(|side| side + 64)));
        let Some((skyline, corners)) = best else { return false };
        rooms.iter_mut().zip(corners).for_each(|(room, corner)| room.corner = Some(corner));
        (self.skyline, self.packed_area) = (skyline, covered);
        true
    }
}

fn covered(rooms: &[&mut Room]) -> u64 {
    rooms.iter().map(|room| area(room.extent)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap([corner, extent]: [[u32; 2]; 2], [other, its_extent]: [[u32; 2]; 2]) -> bool {
        (0..2).all(|axis| {
            corner[axis] < other[axis] + its_extent[axis] && other[axis] < corner[axis] + extent[axis]
        })
    }

    fn levels(size: [u32; 2]) -> u32 {
        lying(size)[0].ilog2() + 1
    }

    #[test]
    fn levels_and_their_borders_never_overlap() {
        let sides = || (1..70).chain([255, 1023, 1025, 2047, 2048]);
        for size in sides().flat_map(|width| sides().map(move |height| lying([width, height]))) {
            let place = |level| [level_origin(size, level), level_size(size, level).map(|side| side + 2)];
            for level in 0..levels(size) {
                assert!(
                    (0..level).all(|finer| !overlap(place(level), place(finer))),
                    "{size:?} at level {level}"
                );
            }
        }
    }

    /// The bound in `docs/performance.md`.
    fn assert_follows(atlas: &mut Atlas, art: &mut [([u32; 2], Room)], what: &str) {
        atlas.arrange(art.iter_mut().map(|(_, room)| room).collect());
        let counted = |side| if side < 16 { side + 4 } else { side };
        let bytes: u64 = art.iter().map(|(size, _)| 4 * area(size.map(counted))).sum();
        let held = 5 * area(atlas.size());
        let places = || Vec::from_iter(art.iter().take(12).map(|(_, room)| (room.extent, room.corner)));
        assert!(
            held <= 3 * bytes + (8 << 20),
            "{what}: {:?} for {bytes} bytes in {:?}",
            atlas.size(),
            places()
        );
        let placed = Vec::from_iter(art.iter().map(|(_, room)| [room.corner.expect(what), room.extent]));
        for (index, &[corner, extent]) in placed.iter().enumerate().step_by(placed.len() / 300 + 1) {
            assert!((0..2).all(|axis| corner[axis] + extent[axis] <= atlas.size()[axis]), "{what}");
            assert!(!placed[..index].iter().any(|&other| overlap([corner, extent], other)), "{what}");
        }
    }

    #[test]
    fn any_mix_takes_at_most_three_times_its_texels_as_it_comes_and_goes() {
        type Side = fn(&mut fastrand::Rng) -> u32;
        let (tiny, icon, near_limit): (Side, Side, Side) = (|r| r.u32(1..16), |_| 16, |r| r.u32(2040..=2048));
        let (odd, any): (Side, Side) = (|r| r.u32(8..150) * 2 + 1, |r| r.u32(1..=2048));
        let (any_scale, past_half): (Side, Side) = (|r| 2048_f32.powf(r.f32()) as u32, |r| r.u32(1025..1030));
        let mixes = [
            ("tiny", tiny, tiny, 20_000),
            ("icons", icon, icon, 40_000),
            ("thin", near_limit, tiny, 600),
            ("odd", odd, odd, 900),
            ("near the limit", near_limit, near_limit, 6),
            ("past a power of two", past_half, past_half, 20),
            ("large", any, any, 10),
            ("every scale", any_scale, any_scale, 300),
        ];
        for (what, across, down, count) in mixes {
            for seed in 0..(4000 / count).max(1) {
                let (mut random, mut atlas, mut art) =
                    (fastrand::Rng::with_seed(seed), Atlas::new(16384), Vec::new());
                let batches = count.min(10);
                for _ in 0..batches {
                    for _ in 0..count / batches {
                        let mut size = [across(&mut random), down(&mut random)];
                        size.rotate_left(random.usize(..2));
                        art.push((size, Room::with_all_levels(size)));
                    }
                    assert_follows(&mut atlas, &mut art, what);
                }
                while !art.is_empty() {
                    for _ in 0..art.len().div_ceil(4) {
                        atlas.free(art.swap_remove(random.usize(..art.len())).1);
                    }
                    assert_follows(&mut atlas, &mut art, what);
                }
            }
        }
    }

    #[test]
    fn a_full_atlas_keeps_what_it_has_and_turns_the_rest_away() {
        let (mut atlas, mut rooms) = (Atlas::new(4096), Vec::new());
        for count in 1..20 {
            rooms.push(Room::new([1000; 2], 10));
            atlas.arrange(rooms.iter_mut().collect());
            assert!(rooms[..rooms.len() - 1].iter().all(|room| room.corner.is_some()));
            rooms.retain(|room| room.corner.is_some());
            assert_eq!(rooms.len(), count.min(8));
        }
    }
}
