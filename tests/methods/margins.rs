//! Clear margins take no memory, and leaving them out changes no picture.

use ash_outline::{
    Character, DrawList, Filter, Geometry, Outline, Part, TextureData, Vertex, Wrap,
    standalone::{Offscreen, Screenshot},
};
use glam::{Mat4, Vec2, Vec3};

use crate::{art::*, figure::*};

const SIZE: [u32; 2] = [256, 192];

/// A tall capsule in a wide picture. A speck in its corner, too faint to see, keeps all of it stored.
fn capsule(has_speck: bool) -> Vec<Rgba> {
    let distance = |point: Vec2| point.distance(Vec2::new(90.0, point.y.clamp(60.0, 110.0))) - 18.0;
    let mut texels = shape(SIZE, YELLOW, distance).texels.clone();
    texels[0][3] = has_speck.into();
    texels
}

/// With the capsule in the middle. A mesh shows the texture twice each way.
fn shown(has_speck: bool, line: Outline, scale: f32, adjust: impl Fn(&mut Part, Geometry)) -> Screenshot {
    on_gpu(|offscreen| {
        let texels = capsule(has_speck);
        let texture = offscreen.assets().add_texture(&TextureData::new(SIZE, texels.as_flattened())).unwrap();
        let (mut list, mut part) = (DrawList::new(), Part::sprite(texture));
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let corners =
            corners.map(|[u, v]| Vertex::new([u * SIZE[0] as f32, v * SIZE[1] as f32, 0.0], [u, v]));
        let placed = Mat4::from_translation(Vec3::new(80.0, 80.0, 0.0))
            * Mat4::from_rotation_z(0.3)
            * Mat4::from_scale(Vec3::new(scale, scale, 1.0))
            * Mat4::from_translation(Vec3::new(-90.0, -85.0, 0.0));
        part.transform = placed.to_cols_array_2d();
        adjust(&mut part, Geometry::Posed(list.add_posed(&corners, &[0, 1, 2, 0, 2, 3]).unwrap()));
        let character = list.add_character(Character::outlined(line));
        list.add_part(character, part);
        let picture = offscreen.render(&canvas([160, 160], BLUE), &list).unwrap();
        offscreen.assets().remove_texture(texture).unwrap();
        picture
    })
}

#[test]
fn sprites_regions_and_meshes_draw_as_with_their_margins() {
    let ways: [fn(&mut Part, Geometry); 6] = [
        |_, _| {},
        |part, _| part.filter = Filter::Nearest,
        |part, _| part.region = Some([8, 12, 88, 160]),
        |part, mesh| part.geometry = mesh,
        |part, mesh| (part.geometry, part.wrap) = (mesh, [Wrap::Repeat; 2]),
        |part, mesh| (part.geometry, part.wrap) = (mesh, [Wrap::Mirror, Wrap::Repeat]),
    ];
    for line in [distance(4.0, RED), stencil(2.0, RED)] {
        for (way, scale) in (0..ways.len()).flat_map(|way| [1.5, 1.0, 0.4].map(|scale| (way, scale))) {
            let [cropped, whole] = [false, true].map(|has_speck| shown(has_speck, line, scale, ways[way]));
            assert!(count(&whole, RED) > 30 && count(&whole, YELLOW) > 30);
            // Measured from another corner, a tie in a field's byte or a stencil's tap can round the other way.
            let pairs = cropped.pixels().iter().zip(whole.pixels());
            let differing = pairs.filter(|(a, b)| difference(**a, **b) > 2).count();
            assert!(differing < 12, "{:?}, way {way}, scale {scale}: {differing}", line.method);
        }
    }
}

#[test]
fn no_level_smears_its_edge_over_the_margins() {
    let beside = shown(false, distance(4.0, RED), 0.5, |part, _| part.region = Some([130, 0, 120, 190]));
    assert_eq!(count(&beside, BLUE), 160 * 160);
    // At a sixteenth of its size across, the capsule's levels have no clear texel of their own.
    let squeezed = shown(false, distance(0.0, RED), 1.0, |part, mesh| {
        part.geometry = mesh;
        part.transform = Mat4::from_scale(Vec3::new(0.5, 1.0 / 16.0, 1.0)).to_cols_array_2d();
    });
    assert_ne!(squeezed.pixel(45, 5), BLUE);
    assert!([2, 20, 75, 120].iter().all(|&x| squeezed.pixel(x, 5) == BLUE));
}

#[test]
fn frames_on_a_large_canvas_take_the_memory_of_their_art() {
    let mut fresh = on_gpu(|shared| Offscreen::new(shared.gpu()).unwrap());
    let frame =
        paint([1400, 900], |x, y| if x.abs_diff(700).max(y.abs_diff(300)) < 50 { RED } else { CLEAR });
    fresh.assets().reserve_textures(&[frame.size; 4]);
    for _ in 0..4 {
        fresh.assets().add_texture(&TextureData::new(frame.size, frame.texels.as_flattened())).unwrap();
        fresh.render(&canvas([1, 1], BLACK), &DrawList::new()).unwrap();
    }
    assert!(fresh.memory().assets < 1 << 20, "{:?}", fresh.memory());
}
