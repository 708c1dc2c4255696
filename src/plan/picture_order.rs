//! Gives the pictures their places among the blended parts.
//!
//! A picture is one quad, and yet other things may lie within its character. Flat art is cut into *slices* there, each
//! with a quad at its own place. A solid has no such order. Its quad follows every blended part that may be behind
//! some of it, and those that may also be in front are drawn *atop* it, within the picture. Where two
//! solids *cross*, the later quad reads the other's picture and gives way to it.

use glam::Vec2;

use super::{
    Inputs, NONE,
    camera::meet,
    lists::OrderedParts,
    order::Layer,
    parts::Placed,
    pictures::{Picture, Pictures},
    records::part_flag,
    subjects::MAIN_ROUND,
};
use crate::{Blend, Bounds, assets::PlacedBox};

const MOST_SLICES: usize = 4;
/// Of a fading solid and a blended part, or of two such solids. Each costs a test, and perhaps a draw of the part.
const MOST_PAIRS: usize = 1 << 18;

/// Something to do for a picture, at a place among the layers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cue {
    pub place: usize,
    pub picture: u32,
}

/// A blended part that is drawn on the target.
struct Bystander {
    place: usize,
    reach: [f32; 2],
    corners: [Vec2; 2],
}

#[derive(Default)]
pub(super) struct PictureOrder {
    /// In order. Each quad comes just after its place.
    pub quads: Vec<Cue>,
    /// In order: the part at that place is drawn atop that picture.
    pub atop: Vec<Cue>,
    /// By part, where a view has pictures.
    blended_bounds: Vec<(u32, Bounds)>,
    bystanders: Vec<Bystander>,
}

/// A clipped part, however it blends, shades its own character.
fn hides_what_is_behind(part: &Placed) -> bool {
    part.is_clipped || !matches!(part.blend, Blend::Additive | Blend::SoftAdditive | Blend::Multiply)
}

impl Picture {
    fn corners(&self) -> [Vec2; 2] {
        let [corner, size] = self.on_screen;
        [corner.as_vec2(), (corner + size).as_vec2()]
    }

    /// A shadow behind the rest, or a glow in front, acts on the scene and so cannot be drawn apart.
    pub(super) fn holds(&self, place: usize, part: &Placed) -> bool {
        let [first, last] = self.layers;
        first <= last && place <= last && (place >= first || part.blend == Blend::Additive)
    }
}

impl PictureOrder {
    pub fn clear(&mut self) {
        self.quads.clear();
        self.atop.clear();
        self.blended_bounds.clear();
    }

    #[inline(never)]
    pub fn note_blended(&mut self, part: u32, placed: &PlacedBox) {
        let mut bounds = Bounds::EMPTY;
        bounds.include_box(placed);
        self.blended_bounds.push((part, bounds));
    }

    /// `room` is how many more pixels of pictures would still be drawn at their own size.
    pub fn arrange(&mut self, pictures: &mut Pictures, ordered: OrderedParts, room: f32, inputs: &Inputs) {
        if pictures.all().is_empty() {
            return;
        }
        span(pictures, ordered);
        slice(pictures, ordered, room, inputs);
        let shown = pictures.all().iter().zip(0..).filter(|(picture, _)| picture.is_shown());
        self.quads.extend(shown.filter_map(|(own, picture)| Some(Cue { place: own.last_place?, picture })));
        self.quads.sort_unstable();
        self.surround_solids(pictures, ordered, inputs);
        self.find_crossings(pictures);
    }

    fn find_crossings(&self, pictures: &mut Pictures) {
        for (at, quad) in self.quads.iter().enumerate() {
            let own = &pictures.all()[quad.picture as usize];
            if !own.is_solid {
                continue;
            }
            let earlier = self.quads[..at].iter().rev().take(MOST_PAIRS / self.quads.len());
            let crosses = |index: &u32| {
                let other = &pictures.all()[*index as usize];
                other.is_solid && other.reach[0] < own.reach[1] && meet(own.corners(), other.corners())
            };
            let mut crossing = [NONE; 4];
            // The latest are kept, and listed in the order of their drawing.
            for other in earlier.map(|quad| quad.picture).filter(crosses).take(crossing.len()) {
                crossing.rotate_right(1);
                crossing[0] = other;
            }
            pictures.all_mut()[quad.picture as usize].crossing = crossing;
        }
    }

