//! Image files, decoded.

use std::{io::Cursor, path::Path, sync::Arc};

use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbaImage,
    codecs::{png::PngDecoder, webp::WebPDecoder},
    metadata::Orientation,
};

use super::{
    error::{Error, Result},
    files::Files,
    limits::FILE_BYTES,
};
use crate::{TextureData, limits::IMAGE_SIDE};

/// A PNG, JPEG, WebP or GIF picture as 8-bit RGBA, turned the way its EXIF orientation says.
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

    /// Reads and decodes a file of at most [`FILE_BYTES`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &mut Files::default())
    }

    pub(super) fn read(path: &Path, files: &mut Files) -> Result<Self> {
        Self::decode(&files.bytes(path, FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// Decodes a file's contents. A side past [`IMAGE_SIDE`] is refused from the header alone.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let broken = |error| Error::new(format!("the image is damaged or cut off: {error}"));
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format.ok_or_else(|| Error::new("it is not a PNG, JPEG, WebP or GIF image"))?;
        let mut decoder =
            ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(broken)?;
        let (width, height) = decoder.dimensions();
        check_size("the image", [width, height])?;
        if format == ImageFormat::Jpeg && !reaches_end_marker(bytes) {
            return Err(Error::new("the image is cut off: it has no end marker"));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
        image.apply_orientation(orientation);
        let is_animated = is_animated(format, bytes).map_err(broken)?;
        Ok(Self { has_alpha: image.color().has_alpha(), image: image.into_rgba8().into(), is_animated })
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

    /// Whether the file holds an animation, of which this is only the first picture.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// The picture as [`Assets::add_texture`](crate::Assets::add_texture) takes it.
    pub fn texture_data(&self) -> TextureData<'_> {
        TextureData::new(self.size(), self.rgba())
    }
}

fn is_animated(format: ImageFormat, bytes: &[u8]) -> ImageResult<bool> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Png => PngDecoder::new(file)?.is_apng()?,
        ImageFormat::WebP => WebPDecoder::new(file)?.has_animation(),
        ImageFormat::Gif => has_second_frame(bytes),
        _ => false,
    })
}

/// Reads headers alone, so a frame that claims to be huge takes no memory.
fn has_second_frame(gif: &[u8]) -> bool {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.read_info(gif).is_ok_and(|mut gif| (0..2).all(|_| matches!(gif.next_frame_info(), Ok(Some(_)))))
}

/// The JPEG decoder fills what a cut-off file lacks with grey, and says nothing.
fn reaches_end_marker(jpeg: &[u8]) -> bool {
    // The segments before the first scan may hold a thumbnail, with an end marker of its own.
    let mut rest = &jpeg[2..];
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

pub(super) fn check_size(what: &str, [width, height]: [u32; 2]) -> Result<()> {
    if [width, height].iter().all(|side| (1..=IMAGE_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::new(format!("{what} is {width}x{height}, and the limit for a side is 1 to {IMAGE_SIDE}")))
}
