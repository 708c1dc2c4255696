//! A fading solid is a mix of the frame with it and the frame without it.

use ash_outline::{Encoding, Method};

use crate::{
    room::{sets::*, *},
    viewing::*,
};

/// Of a channel: the frames and their mix each round to 8 bits.
const TOLERANCE: f32 = 4.0;

/// `fades` gives things with their opacities. Returns what is wrong.
fn fault_in_mix(case: &str, room: &Room, samples: u32, fades: &[(usize, f32)]) -> Option<String> {
    let settings = with(settings(&room.camera, samples), |settings| settings.encoding = Encoding::Gamma);
    let mut mix = vec![[0.0; 3]; SIZE.element_product() as usize];
    let mut frames = Vec::new();
    for present in 0..1 << fades.len() {
        let (mut room, mut weight) = (room.clone(), 1.0);
        for (bit, &(thing, opacity)) in fades.iter().enumerate() {
            let is_present = present >> bit & 1 == 1;
            weight *= if is_present { opacity } else { 1.0 - opacity };
            room.things[thing].pieces.retain(|_| is_present);
        }
        let frame = draw_with(&settings, &room);
        for (sum, pixel) in mix.iter_mut().zip(frame.pixels()) {
            (0..3).for_each(|channel| sum[channel] += weight * f32::from(pixel[channel]));
        }
        frames.push(frame);
    }
    assert!(frames.first() != frames.last(), "{case}: what fades is out of sight");

    let mut faded = room.clone();
    fades.iter().for_each(|&(thing, opacity)| faded.things[thing].character.opacity = opacity);
    let picture = draw_with(&settings, &faded);
    let error = |index: usize| {
        (0..3).map(|it| (f32::from(picture.pixels()[index][it]) - mix[index][it]).abs()).fold(0.0, f32::max)
    };
    let is_wrong = |index: usize| error(index) > TOLERANCE;
    println!("{case}: off the mix by {:.0} of 255 at most", (0..mix.len()).map(error).fold(0.0, f32::max));
    let wrong: Vec<_> = (0..mix.len()).filter(|&index| is_wrong(index)).collect();
    let &first = wrong.first()?;
    let path = save_enlarged(case, [SIZE.x * 3, SIZE.y], |x, y| {
        let index = (y * SIZE.x + x % SIZE.x) as usize;
        let [red, green, blue, _] = picture.pixels()[index];
        [[red, green, blue], mix[index].map(|it| it as u8), [255 * u8::from(is_wrong(index)); 3]]
            [(x / SIZE.x) as usize]
    });
    let (at, found) = ([first % SIZE.x as usize, first / SIZE.x as usize], picture.pixels()[first]);
    Some(format!("{case}: {} wrong pixels in {path}; {at:?} is {found:?}, not {:?}", wrong.len(), mix[first]))
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = Option<String>>) {
    let faults: Vec<_> = faults.flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn drawn_by(method: Method, room: Room) -> Room {
    room.restyled(|line| line.method = method)
}

#[test]
fn a_fading_solid_shows_neither_its_joints_nor_its_back() {
    let cases = [Method::Distance, Method::Stencil].into_iter().flat_map(|method| {
        [(0.99, 1), (0.5, 1), (0.5, 4)].map(|(opacity, samples)| {
            let room = drawn_by(method, arm_across_chest().restyled(|line| line.inner = None));
            fault_in_mix(&format!("fade {method:?} {opacity} {samples}x"), &room, samples, &[(0, opacity)])
        })
    });
    assert_none(cases);
}

#[test]
fn a_nearer_part_stays_in_front_of_a_larger_one_that_encloses_it_from_behind() {
    let mut room = arm_across_chest();
    // Sorted by their middles, the face would be behind the helmet.
    room.things[0].pieces = vec![
        piece(Shape::Box, [1.0, 1.0, 4.0], [0.0, 1.5, -1.0]),
        piece(Shape::Box, [2.5, 2.5, 0.2], [0.0, 1.5, 0.0]),
    ];
    room.things[0].character.opacity = 0.99;
    let mut list = ash_outline::DrawList::new();
    let (plain, character) = (crate::viewing::list(&room), list.add_character(room.things[0].character));
    for ((_, &part), tint) in plain.parts().zip([[0, 255, 0], [0, 0, 255]]) {
        list.add_part(character, with(part, |part| part.tint = color(tint)));
    }
    let picture = crate::studio::offscreen().render(&settings(&room.camera, 1), &list).unwrap();
    let face = room.camera.project([0.0, 1.5, 1.0].into()).as_uvec2();
    assert!(
        matches!(picture.pixel(face.x, face.y), [0, 252..=254, 0, 255]),
        "{:?}",
        picture.pixel(face.x, face.y)
    );
}

/// The first `count` things fade, and the first `lined` have lines. Every fourth room has `samples`.
fn random_fades(
    method: Method,
    count: usize,
    lined: usize,
    samples: u32,
) -> impl Iterator<Item = Option<String>> {
    (1..9).map(move |seed| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let fades: Vec<_> = (0..count).map(|thing| (thing, 0.1 + 0.8 * random.f32())).collect();
        let (mut room, samples) =
            (drawn_by(method, Room::random(800 + seed, 4)), if seed % 4 == 3 { samples } else { 1 });
        room.things[lined..].iter_mut().for_each(|thing| thing.character.outline = None);
        fault_in_mix(&format!("{count} fading, {lined} {method:?} {seed} {samples}x"), &room, samples, &fades)
    })
}

