//! Characters that are drawn apart, each as one finished picture, and then mixed with what is behind them.
//!
//! That is how a character fades without showing its joints. It is also how a stencil line is drawn without its art,
//! which then erases what it would have covered. A picture has its character's lines in it too.

use glam::{IVec2, Vec2};

use super::{
    band::{WIDEST, width_limits},
    inputs::{Inputs, NONE},
    items::Items,
    placed::Placed,
    records::line_flag,
    style::unit_pixels,
    subjects::{Subject, Subjects},
};
use crate::{Art, Blend, Bounds, Geometry, Unit};

/// The distance lines that are drawn in a picture.
#[derive(Clone, Copy)]
pub(crate) struct OwnLines {
    /// Their subject's handle.
    pub subject: u32,
    /// The place of the rearmost, if they sort by place. The parts before that are behind them.
    pub(super) place: u32,
    pub any_on_art: bool,
    pub any_over_scenery: bool,
}

#[derive(Default)]
pub(crate) struct PictureItems {
    pub stencil: Items,
    pub opaque: Items,
    pub behind_lines: Items,
    pub blended: Items,
}

pub(crate) struct CharacterPicture {
    pub(super) opacity: f32,
    /// Whether the art takes away what it covers, and adds nothing.
    pub erases: bool,
    pub(super) subject: u32,
    pub lines: Option<OwnLines>,
    pub(super) bounds: Bounds,
    /// The corner and the size of its rectangle in the viewport. Empty if it is off screen.
    pub on_screen: [IVec2; 2],
    /// The page that it was last given room on, and its corner there.
    pub(super) stored: (u32, IVec2),
    /// The first and the last place of a part that hides what is behind it.
    pub(super) places: [u32; 2],
    /// Whether depth, and not their order, sorts its parts.
    pub is_solid: bool,
    pub has_blended_parts: bool,
    /// The distances of its nearest and its farthest point.
    pub(super) reach: [f32; 2],

    /// The places of its slice. Its rectangle also holds the slices in front, which its quad takes away again.
    pub first_place: u32,
    pub(super) last_place: Option<u32>,
    next_slice: u32,
    /// Of the slice: the z of its farthest point, and the depth of its frontmost part's middle.
    pub(super) farthest: f32,
    pub(super) middle: f32,
    pub items: PictureItems,
}

impl CharacterPicture {
    pub(super) fn is_shown(&self) -> bool {
        self.on_screen[1].min_element() > 0
    }

    pub(super) fn corners(&self) -> [Vec2; 2] {
        let [corner, size] = self.on_screen;
        [corner.as_vec2(), (corner + size).as_vec2()]
    }

    /// A shadow behind the rest, or a glow in front, acts on the scene and so cannot be drawn apart.
    fn holds(&self, part: &Placed) -> bool {
        let [first, last] = self.places;
        first <= last && part.place <= last && (part.place >= first || part.blend == Blend::Additive)
    }
}

#[derive(Default)]
pub(crate) struct Pictures {
    /// Those in use come first. The rest are kept for their memory.
    all: Vec<CharacterPicture>,
    count: usize,
    /// By character. It ends with the last that has a picture.
    of_character: Vec<u32>,
    /// By character, where any fades: how many layers it can have on one pixel, counted up to 2.
    overlaps: Vec<u8>,
}

impl Pictures {
    pub fn all(&self) -> &[CharacterPicture] {
        &self.all[..self.count]
    }

    pub(super) fn all_mut(&mut self) -> &mut [CharacterPicture] {
        &mut self.all[..self.count]
    }

    #[inline]
    pub(super) fn index_of(&self, character: u32) -> u32 {
        self.of_character.get(character as usize).copied().unwrap_or(NONE)
    }

    /// The picture that a part is drawn in.
    #[inline]
    pub(super) fn holder_of(&self, part: &Placed) -> Option<u32> {
        let index = self.index_of(part.character);
        self.all().get(index as usize)?.holds(part).then_some(index)
    }

