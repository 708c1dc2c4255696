//! Textures and meshes: where each lives on the GPU, and what still waits to be uploaded.
//! Nothing here calls Vulkan; `passes::upload` does.

mod arena;
mod atlas;
mod field;
mod footprint;
pub(crate) mod home;
mod mesh;
mod mipmap;
mod shape;
pub(crate) mod slots;
mod texture;
mod vertex;

use std::sync::Arc;

pub(crate) use footprint::footprint;
use home::{Home, HomedTextures};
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
    pub(crate) textures: HomedTextures,
    pub(crate) meshes: Meshes,
}

// Deprecations are hidden from our own lints alone, which also cover a frozen host that can never heed them.
impl Assets {
    pub(crate) fn new(largest_image_side: u32, largest_buffer: u32) -> Self {
        Self {
            textures: HomedTextures::new(Textures::new(largest_image_side)),
            meshes: Meshes::new(largest_buffer),
        }
    }

    pub(crate) fn belong_to(&self, home: &Arc<Home>) -> bool {
        Arc::ptr_eq(&self.textures.home, home)
    }

    /// Frees the CPU's copies, once their upload is recorded.
    pub(crate) fn forget_pending(&mut self) {
        self.textures.slots.values_mut().for_each(|texture| texture.pending = Vec::new());
        for mesh in self.meshes.slots.values_mut() {
            if let MeshStorage::Held { pending, .. } = &mut mesh.storage {
                *pending = Vec::new();
            }
        }
        (self.textures.has_pending, self.meshes.has_pending) = (false, false);
    }

    /// Makes room for pictures of these sizes, which will be added over several frames. Without it the image that
    /// they share is copied, and briefly held twice, each time that it grows.
    pub fn reserve_textures(&mut self, sizes: &[[u32; 2]]) {
        self.textures.reserve(sizes.iter().copied());
    }

    /// Copies a picture and builds its mipmaps.
    pub fn add_texture(&mut self, data: &TextureData) -> Result<TextureId> {
        let texture = self.textures.store(data)?;
        Ok(TextureId(self.textures.slots.insert(texture)))
    }

    /// As [`lend_texture_unchecked`](Self::lend_texture_unchecked), whose rules hold here too. Only an image that one
    /// off-screen target lends to another is checked, and kept alive.
    // The compiler warns and clippy does not, so that a released program whose lints deny warnings still passes them.
    #[cfg_attr(
        not(clippy),
        deprecated(note = "nothing can check a raw handle: use the unsafe `lend_texture_unchecked`")
    )]
    pub fn lend_texture(&mut self, lent: &LentTexture) -> Result<TextureId> {
        let share = self.textures.home.keeper.get().map_or(Ok(None), |keeper| keeper.share_of(lent))?;
        let id = TextureId(self.textures.slots.insert(Texture::lent(lent)?));
        self.textures.loans.extend(share.map(|share| (id, share)));
        Ok(id)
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
        self.textures.end_loan(id);
        Ok(())
    }

    /// Frees a texture, or forgets a lent one.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<()> {
        let texture = self.textures.slots.remove(id.0).ok_or(Error::UnknownId("texture"))?;
        self.textures.release(texture);
        self.textures.end_loan(id);
        Ok(())
    }

    /// Copies an indexed triangle list.
    pub fn add_mesh(&mut self, vertices: &[Vertex], indices: &[u32]) -> Result<MeshId> {
        let mesh = self.meshes.store(vertices, indices)?;
        Ok(MeshId(self.meshes.slots.insert(mesh)))
    }

    /// As [`lend_mesh_unchecked`](Self::lend_mesh_unchecked), whose rules hold here too.
    #[cfg_attr(
        not(clippy),
        deprecated(note = "nothing can check a raw handle: use the unsafe `lend_mesh_unchecked`")
    )]
    pub fn lend_mesh(&mut self, lent: &LentMesh) -> Result<MeshId> {
        // SAFETY: left to the caller, which is why this is deprecated.
        unsafe { self.lend_mesh_unchecked(lent) }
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
