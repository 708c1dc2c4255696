//! The distance method's styles.

use ash_outline::{Blend, Color, Corners, Encoding, Occlusion, Outline, Side, ZBias, standalone::Screenshot};

use crate::{art::*, figure::*, reference::check};

const GLASS: Rgba = [0, 0, 255, 160];

/// A disc of radius 20 round (48, 48), checked against the reference.
#[track_caller]
fn styled(art: Rgba, change: impl FnOnce(&mut Outline)) -> Screenshot {
    check(
        &canvas([96, 96], WHITE),
        &[sprite(&disc(20, art), 28.0, 28.0).alone(with(distance(8.0, RED), change))],
    )
}

fn at_radii<const N: usize>(picture: &Screenshot, radii: [u32; N]) -> [Rgba; N] {
    radii.map(|radius| picture.pixel(48 + radius, 48))
}

#[test]
fn a_gap_leaves_the_background_between_art_and_line() {
    assert_eq!(at_radii(&styled(BLUE, |line| line.gap = 5.0), [18, 22, 28, 35]), [BLUE, WHITE, RED, WHITE]);
}

#[test]
fn the_line_lies_inside_or_astride_the_edge() {
    assert_eq!(
        at_radii(&styled(BLUE, |line| line.side = Side::Inside), [10, 13, 18, 21]),
        [BLUE, RED, RED, WHITE]
    );
    assert_eq!(
        at_radii(&styled(BLUE, |line| line.side = Side::Center), [14, 17, 22, 25]),
        [BLUE, RED, RED, WHITE]
    );
    styled(BLUE, |line| (line.side, line.gap) = (Side::Inside, 4.0));
}

#[test]
fn an_inside_line_does_not_follow_a_nearer_character() {
    let inside = with(distance(5.0, RED), |line| line.side = Side::Inside);
    let figures =
        [sprite(&disc(40, BLUE), 8.0, 8.0).alone(inside), sprite(&disc(12, GREEN), 36.0, 36.0).alone(inside)];
    assert_eq!(at_radii(&check(&canvas([96, 96], WHITE), &figures), [10, 14, 37]), [RED, BLUE, RED]);
}

#[test]
fn softness_fades_the_line_outward() {
    let greens =
        at_radii(&styled(BLUE, |line| (line.width, line.softness) = (24.0, 1.0)), [21, 27, 33, 39, 45])
            .map(|pixel| pixel[1]);
    assert!(greens.is_sorted_by(|a, b| a < b) && greens[4] == 255, "{greens:?}");
}

#[test]
fn hard_lines_have_no_shades() {
    let picture = styled(RED, |line| line.antialias = false);
    assert_eq!(count(&picture, RED) + count(&picture, WHITE), 96 * 96);
}

#[test]
fn only_a_filled_line_backs_translucent_art() {
    let [hollow, filled] = [false, true].map(|fill| styled(GLASS, |line| line.fill = fill));
    assert!(hollow.pixel(48, 48)[1] > 100 && filled.pixel(48, 48)[1] == 0);
    assert_near(hollow.pixel(48 + 18, 48), filled.pixel(48, 48));
    styled(GLASS, |line| (line.fill, line.gap) = (true, 4.0));
}

#[test]
fn an_offset_line_is_a_drop_shadow() {
    let picture = styled(BLUE, |line| (line.width, line.offset) = (0.0, [23.0, 5.0]));
    assert_eq!([26, 48, 72, 88, 93].map(|x| picture.pixel(x, 53)), [WHITE, BLUE, RED, RED, WHITE]);
    styled(BLUE, |line| (line.offset, line.softness) = ([-6.0, 9.0], 1.0));
}

#[test]
fn square_corners_are_right_angles() {
    let line = with(distance(30.0, RED), |line| line.corners = Corners::Square);
    let picture = check(&canvas([96, 96], WHITE), &[sprite(&block([20, 20], BLUE), 38.0, 38.0).alone(line)]);
    assert_eq!([7, 9].map(|corner| picture.pixel(corner, corner)), [WHITE, RED]);
}

#[test]
fn the_cutoff_chooses_the_contour_of_soft_art() {
    let smoke =
        paint([60, 60], |x, y| [0, 0, 255, (190.0 - 7.0 * (x as f32 - 29.5).hypot(y as f32 - 29.5)) as u8]);
    for (cutoff, radius) in [(0.2, 21), (0.5, 10)] {
        let line = with(distance(4.0, RED), |line| line.cutoff = cutoff);
        let picture = check(&canvas([96, 96], WHITE), &[sprite(&smoke, 18.0, 18.0).alone(line)]);
        assert_eq!(picture.pixel(48 + radius, 48)[1], 0);
    }
}

