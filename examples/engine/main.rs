//! A small engine on raw ash, with dynamic rendering, reverse Z, 4x MSAA and three frames in flight. It draws
//! its own scene, and records the outline's passes between its own.
//!
//! The toadstool is a mesh that it lends, the caterpillar is posed for each frame, and the sunflower bends in
//! its vertex shader. Its fence hides their lines, and its bubbles tint them.
//!
//! `cargo run --example engine -- OUT.png [--no-lines]`

mod gpu;
mod outlines;
mod painter;
mod scene;

use std::env;

use anyhow::{Result, bail};
use ash::vk::{self, AttachmentLoadOp as Load, BufferUsageFlags as Usage};
use ash_outline::{MaskDraw, SyncPoint};

use crate::{
    gpu::{Buffer, Gpu, whole},
    outlines::Outlines,
    painter::{Constants, EXTENT, Material, Painter},
    scene::{Mesh, SIZE, Stage, VIEW_PROJECTION},
};

const IN_FLIGHT: u64 = 3;
const FRAMES: u64 = 8;

/// What each frame in flight has to itself.
struct Slot {
    commands: vk::CommandBuffer,
    done: vk::Fence,
    caterpillar: Buffer,
}

struct Engine<'a> {
    gpu: &'a Gpu,
    painter: Painter<'a>,
    outlines: Outlines,
    opaque: vk::Pipeline,
    blended: vk::Pipeline,
    silhouette: vk::Pipeline,
    stage: Stage,
    stage_vertices: Buffer,
    caterpillar: Mesh,
    has_lines: bool,
}

impl<'a> Engine<'a> {
    fn new(gpu: &'a Gpu, has_lines: bool) -> Result<Self> {
        let (painter, stage, mut caterpillar) = (Painter::new(gpu)?, Stage::new(), Mesh::default());
        scene::pose_caterpillar(&mut caterpillar, 0.0);
        // Storage use is what lets the engine lend it.
        let usage = Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER;
        let stage_vertices = gpu.buffer(usage, bytemuck::cast_slice(&stage.mesh.vertices))?;
        // SAFETY: the engine borrows `gpu` and waits for it when dropped. The mask's pass lives with `outlines`.
        unsafe {
            let outlines = Outlines::new(gpu, &painter, &stage, &stage_vertices)?;
            let mask = outlines.renderer.surface_pass(outlines.target)?;
            Ok(Self {
                opaque: painter.pipeline(Material::Opaque)?,
                blended: painter.pipeline(Material::Blended)?,
                silhouette: painter.pipeline(Material::Silhouette(mask.render_pass))?,
                gpu,
                painter,
                outlines,
                stage,
                stage_vertices,
                caterpillar,
                has_lines,
            })
        }
    }

    /// # Safety
    /// The slot's previous frame has completed, and its command buffer is recording.
    unsafe fn record_frame(&mut self, slot: &mut Slot, seconds: f32) -> Result<()> {
        let Self { painter, outlines, stage, stage_vertices, caterpillar, .. } = self;
        scene::pose_caterpillar(caterpillar, seconds);
        // SAFETY: as the caller promises.
        unsafe { slot.caterpillar.bytes() }.copy_from_slice(bytemuck::cast_slice(&caterpillar.vertices));
        let sunflower = outlines.fill_list(caterpillar)?;
        if !self.has_lines {
            outlines.list.clear();
        }

        let (commands, view) = (slot.commands, outlines.view(painter));
        let constants = Constants {
            view_projection: VIEW_PROJECTION,
            clip_transform: [1.0, 1.0, 0.0, 0.0],
            wind: (2.0 * seconds).sin(),
            line_id: 0,
        };
        let on_stage = |vertices| (&*stage_vertices, vertices);
        let posed = (&slot.caterpillar, &(0..caterpillar.vertices.len() as u32));
        let back_to_front =
            [on_stage(&stage.sunflower), on_stage(&stage.toadstool), posed, on_stage(&stage.bubbles)];

        // SAFETY: as the caller promises. The images and buffers live as long as the device.
        unsafe {
            let engine_pass = |load, pipeline, meshes: &[_]| {
                let draw =
                    || meshes.iter().for_each(|&mesh| painter.draw(commands, pipeline, constants, mesh));
                painter.pass(commands, load, draw);
            };
            let mut draw_silhouettes = |mask: &MaskDraw| {
                let Some(line_id) = mask.line_id(sunflower) else { return };
                let constants = Constants { clip_transform: mask.clip_transform(), line_id, ..constants };
                painter.draw(mask.command_buffer(), self.silhouette, constants, on_stage(&stage.sunflower));
            };

            let recording = outlines.renderer.prepare(&view, &outlines.list)?;
            let mut recording = recording.with_silhouettes(&mut draw_silhouettes);
            engine_pass(Load::CLEAR, self.opaque, &[on_stage(&stage.backdrop), on_stage(&stage.fence)]);
            recording.record_to(commands, SyncPoint::Lines);
            engine_pass(Load::LOAD, self.blended, &back_to_front);
            recording.depth_changed(false);
            recording.finish(commands);
        }
        Ok(())
    }

