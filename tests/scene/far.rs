//! Scenes far from their origin look as they would at it.

use ash_outline::{
    scene::{Navigation, Scene},
    standalone::Screenshot,
};
use glam::DVec3;
use serde_json::{Value, json};

use crate::support::*;

/// On Earth, from its centre.
const FAR: DVec3 = DVec3::new(1_335_838.536, -4_131_346.164, 4_659_713.479);

/// Rounding may move a pixel across an edge, or a shade by a step.
#[track_caller]
fn assert_alike(near: &Screenshot, far: &Screenshot, what: &str) {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    let different = near.pixels().iter().zip(far.pixels()).filter(differs).count();
    let drawn = near.pixels().iter().filter(|pixel| **pixel != BLACK).count();
    assert!(different <= 2 && drawn > 100, "{what}: {different} of {drawn} pixels differ");
}

fn yard(folder: &Folder, middle: DVec3, has_eye: bool) -> Scene {
    let at = |x, y, z| middle + DVec3::new(x, y, z);
    let camera = format!("position = {}\ntarget = {}", at(3.1, 2.5, 5.2), at(0.0, 0.4, 0.0));
    folder.scene(&format!(
        "[camera]\n{}\n[[light]]\ntype = 'point'\nrange = 9\nposition = {}
        [[character]]\noutline = {{ width = 2 }}\npart = [{{ shape = 'sphere' }}]
        keyframes = [{{ time = 0, position = {} }}, {{ time = 2, position = {} }}]
        [[character]]\npart = [{{ shape = 'box' }}]\ninstances = {{ positions = [{}, {}] }}",
        if has_eye { &camera } else { "" },
        at(0.3, 2.1, 2.2),
        at(0.7, 0.45, 0.1),
        at(1.1, 0.9, 0.3),
        at(-0.8, 0.3, 0.0),
        at(0.15, 0.2, -1.4),
    ))
}

#[test]
fn characters_crowds_lights_and_cameras_keep_their_digits() {
    let folder = Folder::new();
    for has_eye in [true, false] {
        let [near, far] = [DVec3::ZERO, FAR].map(|middle| yard(&folder, middle, has_eye));
        assert!(near.origin() == [0.0; 3] && FAR.distance(far.origin().into()) < 8.0);
        assert_alike(&render_at(&near, 1.0), &render_at(&far, 1.0), "the yard");
        far.save_from(folder.path("saved.toml"), 1.0, &Navigation::default()).unwrap();
        assert_alike(
            &render_at(&near, 1.0),
            &render_at(&Scene::open(folder.path("saved.toml")).unwrap(), 1.0),
            "saved",
        );
    }
}

#[test]
fn a_models_nodes_keep_their_digits_under_a_turned_root_and_in_motion() {
    let folder = Folder::new();
    let mut gltf: Value =
        serde_json::from_slice(&std::fs::read(folder.path("art/solid.gltf")).unwrap()).unwrap();
    let [near, far] = [DVec3::ZERO, FAR].map(|middle| {
        let places = [middle, middle + DVec3::new(1.3, 0.2, -0.45)].map(|place| place.to_array());
        gltf["scenes"] = json!([{ "nodes": [1] }]);
        gltf["nodes"] = json!([
            { "mesh": 0 },
            { "matrix": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1], "children": [2, 3] },
            { "mesh": 0, "translation": places[0] },
            { "children": [0], "translation": places[1] },
        ]);
        folder.write("art/town.gltf", gltf.to_string());
        render_at(&folder.scene("[camera]\n[[character]]\nmodel = 'art/town.gltf'\noutline = { width = 2 }\nrotation = [0, 30, 0]"), 0.3)
    });
    assert_alike(&near, &far, "the town");
}
