//! Meshes that we hold, and meshes that the host lends.

use std::ops::Range;

use ash::vk;
use range_alloc::RangeAllocator;

use super::{
    Bounds, MeshShape, Vertex, check_mesh, footprint,
    shape::joint_bounds,
    slots::{Slots, slot_id},
};
use crate::{
    Error, Result,
    error::{at_most, non_null, require},
};

/// A lent buffer is bound from a multiple of this, so that its meshes share a draw. Two windows are the most
/// that every device can bind.
pub(crate) const LENT_WINDOW_BYTES: u64 = 1 << 26;

slot_id!(
    /// A mesh in a renderer's [`Assets`](super::Assets).
    MeshId
);

/// A triangle list in the host's buffers, which need `STORAGE_BUFFER` usage.
///
/// Offsets and the stride are in bytes and multiples of 4, or of 2 for 16-bit indices. The shaders read
/// whole words, so a buffer's size is a multiple of 4 too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LentMesh {
    /// Holds the vertices.
    pub vertex_buffer: vk::Buffer,
    /// Where the first vertex starts.
    pub vertex_offset: u64,
    /// How many vertices there are.
    pub vertex_count: u32,
    /// From one vertex to the next.
    pub stride: u32,
    /// Where a vertex has its position, as 32-bit floats.
    pub position_offset: u32,
    /// 3 by default, or 2 for x and y alone.
    pub position_components: u32,
    /// Where a vertex has its two 32-bit texture coordinates, if it has any.
    pub uv_offset: Option<u32>,
    /// Holds the indices. Null, the default, takes the vertices in order.
    pub index_buffer: vk::Buffer,
    /// Where the first index is.
    pub index_offset: u64,
    /// How many indices there are.
    pub index_count: u32,
    /// `UINT32` by default, or `UINT16`.
    pub index_type: vk::IndexType,
    /// Encloses every position, in every pose. It sorts the part and places its line.
    pub bounds: Bounds,
}

impl LentMesh {
    /// Unindexed vertices at the buffer's start, each of which begins with three floats of position.
    pub fn new(vertex_buffer: vk::Buffer, vertex_count: u32, stride: u32, bounds: Bounds) -> Self {
        Self {
            vertex_buffer,
            vertex_offset: 0,
            vertex_count,
            stride,
            position_offset: 0,
            position_components: 3,
            uv_offset: None,
            index_buffer: vk::Buffer::null(),
            index_offset: 0,
            index_count: 0,
            index_type: vk::IndexType::UINT32,
            bounds,
        }
    }

    pub(crate) fn is_indexed(&self) -> bool {
        self.index_buffer != vk::Buffer::null()
    }

    pub(crate) fn index_size(&self) -> u64 {
        if self.index_type == vk::IndexType::UINT16 { 2 } else { 4 }
    }

    pub(crate) fn vertex_bytes(&self) -> u64 {
        u64::from(self.vertex_count) * u64::from(self.stride)
    }

    pub(crate) fn index_bytes(&self) -> u64 {
        u64::from(self.index_count) * self.index_size()
    }
}

pub(crate) enum MeshStorage {
    /// Words of our buffer: the footprint if there is one, the vertices, then the indices.
    Held {
        words: Range<u32>,
        first_vertex: u32,
        first_index: u32,
        pending: Vec<u32>,
    },
    Lent(LentMesh),
}

pub(crate) struct Mesh {
    pub storage: MeshStorage,
    pub index_count: u32,
    pub shape: MeshShape,
    pub joint_bounds: Vec<Bounds>,
}

pub(crate) struct Meshes {
    pub slots: Slots<Mesh>,
    /// The words of the one buffer that holds them all.
    words: RangeAllocator<u32>,
    pub largest_buffer: u32,
    pub has_pending: bool,
}

impl Meshes {
    pub fn new(largest_buffer: u32) -> Self {
        let words = RangeAllocator::new(0..largest_buffer / 4);
        Self { slots: Slots::default(), words, largest_buffer, has_pending: false }
    }

    /// Up to the end of the last mesh.
    pub fn bytes(&self) -> u64 {
        self.words.allocated_ranges().last().map_or(0, |last| u64::from(last.end) * 4)
    }

