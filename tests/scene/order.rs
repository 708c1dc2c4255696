//! What is in front, where flat art is seen at an angle and where a 2D scene holds solids.

use ash_outline::{scene::Scene, standalone::Screenshot};
use glam::{Affine3A, Mat4, Vec3, Vec3Swizzles};

use crate::support::*;

const METHODS: [&str; 2] = ["distance", "stencil"];
const SIDES: [[f32; 2]; 4] = [[-14.0, 0.0], [14.0, 0.0], [0.0, -14.0], [0.0, 14.0]];
/// A part that is no sheet, which rules out sorting the whole view by planes.
const GLASS_BALL: &str =
    "[[character]]\nposition = [90, 0]\npart = [{ shape = 'sphere', blend = 'alpha' }]\n";

fn square(side: f32, [x, y]: [f32; 2], keys: &str) -> String {
    let pivot = side / 2.0;
    format!("{{ size = [{side}, {side}], pivot = [{pivot}, {pivot}], position = [{x}, {y}], {keys} }},")
}

/// A red body that hides a blue part on each side, under a green patch on each side.
fn rig(patch_keys: &str) -> String {
    let hidden = SIDES.map(|at| square(10.0, at.map(|along| along * 0.7), "tint = '#00f'")).concat();
    let patches = SIDES.map(|at| square(6.0, at, &format!("tint = '#0f0', {patch_keys}"))).concat();
    format!("part = [{hidden}{}{patches}]\n", square(40.0, [0.0; 2], "tint = '#f00'"))
}

fn color_at(scene: &Scene, picture: &Screenshot, point: Vec3) -> [u8; 4] {
    let pixel =
        (Mat4::from_cols_array_2d(&scene.view_projection(0.0)).project_point3(point).xy() + 1.0) * 32.0;
    picture.pixel(pixel.x as u32, pixel.y as u32)
}

#[track_caller]
fn assert_rig(scene: &Scene, placement: Affine3A, what: &str) {
    let picture = render(scene);
    for [x, y] in SIDES {
        let at = |share| color_at(scene, &picture, placement.transform_point3(Vec3::new(x, y, 0.0) * share));
        assert_eq!([at(0.55), at(1.0), at(1.54)], [RED, GREEN, WHITE], "{what}, toward {x}, {y}");
    }
}

#[test]
fn a_rig_keeps_its_order_from_any_side() {
    let folder = Folder::new();
    for position in ["[0.001, 0, 120]", "[-20, 0, 120]", "[50, 40, 100]", "[30, -30, -110]"] {
        for (method, projection) in METHODS.into_iter().zip(["perspective", "orthographic"]) {
            for other in ["", GLASS_BALL] {
                let camera = format!("[camera]\nposition = {position}\nprojection = '{projection}'\n");
                let line = format!("outline = {{ method = '{method}', width = 4 }}\n");
                let scene = folder.scene(&format!("{camera}[[character]]\n{line}{}{other}", rig("")));
                assert_rig(&scene, Affine3A::IDENTITY, &format!("{camera}{other}"));
            }
        }
    }
}

#[test]
fn parallel_parts_sort_by_their_planes() {
    let folder = Folder::new();
    for (eye, z, patch) in [(100, 0.01, GREEN), (100, -0.01, RED), (-100, 0.01, RED), (-100, -0.01, GREEN)] {
        let parts = rig(&format!("z = {z}"));
        let scene = folder.scene(&format!("[camera]\nposition = [50, 40, {eye}]\n[[character]]\n{parts}"));
        let picture = render(&scene);
        assert_eq!(SIDES.map(|[x, y]| color_at(&scene, &picture, Vec3::new(x, y, 0.0))), [patch; 4]);
    }
}

#[test]
fn a_rig_turned_to_face_a_slanting_camera_keeps_its_order() {
    let folder = Folder::new();
    for degrees in [17.0_f32, 40.0, 133.0, 180.0] {
        let place = Vec3::new(310.0, 20.0, -170.0);
        let placement = Affine3A::from_translation(place) * Affine3A::from_rotation_y(degrees.to_radians());
        let camera = format!(
            "[camera]\nposition = {}\ntarget = {place}\n",
            placement.transform_point3(Vec3::Z * 120.0)
        );
        let character =
            format!("[[character]]\nposition = {place}\nrotation = [0, {degrees}, 0]\noutline = true\n");
        assert_rig(&folder.scene(&format!("{camera}{character}{}", rig(""))), placement, &camera);
    }
}

#[test]
fn a_blended_backdrop_seen_at_an_angle_stays_behind_what_shares_its_plane() {
    let sprite = |side, at, tint| format!("[[character]]\npart = [{}]\n", square(side, at, tint));
    let (backdrop, others) =
        (sprite(60.0, [0.0; 2], "tint = '#f00'"), SIDES.map(|at| sprite(6.0, at, "tint = '#0f0'")));
    let scene =
        Folder::new().scene(&format!("[camera]\nposition = [30, 20, 110]\n{backdrop}{}", others.concat()));
    let picture = render(&scene);
    assert_eq!(SIDES.map(|[x, y]| color_at(&scene, &picture, Vec3::new(x, y, 0.0))), [GREEN; 4]);
}

