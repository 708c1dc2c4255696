//! All that joins wgpu to ash-outline.

use anyhow::{Context, Result};
use ash_outline::{
    Color, DrawList, HostDevice, HostImage, IdImage, KeyColor, Outline, Renderer, TargetFormat, TargetId,
    View,
    ash::vk::{Format, ImageLayout as Layout},
};
use wgpu::{TextureTransition, TextureUses as Uses, hal::api::Vulkan};

use crate::{Images, SIZE, SKY};

pub struct Outlines {
    pub renderer: Renderer,
    target: TargetId,
}

impl Outlines {
    /// # Safety
    /// The result is dropped before the device, once its frames have completed.
    pub unsafe fn new(device: &wgpu::Device) -> Result<Self> {
        // SAFETY: we destroy none of wgpu's handles, and the caller keeps them alive.
        let mut renderer = unsafe {
            let hal = device.as_hal::<Vulkan>().context("wgpu is not on Vulkan")?;
            let (instance, physical) = (hal.shared_instance().raw_instance(), hal.raw_physical_device());
            Renderer::new(&HostDevice::new(instance, physical, hal.raw_device(), hal.queue_family_index()))?
        };
        let mut format = TargetFormat::new(Format::R8G8B8A8_SRGB);
        format.depth = Some(Format::D32_SFLOAT);
        Ok(Self { target: renderer.add_target(&format)?, renderer })
    }

    /// One wgpu encoder cannot take both wgpu's commands and raw ones. So `scene` ends by putting the images
    /// into known layouts, and the lines go into a second encoder, to submit straight after it.
    ///
    /// # Safety
    /// The images live until this frame completes: wgpu does not see the second encoder use them.
    pub unsafe fn record(
        &mut self,
        [scene, lines]: &mut [wgpu::CommandEncoder; 2],
        Images { color, ids, depth }: &Images,
    ) -> Result<()> {
        let mut lend = |view: &wgpu::TextureView, state, layout| {
            let transition = TextureTransition { texture: view.texture(), selector: None, state };
            scene.transition_resources([].into_iter(), [transition].into_iter());
            // SAFETY: the handles are only borrowed, and come back in the layout that wgpu expects.
            unsafe {
                let image = view.texture().as_hal::<Vulkan>().context("not on Vulkan")?.raw_handle();
                let view = view.as_hal::<Vulkan>().context("not on Vulkan")?.raw_handle();
                anyhow::Ok(HostImage::new(image, view, layout))
            }
        };
        let color = lend(color, Uses::COLOR_TARGET, Layout::COLOR_ATTACHMENT_OPTIMAL)?;
        let ids = lend(ids, Uses::RESOURCE, Layout::SHADER_READ_ONLY_OPTIMAL)?;
        let depth = lend(depth, Uses::RESOURCE, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL)?;

        let styles =
            [Outline::distance(5.0, Color::hex(0x4a2c17)), Outline::distance(8.0, Color::hex(0xfffbe8))];
        let mut view = View::new(self.target, SIZE, color);
        view.depth = Some(depth);
        view.ids = Some(IdImage::new(ids, Format::R16_UINT, &styles));
        let mut skyline = KeyColor::new(Some(Color::hex(SKY)), Color::hex(0x2f5d7c));
        skyline.size = 2.0;
        view.key_color = Some(skyline);

        // SAFETY: the encoder is outside a pass, and the caller keeps the images alive.
        unsafe {
            lines.as_hal_mut::<Vulkan, _, _>(|hal| {
                let commands = hal.context("not on Vulkan")?.raw_handle();
                Ok(self.renderer.record(commands, &view, &DrawList::new())?)
            })
        }
    }
}
