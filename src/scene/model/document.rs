//! From a file's bytes to JSON whose indices are in range and whose numbers are finite.

use glam::DVec3;
use gltf::json::{
    Path, Root,
    mesh::Semantic,
    validation::{Checked::Valid, Error as Finding, Validate},
};
use serde_json::Value;

use super::{
    error::{Result, ensure, fault},
    extensions, limits,
    pointers::{self, Switches},
    vrm,
    warnings::Warnings,
};

pub(super) struct Document<'a> {
    pub root: Root,
    /// If the file is a `.glb` that has one.
    pub binary_chunk: Option<&'a [u8]>,
    pub switches: Switches,
    /// Each node's, with the digits that `root` has lost.
    pub translations: Vec<DVec3>,
}

pub(super) fn parse<'a>(file: &'a [u8], warnings: &mut Warnings) -> Result<Document<'a>> {
    limits::at_most("the file's size in bytes", file.len() as u64, limits::BYTES)?;
    let (text, binary_chunk) = if file.starts_with(b"glTF") { split_glb(file)? } else { (file, None) };
    let mut json = parse_json(text)?;
    check_version(&json)?;
    extensions::check(&json, warnings)?;
    tidy_numbers(&mut json).map_err(|error| fault!("{}", error.0.trim_start_matches('.')))?;
    vrm::drop_placeholders(&mut json);
    vrm::apply_unlit_shaders(&mut json);
    super::mtoon::migrate(&mut json);
    let switches = pointers::resolve(&mut json, warnings);
    tidy_structure(&mut json, warnings);
    let root: Root = serde_path_to_error::deserialize(&json)
        .map_err(|error| fault!("{}: {}", error.path(), error.inner()))?;
    validate(&root, &json)?;
    limits::check(&root)?;
    let translations = items(&mut json, "nodes").map(|node| translation(node)).collect();
    Ok(Document { root, binary_chunk, switches, translations })
}

fn translation(node: &Value) -> DVec3 {
    let (numbers, first) =
        if node["matrix"].is_array() { (&node["matrix"], 12) } else { (&node["translation"], 0) };
    DVec3::from_array([0, 1, 2].map(|axis| numbers[first + axis].as_f64().unwrap_or(0.0)))
}

/// `gltf::Glb` underflows on a short length, and refuses the unknown chunks that a reader must skip.
fn split_glb(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_off = |needed: usize| fault!("the file is cut off: it has {} of {needed} bytes", file.len());
    let word = |at: usize| {
        let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_off(at + 4))?;
        Ok(u32::from_le_bytes(*bytes) as usize)
    };
    let chunk = |at: usize| {
        let end = word(at)?.saturating_add(at + 8);
        Ok(file.get(at + 4..end).ok_or_else(|| cut_off(end))?.split_at(4))
    };
    let (version, length) = (word(4)?, word(8)?);
    ensure!(version == 2, "the file is binary glTF version {version}: export it again as glTF 2.0");
    if length > file.len() {
        return Err(cut_off(length));
    }
    let (kind, text) = chunk(12)?;
    ensure!(kind == b"JSON", "the first chunk is \"{}\", and must be \"JSON\"", kind.escape_ascii());
    let second = 20 + text.len();
    let second = if second < length { Some(chunk(second)?) } else { None };
    Ok((text, second.filter(|(kind, _)| kind == b"BIN\0").map(|(_, binary)| binary)))
}

fn parse_json(text: &[u8]) -> Result<Value> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let values = text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
    limits::at_most("the number of JSON values", values as u64, limits::JSON_VALUES)?;
    serde_json::from_slice(text).map_err(|error| {
        if error.is_eof() {
            return fault!("the file is cut off: {error}");
        }
        let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let near = &line[error.column().saturating_sub(24).min(line.len())..];
        let near = String::from_utf8_lossy(&near[..near.len().min(40)]);
        fault!("the file is not glTF JSON: {error}, near {:?}", near.trim())
    })
}