#[test]
fn parts_of_one_character_that_lie_far_apart_sort_each_by_itself() {
    let trees = [-200.0, 0.0].map(|x| square(8.0, [x, 0.0], "tint = '#0f0'")).concat();
    let ball =
        "{ shape = 'sphere', size = [12, 12], position = [-10, 0, -10], blend = 'alpha', tint = '#f00' }";
    let text = format!(
        "[camera]\nposition = [60, 0, 60]\n[[character]]\npart = [{trees}]\n[[character]]\npart = [{ball}]"
    );
    assert_eq!(render(&Folder::new().scene(&text)).pixel(32, 32), GREEN);
}

fn flat(z: f32, keys: &str) -> String {
    format!("[[character]]\nz = {z}\npart = [{{ {keys} }}]\n")
}

#[test]
fn case_27_holds_for_a_solid_in_a_2d_scene() {
    let folder = Folder::new();
    let solids = [
        "model = 'art/solid.gltf'\nposition = [20, 48]\nscale = 32\nrotation = [10, 30, 0]\nlit = false",
        "position = [32, 32]\npart = [{ shape = 'sphere', size = [32, 32], tint = '#f00', lit = false }]",
    ];
    for (method, solid) in METHODS.into_iter().flat_map(|method| solids.map(|solid| (method, solid))) {
        let solid =
            |z: f32| format!("[[character]]\nz = {z}\noutline = {{ method = '{method}' }}\n{solid}\n");
        let alone = render(&folder.scene(&format!("background = '#00f'\n{}", solid(0.0))));
        assert!([RED, WHITE].iter().all(|color| alone.pixels().contains(color)));
        for (z, blend) in [(0.0, "alpha"), (0.0, "opaque"), (-1000.0, "opaque"), (1000.0, "alpha")] {
            let backdrop = flat(z, &format!("size = [64, 64], tint = '#00f', blend = '{blend}'"));
            let banner =
                flat(z, &format!("size = [64, 4], position = [0, 32], tint = '#0f0', blend = '{blend}'"));
            let picture = render(&folder.scene(&format!("{backdrop}{}{banner}", solid(z))));
            for (x, y) in (0..64 * 64).map(|index| (index % 64, index / 64)) {
                let expected = if (32..36).contains(&y) { GREEN } else { alone.pixel(x, y) };
                assert_eq!(picture.pixel(x, y), expected, "{method}, {blend} at z = {z}: {x}, {y}");
            }
        }
    }
}

#[test]
fn solids_in_a_2d_scene_sort_by_z_and_keep_their_own_depth() {
    let ball = |size, z, tint| {
        format!("{{ shape = 'sphere', size = [{size}, {size}], z = {z}, tint = '{tint}', lit = false }}")
    };
    let small = format!(
        "[[character]]\nposition = [32, 32]\nz = -0.01\npart = [{}, {}]\n",
        ball(8, -9, "#0f0"),
        ball(20, 0, "#00f")
    );
    let large = format!(
        "[[character]]\nposition = [32, 32]\ninstances = {{ count = 300, area = [1, 1] }}\npart = [{}]\n",
        ball(50, 0, "#f00")
    );
    let picture = render(&Folder::new().scene(&format!("{small}{large}")));
    assert_eq!([32, 39, 50].map(|x| picture.pixel(x, 32)), [GREEN, BLUE, RED]);
}

#[test]
fn a_rig_that_turns_over_in_a_2d_scene_keeps_its_order_and_its_line() {
    let (folder, backdrop) = (Folder::new(), flat(0.0, "size = [64, 64], tint = '#00f'"));
    for (method, degrees) in
        METHODS.into_iter().flat_map(|method| [1.0_f32, 40.0, 180.0].map(|turn| (method, turn)))
    {
        let character = format!(
            "[[character]]\nposition = [32, 32]\nrotation = [0, {degrees}, 0]\noutline.method = '{method}'\n"
        );
        let placement = Affine3A::from_translation(Vec3::new(32.0, 32.0, 0.0))
            * Affine3A::from_rotation_y(degrees.to_radians());
        assert_rig(&folder.scene(&format!("{backdrop}{character}{}", rig(""))), placement, &character);
    }
}

#[test]
fn a_solid_in_a_2d_scene_moves_no_part_away_from_a_lamp() {
    let lamp = "[[light]]\ntype = 'point'\nposition = [48, 48]\nrange = 14\n";
    let wall = format!("{lamp}{}", flat(0.0, "size = [64, 64], lit = true"));
    let folder = Folder::new();
    let [bare, with_solid] = ["", "[[character]]\npart = [{ shape = 'box', size = [9, 9, 500] }]"]
        .map(|solid| render(&folder.scene(&format!("{wall}{solid}"))).pixel(50, 50));
    assert!(bare == with_solid && bare != BLACK);
}
