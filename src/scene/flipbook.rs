//! Every frame of a picture file, with its time.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    atlas::Atlas,
    error::{Error, Result, listing},
    files::Files,
    limits::FILE_BYTES,
    picture::{Picture, PictureFile},
};

/// The frames of an animated GIF, PNG or WebP or of an Aseprite file, whole and in sRGB. A still picture has one.
#[derive(Clone)]
pub struct Flipbook {
    path: PathBuf,
    bytes: Vec<u8>,
    size: [u32; 2],
    order: Vec<usize>,
    delays: Vec<Duration>,
    plays: Option<u32>,
    warnings: Vec<String>,
}

impl Flipbook {
    /// Finds all of a file's frames, or those of one Aseprite `tag` in the order in which it plays them. It decodes
    /// none. Too many [frames](crate::scene::limits::FRAMES) or [texels](crate::scene::limits::TEXELS) are refused.
    pub fn open(path: impl AsRef<Path>, tag: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Files::default().bytes(path, FILE_BYTES)?;
        Self::read_headers(path, bytes, tag).map_err(|error| error.in_file(path))
    }

    fn read_headers(path: &Path, bytes: Vec<u8>, tag: Option<&str>) -> Result<Self> {
        let header = &PictureFile::new(path, &bytes)?.header.clone();
        if let Some(name) = tag.filter(|name| header.tags.iter().all(|tag| tag.name != *name)) {
            let names = listing(header.tags.iter().map(|tag| tag.name.as_str()));
            return Err(Error::new(format!("it has no tag {name:?}; it has {names}")));
        }
        header.check_frames()?;
        let atlas = Atlas::of_picture(path, header);
        let sequence = tag.map_or(Ok(atlas.all_frames()), |tag| atlas.sequence(tag))?;
        let delay = |index: usize| header.timing.delays.get(index).copied().unwrap_or_default();
        let warnings = header.warnings.iter().chain(&sequence.warning);
        Ok(Self {
            path: path.into(),
            bytes,
            size: header.size,
            delays: sequence.frames.iter().copied().map(delay).collect(),
            order: sequence.frames,
            plays: sequence.plays,
            warnings: warnings.map(|warning| format!("{}: {warning}", path.display())).collect(),
        })
    }

    /// The width and height of every frame.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How long the file says to show each frame. There is at least one.
    pub fn delays(&self) -> &[Duration] {
        &self.delays
    }

    /// Decodes the frames and hands each over with its delay, so that only one is in memory.
    pub fn play<E: From<Error>>(
        &self,
        mut take: impl FnMut(Picture, Duration) -> Result<(), E>,
    ) -> Result<(), E> {
        let named = |error: Error| error.in_file(&self.path);
        let file = PictureFile::new(&self.path, &self.bytes).map_err(named)?;
        let pictures = file.play(self.order.iter().copied()).map_err(named)?;
        pictures.zip(&self.delays).try_for_each(|(picture, &delay)| take(picture.map_err(named)?, delay))
    }

    /// How many times it plays. `None` is for ever.
    pub fn plays(&self) -> Option<u32> {
        self.plays
    }

    /// What the file holds that cannot take effect, each with the file's name.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl std::fmt::Debug for Flipbook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Flipbook").field("file", &self.path).field("size", &self.size).finish_non_exhaustive()
    }
}
