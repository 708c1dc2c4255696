//! Makes the baseline's Vulkan objects, and destroys them all at the end.

use anyhow::{Context, Result};
use ash_outline::{
    ash::{self, prelude::VkResult, vk},
    standalone::Gpu,
};

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);
type Undo = Box<dyn FnOnce(&ash::Device)>;

pub struct Objects {
    pub gpu: Gpu,
    undo: Vec<Undo>,
}

impl Objects {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), undo: Vec::new() }
    }

    /// Takes what a `create_` call on our device returned.
    pub fn own<T: Copy + 'static>(&mut self, created: VkResult<T>, destroy: Destroy<T>) -> Result<T> {
        let handle = created?;
        // SAFETY: `drop` runs this once, after waiting for the device.
        self.undo.push(Box::new(move |device| unsafe { destroy(device, handle, None) }));
        Ok(handle)
    }

    fn memory(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let host = self.gpu.host_device();
        // SAFETY: the physical device belongs to the instance.
        let memory = unsafe { host.instance.get_physical_device_memory_properties(host.physical_device) };
        let (_, index) = (memory.memory_types_as_slice().iter().zip(0..))
            .find(|(kind, index)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
            })
            .context("the device has no such memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        let allocated = unsafe { host.device.allocate_memory(&info, None) };
        self.own(allocated, ash::Device::free_memory)
    }

    fn buffer(
        &mut self,
        size: usize,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let (device, info) =
            (self.gpu.device().clone(), vk::BufferCreateInfo::default().size(size as u64).usage(usage));
        // SAFETY: the buffer is bound once, to memory that was allocated to its requirements.
        unsafe {
            let buffer = self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory = self.memory(device.get_buffer_memory_requirements(buffer), flags)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    pub fn buffer_on_gpu(&mut self, size: usize) -> Result<vk::Buffer> {
        Ok(self.buffer(size, vk::MemoryPropertyFlags::DEVICE_LOCAL)?.0)
    }

    /// With its memory, which stays mapped.
    pub fn mapped(&mut self, size: usize) -> Result<(vk::Buffer, *mut u8)> {
        use vk::MemoryPropertyFlags as Memory;
        let (buffer, memory) = self.buffer(size, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
        // SAFETY: the memory is new, and visible to the CPU.
        Ok((
            buffer,
            unsafe { self.gpu.device().map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) }?.cast(),
        ))
    }

    pub fn staged(&mut self, bytes: &[u8]) -> Result<vk::Buffer> {
        let (buffer, mapped) = self.mapped(bytes.len())?;
        // SAFETY: the mapping is at least that long.
        unsafe { mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(buffer)
    }

    /// With a view of all of `range`, which starts at level 0.
    pub fn image(
        &mut self,
        format: vk::Format,
        [width, height]: [u32; 2],
        usage: vk::ImageUsageFlags,
        range: vk::ImageSubresourceRange,
    ) -> Result<(vk::Image, vk::ImageView)> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(range.level_count)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let device = self.gpu.device().clone();
        // SAFETY: callers pick formats that the device has, and the memory meets the image's requirements.
        unsafe {
            let image = self.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            let needs = device.get_image_memory_requirements(image);
            device.bind_image_memory(image, self.memory(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            Ok((image, self.own(device.create_image_view(&info, None), ash::Device::destroy_image_view)?))
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting fails on a lost device, whose objects may be destroyed at once.
        let _ = self.gpu.wait_idle();
        self.undo.drain(..).rev().for_each(|undo| undo(self.gpu.device()));
    }
}

/// Orders everything before against everything after.
///
/// # Safety
/// `commands` is recording outside a render pass, and the images are in their old layouts.
pub unsafe fn barrier(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    images: &[(vk::Image, vk::ImageSubresourceRange, [vk::ImageLayout; 2])],
) {
    let (written, any) =
        (vk::AccessFlags::MEMORY_WRITE, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let memory = [vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(any)];
    let images = images.iter().map(|&(image, range, [from, to])| {
        vk::ImageMemoryBarrier::default()
            .src_access_mask(written)
            .dst_access_mask(any)
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range)
    });
    let (all, images) = (vk::PipelineStageFlags::ALL_COMMANDS, images.collect::<Vec<_>>());
    // SAFETY: the caller's promise.
    unsafe { device.cmd_pipeline_barrier(commands, all, all, Default::default(), &memory, &[], &images) };
}