    fn surround_solids(&mut self, pictures: &Pictures, ordered: OrderedParts, inputs: &Inputs) {
        let Self { quads, atop, blended_bounds, bystanders } = self;
        let picture_of = |quad: &Cue| &pictures.all()[quad.picture as usize];
        let pairs = quads.iter().filter(|quad| picture_of(quad).is_solid).count() * blended_bounds.len();
        if pairs == 0 || pairs > MOST_PAIRS {
            return;
        }
        bystanders.clear();
        bystanders.extend(ordered.drawn().filter_map(|(place, index, part)| {
            let at = blended_bounds.binary_search_by_key(&index, |&(part, _)| part as usize).ok()?;
            let corners = inputs.camera.screen_bounds(blended_bounds[at].1);
            pictures.holder_of(place, part).is_none().then_some(Bystander {
                place,
                reach: part.reach,
                corners,
            })
        }));

        // Solids keep their order among themselves.
        let mut place = 0;
        for quad in quads.iter_mut().filter(|quad| picture_of(quad).is_solid) {
            let (own, [near, far]) = (picture_of(quad), picture_of(quad).reach);
            let meets = |other: &&Bystander| meet(own.corners(), other.corners);
            let last_behind = bystanders.iter().filter(meets).rfind(|other| other.reach[1] > near);
            place = place.max(quad.place).max(last_behind.map_or(0, |other| other.place));
            quad.place = place;
            let before = bystanders.iter().take_while(|other| other.place <= place).filter(meets);
            atop.extend(
                before.filter(|other| other.reach[0] <= far).map(|other| Cue { place: other.place, ..*quad }),
            );
        }
        quads.sort_unstable_by_key(|quad| (quad.place, picture_of(quad).last_place));
        atop.sort_unstable();
    }
}

fn span(pictures: &mut Pictures, ordered: OrderedParts) {
    for (place, _, part) in ordered.drawn() {
        let number = pictures.index_of(part.character) as usize;
        let Some(picture) = pictures.all_mut().get_mut(number) else { continue };
        if hides_what_is_behind(part) {
            picture.layers = [picture.layers[0].min(place), place];
        }
        // Stencil lines with a bias lie among the parts, each at a depth of its own.
        let bias = ordered
            .subjects
            .all
            .get(part.subject as usize)
            .and_then(|own| ordered.subjects.bias_per_part(own));
        picture.is_solid |= part.writes_depth && !part.has(part_flag::FLAT) || bias.is_some();
        let far = part.reach[1] + bias.unwrap_or(0.0).max(0.0);
        picture.reach = [picture.reach[0].min(part.reach[0]), picture.reach[1].max(far)];
    }
}

/// What a layer is to the pictures.
enum Role {
    /// The depth test sorts it.
    Opaque,
    Blended,
    /// Drawn in this picture. The depths are of its nearest point, its middle and its farthest point.
    Within(u32, [f32; 3]),
}

fn role_of(place: usize, layer: Layer, pictures: &Pictures, ordered: OrderedParts, inputs: &Inputs) -> Role {
    let part = &ordered.parts[layer.part()];
    if let Some(stroke) = ordered.subjects.strokes.get(layer.stroke as usize) {
        let subject = &ordered.subjects.all[stroke.subject as usize];
        return match pictures.index_of(ordered.parts[subject.figure.span.nearest.1 as usize].character) {
            _ if !subject.is_stencil && stroke.round == MAIN_ROUND => Role::Blended,
            picture if subject.is_stencil && picture != NONE => {
                Role::Within(picture, [stroke.record.depth; 3])
            }
            _ => Role::Opaque,
        };
    }
    match pictures.holder_of(place, part) {
        _ if layer.is_line() || part.index_count == 0 => Role::Opaque,
        Some(picture) if part.has(part_flag::FLAT) => Role::Within(picture, [part.depth; 3]),
        Some(picture) => {
            let distances = [part.reach[0], part.distance, part.reach[1]];
            Role::Within(picture, distances.map(|distance| inputs.camera.depth_at(distance)))
        }
        None if part.writes_depth => Role::Opaque,
        None => Role::Blended,
    }
}

fn slice(pictures: &mut Pictures, ordered: OrderedParts, mut room: f32, inputs: &Inputs) {
    let mut last_owner = NONE;
    for (place, &layer) in ordered.layers.iter().enumerate() {
        let (owner, [near, middle, far]) = match role_of(place, layer, pictures, ordered, inputs) {
            Role::Opaque => continue,
            Role::Blended => {
                last_owner = NONE;
                continue;
            }
            Role::Within(owner, depths) => (owner, depths),
        };
        let is_interrupted = std::mem::replace(&mut last_owner, owner) != owner;
        let (behind, mut newest) = pictures.slices_of(owner).enumerate().last().unwrap_or((0, owner));
        let own = &pictures.all()[newest as usize];
        let may_cut = own.last_place.is_some() && !own.is_solid && own.is_shown() && own.area() <= room;
        if is_interrupted && may_cut && behind + 1 < MOST_SLICES {
            room -= own.area();
            newest = pictures.add_slice(newest, place);
        }
        let own = &mut pictures.all_mut()[newest as usize];
        let [near, far] = [near, far].map(|depth| inputs.camera.farness(depth));
        (own.last_place, own.middle) = (Some(place), middle);
        own.ends = [own.ends[0].min(near), own.ends[1].max(far)];
    }
}
