//! What some parts of a character have in common: a line of their own, or a material.

use crate::{
    Color, Result, TextureId,
    error::{require, within},
    limits,
};

/// A distance line of their own for some pieces of a character, inside its one silhouette.
///
/// Each stretch of line takes the style of the piece that casts it. The other lines of a stack, and a line with an
/// [`inner_width`](crate::Outline::inner_width), change their widths in proportion and keep their colours.
///
/// ```
/// use ash_outline::{Character, Color, DrawList, Geometry, Outline, Part, PieceStyle};
/// let mut list = DrawList::new();
/// let hero = list.add_character(Character::outlined(Outline::distance(3.0, Color::BLACK)));
/// let mut clean = PieceStyle::default();
/// clean.width = Some(0.0);
/// let mut face = Part::new(Geometry::Sprite);
/// face.style = Some(list.add_style(clean));
/// list.add_part(hero, face);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PieceStyle {
    /// In place of the first line's, in its unit. With 0 the piece casts no line.
    pub width: Option<f32>,
    /// In place of the first line's.
    pub color: Option<Color>,
    /// Its green channel multiplies the width. It lies on the part's coordinates, as the part's whole texture does.
    pub width_map: Option<TextureId>,
}

impl PieceStyle {
    /// Names the first field that is out of range. Recording a view makes the same check.
    pub fn check(&self) -> Result<()> {
        within("a style's width", self.width.unwrap_or(0.0), 0.0, limits::WORLD_LENGTH)?;
        require(self.color.is_none_or(Color::is_finite), || "a style's color is not finite".into())
    }
}

/// Shading in two tones, as MToon has it. The strongest light decides which, and all lights together how bright.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Toon {
    /// The colour on the side away from the light, in place of the part's own.
    pub shade: Color,
    /// Multiplies `shade`. It lies as a [`PieceStyle::width_map`] does.
    pub shade_texture: Option<TextureId>,
    /// Added to the cosine toward the light, which is 0 where the tones meet. 0 by default.
    pub shift: f32,
    /// From 0 for a smooth ramp to 1 for a sharp step. 0.9 by default.
    pub sharpness: f32,
}

impl Toon {
    /// With a nearly sharp step where the surface turns from the light.
    pub fn new(shade: Color) -> Self {
        Self { shade, shade_texture: None, shift: 0.0, sharpness: 0.9 }
    }
}

/// What [`Borders::Material`](crate::Borders::Material) tells parts apart by, and what an avatar's materials need.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// For parts that are [`Shading::Shaded`](crate::Shading::Shaded) and have no clip.
    pub toon: Option<Toon>,
    /// A character's blended parts that have this are drawn from the lowest to the highest, from any side.
    pub queue: Option<i32>,
    /// Whether an alpha-blended part hides the blended parts, and its own triangles, that are drawn later and lie behind it.
    pub depth_writes: bool,
}

impl Material {
    /// Names the first field that is out of range. Recording a view makes the same check.
    pub fn check(&self) -> Result<()> {
        let Some(toon) = self.toon else { return Ok(()) };
        within("a toon's sharpness", toon.sharpness, 0.0, 1.0)?;
        require(toon.shade.is_finite() && toon.shift.is_finite(), || {
            "a toon's shade or shift is not finite".into()
        })
    }
}
