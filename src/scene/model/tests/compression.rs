//! Draco and meshopt, as their makers' encoders write them.
//!
//! `packed/plain.glb` is a skinned, swaying cape. Draco 1.5's encoder made the two Draco files from it, and
//! gltfpack 1.3 the others, with `-cc` and with `-cz -vpf`.

use serde_json::json;

use super::*;
use crate::Vertex;

const PLAIN: &[u8] = include_bytes!("packed/plain.glb");
pub const DRACO: &[u8] = include_bytes!("packed/draco.glb");
pub const MESHOPT: &[u8] = include_bytes!("packed/meshopt-khr.glb");
pub const PACKED: [&[u8]; 4] =
    [DRACO, include_bytes!("packed/draco-sequential.glb"), include_bytes!("packed/meshopt-ext.glb"), MESHOPT];

pub fn opened(file: &[u8]) -> Gltf {
    let length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    Gltf { json: serde_json::from_slice(&file[20..][..length]).unwrap(), buffer: file[28 + length..].into() }
}

/// Each triangle's corners in a pose, each with its colour and its normal.
fn triangles(model: &Model, seconds: f32) -> Vec<[[Vec3; 3]; 3]> {
    let primitive = &model.primitives[0];
    let corner = |(&index, position): (&u32, Vec3)| {
        let words: [u32; size_of::<Vertex>() / 4] = bytemuck::cast(primitive.vertices[index as usize]);
        let [red, green, blue, _] = bytemuck::cast::<_, [u16; 4]>([words[5], words[6]]).map(f32::from);
        let normal = [22, 12, 2].map(|shift| ((words[7] << shift) as i32 >> 22) as f32);
        [position, Vec3::new(red, green, blue) / 65535.0, Vec3::from(normal) / 511.0]
    };
    let corners: Vec<_> = primitive.indices.iter().zip(corners(model, seconds)).map(corner).collect();
    corners.as_chunks().0.into()
}

#[test]
fn a_compressed_model_has_the_triangles_of_its_original() {
    let plain = load_among(&[("a.glb", PLAIN)]).unwrap();
    for (index, file) in PACKED.into_iter().enumerate() {
        let model = load_among(&[("a.glb", file)]).unwrap();
        assert!(model.warnings().is_empty());
        for seconds in [0.0, 0.2] {
            let (found, wanted) = (triangles(&model, seconds), triangles(&plain, seconds));
            assert_eq!((found.len(), wanted.len()), (24, 24));
            // An encoder may reorder triangles and start each at any corner. Its coarsest numbers have 8 bits.
            let is_same = |a: &[[Vec3; 3]; 3], b: &[[Vec3; 3]; 3], turn: usize| {
                (0..3).all(|at| (0..3).all(|it| a[at][it].abs_diff_eq(b[(at + turn) % 3][it], 0.012)))
            };
            for triangle in &wanted {
                let is_there = found.iter().any(|other| (0..3).any(|turn| is_same(triangle, other, turn)));
                assert!(is_there, "file {index} at {seconds} s lacks {triangle:?}");
            }
        }
    }
}

#[test]
fn a_stand_in_buffers_file_need_not_be_there() {
    let mut gltf = opened(MESHOPT);
    gltf.json["buffers"][1]["uri"] = "absent.bin".into();
    assert_eq!(load(&gltf).draws.len(), 1);
}

#[test]
fn bad_compressed_data_is_named() {
    let draco = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    let meshopt = "/bufferViews/0/extensions/KHR_meshopt_compression";
    let cases = [
        (DRACO, format!("{draco}/bufferView"), json!(99), "primitives[0]: bufferView is 99, which is out of"),
        (
            DRACO,
            format!("{draco}/attributes/NORMAL"),
            json!(9),
            "NORMAL is attribute 9, which its Draco data",
        ),
        (
            MESHOPT,
            format!("{meshopt}/mode"),
            json!("FOLD"),
            "bufferViews[0]: extensions.KHR_meshopt_compression",
        ),
        (MESHOPT, format!("{meshopt}/count"), json!(1_u64 << 60), "has 1152921504606846976 elements"),
        (MESHOPT, format!("{meshopt}/byteLength"), json!(5), "bufferViews[0]: its meshopt data is damaged"),
    ];
    for (file, pointer, value, cause) in cases {
        let mut gltf = opened(file);
        *gltf.json.pointer_mut(&pointer).unwrap() = value;
        assert_refused(try_load(&gltf), cause);
    }
    let mut gltf = opened(DRACO);
    let view = gltf.json.pointer(&format!("{draco}/bufferView")).unwrap().as_u64().unwrap() as usize;
    gltf.json["bufferViews"][view]["byteLength"] = 40.into();
    assert_refused(try_load(&gltf), "meshes[0].primitives[0]: its Draco data cannot be decoded");
}

#[test]
fn too_much_is_refused_before_it_is_decompressed() {
    let mut gltf = opened(MESHOPT);
    let view = &mut gltf.json["bufferViews"][0];
    view["byteLength"] = (1_u64 << 31).into();
    let packed = &mut view["extensions"]["KHR_meshopt_compression"];
    (packed["count"], packed["byteStride"]) = ((1 << 29).into(), 4.into());
    assert_refused(
        try_load(&gltf),
        "the size of all decompressed data in bytes is 2147483648, and the limit",
    );
}
