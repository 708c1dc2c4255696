//! Shows finished pictures in an X11 window with alpha, for a software driver. lavapipe 22 offers such a window
//! transparency, but sends it 24-bit frames, which the server drops.

use std::error::Error;

use ash::vk::PhysicalDeviceType;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, CreateGCAux, ImageFormat},
    rust_connection::RustConnection,
};

use super::surface::Surface;
use crate::standalone::Screenshot;

/// Well within what a server takes at once.
const REQUEST_PIXELS: u32 = 1 << 20;

pub(super) struct Courier {
    server: RustConnection,
    window: u32,
    context: u32,
}

impl Courier {
    /// `None` where the swapchain can do it.
    pub fn if_needed(surface: &Surface) -> Result<Option<Self>, Box<dyn Error>> {
        let is_software = surface.gpu.info().properties.device_type == PhysicalDeviceType::CPU;
        let window = match surface.window.window_handle()?.as_raw() {
            RawWindowHandle::Xlib(handle) if is_software && surface.transparent => handle.window as u32,
            _ => return Ok(None),
        };
        let (server, _) = x11rb::connect(None)?;
        let context = server.generate_id()?;
        server.create_gc(context, window, &CreateGCAux::new())?.check()?;
        Ok(Some(Self { server, window, context }))
    }

    /// A picture of several times the window's width is averaged down.
    pub fn show(&self, picture: &Screenshot, window_width: u32) -> Result<(), Box<dyn Error>> {
        let oversampling = (picture.size()[0] / window_width).max(1);
        let [width, height] = picture.size().map(|side| side / oversampling);
        let count = oversampling * oversampling;
        let mean = |x: u32, y: u32| {
            let mut sums = [0; 4];
            for at in 0..count {
                let [r, g, b, a] =
                    picture.pixel(x * oversampling + at % oversampling, y * oversampling + at / oversampling);
                sums.iter_mut()
                    .zip([b, g, r, 255])
                    .for_each(|(sum, value)| *sum += u32::from(value) * u32::from(a));
            }
            sums.map(|sum| (sum / (255 * count)) as u8)
        };
        let Self { server, window, context } = self;
        let rows = (REQUEST_PIXELS / width).max(1);
        for top in (0..height).step_by(rows as usize) {
            let band = top..(top + rows).min(height);
            let bytes: Vec<u8> =
                band.clone().flat_map(|y| (0..width).flat_map(move |x| mean(x, y))).collect();
            let (width, rows, top) = (width as u16, band.len() as u16, top as i16);
            server
                .put_image(ImageFormat::Z_PIXMAP, *window, *context, width, rows, 0, top, 0, 32, &bytes)?
                .check()?;
        }
        Ok(())
    }
}
