//! Characters that are drawn apart, each as one finished picture, and then mixed with what is behind them.
//!
//! That is how a character fades without showing its joints. It is also how a stencil line is drawn without its art,
//! which then erases what it would have covered. All pictures share one image, so the passes do not grow with them.

use glam::{UVec2, Vec2};

use super::{
    Inputs, Items, NONE,
    band::{WIDEST, width_limits},
    parts::Placed,
    style::unit_pixels,
    subjects::{Subject, Subjects},
};
use crate::{Art, Bounds, Geometry, Unit};

/// The image has room for this many viewports, or else for `LEAST_ROOM` pixels. Past that, all pictures shrink.
const VIEWPORTS_OF_ROOM: f32 = 4.0;
const LEAST_ROOM: f32 = 2048.0 * 2048.0;
/// What `picture.vert` reads: two rectangles, the opacity, three depths, the subject, a step and the crossings.
const PICTURE_WORDS: usize = 19;

pub(crate) struct Picture {
    pub(super) opacity: f32,
    /// Whether the art takes away what it covers, and adds nothing.
    pub erases: bool,
    pub(super) subject: u32,
    pub(super) bounds: Bounds,
    /// The corner and the size of its rectangle, in the viewport and in the image. Empty if it is off screen.
    pub on_screen: [UVec2; 2],
    pub stored: [UVec2; 2],
    /// The first and the last place among the layers of a part that hides what is behind it.
    pub(super) layers: [usize; 2],
    /// Whether depth, and not their order, sorts its parts.
    pub(super) is_solid: bool,
    /// The distances of its nearest and its farthest point.
    pub(super) reach: [f32; 2],
    /// Solids whose quads come earlier, and that may be in front of some of it. `NONE` fills the rest.
    pub(super) crossing: [u32; 4],

    /// The places of its slice's layers. Its rectangle also holds the slices in front, which its quad takes away again.
    pub(super) first_place: usize,
    pub(super) last_place: Option<usize>,
    next_slice: u32,
    /// Of the slice: the farness of its nearest and its farthest point, and the depth of its frontmost layer's middle.
    pub(super) ends: [f32; 2],
    pub(super) middle: f32,

    pub stencil: Items,
    pub opaque: Items,
    pub blended: Items,
}

impl Picture {
    pub fn is_shown(&self) -> bool {
        self.on_screen[1].min_element() > 0
    }

    pub(super) fn area(&self) -> f32 {
        self.on_screen[1].as_vec2().element_product()
    }
}

#[derive(Default)]
pub(crate) struct Pictures {
    /// Those in use come first. The rest are kept for their memory.
    all: Vec<Picture>,
    count: usize,
    /// By character. It ends with the last that has a picture.
    of_character: Vec<u32>,
    /// By character, where any fades: how many layers it can have on one pixel, counted up to 2.
    overlaps: Vec<u8>,
    first_word: u32,
    pub image_size: [u32; 2],
}

impl Pictures {
    pub fn all(&self) -> &[Picture] {
        &self.all[..self.count]
    }

    pub(super) fn all_mut(&mut self) -> &mut [Picture] {
        &mut self.all[..self.count]
    }

    #[inline]
    pub(super) fn index_of(&self, character: u32) -> u32 {
        self.of_character.get(character as usize).copied().unwrap_or(NONE)
    }

    /// The picture that a part is drawn in.
    #[inline]
    pub(super) fn holder_of(&self, place: usize, part: &Placed) -> Option<u32> {
        let index = self.index_of(part.character);
        self.all().get(index as usize)?.holds(place, part).then_some(index)
    }

