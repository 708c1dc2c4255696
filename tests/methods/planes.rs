//! Under a 3D camera, flat art's line follows its plane.

use ash_outline::{
    Blend,
    standalone::{Screenshot, Settings},
};
use glam::{
    Vec2, Vec3,
    camera::rh::{proj::vulkan::perspective, view::look_at_mat4},
};

use crate::{art::*, figure::*};

const WIDTH: f32 = 5.0;

/// Looks at the origin from so many degrees to the side of the art's axis, and above it.
fn seen_from([across, above]: [f32; 2], samples: u32) -> Settings {
    let [across, above] = [across, above].map(|degrees| Vec2::from_angle(degrees.to_radians()));
    let eye = 260.0 * Vec3::new(across.y * above.x, -above.y, -across.x * above.x);
    let camera = perspective(0.7, 4.0 / 3.0, 10.0, 5000.0) * look_at_mat4(eye, Vec3::ZERO, Vec3::NEG_Y);
    with(canvas([200, 150], GREEN), |it| {
        (it.view_projection, it.samples) = (Some(camera.to_cols_array_2d()), samples)
    })
}

/// Each pixel's distance to the nearest one that is mostly this figure's art, and whether any of that art is on it.
fn distances(settings: &Settings, figure: &Figure) -> Vec<(f32, bool)> {
    let alone = draw(settings, &[with(figure.clone(), |it| it.character.outline = None)]);
    let art: Vec<_> =
        located(&alone).filter(|(_, pixel)| pixel[2] > pixel[1]).map(|(centre, _)| centre).collect();
    let nearest = |from: Vec2| art.iter().map(|it| it.distance_squared(from)).fold(f32::MAX, f32::min).sqrt();
    located(&alone).map(|(centre, pixel)| (nearest(centre), pixel != GREEN)).collect()
}

/// Each figure has its whole line, but where a later one or its line is.
#[track_caller]
fn assert_ringed(picture: &Screenshot, settings: &Settings, figures: &[Figure]) {
    let mut is_covered = vec![false; picture.pixels().len()];
    for figure in figures.iter().rev() {
        let (color, mut checked) = (figure.character.outline.unwrap().color.to_srgb8(), 0);
        for (((centre, pixel), (distance, has_art)), is_covered) in
            located(picture).zip(distances(settings, figure)).zip(&mut is_covered)
        {
            if !*is_covered && !has_art && distance <= WIDTH - 1.5 {
                assert!(difference(pixel, color) <= 2, "{pixel:?} at {centre}; see {}", save(&[picture]));
                checked += 1;
            }
            *is_covered |= distance <= WIDTH + 2.0;
        }
        assert!(checked > 50, "only {checked} pixels are checked");
    }
}

#[test]
fn a_card_on_a_table_and_a_sprite_before_a_wall_keep_their_whole_line() {
    let card = sprite(&disc(40, BLUE), -40.0, -40.0).alone(distance(WIDTH, RED));
    for (angles, gap, samples) in [([0.0, -45.0], 1.0, 1), ([30.0, 35.0], 25.0, 1), ([-60.0, 10.0], 1.0, 4)] {
        let table = sprite(&block([2, 2], GREY), -200.0, -200.0).scaled(200.0, 200.0).blended(Blend::Opaque);
        let settings = seen_from(angles, samples);
        let picture = draw(&settings, &[table.at_z(gap).scenery(), card.clone()]);
        assert_ringed(&picture, &settings, std::slice::from_ref(&card));
        assert!(count(&picture, GREY) > 5000);
    }
}

#[test]
fn characters_in_one_plane_are_parted_from_any_angle() {
    let figures = [(-62.0, RED), (-32.0, YELLOW), (-2.0, WHITE)]
        .map(|(x, color)| sprite(&disc(32, BLUE), x, -32.0).alone(distance(WIDTH, color)));
    for angles in [[0.0, 0.0], [1.1, 0.0], [-25.0, 10.0], [40.0, -30.0]] {
        let settings = seen_from(angles, 1);
        assert_ringed(&draw(&settings, &figures), &settings, &figures);
    }
}
