//! A fading character is a mix of the frame with it and the frame without it.

use std::ops::Range;

use ash_outline::{Blend, Color, Encoding, Method, Outline, Side, standalone::Settings};
use fastrand::Rng;
use glam::{Vec2, Vec4};

use crate::{
    art::*,
    figure::*,
    reference::Silhouette,
    timing::{draws, timed},
};

const SIZE: [u32; 2] = [112, 96];
const MESH_METHODS: [fn(f32, Rgba) -> Outline; 2] = [distance, stencil];
/// The frames, their layers and their mix each round to 8 bits.
const TOLERANCE: u8 = 4;
/// The specification lets a pixel be approximate past a stated number of lines. The manual states this one.
const EXACT_LINES: usize = 2;

fn distance_lines_on(centre: Vec2, figures: &[Figure]) -> usize {
    let counts = figures.iter().map(|figure| {
        let lines = figure.lines().filter(|line| line.method == Method::Distance);
        lines.filter(|line| Silhouette::new(figure).coverage_bounds(line, 1.0, centre)[1] > 0.0).count()
    });
    counts.sum()
}

/// The frames with and without each fading figure, weighted in the space where they blend.
fn mix(settings: &Settings, figures: &[Figure]) -> Vec<Vec4> {
    let Some(fading) = figures.iter().position(|figure| figure.character.opacity < 1.0) else {
        let decode = if settings.encoding == Encoding::Gamma { Color::to_srgb } else { Color::to_linear };
        return draw(settings, figures).pixels().iter().map(|&it| decode(Color::srgb8(it)).into()).collect();
    };
    let present = mix(settings, &with(figures.to_vec(), |all| all[fading].character.opacity = 1.0));
    let absent = mix(settings, &with(figures.to_vec(), |all| drop(all.remove(fading))));
    absent.into_iter().zip(present).map(|(a, b)| a.lerp(b, figures[fading].character.opacity)).collect()
}

#[track_caller]
fn assert_is_mix(case: &str, settings: &Settings, figures: &[Figure]) {
    let picture = draw(settings, figures);
    let encode = if settings.encoding == Encoding::Gamma { Color::srgb } else { Color::linear };
    let expected = mix(settings, figures).into_iter().map(|color| encode(color.into()).to_srgb8());
    let off = located(&picture).zip(expected).filter(|&((_, a), b)| difference(a, b) > TOLERANCE);
    let wrong: Vec<_> =
        off.filter(|&((centre, _), _)| distance_lines_on(centre, figures) <= EXACT_LINES).collect();
    let whole = draw(settings, &figures.iter().map(|it| it.clone().faded(1.0)).collect::<Vec<_>>());
    if let Some(((centre, found), expected)) = wrong.iter().max_by_key(|((_, a), b)| difference(*a, *b)) {
        let path = save(&[&picture, &whole]);
        panic!("{case}: {} wrong pixels in {path}; {centre} is {found:?}, not {expected:?}", wrong.len());
    }
    assert!(picture != whole, "{case}: what fades is out of sight");
}

#[test]
fn a_fading_rig_shows_no_joint_and_no_line_under_its_art() {
    for line in MESH_METHODS {
        let parts = [(RED, 20.0), (BLUE, 50.0)].map(|(color, x)| sprite(&block([50, 40], color), x, 20.0));
        let picture = draw(&canvas([120, 80], WHITE), &[figure(line(4.0, BLACK), parts).faded(0.5)]);
        let [grey, pink, lilac] = [[188, 188, 188, 255], [255, 188, 188, 255], [188, 188, 255, 255]];
        for (x, expected) in [(18, grey), (21, pink), (35, pink), (60, lilac), (85, lilac)] {
            assert_near(picture.pixel(x, 40), expected);
        }
    }
}

#[test]
fn a_ring_shows_through_an_almost_invisible_character() {
    for line in MESH_METHODS {
        let figures = [(30.0, 1.0), (50.0, 0.03)]
            .map(|(x, opacity)| sprite(&disc(20, BLUE), x, 28.0).alone(line(4.0, YELLOW)).faded(opacity));
        assert!(draw(&canvas(SIZE, BLACK), &figures).pixel(72, 48)[0] > 245);
        assert_is_mix("cover", &canvas(SIZE, BLACK), &figures);
    }
}

/// `arrange` may change the figures, of which the first `count` then fade.
fn random_fades(
    seeds: Range<u64>,
    line: fn(f32, Rgba) -> Outline,
    count: usize,
    arrange: impl Fn(&mut [Figure]),
) {
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let mut figures = random_figures(random, [80, 64], line);
        arrange(&mut figures);
        figures[..count].iter_mut().for_each(|it| it.character.opacity = 0.1 + 0.8 * random.f32());
        random.shuffle(&mut figures);
        let mut settings = canvas(SIZE, [60, 90, 120, 255]);
        settings.encoding = if seed % 2 == 0 { Encoding::Gamma } else { Encoding::Linear };
        settings.samples = if seed % 4 == 3 { 4 } else { 1 };
        assert_is_mix(&format!("seed {seed}"), &settings, &figures);
    }
}

/// No figure then has a part between two of another's.
fn set_apart(figures: &mut [Figure]) {
    for (figure, index) in figures.iter_mut().zip(0..) {
        figure.sprites.iter_mut().for_each(|sprite| sprite.z += (index * 3 % 5) as f32 * 10.0);
    }
}

#[test]
fn random_characters_fade_with_distance_lines() {
    random_fades(0..8, distance, 1, set_apart);
    random_fades(8..12, distance, 3, set_apart);
}

