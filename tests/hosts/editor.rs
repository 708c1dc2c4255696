//! The C++ editor, whose level is in `hosts/editor/level.cpp` and whose styles are in `outlines.cpp`.

use std::sync::LazyLock;

use crate::{
    pictures::count,
    run::{Pictures, host, picture_of},
};

const SELECTED: [f32; 3] = [2.0, 0.5, 0.0];
const BEHIND_THE_WALL: [f32; 3] = [0.8, 0.15, 0.0];
const HOVERED: [f32; 3] = [0.2, 0.9, 2.0];

fn viewport() -> &'static Pictures {
    static PICTURES: LazyLock<Pictures> = LazyLock::new(|| {
        crate::c::penguins();
        host("editor").expect("the editor runs")
    });
    &PICTURES
}

/// The editor's tone curve, and then sRGB's. Light that was clamped to 1 before them would give another colour.
fn shown(light: [f32; 3]) -> u32 {
    let encoded = light.map(|light| (1.055 * (1.0 - (-light).exp()).powf(1.0 / 2.4) - 0.055).max(0.0));
    encoded.iter().fold(0, |rgb, channel| rgb << 8 | (channel * 255.0).round() as u32)
}

#[test]
fn the_lines_hug_the_upscaled_art() {
    let pictures = viewport();
    pictures.crosses(125..150, 230, shown(HOVERED), 3);
    pictures.crosses(270..295, 230, shown(HOVERED), 3);
    pictures.crosses(445..470, 250, shown(SELECTED), 5);
    // All round the plant's crown, the pixel next to the last green one is line.
    for y in 180..280 {
        let is_green = |&x: &u32| pictures.bare[(x, y)][1] > pictures.bare[(x, y)][2].saturating_add(20);
        let crown: Vec<_> = (125..295).filter(is_green).collect();
        for beside in [crown[0] - 1, crown[crown.len() - 1] + 1] {
            assert!(pictures.outlined[(beside, y)][2] > 160, "a gap at ({beside}, {y})");
        }
    }
}

#[test]
fn the_hashed_ids_of_one_object_share_a_line_and_others_have_none() {
    let pictures = viewport();
    // Where the robot's arm and head meet its body, and the plant's trunk its crown.
    pictures.untouched(470..555, 230..270);
    pictures.untouched(520..555, 135..230);
    pictures.untouched(212..224, 270..340);
    // The ball is in the id image, and in no pair.
    pictures.untouched(295..420, 365..490);
}

#[test]
fn the_selected_object_shows_through_the_wall() {
    let pictures = viewport();
    pictures.crosses(645..675, 250, shown(BEHIND_THE_WALL), 5);
    assert_eq!(count(&pictures.outlined, 570..960, 250, shown(SELECTED)), 0);
    for x in 570..650 {
        let (tinted, wall) = (pictures.outlined[(x, 250)], pictures.bare[(x, 250)]);
        assert!(tinted[0] > wall[0] + 15 && tinted[2] < wall[2], "no fill at x = {x}");
    }
    pictures.untouched(670..960, 0..540);
}

/// One test, since the runs share a build.
#[test]
fn keys_from_dynamic_rendering_give_the_same_lines_and_another_jitter_moves_none() -> anyhow::Result<()> {
    let outlined = &viewport().outlined;
    assert!(picture_of("editor", &["--keys"])? == *outlined);
    let lines = |picture: &image::RgbaImage| {
        let is_line =
            |[red, green, blue, _]: [u8; 4]| u32::from_be_bytes([0, red, green, blue]) == shown(HOVERED);
        Vec::from_iter(
            picture.enumerate_pixels().filter(|(.., pixel)| is_line(pixel.0)).map(|(x, y, _)| (x, y)),
        )
    };
    let [before, after] = [lines(outlined), lines(&picture_of("editor", &["--next-jitter"])?)];
    let moved =
        before.iter().filter(|&pixel| !after.contains(pixel)).count() + after.len().abs_diff(before.len());
    assert!(before.len() > 1000 && moved == 0, "{moved} of {}", before.len());
    Ok(())
}
