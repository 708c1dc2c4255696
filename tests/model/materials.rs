//! Lights and materials as they reach the picture.

use std::{collections::HashMap, f32::consts::PI};

use ash_outline::Color;
use glam::{Mat4, Vec3};
use serde_json::json;

use crate::{builder::Gltf, reference::*, studio::*};

fn lit_green(_: &mut Gltf) -> serde_json::Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 1, 0, 1] } })
}

#[test]
fn lights_shade_each_face_of_a_cube_and_leave_its_line_alone() {
    let studio = Studio::new();
    let lights = "[[light]]\ntype = \"ambient\"\nintensity = 0.05\n\
                  [[light]]\ntype = \"directional\"\nintensity = 0.6\ndirection = [0.3, -1, -0.6]\n";
    for mirror in [1.0, -1.0] {
        let transform = placed([3.0 * mirror, 3.0, 3.0], [0.6, 0.7, 0.1], [0.0; 3]);
        let cube = studio.character("cube", &single(Gltf::cube, transform, lit_green));
        let shape = studio.silhouette(&Sheet::cube(transform));
        for method in METHODS {
            let picture = studio.render(&format!("{lights}{cube}{}", outline(method, "")));
            assert_shows(&picture, &format!("lit, {method:?}"), &[LINE], |pixel| {
                shape.outlined(method, WIDTH, pixel).filter(|&color| color != ART)
            });
            let mut areas = HashMap::<Rgb, usize>::new();
            for pixel in pixels().filter(|pixel| shape.covers(pixel.as_vec2()) == Some(true)) {
                *areas.entry(color(&picture, pixel)).or_default() += 1;
            }
            assert!(areas.keys().all(|shade| matches!(shade, [0, 1..=254, 0])), "{areas:?}");
            assert_eq!(areas.values().filter(|&&area| area > 200).count(), 3, "{areas:?}");
        }
    }
}

#[test]
fn vertex_normals_turn_with_the_node_and_with_the_side_that_shows() {
    let studio = Studio::new();
    let light = "[[light]]\ntype = \"directional\"\nintensity = 0.5\ndirection = [0, 0, -1]\n";
    let [front, leaning, turned_back, behind] =
        [(0.0, 0.0), (1.0, 0.0), (1.0, -1.0), (0.0, PI)].map(|(lean, turn)| {
            let mut gltf = single(Gltf::square, placed([4.0; 3], [0.0, turn, 0.0], [0.0; 3]), lit_green);
            let normal = Mat4::from_rotation_y(lean).transform_vector3(Vec3::Z);
            let normals = gltf.accessor(&[normal.to_array(); 4]);
            gltf.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = normals.into();
            gltf.json["materials"][0]["doubleSided"] = true.into();
            color(&studio.render(&format!("{light}{}", studio.character("sheet", &gltf))), SIZE / 2)[1]
        });
    assert!(leaning < front - 10, "{leaning} and {front}");
    assert!(
        turned_back.abs_diff(front) <= 1 && behind.abs_diff(front) <= 1,
        "{front}, {turned_back}, {behind}"
    );
}

#[test]
fn a_normal_that_leans_past_its_faces_plane_keeps_its_direction() {
    let studio = Studio::new();
    let light = "[[light]]\ntype = \"directional\"\nintensity = 0.5\ndirection = [-1, 0, 0]\n";
    let shade = |lean: f32, mirror: f32, turn: f32, double_sided: bool| {
        let transform = placed([4.0, 4.0 * mirror, 4.0], [0.0, turn, 0.0], [0.0; 3]);
        let mut gltf = single(Gltf::square, transform, lit_green);
        let normals = gltf.accessor(&[[1.0, 0.0, lean]; 4]);
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = normals.into();
        gltf.json["materials"][0]["doubleSided"] = double_sided.into();
        color(&studio.render(&format!("{light}{}", studio.character("leaf", &gltf))), SIZE / 2)[1]
    };
    let before = shade(0.05, 1.0, 0.0, false);
    assert!(before > 150, "{before}");
    for (turn, double_sided) in [(0.0, false), (0.0, true), (PI, true)] {
        for mirror in [1.0, -1.0] {
            let past = shade(-0.05, mirror, turn, double_sided);
            assert!(past.abs_diff(before) <= 1, "{past} and {before}, at {mirror}, {turn}, {double_sided}");
        }
    }
}

