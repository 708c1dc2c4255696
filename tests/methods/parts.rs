//! The art itself: blending, order, filtering and meshes.

use ash_outline::{
    Blend, Character, Color, DrawList, Encoding, Geometry, Outline, Part, Shading, TextureData, Vertex, View,
    Wrap,
    standalone::{Screenshot, Settings},
};

use crate::{art::*, figure::*, reference::check};

#[test]
fn every_blend_mode_follows_its_factors() {
    let ramp = paint([32, 32], |x, y| [x as u8 * 8, 200, y as u8 * 8, 255 - x as u8 * 4]);
    for encoding in [Encoding::Linear, Encoding::Gamma] {
        for blend in [Blend::Alpha, Blend::Additive, Blend::SoftAdditive, Blend::Multiply] {
            let part = Sprite {
                tint: Color::hex(0xffc080).with_alpha(0.8),
                ..sprite(&ramp, 4.0, 4.0).blended(blend)
            };
            check(
                &with(canvas([40, 40], [90, 140, 60, 255]), |settings| settings.encoding = encoding),
                &[part.scenery()],
            );
        }
    }
}

#[test]
fn only_alpha_masked_and_opaque_parts_make_a_line() {
    let art = block([10, 10], BLUE);
    let blends = [
        Blend::Alpha,
        Blend::Masked(0.5),
        Blend::Opaque,
        Blend::Additive,
        Blend::SoftAdditive,
        Blend::Multiply,
        Blend::Alpha,
    ];
    let parts = blends.iter().zip(0..).map(|(&blend, i)| Sprite {
        outlined: i < 6,
        ..sprite(&art, 5.0 + 20.0 * i as f32, 5.0).blended(blend)
    });
    for line in [stencil, distance] {
        let picture =
            draw(&canvas([140, 20], GREY), &[figure(line(3.0, RED), parts.clone().collect::<Vec<_>>())]);
        assert_eq!(
            [0, 1, 2, 3, 4, 5, 6].map(|i| picture.pixel(3 + 20 * i, 10)),
            [RED, RED, RED, GREY, GREY, GREY, GREY]
        );
    }
}

#[test]
fn at_equal_z_the_later_part_is_in_front() {
    let blends = [
        Blend::Opaque,
        Blend::Alpha,
        Blend::Opaque,
        Blend::Opaque,
        Blend::Alpha,
        Blend::Alpha,
        Blend::Opaque,
    ];
    for z in [-1000.0, 0.0, 1000.0] {
        let parts = blends.iter().zip(0..).map(|(&blend, i)| {
            sprite(&block([12, 8], [i * 40, 255 - i * 30, 0, 255]), f32::from(i) * 6.0, 0.0)
                .at_z(z)
                .blended(blend)
        });
        check(&canvas([50, 8], BLACK), &parts.map(Sprite::scenery).collect::<Vec<_>>());
    }
}

#[test]
fn thousands_of_ties_stay_behind_a_nearer_part() {
    let art = block([8, 8], BLUE);
    let mut figures =
        vec![sprite(&block([8, 8], GREEN), 4.0, 4.0).at_z(-0.001).blended(Blend::Opaque).scenery()];
    figures.extend((0..3000).map(|_| sprite(&art, 4.0, 4.0).alone(stencil(2.0, RED))));
    let picture = draw(&canvas([16, 16], BLACK), &figures);
    assert_eq!([picture.pixel(8, 8), picture.pixel(3, 8)], [GREEN, RED]);
}

#[test]
fn art_on_the_near_plane_keeps_its_order() {
    let mut camera = View::pixel_camera([80.0, 80.0]);
    camera[3][2] = 0.0;
    for line in [stencil, distance] {
        let figures = [
            sprite(&disc(30, BLUE), 10.0, 10.0).alone(line(4.0, RED)),
            sprite(&disc(10, GREEN), 30.0, 30.0).alone(line(4.0, WHITE)),
        ];
        check(&with(canvas([80, 80], BLACK), |settings| settings.view_projection = Some(camera)), &figures);
    }
}

