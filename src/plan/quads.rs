//! Gives the pictures their places among the blended parts, and their room in one image.
//!
//! A picture is one quad, and yet other things may lie within its character. Flat art is cut into *slices* there, each
//! with a quad at its own place. A solid has no such order. Its quad follows every blended part that may be behind
//! some of it, and those that may also be in front are drawn *atop* it, within the picture. Where two
//! solids *cross*, the later quad reads the other's picture and gives way to it.
//!
//! When the image is full, its quads are drawn and it takes the next *page*. So any number keep their full size.

use glam::{IVec2, Vec2};

use super::{
    camera::meet,
    inputs::{Inputs, NONE},
    order::{Entry, Ordered},
    pictures::{CharacterPicture, Pictures},
    placed::Placed,
    records::{line_flag, part_flag},
    stack::Purpose,
    subjects::MAIN_ROUND,
};
use crate::{Blend, Bounds, assets::PlacedBox};

const MOST_SLICES: usize = 8;
/// Of a fading solid and a blended part, or of two such solids. Each costs a test, and perhaps a draw of the part.
const MOST_PAIRS: usize = 1 << 18;
/// A page may be this wide and high, or else as wide as the viewport and twice as high.
const PAGE_SIDE: i32 = 2048;

pub(super) struct Quad {
    /// It comes just after the part or line at this place.
    pub place: u32,
    picture: u32,
    pub page: u32,
    /// Where the frame's words have it.
    pub word: u32,
}

/// A picture to draw, with its corner in the image.
pub(crate) struct Stored {
    pub page: u32,
    pub picture: u32,
    pub corner: IVec2,
}

/// A blended part that is drawn on the target.
struct Bystander {
    place: u32,
    reach: [f32; 2],
    corners: [Vec2; 2],
}

/// Sets rectangles side by side in rows.
#[derive(Clone, Copy)]
struct Shelves {
    size: IVec2,
    next: IVec2,
    bottom: i32,
}

impl Shelves {
    fn take(&mut self, size: IVec2) -> Option<IVec2> {
        let corner = if self.next.x + size.x > self.size.x { IVec2::new(0, self.bottom) } else { self.next };
        (self.next, self.bottom) = (corner + IVec2::X * size.x, self.bottom.max(corner.y + size.y));
        (self.bottom <= self.size.y).then_some(corner)
    }
}

#[derive(Default)]
pub(crate) struct Quads {
    /// All three are in the order of their drawing.
    pub(super) all: Vec<Quad>,
    pub stored: Vec<Stored>,
    /// A place, whose part is drawn atop a picture.
    pub(super) atop: Vec<(u32, u32)>,
    pub image_size: [u32; 2],
    /// By part, where a view has pictures.
    blended_bounds: Vec<(u32, Bounds)>,
    bystanders: Vec<Bystander>,
}

/// A clipped part, however it blends, shades its own character.
fn hides_what_is_behind(part: &Placed) -> bool {
    part.is_clipped || !matches!(part.blend, Blend::Additive | Blend::SoftAdditive | Blend::Multiply)
}

impl Quads {
    pub fn has_pages(&self) -> bool {
        self.stored.last().is_some_and(|stored| stored.page > 0)
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.stored.clear();
        self.atop.clear();
        self.blended_bounds.clear();
    }

    #[inline(never)]
    pub(super) fn note_blended(&mut self, part: u32, placed: &PlacedBox) {
        self.blended_bounds.push((part, placed.bounds()));
    }

    pub(super) fn arrange(
        &mut self,
        pictures: &mut Pictures,
        ordered: Ordered,
        inputs: &Inputs,
        words: &mut Vec<u32>,
    ) {
        if pictures.all().is_empty() {
            return;
        }
        let page = (inputs.camera.size.as_ivec2() * IVec2::new(1, 2)).max(IVec2::splat(PAGE_SIDE));
        let page = page.min(IVec2::splat(inputs.largest_image as i32));
        span(pictures, ordered);
        slice(pictures, ordered, page.y / 2, inputs);
        let shown = pictures.all().iter().zip(0..).filter(|(picture, _)| picture.is_shown());
        self.all.extend(
            shown.filter_map(|(own, picture)| {
                Some(Quad { place: own.last_place?, picture, page: 0, word: 0 })
            }),
        );
        self.all.sort_unstable_by_key(|quad| quad.place);
        self.surround_solids(pictures, ordered, inputs);
        self.lay_out(pictures, page, words);
    }

