//! Passes, their draw calls and their timestamps.

use ash_outline::{Blend, FrameTimings, standalone::Settings};

use crate::{art::*, figure::*, key_color::keyed};

pub fn timed(settings: &Settings, figures: &[Figure]) -> FrameTimings {
    with_list(figures, |offscreen, list| {
        // The first frame uploads.
        offscreen.render(settings, list).unwrap();
        offscreen.render(settings, list).unwrap();
        offscreen.reports().last().unwrap().timings.clone()
    })
}

pub fn draws(timings: &FrameTimings) -> String {
    timings.passes().iter().map(|timing| format!("{} {}, ", timing.pass, timing.draws)).collect()
}

fn crowd(count: u32) -> Vec<Figure> {
    let random = &mut fastrand::Rng::with_seed(5);
    let images: Vec<_> = (0..200).map(|_| blob(random)).collect();
    let figures = (0..2 * count).map(|index| {
        let parts = [0; 3].map(|_| {
            sprite(&images[random.usize(..200)], random.f32() * 300.0, random.f32() * 200.0)
                .at_z(random.f32())
        });
        figure([stencil, distance][index as usize % 2](3.0, [random.u8(..), 0, 255, 255]), parts)
    });
    figures.chain([sprite(&block([9, 9], GREY), 5.0, 5.0).blended(Blend::Opaque).scenery()]).collect()
}

#[test]
fn all_three_methods_share_a_frame_at_one_draw_a_pass() {
    let settings = with(canvas([320, 240], BLACK), |settings| settings.key_color = Some(keyed(BLACK, WHITE)));
    for count in [1, 1000] {
        let timings = timed(&settings, &crowd(count));
        // Blended parts take two shaders: one for those behind a line, and one for the rest. So may a mask:
        // one for sprites with a distance field, and one for the rest.
        let expected = "clear 0, stencil-mark 1, opaque 1, stencil-outline 1, distance-mask N, distance-edges 1, \
                        distance-search 1, transparent-behind 1, distance-composite 1, transparent N, \
                        key-color-copy 1, key-color 1, ";
        let drawn = draws(&timings);
        let mut counts = ["1", "2"].into_iter().flat_map(|mask| [(mask, "1"), (mask, "2")]);
        assert!(
            counts.any(|(mask, parts)| drawn == expected.replacen('N', mask, 1).replace('N', parts)),
            "{drawn}"
        );
        let times = timings.passes().iter().map(|timing| timing.gpu_us.unwrap());
        assert!(times.clone().skip(1).all(|time| time > 0.0));
        assert!((times.sum::<f64>() - timings.gpu_us().unwrap()).abs() < 0.01);
    }
}

#[test]
fn a_pass_with_nothing_to_do_is_left_out() {
    let part = sprite(&disc(5, BLUE), 5.0, 5.0);
    assert_eq!(draws(&timed(&canvas([20, 20], BLACK), &[])), "clear 0, ");
    assert_eq!(draws(&timed(&canvas([20, 20], BLACK), &[part.scenery()])), "clear 0, transparent 1, ");
    let far_off = sprite(&disc(5, BLUE), 500.0, 5.0).alone(distance(4.0, RED));
    assert_eq!(draws(&timed(&canvas([20, 20], BLACK), &[far_off])), "clear 0, transparent 1, ");
}

#[test]
fn distance_scratch_is_at_most_16_bytes_a_pixel_at_4k() {
    use ash_outline::{Character, DrawList, Geometry, Part, standalone::Offscreen};
    let mut list = DrawList::new();
    let character = list.add_character(Character::outlined(distance(4.0, RED)));
    let transform = glam::Mat4::from_scale([3840.0, 2160.0, 1.0].into()).to_cols_array_2d();
    list.add_part(character, with(Part::new(Geometry::Sprite), |part| part.transform = transform));
    let mut fresh = on_gpu(|shared| Offscreen::new(shared.gpu()).unwrap());
    fresh.render(&canvas([3840, 2160], BLACK), &list).unwrap();
    // The guard band is one tile wide here, with a mask and seeds but no layers.
    let guard_band = 8 * (3872 * 2192 - 3840 * 2160);
    let per_pixel = (fresh.memory().distance_scratch - guard_band) as f64 / (3840.0 * 2160.0);
    assert!((15.0..=16.0).contains(&per_pixel), "{per_pixel}");
}
