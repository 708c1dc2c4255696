//! What a file is, by its contents and then by its name.

use std::path::Path;

use super::{
    error::{Error, Result},
    files::{Files, has_extension, without_byte_order_mark},
    foreign,
    format::Format,
    limits::FILE_BYTES,
};

/// The kinds of file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A scene file, which is what any unknown file is taken for.
    Scene,
    /// glTF or VRM.
    Model,
    /// A still or moving picture.
    Picture,
    /// The text that says where a sprite sheet's frames are.
    Atlas,
}

impl FileKind {
    /// Goes by the contents, and then by the name. The error for a format that cannot be read names it, and says
    /// what to export instead.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        Self::find(path.as_ref(), &mut Files::default())
    }

    pub(super) fn find(path: &Path, files: &mut Files) -> Result<Self> {
        let head = files.head(path)?;
        if Format::of(&head).is_some() {
            return Ok(Self::Picture);
        } else if head.starts_with(b"glTF") {
            return Ok(Self::Model);
        } else if let Some(cause) = foreign::refusal(path, &head) {
            return Err(Error::new(cause).in_file(path));
        } else if has_extension(path, &["gltf", "glb", "vrm"]) {
            return Ok(Self::Model);
        }
        let start = String::from_utf8_lossy(&head);
        let start = without_byte_order_mark(&start).trim_start();
        if start.starts_with('{') {
            let keys = foreign::json_keys(&files.bytes(path, FILE_BYTES)?);
            if keys.contains_key("asset") {
                return Ok(Self::Model);
            } else if keys.contains_key("frames") || keys.contains_key("textures") {
                return Ok(Self::Atlas);
            }
        }
        // Unity wants `.atlas.txt`.
        let is_atlas = has_extension(path, &["json", "atlas", "xml"])
            || has_extension(&path.with_extension(""), &["atlas"]) && has_extension(path, &["txt"])
            || start.starts_with('<') && start.contains("<TextureAtlas");
        let is_picture =
            image::ImageFormat::from_path(path).is_ok() || has_extension(path, &["ase", "aseprite"]);
        Ok(if is_atlas {
            Self::Atlas
        } else if is_picture {
            Self::Picture
        } else {
            Self::Scene
        })
    }
}
