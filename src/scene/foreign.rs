//! What to say of a file that is not what was expected: its format, and what to export instead.

use std::{collections::HashMap, path::Path};

use serde::de::IgnoredAny;

use super::{
    error::{Error, Result},
    files::{Files, has_extension, without_byte_order_mark},
    format::Format,
    limits::TEXT_BYTES,
};

const EXPORT_PICTURE: &str = "export it as PNG";
const EXPORT_MODEL: &str = "export it as glTF (.glb)";
const EXPORT_ATLAS: &str = "export the atlas as JSON, .atlas or Sparrow XML";
const EXPORT_FRAMES: &str = "export its frames as an atlas, a GIF or an animated PNG";
const EXPORT_SKELETON: &str =
    "use the atlas that goes with it, or export its animation as a GIF, an animated PNG or an atlas";

/// Each format's usual extensions, its name, and the way round.
#[rustfmt::skip]
const FOREIGN: &[(&[&str], &str, &str)] = &[
    (&["psd", "psb"], "a Photoshop document (PSD)", EXPORT_PICTURE),
    (&["xcf"], "a GIMP document (XCF)", EXPORT_PICTURE),
    (&["kra"], "a Krita document", EXPORT_PICTURE),
    (&["ora"], "an OpenRaster document", EXPORT_PICTURE),
    (&["clip"], "a Clip Studio document", EXPORT_PICTURE),
    (&["svg", "svgz"], "an SVG drawing", EXPORT_PICTURE),
    (&["pdf", "ai"], "a PDF or Illustrator document", EXPORT_PICTURE),
    (&["tif", "tiff"], "a TIFF image", EXPORT_PICTURE),
    (&["avif"], "an AVIF image", EXPORT_PICTURE),
    (&["heif", "heic"], "a HEIF image", EXPORT_PICTURE),
    (&["jxl"], "a JPEG XL image", EXPORT_PICTURE),
    (&["jp2"], "a JPEG 2000 image", EXPORT_PICTURE),
    (&["ico"], "a Windows icon (ICO)", EXPORT_PICTURE),
    (&["exr"], "an OpenEXR image", EXPORT_PICTURE),
    (&["hdr"], "a Radiance HDR image", EXPORT_PICTURE),
    (&["qoi"], "a QOI image", EXPORT_PICTURE),
    (&["pbm", "pgm", "ppm", "pam"], "a Netpbm image", EXPORT_PICTURE),
    (&["dds"], "a DDS texture", EXPORT_PICTURE),
    (&["ktx", "ktx2", "basis"], "a KTX or Basis texture", EXPORT_PICTURE),
    (&["pvr", "ccz"], "a PVR texture", EXPORT_PICTURE),
    (&["mp4", "mov", "webm", "mkv", "avi"], "a video", EXPORT_FRAMES),
    (&["skel"], "a Spine skeleton", EXPORT_SKELETON),
    (&["spine"], "a Spine project", EXPORT_SKELETON),
    (&["plist"], "a property list (plist)", EXPORT_ATLAS),
    (&["tps"], "a TexturePacker project", EXPORT_ATLAS),
    (&["fbx"], "an FBX model", EXPORT_MODEL),
    (&["blend"], "a Blender file", EXPORT_MODEL),
    (&["obj"], "a Wavefront OBJ model", EXPORT_MODEL),
    (&["dae"], "a COLLADA model", EXPORT_MODEL),
    (&["stl", "ply"], "an STL or PLY mesh", EXPORT_MODEL),
    (&["usd", "usda", "usdc", "usdz"], "a USD scene", EXPORT_MODEL),
    (&["zip", "gz", "7z", "rar"], "an archive", "unpack it"),
];

/// Beginnings that `infer` does not know.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"gimp xcf", "xcf"),
    (b"\xabKTX", "ktx"),
    (b"DDS ", "dds"),
    (b"qoif", "qoi"),
    (b"v/1\x01", "exr"),
    (b"Kaydara FBX", "fbx"),
    (b"BLENDER", "blend"),
];

/// Keys at the top of other programs' JSON.
const FOREIGN_JSON: &[(&str, &str, &str)] = &[
    ("skeleton", "a Spine skeleton", EXPORT_SKELETON),
    ("bones", "a Spine skeleton", EXPORT_SKELETON),
    ("armature", "a DragonBones skeleton", EXPORT_SKELETON),
    ("fr", "a Lottie animation", EXPORT_FRAMES),
    ("tilesets", "a Tiled map", EXPORT_PICTURE),
];

/// None for what is not a JSON object.
pub(super) fn json_keys(bytes: &[u8]) -> HashMap<String, IgnoredAny> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).unwrap_or_default()
}

fn refusal(name: &str, advice: &str) -> String {
    format!("it is {name}, which cannot be read: {advice}")
}

/// The refusal for a file in a format that we know of and do not read.
pub(super) fn file(path: &Path, bytes: &[u8]) -> Option<String> {
    let head = &bytes[..bytes.len().min(4096)];
    let text = String::from_utf8_lossy(head);
    let is_markup = without_byte_order_mark(&text).trim_start().starts_with('<');
    let by_contents = if is_markup {
        [("<svg", "svg"), ("<plist", "plist"), ("<COLLADA", "dae")]
            .into_iter()
            .find_map(|(tag, extension)| text.contains(tag).then_some(extension))
    } else if head.contains(&0) {
        let known = SIGNATURES.iter().find(|(start, _)| head.starts_with(start));
        known.map(|(_, extension)| *extension).or(infer::get(head).map(|kind| kind.extension()))
    } else {
        None
    };
    let by_name = FOREIGN.iter().find(|(extensions, ..)| has_extension(path, extensions));
    // Many documents are archives inside, so there the name says more.
    let by_contents = by_contents.filter(|&found| by_name.is_none() || !["zip", "gz"].contains(&found));
    let by_contents = by_contents.and_then(|found| FOREIGN.iter().find(|(known, ..)| known.contains(&found)));
    by_contents.or(by_name).map(|(_, name, advice)| refusal(name, advice))
}

pub(super) fn json(has_key: impl Fn(&str) -> bool) -> Option<String> {
    FOREIGN_JSON.iter().find(|(key, ..)| has_key(key)).map(|(_, name, advice)| refusal(name, advice))
}

/// What a file is, for a message where another kind was expected.
pub(super) fn describe(path: &Path, bytes: &[u8], expected: &str) -> Option<String> {
    match Format::of(bytes) {
        Some(format) => Some(format!("it is a picture ({}), not {expected}", format.name())),
        None if bytes.starts_with(b"glTF") || has_extension(path, &["gltf"]) => {
            Some(format!("it is a glTF model, not {expected}"))
        }
        None => file(path, bytes).or_else(|| {
            let keys = json_keys(bytes);
            json(|key| keys.contains_key(key))
        }),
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
