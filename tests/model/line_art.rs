//! The lines within a character: creases, borders and folds.

use ash_outline::{Borders, standalone::Screenshot};

use crate::{
    room::{creases::*, *},
    studio::{self, Studio},
    viewing::*,
};

const VIEWS: [(f32, f32, f32); 6] = [
    (2.0, 25.0, 25.0),
    (3.0, -35.0, 35.0),
    (6.0, 60.0, 20.0),
    (2.0, 140.0, 45.0),
    (4.0, 205.0, 30.0),
    (3.0, 290.0, 15.0),
];

/// The share of a pixel that a red line covers, over art with no red.
pub fn red_share(picture: &Screenshot, x: u32, y: u32) -> f32 {
    let [red, ..] = picture.pixel(x, y);
    color([red, 0, 0]).to_linear()[0]
}

fn red_area(picture: &Screenshot) -> f32 {
    let [width, height] = picture.size();
    (0..width * height).map(|index| red_share(picture, index % width, index / width)).sum()
}

#[test]
fn creases_and_borders_lie_on_the_true_edges() {
    let mut faults = String::new();
    for (width, turn, elevation) in VIEWS {
        for (kind, outline) in [("creases", creased(width)), ("borders", bordered(width))] {
            for (room, samples) in with_and_without_msaa(heap(outline, turn, elevation)) {
                faults.extend(fault_on_true_edges(
                    &format!("{kind} {turn} {samples}x"),
                    &room,
                    true,
                    draw(&room, samples).pixels(),
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_check_of_true_edges_fails_without_the_lines() {
    let room = heap(creased(3.0), 25.0, 25.0);
    let bare = draw(&room.clone().restyled(|line| line.crease = None), 1);
    assert!(fault_on_true_edges("no creases", &room, true, bare.pixels()).is_some());
}

#[test]
fn inner_lines_are_the_same_without_the_art() {
    let folds = inked(3.0, |line| line.inner = Some(0.2));
    for outline in [creased(3.0), bordered(3.0), folds] {
        for (room, samples) in with_and_without_msaa(heap(outline, 25.0, 25.0)) {
            let alone =
                with(room.clone(), |room| room.things.iter_mut().for_each(|it| it.character.art = false));
            let [with_art, without] = [&room, &alone].map(|room| draw(room, samples));
            let areas = [&with_art, &without].map(red_area);
            assert!(areas[0] > 100.0 && (areas[1] / areas[0] - 1.0).abs() < 0.1, "{samples}x: {areas:?}");
            for pixel in rays::pixels() {
                let share = |picture, at: glam::IVec2| red_share(picture, at.x as u32, at.y as u32);
                for [one, other] in [[&with_art, &without], [&without, &with_art]] {
                    // Neither hollow, nor doubled.
                    let is_hole = share(one, pixel) > 0.9
                        && rays::within(pixel - 1, pixel + 1).all(|it| share(other, it) < 0.9);
                    assert!(!is_hole, "{samples}x: only one has a line at {pixel}");
                }
            }
        }
    }
}

/// A character with a blue outer line and red inner ones.
fn inked_parts(studio: &Studio, keys: &str, parts: &str) -> Screenshot {
    let outline = format!("{{ width = 1, color = '#00f', inner_color = '#f00', {keys} }}");
    studio
        .render(&format!("[[character]]\ntint = '#0f0'\nlit = false\noutline = {outline}\npart = [{parts}]"))
}

#[test]
fn a_smooth_surface_has_no_crease_however_small_or_thin() {
    let mut studio = Studio::new();
    for samples in [1, 4] {
        studio.samples = samples;
        for size in ["[6, 6, 6]", "[1, 1, 1]", "[0.4, 0.4, 0.4]", "[7, 0.6, 2]", "[3, 3, 9]"] {
            let ball = format!("{{ shape = 'sphere', size = {size}, rotation = [20, 10, 30] }}");
            let picture = inked_parts(&studio, "crease = 30, inner_width = 3", &ball);
            assert!(count(&picture, studio::ART) > 20);
            assert_eq!(red_area(&picture), 0.0, "{size} at {samples}x");
        }
    }
}

#[test]
fn a_crease_needs_its_angle_and_has_its_width_whether_convex_or_concave() {
    let mut studio = Studio::new();
    for (samples, bend) in [(1, 30.0_f32), (1, -30.0), (4, 30.0), (4, -30.0)] {
        studio.samples = samples;
        let z = 2.0 * (bend / 2.0).to_radians().tan();
        let corners = format!("[[-2, -2, {z}], [0, -2], [2, -2, {z}], [-2, 2, {z}], [0, 2], [2, 2, {z}]]");
        let roof = format!(
            "{{ rotation = 7, mesh = {{ vertices = {corners}, triangles = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]] }} }}"
        );
        assert_eq!(red_area(&inked_parts(&studio, "crease = 33", &roof)), 0.0);
        for width in [1.0, 2.5, 8.0] {
            let picture = inked_parts(&studio, &format!("crease = 27, inner_width = {width}"), &roof);
            for y in 50..110 {
                let found: f32 = (90..134).map(|x| red_share(&picture, x, y)).sum();
                assert!(
                    (found - width).abs() < 0.4,
                    "{bend} degrees, {samples}x: row {y} has {found} of {width}"
                );
            }
        }
    }
}

#[test]
fn a_fold_tapers_from_its_full_width_to_nothing_at_half_the_step() {
    const WIDTH: f32 = 6.0;
    const INNER: f32 = 0.8;
    // A flap over the lower half of a wall lifts off it from left to right, by 0.3 for each unit.
    let flap = piece(Shape::Box, [4.0, 1.5, 0.001], [0.0, -0.8, 0.6]).turned([0.0, -0.3_f32.atan(), 0.0]);
    let wall = piece(Shape::Box, [6.0, 4.0, 0.001], [0.0; 3]);
    let camera = Camera { orthographic: true, ..Camera::orbiting([0.0; 3], 7.0, 0.0, 0.0) };
    let things = vec![Thing::outlined(inked(WIDTH, |line| line.inner = Some(INNER)), [wall, flap])];
    for (room, samples) in with_and_without_msaa(Room { camera, things }) {
        let picture = draw(&room, samples);
        for x in 48..144 {
            let step = 0.6 + 0.3 * (x as f32 + 0.5 - 96.0) * camera.pixel_size(1.0);
            let expected = WIDTH * (2.0 * step / INNER - 1.0).clamp(0.0, 1.0);
            let found: f32 = (60..80).map(|y| red_share(&picture, x, y)).sum();
            assert!((found - expected).abs() < 0.35, "{samples}x: column {x} has {found} of {expected}");
        }
    }
}

#[test]
fn boxes_that_touch_have_no_specks_of_fold_however_small_the_step() {
    let outline = inked(2.0, |line| line.inner = Some(0.001));
    for (_, turn, elevation) in VIEWS {
        let slabs = with(heap(outline, turn, elevation), |room| room.things.truncate(2));
        for (room, samples) in with_and_without_msaa(slabs) {
            assert_eq!(red_area(&draw(&room, samples)), 0.0, "{turn} degrees, {samples}x");
        }
    }
}

#[test]
fn borders_between_materials_pass_over_those_between_parts_of_one() {
    let outline = with(bordered(3.0), |line| line.borders = Borders::Material);
    let two = with(heap(outline, 25.0, 25.0), |room| room.things.truncate(2));
    let one = with(two.clone(), |room| {
        let second = room.things.remove(1);
        room.things[0].pieces.extend(second.pieces);
    });
    let by_part = draw(&two.clone().restyled(|line| line.borders = Borders::Part), 1);
    assert!(red_area(&by_part) > 100.0 && draw(&two, 1) == by_part);
    assert_eq!(red_area(&draw(&one, 1)), 0.0);
}

#[test]
fn the_inner_lines_of_a_slowly_turning_model_do_not_blink() {
    const FRAMES: usize = 24;
    /// Of a pixel's area, gained or lost for one frame alone.
    const BLINK: f32 = 0.55;
    let mut studio = Studio::new();
    studio.samples = 4;
    let frames: Vec<_> = (0..FRAMES)
        .map(|frame| {
            studio.render(&format!(
                "[[character]]\nmodel = '{}/scenes/art/dino.glb'\nanimation = 'none'\ntint = '#0f0'\nscale = 3.6\n\
                 position = [0, -3.2]\nrotation = [10, {}, 0]\n\
                 outline = {{ width = 2, color = '#00f', inner = 0.3, inner_color = '#f00' }}",
                env!("CARGO_MANIFEST_DIR"),
                35.0 + 0.2 * frame as f32
            ))
        })
        .collect();
    assert!(red_area(&frames[0]) > 150.0);
    let [width, height] = frames[0].size();
    let blinks = frames.windows(3).flat_map(|three| {
        (0..width * height).filter(move |index| {
            let [before, now, after] =
                [0, 1, 2].map(|at| red_share(&three[at], index % width, index / width));
            (now - before).min(now - after).max((before - now).min(after - now)) > BLINK
        })
    });
    let rate = blinks.count() as f32 / (FRAMES - 2) as f32;
    println!("{rate} pixels a frame blink");
    assert!(rate <= 0.5, "{rate} pixels a frame blink");
}
