//! Lines that follow the surface: one rule at a time.

use ash_outline::{Method, Occlusion, Outline, Unit, standalone::Screenshot};

use crate::{
    room::{sets::*, *},
    viewing::*,
};

fn by_depth_and_by_source(room: Room) -> impl Iterator<Item = (Room, u32)> {
    [Occlusion::Depth, Occlusion::Source].into_iter().flat_map(move |occlusion| {
        with_and_without_msaa(room.clone().restyled(|line| line.occlusion = occlusion))
    })
}

fn has_red(picture: &Screenshot) -> bool {
    picture.pixels().iter().any(|pixel| pixel[0] > 0)
}

/// Where the first thing's line, as it is with nothing else in the room, does not show.
fn lost_pixels(room: &Room, samples: u32) -> Vec<([u32; 2], [u8; 4])> {
    let alone = with(room.clone(), |room| room.things.truncate(1));
    let [alone, among] = [&alone, room].map(|room| draw(room, samples));
    assert!(count(&alone, LINES[0]) > 100, "there is no line to lose");
    let is_line = |pixel: [u8; 4]| pixel[0] == 255;
    let pixels = (0..SIZE.element_product()).map(|index| [index % SIZE.x, index / SIZE.x]);
    let line = pixels.filter(|&[x, y]| alone.pixel(x, y)[..3] == LINES[0]);
    line.map(|[x, y]| ([x, y], among.pixel(x, y))).filter(|&(_, pixel)| !is_line(pixel)).collect()
}

#[test]
fn a_table_and_what_is_on_and_under_it_are_ringed_where_they_show() {
    check("table", with_and_without_msaa(table()));
}

#[test]
fn the_ground_hides_none_of_the_line_from_15_degrees_up() {
    let mut random = fastrand::Rng::with_seed(25);
    for case in 0..24 {
        let (mut room, samples) = (crate_on_floor(), [1, 4][case / 2 % 2]);
        // In perspective the line's nearest pixels are seen from more steeply than the target.
        let elevation = if case < 8 { 15.0 } else { 15.0 + random.f32() * 60.0 };
        room.camera = Camera::orbiting([0.0; 3], 9.0, random.f32() * 360.0, elevation);
        room.camera.orthographic = case % 2 == 1;
        let width = 2.0 + random.f32() * 7.0;
        let lost = lost_pixels(&room.restyled(|line| line.width = width), samples);
        assert_eq!(lost, [], "case {case}: {width} px from {elevation} degrees, {samples}x");
    }
}

#[test]
fn a_wall_behind_takes_none_of_the_line_and_brings_out_no_hidden_colour() {
    let room = wall_behind().restyled(x_ray);
    check("wall behind", by_depth_and_by_source(room.clone()));
    for samples in [1, 4] {
        let picture = draw(&room, samples);
        assert_eq!([HIDDEN_LINE, HIDDEN_FILL].map(|color| count(&picture, color)), [0, 0]);
        assert_eq!(lost_pixels(&room, samples), []);
    }
}

#[test]
fn x_ray_is_whole_just_behind_a_wall_and_just_under_the_floor() {
    let sunk = with(crate_on_floor(), |room| {
        room.things[0] = Thing::outlined(line(5.0, 0), [piece(Shape::Box, [1.4, 1.8, 1.2], [0.0, 0.5, 0.0])])
    });
    let behind = with(crate_on_floor(), |room| {
        room.things[1] = Thing::scenery([piece(Shape::Box, [14.0, 14.0, 0.1], [0.0, 0.0, 0.8])]);
        room.camera = Camera::orbiting([0.0, 0.9, 0.0], 7.0, 0.0, 0.0);
    });
    for samples in [1, 4] {
        assert_eq!(count(&draw(&crate_on_floor().restyled(x_ray), samples), HIDDEN_LINE), 0);
        let alone = with(behind.clone(), |room| room.things.truncate(1));
        let hidden = draw(&behind.clone().restyled(x_ray), samples);
        assert!(count(&hidden, HIDDEN_LINE) * 10 > count(&draw(&alone, samples), LINES[0]) * 8);
    }
    for room in [sunk, behind] {
        check("barely hidden", with_and_without_msaa(room.restyled(x_ray)));
    }
}

