//! Timings and memory.

use crate::{
    choices::raw,
    error::AshOutlineResult,
    handle::{AshOutlineRenderer, with_renderer},
    pass,
    pointers::{output, write_sized},
    vulkan::VkBool32,
};

/// One pass of a completed frame. Later versions may add fields at the end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlinePassTiming {
    /// The number that the host gave the frame.
    pub frame: u64,
    /// Which of the frame's views, from 0.
    pub view: u32,
    /// Which pass.
    pub pass: raw::AshOutlinePass,
    /// Its draw and dispatch commands, without any that the host added.
    pub draws: u32,
    /// False, with both times 0, on a queue without timestamps.
    pub has_times: VkBool32,
    /// When it began, in microseconds from the frame's first pass.
    pub start_us: f64,
    /// How long it took, barriers included.
    pub gpu_us: f64,
}

/// The device memory that a renderer holds, in bytes. Later versions may add fields at the end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineMemory {
    /// Textures and meshes.
    pub assets: u64,
    /// What the CPU writes for each frame in flight.
    pub frames: u64,
    /// Our own depth and stencil, and the key-colour method's copy of the picture.
    pub attachments: u64,
    /// The distance method's mask, lists and results.
    pub distance_scratch: u64,
    /// All that is allocated from the device: the above, what waits for a frame to complete, and spare room.
    pub reserved: u64,
}

/// The passes of the frames that the latest ash_outline_begin_frame or ash_outline_complete_frames found
/// completed, oldest first. Writes the first `capacity` of them, each of `element_size` bytes, and says how
/// many there are in all. `out_timings` may be null with a capacity of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_timings(
    renderer: Option<&AshOutlineRenderer>,
    out_timings: *mut AshOutlinePassTiming,
    element_size: usize,
    capacity: u32,
    out_count: *mut u32,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        let out_count = output("out_count", out_count)?;
        let passes = renderer.timings().iter().flat_map(|frame| {
            frame.passes().iter().map(|timing| AshOutlinePassTiming {
                frame: frame.frame(),
                view: timing.view,
                pass: pass::number(Some(timing.pass)),
                draws: timing.draws,
                has_times: timing.gpu_us.is_some().into(),
                start_us: timing.start_us.unwrap_or(0.0),
                gpu_us: timing.gpu_us.unwrap_or(0.0),
            })
        });
        // SAFETY: the pointer rules.
        unsafe {
            for (index, timing) in passes.clone().take(capacity as usize).enumerate() {
                let element = output("out_timings", out_timings)?.byte_add(index * element_size);
                write_sized(element.as_ptr(), element_size, timing);
            }
            out_count.write(passes.count() as u32);
        }
        Ok(())
    })
}

/// What we hold on the device now. `size` is that of `*out_memory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_memory(
    renderer: Option<&AshOutlineRenderer>,
    out_memory: *mut AshOutlineMemory,
    size: usize,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        let ash_outline::MemoryUse { assets, frames, attachments, distance_scratch, reserved, .. } =
            renderer.memory();
        let memory = AshOutlineMemory { assets, frames, attachments, distance_scratch, reserved };
        // SAFETY: the pointer rules.
        unsafe { write_sized(output("out_memory", out_memory)?.as_ptr(), size, memory) };
        Ok(())
    })
}
