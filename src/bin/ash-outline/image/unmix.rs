//! Takes the background out of a keyed picture's edge. Smoothing and compression mix the two there, and left opaque
//! the mix would be a fringe between art and line.

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec3};

use super::layout::Pixel;

/// How many pixels into the art the background can reach.
const DEPTH: i32 = 2;
/// How far from the straight way between art and background a mix may lie, as a share of that way. JPEG blurs
/// colour more than brightness, which bends it.
const STRAY: f32 = 0.2;
/// With more art in it than this, a pixel is left as it is.
const PURE: f32 = 0.9;
/// The most pixels in a speck of noise.
const SPECK: usize = 4;
/// With less art in it than this, a pixel is the ripple that compression leaves beside an edge.
const RIPPLE: u8 = 50;

struct Keyed<'a> {
    pixels: &'a [Pixel],
    size: IVec2,
    key: Pixel,
    /// How far from the key art begins.
    tolerance: f32,
    is_background: Vec<bool>,
}

fn color([r, g, b, _]: Pixel) -> Vec3 {
    Vec3::from([r, g, b].map(f32::from))
}

impl Keyed<'_> {
    fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        self.within(DEPTH, index)
    }

    fn within(&self, reach: i32, index: usize) -> impl Iterator<Item = usize> {
        let width = self.size.x;
        let centre = IVec2::new(index as i32 % width, index as i32 / width);
        let (low, high) = ((centre - reach).max(IVec2::ZERO), (centre + reach).min(self.size - 1));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * width + x) as usize))
    }

    fn is_art(&self, index: usize) -> bool {
        !self.is_background[index] && self.pixels[index][3] == u8::MAX
    }

    fn off_key(&self, index: usize) -> Vec3 {
        color(self.pixels[index]) - color(self.key)
    }

    /// A speck that is only just past the tolerance, alone in the background.
    fn is_noise(&self, index: usize) -> bool {
        let art = self.around(index).filter(|&near| !self.is_background[near]).count();
        self.off_key(index).length() < 2.0 * self.tolerance && art <= SPECK
    }

    fn unmixed(&self, index: usize) -> Option<(usize, Pixel)> {
        self.around(index).find(|&near| self.is_background[near])?;
        if self.is_noise(index) {
            return Some((index, [0; 4]));
        }
        let own = self.off_key(index);
        let shares = self.around(index).filter(|&near| self.is_art(near)).filter_map(|near| {
            let way = self.off_key(near);
            let share = own.dot(way) / way.length_squared();
            (own.distance(way * share.max(0.0)) <= STRAY * way.length()).then_some((near, way, share))
        });
        // The purest art nearby is that which lies farthest from the background.
        let (art, _, share) = shares.max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
        let [r, g, b, _] = self.pixels[art];
        // Farther in no line lies behind the art, so alpha there would be a hole.
        let is_inner = share >= 0.5 && !self.within(1, index).any(|near| self.is_background[near]);
        let alpha = if is_inner { u8::MAX } else { (share * 255.0).round() as u8 };
        (share < PURE).then_some((index, [r, g, b, alpha]))
    }

    fn edge(&self) -> HashMap<usize, Pixel> {
        (0..self.pixels.len())
            .filter(|&index| self.is_art(index))
            .filter_map(|index| self.unmixed(index))
            .collect()
    }
}

/// Each mixed pixel by its index, as the art's colour with its share for alpha. What is nearer to `key` than
/// `tolerance` is background.
pub fn edge(pixels: &[Pixel], size: [u32; 2], key: Pixel, tolerance: f32) -> HashMap<usize, Pixel> {
    let is_background = pixels.iter().map(|&pixel| color(pixel).distance(color(key)) < tolerance).collect();
    let mut keyed = Keyed { pixels, size: UVec2::from(size).as_ivec2(), key, tolerance, is_background };
    // The true edge lies beyond the ripples, so it is measured again without them.
    let mut mixed = keyed.edge();
    mixed.retain(|_, pixel| pixel[3] < RIPPLE);
    mixed.keys().for_each(|&index| keyed.is_background[index] = true);
    mixed.extend(keyed.edge());
    mixed
}
