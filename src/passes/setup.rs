//! What every technique is given: to build its pipelines, and to prepare a view.

use ash::vk;

use super::{
    formats::Formats,
    layouts::Layouts,
    render_grid::RenderGrid,
    render_passes::{AttachmentOps, RenderPasses},
};
use crate::{
    Uses,
    gpu::{Compiler, Frame, RenderPass},
    plan::records::ViewRecord,
};

/// What pipelines are built from.
#[derive(Clone, Copy)]
pub(crate) struct PipelineContext<'a> {
    pub compiler: Compiler<'a>,
    pub layouts: &'a Layouts,
    pub formats: &'a Formats,
    pub render_passes: &'a RenderPasses,
    /// The render pass that art is drawn in.
    pub scene: &'a RenderPass,
}

impl<'a> PipelineContext<'a> {
    pub fn new(
        compiler: Compiler<'a>,
        layouts: &'a Layouts,
        formats: &'a Formats,
        render_passes: &'a RenderPasses,
    ) -> Self {
        Self {
            compiler,
            layouts,
            formats,
            render_passes,
            scene: render_passes.scene(AttachmentOps::KEEP_ALL),
        }
    }

    /// For pipelines that serve these uses: they are built now if the host has named any of them.
    pub fn serving(self, uses: Uses) -> Self {
        let defers = self.compiler.defers || !self.formats.host.uses.meets(uses);
        Self { compiler: Compiler { defers, ..self.compiler }, ..self }
    }
}

/// What a technique prepares one view with.
pub(crate) struct Setup<'a> {
    pub frame: &'a mut Frame,
    pub layouts: &'a Layouts,
    pub formats: &'a Formats,
    pub render_passes: &'a RenderPasses,
    pub viewport: vk::Rect2D,
    pub grid: RenderGrid,
    pub view_record: &'a ViewRecord,
    pub view_set: vk::DescriptorSet,
}

impl Setup<'_> {
    pub fn viewport_size(&self) -> [u32; 2] {
        [self.viewport.extent.width, self.viewport.extent.height]
    }

    /// The size of an image of ours that shares the target's coordinates.
    pub fn viewport_end(&self) -> [u32; 2] {
        let vk::Rect2D { offset, extent } = self.viewport;
        [offset.x as u32 + extent.width, offset.y as u32 + extent.height]
    }
}
