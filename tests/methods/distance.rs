//! The distance method's accuracy, and its limits.

use ash_outline::{
    Corners, Encoding, Filter, Outline,
    standalone::{Screenshot, Settings},
};
use glam::Vec2;

use crate::{
    art::*,
    figure::*,
    reference::{Silhouette, check},
};

/// White lines round black art on black, blended so that a byte is a coverage.
fn measuring(size: [u32; 2]) -> Settings {
    with(canvas(size, BLACK), |settings| settings.encoding = Encoding::Gamma)
}

fn coverage(pixel: Rgba) -> f32 {
    f32::from(pixel[0]) / 255.0
}

/// Holds a white line against true distances, outside its art. Returns the mean error on its rim, in pixels.
#[track_caller]
fn rim_error(
    picture: &Screenshot,
    width: f32,
    distance: impl Fn(Vec2) -> f32,
    art_alpha: impl Fn(Vec2) -> f32,
) -> f32 {
    let mut errors = Vec::new();
    for (centre, pixel) in located(picture).filter(|&(centre, _)| art_alpha(centre) < 0.5) {
        let (beyond, drawn) = (distance(centre) - width, coverage(pixel) / (1.0 - art_alpha(centre)));
        let error = (drawn - (0.5 - beyond).clamp(0.0, 1.0)).abs();
        assert!(
            beyond.abs() < 1.0 || error < 0.02,
            "width {width}: {drawn} at {centre}, {beyond} px past the line"
        );
        errors.extend((beyond.abs() < 0.5).then_some(error));
    }
    assert!(errors.len() > 20, "no rim was measured");
    errors.iter().sum::<f32>() / errors.len() as f32
}

#[test]
fn random_scenes_match_brute_force_on_every_pixel() {
    for seed in 0..24 {
        let figures = random_figures(&mut fastrand::Rng::with_seed(seed), [112, 96], distance);
        let encoding = if seed % 3 == 0 { Encoding::Gamma } else { Encoding::Linear };
        check(
            &with(canvas([112, 96], [60, 90, 120, 255]), |settings| settings.encoding = encoding),
            &figures,
        );
    }
}

#[test]
fn the_rim_is_within_a_tenth_of_a_pixel_of_brute_force() {
    let errors: [f32; 8] = std::array::from_fn(|seed| {
        let random = &mut fastrand::Rng::with_seed(seed as u64);
        let width = [1.5, 3.0, 8.0, 20.0][seed % 4];
        let mut part = sprite(&with_margin(&blob(random), 1), 64.3, 64.6).turned(random.f32() * 6.3);
        part.place *= glam::Affine2::from_translation(Vec2::NEG_ONE);
        part.tint = ash_outline::Color::BLACK;
        let figures = [part.clone().alone(distance(width, WHITE))];
        let (picture, silhouette) = (draw(&measuring([128, 128]), &figures), Silhouette::new(&figures[0]));
        let error = rim_error(
            &picture,
            width,
            |centre| silhouette.distance(centre, Corners::Round),
            |centre| part.alpha(centre, 0.0),
        );
        println!("blob {seed}, width {width}: mean rim error {error:.3} px");
        error
    });
    assert!(errors.iter().all(|&error| error <= 0.1));
}