#[test]
fn shrunken_art_averages_its_texels_and_none_of_a_neighbours() {
    let checkers = paint([90, 90], |x, y| if (x + y) % 2 == 0 { RED } else { BLACK });
    let neighbours = (0..8).map(|_| sprite(&block([90, 90], GREEN), 100.0, 100.0).scenery());
    let shrunk = [0.3, 0.11, 0.02]
        .into_iter()
        .zip([0.0, 30.0, 45.0])
        .map(|(scale, x)| sprite(&checkers, x, 0.0).scaled(scale, scale).scenery());
    let picture = draw(&canvas([50, 30], BLUE), &neighbours.chain(shrunk).collect::<Vec<_>>());
    for [x, y] in [[0, 0], [13, 13], [26, 26], [30, 0], [39, 9], [45, 0]] {
        assert!(
            difference(picture.pixel(x, y), [188, 0, 0, 255]) <= 6,
            "at {x}, {y}: {:?}",
            picture.pixel(x, y)
        );
    }
}

/// A held or a posed grid of `cells` by `cells` quads over a square from (16, 16) to (48, 48).
fn draw_mesh(
    settings: &Settings,
    art: &Art,
    outline: Option<Outline>,
    (cells, posed): (u32, bool),
    uv: [f32; 2],
    wrap: Wrap,
) -> Screenshot {
    let side = cells + 1;
    let corners =
        (0..side * side).map(|index| [index % side, index / side].map(|step| step as f32 / cells as f32));
    let vertices = corners.map(|at| {
        Vertex::new(
            [16.0 + 32.0 * at[0], 16.0 + 32.0 * at[1], 0.0],
            at.map(|share| uv[0] + (uv[1] - uv[0]) * share),
        )
    });
    let quads = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let indices: Vec<_> =
        quads.flat_map(|first| [0, side, 1, side + 1, 1, side].map(|step| first + step)).collect();
    let vertices: Vec<_> = vertices.collect();
    on_gpu(|offscreen| {
        let texture =
            offscreen.assets().add_texture(&TextureData::new(art.size, art.texels.as_flattened())).unwrap();
        let mut list = DrawList::new();
        let geometry = match posed {
            true => Geometry::Posed(list.add_posed(&vertices, &indices).unwrap()),
            false => Geometry::Mesh(offscreen.assets().add_mesh(&vertices, &indices).unwrap()),
        };
        let character =
            list.add_character(with(Character::scenery(), |character| character.outline = outline));
        list.add_part(
            character,
            with(Part::new(geometry), |part| (part.texture, part.wrap) = (Some(texture), [wrap; 2])),
        );
        offscreen.render(settings, &list).unwrap()
    })
}

#[test]
fn a_mesh_gets_the_line_of_the_same_sprite_and_ignores_its_atlas() {
    let art = disc(16, [0, 0, 255, 200]);
    let inside = |x: u32| (16..48).contains(&x);
    let atlas = paint([64, 64], |x, y| {
        if inside(x) && inside(y) { art.texels[((y - 16) * 32 + x - 16) as usize] } else { GREEN }
    });
    for (line, kind) in [stencil, distance]
        .into_iter()
        .flat_map(|line| [(1, false), (1, true), (5, false), (5, true)].map(|kind| (line, kind)))
    {
        let (settings, line) = (canvas([64, 64], WHITE), line(10.0, RED));
        let expected = check(&settings, &[sprite(&art, 16.0, 16.0).alone(line)]);
        let picture = draw_mesh(&settings, &atlas, Some(line), kind, [0.25, 0.75], Wrap::Clamp);
        // A mesh's own edge is known to half a pixel, and each of its taps counts alone.
        let half_covered = 190;
        let pairs = picture.pixels().iter().zip(expected.pixels());
        let differing = pairs.filter(|(a, b)| difference(**a, **b) > half_covered).count();
        assert!(
            differing < 12 && picture.pixel(32, 32) == expected.pixel(32, 32),
            "{:?}, {kind:?}: {differing}",
            line.method
        );
    }
}

