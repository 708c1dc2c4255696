//! MToon materials: their lines, their two tones and their order.

use ash_outline::standalone::Screenshot;
use glam::Vec3;
use serde_json::{Value, json};

use crate::{
    builder::Gltf,
    line_art::red_share,
    studio::{FOV, Rgb, SIZE, Studio, paint, placed},
    viewing::count,
};

const YELLOW: Rgb = [255, 255, 0];

fn mtoon(color: Rgb, properties: Value) -> Value {
    let mut material = paint(color);
    material["extensions"]["VRMC_materials_mtoon"] = properties;
    material
}

/// A square that faces the camera.
fn add_square(gltf: &mut Gltf, material: Value, side: f32, position: [f32; 3]) {
    let mut primitive = gltf.square();
    primitive["material"] = gltf.push("materials", material).into();
    gltf.show(primitive, json!({ "matrix": placed([side; 3], [0.0; 3], position).to_cols_array() }));
}

/// In pixels, of the red line above the picture's middle.
fn width_above(picture: &Screenshot, x: u32) -> f32 {
    (0..SIZE.y as u32 / 2).map(|y| red_share(picture, x, y)).sum()
}

/// Three green squares in a row: the first has a line 0.2 m wide, the second one of 0.1 m, and the third none.
fn row_of_three(is_old: bool, is_on_screen: bool) -> Gltf {
    let (mut gltf, mut old) = (Gltf::new(), Vec::new());
    for (x, width) in [(-2.5, 0.2), (0.0, 0.1), (2.5, 0.0)] {
        let (mode, width) =
            if is_on_screen { ("screenCoordinates", width / 5.0) } else { ("worldCoordinates", width) };
        let properties = json!({
            "outlineWidthMode": mode, "outlineWidthFactor": width, "outlineColorFactor": [1, 0, 0], "outlineLightingMixFactor": 0,
        });
        old.push(json!({
            "shader": "VRM/MToon",
            "floatProperties": {
                "_OutlineWidthMode": 1 + u8::from(is_on_screen), "_OutlineWidth": width * if is_on_screen { 200.0 } else { 100.0 },
            },
            "vectorProperties": { "_OutlineColor": [1, 0, 0, 1] },
        }));
        let material = if is_old { paint([0, 255, 0]) } else { mtoon([0, 255, 0], properties) };
        add_square(&mut gltf, material, 2.5, [x, 0.0, 0.0]);
    }
    if is_old {
        gltf.json["extensions"]["VRM"]["materialProperties"] = old.into();
    }
    gltf
}

#[test]
fn each_material_of_an_avatar_has_its_own_width_in_either_version() {
    let studio = Studio::new();
    let pixels_a_metre = SIZE.y as f32 / (20.0 * (FOV / 2.0).to_radians().tan());
    for (is_old, is_on_screen) in [(false, false), (false, true), (true, false), (true, true)] {
        let character = studio.character("avatar", &row_of_three(is_old, is_on_screen));
        let picture = studio.render(&format!("{character}outline = 'model'"));
        let unit = if is_on_screen { SIZE.y as f32 / 5.0 } else { pixels_a_metre };
        for (x, metres) in [(57, 0.2), (112, 0.1), (167, 0.0)] {
            let found = width_above(&picture, x);
            assert!(
                (found - metres * unit).abs() < 0.3,
                "old {is_old}, on screen {is_on_screen}: {found} px at {x}"
            );
        }
    }
}

#[test]
fn a_width_texture_multiplies_by_its_green_and_a_style_overrules_the_model() {
    let (studio, mut gltf) = (Studio::new(), Gltf::new());
    let map = gltf.texture([8, 1], |x, _| [255, if x < 4 { 255 } else { 0 }, 255, 255]);
    let properties = json!({
        "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.05, "outlineWidthMultiplyTexture": map,
        "outlineColorFactor": [1, 0, 0], "outlineLightingMixFactor": 0,
    });
    let mut material = mtoon([0, 255, 0], properties);
    material["name"] = "Hair".into();
    add_square(&mut gltf, material, 4.0, [0.0; 3]);
    let character = studio.character("avatar", &gltf);
    for (style, width) in [("", 8.0), ("style = [{ material = 'Hair', width = 3 }]", 3.0)] {
        let picture = studio.render(&format!("{character}outline = 'model'\n{style}"));
        let [left, right] = [90, 134].map(|x| width_above(&picture, x));
        assert!((left - width).abs() < 0.3 && right == 0.0, "{style}: {left} and {right}");
    }
}

#[test]
fn the_shade_is_a_second_tone() {
    let (studio, mut gltf) = (Studio::new(), Gltf::new());
    add_square(&mut gltf, mtoon([0, 255, 0], json!({ "shadeColorFactor": [1, 0, 0] })), 4.0, [0.0; 3]);
    let character = studio.character("avatar", &gltf);
    for (direction, tone) in
        [("[0, 0, -1]", [0, 255, 0]), ("[3, 0, -1]", [0, 255, 0]), ("[3, 0, 1]", [255, 0, 0])]
    {
        let picture = studio
            .render(&format!("light = [{{ type = 'directional', direction = {direction} }}]\n{character}"));
        assert_eq!(picture.pixel(112, 80)[..3], tone, "lit along {direction}");
    }
}

fn blended(color: Rgb, properties: Value) -> Value {
    let mut material = mtoon(color, properties);
    (material["alphaMode"], material["doubleSided"]) = ("BLEND".into(), true.into());
    material
}

fn yellow_pixels(studio: &Studio, gltf: &Gltf) -> usize {
    count(&studio.render(&format!("{}lit = false\noutline = true", studio.character("avatar", gltf))), YELLOW)
}

#[test]
fn the_render_queue_keeps_a_highlight_on_an_eye_from_every_side() {
    let (mut studio, mut highlight) = (Studio::new(), Gltf::new());
    add_square(
        &mut highlight,
        blended(YELLOW, json!({ "renderQueueOffsetNumber": 1 })),
        1.0,
        [1.2, 0.0, 0.01],
    );
    let mut eye = highlight.clone();
    add_square(&mut eye, blended([0, 255, 0], json!({})), 4.0, [0.0; 3]);
    for x in [-6.0, 0.0, 6.0] {
        studio.eye = Vec3::new(x, 0.0, 8.0);
        let [alone, on_eye] = [&highlight, &eye].map(|gltf| yellow_pixels(&studio, gltf));
        assert!(alone > 150 && on_eye == alone, "from x = {x}: {on_eye} of {alone}");
    }
}

#[test]
fn a_blended_material_that_writes_depth_hides_what_is_drawn_later_behind_it() {
    let studio = Studio::new();
    let mut near = Gltf::new();
    add_square(&mut near, blended(YELLOW, json!({ "transparentWithZWrite": true })), 2.0, [0.0, 0.0, 1.0]);
    let mut both = near.clone();
    add_square(&mut both, blended([0, 255, 0], json!({})), 4.0, [0.0; 3]);
    let [alone, in_front] = [&near, &both].map(|gltf| yellow_pixels(&studio, gltf));
    assert!(alone > 1000 && in_front == alone, "{in_front} of {alone}");
}
