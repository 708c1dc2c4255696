//! Ids and depth that are smaller than the target, and jittered.

use std::f32::consts::TAU;

use ash::vk::{Format, ImageAspectFlags as Aspects};
use ash_outline::{Art, Color, DrawList, Error, Method, Outline, Renderer, View};
use glam::Vec2;

use crate::{
    gallery::{Gallery, Way},
    host::Host,
    picture::{Picture, positions, rect},
    rendered::Rendered,
    rig::{Config, Depth, Rig, Sampling},
    room::{self, Props, Room, save_enlarged, sets::*, with},
    stage::*,
};

const JITTERS: [[f32; 2]; 4] = [[0.0, 0.0], [0.25, -0.17], [-0.44, 0.39], [0.38, 0.48]];

fn with_depth(lens: Lens) -> Config {
    Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), lens, ..Config::default() }
}

fn picture<'v>(rig: &Rig, renderer: &mut Renderer, adjust: impl Fn(&mut View<'v>)) -> Picture {
    rig.record(renderer, &DrawList::new(), adjust);
    let readback = rig.color.read(Aspects::COLOR);
    rig.host.finish();
    readback.picture()
}

#[test]
fn the_line_round_a_disc_is_within_a_third_of_a_pixel_from_half_size_ids() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (centre, radius) = (Vec2::new(81.3, 68.6), 37.4);
    let ball = |place: Vec2| match radius * radius - place.distance_squared(centre) {
        rise if rise > 0.0 => (1, -rise.sqrt()),
        _ => (0, GROUND.z),
    };
    let solid = Lens { reverse_z: true, perspective: true, ..Lens::default() };
    for (config, has_camera) in
        [(Config::default(), false), (with_depth(Lens::default()), false), (with_depth(solid), true)]
    {
        let rig = Rig::sized(&host, &mut renderer, config, [144, 132]);
        for (size, most) in [([72, 66], 0.35), ([96, 88], 0.27), ([144, 132], 0.18)] {
            for (jitter, width) in JITTERS.into_iter().zip([4.0, 3.0, 12.0, 6.5]) {
                host.begin_frame(&mut renderer);
                rig.reset(&[Block { color: 0, ..GROUND }]);
                let (rendered, styles) = (
                    Rendered::new(&rig, Some((size, jitter)), ball),
                    [Outline::distance(width, Color::WHITE)],
                );
                let picture = picture(&rig, &mut renderer, |view| {
                    rendered.lend(view, &styles);
                    view.viewport = Some(rect(22, 10, 118, 120));
                    view.view_projection.take_if(|_| !has_camera);
                });
                // Areas over the rim's length: between the true rim and the one drawn, and of the gap beside the art.
                let [mut error, mut gap] = [0.0; 2];
                for [x, y] in positions(picture.size) {
                    let out = Vec2::new(x as f32 + 0.5, y as f32 + 0.5).distance(centre) - radius;
                    let drawn = f32::from(picture.at([x, y])[0]) / 255.0;
                    if out >= width / 2.0 {
                        error +=
                            (drawn - (width + 0.5 - out).clamp(0.0, 1.0)).abs() / (TAU * (radius + width));
                    } else if out >= 0.0 {
                        gap += (1.0 - drawn) / (TAU * radius);
                    }
                    assert!(out > -2.5 || drawn == 0.0, "a line on the art at {x}, {y}");
                }
                let what = format!("{size:?}, {jitter:?}, {:?}, camera {has_camera}", config.depth);
                println!("{what}: an error of {error:.3} px, and a gap of {gap:.3}");
                // In 2D, the ids' own depth cuts the line where they end.
                let most_gap = if rig.depth.is_some() && !has_camera { most / 2.0 } else { 0.03 };
                assert!(error <= most && gap <= most_gap, "{what}: {error} and {gap}");
            }
        }
    }
}

