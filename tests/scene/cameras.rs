//! Framing, cameras, and models in both spaces.

use ash_outline::scene::{LineMethod, Navigation, Scene};
use glam::{Mat4, Vec3};

use crate::support::*;

const SOLID: &str = "[[character]]\nname = 'solid'\nmodel = 'art/solid.gltf'\nlit = false";

fn clip(scene: &Scene, navigation: &Navigation, point: [f32; 3]) -> Vec3 {
    Mat4::from_cols_array_2d(&scene.view_projection_from(0.0, navigation)).project_point3(point.into())
}

#[test]
fn a_2d_scene_follows_its_fit_at_another_size() {
    let folder = Folder::new();
    for (fit, expected) in [
        ("none", [24, 28, 40, 36]),
        ("contain", [112, 56, 144, 72]),
        ("cover", [96, 48, 160, 80]),
        ("frame", [26, 13, 230, 115]),
    ] {
        let mut scene = folder.scene(&format!(
            "fit = '{fit}'\ncharacter = [{{ position = [24, 28], part = [{{ size = [16, 8] }}] }}]"
        ));
        scene.set_size([256, 128]).unwrap();
        assert_eq!(drawn_box(&render(&scene)), expected, "{fit}");
    }
}

#[test]
fn a_bare_image_is_framed_on_nothing_whatever_its_line() {
    let folder = Folder::new();
    let mut scene = Scene::open(folder.path("art/quarters.png")).unwrap();
    scene.set_size([200, 100]).unwrap();
    let outlined = render(&scene);
    assert_eq!((drawn_box(&outlined), outlined.pixel(0, 0)[3]), ([56, 6, 144, 94], 0));
    assert_eq!([outlined.pixel(99, 20), outlined.pixel(100, 20)], [RED, GREEN], "pixel art stays crisp");
    scene.override_outlines(Some(LineMethod::None), Some(50.0), None).unwrap();
    assert_eq!(drawn_box(&render(&scene)), [60, 10, 140, 90]);
}

#[test]
fn the_frame_holds_the_whole_animation_in_the_middle_and_does_not_move() {
    let folder = Folder::new();
    for (camera, animation, size) in [
        ("", "slide", [300, 200]),
        ("", "rise", [300, 200]),
        ("", "slide", [100, 300]),
        ("", "none", [200, 200]),
        ("projection = 'orthographic'", "slide", [300, 200]),
    ] {
        let mut scene = folder.scene(&format!("[camera]\n{camera}\n{SOLID}\nloop = 'once'"));
        scene.set_size(size).unwrap();
        scene.set_animation(animation).unwrap();
        assert_eq!(scene.view_projection(0.0), scene.view_projection(0.7));
        let [a, b] = [0.0, 2.0].map(|seconds| drawn_box(&render_at(&scene, seconds)));
        let margins = [0, 1].map(|axis| {
            let (low, high) = (a[axis].min(b[axis]), size[axis] - a[axis + 2].max(b[axis + 2]));
            assert!(low.abs_diff(high) <= 4, "{camera} {animation} {size:?}: margins {low} and {high}");
            low.min(high) as f32 / size[axis] as f32
        });
        assert!((0.09..0.12).contains(&margins[0].min(margins[1])), "{camera} {animation}: {margins:?}");
    }
}

#[test]
fn an_orbit_keeps_everything_in_the_frame() {
    let scene = Folder::new()
        .scene("[camera]\norbit = 45\n[[character]]\npart = [{ shape = 'box', size = [5, 1, 1] }]");
    let boxes = [0.0, 1.0, 2.0, 3.0].map(|seconds| drawn_box(&render_at(&scene, seconds)));
    assert!(
        boxes.as_flattened().iter().all(|side| (5..=59).contains(side)) && boxes[0] != boxes[1],
        "{boxes:?}"
    );
    assert_eq!(scene.duration(), 8.0);
}

#[test]
fn an_image_stands_upright_in_3d_and_a_flat_scene_is_seen_from_the_front() {
    let picture =
        render(&Folder::new().scene("[camera]\n[[character]]\npart = [{ image = 'art/quarters.png' }]"));
    assert_eq!(drawn_box(&picture), [6, 6, 58, 58]);
    assert_eq!([(16, 16), (48, 16), (16, 48)].map(|(x, y)| picture.pixel(x, y)), [RED, GREEN, BLUE]);
}

