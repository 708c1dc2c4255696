//! The baseline: jump flooding (Rong and Tan, 2006) in compute, from an id image to painted lines.
//!
//! It does less than we do: one width, hard edges, no depth, and no line between characters that touch.

use std::io::Cursor;

use anyhow::{Context, Result};
use ash_outline::{
    ash::{self, vk},
    standalone::{Gpu, Offscreen, Settings},
};

use super::planes::Planes;

pub const NO_ID: u32 = u32::MAX;
const KERNELS: [&[u8]; 3] =
    [include_bytes!("copy.comp.spv"), include_bytes!("jump.comp.spv"), include_bytes!("finish.comp.spv")];
const IDS: u32 = 0;
const PICTURE: u32 = 1;
const SEEDS: [u32; 2] = [2, 3];
const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// `Step` in `flood.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Step {
    size: [u32; 2],
    stride: u32,
    source: u32,
    destination: u32,
    reach_squared: f32,
}

pub struct Baseline {
    gpu: Gpu,
    size: [u32; 2],
    planes: Planes,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    kernels: [vk::Pipeline; 3],
    stamps: vk::QueryPool,
}

impl Baseline {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let (device, planes) = (gpu.device(), Planes::new(gpu, size)?);
        let storage = vk::DescriptorType::STORAGE_BUFFER;
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(storage)
            .descriptor_count(1)
            .stage_flags(COMPUTE)];
        let sizes = [vk::DescriptorPoolSize { ty: storage, descriptor_count: 1 }];
        let ranges =
            [vk::PushConstantRange { stage_flags: COMPUTE, offset: 0, size: size_of::<Step>() as u32 }];
        let buffers = [vk::DescriptorBufferInfo::default().buffer(planes.on_gpu).range(vk::WHOLE_SIZE)];
        // SAFETY: each object is made from live ones of the same device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(storage).buffer_info(&buffers);
            device.update_descriptor_sets(&[write], &[]);
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&set_layouts)
                .push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None)?;

            let mut kernels = [vk::Pipeline::null(); 3];
            for (kernel, bytes) in kernels.iter_mut().zip(KERNELS) {
                let code = ash::util::read_spv(&mut Cursor::new(bytes))?;
                let module =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
                let stage =
                    vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).module(module).name(c"main");
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
                *kernel = device
                    .create_compute_pipelines(Default::default(), &[info], None)
                    .map_err(|(_, e)| e)?[0];
                device.destroy_shader_module(module, None);
            }
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
            let stamps = device.create_query_pool(&info, None)?;
            Ok(Self {
                gpu: gpu.clone(),
                size,
                planes,
                set_layout: set_layouts[0],
                pool,
                set,
                layout,
                kernels,
                stamps,
            })
        }
    }

    pub fn load(&mut self, offscreen: &mut Offscreen, ids: &[u32]) -> Result<()> {
        self.planes.staged()?.copy_from_slice(ids);
        self.run(offscreen, |commands| self.planes.upload(commands, IDS)).map(drop)
    }

    /// In microseconds.
    pub fn time_copy(&self, offscreen: &mut Offscreen) -> Result<f64> {
        let step =
            Step { size: self.size, stride: 0, source: IDS, destination: SEEDS[0], reach_squared: 0.0 };
        self.run(offscreen, |commands| self.dispatch(commands, self.kernels[0], step, self.size, [32, 4]))
    }

    /// In microseconds. `width` is a power of two, from 4.
    pub fn time_flood(&self, offscreen: &mut Offscreen, width: u32) -> Result<f64> {
        let [_, jump, finish] = self.kernels;
        self.run(offscreen, |commands| {
            // Our lines are measured from the edge, which is half a pixel beyond the last centre.
            let reach_squared = (width as f32 + 0.5).powi(2);
            let mut step = Step {
                size: self.size,
                stride: width / 2,
                source: IDS,
                destination: SEEDS[0],
                reach_squared,
            };
            while step.stride > 2 {
                let rows = self.size[1].div_ceil(4 * step.stride) * step.stride;
                self.dispatch(commands, jump, step, [self.size[0], rows], [32, 4]);
                step = Step {
                    stride: step.stride / 2,
                    source: step.destination,
                    destination: step.destination ^ 1,
                    ..step
                };
            }
            self.dispatch(commands, finish, step, self.size, [32, 32]);
        })
    }

    /// How many pixels a flood of this width paints.
    pub fn count_painted(&mut self, offscreen: &mut Offscreen, width: u32) -> Result<usize> {
        self.planes.staged()?.fill(NO_ID);
        self.run(offscreen, |commands| self.planes.upload(commands, PICTURE))?;
        self.time_flood(offscreen, width)?;
        self.run(offscreen, |commands| self.planes.download(commands, PICTURE))?;
        Ok(self.planes.staged()?.iter().filter(|&&id| id != NO_ID).count())
    }

    fn dispatch(
        &self,
        commands: vk::CommandBuffer,
        kernel: vk::Pipeline,
        step: Step,
        threads: [u32; 2],
        group: [u32; 2],
    ) {
        let (device, point) = (self.gpu.device(), vk::PipelineBindPoint::COMPUTE);
        // SAFETY: `run` gives a command buffer that is recording, and the kernels stay within the planes.
        unsafe {
            device.cmd_bind_pipeline(commands, point, kernel);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            device.cmd_push_constants(commands, self.layout, COMPUTE, 0, bytemuck::bytes_of(&step));
            device.cmd_dispatch(commands, threads[0].div_ceil(group[0]), threads[1].div_ceil(group[1]), 1);
        }
        self.planes.barrier(commands);
    }

    /// Runs the commands, and gives their time in microseconds.
    pub fn run(&self, offscreen: &mut Offscreen, record: impl FnOnce(vk::CommandBuffer)) -> Result<f64> {
        let (device, end) = (self.gpu.device(), vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        offscreen.draw_with(&Settings::new(self.size), |frame| {
            let commands = frame.command_buffer();
            self.planes.barrier(commands);
            // SAFETY: the command buffer is recording, and the last run was waited for.
            unsafe {
                device.cmd_reset_query_pool(commands, self.stamps, 0, 2);
                device.cmd_write_timestamp(commands, end, self.stamps, 0);
                // lavapipe takes a timestamp only at the next barrier.
                self.planes.barrier(commands);
                record(commands);
                device.cmd_write_timestamp(commands, end, self.stamps, 1);
            }
            Ok(())
        })?;
        offscreen.wait()?;
        let mut ticks = [0_u64; 2];
        // SAFETY: both queries were written by the frame that has just completed.
        unsafe { device.get_query_pool_results(self.stamps, 0, &mut ticks, vk::QueryResultFlags::TYPE_64) }
            .context("read the flood's timestamps")?;
        let nanoseconds_per_tick = f64::from(self.gpu.info().properties.limits.timestamp_period);
        Ok(ticks[1].wrapping_sub(ticks[0]) as f64 * nanoseconds_per_tick / 1e3)
    }
}

impl Drop for Baseline {
    fn drop(&mut self) {
        let device = self.gpu.device();
        // SAFETY: every run is waited for.
        unsafe {
            self.kernels.iter().for_each(|&kernel| device.destroy_pipeline(kernel, None));
            device.destroy_query_pool(self.stamps, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
