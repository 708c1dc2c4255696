//! Seeded damage to a sound file: it is refused with a message, or it loads and poses without a panic.

use serde_json::{Value, json};

use super::*;

/// Whether the file loaded.
fn survives(file: &[u8]) -> bool {
    let model = match load_among(&[("a.glb", file)]) {
        Ok(model) => model,
        Err(error) => {
            assert!((10..500).contains(&error.0.len()) && !error.0.contains('\n'), "{error}");
            return false;
        }
    };
    for seconds in [-1.0, 0.3, 1e9, f32::NAN] {
        // Finite numbers can still overflow when blended, which the draw list then refuses.
        if let Ok(list) = try_draw(&model, seconds) {
            assert!(list.parts().len() <= model.draws.len());
        }
    }
    model.visit_points(None, &NodeChoice::default(), &mut |point| assert!(point.is_finite()));
    assert!(model.facing(&NodeChoice::default()).is_none_or(Vec3::is_normalized));
    if let Ok(camera) = model.camera("0") {
        model.camera_at(camera, Pose::default(), &mut Scratch::default());
    }
    true
}

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{at}/{key}"));
        pointers(child, &format!("{at}/{key}"), all);
    }
}

/// An avatar with instances, a node that an animation switches on, and a texture that we cannot decode.
fn sampler_of_extensions() -> Gltf {
    let mut gltf = nodes::instanced();
    gltf.json["extensions"] = json!({ "VRM": { "materialProperties": [{ "shader": "VRM/MToon" }] } });
    gltf.json["extensionsUsed"] = json!(["VRM", "KHR_lights_punctual"]);
    gltf.push(
        "nodes",
        json!({ "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    gltf.animate((0, "scale"), "STEP", &[0.0, 1.0], &[[1.0], [0.0]]);
    nodes::point(&mut gltf, "/nodes/1/extensions/KHR_node_visibility/visible");
    gltf.push("textures", json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }));
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    gltf.json["meshes"][0]["primitives"][0]["material"] = gltf.push("materials", material).into();
    gltf
}

/// Both outcomes have to be common, or one of them is hardly tested.
#[track_caller]
fn assert_mixed(loaded: usize, tries: u64) {
    assert!((tries / 10..tries * 9 / 10).contains(&(loaded as u64)), "{loaded} of {tries} loaded");
}

#[test]
fn any_value_may_be_replaced_or_removed() {
    change_values(&sampler_of_features(), 4000);
}

#[test]
fn any_value_of_an_extension_may_be_replaced_or_removed() {
    change_values(&sampler_of_extensions(), 1500);
    for file in [compression::DRACO, compression::MESHOPT] {
        change_values(&compression::opened(file), 1000);
    }
}

#[test]
fn any_byte_may_be_damaged() {
    damage_bytes(&sampler_of_features(), 3000);
}

#[test]
fn any_compressed_byte_may_be_damaged() {
    for file in compression::PACKED {
        damage_bytes(&compression::opened(file), 1500);
    }
}

fn change_values(sound: &Gltf, tries: u64) {
    let mut all = Vec::new();
    pointers(&sound.json, "", &mut all);
    let strange =
        json!([null, true, "", "VEC4", "weights", [], {}, -1, 0.5, 3e38, 5121, 5125, u32::MAX, u64::MAX]);
    let strange = strange.as_array().unwrap();
    let mut loaded = 0;
    for seed in 0..tries {
        let (mut random, mut gltf) = (fastrand::Rng::with_seed(seed), sound.clone());
        for _ in 0..random.usize(1..3) {
            let pointer = &all[random.usize(..all.len())];
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            let replacement = match random.u8(0..4) {
                0 => strange[random.usize(..strange.len())].clone(),
                1 => {
                    gltf.json.pointer_mut(parent).and_then(Value::as_object_mut).map(|it| it.remove(key));
                    continue;
                }
                _ => random.u8(0..16).into(),
            };
            if let Some(value) = gltf.json.pointer_mut(pointer) {
                *value = replacement;
            }
        }
        loaded += usize::from(survives(&gltf.glb()));
    }
    assert_mixed(loaded, tries);
}

fn damage_bytes(gltf: &Gltf, tries: u64) {
    let sound = gltf.glb();
    let regions = [0..20, 0..sound.len(), sound.len() - gltf.buffer.len()..sound.len()];
    let mut loaded = 0;
    for seed in 0..tries {
        let (mut random, mut file) = (fastrand::Rng::with_seed(seed), sound.clone());
        let region = &regions[seed as usize % regions.len()];
        for _ in 0..random.usize(1..5) {
            file[random.usize(region.clone())] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
        }
        loaded += usize::from(survives(&file));
    }
    assert_mixed(loaded, tries);
}
