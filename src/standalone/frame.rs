//! An off-screen frame while it is recorded, and its timings afterwards.

use std::time::Duration;

use ash::vk;

use super::{Result, Settings, target::Target};
use crate::{DrawList, FrameTimings, Renderer, View};

/// A frame that is being recorded. Pixels that no view covers keep what the last frame left, and start
/// transparent.
pub struct Frame<'a> {
    pub(super) renderer: &'a mut Renderer,
    pub(super) cmd: vk::CommandBuffer,
    pub(super) target: &'a Target,
    pub(super) settings: &'a Settings,
}

impl Frame<'_> {
    /// Draws the list over the whole target, as the frame's settings say.
    pub fn draw(&mut self, list: &DrawList) -> Result<()> {
        // SAFETY: the view has only our images.
        unsafe { self.record(&self.view(), list) }
    }

    /// The same for a frame's only view, whose samples nothing will draw over.
    pub(super) fn draw_alone(&mut self, list: &DrawList) -> Result<()> {
        // SAFETY: the view has only our images.
        unsafe { self.record(&View { discard_samples: true, ..self.view() }, list) }
    }

    /// Draws one more view into `viewport`, with the background, camera, scale, time and key colour of
    /// `settings`. Their other fields stay the frame's.
    pub fn draw_in(&mut self, viewport: vk::Rect2D, settings: &Settings, list: &DrawList) -> Result<()> {
        let mut view = self.target.view(settings);
        view.viewport = Some(viewport);
        // SAFETY: the view has only our images.
        unsafe { self.record(&view, list) }
    }

    /// The view that [`draw`](Self::draw) uses, to alter and [`record`](Self::record).
    pub fn view(&self) -> View<'static> {
        self.target.view(self.settings)
    }

    /// Records any view into this frame.
    ///
    /// # Safety
    /// As [`Renderer::record`], for the images that the caller put into `view`. The frame's own images must
    /// keep the layouts that [`view`](Self::view) gave them.
    pub unsafe fn record(&mut self, view: &View, list: &DrawList) -> Result<()> {
        // SAFETY: the caller's promise, and `cmd` is recording outside a render pass.
        Ok(unsafe { self.renderer.record(self.cmd, view, list) }?)
    }

    /// The command buffer, which is recording outside a render pass and must be left so.
    pub fn command_buffer(&self) -> vk::CommandBuffer {
        self.cmd
    }
}

/// What a completed frame cost.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct FrameReport<'a> {
    /// Its passes on the GPU.
    pub timings: &'a FrameTimings,
    /// The CPU's time to prepare and record it, with all that a closure did. Waiting is left out.
    pub record_time: Duration,
}
