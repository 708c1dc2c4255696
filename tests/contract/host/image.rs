//! The host's images. It sets barriers before its own work only, so that any missing from the renderer show.

use std::cell::Cell;

use ash::vk::{self, Format, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};
use ash_outline::HostImage;

use super::{Buffer, Host};

pub struct Image<'a> {
    host: &'a Host,
    handle: vk::Image,
    pub view: vk::ImageView,
    memory: vk::DeviceMemory,
    pub format: Format,
    pub size: [u32; 2],
    pub samples: vk::SampleCountFlags,
    layer: u32,
    layout: Cell<Layout>,
    /// Whether the renderer's last barrier covers the host's next use.
    handed_back: Cell<bool>,
}

/// One aspect of an image, once the frame that copied it has completed.
pub struct Readback<'a> {
    pub buffer: Buffer<'a>,
    pub format: Format,
    pub size: [u32; 2],
}

fn aspects(format: Format) -> Aspects {
    match format {
        Format::D16_UNORM | Format::D32_SFLOAT => Aspects::DEPTH,
        Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => Aspects::DEPTH | Aspects::STENCIL,
        _ => Aspects::COLOR,
    }
}

fn one_layer(format: Format, layer: u32) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspects(format))
        .level_count(1)
        .base_array_layer(layer)
        .layer_count(1)
}

impl<'a> Image<'a> {
    /// An attachment that can be read back, and has `usage` too.
    pub fn new(
        host: &'a Host,
        format: Format,
        size: [u32; 2],
        samples: vk::SampleCountFlags,
        usage: Usage,
    ) -> Self {
        let [only] = Self::layers(host, format, size, samples, usage);
        only
    }

