//! Interpolation against the formulas of glTF, and cameras.

use glam::{DQuat, DVec3, Quat, Vec3, vec3};
use serde_json::json;

use super::*;
use crate::scene::model::Lens;

fn shift_at(model: &Model, seconds: f32) -> Vec3 {
    corners(model, seconds)[0] - Vec3::X
}

#[test]
fn steps_and_lines_hold_their_ends() {
    for (interpolation, expected) in [("STEP", [2, 2, 2, 6, 6, 0, 0]), ("LINEAR", [2, 2, 4, 6, 3, 0, 0])] {
        let mut gltf = triangle();
        let values = [[0.0, 2.0, 0.0], [0.0, 6.0, 0.0], [0.0; 3]];
        gltf.animate((0, "translation"), interpolation, &[1.0, 2.0, 4.0], &values);
        let model = load(&gltf);
        let found = [-1.0, 1.0, 1.5, 2.0, 3.0, 4.0, 9.0].map(|seconds| shift_at(&model, seconds));
        assert_near(&found, &expected.map(|y| Vec3::Y * y as f32));
        assert_eq!(model.duration(model.animation("Move").unwrap()), 4.0);
    }
}

#[test]
fn a_spline_reproduces_any_cubic() {
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [a, b, c] = [(); 3].map(|()| vec3(random.f32(), random.f32(), random.f32()) - 0.5);
        let value = |t: f32| ((a * t + b) * t + c) * t;
        let slope = |t: f32| (a * 3.0 * t + b * 2.0) * t + c;
        let times = [0.0, 0.25 + random.f32(), 3.0];
        let mut keys = times.map(|t| [slope(t), value(t), slope(t)].map(|it| it.to_array()));
        (keys[0][0], keys[2][2]) = ([99.0; 3], [99.0; 3]);
        let mut gltf = triangle();
        gltf.animate((0, "translation"), "CUBICSPLINE", &times, keys.as_flattened());
        let (model, now) = (load(&gltf), random.f32() * 3.0);
        assert_near(&[-1.0, now, 4.0].map(|t| shift_at(&model, t)), &[0.0, now, 3.0].map(value));
    }
}

#[test]
fn a_rotation_takes_the_short_arc_at_an_even_speed() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [start, axis] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| random.f64() - 0.5)));
        let angle = random.f64().powi(3) * 3.1;
        let at = |share: f64| {
            DQuat::from_axis_angle(axis.normalize(), angle * share) * DQuat::from_scaled_axis(start)
        };
        let end = if random.bool() { at(1.0) } else { -at(1.0) };
        let mut gltf = triangle();
        gltf.animate(
            (0, "rotation"),
            "LINEAR",
            &[0.0, 1.0],
            &[at(0.0), end].map(|key| key.as_quat().to_array()),
        );
        let now = random.f32();
        assert_near(&corners(&load(&gltf), now), &Vec3::AXES.map(|axis| at(now.into()).as_quat() * axis));
    }
}

#[test]
fn a_spline_rotation_is_normalised() {
    let mut gltf = triangle();
    let keys = [0.0, 2.0].map(|angle| [[0.0; 4], Quat::from_rotation_z(angle).to_array(), [0.0; 4]]);
    gltf.animate((0, "rotation"), "CUBICSPLINE", &[0.0, 1.0], keys.as_flattened());
    assert_near(&corners(&load(&gltf), 0.5), &Vec3::AXES.map(|axis| Quat::from_rotation_z(1.0) * axis));
}

#[test]
fn a_channel_leaves_the_rest_of_its_node_alone() {
    let matrix = Mat4::from_translation(Vec3::Y).to_cols_array();
    for node in [json!({ "mesh": 0, "translation": [0, 1, 0] }), json!({ "mesh": 0, "matrix": matrix })] {
        let mut gltf = triangle();
        gltf.json["nodes"][0] = node;
        gltf.animate((0, "scale"), "LINEAR", &[0.0], &[[-3.0; 3]]);
        assert_near(&corners(&load(&gltf), 0.5), &Vec3::AXES.map(|axis| axis * -3.0 + Vec3::Y));
    }
}

#[test]
fn each_morph_weight_has_its_own_keys() {
    let linear = [0.0, 4.0, 2.0, 0.0];
    let spline = [9.0, 9.0, 0.0, 4.0, 2.0, -4.0, 2.0, -4.0, 2.0, 0.0, 9.0, 9.0];
    for (interpolation, keys) in [("LINEAR", &linear[..]), ("CUBICSPLINE", &spline)] {
        let mut gltf = triangle();
        let targets =
            [Vec3::Y, Vec3::Z].map(|axis| json!({ "POSITION": gltf.accessor(&[axis.to_array(); 3]) }));
        gltf.json["meshes"][0]["primitives"][0]["targets"] = json!(targets);
        gltf.animate::<1>((0, "weights"), interpolation, &[0.0, 1.0], keys.as_chunks().0);
        assert_near(&[shift_at(&load(&gltf), 0.25)], &[vec3(0.0, 0.5, 3.0)]);
    }
}

#[test]
fn animations_go_by_name_in_any_case_or_by_number() {
    let mut gltf = triangle();
    for name in [json!("walk"), json!("Walk"), json!(null), json!("Run")] {
        gltf.push("animations", json!({ "name": name, "channels": [], "samplers": [] }));
    }
    let model = load(&gltf);
    assert_eq!(
        ["walk", "Walk", "2", "run", "1"].map(|name| model.animation(name).unwrap().0),
        [0, 1, 2, 3, 1]
    );
    let message = r#"the model has no animation "4": it has "walk", "Walk", "2", "Run""#;
    assert_eq!(model.animation("4").unwrap_err().to_string(), message);
}

#[test]
fn a_camera_follows_its_node_without_its_scale() {
    let model = load(&sampler_of_features());
    let pose = Pose { animation: model.first_animation(), seconds: 0.0 };
    let (transform, lens) = model.camera_at(model.camera("0").unwrap(), pose, &mut Scratch::default());
    assert!(transform.abs_diff_eq(Mat4::from_translation(vec3(0.5, 0.5, 1.5)), 1e-6), "{transform}");
    assert_eq!(lens, Lens::Perspective { y_fov: 0.5, near: 0.1, far: None });
}

#[test]
fn a_broken_camera_is_skipped_with_a_warning() {
    let mut gltf = triangle();
    for far in [0, 5] {
        let lens = json!({ "xmag": 1, "ymag": 2, "znear": 1, "zfar": far });
        let camera =
            gltf.push("cameras", json!({ "name": "Top", "type": "orthographic", "orthographic": lens }));
        gltf.push("nodes", json!({ "camera": camera }));
    }
    let model = load(&gltf);
    assert_eq!(model.warnings(), ["cameras[0] is skipped: zfar is 0, and must be above znear, 1"]);
    let (_, lens) = model.camera_at(model.camera("top").unwrap(), Pose::default(), &mut Scratch::default());
    assert_eq!(lens, Lens::Orthographic { half_height: 2.0, near: 1.0, far: 5.0 });
}
