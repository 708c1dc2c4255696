//! The blend modes of layers, with Aseprite's own rounding. They are the W3C's "Compositing and Blending" on encoded
//! values, except where a comment says otherwise.

use aseprite_loader::binary::blend_mode::BlendMode;
use glam::DVec3;

pub(super) type Pixel = [u8; 4];

/// `value` times a share of 255.
fn scaled(value: i32, share: i32) -> i32 {
    let product = value * share + 128;
    (product + (product >> 8)) >> 8
}

/// The product of two shares of 255.
pub(super) fn times(a: u8, b: u8) -> u8 {
    scaled(a.into(), b.into()) as u8
}

fn quotient(above: i32, below: i32) -> i32 {
    match above {
        0 => 0,
        _ if above >= below => 255,
        _ => (above * 255 + below / 2) / below,
    }
}

fn screen(back: i32, front: i32) -> i32 {
    back + front - scaled(back, front)
}

fn hard_light(back: i32, front: i32) -> i32 {
    if front < 128 { scaled(back, 2 * front) } else { screen(back, 2 * front - 255) }
}

fn soft_light(back: i32, front: i32) -> i32 {
    let [back, front] = [back, front].map(|value| f64::from(value) / 255.0);
    let lit = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    let room = if front <= 0.5 { back * (1.0 - back) } else { lit - back };
    ((back + (2.0 * front - 1.0) * room) * 255.0).round() as i32
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(DVec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: DVec3) -> f64 {
    color.max_element() - color.min_element()
}

fn with_luminosity(color: DVec3, wanted: f64) -> DVec3 {
    let color = color + (wanted - luminosity(color));
    let grey = luminosity(color);
    match (color.min_element(), color.max_element()) {
        (least, _) if least < 0.0 => grey + (color - grey) * grey / (grey - least),
        (_, most) if most > 1.0 => grey + (color - grey) * (1.0 - grey) / (most - grey),
        _ => color,
    }
}

fn with_saturation(color: DVec3, wanted: f64) -> DVec3 {
    let spread = (color - color.min_element()) * wanted / saturation(color).max(f64::MIN_POSITIVE);
    // Where green ties for least, Aseprite's sort loses one of the two channels, which keeps its value.
    match color.y == color.min_element() {
        true if color.x == color.y => spread.with_x(color.x),
        true if color.z == color.y => spread.with_y(color.y),
        _ => spread,
    }
}

/// The colour that the mode makes of two opaque ones.
fn mix(mode: BlendMode, back: Pixel, front: Pixel) -> [u8; 3] {
    let each = |rule: fn(i32, i32) -> i32| [0, 1, 2].map(|i| rule(back[i].into(), front[i].into()) as u8);
    let whole = |rule: fn(DVec3, DVec3) -> DVec3| {
        let [back, front] = [back, front].map(|[r, g, b, _]| DVec3::from([r, g, b].map(f64::from)) / 255.0);
        (rule(back, front) * 255.0).to_array().map(|value| value as u8)
    };
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => each(|_, front| front),
        BlendMode::Multiply => each(scaled),
        BlendMode::Screen => each(screen),
        BlendMode::Overlay => each(|back, front| hard_light(front, back)),
        BlendMode::Darken => each(i32::min),
        BlendMode::Lighten => each(i32::max),
        BlendMode::ColorDodge => each(|back, front| quotient(back, 255 - front)),
        BlendMode::ColorBurn => each(|back, front| 255 - quotient(255 - back, front)),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => each(soft_light),
        BlendMode::Difference => each(|back, front| (back - front).abs()),
        BlendMode::Exclusion => each(|back, front| back + front - 2 * scaled(back, front)),
        BlendMode::Hue => {
            whole(|back, front| with_luminosity(with_saturation(front, saturation(back)), luminosity(back)))
        }
        BlendMode::Saturation => {
            whole(|back, front| with_luminosity(with_saturation(back, saturation(front)), luminosity(back)))
        }
        BlendMode::Color => whole(|back, front| with_luminosity(front, luminosity(back))),
        BlendMode::Luminosity => whole(|back, front| with_luminosity(back, luminosity(front))),
        BlendMode::Addition => each(|back, front| (back + front).min(255)),
        BlendMode::Subtract => each(|back, front| (back - front).max(0)),
        BlendMode::Divide => each(quotient),
    }
}

/// What Aseprite draws for a mode in a grey sprite.
pub(super) fn on_grey(mode: BlendMode) -> BlendMode {
    match mode {
        BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity => {
            BlendMode::Normal
        }
        BlendMode::Addition => BlendMode::Exclusion,
        _ => mode,
    }
}

pub(super) fn blend(mode: BlendMode, back: Pixel, front: Pixel, opacity: u8) -> Pixel {
    let share = times(front[3], opacity);
    if share == 0 {
        return back;
    }
    let alpha = back[3] - times(back[3], share) + share;
    let laid_over = |channel: usize, color: u8| {
        let [back, front] = [back[channel], color].map(i32::from);
        back + (front - back) * i32::from(share) / i32::from(alpha)
    };
    let mixed = (mode != BlendMode::Normal).then(|| mix(mode, back, front));
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let normal = laid_over(channel, front[channel]);
        let Some(mixed) = mixed.map(|mixed| laid_over(channel, mixed[channel])) else { return normal as u8 };
        // The W3C goes from normal toward the mode once, by the backdrop's alpha. Aseprite goes a second time.
        let toward = |from: i32, by: u8| from + scaled(mixed - from, by.into());
        toward(toward(normal, back[3]), times(back[3], share)) as u8
    });
    [r, g, b, alpha]
}
