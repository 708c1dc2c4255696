//! VRM avatars, which are binary glTF with a known front and toon materials.

use glam::Vec3;
use gltf::json::Root;
use serde_json::Value;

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

pub(super) fn is_mtoon(root: &Root, material: usize) -> bool {
    let own = root.materials[material].extensions.as_ref();
    own.is_some_and(|own| own.others.contains_key("VRMC_materials_mtoon"))
        || old_shader(root, material) == Some("VRM/MToon")
}

/// The shader that VRM 0.x names beside a glTF material.
pub(super) fn old_shader(root: &Root, material: usize) -> Option<&str> {
    root_extension(root, "VRM")?["materialProperties"][material]["shader"].as_str()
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
