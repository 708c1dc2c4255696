//! The formats that we write, and the names that each may have.

use std::{
    fs::File,
    io::{BufReader, Write},
    path::Path,
};

use anyhow::{Result, ensure};

/// In the text chunk by which we know our own pictures again.
const SOFTWARE: [&str; 2] = ["Software", "ash-outline"];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
    Json,
    Capture,
    /// The text of an atlas, whose name `Sheet` checks.
    Atlas,
}

impl Format {
    /// For what may be an animation.
    pub fn of_picture(path: &Path) -> Self {
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gif")) {
            Self::Gif
        } else {
            Self::Png
        }
    }

    /// No list has every program's endings, so any but the format's own is taken to say another.
    pub fn check_name(self, path: &Path) -> Result<()> {
        let (name, endings): (_, &[_]) = match self {
            Self::Png => ("PNG", &["png", "apng"]),
            Self::Gif => ("GIF", &["gif"]),
            Self::Json => ("JSON", &["json"]),
            Self::Capture => ("a RenderDoc capture", &["rdc"]),
            Self::Atlas => return Ok(()),
        };
        let Some(end) = path.extension() else { return Ok(()) };
        ensure!(
            endings.iter().any(|ending| end.eq_ignore_ascii_case(ending)),
            "a .{} file would hold {name}: end the name in .{}{}",
            end.display(),
            endings[0],
            if self == Self::Png { ", or in .gif for a GIF" } else { "" }
        );
        Ok(())
    }
}

pub fn png_encoder<W: Write>(writer: W, [width, height]: [u32; 2]) -> Result<png::Encoder<'static, W>> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.add_text_chunk(SOFTWARE[0].into(), SOFTWARE[1].into())?;
    Ok(encoder)
}

pub fn is_our_png(path: &Path) -> bool {
    let png = File::open(path).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    png.is_some_and(|png| {
        png.info().uncompressed_latin1_text.iter().any(|it| [&it.keyword, &it.text] == SOFTWARE)
    })
}
