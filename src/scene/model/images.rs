//! A model's images. All are measured before any is decoded, so that too many are refused at once.

use std::{borrow::Cow, collections::HashMap, io::Cursor};

use gltf::json::Root;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{
    error::{ModelError, Result, ensure, fault},
    files::{Buffers, Files},
    limits,
};
use crate::limits::IMAGE_SIDE;

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// A decoded image.
#[derive(Clone, Debug)]
pub(super) struct Texture {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    pub mipmaps: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Opened {
    /// Its place in what [`Images::decode`] gives.
    Texture { index: usize, size: [u32; 2] },
    /// In a format that we cannot decode.
    Foreign { extension: &'static str, format: &'static str },
}

struct Waiting<'a> {
    image: usize,
    file: Cow<'a, [u8]>,
    opaque: bool,
    mipmaps: bool,
}

pub(super) struct Images<'a> {
    root: &'a Root,
    buffers: &'a Buffers<'a>,
    files: Files<'a>,
    /// By image, and by whether its alpha is ignored.
    opened: HashMap<(usize, bool), Opened>,
    waiting: Vec<Waiting<'a>>,
    texels: u64,
}

fn damaged(error: image::ImageError) -> ModelError {
    fault!("the image is damaged or cut off: {}", error.to_string().trim_end())
}

/// glTF has a reader ignore an image's colour profile, and its texture coordinates know nothing of EXIF turns.
fn decoder(file: &[u8]) -> Result<impl ImageDecoder> {
    let format = image::guess_format(file).ok().filter(ImageFormat::reading_enabled);
    let format = format.ok_or_else(|| fault!("it is not a PNG, JPEG or WebP image"))?;
    ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(damaged)
}

/// The JPEG decoder fills what is missing with grey. A thumbnail's end marker lies within a segment.
fn is_cut_off_jpeg(file: &[u8]) -> bool {
    let Some(mut rest) = file.strip_prefix(&[0xff, 0xd8]) else { return false };
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

fn measure(file: &[u8]) -> Result<[u32; 2]> {
    let (width, height) = decoder(file)?.dimensions();
    ensure!(!is_cut_off_jpeg(file), "the image is cut off: it has no end marker");
    ensure!(
        [width, height].iter().all(|side| (1..=IMAGE_SIDE).contains(side)),
        "the image is {width}x{height}, and the limit for a side is 1 to {IMAGE_SIDE}"
    );
    Ok([width, height])
}

fn blame(root: &Root, image: usize, error: ModelError) -> ModelError {
    match &root.images[image].uri {
        Some(uri) => error.under(format_args!("images[{image}]: {}", format!("{uri:.60}").escape_debug())),
        None => error.under(format_args!("images[{image}]")),
    }
}

impl<'a> Images<'a> {
    pub fn new(root: &'a Root, buffers: &'a Buffers<'a>, files: Files<'a>) -> Self {
        Self { root, buffers, files, opened: HashMap::new(), waiting: Vec::new(), texels: 0 }
    }

    pub fn open(&mut self, image: usize, opaque: bool, mipmaps: bool) -> Result<Opened> {
        let opened = match self.opened.get(&(image, opaque)) {
            Some(&opened) => opened,
            None => self.add(image, opaque)?,
        };
        self.opened.insert((image, opaque), opened);
        if let Opened::Texture { index, .. } = opened {
            self.waiting[index].mipmaps |= mipmaps;
        }
        Ok(opened)
    }

    fn add(&mut self, image: usize, opaque: bool) -> Result<Opened> {
        let source = &self.root.images[image];
        let file = match (&source.uri, source.buffer_view) {
            (Some(uri), _) => self.files.fetch(uri).map(Cow::Owned),
            (None, Some(view)) => self.buffers.view(self.root, view).map(Cow::Borrowed),
            (None, None) => Err(fault!("it has neither a uri nor a bufferView")),
        };
        let file = file.map_err(|error| error.under(format_args!("images[{image}]")))?;
        if file.starts_with(KTX2_SIGNATURE) {
            return Ok(Opened::Foreign { extension: "KHR_texture_basisu", format: "KTX2" });
        }
        let size = measure(&file).map_err(|error| blame(self.root, image, error))?;
        self.texels += u64::from(size[0]) * u64::from(size[1]);
        limits::at_most("the number of texels in all images", self.texels, limits::TEXELS)?;
        self.waiting.push(Waiting { image, file, opaque, mipmaps: false });
        Ok(Opened::Texture { index: self.waiting.len() - 1, size })
    }

    pub fn decode(self) -> Result<Vec<Texture>> {
        let decode = |Waiting { image, file, opaque, mipmaps }| {
            let decoded =
                decoder(&file).and_then(|decoder| DynamicImage::from_decoder(decoder).map_err(damaged));
            let mut rgba = decoded.map_err(|error| blame(self.root, image, error))?.into_rgba8();
            if opaque {
                // The renderer multiplies colour by alpha, which would darken what glTF shows in full.
                rgba.pixels_mut().for_each(|texel| texel[3] = u8::MAX);
            }
            Ok(Texture { size: rgba.dimensions().into(), rgba: rgba.into_raw(), mipmaps })
        };
        self.waiting.into_iter().map(decode).collect()
    }
}
