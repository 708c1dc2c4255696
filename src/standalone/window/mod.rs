//! A window that shows an [`Offscreen`](super::Offscreen)'s frames.
//!
//! ```no_run
//! use ash_outline::DrawList;
//! use ash_outline::standalone::Offscreen;
//! use ash_outline::standalone::window::{Window, WindowOptions};
//!
//! let window = Window::open(&WindowOptions::new("outlines", [640, 360]))?;
//! let mut offscreen = Offscreen::new(window.gpu())?;
//! let list = DrawList::new();
//! window.run(|screen| {
//!     offscreen.draw(&screen.settings(), &list)?;
//!     screen.present(&offscreen)
//! })?;
//! # Ok::<(), ash_outline::standalone::Error>(())
//! ```

mod copy;
mod events;
mod screen;
mod surface;
mod swapchain;
mod x11;

pub use screen::Screen;
pub use winit;
use winit::{dpi::LogicalSize, event_loop::EventLoop, window::WindowAttributes};

use super::{Error, Gpu, GpuOptions, Result};

fn cannot_open(cause: impl std::fmt::Display) -> Error {
    Error::Window(format!("cannot open a window: {cause}"))
}

/// Which window to open, and on which device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WindowOptions {
    /// The title, size and manner. A size larger than the monitor is reduced. See also
    /// [`Screen::is_transparent`].
    pub attributes: WindowAttributes,
    /// The device. What a swapchain needs is added.
    pub gpu: GpuOptions,
    /// Uses X11 even where Wayland is there, as RenderDoc needs. Systems with neither ignore it.
    pub x11: bool,
    /// Closes the window after this many frames.
    pub frames: Option<u64>,
}

impl WindowOptions {
    /// An ordinary window. The system's scale factor multiplies `size`.
    pub fn new(title: &str, size: [u32; 2]) -> Self {
        let attributes =
            WindowAttributes::default().with_title(title).with_inner_size(LogicalSize::<u32>::from(size));
        Self { attributes, gpu: GpuOptions::default(), x11: false, frames: None }
    }
}

/// A window with its device and its event loop. A process can open one, on its main thread.
pub struct Window {
    screen: Screen,
    event_loop: EventLoop<()>,
}

impl Window {
    /// Opens the window, and a device that draws to it.
    pub fn open(options: &WindowOptions) -> Result<Self> {
        let mut event_loop = events::connect(options.x11)?;
        let (window, events) = events::create_window(&mut event_loop, &options.attributes)?;
        let mut screen = Screen::new(window, options)?;
        events.into_iter().for_each(|event| screen.receive(event));
        Ok(Self { screen, event_loop })
    }

    /// The device, for the [`Offscreen`](super::Offscreen) that draws the frames.
    pub fn gpu(&self) -> &Gpu {
        self.screen.gpu()
    }

    /// What [`run`](Self::run) will hand to each frame.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Calls `frame` for each frame, until the window closes or `frame` fails. A minimised window has no
    /// frames. A lost surface or device is an error.
    pub fn run<E: From<Error>>(mut self, frame: impl FnMut(&mut Screen) -> Result<(), E>) -> Result<(), E> {
        events::run(&mut self.event_loop, &mut self.screen, frame)?;
        self.gpu().wait_idle()?;
        Ok(self.gpu().check()?)
    }
}
