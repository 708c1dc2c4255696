//! Accessors, topologies, node trees and skins.

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::json;

use super::{builder::*, *};
use crate::Vertex;

fn of_positions(mut gltf: Gltf, positions: usize, mode: u32) -> Model {
    gltf.show(json!({ "attributes": { "POSITION": positions }, "mode": mode }), json!({}));
    load(&gltf)
}

#[test]
fn strips_and_fans_keep_one_winding() {
    let zigzag = [[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [2.0, 1.0]];
    let fan = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0]];
    for (mode, points) in [(5, zigzag), (6, fan)] {
        let mut gltf = Gltf::new();
        let positions = gltf.accessor(&points.map(|[x, y]| [x, y, 0.0_f32]));
        let corners = corners(&of_positions(gltf, positions, mode), 0.0);
        let normals: Vec<Vec3> = corners.chunks(3).map(|it| (it[1] - it[0]).cross(it[2] - it[0])).collect();
        assert_near(&normals, &[Vec3::Z; 3]);
    }
}

#[test]
fn points_and_lines_are_skipped_with_a_warning() {
    let mut gltf = triangle();
    for mode in 0..4 {
        gltf.show(json!({ "attributes": { "POSITION": 0 }, "mode": mode }), json!({}));
    }
    let model = load(&gltf);
    assert_near(&corners(&model, 0.0), &Vec3::AXES);
    let expected = [
        "skipped meshes[1].primitives[0], with points: only triangles are drawn",
        "skipped meshes[2].primitives[0] and 2 more, with lines: only triangles are drawn",
    ];
    assert_eq!(model.warnings(), expected);
}

#[test]
fn quantised_positions_are_scaled_only_if_normalised() {
    fn first<T: Component>(element: [T; 4], normalized: bool) -> Vec3 {
        let mut gltf = Gltf::new();
        gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        let positions = gltf.accessor(&[element; 3]);
        gltf.json["bufferViews"][0]["byteStride"] = size_of_val(&element).into();
        gltf.json["accessors"][0]["type"] = "VEC3".into();
        gltf.json["accessors"][0]["normalized"] = normalized.into();
        corners(&of_positions(gltf, positions, 4), 0.0)[2]
    }
    let normalised = [
        first([-128_i8, 127, 0, 9], true),
        first([-32768_i16, 32767, 0, 9], true),
        first([51_u8, 255, 0, 9], true),
        first([13107_u16, 65535, 0, 9], true),
    ];
    let (signed, unsigned) = (vec3(-1.0, 1.0, 0.0), vec3(0.2, 1.0, 0.0));
    assert_near(&normalised, &[signed, signed, unsigned, unsigned]);
    let whole = [first([-128_i8, 5, 0, 9], false), first([40000_u16, 5, 0, 9], false)];
    assert_near(&whole, &[vec3(-128.0, 5.0, 0.0), vec3(40000.0, 5.0, 0.0)]);
}

