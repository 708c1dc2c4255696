//! The host's own pipelines, which draw triangles with the shaders in `../shaders`.

use ash::vk;
use ash_outline::Matrix;
use bytemuck::{Pod, Zeroable};

use super::{Buffer, Host, Image};

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;

/// Of a stencil.
pub const ID_BITS: u32 = 0xe0;

/// A position and texture coordinates.
pub type Corner = [f32; 5];

/// As `constants.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Constants {
    pub view_projection: Matrix,
    pub clip_transform: [f32; 4],
    pub color: [f32; 4],
    pub id: u32,
    pub is_leaf: u32,
}

/// A render pass, and how to draw in it.
#[derive(Clone, Copy)]
pub struct Destination {
    pub render_pass: vk::RenderPass,
    pub samples: vk::SampleCountFlags,
    pub has_color: bool,
    pub reverse_z: bool,
    /// Whether a draw's id goes into [`ID_BITS`].
    pub marks_stencil: bool,
}

/// It lasts for the frame in which it is made.
pub struct Pipeline<'a> {
    host: &'a Host,
    handle: vk::Pipeline,
    layout: vk::PipelineLayout,
}

impl<'a> Pipeline<'a> {
    pub fn new(host: &'a Host, destination: Destination, fragment: &[u8]) -> Self {
        let device = host.device();
        let [vertex, fragment] = [include_bytes!("../shaders/piece.vert.spv"), fragment].map(|bytes| {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
            // SAFETY: SPIR-V from glslc.
            unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) }
                .unwrap()
        });
        let stages = [(vk::ShaderStageFlags::VERTEX, vertex), (vk::ShaderStageFlags::FRAGMENT, fragment)]
            .map(|(stage, module)| {
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
            });
        let bindings = [vk::VertexInputBindingDescription::default().stride(size_of::<Corner>() as u32)];
        let attributes = [(0, vk::Format::R32G32B32_SFLOAT, 0), (1, vk::Format::R32G32_SFLOAT, 12)].map(
            |(location, format, offset)| vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format,
                offset,
            },
        );
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(destination.samples);
        let mark = vk::StencilOpState::default()
            .compare_op(vk::CompareOp::ALWAYS)
            .pass_op(vk::StencilOp::REPLACE)
            .write_mask(ID_BITS);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .stencil_test_enable(destination.marks_stencil)
            .front(mark)
            .back(mark)
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(if destination.reverse_z {
                vk::CompareOp::GREATER
            } else {
                vk::CompareOp::LESS
            });
        let unblended =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default()
            .attachments(&unblended[..destination.has_color.into()]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::STENCIL_REFERENCE,
        ]);
        let ranges =
            [vk::PushConstantRange::default().stage_flags(STAGES).size(size_of::<Constants>() as u32)];
        // SAFETY: each create info outlives its call, and the objects their frame.
        unsafe {
            let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None).unwrap();
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(&stages)
                .vertex_input_state(&input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&samples)
                .depth_stencil_state(&depth)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(layout)
                .render_pass(destination.render_pass);
            let handle = device.create_graphics_pipelines(host.vulkan.cache, &[info], None).unwrap()[0];
            host.after_this_frame(move |device| {
                device.destroy_pipeline(handle, None);
                device.destroy_pipeline_layout(layout, None);
                [vertex, fragment].into_iter().for_each(|module| device.destroy_shader_module(module, None));
            });
            Self { host, handle, layout }
        }
    }

    /// Inside its render pass, with the viewport set.
    pub fn draw(&self, constants: &Constants, corners: &Buffer, count: u32) {
        let (device, commands) = (self.host.device(), self.host.commands());
        // SAFETY: the buffer is recording, and the layer checks the rest.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.handle);
            device.cmd_push_constants(commands, self.layout, STAGES, 0, bytemuck::bytes_of(constants));
            device.cmd_set_stencil_reference(
                commands,
                vk::StencilFaceFlags::FRONT_AND_BACK,
                constants.id << ID_BITS.trailing_zeros(),
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[corners.handle], &[0]);
            device.cmd_draw(commands, count, 1, 0, 0);
        }
    }
}

impl Host {
    /// Runs `body` in a render pass over two images, with the viewport set to `area`. It clears nothing.
    pub fn draw_with_depth(
        &self,
        images: [&Image; 2],
        area: vk::Rect2D,
        y_up: bool,
        body: impl FnOnce(vk::RenderPass),
    ) {
        let descriptions = images.map(|image| {
            let layout = image.attachment_layout();
            image.use_as(layout);
            let description =
                vk::AttachmentDescription::default().format(image.format).samples(image.samples);
            description.initial_layout(layout).final_layout(layout)
        });
        let [color, depth] = [0, 1].map(|attachment| vk::AttachmentReference {
            attachment,
            layout: images[attachment as usize].attachment_layout(),
        });
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(std::slice::from_ref(&color))
            .depth_stencil_attachment(&depth)];
        let [x, y] = [area.offset.x, area.offset.y].map(|it| it as f32);
        let [width, height] = [area.extent.width, area.extent.height].map(|it| it as f32);
        let (y, height) = if y_up { (y + height, -height) } else { (y, height) };
        let (device, commands, views) = (self.device(), self.commands(), images.map(|image| image.view));
        // SAFETY: the buffer is recording, and both objects last until its frame completes.
        unsafe {
            let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
            let pass = device.create_render_pass(&info, None).unwrap();
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
            let framebuffer = device
                .create_framebuffer(&info.width(images[0].size[0]).height(images[0].size[1]), None)
                .unwrap();
            let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer);
            device.cmd_begin_render_pass(commands, &begin.render_area(area), vk::SubpassContents::INLINE);
            device.cmd_set_viewport(
                commands,
                0,
                &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }],
            );
            device.cmd_set_scissor(commands, 0, &[area]);
            body(pass);
            device.cmd_end_render_pass(commands);
            self.after_this_frame(move |device| {
                device.destroy_framebuffer(framebuffer, None);
                device.destroy_render_pass(pass, None);
            });
        }
    }
}