    /// From this one toward the front.
    pub(super) fn slices_of(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.slice_after(index))
    }

    pub(super) fn slice_after(&self, index: u32) -> Option<u32> {
        Some(self.all[index as usize].next_slice).filter(|&next| next != NONE)
    }

    pub(super) fn add_slice(&mut self, behind: u32, first_place: u32) -> u32 {
        let CharacterPicture { opacity, erases, subject, on_screen, lines, .. } = self.all[behind as usize];
        let index = self.add(opacity, erases, subject);
        let slice = &mut self.all[index];
        (slice.on_screen, slice.lines, slice.first_place) = (on_screen, lines, first_place);
        self.all[behind as usize].next_slice = index as u32;
        index as u32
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
                let is_shared = |picture: &CharacterPicture| picture.subject == subject;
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
        let mut items =
            self.all.get_mut(self.count).map(|old| std::mem::take(&mut old.items)).unwrap_or_default();
        let PictureItems { stencil, opaque, behind_lines, blended } = &mut items;
        [stencil, opaque, behind_lines, blended].into_iter().for_each(Items::clear);
        let picture = CharacterPicture {
            opacity,
            erases,
            subject,
            lines: None,
            bounds: Bounds::EMPTY,
            on_screen: [IVec2::ZERO; 2],
            stored: (NONE, IVec2::ZERO),
            places: [NONE, 0],
            is_solid: false,
            has_blended_parts: false,
            reach: [f32::INFINITY, f32::NEG_INFINITY],
            first_place: 0,
            last_place: None,
            next_slice: NONE,
            farthest: f32::NEG_INFINITY,
            middle: 0.0,
            items,
        };
        match self.all.get_mut(self.count) {
            Some(old) => *old = picture,
            None => self.all.push(picture),
        }
        self.count += 1;
        self.count - 1
    }

    /// Finds each picture's lines, and its rectangle on the screen.
    pub(super) fn frame(&mut self, subjects: &Subjects, inputs: &Inputs) {
        let camera = &inputs.camera;
        for picture in self.all_mut().iter_mut().filter(|picture| !picture.bounds.is_empty()) {
            let subject =
                subjects.all.get(picture.subject as usize).filter(|own| !own.figure.span.is_empty());
            let mut margin =
                subject.filter(|own| own.is_stencil).map_or(0.0, |own| stencil_reach(own, inputs));
            let strokes = subject
                .iter()
                .flat_map(|&own| subjects.strokes[own.strokes.clone()].iter().map(move |it| (own, it)));
            for (subject, stroke) in
                strokes.filter(|(_, stroke)| stroke.record.flags & line_flag::IN_PICTURE != 0)
            {
                let (record, span) = (&stroke.record, subject.figure.span);
                let follows = record.flags & line_flag::SHAPE_FOLLOWED != 0 && !subject.is_planar;
                let lines = picture.lines.get_or_insert(OwnLines {
                    subject: subject.handle,
                    place: NONE,
                    any_on_art: false,
                    any_over_scenery: false,
                });
                lines.place = lines.place.min(if follows { 0 } else { record.place });
                lines.any_on_art |= stroke.on_art;
                lines.any_over_scenery |= record.flags & line_flag::IGNORES_SCENERY != 0;
                margin = margin.max(record.spread as f32);
                picture.is_solid |= follows;
                let near = if follows {
                    camera.brought_nearer(span.nearest.0, record.allowance)
                } else {
                    span.nearest.0
                };
                let far = span.farthest.0 + stroke.z_bias.unwrap_or(0.0);
                picture.reach = [picture.reach[0].min(near), picture.reach[1].max(far)];
            }
            let [low, high] = camera.screen_bounds(picture.bounds);
            let [low, high] = [(low - margin - 2.0).floor(), (high + margin + 2.0).ceil()]
                .map(|corner| corner.clamp(Vec2::ZERO, camera.size));
            picture.on_screen = [low.as_ivec2(), (high - low).as_ivec2()];
        }
    }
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