#[test]
fn cropped_art_has_the_line_of_the_same_art_with_a_margin() {
    let random = &mut fastrand::Rng::with_seed(8);
    let errors: [f32; 16] = std::array::from_fn(|case| {
        let discs = [(); 2]
            .map(|()| (Vec2::new(random.f32(), random.f32()) * 12.0 + 18.0, 6.0 + random.f32() * 10.0));
        let outside = |point: Vec2| discs.map(|(centre, radius)| point.distance(centre) - radius);
        let art = trimmed(&shape([48; 2], BLACK, |point| Vec2::from(outside(point)).min_element()));
        let (scale, turn) =
            ([1.0, 1.0, 1.5, 0.8][case / 2 % 4], if case < 4 { 0.0 } else { random.f32() * 6.3 });
        let mut part =
            sprite(&art, 56.0 + random.f32(), 56.0 + random.f32()).turned(turn).scaled(scale, scale);
        part.tint = ash_outline::Color::BLACK;
        let [cropped, padded] = [0, 4].map(|margin| {
            let corner = -Vec2::from(art.size.map(|side| (side / 2 + margin) as f32));
            let place = part.place * glam::Affine2::from_translation(corner);
            let part = Sprite { art: with_margin(&art, margin), place, ..part.clone() };
            draw(
                &canvas([112, 112], CLEAR),
                &[part.alone(with(distance(5.0, WHITE), |line| line.fill = true))],
            )
        });
        // Half a pixel, as the reference allows anywhere.
        let alphas = located(&cropped).zip(padded.pixels()).map(|((centre, a), b)| (centre, a[3], b[3]));
        let mut rim = Vec::new();
        for (centre, a, b) in alphas.filter(|&(_, a, b)| a != b || !matches!(a, 0 | 255)) {
            assert!(
                a.abs_diff(b) <= 128,
                "case {case}: {a} and {b} at {centre}; see {}",
                save(&[&cropped, &padded])
            );
            rim.push(f32::from(a.abs_diff(b)) / 255.0);
        }
        assert!(rim.len() > 20, "no rim was measured");
        rim.iter().sum::<f32>() / rim.len() as f32
    });
    println!("cropped against padded, mean rim difference in px: {errors:.3?}");
    assert!(errors.iter().all(|&error| error <= 0.1));
}

#[test]
fn case_8_discs_of_every_width_measure_true() {
    const RADIUS: f32 = 20.0;
    for width in [0.25_f32, 0.5, 1.0, 2.0, 3.7, 8.0, 32.0, 100.5, 256.0] {
        let side = 2 * (width + RADIUS) as u32 + 12;
        let middle = Vec2::splat((side / 2) as f32);
        let part = sprite(&disc(RADIUS as u32, BLACK), middle.x - RADIUS, middle.y - RADIUS);
        let picture = draw(&measuring([side; 2]), &[part.clone().alone(distance(width, WHITE))]);
        let error = rim_error(
            &picture,
            width,
            |centre| centre.distance(middle) - RADIUS,
            |centre| part.alpha(centre, 0.0),
        );

        let filled = with(distance(width, WHITE), |line| line.fill = true);
        let art = with(part, |part| part.art = disc(RADIUS as u32, WHITE));
        let area: f32 = draw(&measuring([side; 2]), &[art.alone(filled)])
            .pixels()
            .iter()
            .map(|&pixel| coverage(pixel))
            .sum();
        let measured = (area / std::f32::consts::PI).sqrt() - RADIUS;
        println!("disc, width {width}: measured {measured:.3}, mean rim error {error:.3} px");
        assert!(error <= 0.1 && (measured - width).abs() <= 0.25);
    }
}

#[test]
fn the_rim_stays_smooth_over_another_character() {
    let rear = sprite(&block([120, 120], BLACK), 4.0, 4.0).at_z(1.0).alone(distance(2.0, BLACK));
    let part = sprite(&disc(30, BLACK), 34.0, 34.0);
    let picture = draw(&measuring([128, 128]), &[rear, part.clone().alone(distance(6.0, WHITE))]);
    let error = rim_error(
        &picture,
        6.0,
        |centre| centre.distance(Vec2::splat(64.0)) - 30.0,
        |centre| part.alpha(centre, 0.0),
    );
    assert!(error <= 0.1, "{error}");
}

