//! Lines follow the surface by every way in, under a host's own conventions.

use ash::vk::Format;
use ash_outline::Occlusion;

use crate::{
    gallery::{Gallery, Mask, Way},
    host::Host,
    rig::{Config, Depth, Rig, Sampling},
    room::{Expected, Findings, Props, Room, SIZE, Shape, line, piece, sets::*, with},
    stage::Lens,
};

/// These give us each surface with its depth, covered or not.
const WHOLE: [Way; 4] = [Way::OurMeshes, Way::Posed, Way::Lent, Way::HostSurface];

fn occluded(occlusion: Occlusion, room: Room) -> Room {
    room.restyled(|line| line.occlusion = occlusion)
}

fn card_before_wall() -> Room {
    with(wall_behind(), |room| {
        room.things[0].pieces = vec![piece(Shape::Leaf, [2.4, 2.4, 1.0], [0.0, 0.9, 0.0])]
    })
}

/// Each room, with the ways besides [`WHOLE`] that tell us enough about it.
fn exhibits(seed: u64) -> Vec<(&'static str, Room, &'static [Way])> {
    let ids: &[Way] = &[Way::Ids, Way::IdsApart];
    let plain_house = with(behind_house(), |room| room.things[1].character.outline = None);
    let blocked = with(plain_house.clone(), |room| room.things[2].character.blocks_xray = true);
    let stacked = with(pillar_in_front(), |room| room.things[0].stacked = vec![line(8.0, 1)]);
    let random_x_ray = with(Room::random(seed + 1, 4), |room| {
        room.things.iter_mut().take(2).for_each(|thing| x_ray(thing.character.outline.as_mut().unwrap()));
    });
    vec![
        ("floor", crate_on_floor(), ids),
        ("wall behind", wall_behind().restyled(x_ray), ids),
        ("pillar", pillar_in_front(), ids),
        ("pillar by source", occluded(Occlusion::Source, pillar_in_front()), ids),
        ("pillar without occlusion", occluded(Occlusion::None, pillar_in_front()), &[Way::IdsApart]),
        ("stack", stacked, ids),
        ("near and far", near_and_far(), ids),
        ("card", card_before_wall(), &[Way::HostDrawn, Way::Ids]),
        ("table", table(), ids),
        ("rider by source", occluded(Occlusion::Source, rider_in_cart()), ids),
        ("inner", arm_across_chest(), ids),
        ("x-ray through scenery", plain_house, &[Way::IdsApart]),
        ("x-ray through an outlined house", behind_house(), &[]),
        ("x-ray squad", squad_behind_wall(), &[Way::IdsApart]),
        ("x-ray blocked", blocked, &[Way::IdsApart]),
        ("random", Room::random(seed, 5), &[Way::Ids]),
        ("random x-ray", random_x_ray, &[]),
    ]
}

/// The other kinds of image that tell as much as the ids among `ways`.
fn masks(room: &Room, ways: &[Way], config: Config) -> Vec<Way> {
    let listed = room.things.iter().filter(|it| it.character.outline.is_some() || it.character.blocks_xray);
    let is_alone = listed.count() == 1 && room.things.iter().all(|thing| thing.stacked.is_empty());
    let has_stencil = matches!(config.depth, Depth::Shared | Depth::ReadOnly);
    let among = [
        (Mask::Stencil, true),
        (Mask::OwnStencil, has_stencil),
        (Mask::Bytes, true),
        (Mask::Coverage, is_alone),
    ];
    let apart = [(Mask::Stencil, true), (Mask::Keys, true), (Mask::Depth, is_alone)];
    let among = among.map(|(mask, fits)| (fits && ways.contains(&Way::Ids)).then_some(Way::Among(mask)));
    let apart = apart.map(|(mask, fits)| (fits && ways.contains(&Way::IdsApart)).then_some(Way::Apart(mask)));
    among.into_iter().chain(apart).flatten().collect()
}

fn every_way_in(what: &str, seed: u64, config: Config) {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::sized(&host, &mut renderer, config, SIZE.into());
    let (props, mut findings) = (Props::new(renderer.assets()), Findings::default());
    for (name, mut room, more_ways) in exhibits(seed) {
        room.camera.orthographic = !config.lens.perspective;
        let expected = Expected::new(&room, config.sampling != Sampling::One);
        let bare = Gallery::new(&rig, &room.clone().without_lines()).show(&mut renderer, &props, Way::Lent);
        let gallery = Gallery::new(&rig, &room);
        // One id cannot tell a solid's own farther piece from the background, on a pixel's other samples.
        let is_convex = room.things.iter().all(|thing| thing.pieces.len() == 1);
        let has_single_ids =
            config.sampling != Sampling::One && is_convex && more_ways.contains(&Way::IdsApart);
        let masks = masks(&room, more_ways, config);
        for &way in
            WHOLE.iter().chain(more_ways).chain(has_single_ids.then_some(&Way::SingleIdsApart)).chain(&masks)
        {
            let picture = gallery.show(&mut renderer, &props, way);
            findings.hold(&format!("{what} {name} {way:?}"), &expected, &picture, &bare);
        }
    }
    let findings = findings.assert_right(what);
    findings.assert_saw_x_ray();
    findings.assert_saw_inner_lines();
}

#[test]
fn with_reverse_z_and_y_up_in_part_of_a_target() {
    let lens = Lens { reverse_z: true, y_up: true, perspective: true };
    let depth = Depth::WithoutStencil(Format::D32_SFLOAT);
    every_way_in("reverse", 900, Config { depth, lens, split: true, ..Config::default() });
}

#[test]
fn with_msaa_and_a_shared_stencil() {
    let lens = Lens { perspective: true, ..Lens::default() };
    let (color, depth, sampling) = (Format::R8G8B8A8_SRGB, Depth::Shared, Sampling::FourResolved);
    // These rooms have no leaf seen edge on, whose art a GPU cuts out at a point far beyond it.
    every_way_in("msaa", 912, Config { color, depth, sampling, lens, ..Config::default() });
}

#[test]
fn with_an_orthographic_camera_and_depth_that_we_may_not_write() {
    let lens = Lens { reverse_z: true, ..Lens::default() };
    every_way_in("orthographic", 920, Config { depth: Depth::ReadOnly, lens, ..Config::default() });
}
