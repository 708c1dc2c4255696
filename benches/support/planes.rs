//! The flood's memory: four planes of a word a pixel on the GPU, and one that the CPU can reach.

use anyhow::{Context, Result};
use ash_outline::{ash::vk, standalone::Gpu};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

pub struct Planes {
    pub on_gpu: vk::Buffer,
    staging: vk::Buffer,
    plane_bytes: u64,
    /// In the order of the buffers.
    memory: Vec<Allocation>,
    allocator: Allocator,
    gpu: Gpu,
}

impl Planes {
    pub fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<Self> {
        let (host, plane_bytes) = (gpu.host_device(), 4 * u64::from(width) * u64::from(height));
        let most = u64::from(gpu.info().properties.limits.max_storage_buffer_range);
        anyhow::ensure!(4 * plane_bytes <= most, "the flood needs a larger buffer than this device allows");
        let mut allocator = Allocator::new(&AllocatorCreateDesc {
            instance: host.instance.clone(),
            device: host.device.clone(),
            physical_device: host.physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;
        let mut memory = Vec::new();
        let mut buffer = |size, location| -> Result<vk::Buffer> {
            use vk::BufferUsageFlags as Usage;
            let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
            // SAFETY: the buffer is bound once, to memory that was allocated to its requirements.
            unsafe {
                let buffer = host
                    .device
                    .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
                let allocation = allocator.allocate(&AllocationCreateDesc {
                    name: "flood planes",
                    requirements: host.device.get_buffer_memory_requirements(buffer),
                    location,
                    linear: true,
                    allocation_scheme: AllocationScheme::DedicatedBuffer(buffer),
                })?;
                host.device.bind_buffer_memory(buffer, allocation.memory(), allocation.offset())?;
                memory.push(allocation);
                Ok(buffer)
            }
        };
        let on_gpu = buffer(4 * plane_bytes, MemoryLocation::GpuOnly)?;
        let staging = buffer(plane_bytes, MemoryLocation::GpuToCpu)?;
        Ok(Self { on_gpu, staging, plane_bytes, memory, allocator, gpu: gpu.clone() })
    }

    pub fn staged(&mut self) -> Result<&mut [u32]> {
        let bytes = self.memory[1].mapped_slice_mut().context("the staging buffer is not mapped")?;
        Ok(bytemuck::cast_slice_mut(&mut bytes[..self.plane_bytes as usize]))
    }

    pub fn upload(&self, commands: vk::CommandBuffer, plane: u32) {
        self.copy(commands, (self.staging, 0), (self.on_gpu, plane));
    }

    pub fn download(&self, commands: vk::CommandBuffer, plane: u32) {
        self.copy(commands, (self.on_gpu, plane), (self.staging, 0));
    }

    fn copy(&self, commands: vk::CommandBuffer, from: (vk::Buffer, u32), to: (vk::Buffer, u32)) {
        let [src_offset, dst_offset] = [from.1, to.1].map(|plane| u64::from(plane) * self.plane_bytes);
        let region = vk::BufferCopy { src_offset, dst_offset, size: self.plane_bytes };
        // SAFETY: the command buffer is recording, and both planes exist.
        unsafe { self.gpu.device().cmd_copy_buffer(commands, from.0, to.0, &[region]) };
        self.wait_for_writes(commands, vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
    }

    pub fn barrier(&self, commands: vk::CommandBuffer) {
        let any = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        self.wait_for_writes(commands, vk::PipelineStageFlags::ALL_COMMANDS, any);
    }

    fn wait_for_writes(
        &self,
        commands: vk::CommandBuffer,
        stage: vk::PipelineStageFlags,
        access: vk::AccessFlags,
    ) {
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(access)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the command buffer is recording.
        unsafe {
            self.gpu.device().cmd_pipeline_barrier(
                commands,
                all,
                stage,
                Default::default(),
                &barrier,
                &[],
                &[],
            )
        };
    }
}

impl Drop for Planes {
    fn drop(&mut self) {
        for (buffer, memory) in [self.on_gpu, self.staging].into_iter().zip(self.memory.drain(..)) {
            // SAFETY: every run is waited for.
            unsafe { self.gpu.device().destroy_buffer(buffer, None) };
            // This fails only for another allocator's memory.
            let _ = self.allocator.free(memory);
        }
    }
}
