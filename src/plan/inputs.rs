//! What every stage of a plan is given.

use super::camera::Camera;
use crate::{Art, Assets, Color, DrawList, Encoding};

/// In place of an index.
pub(super) const NONE: u32 = u32::MAX;

/// Everything that a plan is made from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub list: &'a DrawList,
    pub assets: &'a Assets,
    pub camera: Camera,
    /// Whether the host gave it. The default camera is a 2D one, which sees no solids.
    pub has_camera: bool,
    pub encoding: Encoding,
    pub scale: f32,
    pub art: Art,
    pub has_host_depth: bool,
    /// Whether that depth has the edges of the host's art at the target's own pixels.
    pub has_exact_depth: bool,
    pub has_ids: bool,
    /// Over how many pixels the host's art may be spread about its silhouettes' edges: 0 until the colour is filtered.
    pub edge_blur: f32,
    pub is_multisampled: bool,
    /// The longest side that an image of ours may have.
    pub largest_image: u32,
}

/// As a shader writes it to a target with this encoding.
pub(crate) fn premultiplied(color: Color, encoding: Encoding) -> [f32; 4] {
    let [r, g, b, a] = if encoding == Encoding::Gamma { color.to_srgb() } else { color.to_linear() };
    let a = a.clamp(0.0, 1.0);
    [r * a, g * a, b * a, a]
}
