//! Textures and meshes, copied or lent.

use std::ptr;

use ash_outline::{Bounds, LentMesh, LentTexture, MeshId, TextureData, TextureId, limits};

use crate::{
    choices::{ASH_OUTLINE_NONE, AshOutlineEncoding, encoding, optional, raw},
    error::{AshOutlineResult, Result, at_most},
    handle::{AshOutlineRenderer, with_renderer},
    ids::{AshOutlineMesh, AshOutlineTexture},
    mesh::{AshOutlineMeshData, Triangles},
    pointers::{Growing, array, init, output, read},
    vulkan::{VkBool32, VkBuffer, VkDeviceSize, VkImageLayout, VkImageView, VkIndexType},
};

/// A picture in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineTextureData {
    /// Set by init.
    pub struct_size: u32,
    /// In texels, up to 16384.
    pub width: u32,
    /// In texels, up to 16384.
    pub height: u32,
    /// Whether the encoded colour is already multiplied by alpha, as packing tools export it.
    pub premultiplied: VkBool32,
    /// Four sRGB bytes a texel, top row first, with no gap between rows.
    pub rgba: *const u8,
    /// True by default. Art that is never shrunk can do without.
    pub mipmaps: VkBool32,
    /// For art that is drawn masked, that cutoff, and otherwise 0. Each mip level then keeps the share of the picture
    /// that reaches it, so that leaves and hair do not thin out with distance.
    pub cutoff: f32,
}

// SAFETY: numbers and a raw pointer alone, after the size.
unsafe impl Growing for AshOutlineTextureData {}

impl Default for AshOutlineTextureData {
    fn default() -> Self {
        Self {
            struct_size: 0,
            width: 0,
            height: 0,
            premultiplied: 0,
            rgba: ptr::null(),
            mipmaps: 1,
            cutoff: 0.0,
        }
    }
}

/// # Safety
/// The pointer rules.
unsafe fn texture_data<'a>(data: *const AshOutlineTextureData) -> Result<TextureData<'a>> {
    // SAFETY: as the caller promises.
    let given = unsafe { read("the texture data", data) }?;
    let side = |what, texels| at_most(what, texels, limits::IMAGE_SIDE as usize);
    let bytes = side("a texture's width", given.width)? * side("a texture's height", given.height)? * 4;
    // SAFETY: as the caller promises.
    let mut data =
        TextureData::new([given.width, given.height], unsafe { array("rgba", given.rgba, bytes) }?);
    data.premultiplied = given.premultiplied != 0;
    data.mipmaps = given.mipmaps != 0;
    data.cutoff = (given.cutoff > 0.0).then_some(given.cutoff);
    Ok(data)
}

/// No picture yet, straight alpha, and mipmaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_texture_data_init(data: *mut AshOutlineTextureData, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(data, size, Default::default()) }
}

/// A 2D image of the host's, with sampled usage and a format that can be filtered.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineLentTexture {
    /// Set by init.
    pub struct_size: u32,
    /// Of the view's first level.
    pub width: u32,
    /// Of the view's first level.
    pub height: u32,
    /// How many levels the view has. 1 by default.
    pub mip_levels: u32,
    /// A view of it.
    pub view: VkImageView,
    /// Its layout whenever a view draws it. VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL by default.
    pub layout: VkImageLayout,
    /// What sampling returns: linear for an sRGB format, gamma for a PNG's bytes in a UNORM one.
    pub encoding: raw::AshOutlineEncoding,
    /// Whether the values that sampling returns are already multiplied by alpha.
    pub premultiplied: VkBool32,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineLentTexture {}

impl Default for AshOutlineLentTexture {
    fn default() -> Self {
        Self {
            struct_size: 0,
            width: 0,
            height: 0,
            mip_levels: 1,
            view: VkImageView::null(),
            layout: VkImageLayout::SHADER_READ_ONLY_OPTIMAL,
            encoding: AshOutlineEncoding::Default as u32,
            premultiplied: 0,
            reserved: 0,
        }
    }
}

/// One level, an sRGB format and straight alpha.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_lent_texture_init(lent: *mut AshOutlineLentTexture, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(lent, size, Default::default()) }
}

/// A triangle list in the host's buffers, which need storage-buffer usage and a size that is a multiple of 4.
/// Offsets and the stride are in bytes and multiples of 4, or of 2 for 16-bit indices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineLentMesh {
    /// Set by init.
    pub struct_size: u32,
    /// How many vertices there are.
    pub vertex_count: u32,
    /// Holds the vertices.
    pub vertex_buffer: VkBuffer,
    /// Where the first vertex starts.
    pub vertex_offset: VkDeviceSize,
    /// Holds the indices. Null, the default, takes the vertices in order.
    pub index_buffer: VkBuffer,
    /// Where the first index is.
    pub index_offset: VkDeviceSize,
    /// How many indices there are.
    pub index_count: u32,
    /// VK_INDEX_TYPE_UINT32 by default, or VK_INDEX_TYPE_UINT16.
    pub index_type: VkIndexType,
    /// From one vertex to the next.
    pub stride: u32,
    /// Where a vertex has its position, as 32-bit floats.
    pub position_offset: u32,
    /// 3 by default, or 2 for x and y alone.
    pub position_components: u32,
    /// Where a vertex has its two 32-bit texture coordinates, or ASH_OUTLINE_NONE (the default).
    pub uv_offset: u32,
    /// One corner of a box round every position, in every pose. It sorts the part and places its line.
    pub bounds_min: [f32; 3],
    /// The opposite corner.
    pub bounds_max: [f32; 3],
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineLentMesh {}

