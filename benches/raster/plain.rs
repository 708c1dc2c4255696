//! The baseline: the same pictures from ordinary Vulkan, with no atlas and no vertex pulling.

use anyhow::{Context, Result};
use ash_outline::{
    ash::{self, vk},
    standalone::{Offscreen, Screenshot, Settings},
};
use vk::{ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{
    pipelines::{Draw, render_pass},
    scenes::{ART_SIDE, Scenes},
    support::objects::{Objects, barrier},
};

const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

/// Draws onto the off-screen image, so it lasts only while that keeps its size and samples.
pub struct Plain<'a> {
    scenes: &'a Scenes,
    settings: Settings,
    area: vk::Rect2D,
    /// One that clears, and one that draws.
    render_passes: [vk::RenderPass; 2],
    framebuffer: vk::Framebuffer,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    /// In the order of [`Draw`].
    pipelines: Vec<vk::Pipeline>,
    /// The sprites, the torus's points and its indices.
    buffers: Vec<vk::Buffer>,
    stamps: vk::QueryPool,
    objects: Objects,
}

fn levels(aspects: Aspects, count: u32) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(count).layer_count(1)
}

/// Premultiplied white, level after level.
fn mip_chain(alpha: &[u8]) -> Vec<Vec<u8>> {
    let halve = |level: &Vec<f32>| {
        let side = level.len().isqrt();
        let block = |at: usize| [at, at + 1, at + side, at + side + 1].map(|at| level[at] / 4.0).iter().sum();
        let corners = (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| 2 * (y * side + x)));
        (side > 1).then(|| corners.map(block).collect())
    };
    let texel = |alpha: f32| {
        let [encoded, ..] = ash_outline::Color::linear([alpha; 4]).to_srgb8();
        [encoded, encoded, encoded, (alpha * 255.0).round() as u8]
    };
    let first = alpha.iter().map(|&alpha| f32::from(alpha) / 255.0).collect();
    std::iter::successors(Some(first), halve)
        .map(|level| level.into_iter().flat_map(texel).collect())
        .collect()
}

/// Runs commands in a frame of their own, and gives the view of its colour image.
fn run(
    offscreen: &mut Offscreen,
    settings: &Settings,
    record: impl FnOnce(vk::CommandBuffer),
) -> Result<vk::ImageView> {
    let mut view = vk::ImageView::null();
    offscreen.draw_with(settings, |frame| {
        view = frame.view().color.view;
        record(frame.command_buffer());
        Ok(())
    })?;
    offscreen.wait()?;
    Ok(view)
}

fn upload_buffer(
    objects: &mut Objects,
    offscreen: &mut Offscreen,
    settings: &Settings,
    bytes: &[u8],
) -> Result<vk::Buffer> {
    let (staged, buffer) = (objects.staged(bytes)?, objects.buffer_on_gpu(bytes.len())?);
    let region = [vk::BufferCopy::default().size(bytes.len() as u64)];
    // SAFETY: the command buffer is recording, and both buffers are that long.
    run(offscreen, settings, |commands| unsafe {
        objects.gpu.device().cmd_copy_buffer(commands, staged, buffer, &region)
    })?;
    Ok(buffer)
}

fn upload_art(
    objects: &mut Objects,
    offscreen: &mut Offscreen,
    settings: &Settings,
    alpha: &[u8],
) -> Result<vk::ImageView> {
    let chain = mip_chain(alpha);
    let range = levels(Aspects::COLOR, chain.len() as u32);
    let (image, view) =
        objects.image(COLOR_FORMAT, [ART_SIDE; 2], Usage::SAMPLED | Usage::TRANSFER_DST, range)?;
    let staged: Vec<_> = chain.iter().map(|level| objects.staged(level)).collect::<Result<_>>()?;
    let (device, copying) = (objects.gpu.device(), Layout::TRANSFER_DST_OPTIMAL);
    // SAFETY: the command buffer is recording, and each buffer holds its whole level.
    run(offscreen, settings, |commands| unsafe {
        barrier(device, commands, &[(image, range, [Layout::UNDEFINED, copying])]);
        for (&buffer, level) in staged.iter().zip(0..) {
            let layer = vk::ImageSubresourceLayers::default()
                .aspect_mask(Aspects::COLOR)
                .mip_level(level)
                .layer_count(1);
            let extent = vk::Extent3D { width: ART_SIDE >> level, height: ART_SIDE >> level, depth: 1 };
            let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent);
            device.cmd_copy_buffer_to_image(commands, buffer, image, copying, &[region]);
        }
        barrier(device, commands, &[(image, range, [copying, Layout::SHADER_READ_ONLY_OPTIMAL])]);
    })?;
    Ok(view)
}

