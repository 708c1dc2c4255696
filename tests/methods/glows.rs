//! Many translucent lines on one pixel.

use ash_outline::{Encoding, standalone::Screenshot};
use glam::Vec2;

use crate::{art::*, figure::*, reference::check};

const SIZE: [u32; 2] = [144, 120];
const RADIUS: f32 = 6.0;
const WIDTH: f32 = 40.0;

fn glowing(centre: Vec2, color: Rgba) -> Figure {
    let art = with_margin(&disc(RADIUS as u32, BLUE), 2);
    sprite(&art, centre.x - RADIUS - 2.0, centre.y - RADIUS - 2.0)
        .alone(with(distance(WIDTH, color), |it| it.softness = 1.0))
}

fn scattered(random: &mut fastrand::Rng, count: usize, spread: f32) -> Vec<Vec2> {
    (0..count)
        .map(|_| Vec2::new(72.0, 60.0) + (Vec2::new(random.f32(), random.f32()) - 0.5) * spread)
        .collect()
}

#[test]
fn four_glows_of_any_colours_all_blend() {
    for seed in 0..4 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let colors = [RED, GREEN, YELLOW, WHITE].map(|[red, green, blue, _]| [red, green, blue, 150]);
        let mut figures: Vec<_> =
            scattered(random, 4, 50.0).into_iter().zip(colors).map(|(at, it)| glowing(at, it)).collect();
        // Only two lines on a pixel sort exactly among art, as the manual states.
        figures.iter_mut().for_each(|figure| figure.character.art = false);
        check(&with(canvas(SIZE, BLACK), |it| it.encoding = Encoding::Gamma), &figures);
    }
}

fn reds(picture: &Screenshot) -> Vec<f32> {
    picture.pixels().iter().map(|pixel| f32::from(pixel[0])).collect()
}

#[test]
fn a_crowd_of_glows_is_their_smooth_sum() {
    let settings = with(canvas(SIZE, BLACK), |it| it.encoding = Encoding::Gamma);
    for (seed, count, alpha) in [(0, 6, 255), (1, 12, 255), (2, 12, 90), (3, 30, 40)] {
        let centres = scattered(&mut fastrand::Rng::with_seed(seed), count, 100.0);
        let figures: Vec<_> = centres.iter().map(|&centre| glowing(centre, [255, 255, 255, alpha])).collect();
        let picture = draw(&settings, &figures);
        // In one colour the order does not matter: each glow lets through a share of what is behind it.
        let mut sum = vec![0.0; picture.pixels().len()];
        for alone in figures.chunks(1).map(|figure| reds(&draw(&settings, figure))) {
            sum.iter_mut().zip(alone).for_each(|(sum, glow)| *sum += glow * (1.0 - *sum / 255.0));
        }
        let errors: Vec<_> = reds(&picture).into_iter().zip(sum).map(|(found, sum)| found - sum).collect();
        let (row, mut worst, mut crease) = (SIZE[0] as usize, 0.0_f32, (0.0, Vec2::ZERO));
        for (index, (at, _)) in located(&picture).enumerate().skip(row).take(errors.len() - 2 * row) {
            if at.x > 1.0
                && at.x < row as f32 - 1.0
                && centres.iter().all(|it| it.distance(at) > RADIUS + 3.0)
            {
                worst = worst.max(errors[index].abs());
                for step in [1, row] {
                    let bend = (errors[index - step] - 2.0 * errors[index] + errors[index + step]).abs();
                    crease = if bend > crease.0 { (bend, at) } else { crease };
                }
            }
        }
        println!(
            "{count} glows of alpha {alpha}: off the sum by {worst:.1} of 255, and by {:.1} in curvature",
            crease.0
        );
        // An error of two steps of rounding, each way in turn, bends by 8.
        assert!(crease.0 <= 8.0 && worst <= 26.0, "at {}; see {}", crease.1, save(&[&picture]));
    }
}

#[test]
fn a_thousand_sparks_make_one_glow_without_holes() {
    let (random, spark) = (&mut fastrand::Rng::with_seed(3), disc(3, YELLOW));
    let sparks = (0..1000).map(|_| {
        let glow = with(distance(40.0, YELLOW), |line| line.softness = 1.0);
        sprite(&spark, 50.0 + random.f32() * 60.0, 45.0 + random.f32() * 40.0).alone(glow)
    });
    let picture = draw(&canvas([160, 128], BLUE), &Vec::from_iter(sparks));
    for (centre, pixel) in located(&picture) {
        let is_among_them = (50.0..115.0).contains(&centre.x) && (45.0..90.0).contains(&centre.y);
        assert!(
            !is_among_them || difference(pixel, YELLOW) <= 8,
            "{pixel:?} at {centre}; see {}",
            save(&[&picture])
        );
    }
}
