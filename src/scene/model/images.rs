//! A model's images. All are measured before any is decoded, so that too many are refused at once.

use std::{
    borrow::Cow,
    collections::HashMap,
    io::Cursor,
    mem::{Discriminant, discriminant},
};

use gltf::json::Root;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::{
    error::{ModelError, Result, ensure, fault},
    files::{Buffers, Files},
    limits,
};
use crate::{limits::IMAGE_SIDE, scene::picture::reaches_end_marker};

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// A decoded image.
#[derive(Clone, Debug)]
pub(super) struct Texture {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    pub mipmaps: bool,
    pub cutoff: Option<f32>,
}

impl Texture {
    /// The one under a texel of a picture of another size.
    fn texel(&self, place: [u32; 2], size: [u32; 2]) -> [u8; 4] {
        let [x, y] = [0, 1].map(|axis| place[axis] * self.size[axis] / size[axis]);
        self.rgba.as_chunks().0[(y * self.size[0] + x) as usize]
    }
}

/// What a material makes of an image's alpha.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alpha {
    Ignored,
    Blended,
    Cut(f32),
}

#[derive(Clone, Copy)]
pub(super) enum Opened {
    /// Its place in what [`Images::decode`] gives.
    Texture { index: usize, size: [u32; 2] },
    /// In a format that we cannot decode.
    Foreign { extension: &'static str, format: &'static str },
}

enum Source<'a> {
    File {
        image: usize,
        file: Cow<'a, [u8]>,
    },
    /// Of two earlier textures: one's colour, or else white, within the other's shape.
    CutOut {
        color: Option<usize>,
        shape: usize,
    },
}

struct Waiting<'a> {
    source: Source<'a>,
    size: [u32; 2],
    alpha: Alpha,
    mipmaps: bool,
}

pub(super) struct Images<'a> {
    root: &'a Root,
    buffers: &'a Buffers<'a>,
    files: Files<'a>,
    /// By image, and by the use of its alpha. The first cutoff stands for any others.
    opened: HashMap<(usize, Discriminant<Alpha>), Opened>,
    cut_outs: HashMap<(Option<usize>, usize), Opened>,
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

fn measure(file: &[u8]) -> Result<[u32; 2]> {
    let (width, height) = decoder(file)?.dimensions();
    ensure!(
        !file.starts_with(&[0xff, 0xd8]) || reaches_end_marker(file),
        "the image is cut off: it has no end marker"
    );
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
        Self {
            root,
            buffers,
            files,
            opened: HashMap::new(),
            cut_outs: HashMap::new(),
            waiting: Vec::new(),
            texels: 0,
        }
    }

    pub fn open(&mut self, image: usize, alpha: Alpha, mipmaps: bool) -> Result<Opened> {
        let opened = match self.opened.get(&(image, discriminant(&alpha))) {
            Some(&opened) => opened,
            None => self.add(image, alpha)?,
        };
        self.opened.insert((image, discriminant(&alpha)), opened);
        if let Opened::Texture { index, .. } = opened {
            self.waiting[index].mipmaps |= mipmaps;
        }
        Ok(opened)
    }

    fn add(&mut self, image: usize, alpha: Alpha) -> Result<Opened> {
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
        self.wait(Waiting { source: Source::File { image, file }, size, alpha, mipmaps: false })
    }

    fn wait(&mut self, waiting: Waiting<'a>) -> Result<Opened> {
        let size = waiting.size;
        self.texels += u64::from(size[0]) * u64::from(size[1]);
        limits::at_most("the number of texels in all images", self.texels, limits::TEXELS)?;
        self.waiting.push(waiting);
        Ok(Opened::Texture { index: self.waiting.len() - 1, size })
    }

    /// A texture with one's colour, or else white, where another shows. A part has only one, so a glow needs this.
    pub fn cut_out(&mut self, color: Option<usize>, shape: usize) -> Result<Opened> {
        if let Some(&known) = self.cut_outs.get(&(color, shape)) {
            return Ok(known);
        }
        let [one, other] = [color.unwrap_or(shape), shape].map(|index| &self.waiting[index]);
        let (size, mipmaps) = ([0, 1].map(|axis| one.size[axis].max(other.size[axis])), one.mipmaps);
        let opened = self.wait(Waiting {
            source: Source::CutOut { color, shape },
            size,
            alpha: Alpha::Blended,
            mipmaps,
        })?;
        self.cut_outs.insert((color, shape), opened);
        Ok(opened)
    }

    pub fn decode(self) -> Result<Vec<Texture>> {
        let mut textures: Vec<Texture> = Vec::new();
        for Waiting { source, size, alpha, mipmaps } in self.waiting {
            let mut rgba = match source {
                Source::File { image, file } => {
                    let decoded = decoder(&file)
                        .and_then(|decoder| DynamicImage::from_decoder(decoder).map_err(damaged));
                    decoded.map_err(|error| blame(self.root, image, error))?.into_rgba8()
                }
                Source::CutOut { color, shape } => RgbaImage::from_fn(size[0], size[1], |x, y| {
                    let [r, g, b, _] =
                        color.map_or([u8::MAX; 4], |color| textures[color].texel([x, y], size));
                    let (alpha, cutoff) = (textures[shape].texel([x, y], size)[3], textures[shape].cutoff);
                    let passes = |cutoff| if f32::from(alpha) / 255.0 >= cutoff { u8::MAX } else { 0 };
                    [r, g, b, cutoff.map_or(alpha, passes)].into()
                }),
            };
            if alpha == Alpha::Ignored {
                // The renderer multiplies colour by alpha, which would darken what glTF shows in full.
                rgba.pixels_mut().for_each(|texel| texel[3] = u8::MAX);
            }
            let cutoff = if let Alpha::Cut(cutoff) = alpha { Some(cutoff) } else { None };
            textures.push(Texture { size: rgba.dimensions().into(), rgba: rgba.into_raw(), mipmaps, cutoff });
        }
        Ok(textures)
    }
}
