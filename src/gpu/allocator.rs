//! gpu-allocator, with the host's allocation callbacks.
//!
//! It has no setting for them. So it gets a function table of ours, whose device handle points to a [`Relay`].

use std::{
    ffi::{CStr, c_void},
    ptr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::vk::{self, Handle};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use crate::{Error, HostDevice, Result};

const MEMORY_BLOCK_BYTES: u64 = 4 << 20;

struct Relay {
    device: ash::Device,
    callbacks: Option<vk::AllocationCallbacks<'static>>,
}

/// A Vulkan function that passes its call on to the real device.
macro_rules! relayed {
    (|$relay:ident $(, $argument:tt: $type:ty)*| $(-> $result:ty)? { $function:ident($($passed:expr),*) }) => {{
        unsafe extern "system" fn relayed(handle: vk::Device $(, $argument: $type)*) $(-> $result)? {
            // SAFETY: the handle is a relay that outlives its allocator, which vouches for the other arguments.
            unsafe {
                let $relay = &*ptr::with_exposed_provenance::<Relay>(handle.as_raw() as usize);
                ($relay.device.fp_v1_0().$function)($relay.device.handle() $(, $passed)*)
            }
        }
        relayed as *const c_void
    }};
}

impl Relay {
    fn callbacks(&self) -> *const vk::AllocationCallbacks<'static> {
        self.callbacks.as_ref().map_or(ptr::null(), ptr::from_ref)
    }

    /// All that the allocator calls on a device.
    #[rustfmt::skip]
    fn function(name: &CStr) -> *const c_void {
        match name.to_bytes() {
            b"vkAllocateMemory" => relayed!(
                |relay, info: *const vk::MemoryAllocateInfo, _: *const c_void, out: *mut vk::DeviceMemory| -> vk::Result {
                    allocate_memory(info, relay.callbacks(), out)
                }
            ),
            b"vkFreeMemory" => relayed!(|relay, memory: vk::DeviceMemory, _: *const c_void| {
                free_memory(memory, relay.callbacks())
            }),
            b"vkMapMemory" => relayed!(
                |relay, memory: vk::DeviceMemory, offset: u64, size: u64, flags: vk::MemoryMapFlags, out: *mut *mut c_void|
                -> vk::Result { map_memory(memory, offset, size, flags, out) }
            ),
            b"vkUnmapMemory" => relayed!(|relay, memory: vk::DeviceMemory| { unmap_memory(memory) }),
            _ => ptr::null(),
        }
    }
}

pub(super) struct Heap {
    /// First, so that it frees its blocks while the relay is there.
    allocator: Mutex<Allocator>,
    relay: Arc<Relay>,
}

impl Heap {
    /// # Safety
    /// The handles and the callbacks are valid, and outlive the result.
    pub unsafe fn new(host: &HostDevice) -> Result<Self> {
        let callbacks = host.allocation_callbacks.map(|given| vk::AllocationCallbacks {
            p_user_data: given.p_user_data,
            pfn_allocation: given.pfn_allocation,
            pfn_reallocation: given.pfn_reallocation,
            pfn_free: given.pfn_free,
            pfn_internal_allocation: given.pfn_internal_allocation,
            pfn_internal_free: given.pfn_internal_free,
            ..Default::default()
        });
        let relay = Arc::new(Relay { device: host.device.clone(), callbacks });
        let handle = vk::Device::from_raw(Arc::as_ptr(&relay).expose_provenance() as u64);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: host.instance.clone(),
            // SAFETY: each function has the signature that its name calls for, and takes this handle.
            device: unsafe { ash::Device::load_with(Relay::function, handle) },
            physical_device: host.physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        })
        .map_err(|_| Error::Vulkan { what: "allocator", result: vk::Result::ERROR_INITIALIZATION_FAILED })?;
        Ok(Self { allocator: Mutex::new(allocator), relay })
    }

    pub fn lock(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn callbacks(&self) -> Option<&vk::AllocationCallbacks<'static>> {
        self.relay.callbacks.as_ref()
    }
}
