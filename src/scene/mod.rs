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

// Imports run one way. From the bottom: `files`, `format` and `foreign`; `picture`, `atlas` and `model`; `content`,
// `pieces`, `style` and `origin`; `loaded`; `editing`, `camera` and `stage`; and last `file` and `save`, which know TOML.
mod anchor;
mod atlas;
mod builtin;
mod camera;
mod content;
mod editing;
mod error;
mod extent;
mod fields;
mod file;
mod files;
mod flipbook;
mod foreign;
mod format;
mod kind;
mod lights;
pub mod limits;
mod loaded;
mod model;
mod origin;
mod picture;
mod pieces;
mod save;
mod shapes;
mod stage;
mod style;
mod track;
mod upload;

pub use atlas::Sheet;
pub use camera::Navigation;
pub use error::Error;
pub use fields::{FieldKind, FieldValue, OutlineField};
pub use flipbook::Flipbook;
pub use kind::FileKind;
pub use loaded::Scene;
pub use model::ModelNode;
pub use picture::Picture;
pub use pieces::{NamedStyle, PieceKind};
pub use stage::Stage;
pub use style::LineMethod;
