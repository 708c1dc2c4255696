//! Faults that users of other outline libraries report, each with its right result.

use std::rc::Rc;

use ash_outline::{Blend, Color, KeyColor, Outline};

use crate::{
    art::*,
    figure::*,
    key_color::{check_key, keyed},
    reference::check,
};

const MESH_METHODS: [fn(f32, Rgba) -> Outline; 2] = [stencil, distance];

#[test]
fn case_1_a_disc_that_touches_its_quad_has_a_whole_ring() {
    for line in MESH_METHODS {
        let picture =
            check(&canvas([64, 64], BLACK), &[sprite(&disc(20, BLUE), 12.0, 12.0).alone(line(8.0, RED))]);
        assert_eq!([[5, 32], [58, 32], [32, 5], [32, 58]].map(|[x, y]| picture.pixel(x, y)), [RED; 4]);
    }
}

#[test]
fn case_2_a_neighbour_in_the_atlas_does_not_show() {
    let alone = disc(16, BLUE);
    let sheet = |neighbour| {
        paint([66, 32], |x, y| {
            if x < 32 {
                alone.texels[(y * 32 + x) as usize]
            } else if x < 34 {
                CLEAR
            } else {
                neighbour
            }
        })
    };
    let from = |sheet| Sprite { region: Some([0, 0, 32, 32]), ..sprite(&sheet, 12.5, 12.0) };
    for line in MESH_METHODS {
        let picture = |part: Sprite| draw(&canvas([64, 64], BLACK), &[part.alone(line(8.0, RED))]);
        check(&canvas([64, 64], BLACK), &[from(sheet(GREEN)).alone(line(8.0, RED))]);
        for scale in [1.0, 0.6, 0.3, 0.12] {
            assert_alike(
                &picture(from(sheet(GREEN)).scaled(scale, scale)),
                &picture(from(sheet(CLEAR)).scaled(scale, scale)),
                0,
            );
        }
    }
}

#[test]
fn case_3_overlapping_and_abutting_parts_have_no_inner_line() {
    let parts = [10.0, 30.0].map(|x| sprite(&block([20, 30], BLUE), x + 0.5, 10.0));
    let parts = [&parts[..], &[sprite(&disc(8, GREEN), 22.0, 30.0)]].concat();
    let by_mesh =
        MESH_METHODS.map(|line| check(&canvas([64, 56], BLACK), &[figure(line(4.0, RED), parts.clone())]));
    let scenery: Vec<_> = parts.into_iter().map(Sprite::scenery).collect();
    for picture in by_mesh.iter().chain([&check_key(&canvas([64, 56], BLACK), keyed(BLACK, RED), &scenery)]) {
        assert!((12..48).all(|x| (12..38).all(|y| picture.pixel(x, y)[0] == 0)));
    }
}

#[test]
fn case_4_a_character_in_front_of_another_is_ringed_unless_they_are_a_group() {
    for line in MESH_METHODS {
        let mut figures = [
            sprite(&disc(30, BLUE), 10.0, 10.0).alone(line(4.0, RED)),
            sprite(&disc(10, GREEN), 30.0, 30.0).alone(line(4.0, WHITE)),
        ];
        let apart = check(&canvas([80, 80], BLACK), &figures);
        figures.iter_mut().for_each(|figure| figure.character.group = Some(7));
        let grouped = draw(&canvas([80, 80], BLACK), &figures);
        assert_eq!(
            [&apart, &grouped].map(|picture| [8, 28].map(|x| picture.pixel(x, 40))),
            [[RED, WHITE], [RED, BLUE]]
        );
    }
}

#[test]
fn case_5_scaled_parts_have_one_width() {
    for (line, [x, y]) in MESH_METHODS
        .into_iter()
        .flat_map(|line| [[0.5, 0.5], [2.0, 2.0], [3.0, 1.0]].map(|scale| (line, scale)))
    {
        let picture = check(
            &canvas([90, 70], BLACK),
            &[sprite(&block([20, 20], BLUE), 10.0, 10.0).scaled(x, y).alone(line(6.0, RED))],
        );
        assert_eq!((0..90).filter(|&x| picture.pixel(x, 15) == RED).count(), 12);
        assert_eq!((0..70).filter(|&y| picture.pixel(15, y) == RED).count(), 12);
    }
}

#[test]
fn case_6_no_ground_shows_in_the_seam() {
    let picture =
        check(&canvas([64, 64], GREEN), &[sprite(&disc(20, BLACK), 12.3, 12.6).alone(distance(4.0, BLACK))]);
    assert!(
        located(&picture)
            .all(|(centre, pixel)| centre.distance([32.3, 32.6].into()) > 23.0 || pixel == BLACK)
    );
}

