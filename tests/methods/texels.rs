//! What a width in texels is measured by.

use ash_outline::{Character, DrawList, Geometry, Outline, Part, TextureData, Unit, standalone::Screenshot};
use glam::{Mat4, Vec3};

use crate::{art::*, figure::*};

/// A white rectangle: whether it has a texture of 8 by 8 texels, its scale, and its top left.
type Patch = (bool, [f32; 2], [f32; 2]);

fn draw_patches(line: Outline, patches: &[Patch]) -> Screenshot {
    on_gpu(|offscreen| {
        let texture = offscreen.assets().add_texture(&TextureData::new([8; 2], &[255; 8 * 8 * 4])).unwrap();
        let mut list = DrawList::new();
        let character = list.add_character(Character::outlined(with(line, |line| line.unit = Unit::Texels)));
        for &(is_textured, [width, height], [x, y]) in patches {
            let mut part = if is_textured { Part::sprite(texture) } else { Part::new(Geometry::Sprite) };
            part.transform = Mat4::from_scale(Vec3::new(width, height, 1.0)).to_cols_array_2d();
            list.add_part(character, part.at([x, y, 0.0]));
        }
        let picture = offscreen.render(&canvas([112, 96], BLACK), &list).unwrap();
        offscreen.assets().remove_texture(texture).unwrap();
        picture
    })
}

#[test]
fn an_untextured_part_is_no_guide_to_a_texel() {
    for (line, zoom) in [distance, stencil].into_iter().flat_map(|line| [(line, 1), (line, 3)]) {
        let (hat, body) = ((false, [30.0, 6.0], [40.0, 24.0]), (true, [zoom as f32; 2], [44.0, 50.0]));
        for patches in [[hat, body], [body, hat]] {
            let picture = draw_patches(line(1.0, RED), &patches);
            let widths = [27, 54].map(|y| (0..112).filter(|&x| picture.pixel(x, y) == RED).count());
            assert_eq!(widths, [2 * zoom; 2], "{:?}, {patches:?}", line(1.0, RED).method);
        }
    }
}

#[test]
fn the_order_of_parts_does_not_change_the_line() {
    for (line, seed) in [distance, stencil].into_iter().flat_map(|line| (0..6).map(move |seed| (line, seed)))
    {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut patches = [true, true, true, false].map(|is_textured| {
            let scale = if is_textured { random.u8(1..5) } else { random.u8(6..30) };
            (is_textured, [f32::from(scale); 2], [random.u8(10..70), random.u8(10..50)].map(f32::from))
        });
        let first = draw_patches(line(2.0, RED), &patches);
        assert!(count(&first, RED) > 100);
        for _ in 0..3 {
            patches.rotate_left(1);
            assert_alike(&draw_patches(line(2.0, RED), &patches), &first, 0);
        }
    }
}
