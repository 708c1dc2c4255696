//! Sprite sheets with named frames.

mod json;
mod text;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use image::{GenericImageView, RgbaImage, imageops};

use super::{
    error::{Error, Result, listing},
    files::{Files, has_extension, without_byte_order_mark},
    picture::check_size,
};

#[derive(Debug, PartialEq)]
pub(super) struct Page {
    pub image: PathBuf,
    pub premultiplied: bool,
}

/// Where a picture lies on a page, and how to restore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    /// Its top left on the page.
    pub origin: [u32; 2],
    /// Upright, after trimming.
    pub size: [u32; 2],
    /// Clockwise quarter turns that set it upright.
    pub turns: u8,
    /// From the top left of the untrimmed picture.
    pub offset: [u32; 2],
    pub untrimmed: [u32; 2],
}

impl Cut {
    pub fn region([x, y, width, height]: [u32; 4]) -> Self {
        Self { origin: [x, y], size: [width, height], turns: 0, offset: [0, 0], untrimmed: [width, height] }
    }

    fn size_on_page(&self) -> [u32; 2] {
        let [width, height] = self.size;
        if self.turns % 2 == 1 { [height, width] } else { [width, height] }
    }

    pub fn check(&self, page: &RgbaImage) -> Result<()> {
        check_size("its size", self.untrimmed)?;
        let ([x, y], [width, height]) = (self.origin, self.size_on_page());
        if x.saturating_add(width) <= page.width() && y.saturating_add(height) <= page.height() {
            return Ok(());
        }
        let (across, down) = page.dimensions();
        Err(Error::new(format!("{width}x{height} texels at {x}, {y} lie outside the {across}x{down} image")))
    }

    /// The picture as it was before packing. The cut must have passed `check`.
    pub fn restore(&self, page: &RgbaImage) -> RgbaImage {
        let ([x, y], [width, height]) = (self.origin, self.size_on_page());
        let packed = page.view(x, y, width, height);
        let upright = match self.turns {
            1 => imageops::rotate90(&*packed),
            2 => imageops::rotate180(&*packed),
            3 => imageops::rotate270(&*packed),
            _ => packed.to_image(),
        };
        let mut whole = RgbaImage::new(self.untrimmed[0], self.untrimmed[1]);
        imageops::replace(&mut whole, &upright, self.offset[0].into(), self.offset[1].into());
        whole
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Frame {
    pub name: String,
    pub page: usize,
    pub cut: Cut,
    pub seconds: Option<f32>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Atlas {
    pub pages: Vec<Page>,
    pub frames: Vec<Frame>,
    by_name: HashMap<String, usize>,
    /// Aseprite's tags and TexturePacker's animations.
    sequences: HashMap<String, Vec<usize>>,
}

impl Atlas {
    pub fn read(path: &Path, files: &mut Files) -> Result<Self> {
        if has_extension(path, &["json"]) {
            json::read(path, files)
        } else {
            text::parse(without_byte_order_mark(&files.text(path)?), path)
                .map_err(|error| error.in_file(path))
        }
    }

    fn add_frame(&mut self, frame: Frame) {
        // A frame's own name beats another's that lost its extension.
        self.by_name.insert(frame.name.replace('\\', "/"), self.frames.len());
        self.by_name.entry(lookup_name(&frame.name)).or_insert(self.frames.len());
        self.frames.push(frame);
    }

    pub fn frame(&self, name: &str) -> Result<usize> {
        let found =
            self.by_name.get(&name.replace('\\', "/")).or_else(|| self.by_name.get(&lookup_name(name)));
        found.copied().ok_or_else(|| {
            let names = listing(self.frames.iter().map(|frame| frame.name.as_str()));
            Error::new(format!("the atlas has no frame {name:?}; it has {names}"))
        })
    }

    /// The frames of a tag, or else those whose names start with `name`.
    pub fn sequence(&self, name: &str) -> Result<Vec<usize>> {
        if let Some(frames) = self.sequences.get(name).filter(|frames| !frames.is_empty()) {
            return Ok(frames.clone());
        }
        let mut frames: Vec<_> =
            (0..self.frames.len()).filter(|&index| self.frames[index].name.starts_with(name)).collect();
        frames.sort_by_cached_key(|&index| natural_order(&self.frames[index].name));
        if frames.is_empty() { self.frame(name).map(|frame| vec![frame]) } else { Ok(frames) }
    }
}

fn lookup_name(name: &str) -> String {
    let is_file = has_extension(Path::new(name), &["png", "jpg", "jpeg", "webp", "ase", "aseprite"]);
    name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem).replace('\\', "/")
}

/// A key that puts `walk_2` before `walk_10`: runs of digits compare by length first.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.into())).collect()
}
