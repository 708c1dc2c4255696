//! VRM avatars, which are binary glTF with a known front and toon materials.

use glam::Vec3;
use gltf::json::Root;
use serde_json::{Value, json};

use super::document::items;

fn root_extension<'a>(root: &'a Root, name: &str) -> Option<&'a Value> {
    root.extensions.as_ref()?.others.get(name)
}

/// VRM 1.0 faces +z as glTF does, and 0.x the other way.
pub(super) fn front(root: &Root) -> Option<Vec3> {
    let has = |name| root_extension(root, name).is_some() || root.extensions_used.iter().any(|it| it == name);
    [("VRMC_vrm", Vec3::Z), ("VRM", Vec3::NEG_Z)]
        .into_iter()
        .find(|(name, _)| has(name))
        .map(|(_, front)| front)
}

/// Turns the `VRM/Unlit` shaders of VRM 0.x into the glTF materials that they amount to.
pub(super) fn apply_unlit_shaders(json: &mut Value) {
    let all = json["extensions"]["VRM"]["materialProperties"].as_array().cloned().unwrap_or_default();
    for (material, properties) in items(json, "materials").zip(all) {
        let mode = match properties["shader"].as_str() {
            Some("VRM/UnlitTexture") => "OPAQUE",
            Some("VRM/UnlitCutout") => "MASK",
            Some("VRM/UnlitTransparent" | "VRM/UnlitTransparentZWrite") => "BLEND",
            _ => continue,
        };
        let Some(fields) = material.as_object_mut() else { continue };
        fields.insert("alphaMode".into(), mode.into());
        fields.insert("extensions".into(), json!({ "KHR_materials_unlit": {} }));
        if let Some(cutoff) = properties["floatProperties"]["_Cutoff"].as_f64() {
            fields.insert("alphaCutoff".into(), cutoff.into());
        }
    }
}

/// Early exporters of VRM 0.x write -1 for an index that is absent, and 0 for a stride or target that is.
pub(super) fn drop_placeholders(json: &mut Value) {
    fn drop_fields(object: &mut Value, is_placeholder: impl Fn(&str, &Value) -> bool) {
        if let Some(fields) = object.as_object_mut() {
            fields.retain(|key, value| !is_placeholder(key, value));
        }
    }
    fn drop_absent(object: &mut Value) {
        drop_fields(object, |_, value| *value == -1);
    }

    if json["extensions"]["VRM"].is_null() {
        return;
    }
    for view in items(json, "bufferViews") {
        drop_fields(view, |key, value| matches!(key, "byteStride" | "target") && *value == 0);
    }
    for list in ["nodes", "skins", "textures"] {
        items(json, list).for_each(drop_absent);
    }
    for primitive in items(json, "meshes").flat_map(|mesh| items(mesh, "primitives")) {
        drop_absent(primitive);
        primitive.get_mut("attributes").map(drop_absent);
        items(primitive, "targets").for_each(drop_absent);
    }
}
