//! The formats of picture that we read, known by their first bytes.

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
}

/// TGA has no signature, but few other beginnings make a sound header.
fn is_tga(bytes: &[u8]) -> bool {
    let Some(header) = bytes.first_chunk::<18>() else { return false };
    matches!(header[1..7], [0, 2 | 3 | 10 | 11, 0, 0, 0, 0] | [1, 1..=3 | 9..=11, ..])
        && header[12..14] != [0; 2]
        && header[14..16] != [0; 2]
        && matches!(header[16], 8 | 15 | 16 | 24 | 32)
}
