//! Triangles in the caller's memory, in whatever layout it has them.

use std::{ffi::c_void, ptr};

use ash_outline::{Vertex, limits};

use crate::{
    color::AshOutlineColor,
    error::{AshOutlineResult, Result, at_most},
    pointers::{Growing, array, init, read, required},
    vulkan::VkIndexType,
};

/// A triangle list in memory, interleaved or in separate arrays. Every pointer but `positions` may be null.
/// Strides are in bytes, and 0 (the default) means tightly packed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineMeshData {
    /// Set by init.
    pub struct_size: u32,
    /// How many vertices there are.
    pub vertex_count: u32,
    /// `position_components` floats a vertex.
    pub positions: *const f32,
    /// Two floats a vertex, with (0, 0) at the texture's top left.
    pub uvs: *const f32,
    /// Multiply the texture.
    pub colors: *const AshOutlineColor,
    /// Three floats a vertex, for ASH_OUTLINE_SHADING_SHADED.
    pub normals: *const f32,
    /// Four joints of the part's skin for each vertex.
    pub joints: *const u16,
    /// Their four weights. Needed with `joints`.
    pub weights: *const f32,
    /// `index_count` indices. Null takes the vertices in order.
    pub indices: *const c_void,
    /// How many indices there are.
    pub index_count: u32,
    /// VK_INDEX_TYPE_UINT32 by default, or VK_INDEX_TYPE_UINT16.
    pub index_type: VkIndexType,
    /// 3 by default, or 2 for x and y alone.
    pub position_components: u32,
    /// Of `positions`.
    pub position_stride: u32,
    /// Of `uvs`.
    pub uv_stride: u32,
    /// Of `colors`.
    pub color_stride: u32,
    /// Of `normals`.
    pub normal_stride: u32,
    /// Of `joints`.
    pub joint_stride: u32,
    /// Of `weights`.
    pub weight_stride: u32,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: numbers and raw pointers alone, after the size.
unsafe impl Growing for AshOutlineMeshData {}

impl Default for AshOutlineMeshData {
    fn default() -> Self {
        Self {
            struct_size: 0,
            vertex_count: 0,
            positions: ptr::null(),
            uvs: ptr::null(),
            colors: ptr::null(),
            normals: ptr::null(),
            joints: ptr::null(),
            weights: ptr::null(),
            indices: ptr::null(),
            index_count: 0,
            index_type: VkIndexType::UINT32,
            position_components: 3,
            position_stride: 0,
            uv_stride: 0,
            color_stride: 0,
            normal_stride: 0,
            joint_stride: 0,
            weight_stride: 0,
            reserved: 0,
        }
    }
}

/// No triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_mesh_data_init(data: *mut AshOutlineMeshData, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(data, size, Default::default()) }
}

/// # Safety
/// `first` is null, or has an element at `index`.
unsafe fn attribute<T>(first: *const T, stride: u32, index: usize) -> Option<T> {
    let stride = if stride == 0 { size_of::<T>() } else { stride as usize };
    // SAFETY: as the caller promises.
    (!first.is_null()).then(|| unsafe { first.byte_add(index * stride).read_unaligned() })
}

impl AshOutlineMeshData {
    /// # Safety
    /// The pointer rules, and `index` is below the count.
    unsafe fn vertex(&self, index: usize) -> Result<Vertex> {
        // SAFETY: as the caller promises.
        unsafe {
            let position = if self.position_components == 2 {
                attribute(self.positions.cast(), self.position_stride, index)
                    .map(|[x, y]: [_; 2]| [x, y, 0.0])
            } else {
                attribute(self.positions.cast(), self.position_stride, index)
            };
            let uv = attribute(self.uvs.cast(), self.uv_stride, index);
            let mut vertex = Vertex::new(required("positions", position)?, uv.unwrap_or_default());
            if let Some(color) = attribute(self.colors, self.color_stride, index) {
                vertex = vertex.with_color(color.into());
            }
            if let Some(normal) = attribute(self.normals.cast(), self.normal_stride, index) {
                vertex = vertex.with_normal(normal);
            }
            if let Some(joints) = attribute(self.joints.cast(), self.joint_stride, index) {
                let weights = attribute(self.weights.cast(), self.weight_stride, index);
                vertex = vertex.with_joints(joints, required("weights", weights)?);
            }
            Ok(vertex)
        }
    }
}

/// A mesh in the core's layout. A list keeps one, so that posed vertices cost no allocation.
#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Triangles {
    /// # Safety
    /// The pointer rules.
    pub unsafe fn fill(&mut self, data: *const AshOutlineMeshData) -> Result<&Self> {
        let invalid = |message: String| Err(AshOutlineResult::Invalid.because(message));
        // SAFETY: as the caller promises.
        unsafe {
            let data = read("the mesh data", data)?;
            let vertex_count = at_most("vertex_count", data.vertex_count, limits::MESH_VERTICES)?;
            if !matches!(data.position_components, 2 | 3) {
                let components = data.position_components;
                return invalid(format!("position_components is {components}, and must be 2 or 3"));
            }
            self.vertices.clear();
            for index in 0..vertex_count {
                self.vertices.push(data.vertex(index)?);
            }
            self.indices.clear();
            let count = data.index_count as usize;
            match data.index_type {
                _ if data.indices.is_null() && count == 0 => self.indices.extend(0..data.vertex_count),
                VkIndexType::UINT32 => {
                    self.indices.extend(array::<u32>("indices", data.indices.cast(), count)?)
                }
                VkIndexType::UINT16 => {
                    let short = array::<u16>("indices", data.indices.cast(), count)?;
                    self.indices.extend(short.iter().copied().map(u32::from));
                }
                other => return invalid(format!("index_type is {other:?}, and must be UINT16 or UINT32")),
            }
        }
        Ok(self)
    }
}
