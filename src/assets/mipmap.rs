//! Turns a picture into the texels that we store: premultiplied in linear light, sRGB-encoded, with mipmaps.

use std::sync::LazyLock;

use glam::{Vec4, Vec4Swizzles};

use super::{TextureData, crop::Crop};
use crate::color::{decode_srgb, encode_srgb};

const ENCODE_STEPS: usize = 1 << 14;
static DECODED: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|i| decode_srgb(i as f32 / 255.0)));
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=ENCODE_STEPS).map(|i| (encode_srgb(i as f32 / ENCODE_STEPS as f32) * 255.0).round() as u8).collect()
});

/// That of an ordinary anti-aliased edge.
pub(crate) const USUAL_FRINGE: f32 = 0.5;

pub(crate) type Texel = [u8; 4];

pub(crate) struct Level {
    pub size: [u32; 2],
    pub texels: Vec<Texel>,
}

impl Level {
    /// The least and the most.
    pub fn alphas(&self) -> [f32; 2] {
        let ends = self
            .texels
            .iter()
            .fold([u8::MAX, 0], |[low, high], texel| [low.min(texel[3]), high.max(texel[3])]);
        ends.map(|alpha| f32::from(alpha) / 255.0)
    }

    /// Over how many texels alpha climbs from a half to opaque. 0 for art that never gets there.
    pub fn fringe(&self) -> f32 {
        let width = self.size[0] as usize;
        let (mut edges, mut climbing, mut any_opaque) = (0_u32, 0_u32, false);
        let mut note = |a: &Texel, b: &Texel| {
            let [low, high] = [a[3].min(b[3]), a[3].max(b[3])];
            edges += u32::from(low < 128 && high >= 128);
            climbing += u32::from(low >= 128 && high > low);
            any_opaque |= high == u8::MAX;
        };
        self.texels.chunks(width).flat_map(|row| row.windows(2)).for_each(|pair| note(&pair[0], &pair[1]));
        self.texels.iter().zip(&self.texels[width..]).for_each(|(above, below)| note(above, below));
        // A climb may also start where the image is cut off.
        let sides = self.texels.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
        let border = sides.chain(&self.texels[..width]).chain(&self.texels[self.texels.len() - width..]);
        edges += border.filter(|texel| (128..u8::MAX).contains(&texel[3])).count() as u32;
        if any_opaque { (climbing as f32 / edges.max(1) as f32 - 0.5).clamp(USUAL_FRINGE, 32.0) } else { 0.0 }
    }
}

pub(crate) fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

pub(super) fn decode(texel: Texel) -> Vec4 {
    let [r, g, b] = [0, 1, 2].map(|i| DECODED[usize::from(texel[i])]);
    Vec4::new(r, g, b, f32::from(texel[3]) / 255.0)
}

pub(super) fn encode(color: Vec4) -> Texel {
    let [r, g, b] =
        color.xyz().to_array().map(|v| ENCODED[(v.min(1.0) * ENCODE_STEPS as f32 + 0.5) as usize]);
    [r, g, b, (color.w * 255.0 + 0.5) as u8]
}

fn premultiply(texel: Texel, premultiplied: bool) -> Texel {
    match (texel, premultiplied) {
        ([.., 255], _) => texel,
        ([.., 0], false) | ([0, 0, 0, 0], true) => [0; 4],
        (_, false) => {
            let color = decode(texel);
            encode((color.xyz() * color.w).extend(color.w))
        }
        ([r, g, b, a], true) => {
            // Tools premultiply encoded values. Colour above alpha is a glow, which this divisor keeps.
            let divisor = f32::from(r.max(g).max(b).max(a));
            let [r, g, b] = [r, g, b].map(|byte| decode_srgb(f32::from(byte) / divisor) * divisor / 255.0);
            encode(Vec4::new(r, g, b, f32::from(a) / 255.0))
        }
    }
}

/// The source texels under one texel of the next level, weighted by area so that odd sizes do not shift.
fn under(index: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, f32)> + Clone {
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |source| {
        (source, (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32)
    })
}

fn halve(level: &Level) -> Level {
    let size = level_size(level.size, 1);
    let columns: Vec<Vec<_>> = (0..size[0]).map(|x| under(x, level.size[0], size[0]).collect()).collect();
    let mut texels = Vec::with_capacity((size[0] * size[1]) as usize);
    for y in 0..size[1] {
        let rows: Vec<_> = under(y, level.size[1], size[1]).collect();
        texels.extend(columns.iter().map(|sources| {
            let mut sum = Vec4::ZERO;
            for &(row, height) in &rows {
                for &(column, width) in sources {
                    sum += decode(level.texels[(row * level.size[0] + column) as usize]) * (width * height);
                }
            }
            encode(sum)
        }));
    }
    Level { size, texels }
}

pub(crate) fn first_level(data: &TextureData, crop: &Crop) -> Level {
    let (all, size) = (data.rgba.as_chunks().0, crop.size());
    let mut texels = Vec::with_capacity((size[0] * size[1]) as usize);
    for row in crop.rows(data.size[0]) {
        texels.extend(all[row].iter().map(|&texel| premultiply(texel, data.premultiplied)));
    }
    Level { size, texels }
}

pub(crate) fn chain(first: Level, mipmaps: bool) -> Vec<Level> {
    std::iter::successors(Some(first), |level| (mipmaps && level.size != [1, 1]).then(|| halve(level)))
        .collect()
}
