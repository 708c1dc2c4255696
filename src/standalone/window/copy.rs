//! The draw that copies a picture onto the window, whose images are sure only to be colour attachments.

use std::{io::Cursor, slice::from_ref};

use ash::{Device, vk};

use super::surface::Surface;
use crate::{
    Encoding, LentTexture,
    standalone::{Gpu, Result, error::During, resources::Owned},
};

pub(super) const IN_FLIGHT: usize = 2;
const PICTURE: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

pub(super) struct Copier {
    pub render_pass: Owned<vk::RenderPass>,
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    sets: Vec<vk::DescriptorSet>,
    _pool: Owned<vk::DescriptorPool>,
    _set_layout: Owned<vk::DescriptorSetLayout>,
    sampler: Owned<vk::Sampler>,
}

fn render_pass(gpu: &Gpu, format: vk::Format) -> Result<Owned<vk::RenderPass>> {
    let attachment = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .final_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
    let color = [vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
    let subpass = [vk::SubpassDescription::default().color_attachments(&color)];
    let after_acquiring = [vk::SubpassDependency::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
        .dst_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
        .dst_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_READ | vk::AccessFlags::COLOR_ATTACHMENT_WRITE)];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachment)
        .subpasses(&subpass)
        .dependencies(&after_acquiring);
    // SAFETY: plain values.
    Owned::new(
        gpu,
        "window",
        unsafe { gpu.device().create_render_pass(&info, None) },
        Device::destroy_render_pass,
    )
}

fn module(gpu: &Gpu, spirv: &[u8]) -> Result<Owned<vk::ShaderModule>> {
    let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("the committed SPIR-V is whole");
    // SAFETY: the code is valid SPIR-V.
    let created = unsafe {
        gpu.device().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)
    };
    Owned::new(gpu, "window copy shader", created, Device::destroy_shader_module)
}

fn pipeline(
    surface: &Surface,
    pass: vk::RenderPass,
    layout: vk::PipelineLayout,
) -> Result<Owned<vk::Pipeline>> {
    let gpu = &surface.gpu;
    let modules =
        [module(gpu, include_bytes!("copy.vert.spv"))?, module(gpu, include_bytes!("copy.frag.spv"))?];
    let switches =
        [surface.transparent, surface.takes_straight_alpha(), surface.takes_linear()].map(vk::Bool32::from);
    let entries = [0, 1, 2].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 });
    let constants =
        vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&switches));
    let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
    let stages = [
        stage.stage(vk::ShaderStageFlags::VERTEX).module(modules[0].raw),
        stage.stage(vk::ShaderStageFlags::FRAGMENT).module(modules[1].raw).specialization_info(&constants),
    ];
    let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let replace =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .render_pass(pass)
        .layout(layout)
        .stages(&stages)
        .vertex_input_state(&no_vertices)
        .input_assembly_state(&triangles)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic);
    // SAFETY: the layout matches the shaders, and all that `info` points to lives through the call.
    let created = unsafe { gpu.device().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    let created = created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
    Owned::new(gpu, "window copy", created, Device::destroy_pipeline)
}

impl Copier {
    pub fn new(surface: &Surface) -> Result<Self> {
        let (gpu, device, name) = (&surface.gpu, surface.gpu.device(), "window copy");
        let render_pass = render_pass(gpu, surface.format.format)?;
        let fragment = vk::ShaderStageFlags::FRAGMENT;
        // SAFETY: each object is made from plain values, and from those before it.
        unsafe {
            let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
            let info = vk::SamplerCreateInfo::default()
                .min_filter(vk::Filter::LINEAR)
                .address_mode_u(clamp)
                .address_mode_v(clamp);
            let sampler = Owned::new(gpu, name, device.create_sampler(&info, None), Device::destroy_sampler)?;

            let binding = vk::DescriptorSetLayoutBinding::default()
                .descriptor_type(PICTURE)
                .descriptor_count(1)
                .stage_flags(fragment);
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(from_ref(&binding));
            let created = device.create_descriptor_set_layout(&info, None);
            let set_layout = Owned::new(gpu, name, created, Device::destroy_descriptor_set_layout)?;

            let sizes = [vk::DescriptorPoolSize { ty: PICTURE, descriptor_count: IN_FLIGHT as u32 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(IN_FLIGHT as u32).pool_sizes(&sizes);
            let pool = Owned::new(
                gpu,
                name,
                device.create_descriptor_pool(&info, None),
                Device::destroy_descriptor_pool,
            )?;
            let set_layouts = [set_layout.raw; IN_FLIGHT];
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&set_layouts);
            let sets = device.allocate_descriptor_sets(&info).during("allocate the window's descriptors")?;
            sets.iter().for_each(|set| gpu.name(*set, name));

            let constants = [vk::PushConstantRange { stage_flags: fragment, offset: 0, size: 4 }];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&set_layouts[..1])
                .push_constant_ranges(&constants);
            let layout = Owned::new(
                gpu,
                name,
                device.create_pipeline_layout(&info, None),
                Device::destroy_pipeline_layout,
            )?;
            let pipeline = pipeline(surface, render_pass.raw, layout.raw)?;
            Ok(Self { render_pass, pipeline, layout, sets, _pool: pool, _set_layout: set_layout, sampler })
        }
    }

    /// Stretches `picture` over `area`.
    ///
    /// # Safety
    /// `cmd` is inside `render_pass`, the slot's last frame has completed, `area` is within the framebuffer,
    /// and `picture` is as it is described.
    pub unsafe fn draw(
        &self,
        device: &Device,
        cmd: vk::CommandBuffer,
        slot: usize,
        picture: &LentTexture,
        area: vk::Rect2D,
    ) {
        let image = [vk::DescriptorImageInfo {
            sampler: self.sampler.raw,
            image_view: picture.view,
            image_layout: picture.layout,
        }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.sets[slot])
            .descriptor_type(PICTURE)
            .image_info(&image);
        let viewport = vk::Viewport::default()
            .x(area.offset.x as f32)
            .y(area.offset.y as f32)
            .width(area.extent.width as f32)
            .height(area.extent.height as f32);
        let is_linear = u32::from(picture.encoding == Encoding::Linear).to_ne_bytes();
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the caller's promise.
        unsafe {
            device.update_descriptor_sets(&[write], &[]);
            device.cmd_bind_pipeline(cmd, graphics, self.pipeline.raw);
            device.cmd_bind_descriptor_sets(cmd, graphics, self.layout.raw, 0, &[self.sets[slot]], &[]);
            device.cmd_push_constants(cmd, self.layout.raw, vk::ShaderStageFlags::FRAGMENT, 0, &is_linear);
            device.cmd_set_viewport(cmd, 0, &[viewport]);
            device.cmd_set_scissor(cmd, 0, &[area]);
            device.cmd_draw(cmd, 3, 1, 0, 0);
        }
    }
}