#[test]
fn a_solid_fades_among_random_scenery_with_its_distance_line() {
    assert_none(random_fades(Method::Distance, 1, 1, 1));
}

#[test]
fn a_solid_fades_in_random_rooms_with_stencil_lines() {
    assert_none(random_fades(Method::Stencil, 1, 4, 1));
}

#[test]
#[ignore = "not met: the mix is approximate on another solid's line, and on some edges with MSAA"]
fn solids_fade_among_other_lines_and_with_msaa() {
    let kinds = [(Method::Distance, 1), (Method::Stencil, 1), (Method::Distance, 2)];
    let rooms = kinds.into_iter().flat_map(|(method, count)| random_fades(method, count, 4, 4));
    assert_none(rooms.chain([fault_in_mix("fading pillar", &pillar_in_front(), 1, &[(2, 0.4)])]));
}

#[test]
fn the_lines_of_others_change_little_as_a_fade_starts_or_ends() {
    let touching = with(crate_on_floor(), |room| {
        room.things.push(Thing::outlined(line(4.0, 1), [piece(Shape::Sphere, [1.4; 3], [0.6, 0.7, 0.7])]));
    });
    for room in [pillar_in_front(), touching] {
        let at = |opacity| {
            let settings = with(settings(&room.camera, 1), |settings| settings.encoding = Encoding::Gamma);
            draw_with(&settings, &with(room.clone(), |room| room.things[2].character.opacity = opacity))
        };
        for pair in [[1.0, 0.99], [0.0, 0.01]].map(|pair| pair.map(at)) {
            let pixels = pair[0].pixels().iter().zip(pair[1].pixels());
            let changed = pixels.filter(|(a, b)| (0..3).any(|it| a[it].abs_diff(b[it]) > 127)).count();
            let path = save_enlarged("fade's end", [SIZE.x * 2, SIZE.y], |x, y| {
                let [red, green, blue, _] = pair[(x / SIZE.x) as usize].pixel(x % SIZE.x, y);
                [red, green, blue]
            });
            // A stretch of line that came or went, behind the thing or along their contact, would be over a tenth.
            assert!(changed * 20 < count(&pair[0], LINES[0]), "{changed} pixels jump: see {path}");
        }
        assert!(at(0.0) != at(1.0));
    }
}
