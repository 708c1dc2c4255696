//! The faster ways to draw a part against the general one, model filtering, and the stencil line's width.

use ash_outline::{
    Blend, Character, DrawList, Geometry, Outline, Part, Pass, TextureData, Unit, Vertex, Wrap,
    standalone::{Screenshot, Settings},
};
use glam::{Mat4, Vec3};

use crate::{art::*, figure::*};

/// A unit square of `cells` by `cells` quads, whose front faces a 2D view.
fn grid(cells: u32) -> (Vec<Vertex>, Vec<u32>) {
    let row = cells + 1;
    let vertices = (0..row * row).map(|index| {
        let [x, y] = [index % row, index / row].map(|step| step as f32 / cells as f32);
        Vertex::new([x, y, 0.0], [x, y])
    });
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let indices = corners.flat_map(|at| [0, row, 1, 1, row, row + 1].map(|corner| at + corner));
    (vertices.collect(), indices.collect())
}

fn square_at(x: f32, width: f32) -> Mat4 {
    Mat4::from_translation(Vec3::new(x, 10.0, 0.0)) * Mat4::from_scale(Vec3::new(width, 16.0, 1.0))
}

/// Draws opaque squares with a line each, and counts the draws of `stencil-mark`.
fn squares(
    settings: &Settings,
    cells: u32,
    posed: bool,
    line: Outline,
    places: &[(Mat4, bool)],
) -> (Screenshot, u32) {
    on_gpu(|offscreen| {
        let ((vertices, indices), mut list) = (grid(cells), DrawList::new());
        let mesh = offscreen.assets().add_mesh(&vertices, &indices).unwrap();
        let geometry = if posed {
            Geometry::Posed(list.add_posed(&vertices, &indices).unwrap())
        } else {
            Geometry::Mesh(mesh)
        };
        for &(place, double_sided) in places {
            let mut part = Part::new(geometry);
            (part.transform, part.blend, part.double_sided) =
                (place.to_cols_array_2d(), Blend::Opaque, double_sided);
            let character = list.add_character(Character::outlined(line));
            list.add_part(character, part);
        }
        let picture = offscreen.render(settings, &list).unwrap();
        let passes = offscreen.reports().last().unwrap().timings.passes();
        let draws =
            passes.iter().filter(|timing| timing.pass == Pass::StencilMark).map(|timing| timing.draws).sum();
        offscreen.assets().remove_mesh(mesh).unwrap();
        (picture, draws)
    })
}

#[test]
fn a_large_mesh_looks_like_a_small_one_and_its_copies_share_a_draw() {
    let (front, mirrored) = (square_at(10.0, 16.0), square_at(56.0, -16.0));
    let from_behind = square_at(86.0, 16.0) * Mat4::from_rotation_y(std::f32::consts::PI);
    let settings = canvas([96, 36], BLACK);
    for (places, shown) in [
        ([(front, true), (mirrored, true), (from_behind, true)], 3),
        ([(front, false), (square_at(40.0, 16.0), false), (from_behind, false)], 2),
        ([(front, false), (mirrored, false), (from_behind, false)], 2),
    ] {
        for (line, marks) in [(stencil(3.0, RED), 1), (distance(3.0, RED), 0)] {
            let (small, _) = squares(&settings, 1, false, line, &places);
            assert_eq!(count(&small, WHITE), shown * 16 * 16);
            assert!(count(&small, RED) > shown * 128);
            for posed in [false, true] {
                let (large, draws) = squares(&settings, 16, posed, line, &places);
                assert_alike(&large, &small, 0);
                assert_eq!(draws, marks);
            }
        }
    }
}

#[test]
fn a_run_of_sprites_looks_as_it_does_in_a_mixed_draw() {
    let dot = shape([96, 80], BLUE, |point| point.distance([40.0, 45.0].into()) - 17.0);
    for line in [stencil(3.0, RED), distance(3.0, RED)] {
        for scale in [0.125, 0.375, 0.625, 1.0, 1.5] {
            let dot = sprite(&dot, 2.0, 2.0).scaled(scale, scale);
            // Its line takes the dot's out of the sprites' shaders.
            let masked = sprite(&block([2, 2], GREEN), 200.0, 0.0).blended(Blend::Masked(0.5));
            let settings = canvas([112, 112], GREY);
            let run = draw(&settings, &[dot.clone().alone(line)]);
            assert_alike(&run, &draw(&settings, &[dot.alone(line), masked.alone(line)]), 2);
            assert!(count(&run, RED) > 10);
        }
    }
}

