//! The commands that passes record.

use std::cell::Cell;

use ash::vk;
use bytemuck::Pod;

use super::{Compiler, Device, PassBegin, Pipeline, device::with_c_str, pipeline::PUSH_STAGES};
use crate::{Error, Result};

/// A command buffer of the host's. Every `unsafe` block here rests on the promise of [`Commands::new`].
pub(crate) struct Commands<'a> {
    device: &'a Device,
    pub buffer: vk::CommandBuffer,
    draws: Cell<u32>,
    rehearsal: Option<Compiler<'a>>,
    failure: Cell<Option<Error>>,
}

/// Calls a `cmd_…` function of the device on our buffer.
macro_rules! record {
    ($commands:ident.$function:ident($($argument:expr),*)) => {
        if $commands.rehearsal.is_none() {
            // SAFETY: the promise of `Commands::new`.
            unsafe { $commands.device.raw.$function($commands.buffer $(, $argument)*) }
        }
    };
}

impl<'a> Commands<'a> {
    /// # Safety
    /// The buffer is recording, outside a render pass. Every handle given to a method is valid for that
    /// command until the frame completes.
    pub unsafe fn new(device: &'a Device, buffer: vk::CommandBuffer) -> Self {
        Self { device, buffer, draws: Cell::new(0), rehearsal: None, failure: Cell::new(None) }
    }

    /// Runs `body` with commands that record nothing, and builds each pipeline that it binds.
    pub fn rehearse(compiler: Compiler<'a>, body: impl FnOnce(&Self)) -> Result<()> {
        // SAFETY: a rehearsal uses neither the buffer nor any handle.
        let commands = Self {
            rehearsal: Some(compiler),
            ..unsafe { Self::new(compiler.device, vk::CommandBuffer::null()) }
        };
        body(&commands);
        commands.failure.take().map_or(Ok(()), Err)
    }

    /// Runs `body` under a debug label, and counts its draws and dispatches.
    pub fn labelled(&self, name: &str, body: impl FnOnce()) -> u32 {
        let debug = self.device.debug.as_ref().filter(|_| self.rehearsal.is_none());
        if let Some(debug) = debug {
            with_c_str(name, |name| {
                let label = vk::DebugUtilsLabelEXT::default().label_name(name);
                // SAFETY: the promise of `new`.
                unsafe { debug.cmd_begin_debug_utils_label(self.buffer, &label) }
            });
        }
        body();
        if let Some(debug) = debug {
            // SAFETY: ends the label begun above.
            unsafe { debug.cmd_end_debug_utils_label(self.buffer) }
        }
        self.draws.take()
    }

    pub fn reset_queries(&self, pool: vk::QueryPool, first: u32, count: u32) {
        record!(self.cmd_reset_query_pool(pool, first, count));
    }

    pub fn timestamp(&self, pool: vk::QueryPool, query: u32) {
        record!(self.cmd_write_timestamp(vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, query));
    }

    pub(super) fn barrier(
        &self,
        [from, to]: [vk::PipelineStageFlags; 2],
        memory: &[vk::MemoryBarrier],
        images: &[vk::ImageMemoryBarrier],
    ) {
        record!(self.cmd_pipeline_barrier(from, to, vk::DependencyFlags::empty(), memory, &[], images));
    }

