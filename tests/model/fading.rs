//! A fading solid is a mix of the frame with it and the frame without it.

use std::ops::Range;

use ash_outline::{Blend, Character, Color, Encoding, Geometry, Method, Part};
use glam::{IVec2, Mat4, Quat, Vec3};

use crate::{
    room::{rays::*, sets::*, *},
    viewing::*,
};

/// Of a channel: the frames and their mix each round to 8 bits.
const TOLERANCE: f32 = 4.0;

type Fault = String;

/// `fades` gives things with their opacities.
fn fault_in_mix(case: &str, room: &Room, samples: u32, fades: &[(usize, f32)]) -> Option<Fault> {
    fault_in_mix_among(&[], case, room, samples, fades)
}

/// Where a distance line need not be the exact mix. The specification lets a fade leave out the stretch of a fading
/// solid's line that another covers, and the line that a neighbour has along its contact with a fading solid. The manual
/// adds a line that crosses a fading solid's edge, and among blended parts the rim of its own line, or with MSAA all of it.
fn where_lines_meet_a_fade(
    room: &Room,
    fades: &[(usize, f32)],
    samples_among_panes: Option<u32>,
) -> Vec<bool> {
    let (rays, mut in_reach) = (Rays::cast(room, false), Grid::from_fn(|_| false));
    let depth = |thing: usize, pixel| rays.nearest(&[thing], pixel)[0];
    let reach_of =
        |thing: usize| room.things[thing].character.outline.map_or(0, |line| line.width as i32) + 2;
    let is_near_edge = |thing, pixel: IVec2, by: i32| {
        within(pixel - by, pixel + by)
            .any(|next| depth(thing, next).is_finite() != depth(thing, pixel).is_finite())
    };
    for (other, line) in
        room.things.iter().enumerate().filter_map(|(index, it)| Some((index, it.character.outline?)))
    {
        let (other_fades, reach) = (fades.iter().any(|fade| fade.0 == other), reach_of(other));
        for &(fading, _) in fades.iter().filter(|fade| fade.0 != other && line.method == Method::Distance) {
            for pixel in pixels().filter(|&pixel| depth(other, pixel).is_finite()) {
                let own = depth(other, pixel);
                let allowance = 4.0 * (line.width + 1.0) * room.camera.pixel_size(own);
                let touches =
                    within(pixel - 1, pixel + 1).any(|next| (own - depth(fading, next)).abs() < allowance);
                let crosses =
                    || is_near_edge(other, pixel, 1) && is_near_edge(fading, pixel, reach_of(fading));
                if other_fades && depth(fading, pixel) < own || touches || crosses() {
                    within(pixel - reach, pixel + reach).for_each(|next| in_reach[next] = true);
                }
            }
        }
    }
    let is_among_panes = |pixel, &(fading, _): &(usize, f32)| {
        let is_distance =
            room.things[fading].character.outline.is_some_and(|line| line.method == Method::Distance);
        let is_in_doubt =
            |samples| samples > 1 || depth(fading, pixel) == NOTHING && !is_near_edge(fading, pixel, 2);
        is_distance
            && samples_among_panes.is_some_and(is_in_doubt)
            && is_near_edge(fading, pixel, reach_of(fading))
    };
    pixels().map(|pixel| in_reach[pixel] || fades.iter().any(|fade| is_among_panes(pixel, fade))).collect()
}

fn fault_in_mix_among(
    blended: &[Part],
    case: &str,
    room: &Room,
    samples: u32,
    fades: &[(usize, f32)],
) -> Option<Fault> {
    let settings = with(settings(&room.camera, samples), |settings| settings.encoding = Encoding::Gamma);
    let draw = |room: &Room| {
        let mut list = list(room);
        let scenery = list.add_character(Character::scenery());
        blended.iter().for_each(|&part| list.add_part(scenery, part));
        crate::studio::offscreen().render(&settings, &list).unwrap()
    };
    let mut mix = vec![[0.0; 3]; SIZE.element_product() as usize];
    let mut frames = Vec::new();
    for present in 0..1 << fades.len() {
        let (mut room, mut weight) = (room.clone(), 1.0);
        for (bit, &(thing, opacity)) in fades.iter().enumerate() {
            let is_present = present >> bit & 1 == 1;
            weight *= if is_present { opacity } else { 1.0 - opacity };
            room.things[thing].pieces.retain(|_| is_present);
        }
        let frame = draw(&room);
        for (sum, pixel) in mix.iter_mut().zip(frame.pixels()) {
            (0..3).for_each(|channel| sum[channel] += weight * f32::from(pixel[channel]));
        }
        frames.push(frame);
    }
    let changed =
        frames[0].pixels().iter().zip(frames[frames.len() - 1].pixels()).filter(|(a, b)| a != b).count();
    assert!(changed > 0, "{case}: what fades is out of sight");

    let mut faded = room.clone();
    fades.iter().for_each(|&(thing, opacity)| faded.things[thing].character.opacity = opacity);
    let picture = draw(&faded);
    let error = |index: usize| {
        (0..3).map(|it| (f32::from(picture.pixels()[index][it]) - mix[index][it]).abs()).fold(0.0, f32::max)
    };
    // Art has no red and every line is fully red. So there is no more of that than some frame has within a pixel.
    let meets = where_lines_meet_a_fade(room, fades, (!blended.is_empty()).then_some(samples));
    let is_added = |index: usize| {
        let pixel = IVec2::new(index as i32 % SIZE.x as i32, index as i32 / SIZE.x as i32);
        let near = within(pixel - 1, pixel + 1).filter(|&it| is_on_screen(it));
        let reds =
            near.flat_map(|it| frames.iter().map(move |frame| frame.pixel(it.x as u32, it.y as u32)[0]));
        f32::from(picture.pixels()[index][0].saturating_sub(reds.max().unwrap())) > TOLERANCE
    };
    let is_wrong = |index: usize| if meets[index] { is_added(index) } else { error(index) > TOLERANCE };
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
    let message = format!(
        "{case}: {} of {changed} pixels wrong in {path}; {at:?} is {found:?}, not {:?}",
        wrong.len(),
        mix[first]
    );
    println!("{message}");
    Some(message)
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = Option<Fault>>) {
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
            let room = drawn_by(method, arm_across_chest());
            fault_in_mix(&format!("fade {method:?} {opacity} {samples}x"), &room, samples, &[(0, opacity)])
        })
    });
    assert_none(cases);
}

