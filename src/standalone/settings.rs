//! How an off-screen frame looks.

use crate::{Color, Encoding, KeyColor, Matrix};

/// The target and the view of an off-screen frame. Any field may change from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Where blending happens: linear (the default) on `R8G8B8A8_SRGB`, or gamma on `R8G8B8A8_UNORM`.
    pub encoding: Encoding,
    /// MSAA samples, 1 by default. Every device has 4.
    pub samples: u32,
    /// What the stencil method marks with. 5 by default.
    pub stencil_reference: u8,
    /// Opaque black by default.
    pub background: Color,
    /// As [`View::view_projection`](crate::View::view_projection): by default one unit is one pixel.
    pub view_projection: Option<Matrix>,
    /// As [`View::scale`](crate::View::scale).
    pub scale: f32,
    /// As [`View::time`](crate::View::time).
    pub time: f32,
    /// Runs the key-colour method last.
    pub key_color: Option<KeyColor>,
    /// As [`View::split_passes`](crate::View::split_passes). On a software driver,
    /// [`Offscreen::draw`](super::Offscreen::draw) always splits them, so that its timings are true.
    pub split_passes: bool,
}

impl Settings {
    /// A 2D view on black.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            size,
            encoding: Encoding::Linear,
            samples: 1,
            stencil_reference: 5,
            background: Color::BLACK,
            view_projection: None,
            scale: 1.0,
            time: 0.0,
            key_color: None,
            split_passes: false,
        }
    }
}
