//! The borrowed device, and ownership of what we create on it.

use std::{
    ffi::CStr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{ext::debug_utils, prelude::VkResult, vk};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use crate::{
    Error, Result,
    error::{non_null, require},
};

const MEMORY_BLOCK_BYTES: u64 = 4 << 20;

/// The host's device: Vulkan 1.1, with no extension or optional feature. We destroy none of these handles.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct HostDevice<'a> {
    /// Created for Vulkan 1.1 or later.
    pub instance: &'a ash::Instance,
    /// What `device` was created from.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: &'a ash::Device,
    /// The family, with graphics and compute, of the one queue that our commands are submitted to.
    pub queue_family: u32,
    /// Whether the instance has `VK_EXT_debug_utils` enabled, for labels and names. False by default.
    pub debug_utils: bool,
    /// Null by default.
    pub pipeline_cache: vk::PipelineCache,
    /// Passed to every Vulkan call that creates or destroys an object, but not to `vkAllocateMemory` or `vkFreeMemory`.
    /// We copy them, and their user data outlives the renderer. None by default.
    pub allocation_callbacks: Option<&'a vk::AllocationCallbacks<'a>>,
}

impl<'a> HostDevice<'a> {
    /// A device with no debug utils, pipeline cache or allocation callbacks.
    pub fn new(
        instance: &'a ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &'a ash::Device,
        queue_family: u32,
    ) -> Self {
        let pipeline_cache = vk::PipelineCache::null();
        Self {
            instance,
            physical_device,
            device,
            queue_family,
            debug_utils: false,
            pipeline_cache,
            allocation_callbacks: None,
        }
    }
}

pub(crate) struct Device {
    pub raw: ash::Device,
    pub debug: Option<debug_utils::Device>,
    pub limits: vk::PhysicalDeviceLimits,
    pub timestamp_bits: u32,
    pub pipeline_cache: vk::PipelineCache,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    allocator: Mutex<Allocator>,
    callbacks: Option<vk::AllocationCallbacks<'static>>,
}

impl Device {
    /// # Safety
    /// The handles are valid, and outlive the result.
    pub unsafe fn borrow(host: &HostDevice) -> Result<Arc<Self>> {
        let HostDevice { instance, physical_device: physical, device, .. } = *host;
        non_null("the instance", instance.handle())?;
        non_null("the physical device", physical)?;
        non_null("the device", device.handle())?;
        // SAFETY: the caller vouches for the handles.
        let (properties, families) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_queue_family_properties(physical),
            )
        };
        if properties.api_version < vk::API_VERSION_1_1 {
            return Err(Error::Unsupported("Vulkan 1.1".into()));
        }
        let family = families.get(host.queue_family as usize).copied().unwrap_or_default();
        require(family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE), || {
            format!("queue family {} does not have both graphics and compute", host.queue_family)
        })?;
        let has = |function: &CStr| {
            // SAFETY: the caller vouches for the handles.
            unsafe { instance.get_device_proc_addr(device.handle(), function.as_ptr()) }.is_some()
        };
        // An instance does not tell its version, but most drivers hold back the functions of later ones.
        require(has(c"vkTrimCommandPool"), || {
            "the instance is for Vulkan 1.0: set its apiVersion to 1.1 or later".into()
        })?;
        // Calling a function that is missing would abort.
        if host.debug_utils && !has(c"vkSetDebugUtilsObjectNameEXT") {
            return Err(Error::Unsupported(
                "debug_utils, since the instance has not enabled that extension".into(),
            ));
        }
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        });
        Ok(Arc::new(Self {
            raw: device.clone(),
            debug: host.debug_utils.then(|| debug_utils::Device::new(instance, device)),
            limits: properties.limits,
            timestamp_bits: family.timestamp_valid_bits,
            pipeline_cache: host.pipeline_cache,
            instance: instance.clone(),
            physical,
            allocator: Mutex::new(allocator.expect("only a null physical device is refused")),
            callbacks: host.allocation_callbacks.map(|&given| vk::AllocationCallbacks {
                p_user_data: given.p_user_data,
                pfn_allocation: given.pfn_allocation,
                pfn_reallocation: given.pfn_reallocation,
                pfn_free: given.pfn_free,
                pfn_internal_allocation: given.pfn_internal_allocation,
                pfn_internal_free: given.pfn_internal_free,
                ..Default::default()
            }),
        }))
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn callbacks(&self) -> Option<&vk::AllocationCallbacks<'static>> {
        self.callbacks.as_ref()
    }

    /// The longest side of an image that we draw to.
    pub fn largest_attachment(&self) -> u32 {
        let limits = &self.limits;
        limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height)
    }

    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: the handles outlive `self`, and callers pass core formats only.
        let properties =
            unsafe { self.instance.get_physical_device_format_properties(self.physical, format) };
        properties.optimal_tiling_features.contains(features)
    }

    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        let Some(debug) = &self.debug else { return };
        with_c_str(name, |name| {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(name);
            // SAFETY: the handle is one of ours. A name is a nicety, so failure is ignored.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        });
    }

    /// Takes charge of what a `vkCreate…` call returned, and names it.
    pub fn own<T: Destroy>(self: &Arc<Self>, what: &'static str, created: VkResult<T>) -> Result<Owned<T>> {
        let handle = created.map_err(|result| Error::Vulkan { what, result })?;
        self.name(handle, what);
        Ok(Owned { handle, device: Some(Arc::clone(self)) })
    }
}

/// Terminates a short name on the stack, since a steady frame must not allocate.
pub(super) fn with_c_str(text: &str, action: impl FnOnce(&CStr)) {
    let mut bytes = [0; 64];
    bytes[..63].iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte);
    action(CStr::from_bytes_until_nul(&bytes).unwrap_or_default());
}

pub(crate) trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The handle belongs to `device`, and nothing uses it any more.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! destroy_with {
    ($($handle:ident => $function:ident),*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                // SAFETY: as the trait requires.
                unsafe { device.raw.$function(self, device.callbacks()) }
            }
        }
    )*};
}

destroy_with!(
    Buffer => destroy_buffer,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Framebuffer => destroy_framebuffer,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    RenderPass => destroy_render_pass,
    Sampler => destroy_sampler,
    ShaderModule => destroy_shader_module
);

/// Destroyed on drop. Whatever the GPU may still use goes to [`Frame::retire`](super::Frame::retire) first.
pub(crate) struct Owned<T: Destroy> {
    pub handle: T,
    device: Option<Arc<Device>>,
}

impl<T: Destroy> Owned<T> {
    /// Stands in for a handle that a frame owns, or for none.
    pub(super) fn elsewhere(handle: T) -> Self {
        Self { handle, device: None }
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        if let Some(device) = &self.device {
            // SAFETY: we own the handle, and drop it only once the frames that used it have completed.
            unsafe { self.handle.destroy(device) }
        }
    }
}
