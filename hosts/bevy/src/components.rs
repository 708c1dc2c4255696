//! What a user puts on entities.

use ash_outline::{Outline, PieceStyle};
use bevy::prelude::*;

/// Gives the meshes of this entity and its descendants one line. A descendant with its own is outlined apart.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Outlined {
    /// Any distance line. Its pixels are logical ones.
    pub outline: Outline,
    /// Up to three more lines, each behind those before it.
    pub stacked: Vec<Outline>,
    /// Whether it keeps the x-ray of others from showing through it.
    pub blocks_xray: bool,
}

impl Outlined {
    /// A plain line, so many logical pixels wide.
    pub fn new(width: f32, color: impl Into<Color>) -> Self {
        Outline::distance(width, to_outline_color(color)).into()
    }

    /// The same, with the line in another colour where scenery hides it.
    #[must_use]
    pub fn with_xray(self, color: impl Into<Color>) -> Self {
        self.with(|outline| outline.hidden_color = Some(to_outline_color(color)))
    }

    /// The same, with any other change to the line: `.with(|line| line.crease = Some(40.0))`.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Outline)) -> Self {
        change(&mut self.outline);
        self
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Outline> {
        [&self.outline].into_iter().chain(&self.stacked)
    }
}

impl From<Outline> for Outlined {
    fn from(outline: Outline) -> Self {
        Self { outline, stacked: Vec::new(), blocks_xray: false }
    }
}

/// Gives this entity and its descendants another width or colour, within the line of an [`Outlined`] ancestor.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct OutlinePiece {
    /// In the line's own unit. 0 leaves the piece without a line.
    pub width: Option<f32>,
    /// In place of the line's.
    pub color: Option<Color>,
}

impl OutlinePiece {
    pub(crate) fn style(self) -> PieceStyle {
        let mut style = PieceStyle::default();
        (style.width, style.color) = (self.width, self.color.map(to_outline_color));
        style
    }
}

/// Leaves this entity and its descendants out of an ancestor's silhouette, as for a shadow or a name plate.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NotOutlined;

/// A colour of Bevy's, for the fields of an [`Outline`].
pub fn to_outline_color(color: impl Into<Color>) -> ash_outline::Color {
    ash_outline::Color::linear(color.into().to_linear().to_f32_array())
}