#[test]
fn case_10_a_thin_line_and_a_wide_one_do_not_cut_each_other() {
    for z in [-1.0, 1.0] {
        let thin = sprite(&disc(10, WHITE), 20.0, 38.0).at_z(z).alone(distance(2.0, RED));
        let wide = sprite(&disc(14, WHITE), 54.0, 34.0).alone(distance(24.0, [0, 0, 255, 128]));
        let picture = check(&canvas([112, 96], BLACK), &[thin, wide]);
        assert!(picture.pixel(40, 48)[0] > 150 && picture.pixel(44, 48) == picture.pixel(95, 48));
    }
}

fn pillar(color: Rgba, blend: Blend) -> Figure {
    sprite(&block([12, 90], color), 30.0, -10.0).turned(0.1).at_z(-5.0).blended(blend).scenery()
}

#[test]
fn case_11_a_pillar_in_front_is_untouched() {
    for (line, blend) in
        MESH_METHODS.into_iter().flat_map(|line| [(line, Blend::Opaque), (line, Blend::Alpha)])
    {
        let figures = [pillar(GREY, blend), sprite(&disc(20, BLUE), 12.0, 12.0).alone(line(6.0, RED))];
        let alone = draw(&canvas([64, 64], BLACK), &figures[..1]);
        let picture = check(&canvas([64, 64], BLACK), &figures);
        assert!(
            alone
                .pixels()
                .iter()
                .zip(picture.pixels())
                .all(|(&alone, &pixel)| alone != GREY || pixel == GREY)
        );
    }
}

#[test]
fn case_12_glass_in_front_tints_the_line() {
    for line in MESH_METHODS {
        let figures = [
            pillar([0, 255, 0, 128], Blend::Alpha),
            sprite(&disc(20, BLUE), 12.0, 12.0).alone(line(6.0, RED)),
        ];
        assert_near(check(&canvas([64, 64], BLACK), &figures).pixel(34, 9), [187, 188, 0, 255]);
    }
}

#[test]
fn case_14_a_transparent_background_gets_no_dark_fringe() {
    let part = sprite(&disc(20, YELLOW), 12.4, 12.0);
    let by_mesh =
        MESH_METHODS.map(|line| draw(&canvas([64, 64], CLEAR), &[part.clone().alone(line(5.0, YELLOW))]));
    let by_key =
        check_key(&canvas([64, 64], CLEAR), KeyColor::new(None, Color::srgb8(YELLOW)), &[part.scenery()]);
    for picture in by_mesh.iter().chain([&by_key]) {
        assert_eq!([picture.pixel(0, 0), picture.pixel(11, 32)], [CLEAR, YELLOW]);
        assert!(
            picture
                .pixels()
                .iter()
                .all(|pixel| pixel[3] < 8 || pixel[0].min(pixel[1]) > 245 && pixel[2] == 0)
        );
    }
}

#[test]
fn case_15_premultiplied_art_gives_the_same_picture() {
    let straight = disc(20, [230, 120, 40, 255]);
    let times_alpha = |texel: &Rgba| {
        with(texel.map(|byte| (f32::from(byte) * f32::from(texel[3]) / 255.0).round() as u8), |t| {
            t[3] = texel[3]
        })
    };
    let premultiplied = Rc::new(Art {
        size: straight.size,
        texels: straight.texels.iter().map(times_alpha).collect(),
        premultiplied: true,
    });
    for line in MESH_METHODS {
        let figure = |art| [sprite(art, 12.4, 12.0).alone(line(5.0, GREY))];
        assert_alike(
            &draw(&canvas([64, 64], BLACK), &figure(&premultiplied)),
            &check(&canvas([64, 64], BLACK), &figure(&straight)),
            2,
        );
    }
}

#[test]
fn case_16_a_character_half_off_the_screen_has_no_line_along_the_border() {
    for [x, y] in [[-15.0, 20.0], [55.0, 20.0], [20.0, -15.0], [20.0, 55.0]] {
        let part = sprite(&disc(15, BLUE), x, y);
        let by_mesh =
            MESH_METHODS.map(|line| check(&canvas([70, 70], BLACK), &[part.clone().alone(line(5.0, RED))]));
        let [near, far] =
            [[x, y].map(|v| (v + 15.0).min(69.0) as u32), [x, y].map(|v| (55.0 - v).min(69.0) as u32)];
        for picture in
            by_mesh.iter().chain([&check_key(&canvas([70, 70], BLACK), keyed(BLACK, RED), &[part.scenery()])])
        {
            assert_eq!([near, far].map(|[x, y]| picture.pixel(x, y)), [BLUE, BLACK]);
        }
    }
}

