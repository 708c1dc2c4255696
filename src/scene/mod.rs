//! Scene files, images, atlases, glTF and animation. Nothing here calls Vulkan.
//!
//! A [`Scene`] is loaded once. [`Scene::upload`] puts its art into a renderer, and the [`Stage`] that
//! results fills a [`DrawList`](crate::DrawList) for any moment.
//!
//! ```
//! use ash_outline::{Assets, DrawList, scene::Scene};
//!
//! fn first_frame(assets: &mut Assets, list: &mut DrawList) -> Result<(), Box<dyn std::error::Error>> {
//!     let scene = Scene::open("hero.toml")?;
//!     let mut stage = scene.upload(assets)?;
//!     stage.pose(&scene, 0.0, list)?;
//!     Ok(())
//! }
//! ```

mod atlas;
mod builtin;
mod camera;
mod content;
mod error;
mod extent;
mod fields;
mod file;
mod files;
mod kind;
mod lights;
pub mod limits;
mod model;
mod picture;
mod save;
mod shapes;
mod stage;
mod style;
mod track;

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use atlas::Sheet;
pub use camera::Navigation;
pub use error::Error;
pub use fields::{FieldKind, FieldValue, OutlineField};
pub use kind::FileKind;
pub use picture::{Flipbook, Picture};
pub use stage::Stage;
pub use style::LineMethod;

use self::{
    error::{Result, listing},
    files::Files,
};
use crate::{Color, Encoding, KeyColor};

/// Characters with their art and motion, a camera, and a picture's settings.
///
/// A clone shares the art, has its own size and lines, and works with the same [`Stage`].
#[derive(Clone)]
pub struct Scene {
    content: Arc<content::Content>,
    origin: Arc<file::Origin>,
    size: [u32; 2],
    styles: Vec<style::Style>,
    key_color: Option<KeyColor>,
    extent: extent::Extent,
}

impl Scene {
    /// Loads a scene file, a glTF model or an image, as [`FileKind::of`] tells them apart. A bare model or image is framed on a
    /// transparent background, and outlined.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        file::open(path.as_ref(), Files::default())
    }

    /// Loads one of [`builtin_names`](Self::builtin_names).
    pub fn builtin(name: &str) -> Result<Self> {
        let Some((name, _)) = Self::builtin_names().find(|(known, _)| style::same_word(known, name)) else {
            let names = listing(Self::builtin_names().map(|(name, _)| name));
            return Err(Error::new(format!("there is no built-in scene {name:?}; there are {names}")));
        };
        file::open(Path::new(&format!("{name}.toml")), Files { builtin: true, ..Files::default() })
    }

    /// Each built-in scene's name and description. The first is the demo.
    pub fn builtin_names() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        builtin::SCENES.iter().copied()
    }

    /// Loads a scene file's text, with paths relative to `folder`.
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        file::from_text(text, folder.as_ref())
    }

    /// The picture's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Asks for another size of picture. A 3D or framed scene fills it, and a 2D one follows its `fit` key.
    pub fn set_size(&mut self, size: [u32; 2]) -> Result<()> {
        picture::check_size("the size", size)?;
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
        self.content.samples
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

    /// Every file on disk that the scene is made from, to watch for changes.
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