fn bind_art(objects: &mut Objects, art: vk::ImageView) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let (device, kind) = (objects.gpu.device().clone(), vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
    let trilinear = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .max_lod(vk::LOD_CLAMP_NONE);
    let bindings = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(kind)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::FRAGMENT)];
    let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
    let ranges = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::VERTEX, offset: 0, size: 12 }];
    // SAFETY: each object is made from live ones of the same device.
    unsafe {
        let sampler = objects.own(device.create_sampler(&trilinear, None), ash::Device::destroy_sampler)?;
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [objects.own(
            device.create_descriptor_set_layout(&info, None),
            ash::Device::destroy_descriptor_set_layout,
        )?];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool =
            objects.own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        let set = device.allocate_descriptor_sets(&info)?[0];
        let images = [vk::DescriptorImageInfo {
            sampler,
            image_view: art,
            image_layout: Layout::SHADER_READ_ONLY_OPTIMAL,
        }];
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).image_info(&images);
        device.update_descriptor_sets(&[write], &[]);
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
        Ok((
            objects.own(device.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout)?,
            set,
        ))
    }
}

/// The one that the renderer takes too.
fn depth_format(objects: &Objects) -> Result<vk::Format> {
    let host = objects.gpu.host_device();
    let is_offered = |&format: &vk::Format| {
        // SAFETY: the physical device belongs to the instance.
        let properties =
            unsafe { host.instance.get_physical_device_format_properties(host.physical_device, format) };
        properties.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
    };
    [vk::Format::D32_SFLOAT_S8_UINT, vk::Format::D24_UNORM_S8_UINT]
        .into_iter()
        .find(is_offered)
        .context("no stencil format")
}

impl<'a> Plain<'a> {
    pub fn new(offscreen: &mut Offscreen, settings: Settings, scenes: &'a Scenes) -> Result<Self> {
        let mut objects = Objects::new(offscreen.gpu());
        let (device, [width, height]) = (objects.gpu.device().clone(), settings.size);
        let area = vk::Rect2D::default().extent(vk::Extent2D { width, height });
        let contents: [&[u8]; 3] = [
            bytemuck::cast_slice(&scenes.sprites),
            bytemuck::cast_slice(&scenes.torus_points),
            bytemuck::cast_slice(&scenes.torus_indices),
        ];
        let buffers = contents
            .iter()
            .map(|bytes| upload_buffer(&mut objects, offscreen, &settings, bytes))
            .collect::<Result<_>>()?;
        let art = upload_art(&mut objects, offscreen, &settings, &scenes.alpha)?;
        let (layout, set) = bind_art(&mut objects, art)?;

        let (formats, range) =
            ([COLOR_FORMAT, depth_format(&objects)?], levels(Aspects::DEPTH | Aspects::STENCIL, 1));
        let (depth, depth_view) =
            objects.image(formats[1], settings.size, Usage::DEPTH_STENCIL_ATTACHMENT, range)?;
        let first_use = [(depth, range, [Layout::UNDEFINED, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL])];
        // SAFETY: the command buffer is recording, and the image is new.
        let views = [
            run(offscreen, &settings, |commands| unsafe { barrier(&device, commands, &first_use) })?,
            depth_view,
        ];
        let render_passes = [
            render_pass(&mut objects, formats, vk::AttachmentLoadOp::CLEAR)?,
            render_pass(&mut objects, formats, vk::AttachmentLoadOp::LOAD)?,
        ];
        let pipelines = Draw::ALL
            .iter()
            .map(|draw| draw.pipeline(&mut objects, layout, render_passes[1], area))
            .collect::<Result<_>>()?;
        let frame = vk::FramebufferCreateInfo::default()
            .render_pass(render_passes[1])
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the views have the render pass's formats and that size.
        let (framebuffer, stamps) =
            unsafe { (device.create_framebuffer(&frame, None), device.create_query_pool(&queries, None)) };
        let framebuffer = objects.own(framebuffer, ash::Device::destroy_framebuffer)?;
        let stamps = objects.own(stamps, ash::Device::destroy_query_pool)?;
        Ok(Self {
            scenes,
            settings,
            area,
            render_passes,
            framebuffer,
            layout,
            set,
            pipelines,
            buffers,
            stamps,
            objects,
        })
    }

