//! A window's Vulkan surface, and the format and transparency chosen from what it offers.

use std::ffi::CStr;

use ash::{
    khr,
    vk::{self, CompositeAlphaFlagsKHR as Alpha, Format},
};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

use super::cannot_open;
use crate::standalone::{Error, Gpu, GpuOptions, Result, error::During};

/// Formats that store what a shader writes come first: desktops and interface libraries blend encoded values.
const PLAIN_FORMATS: [Format; 2] = [Format::B8G8R8A8_UNORM, Format::R8G8B8A8_UNORM];
const SRGB_FORMATS: [Format; 3] =
    [Format::B8G8R8A8_SRGB, Format::R8G8B8A8_SRGB, Format::A8B8G8R8_SRGB_PACK32];

pub(super) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub format: vk::SurfaceFormatKHR,
    pub alpha: Alpha,
    /// Whether the desktop shows through where alpha is below 1.
    pub transparent: bool,
    calls: khr::surface::Instance,
    pub gpu: Gpu,
    pub window: Window,
}

/// The mode, and whether it is see-through. Any mode is opaque where we write alpha 1.
fn choose_alpha(offered: Alpha, wants_transparency: bool) -> (Alpha, bool) {
    let first_of = |modes: &[Alpha]| modes.iter().copied().find(|mode| offered.contains(*mode));
    let see_through = first_of(&[Alpha::PRE_MULTIPLIED, Alpha::POST_MULTIPLIED]);
    match see_through.filter(|_| wants_transparency) {
        Some(mode) => (mode, true),
        None => (first_of(&[Alpha::OPAQUE, Alpha::INHERIT]).or(see_through).unwrap_or(Alpha::OPAQUE), false),
    }
}

impl Surface {
    /// Opens a device too, since the window decides its extensions.
    pub fn new(window: Window, options: &GpuOptions, wants_transparency: bool) -> Result<Self> {
        let display = window.display_handle().map_err(cannot_open)?.as_raw();
        let handle = window.window_handle().map_err(cannot_open)?.as_raw();
        let needed = ash_window::enumerate_required_extensions(display).map_err(cannot_open)?;
        let mut options = GpuOptions { swapchain: true, ..options.clone() };
        // SAFETY: these are ash's own static names.
        options.instance_extensions.extend(needed.iter().map(|name| unsafe { CStr::from_ptr(*name) }));
        let gpu = Gpu::new(&options)?;
        let instance = gpu.host_device().instance;
        // SAFETY: the instance has the extensions, and `drop` destroys the surface before it and the window.
        let raw = unsafe { ash_window::create_surface(gpu.entry(), instance, display, handle, None) }
            .during("create the window's surface")?;
        let calls = khr::surface::Instance::new(gpu.entry(), instance);
        let mut surface = Self {
            raw,
            format: Default::default(),
            alpha: Alpha::OPAQUE,
            transparent: false,
            calls,
            gpu,
            window,
        };
        surface.format = surface.choose_format()?;
        (surface.alpha, surface.transparent) =
            choose_alpha(surface.capabilities()?.supported_composite_alpha, wants_transparency);
        Ok(surface)
    }

    fn choose_format(&self) -> Result<vk::SurfaceFormatKHR> {
        let device = self.gpu.info();
        let unfit =
            || Error::Window(format!("{} cannot draw to this window: choose another device", device.name));
        // SAFETY: the device, its queue family and the surface belong to one instance.
        let formats = unsafe {
            let presents =
                self.calls.get_physical_device_surface_support(device.handle, device.queue_family, self.raw);
            presents.during("ask about the window")?.then_some(()).ok_or_else(unfit)?;
            self.calls
                .get_physical_device_surface_formats(device.handle, self.raw)
                .during("ask about the window")?
        };
        let rank = |offer: &vk::SurfaceFormatKHR| {
            let place = PLAIN_FORMATS.iter().chain(&SRGB_FORMATS).position(|format| *format == offer.format);
            (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, place.unwrap_or(usize::MAX))
        };
        formats.into_iter().min_by_key(rank).ok_or_else(unfit)
    }

    pub fn takes_linear(&self) -> bool {
        SRGB_FORMATS.contains(&self.format.format)
    }

    /// MoltenVK calls its one see-through mode post-multiplied, but Core Animation takes every layer as premultiplied.
    pub fn takes_straight_alpha(&self) -> bool {
        self.alpha == Alpha::POST_MULTIPLIED && !cfg!(target_vendor = "apple")
    }

    pub fn capabilities(&self) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device supports the surface.
        unsafe { self.calls.get_physical_device_surface_capabilities(self.gpu.info().handle, self.raw) }
            .during("ask about the window")
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the screen drops its swapchain first.
        unsafe { self.calls.destroy_surface(self.raw, None) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_see_through_only_when_asked_and_offered() {
        let offer = Alpha::INHERIT | Alpha::PRE_MULTIPLIED;
        assert_eq!(choose_alpha(offer, true), (Alpha::PRE_MULTIPLIED, true));
        assert_eq!(choose_alpha(offer, false), (Alpha::INHERIT, false));
        assert_eq!(choose_alpha(Alpha::OPAQUE | Alpha::INHERIT, true), (Alpha::OPAQUE, false));
        assert_eq!(choose_alpha(Alpha::POST_MULTIPLIED, false), (Alpha::POST_MULTIPLIED, false));
    }
}