    fn lay_out(&mut self, pictures: &mut Pictures, most: IVec2, words: &mut Vec<u32>) {
        let sizes = self.all.iter().map(|quad| pictures.all()[quad.picture as usize].on_screen[1]);
        let area: f32 = sizes.clone().map(|size| size.as_vec2().element_product()).sum();
        let width = sizes.map(|size| size.x).fold((1.1 * area.sqrt()) as i32, i32::max).min(most.x);
        let empty = Shelves { size: IVec2::new(width, most.y), next: IVec2::ZERO, bottom: 0 };
        let (mut shelves, mut page, mut first_on_page, mut end) = (empty, 0, 0, IVec2::ZERO);
        for at in 0..self.all.len() {
            let own = self.all[at].picture;
            let (front, size) = (pictures.slice_after(own), pictures.all()[own as usize].on_screen[1]);
            let (needed, mut trial) = ([Some(own), front].into_iter().flatten(), shelves);
            if !needed
                .clone()
                .all(|it| pictures.all()[it as usize].stored.0 == page || trial.take(size).is_some())
            {
                (shelves, page, first_on_page) = (empty, page + 1, at);
            }
            for picture in needed {
                let stored = &mut pictures.all_mut()[picture as usize].stored;
                if stored.0 != page {
                    *stored = (page, shelves.take(size).expect("a page has room for two slices"));
                    end = end.max(stored.1 + size);
                    self.stored.push(Stored { page, picture, corner: stored.1 });
                }
            }
            let earlier = &self.all[first_on_page.max(at.saturating_sub(MOST_PAIRS / self.all.len()))..at];
            let word = write_quad(own, earlier, pictures, words);
            (self.all[at].page, self.all[at].word) = (page, word);
        }
        self.image_size = end.as_uvec2().into();
    }

    fn surround_solids(&mut self, pictures: &Pictures, ordered: Ordered, inputs: &Inputs) {
        let Self { all: quads, atop, blended_bounds, bystanders, .. } = self;
        let picture_of = |quad: &Quad| &pictures.all()[quad.picture as usize];
        let pairs = quads.iter().filter(|quad| picture_of(quad).is_solid).count() * blended_bounds.len();
        if pairs == 0 || pairs > MOST_PAIRS {
            return;
        }
        bystanders.clear();
        bystanders.extend(ordered.drawn().filter(|(_, part)| pictures.holder_of(part).is_none()).filter_map(
            |(index, part)| {
                let at = blended_bounds.binary_search_by_key(&index, |&(part, _)| part as usize).ok()?;
                Some(Bystander {
                    place: part.place,
                    reach: part.reach,
                    corners: inputs.camera.screen_bounds(blended_bounds[at].1),
                })
            },
        ));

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
                before.filter(|other| other.reach[0] <= far).map(|other| (other.place, quad.picture)),
            );
        }
        quads.sort_unstable_by_key(|quad| (quad.place, picture_of(quad).last_place));
        atop.sort_unstable();
    }
}

