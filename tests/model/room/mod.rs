//! Rooms of solids that both the GPU and rays on the CPU can draw. `tests/contract` uses them too.
//!
//! Art has no red and every line is fully red, so that a trace of line shows wherever none may be.

mod camera;
mod check;
mod coats;
pub mod creases;
mod edges;
mod random;
pub mod rays;
pub mod sets;
mod shapes;

use ash_outline::{Blend, Character, Color, DrawList, Outline, Part, PieceStyle, Unit};
pub use camera::{Camera, SIZE};
pub use check::{Expected, Findings, save_enlarged};
use glam::{Mat4, Quat, Vec3};
pub use shapes::{Piece, Props, Shape};

pub type Rgb = [u8; 3];

pub const SKY: Rgb = [0, 0, 0];
pub const LINES: [Rgb; 6] =
    [[255, 0, 0], [255, 255, 0], [255, 0, 255], [255, 255, 255], [255, 128, 0], [255, 0, 128]];
pub const HIDDEN_LINE: Rgb = [255, 128, 255];
pub const HIDDEN_FILL: Rgb = [255, 255, 128];

pub fn color([red, green, blue]: Rgb) -> Color {
    Color::srgb8([red, green, blue, 255])
}

/// A distance line in one of [`LINES`].
pub fn line(width: f32, color_index: usize) -> Outline {
    Outline::distance(width, color(LINES[color_index]))
}

/// Changes some fields of a struct that cannot be built by its fields.
pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// A character.
#[derive(Clone)]
pub struct Thing {
    pub character: Character,
    pub stacked: Vec<Outline>,
    pub pieces: Vec<Piece>,
    /// Of all its pieces.
    pub style: Option<PieceStyle>,
}

impl Thing {
    pub fn scenery(pieces: impl Into<Vec<Piece>>) -> Self {
        Self { character: Character::scenery(), stacked: Vec::new(), pieces: pieces.into(), style: None }
    }

    pub fn outlined(outline: Outline, pieces: impl Into<Vec<Piece>>) -> Self {
        Self { character: Character::outlined(outline), ..Self::scenery(pieces) }
    }

    /// From front to back.
    pub fn lines(&self) -> Vec<Outline> {
        self.character.outline.iter().chain(&self.stacked).copied().collect()
    }
}

#[derive(Clone)]
pub struct Room {
    pub camera: Camera,
    pub things: Vec<Thing>,
}

impl Room {
    pub fn art_color(thing: usize) -> Rgb {
        [0, [90, 250, 170, 20][thing % 4], [60, 240, 150][thing % 3]]
    }

    /// Changes every line.
    pub fn restyled(mut self, mut change: impl FnMut(&mut Outline)) -> Self {
        for thing in &mut self.things {
            thing.character.outline.iter_mut().chain(&mut thing.stacked).for_each(&mut change);
        }
        self
    }

    pub fn without_lines(mut self) -> Self {
        for thing in &mut self.things {
            (thing.character.outline, thing.stacked) = (None, Vec::new());
        }
        self
    }

    /// The same picture in other world units.
    pub fn scaled(mut self, factor: f32) -> Self {
        (self.camera.eye, self.camera.target) = (self.camera.eye * factor, self.camera.target * factor);
        for piece in self.things.iter_mut().flat_map(|thing| &mut thing.pieces) {
            piece.transform = Mat4::from_scale(Vec3::splat(factor)) * piece.transform;
        }
        self.restyled(|line| {
            line.width *= if line.unit == Unit::World { factor } else { 1.0 };
            line.inner = line.inner.map(|step| step * factor);
        })
    }

    /// Characters have their things' numbers. `part` gives a piece's geometry and place.
    pub fn list(&self, mut part: impl FnMut(&Piece, &mut DrawList) -> Part) -> DrawList {
        let mut list = DrawList::new();
        for (index, thing) in self.things.iter().enumerate() {
            let character = list.add_character(thing.character);
            thing.stacked.iter().for_each(|&line| list.add_outline(character, line));
            for piece in &thing.pieces {
                let mut part = part(piece, &mut list);
                part.style = thing.style.map(|style| list.add_style(style));
                part.tint = color(Self::art_color(index));
                part.blend = if piece.shape == Shape::Leaf { Blend::Masked(0.5) } else { Blend::Opaque };
                list.add_part(character, part);
            }
        }
        list
    }
}

/// A shape of this size round `centre`.
pub fn piece(shape: Shape, size: [f32; 3], centre: [f32; 3]) -> Piece {
    let transform = Mat4::from_scale_rotation_translation(size.into(), Quat::IDENTITY, centre.into());
    Piece { shape, transform }
}
