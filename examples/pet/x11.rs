//! Shows finished pictures in an X11 window with alpha, for a software driver. lavapipe 22 offers such a window
//! transparency, but sends it 24-bit frames, which the server drops.

use ash_outline::ash::vk::PhysicalDeviceType;
use ash_outline::standalone::Picture;
use ash_outline::standalone::window::Screen;
use ash_outline::standalone::window::winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, ImageFormat};
use x11rb::rust_connection::RustConnection;

pub struct Courier {
    server: RustConnection,
    window: u32,
    context: u32,
}

impl Courier {
    /// `None` where the swapchain can do it.
    pub fn if_needed(screen: &Screen) -> anyhow::Result<Option<Self>> {
        let is_software = screen.gpu().info().properties.device_type == PhysicalDeviceType::CPU;
        let window = match screen.window().window_handle()?.as_raw() {
            RawWindowHandle::Xlib(handle) if is_software && screen.is_transparent() => handle.window as u32,
            _ => return Ok(None),
        };
        let (server, _) = x11rb::connect(None)?;
        let context = server.generate_id()?;
        server.create_gc(context, window, &CreateGCAux::new())?.check()?;
        Ok(Some(Self { server, window, context }))
    }

    pub fn show(&self, picture: &Picture) -> anyhow::Result<()> {
        let premultiplied = picture.pixels().iter().flat_map(|&[r, g, b, a]| {
            [b, g, r, 255].map(|value| (u16::from(value) * u16::from(a) / 255) as u8)
        });
        let (bytes, [width, height]) =
            (Vec::from_iter(premultiplied), picture.size().map(|side| side as u16));
        let Self { server, window, context } = self;
        Ok(server
            .put_image(ImageFormat::Z_PIXMAP, *window, *context, width, height, 0, 0, 0, 32, &bytes)?
            .check()?)
    }
}
