//! The logical device and its one queue.

use std::{
    ffi::{CStr, CString},
    mem::ManuallyDrop,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::{DeviceInfo, Result, devices, error::During, instance::Instance};
use crate::HostDevice;

/// Which device to open, and with what.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// An index from [`Gpu::devices`], or part of a name. By default, discrete GPUs come first.
    pub device: Option<String>,
    /// Runs under the Khronos validation layer, synchronisation included. See [`Gpu::check`].
    pub validate: bool,
    /// More to enable, such as those that a window's surface needs.
    pub(super) instance_extensions: Vec<&'static CStr>,
    /// More layers to enable, such as a debugger's.
    pub layers: Vec<&'static CStr>,
    /// Enables `VK_KHR_swapchain`, and passes over devices without it.
    pub(super) swapchain: bool,
}

impl GpuOptions {
    /// The default device, under validation.
    pub fn validated() -> Self {
        Self { validate: true, ..Self::default() }
    }
}

struct Shared {
    device: ash::Device,
    queue: vk::Queue,
    /// Guards the queue, and holds a copy that callers may overwrite.
    queue_lock: Mutex<vk::Queue>,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    debug: Option<ext::debug_utils::Device>,
    info: DeviceInfo,
    instance: Instance,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: each of our objects holds a `Gpu`, so none is left. The allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
        }
    }
}

/// A Vulkan 1.1 device with no optional feature, and one graphics and compute queue.
///
/// Clones share the device, across threads too. The last one destroys it.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

impl Gpu {
    /// Loads Vulkan and opens a device.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = Instance::new(options)?;
        let info = devices::choose(&devices::list(&instance, options)?, options.device.as_deref())?;
        let mut extensions = Vec::new();
        extensions.extend(options.swapchain.then_some(khr::swapchain::NAME.as_ptr()));
        extensions.extend(info.portability_subset.then_some(khr::portability_subset::NAME.as_ptr()));
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(info.queue_family)
            .queue_priorities(&[1.0])];
        let create =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the physical device belongs to the instance, and offers that queue and those extensions.
        let device = unsafe { instance.raw.create_device(info.handle, &create, None) }
            .during(format_args!("open {}", info.name))?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: info.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        });
        let allocator =
            ManuallyDrop::new(Mutex::new(allocator.expect("only a null physical device is refused")));
        // SAFETY: the device was made with this queue.
        let queue = unsafe { device.get_device_queue(info.queue_family, 0) };
        let debug = instance.debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &device));
        let queue_lock = Mutex::new(queue);
        let gpu = Self(Arc::new(Shared { device, queue, queue_lock, allocator, debug, info, instance }));
        gpu.name(queue, "queue");
        gpu.check()?;
        Ok(gpu)
    }

    /// Every device that the loader finds, usable or not. Finding none is an error.
    pub fn devices(options: &GpuOptions) -> Result<Vec<DeviceInfo>> {
        devices::list(&Instance::new(options)?, options)
    }

    /// The device that was chosen.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    #[cfg(feature = "window")]
    pub(super) fn entry(&self) -> &ash::Entry {
        &self.0.instance.entry
    }

    /// The logical device.
    pub fn device(&self) -> &ash::Device {
        &self.0.device
    }

    /// The instance, both devices and the queue family, as a renderer takes them.
    pub fn host_device(&self) -> HostDevice<'_> {
        let Shared { device, info, instance, .. } = &*self.0;
        let mut host = HostDevice::new(&instance.raw, info.handle, device, info.queue_family);
        host.debug_utils = instance.debug_utils;
        host
    }

    /// The queue. Hold the guard while a call uses it, and no longer. What is written through it is ignored.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        let mut guard = self.0.queue_lock.lock().unwrap_or_else(PoisonError::into_inner);
        *guard = self.0.queue;
        guard
    }

    /// Waits for all that was submitted.
    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the guard keeps other threads off the queue.
        unsafe { self.device().queue_wait_idle(*self.queue()) }.during("wait for the GPU")
    }

    /// Fails with the validation errors reported since the last check. [`Offscreen`](super::Offscreen) checks
    /// after each frame. Errors that nobody took go to standard error in the end.
    pub fn check(&self) -> Result<()> {
        self.0.instance.log.check()
    }

    /// Drops this clone and checks once more. For the last clone, that finds leaked objects too.
    pub fn close(self) -> Result<()> {
        let log = self.0.instance.log.clone();
        drop(self);
        log.check()
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.0.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Names one of this device's objects, for debuggers and validation messages.
    pub(super) fn name(&self, object: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.0.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // SAFETY: callers name what they have just made on this device. A failure loses only the name.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// Puts the commands that `record` adds under a debugger's label.
    ///
    /// # Safety
    /// `cmd` is this device's, and is recording.
    pub(super) unsafe fn labelled(&self, cmd: vk::CommandBuffer, label: &CStr, record: impl FnOnce()) {
        let Some(debug) = &self.0.debug else { return record() };
        // SAFETY: the caller's promise.
        unsafe {
            debug.cmd_begin_debug_utils_label(cmd, &vk::DebugUtilsLabelEXT::default().label_name(label));
            record();
            debug.cmd_end_debug_utils_label(cmd);
        }
    }
}
