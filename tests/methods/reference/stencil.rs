//! The stencil method's rule.

use glam::Vec2;

use crate::figure::Sprite;

const TAPS: [[f32; 2]; 9] = [
    [0.0, 0.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, 1.0],
    [0.0, -1.0],
    [0.7, 0.7],
    [-0.7, 0.7],
    [0.7, -0.7],
    [-0.7, -0.7],
];

pub fn marks(sprite: &Sprite, centre: Vec2, width: f32, doubt: f32) -> bool {
    let (slack, rounding) = (doubt * 0.03, doubt * 0.01);
    let sum: f32 = TAPS.iter().map(|&tap| sprite.alpha(centre + Vec2::from(tap) * width, slack)).sum();
    sprite.alpha(centre, -slack) <= 0.5 + rounding && sum * sprite.tint.alpha() >= 0.02 - rounding
}
