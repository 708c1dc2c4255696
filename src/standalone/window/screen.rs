//! The window as one frame sees it.

use std::time::{Duration, Instant};

use ash::vk;
use winit::event::WindowEvent;

use super::{
    WindowOptions,
    copy::{Copier, IN_FLIGHT},
    surface::Surface,
    swapchain::{Swapchain, semaphore},
    x11::Courier,
};
use crate::{
    DrawList, Encoding,
    standalone::{Error, Gpu, Offscreen, Result, Settings, resources::Owned, slot::Slot},
};

fn cannot_reach(cause: impl std::fmt::Display) -> Error {
    Error::Window(format!("cannot reach the window: {cause}"))
}

/// A window's size, its events since the last frame, and the way to show a picture in it.
pub struct Screen {
    // It is dropped first, and waits for the GPU on behalf of the fields below.
    swapchain: Option<Swapchain>,
    slots: [(Slot, Owned<vk::Semaphore>); IN_FLIGHT],
    copier: Copier,
    courier: Option<Courier>,
    surface: Surface,
    /// As the system last told us. Asking a window that has been destroyed would panic.
    window_size: [u32; 2],
    events: Vec<WindowEvent>,
    started: Option<Instant>,
    presented: u64,
    last_frame: Option<u64>,
    /// Presenting failed halfway, so its semaphores are in an unknown state.
    broken: Option<Error>,
    holds_open: bool,
    /// When the next frame is wanted.
    pub(super) due: Instant,
    pub(super) closed: bool,
}

