//! What a renderer's handle points to. In Rust a recording borrows its renderer; here that is checked at
//! run time.

use std::{
    cell::Cell,
    ffi::c_void,
    ptr::{self, NonNull},
    rc::Rc,
    sync::{Mutex, TryLockError},
};

use ash_outline::{DrawList, MaskDraw, Recording, Renderer};

use crate::{
    error::{AshOutlineResult, Result, guard},
    list::AshOutlineList,
    pointers::{read, required},
    view::{AshOutlineDrawSilhouettes, AshOutlineMask, AshOutlineView, IdStyles},
    vulkan::{VkCommandBuffer, VkMemoryRequirements},
};

/// Records outlined characters into a host's command buffers. It has no queue, and never waits.
pub struct AshOutlineRenderer(Mutex<State>);

/// A box that may be moved while something else points into it, which `Box` does not allow.
struct Anchored<T: ?Sized>(NonNull<T>);

impl<T: ?Sized> Anchored<T> {
    fn new(value: Box<T>) -> Self {
        Self(Box::leak(value).into())
    }
}

impl<T: ?Sized> Drop for Anchored<T> {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and `State` drops its one borrower first.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// cbindgen:ignore
pub struct State {
    /// Borrows the next two fields, and is declared first so that it is dropped first.
    recording: Option<Recording<'static>>,
    renderer: Anchored<Renderer>,
    /// Calls `callback`. It is made once, so that a view allocates nothing.
    trampoline: Anchored<dyn FnMut(&MaskDraw)>,
    callback: Rc<Cell<(AshOutlineDrawSilhouettes, *mut c_void)>>,
    styles: IdStyles,
}

impl AshOutlineRenderer {
    pub fn new(renderer: Renderer) -> Self {
        let callback = Rc::new(Cell::<(AshOutlineDrawSilhouettes, _)>::new((None, ptr::null_mut())));
        let current = Rc::clone(&callback);
        let trampoline = move |mask: &MaskDraw| {
            let (Some(draw), user_data) = current.get() else { return };
            let clip_transform = mask.clip_transform();
            // SAFETY: the host gave us this function for these arguments, which outlive the call.
            unsafe { draw(user_data, mask.command_buffer(), clip_transform.as_ptr(), &AshOutlineMask(mask)) }
        };
        Self(Mutex::new(State {
            recording: None,
            renderer: Anchored::new(Box::new(renderer)),
            trampoline: Anchored::new(Box::new(trampoline)),
            callback,
            styles: IdStyles::default(),
        }))
    }
}

impl State {
    fn idle_renderer(&mut self) -> Result<&mut Renderer> {
        if self.recording.is_some() {
            return Err(AshOutlineResult::Busy.because("a view is prepared: call ash_outline_finish first"));
        }
        // SAFETY: only a recording borrows it.
        Ok(unsafe { self.renderer.0.as_mut() })
    }

    /// # Safety
    /// The pointer rules, and what `ash_outline_prepare` asks.
    pub unsafe fn prepare(
        &mut self,
        view: *const AshOutlineView,
        list: Option<&AshOutlineList>,
    ) -> Result<()> {
        self.idle_renderer()?;
        // SAFETY: the caller vouches for the view. What the recording borrows is anchored, outlives it, and is
        // left alone meanwhile.
        unsafe {
            let given = read("the view", view)?;
            let view = given.convert(&mut self.styles)?;
            let empty = DrawList::new();
            let mut recording =
                self.renderer.0.as_mut().prepare(&view, list.map_or(&empty, |list| &list.core))?;
            self.callback.set((given.draw_silhouettes, given.user_data));
            if given.draw_silhouettes.is_some() {
                recording = recording.with_silhouettes(self.trampoline.0.as_mut());
            }
            recording.check_silhouettes()?;
            self.recording = Some(recording);
        }
        Ok(())
    }

    /// # Safety
    /// The pointer rules.
    pub unsafe fn memory_needs(
        &mut self,
        view: *const AshOutlineView,
        list: Option<&AshOutlineList>,
    ) -> Result<VkMemoryRequirements> {
        self.idle_renderer()?;
        // SAFETY: the caller vouches for the view, and no recording borrows the renderer.
        unsafe {
            let view = read("the view", view)?.convert(&mut self.styles)?;
            Ok(self
                .renderer
                .0
                .as_mut()
                .memory_needs(&view, list.map_or(&DrawList::new(), |list| &list.core))?)
        }
    }

    pub fn recording(&mut self) -> Result<&mut Recording<'static>> {
        let none =
            || AshOutlineResult::Invalid.because("no view is prepared: call ash_outline_prepare first");
        self.recording.as_mut().ok_or_else(none)
    }

    /// # Safety
    /// What `ash_outline_record_through` asks.
    pub unsafe fn finish(&mut self, command_buffer: VkCommandBuffer) {
        if let Some(recording) = self.recording.take() {
            // SAFETY: as the caller promises.
            unsafe { recording.finish(command_buffer) }
        }
    }

    pub fn cancel(&mut self) {
        self.recording = None;
    }
}

/// The lock is never waited for. It turns a call from a callback or a second thread into an error.
pub fn with_state(
    renderer: Option<&AshOutlineRenderer>,
    body: impl FnOnce(&mut State) -> Result<()>,
) -> AshOutlineResult {
    guard(|| match required("renderer", renderer)?.0.try_lock() {
        Ok(mut state) => body(&mut state),
        Err(TryLockError::WouldBlock) => {
            Err(AshOutlineResult::Busy.because("the renderer is inside another call"))
        }
        Err(TryLockError::Poisoned(_)) => {
            Err(AshOutlineResult::Internal.because("the renderer had an internal error earlier"))
        }
    })
}

pub fn with_renderer(
    renderer: Option<&AshOutlineRenderer>,
    body: impl FnOnce(&mut Renderer) -> Result<()>,
) -> AshOutlineResult {
    with_state(renderer, |state| body(state.idle_renderer()?))
}
