//! How truly and how steadily a line follows a solid's edge within a pixel.

use ash_outline::{Color, Encoding, Occlusion, standalone::Screenshot};
use glam::{Mat4, Vec2, Vec3};

use crate::{room::*, viewing::*};

const WIDTH: f32 = 4.0;

fn front_on() -> Camera {
    Camera { orthographic: true, ..Camera::orbiting([0.0; 3], 10.0, 0.0, 0.0) }
}

fn sphere() -> [(&'static str, Piece); 1] {
    [("sphere", piece(Shape::Sphere, [2.03; 3], [0.0; 3]))]
}

fn boxes() -> [(&'static str, Piece); 2] {
    let cube = piece(Shape::Box, [1.53; 3], [0.0; 3]);
    [("tumbled box", cube.turned([0.5, 0.6, 0.2])), ("upright box", cube)]
}

fn moved(piece: Piece, pixels: Vec2) -> Piece {
    let by = pixels.extend(0.0) * front_on().pixel_size(10.0);
    Piece { transform: Mat4::from_translation(by) * piece.transform, ..piece }
}

/// On nothing, so that outside the art a pixel's alpha is the line's.
fn cut_out(piece: Piece, samples: u32) -> Screenshot {
    let room = Room { camera: front_on(), things: vec![Thing::outlined(line(WIDTH, 0), [piece])] };
    draw_with(&with(settings(&room.camera, samples), |it| it.background = Color::TRANSPARENT), &room)
}

/// The largest change in any pixel's alpha, as a solid slides by twentieths of a pixel. Saves those two frames.
fn largest_jump(name: &str, piece: Piece, samples: u32) -> u8 {
    let jumps = [Vec2::X, Vec2::new(0.6, 0.8)].map(|direction| {
        let frames: Vec<_> =
            (0..=20).map(|step| cut_out(moved(piece, direction * step as f32 / 20.0), samples)).collect();
        let jump = |pair: &[Screenshot]| {
            let pixels = pair[0].pixels().iter().zip(pair[1].pixels());
            pixels.map(|(before, after)| before[3].abs_diff(after[3])).max().unwrap()
        };
        let worst = frames.windows(2).max_by_key(|pair| jump(pair)).unwrap();
        (jump(worst), worst.to_vec())
    });
    let (jump, pair) = jumps.into_iter().max_by_key(|(jump, _)| *jump).unwrap();
    save_enlarged(&format!("{name} {samples}x"), [128, 64], |x, y| {
        let [red, green, _, alpha] =
            pair[x as usize / 64].pixel(SIZE.x / 2 - 32 + x % 64, SIZE.y / 2 - 32 + y);
        [red, green, 255].map(|channel| (u32::from(channel) * u32::from(alpha) / 255) as u8)
    });
    jump
}

#[track_caller]
fn assert_steady<const N: usize>(solids: [(&str, Piece); N]) {
    let jumps = solids.map(|(name, piece)| {
        let [one, four] = [1, 4].map(|samples| largest_jump(name, piece, samples));
        println!(
            "{name}: largest jump {:.2}, and {:.2} with MSAA",
            f32::from(one) / 255.0,
            f32::from(four) / 255.0
        );
        four
    });
    // A quarter is 63.75, and both alphas are rounded.
    assert!(jumps.iter().all(|jump| (1..=64).contains(jump)), "{jumps:?} of 255");
}

fn distance_to_triangle(corners: [Vec2; 3], point: Vec2) -> f32 {
    let sides = [0, 1, 2].map(|index| (corners[(index + 1) % 3] - corners[index], point - corners[index]));
    let turns = Vec3::from(sides.map(|(side, to_point)| side.perp_dot(to_point)));
    if turns.min_element() > 0.0 || turns.max_element() < 0.0 {
        return 0.0;
    }
    let distances = sides.map(|(side, to_point)| {
        to_point.distance(side * (to_point.dot(side) / side.length_squared().max(1e-12)).clamp(0.0, 1.0))
    });
    Vec3::from(distances).min_element()
}

/// How far each pixel of the line's rim is from its true coverage.
fn rim_errors(piece: Piece) -> Vec<f32> {
    let corners: Vec<_> = piece.posed().iter().map(|it| front_on().project(it.position().into())).collect();
    let picture = cut_out(piece, 1);
    let near_middle = (0..64 * 64).map(|index| SIZE / 2 - 32 + glam::UVec2::new(index % 64, index / 64));
    let errors = near_middle.filter_map(|pixel| {
        let distances =
            corners.as_chunks().0.iter().map(|&it| distance_to_triangle(it, pixel.as_vec2() + 0.5));
        let beyond = distances.fold(f32::MAX, f32::min) - WIDTH;
        (beyond.abs() < 0.5)
            .then(|| (f32::from(picture.pixel(pixel.x, pixel.y)[3]) / 255.0 - (0.5 - beyond)).abs())
    });
    errors.collect()
}

#[track_caller]
fn assert_true_rim<const N: usize>(solids: [(&str, Piece); N]) {
    let means = solids.map(|(name, piece)| {
        let places = [[0.0, 0.1], [0.3, 0.6], [0.55, 0.35], [0.8, 0.85]];
        let errors: Vec<_> = places.into_iter().flat_map(|by| rim_errors(moved(piece, by.into()))).collect();
        assert!(errors.len() > 400, "{name}: no rim was measured");
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        println!("{name}: mean rim error {mean:.3} px");
        mean
    });
    assert!(means.iter().all(|&mean| mean < 0.1), "{means:?}");
}

#[test]
fn with_msaa_no_pixel_of_a_sliding_spheres_line_jumps_by_more_than_a_quarter() {
    assert_steady(sphere());
}

#[test]
fn with_msaa_no_pixel_of_a_sliding_boxs_line_jumps_by_more_than_a_quarter() {
    assert_steady(boxes());
}

#[test]
fn at_one_sample_a_spheres_rim_is_within_a_tenth_of_a_pixel() {
    assert_true_rim(sphere());
}

#[test]
fn at_one_sample_a_boxs_rim_is_within_a_tenth_of_a_pixel() {
    assert_true_rim(boxes());
}

#[test]
fn no_background_shows_in_a_slit_between_two_boxes_or_along_their_sides() {
    let (mut random, pixel) = (fastrand::Rng::with_seed(6), front_on().pixel_size(10.0));
    for case in 0..18 {
        let (slit, turn) = (0.05 + random.f32() * 1.5, Mat4::from_rotation_z(random.f32() * 0.5));
        let halves = [-1.0, 1.0].map(|side| {
            let half = piece(
                Shape::Box,
                [30.0 * pixel, 70.0 * pixel, 0.1],
                [side * (15.0 + slit / 2.0) * pixel, 0.0, 0.0],
            );
            Piece { transform: turn * half.transform, ..half }
        });
        let occlusion = [Occlusion::Depth, Occlusion::Source, Occlusion::None][case % 3];
        let things = vec![Thing::outlined(with(line(8.0, 0), |line| line.occlusion = occlusion), halves)];
        let mut settings = settings(&front_on(), [4, 1][case % 2]);
        (settings.background, settings.encoding) = (Color::TRANSPARENT, Encoding::Gamma);
        let picture = draw_with(&settings, &Room { camera: front_on(), things });
        for index in 0..SIZE.element_product() {
            let (x, y) = (index % SIZE.x, index / SIZE.x);
            let from_middle =
                (Vec2::new(x as f32, y as f32) + 0.5 - SIZE.as_vec2() / 2.0) * Vec2::new(1.0, -1.0);
            let upright = turn.inverse().transform_point3(from_middle.extend(0.0)).truncate();
            let is_covered = upright.abs().cmplt(Vec2::new(34.0, 39.0)).all();
            let (alpha, samples) = (picture.pixel(x, y)[3], settings.samples);
            assert!(
                !is_covered || alpha >= 254,
                "case {case}, {occlusion:?}, {samples}x: alpha {alpha} at {x}, {y}"
            );
        }
    }
}

#[test]
fn the_line_is_even_along_a_box_that_has_sunk_a_little_into_the_floor() {
    let camera = Camera { orthographic: true, ..Camera::orbiting([0.0; 3], 7.0, 3.0, 25.0) };
    for pixels in [0.0, 0.5, 1.0, 1.5] {
        let middle = [0.0, 1.0 - pixels * camera.pixel_size(7.0), 0.0];
        let sunk = Thing::outlined(line(WIDTH, 0), [piece(Shape::Box, [4.0, 2.0, 0.2], middle)]);
        let picture = draw(&Room { camera, things: vec![sunk, sets::floor()] }, 4);
        for x in 56..136 {
            let found: f32 = (60..90).map(|y| crate::line_art::red_share(&picture, x, y)).sum();
            // Four samples place an edge to a quarter of a pixel.
            assert!((found - WIDTH).abs() < 0.35, "sunk by {pixels}: column {x} has {found}");
        }
    }
}