/// Writes the words of `picture.glsl`, and returns where they start.
fn write_quad(index: u32, earlier: &[Quad], pictures: &Pictures, words: &mut Vec<u32>) -> u32 {
    let (own, crossings) = (&pictures.all()[index as usize], words.len() as u32);
    let crosses = |quad: &&Quad| {
        let other: &CharacterPicture = &pictures.all()[quad.picture as usize];
        own.is_solid
            && other.is_solid
            && other.reach[0] < own.reach[1]
            && meet(own.corners(), other.corners())
    };
    words.extend(earlier.iter().filter(crosses).map(|quad| quad.word));

    let (first, [corner, size], stored) = (words.len() as u32, own.on_screen, own.stored.1);
    let front = pictures.slice_after(index).map_or(stored, |front| pictures.all()[front as usize].stored.1);
    words.extend(
        [corner, corner + size - 1, stored - corner, front - stored]
            .iter()
            .flat_map(|pair| pair.as_uvec2().to_array()),
    );
    let farthest = if own.is_solid { own.farthest } else { f32::NEG_INFINITY };
    words.extend([own.opacity, own.middle, farthest].map(f32::to_bits));
    words.extend([own.last_place.unwrap_or(0), crossings, first - crossings]);
    words.push(own.lines.map_or(NONE, |lines| lines.subject));
    first
}

fn span(pictures: &mut Pictures, ordered: Ordered) {
    for (_, part) in ordered.drawn() {
        let number = pictures.index_of(part.character) as usize;
        let Some(picture) = pictures.all_mut().get_mut(number) else { continue };
        if hides_what_is_behind(part) {
            picture.places = [picture.places[0].min(part.place), part.place];
        }
        // Stencil lines with a bias lie among the parts, each at a depth of its own.
        let bias = ordered
            .subjects
            .all
            .get(part.subject as usize)
            .and_then(|own| ordered.subjects.bias_per_part(own));
        picture.is_solid |= part.writes_depth && !part.has(part_flag::FLAT) || bias.is_some();
        picture.has_blended_parts |= !part.writes_depth;
        let far = part.reach[1] + bias.unwrap_or(0.0).max(0.0);
        picture.reach = [picture.reach[0].min(part.reach[0]), picture.reach[1].max(far)];
    }
}

/// What a part or a line is to the pictures.
enum Role {
    /// The depth test sorts it.
    Opaque,
    Blended,
    /// Drawn in this picture. The depths are of its middle and its farthest point.
    Within(u32, [f32; 2]),
}

fn role_of(entry: Entry, pictures: &Pictures, ordered: Ordered, inputs: &Inputs) -> Role {
    let part = &ordered.parts[entry.part()];
    if let Some(stroke) = ordered.subjects.strokes.get(entry.stroke as usize) {
        let subject = &ordered.subjects.all[stroke.subject as usize];
        let picture = pictures.index_of(ordered.parts[subject.figure.span.nearest.1 as usize].character);
        let has_one_depth = stroke.record.flags & line_flag::SHAPE_FOLLOWED == 0 || subject.is_planar;
        return match stroke.purpose {
            _ if stroke.round != MAIN_ROUND => Role::Opaque,
            Purpose::Occluder => Role::Opaque,
            Purpose::Stencil if picture == NONE => Role::Opaque,
            _ if picture != NONE && has_one_depth => Role::Within(picture, [stroke.record.depth; 2]),
            _ => Role::Blended,
        };
    }
    match pictures.holder_of(part) {
        _ if entry.is_line() || part.index_count == 0 => Role::Opaque,
        Some(picture) if part.has(part_flag::FLAT) => Role::Within(picture, [part.depth; 2]),
        Some(picture) => {
            Role::Within(picture, [part.distance, part.reach[1]].map(|it| inputs.camera.depth_at(it)))
        }
        None if part.writes_depth => Role::Opaque,
        None => Role::Blended,
    }
}

fn slice(pictures: &mut Pictures, ordered: Ordered, highest: i32, inputs: &Inputs) {
    let mut last_owner = NONE;
    for (&entry, place) in ordered.entries.iter().zip(0..) {
        let (owner, [middle, far]) = match role_of(entry, pictures, ordered, inputs) {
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
        let may_cut =
            own.last_place.is_some() && !own.is_solid && own.is_shown() && own.on_screen[1].y <= highest;
        if is_interrupted && may_cut && behind + 1 < MOST_SLICES {
            newest = pictures.add_slice(newest, place);
        }
        let own = &mut pictures.all_mut()[newest as usize];
        (own.last_place, own.middle) = (Some(place), middle);
        own.farthest = own.farthest.max(inputs.camera.forward_z(far));
    }
}
