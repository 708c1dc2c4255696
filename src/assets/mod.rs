//! Textures and meshes: where each lives on the GPU, and what still waits to be uploaded.
//! Nothing here calls Vulkan; `passes::upload` does.

mod atlas;
mod coverage;
mod crop;
mod field;
mod footprint;
mod mesh;
mod mipmap;
mod shape;
mod skyline;
pub(crate) mod slots;
mod texture;
mod vertex;

use std::sync::Arc;

pub(crate) use footprint::footprint;
pub(crate) use mesh::{LENT_WINDOW_BYTES, MeshStorage, Meshes};
pub use mesh::{LentMesh, MeshId};
pub use shape::Bounds;
pub(crate) use shape::{MeshShape, PlacedBox, check_mesh};
pub use texture::{LentTexture, TextureData, TextureId};
pub(crate) use texture::{Patch, Texture, TextureStorage, Textures};
pub use vertex::Vertex;

use crate::{Error, Result};

/// A renderer's textures and meshes, from [`Renderer::assets`](crate::Renderer::assets).
///
/// Any of these calls may come while frames are in flight. The next view records the uploads, and
/// frames recorded earlier keep what they had.
pub struct Assets {
    pub(crate) textures: Textures,
    pub(crate) meshes: Meshes,
    /// Shared with the renderer that has their copies, since safe code can swap one renderer's assets for another's.
    pub(crate) owner: Arc<()>,
}

impl Assets {
    pub(crate) fn new(largest_image_side: u32, largest_buffer: u32) -> Self {
        Self {
            textures: Textures::new(largest_image_side),
            meshes: Meshes::new(largest_buffer),
            owner: Arc::default(),
        }
    }

    /// Frees the CPU's copies, once their upload is recorded.
    pub(crate) fn forget_pending(&mut self) {
        self.textures.mark_uploaded();
        for mesh in self.meshes.slots.values_mut() {
            if let MeshStorage::Held { pending, .. } = &mut mesh.storage {
                *pending = Vec::new();
            }
        }
        self.meshes.has_pending = false;
    }

    /// Makes room for pictures of these sizes, which will be added over several frames. Without it the image that
    /// they share is copied, and briefly held twice, each time that it grows. The next call, or removing or replacing a
    /// texture, gives up what room is left.
    pub fn reserve_textures(&mut self, sizes: &[[u32; 2]]) {
        self.textures.reserve(sizes);
    }

    /// Copies a picture and builds its mipmaps.
    pub fn add_texture(&mut self, data: &TextureData) -> Result<TextureId> {
        let texture = self.textures.store(data)?;
        Ok(TextureId(self.textures.slots.insert(texture)))
    }

    /// Uses an image of the host's.
    ///
    /// # Safety
    /// Whenever a view draws it, and until that frame completes, the image is this device's, is as described, and is
    /// none of that view's attachments. The host's writes to it are visible to fragment shaders.
    pub unsafe fn lend_texture_unchecked(&mut self, lent: &LentTexture) -> Result<TextureId> {
        Ok(TextureId(self.textures.slots.insert(Texture::lent(lent)?)))
    }

    /// Puts another picture, of any size, behind an id.
    pub fn replace_texture(&mut self, id: TextureId, data: &TextureData) -> Result<()> {
        self.textures.slots.get(id.0).ok_or(Error::UnknownId("texture"))?;
        let mut texture = self.textures.store(data)?;
        if let Some(slot) = self.textures.slots.get_mut(id.0) {
            std::mem::swap(slot, &mut texture);
        }
        self.textures.release(texture);
        Ok(())
    }

    /// Frees a texture, or forgets a lent one.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<()> {
        let texture = self.textures.slots.remove(id.0).ok_or(Error::UnknownId("texture"))?;
        self.textures.release(texture);
        Ok(())
    }

    /// Copies an indexed triangle list.
    pub fn add_mesh(&mut self, vertices: &[Vertex], indices: &[u32]) -> Result<MeshId> {
        let mesh = self.meshes.store(vertices, indices)?;
        Ok(MeshId(self.meshes.slots.insert(mesh)))
    }

    /// Uses buffers of the host's.
    ///
    /// # Safety
    /// Whenever a view draws them, and until that frame completes, the buffers are this device's and are as described,
    /// with every index within the vertices. The host's writes to them are visible to vertex shaders.
    pub unsafe fn lend_mesh_unchecked(&mut self, lent: &LentMesh) -> Result<MeshId> {
        let mesh = self.meshes.lent(lent)?;
        Ok(MeshId(self.meshes.slots.insert(mesh)))
    }

    /// Puts another triangle list behind an id.
    pub fn replace_mesh(&mut self, id: MeshId, vertices: &[Vertex], indices: &[u32]) -> Result<()> {
        self.meshes.slots.get(id.0).ok_or(Error::UnknownId("mesh"))?;
        let mut mesh = self.meshes.store(vertices, indices)?;
        if let Some(slot) = self.meshes.slots.get_mut(id.0) {
            std::mem::swap(slot, &mut mesh);
        }
        self.meshes.release(mesh);
        Ok(())
    }

    /// Frees a mesh, or forgets a lent one.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<()> {
        let mesh = self.meshes.slots.remove(id.0).ok_or(Error::UnknownId("mesh"))?;
        self.meshes.release(mesh);
        Ok(())
    }
}
