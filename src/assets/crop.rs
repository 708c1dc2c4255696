//! Leaves out a texture's clear margins. The frames of a trimmed atlas are mostly that, once they have their size back.

use std::ops::Range;

use super::{
    TextureData,
    mipmap::{Level, Texel},
};

/// Clear texels that are kept on each side, which is as far as a field measures.
const MARGIN: u32 = 4;
/// A crop starts and ends on multiples of this, so that its first mip levels line up with those of a texture that does.
const GRID: u32 = 16;
/// In texels. A crop has mip levels of its own, which can blur a little differently, so it must be worth that.
const LEAST_SAVING: u32 = 128 * 128;

/// The columns and rows of a texture that are stored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crop([Range<u32>; 2]);

impl Crop {
    pub fn whole(size: [u32; 2]) -> Self {
        Self(size.map(|side| 0..side))
    }

    /// The whole texture, unless a crop saves half of it.
    pub fn of(data: &TextureData) -> Self {
        let shows = |texel: &Texel| texel[3] != 0 || data.premultiplied && *texel != [0; 4];
        let [low, high] = shown(data.rgba.as_chunks().0, data.size, shows);
        let crop = Self([0, 1].map(|axis| {
            let side = data.size[axis];
            // Art that reaches an edge shows beyond the other, where the texture repeats.
            if low[axis] == 0 || high[axis] == side {
                return 0..side;
            }
            low[axis].saturating_sub(MARGIN) / GRID * GRID
                ..(high[axis] + MARGIN).next_multiple_of(GRID).min(side)
        }));
        let [kept, all] = [crop.size(), data.size].map(|[width, height]| width * height);
        if all - kept >= LEAST_SAVING.max(kept) { crop } else { Self::whole(data.size) }
    }

    pub fn corner(&self) -> [u32; 2] {
        self.0.each_ref().map(|kept| kept.start)
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.each_ref().map(|kept| kept.end - kept.start)
    }

    /// Where each of its rows lies among the texels of a texture that is `width` wide.
    pub fn rows(&self, width: u32) -> impl Iterator<Item = Range<usize>> {
        let [columns, rows] = self.0.clone();
        rows.map(move |y| (y * width + columns.start) as usize..(y * width + columns.end) as usize)
    }

    /// Gives the stored texels their margins back.
    pub fn restore(&self, stored: &[Texel], size: [u32; 2]) -> Level {
        let mut texels = vec![[0; 4]; (size[0] * size[1]) as usize];
        for (place, row) in self.rows(size[0]).zip(stored.chunks(self.size()[0] as usize)) {
            texels[place].copy_from_slice(row);
        }
        Level { size, texels }
    }
}

/// The corners of the box round every texel that `shows`. Both are 0 if none does.
pub(crate) fn shown(texels: &[Texel], size: [u32; 2], shows: impl Fn(&Texel) -> bool) -> [[u32; 2]; 2] {
    let (mut low, mut high) = (size, [0, 0]);
    for (row, y) in texels.chunks(size[0] as usize).zip(0..) {
        let Some(first) = row.iter().position(&shows) else { continue };
        let last = row.iter().rposition(&shows).unwrap_or(first);
        low = [low[0].min(first as u32), low[1].min(y)];
        high = [high[0].max(last as u32 + 1), y + 1];
    }
    if high == [0, 0] { [high; 2] } else { [low, high] }
}
