//! Changes what repacking moved, and keeps every other field and its place.

use serde_json::{Value, json};

use super::{number, parse, same_file};
use crate::scene::{
    atlas::{
        Atlas, Frame,
        packing::{Packing, Place},
    },
    error::Result,
    files::beside,
};

/// Changes a field only where there is one.
fn replace(object: &mut Value, key: &str, new: impl Into<Value>) {
    if let Some(old) = object.get_mut(key) {
        *old = new.into();
    }
}

fn replace_all<const N: usize>(object: &mut Value, key: &str, fields: [&str; N], new: [u32; N]) {
    if let Some(object) = object.get_mut(key) {
        fields.into_iter().zip(new).for_each(|(field, new)| replace(object, field, new));
    }
}

fn change(object: &mut Value, key: &str, field: &str, rule: impl Fn(f64) -> f64) {
    if let Some(value) = object.get_mut(key).and_then(|object| object.get_mut(field))
        && let Some(new) = number(value).map(rule)
    {
        *value = if new.fract() == 0.0 { (new as i64).into() } else { new.into() };
    }
}

fn items<'a>(object: &'a mut Value, key: &str) -> Vec<&'a mut Value> {
    match object.get_mut(key) {
        Some(Value::Array(array)) => array.iter_mut().collect(),
        Some(Value::Object(hash)) => hash.values_mut().collect(),
        _ => Vec::new(),
    }
}

fn write_frame(entry: &mut Value, frame: &Frame, place: &Place, margin: f64) {
    const RECTANGLE: [&str; 4] = ["x", "y", "w", "h"];
    let Place { origin: [x, y], size: [w, h], offset: [left, top], untrimmed } = *place;
    let padding = frame.padding;
    replace_all(entry, "frame", RECTANGLE, [x - padding, y - padding, w + 2 * padding, h + 2 * padding]);
    replace_all(entry, "spriteSourceSize", RECTANGLE, [left, top, w, h]);
    replace_all(entry, "sourceSize", ["w", "h"], untrimmed);
    replace(entry, "rotated", false);
    if frame.is_trimmed {
        replace(entry, "trimmed", [w, h] != untrimmed);
    }
    for (axis, field) in ["x", "y"].into_iter().enumerate() {
        let [old, new] = [frame.cut.untrimmed[axis], untrimmed[axis]].map(f64::from);
        for key in ["pivot", "anchor"].into_iter().filter(|_| margin > 0.0) {
            change(entry, key, field, |share| (share * old + margin) / new);
        }
        change(entry, "scale9Borders", field, |start| start + margin);
    }
    for side in ["left", "top", "right", "bottom"] {
        change(entry, "borders", side, |width| width + margin);
    }
    if frame.cut.polygon.is_some() {
        let corners = |[x, y]: [u32; 2]| json!([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]);
        replace(entry, "vertices", corners([left, top]));
        replace(entry, "verticesUV", corners([x, y]));
        replace(entry, "triangles", json!([[0, 1, 2], [0, 2, 3]]));
    }
}

/// `page` is a sheet, or its `meta`.
fn write_page(page: &mut Value, (name, size): &(String, [u32; 2])) {
    replace(page, "image", name.as_str());
    replace_all(page, "size", ["w", "h"], *size);
    if page.get("format").is_some_and(Value::is_string) {
        page["format"] = "RGBA8888".into();
    }
}

/// The text of each document.
pub(in crate::scene::atlas) fn write(atlas: &Atlas, packing: &Packing) -> Result<Vec<String>> {
    let (mut pages, mut frames) = (packing.pages.iter(), atlas.frames.iter().zip(&packing.places));
    let margin = f64::from(packing.margin);
    let documents = atlas.documents.iter().map(|(path, text)| {
        let mut root = parse(text)?;
        let is_multi_pack = root["textures"].as_array().is_some_and(|pages| !pages.is_empty());
        let (first_page, sheets) = (
            pages.clone().next(),
            if is_multi_pack { items(&mut root, "textures") } else { vec![&mut root] },
        );
        for (sheet, page) in sheets.into_iter().zip(&mut pages) {
            let entries = items(sheet, "frames").into_iter().zip(&mut frames);
            entries.for_each(|(entry, (frame, place))| write_frame(entry, frame, place, margin));
            write_page(sheet, page);
            sheet.get_mut("meta").into_iter().for_each(|meta| write_page(meta, page));
        }
        if let Some(meta) = root.get_mut("meta") {
            first_page.into_iter().for_each(|page| write_page(meta, page));
            for related in items(meta, "related_multi_packs") {
                let old = beside(path, related.as_str().unwrap_or_default());
                let index = atlas.documents.iter().position(|(known, _)| same_file(known, &old));
                *related = packing.documents[index.unwrap_or(0)].as_str().into();
            }
            // A slice's centre and pivot count from its bounds.
            for key in items(meta, "slices").into_iter().flat_map(|slice| items(slice, "keys")) {
                ["x", "y"].into_iter().for_each(|field| change(key, "bounds", field, |start| start + margin));
            }
        }
        Ok(format!("{root:#}\n"))
    });
    documents.collect()
}
