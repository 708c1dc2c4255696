//! Pipelines and their layouts.

use std::sync::{Arc, OnceLock};

use ash::vk;

use super::{Device, Owned, RenderPass, render_pass::Subpass};
use crate::{Result, Shaders};

pub(super) const PUSH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;
const PUSH_BYTES: u32 = 80;

/// Source and destination factors, for colour and alpha alike.
pub(crate) type Factors = (vk::BlendFactor, vk::BlendFactor);

/// What pipelines are made with.
#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub device: &'a Arc<Device>,
    pub shaders: &'a Shaders,
    /// Whether to leave each until a view needs it.
    pub defers: bool,
}

enum Recipe {
    /// With its specialisation constants.
    Graphics(Graphics<'static>, Vec<u32>),
    /// With the first two constants.
    Compute(&'static str, [u32; 2]),
}

pub(crate) struct Pipeline {
    raw: OnceLock<Owned<vk::Pipeline>>,
    recipe: Recipe,
    pub layout: vk::PipelineLayout,
}

/// A graphics pipeline. None has vertex input: the shaders fetch their own.
#[derive(Clone, Copy)]
pub(crate) struct Graphics<'a> {
    pub what: &'static str,
    /// An empty name leaves the fragment stage out.
    pub shaders: [&'static str; 2],
    pub layout: vk::PipelineLayout,
    pub subpass: Subpass,
    pub writes_color: bool,
    pub blend: Option<Factors>,
    /// Whether blending leaves the alpha that is there.
    pub keeps_alpha: bool,
    pub depth_test: Option<vk::CompareOp>,
    pub writes_depth: bool,
    pub stencil: Option<vk::StencilOpState>,
    pub cull: vk::CullModeFlags,
    /// The specialisation constants of both stages, in order. The first is the subpass's count by default.
    pub samples_read: vk::SampleCountFlags,
    pub variant: u32,
    pub constants: &'a [u32],
}

impl<'a> Graphics<'a> {
    /// Writes colour unblended, and tests nothing.
    pub fn new(
        what: &'static str,
        shaders: [&'static str; 2],
        layout: &Owned<vk::PipelineLayout>,
        render_pass: &RenderPass,
    ) -> Self {
        Self {
            what,
            shaders,
            layout: layout.handle,
            subpass: render_pass.subpass(),
            writes_color: true,
            blend: None,
            keeps_alpha: false,
            depth_test: None,
            writes_depth: false,
            stencil: None,
            cull: vk::CullModeFlags::NONE,
            samples_read: render_pass.samples,
            variant: 0,
            constants: &[],
        }
    }

    fn color_attachment(&self) -> vk::PipelineColorBlendAttachmentState {
        let (source, destination) = self.blend.unwrap_or_default();
        let mut channels = if self.writes_color { vk::ColorComponentFlags::RGBA } else { Default::default() };
        if self.keeps_alpha {
            channels &= !vk::ColorComponentFlags::A;
        }
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend.is_some())
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source)
            .dst_alpha_blend_factor(destination)
            .color_write_mask(channels)
    }

    pub fn build(&self, compiler: Compiler) -> Result<Pipeline> {
        let constants = [&[self.samples_read.as_raw(), self.variant], self.constants].concat();
        let recipe = Recipe::Graphics(Graphics { constants: &[], ..*self }, constants);
        Pipeline::new(compiler, recipe, self.layout)
    }

    fn create(&self, device: &Arc<Device>, shaders: &Shaders) -> Result<Owned<vk::Pipeline>> {
        let names = self.shaders.into_iter().filter(|name| !name.is_empty());
        let modules =
            names.map(|name| module(device, name, &shaders.spirv(name)?)).collect::<Result<Vec<_>>>()?;
        let entries = entries(self.constants);
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(self.constants));
        let stages = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT].into_iter().zip(&modules);
        let stages: Vec<_> =
            stages.map(|(kind, module)| stage(kind, module).specialization_info(&constants)).collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(self.cull)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(self.subpass.samples);
        let depth_stencil = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.depth_test.is_some())
            .depth_compare_op(self.depth_test.unwrap_or(vk::CompareOp::ALWAYS))
            .depth_write_enable(self.writes_depth)
            .stencil_test_enable(self.stencil.is_some())
            .front(self.stencil.unwrap_or_default())
            .back(self.stencil.unwrap_or_default());
        let attachment = self.subpass.has_color.then(|| self.color_attachment());
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(attachment.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .render_pass(self.subpass.render_pass);
        // SAFETY: everything that `info` points to lives until the call returns.
        let created = unsafe {
            device.raw.create_graphics_pipelines(device.pipeline_cache, &[info], device.callbacks())
        };
        own(device, self.what, created)
    }
}

