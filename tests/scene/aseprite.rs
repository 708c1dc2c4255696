//! Aseprite's own files.

use ash_outline::scene::Flipbook;

use crate::{
    animations::colors_at,
    samples::{self, sprite::*},
    support::*,
};

const CLEAR: [u8; 4] = [0; 4];
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

fn texels(side: u16, depth: u16, flags: u16, chunks: Vec<Vec<u8>>) -> Vec<[u8; 4]> {
    decode(&file(side, depth, flags, &[(100, chunks)])).unwrap().rgba().as_chunks().0.into()
}

fn plain(flags: u16, level: u16) -> Vec<u8> {
    layer(flags, 0, level, 0, 255)
}

fn dot(layer: u16, color: [u8; 4]) -> Vec<u8> {
    cel(layer, [0; 3], 255, 1, &color)
}

#[test]
fn layers_show_as_their_flags_groups_opacities_and_z_indices_say() {
    let group = |flags, opacity| layer(flags, 1, 0, 0, opacity);
    let lowered = |layer| cel(layer, [0, 0, -1], 255, 1, &GREEN);
    let grouped =
        || vec![group(VISIBLE, 51), plain(VISIBLE, 1), plain(VISIBLE, 1), dot(1, RED), dot(2, BLUE)];
    for (what, flags, chunks, expected) in [
        ("on top", 1, vec![plain(VISIBLE, 0), plain(VISIBLE, 0), dot(1, BLUE), dot(0, RED)], BLUE),
        ("hidden", 1, vec![plain(VISIBLE, 0), plain(0, 0), dot(0, RED), dot(1, BLUE)], RED),
        ("reference", 1, vec![plain(VISIBLE | REFERENCE, 0), dot(0, RED)], CLEAR),
        ("hidden group", 1, vec![group(0, 255), plain(VISIBLE, 1), dot(1, RED)], CLEAR),
        ("after a hidden group", 1, vec![group(0, 255), plain(VISIBLE, 0), dot(1, RED)], RED),
        (
            "z-index",
            1,
            vec![plain(VISIBLE, 0), plain(VISIBLE, 0), cel(0, [0, 0, 1], 255, 1, &RED), dot(1, BLUE)],
            RED,
        ),
        (
            "never behind the background",
            1,
            vec![plain(VISIBLE | BACKGROUND, 0), plain(VISIBLE, 0), dot(0, RED), lowered(1)],
            GREEN,
        ),
        (
            "behind a whole group",
            3,
            vec![
                group(VISIBLE, 255),
                plain(VISIBLE, 1),
                plain(VISIBLE, 1),
                plain(VISIBLE, 0),
                dot(1, RED),
                lowered(3),
            ],
            RED,
        ),
        ("opacities", 1, vec![layer(VISIBLE, 0, 0, 0, 102), cel(0, [0; 3], 85, 1, &RED)], [255, 0, 0, 34]),
        ("an old file's opacity", 0, vec![layer(VISIBLE, 0, 0, 0, 0), dot(0, RED)], RED),
        ("a group's opacity", 3, grouped(), [0, 0, 255, 51]),
        ("a group that is only a folder", 1, grouped(), BLUE),
        ("off the canvas", 1, vec![plain(VISIBLE, 0), cel(0, [-1, -2, 0], 255, 2, &RED)], CLEAR),
    ] {
        assert_eq!(texels(1, 32, flags, chunks), [expected], "{what}");
    }
}

#[test]
fn every_blend_mode_gives_aseprites_values() {
    // The backdrop, the layer's colour and its opacity: opaque, translucent, and with ties among the channels.
    let cases = [
        ([51, 153, 204, 255], [204, 102, 51, 255], 255),
        ([230, 40, 120, 100], [20, 190, 70, 200], 180),
        ([90, 90, 200, 255], [220, 60, 60, 255], 255),
    ];
    // Computed by the `asefile` crate's port of Aseprite's blend functions.
    let expected = [
        [[204, 102, 51], [71, 153, 83], [220, 60, 60]],
        [[41, 61, 41], [71, 90, 68], [78, 21, 47]],
        [[214, 194, 214], [155, 157, 117], [232, 129, 213]],
        [[82, 133, 173], [146, 102, 82], [155, 42, 171]],
        [[51, 102, 51], [71, 94, 83], [90, 60, 60]],
        [[204, 153, 204], [154, 153, 103], [220, 90, 200]],
        [[255, 255, 255], [162, 140, 120], [255, 118, 255]],
        [[0, 0, 0], [63, 78, 55], [64, 0, 21]],
        [[173, 122, 82], [78, 135, 82], [210, 42, 94]],
        [[89, 141, 180], [147, 105, 91], [135, 59, 177]],
        [[153, 51, 153], [146, 137, 75], [130, 30, 140]],
        [[173, 133, 173], [148, 145, 104], [154, 108, 166]],
        [[205, 103, 52], [63, 145, 75], [143, 93, 33]],
        [[51, 153, 204], [149, 96, 102], [147, 57, 217]],
        [[205, 103, 52], [63, 145, 75], [214, 54, 54]],
        [[49, 151, 202], [162, 102, 110], [95, 95, 205]],
        [[255, 255, 255], [162, 169, 130], [255, 150, 255]],
        [[0, 51, 153], [146, 78, 75], [0, 30, 140]],
        [[64, 255, 255], [163, 99, 156], [104, 255, 255]],
    ];
    for (mode, colors) in (0..).zip(expected) {
        for (((back, front, opacity), [r, g, b]), alpha) in cases.into_iter().zip(colors).zip([255, 186, 255])
        {
            let layers = [plain(VISIBLE, 0), layer(VISIBLE, 0, 0, mode, opacity)];
            assert_eq!(
                texels(1, 32, 1, [layers, [dot(0, back), dot(1, front)]].concat()),
                [[r, g, b, alpha]],
                "mode {mode}"
            );
        }
    }
}

