//! Every frame of a picture file, with its time.

use std::{path::Path, time::Duration};

use super::{
    atlas::Atlas,
    error::{Error, Result, listing},
    files::Files,
    limits::FILE_BYTES,
    picture::{Picture, PictureFile},
};

/// The frames of an animated GIF, PNG or WebP or of an Aseprite file, whole and in sRGB. A still picture has one.
#[derive(Clone, Debug)]
pub struct Flipbook {
    frames: Vec<(Picture, Duration)>,
    plays: Option<u32>,
    warnings: Vec<String>,
}

impl Flipbook {
    /// Reads all of a file's frames, or those of one Aseprite `tag` in the order in which it plays them.
    /// Too many [frames](crate::scene::limits::FRAMES) or [texels](crate::scene::limits::TEXELS) are refused from
    /// the headers alone.
    pub fn open(path: impl AsRef<Path>, tag: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Files::default().bytes(path, FILE_BYTES)?;
        Self::decode(path, &bytes, tag).map_err(|error| error.in_file(path))
    }

    fn decode(path: &Path, bytes: &[u8], tag: Option<&str>) -> Result<Self> {
        let file = PictureFile::new(path, bytes)?;
        let header = &file.header;
        if let Some(name) = tag.filter(|name| header.tags.iter().all(|tag| tag.name != *name)) {
            let names = listing(header.tags.iter().map(|tag| tag.name.as_str()));
            return Err(Error::new(format!("it has no tag {name:?}; it has {names}")));
        }
        header.check_frames()?;
        let atlas = Atlas::of_picture(path, header);
        let sequence = tag.map_or(Ok(atlas.all_frames()), |tag| atlas.sequence(tag))?;
        let mut pictures = Vec::new();
        file.play(sequence.frames.iter().max().map_or(0, |last| last + 1), |_, picture| {
            pictures.push(picture);
            Ok(())
        })?;
        let delay = |index: usize| header.timing.delays.get(index).copied().unwrap_or_default();
        let warnings = header.warnings.iter().chain(&sequence.warning);
        Ok(Self {
            frames: sequence.frames.iter().map(|&index| (pictures[index].clone(), delay(index))).collect(),
            plays: sequence.plays,
            warnings: warnings.map(|warning| format!("{}: {warning}", path.display())).collect(),
        })
    }

    /// Each picture, and how long the file says to show it. There is at least one, and all have one size.
    pub fn frames(&self) -> &[(Picture, Duration)] {
        &self.frames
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
