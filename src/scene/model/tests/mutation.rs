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
            assert_eq!(list.parts().len(), model.part_count());
        }
    }
    model.visit_points(None, &mut |point| assert!(point.is_finite()));
    assert!(model.facing().is_none_or(Vec3::is_normalized));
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

#[test]
fn any_value_may_be_replaced_or_removed() {
    let (sound, mut all) = (sampler_of_features(), Vec::new());
    pointers(&sound.json, "", &mut all);
    let strange =
        json!([null, true, "", "VEC4", "weights", [], {}, -1, 0.5, 3e38, 5121, 5125, u32::MAX, u64::MAX]);
    let strange = strange.as_array().unwrap();
    let mut loaded = 0;
    for seed in 0..4000 {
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
    assert!((400..3600).contains(&loaded), "{loaded} loaded, so one of the two outcomes is hardly tested");
}

#[test]
fn any_byte_may_be_damaged() {
    let gltf = sampler_of_features();
    let sound = gltf.glb();
    let regions = [0..20, 0..sound.len(), sound.len() - gltf.buffer.len()..sound.len()];
    let mut loaded = 0;
    for seed in 0..3000 {
        let (mut random, mut file) = (fastrand::Rng::with_seed(seed), sound.clone());
        let region = &regions[seed as usize % regions.len()];
        for _ in 0..random.usize(1..5) {
            file[random.usize(region.clone())] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
        }
        loaded += usize::from(survives(&file));
    }
    assert!((300..2700).contains(&loaded), "{loaded} loaded, so one of the two outcomes is hardly tested");
}
