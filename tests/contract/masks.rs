//! Masks whose edges are finer than a pixel, and colour that has been resolved. `solids` has the rest.

use std::f32::consts::TAU;

use ash::vk::{Format, ImageAspectFlags as Aspects, ImageLayout as Layout};
use ash_outline::{Color, DrawList, IdImage, Outline};
use glam::Vec2;

use crate::{
    gallery::{Gallery, Mask, Way},
    host::{Host, Image},
    picture::{Picture, positions},
    rendered::Rendered,
    rig::{Config, Depth, Rig, Sampling},
    room::{self, Props, save_enlarged, sets::*, with},
    stage::{Block, GROUND, Lens},
};

#[test]
fn a_mask_of_any_value_has_its_line_and_a_soft_one_places_it() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::sized(&host, &mut renderer, Config::default(), [64, 64]);
    let (centre, radius, width) = (Vec2::new(31.3, 32.6), 19.4, 5.0);
    let outside = |[x, y]: [i32; 2]| Vec2::new(x as f32 + 0.5, y as f32 + 0.5).distance(centre) - radius;
    let mut rim_error = |byte: &dyn Fn(f32) -> f32| {
        host.begin_frame(&mut renderer);
        rig.reset(&[Block { color: 0, ..GROUND }]);
        let bytes: Vec<_> = positions([64; 2]).map(|pixel| byte(outside(pixel)).round() as u8).collect();
        let (mask, styles) = (
            Image::filled(&host, Format::R8_UNORM, [64; 2], &bytes),
            [Outline::distance(width, Color::WHITE)],
        );
        rig.record(&mut renderer, &DrawList::new(), |view| {
            view.ids = Some(IdImage::new(mask.lend(Layout::GENERAL), mask.format, &styles));
        });
        let readback = rig.color.read(Aspects::COLOR);
        host.finish();
        let picture = readback.picture();
        let error = |pixel| {
            (f32::from(picture.at(pixel)[0]) / 255.0 - (width + 0.5 - outside(pixel)).clamp(0.0, 1.0)).abs()
        };
        positions([64; 2]).filter(|&pixel| outside(pixel) > 1.0).map(error).sum::<f32>()
            / (TAU * (radius + width))
    };
    let hard = [1.0, 77.0, 255.0].map(|value| rim_error(&|out| if out < 0.0 { value } else { 0.0 }));
    let soft = rim_error(&|out| 255.0 * (0.5 - out).clamp(0.0, 1.0));
    assert!(hard == [hard[0]; 3] && hard[0] < 0.15 && soft < hard[0], "{hard:?} and {soft}");
}

/// The same room with four samples of colour is the reference: `solids` holds that against rays.
#[test]
fn resolved_colour_gets_the_lines_of_its_samples_with_no_background_beside_the_art() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (lens, size) = (Lens { reverse_z: true, y_up: true, perspective: true }, room::SIZE.into());
    let [before, after] = [Sampling::FourResolved, Sampling::FourThenOne].map(|sampling| {
        Rig::sized(
            &host,
            &mut renderer,
            Config { depth: Depth::ReadOnly, lens, sampling, ..Config::default() },
            size,
        )
    });
    let props = Props::new(renderer.assets());
    let plain_house = with(behind_house(), |room| room.things[1].character.outline = None);
    let apart = [Way::IdsApart, Way::Apart(Mask::Keys), Way::Lent, Way::HostSurface];
    let among = [Way::Ids, Way::Among(Mask::OwnStencil), Way::Lent];
    for (name, room, ways) in [
        ("pillar", pillar_in_front(), &among[..]),
        ("near and far", near_and_far(), &among),
        ("x-ray", plain_house, &apart),
    ] {
        for &way in ways {
            let [expected, found] = [&before, &after].map(|rig| Picture {
                size,
                pixels: Gallery::new(rig, &room).show(&mut renderer, &props, way),
            });
            // A pixel on an edge may lean to either side of it, and have nothing that neither side has.
            let is_between = |[x, y]: [i32; 2], channel: usize| {
                let around = positions([3; 2])
                    .map(|[dx, dy]| expected.at([x + dx - 1, y + dy - 1])[channel])
                    .collect::<Vec<_>>();
                let value = found.at([x, y])[channel];
                around.iter().any(|&it| it <= value.saturating_add(16))
                    && around.iter().any(|&it| it >= value.saturating_sub(16))
            };
            let wrong: Vec<_> =
                positions(size).filter(|&pixel| !(0..3).all(|channel| is_between(pixel, channel))).collect();
            let path = save_enlarged(&format!("resolved {name} {way:?}"), [2 * size[0], size[1]], |x, y| {
                let [red, green, blue, _] =
                    [&expected, &found][(x / size[0]) as usize].at([(x % size[0]) as i32, y as i32]);
                [red, green, blue]
            });
            let [lines, drawn] =
                [&expected, &found].map(|it| it.pixels.iter().filter(|pixel| pixel[0] > 128).count());
            assert!(
                wrong.is_empty() && lines > 200 && drawn >= lines * 19 / 20,
                "{wrong:?}, {drawn} of {lines}: {path}"
            );
        }
    }
}

#[test]
fn a_hard_line_leaves_the_next_in_its_stack_as_smooth_as_it_is_alone() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::sized(&host, &mut renderer, Config::default(), [64, 64]);
    let (hard, smooth) = (
        with(Outline::distance(1.0, Color::WHITE), |line| line.antialias = false),
        Outline::distance(9.0, Color::WHITE),
    );
    let outside = |place: Vec2| place.distance(Vec2::new(31.3, 32.6)) - 17.4;
    let [alone, stacked] = [([smooth], &[][..]), ([hard], &[(1, smooth)])].map(|(styles, stacked)| {
        host.begin_frame(&mut renderer);
        rig.reset(&[Block { color: 0, ..GROUND }]);
        let rendered = Rendered::new(&rig, None, |place| ((outside(place) < 0.0).into(), 0.0));
        rig.record(&mut renderer, &DrawList::new(), |view| {
            rendered.lend(view, &styles);
            view.ids.iter_mut().for_each(|ids| ids.stacked = stacked);
        });
        let readback = rig.color.read(Aspects::COLOR);
        host.finish();
        let picture = readback.picture();
        let rim = positions([64; 2]).filter(|&[x, y]| outside(Vec2::new(x as f32, y as f32)) > 5.0);
        Vec::from_iter(rim.map(|pixel| picture.at(pixel)[0]))
    });
    assert!(alone == stacked && alone.contains(&255));
}