#[test]
fn case_17_a_character_just_off_the_screen_shows_its_line() {
    for (line, [x, y]) in MESH_METHODS
        .into_iter()
        .flat_map(|line| [[-23.0, 10.0], [43.0, 10.0], [10.0, -23.0], [10.0, 43.0]].map(|at| (line, at)))
    {
        assert!(
            count(
                &check(
                    &canvas([40, 40], BLACK),
                    &[sprite(&block([20, 20], BLUE), x, y).alone(line(10.0, RED))]
                ),
                RED
            ) >= 7 * 20
        );
    }
}

#[test]
fn case_18_a_mirrored_character_gives_the_mirrored_picture() {
    let art = blob(&mut fastrand::Rng::with_seed(1));
    for line in MESH_METHODS {
        let plain = check(&canvas([64, 64], BLACK), &[sprite(&art, 12.0, 12.0).alone(line(6.0, RED))]);
        let mirrored = draw(
            &canvas([64, 64], BLACK),
            &[sprite(&art, 52.0, 12.0).scaled(-1.0, 1.0).alone(line(6.0, RED))],
        );
        assert!(
            located(&plain).all(|(centre, pixel)| difference(
                pixel,
                mirrored.pixel(63 - centre.x as u32, centre.y as u32)
            ) <= 1)
        );
    }
}

#[test]
fn case_19_multisampling_smooths_geometry_and_nothing_else() {
    let multisampled = with(canvas([64, 64], BLACK), |settings| settings.samples = 4);
    let (pillar, part) = (
        pillar(GREY, Blend::Opaque),
        sprite(&shape([48, 48], BLUE, |point| (point - 24.0).length() - 20.0), 8.0, 8.0),
    );
    let edge = draw(&multisampled, std::slice::from_ref(&pillar));
    assert!(count(&edge, GREY) + count(&edge, BLACK) < 64 * 64 - 50);
    for line in MESH_METHODS {
        let figures = [pillar.clone(), part.clone().alone(line(6.0, RED))];
        let (once, four_times) = (check(&canvas([64, 64], BLACK), &figures), draw(&multisampled, &figures));
        for (((centre, once), &four_times), &edge) in
            located(&once).zip(four_times.pixels()).zip(edge.pixels())
        {
            assert!(
                edge != GREY && edge != BLACK || difference(once, four_times) <= 2,
                "at {centre}: {once:?}, {four_times:?}"
            );
        }
    }
    check_key(&multisampled, keyed(BLACK, RED), &[pillar, part.scenery()]);
}

#[test]
fn case_20_a_line_is_the_same_far_from_the_origin() {
    let parts = [100.0, 3700.0].map(|x| sprite(&disc(20, BLUE), x, 12.0));
    let by_mesh = MESH_METHODS
        .map(|line| draw(&canvas([3840, 64], BLACK), &parts.clone().map(|part| part.alone(line(7.0, RED)))));
    for picture in by_mesh.iter().chain([&check_key(
        &canvas([3840, 64], BLACK),
        keyed(BLACK, RED),
        &parts.map(Sprite::scenery),
    )]) {
        assert_eq!(picture.pixel(99, 32), RED);
        assert!((80..160).all(|x| (0..64).all(|y| picture.pixel(x, y) == picture.pixel(x + 3600, y))));
    }
}

#[test]
fn case_24_the_scale_factor_scales_the_width() {
    for scale in [1.0, 1.5, 2.0] {
        let (settings, part) = (
            with(canvas([64, 64], BLACK), |settings| settings.scale = scale),
            sprite(&block([24, 24], BLUE), 20.0, 20.0),
        );
        let by_mesh = MESH_METHODS.map(|line| check(&settings, &[part.clone().alone(line(4.0, RED))]));
        let by_key = check_key(&settings, with(keyed(BLACK, RED), |rule| rule.size = 2.0), &[part.scenery()]);
        for picture in by_mesh.iter().chain([&by_key]) {
            assert_eq!((0..32).filter(|&x| picture.pixel(x, 32) == RED).count() as f32, 4.0 * scale);
        }
    }
}

#[test]
fn case_27_a_backdrop_at_the_same_z_does_not_swallow_the_line() {
    for (line, blend) in
        MESH_METHODS.into_iter().flat_map(|line| [(line, Blend::Alpha), (line, Blend::Opaque)])
    {
        let backdrop = sprite(&block([64, 64], GREEN), 0.0, 0.0).blended(blend).scenery();
        let picture = check(
            &canvas([64, 64], BLACK),
            &[backdrop, sprite(&disc(20, BLUE), 12.0, 12.0).alone(line(4.0, RED))],
        );
        assert_eq!(picture.pixel(10, 32), RED);
    }
}
