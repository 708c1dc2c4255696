//! Instances and hidden nodes, as they reach the picture.

use ash_outline::scene::Scene;
use glam::Mat4;
use serde_json::json;

use crate::{builder::Gltf, reference::*, studio::*};

fn at(x: f32, y: f32) -> Mat4 {
    placed([1.0; 3], [0.0; 3], [x, y, 0.0])
}

#[test]
fn every_instance_is_drawn_and_ringed() {
    let studio = Studio::new();
    let places = [[-2.5_f32, 0.0, 0.0], [0.0; 3], [2.5, 1.0, 0.0]];
    let mut gltf = painted(Gltf::cube, Mat4::IDENTITY, ART);
    let attributes = json!({ "TRANSLATION": gltf.accessor(&places) });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let sheets: Vec<_> = places.into_iter().flat_map(|[x, y, _]| Sheet::cube(at(x, y))).collect();
    studio.assert_ringed("instances", &[studio.character("cubes", &gltf)], &sheets);
}

fn armed() -> Gltf {
    let mut gltf = painted(Gltf::cube, Mat4::IDENTITY, ART);
    gltf.json["nodes"] = json!([
        { "name": "Body", "mesh": 0 },
        { "name": "Sword", "mesh": 0, "translation": [-2.5, 0, 0] },
        { "name": "Shield", "mesh": 0, "translation": [2.5, 0, 0] },
    ]);
    gltf
}

#[test]
fn each_character_hides_its_own_nodes_of_a_shared_model() {
    let studio = Studio::new();
    let knight = studio.character("knight", &armed());
    let characters = [
        format!("{knight}position = [0, 2.2, 0]\nhide = [\"Sword\", \"Shield\"]\n"),
        knight.clone(),
        format!("{knight}position = [0, -2.2, 0]\nhide = \"sword\"\n"),
    ];
    let shown = [(0.0, 2.2), (-2.5, 0.0), (0.0, 0.0), (2.5, 0.0), (0.0, -2.2), (2.5, -2.2)];
    let sheets: Vec<_> = shown.into_iter().flat_map(|(x, y)| Sheet::cube(at(x, y))).collect();
    studio.assert_ringed("hidden", &characters, &sheets);
}

#[test]
fn a_wrong_hide_is_an_error_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("knight.glb"), armed().glb()).unwrap();
    let cases = [
        (
            "hide = [\"Axe\"]\nmodel = \"knight.glb\"",
            "no node \"Axe\"; those with meshes are \"Body\", \"Sword\"",
        ),
        ("hide = [\"Sword\"]", "it needs `model`"),
    ];
    for (keys, cause) in cases {
        let message =
            Scene::from_toml(&format!("[[character]]\n{keys}"), folder.path()).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
    }
}