#[test]
fn x_ray_fades_with_its_solid_and_shows_through_no_more_than_before() {
    let cases = [(crate_on_floor(), 0), (pillar_in_front(), 0), (pillar_in_front(), 2)].into_iter().zip(0..);
    assert_none(cases.map(|((room, fading), case)| {
        fault_in_mix(&format!("fading x-ray {case}"), &room.restyled(x_ray), 1, &[(fading, 0.5)])
    }));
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

/// The first `count` things fade, and those in `lined` have lines.
fn random_fades(
    method: Method,
    count: usize,
    lined: Range<usize>,
    samples: u32,
) -> impl Iterator<Item = Option<Fault>> {
    (1..if samples == 1 { 9 } else { 5 }).map(move |seed| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let fades: Vec<_> = (0..count).map(|thing| (thing, 0.1 + 0.8 * random.f32())).collect();
        let mut room = drawn_by(method, Room::random(800 + seed, 4));
        for (thing, index) in room.things.iter_mut().zip(0..) {
            thing.character.outline.take_if(|_| !lined.contains(&index));
        }
        fault_in_mix(
            &format!("{count} fading, {lined:?} {method:?} {seed} {samples}x"),
            &room,
            samples,
            &fades,
        )
    })
}

#[test]
fn a_solid_fades_among_the_distance_lines_of_others() {
    assert_none(random_fades(Method::Distance, 1, 0..4, 1));
}

#[test]
fn scenery_fades_among_distance_lines() {
    let pillar = fault_in_mix("fading pillar", &pillar_in_front(), 1, &[(2, 0.4)]);
    assert_none(random_fades(Method::Distance, 1, 1..4, 1).chain([pillar]));
}

#[test]
fn solids_fade_among_stencil_lines() {
    assert_none(random_fades(Method::Stencil, 1, 0..4, 1).chain(random_fades(Method::Stencil, 2, 0..4, 4)));
}

#[test]
fn fading_solids_that_cross_sort_by_pixel() {
    let mut room = arm_across_chest();
    // Of two heights, since faces in one plane have no order.
    room.things = [(0.7, 2.0), (-0.7, 2.4)]
        .map(|(turn, height)| {
            Thing::scenery([piece(Shape::Box, [3.0, height, 0.3], [0.0, 1.5, 0.0]).turned([0.0, turn, 0.0])])
        })
        .into();
    let fades = [[(0, 0.99), (1, 0.99)], [(0, 0.4), (1, 0.7)]];
    assert_none(
        fades.iter().zip([1, 4]).map(|(fades, samples)| fault_in_mix("crossing", &room, samples, fades)),
    );
}

/// A solid that stands in water, among tilted panes of the other blends.
fn fade_in_water(method: Method, seed: u64, samples: u32) -> Option<Fault> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut between = |least: f32, most: f32| least + random.f32() * (most - least);
    let panes = [Blend::Alpha, Blend::Additive, Blend::SoftAdditive, Blend::Multiply].map(|blend| {
        let tilt = if blend == Blend::Alpha { 1.57 } else { between(-1.0, 1.0) };
        let turn = Quat::from_rotation_y(between(-1.5, 1.5)) * Quat::from_rotation_x(tilt);
        let middle = Vec3::new(between(-1.0, 1.0), between(1.0, 2.0), between(-1.0, 1.0));
        let place = Mat4::from_scale_rotation_translation(Vec3::splat(4.0), turn, middle);
        // Light is added in red alone, which the art lacks, since a frame that clips has lost what the mix needs.
        let tint = if blend == Blend::Additive { [0.2, 0.0, 0.0, 1.0] } else { [0.1, 0.3, 0.7, 0.5] };
        with(Part::new(Geometry::Sprite), |pane| {
            pane.transform = (place * Mat4::from_translation([-0.5, -0.5, 0.0].into())).to_cols_array_2d();
            (pane.blend, pane.tint) = (blend, Color::srgb(tint));
        })
    });
    // The last two give way to a translucent distance line only roughly, whether it fades or not.
    let panes = &panes[..if method == Method::Distance { 2 } else { 4 }];
    let room = arm_across_chest()
        .restyled(|line| (line.method, line.inner, line.color) = (method, None, color([40, 0, 0])));
    let opacity = if seed == 0 { 0.99 } else { 0.6 };
    fault_in_mix_among(panes, &format!("water {method:?} {seed} {samples}x"), &room, samples, &[(0, opacity)])
}

