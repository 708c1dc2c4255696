//! Makes room in depth for each character that has a `layer`, so that nothing else passes through it.
//!
//! Such a character gets a *slab* as thick as itself. All that is behind moves back by as much, in depth alone,
//! and the camera's range grows to match.

use super::{Camera, Inputs, order::Layer, parts::Placed, records::part_flag};
use crate::Art;

/// The space on each side of a slab is at most this share of the range: room for lines, and for ties outside.
const MARGIN: f32 = 1.0 / 2048.0;

struct Slab {
    /// Where a flat part at its `layer` would sort.
    place: Layer,
    character: u32,
    reach: [f32; 2],
    /// The thickness of this slab and all in front of it.
    total: f32,
}

#[derive(Default)]
pub(super) struct Slabs {
    front_to_back: Vec<Slab>,
    /// For each character that has a slab: its index there, until they are sorted.
    slab_of_character: Vec<Option<usize>>,
    /// And how far it moves.
    shift_of_character: Vec<Option<f32>>,
}

impl Inputs<'_> {
    /// The distance of a character's `layer`, in a view whose depth is ours to rearrange.
    #[inline]
    pub(super) fn layer_distance(&self, character: u32) -> Option<f32> {
        let (point, camera) = (self.list.characters[character as usize].layer?, &self.camera);
        let is_ours = self.art == Art::Ours && !self.has_host_depth && !self.has_ids;
        (is_ours && !camera.is_perspective() && camera.depth_slope != 0.0)
            .then(|| camera.forward.dot(point.into()) + camera.origin_distance)
    }
}

impl Slabs {
    /// Moves the parts, and returns the camera that sees them all.
    pub fn make_room(&mut self, parts: &mut [Placed], inputs: &Inputs) -> Camera {
        self.measure(parts, inputs);
        let thickness: f32 = self.front_to_back.iter().map(|slab| slab.reach[1] - slab.reach[0]).sum();
        let range = 1.0 / inputs.camera.depth_slope.abs() + thickness;
        let margin = range * MARGIN.min(1.0 / self.front_to_back.len() as f32);

        self.shift_of_character.clear();
        self.shift_of_character.resize(inputs.list.characters.len(), None);
        let mut total = 0.0;
        for slab in &mut self.front_to_back {
            let front = slab.place.distance() + total + margin;
            self.shift_of_character[slab.character as usize] = Some(front - slab.reach[0]);
            total += slab.reach[1] - slab.reach[0] + 2.0 * margin;
            slab.total = total;
        }

        let camera = inputs.camera.deepened(total);
        for (part, index) in parts.iter_mut().zip(0..) {
            let shift = self.shift_of_character[part.character as usize]
                .unwrap_or_else(|| self.thickness_before(Layer::of_part(part.distance, index)));
            part.distance += shift;
            part.reach = part.reach.map(|distance| distance + shift);
            if !part.has(part_flag::FLAT) {
                part.depth = shift * camera.depth_slope;
            }
        }
        camera
    }

    fn measure(&mut self, parts: &[Placed], inputs: &Inputs) {
        let Self { front_to_back: slabs, slab_of_character, .. } = self;
        slabs.clear();
        slab_of_character.clear();
        slab_of_character.resize(inputs.list.characters.len(), None);
        for (part, index) in parts.iter().zip(0..) {
            let Some(distance) = inputs.layer_distance(part.character) else { continue };
            let slab = *slab_of_character[part.character as usize].get_or_insert_with(|| {
                let place = Layer::of_part(distance, index);
                slabs.push(Slab { place, character: part.character, reach: part.reach, total: 0.0 });
                slabs.len() - 1
            });
            let [near, far] = &mut slabs[slab].reach;
            *near = near.min(part.reach[0]).min(part.distance);
            *far = far.max(part.reach[1]).max(part.distance);
        }
        slabs.sort_unstable_by_key(|slab| std::cmp::Reverse(slab.place));
    }

    fn thickness_before(&self, place: Layer) -> f32 {
        let in_front = self.front_to_back.partition_point(|slab| slab.place > place);
        self.front_to_back[..in_front].last().map_or(0.0, |slab| slab.total)
    }
}
