//! What becomes of each glTF extension. `docs/models.md` has the same lists.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    error::{Result, fault},
    warnings::Warnings,
};

/// Read by another module, which warns of whatever part it leaves out.
pub(super) const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "VRM",
    "VRMC_materials_mtoon",
    "VRMC_vrm",
];

/// Image formats that we cannot decode. A texture's plain `source` stands in for them, where it has one.
pub(super) const FOREIGN_IMAGES: &[(&str, &str)] = &[
    ("EXT_texture_astc", "ASTC"),
    ("EXT_texture_avif", "AVIF"),
    ("KHR_texture_basisu", "KTX2"),
    ("MSFT_texture_dds", "DDS"),
];

/// They describe reflections, which we do not draw, or nothing that a picture of the default state shows.
pub(super) const WITHOUT_EFFECT: &[&str] = &[
    "EXT_mesh_manifold",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
];

/// With what shows instead.
pub(super) const LEFT_OUT: &[(&str, &str)] = &[
    ("EXT_lights_ies", "the scene's lights shade the model"),
    ("EXT_lights_image_based", "the scene's lights shade the model"),
    ("KHR_gaussian_splatting", "only triangles are drawn"),
    ("KHR_interactivity", "no behaviour runs"),
    ("KHR_lights_punctual", "the scene's lights shade the model"),
    ("KHR_materials_diffuse_transmission", "no light passes through a surface"),
    ("KHR_materials_iridescence", "the base colour shows"),
    ("KHR_materials_sheen", "the base colour shows"),
    ("VRMC_materials_hdr_emissiveMultiplier", "emission keeps its plain strength"),
    ("VRMC_node_constraint", "nodes move only by their own keyframes"),
    ("VRMC_springBone", "hair and clothes do not sway"),
    ("VRMC_springBone_extended_collider", "hair and clothes do not sway"),
    ("VRMC_vrm_animation", "an animation moves only the nodes of its own file"),
];

/// One of an object's extensions, if it has it.
pub(super) fn extension<T: DeserializeOwned>(
    all: Option<&Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let parsed = all.and_then(|all| all.get(name)).map(serde_path_to_error::deserialize);
    parsed.transpose().map_err(|error| fault!("extensions.{name}: {error}"))
}

fn listed<'a>(json: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    json[key].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Exporters do not always declare what they use.
fn collect_names<'a>(value: &'a Value, names: &mut BTreeSet<&'a str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_names(item, names)),
        Value::Object(fields) => {
            let extensions = fields.get("extensions").and_then(Value::as_object);
            names.extend(extensions.into_iter().flat_map(Map::keys).map(String::as_str));
            let inner = fields.iter().filter(|(key, _)| *key != "extras");
            inner.for_each(|(_, field)| collect_names(field, names));
        }
        _ => {}
    }
}

fn is_quiet(name: &str) -> bool {
    READ.contains(&name) || WITHOUT_EFFECT.contains(&name) || FOREIGN_IMAGES.iter().any(|(it, _)| *it == name)
}

fn shown_instead(name: &str) -> Option<&'static str> {
    LEFT_OUT.iter().find(|(known, _)| *known == name).map(|(_, instead)| *instead)
}

/// Refuses a file that requires an unknown extension, and warns of each other one that is left out.
pub(super) fn check(json: &Value, warnings: &mut Warnings) -> Result<()> {
    let required = || listed(json, "extensionsRequired");
    if let Some(name) = required().find(|name| !is_quiet(name) && shown_instead(name).is_none()) {
        return Err(fault!(
            "extensionsRequired: the extension {:?} is not supported: import it into Blender and export it as \
             glTF 2.0 without that extension",
            format!("{name:.60}")
        ));
    }
    let mut names = listed(json, "extensionsUsed").chain(required()).collect();
    collect_names(json, &mut names);
    for name in names.into_iter().filter(|name| !is_quiet(name)) {
        let instead = shown_instead(name).unwrap_or("it is unknown, and may change how the model looks");
        warnings.add("", &format!("the extension {:?} is left out: {instead}", format!("{name:.60}")));
    }
    Ok(())
}
