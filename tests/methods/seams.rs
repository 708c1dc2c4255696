//! No background shows between the art and its line.

use ash_outline::{Blend, Occlusion};
use glam::{Affine2, Vec2};

use crate::{art::*, figure::*};

/// Black discs with black lines, on green. Each is about 80 px across, from more or fewer texels.
fn assert_no_green(occlusion: Occlusion) {
    let random = &mut fastrand::Rng::with_seed(6);
    for (case, radius) in [5_u32, 10, 20, 40, 120].into_iter().flat_map(|radius| [radius; 4]).enumerate() {
        let (scale, margin) = ((36.0 + random.f32() * 8.0) / radius as f32, 2 * random.u32(..2));
        let middle = Vec2::new(random.f32(), random.f32()) + 60.0;
        let mut part = sprite(&with_margin(&disc(radius, BLACK), margin), middle.x, middle.y);
        part = part.turned(random.f32() * 6.3).scaled(scale, scale);
        part.place *= Affine2::from_translation(-Vec2::splat((radius + margin) as f32));
        part.blend = if case % 4 == 2 { Blend::Masked(0.5) } else { Blend::Alpha };
        let settings = with(canvas([120, 120], GREEN), |it| it.samples = [1, 4][case % 2]);
        let picture =
            draw(&settings, &[part.alone(with(distance(5.0, BLACK), |line| line.occlusion = occlusion))]);
        let within =
            located(&picture).filter(|(centre, _)| centre.distance(middle) < radius as f32 * scale + 2.0);
        let (centre, worst) = within.max_by_key(|(_, pixel)| pixel[1]).unwrap();
        assert!(
            worst[1] <= 8,
            "case {case}, scale {scale}: {worst:?} at {centre}; see {}",
            save(&[&picture])
        );
    }
}

#[test]
fn at_any_scale_and_sample_count_by_depth() {
    assert_no_green(Occlusion::Depth);
}

#[test]
fn at_any_scale_and_sample_count_by_source() {
    assert_no_green(Occlusion::Source);
}

#[test]
fn at_any_scale_and_sample_count_without_occlusion() {
    assert_no_green(Occlusion::None);
}

#[test]
fn between_turned_tiles_that_nearly_abut() {
    let random = &mut fastrand::Rng::with_seed(7);
    for case in 0..12 {
        let (slit, turn) =
            (random.f32() * 1.5, Affine2::from_angle_translation(random.f32(), Vec2::splat(40.0)));
        let tiles = [-20.0 - slit, 0.0].map(|x| {
            let tile = sprite(&block([20, 40], BLACK), x, -20.0)
                .blended([Blend::Alpha, Blend::Opaque][case / 2 % 2]);
            Sprite { place: turn * tile.place, ..tile }
        });
        let settings = with(canvas([80, 80], GREEN), |it| it.samples = [4, 1][case % 2]);
        let picture = draw(&settings, &[figure(distance(5.0, BLACK), tiles)]);
        for (centre, pixel) in located(&picture) {
            let is_within = turn.inverse().transform_point2(centre).abs().max_element() < 22.0;
            assert!(
                !is_within || pixel[1] <= 8,
                "case {case}: {pixel:?} at {centre}; see {}",
                save(&[&picture])
            );
        }
    }
}

/// Blue, 40 by 60, and fading out over its last `ramp` columns.
fn fading_out(ramp: f32) -> std::rc::Rc<Art> {
    paint([40, 60], |x, _| [0, 0, 255, ((39.5 - x as f32) / ramp * 255.0).min(255.0) as u8])
}

#[test]
fn no_line_shows_where_two_parts_meet_softly_or_cross_fade() {
    // In the second, neither part reaches the cutoff in the middle, but together they do.
    for (ramp, overlap) in [(12.0, 12.0), (16.0, 13.0)] {
        let halves = [
            sprite(&fading_out(ramp), 20.0, 18.0),
            sprite(&fading_out(ramp), 100.0 - overlap, 18.0).scaled(-1.0, 1.0),
        ];
        let picture = draw(&canvas([128, 96], BLACK), &[figure(distance(6.0, RED), halves)]);
        let inside = located(&picture)
            .filter(|(centre, _)| (centre - Vec2::new(54.0, 48.0)).abs().max_element() < 18.0);
        for (centre, pixel) in inside {
            assert!(pixel[0] == 0 && pixel[2] > 128, "{pixel:?} at {centre}; see {}", save(&[&picture]));
        }
        assert!((20..86).all(|x| picture.pixel(x, 14) == RED), "see {}", save(&[&picture]));
    }
}
