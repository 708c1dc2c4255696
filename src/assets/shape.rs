//! What the CPU must know of a mesh to sort it and to bound its line.

use glam::{Vec2, Vec3};

use super::Vertex;
use crate::{
    Result,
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

    pub(crate) fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshShape {
    pub bounds: Bounds,
    pub uv_min: Vec2,
    pub uv_max: Vec2,
    /// One more than the highest joint in use.
    pub joint_count: usize,
}

impl MeshShape {
    pub fn unit_uv(bounds: Bounds) -> Self {
        Self { bounds, uv_min: Vec2::ZERO, uv_max: Vec2::ONE, joint_count: 0 }
    }

    pub fn measure(vertices: &[Vertex]) -> Self {
        let mut shape =
            Self { uv_min: Vec2::INFINITY, uv_max: Vec2::NEG_INFINITY, ..Self::unit_uv(Bounds::EMPTY) };
        for vertex in vertices {
            shape.bounds.include(vertex.position().into());
            shape.uv_min = shape.uv_min.min(vertex.uv().into());
            shape.uv_max = shape.uv_max.max(vertex.uv().into());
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

pub(crate) const FOOTPRINT_CELLS: usize = 32;

/// A bit for each cell of a grid over the mesh's texture coordinates, set where the mesh covers the cell.
/// With it, a shifted copy of one triangle can tell art of its own mesh from a neighbour in the atlas.
pub(crate) fn footprint(shape: &MeshShape, vertices: &[Vertex], indices: &[u32]) -> [u32; FOOTPRINT_CELLS] {
    let scale = FOOTPRINT_CELLS as f32 / (shape.uv_max - shape.uv_min);
    let mut corners = [0_u64; FOOTPRINT_CELLS + 1];
    for triangle in indices.chunks_exact(3) {
        let [a, b, c] =
            [0, 1, 2].map(|i| (Vec2::from(vertices[triangle[i] as usize].uv()) - shape.uv_min) * scale);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            continue;
        }
        let (low, high) = (a.min(b).min(c).round().as_uvec2(), a.max(b).max(c).round().as_uvec2());
        for y in low.y..=high.y.min(FOOTPRINT_CELLS as u32) {
            for x in low.x..=high.x.min(FOOTPRINT_CELLS as u32) {
                let point = Vec2::new(x as f32, y as f32);
                let inside =
                    [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).perp_dot(point - p) / area > -1e-4);
                corners[y as usize] |= u64::from(inside) << x;
            }
        }
    }
    std::array::from_fn(|y| {
        let both = corners[y] & corners[y + 1];
        (both & both >> 1) as u32
    })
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