#[test]
fn a_pillar_in_front_gets_no_line_along_its_border() {
    check("pillar", by_depth_and_by_source(pillar_in_front()));
}

#[test]
fn a_riders_line_is_behind_one_side_of_the_cart_and_in_front_of_the_other() {
    check("rider", by_depth_and_by_source(rider_in_cart()));
}

#[test]
fn x_ray_passes_through_outlined_and_plain_things() {
    check("house", by_depth_and_by_source(behind_house())).assert_saw_x_ray();
}

#[test]
fn x_ray_stops_at_a_character_that_blocks_it() {
    let blocked_by =
        |blocker: usize| with(behind_house(), |room| room.things[blocker].character.blocks_xray = true);
    check("blocked", [1, 2].map(blocked_by).into_iter().flat_map(with_and_without_msaa)).assert_saw_x_ray();
}

#[test]
fn a_near_and_a_far_member_of_a_group_both_keep_their_lines() {
    check("near and far", by_depth_and_by_source(near_and_far()));
}

#[test]
fn an_arm_across_a_chest_has_an_inner_line_and_a_badge_has_none() {
    check("arm", with_and_without_msaa(arm_across_chest())).assert_saw_inner_lines();
}

#[test]
fn a_smooth_surface_at_a_grazing_angle_has_no_inner_line() {
    let road =
        piece(Shape::Leaf, [30.0; 3], [0.0, 0.0, -10.0]).turned([std::f32::consts::FRAC_PI_2, 0.0, 0.0]);
    let slab = piece(Shape::Box, [3.0, 0.3, 30.0], [0.0, -0.15, -10.0]);
    let egg = piece(Shape::Sphere, [3.0, 3.0, 9.0], [0.0, 0.0, -3.0]);
    for (case, piece) in [("road", road), ("slab", slab), ("egg", egg)] {
        for (orthographic, samples) in [(false, 1), (true, 1), (false, 4)] {
            let camera = Camera { orthographic, ..Camera::orbiting([0.0; 3], 9.0, 4.0, 6.0) };
            let room = Room { camera, things: vec![Thing::outlined(line(3.0, 0), [piece])] };
            let [plain, inner] =
                [None, Some(0.2)].map(|inner| draw(&room.clone().restyled(|it| it.inner = inner), samples));
            let art = Room::art_color(0);
            assert!(count(&plain, art) > 500 && count(&plain, LINES[0]) > 200, "{case} is out of sight");
            assert_eq!(
                count(&inner, art),
                count(&plain, art),
                "{case}, orthographic {orthographic}, {samples}x"
            );
        }
    }
}

#[test]
fn hidden_art_casts_no_line_in_any_frame_of_a_moving_camera() {
    let hidden = |index, piece| Thing::outlined(line(5.0, index), [piece]);
    let things = vec![
        // Each is far nearer to its cover than a line's allowance.
        hidden(0, piece(Shape::Sphere, [1.9; 3], [-2.0, 1.0, 0.0])),
        hidden(1, piece(Shape::Box, [1.6, 1.6, 0.1], [1.5, 1.0, -0.12])),
        hidden(2, piece(Shape::Limb(1.0), [1.0, 2.0, 2.0], [0.0, -0.6, 1.5]).turned([1.57, 0.0, 0.0])),
        hidden(3, piece(Shape::Leaf, [1.8; 3], [-2.0, 1.0, 0.97])),
        Thing::scenery([piece(Shape::Box, [2.0; 3], [-2.0, 1.0, 0.0])]),
        Thing::scenery([piece(Shape::Box, [3.0, 2.6, 0.05], [1.5, 1.3, 0.0])]),
        floor(),
    ];
    for frame in 0..48 {
        let mut camera =
            Camera::orbiting([0.0, 1.0, 0.0], 12.0 - frame as f32 / 16.0, frame as f32 * 1.7 - 40.0, 24.0);
        camera.orthographic = frame % 3 == 2;
        let occlusion = [Occlusion::Depth, Occlusion::Source][frame % 2];
        let mut room = Room { camera, things: things.clone() }.restyled(|line| line.occlusion = occlusion);
        let samples = [1, 4][frame / 2 % 2];
        assert!(!has_red(&draw(&room, samples)), "frame {frame}, {occlusion:?}, {samples}x");
        room.things.truncate(4);
        assert!(has_red(&draw(&room, samples)), "frame {frame} has no line even without the covers");
    }
}

