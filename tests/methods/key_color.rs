//! The key-colour method, against its rule applied to the same frame without it.

use ash_outline::{
    Color, Encoding, KeyColor,
    standalone::{Screenshot, Settings},
};
use glam::{IVec2, Vec3};

use crate::{art::*, figure::*};

/// What the rule allows at each pixel: two answers where a colour is within rounding of the bias.
fn allowed(plain: &Screenshot, rule: &KeyColor, size: i32) -> Vec<[Rgba; 2]> {
    let last = IVec2::from(plain.size().map(|side| side as i32 - 1));
    let rgb = |pixel: Rgba| Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel]) / 255.0));
    let answers = located(plain).map(|(centre, own)| {
        [0.97, 1.03].map(|doubt| {
            let is_background = |pixel: Rgba| match rule.key {
                Some(key) => rgb(pixel).distance(rgb(key.to_srgb8())) < rule.bias * doubt,
                None => f32::from(pixel[3]) / 255.0 < rule.bias,
            };
            let neighbours = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| {
                let [x, y] = (centre.as_ivec2() + step * size).clamp(IVec2::ZERO, last).as_uvec2().into();
                plain.pixel(x, y)
            });
            match neighbours.into_iter().filter(|&pixel| is_background(pixel)).count() {
                1..=3 => rule.color.to_srgb8(),
                _ if rule.transparent && is_background(own) => CLEAR,
                _ => own,
            }
        })
    });
    answers.collect()
}

#[track_caller]
pub fn check_key(settings: &Settings, rule: KeyColor, figures: &[Figure]) -> Screenshot {
    let plain = draw(settings, figures);
    let picture = draw(&with(*settings, |settings| settings.key_color = Some(rule)), figures);
    let allowed = allowed(&plain, &rule, (rule.size * settings.scale).round() as i32);
    let first_wrong = |picture| {
        located(picture)
            .zip(&allowed)
            .find(|((_, pixel), answers)| answers.iter().all(|&answer| difference(*pixel, answer) > 0))
    };
    assert_eq!(first_wrong(&picture), None);
    assert!(first_wrong(&plain).is_some(), "the check passes without any line");
    picture
}

pub fn keyed(key: Rgba, color: Rgba) -> KeyColor {
    KeyColor::new(Some(Color::srgb8(key)), Color::srgb8(color))
}

#[test]
fn random_scenes_follow_the_rule_on_every_pixel() {
    for seed in 0..16 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let background =
            [[random.u8(..), random.u8(..), random.u8(..), 255], BLACK, WHITE][seed as usize % 3];
        let mut rule = keyed(background, [random.u8(..), random.u8(..), random.u8(..), 255]);
        (rule.size, rule.bias, rule.transparent) =
            (random.u8(1..7).into(), [0.01, 0.1, 0.3][random.usize(..3)], random.bool());
        let mut settings = canvas([112, 96], background);
        settings.encoding = if seed % 2 == 0 { Encoding::Gamma } else { Encoding::Linear };
        settings.samples = if seed % 5 == 4 { 4 } else { 1 };
        check_key(
            &settings,
            rule,
            &random_figures(random, [112, 96], if seed < 8 { stencil } else { distance }),
        );
    }
}

#[test]
fn without_a_key_the_background_is_where_there_is_no_alpha() {
    let figures = [sprite(&block([20, 20], BLACK), 10.0, 10.0).scenery()];
    let picture = check_key(&canvas([40, 40], CLEAR), KeyColor::new(None, Color::WHITE), &figures);
    assert_eq!([8, 9, 10, 11].map(|x| picture.pixel(x, 20)), [CLEAR, WHITE, WHITE, BLACK]);
}
