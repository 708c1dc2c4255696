//! What the decoders keep to themselves of a file's structure.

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
pub(in crate::scene) fn reaches_end_marker(jpeg: &[u8]) -> bool {
    // The segments before the first scan may hold a thumbnail, with an end marker of its own.
    let mut rest = &jpeg[2..];
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
