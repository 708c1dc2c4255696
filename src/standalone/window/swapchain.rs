//! The window's images at one size.

use ash::{khr, prelude::VkResult, vk};

use super::surface::Surface;
use crate::standalone::{
    Gpu, Result,
    error::During,
    resources::{Owned, image_view},
};

pub(super) struct Image {
    pub framebuffer: Owned<vk::Framebuffer>,
    /// No fence tells when a presentation is done with its semaphore: only getting the same image back does.
    pub drawn: Owned<vk::Semaphore>,
    _view: Owned<vk::ImageView>,
}

pub(super) struct Swapchain {
    pub images: Vec<Image>,
    pub extent: vk::Extent2D,
    /// It no longer fits the window.
    pub stale: bool,
    raw: vk::SwapchainKHR,
    calls: khr::swapchain::Device,
    gpu: Gpu,
}

pub(super) fn semaphore(gpu: &Gpu, name: &str) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: the call takes no handle.
    let created = unsafe { gpu.device().create_semaphore(&Default::default(), None) };
    Owned::new(gpu, name, created, ash::Device::destroy_semaphore)
}

/// `None` while the window has no area. On Wayland the surface has no size until we give it the window's.
fn choose_extent(offer: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> Option<vk::Extent2D> {
    let (least, most) = (offer.min_image_extent, offer.max_image_extent);
    let extent = match offer.current_extent.width {
        u32::MAX => vk::Extent2D {
            width: width.max(least.width).min(most.width),
            height: height.max(least.height).min(most.height),
        },
        _ => offer.current_extent,
    };
    (extent.width > 0 && extent.height > 0).then_some(extent)
}

impl Swapchain {
    /// Takes over from `old`. `None` while the window has no area.
    pub fn new(
        surface: &Surface,
        pass: vk::RenderPass,
        size: [u32; 2],
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        let (gpu, offer) = (&surface.gpu, surface.capabilities()?);
        let Some(extent) = choose_extent(&offer, size) else { return Ok(None) };
        let most_images = if offer.max_image_count == 0 { u32::MAX } else { offer.max_image_count };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(offer.min_image_count.max(3).min(most_images))
            .image_format(surface.format.format)
            .image_color_space(surface.format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(if offer.supported_transforms.contains(upright) {
                upright
            } else {
                offer.current_transform
            })
            .composite_alpha(surface.alpha)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.as_ref().map(|old| old.raw).unwrap_or_default());
        let calls = khr::swapchain::Device::new(gpu.host_device().instance, gpu.device());
        // SAFETY: every value is one that the surface offers, or that all surfaces must.
        let raw = unsafe { calls.create_swapchain(&info, None) }.during("create the swapchain")?;
        gpu.name(raw, "swapchain");
        let mut swapchain = Self { images: Vec::new(), extent, stale: false, raw, calls, gpu: gpu.clone() };
        // SAFETY: the swapchain is alive.
        let images = unsafe { swapchain.calls.get_swapchain_images(raw) };
        for image in images.during("get the swapchain's images")? {
            gpu.name(image, "window image");
            // SAFETY: the image has the surface's format, for which the render pass was made.
            swapchain.images.push(unsafe {
                let view = image_view(
                    gpu,
                    "window image",
                    image,
                    surface.format.format,
                    vk::ImageAspectFlags::COLOR,
                )?;
                let info = vk::FramebufferCreateInfo::default()
                    .render_pass(pass)
                    .attachments(std::slice::from_ref(&view.raw))
                    .width(extent.width)
                    .height(extent.height)
                    .layers(1);
                let created = gpu.device().create_framebuffer(&info, None);
                let framebuffer =
                    Owned::new(gpu, "window framebuffer", created, ash::Device::destroy_framebuffer)?;
                Image { framebuffer, drawn: semaphore(gpu, "window image drawn")?, _view: view }
            });
        }
        Ok(Some(swapchain))
    }

    /// A suboptimal image is still ours to present. An out-of-date swapchain gives none.
    fn note<T>(&mut self, answer: VkResult<(T, bool)>, action: &str) -> Result<Option<T>> {
        if matches!(answer, Err(vk::Result::ERROR_OUT_OF_DATE_KHR)) {
            self.stale = true;
            return Ok(None);
        }
        let (value, suboptimal) = answer.during(action)?;
        self.stale |= suboptimal;
        Ok(Some(value))
    }

    /// # Safety
    /// Nothing pending signals `acquired` or waits for it.
    pub unsafe fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<u32>> {
        // SAFETY: the caller's promise.
        let answer =
            unsafe { self.calls.acquire_next_image(self.raw, u64::MAX, acquired, vk::Fence::null()) };
        self.note(answer, "get an image of the window's")
    }

    /// # Safety
    /// The image is acquired, and a submission signals its `drawn`.
    pub unsafe fn present(&mut self, index: u32) -> Result<()> {
        let (waits, swapchains, indices) = ([self.images[index as usize].drawn.raw], [self.raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the caller's promise, and the guard keeps other threads off the queue.
        let answer = unsafe { self.calls.queue_present(*self.gpu.queue(), &info) };
        self.note(answer.map(|suboptimal| ((), suboptimal)), "show a frame").map(drop)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // Waiting fails on a lost device, whose objects may be destroyed at once.
        let _ = self.gpu.wait_idle();
        self.images.clear();
        // SAFETY: the queue is idle.
        unsafe { self.calls.destroy_swapchain(self.raw, None) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extent_is_the_surfaces_unless_it_leaves_the_choice_to_us() {
        let square = |side| vk::Extent2D { width: side, height: side };
        let offer = |current| vk::SurfaceCapabilitiesKHR {
            current_extent: square(current),
            min_image_extent: square(1),
            max_image_extent: square(4096),
            ..Default::default()
        };
        assert_eq!(choose_extent(&offer(300), [640, 360]), Some(square(300)));
        assert_eq!(choose_extent(&offer(0), [640, 360]), None);
        assert_eq!(
            choose_extent(&offer(u32::MAX), [9000, 360]),
            Some(vk::Extent2D { width: 4096, height: 360 })
        );
    }
}