#[test]
fn skipping_a_sprites_empty_margin_loses_nothing_at_any_size() {
    let speck = |x, y| (40..47).contains(&x) && (50..61).contains(&y);
    let trimmed = paint([101, 93], |x, y| if speck(x, y) { WHITE } else { CLEAR });
    // Too faint to see, and enough to leave no margin.
    let is_corner = |x, y| (x, y) == (0, 0) || (x, y) == (100, 92);
    let whole = paint([101, 93], |x, y| if speck(x, y) { WHITE } else { [0, 0, 0, is_corner(x, y).into()] });
    for scale in [0.03125, 0.09375, 0.1875, 0.4375, 1.0] {
        let [trimmed, whole] = [&trimmed, &whole].map(|art| {
            draw(&canvas([112, 112], BLACK), &[sprite(art, 3.0, 3.0).scaled(scale, scale).scenery()])
        });
        assert_alike(&trimmed, &whole, 1);
        assert!(count(&trimmed, BLACK) < 112 * 112);
    }
}

#[test]
fn a_model_keeps_its_stripes_at_a_grazing_angle() {
    let stripes = paint([64, 64], |x, _| if x % 8 < 4 { WHITE } else { BLACK });
    let picture = on_gpu(|offscreen| {
        let texture = offscreen
            .assets()
            .add_texture(&TextureData::new([64; 2], stripes.texels.as_flattened()))
            .unwrap();
        let ((vertices, indices), mut list) = (grid(1), DrawList::new());
        let mut part = Part::new(Geometry::Posed(list.add_posed(&vertices, &indices).unwrap()));
        (part.texture, part.blend, part.wrap) = (Some(texture), Blend::Opaque, [Wrap::Repeat; 2]);
        // Eight texels to a pixel down the screen, and one across it.
        (part.transform[0][0], part.transform[1]) = (64.0, [0.0, 8.0, 60.0, 0.0]);
        let character = list.add_character(Character::scenery());
        list.add_part(character, part);
        let picture = offscreen.render(&canvas([64, 8], RED), &list).unwrap();
        offscreen.assets().remove_texture(texture).unwrap();
        picture
    });
    assert_near(picture.pixel(18, 4), WHITE);
    assert_near(picture.pixel(22, 4), BLACK);
}

/// The width of a stencil line beside a square at this distance, where a world unit spans 100 / distance pixels.
fn width_at(distance: f32, line: Outline) -> usize {
    let camera = [[2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0], [0.0, 0.0, -0.1, 0.0]];
    let settings = with(canvas([100, 100], BLACK), |settings| settings.view_projection = Some(camera));
    let place = Mat4::from_scale(Vec3::splat(distance)) * Mat4::from_translation(Vec3::new(0.0, -0.2, 1.0));
    let (picture, _) =
        squares(&settings, 1, false, line, &[(place * Mat4::from_scale(Vec3::splat(0.4)), true)]);
    (0..50).filter(|&x| picture.pixel(x, 50) == RED).count()
}

#[test]
fn a_stencil_line_in_world_units_shrinks_with_distance_between_its_clamps() {
    let world = with(stencil(0.4, RED), |line| line.unit = Unit::World);
    assert_eq!([2.0, 5.0, 20.0].map(|distance| width_at(distance, world)), [20, 8, 2]);
    let clamped = with(world, |line| (line.min_width, line.max_width) = (4.0, Some(10.0)));
    assert_eq!([2.0, 5.0, 20.0].map(|distance| width_at(distance, clamped)), [10, 8, 4]);
}

#[test]
fn the_clamps_hold_a_stencil_line_in_any_unit() {
    for (unit, width) in [(Unit::Pixels, 6.0), (Unit::Texels, 3.0), (Unit::Uv, 0.3), (Unit::World, 6.0)] {
        let measure = |least, most| {
            let line = with(stencil(width, RED), |line| {
                (line.unit, line.min_width, line.max_width) = (unit, least, most)
            });
            let picture = draw(
                &canvas([60, 60], BLACK),
                &[sprite(&block([10, 10], BLUE), 20.0, 20.0).scaled(2.0, 2.0).alone(line)],
            );
            (0..20).filter(|&x| picture.pixel(x, 30) == RED).count()
        };
        assert_eq!([measure(0.0, None), measure(9.0, None), measure(0.0, Some(2.0))], [6, 9, 2], "{unit:?}");
    }
}