#[test]
fn a_solid_fades_in_water_and_among_panes() {
    let kinds = [(Method::Distance, 1), (Method::Stencil, 1), (Method::Stencil, 4)];
    assert_none(
        kinds
            .into_iter()
            .flat_map(|(method, samples)| (0..4).map(move |seed| fade_in_water(method, seed, samples))),
    );
}

/// Distance lines with MSAA, and those of two solids that fade.
fn hardest_fades() -> impl Iterator<Item = Option<Fault>> {
    let kinds = [(1, 0..4, 4), (1, 1..4, 4), (2, 0..4, 1)];
    let rooms = kinds
        .into_iter()
        .flat_map(|(count, lined, samples)| random_fades(Method::Distance, count, lined, samples));
    rooms.chain((0..4).map(|seed| fade_in_water(Method::Distance, seed, 4)))
}

#[test]
fn the_hardest_fades_are_the_mix_but_where_lines_meet_them() {
    assert_none(hardest_fades());
}

#[test]
fn the_lines_of_others_change_little_as_a_fade_starts_or_ends() {
    let touching = with(crate_on_floor(), |room| {
        room.things.push(Thing::outlined(line(4.0, 1), [piece(Shape::Sphere, [1.4; 3], [0.6, 0.7, 0.7])]));
    });
    // A line along a contact may go as the fade starts.
    for (room, ends) in [(pillar_in_front(), &[[1.0, 0.99], [0.0, 0.01]][..]), (touching, &[[0.0, 0.01]])] {
        let at = |opacity| {
            let settings = with(settings(&room.camera, 1), |settings| settings.encoding = Encoding::Gamma);
            draw_with(&settings, &with(room.clone(), |room| room.things[2].character.opacity = opacity))
        };
        for pair in ends.iter().map(|pair| pair.map(at)) {
            let pixels = pair[0].pixels().iter().zip(pair[1].pixels());
            let changed = pixels.filter(|(a, b)| (0..3).any(|it| a[it].abs_diff(b[it]) > 127)).count();
            let path = save_enlarged("fade's end", [SIZE.x * 2, SIZE.y], |x, y| {
                let [red, green, blue, _] = pair[(x / SIZE.x) as usize].pixel(x % SIZE.x, y);
                [red, green, blue]
            });
            // A stretch of line that came or went, behind the thing, would be over a tenth.
            assert!(changed * 20 < count(&pair[0], LINES[0]), "{changed} pixels jump: see {path}");
        }
        assert!(at(0.0) != at(1.0));
    }
}

/// At one distance, each over its neighbours and in a colour of its own, so that their lines tie in depth.
fn row_of_solids() -> Room {
    let things = (0..6).map(|index| {
        let place = [index as f32 * 0.9 - 2.25, 0.8, 0.0];
        Thing::outlined(line(6.0, index), [piece(Shape::Sphere, [0.8, 1.6, 0.8], place)])
    });
    Room { camera: Camera::orbiting([0.0, 0.8, 0.0], 9.0, 0.0, 20.0), things: things.collect() }
}

#[test]
fn a_squad_with_stencil_lines_starts_to_fade_without_a_speck() {
    let mut squad = squad_behind_wall().restyled(|line| (line.hidden_color, line.hidden_fill) = (None, None));
    squad.things[6] = floor();
    for (case, room) in [("squad", squad), ("row", row_of_solids())] {
        let [whole, fading] = [1.0, 0.99].map(|opacity| {
            let mut room = drawn_by(Method::Stencil, room.clone());
            room.things[..6].iter_mut().for_each(|thing| thing.character.opacity = opacity);
            draw_with(&with(settings(&room.camera, 1), |settings| settings.encoding = Encoding::Gamma), &room)
        });
        let path = save_enlarged(&format!("{case}'s fade"), [SIZE.x * 2, SIZE.y], |x, y| {
            let [red, green, blue, _] = [&whole, &fading][(x / SIZE.x) as usize].pixel(x % SIZE.x, y);
            [red, green, blue]
        });
        for (pixel, (a, b)) in pixels().zip(whole.pixels().iter().zip(fading.pixels())) {
            assert!(
                (0..3).all(|it| a[it].abs_diff(b[it]) <= 8),
                "{a:?} becomes {b:?} at {pixel}: see {path}"
            );
        }
        assert!(whole != fading && count(&whole, LINES[0]) > 100);
    }
}