fn check_version(json: &Value) -> Result<()> {
    let (version, needed) = (&json["asset"]["version"], &json["asset"]["minVersion"]);
    ensure!(!version.is_null(), "asset.version is missing, so the file is not a glTF model");
    let is_two = version.as_str().is_some_and(|version| version.split('.').next() == Some("2"));
    ensure!(is_two, "asset.version is {}: export the model again as glTF 2.0", brief(version));
    ensure!(needed.is_null() || needed == "2.0", "asset.minVersion is {}, and we read 2.0", brief(needed));
    Ok(())
}

/// Turns `4.0` into `4`, which glTF allows for an integer, and refuses what no `f32` can hold.
fn tidy_numbers(value: &mut Value) -> Result<()> {
    match value {
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or_default();
            ensure!((float as f32).is_finite(), " is {float:e}, which is not finite as a 32-bit number");
            if float == f64::from(float as u32) {
                *number = (float as u32).into();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                tidy_numbers(item).map_err(|error| fault!("[{index}]{error}"))?;
            }
        }
        Value::Object(fields) => {
            // Exporters get these wrong, and we need none of them.
            fields.retain(|key, _| !matches!(key.as_str(), "extras" | "min" | "max" | "mimeType"));
            for (key, field) in fields {
                tidy_numbers(field).map_err(|error| fault!(".{}{error}", key.escape_debug()))?;
            }
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Rewrites what glTF allows and the `gltf` crate refuses, or drops without a word.
fn tidy_structure(json: &mut Value, warnings: &mut Warnings) {
    for scene in items(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for (index, mesh) in items(json, "meshes").enumerate() {
        let mut morphs_color = false;
        for primitive in items(mesh, "primitives") {
            if let Some(attributes) = primitive.get_mut("attributes").and_then(Value::as_object_mut) {
                let used = ["POSITION", "NORMAL", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_"];
                attributes.retain(|name, _| used.iter().any(|prefix| name.starts_with(prefix)));
            }
            let mut morphed =
                items(primitive, "targets").filter_map(|it| it.as_object()).flat_map(|it| it.keys());
            morphs_color |= morphed.any(|name| name == "COLOR_0" || name.starts_with("TEXCOORD_"));
        }
        if morphs_color {
            warnings
                .add(format_args!("meshes[{index}]"), ": morph targets of COLOR_0 and TEXCOORD are left out");
        }
    }
}

fn validate(root: &Root, json: &Value) -> Result<()> {
    let mut first = None;
    let mut report = |path: &dyn Fn() -> Path, finding| {
        // What is missing is either optional in glTF, or reported by the code that needs it.
        if matches!(finding, Finding::IndexOutOfBounds | Finding::Invalid | Finding::Oversize) {
            first.get_or_insert_with(|| (path(), finding));
        }
    };
    // The crate's own validation skips the targets of channels, and panics on a bad POSITION index.
    for (index, animation) in root.animations.iter().enumerate() {
        for (channel_index, channel) in animation.channels.iter().enumerate() {
            let key = || Path(format!("animations[{index}].channels[{channel_index}].target"));
            channel.target.node.validate(root, || key().field("node"), &mut report);
            channel.target.path.validate(root, || key().field("path"), &mut report);
        }
    }
    for (index, mesh) in root.meshes.iter().enumerate() {
        for (primitive_index, primitive) in mesh.primitives.iter().enumerate() {
            if let Some(&accessor) = primitive.attributes.get(&Valid(Semantic::Positions)) {
                ensure!(
                    root.get(accessor).is_some(),
                    "meshes[{index}].primitives[{primitive_index}].attributes.POSITION is {accessor}, which \
                     is out of range"
                );
            }
        }
    }
    root.validate(root, Path::new, &mut report);
    let Some((path, finding)) = first else { return Ok(()) };
    let key = path.as_str().replace("[\"", ".").replace("\"]", "");
    let value = json.pointer(&format!("/{}", key.replace(['.', '['], "/").replace(']', "")));
    let cause = if finding == Finding::Invalid { "not a value that glTF allows" } else { "out of range" };
    Err(match value {
        Some(value) => fault!("{key} is {}, which is {cause}", brief(value)),
        None => fault!("{key} is {cause}"),
    })
}

fn brief(value: &Value) -> String {
    format!("{:.60}", value.to_string())
}