    /// In microseconds, without the clearing.
    pub fn time(&self, offscreen: &mut Offscreen, draws: &[Draw]) -> Result<f64> {
        // SAFETY: the command buffer is recording, and the last run was waited for.
        run(offscreen, &self.settings, |commands| unsafe { self.record(commands, draws) })?;
        let (gpu, mut ticks) = (&self.objects.gpu, [0_u64; 2]);
        // SAFETY: both queries were written by the frame that has just completed.
        unsafe {
            gpu.device().get_query_pool_results(self.stamps, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }?;
        Ok(ticks[1].wrapping_sub(ticks[0]) as f64 * f64::from(gpu.info().properties.limits.timestamp_period)
            / 1e3)
    }

    pub fn picture(&self, offscreen: &mut Offscreen, draws: &[Draw]) -> Result<Screenshot> {
        Ok(offscreen.render_with(&self.settings, |frame| {
            // SAFETY: the command buffer is recording, and the last run was waited for.
            unsafe { self.record(frame.command_buffer(), draws) };
            Ok(())
        })?)
    }

    /// # Safety
    /// `commands` is recording outside a render pass, and no earlier frame is in flight.
    unsafe fn record(&self, commands: vk::CommandBuffer, draws: &[Draw]) {
        let (device, end) = (self.objects.gpu.device(), vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        let far = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        let clear = [vk::ClearValue::default(), vk::ClearValue { depth_stencil: far }];
        let begin = vk::RenderPassBeginInfo::default()
            .framebuffer(self.framebuffer)
            .render_area(self.area)
            .clear_values(&clear);
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_reset_query_pool(commands, self.stamps, 0, 2);
            for (query, draws) in [&[], draws].into_iter().enumerate() {
                // lavapipe takes a timestamp only at the next barrier.
                barrier(device, commands, &[]);
                device.cmd_begin_render_pass(
                    commands,
                    &begin.render_pass(self.render_passes[query]),
                    vk::SubpassContents::INLINE,
                );
                draws.iter().for_each(|&draw| self.draw(commands, draw));
                device.cmd_end_render_pass(commands);
                barrier(device, commands, &[]);
                device.cmd_write_timestamp(commands, end, self.stamps, query as u32);
            }
            barrier(device, commands, &[]);
        }
    }

    /// # Safety
    /// `commands` is recording in our render pass.
    unsafe fn draw(&self, commands: vk::CommandBuffer, draw: Draw) {
        let (device, scenes, point) =
            (self.objects.gpu.device(), self.scenes, vk::PipelineBindPoint::GRAPHICS);
        let is_torus = draw == Draw::Torus;
        let constants =
            if is_torus { scenes.torus_to_clip() } else { (2.0 / scenes.size).extend(scenes.line_width) };
        // SAFETY: the caller's promise, and the buffers hold the scenes.
        unsafe {
            device.cmd_bind_pipeline(commands, point, self.pipelines[draw as usize]);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            device.cmd_push_constants(
                commands,
                self.layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::bytes_of(&constants.to_array()),
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[self.buffers[usize::from(is_torus)]], &[0]);
            if is_torus {
                device.cmd_bind_index_buffer(commands, self.buffers[2], 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(commands, scenes.torus_indices.len() as u32, 1, 0, 0, 0);
            } else {
                device.cmd_draw(commands, 4, scenes.sprites.len() as u32, 0, 0);
            }
        }
    }
}
