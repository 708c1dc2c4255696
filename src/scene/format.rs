//! The formats of picture that we read, known by their first bytes, and the little of their containers that the decoders
//! keep to themselves.

use image::ImageFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Image(ImageFormat),
    Aseprite,
}

impl Format {
    pub const NAMES: &str = "PNG, JPEG, WebP, GIF, TGA, BMP or Aseprite";

    pub fn of(bytes: &[u8]) -> Option<Self> {
        use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, WebP};
        match (image::guess_format(bytes), bytes) {
            (_, [_, _, _, _, 0xe0, 0xa5, _, _, _, _, _, _, 8 | 16 | 32, 0, ..]) => Some(Self::Aseprite),
            (Ok(format @ (Png | Jpeg | WebP | Gif)), _) => Some(Self::Image(format)),
            // Text may start with "BM" too, but has no zeros where the header's length is.
            (Ok(Bmp), _) if bytes.get(15..18) == Some(&[0; 3]) => Some(Self::Image(Bmp)),
            _ => is_tga(bytes).then_some(Self::Image(Tga)),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Image(format) => format!("{format:?}").to_uppercase(),
            Self::Aseprite => "Aseprite".into(),
        }
    }
}

/// TGA has no signature, but few other beginnings make a sound header.
fn is_tga(bytes: &[u8]) -> bool {
    let Some(header) = bytes.first_chunk::<18>() else { return false };
    matches!(header[1..7], [0, 2 | 3 | 10 | 11, 0, 0, 0, 0] | [1, 1..=3 | 9..=11, ..])
        && header[12..14] != [0; 2]
        && header[14..16] != [0; 2]
        && matches!(header[16], 8 | 15 | 16 | 24 | 32)
}

/// Each whole chunk's name and data.
pub(super) fn png_chunks(png: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = png.get(8..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, body) = rest.split_first_chunk()?;
        let (name, body) = body.split_first_chunk()?;
        let (data, after) = body.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        rest = after.get(4..).filter(|_| name != b"IEND").unwrap_or_default();
        Some((name, data))
    })
}

/// Each whole chunk's name and data.
pub(super) fn webp_chunks(webp: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = webp.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (name, body) = rest.split_first_chunk()?;
        let (length, body) = body.split_first_chunk()?;
        let (data, after) = body.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after.get(data.len() % 2..).unwrap_or_default();
        Some((name, data))
    })
}

/// The JPEG decoder fills what a cut-off file lacks with grey, and says nothing.
pub(super) fn reaches_end_marker(jpeg: &[u8]) -> bool {
    // The segments before the first scan may hold a thumbnail, with an end marker of its own.
    let mut rest = &jpeg[2..];
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