    fn slot(&self, pool: vk::CommandPool) -> Result<Slot> {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        let buffers = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let caterpillar =
            gpu.buffer(Usage::VERTEX_BUFFER, bytemuck::cast_slice(&self.caterpillar.vertices))?;
        // SAFETY: the pool is the device's, and the fence is new.
        unsafe {
            let done = gpu.keep(device.create_fence(&signalled, None)?, ash::Device::destroy_fence);
            Ok(Slot { commands: device.allocate_command_buffers(&buffers)?[0], done, caterpillar })
        }
    }

    /// Returns the last frame's pixels.
    fn run(&mut self) -> Result<Vec<u8>> {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        let mut readback = gpu.buffer(Usage::TRANSFER_DST, &vec![0; (SIZE[0] * SIZE[1] * 4) as usize])?;
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(gpu.queue_family);
        // SAFETY: a slot is reused only after its fence, and the pixels are read only once the device is idle.
        unsafe {
            let pool = gpu.keep(device.create_command_pool(&pool, None)?, ash::Device::destroy_command_pool);
            let mut slots = (0..IN_FLIGHT).map(|_| self.slot(pool)).collect::<Result<Vec<_>>>()?;
            for frame in 0..FRAMES {
                let slot = &mut slots[(frame % IN_FLIGHT) as usize];
                device.wait_for_fences(&[slot.done], true, u64::MAX)?;
                self.outlines.renderer.begin_frame(frame, frame.checked_sub(IN_FLIGHT))?;

                let commands = [slot.commands];
                device.begin_command_buffer(slot.commands, &Default::default())?;
                if frame == 0 {
                    self.painter.record_set_up(slot.commands);
                }
                self.record_frame(slot, frame as f32 / 10.0)?;
                if frame == FRAMES - 1 {
                    let (picture, layout) =
                        (self.painter.picture.handle, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
                    device.cmd_copy_image_to_buffer(
                        slot.commands,
                        picture,
                        layout,
                        readback.handle,
                        &[whole(EXTENT)],
                    );
                    gpu.barrier(slot.commands, &[]);
                }
                device.end_command_buffer(slot.commands)?;
                device.reset_fences(&[slot.done])?;
                device.queue_submit(
                    gpu.queue,
                    &[vk::SubmitInfo::default().command_buffers(&commands)],
                    slot.done,
                )?;
            }
            device.device_wait_idle()?;
            self.outlines.renderer.complete_frames(FRAMES - 1)?;
            Ok(readback.bytes().to_vec())
        }
    }
}

impl Drop for Engine<'_> {
    fn drop(&mut self) {
        // SAFETY: no other thread uses the queue. The renderer, dropped next, never waits by itself.
        let _ = unsafe { self.gpu.device.device_wait_idle() };
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (path, has_lines) = match &arguments[..] {
        [path] => (path, true),
        [path, flag] if flag == "--no-lines" => (path, false),
        _ => bail!("usage: engine OUT.png [--no-lines]"),
    };
    let gpu = Gpu::new()?;
    let mut engine = Engine::new(&gpu, has_lines)?;
    image::save_buffer(path, &engine.run()?, SIZE[0], SIZE[1], image::ColorType::Rgba8)?;

    for timing in engine.outlines.renderer.timings().last().map_or(&[][..], |frame| frame.passes()) {
        println!("{:<26}{:>10.1} us", timing.pass, timing.gpu_us.unwrap_or(f64::NAN));
    }
    Ok(())
}
