//! A scene's lights, and the studio light of a scene that has none.

use glam::{Mat3A, Vec3A, Vec4};

use super::{
    anchor::Place,
    track::{Timeline, Track},
};
use crate::{Color, Light};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LampKind {
    Ambient,
    Directional,
    Point,
}

/// A `[[light]]`.
pub(super) struct Lamp {
    pub kind: LampKind,
    pub timeline: Timeline,
    pub color: Track<Vec4>,
    pub intensity: Track<f32>,
    pub direction: Track<Vec3A>,
    pub position: Place,
    pub range: Track<f32>,
}

impl Lamp {
    pub fn at(&self, seconds: f32) -> Light {
        let time = self.timeline.local(seconds);
        let color = Color::linear((self.color.at(time) * self.intensity.at(time)).into()).with_alpha(1.0);
        match self.kind {
            LampKind::Ambient => Light::ambient(color),
            LampKind::Directional => {
                Light::directional(color, self.direction.at(time).normalize_or(Vec3A::NEG_Z).into())
            }
            LampKind::Point => Light::point(color, self.position.at(time).into(), self.range.at(time)),
        }
    }
}

/// A warm key light from the viewer's upper left and a cool fill from the right. `eye` turns the viewer's
/// right, up and back into the scene's axes. A surface that faces the viewer keeps about its own colour.
pub(super) fn studio(eye: Mat3A) -> [Light; 3] {
    let from = |x: f32, y: f32, z: f32| (eye * -Vec3A::new(x, y, z).normalize()).to_array();
    [
        Light::ambient(Color::linear([0.3, 0.31, 0.35, 1.0])),
        Light::directional(Color::linear([0.8, 0.76, 0.68, 1.0]), from(-0.38, 0.71, 0.59)),
        Light::directional(Color::linear([0.16, 0.18, 0.22, 1.0]), from(0.75, -0.1, 0.65)),
    ]
}