#[test]
fn a_translucent_line_has_one_opacity() {
    let parts = [20.0, 34.0].map(|x| sprite(&disc(12, BLUE), x, 30.0));
    let picture = check(&canvas([80, 80], WHITE), &[figure(distance(10.0, [255, 0, 0, 128]), parts)]);
    assert_eq!(picture.pixel(39, 28), picture.pixel(15, 42));
}

#[test]
fn a_numeric_bias_puts_the_line_behind_other_things() {
    let between = |bias| {
        let line = with(distance(4.0, RED), |line| line.z_bias = ZBias::World(bias));
        let prop = sprite(&block([40, 40], BLUE), 10.0, 10.0).at_z(5.0).scenery();
        check(&canvas([70, 60], BLACK), &[prop, sprite(&block([30, 10], GREEN), 30.0, 25.0).alone(line)])
            .pixel(28, 30)
    };
    assert_eq!([between(3.0), between(7.0)], [RED, BLUE]);
}

#[test]
fn lines_sort_among_parts_of_every_blend() {
    for blend in [Blend::Alpha, Blend::Additive] {
        let strip =
            |y, z| sprite(&block([96, 10], [0, 200, 90, 180]), 0.0, y).at_z(z).blended(blend).scenery();
        let line = distance(12.0, [200, 0, 0, 150]);
        check(
            &canvas([96, 96], GREY),
            &[strip(30.0, 1.0), strip(55.0, -1.0), sprite(&disc(20, BLUE), 28.0, 28.0).alone(line)],
        );
    }
}

/// A disc round (48, 48) whose right half is behind a wall.
fn behind_wall(blend: Blend, change: impl FnOnce(&mut Outline)) -> Screenshot {
    let wall = sprite(&block([48, 96], GREY), 48.0, 0.0).at_z(-1.0).blended(blend).scenery();
    draw(
        &canvas([96, 96], WHITE),
        &[sprite(&disc(20, BLUE), 28.0, 28.0).alone(with(distance(6.0, RED), change)), wall],
    )
}

#[test]
fn case_11_a_hidden_line_takes_its_hidden_color() {
    for blend in [Blend::Opaque, Blend::Alpha] {
        let picture = behind_wall(blend, |line| line.hidden_color = Some(Color::srgb8(GREEN)));
        assert_eq!(
            [24, 29, 60, 66, 71, 76].map(|x| picture.pixel(x, 48)),
            [RED, BLUE, GREY, GREY, GREEN, GREY],
            "{blend:?}"
        );
    }
}

#[test]
fn nothing_hides_a_line_without_occlusion() {
    for blend in [Blend::Opaque, Blend::Alpha] {
        let picture = behind_wall(blend, |line| line.occlusion = Occlusion::None);
        assert_eq!(
            [24, 29, 66, 71, 76].map(|x| picture.pixel(x, 48)),
            [RED, BLUE, GREY, RED, GREY],
            "{blend:?}"
        );
    }
    let x_ray = with(distance(3.0, RED), |line| line.occlusion = Occlusion::None);
    let figures = [
        sprite(&disc(10, GREEN), 38.0, 38.0).alone(x_ray),
        sprite(&disc(30, BLUE), 18.0, 18.0).alone(distance(3.0, BLACK)),
    ];
    assert_eq!(
        at_radii(&draw(&canvas([96, 96], WHITE), &figures), [0, 11, 20, 31]),
        [BLUE, RED, BLUE, BLACK]
    );
}

#[test]
fn a_source_line_shows_where_its_art_does() {
    let picture = behind_wall(Blend::Opaque, |line| line.occlusion = Occlusion::Source);
    // Over the wall next to visible art, but not round the hidden half or along the wall's edge.
    assert_eq!(
        [[24, 48], [50, 26], [71, 48], [50, 48]].map(|[x, y]| picture.pixel(x, y)),
        [RED, RED, GREY, GREY]
    );
}

#[test]
fn case_26_opacity_fades_art_and_line_together() {
    let settings = with(canvas([96, 96], BLACK), |settings| settings.encoding = Encoding::Gamma);
    let faded = |opacity| sprite(&disc(20, BLUE), 28.0, 28.0).alone(distance(8.0, RED)).faded(opacity);
    for (opacity, byte) in [(0.6, 153), (0.2, 51)] {
        let [art, line, beyond] = at_radii(&draw(&settings, &[faded(opacity)]), [0, 26, 29]);
        assert_near(art, [0, 0, byte, 255]);
        assert_near(line, [byte, 0, 0, 255]);
        assert_eq!(beyond, BLACK);
    }
    assert_eq!(count(&draw(&settings, &[faded(0.0)]), BLACK), 96 * 96);
}
