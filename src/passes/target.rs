//! All that we keep for one target format: render passes, pipelines and working images.

use std::sync::Arc;

use super::{
    color, depth_copy, depth_resample, distance, formats::Formats, key_color, layouts::Layouts, pictures,
    render_passes::RenderPasses, setup::PipelineContext, stencil,
};
use crate::{
    Result, Shaders, TargetFormat, Uses,
    gpu::{Compiler, Device, Frame, Image, Scratch},
};

pub(crate) struct Pipelines {
    pub depth_copy: depth_copy::Pipelines,
    pub depth_resample: depth_resample::Pipelines,
    pub stencil: stencil::Pipelines,
    pub color: color::Pipelines,
    pub pictures: pictures::Pipelines,
    pub distance: distance::Pipelines,
    pub key_color: key_color::Pipelines,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        Ok(Self {
            depth_copy: depth_copy::Pipelines::new(
                context.serving(Uses::ART | Uses::STENCIL | Uses::DISTANCE),
            )?,
            depth_resample: depth_resample::Pipelines::new(context.serving(Uses::RENDER_SIZE))?,
            stencil: stencil::Pipelines::new(context.serving(Uses::STENCIL))?,
            color: color::Pipelines::new(context.serving(Uses::ART))?,
            pictures: pictures::Pipelines::new(context.serving(Uses::FADING))?,
            distance: distance::Pipelines::new(context)?,
            key_color: key_color::Pipelines::new(context.serving(Uses::KEY_COLOR))?,
        })
    }
}

/// Created when a view first needs them.
#[derive(Default)]
pub(crate) struct WorkingImages {
    /// The one that we draw with, and the host's at the target's pixels.
    pub depths: [Scratch<Image>; 2],
    pub color: Scratch<Image>,
    pub pictures: pictures::Images,
    /// One for each round, so that both can be searched before either is drawn.
    pub distance: [distance::Scratches; 2],
}

impl WorkingImages {
    pub fn trim(&mut self, frame: &mut Frame) {
        self.depths.iter_mut().for_each(|depth| depth.trim(frame));
        self.color.trim(frame);
        self.pictures.trim(frame);
        self.distance.iter_mut().for_each(|round| round.trim(frame));
    }

    pub fn attachment_bytes(&self) -> u64 {
        self.pictures.bytes()
            + self.depths.iter().chain([&self.color]).filter_map(Scratch::get).map(Image::bytes).sum::<u64>()
    }

    pub fn distance_bytes(&self) -> u64 {
        self.distance.iter().map(distance::Scratches::bytes).sum()
    }
}

pub(crate) struct Target {
    pub formats: Formats,
    pub pipelines: Pipelines,
    pub render_passes: RenderPasses,
    pub images: WorkingImages,
}

impl Target {
    pub fn new(
        device: &Arc<Device>,
        shaders: &Shaders,
        layouts: &Layouts,
        format: TargetFormat,
    ) -> Result<Self> {
        let formats = Formats::choose(device, format)?;
        let render_passes = RenderPasses::new(device, &formats)?;
        let pipelines = Pipelines::new(PipelineContext::new(
            Compiler { device, shaders, defers: false },
            layouts,
            &formats,
            &render_passes,
        ))?;
        Ok(Self { formats, pipelines, render_passes, images: WorkingImages::default() })
    }
}
