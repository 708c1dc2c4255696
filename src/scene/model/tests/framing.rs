//! Bounds through an animation, and the front of a flat model.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use serde_json::json;

use super::*;

fn bounds(model: &Model) -> [Vec3; 2] {
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    model.visit_points(model.first_animation(), &NodeChoice::default(), &mut |point| {
        (low, high) = (low.min(point), high.max(point))
    });
    [low, high]
}

#[test]
fn bounds_hold_a_swing_between_keys_and_a_spike_on_one() {
    let mut gltf = triangle();
    let swing = [-1.0, 1.0].map(|angle| Quat::from_rotation_z(angle).to_array());
    gltf.animate((0, "rotation"), "LINEAR", &[0.0, 10.0], &swing);
    gltf.animate((0, "translation"), "STEP", &[0.0, 1.001, 1.002], &[[0.0; 3], [0.0, 0.0, 5.0], [0.0; 3]]);
    let reach = 1.0_f32.sin();
    assert_near(&bounds(&load(&gltf)), &[vec3(-reach, -reach, 0.0), vec3(1.0, 1.0, 6.0)]);
}

#[test]
fn bounds_are_those_of_the_skinned_and_morphed_parts() {
    let model = load(&sampler_of_features());
    let drawn = || (0..=240).flat_map(|step| corners(&model, step as f32 / 240.0));
    let expected = [drawn().fold(Vec3::INFINITY, Vec3::min), drawn().fold(Vec3::NEG_INFINITY, Vec3::max)];
    assert_near(&bounds(&model), &expected);
}

#[test]
fn a_sheet_faces_its_visible_side_or_else_the_front_or_the_top() {
    let facing = |rotation: Quat, scale: [f32; 3], double_sided: bool| {
        let mut gltf = Gltf::new();
        let mut square = gltf.square();
        square["material"] = gltf.push("materials", json!({ "doubleSided": double_sided })).into();
        gltf.show(square, json!({ "rotation": rotation.to_array(), "scale": scale }));
        load(&gltf).facing(&NodeChoice::default()).unwrap()
    };
    let (tilted, face_down) = (Quat::from_rotation_y(2.5), Quat::from_rotation_x(FRAC_PI_2));
    let found = [
        facing(tilted, [1.0; 3], false),
        facing(tilted, [1.0; 3], true),
        facing(face_down, [1.0; 3], true),
        facing(Quat::IDENTITY, [-1.0, 1.0, 1.0], false),
    ];
    assert_near(&found, &[tilted * Vec3::Z, tilted * -Vec3::Z, Vec3::Y, Vec3::Z]);
}

#[test]
fn a_thin_plate_is_flat_and_a_cube_is_not() {
    let facing = |scale: [f32; 3]| {
        let mut gltf = Gltf::new();
        let cube = gltf.cube();
        gltf.show(cube, json!({ "scale": scale }));
        load(&gltf).facing(&NodeChoice::default())
    };
    assert_eq!([facing([1.0; 3]), facing([0.01, 1.0, 1.0]), facing([0.0; 3])], [None, Some(Vec3::X), None]);
}
