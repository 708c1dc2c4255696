//! Saving a scene with its camera where the view has been moved to.

use ash_outline::{
    DrawList,
    scene::{Navigation, Scene},
    standalone::Settings,
};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::support::*;

const SOLID: &str = "[[character]]\nname = 'solid'\nmodel = 'art/solid.gltf'";
const SECONDS: f32 = 0.7;

fn moved(pan: [f32; 2], zoom: f32, orbit: [f32; 2]) -> Navigation {
    let mut navigation = Navigation::default();
    (navigation.pan, navigation.zoom, navigation.orbit) = (pan, zoom, orbit);
    navigation
}

/// Where the solid's corners are, in pixels from the middle.
fn corners(scene: &Scene, navigation: &Navigation) -> [Vec2; 4] {
    let camera = Mat4::from_cols_array_2d(&scene.view_projection_from(SECONDS, navigation));
    [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| camera.project_point3(corner).xy() * 32.0)
}

#[test]
fn every_kind_of_camera_is_saved_where_the_view_is() {
    let folder = Folder::new();
    for camera in [
        "",
        "position = [2, 3, 8]\ntarget = [0.5, 0.5, 0]\nfov = 20",
        "position = [0, 4, 8]\nheight = 3",
        "position = [0, 1, 8]\norbit = 40",
        "keyframes = [{ time = 0, position = [0, 0, 9] }, { time = 2, position = [9, 2, 0] }]",
        "from = 'solid'\nname = 'near'",
        "from = 'solid'\nname = 'plan'",
    ] {
        let scene = folder.scene(&format!("[camera] # kept\n{camera}\n{SOLID}"));
        // A pan is exact only at the target's distance. The second orbit goes over the top.
        for (navigation, pixels) in [
            (moved([0.0; 2], 1.5, [50.0, 20.0]), 0.01),
            (moved([0.0; 2], 0.5, [-130.0, 89.0]), 0.01),
            (moved([4.0, -3.0], 1.0, [0.0; 2]), 1.5),
        ] {
            scene.save_from(folder.path("moved.toml"), SECONDS, &navigation).unwrap();
            let saved = Scene::open(folder.path("moved.toml")).unwrap();
            let (wanted, found) = (corners(&scene, &navigation), corners(&saved, &Navigation::default()));
            let is_same = wanted.iter().zip(found).all(|(wanted, found)| wanted.distance(found) <= pixels);
            assert!(is_same, "{camera}\n{navigation:?}\n{wanted:?}\n{found:?}");
            assert_eq!(saved.warnings(), scene.warnings());
            assert!(std::fs::read_to_string(folder.path("moved.toml")).unwrap().contains("# kept"));
        }
    }
}

#[test]
fn a_bare_model_gets_a_camera_of_its_own() {
    let (folder, navigation) = (Folder::new(), moved([0.0; 2], 2.0, [90.0, 0.0]));
    let scene = Scene::open(folder.path("art/solid.gltf")).unwrap();
    scene.save_from(folder.path("moved.toml"), SECONDS, &navigation).unwrap();
    let found = corners(&Scene::open(folder.path("moved.toml")).unwrap(), &Navigation::default());
    assert!(
        corners(&scene, &navigation).iter().zip(found).all(|(wanted, found)| wanted.distance(found) < 0.01)
    );
}

#[test]
fn a_view_that_no_file_can_hold_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    let (flat, solid) = (folder.parts("{ size = [8, 8] }"), folder.scene(&format!("[camera]\n{SOLID}")));
    for (scene, navigation, cause) in [
        (&flat, moved([1.0; 2], 1.0, [0.0; 2]), "a 2D scene has none"),
        (&solid, moved([f32::NAN; 2], 1.0, [0.0; 2]), "past what a scene file holds"),
        (&solid, moved([0.0; 2], 0.0, [0.0; 2]), "past what a scene file holds"),
    ] {
        let error = scene.save_from(folder.path("moved.toml"), 0.0, &navigation).unwrap_err().to_string();
        assert!(error.contains("moved.toml") && error.contains(cause), "{error}");
        assert!(!folder.path("moved.toml").exists());
    }
}

#[test]
fn a_saved_orbit_reopens_lit_as_it_was() {
    let (folder, navigation) = (Folder::new(), moved([0.0; 2], 1.0, [140.0, 15.0]));
    let scene = folder.scene("[camera]\n[[character]]\npart = [{ shape = 'sphere' }]");
    let (mut settings, mut list) = (Settings::new(scene.size()), DrawList::new());
    (settings.background, settings.view_projection) =
        (scene.background(), Some(scene.view_projection_from(0.0, &navigation)));
    let seen = staged(&scene, |stage, offscreen| {
        stage.pose_from(&scene, 0.0, &navigation, &mut list).unwrap();
        offscreen.render(&settings, &list).unwrap()
    });
    scene.save_from(folder.path("moved.toml"), 0.0, &navigation).unwrap();
    let reopened = render(&Scene::open(folder.path("moved.toml")).unwrap());
    for (x, y) in [(32, 32), (20, 20), (44, 40)] {
        let [before, after] = [&seen, &reopened].map(|picture| picture.pixel(x, y)[0]);
        assert!(before.abs_diff(after) <= 1 && before > 100, "{before} and {after} at {x}, {y}");
    }
}
