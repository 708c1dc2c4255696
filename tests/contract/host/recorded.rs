//! A primary command buffer with a pool of its own, for another thread or for many frames.

use ash::vk;

use super::Host;

pub struct Recorded<'a> {
    host: &'a Host,
    pool: vk::CommandPool,
    pub buffer: vk::CommandBuffer,
}

impl<'a> Recorded<'a> {
    pub fn begin(host: &'a Host) -> Self {
        let (device, info) =
            (host.device(), vk::CommandPoolCreateInfo::default().queue_family_index(host.vulkan.family));
        // SAFETY: each create info outlives its call.
        unsafe {
            let pool = device.create_command_pool(&info, None).unwrap();
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffer = device.allocate_command_buffers(&info).unwrap()[0];
            device.begin_command_buffer(buffer, &Default::default()).unwrap();
            Self { host, pool, buffer }
        }
    }

    pub fn end(&self) {
        // SAFETY: it is recording, and the layer checks that.
        unsafe { self.host.device().end_command_buffer(self.buffer) }.unwrap();
    }

    /// Submits it with this frame, between what the host has recorded and what it records next.
    pub fn enqueue(&self) {
        self.host.next_command_buffer();
        let mut buffers = self.host.buffers.borrow_mut();
        let last = buffers.len() - 1;
        buffers.insert(last, self.buffer);
    }
}

impl Drop for Recorded<'_> {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: no later frame can name the buffer.
        self.host.after_this_frame(move |device| unsafe { device.destroy_command_pool(pool, None) });
    }
}
