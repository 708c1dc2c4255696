//! Lines that follow the surface: seeded random rooms against rays cast on the CPU.

use std::ops::Range;

use ash_outline::{Occlusion, Unit};

use crate::{
    room::{Room, line, sets::x_ray},
    viewing::check,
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