#[test]
fn a_silhouette_is_drawn_as_white_art_would_be() {
    let alpha = |x: u32| (x * 17) as u8;
    let (colored, white) = (
        paint([16, 16], |x, y| [y as u8 * 16, 0, 90, alpha(x)]),
        paint([16, 16], |x, _| [255, 255, 255, alpha(x)]),
    );
    let draw = |art: &Art, corner: Color, shading, blend, is_mesh| {
        on_gpu(|offscreen| {
            let data = TextureData::new(art.size, art.texels.as_flattened());
            let (mut part, mut list) =
                (Part::sprite(offscreen.assets().add_texture(&data).unwrap()), DrawList::new());
            if is_mesh {
                let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|[u, v]| {
                    Vertex::new([16.0 * u, 16.0 * v, 0.0], [u, v]).with_color(corner.with_alpha(0.9))
                });
                part.geometry = Geometry::Posed(list.add_posed(&corners, &[0, 1, 2]).unwrap());
            }
            (part.tint, part.shading, part.blend) = (Color::hex(0xff8020).with_alpha(0.8), shading, blend);
            let character = list.add_character(Character::scenery());
            list.add_part(character, part);
            offscreen.render(&canvas([16, 16], GREY), &list).unwrap()
        })
    };
    for (blend, is_mesh) in [(Blend::Alpha, false), (Blend::Alpha, true), (Blend::Masked(0.3), true)] {
        let silhouette = draw(&colored, Color::BLACK, Shading::Silhouette, blend, is_mesh);
        assert!(count(&silhouette, GREY) < 230);
        assert_alike(&silhouette, &draw(&white, Color::WHITE, Shading::Unlit, blend, is_mesh), 1);
    }
}

#[test]
fn wrap_modes_survive_packing() {
    let stripes = paint([4, 4], |x, _| [RED, GREEN, BLUE, WHITE][x as usize]);
    let row = |wrap, uv| {
        let picture = draw_mesh(&canvas([64, 64], BLACK), &stripes, None, (1, false), uv, wrap);
        [0, 3, 4, 5, 8].map(|x| picture.pixel(16 + x, 32))
    };
    assert_eq!(row(Wrap::Repeat, [-1.0, 7.0]), [RED, WHITE, RED, GREEN, RED]);
    assert_eq!(row(Wrap::Mirror, [-1.0, 7.0]), [WHITE, RED, RED, GREEN, WHITE]);
    assert_eq!(row(Wrap::Clamp, [-1.0, 7.0]), [RED, RED, RED, GREEN, WHITE]);
    // Half a texel on, the seam between two repeats blends the last texel with the first.
    assert_near(row(Wrap::Repeat, [0.125, 8.125])[1], [255, 188, 188, 255]);
}

#[test]
fn multisampling_locates_a_solid_mesh_edge_within_the_pixel() {
    let mean_error = |samples| {
        let settings = with(canvas([96, 96], BLACK), |settings| {
            (settings.samples, settings.encoding) = (samples, Encoding::Gamma)
        });
        let rim =
            (0..128).map(|i| glam::Vec2::from_angle(i as f32 * std::f32::consts::TAU / 128.0) * 30.0 + 48.0);
        let vertices: Vec<_> = rim.map(|point| Vertex::new([point.x, point.y, 0.0], [0.0; 2])).collect();
        let mut list = DrawList::new();
        let disc =
            list.add_posed(&vertices, &(1..127).flat_map(|i| [0, i, i + 1]).collect::<Vec<_>>()).unwrap();
        let character = list.add_character(Character::outlined(distance(8.0, WHITE)));
        list.add_part(character, with(Part::new(Geometry::Posed(disc)), |part| part.blend = Blend::Opaque));
        let picture = on_gpu(|offscreen| offscreen.render(&settings, &list).unwrap());
        let errors = located(&picture).filter_map(|(centre, pixel)| {
            let expected = 38.5 - centre.distance(glam::Vec2::splat(48.0));
            (0.0..1.0).contains(&expected).then(|| (f32::from(pixel[0]) / 255.0 - expected).abs())
        });
        let errors: Vec<_> = errors.collect();
        errors.iter().sum::<f32>() / errors.len() as f32
    };
    let [once, four_times] = [1, 4].map(mean_error);
    println!("solid disc: mean rim error {once:.3} px, and {four_times:.3} px with 4 samples");
    assert!(once < 0.3 && four_times <= 0.1);
}

#[test]
fn light_and_shade_behind_a_line_leave_its_colour_alone() {
    for blend in [Blend::Additive, Blend::SoftAdditive, Blend::Multiply] {
        let ring = |x, z| sprite(&disc(10, BLUE), x, 14.0).at_z(z).alone(distance(5.0, GREY));
        let pane = sprite(&block([80, 48], [90, 40, 10, 255]), 0.0, 0.0).blended(blend).at_z(1.0).scenery();
        let picture = draw(&canvas([80, 48], GREY), &[ring(50.0, 2.0), pane, ring(10.0, 0.0)]);
        assert_near(picture.pixel(7, 24), GREY);
        assert!(difference(picture.pixel(47, 24), GREY) > 8, "{blend:?} is in front of the other line");
    }
}
