//! Image files, decoded.

mod aseprite;
mod file;
mod profile;
mod timing;

use std::{path::Path, sync::Arc};

use image::RgbaImage;

pub(super) use self::{
    file::{Header, PictureFile},
    timing::Tag,
};
use super::{
    error::{Error, Result},
    files::Files,
    limits::FILE_BYTES,
};
use crate::{TextureData, limits::IMAGE_SIDE};

/// A PNG, JPEG, WebP, GIF, TGA, BMP or Aseprite picture as 8-bit RGBA, turned the way its EXIF orientation says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) image: Arc<RgbaImage>,
    has_alpha: bool,
    is_animated: bool,
}

impl Picture {
    pub(super) fn new(image: RgbaImage) -> Self {
        Self { image: image.into(), has_alpha: true, is_animated: false }
    }

    pub(super) fn make_opaque(&mut self) {
        if std::mem::take(&mut self.has_alpha) {
            Arc::make_mut(&mut self.image).pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
    }

    /// Reads and decodes a file of at most [`FILE_BYTES`], and converts its colour profile to sRGB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Files::default().bytes(path, FILE_BYTES)?;
        PictureFile::new(path, &bytes).and_then(|file| file.still()).map_err(|error| error.in_file(path))
    }

    /// Decodes a file's contents, and keeps their values whatever their colour profile, as glTF asks for its
    /// textures. A side past [`IMAGE_SIDE`] is refused from the header alone.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        PictureFile::new(Path::new(""), bytes)?.without_profile().still()
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.image.dimensions().into()
    }

    /// Four sRGB bytes a pixel, top row first.
    pub fn rgba(&self) -> &[u8] {
        &self.image
    }

    /// The same bytes, without a copy.
    pub fn into_rgba(self) -> Vec<u8> {
        Arc::unwrap_or_clone(self.image).into_raw()
    }

    /// Whether the file has an alpha channel or a transparent colour.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// Whether the file holds an animation, of which this is only one picture. [`Flipbook`](super::Flipbook) reads them all.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// The picture as [`Assets::add_texture`](crate::Assets::add_texture) takes it.
    pub fn texture_data(&self) -> TextureData<'_> {
        TextureData::new(self.size(), self.rgba())
    }
}

pub(super) fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

pub(super) fn check_size(what: &str, [width, height]: [u32; 2]) -> Result<()> {
    if [width, height].iter().all(|side| (1..=IMAGE_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::new(format!("{what} is {width}x{height}, and the limit for a side is 1 to {IMAGE_SIDE}")))
}
