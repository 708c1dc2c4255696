//! What lets safe code reach an off-screen renderer: we alone say when its frames complete, and it keeps alive
//! the device and the off-screen images that it draws with.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use ash::vk::Handle;

use super::{Gpu, Result, resources::ColorImage};
use crate::{
    Error, LentTexture, Renderer,
    assets::home::{Home, Keeper, Share},
};

/// An image that [`Offscreen::texture`](super::Offscreen::texture) has described.
struct Offer {
    texture: LentTexture,
    image: Weak<ColorImage>,
    owner: Weak<Home>,
}

/// By view and size. An offer outlasts its image, since a `LentTexture` does.
static OFFERS: Mutex<BTreeMap<(u64, [u32; 2]), Offer>> = Mutex::new(BTreeMap::new());

fn key(texture: &LentTexture) -> (u64, [u32; 2]) {
    (texture.view.as_raw(), texture.size)
}

struct OwnDevice {
    gpu: Gpu,
    home: Weak<Home>,
}

impl Keeper for OwnDevice {
    fn wait_idle(&self) {
        // Waiting fails on a lost device, whose objects may be destroyed at once.
        let _ = self.gpu.wait_idle();
    }

    fn share_of(&self, lent: &LentTexture) -> crate::Result<Option<Share>> {
        let offers = OFFERS.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(offer) = offers.get(&key(lent)) else { return Ok(None) };
        let refuse = |cause| Err(Error::Invalid(format!("an off-screen image cannot be lent {cause}")));
        match offer.image.upgrade() {
            None if *lent == offer.texture => refuse("once its owner has been dropped or resized"),
            // Handles recur, so this is somebody else's view.
            None => Ok(None),
            Some(image) if !image.view.is_on(&self.gpu) => refuse("to another device"),
            Some(_) if offer.owner.ptr_eq(&self.home) => refuse("to the renderer that draws it"),
            Some(_) if lent.layout != offer.texture.layout => refuse("in another layout"),
            Some(image) => Ok(Some(image)),
        }
    }
}

/// Knows its own renderer, and is the only one who may begin and complete that renderer's frames.
pub(super) struct Custody(Arc<Home>);

impl Custody {
    pub fn of_new_renderer(gpu: &Gpu) -> Result<(Self, Renderer)> {
        // SAFETY: the keeper holds the device open, and the renderer waits for it before it is dropped.
        let renderer = unsafe { Renderer::new(&gpu.host_device()) }?;
        let home = Arc::clone(&renderer.home);
        home.keeper.get_or_init(|| Box::new(OwnDevice { gpu: gpu.clone(), home: Arc::downgrade(&home) }));
        Ok((Self(home), renderer))
    }

    pub fn check(&self, renderer: &Renderer) -> Result<()> {
        let swapped = || Error::Invalid("this off-screen target's renderer was swapped for another".into());
        Ok(Arc::ptr_eq(&self.0, &renderer.home).then_some(()).ok_or_else(swapped)?)
    }

    /// Frames are numbered from 1 without gaps, and `completed` is 0 until one has.
    pub fn begin_frame(&self, renderer: &mut Renderer, number: u64, completed: u64) -> Result<()> {
        self.check(renderer)?;
        renderer.oldest_unfinished = Some(completed + 1);
        Ok(renderer.start_frame(number, (completed > 0).then_some(completed))?)
    }

    /// The GPU has finished every frame, of which `latest` is the last.
    pub fn complete_frames(&self, renderer: &mut Renderer, latest: u64) -> Result<()> {
        self.check(renderer)?;
        renderer.oldest_unfinished = None;
        Ok(renderer.complete_frames(latest)?)
    }

    pub fn offer(&self, texture: LentTexture, image: &Arc<ColorImage>) {
        let offer = Offer { texture, image: Arc::downgrade(image), owner: Arc::downgrade(&self.0) };
        OFFERS.lock().unwrap_or_else(PoisonError::into_inner).insert(key(&texture), offer);
    }
}
