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

#[test]
fn chosen_nodes_alone_make_the_line() {
    let studio = Studio::new();
    let characters = [format!("{}outlined = \"Sword\"\n", studio.character("knight", &armed()))];
    let picture = studio.render(&format!("{}{}", characters[0], outline(Method::Distance, "")));
    let sword = studio.silhouette(&Sheet::cube(at(-2.5, 0.0)));
    let is_line = |pixel: &[u8; 4]| pixel[0] > 0;
    let row = &picture.pixels()[(SIZE.y / 2 * SIZE.x) as usize..][..SIZE.x as usize];
    assert!(!row[SIZE.x as usize / 2 - 20..].iter().any(is_line));
    let rest = [0.0, 2.5].map(|x| Sheet::cube(at(x, 0.0))).into_iter().flatten().collect::<Vec<_>>();
    let rest = studio.silhouette(&rest);
    assert_shows(&picture, "the sword alone", &[ART, LINE, GROUND], |pixel| {
        match rest.outlined(Method::Distance, WIDTH, pixel) {
            Some(GROUND) => sword.outlined(Method::Distance, WIDTH, pixel),
            Some(LINE) => Some(GROUND),
            other => other,
        }
    });
}

#[test]
fn nodes_are_listed_switched_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut gltf = armed();
    gltf.json["nodes"] = json!([
        { "name": "Rig", "children": [1, 2] }, { "name": "Body", "mesh": 0 }, { "name": "Arm", "children": [3] },
        { "name": "Hand", "children": [4, 5, 6] }, { "name": "Sword", "mesh": 0 }, { "name": "Sword", "mesh": 0 },
        { "name": "Finger" },
    ]);
    std::fs::write(folder.path().join("a.glb"), gltf.glb()).unwrap();
    let mut scene = Scene::from_toml("[[character]]\nmodel = 'a.glb'\nhide = 'arm'", folder.path()).unwrap();
    let rows = |scene: &Scene| {
        Vec::from_iter(scene.nodes(0).into_iter().map(|it| {
            format!(
                "{}{}{}{}",
                " ".repeat(it.depth),
                it.key,
                "-".repeat(it.is_hidden.into()),
                "*".repeat(it.is_outlined.into())
            )
        }))
    };
    assert_eq!(rows(&scene), ["Rig", " Body", " Arm-", "  Hand-", "   4-", "   5-"]);

    scene.set_hidden_nodes(0, &["5".into()]).unwrap();
    scene.set_outlined_nodes(0, &["Hand".into()]).unwrap();
    assert!(scene.set_hidden_nodes(0, &["Axe".into()]).is_err() && scene.set_hidden_nodes(1, &[]).is_err());
    scene.save(folder.path().join("saved.toml")).unwrap();
    let saved = Scene::open(folder.path().join("saved.toml")).unwrap();
    assert_eq!(rows(&saved), ["Rig", " Body", " Hand*", "  4*", "  5-*"]);
}
