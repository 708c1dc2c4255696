//! A loaded scene. `file` makes one; `editing`, `camera`, `stage` and `save` add what can be done with it.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    content::Content,
    error::{Error, Result},
    extent::Extent,
    origin::Origin,
    picture::check_size,
    style::Style,
};
use crate::{Color, Encoding, KeyColor};

pub(super) const SAMPLES: [u32; 5] = [1, 2, 4, 8, 16];

/// Characters with their art and motion, a camera, and a picture's settings.
///
/// A clone shares the art, has its own size and lines, and works with the same [`Stage`](super::Stage).
#[derive(Clone)]
pub struct Scene {
    pub(super) content: Arc<Content>,
    pub(super) origin: Arc<Origin>,
    pub(super) size: [u32; 2],
    pub(super) samples: u32,
    pub(super) styles: Vec<Style>,
    pub(super) key_color: Option<KeyColor>,
    pub(super) extent: Extent,
}

impl Scene {
    /// The picture's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Asks for another size of picture. A 3D or framed scene fills it, and a 2D one follows its `fit` key.
    pub fn set_size(&mut self, size: [u32; 2]) -> Result<()> {
        check_size("the size", size)?;
        self.size = size;
        Ok(())
    }

    /// For [`View::clear`](crate::View::clear).
    pub fn background(&self) -> Color {
        self.content.background
    }

    /// The space that the scene wants blending in.
    pub fn encoding(&self) -> Encoding {
        self.content.encoding
    }

    /// The samples a pixel that the scene wants.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Asks for 1, 2, 4, 8 or 16 samples a pixel.
    pub fn set_samples(&mut self, samples: u32) -> Result<()> {
        if !SAMPLES.contains(&samples) {
            return Err(Error::new(format!("there are {samples} samples, and must be 1, 2, 4, 8 or 16")));
        }
        self.samples = samples;
        Ok(())
    }

    /// The point of the file's space that posed parts, lights and [`view_projection`](Self::view_projection) count
    /// from. It is zero, unless the camera looks at a place so far away that 32 bits would lose the shapes there.
    pub fn origin(&self) -> [f64; 3] {
        self.content.origin.into()
    }

    /// For [`TargetFormat::stencil_reference`](crate::TargetFormat::stencil_reference).
    pub fn stencil_reference(&self) -> u8 {
        self.content.stencil_reference
    }

    /// The `duration` key, or else the longest loop, in seconds. It is 0 where nothing moves.
    pub fn duration(&self) -> f32 {
        let content = &self.content;
        content.duration.unwrap_or_else(|| {
            let figures = content.figures.iter().zip(&self.styles).filter(|(figure, _)| figure.speed != 0.0);
            let figures = figures.map(|(figure, style)| {
                let model = figure
                    .model
                    .map_or(0.0, |model| style.model_timeline(&content.models[model], figure).period);
                figure.timeline.period.max(figure.pieces_period).max(model) / figure.speed.abs()
            });
            let lamps = content.lamps.iter().map(|lamp| lamp.timeline.period);
            let camera =
                content.camera.iter().flat_map(|camera| [camera.timeline.period, 360.0 / camera.orbit.abs()]);
            figures.chain(lamps).chain(camera).filter(|period| period.is_finite()).fold(0.0, f32::max)
        })
    }

    /// What the scene's files hold that is left out or cannot take effect, each with its file's name.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// Every file on disk that the scene refers to, read or not: to watch for changes, and to keep outputs off.
    pub fn files(&self) -> &[PathBuf] {
        &self.origin.watched
    }

    /// The GLSL file that the `line_function` key names. Loading a scene does not read it.
    pub fn line_function(&self) -> Option<&Path> {
        self.origin.line_function.as_deref()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("file", &self.origin.source.path)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
