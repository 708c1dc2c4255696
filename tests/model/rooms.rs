//! Lines that follow the surface: seeded random rooms against rays cast on the CPU.

use std::ops::Range;

use ash_outline::{Blend, Color, DrawList, Occlusion, Unit};
use glam::Vec2;

use crate::{
    room::{sets::*, *},
    studio::offscreen,
    viewing::*,
};

/// As many as may overlap where each needs its covered art.
const FEW: usize = 4;

/// Every fourth has MSAA.
fn rooms(
    seeds: Range<u64>,
    outlined: usize,
    change: impl Fn(Room, u64) -> Room,
) -> impl Iterator<Item = (Room, u32)> {
    seeds.map(move |seed| (change(Room::random(seed, outlined), seed), if seed % 4 == 3 { 4 } else { 1 }))
}

#[test]
fn lines_hidden_by_depth() {
    check("depth", rooms(0..16, 6, |room, _| room));
}

#[test]
fn lines_hidden_by_source() {
    check("source", rooms(100..108, 6, |room, _| room.restyled(|line| line.occlusion = Occlusion::Source)));
}

#[test]
fn rooms_a_thousand_times_larger_and_smaller() {
    for (what, factor) in [("larger", 1e3), ("smaller", 1e-3)] {
        let styled = |mut room: Room, _| {
            let mut lines = room.things.iter_mut().filter_map(|thing| thing.character.outline.as_mut());
            x_ray(lines.next().unwrap());
            lines.next().unwrap().inner = Some(0.4);
            let in_world_units = lines.next().unwrap();
            (in_world_units.unit, in_world_units.width) = (Unit::World, 0.2);
            room.scaled(factor)
        };
        check(what, rooms(200..204, FEW, styled));
    }
}

#[test]
fn x_ray_and_what_blocks_it() {
    let styled = |room: Room, seed| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut room = room.restyled(|line| {
            x_ray(line);
            line.hidden_color.take_if(|_| random.u8(..4) == 0);
            line.hidden_fill.take_if(|_| random.u8(..3) == 0);
            line.occlusion = if random.u8(..3) == 0 { Occlusion::Source } else { Occlusion::Depth };
        });
        room.things[random.usize(..FEW + 2)].character.blocks_xray = seed % 2 == 0;
        room
    };
    check("x-ray", rooms(300..312, FEW, styled)).assert_saw_x_ray();
}

#[test]
fn inner_lines() {
    let styled = |room: Room, seed| room.restyled(|line| line.inner = Some([0.3, 0.6][seed as usize % 2]));
    check("inner", rooms(400..408, FEW, styled)).assert_saw_inner_lines();
}

#[test]
fn widths_in_world_units() {
    let styled = |room: Room, seed| {
        room.restyled(|line| {
            (line.unit, line.width) = (Unit::World, line.width / 20.0);
            if seed % 2 == 0 {
                (line.min_width, line.max_width) = (4.0, Some(6.0));
            }
        })
    };
    check("world", rooms(500..508, FEW, styled));
}

#[test]
fn groups() {
    let grouped = |mut room: Room, _| {
        room.things[..6]
            .iter_mut()
            .zip([1, 2, 1, 2, 1, 3])
            .for_each(|(it, group)| it.character.group = Some(group));
        room
    };
    check("groups", rooms(600..608, 6, grouped));
}

#[test]
fn stacks_and_lines_without_art() {
    let styled = |mut room: Room, _| {
        room.things[0].stacked = vec![line(9.0, 4)];
        room.things[1].character.art = false;
        room
    };
    check("stacks", rooms(700..708, FEW, styled));
}

#[test]
fn a_squad_with_x_ray_never_shows_through_itself() {
    check("squad", with_and_without_msaa(squad_behind_wall())).assert_saw_x_ray();

    // More than any number of masks could part, and nothing in front of them.
    let mut room = squad_behind_wall();
    room.things = (0..24)
        .map(|index| {
            let place = [(index % 6) as f32 * 0.7 - 1.8, 0.8, -1.7 * (index / 6) as f32];
            Thing { pieces: vec![piece(Shape::Sphere, [1.6; 3], place)], ..room.things[0].clone() }
        })
        .collect();
    let plain = room.clone().restyled(|line| (line.hidden_color, line.hidden_fill) = (None, None));
    for samples in [1, 4] {
        let [picture, plain] = [&room, &plain].map(|room| draw(room, samples));
        let pixels = picture.pixels().iter().zip(plain.pixels());
        assert_eq!(
            pixels.filter(|(a, b)| (0..3).any(|it| a[it].abs_diff(b[it]) > 32)).count(),
            0,
            "{samples}x"
        );
    }
}

#[test]
fn glass_counts_whole_and_has_the_line_that_it_would_have_if_opaque() {
    let mut room = crate_on_floor();
    room.things.truncate(1);
    room.things[0].pieces.push(piece(Shape::Sphere, [0.5; 3], [0.0, 0.9, 0.0]));
    let (opaque, mut glass) = (list(&room), DrawList::new());
    let character = glass.add_character(room.things[0].character);
    for ((_, &part), is_glass) in opaque.parts().zip([true, false]) {
        let pane =
            with(part, |part| (part.blend, part.tint) = (Blend::Alpha, Color::srgb8([0, 255, 255, 76])));
        glass.add_part(character, if is_glass { pane } else { part });
    }
    let [opaque, glass] =
        [opaque, glass].map(|list| offscreen().render(&settings(&room.camera, 1), &list).unwrap());
    let middle = room.camera.project([0.0, 0.9, 0.0].into());
    for (index, (&opaque, &glass)) in opaque.pixels().iter().zip(glass.pixels()).enumerate() {
        let pixel = Vec2::new((index as u32 % SIZE.x) as f32, (index as u32 / SIZE.x) as f32);
        assert!(opaque != [255, 0, 0, 255] || glass[0] >= 128, "{glass:?} round the glass at {pixel}");
        assert!(pixel.distance(middle) > 16.0 || glass[0] == 0, "a line round the ball at {pixel}");
    }
    assert!(count(&glass, LINES[0]) > 500);
}