#[test]
fn case_7_a_dot_and_a_hair_grow_into_a_disc_and_a_capsule() {
    let parts = [sprite(&block([1, 1], BLACK), 30.0, 40.0), sprite(&block([1, 30], BLACK), 90.0, 25.0)];
    let picture = draw(&measuring([120, 80]), &[figure(distance(20.0, WHITE), parts.clone())]);
    let distance = |centre: Vec2| {
        centre
            .distance(Vec2::new(30.5, 40.5))
            .min(centre.distance(Vec2::new(90.5, centre.y.clamp(25.5, 54.5))))
            - 0.5
    };
    assert!(
        rim_error(&picture, 20.0, distance, |centre| parts.iter().map(|part| part.alpha(centre, 0.0)).sum())
            <= 0.1
    );
}

#[test]
fn case_9_the_line_slides_with_its_shape() {
    for art in [
        disc(12, BLACK),
        block([24, 24], BLACK),
        shape([30, 24], BLACK, |point| (point.x - 15.0).abs() - 9.0),
    ] {
        let right_ends = (0..=20).map(|step| {
            let part = sprite(&art, 12.0 + step as f32 / 16.0, 12.0);
            let picture = draw(&measuring([56, 48]), &[part.alone(distance(6.0, WHITE))]);
            (39..56).map(|x| coverage(picture.pixel(x, 24))).sum::<f32>()
        });
        for pair in right_ends.collect::<Vec<_>>().windows(2) {
            assert!(
                (0.02..0.14).contains(&(pair[1] - pair[0])),
                "a step of 1/16 px moved the line by {pair:?}"
            );
        }
    }
}

/// Hard-edged art, where a line's reach can be counted in whole pixels.
#[track_caller]
fn check_by_pixels(
    size: [u32; 2],
    owners: &[Option<usize>],
    lines: &[(Outline, Rgba)],
    picture: &Screenshot,
) {
    let at =
        |index: usize| Vec2::new((index % size[0] as usize) as f32, (index / size[0] as usize) as f32) + 0.5;
    let mut owned: Vec<_> =
        owners.iter().enumerate().filter_map(|(index, owner)| Some(((*owner)?, at(index)))).collect();
    owned.sort_by_key(|&(owner, _)| owner);
    let mut checked = 0;
    for ((centre, pixel), owner) in located(picture).zip(owners).step_by(7) {
        let in_front = &owned[..owned.partition_point(|&(other, _)| owner.is_none_or(|owner| other < owner))];
        let frontmost = |margin: f32| {
            in_front
                .iter()
                .find(|(other, point)| centre.distance(*point) - 0.5 <= lines[*other].0.width + margin)
                .map(|found| found.0)
        };
        if frontmost(-0.7) == frontmost(0.7) {
            let bare = if owner.is_some() { BLACK } else { GREY };
            assert_eq!(pixel, frontmost(0.0).map_or(bare, |line| lines[line].1), "at {centre}");
            checked += usize::from(frontmost(0.0).is_some());
        }
    }
    assert!(checked > 500);
}

/// Each character is one picture of the whole screen. Lower numbers are in front.
fn check_owners(size: [u32; 2], widths: &[f32], owner: impl FnMut(u32) -> Option<usize>) {
    let owners: Vec<_> = (0..size[0] * size[1]).map(owner).collect();
    let lines = widths.iter().zip(0_u8..).map(|(&width, index)| {
        let color = [255 - index, index.wrapping_mul(37), 0, 255];
        (distance(width, color), color)
    });
    let lines: Vec<_> = lines.collect();
    let figures = lines.iter().enumerate().map(|(index, &(line, _))| {
        let art =
            paint(size, |x, y| if owners[(y * size[0] + x) as usize] == Some(index) { BLACK } else { CLEAR });
        Sprite { filter: Filter::Nearest, ..sprite(&art, 0.0, 0.0).at_z(index as f32) }.alone(line)
    });
    check_by_pixels(size, &owners, &lines, &draw(&canvas(size, GREY), &figures.collect::<Vec<_>>()));
}

