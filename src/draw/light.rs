//! Lights, for parts that are not [`Shading::Unlit`](super::Shading::Unlit).

use crate::Color;

/// A light in world space. Colours add up in linear light, and lines are never lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub(crate) kind: LightKind,
    pub(crate) color: Color,
    pub(crate) vector: [f32; 3],
    pub(crate) range: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightKind {
    Ambient = 0,
    Directional = 1,
    Point = 2,
}

impl Light {
    /// Reaches every surface alike.
    pub fn ambient(color: Color) -> Self {
        Self { kind: LightKind::Ambient, color, vector: [0.0; 3], range: 1.0 }
    }

    /// Parallel rays that travel along `direction`.
    pub fn directional(color: Color, direction: [f32; 3]) -> Self {
        Self { kind: LightKind::Directional, color, vector: direction, range: 1.0 }
    }

    /// Shines from `position`, and fades smoothly to nothing at `range`.
    pub fn point(color: Color, position: [f32; 3], range: f32) -> Self {
        Self { kind: LightKind::Point, color, vector: position, range }
    }
}
