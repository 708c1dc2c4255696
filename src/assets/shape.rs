//! What the CPU must know of a mesh to sort it and to bound its line.

use glam::{Mat4, Vec2, Vec3, Vec3A};

use super::Vertex;
use crate::{
    Matrix, Result,
    error::{at_most, require},
    limits,
};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box between two opposite corners.
    pub fn new(a: [f32; 3], b: [f32; 3]) -> Self {
        Self { min: Vec3::from(a).min(b.into()), max: Vec3::from(a).max(b.into()) }
    }

    pub(crate) fn include(&mut self, point: Vec3) {
        *self = Self { min: self.min.min(point), max: self.max.max(point) };
    }

    pub(crate) fn join(&mut self, other: Self) {
        *self = Self { min: self.min.min(other.min), max: self.max.max(other.max) };
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline(always)]
    pub(crate) fn transformed(&self, matrix: &Matrix) -> PlacedBox {
        let [x, y, z, origin] = matrix.map(|column| Vec3A::from_vec4(column.into()));
        let [min, max] = [self.min, self.max].map(Vec3A::from);
        let (middle, half) = ((min + max) / 2.0, (max - min) / 2.0);
        PlacedBox {
            centre: origin + x * middle.x + y * middle.y + z * middle.z,
            half_axes: [x * half.x, y * half.y, z * half.z],
        }
    }

    #[inline(always)]
    pub(crate) fn include_box(&mut self, placed: &PlacedBox) {
        self.min = (placed.centre - placed.half_size()).min(self.min.into()).into();
        self.max = (placed.centre + placed.half_size()).max(self.max.into()).into();
    }
}

/// A box at any angle.
pub(crate) struct PlacedBox {
    pub centre: Vec3A,
    pub half_axes: [Vec3A; 3],
}

impl PlacedBox {
    pub fn bounds(&self) -> Bounds {
        Bounds { min: (self.centre - self.half_size()).into(), max: (self.centre + self.half_size()).into() }
    }

    #[inline]
    pub fn half_size(&self) -> Vec3A {
        self.half_axes[0].abs() + self.half_axes[1].abs() + self.half_axes[2].abs()
    }

    /// Where its centre lies along a direction, and how far it reaches from there.
    #[inline(always)]
    pub fn span(&self, direction: Vec3A) -> (f32, f32) {
        let [x, y, z] = self.half_axes.map(|axis| axis.extend(0.0));
        let rows = Mat4::from_cols(x, y, z, self.centre.extend(0.0)).transpose();
        let along = rows.x_axis * direction.x + rows.y_axis * direction.y + rows.z_axis * direction.z;
        (along.w, Vec3A::from_vec4(along.abs()).element_sum())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshShape {
    pub bounds: Bounds,
    /// Round the vertices that no joint moves.
    pub unskinned_bounds: Bounds,
    pub uv_min: Vec2,
    pub uv_max: Vec2,
    /// The least and the most of its vertices.
    pub alphas: [f32; 2],
    /// One more than the highest joint in use.
    pub joint_count: usize,
}

impl MeshShape {
    pub fn unit_uv(bounds: Bounds) -> Self {
        Self {
            bounds,
            unskinned_bounds: bounds,
            uv_min: Vec2::ZERO,
            uv_max: Vec2::ONE,
            alphas: [1.0; 2],
            joint_count: 0,
        }
    }

    pub fn measure(vertices: &[Vertex]) -> Self {
        let mut shape = Self {
            uv_min: Vec2::INFINITY,
            uv_max: Vec2::NEG_INFINITY,
            alphas: [1.0, 0.0],
            ..Self::unit_uv(Bounds::EMPTY)
        };
        for vertex in vertices {
            shape.bounds.include(vertex.position().into());
            if vertex.influences().next().is_none() {
                shape.unskinned_bounds.include(vertex.position().into());
            }
            shape.uv_min = shape.uv_min.min(vertex.uv().into());
            shape.uv_max = shape.uv_max.max(vertex.uv().into());
            shape.alphas = [shape.alphas[0].min(vertex.alpha()), shape.alphas[1].max(vertex.alpha())];
            shape.joint_count =
                vertex.influences().fold(shape.joint_count, |most, (joint, _)| most.max(joint + 1));
        }
        shape
    }

    /// Whether the mesh lies in one plane along the axes, as 2D art does.
    pub fn is_sheet(&self) -> bool {
        let size = self.bounds.max - self.bounds.min;
        size.min_element() <= size.max_element() * 1e-4
    }
}

/// For each joint, the box round the vertices that it moves. A skinned vertex stays within their union.
pub(crate) fn joint_bounds(vertices: &[Vertex], joint_count: usize) -> Vec<Bounds> {
    let mut boxes = vec![Bounds::EMPTY; joint_count];
    for vertex in vertices {
        vertex.influences().for_each(|(joint, _)| boxes[joint].include(vertex.position().into()));
    }
    boxes
}

pub(crate) fn check_mesh(vertices: &[Vertex], indices: &[u32]) -> Result<()> {
    at_most("a mesh's vertex count", vertices.len() as u64, limits::MESH_VERTICES as u64)?;
    require(indices.len().is_multiple_of(3), || {
        format!("{} indices do not make whole triangles", indices.len())
    })?;
    let highest = indices.iter().max().map(|&index| index as usize);
    require(highest.is_none_or(|index| index < vertices.len()), || {
        format!("index {} is out of range for {} vertices", highest.unwrap_or(0), vertices.len())
    })?;
    let broken = vertices
        .iter()
        .position(|v| !(Vec3::from(v.position()).is_finite() && Vec2::from(v.uv()).is_finite()));
    require(broken.is_none(), || format!("vertex {} is not finite", broken.unwrap_or(0)))
}