#[test]
fn noise_overflows_nothing() {
    let mut random = fastrand::Rng::with_seed(3);
    // Every pixel of the left third is an edge, so the far rim is cast by thousands of seeds at once.
    for width in [3.0, 40.0, 150.0] {
        check_owners([320, 96], &[width, width + 9.0], |index| (index % 320 < 96).then(|| random.usize(..2)));
    }
    let widths: Vec<_> = (0..40).map(|index| 1.0 + index as f32 / 4.0).collect();
    check_owners([96, 96], &widths, |_| (random.f32() < 0.05).then(|| random.usize(..40)));
}

#[test]
fn a_character_on_every_pixel_drops_no_line() {
    let (size, art) = ([80, 80], block([1, 1], BLACK));
    let mut owners: Vec<_> = (0..80 * 80).map(Some).collect();
    fastrand::Rng::with_seed(5).shuffle(&mut owners);
    // Only the front few are wide, so every tile's search runs through hundreds of lines.
    let line = |index: usize| {
        let color = [255, (index / 80) as u8, (index % 80) as u8, 255];
        (distance(if index < 100 { 7.0 } else { 1.0 }, color), color)
    };
    let lines: Vec<_> = (0..owners.len()).map(line).collect();
    let figures = owners.iter().flatten().zip(0..).map(|(&owner, at)| {
        sprite(&art, (at % 80) as f32, (at / 80) as f32).at_z(owner as f32 / 8.0).alone(lines[owner].0)
    });
    check_by_pixels(size, &owners, &lines, &draw(&canvas(size, GREY), &figures.collect::<Vec<_>>()));
}

#[test]
fn the_widest_lines_over_a_crowd_drop_no_edge() {
    let mut random = fastrand::Rng::with_seed(4);
    let size = [900, 500];
    let places: Vec<_> = (0..400).map(|_| [random.u32(..400), random.u32(..200)]).collect();
    let lines = (0..400_u32)
        .map(|index| [255, (index / 2) as u8, (index % 2) as u8 * 99, 255])
        .map(|color| (distance(256.0, color), color));
    let (lines, art) = (lines.collect::<Vec<_>>(), block([3, 3], BLACK));
    let (mut owners, mut figures) = (vec![None; 900 * 500], Vec::new());
    for (index, &[x, y]) in places.iter().enumerate().rev() {
        (0..9).for_each(|i| owners[((y + i / 3) * size[0] + x + i % 3) as usize] = Some(index));
        figures.push(sprite(&art, x as f32, y as f32).alone(lines[index].0));
    }
    check_by_pixels(size, &owners, &lines, &draw(&canvas(size, GREY), &figures));
}

#[test]
fn sixty_five_thousand_characters_each_have_their_own_line() {
    let (art, cells) = (block([2, 2], BLACK), (0..65_535_u32).map(|index| (index % 256, index / 256)));
    let color = |x: u32, y: u32| [x as u8, y as u8, 255, 255];
    let figures = cells.clone().map(|(x, y)| {
        let line = with(distance(1.0, color(x, y)), |line| line.antialias = false);
        sprite(&art, x as f32 * 4.0 + 1.0, y as f32 * 4.0 + 1.0).alone(line)
    });
    let picture = draw(&measuring([1024, 1024]), &figures.collect::<Vec<_>>());
    for (x, y) in cells {
        assert_eq!(
            [0, 1, 3].map(|step| picture.pixel(x * 4 + step, y * 4 + 1)),
            [color(x, y), BLACK, color(x, y)]
        );
    }
}

#[test]
fn a_target_with_more_tiles_than_one_dispatch_takes_is_covered() {
    let figures = [20.0, 4150.0].map(|y| sprite(&disc(10, BLUE), 4000.0, y).alone(distance(5.0, RED)));
    let picture = draw(&canvas([4096, 4200], BLACK), &figures);
    assert_eq!([17, 4147].map(|y| picture.pixel(4010, y)), [RED; 2]);
}
