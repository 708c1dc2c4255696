//! The vertex of the meshes that we hold.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::Color;

/// A mesh vertex. `shaders/include/geometry.glsl` reads it in `ownCorner`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: [f32; 3],
    uv: [f32; 2],
    color: [u16; 4],
    normal: u32,
    joints: [u16; 4],
    weights: [u16; 4],
}

fn unorm16(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}

impl Vertex {
    /// A white vertex with no normal and no joints. `uv` is (0, 0) at the texture's top left.
    pub fn new(position: [f32; 3], uv: [f32; 2]) -> Self {
        Self { position, uv, color: [u16::MAX; 4], ..Zeroable::zeroed() }
    }

    /// The same vertex, moved.
    #[must_use]
    pub fn with_position(self, position: [f32; 3]) -> Self {
        Self { position, ..self }
    }

    /// With a colour that multiplies the texture.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: color.to_linear().map(unorm16), ..self }
    }

    /// With a normal of any length, for [`Shading::Shaded`](crate::Shading::Shaded).
    #[must_use]
    pub fn with_normal(self, normal: [f32; 3]) -> Self {
        let unit = Vec3::from(normal).normalize_or_zero();
        let [x, y, z] = unit.to_array().map(|axis| (axis * 511.0).round() as i32 as u32 & 0x3ff);
        Self { normal: x | y << 10 | z << 20, ..self }
    }

    /// Bound to four joints of its part's skin. The weights are scaled to add up to 1.
    #[must_use]
    pub fn with_joints(self, joints: [u16; 4], weights: [f32; 4]) -> Self {
        let weights = Vec4::from(weights).max(Vec4::ZERO);
        Self { joints, weights: (weights / weights.element_sum()).to_array().map(unorm16), ..self }
    }

    /// Where it is, in its part's space.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Its texture coordinates.
    pub fn uv(&self) -> [f32; 2] {
        self.uv
    }

    pub(crate) fn alpha(&self) -> f32 {
        f32::from(self.color[3]) / f32::from(u16::MAX)
    }

    /// The joints that move it, with their weights.
    pub(crate) fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0);
        pairs.map(|(joint, weight)| (joint.into(), f32::from(weight) / 65535.0))
    }
}
