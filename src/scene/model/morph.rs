//! Morph targets, blended on the CPU.

use glam::Vec3;

use crate::Vertex;

/// What a target adds to one vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Morph {
    /// Only the vertices that each target moves: a face's targets leave most of a body alone.
    pub targets: Vec<Vec<Offset>>,
    /// The normals at rest, before `Vertex` rounds them. Empty for a mesh with none.
    pub normals: Vec<Vec3>,
}

/// Room for one blended primitive.
#[derive(Clone, Debug, Default)]
pub(super) struct Blended {
    vertices: Vec<Vertex>,
    normals: Vec<Vec3>,
}

impl Morph {
    /// The blended vertices, or `None` if the weights leave them at rest.
    pub fn blend<'a>(&self, rest: &[Vertex], weights: &[f32], room: &'a mut Blended) -> Option<&'a [Vertex]> {
        let active = self
            .targets
            .iter()
            .zip(weights)
            .filter(|&(offsets, &weight)| weight != 0.0 && !offsets.is_empty());
        active.clone().next()?;
        rest.clone_into(&mut room.vertices);
        room.normals.clone_from(&self.normals);
        for (offsets, &weight) in active {
            for offset in offsets {
                let vertex = &mut room.vertices[offset.vertex as usize];
                *vertex =
                    vertex.with_position((Vec3::from(vertex.position()) + offset.position * weight).into());
                if let Some(normal) = room.normals.get_mut(offset.vertex as usize) {
                    *normal += offset.normal * weight;
                }
            }
        }
        for (vertex, &normal) in room.vertices.iter_mut().zip(&room.normals) {
            *vertex = vertex.with_normal(normal.into());
        }
        Some(&room.vertices)
    }
}
