//! Image files, decoded.

mod aseprite;
mod canvas;
mod chunks;
mod file;
mod profile;
mod timing;

use std::{path::Path, sync::Arc};

use image::RgbaImage;

pub(super) use self::{
    chunks::reaches_end_marker,
    file::{Header, PictureFile},
    timing::Tag,
};
use super::{
    error::{Error, Result},
    files::Files,
    limits::FILE_BYTES,
};
use crate::limits::IMAGE_SIDE;

/// A PNG, JPEG, WebP, GIF, TGA, BMP or Aseprite picture as 8-bit RGBA, turned the way its EXIF orientation says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) image: Arc<RgbaImage>,
}

impl Picture {
    pub(super) fn new(image: RgbaImage) -> Self {
        Self { image: image.into() }
    }

    pub(super) fn make_opaque(&mut self) {
        Arc::make_mut(&mut self.image).pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }

    /// Reads and decodes a file of at most [`FILE_BYTES`], and converts its colour profile to sRGB. A side past
    /// [`IMAGE_SIDE`] is refused from the header alone.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Files::default().bytes(path, FILE_BYTES)?;
        PictureFile::new(path, &bytes).and_then(|file| file.still()).map_err(|error| error.in_file(path))
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.image.dimensions().into()
    }

    /// Four sRGB bytes a pixel, top row first.
    pub fn rgba(&self) -> &[u8] {
        &self.image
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