impl Screen {
    pub(super) fn new(window: winit::window::Window, options: &WindowOptions) -> Result<Self> {
        let surface = Surface::new(window, &options.gpu, options.attributes.transparent)?;
        let slot =
            || Ok::<_, Error>((Slot::new(&surface.gpu)?, semaphore(&surface.gpu, "window image acquired")?));
        Ok(Self {
            swapchain: None,
            slots: [slot()?, slot()?],
            copier: Copier::new(&surface)?,
            courier: Courier::if_needed(&surface).map_err(cannot_reach)?,
            window_size: surface.window.inner_size().into(),
            surface,
            events: Vec::new(),
            started: None,
            presented: 0,
            last_frame: options.frames,
            broken: None,
            holds_open: false,
            due: Instant::now(),
            closed: options.frames == Some(0),
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.surface.gpu
    }

    /// winit's window, to move it or to change its title.
    pub fn window(&self) -> &winit::window::Window {
        &self.surface.window
    }

    /// What has happened since the last frame, oldest first.
    pub fn events(&self) -> &[WindowEvent] {
        &self.events
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.swapchain.as_ref().map_or(self.window_size, |it| [it.extent.width, it.extent.height])
    }

    /// The system's scale factor.
    pub fn scale(&self) -> f32 {
        self.window().scale_factor() as f32
    }

    /// The time since the first frame.
    pub fn seconds(&self) -> f32 {
        self.started.map_or(0.0, |started| started.elapsed().as_secs_f32())
    }

    /// A frame that fills the window, with its scale factor, its time, and a 2D camera in logical pixels.
    pub fn settings(&self) -> Settings {
        let camera = crate::View::pixel_camera(self.size().map(|side| side as f32 / self.scale()));
        Settings {
            scale: self.scale(),
            time: self.seconds(),
            view_projection: Some(camera),
            ..Settings::new(self.size())
        }
    }

    /// Whether the desktop shows through transparent pixels: the attributes asked for that, and the surface
    /// offers it. Otherwise a chequerboard does. On X11 it also takes a running compositor.
    pub fn is_transparent(&self) -> bool {
        self.surface.transparent
    }

    /// Puts the next frame off by `pause`, or until an event comes. A window with a number of
    /// [`frames`](WindowOptions::frames) to draw does not rest.
    pub fn rest(&mut self, pause: Duration) {
        if self.last_frame.is_none() {
            self.due = Instant::now() + pause.min(Duration::from_secs(u32::MAX.into()));
        }
    }

    /// Makes this frame the last.
    pub fn close(&mut self) {
        self.closed = true;
    }

    /// While this is on, a request to close the window only comes as `CloseRequested` among the
    /// [`events`](Self::events), so that unsaved work can be asked about. It is off at first.
    pub fn hold_open(&mut self, holds: bool) {
        self.holds_open = holds;
    }

    /// The render pass that an overlay draws in, and what its colours mean. It has one subpass and one colour
    /// attachment, and lasts as long as the window.
    pub fn overlay_pass(&self) -> (vk::RenderPass, Encoding) {
        (
            self.copier.render_pass.raw,
            if self.surface.takes_linear() { Encoding::Linear } else { Encoding::Gamma },
        )
    }

    /// Fills the window with the latest frame of `offscreen`. One of twice the size is averaged, which smooths it.
    pub fn present(&mut self, offscreen: &Offscreen) -> Result<()> {
        let [width, height] = self.size();
        // SAFETY: there is no overlay.
        unsafe { self.present_in(offscreen, vk::Extent2D { width, height }.into(), |_| ()) }
    }

    /// Draws `list` and presents it. Use this for a see-through window: on X11 a software driver cannot present to
    /// one, so there the picture is read back and sent to the server.
    pub fn show(&mut self, offscreen: &mut Offscreen, settings: &Settings, list: &DrawList) -> Result<()> {
        let Some(courier) = &self.courier else {
            offscreen.draw(settings, list)?;
            return self.present(offscreen);
        };
        courier.show(&offscreen.render(settings, list)?, self.size()[0]).map_err(cannot_reach)?;
        self.count_frame();
        Ok(())
    }

    fn count_frame(&mut self) {
        self.presented += 1;
        self.closed |= self.last_frame == Some(self.presented);
    }

    /// Shows the latest frame of `offscreen` in `area`, and lets `overlay` draw over the whole window: an interface, say.
    /// Where the window has just changed size, the frame is dropped and `overlay` is not called.
    ///
    /// # Safety
    /// `overlay` records valid commands within [`overlay_pass`](Self::overlay_pass). What they use stays
    /// valid until the second overlay after this one is called, or the GPU has been waited for.
    pub unsafe fn present_in(
        &mut self,
        offscreen: &Offscreen,
        area: vk::Rect2D,
        overlay: impl FnOnce(vk::CommandBuffer),
    ) -> Result<()> {
        let fits = |offset: i32, extent: u32, side| {
            offset >= 0 && extent > 0 && (offset as u32).saturating_add(extent) <= side
        };
        let [width, height] = self.size();
        let invalid = |text: String| Err(crate::Error::Invalid(text).into());
        if !fits(area.offset.x, area.extent.width, width) || !fits(area.offset.y, area.extent.height, height)
        {
            return invalid(format!("{area:?} is empty or outside the window of {width}x{height} pixels"));
        }
        if !std::ptr::eq(offscreen.gpu().device(), self.gpu().device()) {
            return invalid("the off-screen frame is on another device than the window".into());
        }
        self.broken.clone().map_or(Ok(()), Err)?;
        // SAFETY: the caller's promise, and the checks above.
        self.broken = unsafe { self.draw(offscreen, area, overlay) }.err();
        self.broken.clone().map_or_else(|| self.gpu().check(), Err)
    }

    unsafe fn draw(
        &mut self,
        offscreen: &Offscreen,
        area: vk::Rect2D,
        overlay: impl FnOnce(vk::CommandBuffer),
    ) -> Result<()> {
        let Some(swapchain) = &mut self.swapchain else { return Ok(()) };
        let (gpu, turn) = (&self.surface.gpu, self.presented as usize % IN_FLIGHT);
        let (slot, acquired) = &mut self.slots[turn];
        slot.wait(gpu)?;
        // SAFETY: the slot's last frame has completed, so its semaphore, commands and descriptors are free.
        // An off-screen image outlives the submissions that come before its next frame.
        unsafe {
            let Some(index) = swapchain.acquire(acquired.raw)? else { return Ok(()) };
            let (image, cmd) = (&swapchain.images[index as usize], slot.cmd);
            let alpha = if self.surface.transparent { 0.0 } else { 1.0 };
            let clear = [vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, alpha] } }];
            let begin = vk::RenderPassBeginInfo::default()
                .render_pass(self.copier.render_pass.raw)
                .framebuffer(image.framebuffer.raw)
                .render_area(swapchain.extent.into())
                .clear_values(&clear);
            slot.begin(gpu)?;
            gpu.labelled(cmd, c"window", || {
                gpu.device().cmd_begin_render_pass(cmd, &begin, vk::SubpassContents::INLINE);
                if let Some(picture) = offscreen.texture() {
                    self.copier.draw(gpu.device(), cmd, turn, &picture, area);
                }
                overlay(cmd);
                gpu.device().cmd_end_render_pass(cmd);
            });
            let (waits, signals) = ([acquired.raw], [image.drawn.raw]);
            let semaphores = vk::SubmitInfo::default()
                .wait_semaphores(&waits)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
                .signal_semaphores(&signals);
            slot.submit(gpu, semaphores)?;
            self.surface.window.pre_present_notify();
            swapchain.present(index)?;
        }
        self.count_frame();
        Ok(())
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.window_size.contains(&0) || self.window().is_minimized() == Some(true)
    }

    pub(super) fn receive(&mut self, event: WindowEvent) {
        match event {
            // A minimised window has no frames to ask in.
            WindowEvent::CloseRequested if self.holds_open => {
                self.window().set_minimized(false);
                self.window().focus_window();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(size) if self.window_size != <[u32; 2]>::from(size) => {
                self.window_size = size.into();
                self.swapchain.iter_mut().for_each(|swapchain| swapchain.stale = true);
            }
            _ => {}
        }
        self.events.push(event);
        self.due = Instant::now();
    }

    pub(super) fn run_frame<E: From<Error>>(
        &mut self,
        frame: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.swapchain.as_ref().is_none_or(|swapchain| swapchain.stale) {
            let old = self.swapchain.take();
            self.swapchain =
                Swapchain::new(&self.surface, self.copier.render_pass.raw, self.window_size, old)?;
        }
        if self.swapchain.is_some() {
            self.started.get_or_insert_with(Instant::now);
            frame(self)?;
            self.events.clear();
        }
        Ok(())
    }
}
