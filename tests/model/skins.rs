//! Lines round meshes that joints and morph targets move.

use glam::{Mat4, Quat, Vec2, Vec3, vec3};
use serde_json::{Value, json};

use crate::{
    builder::{Gltf, SQUARE},
    reference::Sheet,
    studio::*,
};

/// Binds every vertex wholly to one joint of skin 0.
fn show_on_joint(gltf: &mut Gltf, mut primitive: Value, vertices: usize, joint: u8) {
    primitive["attributes"]["JOINTS_0"] = gltf.accessor(&vec![[joint, 0, 0, 0]; vertices]).into();
    primitive["attributes"]["WEIGHTS_0"] = gltf.accessor(&vec![[1.0_f32, 0.0, 0.0, 0.0]; vertices]).into();
    primitive["material"] = 0.into();
    gltf.show(primitive, json!({ "skin": 0 }));
}

/// Node 0 stands still, and node 1 turns about z by one radian a second.
fn two_joints(inverse_binds: [Mat4; 2], shoulder: Vec3) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.push("nodes", json!({ "children": [1] }));
    gltf.push("nodes", json!({ "translation": shoulder.to_array() }));
    let inverse_binds = gltf.accessor(&inverse_binds.map(|matrix| matrix.to_cols_array()));
    gltf.push("skins", json!({ "joints": [0, 1], "inverseBindMatrices": inverse_binds }));
    let keys = [0.0, 3.0].map(|angle| Quat::from_rotation_z(angle).to_array());
    gltf.animate((1, "rotation"), "LINEAR", &[0.0, 3.0], &keys);
    gltf
}

fn swung(shoulder: Vec3, seconds: f32) -> Mat4 {
    Mat4::from_translation(shoulder) * Mat4::from_rotation_z(seconds)
}

#[test]
fn each_copy_is_ringed_in_its_own_pose_however_far_its_arm_swings() {
    let (body, arm) =
        (placed([1.0, 2.0, 1.0], [0.0; 3], [0.0; 3]), placed([0.7, 2.4, 0.7], [0.0; 3], [0.0, -1.2, 0.0]));
    let shoulder = vec3(0.2, 0.7, 0.0);
    let mut gltf = two_joints([body, arm], shoulder);
    gltf.push("materials", paint(ART));
    for joint in 0..2 {
        let cube = gltf.cube();
        show_on_joint(&mut gltf, cube, 36, joint);
    }
    let studio = Studio::new();
    let figure = studio.character("figure", &gltf);
    let (mut characters, mut sheets) = (Vec::new(), Vec::new());
    // The first one's body is out of the picture, and only its arm reaches in.
    for (position, seconds) in
        [(vec3(-6.4, 1.2, 0.0), 1.6), (vec3(-1.6, -1.5, 0.0), 0.0), (vec3(1.8, -0.5, -1.0), 2.3)]
    {
        characters.push(format!("{figure}position = {position}\ntime_offset = {seconds}\n"));
        let boxes = [body, swung(shoulder, seconds) * arm].map(|it| Mat4::from_translation(position) * it);
        sheets.extend(boxes.into_iter().flat_map(Sheet::cube));
    }
    studio.assert_ringed("copies", &characters, &sheets);
}

#[test]
fn a_mirrored_skeleton_shows_its_front_faces() {
    let size = placed([3.0, 2.0, 1.0], [0.0; 3], [1.0, 0.0, 0.0]);
    let mut gltf = two_joints([size; 2], Vec3::ZERO);
    gltf.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    gltf.push("materials", paint(ART));
    let square = gltf.square();
    show_on_joint(&mut gltf, square, 4, 0);
    let studio = Studio::new();
    let mirrored = Sheet::square(Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * size);
    studio.assert_ringed("mirrored skeleton", &[studio.character("sheet", &gltf)], &[mirrored]);
}

