//! Styles that meet on one pixel, on a solid and on a sheet.

use ash_outline::standalone::Screenshot;
use glam::IVec2;

use crate::{
    room::{color, rays::within, save_enlarged},
    studio::*,
};

/// Each is of two parts, one in front of the other.
const SOLID: &str = "{ shape = 'sphere', size = [5, 5, 3] }, { shape = 'box', size = [3, 1, 1], z = 1.4 }";
const SHEET: &str = "{ size = [5, 5], pivot = [2.5, 2.5] }, { size = [3, 1], pivot = [1.5, 0.5] }";
const WALLS: [&str; 2] = ["opaque", "alpha"];

fn character(parts: &str, tint: &str, keys: &str) -> String {
    format!("[[character]]\nlit = false\nrotation = 8\ntint = '{tint}'\npart = [{parts}]\n{keys}\n")
}

/// Over the whole view, in the colour of the ground.
fn wall(blend: &str) -> String {
    character(&format!("{{ size = [20, 20], pivot = [10, 10], z = 6, blend = '{blend}' }}"), "#00f", "")
}

fn at(picture: &Screenshot, pixel: IVec2) -> [u8; 4] {
    picture.pixel(pixel.x as u32, pixel.y as u32)
}

/// On every pixel that has one colour all round it in `expected`. Edges have tests of their own.
#[track_caller]
fn assert_same_areas(case: &str, found: &Screenshot, expected: &Screenshot) {
    let is_near = |a: [u8; 4], b: [u8; 4]| (0..3).all(|it| a[it].abs_diff(b[it]) <= 4);
    let is_even =
        |&pixel: &IVec2| within(pixel - 1, pixel + 1).all(|it| at(expected, it) == at(expected, pixel));
    let even: Vec<_> = within(IVec2::ONE, SIZE - 2).filter(is_even).collect();
    assert!(even.iter().filter(|&&pixel| at(expected, pixel)[..3] != GROUND).count() > 1000, "{case}");
    if let Some(&pixel) = even.iter().find(|&&pixel| !is_near(at(found, pixel), at(expected, pixel))) {
        let [width, height] = found.size();
        let path = save_enlarged("styles", [2 * width, height], |x, y| {
            let [red, green, blue, _] = [found, expected][(x / width) as usize].pixel(x % width, y);
            [red, green, blue]
        });
        panic!("{case}: {pixel} is {:?}, not {:?}; see {path}", at(found, pixel), at(expected, pixel));
    }
}

#[test]
fn behind_any_wall_a_character_looks_as_it_would_in_its_hidden_colours() {
    // Each line with its hidden colours, and the same in the open. The art there has the colour of the fill.
    let lines = [
        ("{ side = 'inside', hidden_color = '#f0f', KEYS }", "{ side = 'inside', color = '#f0f', KEYS }"),
        ("{ side = 'center', hidden_color = '#f0f', KEYS }", "{ side = 'center', color = '#f0f', KEYS }"),
        ("{ side = 'inside', KEYS }", "false"),
        ("{ inner = 0.1, borders = 'part', KEYS }", "false"),
        (
            "[{ hidden_color = '#f0f', KEYS }, { width = 14, hidden_color = '#0ff' }]",
            "[{ color = '#f0f', KEYS }, { width = 14, color = '#0ff' }]",
        ),
    ];
    let studio = Studio::new();
    for (parts, opacity) in [(SOLID, 1.0), (SOLID, 0.5), (SHEET, 1.0), (SHEET, 0.5)] {
        for (hidden, open) in lines {
            let keys =
                |line: &str, keys| format!("opacity = {opacity}\noutline = {}", line.replace("KEYS", keys));
            let expected = studio.render(&character(parts, "#ff0", &keys(open, "width = 8")));
            let subject = character(parts, "#0f0", &keys(hidden, "width = 8, hidden_fill = '#ff0'"));
            for blend in WALLS {
                let found = studio.render(&(subject.clone() + &wall(blend)));
                assert_same_areas(&format!("{subject}behind {blend}"), &found, &expected);
            }
        }
    }
}

#[test]
fn no_wall_shows_between_a_hidden_fill_and_its_hidden_line() {
    let keys = "outline = { width = 5, hidden_color = '#f00', hidden_fill = '#f00' }";
    let mut studio = Studio::new();
    for (parts, samples) in [(SOLID, 1), (SOLID, 4), (SHEET, 1), (SHEET, 4)] {
        studio.samples = samples;
        let expected = studio.render(&character(parts, "#f00", "outline = { width = 5, color = '#f00' }"));
        for blend in WALLS {
            let found = studio.render(&(character(parts, "#0f0", keys) + &wall(blend)));
            assert_same_areas(&format!("{parts} behind {blend}, {samples}x"), &found, &expected);
        }
    }
}

#[test]
fn without_art_no_seam_shows_between_an_inner_line_and_the_outer() {
    // Their border's line is wide enough to cover both.
    let planks = "{ shape = 'box', size = [6, 0.6, 0.2], position = [0, 0.3] }, \
                  { shape = 'box', size = [6, 0.6, 0.2], position = [0, -0.3] }";
    let outline = "outline = { width = 5, color = '#f00', borders = 'part', inner_width = 40 }";
    let mut studio = Studio::new();
    for samples in [1, 4] {
        studio.samples = samples;
        let [expected, found] = [true, false]
            .map(|art| studio.render(&character(planks, "#f00", &format!("art = {art}\n{outline}"))));
        assert_same_areas(&format!("{samples}x"), &found, &expected);
    }
}

#[test]
fn a_fading_line_without_occlusion_is_no_stronger_beside_its_art() {
    let studio = Studio::new();
    for parts in [SOLID, SHEET] {
        let bare = studio.render(&character(parts, "#0f0", ""));
        let keys = "opacity = 0.5\noutline = { width = 6, color = '#f00', occlusion = 'none' }";
        let fading = studio.render(&character(parts, "#0f0", keys));
        let beside = within(IVec2::ZERO, SIZE - 1).filter(|&pixel| at(&bare, pixel)[..3] == GROUND);
        let most = beside.map(|pixel| at(&fading, pixel)[0]).max().unwrap();
        // Blended twice, it would be 0.75.
        let share = color([most, 0, 0]).to_linear()[0];
        assert!((0.49..0.6).contains(&share), "{parts}: {share}");
    }
}

#[test]
fn no_art_shows_round_the_inside_line_of_a_solid() {
    let studio = Studio::new();
    let [bare, lined] = ["", "outline = { width = 6, color = '#f00', side = 'inside' }"]
        .map(|keys| studio.render(&character(SOLID, "#0f0", keys)));
    let is_on_rim = |&pixel: &IVec2| {
        at(&bare, pixel)[..3] == ART && within(pixel - 1, pixel + 1).any(|it| at(&bare, it)[..3] == GROUND)
    };
    let most = within(IVec2::ONE, SIZE - 2).filter(is_on_rim).map(|pixel| at(&lined, pixel)[1]).max();
    assert_eq!(most, Some(0));
}
