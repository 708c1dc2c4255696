//! The ring round solid meshes and alpha-cut ones, under perspective.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use serde_json::json;

use crate::{builder::Gltf, reference::Sheet, studio::*};

#[test]
fn a_flat_shaded_cube_has_a_whole_ring_from_any_side() {
    let studio = Studio::new();
    let mut random = fastrand::Rng::with_seed(21);
    for case in 0..6 {
        let [turn, position] = [(); 2].map(|()| [(); 3].map(|()| random.f32() * 4.0 - 2.0));
        let transform = placed([2.5; 3], if case == 0 { [0.0; 3] } else { turn }, position);
        let cube = studio.character("cube", &painted(Gltf::cube, transform, ART));
        studio.assert_ringed(&format!("cube {case}"), &[cube], &Sheet::cube(transform));
    }
}

#[test]
fn a_flat_sheet_has_a_whole_ring_face_on_tilted_and_mirrored() {
    let studio = Studio::new();
    let cases = [
        ("face on", placed([4.0, 3.0, 1.0], [0.0; 3], [0.0; 3])),
        ("tilted", placed([5.0, 4.0, 1.0], [-0.9, 0.6, 0.2], [0.5, 0.0, 0.0])),
        ("mirrored", placed([-4.0, 3.0, 1.0], [0.3, 0.5, 0.0], [0.0; 3])),
    ];
    for (case, transform) in cases {
        let sheet = studio.character("sheet", &painted(Gltf::square, transform, ART));
        studio.assert_ringed(&format!("sheet {case}"), &[sheet], &[Sheet::square(transform)]);
    }
}

#[test]
fn a_line_has_one_width_near_and_far() {
    let studio = Studio::new();
    let near = placed([0.5; 3], [0.4, 0.5, 0.0], [-0.6, 0.0, 7.5]);
    let far = placed([18.0; 3], [0.4, 0.5, 0.0], [25.0, 0.0, -90.0]);
    let cubes = [("near", near), ("far", far)]
        .map(|(name, at)| studio.character(name, &painted(Gltf::cube, at, ART)));
    let sheets: Vec<Sheet> = [near, far].into_iter().flat_map(Sheet::cube).collect();
    studio.assert_ringed("near and far", &cubes, &sheets);
}

#[test]
fn a_wall_that_passes_the_camera_sends_no_line_flying() {
    let studio = Studio::new();
    let sheet = placed([30.0, 1.5, 1.0], [0.0, -FRAC_PI_2, 0.0], [1.5, 0.2, 5.0]);
    let wall = studio.character("wall", &painted(Gltf::square, sheet, ART));
    studio.assert_ringed("thin wall", &[wall], &[Sheet::square(sheet)]);
    let solid = placed([1.0, 1.5, 30.0], [0.0; 3], [-2.0, -0.4, 5.0]);
    let wall = studio.character("wall", &painted(Gltf::cube, solid, ART));
    studio.assert_ringed("thick wall", &[wall], &Sheet::cube(solid));
}

#[test]
fn a_tilted_leaf_is_ringed_by_its_alpha_hole_included() {
    let studio = Studio::new();
    let transform = placed([6.5, 6.0, 1.0], [-0.5, 0.6, 0.3], [0.0; 3]);
    let ring = |x: u32, y: u32| {
        let radius = (Vec2::new(x as f32, y as f32) - 127.5).length();
        art_texel((128.0 - radius).min(radius - 56.0))
    };
    for mode in ["BLEND", "MASK"] {
        let mut leaf = single(Gltf::square, transform, |gltf| decal(gltf.texture([256, 256], ring), mode));
        // Mipmaps would blur the edge, and the stencil method's line starts at the faintest alpha.
        leaf.json["textures"][0]["sampler"] = leaf.push("samplers", json!({ "minFilter": 9729 })).into();
        let leaf = studio.character("leaf", &leaf);
        let sheet = Sheet::new(transform, |point| (56.0..128.0).contains(&(point.length() * 256.0)));
        studio.assert_ringed(&format!("leaf {mode}"), &[leaf], &[sheet]);
    }
}
