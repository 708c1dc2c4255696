//! Buffers and images, with their memory.

use std::sync::Arc;

use ash::{prelude::VkResult, vk};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use super::{Device, Frame, Owned, Retired, Tracked, Use, format};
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

const ON_GPU: vk::BufferUsageFlags = {
    use vk::BufferUsageFlags as Usage;
    Usage::from_raw(
        Usage::STORAGE_BUFFER.as_raw()
            | Usage::INDEX_BUFFER.as_raw()
            | Usage::INDIRECT_BUFFER.as_raw()
            | Usage::TRANSFER_SRC.as_raw()
            | Usage::TRANSFER_DST.as_raw(),
    )
};

pub(crate) struct Buffer {
    raw: Owned<vk::Buffer>,
    /// `None` in the host's.
    memory: Option<Memory>,
    pub size: u64,
}

impl Buffer {
    /// A storage buffer that the GPU alone fills.
    pub fn on_gpu(device: &Arc<Device>, what: &'static str, size: u64) -> Result<Self> {
        at_most(what, size, device.limits.max_storage_buffer_range.into())?;
        Self::new(device, what, size, ON_GPU, MemoryLocation::GpuOnly)
    }

    /// The same for a [`Scratch`](super::Scratch), in the host's memory if the view has some.
    pub fn working(frame: &mut Frame, what: &'static str, size: u64) -> Result<Self> {
        if frame.loan.is_none() {
            return Self::on_gpu(&frame.device, what, size);
        }
        at_most(what, size, frame.device.limits.max_storage_buffer_range.into())?;
        let (raw, requirements) = Self::unbound(&frame.device, what, size, ON_GPU)?;
        let handle = raw.handle;
        if let Some((memory, offset)) = frame.place(requirements) {
            // SAFETY: the buffer is new, the place meets its requirements, and the host has vouched for the memory.
            unsafe { frame.device.raw.bind_buffer_memory(handle, memory, offset) }
                .map_err(|result| Error::Vulkan { what, result })?;
        }
        frame.retire(Retired::Buffer(raw));
        Ok(Self { raw: Owned::elsewhere(handle), memory: None, size })
    }

    /// A buffer that the CPU fills. Its memory is coherent, so submitting makes the writes visible.
    pub fn mapped(device: &Arc<Device>, what: &'static str, size: u64) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC;
        Self::new(device, what, size, usage, MemoryLocation::CpuToGpu)
    }

    fn unbound(
        device: &Arc<Device>,
        what: &'static str,
        size: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<(Owned<vk::Buffer>, vk::MemoryRequirements)> {
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is not zero.
        unsafe {
            let raw = device.own(what, device.raw.create_buffer(&info, device.callbacks()))?;
            let requirements = device.raw.get_buffer_memory_requirements(raw.handle);
            Ok((raw, requirements))
        }
    }

    fn new(
        device: &Arc<Device>,
        what: &'static str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let (raw, requirements) = Self::unbound(device, what, size, usage)?;
        // SAFETY: the new buffer is bound once, to memory that meets its requirements.
        let bind = |block, offset| unsafe { device.raw.bind_buffer_memory(raw.handle, block, offset) };
        let memory = Memory::bind(device, what, requirements, (location, true), bind)?;
        Ok(Self { raw, memory: Some(memory), size })
    }

    pub fn handle(&self) -> vk::Buffer {
        self.raw.handle
    }

    pub fn whole(&self) -> BufferRange {
        BufferRange { buffer: self.handle(), offset: 0, range: self.size }
    }

    /// Empty unless the buffer is [`Buffer::mapped`].
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory.as_mut().and_then(|memory| memory.allocation.mapped_slice_mut()).unwrap_or_default()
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

    fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(format::aspects(self.format))
            .level_count(self.levels)
            .layer_count(self.layers.unwrap_or(1))
    }

    fn unbound(
        &self,
        device: &Arc<Device>,
        [width, height]: [u32; 2],
    ) -> Result<(Owned<vk::Image>, vk::MemoryRequirements)> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(self.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(self.levels)
            .array_layers(self.layers.unwrap_or(1))
            .samples(self.samples)
            .usage(self.usage);
        // SAFETY: callers have checked the format and the size against the device.
        unsafe {
            let raw = device.own(self.what, device.raw.create_image(&info, device.callbacks()))?;
            let requirements = device.raw.get_image_memory_requirements(raw.handle);
            Ok((raw, requirements))
        }
    }
}

pub(crate) struct Image {
    pub view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    /// `None` in the host's.
    memory: Option<Memory>,
    pub range: vk::ImageSubresourceRange,
    pub size: [u32; 2],
}

impl Image {
    pub fn new(device: &Arc<Device>, spec: ImageSpec, size: [u32; 2]) -> Result<Self> {
        let (what, range) = (spec.what, spec.range());
        let (raw, requirements) = spec.unbound(device, size)?;
        // SAFETY: the new image is bound once, to memory that meets its requirements.
        let bind = |block, offset| unsafe { device.raw.bind_image_memory(raw.handle, block, offset) };
        let memory = Memory::bind(device, what, requirements, (MemoryLocation::GpuOnly, false), bind)?;
        let view = device.image_view(what, raw.handle, spec.format, range, spec.layers.is_some())?;
        Ok(Self { view, raw, memory: Some(memory), range, size })
    }

    /// For a [`Scratch`](super::Scratch), in the host's memory if the view has some.
    pub fn working(frame: &mut Frame, spec: ImageSpec, size: [u32; 2]) -> Result<Self> {
        if frame.loan.is_none() {
            return Self::new(&frame.device, spec, size);
        }
        let (what, range) = (spec.what, spec.range());
        let (raw, requirements) = spec.unbound(&frame.device, size)?;
        let (handle, mut view) = (raw.handle, vk::ImageView::null());
        if let Some((memory, offset)) = frame.place(requirements) {
            // SAFETY: the image is new, the place meets its requirements, and the host has vouched for the memory.
            unsafe { frame.device.raw.bind_image_memory(handle, memory, offset) }
                .map_err(|result| Error::Vulkan { what, result })?;
            let owned = frame.device.image_view(what, handle, spec.format, range, spec.layers.is_some())?;
            view = owned.handle;
            frame.retire(Retired::View(owned));
        }
        frame.retire(Retired::Image(raw));
        Ok(Self { view: Owned::elsewhere(view), raw: Owned::elsewhere(handle), memory: None, range, size })
    }

    pub fn handle(&self) -> vk::Image {
        self.raw.handle
    }

    pub fn bytes(&self) -> u64 {
        self.memory.as_ref().map_or(0, |memory| memory.allocation.size())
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
        self.own(what, unsafe {
            self.raw.create_image_view(&info.subresource_range(range), self.callbacks())
        })
    }
}