impl Pipeline {
    pub fn compute(
        compiler: Compiler,
        shader: &'static str,
        samples_and_variant: [u32; 2],
        layout: &Owned<vk::PipelineLayout>,
    ) -> Result<Self> {
        Self::new(compiler, Recipe::Compute(shader, samples_and_variant), layout.handle)
    }

    fn new(compiler: Compiler, recipe: Recipe, layout: vk::PipelineLayout) -> Result<Self> {
        let pipeline = Self { raw: OnceLock::new(), recipe, layout };
        if !compiler.defers {
            pipeline.make_ready(compiler)?;
        }
        Ok(pipeline)
    }

    pub(super) fn make_ready(&self, Compiler { device, shaders, .. }: Compiler) -> Result<()> {
        if self.raw.get().is_none() {
            let raw = match &self.recipe {
                Recipe::Graphics(graphics, constants) => {
                    Graphics { constants, ..*graphics }.create(device, shaders)?
                }
                Recipe::Compute(shader, constants) => {
                    create_compute(device, shaders, shader, constants, self.layout)?
                }
            };
            self.raw.get_or_init(|| raw);
        }
        Ok(())
    }

    pub(super) fn handle(&self) -> vk::Pipeline {
        self.raw.get().expect("a rehearsal has made it ready").handle
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.recipe {
            Recipe::Graphics(..) => vk::PipelineBindPoint::GRAPHICS,
            Recipe::Compute(..) => vk::PipelineBindPoint::COMPUTE,
        }
    }
}

fn create_compute(
    device: &Arc<Device>,
    shaders: &Shaders,
    shader: &'static str,
    constants: &[u32],
    layout: vk::PipelineLayout,
) -> Result<Owned<vk::Pipeline>> {
    let module = module(device, shader, &super::freeze::freeze(&shaders.spirv(shader)?, constants))?;
    let info = vk::ComputePipelineCreateInfo::default()
        .stage(stage(vk::ShaderStageFlags::COMPUTE, &module))
        .layout(layout);
    // SAFETY: the module and the layout are alive.
    own(device, shader, unsafe {
        device.raw.create_compute_pipelines(device.pipeline_cache, &[info], device.callbacks())
    })
}

fn entries(constants: &[u32]) -> Vec<vk::SpecializationMapEntry> {
    (0..constants.len() as u32)
        .map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 })
        .collect()
}

fn own(
    device: &Arc<Device>,
    what: &'static str,
    created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
) -> Result<Owned<vk::Pipeline>> {
    device.own(what, created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
}

fn module(device: &Arc<Device>, name: &'static str, code: &[u32]) -> Result<Owned<vk::ShaderModule>> {
    // SAFETY: the code is ours, or whoever supplied it has vouched for it.
    device.own(name, unsafe {
        device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), device.callbacks())
    })
}

fn stage(
    stage: vk::ShaderStageFlags,
    module: &Owned<vk::ShaderModule>,
) -> vk::PipelineShaderStageCreateInfo<'_> {
    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.handle).name(c"main")
}

impl Device {
    pub fn pipeline_layout(
        self: &Arc<Self>,
        what: &'static str,
        sets: &[&Owned<vk::DescriptorSetLayout>],
    ) -> Result<Owned<vk::PipelineLayout>> {
        let sets: Vec<_> = sets.iter().map(|set| set.handle).collect();
        let push = [vk::PushConstantRange { stage_flags: PUSH_STAGES, offset: 0, size: PUSH_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive, and together stay within Vulkan's guaranteed limits.
        self.own(what, unsafe { self.raw.create_pipeline_layout(&info, self.callbacks()) })
    }
}
