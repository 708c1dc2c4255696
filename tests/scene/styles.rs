//! A line for each piece, and colour from the art, on flat art and on solids.

use ash_outline::{
    Color,
    scene::{NamedStyle, PieceKind, Scene},
    standalone::Screenshot,
};

use crate::support::*;

/// Three abutting squares of 32 px, from x = 16, between y = 32 and 64: red, green and blue.
fn row(folder: &Folder, space: usize, outline: &str, styles: &str) -> Scene {
    let (camera, shape, y) = [
        ("", "size = [32, 32], pivot = [16, 16]", 48),
        (
            "camera = { position = [64, 0, 200], target = [64, 0, 0], height = 96 }",
            "size = [32, 32], pivot = [16, 16]",
            0,
        ),
        (
            "camera = { position = [64, 0, 200], target = [64, 0, 0], height = 96 }",
            "shape = 'box', size = [32, 32, 32]",
            0,
        ),
    ][space];
    let parts = [("a", 32, "f00"), ("b", 64, "0f0"), ("c", 96, "00f")].map(|(name, x, tint)| {
        format!("{{ name = '{name}', {shape}, position = [{x}, {y}], tint = '#{tint}', lit = false }}")
    });
    let text = format!(
        "size = [128, 96]\n{camera}\n[[character]]\noutline = {outline}\npart = [{}]\nstyle = [{styles}]",
        parts.join(", ")
    );
    folder.try_scene(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// The line above the squares is this wide and of this colour, with nothing beyond it.
#[track_caller]
fn assert_line(picture: &Screenshot, x: u32, width: u32, color: [u8; 3], case: &str) {
    for y in 0..32 {
        let (found, expected) = (picture.pixel(x, y), if y >= 32 - width { color } else { [0; 3] });
        // In linear light, so that a trace on the rim counts for what it is.
        let [found_light, light] =
            [found, [expected[0], expected[1], expected[2], 255]].map(|it| Color::srgb8(it).to_linear());
        let is_right = (0..3).all(|at| (found_light[at] - light[at]).abs() < 0.05);
        assert!(is_right, "{case}: {found:?} at {x}, {y}, and not {expected:?}");
    }
}

#[test]
fn each_stretch_takes_the_width_and_the_colour_of_its_piece() {
    let folder = Folder::new();
    for space in 0..3 {
        let styles = "{ part = 'a', width = 9, color = '#ff0' }, { part = ['c'], width = 0 }";
        let picture = render(&row(&folder, space, "{ width = 4 }", styles));
        for (x, width, color) in [(30, 9, [255, 255, 0]), (68, 4, [255; 3]), (96, 0, [0; 3])] {
            assert_line(&picture, x, width, color, &format!("space {space}"));
        }
        assert_eq!(picture.pixel(49, 48), [0, 255, 0, 255], "there is one silhouette");
    }
}

#[test]
fn a_width_map_multiplies_the_width_by_its_green() {
    let folder = Folder::new();
    folder.paint("half.png", [16, 16], |x, _| [0, if x < 8 { 255 } else { 85 }, 255, 255]);
    for space in 0..2 {
        let picture = render(&row(&folder, space, "{ width = 6 }", "{ part = 'b', width_map = 'half.png' }"));
        for (x, width) in [(32, 6), (54, 6), (72, 2), (96, 6)] {
            assert_line(&picture, x, width, [255; 3], &format!("space {space}"));
        }
    }
}

#[test]
fn the_art_multiplies_the_line_by_its_share() {
    let folder = Folder::new();
    for space in 0..3 {
        // A grey of 188 is half the light, and one of 137 a quarter.
        for (share, other) in [(1.0, 0), (0.5, 137)] {
            let outline = format!("{{ width = 5, color = '#bcbcbc', art_color = {share} }}");
            let picture = render(&row(&folder, space, &outline, ""));
            for (x, color) in
                [(32, [188, other, other]), (64, [other, 188, other]), (96, [other, other, 188])]
            {
                assert_line(&picture, x, 5, color, &format!("space {space}, share {share}"));
            }
        }
    }
}

#[test]
fn flat_art_has_borders_too() {
    let folder = Folder::new();
    for space in 0..3 {
        let picture = render(&row(&folder, space, "{ width = 2, borders = 'part', inner_width = 4 }", ""));
        for (x, y) in (16..112).flat_map(|x| [(x, 33), (x, 48), (x, 62)]) {
            let is_line = (46..50).contains(&x) || (78..82).contains(&x);
            let least = *picture.pixel(x, y)[..3].iter().min().unwrap();
            assert!(if is_line { least > 245 } else { least < 60 }, "space {space}: {least} at {x}, {y}");
        }
    }
}

#[test]
fn a_style_that_names_nothing_lists_what_there_is() {
    let folder = Folder::new();
    for (keys, words) in [
        ("part = [{ name = 'hat', size = [4, 4] }]\nstyle = [{ part = 'cap' }]", ["line 3", "cap", "hat"]),
        ("style = [{ material = 'Hair' }]", ["line 2", "Hair", "`model`"]),
        ("style = [{ width = 2 }]", ["line 2", "`node`", "`material`"]),
        ("model = 'art/solid.gltf'\nstyle = [{ node = 'tail' }]", ["line 3", "tail", "no node"]),
        ("model = 'art/solid.gltf'\nstyle = [{ node = 'plan', width = -1 }]", ["line 3", "width", "-1"]),
        (
            "model = 'art/solid.gltf'\nstyle = [{ node = 'plan', width_map = 'no.png' }]",
            ["line 3", "width_map", "no.png"],
        ),
    ] {
        let message = folder.try_scene(&format!("[[character]]\n{keys}")).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn edited_styles_are_saved_in_another_folder_too() {
    let folder = Folder::new();
    folder.paint("maps/half.png", [2, 1], |x, _| [0, 255 - 170 * x as u8, 0, 255]);
    let mut scene = row(&folder, 0, "{ width = 6 }", "{ part = 'b', width_map = 'maps/half.png' }");
    let (before, mut styles) = (render(&scene), scene.styles(0).to_vec());
    styles.push(NamedStyle::new(PieceKind::Part, vec!["a".into(), "c".into()]));
    (styles[1].width, styles[1].color) = (Some(2.5), Some(Color::hex(0x123456)));
    scene.set_styles(0, styles).unwrap();
    scene.save(folder.path("elsewhere/copy.toml")).unwrap();
    let copy = Scene::open(folder.path("elsewhere/copy.toml")).unwrap();
    assert!(render(&scene) != before);
    assert_same(&render(&copy), &render(&scene), "the saved scene");
}
