//! The stencil method: its rule, its z-bias and its units.

use ash_outline::{Blend, Color, Corners, Encoding, Filter, Unit, ZBias};

use crate::{art::*, figure::*, reference::check};

fn biased(bias: f32, color: Rgba) -> ash_outline::Outline {
    with(stencil(4.0, color), |line| line.z_bias = ZBias::World(bias))
}

#[test]
fn random_scenes_follow_the_rule_on_every_pixel() {
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut figures = random_figures(random, [112, 96], stencil);
        for figure in &mut figures {
            if let Some(line) = figure.character.outline.as_mut().filter(|_| seed % 2 == 1) {
                line.z_bias = ZBias::World(0.3 + random.u8(0..6) as f32);
            }
            figure.sprites[0].tint =
                Color::hex(random.u32(..1 << 24)).with_alpha((0.4 + random.f32()).min(1.0));
        }
        let encoding = if seed % 3 == 0 { Encoding::Gamma } else { Encoding::Linear };
        check(
            &with(canvas([112, 96], [60, 90, 120, 255]), |settings| settings.encoding = encoding),
            &figures,
        );
    }
}

#[test]
fn a_bias_below_the_depth_spread_draws_lines_inside() {
    let parts =
        [sprite(&block([40, 40], BLUE), 10.0, 10.0).at_z(2.0), sprite(&block([10, 10], GREEN), 25.0, 25.0)];
    let beside_the_arm =
        |bias| check(&canvas([60, 60], BLACK), &[figure(biased(bias, RED), parts.clone())]).pixel(23, 30);
    assert_eq!([beside_the_arm(1.0), beside_the_arm(3.0)], [RED, BLUE]);
}

#[test]
fn a_bias_beyond_the_gap_loses_the_line_between_characters() {
    let between = |bias| {
        let rear = sprite(&block([40, 40], BLUE), 10.0, 10.0).at_z(5.0).alone(stencil(4.0, WHITE));
        let front = sprite(&block([30, 10], GREEN), 30.0, 25.0).alone(biased(bias, RED));
        check(&canvas([70, 60], BLACK), &[front, rear]).pixel(28, 30)
    };
    assert_eq!([between(3.0), between(7.0)], [RED, BLUE]);
}

#[test]
fn a_wall_between_a_character_and_its_line_hides_the_line_alone() {
    let wall = sprite(&block([30, 60], GREY), 30.0, 0.0).at_z(2.0).blended(Blend::Opaque).scenery();
    let picture =
        check(&canvas([60, 60], BLACK), &[sprite(&disc(15, BLUE), 15.0, 15.0).alone(biased(5.0, RED)), wall]);
    assert_eq!([12, 40, 47].map(|x| picture.pixel(x, 30)), [RED, BLUE, GREY]);
}

#[test]
fn a_bias_past_the_far_plane_keeps_the_line() {
    check(
        &canvas([50, 50], BLACK),
        &[sprite(&disc(15, BLUE), 10.0, 10.0).at_z(1000.0).alone(biased(1e6, RED))],
    );
}

#[test]
fn an_empty_margin_does_not_paint_the_marks_behind_it() {
    let margin = shape([60, 60], GREEN, |point| point.length() - 8.0);
    let tiles = [10.0, 30.0].map(|x| sprite(&block([20, 20], BLUE), x, 25.0).at_z(5.0));
    let figures = [figure(stencil(3.0, WHITE), tiles), sprite(&margin, 4.0, 4.0).alone(stencil(3.0, RED))];
    let picture = check(&canvas([64, 64], BLACK), &figures);
    assert_eq!([picture.pixel(30, 35), picture.pixel(30, 46)], [BLUE, WHITE]);
}

#[test]
fn a_width_in_uv_scales_with_the_texture_and_the_part() {
    let line = with(stencil(0.1, RED), |line| line.unit = Unit::Uv);
    let picture = draw(
        &canvas([120, 60], BLACK),
        &[sprite(&block([40, 20], BLUE), 20.0, 20.0).scaled(2.0, 1.0).alone(line)],
    );
    assert_eq!([11, 12, 19, 20].map(|x| picture.pixel(x, 30)), [BLACK, RED, RED, BLUE]);
    assert_eq!([17, 18, 19, 20].map(|y| picture.pixel(60, y)), [BLACK, RED, RED, BLUE]);
}

#[test]
fn pixel_art_keeps_to_its_grid_by_both_methods() {
    let art = paint([5, 5], |x, y| if x + y < 5 && (x, y) != (1, 1) { BLUE } else { CLEAR });
    let filled = |x: i32, y: i32| {
        (0..5).contains(&x) && (0..5).contains(&y) && art.texels[(y * 5 + x) as usize] == BLUE
    };
    for (line, corners, zoom) in [stencil, distance].into_iter().flat_map(|line| {
        [Corners::Round, Corners::Square]
            .into_iter()
            .flat_map(move |corners| [1, 2, 3, 4, 7].map(|zoom| (line, corners, zoom)))
    }) {
        let line = with(line(1.0, RED), |line| {
            (line.unit, line.corners, line.antialias) = (Unit::Texels, corners, false)
        });
        let part =
            Sprite { filter: Filter::Nearest, ..sprite(&art, 15.0, 15.0).scaled(zoom as f32, zoom as f32) };
        for (centre, pixel) in located(&draw(&canvas([64, 64], BLACK), &[part.alone(line)])) {
            let [x, y] = ((centre - 15.0) / zoom as f32).floor().as_ivec2().into();
            let mut around = (0..9)
                .map(|i| (i % 3 - 1, i / 3 - 1))
                .filter(|(dx, dy)| corners == Corners::Square || dx * dy == 0);
            let expected = if filled(x, y) {
                BLUE
            } else if around.any(|(dx, dy)| filled(x + dx, y + dy)) {
                RED
            } else {
                BLACK
            };
            assert_eq!(pixel, expected, "{:?}, {corners:?}, zoom {zoom}, at {centre}", line.method);
        }
    }
}
