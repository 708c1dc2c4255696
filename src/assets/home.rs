//! What ties [`Assets`] to the renderer that made them. Safe code can swap either with another's, so neither may
//! trust what it finds beside it.

use std::{
    any::Any,
    collections::HashMap,
    mem::{forget, replace, take},
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::{Assets, LentTexture, TextureId, Textures};
use crate::Result;

/// A share in something that frames in flight may read.
pub(crate) type Share = Arc<dyn Any + Send + Sync>;

/// A device of our own, which stays open while this lives. It keeps the promises that a host makes to the
/// `unsafe` [`Renderer::new`](crate::Renderer::new).
pub(crate) trait Keeper: Send + Sync {
    fn wait_idle(&self);

    /// A share in the image if it is one of ours, and an error if it is and cannot be lent.
    fn share_of(&self, lent: &LentTexture) -> Result<Option<Share>>;
}

/// One for each renderer, shared with its assets.
pub(crate) struct Home {
    /// Our textures, from assets that were dropped in another renderer. `None` once ours is gone.
    returned: Mutex<Option<Vec<Box<dyn Send>>>>,
    pub keeper: OnceLock<Box<dyn Keeper>>,
}

impl Home {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { returned: Mutex::new(Some(Vec::new())), keeper: OnceLock::new() })
    }

    fn returned(&self) -> MutexGuard<'_, Option<Vec<Box<dyn Send>>>> {
        self.returned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The renderer is being dropped, with `assets` in it.
    pub fn close(self: &Arc<Self>, assets: &mut Assets) {
        self.keeper.get().inspect(|keeper| keeper.wait_idle());
        self.returned().take();
        if assets.belong_to(self) {
            return;
        }
        let HomedTextures { textures, loans, ended_loans, home } = &mut assets.textures;
        let strays = (replace(textures, Textures::new(1)), take(loans), take(ended_loans));
        match home.returned().as_mut() {
            // Their own renderer's frames may still read them.
            Some(returned) => returned.push(Box::new(strays)),
            None if home.keeper.get().is_some() => drop(strays),
            // The host's device had to outlive only that renderer.
            None => forget(strays),
        }
    }
}

/// Textures are the only assets that own Vulkan objects, so they carry the tie.
pub(crate) struct HomedTextures {
    textures: Textures,
    /// Our shares in the off-screen images that are lent to us.
    pub loans: HashMap<TextureId, Share>,
    /// Frames in flight may still read these.
    pub ended_loans: Vec<Share>,
    /// Last, since it may be what holds the device open.
    pub home: Arc<Home>,
}

impl HomedTextures {
    pub fn new(textures: Textures) -> Self {
        Self { textures, loans: HashMap::new(), ended_loans: Vec::new(), home: Home::new() }
    }

    pub fn end_loan(&mut self, id: TextureId) {
        self.ended_loans.extend(self.loans.remove(&id));
    }
}

impl Deref for HomedTextures {
    type Target = Textures;

    fn deref(&self) -> &Textures {
        &self.textures
    }
}

impl DerefMut for HomedTextures {
    fn deref_mut(&mut self) -> &mut Textures {
        &mut self.textures
    }
}