#[test]
fn a_grey_sprite_has_modes_of_its_own() {
    for (mode, grey) in [(1, 78), (12, 200), (15, 200), (16, 144)] {
        let cels = [cel(0, [0; 3], 255, 1, &[100, 255]), cel(1, [0; 3], 255, 1, &[200, 255])];
        let layers = [plain(VISIBLE, 0), layer(VISIBLE, 0, 0, mode, 255)];
        assert_eq!(texels(1, 16, 1, [layers, cels].concat()), [[grey, grey, grey, 255]], "mode {mode}");
    }
}

#[test]
fn indexed_and_grey_sprites_get_their_colours() {
    let indexed = |flags, entry| {
        texels(1, 8, 1, vec![palette(0, &[RED, BLUE]), plain(flags, 0), cel(0, [0; 3], 255, 1, &[entry])])[0]
    };
    assert_eq!(
        [indexed(VISIBLE, 1), indexed(VISIBLE, 0), indexed(VISIBLE | BACKGROUND, 0)],
        [BLUE, CLEAR, RED]
    );
    assert_eq!(
        texels(1, 16, 1, vec![plain(VISIBLE, 0), cel(0, [0; 3], 255, 1, &[90, 70])]),
        [[90, 90, 90, 70]]
    );
    assert_eq!(texels(1, 32, 1, vec![palette(0, &[BLUE; 300]), plain(VISIBLE, 0), dot(0, RED)]), [RED]);

    let first = vec![palette(0, &[RED, BLUE]), plain(VISIBLE, 0), cel(0, [0; 3], 255, 1, &[1])];
    let cycled = file(1, 8, 1, &[(100, first), (100, vec![palette(1, &[GREEN]), link(0, 0)])]);
    let book = Flipbook::open(Folder::new().write("a.ase", cycled), None).unwrap();
    assert!(frames_of(&book).unwrap().iter().map(|(picture, _)| picture.rgba()).eq([BLUE, GREEN]));
}

#[test]
fn tiles_are_placed_and_flipped() {
    let tiles = tilemap(0, [1, 1 << 31 | 1, 1 << 30 | 1, 1 << 29 | 1]);
    let chunks = vec![tileset([RED, GREEN, BLUE, WHITE]), layer(VISIBLE, 2, 0, 0, 255), tiles];
    let rows = [
        [RED, GREEN, GREEN, RED],
        [BLUE, WHITE, WHITE, BLUE],
        [BLUE, WHITE, RED, BLUE],
        [RED, GREEN, GREEN, WHITE],
    ];
    assert_eq!(texels(4, 32, 1, chunks), rows.as_flattened());
}

#[test]
fn tags_play_in_their_direction_and_as_often_as_they_say() {
    let folder = Folder::new();
    let path = folder.write("hero.aseprite", samples::aseprite());
    for (keys, colors) in [
        ("image = 'hero.aseprite'", [RED, GREEN, BLUE, RED, GREEN, BLUE, RED, GREEN]),
        ("image = 'hero.aseprite', frames = 'end'", [GREEN, BLUE, GREEN, BLUE, GREEN, BLUE, GREEN, BLUE]),
        ("atlas = 'hero.aseprite', frames = 'back'", [BLUE, GREEN, RED, BLUE, GREEN, RED, RED, RED]),
        ("image = 'hero.aseprite', frames = 'sway'", [RED, GREEN, BLUE, GREEN, RED, GREEN, BLUE, GREEN]),
        ("image = 'hero.aseprite', frames = 'nod'", [BLUE, GREEN, RED, GREEN, BLUE, GREEN, RED, RED]),
    ] {
        let scene = folder.parts(&format!("{{ {keys}, fps = 1 }}"));
        assert_eq!(colors_at(&scene, std::array::from_fn(|second| second as f32)), colors, "{keys}");
    }
    let book = Flipbook::open(&path, Some("back")).unwrap();
    assert!(
        frames_of(&book).unwrap().iter().map(|(_, time)| time.as_millis()).eq([50, 300, 100])
            && book.plays() == Some(2)
    );
    assert!(Flipbook::open(&path, Some("run")).unwrap_err().to_string().contains("\"sway\""));
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let mut wide = samples::aseprite();
    wide[34..36].copy_from_slice(&[2, 1]);
    let book = Flipbook::open(Folder::new().write("wide.ase", wide), None).unwrap();
    assert!(book.warnings()[0].contains("pixel ratio of 2:1"));

    let mut vast = dot(0, RED);
    vast[22..26].fill(0xff);
    let nested = (0..40).map(|level| layer(VISIBLE, 1, level, 0, 255)).collect();
    for (chunks, cause) in [(vec![plain(VISIBLE, 0), vast], "limit is 1073741824"), (nested, "32 deep")] {
        let error = decode(&file(1, 32, 3, &[(100, chunks)])).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
