//! A texture's silhouette as signed distance, so that the mask finds an edge with one read.
//!
//! The edge is where alpha crosses a half between texels' centres, with nothing beyond the texture. Every mip level
//! measures to that same edge, so a hair or a tip is there at any scale, and slides with the art.

use glam::{IVec2, UVec2, Vec2};

use super::mipmap::{Level, level_size};

/// In a level's own texels, on each side of the edge. `FIELD_RANGE` in `silhouette.glsl` is its twin.
const RANGE: f32 = 4.0;
const HALF: f32 = 127.5;
/// Of the pieces of edge in one such share of a level's texel, one stands for all.
const DETAIL: f32 = 8.0;

type Segment = [Vec2; 2];

/// Level 0's alphas, with a clear margin.
struct Alphas<'a>(&'a Level);

impl Alphas<'_> {
    fn at(&self, texel: IVec2) -> f32 {
        let size = UVec2::from(self.0.size);
        let inside = texel.as_uvec2().cmplt(size).all();
        if inside {
            self.0.texels[(texel.y as u32 * size.x + texel.x as u32) as usize][3].into()
        } else {
            0.0
        }
    }

    fn filtered(&self, point: Vec2) -> f32 {
        let (corner, share) = ((point - 0.5).floor().as_ivec2(), (point - 0.5).fract_gl());
        let row = |y| {
            self.at(corner + IVec2::new(0, y)) * (1.0 - share.x)
                + self.at(corner + IVec2::new(1, y)) * share.x
        };
        row(0) * (1.0 - share.y) + row(1) * share.y
    }

    /// By marching squares. `None` past `most`.
    fn edge(&self, most: usize) -> Option<Vec<Segment>> {
        const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
        let (size, mut segments) = (UVec2::from(self.0.size).as_ivec2(), Vec::new());
        for cell in (-1..size.y).flat_map(|y| (-1..size.x).map(move |x| IVec2::new(x, y))) {
            let alphas = CORNERS.map(|corner| self.at(cell + corner) - HALF);
            if alphas.iter().all(|alpha| (*alpha > 0.0) == (alphas[0] > 0.0)) {
                continue;
            }
            // Where the edge crosses all four sides, it keeps the middle with the corners that outweigh.
            let first = usize::from((alphas.iter().sum::<f32>() > 0.0) != (alphas[0] > 0.0));
            let sides = (first..first + 4).map(|side| (side % 4, (side + 1) % 4));
            let mut crossings =
                sides.filter(|&(from, to)| (alphas[from] > 0.0) != (alphas[to] > 0.0)).map(|(from, to)| {
                    let share = alphas[from] / (alphas[from] - alphas[to]);
                    cell.as_vec2() + 0.5 + CORNERS[from].as_vec2().lerp(CORNERS[to].as_vec2(), share)
                });
            while let Some(segment) = crossings.next().zip(crossings.next()) {
                segments.push(segment.into());
            }
            if segments.len() > most {
                return None;
            }
        }
        Some(segments)
    }
}

/// One byte for each texel of each level, and for a border of one texel round it. `None` for noise, whose edge
/// would take too long to measure.
pub(crate) fn build(full: &Level, levels: u32) -> Option<Vec<Vec<u8>>> {
    let alphas = Alphas(full);
    let mut segments = alphas.edge(full.texels.len() / 8 + 4096)?;
    let measure = |level| {
        let size = UVec2::from(level_size(full.size, level));
        let texel = UVec2::from(full.size).as_vec2() / size.as_vec2();
        let unit = (1 << level) as f32;
        if unit > DETAIL / 2.0 {
            let cell = |[from, _]: &Segment| (*from * DETAIL / unit).as_ivec2().to_array();
            segments.sort_unstable_by_key(cell);
            segments.dedup_by_key(|segment| cell(segment));
        }
        let centre = |place: IVec2| (place.as_vec2() - 0.5) * texel;
        let (bordered, reach) = ((size + 2).as_ivec2(), RANGE * unit);
        let mut squares = vec![reach * reach; bordered.element_product() as usize];
        for &[from, to] in &segments {
            let along = to - from;
            let per_length = along / along.length_squared().max(1e-12);
            let first = ((from.min(to) - reach) / texel + 0.5).ceil().as_ivec2().max(IVec2::ZERO);
            let last = ((from.max(to) + reach) / texel + 0.5).as_ivec2().min(bordered - 1);
            for place in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                let (offset, square) =
                    (centre(place) - from, &mut squares[(place.y * bordered.x + place.x) as usize]);
                *square =
                    square.min((offset - along * offset.dot(per_length).clamp(0.0, 1.0)).length_squared());
            }
        }
        let places = (0..bordered.y).flat_map(|y| (0..bordered.x).map(move |x| IVec2::new(x, y)));
        let encode = |(place, square): (IVec2, f32)| {
            let alpha = if level == 0 { alphas.at(place - 1) } else { alphas.filtered(centre(place)) };
            // 128 is the edge, so that the whole and half texels of hard art are exact.
            (128.5 + (square.sqrt() / reach * 128.0).copysign(alpha - HALF)) as u8
        };
        places.zip(squares).map(encode).collect()
    };
    Some((0..levels).map(measure).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_measures_to_the_same_hair() {
        let texels = (0..64 * 64).map(|index| [0, 0, 0, if index % 64 == 20 { 255 } else { 0 }]).collect();
        let levels = build(&Level { size: [64; 2], texels }, 4).unwrap();
        for (level, bytes) in levels.iter().enumerate() {
            let (unit, across) = ((1 << level) as f32, (64 >> level) + 2);
            for column in 0..across {
                let expected = 0.5 - ((column as f32 - 0.5) * unit - 20.5).abs();
                let found = (f32::from(bytes[across / 2 * across + column]) - 128.0) / 128.0 * RANGE * unit;
                assert!(
                    (found - expected.max(-RANGE * unit)).abs() <= unit / 16.0,
                    "level {level}: {found} for {expected}"
                );
            }
        }
    }
}
