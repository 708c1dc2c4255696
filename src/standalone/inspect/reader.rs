//! The compute pipelines that copy any attachment into a buffer.

use std::io::Cursor;

use ash::{Device, vk};

use crate::standalone::{
    Gpu, Result,
    error::{During, at_most},
    resources::{Owned, Readback, image_view, transition},
};

/// In the order that `Source::shader` counts them.
const SHADERS: [&[u8]; 4] = [
    include_bytes!("float.comp.spv"),
    include_bytes!("float_msaa.comp.spv"),
    include_bytes!("stencil.comp.spv"),
    include_bytes!("stencil_msaa.comp.spv"),
];
const BINDINGS: [vk::DescriptorType; 2] =
    [vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::STORAGE_BUFFER];
const GROUP_SIDE: u32 = 8;
const READS_PER_FRAME: u32 = 4;

/// The shader's `Region`: origin, size, area and content.
type Region = [[u32; 2]; 5];

/// What an image holds, numbered as in the shader.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Depth,
    GammaColor,
    LinearColor,
    Stencil,
}

pub(super) struct Source {
    pub image: vk::Image,
    pub format: vk::Format,
    pub layout: vk::ImageLayout,
    pub samples: vk::SampleCountFlags,
    pub origin: [i32; 2],
    pub area: vk::Rect2D,
    pub content: Content,
}

impl Source {
    fn shader(&self) -> usize {
        usize::from(self.content == Content::Stencil) * 2
            + usize::from(self.samples != vk::SampleCountFlags::TYPE_1)
    }

    /// The aspect to read, and all of the image's, which change layout together.
    fn aspects(&self) -> [vk::ImageAspectFlags; 2] {
        use vk::{Format, ImageAspectFlags as Aspect};
        let read = match self.content {
            // The mask of solids keeps the same values as colour.
            Content::Depth if self.format == Format::R32_SFLOAT => Aspect::COLOR,
            Content::Depth => Aspect::DEPTH,
            Content::Stencil => Aspect::STENCIL,
            Content::GammaColor | Content::LinearColor => Aspect::COLOR,
        };
        let both = [Format::D16_UNORM_S8_UINT, Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT];
        [read, if both.contains(&self.format) { Aspect::DEPTH | Aspect::STENCIL } else { read }]
    }
}

/// One attachment on its way to the CPU.
pub(super) struct Read {
    pub words: Readback,
    _view: Owned<vk::ImageView>,
}

pub(super) struct Reader {
    pipelines: Vec<Owned<vk::Pipeline>>,
    layout: Owned<vk::PipelineLayout>,
    pool: Owned<vk::DescriptorPool>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    gpu: Gpu,
}

fn pipeline(gpu: &Gpu, layout: &Owned<vk::PipelineLayout>, spirv: &[u8]) -> Result<Owned<vk::Pipeline>> {
    let code = ash::util::read_spv(&mut Cursor::new(spirv))
        .map_err(|cause| crate::Error::Shader(cause.to_string()))?;
    // SAFETY: the code is our shader, whose interface the layout matches.
    unsafe {
        let module =
            gpu.device().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None);
        let module = Owned::new(gpu, "inspection shader", module, Device::destroy_shader_module)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module.raw)
            .name(c"main");
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout.raw)];
        let created = gpu.device().create_compute_pipelines(vk::PipelineCache::null(), &info, None);
        let created = created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
        Owned::new(gpu, "inspection pipeline", created, Device::destroy_pipeline)
    }
}

