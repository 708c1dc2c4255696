//! The baseline's pipelines: ordinary vertex input, and no feature that its scene does not use.

use std::io::Cursor;

use anyhow::Result;
use ash_outline::ash::{self, vk};

use crate::{scenes::Sprite, support::objects::Objects};

#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    Sprites,
    Mark,
    Outline,
    Torus,
}

impl Draw {
    pub const ALL: [Self; 4] = [Self::Sprites, Self::Mark, Self::Outline, Self::Torus];

    fn shaders(self) -> [&'static [u8]; 2] {
        match self {
            Self::Sprites => [include_bytes!("sprite.vert.spv"), include_bytes!("sprite.frag.spv")],
            Self::Mark | Self::Outline => {
                [include_bytes!("sprite.vert.spv"), include_bytes!("taps.frag.spv")]
            }
            Self::Torus => [include_bytes!("solid.vert.spv"), include_bytes!("solid.frag.spv")],
        }
    }

    fn depth_and_stencil(self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let (compare_op, pass_op) = match self {
            Self::Mark => (vk::CompareOp::ALWAYS, vk::StencilOp::REPLACE),
            _ => (vk::CompareOp::EQUAL, vk::StencilOp::KEEP),
        };
        let stencil = vk::StencilOpState {
            compare_op,
            pass_op,
            compare_mask: 255,
            write_mask: 255,
            reference: 5,
            ..Default::default()
        };
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(matches!(self, Self::Outline | Self::Torus))
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL)
            .stencil_test_enable(matches!(self, Self::Mark | Self::Outline))
            .front(stencil)
            .back(stencil)
    }

    fn blending(self) -> vk::PipelineColorBlendAttachmentState {
        let channels = if self == Self::Mark { Default::default() } else { vk::ColorComponentFlags::RGBA };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self == Self::Sprites)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(channels)
    }

    pub fn pipeline(
        self,
        objects: &mut Objects,
        layout: vk::PipelineLayout,
        render_pass: vk::RenderPass,
        area: vk::Rect2D,
    ) -> Result<vk::Pipeline> {
        use vk::{Format, PrimitiveTopology as Topology, VertexInputRate as Rate};
        let device = objects.gpu.device().clone();
        let mut stages = Vec::new();
        for (stage, bytes) in
            [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT].into_iter().zip(self.shaders())
        {
            let code = ash::util::read_spv(&mut Cursor::new(bytes))?;
            // SAFETY: the code is the committed SPIR-V.
            let module = unsafe {
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)
            };
            let module = objects.own(module, ash::Device::destroy_shader_module)?;
            stages
                .push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let (topology, input_rate, stride, formats): (_, _, _, &[_]) = match self {
            Self::Torus => (Topology::TRIANGLE_LIST, Rate::VERTEX, 12, &[Format::R32G32B32_SFLOAT]),
            _ => (
                Topology::TRIANGLE_STRIP,
                Rate::INSTANCE,
                size_of::<Sprite>() as u32,
                &[Format::R32G32_SFLOAT, Format::R32G32_SFLOAT, Format::R32_SFLOAT],
            ),
        };
        let attributes = formats.iter().zip(0..).map(|(&format, location)| {
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset: 8 * location }
        });
        let attributes: Vec<_> = attributes.collect();
        let bindings = [vk::VertexInputBindingDescription { binding: 0, stride, input_rate }];
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let (width, height) = (area.extent.width as f32, area.extent.height as f32);
        let (viewports, scissors) =
            ([vk::Viewport { width, height, max_depth: 1.0, ..Default::default() }], [area]);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let (depth_stencil, attachments) = (self.depth_and_stencil(), [self.blending()]);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(render_pass);
        // SAFETY: everything that `info` points to lives until the call returns.
        let created = unsafe { device.create_graphics_pipelines(Default::default(), &[info], None) };
        objects.own(
            created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error),
            ash::Device::destroy_pipeline,
        )
    }
}

/// A colour and a depth-stencil attachment, each cleared or loaded.
pub fn render_pass(
    objects: &mut Objects,
    formats: [vk::Format; 2],
    load: vk::AttachmentLoadOp,
) -> Result<vk::RenderPass> {
    let layouts =
        [vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL];
    let attachments = [0, 1].map(|index| {
        vk::AttachmentDescription::default()
            .format(formats[index])
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(load)
            .stencil_load_op(load)
            .initial_layout(layouts[index])
            .final_layout(layouts[index])
    });
    let [color, depth] =
        [0, 1].map(|index| vk::AttachmentReference { attachment: index, layout: layouts[index as usize] });
    let colors = [color];
    let subpasses =
        [vk::SubpassDescription::default().color_attachments(&colors).depth_stencil_attachment(&depth)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: plain values.
    let created = unsafe { objects.gpu.device().create_render_pass(&info, None) };
    objects.own(created, ash::Device::destroy_render_pass)
}