#[test]
fn a_morphed_mesh_is_ringed_where_it_is_now() {
    let mut gltf = painted(Gltf::square, Mat4::IDENTITY, ART);
    let offsets = gltf.accessor(&SQUARE.map(|[x, y, _]| [x * 4.0 + 4.0, y * 6.0, 0.0]));
    gltf.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": offsets }]);
    gltf.animate((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    let studio = Studio::new();
    let halfway = format!("{}time_offset = 0.5\n", studio.character("sheet", &gltf));
    studio.assert_ringed(
        "morph",
        &[halfway],
        &[Sheet::square(placed([3.0, 4.0, 1.0], [0.0; 3], [2.0, 0.0, 0.0]))],
    );
}

/// The atlas has three cells of 96 texels: a disc that touches its sides, a block that fills them, and a
/// magenta neighbour. Two clear texels part each from the next.
fn atlas_texel(x: u32, y: u32) -> [u8; 4] {
    match (x / 98, x % 98) {
        (_, 96..) => art_texel(-1.0),
        (0, _) => art_texel(48.0 - (Vec2::new(x as f32, y as f32) - 47.5).length()),
        (1, _) => art_texel(1.0),
        _ => [255, 0, 255, 255],
    }
}

/// A grid over the unit square, which shows one cell of the atlas.
struct Grid {
    points: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
}

impl Grid {
    const SIDE: u16 = 5;

    fn new() -> Self {
        let side = Self::SIDE;
        let point =
            |index: u16| Vec2::new((index % side).into(), (index / side).into()) / f32::from(side - 1) - 0.5;
        let corners = (0..side * (side - 1)).filter(|index| index % side != side - 1);
        Self {
            points: (0..side * side).map(|index| point(index).extend(0.0)).collect(),
            triangles: corners
                .flat_map(|at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]])
                .collect(),
        }
    }

    fn primitive(&self, gltf: &mut Gltf, cell: f32, transform: Mat4) -> Value {
        let positions: Vec<_> =
            self.points.iter().map(|&point| transform.transform_point3(point).to_array()).collect();
        let uv = |point: &Vec3| [(cell * 98.0 + (point.x + 0.5) * 96.0) / 292.0, 0.5 - point.y];
        let uvs: Vec<_> = self.points.iter().map(uv).collect();
        json!({
            "attributes": { "POSITION": gltf.accessor(&positions), "TEXCOORD_0": gltf.accessor(&uvs) },
            "indices": gltf.accessor::<u16, 1>(self.triangles.as_flattened().as_chunks().0),
            "material": 0,
        })
    }
}

#[test]
fn a_cut_out_figure_with_no_margin_has_one_whole_ring_and_never_shows_its_atlas_neighbour() {
    let (grid, elbow) = (Grid::new(), vec3(1.2, -0.6, 0.0));
    let body = placed([4.4, 4.4, 1.0], [0.0; 3], [-1.8, 0.0, 0.0]);
    let limb = placed([5.0, 1.4, 1.0], [0.0; 3], [1.2, -0.6, 0.002]);
    let mut gltf = two_joints([Mat4::IDENTITY, Mat4::from_translation(-elbow)], elbow);
    let mut material = decal(gltf.texture([292, 96], atlas_texel), "BLEND");
    material["doubleSided"] = true.into();
    gltf.push("materials", material);
    let primitive = grid.primitive(&mut gltf, 0.0, body);
    show_on_joint(&mut gltf, primitive, grid.points.len(), 0);

    // The limb bends smoothly from the still joint to the turning one.
    let share = |point: Vec3| (point.x * 2.0 + 0.5).clamp(0.0, 1.0);
    let weights: Vec<_> =
        grid.points.iter().map(|&point| [1.0 - share(point), share(point), 0.0, 0.0]).collect();
    let mut primitive = grid.primitive(&mut gltf, 1.0, limb);
    primitive["attributes"]["JOINTS_0"] = gltf.accessor(&vec![[0_u8, 1, 0, 0]; weights.len()]).into();
    primitive["attributes"]["WEIGHTS_0"] = gltf.accessor(&weights).into();
    gltf.show(primitive, json!({ "skin": 0 }));

    let studio = Studio::new();
    let figure = studio.character("figure", &gltf);
    for seconds in [0.0, 0.5, 1.1] {
        let bent = |index: u16| {
            let point = grid.points[usize::from(index)];
            let rest = limb.transform_point3(point);
            rest.lerp(swung(elbow, seconds).transform_point3(rest - elbow), share(point))
        };
        let mut sheets: Vec<Sheet> =
            grid.triangles.iter().map(|corners| Sheet::triangle(corners.map(bent))).collect();
        sheets.push(Sheet::new(body, |point| point.length() <= 0.5));
        let posed = format!("{figure}time_offset = {seconds}\n");
        studio.assert_ringed(&format!("cut-out at {seconds}"), &[posed], &sheets);
    }
}