#[test]
fn the_back_of_a_sheet_has_art_and_a_line_only_if_it_is_double_sided() {
    let studio = Studio::new();
    let transform = placed([4.0; 3], [0.0, 2.8, 0.0], [0.0; 3]);
    let mut gltf = painted(Gltf::square, transform, ART);
    for method in METHODS {
        let picture = studio.render(&(studio.character("sheet", &gltf) + &outline(method, "")));
        assert_shows(&picture, &format!("culled, {method:?}"), &[GROUND], |_| Some(GROUND));
    }
    gltf.json["materials"][0]["doubleSided"] = true.into();
    studio.assert_ringed("back", &[studio.character("sheet", &gltf)], &[Sheet::square(transform)]);
}

#[test]
fn an_opaque_material_shows_and_rings_texels_that_have_no_alpha() {
    let studio = Studio::new();
    let transform = placed([4.0; 3], [0.2, 0.3, 0.0], [0.0; 3]);
    let sheet =
        single(Gltf::square, transform, |gltf| decal(gltf.texture([4, 4], |_, _| art_texel(-1.0)), "OPAQUE"));
    studio.assert_ringed("opaque", &[studio.character("sheet", &sheet)], &[Sheet::square(transform)]);
}

#[test]
fn an_emissive_material_glows_evenly_in_the_dark() {
    let studio = Studio::new();
    let transform = placed([3.0; 3], [0.6, 0.7, 0.1], [0.0; 3]);
    let cube = single(Gltf::cube, transform, |_| json!({ "emissiveFactor": [0, 0.5, 0] }));
    let tables = format!("[[light]]\ntype = \"ambient\"\nintensity = 0\n{}", studio.character("cube", &cube));
    let (glow, shape) =
        ([0, Color::linear([0.5; 4]).to_srgb8()[0], 0], studio.silhouette(&Sheet::cube(transform)));
    for method in METHODS {
        let picture = studio.render(&format!("{tables}{}", outline(method, "")));
        assert_shows(&picture, &format!("glow, {method:?}"), &[glow, LINE], |pixel| {
            shape.outlined(method, WIDTH, pixel).map(|color| if color == ART { glow } else { color })
        });
    }
}

#[test]
fn a_glow_stays_within_its_cut_out() {
    let studio = Studio::new();
    for (mode, has_map) in [("MASK", true), ("BLEND", true), ("MASK", false)] {
        let card = single(Gltf::square, placed([4.0; 3], [0.0; 3], [0.0; 3]), |gltf| {
            let base = gltf.texture([16, 16], |x, _| [0, 0, 0, if x < 8 { 255 } else { 0 }]);
            let map =
                has_map.then(|| gltf.texture([32, 8], |_, y| [if y < 4 { 255 } else { 0 }, 255, 0, 255]));
            json!({
                "pbrMetallicRoughness": { "baseColorTexture": base }, "alphaMode": mode,
                "emissiveFactor": [1, 1, 0], "emissiveTexture": map,
            })
        });
        let picture = studio.render(&studio.character("card", &card));
        let found = [(90, 60), (90, 100), (134, 60)].map(|(x, y)| picture.pixel(x, y));
        assert_eq!(
            found,
            [[255, 255, 0, 255], [if has_map { 0 } else { 255 }, 255, 0, 255], [0, 0, 255, 255]],
            "{mode}"
        );
    }
}

#[test]
fn masked_leaves_cover_the_same_share_at_every_size() {
    let studio = Studio::new();
    let mut random = fastrand::Rng::with_seed(3);
    let leaves: Vec<bool> = (0..64 * 64).map(|_| random.f32() < 0.2).collect();
    let is_leaf = |x: u32, y: u32| leaves[(y / 4 * 64 + x / 4) as usize];
    let is_wire = |x: u32, y: u32| x.is_multiple_of(8) || y.is_multiple_of(8);
    for (name, is_art, share) in
        [("leaves", &is_leaf as &dyn Fn(u32, u32) -> bool, 0.2), ("fence", &is_wire, 0.23)]
    {
        for side in [6.0, 4.0, 2.9, 2.0, 1.45, 1.0] {
            let card = single(Gltf::square, placed([side; 3], [0.0; 3], [0.0; 3]), |gltf| {
                decal(
                    gltf.texture([256, 256], |x, y| [0, 255, 0, if is_art(x, y) { 255 } else { 0 }]),
                    "MASK",
                )
            });
            let picture = studio.render(&studio.character("card", &card));
            let pixels = (side * SIZE.y as f32 / (20.0 * (FOV / 2.0).to_radians().tan())).powi(2);
            let found = picture.pixels().iter().filter(|pixel| pixel[1] > 128).count() as f32 / pixels;
            assert!((0.6 * share..1.4 * share).contains(&found), "{name} cover {found} at a side of {side}");
        }
    }
}