    /// Also sets the viewport and the scissor.
    pub fn begin_render_pass(&self, begin: &PassBegin) {
        let color =
            vk::ClearValue { color: vk::ClearColorValue { float32: begin.clear_color.unwrap_or_default() } };
        let depth = vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue { depth: begin.clear_depth, stencil: 0 },
        };
        let values = [color, depth];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(begin.render_pass)
            .framebuffer(begin.framebuffer)
            .render_area(begin.area)
            .clear_values(&values[usize::from(begin.clear_color.is_none())..]);
        let vk::Rect2D { offset, extent } = begin.viewport;
        record!(self.cmd_begin_render_pass(&info, vk::SubpassContents::INLINE));
        self.set_viewport(
            [offset.x as f32, offset.y as f32, extent.width as f32, extent.height as f32],
            begin.area,
        );
    }

    pub fn end_render_pass(&self) {
        record!(self.cmd_end_render_pass());
    }

    pub fn render_pass(&self, begin: &PassBegin, body: impl FnOnce()) {
        self.begin_render_pass(begin);
        body();
        self.end_render_pass();
    }

    pub fn set_viewport(&self, [x, y, width, height]: [f32; 4], scissor: vk::Rect2D) {
        record!(
            self.cmd_set_viewport(0, &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }])
        );
        self.set_scissor(scissor);
    }

    pub fn set_scissor(&self, scissor: vk::Rect2D) {
        record!(self.cmd_set_scissor(0, &[scissor]));
    }

    pub fn bind(&self, pipeline: &Pipeline, sets: &[vk::DescriptorSet]) {
        if let Some(compiler) = self.rehearsal {
            self.failure.set(self.failure.take().or_else(|| pipeline.make_ready(compiler).err()));
        }
        record!(self.cmd_bind_pipeline(pipeline.bind_point(), pipeline.handle()));
        record!(self.cmd_bind_descriptor_sets(pipeline.bind_point(), pipeline.layout, 0, sets, &[]));
    }

    pub fn push(&self, pipeline: &Pipeline, constants: &impl Pod) {
        record!(self.cmd_push_constants(pipeline.layout, PUSH_STAGES, 0, bytemuck::bytes_of(constants)));
    }

    fn count_draw(&self) {
        self.draws.set(self.draws.get() + 1);
    }

    pub fn draw(&self, vertices: u32, instances: u32) {
        self.count_draw();
        record!(self.cmd_draw(vertices, instances, 0, 0));
    }

    /// `buffer` holds 32-bit indices from `offset` on.
    pub fn bind_indices(&self, buffer: vk::Buffer, offset: u64) {
        record!(self.cmd_bind_index_buffer(buffer, offset, vk::IndexType::UINT32));
    }

    pub fn draw_indexed(&self, first_index: u32, indices: u32, instances: u32) {
        self.count_draw();
        record!(self.cmd_draw_indexed(indices, instances, first_index, 0, 0));
    }

    pub fn draw_indirect(&self, arguments: vk::Buffer, offset: u64) {
        self.count_draw();
        record!(self.cmd_draw_indirect(arguments, offset, 1, 0));
    }

    pub fn dispatch(&self, [x, y]: [u32; 2]) {
        self.count_draw();
        record!(self.cmd_dispatch(x, y, 1));
    }

    pub fn dispatch_indirect(&self, arguments: vk::Buffer, offset: u64) {
        self.count_draw();
        record!(self.cmd_dispatch_indirect(arguments, offset));
    }

    pub fn fill(&self, buffer: vk::Buffer, offset: u64, size: u64, word: u32) {
        record!(self.cmd_fill_buffer(buffer, offset, size, word));
    }

    pub fn update(&self, buffer: vk::Buffer, words: &[u32]) {
        record!(self.cmd_update_buffer(buffer, 0, bytemuck::cast_slice(words)));
    }

    pub fn copy_buffer(&self, from: vk::Buffer, to: vk::Buffer, regions: &[vk::BufferCopy]) {
        record!(self.cmd_copy_buffer(from, to, regions));
    }

    pub fn copy_to_image(&self, from: vk::Buffer, to: vk::Image, regions: &[vk::BufferImageCopy]) {
        record!(self.cmd_copy_buffer_to_image(from, to, vk::ImageLayout::TRANSFER_DST_OPTIMAL, regions));
    }

    pub fn copy_image(&self, from: vk::Image, to: vk::Image, regions: &[vk::ImageCopy]) {
        use vk::ImageLayout as Layout;
        record!(self.cmd_copy_image(
            from,
            Layout::TRANSFER_SRC_OPTIMAL,
            to,
            Layout::TRANSFER_DST_OPTIMAL,
            regions
        ));
    }
}
