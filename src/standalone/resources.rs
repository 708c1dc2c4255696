//! Vulkan objects that destroy themselves. Their owners wait for the GPU before dropping them.

use ash::{prelude::VkResult, vk};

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

    pub fn is_on(&self, gpu: &Gpu) -> bool {
        std::ptr::eq(self.gpu.device(), gpu.device())
    }
}

impl<T: vk::Handle + Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object is this device's, and its owner has waited for the commands that use it.
        unsafe { (self.destroy)(self.gpu.device(), self.raw, None) };
    }
}

/// A few large resources that come and go with the picture's size gain nothing from sharing blocks.
fn allocate(
    gpu: &Gpu,
    name: &str,
    needs: vk::MemoryRequirements,
    required: vk::MemoryPropertyFlags,
    preferred: vk::MemoryPropertyFlags,
) -> Result<Owned<vk::DeviceMemory>> {
    let host = gpu.host_device();
    // SAFETY: the physical device belongs to the instance.
    let memory = unsafe { host.instance.get_physical_device_memory_properties(host.physical_device) };
    let find = |flags| {
        let mut types = memory.memory_types_as_slice().iter().zip(0..);
        types.find(|(kind, index)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        })
    };
    let found = find(required | preferred).or_else(|| find(required));
    let allocated = found.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY).and_then(|(_, index)| {
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        unsafe { host.device.allocate_memory(&info, None) }
    });
    Owned::new(gpu, &format!("{name} memory"), allocated, ash::Device::free_memory)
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
    _memory: Owned<vk::DeviceMemory>,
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
            let memory =
                allocate(gpu, name, needs, Default::default(), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            device.bind_image_memory(image.raw, memory.raw, 0).during(format_args!("bind {name}"))?;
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
    memory: Owned<vk::DeviceMemory>,
    pub size: [u32; 2],
}

impl Readback {
    pub fn bytes_for([width, height]: [u32; 2]) -> u64 {
        u64::from(width) * u64::from(height) * 4
    }

    pub fn new(gpu: &Gpu, name: &str, size: [u32; 2], usage: vk::BufferUsageFlags) -> Result<Self> {
        use vk::MemoryPropertyFlags as Memory;
        let info = vk::BufferCreateInfo::default().size(Self::bytes_for(size)).usage(usage);
        let device = gpu.device();
        // SAFETY: the memory is allocated to the buffer's requirements.
        unsafe {
            let buffer =
                Owned::new(gpu, name, device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let needs = device.get_buffer_memory_requirements(buffer.raw);
            let memory = allocate(
                gpu,
                name,
                needs,
                Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
                Memory::HOST_CACHED,
            )?;
            device.bind_buffer_memory(buffer.raw, memory.raw, 0).during(format_args!("bind {name}"))?;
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
    pub unsafe fn read(&self) -> Result<Vec<[u8; 4]>> {
        let device = self.memory.gpu.device();
        let pixels = self.size[0] as usize * self.size[1] as usize;
        // SAFETY: the memory is host-visible, coherent, at least that long, and mapped only here.
        unsafe {
            let mapped = device
                .map_memory(self.memory.raw, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .during("map a finished picture")?;
            let copy = std::slice::from_raw_parts(mapped.cast(), pixels).to_vec();
            device.unmap_memory(self.memory.raw);
            Ok(copy)
        }
    }
}
