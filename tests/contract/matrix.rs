//! Every way in, under every pair of conventions that a host may have.

use ash::vk::Format;
use ash_outline::{
    Character, Color, DrawList, Encoding, Occlusion, Outline, Part, Renderer, TextureData, Uses,
};

use crate::{
    host::Host,
    loader::spy,
    picture::{Picture, positions},
    rig::{Config, Depth, Rig, Sampling},
    stage::{Block, GROUND, Lens},
    ways,
};

const COLORS: [Format; 4] =
    [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB, Format::B8G8R8A8_UNORM, Format::R16G16B16A16_SFLOAT];

/// A row of the orthogonal array over the field of four elements: any two columns show all 16 pairs.
fn config(color: usize, depth: usize) -> Config {
    let doubled = [0, 2, 3, 1][depth];
    let [sampling, direction, layout] = [color ^ depth, color ^ doubled, color ^ doubled ^ depth];
    let without_stencil = Depth::WithoutStencil([Format::D32_SFLOAT, Format::D16_UNORM][color / 3]);
    Config {
        color: COLORS[color],
        depth: [Depth::Absent, Depth::Shared, without_stencil, Depth::ReadOnly][depth],
        sampling: [Sampling::One, Sampling::Four, Sampling::FourResolved, Sampling::One][sampling],
        lens: Lens { reverse_z: direction & 1 == 1, y_up: direction & 2 == 2, perspective: layout & 1 == 1 },
        split: layout & 2 == 2,
        // One target of each colour and of each depth has them all at once.
        uses: if color == depth { Uses::EVERYTHING } else { Uses::NOTHING },
    }
}

/// Discs with a round stencil line, a smooth line, a glow and an overlay, which rectangles do not show.
fn draw_discs(rig: &Rig, renderer: &mut Renderer) {
    let alpha =
        |[x, y]: [i32; 2]| ((9.5 - (x as f32 - 11.5).hypot(y as f32 - 11.5)).clamp(0.0, 1.0) * 255.0) as u8;
    let texels: Vec<_> = positions([24; 2]).flat_map(|texel| [255, 255, 255, alpha(texel)]).collect();
    let disc = Part::sprite(renderer.assets().add_texture(&TextureData::new([24; 2], &texels)).unwrap());
    let mut outlines = [
        Outline::stencil(2.0, Color::BLACK),
        Outline::distance(5.5, Color::WHITE),
        Outline::default(),
        Outline::default(),
    ];
    (outlines[2].softness, outlines[2].occlusion, outlines[3].occlusion) =
        (1.0, Occlusion::Source, Occlusion::None);
    let mut list = DrawList::new();
    for (outline, index) in outlines.into_iter().zip(0..) {
        let block = Block {
            place: [index * 17 - 3, 2 + index % 2 * 19, 24, 24],
            z: -10.0 * index as f32,
            color: 0xff8040,
        };
        let character = list.add_character(Character::outlined(outline));
        list.add_part(character, rig.camera.place(disc, [24.0; 2], block));
    }
    rig.host.begin_frame(renderer);
    rig.reset(&[GROUND]);
    rig.record(renderer, &list, |_| {});
}

/// On the plainest target that blends in the same space.
fn plain_discs(host: &Host, renderer: &mut Renderer, encoding: Encoding) -> Picture {
    let rig = Rig::new(
        host,
        renderer,
        Config { color: COLORS[usize::from(encoding == Encoding::Linear)], ..Config::default() },
    );
    draw_discs(&rig, renderer);
    let capture = rig.capture();
    host.finish();
    capture.color.picture()
}

fn every_depth_with(color: usize, encoding: Encoding) {
    let host = Host::new();
    let mut renderer = host.renderer();
    let discs = plain_discs(&host, &mut renderer, encoding);
    for depth in 0..4 {
        let rig = Rig::new(&host, &mut renderer, config(color, depth));
        let pipelines = spy(|spy| spy.pipelines_built());
        ways::all(&rig, &mut renderer);
        draw_discs(&rig, &mut renderer);
        rig.expect(&discs, "discs");
        let frames_built_none = spy(|spy| spy.pipelines_built()) == pipelines;
        assert_eq!(frames_built_none, rig.config.uses == Uses::EVERYTHING, "{:?}", rig.config);
    }
}

#[test]
fn unorm_targets() {
    every_depth_with(0, Encoding::Gamma);
}

#[test]
fn srgb_targets() {
    every_depth_with(1, Encoding::Linear);
}

#[test]
fn bgra_targets() {
    every_depth_with(2, Encoding::Gamma);
}

#[test]
fn half_float_targets() {
    every_depth_with(3, Encoding::Linear);
}