#[test]
fn any_layout_of_an_accessor_reads_the_same() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut point = || [(); 3].map(|()| random.f32() - 0.5);
        let (dense, others): (Vec<_>, Vec<_>) = (0..12).map(|_| (point(), point())).unzip();
        let (skip, gap, has_view) = (random.usize(0..5), random.usize(0..5), random.bool());
        let places: Vec<u16> = (0..12).filter(|_| random.bool()).collect();
        let indices: Vec<[u8; 1]> = (0..9).map(|_| [random.u8(0..12)]).collect();

        let mut gltf = Gltf::new();
        let mut floats = vec![f32::NAN; skip];
        dense.iter().for_each(|point| floats.extend(point.iter().chain(&vec![f32::NAN; gap])));
        let view = gltf.view(bytemuck::cast_slice(&floats[..floats.len() - gap]));
        gltf.json["bufferViews"][view]["byteStride"] = (12 + 4 * gap).into();
        let sparse = json!({
            "count": places.len(),
            "indices": { "bufferView": gltf.view(bytemuck::cast_slice(&places)), "componentType": 5123 },
            "values": { "bufferView": gltf.view(bytemuck::cast_slice(&others)) },
        });
        let mut accessor = json!({ "componentType": 5126, "count": 12, "type": "VEC3", "sparse": sparse });
        if has_view {
            (accessor["bufferView"], accessor["byteOffset"]) = (view.into(), (4 * skip).into());
        }
        let attributes = json!({ "POSITION": gltf.push("accessors", accessor) });
        let primitive = json!({ "attributes": attributes, "indices": gltf.accessor(&indices) });
        gltf.show(primitive, json!({}));

        let expected = indices.iter().map(|&[index]| match places.binary_search(&index.into()) {
            Ok(place) => others[place].into(),
            Err(_) if has_view => dense[usize::from(index)].into(),
            Err(_) => Vec3::ZERO,
        });
        assert_eq!(corners(&load(&gltf), 0.0), expected.collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_uses() {
    let mut gltf = Gltf::new();
    let mut square = gltf.square();
    square["indices"] = gltf.accessor(&[[3_u32], [0], [2]]).into();
    gltf.show(square, json!({}));
    let model = load(&gltf);
    assert_eq!(model.primitives[0].vertices.len(), 3);
    assert_near(&corners(&model, 0.0), &[3, 0, 2].map(|index| SQUARE[index].into()));
}

#[test]
fn transforms_compose_down_a_tree_in_any_order_of_nodes() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut numbers: Vec<usize> = (0..6).collect();
        random.shuffle(&mut numbers);
        let (mut gltf, mut whole) = (triangle(), Mat4::IDENTITY);
        gltf.json["nodes"] = json!([{}, {}, {}, {}, {}, {}]);
        for (depth, &number) in numbers.iter().enumerate() {
            let [scale, turn, shift] =
                [(); 3].map(|()| Vec3::from([(); 3].map(|()| random.f32() * 4.0 - 2.0)));
            let rotation = Quat::from_scaled_axis(turn);
            let local = Mat4::from_translation(shift) * Mat4::from_quat(rotation) * Mat4::from_scale(scale);
            let mut node = if random.bool() {
                json!({ "matrix": local.to_cols_array() })
            } else {
                json!({ "translation": shift.to_array(), "rotation": rotation.to_array(), "scale": scale.to_array() })
            };
            match numbers.get(depth + 1) {
                Some(child) => node["children"] = json!([child]),
                None => node["mesh"] = 0.into(),
            }
            gltf.json["nodes"][number] = node;
            whole *= local;
        }
        assert_near(&corners(&load(&gltf), 0.0), &Vec3::AXES.map(|axis| whole.transform_point3(axis)));
    }
}

#[test]
fn only_the_default_scene_shows_and_in_its_own_order() {
    let mut gltf = triangle();
    for x in [1, 2] {
        gltf.push("nodes", json!({ "mesh": 0, "translation": [x, 0, 0] }));
    }
    (gltf.json["scenes"], gltf.json["scene"]) = (json!([{}, { "nodes": [2, 0] }]), 1.into());
    let places: Vec<f32> = parts(&load(&gltf)).iter().map(|part| part.transform[3][0]).collect();
    assert_eq!(places, [2.0, 0.0]);
    gltf.json["scene"] = 0.into();
    assert_eq!(load(&gltf).warnings(), ["its scene has no triangles to draw"]);
}

/// The triangle on joints that move it by 0, 1, 2... along x, with sets of (joints, weights).
fn skinned(sets: &[([u8; 4], [f32; 4])]) -> Gltf {
    let mut gltf = triangle();
    for (set, &(joints, weights)) in sets.iter().enumerate() {
        let (joints, weights) = (gltf.accessor(&[joints; 3]), gltf.accessor(&[weights; 3]));
        let attributes = &mut gltf.json["meshes"][0]["primitives"][0]["attributes"];
        attributes[format!("JOINTS_{set}")] = joints.into();
        attributes[format!("WEIGHTS_{set}")] = weights.into();
    }
    let joints: Vec<usize> =
        (0..8).map(|x| gltf.push("nodes", json!({ "translation": [x, 0, 0] }))).collect();
    gltf.json["nodes"][0]["skin"] = gltf.push("skins", json!({ "joints": joints })).into();
    gltf
}