    pub fn store(&mut self, vertices: &[Vertex], indices: &[u32]) -> Result<Mesh> {
        check_mesh(vertices, indices)?;
        let shape = MeshShape::measure(vertices);
        let footprint = footprint(&shape, vertices, indices, &mut Vec::new());
        let covered = footprint.as_ref().map_or(&[][..], |words| words);
        // Every mesh starts at a multiple of four words, so that shaders can read its vertices four at a time.
        let padding = &[0; 3][..indices.len().next_multiple_of(4) - indices.len()];
        let sections = [covered, bytemuck::cast_slice(vertices), indices, padding];
        let length: usize = sections.iter().map(|section| section.len()).sum();
        let words = u32::try_from(length).ok().and_then(|length| self.words.allocate_range(length).ok());
        let words = words.ok_or(Error::Limit {
            what: "the size of all meshes in bytes, which this device's maxStorageBufferRange limits,",
            value: self.bytes() + length as u64 * 4,
            limit: self.largest_buffer.into(),
        })?;
        self.has_pending = true;
        Ok(Mesh {
            storage: MeshStorage::Held {
                first_vertex: words.start + covered.len() as u32,
                first_index: words.end - (indices.len() + padding.len()) as u32,
                words,
                pending: sections.concat(),
            },
            index_count: indices.len() as u32,
            shape,
            joint_bounds: joint_bounds(vertices, shape.joint_count),
        })
    }

    pub fn lent(&self, lent: &LentMesh) -> Result<Mesh> {
        non_null("a lent mesh's vertex buffer", lent.vertex_buffer)?;
        let index_count = if lent.is_indexed() { lent.index_count } else { lent.vertex_count };
        require(lent.vertex_count > 0 && index_count > 0 && index_count.is_multiple_of(3), || {
            format!(
                "a lent mesh's {index_count} indices of {} vertices are not whole triangles",
                lent.vertex_count
            )
        })?;
        require(matches!(lent.index_type, vk::IndexType::UINT16 | vk::IndexType::UINT32), || {
            format!("a lent mesh's index type is {:?}, and must be UINT16 or UINT32", lent.index_type)
        })?;
        let fits =
            |offset: u32, floats: u32| offset.is_multiple_of(4) && offset / 4 + floats <= lent.stride / 4;
        let attributes_fit = matches!(lent.position_components, 2 | 3)
            && fits(lent.position_offset, lent.position_components)
            && lent.uv_offset.is_none_or(|offset| fits(offset, 2));
        let aligned = lent.stride.is_multiple_of(4)
            && lent.vertex_offset.is_multiple_of(4)
            && lent.index_offset.is_multiple_of(lent.index_size());
        require(attributes_fit && aligned, || {
            format!("a lent mesh is misaligned or overruns its stride: {lent:?}")
        })?;
        require(lent.bounds.min.is_finite() && lent.bounds.max.is_finite(), || {
            "a lent mesh's bounds are not finite".into()
        })?;
        at_most("a lent mesh's stride", lent.stride.into(), 1 << 16)?;
        let bytes = lent.vertex_bytes().max(lent.index_bytes());
        at_most("a lent mesh's size in bytes", bytes, LENT_WINDOW_BYTES)?;
        let shape = MeshShape::unit_uv(lent.bounds);
        Ok(Mesh { storage: MeshStorage::Lent(*lent), index_count, shape, joint_bounds: Vec::new() })
    }

    pub fn release(&mut self, mesh: Mesh) {
        if let MeshStorage::Held { words, .. } = mesh.storage {
            self.words.free_range(words);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::MESH_BYTES;

    #[test]
    fn the_least_device_holds_the_stated_bytes_and_is_blamed_for_more() {
        let indices = vec![0; 3 << 18];
        let vertex_count = (MESH_BYTES as usize - indices.len() * 4) / 48;
        let vertices = vec![Vertex::new([0.0; 3], [0.0; 2]); vertex_count];
        // What Vulkan promises of `maxStorageBufferRange`.
        let mut meshes = Meshes::new(1 << 27);
        assert!(meshes.store(&vertices, &indices).is_ok());
        let message = meshes.store(&vertices[..1], &[0; 3]).err().unwrap().to_string();
        assert!(
            message.contains("this device's") && message.ends_with("the limit is 134217728"),
            "{message}"
        );
    }
}
