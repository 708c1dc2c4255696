//! Scenes far from their origin, where a 32-bit number has no digits left for a shape. A place keeps its large part
//! in 64 bits, as an anchor, until the scene's own origin has been taken from it.

use glam::{DVec3, Vec3A};

use super::track::Track;

/// Up to here, 32 bits have steps of under a thousandth.
const FAR: f64 = 4096.0;
/// A view farther from the origin than so many times its own depth would shake by a hundredth of a pixel.
const FAR_IN_DEPTHS: f32 = 128.0;

/// The large part of a point. Most have none.
pub(super) fn anchor_of(point: DVec3) -> DVec3 {
    point.map(|value| if value.abs() > FAR { value.round() } else { 0.0 })
}

/// A round place near `target` for the scene's origin, if a camera at `distance` from it needs one.
pub(super) fn origin_near(target: Vec3A, distance: f32) -> Option<DVec3> {
    let step = f64::from(distance.max(1e-6)).log2().floor().exp2();
    let origin = (target.as_dvec3() / step).round() * step;
    (target.length() > FAR_IN_DEPTHS * distance && origin.is_finite()).then_some(origin)
}

/// A point that may move, and may be far away.
pub(super) struct Place {
    pub anchor: DVec3,
    /// From the anchor.
    pub track: Track<Vec3A>,
}

impl Place {
    pub fn at(&self, time: f32) -> Vec3A {
        (self.anchor + self.track.at(time).as_dvec3()).as_vec3a()
    }
}
