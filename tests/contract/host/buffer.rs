//! A buffer that the CPU can see.

use ash::vk::{self, MemoryPropertyFlags as Memory};

use super::Host;

pub struct Buffer<'a> {
    host: &'a Host,
    pub handle: vk::Buffer,
    memory: vk::DeviceMemory,
    mapped: *mut [u8],
}

impl<'a> Buffer<'a> {
    pub fn new(host: &'a Host, usage: vk::BufferUsageFlags, size: usize) -> Self {
        let (device, info) = (host.device(), vk::BufferCreateInfo::default().size(size as u64).usage(usage));
        // SAFETY: the memory is bound and mapped once.
        unsafe {
            let handle = device.create_buffer(&info, None).unwrap();
            let needs = device.get_buffer_memory_requirements(handle);
            let memory = host.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT);
            device.bind_buffer_memory(handle, memory, 0).unwrap();
            let first = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap();
            Self { host, handle, memory, mapped: std::ptr::slice_from_raw_parts_mut(first.cast(), size) }
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: mapped until the buffer is dropped. Tests write before a frame and read after it.
        unsafe { &mut *self.mapped }
    }

    pub fn write(&mut self, offset: u64, values: &[impl bytemuck::Pod]) {
        self.bytes()[offset as usize..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        let (handle, memory) = (self.handle, self.memory);
        // SAFETY: no later frame can name the buffer.
        self.host.after_this_frame(move |device| unsafe {
            device.destroy_buffer(handle, None);
            device.free_memory(memory, None);
        });
    }
}
