//! A small engine: a queue with numbered submissions, and images that it paints with rectangles and triangles.

mod arena;
mod buffer;
mod device;
mod image;
mod pipeline;
mod recorded;

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

pub use arena::Arena;
use ash::vk;
use ash_outline::{DrawList, HostDevice, Renderer, View};
pub use buffer::Buffer;
use device::Vulkan;
pub use image::{Image, Readback};
pub use pipeline::{Constants, Corner, Destination, ID_BITS, Pipeline};
pub use recorded::Recorded;

use crate::loader::{self, Disguise, spy};

type Disposal = Box<dyn FnOnce(&ash::Device)>;

/// Each submission is a frame, numbered from 1.
pub struct Host {
    vulkan: Vulkan,
    wrapped: (ash::Instance, ash::Device),
    /// This frame's command buffers. The last is recording.
    buffers: RefCell<Vec<vk::CommandBuffer>>,
    in_flight: RefCell<VecDeque<vk::Fence>>,
    completed: Cell<u64>,
    disposals: RefCell<VecDeque<(u64, Disposal)>>,
}

impl Host {
    pub fn new() -> Self {
        Self::disguised(Disguise::default())
    }

    pub fn disguised(disguise: Disguise) -> Self {
        let vulkan = Vulkan::new();
        let wrapped = loader::wrap(&vulkan.entry, &vulkan.instance, &vulkan.device, vulkan.cache, disguise);
        Self {
            vulkan,
            wrapped,
            buffers: RefCell::default(),
            in_flight: RefCell::default(),
            completed: Cell::new(0),
            disposals: RefCell::default(),
        }
    }

    pub fn lend_device(&self) -> HostDevice<'_> {
        let mut lent =
            HostDevice::new(&self.wrapped.0, self.vulkan.physical, &self.wrapped.1, self.vulkan.family);
        (lent.debug_utils, lent.pipeline_cache) = (true, self.vulkan.cache);
        lent
    }

    /// Without the wrapped loader, which serves one thread.
    pub fn lend_bare_device(&self) -> HostDevice<'_> {
        let mut lent = self.lend_device();
        (lent.instance, lent.device) = (&self.vulkan.instance, &self.vulkan.device);
        lent
    }

    /// A renderer on this device, or on a description of it with a mistake.
    pub fn try_renderer(&self, lent: &HostDevice) -> ash_outline::Result<Renderer> {
        // SAFETY: tests drop their renderer before their host, and after `finish`.
        unsafe { Renderer::new(lent) }
    }

    pub fn renderer(&self) -> Renderer {
        self.try_renderer(&self.lend_device()).unwrap()
    }

    pub fn device(&self) -> &ash::Device {
        &self.vulkan.device
    }

    /// The first that the real device can draw to.
    pub fn depth_format(&self, candidates: [vk::Format; 2]) -> vk::Format {
        let Vulkan { instance, physical, .. } = &self.vulkan;
        let found = candidates.into_iter().find(|&format| {
            // SAFETY: a core format.
            let properties = unsafe { instance.get_physical_device_format_properties(*physical, format) };
            properties.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
        });
        found.expect("Vulkan guarantees one of each pair")
    }

    /// The number of the frame being recorded.
    pub fn frame(&self) -> u64 {
        self.completed.get() + self.in_flight.borrow().len() as u64 + 1
    }

    pub fn completed(&self) -> Option<u64> {
        Some(self.completed.get()).filter(|&frame| frame > 0)
    }

    pub fn begin_frame(&self, renderer: &mut Renderer) {
        renderer.begin_frame(self.frame(), self.completed()).unwrap();
    }

    pub fn record(&self, renderer: &mut Renderer, view: &View, list: &DrawList) -> ash_outline::Result<()> {
        // SAFETY: our images and buffers are destroyed only after the frame that dropped them.
        unsafe { renderer.record(self.commands(), view, list) }
    }

    pub fn commands(&self) -> vk::CommandBuffer {
        let recording = self.buffers.borrow().last().copied();
        recording.unwrap_or_else(|| self.next_command_buffer())
    }

    pub fn next_command_buffer(&self) -> vk::CommandBuffer {
        let (device, pool, mut buffers) = (self.device(), self.vulkan.pool, self.buffers.borrow_mut());
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        // SAFETY: the last buffer is recording, and the new one is freed after its frame.
        unsafe {
            if let Some(&last) = buffers.last() {
                device.end_command_buffer(last).unwrap();
            }
            let buffer = device.allocate_command_buffers(&info).unwrap()[0];
            device.begin_command_buffer(buffer, &Default::default()).unwrap();
            self.after_this_frame(move |device| device.free_command_buffers(pool, &[buffer]));
            buffers.push(buffer);
            buffer
        }
    }

    /// Between all earlier commands and all later ones.
    pub fn barrier(&self) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe {
            self.device().cmd_pipeline_barrier(
                self.commands(),
                all,
                all,
                Default::default(),
                &[barrier],
                &[],
                &[],
            )
        }
    }

    fn after_this_frame(&self, dispose: impl FnOnce(&ash::Device) + 'static) {
        self.disposals.borrow_mut().push_back((self.frame(), Box::new(dispose)));
    }

    /// Ends the frame, and waits until no more than `lag` are in flight.
    pub fn submit(&self, lag: usize) {
        let (device, last) = (self.device(), self.commands());
        let (buffers, mut in_flight) = (self.buffers.take(), self.in_flight.borrow_mut());
        // SAFETY: the buffers are complete, and each fence is destroyed once it has signalled.
        unsafe {
            device.end_command_buffer(last).unwrap();
            let fence = device.create_fence(&Default::default(), None).unwrap();
            let submit = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(self.vulkan.queue, &[submit], fence).unwrap();
            in_flight.push_back(fence);
            let due = in_flight.len().saturating_sub(lag);
            for fence in in_flight.drain(..due) {
                device.wait_for_fences(&[fence], true, u64::MAX).unwrap();
                device.destroy_fence(fence, None);
                self.completed.update(|frame| frame + 1);
            }
        }
        let mut disposals = self.disposals.borrow_mut();
        while let Some((_, dispose)) = disposals.pop_front_if(|(frame, _)| *frame <= self.completed.get()) {
            dispose(device);
        }
    }

    /// Ends the frame, waits for all, and fails the test on any complaint so far.
    #[track_caller]
    pub fn finish(&self) {
        self.submit(0);
        self.vulkan.assert_valid();
        assert_eq!(spy(|spy| spy.offences.clone()), [""; 0]);
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        // SAFETY: the type is one that the resource accepts.
        unsafe {
            let memory = self.vulkan.instance.get_physical_device_memory_properties(self.vulkan.physical);
            let fits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && memory.memory_types[index as usize].property_flags.contains(flags)
            };
            let index = (0..memory.memory_type_count).find(fits).unwrap();
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            self.device().allocate_memory(&info, None).unwrap()
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.finish();
            assert_eq!(spy(|spy| spy.live_objects()), 0, "the renderer leaked");
            self.vulkan.destroy();
        }
    }
}