    /// From this one toward the front.
    pub(super) fn slices_of(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.slice_after(index))
    }

    pub(super) fn slice_after(&self, index: u32) -> Option<u32> {
        Some(self.all[index as usize].next_slice).filter(|&next| next != NONE)
    }

    pub(super) fn add_slice(&mut self, behind: u32, first_place: usize) -> u32 {
        let Picture { opacity, erases, subject, on_screen, .. } = self.all[behind as usize];
        let index = self.add(opacity, erases, subject);
        (self.all[index].on_screen, self.all[index].first_place) = (on_screen, first_place);
        self.all[behind as usize].next_slice = index as u32;
        index as u32
    }

    /// Where a picture's words are, which is how an item names it.
    pub(super) fn word_of(&self, index: u32) -> u32 {
        self.first_word + index * PICTURE_WORDS as u32
    }

    /// Finds who needs a picture.
    pub(super) fn collect(&mut self, subjects: &Subjects, inputs: &Inputs) {
        self.count = 0;
        self.of_character.clear();
        let characters = &inputs.list.characters;
        if inputs.art != Art::Ours
            || characters.iter().all(|character| character.opacity == 1.0 && character.art)
        {
            return;
        }
        self.overlaps.clear();
        self.overlaps.resize(characters.len(), 0);
        for (character, part) in &inputs.list.parts {
            if let Some(count) = self.overlaps.get_mut(character.0 as usize) {
                *count = (*count + if part.geometry == Geometry::Sprite { 1 } else { 2 }).min(2);
            }
        }
        for (index, (character, role)) in characters.iter().zip(&subjects.roles).enumerate() {
            let is_stencil = role.has_lines && subjects.all[role.subject as usize].is_stencil;
            // A lone sprite, such as a particle, is one picture already.
            let fades =
                character.opacity < 1.0 && character.art && (role.has_lines || self.overlaps[index] > 1);
            if character.opacity > 0.0 && (fades || is_stencil && !character.art) {
                let subject = role.subject;
                let is_shared = |picture: &Picture| picture.subject == subject;
                let shared = character
                    .group
                    .filter(|_| character.opacity == 1.0)
                    .and_then(|_| self.all().iter().position(is_shared));
                let picture = shared.unwrap_or_else(|| self.add(character.opacity, !character.art, subject));
                self.of_character.resize(index, NONE);
                self.of_character.push(picture as u32);
            }
        }
    }

    fn add(&mut self, opacity: f32, erases: bool, subject: u32) -> usize {
        let kept = self
            .all
            .get_mut(self.count)
            .map(|old| [&mut old.stencil, &mut old.opaque, &mut old.blended].map(std::mem::take));
        let [stencil, opaque, blended] = kept.unwrap_or_default().map(|mut items: Items| {
            items.clear();
            items
        });
        let (bounds, nowhere) = (Bounds::EMPTY, [UVec2::ZERO; 2]);
        let layers = [usize::MAX, 0];
        let picture = Picture {
            opacity,
            erases,
            subject,
            bounds,
            on_screen: nowhere,
            stored: nowhere,
            layers,
            is_solid: false,
            reach: [f32::INFINITY, f32::NEG_INFINITY],
            crossing: [NONE; 4],
            first_place: 0,
            last_place: None,
            next_slice: NONE,
            ends: [f32::INFINITY, f32::NEG_INFINITY],
            middle: 0.0,
            stencil,
            opaque,
            blended,
        };
        match self.all.get_mut(self.count) {
            Some(old) => *old = picture,
            None => self.all.push(picture),
        }
        self.count += 1;
        self.count - 1
    }

    /// Finds each picture's rectangle on the screen, and returns how many pixels of room are left.
    pub(super) fn frame(&mut self, subjects: &Subjects, inputs: &Inputs) -> f32 {
        let size = inputs.camera.size;
        for picture in self.all_mut().iter_mut().filter(|picture| !picture.bounds.is_empty()) {
            let stencil = subjects.all.get(picture.subject as usize).filter(|subject| subject.is_stencil);
            let margin = 2.0 + stencil.map_or(0.0, |subject| stencil_reach(subject, inputs));
            let [low, high] = inputs.camera.screen_bounds(picture.bounds);
            let [low, high] =
                [(low - margin).floor(), (high + margin).ceil()].map(|corner| corner.clamp(Vec2::ZERO, size));
            picture.on_screen = [low.as_uvec2(), (high - low).as_uvec2()];
        }
        room(inputs) - self.area()
    }

    fn area(&self) -> f32 {
        self.all().iter().fold(0.0, |sum, picture| sum + picture.area())
    }

    /// Gives each picture its rectangle in the image.
    pub(super) fn lay_out(&mut self, inputs: &Inputs) {
        let (room, area) = (room(inputs), self.area());
        let mut scale = (room / area).sqrt().min(1.0);
        loop {
            self.image_size =
                self.shelve(scale, (area.sqrt() * scale * 1.1).min(inputs.largest_image as f32) as u32);
            if self.image_size[1] <= inputs.largest_image
                && (self.image_size[0] as f32 * self.image_size[1] as f32) <= 2.0 * room
            {
                return;
            }
            scale *= 0.8;
        }
    }

    /// Sets the pictures side by side in rows, and returns the size that they take.
    fn shelve(&mut self, scale: f32, width: u32) -> [u32; 2] {
        let (mut corner, mut end) = (UVec2::ZERO, UVec2::ZERO);
        for picture in self.all_mut().iter_mut().filter(|picture| picture.is_shown()) {
            let size = (picture.on_screen[1].as_vec2() * scale).ceil().as_uvec2().max(UVec2::ONE);
            if corner.x > 0 && corner.x + size.x > width {
                corner = UVec2::new(0, end.y);
            }
            picture.stored = [corner, size];
            end = end.max(corner + size);
            corner.x += size.x;
        }
        end.into()
    }

    /// A character's two rectangles, which hold no pixel if it has no picture.
    pub(super) fn boxes_of(&self, character: u32) -> [[f32; 4]; 2] {
        let picture = self.all().get(self.index_of(character) as usize).filter(|picture| picture.is_shown());
        picture.map_or([[0.0, 0.0, -1.0, -1.0]; 2], rectangles)
    }

    /// Once the subjects have their handles.
    pub(super) fn write_words(&mut self, subjects: &Subjects, inputs: &Inputs, words: &mut Vec<u32>) {
        self.first_word = words.len() as u32;
        for picture in self.all() {
            let [near, far] = picture.ends.map(|end| inputs.camera.farness(end));
            let front = self.all().get(picture.next_slice as usize).unwrap_or(picture);
            words.extend(rectangles(picture).as_flattened().iter().map(|value| value.to_bits()));
            words.extend([picture.opacity, near.clamp(0.0, 1.0), picture.middle, far].map(f32::to_bits));
            words.push(subjects.all.get(picture.subject as usize).map_or(NONE, |subject| subject.handle));
            words.extend(front.stored[0].wrapping_sub(picture.stored[0]).to_array());
            words
                .extend(picture.crossing.map(|other| if other == NONE { NONE } else { self.word_of(other) }));
        }
    }
}

fn room(inputs: &Inputs) -> f32 {
    (VIEWPORTS_OF_ROOM * inputs.camera.size.element_product()).max(LEAST_ROOM)
}

fn rectangles(picture: &Picture) -> [[f32; 4]; 2] {
    [picture.on_screen, picture.stored]
        .map(|[corner, size]| [corner.x, corner.y, size.x, size.y].map(|value| value as f32))
}

/// How far from its art a stencil line can be, in pixels.
fn stencil_reach(subject: &Subject, inputs: &Inputs) -> f32 {
    let (outline, figure) = (subject.first_outline(inputs), &subject.figure);
    let by_guide = unit_pixels(outline.unit, figure, figure.span.nearest.0, inputs);
    let unit = match outline.unit {
        Unit::Texels => by_guide.max(figure.largest_units[0]),
        Unit::Uv => by_guide.max(figure.largest_units[1]),
        _ => by_guide,
    };
    let [least, _] = width_limits(outline, inputs);
    // Taps along a turned part's own axes reach farthest on a diagonal.
    (outline.width * unit).clamp(least, 4.0 * WIDEST) * std::f32::consts::SQRT_2
}
