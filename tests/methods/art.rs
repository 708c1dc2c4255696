//! Pictures made by formula.

use std::rc::Rc;

use glam::{UVec2, Vec2};

pub type Rgba = [u8; 4];

pub const RED: Rgba = [255, 0, 0, 255];
pub const GREEN: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];
pub const YELLOW: Rgba = [255, 255, 0, 255];
pub const WHITE: Rgba = [255; 4];
pub const GREY: Rgba = [128, 128, 128, 255];
pub const BLACK: Rgba = [0, 0, 0, 255];
pub const CLEAR: Rgba = [0; 4];

#[derive(Clone)]
pub struct Art {
    pub size: [u32; 2],
    pub texels: Vec<Rgba>,
    pub premultiplied: bool,
}

pub fn paint(size: [u32; 2], mut texel: impl FnMut(u32, u32) -> Rgba) -> Rc<Art> {
    let texels = (0..size[0] * size[1]).map(|index| texel(index % size[0], index / size[0])).collect();
    Rc::new(Art { size, texels, premultiplied: false })
}

/// An anti-aliased shape, from its signed distance.
pub fn shape(size: [u32; 2], color: Rgba, distance: impl Fn(Vec2) -> f32) -> Rc<Art> {
    paint(size, |x, y| {
        let coverage = (0.5 - distance(Vec2::new(x as f32, y as f32) + 0.5)).clamp(0.0, 1.0);
        [color[0], color[1], color[2], (coverage * f32::from(color[3])).round() as u8]
    })
}

/// It touches the sides of its picture.
pub fn disc(radius: u32, color: Rgba) -> Rc<Art> {
    shape([2 * radius; 2], color, |point| point.distance(Vec2::splat(radius as f32)) - radius as f32)
}

pub fn block(size: [u32; 2], color: Rgba) -> Rc<Art> {
    paint(size, |_, _| color)
}

/// The same picture with so many clear texels on every side.
pub fn with_margin(art: &Art, margin: u32) -> Rc<Art> {
    paint(art.size.map(|side| side + 2 * margin), |x, y| {
        let [x, y] = [x, y].map(|texel| texel.wrapping_sub(margin));
        if x < art.size[0] && y < art.size[1] { art.texels[(y * art.size[0] + x) as usize] } else { CLEAR }
    })
}

/// The least rectangle that holds all of its alpha.
pub fn trimmed(art: &Art) -> Rc<Art> {
    let width = art.size[0];
    let shown = (0..)
        .zip(&art.texels)
        .filter(|(_, texel)| texel[3] > 0)
        .map(|(it, _)| UVec2::new(it % width, it / width));
    let (low, high) = (shown.clone().fold(UVec2::MAX, UVec2::min), shown.fold(UVec2::MIN, UVec2::max));
    paint((high - low + 1).into(), |x, y| art.texels[((low.y + y) * width + low.x + x) as usize])
}

/// A few overlapping discs, which the picture's sides may cut, less one for a hole.
pub fn blob(random: &mut fastrand::Rng) -> Rc<Art> {
    let size = [random.u32(12..40), random.u32(12..40)];
    let mut circle = |least: f32| {
        (Vec2::new(random.f32() * size[0] as f32, random.f32() * size[1] as f32), least + random.f32() * 7.0)
    };
    let (discs, hole) = ([circle(5.0), circle(5.0), circle(5.0)], circle(2.0));
    shape(size, [random.u8(..), random.u8(..), random.u8(..), 255], |point| {
        let outside =
            discs.iter().map(|(centre, radius)| point.distance(*centre) - radius).fold(f32::MAX, f32::min);
        outside.max(hole.1 - point.distance(hole.0))
    })
}