    /// Each layer of one array. They are dropped in the same frame.
    pub fn layers<const N: usize>(
        host: &'a Host,
        format: Format,
        size: [u32; 2],
        samples: vk::SampleCountFlags,
        usage: Usage,
    ) -> [Self; N] {
        let is_color = aspects(format) == Aspects::COLOR;
        let attachment = if is_color { Usage::COLOR_ATTACHMENT } else { Usage::DEPTH_STENCIL_ATTACHMENT };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })
            .mip_levels(1)
            .array_layers(N as u32)
            .samples(samples)
            .usage(usage | attachment | Usage::TRANSFER_SRC);
        let device = host.device();
        // SAFETY: the memory is bound once, before the views are made.
        unsafe {
            let handle = device.create_image(&info, None).unwrap();
            let memory = host.allocate(device.get_image_memory_requirements(handle), Default::default());
            device.bind_image_memory(handle, memory, 0).unwrap();
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(vk::ImageViewType::TYPE_2D);
            std::array::from_fn(|layer| {
                let layer = layer as u32;
                let view = device
                    .create_image_view(&info.format(format).subresource_range(one_layer(format, layer)), None)
                    .unwrap();
                let (layout, handed_back) = (Cell::new(Layout::UNDEFINED), Cell::new(false));
                Self { host, handle, view, memory, format, size, samples, layer, layout, handed_back }
            })
        }
    }

    /// A sampled image with these four-byte texels.
    pub fn filled(host: &'a Host, format: Format, size: [u32; 2], texels: &[impl bytemuck::Pod]) -> Self {
        let image =
            Self::new(host, format, size, vk::SampleCountFlags::TYPE_1, Usage::SAMPLED | Usage::TRANSFER_DST);
        let mut buffer = Buffer::new(host, vk::BufferUsageFlags::TRANSFER_SRC, size_of_val(texels));
        buffer.write(0, texels);
        image.use_as(Layout::TRANSFER_DST_OPTIMAL);
        let (layout, region) = (image.layout.get(), image.copy_region(image.aspects()));
        // SAFETY: the layer checks the buffer's size.
        unsafe {
            host.device().cmd_copy_buffer_to_image(
                host.commands(),
                buffer.handle,
                image.handle,
                layout,
                &[region],
            )
        };
        image
    }

    fn copy_region(&self, aspect: Aspects) -> vk::BufferImageCopy {
        let layer = vk::ImageSubresourceLayers::default()
            .aspect_mask(aspect)
            .base_array_layer(self.layer)
            .layer_count(1);
        vk::BufferImageCopy::default().image_subresource(layer).image_extent(self.area().extent.into())
    }

    pub fn aspects(&self) -> Aspects {
        aspects(self.format)
    }

    pub fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }

    pub fn attachment_layout(&self) -> Layout {
        match self.aspects() {
            Aspects::COLOR => Layout::COLOR_ATTACHMENT_OPTIMAL,
            _ => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        }
    }

    /// For a view that will be recorded, and will leave the image in `exit`.
    pub fn lend(&self, exit: Layout) -> HostImage {
        let entry = self.layout.replace(exit);
        self.handed_back.set(entry != exit);
        let mut lent = HostImage::new(self.handle, self.view, entry).leave_in(exit);
        lent.array_layer = self.layer;
        lent
    }

    pub fn use_as(&self, layout: Layout) {
        let old = self.layout.replace(layout);
        if self.handed_back.take() && old == layout {
            return;
        }
        let barrier = vk::ImageMemoryBarrier::default()
            .image(self.handle)
            .subresource_range(one_layer(self.format, self.layer))
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .old_layout(old)
            .new_layout(layout);
        let (all, commands) = (vk::PipelineStageFlags::ALL_COMMANDS, self.host.commands());
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe {
            self.host.device().cmd_pipeline_barrier(
                commands,
                all,
                all,
                Default::default(),
                &[],
                &[],
                &[barrier],
            )
        }
    }

    /// Sets rectangles to values, in order.
    pub fn paint(
        &self,
        aspect_mask: Aspects,
        rectangles: impl IntoIterator<Item = (vk::Rect2D, vk::ClearValue)>,
    ) {
        self.render_pass(None, || {
            for (rect, clear_value) in rectangles {
                self.host.clear(aspect_mask, rect, clear_value);
            }
        });
    }

    fn render_pass(&self, resolve: Option<&Image>, body: impl FnOnce()) {
        let (images, layout) = (|| [self].into_iter().chain(resolve), self.attachment_layout());
        images().for_each(|image| image.use_as(layout));
        let describe = |image: &Image| {
            let description =
                vk::AttachmentDescription2::default().format(image.format).samples(image.samples);
            description.initial_layout(layout).final_layout(layout)
        };
        let [drawn, resolved] =
            [0, 1].map(|index| [vk::AttachmentReference2::default().attachment(index).layout(layout)]);
        let mut depth_resolve = vk::SubpassDescriptionDepthStencilResolve::default()
            .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .stencil_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .depth_stencil_resolve_attachment(&resolved[0]);
        let subpass = vk::SubpassDescription2::default();
        let subpasses = [match (self.aspects(), resolve) {
            (Aspects::COLOR, None) => subpass.color_attachments(&drawn),
            (Aspects::COLOR, Some(_)) => subpass.color_attachments(&drawn).resolve_attachments(&resolved),
            (_, None) => subpass.depth_stencil_attachment(&drawn[0]),
            (_, Some(_)) => subpass.depth_stencil_attachment(&drawn[0]).push_next(&mut depth_resolve),
        }];
        let (descriptions, views): (Vec<_>, Vec<_>) =
            images().map(|image| (describe(image), image.view)).unzip();
        let info = vk::RenderPassCreateInfo2::default().attachments(&descriptions).subpasses(&subpasses);
        let (device, commands, [width, height]) = (self.host.device(), self.host.commands(), self.size);
        // SAFETY: the buffer is recording, and both objects last until its frame completes.
        unsafe {
            let pass = self.host.vulkan.render_pass2.create_render_pass2(&info, None).unwrap();
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let framebuffer =
                device.create_framebuffer(&info.width(width).height(height).layers(1), None).unwrap();
            let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer);
            device.cmd_begin_render_pass(
                commands,
                &begin.render_area(self.area()),
                vk::SubpassContents::INLINE,
            );
            body();
            device.cmd_end_render_pass(commands);
            self.host.after_this_frame(move |device| {
                device.destroy_framebuffer(framebuffer, None);
                device.destroy_render_pass(pass, None);
            });
        }
    }

    pub fn resolve_into(&self, destination: &Image) {
        self.render_pass(Some(destination), || {});
    }

    pub fn read(&self, aspect: Aspects) -> Readback<'a> {
        if self.samples != vk::SampleCountFlags::TYPE_1 {
            let resolved =
                Image::new(self.host, self.format, self.size, vk::SampleCountFlags::TYPE_1, Usage::empty());
            self.resolve_into(&resolved);
            return resolved.read(aspect);
        }
        let texel_bytes = match self.format {
            _ if aspect == Aspects::STENCIL => 1,
            Format::D16_UNORM => 2,
            Format::R16G16B16A16_SFLOAT => 8,
            _ => 4,
        };
        let bytes = (self.size[0] * self.size[1] * texel_bytes) as usize;
        let buffer = Buffer::new(self.host, vk::BufferUsageFlags::TRANSFER_DST, bytes);
        let region = self.copy_region(aspect);
        let to_cpu = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        self.use_as(Layout::TRANSFER_SRC_OPTIMAL);
        let (device, commands) = (self.host.device(), self.host.commands());
        let [from, to] = [vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST];
        // SAFETY: the buffer has room for the whole aspect.
        unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                self.handle,
                self.layout.get(),
                buffer.handle,
                &[region],
            );
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[to_cpu], &[], &[]);
        }
        Readback { buffer, format: self.format, size: self.size }
    }
}

impl Host {
    /// Fills a rectangle of the attachment of the render pass that has begun.
    pub fn clear(&self, aspect_mask: Aspects, rect: vk::Rect2D, clear_value: vk::ClearValue) {
        let attachment = vk::ClearAttachment { aspect_mask, color_attachment: 0, clear_value };
        let rect = vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 };
        // SAFETY: callers are inside a render pass, and the layer checks the rectangle.
        unsafe { self.device().cmd_clear_attachments(self.commands(), &[attachment], &[rect]) }
    }
}

impl Drop for Image<'_> {
    fn drop(&mut self) {
        let (handle, view, memory, is_first) = (self.handle, self.view, self.memory, self.layer == 0);
        // SAFETY: no later frame can name the image.
        self.host.after_this_frame(move |device| unsafe {
            device.destroy_image_view(view, None);
            if is_first {
                device.destroy_image(handle, None);
                device.free_memory(memory, None);
            }
        });
    }
}