#[test]
fn a_dot_and_a_slanting_hair_of_one_texel_keep_their_lines() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::sized(&host, &mut renderer, Config::default(), [64, 64]);
    host.begin_frame(&mut renderer);
    rig.reset(&[Block { color: 0, ..GROUND }]);
    let rendered = Rendered::new(&rig, Some(([32, 32], [0.0; 2])), |Vec2 { x, y }| {
        ((x == y && x > 24.0 || [x, y] == [11.0, 41.0]).into(), 0.0)
    });
    let styles = [Outline::distance(5.0, Color::WHITE)];
    let picture = picture(&rig, &mut renderer, |view| rendered.lend(view, &styles));
    for pixel in
        [[7, 41], [14, 41], [11, 37], [11, 44]].into_iter().chain((28..58).map(|at| [at + 2, at - 2]))
    {
        assert_eq!(picture.at(pixel), [255; 4], "at {pixel:?}");
    }
}

/// Each room, and whether a line of it ends against something that covers it.
fn rooms() -> [(&'static str, Room, bool); 7] {
    let plain_house = with(behind_house(), |room| room.things[1].character.outline = None);
    [
        ("floor", crate_on_floor(), false),
        ("wall behind", wall_behind().restyled(x_ray), false),
        ("near and far", near_and_far(), true),
        ("pillar", pillar_in_front(), true),
        ("table", table(), true),
        ("x-ray", plain_house, true),
        ("creases", crate_on_floor().restyled(|line| line.crease = Some(35.0)), false),
    ]
}

/// Shows each room at its full size, and then at half of it under each jitter. The lines must agree to within `reach`.
fn compare_rooms(way: Way, reach: i32) {
    let host = Host::new();
    let mut renderer = host.renderer();
    let lens = Lens { reverse_z: true, y_up: true, perspective: true };
    let size: [u32; 2] = room::SIZE.into();
    let rig = Rig::sized(&host, &mut renderer, with_depth(lens), size);
    let (props, mut failures) = (Props::new(renderer.assets()), Vec::new());
    for (name, room, is_covered) in rooms() {
        let way = if way == Way::Ids && name == "x-ray" { Way::IdsApart } else { way };
        let mut show = |gallery: Gallery| Picture { size, pixels: gallery.show(&mut renderer, &props, way) };
        let full = show(Gallery::new(&rig, &room));
        let bare = with(room.clone(), |room| room.things.retain(|thing| thing.character.outline.is_some()));
        let uncovered = show(Gallery::new(&rig, &bare));
        // A line, with the pixel of its rim, may run on along its own path for `reach` past the edge of what covers it.
        let runs_on = |&pixel: &[i32; 2]| {
            around(&uncovered, pixel, 1).any(|it| it[0] == 255)
                && around(&full, pixel, reach).any(|other| other != full.at(pixel))
        };
        let mut first = None;
        for jitter in JITTERS {
            let half = show(Gallery::new(&rig, &room).rendered_at(size.map(|side| side / 2), jitter));
            let mut wrong = strays([&full, &half], reach);
            wrong.extend(strays([&half, &full], reach).into_iter().filter(|pixel| !runs_on(pixel)));
            if way != Way::Ids && !is_covered {
                let first = first.get_or_insert(half.clone());
                wrong.extend(positions(size).filter(|&pixel| first.at(pixel) != half.at(pixel)));
            }
            if let Some(first) = wrong.first() {
                let side_by_side = |x: u32, y: u32| {
                    let [red, green, blue, _] =
                        [&full, &half][(x / size[0]) as usize].at([(x % size[0]) as i32, y as i32]);
                    [red, green, blue]
                };
                let name = format!("upscaled {name} {way:?} {jitter:?}");
                let path = save_enlarged(&name, [2 * size[0], size[1]], side_by_side);
                failures.push(format!("{} pixels from {first:?}: {path}", wrong.len()));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn around(picture: &Picture, [x, y]: [i32; 2], reach: i32) -> impl Iterator<Item = [u8; 4]> {
    positions([2 * reach as u32 + 1; 2]).map(move |[dx, dy]| picture.at([x + dx - reach, y + dy - reach]))
}

/// The pixels of whole line in one picture that have none within `reach` in the other. Only lines have any red.
fn strays([one, other]: [&Picture; 2], reach: i32) -> Vec<[i32; 2]> {
    assert!(one.pixels.iter().any(|pixel| pixel[0] == 255), "no line to compare");
    let is_stray =
        |&pixel: &[i32; 2]| one.at(pixel)[0] == 255 && around(other, pixel, reach).all(|it| it[0] < 128);
    positions(one.size).filter(is_stray).collect()
}

#[test]
fn lines_from_solids_stay_still_under_a_jittered_half_size_depth() {
    compare_rooms(Way::Lent, 2);
}

#[test]
fn lines_from_half_size_ids_are_within_a_texel_and_a_half_of_those_from_whole_ones() {
    compare_rooms(Way::Ids, 3);
}

#[test]
fn lines_from_full_size_ids_stay_still_under_a_jittered_half_size_depth() {
    compare_rooms(Way::FullSizeIds, 2);
}

#[test]
fn flat_lines_stay_still_under_a_jittered_depth() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, with_depth(Lens::default())), DrawList::new());
    let (wall, half) = (Block { place: [0, 52, 72, 4], ..WALL }, SIZE.map(|side| side / 2));
    let (scenery, art) = ([GROUND, wall], [GROUND, REAR.art, FRONT.art, wall]);
    let expected = painted(SIZE, &[&OUTLINED_ALONE[..], &[wall]].concat());
    for (method, who, blocks) in [
        (Method::Distance, Art::HostBefore, &art[..]),
        (Method::Distance, Art::Ours, &scenery),
        (Method::Stencil, Art::Ours, &scenery),
    ] {
        rig.camera.figures(&mut list, [method; 2]);
        for (jitter, size) in JITTERS.into_iter().zip([half, SIZE, half, half]) {
            host.begin_frame(&mut renderer);
            rig.reset(blocks);
            let blocks: Vec<_> = blocks.iter().map(|&block| (block, 0)).collect();
            let rendered = Rendered::of_blocks(&rig, Some((size, jitter)), &blocks);
            rig.record(&mut renderer, &list, |view| {
                rendered.lend_depth(view);
                view.art = who;
            });
            let picture = rig.color.read(Aspects::COLOR);
            host.finish();
            picture.picture().assert_like(&expected, 0, &format!("{method:?} {who:?} {jitter:?}"));
        }
    }
}

#[test]
fn a_wrong_render_size_is_named() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let styles = [Outline::default()];
    let mut refusal = |config, adjust: fn(&mut View)| {
        let rig = Rig::sized(&host, &mut renderer, config, [256, 256]);
        let rendered = Rendered::of_blocks(&rig, Some(([128, 128], [0.0; 2])), &[(GROUND, 1)]);
        let mut view = rig.view(rig.viewports[0]);
        rendered.lend(&mut view, &styles);
        adjust(&mut view);
        host.begin_frame(&mut renderer);
        let result = host.record(&mut renderer, &view, &DrawList::new());
        host.finish();
        let Err(Error::Invalid(message)) = result else { panic!("{result:?}") };
        message
    };
    let plain = Config::default();
    assert!(refusal(plain, |view| view.render_size = None).contains("the id image is smaller than 256x256"));
    assert!(
        refusal(with_depth(Lens::default()), |view| (view.render_size, view.ids) = (None, None))
            .contains("the depth image is smaller")
    );
    assert!(refusal(plain, |view| view.render_size = Some([128, 0])).contains("128x0"));
    assert!(refusal(plain, |view| view.render_size = Some([257, 128])).contains("larger than the target"));
    assert!(refusal(plain, |view| view.jitter = [f32::NAN, 0.0]).contains("jitter"));
    assert!(refusal(Config { sampling: Sampling::Four, ..plain }, |_| {}).contains("one sample"));
    assert!(refusal(Config { depth: Depth::Shared, ..plain }, |_| {}).contains("stencil_bits"));
}