#[test]
fn joints_and_their_inverse_binds_place_a_skinned_mesh_and_its_node_does_not() {
    let mut gltf = skinned(&[([2, 4, 200, 0], [0.75, 0.25, 0.0, 0.0])]);
    gltf.json["nodes"][0]["translation"] = json!([0, 100, 0]);
    let inverse_binds = gltf.accessor(&[Mat4::from_scale(Vec3::splat(2.0)).to_cols_array(); 8]);
    gltf.json["skins"][0]["inverseBindMatrices"] = inverse_binds.into();
    assert_near(&corners(&load(&gltf), 0.0), &Vec3::AXES.map(|axis| axis * 2.0 + Vec3::X * 2.5));
}

#[test]
fn the_four_heaviest_of_eight_joints_count() {
    let gltf = skinned(&[([0, 1, 2, 3], [0.01, 0.2, 0.01, 0.2]), ([4, 5, 6, 7], [0.01, 0.2, 0.01, 0.2])]);
    assert_near(&corners(&load(&gltf), 0.0), &Vec3::AXES.map(|axis| axis + Vec3::X * 4.0));
}

#[test]
fn a_vertex_with_no_weight_follows_its_first_joint() {
    let gltf = skinned(&[([3, 0, 0, 0], [0.0; 4])]);
    assert_near(&corners(&load(&gltf), 0.0), &Vec3::AXES.map(|axis| axis + Vec3::X * 3.0));
}

#[test]
fn a_mirrored_skeleton_mirrors_the_part_so_that_its_winding_turns() {
    let mut gltf = skinned(&[([0; 4], [1.0, 0.0, 0.0, 0.0])]);
    gltf.json["nodes"][1]["scale"] = json!([1, -1, 1]);
    let model = load(&gltf);
    assert_near(&corners(&model, 0.0), &[Vec3::X, -Vec3::Y, Vec3::Z]);
    assert!(Mat4::from_cols_array_2d(&parts(&model)[0].transform).determinant() < 0.0);
}

#[test]
fn meshes_on_one_skin_share_its_matrices() {
    let mut gltf = skinned(&[([0; 4], [1.0, 0.0, 0.0, 0.0])]);
    gltf.push("nodes", json!({ "mesh": 0, "skin": 0 }));
    let list = try_draw(&load(&gltf), 0.0).unwrap();
    assert_eq!((list.parts().len(), list.skins.len()), (2, 1));
}

#[test]
fn morph_targets_move_positions_and_normals_by_the_nodes_weights_or_else_the_meshs() {
    let mut gltf = triangle();
    let [x, y, z] = Vec3::AXES.map(|axis| gltf.accessor(&[axis.to_array(); 3]));
    let mesh = &mut gltf.json["meshes"][0];
    mesh["weights"] = json!([0.5, 2]);
    mesh["primitives"][0]["attributes"]["NORMAL"] = z.into();
    mesh["primitives"][0]["targets"] = json!([{ "POSITION": x }, { "POSITION": y, "NORMAL": x }]);
    let model = load(&gltf);
    let expected = Vertex::new([1.5, 2.0, 0.0], [0.0; 2]).with_normal([2.0, 0.0, 1.0]);
    assert_eq!(try_draw(&model, 0.0).unwrap().vertices[0], expected);
    gltf.json["nodes"][0]["weights"] = json!([0, 0]);
    assert!(matches!(parts(&load(&gltf))[0].geometry, Geometry::Mesh(_)));
}
