//! Several lines on one character, and lines without their art.

use ash_outline::{Encoding, Outline, Side};
use fastrand::Rng;

use crate::{art::*, figure::*, reference::check};

const SIZE: [u32; 2] = [112, 96];
const GROUND: Rgba = [60, 90, 120, 255];

fn random_line(random: &mut Rng) -> Outline {
    let color = [random.u8(..), random.u8(..), random.u8(..), if random.u8(..3) == 0 { 140 } else { 255 }];
    with(distance(2.0 + random.f32() * 10.0, color), |line| match random.u8(..6) {
        0 => line.gap = 1.0 + random.f32() * 5.0,
        1 => line.softness = 1.0,
        2 => line.offset = [random.i32(1..7) as f32, random.i32(-6..7) as f32],
        _ => {}
    })
}

#[test]
fn a_sticker_has_two_lines_and_a_shadow() {
    let mut sticker = sprite(&disc(20, BLUE), 28.0, 28.0).alone(distance(4.0, WHITE));
    sticker.stacked =
        vec![distance(7.0, BLACK), with(distance(7.0, [0, 0, 0, 102]), |line| line.offset = [5.0; 2])];
    let picture = check(&with(canvas([96, 96], GREEN), |it| it.encoding = Encoding::Gamma), &[sticker]);
    assert_eq!(
        [19, 22, 26, 48, 70, 73].map(|x| picture.pixel(x, 48)),
        [GREEN, BLACK, WHITE, BLUE, WHITE, BLACK]
    );
    assert_near(picture.pixel(77, 50), [0, 153, 0, 255]);
}

#[test]
fn a_stack_may_have_a_line_on_the_art_and_another_round_it() {
    let inside = with(distance(4.0, RED), |line| line.side = Side::Inside);
    for [first, second] in [[inside, distance(5.0, WHITE)], [distance(5.0, WHITE), inside]] {
        let figure = with(sprite(&disc(20, BLUE), 28.0, 28.0).alone(first), |it| it.stacked = vec![second]);
        let picture = check(&canvas([96, 96], BLACK), &[figure]);
        assert_eq!([60, 66, 70, 75].map(|x| picture.pixel(x, 48)), [BLUE, RED, WHITE, BLACK]);
    }
}

#[test]
fn random_stacks_match_brute_force_on_every_pixel() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(100 + seed);
        let mut figures = random_figures(random, SIZE, distance);
        // One has all four lines, or two have two each.
        figures.truncate(if seed % 2 == 0 { 1 } else { 3 });
        for figure in figures.iter_mut().filter(|figure| figure.character.outline.is_some()) {
            figure.character.outline = Some(random_line(random));
            figure.stacked = (0..[3, 1][seed as usize % 2]).map(|_| random_line(random)).collect();
        }
        check(&canvas(SIZE, GROUND), &figures);
    }
}

#[test]
fn a_stack_takes_one_mask() {
    let plain = sprite(&disc(20, BLUE), 28.0, 28.0).alone(distance(2.0, WHITE));
    let stacked =
        with(plain.clone(), |it| it.stacked = [4.0, 6.0, 8.0].map(|width| distance(width, RED)).into());
    let [plain, stacked] = [plain, stacked].map(|figure| {
        let timings = crate::timing::timed(&canvas([96, 96], BLACK), &[figure]);
        let masks = timings.passes().iter().filter(|timing| timing.pass == ash_outline::Pass::DistanceMask);
        masks.map(|timing| timing.draws).sum::<u32>()
    });
    assert!(plain > 0 && stacked == plain, "{plain} and {stacked} draws");
}

#[test]
fn a_line_without_art_ends_smoothly_at_the_silhouette() {
    let figures =
        [sprite(&with_margin(&disc(20, BLUE), 2), 26.3, 26.6).alone(distance(6.0, WHITE)).without_art()];
    let picture = check(&with(canvas([96, 96], BLACK), |it| it.encoding = Encoding::Gamma), &figures);
    let errors = located(&picture).filter_map(|(centre, pixel)| {
        let outside = centre.distance([48.3, 48.6].into()) - 20.0;
        (outside.abs() < 0.5).then(|| (f32::from(pixel[0]) / 255.0 - (outside + 0.5)).abs())
    });
    let errors: Vec<_> = errors.collect();
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    println!("line without art: mean error of the inner rim {mean:.3} px");
    assert!(mean <= 0.1);
}

#[test]
fn a_character_without_art_hides_nothing_in_random_scenes() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(200 + seed);
        let mut figures = random_figures(random, SIZE, distance);
        for (index, figure) in figures.iter_mut().enumerate() {
            figure.character.art = index != 4 && random.bool();
        }
        check(&canvas(SIZE, GROUND), &figures);
    }
}

#[test]
fn overlapping_parts_without_art_have_one_line_by_both_methods() {
    for line in [distance, stencil] {
        let behind = sprite(&block([40, 6], GREEN), 12.0, 28.0).at_z(1.0).scenery();
        let parts = [10.0, 26.0].map(|x| sprite(&block([28, 30], BLUE), x, 16.0));
        let picture = draw(&canvas([64, 64], BLACK), &[behind, figure(line(4.0, RED), parts).without_art()]);
        assert_eq!([8, 56].map(|x| picture.pixel(x, 22)), [RED; 2]);
        assert!(
            (12..52).all(|x| [22, 30].map(|y| picture.pixel(x, y)) == [BLACK, GREEN]),
            "see {}",
            save(&[&picture])
        );
    }
}