#[test]
fn a_thing_that_goes_behind_a_wall_is_ringed_only_where_it_shows_in_every_frame() {
    let frames = (0..10).map(|frame| {
        let mut room =
            pillar_in_front().restyled(|it| it.occlusion = [Occlusion::Depth, Occlusion::Source][frame % 2]);
        room.things[2] = Thing::scenery([piece(Shape::Box, [1.8, 3.0, 0.2], [0.0, 1.5, 2.2])]);
        room.camera = Camera::orbiting([0.0, 0.6, 0.0], 8.0, frame as f32 * 8.3 - 40.0, 20.0);
        (room, [1, 4][frame / 2 % 2])
    });
    check("passing", frames);
}

/// Of the line to the left of a thin slab that faces the camera from `distance`, in pixels.
fn measured_width(line: Outline, distance: f32, orthographic: bool) -> f32 {
    let camera = Camera { orthographic, ..Camera::orbiting([0.0; 3], 10.0, 0.0, 0.0) };
    let side = 60.0 * camera.pixel_size(distance);
    let slab = piece(Shape::Box, [side, side, 0.01], [0.0, 0.0, 10.0 - distance - 0.005]);
    let mut settings = settings(&camera, 1);
    settings.encoding = ash_outline::Encoding::Gamma;
    let picture = draw_with(&settings, &Room { camera, things: vec![Thing::outlined(line, [slab])] });
    (0..SIZE.x / 2).map(|x| f32::from(picture.pixel(x, SIZE.y / 2)[0]) / 255.0).sum()
}

#[test]
fn a_width_in_world_units_shrinks_with_distance_between_its_least_and_its_most() {
    for method in [Method::Distance, Method::Stencil] {
        let world = with(line(0.4, 0), |line| (line.method, line.unit) = (method, Unit::World));
        let clamped =
            |line| with(line, |line: &mut Outline| (line.min_width, line.max_width) = (3.0, Some(10.0)));
        let in_pixels = |width| clamped(with(line(width, 0), |line| line.method = method));
        for (line, orthographic, expected) in [
            (world, false, [16.0, 8.0, 2.0]),
            (world, true, [8.0; 3]),
            (clamped(world), false, [10.0, 8.0, 3.0]),
            (in_pixels(1.0), false, [3.0; 3]),
            (in_pixels(20.0), false, [10.0; 3]),
        ] {
            let measured = [5.0, 10.0, 40.0].map(|distance| measured_width(line, distance, orthographic));
            let is_right =
                measured.iter().zip(expected).all(|(measured, expected)| (measured - expected).abs() <= 0.25);
            assert!(is_right, "{measured:?} should be {expected:?}: orthographic {orthographic}, {line:?}");
        }
    }
}

#[test]
fn a_width_in_world_units_tapers_along_one_solid() {
    let rail = piece(Shape::Box, [0.6, 0.6, 16.0], [0.0, 0.0, -4.0]);
    let things = vec![Thing::outlined(with(line(0.22, 0), |line| line.unit = Unit::World), [rail])];
    check(
        "taper",
        with_and_without_msaa(Room { camera: Camera::orbiting([0.0; 3], 9.0, 25.0, 20.0), things }),
    );
}
