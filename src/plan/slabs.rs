//! Makes room in depth for each character that has a `layer`, so that nothing else passes through it.
//!
//! Such a character gets a *slab* as thick as itself. All that is behind moves back by as much, in depth alone,
//! and the camera's range grows to match.

use glam::Vec3A;

use super::{
    camera::Camera,
    inputs::Inputs,
    placed::{Placed, sort_key},
    records::part_flag,
};
use crate::{Art, Result, error::require};

/// The space on each side of a slab is at most this share of the range: room for lines, and for ties outside.
const MARGIN: f32 = 1.0 / 2048.0;

pub(super) struct Slab {
    /// Of its character's `layer`.
    distance: f32,
    /// Whether that is in view, which then holds for every part.
    pub in_view: bool,
    /// Where a flat part at that distance would sort. `None` while it has no part.
    place: Option<u64>,
    reach: [f32; 2],
    shift: f32,
    /// The thickness of this slab and all in front of it.
    total: f32,
}

#[derive(Default)]
pub(super) struct Slabs {
    all: Vec<Slab>,
    /// Indices into `all`. It ends with the last character that has a slab.
    of_character: Vec<Option<usize>>,
    front_to_back: Vec<usize>,
}

impl Slabs {
    /// Starts a slab for each `layer`, in a view whose depth is ours to rearrange.
    pub fn collect(&mut self, inputs: &Inputs) -> Result<()> {
        self.all.clear();
        self.of_character.clear();
        let camera = &inputs.camera;
        let is_ours = inputs.art == Art::Ours && !inputs.has_host_depth && !inputs.has_ids;
        let applies = is_ours && !camera.is_perspective() && camera.depth_slope != 0.0;
        for (index, character) in inputs.list.characters.iter().enumerate() {
            let Some(point) = character.layer.map(Vec3A::from) else { continue };
            require(point.is_finite(), || {
                format!("a character's layer is not finite: {:?}", character.layer)
            })?;
            if applies {
                let distance = camera.distance_of(point);
                self.of_character.resize(index, None);
                self.of_character.push(Some(self.all.len()));
                self.all.push(Slab {
                    distance,
                    in_view: (0.0..=1.0).contains(&camera.depth_at(distance)),
                    place: None,
                    reach: [f32::INFINITY, f32::NEG_INFINITY],
                    shift: 0.0,
                    total: 0.0,
                });
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    fn index_of(&self, character: u32) -> Option<usize> {
        *self.of_character.get(character as usize)?
    }

    #[inline]
    pub fn of(&self, character: u32) -> Option<&Slab> {
        self.index_of(character).map(|index| &self.all[index])
    }

    /// Moves the parts, and returns the camera that sees them all.
    pub fn make_room(&mut self, parts: &mut [Placed], camera: &Camera) -> Camera {
        if self.is_empty() {
            return *camera;
        }
        self.measure(parts);
        let reaches = self.front_to_back.iter().map(|&index| self.all[index].reach);
        let range = 1.0 / camera.depth_slope.abs() + reaches.map(|[near, far]| far - near).sum::<f32>();
        let margin = range * MARGIN.min(1.0 / self.front_to_back.len() as f32);

        let mut total = 0.0;
        for &index in &self.front_to_back {
            let slab = &mut self.all[index];
            slab.shift = slab.distance + total + margin - slab.reach[0];
            total += slab.reach[1] - slab.reach[0] + 2.0 * margin;
            slab.total = total;
        }

        let camera = camera.deepened(total);
        for (part, index) in parts.iter_mut().zip(0..) {
            let shift = match self.of(part.character) {
                Some(slab) => slab.shift,
                None => self.thickness_before(sort_key(part.distance, index)),
            };
            part.distance += shift;
            part.reach = part.reach.map(|distance| distance + shift);
            if !part.has(part_flag::FLAT) {
                part.depth = shift * camera.depth_slope;
            }
        }
        camera
    }

    fn measure(&mut self, parts: &[Placed]) {
        for (part, index) in parts.iter().zip(0..) {
            let Some(slab) = self.index_of(part.character).map(|at| &mut self.all[at]) else { continue };
            slab.place.get_or_insert(sort_key(slab.distance, index));
            let [near, far] = &mut slab.reach;
            *near = near.min(part.reach[0]).min(part.distance);
            *far = far.max(part.reach[1]).max(part.distance);
        }
        self.front_to_back.clear();
        self.front_to_back.extend((0..self.all.len()).filter(|&index| self.all[index].place.is_some()));
        self.front_to_back.sort_unstable_by_key(|&index| std::cmp::Reverse(self.all[index].place));
    }

    fn thickness_before(&self, place: u64) -> f32 {
        let in_front = self.front_to_back.partition_point(|&index| self.all[index].place > Some(place));
        self.front_to_back[..in_front].last().map_or(0.0, |&index| self.all[index].total)
    }
}