impl Default for AshOutlineLentMesh {
    fn default() -> Self {
        Self {
            struct_size: 0,
            vertex_count: 0,
            vertex_buffer: VkBuffer::null(),
            vertex_offset: 0,
            index_buffer: VkBuffer::null(),
            index_offset: 0,
            index_count: 0,
            index_type: VkIndexType::UINT32,
            stride: 0,
            position_offset: 0,
            position_components: 3,
            uv_offset: ASH_OUTLINE_NONE,
            bounds_min: [0.0; 3],
            bounds_max: [0.0; 3],
        }
    }
}

/// Unindexed vertices that begin with three floats of position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_lent_mesh_init(lent: *mut AshOutlineLentMesh, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(lent, size, Default::default()) }
}

/// Copies a picture. The next view records its upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_add_texture(
    renderer: Option<&AshOutlineRenderer>,
    data: *const AshOutlineTextureData,
    out_texture: *mut AshOutlineTexture,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_renderer(renderer, |renderer| unsafe {
        let out = output("out_texture", out_texture)?;
        out.write(renderer.assets().add_texture(&texture_data(data)?)?.to_raw());
        Ok(())
    })
}

/// Uses an image of the host's. It must stay valid until every frame that drew it has completed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_lend_texture(
    renderer: Option<&AshOutlineRenderer>,
    lent: *const AshOutlineLentTexture,
    out_texture: *mut AshOutlineTexture,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_renderer(renderer, |renderer| unsafe {
        let (given, out) = (read("the lent texture", lent)?, output("out_texture", out_texture)?);
        let mut lent = LentTexture::new(given.view, [given.width, given.height]);
        lent.mip_levels = given.mip_levels;
        lent.layout = given.layout;
        lent.encoding = encoding(given.encoding)?.unwrap_or(lent.encoding);
        lent.premultiplied = given.premultiplied != 0;
        out.write(renderer.assets().lend_texture_unchecked(&lent)?.to_raw());
        Ok(())
    })
}

/// Puts another picture, of any size, behind an id. Frames recorded earlier keep what they had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_replace_texture(
    renderer: Option<&AshOutlineRenderer>,
    texture: AshOutlineTexture,
    data: *const AshOutlineTextureData,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        // SAFETY: the pointer rules.
        let data = unsafe { texture_data(data) }?;
        Ok(renderer.assets().replace_texture(TextureId::from_raw(texture), &data)?)
    })
}

/// Frees a texture, or forgets a lent one.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_remove_texture(
    renderer: Option<&AshOutlineRenderer>,
    texture: AshOutlineTexture,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| Ok(renderer.assets().remove_texture(TextureId::from_raw(texture))?))
}

/// Copies a triangle list. The next view records its upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_add_mesh(
    renderer: Option<&AshOutlineRenderer>,
    data: *const AshOutlineMeshData,
    out_mesh: *mut AshOutlineMesh,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_renderer(renderer, |renderer| unsafe {
        let (mut triangles, out) = (Triangles::default(), output("out_mesh", out_mesh)?);
        let Triangles { vertices, indices } = triangles.fill(data)?;
        out.write(renderer.assets().add_mesh(vertices, indices)?.to_raw());
        Ok(())
    })
}

/// Uses buffers of the host's. They must stay valid until every frame that drew them has completed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_lend_mesh(
    renderer: Option<&AshOutlineRenderer>,
    lent: *const AshOutlineLentMesh,
    out_mesh: *mut AshOutlineMesh,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_renderer(renderer, |renderer| unsafe {
        let (given, out) = (read("the lent mesh", lent)?, output("out_mesh", out_mesh)?);
        let bounds = Bounds::new(given.bounds_min, given.bounds_max);
        let mut lent = LentMesh::new(given.vertex_buffer, given.vertex_count, given.stride, bounds);
        lent.vertex_offset = given.vertex_offset;
        lent.position_offset = given.position_offset;
        lent.position_components = given.position_components;
        lent.uv_offset = optional(given.uv_offset);
        lent.index_buffer = given.index_buffer;
        lent.index_offset = given.index_offset;
        lent.index_count = given.index_count;
        lent.index_type = given.index_type;
        out.write(renderer.assets().lend_mesh_unchecked(&lent)?.to_raw());
        Ok(())
    })
}

/// Puts another triangle list behind an id. Frames recorded earlier keep what they had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_replace_mesh(
    renderer: Option<&AshOutlineRenderer>,
    mesh: AshOutlineMesh,
    data: *const AshOutlineMeshData,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        let mut triangles = Triangles::default();
        // SAFETY: the pointer rules.
        let Triangles { vertices, indices } = unsafe { triangles.fill(data) }?;
        Ok(renderer.assets().replace_mesh(MeshId::from_raw(mesh), vertices, indices)?)
    })
}

/// Frees a mesh, or forgets a lent one.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_remove_mesh(
    renderer: Option<&AshOutlineRenderer>,
    mesh: AshOutlineMesh,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| Ok(renderer.assets().remove_mesh(MeshId::from_raw(mesh))?))
}
