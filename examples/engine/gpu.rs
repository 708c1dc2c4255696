//! The engine's device and memory. Nothing here knows about outlines.

use std::{
    cell::RefCell,
    ffi::{CStr, c_char},
};

use anyhow::{Context, Result};
use ash::{
    khr,
    vk::{self, Handle},
};

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue_family: u32,
    pub queue: vk::Queue,
    cleanups: RefCell<Vec<Cleanup>>,
    _loader: ash::Entry,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    range: vk::ImageSubresourceRange,
}

/// Mapped for as long as its device lives.
pub struct Buffer {
    pub handle: vk::Buffer,
    memory: *mut u8,
    size: usize,
}

impl Buffer {
    /// # Safety
    /// The device is alive, and no work on it is using the buffer.
    pub unsafe fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping has this size, and the caller rules out other users.
        unsafe { std::slice::from_raw_parts_mut(self.memory, self.size) }
    }
}

fn if_offered(name: &'static CStr, offered: &[vk::ExtensionProperties]) -> Option<*const c_char> {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name)).then_some(name.as_ptr())
}

impl Gpu {
    /// The first Vulkan 1.3 device, with dynamic rendering.
    pub fn new() -> Result<Self> {
        // SAFETY: each call gets what the ones before it made, and create-infos that outlive it.
        unsafe {
            let loader = ash::Entry::load().context("no Vulkan loader: install libvulkan1")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            // A driver such as MoltenVK is listed only with portability enumeration, and opened with the subset.
            let offered = loader.enumerate_instance_extension_properties(None)?;
            let enumeration = if_offered(khr::portability_enumeration::NAME, &offered);
            let info =
                vk::InstanceCreateInfo::default()
                    .application_info(&application)
                    .flags(enumeration.map_or_else(Default::default, |_| {
                        vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
                    }))
                    .enabled_extension_names(enumeration.as_slice());
            let instance = loader.create_instance(&info, None)?;
            let suitable = |physical| {
                let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
                let families = instance.get_physical_device_queue_family_properties(physical);
                let family = families.iter().position(|family| family.queue_flags.contains(wanted))?;
                let version = instance.get_physical_device_properties(physical).api_version;
                (version >= vk::API_VERSION_1_3).then_some((physical, family as u32))
            };
            let found = instance.enumerate_physical_devices()?.into_iter().find_map(suitable);
            let (physical, queue_family) = found.context("no device has Vulkan 1.3")?;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let offered = instance.enumerate_device_extension_properties(physical)?;
            let subset = if_offered(khr::portability_subset::NAME, &offered);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(subset.as_slice())
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            let queue = device.get_device_queue(queue_family, 0);
            let cleanups = RefCell::default();
            Ok(Self { instance, physical, device, queue_family, queue, cleanups, _loader: loader })
        }
    }

    /// Keeps an object until the engine ends.
    ///
    /// # Safety
    /// The handle is this device's, and nothing else destroys it.
    pub unsafe fn keep<T: Handle + Copy + 'static>(
        &self,
        handle: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        // SAFETY: it runs once, when the device is idle.
        self.cleanups.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, handle, None) }));
        handle
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the handles are alive, and the memory type is one of the device's.
        unsafe {
            let memory = self.instance.get_physical_device_memory_properties(self.physical);
            let fits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && memory.memory_types[index as usize].property_flags.contains(flags)
            };
            let index = (0..memory.memory_type_count).find(fits).context("no memory type fits")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            Ok(self.keep(self.device.allocate_memory(&info, None)?, ash::Device::free_memory))
        }
    }

    pub fn buffer(&self, usage: vk::BufferUsageFlags, contents: &[u8]) -> Result<Buffer> {
        let (device, size) = (&self.device, contents.len());
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the buffer is new, and its memory is made to its measure.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
            let handle = self.keep(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), mappable)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let memory = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            memory.copy_from(contents.as_ptr(), size);
            Ok(Buffer { handle, memory, size })
        }
    }

    pub fn image(
        &self,
        format: vk::Format,
        extent: vk::Extent2D,
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(usage);
        let device = &self.device;
        // SAFETY: the image is new, and its memory and its view are made to its measure.
        unsafe {
            let handle = self.keep(device.create_image(&info, None)?, ash::Device::destroy_image);
            let needs = device.get_image_memory_requirements(handle);
            device.bind_image_memory(
                handle,
                self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                0,
            )?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            let view = self.keep(device.create_image_view(&info, None)?, ash::Device::destroy_image_view);
            Ok(Image { handle, view, range })
        }
    }

    /// Orders everything before it against everything after it, and moves images from one layout to another.
    ///
    /// # Safety
    /// `commands` is recording outside a render pass, and the images are in their first layouts.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer, moves: &[(Image, [vk::ImageLayout; 2])]) {
        let (written, used) =
            (vk::AccessFlags::MEMORY_WRITE, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(written)
            .dst_access_mask(used | vk::AccessFlags::HOST_READ);
        let images = moves.iter().map(|&(image, [from, to])| {
            vk::ImageMemoryBarrier::default()
                .image(image.handle)
                .subresource_range(image.range)
                .src_access_mask(written)
                .dst_access_mask(used)
                .old_layout(from)
                .new_layout(to)
        });
        let images: Vec<_> = images.collect();
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = before | vk::PipelineStageFlags::HOST;
        // SAFETY: as the caller promises.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                before,
                after,
                Default::default(),
                &[memory],
                &[],
                &images,
            );
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: nothing runs on the device any more, and its objects go first.
        unsafe {
            let _ = self.device.device_wait_idle();
            self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

/// A copy between a buffer and the whole of a colour image.
pub fn whole(extent: vk::Extent2D) -> vk::BufferImageCopy {
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent.into())
}
