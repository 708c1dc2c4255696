//! What one frame in flight holds.

use ash::vk;

use super::{
    Gpu, Result, Screenshot,
    error::During,
    resources::{Owned, Readback},
    target::Target,
};
use crate::Encoding;

pub(super) struct Slot {
    pub cmd: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    in_flight: bool,
    pub readback: Option<Readback>,
    /// How `readback` was blended, while it holds a picture that nobody has taken.
    pub unread: Option<Encoding>,
    /// The target that this frame replaced. Our fence also covers earlier submissions that sample it.
    pub replaced: Option<Target>,
}

impl Slot {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let device = gpu.device();
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.info().queue_family);
        // SAFETY: the family is the device's, and the command buffer goes with its pool.
        unsafe {
            let pool = device.create_command_pool(&pool, None);
            let pool = Owned::new(gpu, "off-screen command pool", pool, ash::Device::destroy_command_pool)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let cmd = device.allocate_command_buffers(&one).during("allocate a command buffer")?[0];
            gpu.name(cmd, "off-screen frame");
            let fence = device.create_fence(&vk::FenceCreateInfo::default(), None);
            let fence = Owned::new(gpu, "off-screen fence", fence, ash::Device::destroy_fence)?;
            Ok(Self { cmd, pool, fence, in_flight: false, readback: None, unread: None, replaced: None })
        }
    }

    /// Waits for the slot's frame, and takes its picture if it has one.
    pub fn wait(&mut self, gpu: &Gpu) -> Result<Option<Screenshot>> {
        if !self.in_flight {
            return Ok(None);
        }
        // SAFETY: the fence was submitted.
        unsafe { gpu.device().wait_for_fences(&[self.fence.raw], true, u64::MAX) }
            .during("wait for a frame")?;
        self.in_flight = false;
        self.replaced = None;
        let Some((encoding, readback)) = self.unread.take().zip(self.readback.as_ref()) else {
            return Ok(None);
        };
        // SAFETY: the frame that filled it has completed.
        Ok(Some(Screenshot::from_premultiplied(readback.size, unsafe { readback.read() }, encoding)))
    }

    /// # Safety
    /// `wait` has succeeded since the last `submit`.
    pub unsafe fn begin(&mut self, gpu: &Gpu) -> Result<()> {
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let device = gpu.device();
        // SAFETY: the caller's promise means that nothing uses the fence or the pool.
        unsafe {
            device
                .reset_fences(&[self.fence.raw])
                .and_then(|()| device.reset_command_pool(self.pool.raw, vk::CommandPoolResetFlags::empty()))
                .and_then(|()| device.begin_command_buffer(self.cmd, &once))
                .during("begin a frame")
        }
    }

    /// # Safety
    /// `begin` came before, and all that `cmd` and `semaphores` use lives until `wait`.
    pub unsafe fn submit(&mut self, gpu: &Gpu, semaphores: vk::SubmitInfo) -> Result<()> {
        let submit = [semaphores.command_buffers(std::slice::from_ref(&self.cmd))];
        // SAFETY: the caller's promise, and the guard keeps other threads off the queue.
        unsafe {
            gpu.device().end_command_buffer(self.cmd).during("record a frame")?;
            gpu.device().queue_submit(*gpu.queue(), &submit, self.fence.raw).during("submit a frame")?;
        }
        self.in_flight = true;
        Ok(())
    }
}
