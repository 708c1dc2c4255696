//! What every technique is given: to build its pipelines, and to prepare a view.

use ash::vk::{self, ImageAspectFlags as Aspects};

use super::{
    area::Area,
    formats::Formats,
    layouts::Layouts,
    render_grid::RenderGrid,
    render_passes::{AttachmentOps, RenderPasses},
};
use crate::{
    HostImage, Result, Uses,
    gpu::{Compiler, Frame, RenderPass, Tracked, format},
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
        let defers = self.compiler.defers || !self.formats.uses.intersects(uses);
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
    /// That of the host's depth, and that of its ids.
    pub grid: RenderGrid,
    pub id_grid: RenderGrid,
    /// The viewport's pixels at which the scene's depth is read.
    pub depth_area: Area,
    pub view_set: vk::DescriptorSet,
    pub host_depth: Option<HostImage>,
}

impl Setup<'_> {
    /// A view that shaders can read, which has one aspect.
    pub fn sampled(
        &mut self,
        (image, format): (HostImage, vk::Format),
        aspect: Aspects,
    ) -> Result<vk::ImageView> {
        match format::aspects(format) == aspect {
            true => Ok(image.view),
            false => self.frame.view_of(&Tracked::of_host(&image, format), format, aspect, 0),
        }
    }

    /// The same of the host's depth, as it was rendered.
    pub fn sampled_host_depth(&mut self) -> Result<vk::ImageView> {
        let depth = self.host_depth.zip(self.formats.host.depth);
        depth.map_or(Ok(vk::ImageView::null()), |depth| self.sampled(depth, Aspects::DEPTH))
    }

    /// The size of an image of ours that shares the target's coordinates.
    pub fn viewport_end(&self) -> [u32; 2] {
        let vk::Rect2D { offset, extent } = self.viewport;
        [offset.x as u32 + extent.width, offset.y as u32 + extent.height]
    }
}
