//! Instances, visibility, animation by pointer, and hidden nodes.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

use super::*;

pub fn instanced() -> Gltf {
    let mut gltf = triangle();
    let attributes = json!({
        "TRANSLATION": gltf.accessor(&[[10.0_f32, 0.0, 0.0], [20.0, 0.0, 0.0]]),
        "ROTATION": gltf.accessor(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]]),
        "SCALE": gltf.accessor(&[[1.0_f32; 3], [2.0, 3.0, 4.0]]),
        "_COLOR_0": gltf.accessor(&[[1.0_f32; 3], [1.0, 0.0, 0.0]]),
    });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    gltf
}

/// Points the last channel at a property.
pub fn point(gltf: &mut Gltf, pointer: &str) {
    let channel = gltf.json["animations"][0]["channels"].as_array_mut().unwrap().last_mut().unwrap();
    channel["target"] =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
}

#[test]
fn an_instance_is_placed_within_its_node() {
    let mut gltf = instanced();
    gltf.json["nodes"][0]["scale"] = json!([10, 1, 1]);
    let model = load(&gltf);
    let expected = [[110, 0, 0], [100, 1, 0], [100, 0, 1], [200, 2, 0], [170, 0, 0], [200, 0, 4]];
    let expected = expected.map(|point| Vec3::from(point.map(|axis| axis as f32)));
    assert_near(&corners(&model, 0.0), &expected);
    let mut framed = Vec::new();
    model.visit_points(None, &NodeChoice::default(), &mut |point| framed.push(point));
    assert_near(&framed, &expected);
    assert_eq!(
        parts(&model).iter().map(|part| part.tint).collect::<Vec<_>>(),
        [Color::WHITE, Color::hex(0xff0000)]
    );
}

#[test]
fn bad_instances_are_named_and_too_many_are_refused() {
    let with = |pointer: &str, value: Value| {
        let mut gltf = instanced();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        try_load(&gltf)
    };
    let attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    assert_refused(with("/accessors/3/count", 1.into()), "attributes.SCALE has 1 elements, but another");
    assert_refused(
        with(&format!("{attributes}/SCALE"), 9.into()),
        "attributes.SCALE is 9, which is out of range",
    );
    assert_refused(with(&format!("{attributes}/SCALE"), 2.into()), "SCALE: accessors[2].type is VEC4");

    let mut gltf = instanced();
    let many = gltf.push("accessors", json!({ "componentType": 5126, "count": 1 << 20, "type": "VEC3" }));
    *gltf.json.pointer_mut(attributes).unwrap() = json!({ "TRANSLATION": many });
    assert_refused(try_load(&gltf), "the number of primitives over all nodes is 1048576");
}

#[test]
fn an_invisible_node_hides_all_below_it_until_an_animation_shows_it() {
    let mut gltf = triangle();
    gltf.push(
        "nodes",
        json!({ "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    let model = load(&gltf);
    assert!(parts(&model).is_empty());
    model.visit_points(None, &NodeChoice::default(), &mut |point| panic!("{point} is framed"));

    gltf.animate((0, "scale"), "STEP", &[0.0], &[[0.5; 4]]);
    point(&mut gltf, "/materials/0/pbrMetallicRoughness/baseColorFactor");
    gltf.animate((0, "scale"), "STEP", &[0.0, 1.0, 2.0], &[[0.0], [1.0], [0.0]]);
    point(&mut gltf, "/nodes/1/extensions/KHR_node_visibility/visible");
    gltf.animate((0, "scale"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [2.0, 0.0, 0.0]]);
    point(&mut gltf, "/nodes/1/translation");
    let model = load(&gltf);
    assert_eq!([0.5, 2.0].map(|seconds| corners(&model, seconds).len()), [0, 0]);
    assert_near(&corners(&model, 1.5), &Vec3::AXES.map(|axis| axis + Vec3::X * 1.5));
    assert!(matches!(model.warnings(), [only] if only.contains("baseColorFactor\": KHR_animation_pointer")));
}

#[test]
fn hiding_takes_out_every_node_of_a_name_and_all_below_it() {
    let mut gltf = triangle();
    gltf.json["nodes"] = json!([
        { "name": "Body", "mesh": 0, "children": [1, 3] },
        { "name": "Hand", "children": [2] },
        { "name": "Sword", "mesh": 0 },
        { "name": "Sword", "mesh": 0 },
        { "mesh": 0 },
    ]);
    let model = load(&gltf);
    let left = |name: &str| {
        let nodes = NodeChoice { hidden: model.branches(model.find_nodes(name)?), ..NodeChoice::default() };
        Ok(model.draws.iter().filter(|draw| nodes.shows(draw)).map(|draw| draw.node).collect::<Vec<_>>())
    };
    let found: [Result<_>; 5] = ["Sword", "hand", "Body", "4", "3"].map(left);
    assert_eq!(found, [vec![0, 4], vec![0, 3, 4], vec![4], vec![0, 2, 3], vec![0, 2, 4]].map(Ok));
    let message = "the model has no node \"Axe\"; those with meshes are \"Body\", \"Sword\", \"4\"";
    assert_eq!(left("Axe").unwrap_err().to_string(), message);
}
