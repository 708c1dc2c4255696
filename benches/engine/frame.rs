//! An engine's finished frame on the GPU, and the one-pass outline of it.

use std::io::Cursor;

use anyhow::Result;
use ash_outline::{
    HostImage,
    ash::{self, vk},
    standalone::Gpu,
};

use crate::{
    scene::Scene,
    support::objects::{Objects, barrier},
};

pub const COLOR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
pub const IDS: vk::Format = vk::Format::R32_UINT;
const READ: vk::ImageLayout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
const ANY_USE: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Frame {
    pub ids: HostImage,
    pub depth: HostImage,
    pub color: HostImage,
    size: [u32; 2],
    /// The ids and the depth on their way in, and the colour on its way out.
    staging: [vk::Buffer; 3],
    downloaded: *const u8,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    one_pass: vk::Pipeline,
    objects: Objects,
}

fn whole(aspect_mask: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange { aspect_mask, level_count: 1, layer_count: 1, ..Default::default() }
}

impl Frame {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        use vk::{DescriptorType as Type, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (device, mut objects, size) = (gpu.device(), Objects::new(gpu), scene.size.to_array());
        let mut image = |format, usage, aspect, layout| -> Result<_> {
            let (image, view) = objects.image(format, size, usage | Usage::TRANSFER_DST, whole(aspect))?;
            Ok(HostImage::new(image, view, layout))
        };
        let ids = image(IDS, Usage::SAMPLED | Usage::COLOR_ATTACHMENT, Aspect::COLOR, READ)?;
        let depth = image(DEPTH, Usage::SAMPLED | Usage::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH, READ)?;
        let color = image(
            COLOR,
            Usage::COLOR_ATTACHMENT | Usage::STORAGE | Usage::TRANSFER_SRC,
            Aspect::COLOR,
            ANY_USE,
        )?;
        let (picture, downloaded) = objects.mapped(8 * scene.ids.len())?;
        let staging = [
            objects.staged(bytemuck::cast_slice(&scene.ids))?,
            objects.staged(bytemuck::cast_slice(&scene.depths))?,
            picture,
        ];

        let (types, compute) =
            ([Type::SAMPLED_IMAGE, Type::SAMPLED_IMAGE, Type::STORAGE_IMAGE], vk::ShaderStageFlags::COMPUTE);
        let bindings = [0, 1, 2].map(|index| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(index).stage_flags(compute);
            binding.descriptor_type(types[index as usize]).descriptor_count(1)
        });
        let sizes = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let code = ash::util::read_spv(&mut Cursor::new(include_bytes!("one_pass.comp.spv")))?;
        // SAFETY: each object is made from live ones of the same device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let made = device.create_descriptor_set_layout(&info, None);
            let set_layouts = [objects.own(made, ash::Device::destroy_descriptor_set_layout)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = objects
                .own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            for (binding, image) in bindings.iter().zip([ids, depth, color]) {
                let info = [vk::DescriptorImageInfo::default()
                    .image_view(image.view)
                    .image_layout(image.entry_layout)];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.binding);
                device.update_descriptor_sets(
                    &[write.descriptor_type(binding.descriptor_type).image_info(&info)],
                    &[],
                );
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = objects
                .own(device.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout)?;
            let made = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None);
            let module = objects.own(made, ash::Device::destroy_shader_module)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module).name(c"main");
            let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
            let made = device.create_compute_pipelines(Default::default(), &info, None);
            let one_pass = objects
                .own(made.map(|all| all[0]).map_err(|(_, error)| error), ash::Device::destroy_pipeline)?;
            Ok(Self { ids, depth, color, size, staging, downloaded, set, layout, one_pass, objects })
        }
    }

    fn region(&self, aspect_mask: vk::ImageAspectFlags) -> [vk::BufferImageCopy; 1] {
        let [width, height] = self.size;
        [vk::BufferImageCopy {
            image_subresource: vk::ImageSubresourceLayers {
                aspect_mask,
                layer_count: 1,
                ..Default::default()
            },
            image_extent: vk::Extent3D { width, height, depth: 1 },
            ..Default::default()
        }]
    }

    /// Fills the ids and the depth, and makes the colour black.
    pub fn reset(&self, commands: vk::CommandBuffer) {
        use vk::{ImageAspectFlags as Aspect, ImageLayout as Layout};
        let (device, filling) = (self.objects.gpu.device(), Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the command buffer is recording, and each staging buffer has its image's size.
        unsafe {
            for ((HostImage { image, .. }, aspect), buffer) in
                [(self.ids, Aspect::COLOR), (self.depth, Aspect::DEPTH)].into_iter().zip(self.staging)
            {
                barrier(device, commands, &[(image, whole(aspect), [Layout::UNDEFINED, filling])]);
                device.cmd_copy_buffer_to_image(commands, buffer, image, filling, &self.region(aspect));
                barrier(device, commands, &[(image, whole(aspect), [filling, READ])]);
            }
            barrier(
                device,
                commands,
                &[(self.color.image, whole(Aspect::COLOR), [Layout::UNDEFINED, ANY_USE])],
            );
            device.cmd_clear_color_image(
                commands,
                self.color.image,
                ANY_USE,
                &Default::default(),
                &[whole(Aspect::COLOR)],
            );
        }
    }

    pub fn outline_in_one_pass(&self, commands: vk::CommandBuffer) {
        let (device, point) = (self.objects.gpu.device(), vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the command buffer is recording, and the images are in their layouts.
        unsafe {
            device.cmd_bind_pipeline(commands, point, self.one_pass);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(commands, self.size[0].div_ceil(16), self.size[1].div_ceil(8), 1);
            barrier(device, commands, &[]);
        }
    }

    pub fn download(&self, commands: vk::CommandBuffer) {
        let (device, region) = (self.objects.gpu.device(), self.region(vk::ImageAspectFlags::COLOR));
        let to_host = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        let [from, to] = [vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST];
        // SAFETY: the command buffer is recording, and the buffer has the image's size.
        unsafe {
            device.cmd_copy_image_to_buffer(commands, self.color.image, ANY_USE, self.staging[2], &region);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &to_host, &[], &[]);
        }
    }

    /// How many pixels of the last download are at least half red.
    pub fn count_painted(&self) -> usize {
        const HALF: u16 = 0x3800;
        let count = (self.size[0] * self.size[1]) as usize;
        // SAFETY: the mapping has that many pixels, and every run is waited for.
        let pixels = unsafe { std::slice::from_raw_parts(self.downloaded.cast::<[u16; 4]>(), count) };
        pixels.iter().filter(|pixel| pixel[0] >= HALF).count()
    }
}
