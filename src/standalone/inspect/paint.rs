//! Turns depths, stencil values and line ids into colours that can be told apart.

const NOTHING: [u8; 4] = [0, 0, 0, 255];
const FARTHEST_GREY: f32 = 64.0;
const EMPTY_ID: u32 = 0xffff;

type Word = [u8; 4];

/// Steps round the hue circle by the golden angle, so that neighbouring numbers differ most.
fn bright_color(number: u32) -> [u8; 4] {
    let hue = (number as f32 * 0.618_034).fract() * 6.0;
    let [r, g, b] = [0.0, 4.0, 2.0].map(|shift: f32| {
        let pure = (((hue + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (80.0 + 175.0 * pure) as u8
    });
    [r, g, b, 255]
}

pub(super) fn depth(words: &mut [Word]) {
    let drawn = words.iter().map(|word| f32::from_ne_bytes(*word)).filter(|depth| *depth < 1.0);
    let (near, far) = drawn.fold((1.0_f32, 0.0_f32), |(near, far), depth| (near.min(depth), far.max(depth)));
    for word in words {
        let depth = f32::from_ne_bytes(*word);
        let share = (depth - near) / (far - near).max(f32::MIN_POSITIVE);
        let grey = (255.0 - share * (255.0 - FARTHEST_GREY)) as u8;
        *word = if depth < 1.0 { [grey, grey, grey, 255] } else { NOTHING };
    }
}

pub(super) fn stencil(words: &mut [Word]) {
    for word in words {
        let value = u32::from_ne_bytes(*word);
        *word = if value == 0 { NOTHING } else { bright_color(value) };
    }
}

pub(super) fn mask(words: &mut [Word]) {
    for word in words {
        let id = (f32::from_ne_bytes(*word) * 65_536.0) as u32;
        *word = if id >= EMPTY_ID { NOTHING } else { bright_color(id) };
    }
}
