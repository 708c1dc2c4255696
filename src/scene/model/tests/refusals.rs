//! Each fault gets a message with its key and its cause.

use serde_json::{Value, json};

use super::*;

#[test]
fn a_bad_value_is_named() {
    let primitive = "/meshes/0/primitives/0";
    let cases = [
        ("/asset/version", json!("1.0"), "asset.version is \"1.0\": export the model again"),
        ("/asset", json!(3), "asset.version is missing"),
        ("/scene", json!(4), "scene is 4, which is out of range"),
        ("/nodes/0/mesh", json!(-1), "nodes[0].mesh: invalid type: integer `-1`"),
        ("/nodes/1/children/1", json!(9), "nodes[1].children[1] is 9, which is out of range"),
        ("/nodes/1/children/1", json!(1), "nodes[1] is its own ancestor: the nodes form a cycle"),
        ("/nodes/2", json!({ "children": [1] }), "the nodes form a cycle"),
        ("/nodes/2", json!({ "children": [3] }), "nodes[3] is a child of both nodes[1] and nodes[2]"),
        ("/nodes/1/rotation/3", json!(0), "nodes[1]: rotation is [0, 0, 0, 0]"),
        ("/nodes/1/scale/1", json!(1e39), "nodes[1].scale[1] is 1e39, which is not finite"),
        ("/nodes/1/scale/1", json!(null), "nodes[1].scale[1]: invalid type: null"),
        ("/skins/0/joints", json!([1]), "joint 1 of meshes[0] is out of range for the 1 joints of skins[0]"),
        ("/skins/0/joints", json!([1, 2, 3]), "skins[0]: it has 3 joints, but only 2 inverseBindMatrices"),
        (
            &format!("{primitive}/attributes/POSITION"),
            json!(99),
            "attributes.POSITION is 99, which is out of",
        ),
        (
            &format!("{primitive}/attributes/NORMAL"),
            json!(99),
            "attributes.NORMAL is 99, which is out of range",
        ),
        (
            &format!("{primitive}/attributes/NORMAL"),
            json!(1),
            "NORMAL: accessors[1].type is VEC2, and must be VEC3",
        ),
        (
            &format!("{primitive}/mode"),
            json!(7),
            "primitives[0].mode is 7, which is not a value that glTF allows",
        ),
        ("/accessors/0/count", json!(3), "indices: index 3 is out of range for 3 vertices"),
        ("/accessors/1/count", json!(3), "TEXCOORD_0: accessors[1].count is 3, but there are 4 vertices"),
        ("/accessors/0/count", json!(5), "accessors[0]: count 5 from byteOffset 0 overruns the 48 bytes"),
        (
            "/accessors/0/count",
            json!(u64::MAX),
            "accessors[0]: its count is 18446744073709551615, and the limit",
        ),
        ("/accessors/2/componentType", json!(5122), "is 5122, and indices must be unsigned integers"),
        ("/accessors/7/count", json!(3), "accessors[7]: sparse: index 3 is out of range for 3 elements"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "bufferViews[0]: byteOffset 18446744073709551615"),
        ("/materials/0/alphaMode", json!("CLIP"), "materials[0].alphaMode is \"CLIP\", which is not a value"),
        ("/textures/0", json!({}), "materials[0]: textures[0].source is missing"),
        ("/images/0", json!({}), "images[0]: it has neither a uri nor a bufferView"),
        ("/images/0", json!({ "uri": "data:image/png;base64,!" }), "images[0]: the data URI is not base64"),
        (
            "/animations/0/channels/0/target/node",
            json!(4),
            "channels[0].target.node is 4, which is out of range",
        ),
        ("/animations/0/channels/0/target/path", json!("spin"), "channels[0].target.path is \"spin\""),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "count is 2, but 2 keys need 6"),
    ];
    for (pointer, value, cause) in cases {
        let mut gltf = sampler_of_features();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(try_load(&gltf), cause);
    }
}

#[test]
fn numbers_that_are_not_finite_are_named() {
    let mut gltf = triangle();
    gltf.buffer[16..20].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(try_load(&gltf), "meshes[0].primitives[0]: element 1 of accessors[0] holds NaN");

    let mut gltf = triangle();
    gltf.animate((0, "scale"), "LINEAR", &[0.0, f32::INFINITY], &[[1.0; 3]; 2]);
    assert_refused(try_load(&gltf), "animations[0]: samplers[0].input: element 1 of accessors[1] holds inf");

    let mut gltf = triangle();
    gltf.json["nodes"] = json!([{ "scale": [1e30, 1, 1], "children": [1] }, { "scale": [1e30, 1, 1] }]);
    assert_refused(try_load(&gltf), "nodes[1]: its transform times its parents' is not finite");
    assert_refused(load_among(&[("a.gltf", b"{\"nodes\": [{\"scale\": [NaN, 1, 1]}]}")]), "[NaN, 1, 1]");
}

#[test]
fn keys_must_go_forward() {
    let mut gltf = triangle();
    gltf.animate((0, "scale"), "LINEAR", &[2.0, 1.0], &[[1.0; 3]; 2]);
    assert_refused(try_load(&gltf), "samplers[0].input: its times go backwards, from 2 to 1");
}

#[test]
fn an_unknown_required_extension_is_named_with_a_remedy_before_anything_else() {
    let mut gltf = triangle();
    (gltf.json["extensionsRequired"], gltf.json["accessors"]) = (json!(["ACME_fur"]), json!("unreadable"));
    assert_refused(try_load(&gltf), "the extension \"ACME_fur\" is not supported: import it into Blender");
}

#[test]
fn nodes_may_nest_to_the_limit_and_no_deeper() {
    let chain = |length: usize| {
        let mut gltf = triangle();
        let links = (1..length).map(|child| json!({ "children": [child], "translation": [1, 0, 0] }));
        gltf.json["nodes"] = links.chain([json!({ "mesh": 0 })]).collect();
        try_load(&gltf)
    };
    assert_eq!(corners(&chain(1024).unwrap(), 0.0)[0], Vec3::X * 1024.0);
    assert_refused(chain(1025), "nodes[1024]: its depth in the node tree is 1025, and the limit is 1024");
}

#[test]
fn a_small_file_that_describes_a_huge_model_is_refused_before_its_buffer_is_read() {
    let refused = |vertices: u32, primitives: usize, targets: usize, nodes: usize, cause: &str| {
        let mut gltf = triangle();
        gltf.json["accessors"][0] = json!({ "componentType": 5126, "count": vertices, "type": "VEC3" });
        let primitive = json!({ "attributes": { "POSITION": 0 }, "targets": vec![json!({}); targets] });
        gltf.json["meshes"][0]["primitives"] = Value::Array(vec![primitive; primitives]);
        gltf.json["nodes"] = Value::Array(vec![json!({ "mesh": 0 }); nodes]);
        assert_refused(load_among(&[("a.gltf", gltf.text(Some("absent.bin")).as_bytes())]), cause);
    };
    refused(1 << 23, 3, 0, 1, "the number of vertices is 25165824, and the limit is 16777216");
    refused(1 << 20, 1, 0, 200, "the number of indices over all nodes is");
    refused(1 << 20, 1, 100, 1, "vertices times morph targets over all nodes is");
    refused(3, 1000, 0, 1000, "the number of primitives over all nodes is 1000000");
    refused(3, 1, 2000, 1000, "the number of morph weights over all nodes is 2000000");
    assert_refused(load_among(&[("a.gltf", &vec![b','; 9 << 20])]), "the number of JSON values is");
}
