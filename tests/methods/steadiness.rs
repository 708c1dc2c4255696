//! A line holds still as its art slides by twentieths of a pixel.

use std::{f32::consts::TAU, rc::Rc};

use ash_outline::standalone::Screenshot;
use glam::{Affine2, Vec2};

use crate::{art::*, figure::*};

const WIDTH: f32 = 4.0;
/// A quarter of 255 is 63.75, and both alphas are rounded.
const QUARTER: u8 = 64;

/// The line is filled and the background clear, so that a pixel's alpha is the line's.
fn slide(art: &Rc<Art>, scale: f32, turn: f32, direction: Vec2) -> Vec<Screenshot> {
    let frames = (0..=20).map(|step| {
        let middle = Vec2::splat(40.0) + direction * step as f32 / 20.0;
        let mut part = sprite(art, middle.x, middle.y).turned(turn).scaled(scale, scale);
        part.place *= Affine2::from_translation(-Vec2::from(art.size.map(|side| side as f32)) / 2.0);
        draw(&canvas([80, 80], CLEAR), &[part.alone(with(distance(WIDTH, RED), |line| line.fill = true))])
    });
    frames.collect()
}

fn largest_jump(what: &str, frames: &[Screenshot]) -> u8 {
    let jumps = frames.windows(2).zip(1..).flat_map(|(pair, step)| {
        located(&pair[0]).zip(pair[1].pixels()).map(move |((at, a), b)| (a[3].abs_diff(b[3]), at, step))
    });
    let (jump, centre, step) = jumps.max_by_key(|jump| jump.0).unwrap();
    println!("{what}: largest jump {:.2}, at {centre} in step {step}", f32::from(jump) / 255.0);
    jump
}

#[track_caller]
fn assert_steady(name: &str, art: &Rc<Art>) {
    let diagonal = Vec2::new(0.6, 0.8);
    let cases = [(1.0, 0.0, Vec2::X), (1.0, 0.3, diagonal), (0.6, 1.0, Vec2::Y), (1.4, 2.0, diagonal)];
    let jumps = cases.map(|(scale, turn, direction)| {
        largest_jump(&format!("{name}, scale {scale}, turn {turn}"), &slide(art, scale, turn, direction))
    });
    assert!(jumps.iter().all(|jump| (1..=QUARTER).contains(jump)), "{jumps:?} of 255");
}

#[test]
fn round_a_disc() {
    assert_steady("disc", &with_margin(&disc(20, BLUE), 2));
}

#[test]
fn round_a_disc_that_touches_its_quad() {
    assert_steady("cropped disc", &disc(20, BLUE));
}

#[test]
fn round_the_tips_of_a_star() {
    let covers = |point: Vec2| {
        let from_middle = point - 24.0;
        let from_tip = ((from_middle.to_angle() / TAU * 5.0).rem_euclid(1.0) - 0.5).abs() * TAU / 5.0;
        let (tip, notch) = (Vec2::X * 22.0, Vec2::from_angle(TAU / 10.0) * 8.4);
        (notch - tip).perp_dot(Vec2::from_angle(from_tip) * from_middle.length() - tip) > 0.0
    };
    let star = paint([48, 48], |x, y| {
        let points =
            (0..64).map(|it| Vec2::new((x * 8 + it % 8) as f32 + 0.5, (y * 8 + it / 8) as f32 + 0.5) / 8.0);
        [0, 0, 255, (points.filter(|&point| covers(point)).count() * 255 / 64) as u8]
    });
    assert_steady("star", &star);
}

/// An upright, opaque hair, 40 px long at this scale, off the middle of its picture.
fn whisker(texels: u32, scale: f32) -> Rc<Art> {
    let (side, length) = ((48.0 / scale) as u32, (40.0 / scale) as u32);
    let [left, top] = [side / 2 + 1, (side - length) / 2];
    paint([side; 2], |x, y| {
        if (left..left + texels).contains(&x) && (top..top + length).contains(&y) { BLUE } else { CLEAR }
    })
}

/// So many texels wide, at a scale and a turn.
const WHISKERS: [(u32, f32, f32); 6] =
    [(1, 0.9, 0.0), (1, 0.6, 0.0), (1, 0.7, 0.05), (2, 0.3, 0.0), (2, 0.4, 0.8), (4, 0.16, 1.57)];

fn slide_whisker((texels, scale, turn): (u32, f32, f32)) -> (String, Vec<Screenshot>) {
    let what = format!("whisker of {texels} texels, scale {scale}, turn {turn}");
    (what, slide(&whisker(texels, scale), scale, turn, Vec2::from_angle(turn)))
}

#[test]
fn a_whisker_keeps_its_line_down_to_six_tenths_of_a_pixel() {
    let strays = WHISKERS.map(|case| {
        let (what, frames) = slide_whisker(case);
        let area =
            |frame: &Screenshot| frame.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>();
        let areas: Vec<_> = frames.iter().map(area).collect();
        let mean = areas.iter().sum::<f32>() / areas.len() as f32;
        let capsule = 40.0 * (2.0 * WIDTH + case.0 as f32 * case.1) + TAU / 2.0 * WIDTH * WIDTH;
        let stray = areas.iter().map(|area| (area / mean - 1.0).abs()).fold(0.0, f32::max);
        println!("{what}: {:.2} of a capsule's area, straying by {stray:.2}", mean / capsule);
        stray.max((mean / capsule - 1.0).abs())
    });
    assert!(strays.iter().all(|&stray| stray <= 0.15), "{strays:?}");
}

#[test]
fn round_a_whisker() {
    let jumps = WHISKERS.map(slide_whisker).map(|(what, frames)| largest_jump(&what, &frames));
    assert!(jumps.iter().all(|jump| (1..=QUARTER).contains(jump)), "{jumps:?} of 255");
}

#[test]
fn a_thinner_whiskers_line_may_weaken_but_does_not_blink() {
    let thinner = [(1, 0.5, 0.0), (1, 0.4, 0.05), (2, 0.22, 0.0), (1, 0.25, 0.8)];
    let jumps = thinner.map(slide_whisker).map(|(what, frames)| largest_jump(&what, &frames));
    assert!(jumps.iter().all(|&jump| jump <= QUARTER), "{jumps:?} of 255");
}

#[test]
fn a_line_from_a_field_is_the_same_wherever_that_lies_in_the_atlas() {
    let (random, settings) = (&mut fastrand::Rng::with_seed(1), canvas([320, 320], GREY));
    let blobs = (0..36).map(|index| {
        let [x, y] = [index % 6, index / 6].map(|cell| 20.0 + 50.0 * cell as f32 + random.f32());
        sprite(&with_margin(&blob(random), 1), x, y)
            .turned(random.f32())
            .alone(distance(3.0, WHITE))
            .without_art()
    });
    let blobs: Vec<_> = blobs.collect();
    let first = draw(&settings, &blobs);
    assert!(count(&first, WHITE) > 3000);
    for side in [150, 333, 700, 1001] {
        let out_of_sight = sprite(&block([side; 2], RED), -2000.0, 0.0).scenery();
        assert_alike(&draw(&settings, &[&blobs[..], &[out_of_sight]].concat()), &first, 0);
    }
}
