//! Buffers and images, with their memory.

use std::sync::Arc;

use ash::{prelude::VkResult, vk};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use super::{Device, Owned, Tracked, Use, format};
use crate::{Error, Result, error::at_most};

struct Memory {
    allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    fn bind(
        device: &Arc<Device>,
        what: &'static str,
        requirements: vk::MemoryRequirements,
        (location, linear): (MemoryLocation, bool),
        bind: impl FnOnce(vk::DeviceMemory, u64) -> VkResult<()>,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description =
            AllocationCreateDesc { name: what, requirements, location, linear, allocation_scheme };
        let allocation = device.allocator().allocate(&description);
        let allocation =
            allocation.map_err(|_| Error::Vulkan { what, result: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY })?;
        let memory = Self { allocation, device: Arc::clone(device) };
        // SAFETY: the block is only named and bound to, at the allocation's own offset.
        let block = unsafe { memory.allocation.memory() };
        device.name(block, "ash-outline memory");
        bind(block, memory.allocation.offset()).map_err(|result| Error::Vulkan { what, result })?;
        Ok(memory)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Freeing fails only for another allocator's allocation.
        let _ = self.device.allocator().free(std::mem::take(&mut self.allocation));
    }
}

pub(crate) type BufferRange = vk::DescriptorBufferInfo;

pub(crate) struct Buffer {
    raw: Owned<vk::Buffer>,
    memory: Memory,
    pub size: u64,
}

impl Buffer {
    /// A storage buffer that the GPU alone fills.
    pub fn on_gpu(device: &Arc<Device>, what: &'static str, size: u64) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        at_most(what, size, device.limits.max_storage_buffer_range.into())?;
        let usage = Usage::STORAGE_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        Self::new(device, what, size, usage, MemoryLocation::GpuOnly)
    }

    /// A buffer that the CPU fills. Its memory is coherent, so submitting makes the writes visible.
    pub fn mapped(device: &Arc<Device>, what: &'static str, size: u64) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC;
        Self::new(device, what, size, usage, MemoryLocation::CpuToGpu)
    }

    fn new(
        device: &Arc<Device>,
        what: &'static str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is not zero, and the new buffer is bound once, to memory that meets its requirements.
        unsafe {
            let raw = device.own(what, device.raw.create_buffer(&info, None))?;
            let requirements = device.raw.get_buffer_memory_requirements(raw.handle);
            let memory = Memory::bind(device, what, requirements, (location, true), |block, offset| {
                device.raw.bind_buffer_memory(raw.handle, block, offset)
            })?;
            Ok(Self { raw, memory, size })
        }
    }

    pub fn handle(&self) -> vk::Buffer {
        self.raw.handle
    }

    pub fn whole(&self) -> BufferRange {
        BufferRange { buffer: self.handle(), offset: 0, range: self.size }
    }

    /// Empty unless the buffer is [`Buffer::mapped`].
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped_slice_mut().unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ImageSpec {
    pub what: &'static str,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub levels: u32,
    /// `None` for an image that is no array.
    pub layers: Option<u32>,
}

impl ImageSpec {
    /// One sample, level and layer. Every image of ours is sampled by some pass.
    pub fn new(what: &'static str, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        let usage = usage | vk::ImageUsageFlags::SAMPLED;
        Self { what, format, usage, samples: vk::SampleCountFlags::TYPE_1, levels: 1, layers: None }
    }
}

pub(crate) struct Image {
    pub view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    memory: Memory,
    pub range: vk::ImageSubresourceRange,
    pub size: [u32; 2],
}

impl Image {
    pub fn new(device: &Arc<Device>, spec: ImageSpec, size: [u32; 2]) -> Result<Self> {
        let ImageSpec { what, format, .. } = spec;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })
            .mip_levels(spec.levels)
            .array_layers(spec.layers.unwrap_or(1))
            .samples(spec.samples)
            .usage(spec.usage);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(format::aspects(format))
            .level_count(spec.levels)
            .layer_count(spec.layers.unwrap_or(1));
        // SAFETY: callers have checked the format and the size against the device, and the new image is bound
        // once, to memory that meets its requirements.
        unsafe {
            let raw = device.own(what, device.raw.create_image(&info, None))?;
            let requirements = device.raw.get_image_memory_requirements(raw.handle);
            let memory = Memory::bind(
                device,
                what,
                requirements,
                (MemoryLocation::GpuOnly, false),
                |block, offset| device.raw.bind_image_memory(raw.handle, block, offset),
            )?;
            let view = device.image_view(what, raw.handle, format, range, spec.layers.is_some())?;
            Ok(Self { view, raw, memory, range, size })
        }
    }

    pub fn handle(&self) -> vk::Image {
        self.raw.handle
    }

    pub fn bytes(&self) -> u64 {
        self.memory.allocation.size()
    }

    /// Starts tracking an image whose contents no longer matter, and which earlier views have had these uses for.
    pub fn discarded(&self, earlier: Use) -> Tracked {
        Tracked::discarded(self.handle(), self.range, earlier)
    }
}

impl Device {
    pub fn image_view(
        self: &Arc<Self>,
        what: &'static str,
        image: vk::Image,
        format: vk::Format,
        range: vk::ImageSubresourceRange,
        is_array: bool,
    ) -> Result<Owned<vk::ImageView>> {
        let kind = if is_array { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(format);
        // SAFETY: the image is ours, or the host has vouched for it and its format.
        self.own(what, unsafe { self.raw.create_image_view(&info.subresource_range(range), None) })
    }
}