#[test]
fn a_model_stands_upright_in_2d_and_faces_the_viewer() {
    let picture = render(&Folder::new().scene(&format!("{SOLID}\nposition = [10, 50]\nscale = 40")));
    assert_eq!([(14, 20), (40, 46), (40, 20)].map(|(x, y)| picture.pixel(x, y)), [RED, RED, BLACK]);
}

#[test]
fn a_stated_camera_projects_as_stated() {
    let folder = Folder::new();
    let camera =
        |keys: &str| folder.scene(&format!("[camera]\nposition = [0, 0, 10]\nnear = 1\nfar = 21\n{keys}"));
    let still = Navigation::default();
    let perspective = clip(&camera("fov = 90"), &still, [5.0, 10.0, 0.0]);
    assert!(perspective.abs_diff_eq(Vec3::new(0.5, -1.0, 0.945), 1e-4), "{perspective}");
    let orthographic = clip(&camera("height = 8\nup = [1, 0, 0]"), &still, [2.0, 0.0, -1.0]);
    assert!(orthographic.abs_diff_eq(Vec3::new(0.0, -0.5, 0.5), 1e-4), "{orthographic}");
    let from_above = folder.scene("[camera]\nposition = [0, 10, 0]\nheight = 2");
    assert!(clip(&from_above, &still, [1.0, 0.0, -1.0]).truncate().abs_diff_eq([1.0, -1.0].into(), 1e-4));
}

#[test]
fn a_models_own_camera_is_used() {
    let folder = Folder::new();
    let picture =
        render(&folder.scene(&format!("[camera]\nfrom = 'solid'\nname = 'plan'\n{SOLID}\nscale = 3")));
    let [left, top, right, bottom] = drawn_box(&picture);
    assert!(
        (left, bottom) == (16, 32) && top.abs_diff(16) <= 1 && right.abs_diff(32) <= 1,
        "{left} {top} {right} {bottom}"
    );
    let bare = Scene::open(folder.path("art/solid.gltf")).unwrap();
    let top = clip(&bare, &Navigation::default(), [0.0, 5.0 * 0.5_f32.tan(), 0.0]);
    assert!(top.truncate().abs_diff_eq([0.0, -1.0].into(), 1e-4), "{top}");
}

#[test]
fn navigation_pans_zooms_and_orbits() {
    let folder = Folder::new();
    let mut navigation = Navigation::default();
    (navigation.pan, navigation.zoom, navigation.orbit) = ([16.0, 0.0], 2.0, [90.0, 0.0]);
    assert_eq!(clip(&folder.scene(""), &navigation, [32.0, 40.0, 0.0]).truncate(), [0.5, 0.5].into());
    let scene = folder.scene("[camera]\nposition = [0, 0, 10]\nheight = 8");
    assert!((clip(&scene, &navigation, [0.0, 0.0, -1.0]).x - 1.0).abs() < 1e-4);
    navigation.orbit = [0.0, 90.0];
    assert!((clip(&scene, &navigation, [0.0, 0.0, -1.0]).y + 0.5).abs() < 1e-4);
}

#[test]
fn the_studio_light_shades_each_side_of_a_box_differently() {
    let part = "part = [{ shape = 'box', double_sided = false }]";
    let picture = render(&Folder::new().scene(&format!("[camera]\n[[character]]\n{part}")));
    let [top, front, side] = [(32, 11), (20, 36), (46, 36)].map(|(x, y)| picture.pixel(x, y)[1]);
    assert!(side > 120 && side + 15 < front && front + 10 < top, "{top} {front} {side}");
}

#[test]
fn a_bare_avatar_of_either_version_shows_its_face() {
    let folder = Folder::new();
    let solid = std::fs::read_to_string(folder.path("art/solid.gltf")).unwrap();
    let [new, old] = [("VRMC_vrm", [0, 0, 0, 1]), ("VRM", [0, 1, 0, 0])].map(|(version, turn)| {
        let mut gltf: serde_json::Value = serde_json::from_str(&solid).unwrap();
        gltf["extensions"][version] = serde_json::json!({});
        gltf["nodes"][0]["rotation"] = turn.into();
        (gltf["scenes"][0]["nodes"], gltf["animations"]) = ([0].into(), serde_json::json!([]));
        let mut scene = Scene::open(folder.write("art/avatar.vrm", gltf.to_string())).unwrap();
        scene.set_size([64, 64]).unwrap();
        render(&scene)
    });
    assert_same(&new, &old, "0.x, which is built facing the other way");
}