#[test]
fn random_characters_fade_with_stencil_lines() {
    random_fades(20..28, stencil, 1, set_apart);
    random_fades(28..32, stencil, 3, set_apart);
}

#[test]
fn random_characters_fade_with_other_things_between_their_parts() {
    for line in MESH_METHODS {
        // Seeds 45 and 51 put what fades out of sight.
        random_fades(40..45, line, 1, |_| {});
        random_fades(46..51, line, 1, |_| {});
        random_fades(52..56, line, 2, |_| {});
    }
}

#[test]
fn random_characters_fade_with_stacks_and_parts_of_every_blend() {
    random_fades(60..68, distance, 1, |figures| {
        set_apart(figures);
        figures[0].stacked = vec![with(distance(9.0, [0, 0, 0, 120]), |line| line.offset = [4.0, 3.0])];
        let blends = [Blend::Masked(0.5), Blend::Additive, Blend::Multiply];
        figures[0].sprites.iter_mut().zip(blends).for_each(|(sprite, blend)| sprite.blend = blend);
        // All is dim, since a frame that clips at white has lost what the mix needs.
        for figure in figures {
            figure.sprites.iter_mut().for_each(|sprite| sprite.tint = Color::hex(0x707070));
            figure.character.outline.iter_mut().for_each(|line| line.color = Color::hex(0x603010));
        }
    });
}

#[test]
fn random_characters_fade_with_x_ray() {
    random_fades(70..76, distance, 1, |figures| {
        set_apart(figures);
        figures[0].character.outline.iter_mut().for_each(|line| line.hidden_color = Some(Color::WHITE));
    });
}

#[test]
fn a_fading_inside_line_keeps_its_hidden_colour_behind_any_wall() {
    let line = with(distance(6.0, RED), |line| {
        (line.side, line.hidden_color) = (Side::Inside, Some(Color::srgb8(GREEN)))
    });
    for blend in [Blend::Opaque, Blend::Alpha] {
        let wall = sprite(&block([48, 96], GREY), 48.0, 0.0).at_z(-1.0).blended(blend).scenery();
        let figures = [sprite(&disc(20, BLUE), 28.0, 28.0).alone(line).faded(0.5), wall];
        let settings = with(canvas(SIZE, WHITE), |settings| settings.encoding = Encoding::Gamma);
        let expected = std::array::from_fn(|channel| GREY[channel].midpoint(GREEN[channel]));
        let found = draw(&settings, &figures).pixel(65, 48);
        assert!(difference(found, expected) <= TOLERANCE, "{blend:?}: {found:?}");
    }
}

#[test]
fn the_passes_are_the_same_however_many_fade() {
    let art = disc(5, BLUE);
    // Apart, and then each on top of several others.
    for (line, spacing, counts) in
        MESH_METHODS.into_iter().flat_map(|it| [(it, 24.0, [1, 100]), (it, 3.0, [30, 300])])
    {
        let [few, many] = counts.map(|count| {
            let figures = (0..count).map(|index| {
                let [x, y] = [index % 10, index / 10].map(|cell| 4.0 + cell as f32 * spacing);
                figure(line(2.0, RED), [sprite(&art, x, y), sprite(&art, x + 4.0, y)]).faded(0.5)
            });
            timed(&canvas([256, 256], BLACK), &figures.collect::<Vec<_>>())
        });
        assert_eq!(few.passes().len(), many.passes().len(), "{}\n{}", draws(&few), draws(&many));
    }
}

#[test]
fn each_member_of_a_group_has_its_own_opacity() {
    for (line, seed) in MESH_METHODS.into_iter().flat_map(|line| (0..4).map(move |seed| (line, seed))) {
        let random = &mut Rng::with_seed(seed);
        let mut opacities = [1.0, 0.1, 0.2 + 0.7 * random.f32(), 0.0];
        random.shuffle(&mut opacities);
        let apart = opacities.iter().zip(0..).map(|(&opacity, index)| {
            sprite(&blob(random), 8.0 + 56.0 * index as f32, 8.0).alone(line(4.0, YELLOW)).faded(opacity)
        });
        let apart: Vec<_> = apart.collect();
        let grouped = with(apart.clone(), |all| all.iter_mut().for_each(|it| it.character.group = Some(1)));
        let settings = canvas([224, 56], GREY);
        assert_alike(&draw(&settings, &grouped), &draw(&settings, &apart), TOLERANCE);
        assert_is_mix(&format!("group {seed}"), &settings, &grouped);
    }
}

#[test]
fn a_crowd_of_any_size_fades_at_full_resolution() {
    let checks = paint([60, 60], |x, y| if (x + y) % 2 == 0 { WHITE } else { BLUE });
    let crowd = |opacity| {
        let random = &mut fastrand::Rng::with_seed(3);
        let walkers = (0..200).map(|index| {
            let [x, y] = [random.u32(..130) as f32, random.u32(..70) as f32];
            let parts = [sprite(&checks, x, y), sprite(&disc(8, YELLOW), x + 50.0, y + 50.0)];
            figure(distance(3.0, RED), parts.map(|part| part.at_z(-2.0 * index as f32))).faded(opacity)
        });
        draw(&canvas([192, 128], GREEN), &Vec::from_iter(walkers))
    };
    let [fading, whole] = [0.99, 1.0].map(crowd);
    for ((centre, found), &expected) in located(&fading).zip(whole.pixels()) {
        let is_art = [WHITE, BLUE].contains(&expected);
        assert!(
            !is_art || difference(found, expected) <= 32,
            "at {centre}; see {}",
            save(&[&fading, &whole])
        );
    }
    assert!(count(&whole, WHITE) > 3000 && fading != whole);
}
