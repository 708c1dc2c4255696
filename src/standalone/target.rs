//! The images that off-screen frames draw to.

use ash::vk::{self, ImageLayout as Layout};

use super::{
    Gpu, Result, Settings,
    error::at_most,
    resources::{ColorImage, Readback, first_level, transition},
};
use crate::{Encoding, HostImage, Renderer, TargetFormat, TargetId, View, limits};

/// Both images' layout while a frame is recorded.
pub(super) const DRAWING: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
/// The finished image's layout between frames.
const RESTING: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;

pub(super) struct Target {
    pub finished: ColorImage,
    pub multisampled: Option<ColorImage>,
    pub format: TargetFormat,
    size: [u32; 2],
    id: TargetId,
    cleared: bool,
}

fn format_for(settings: &Settings) -> TargetFormat {
    let mut format = TargetFormat::new(match settings.encoding {
        Encoding::Gamma => vk::Format::R8G8B8A8_UNORM,
        _ => vk::Format::R8G8B8A8_SRGB,
    });
    format.encoding = Some(settings.encoding);
    format.samples = vk::SampleCountFlags::from_raw(settings.samples);
    format.stencil_reference = settings.stencil_reference;
    // Any frame may be the only one, and most use a small share of the pipelines.
    format.uses = crate::Uses::NOTHING;
    format
}

fn check(gpu: &Gpu, &Settings { size: [width, height], samples, .. }: &Settings) -> Result<()> {
    let device = &gpu.info().properties.limits;
    if width == 0 || height == 0 {
        return Err(crate::Error::Invalid(format!("a size of {width}x{height} is empty")).into());
    }
    let most =
        |framebuffer: u32| framebuffer.min(device.max_image_dimension2_d).min(limits::IMAGE_SIDE).into();
    at_most("the picture's width", width.into(), most(device.max_framebuffer_width))?;
    at_most("the picture's height", height.into(), most(device.max_framebuffer_height))?;
    let offered = device.framebuffer_color_sample_counts & device.sampled_image_color_sample_counts;
    if !samples.is_power_of_two() || offered.as_raw() & samples == 0 {
        return Err(
            crate::Error::Unsupported(format!("samples = {samples}; every device has 1 and 4")).into()
        );
    }
    Ok(())
}

impl Target {
    pub fn new(gpu: &Gpu, renderer: &mut Renderer, settings: &Settings) -> Result<Self> {
        check(gpu, settings)?;
        let (format, size) = (format_for(settings), settings.size);
        let id = renderer.add_target(&format)?;
        // SAFETY: every device renders to both formats, and `check` saw to the size and the samples.
        let image = |name, samples| unsafe { ColorImage::new(gpu, name, size, format.color, samples) };
        let finished = image("off-screen colour", vk::SampleCountFlags::TYPE_1)?;
        let multisampled = (settings.samples > 1).then(|| image("off-screen MSAA colour", format.samples));
        Ok(Self { finished, multisampled: multisampled.transpose()?, format, size, id, cleared: false })
    }

    pub fn suits(&self, settings: &Settings) -> bool {
        self.size == settings.size && self.format == format_for(settings)
    }

    pub fn view(&self, settings: &Settings) -> View<'static> {
        let host = |image: &ColorImage| HostImage::new(image.image.raw, image.view.raw, DRAWING);
        let mut view =
            View::new(self.id, self.size, host(self.multisampled.as_ref().unwrap_or(&self.finished)));
        view.resolve = self.multisampled.is_some().then(|| host(&self.finished));
        view.clear = Some(settings.background);
        view.view_projection = settings.view_projection;
        view.scale = settings.scale;
        view.time = settings.time;
        view.key_color = settings.key_color;
        view.split_passes = settings.split_passes;
        view
    }

    #[cfg(feature = "window")]
    pub fn texture(&self) -> crate::LentTexture {
        let mut texture = crate::LentTexture::new(self.finished.view.raw, self.size);
        texture.encoding = self.format.encoding.unwrap_or(Encoding::Linear);
        texture.premultiplied = true;
        texture
    }

    /// Readies the images for a frame's views.
    ///
    /// # Safety
    /// `cmd` is recording outside a render pass, and will be submitted after `leave`.
    pub unsafe fn enter(&mut self, gpu: &Gpu, cmd: vk::CommandBuffer) {
        // SAFETY: the caller's promise. The layouts are those that `leave` and the views left.
        unsafe {
            if std::mem::replace(&mut self.cleared, true) {
                return transition(gpu, cmd, self.finished.with_aspect(), [RESTING, DRAWING]);
            }
            gpu.labelled(cmd, c"new-target", || {
                let (layout, range) =
                    (Layout::TRANSFER_DST_OPTIMAL, [first_level(vk::ImageAspectFlags::COLOR)]);
                for image in self.multisampled.iter().chain([&self.finished]) {
                    transition(gpu, cmd, image.with_aspect(), [Layout::UNDEFINED, layout]);
                    gpu.device().cmd_clear_color_image(
                        cmd,
                        image.image.raw,
                        layout,
                        &Default::default(),
                        &range,
                    );
                    transition(gpu, cmd, image.with_aspect(), [layout, DRAWING]);
                }
            });
        }
    }

    /// Copies the finished image out if asked, and leaves it ready to sample.
    ///
    /// # Safety
    /// `cmd` is the one that `enter` took, and `readback` has the target's size.
    pub unsafe fn leave(&self, gpu: &Gpu, cmd: vk::CommandBuffer, readback: Option<&Readback>) {
        let image = self.finished.with_aspect();
        let Some(readback) = readback else {
            // SAFETY: the caller's promise.
            return unsafe { transition(gpu, cmd, image, [DRAWING, RESTING]) };
        };
        let region = vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(image.1).layer_count(1))
            .image_extent(vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 });
        let layout = Layout::TRANSFER_SRC_OPTIMAL;
        // SAFETY: the caller's promise.
        unsafe {
            gpu.labelled(cmd, c"readback", || {
                transition(gpu, cmd, image, [DRAWING, layout]);
                gpu.device().cmd_copy_image_to_buffer(cmd, image.0, layout, readback.buffer.raw, &[region]);
                readback.publish(cmd);
                transition(gpu, cmd, image, [layout, RESTING]);
            });
        }
    }
}