impl Reader {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (device, stage) = (gpu.device(), vk::ShaderStageFlags::COMPUTE);
        let bindings = [0, 1].map(|index| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(BINDINGS[index as usize])
                .descriptor_count(1)
                .stage_flags(stage)
        });
        let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: READS_PER_FRAME });
        let constants =
            [vk::PushConstantRange::default().stage_flags(stage).size(size_of::<Region>() as u32)];
        // SAFETY: each create info is complete, and refers only to objects made here.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let created = device.create_descriptor_set_layout(&info, None);
            let set_layout =
                Owned::new(gpu, "inspection set layout", created, Device::destroy_descriptor_set_layout)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(READS_PER_FRAME).pool_sizes(&sizes);
            let created = device.create_descriptor_pool(&info, None);
            let pool = Owned::new(gpu, "inspection descriptors", created, Device::destroy_descriptor_pool)?;
            let sets = [set_layout.raw];
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            let created = device.create_pipeline_layout(&info, None);
            let layout = Owned::new(gpu, "inspection layout", created, Device::destroy_pipeline_layout)?;
            let pipelines =
                SHADERS.iter().map(|spirv| pipeline(gpu, &layout, spirv)).collect::<Result<_>>()?;
            Ok(Self { pipelines, layout, pool, set_layout, gpu: gpu.clone() })
        }
    }

    /// # Safety
    /// Every earlier read has completed.
    pub unsafe fn reset(&self) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.gpu.device().reset_descriptor_pool(self.pool.raw, Default::default()) }
            .during("reset the inspection descriptors")
    }

    /// # Safety
    /// `cmd` is recording outside a render pass, and `source` describes a sampled image that has `size`
    /// pixels from its origin. The result must live until `cmd` has completed.
    pub unsafe fn record(&self, cmd: vk::CommandBuffer, source: &Source, size: [u32; 2]) -> Result<Read> {
        let (gpu, device) = (&self.gpu, self.gpu.device());
        let most = gpu.info().properties.limits.max_storage_buffer_range;
        at_most("an inspected picture's size in bytes", Readback::bytes_for(size), most.into())?;
        let words = Readback::new(gpu, "inspected pixels", size, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let [aspect, all_aspects] = source.aspects();
        let (sampled, compute) = (vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL, vk::PipelineBindPoint::COMPUTE);
        let vk::Rect2D { offset, extent } = source.area;
        let (area_origin, area_size) = ([offset.x as u32, offset.y as u32], [extent.width, extent.height]);
        let region: Region =
            [source.origin.map(i32::cast_unsigned), size, area_origin, area_size, [source.content as u32, 0]];
        let layouts = [self.set_layout.raw];
        // SAFETY: the caller's promise. The image goes back to the layout that it was in.
        unsafe {
            let view = image_view(gpu, "inspected attachment", source.image, source.format, aspect)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool.raw).set_layouts(&layouts);
            let sets = device.allocate_descriptor_sets(&info).during("allocate inspection descriptors")?;
            let image = [vk::DescriptorImageInfo::default().image_view(view.raw).image_layout(sampled)];
            let buffer = [vk::DescriptorBufferInfo::default().buffer(words.buffer.raw).range(vk::WHOLE_SIZE)];
            let write = |index: usize| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[0])
                    .dst_binding(index as u32)
                    .descriptor_type(BINDINGS[index])
            };
            device.update_descriptor_sets(&[write(0).image_info(&image), write(1).buffer_info(&buffer)], &[]);
            gpu.labelled(cmd, c"inspect", || {
                transition(gpu, cmd, (source.image, all_aspects), [source.layout, sampled]);
                device.cmd_bind_pipeline(cmd, compute, self.pipelines[source.shader()].raw);
                device.cmd_bind_descriptor_sets(cmd, compute, self.layout.raw, 0, &sets, &[]);
                device.cmd_push_constants(
                    cmd,
                    self.layout.raw,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    bytemuck::bytes_of(&region),
                );
                device.cmd_dispatch(cmd, size[0].div_ceil(GROUP_SIDE), size[1].div_ceil(GROUP_SIDE), 1);
                words.publish(cmd);
                transition(gpu, cmd, (source.image, all_aspects), [sampled, source.layout]);
            });
            Ok(Read { words, _view: view })
        }
    }
}
