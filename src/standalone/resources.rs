//! Vulkan objects that destroy themselves. Their owners wait for the GPU before dropping them.

use ash::{prelude::VkResult, vk};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use super::{Gpu, Result, error::During};

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

pub(super) struct Owned<T: vk::Handle + Copy> {
    pub raw: T,
    destroy: Destroy<T>,
    gpu: Gpu,
}

impl<T: vk::Handle + Copy> Owned<T> {
    /// Takes and names what a `create_` call on `gpu` returned.
    pub fn new(gpu: &Gpu, name: &str, created: VkResult<T>, destroy: Destroy<T>) -> Result<Self> {
        let raw = created.during(format_args!("create {name}"))?;
        gpu.name(raw, name);
        Ok(Self { raw, destroy, gpu: gpu.clone() })
    }
}

impl<T: vk::Handle + Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object is this device's, and its owner has waited for the commands that use it.
        unsafe { (self.destroy)(self.gpu.device(), self.raw, None) };
    }
}

/// A block of one resource's own: a few large ones that come and go with the picture's size gain nothing by sharing.
struct Memory {
    allocation: Allocation,
    gpu: Gpu,
}

impl Memory {
    fn new(
        gpu: &Gpu,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        allocation_scheme: AllocationScheme,
    ) -> Result<Self> {
        let linear = matches!(allocation_scheme, AllocationScheme::DedicatedBuffer(_));
        let description = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation =
            gpu.allocator().allocate(&description).or(Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY));
        let memory =
            Self { allocation: allocation.during(format_args!("create {name} memory"))?, gpu: gpu.clone() };
        gpu.name(memory.block(), &format!("{name} memory"));
        Ok(memory)
    }

    fn block(&self) -> vk::DeviceMemory {
        // SAFETY: the block is only named and bound to.
        unsafe { self.allocation.memory() }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Freeing fails only for another allocator's allocation.
        let _ = self.gpu.allocator().free(std::mem::take(&mut self.allocation));
    }
}

pub(super) fn first_level(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}

/// # Safety
/// `image` is a 2D image of `gpu`, with this format and aspect.
pub(super) unsafe fn image_view(
    gpu: &Gpu,
    name: &str,
    image: vk::Image,
    format: vk::Format,
    aspect: vk::ImageAspectFlags,
) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(first_level(aspect));
    // SAFETY: the caller's promise.
    Owned::new(
        gpu,
        name,
        unsafe { gpu.device().create_image_view(&info, None) },
        ash::Device::destroy_image_view,
    )
}

/// Changes an image's layout, after all earlier commands and before all later ones.
///
/// # Safety
/// `cmd` is recording outside a render pass, and `image` will be in layout `from`.
pub(super) unsafe fn transition(
    gpu: &Gpu,
    cmd: vk::CommandBuffer,
    (image, aspect): (vk::Image, vk::ImageAspectFlags),
    [from, to]: [vk::ImageLayout; 2],
) {
    let barrier = vk::ImageMemoryBarrier::default()
        .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
        .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
        .old_layout(from)
        .new_layout(to)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image)
        .subresource_range(first_level(aspect));
    let all = vk::PipelineStageFlags::ALL_COMMANDS;
    // SAFETY: the caller's promise.
    unsafe {
        gpu.device().cmd_pipeline_barrier(cmd, all, all, vk::DependencyFlags::empty(), &[], &[], &[barrier])
    };
}

pub(super) struct ColorImage {
    pub view: Owned<vk::ImageView>,
    pub image: Owned<vk::Image>,
    _memory: Memory,
}

impl ColorImage {
    /// # Safety
    /// The device can render to `format` at this size and sample count.
    pub unsafe fn new(
        gpu: &Gpu,
        name: &str,
        [width, height]: [u32; 2],
        format: vk::Format,
        samples: vk::SampleCountFlags,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let device = gpu.device();
        // SAFETY: the caller's promise, and the memory is allocated to the image's requirements.
        unsafe {
            let image = Owned::new(gpu, name, device.create_image(&info, None), ash::Device::destroy_image)?;
            let needs = device.get_image_memory_requirements(image.raw);
            let memory = Memory::new(
                gpu,
                name,
                needs,
                MemoryLocation::GpuOnly,
                AllocationScheme::DedicatedImage(image.raw),
            )?;
            device.bind_image_memory(image.raw, memory.block(), 0).during(format_args!("bind {name}"))?;
            let view = image_view(gpu, name, image.raw, format, vk::ImageAspectFlags::COLOR)?;
            Ok(Self { view, image, _memory: memory })
        }
    }

    pub fn with_aspect(&self) -> (vk::Image, vk::ImageAspectFlags) {
        (self.image.raw, vk::ImageAspectFlags::COLOR)
    }
}

/// A buffer that the GPU fills with four bytes a pixel, for the CPU to read.
pub(super) struct Readback {
    pub buffer: Owned<vk::Buffer>,
    memory: Memory,
    pub size: [u32; 2],
}

impl Readback {
    pub fn bytes_for([width, height]: [u32; 2]) -> u64 {
        u64::from(width) * u64::from(height) * 4
    }

    pub fn new(gpu: &Gpu, name: &str, size: [u32; 2], usage: vk::BufferUsageFlags) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(Self::bytes_for(size)).usage(usage);
        let device = gpu.device();
        // SAFETY: the memory is allocated to the buffer's requirements.
        unsafe {
            let buffer =
                Owned::new(gpu, name, device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let needs = device.get_buffer_memory_requirements(buffer.raw);
            let memory = Memory::new(
                gpu,
                name,
                needs,
                MemoryLocation::GpuToCpu,
                AllocationScheme::DedicatedBuffer(buffer.raw),
            )?;
            device.bind_buffer_memory(buffer.raw, memory.block(), 0).during(format_args!("bind {name}"))?;
            Ok(Self { buffer, memory, size })
        }
    }

    /// Makes what was written visible to the CPU, which a fence alone does not.
    ///
    /// # Safety
    /// `cmd` is recording outside a render pass.
    pub unsafe fn publish(&self, cmd: vk::CommandBuffer) {
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        let (from, to) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
        let device = self.buffer.gpu.device();
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_pipeline_barrier(cmd, from, to, vk::DependencyFlags::empty(), &barrier, &[], &[])
        };
    }

    /// # Safety
    /// The commands that filled and published the buffer have completed.
    pub unsafe fn read(&self) -> Vec<[u8; 4]> {
        let bytes = self.memory.allocation.mapped_slice().expect("memory for the CPU to read is mapped");
        bytes[..Self::bytes_for(self.size) as usize].as_chunks().0.to_vec()
    }
}
