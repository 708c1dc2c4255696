//! Covered art still casts its line wherever that would show.

use ash_outline::{Blend, Color, Occlusion, Outline};

use crate::{art::*, figure::*, reference::check};

/// A disc of radius 14 round (48, 48), behind one of radius 20 with a 2 px line.
fn eclipsed(line: Outline) -> [Figure; 2] {
    [
        sprite(&disc(14, GREEN), 34.0, 34.0).alone(line),
        sprite(&disc(20, BLUE), 28.0, 28.0).alone(distance(2.0, WHITE)),
    ]
}

#[test]
fn a_wide_line_shows_past_a_narrow_one_in_front() {
    let picture = check(&canvas([96, 96], BLACK), &eclipsed(distance(14.0, RED)));
    assert_eq!([60, 68, 73, 78].map(|x| picture.pixel(x, 48)), [BLUE, WHITE, RED, BLACK]);
}

#[test]
fn covered_art_casts_its_shadow() {
    let shadow = with(distance(2.0, RED), |line| line.offset = [25.0, 0.0]);
    let picture = check(&canvas([96, 96], BLACK), &eclipsed(shadow));
    assert_eq!([60, 68, 80, 92].map(|x| picture.pixel(x, 48)), [BLUE, WHITE, RED, BLACK]);
}

#[test]
fn random_heaps_match_brute_force_on_every_pixel() {
    for seed in 0..12 {
        let random = &mut fastrand::Rng::with_seed(300 + seed);
        let mut figures = random_figures(random, [24, 24], distance);
        for figure in &mut figures {
            let to_middle = glam::Affine2::from_translation([40.0; 2].into());
            figure.sprites.iter_mut().for_each(|sprite| sprite.place = to_middle * sprite.place);
            if let Some(line) = figure.character.outline.as_mut().filter(|_| random.u8(..3) == 0) {
                line.offset = [random.i32(4..14) as f32, random.i32(-12..13) as f32];
            }
        }
        check(&canvas([112, 104], [60, 90, 120, 255]), &figures);
    }
}

#[test]
fn x_ray_shows_flat_art_through_any_cover_that_does_not_block_it() {
    let blends = [Blend::Alpha, Blend::Opaque];
    let cases =
        blends.into_iter().flat_map(|blend| [Occlusion::Depth, Occlusion::Source].map(|it| (blend, it)));
    for ((blend, occlusion), is_outlined) in cases.flat_map(|case| [(case, false), (case, true)]) {
        let mut line = with(distance(6.0, RED), |line| line.occlusion = occlusion);
        (line.hidden_color, line.hidden_fill) = (Some(Color::srgb8(GREEN)), Some(Color::srgb8(YELLOW)));
        let mut wall = sprite(&block([40, 88], GREY), 48.0, 4.0).at_z(-1.0).blended(blend).scenery();
        wall.character.outline = is_outlined.then(|| distance(2.0, BLACK));
        for (blocks_xray, [fill, ring]) in [(false, [YELLOW, GREEN]), (true, [GREY; 2])] {
            wall.character.blocks_xray = blocks_xray;
            let picture = draw(
                &canvas([96, 96], WHITE),
                &[sprite(&disc(20, BLUE), 28.0, 28.0).alone(line), wall.clone()],
            );
            assert_eq!(
                [18, 24, 36, 60, 71, 78].map(|x| picture.pixel(x, 48)),
                [WHITE, RED, BLUE, fill, ring, GREY],
                "{blend:?}, {occlusion:?}, outlined {is_outlined}, blocks {blocks_xray}; see {}",
                save(&[&picture])
            );
        }
    }
}
