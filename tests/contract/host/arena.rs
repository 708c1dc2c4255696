//! Memory that the host lends to views, and uses itself between them.

use ash::vk;
use ash_outline::HostMemory;

use super::Host;

pub struct Arena<'a> {
    host: &'a Host,
    /// Exactly what was asked for, away from the allocation's start.
    pub lent: HostMemory,
    /// Over all of the allocation.
    buffer: vk::Buffer,
}

impl<'a> Arena<'a> {
    pub fn new(host: &'a Host, needs: vk::MemoryRequirements) -> Self {
        let (device, offset) = (host.device(), 3 * needs.alignment);
        let info = vk::BufferCreateInfo::default()
            .size(offset + needs.size)
            .usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the buffer is bound once, to memory of a type that it accepts.
        unsafe {
            let buffer = device.create_buffer(&info, None).unwrap();
            let own = device.get_buffer_memory_requirements(buffer);
            let memory_type = (own.memory_type_bits & needs.memory_type_bits).trailing_zeros();
            let memory = host.allocate(own.memory_type_bits(1 << memory_type), Default::default());
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let mut lent = HostMemory::new(memory, memory_type, needs.size);
            lent.offset = offset;
            Self { host, lent, buffer }
        }
    }

    /// As another transient resource would. It sets no barrier, so that any missing from the renderer show.
    pub fn scribble(&self) {
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe {
            self.host.device().cmd_fill_buffer(
                self.host.commands(),
                self.buffer,
                0,
                vk::WHOLE_SIZE,
                0x0123_4567,
            )
        }
    }
}

impl Drop for Arena<'_> {
    fn drop(&mut self) {
        let (buffer, memory) = (self.buffer, self.lent.memory);
        // SAFETY: no later frame can name the memory.
        self.host.after_this_frame(move |device| unsafe {
            device.destroy_buffer(buffer, None);
            device.free_memory(memory, None);
        });
    }
}
