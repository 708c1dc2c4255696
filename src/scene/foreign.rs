//! What to say of a file that is not what was expected: its format, and what to export instead.

use std::{collections::HashMap, path::Path};

use file_format::{FileFormat, Kind};
use serde::de::IgnoredAny;

use super::{
    error::{Error, Result},
    files::{Files, has_extension},
    format::Format,
    limits::TEXT_BYTES,
};

const PICTURE: &str = "export it as PNG";
const MODEL: &str = "export it as glTF (.glb)";
const FRAMES: &str = "export its frames as an atlas, a GIF or an animated PNG";

/// None for what is not a JSON object.
pub(super) fn json_keys(bytes: &[u8]) -> HashMap<String, IgnoredAny> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).unwrap_or_default()
}

/// The refusal for another program's file.
pub(super) fn refusal(path: &Path, bytes: &[u8]) -> Option<String> {
    let (found, is_named) = (FileFormat::from_bytes(bytes), |ends: &[&str]| has_extension(path, ends));
    let label = found.short_name().map_or(found.name().into(), |short| format!("{} ({short})", found.name()));
    let (name, advice) = match found.kind() {
        _ if is_named(&["skel", "spine"]) || json_keys(bytes).contains_key("skeleton") => {
            ("Spine skeleton", "use the atlas that goes with it, or export its frames")
        }
        _ if is_named(&["kra"]) => ("Krita", PICTURE),
        _ if is_named(&["obj"]) => ("Wavefront OBJ", MODEL),
        _ if is_named(&["plist"]) => ("property list (plist)", "export the atlas as JSON"),
        // An atlas starts with any file's name, which may spell a signature.
        _ if !bytes.contains(&0) && !bytes.contains(&b'<') && !is_named(&[found.extension()]) => return None,
        Kind::Image | Kind::Document => (&*label, PICTURE),
        Kind::Model => (&*label, MODEL),
        Kind::Video => (&*label, FRAMES),
        Kind::Archive | Kind::Compressed => (&*label, "unpack it"),
        _ => return None,
    };
    Some(format!("its format, {name}, cannot be read: {advice}"))
}

/// What a file is, for a message where another kind was expected.
pub(super) fn describe(path: &Path, bytes: &[u8], expected: &str) -> Option<String> {
    match Format::of(bytes) {
        Some(_) => Some(format!("it is a picture, not {expected}")),
        None if bytes.starts_with(b"glTF") || has_extension(path, &["gltf"]) => {
            Some(format!("it is a glTF model, not {expected}"))
        }
        None => refusal(path, bytes),
    }
}

/// `expected` names the kind of text, for a file that is something else.
pub(super) fn expect_text(files: &mut Files, path: &Path, expected: &str) -> Result<String> {
    String::from_utf8(files.bytes(path, TEXT_BYTES)?).map_err(|error| {
        let cause = describe(path, error.as_bytes(), expected)
            .unwrap_or_else(|| format!("it is not UTF-8 text ({error}): save {expected} as UTF-8"));
        Error::new(cause).in_file(path)
    })
}
