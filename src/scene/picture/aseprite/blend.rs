//! The blend modes of layers, as the W3C's "Compositing and Blending" defines them, on encoded values.

use aseprite_loader::binary::blend_mode::BlendMode;
use glam::Vec3;

pub(super) type Pixel = [u8; 4];

/// The product of two shares of 255.
pub(super) fn times(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let tint = color - luminosity(color);
    let room = (wanted / -tint.min_element().min(-1e-6)).min((1.0 - wanted) / tint.max_element().max(1e-6));
    wanted + tint * room.min(1.0)
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    (color - color.min_element()) * wanted / saturation(color).max(1e-6)
}

fn hard_light(back: f32, front: f32) -> f32 {
    if front <= 0.5 { 2.0 * back * front } else { 1.0 - 2.0 * (1.0 - back) * (1.0 - front) }
}

fn soft_light(back: f32, front: f32) -> f32 {
    let lit = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    back + (2.0 * front - 1.0) * if front <= 0.5 { back * (1.0 - back) } else { lit - back }
}

fn mix(mode: BlendMode, back: Vec3, front: Vec3) -> Vec3 {
    let each =
        |rule: fn(f32, f32) -> f32| Vec3::from([0, 1, 2].map(|channel| rule(back[channel], front[channel])));
    let divide = |above: Vec3, below: Vec3| (above / below.max(Vec3::splat(1e-6))).min(Vec3::ONE);
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => front,
        BlendMode::Multiply => back * front,
        BlendMode::Screen => back + front - back * front,
        BlendMode::Overlay => each(|back, front| hard_light(front, back)),
        BlendMode::Darken => back.min(front),
        BlendMode::Lighten => back.max(front),
        BlendMode::ColorDodge => divide(back, 1.0 - front),
        BlendMode::ColorBurn => 1.0 - divide(1.0 - back, front),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => each(soft_light),
        BlendMode::Difference => (back - front).abs(),
        BlendMode::Exclusion => back + front - 2.0 * back * front,
        BlendMode::Hue => with_luminosity(with_saturation(front, saturation(back)), luminosity(back)),
        BlendMode::Saturation => with_luminosity(with_saturation(back, saturation(front)), luminosity(back)),
        BlendMode::Color => with_luminosity(front, luminosity(back)),
        BlendMode::Luminosity => with_luminosity(back, luminosity(front)),
        BlendMode::Addition => (back + front).min(Vec3::ONE),
        BlendMode::Subtract => (back - front).max(Vec3::ZERO),
        BlendMode::Divide => divide(back, front),
    }
}

pub(super) fn blend(mode: BlendMode, back: Pixel, mut front: Pixel, opacity: u8) -> Pixel {
    let share = times(front[3], opacity);
    if share == 0 {
        return back;
    }
    if mode != BlendMode::Normal {
        let [under, own] =
            [back, front].map(|pixel| Vec3::from([0, 1, 2].map(|i| f32::from(pixel[i]) / 255.0)));
        let mixed = own.lerp(mix(mode, under, own), f32::from(back[3]) / 255.0);
        front[..3].copy_from_slice(&mixed.to_array().map(|value| (value * 255.0).round() as u8));
    }
    // Whole numbers, cut toward the backdrop, give the values that Aseprite exports.
    let alpha = back[3] - times(back[3], share) + share;
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let [back, front] = [back[channel], front[channel]].map(i32::from);
        (back + (front - back) * i32::from(share) / i32::from(alpha)) as u8
    });
    [r, g, b, alpha]
}
