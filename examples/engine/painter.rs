//! How the engine draws: its images, its texture and its pipelines, on dynamic rendering.

use std::{io::Cursor, mem::offset_of, ops::Range};

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use bytemuck::{Pod, Zeroable};

use crate::{
    gpu::{Buffer, Gpu, Image, whole},
    scene::{self, DISC_SIDE, SIZE, Vertex},
};

pub const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
pub const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE[0], height: SIZE[1] };
const DISC_EXTENT: vk::Extent2D = vk::Extent2D { width: DISC_SIDE, height: DISC_SIDE };
const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;

/// The shaders' push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Constants {
    pub view_projection: [[f32; 4]; 4],
    pub clip_transform: [f32; 4],
    pub wind: f32,
    pub line_id: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    Opaque,
    Blended,
    /// For the outline's mask, which has this render pass.
    Silhouette(vk::RenderPass),
}

pub struct Painter<'a> {
    gpu: &'a Gpu,
    pub color: Image,
    pub depth: Image,
    pub picture: Image,
    pub disc: Image,
    disc_texels: Buffer,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
}

impl<'a> Painter<'a> {
    pub fn new(gpu: &'a Gpu) -> Result<Self> {
        let (device, one) = (&gpu.device, vk::SampleCountFlags::TYPE_1);
        let disc = gpu.image(COLOR, DISC_EXTENT, one, Usage::SAMPLED | Usage::TRANSFER_DST)?;
        let kind = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
        // SAFETY: each call gets what the ones before it made, and create-infos that outlive it.
        let (layout, set) = unsafe {
            let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
            let info = vk::SamplerCreateInfo::default().address_mode_u(clamp).address_mode_v(clamp);
            let info = info.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
            let sampler = gpu.keep(device.create_sampler(&info, None)?, ash::Device::destroy_sampler);

            let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1);
            let bindings = [binding.stage_flags(STAGES)];
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = device.create_descriptor_set_layout(&info, None)?;
            let set_layouts = [gpu.keep(set_layout, ash::Device::destroy_descriptor_set_layout)];
            let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool =
                gpu.keep(device.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let image_layout = Layout::SHADER_READ_ONLY_OPTIMAL;
            let images = [vk::DescriptorImageInfo { sampler, image_view: disc.view, image_layout }];
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).image_info(&images);
            device.update_descriptor_sets(&[write], &[]);

            let ranges =
                [vk::PushConstantRange::default().stage_flags(STAGES).size(size_of::<Constants>() as u32)];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&set_layouts)
                .push_constant_ranges(&ranges);
            (gpu.keep(device.create_pipeline_layout(&info, None)?, ash::Device::destroy_pipeline_layout), set)
        };
        Ok(Self {
            gpu,
            color: gpu.image(COLOR, EXTENT, SAMPLES, Usage::COLOR_ATTACHMENT)?,
            depth: gpu.image(DEPTH, EXTENT, SAMPLES, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED)?,
            picture: gpu.image(COLOR, EXTENT, one, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?,
            disc,
            disc_texels: gpu.buffer(vk::BufferUsageFlags::TRANSFER_SRC, &scene::disc_texels())?,
            layout,
            set,
        })
    }

    fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        spirv: &[u8],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let code = ash::util::read_spv(&mut Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the code is the compiler's output.
        let module = unsafe {
            self.gpu
                .keep(self.gpu.device.create_shader_module(&info, None)?, ash::Device::destroy_shader_module)
        };
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// # Safety
    /// A silhouette's render pass is alive.
    pub unsafe fn pipeline(&self, material: Material) -> Result<vk::Pipeline> {
        let is_silhouette = matches!(material, Material::Silhouette(_));
        let fragment: &[u8] = if is_silhouette {
            include_bytes!("silhouette.frag.spv")
        } else {
            include_bytes!("scene.frag.spv")
        };
        let stages = [
            self.stage(vk::ShaderStageFlags::VERTEX, include_bytes!("scene.vert.spv"))?,
            self.stage(vk::ShaderStageFlags::FRAGMENT, fragment)?,
        ];
        let bindings = [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
        let attributes = [
            (0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
            (1, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
            (2, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, color)),
            (3, vk::Format::R32_SFLOAT, offset_of!(Vertex, sway)),
        ]
        .map(|(location, format, offset)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: offset as u32,
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(SAMPLES)
            .alpha_to_coverage_enable(material == Material::Opaque);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(material != Material::Blended)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        // Alpha stays as it was cleared, so the picture is opaque.
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(material == Material::Blended)
            .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(!vk::ColorComponentFlags::A & vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOR])
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout);
        let info = match material {
            Material::Silhouette(render_pass) => info.render_pass(render_pass),
            _ => info.push_next(&mut formats),
        };
        // SAFETY: all that `info` points to is alive.
        unsafe {
            let made = self.gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(self.gpu.keep(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
        }
    }

    /// Fills the texture, and gives the attachments the layouts that they keep.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn record_set_up(&self, commands: vk::CommandBuffer) {
        let (unset, filling) = (Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
        let first_layouts = [
            (self.disc, [unset, filling]),
            (self.color, [unset, Layout::COLOR_ATTACHMENT_OPTIMAL]),
            (self.depth, [unset, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL]),
        ];
        let (texels, regions) = (self.disc_texels.handle, [whole(DISC_EXTENT)]);
        // SAFETY: as the caller promises, and the buffer has the image's size.
        unsafe {
            self.gpu.barrier(commands, &first_layouts);
            self.gpu.device.cmd_copy_buffer_to_image(commands, texels, self.disc.handle, filling, &regions);
            self.gpu.barrier(commands, &[(self.disc, [filling, Layout::SHADER_READ_ONLY_OPTIMAL])]);
        }
    }

    /// One of the engine's passes.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass and after the set-up.
    pub unsafe fn pass(&self, commands: vk::CommandBuffer, load: vk::AttachmentLoadOp, draw: impl FnOnce()) {
        let attachment = |image: Image, layout| {
            vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(layout).load_op(load)
        };
        let sky = vk::ClearValue { color: vk::ClearColorValue { float32: scene::linear(scene::SKY, 1.0) } };
        let colors = [attachment(self.color, Layout::COLOR_ATTACHMENT_OPTIMAL).clear_value(sky)];
        let depth = attachment(self.depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        let info = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
        let [width, height] = SIZE.map(|side| side as f32);
        let y_up = vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 };
        let device = &self.gpu.device;
        // SAFETY: as the caller promises.
        unsafe {
            self.gpu.barrier(commands, &[]);
            device.cmd_begin_rendering(commands, &info.color_attachments(&colors).depth_attachment(&depth));
            device.cmd_set_viewport(commands, 0, &[y_up]);
            device.cmd_set_scissor(commands, 0, &[EXTENT.into()]);
            draw();
            device.cmd_end_rendering(commands);
        }
    }

    /// # Safety
    /// `commands` is inside a pass that suits the pipeline, and the buffer has these vertices.
    pub unsafe fn draw(
        &self,
        commands: vk::CommandBuffer,
        pipeline: vk::Pipeline,
        constants: Constants,
        (buffer, vertices): (&Buffer, &Range<u32>),
    ) {
        let (device, graphics) = (&self.gpu.device, vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: as the caller promises.
        unsafe {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(commands, graphics, self.layout, 0, &[self.set], &[]);
            device.cmd_push_constants(commands, self.layout, STAGES, 0, bytemuck::bytes_of(&constants));
            device.cmd_bind_vertex_buffers(commands, 0, &[buffer.handle], &[0]);
            device.cmd_draw(commands, vertices.len() as u32, 1, vertices.start, 0);
        }
    }
}
