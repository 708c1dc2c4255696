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
