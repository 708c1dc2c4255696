//! TexturePacker's JSON, as a hash, an array or a multi-pack, and Aseprite's, which has the same shape.

use std::path::Path;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Atlas, Cut, Frame, Page};
use crate::scene::{
    error::{Error, Result},
    files::{Files, beside, without_byte_order_mark},
    limits,
};

/// A count that may be written as `4.0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        (f64::from(whole) == number)
            .then_some(Self(whole))
            .ok_or(format!("{number} is not a whole number from 0"))
    }
}

#[derive(Deserialize)]
struct Rectangle {
    x: Whole,
    y: Whole,
    w: Whole,
    h: Whole,
}

#[derive(Deserialize)]
struct Size {
    w: Whole,
    h: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    filename: Option<String>,
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rectangle>,
    source_size: Option<Size>,
    duration: Option<f32>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: Whole,
    to: Whole,
    #[serde(default)]
    direction: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<Tag>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sheet {
    frames: Value,
    image: Option<String>,
    /// The pages of a multi-pack in one file.
    textures: Vec<Sheet>,
    animations: Map<String, Value>,
    meta: Meta,
}

fn typed<T: DeserializeOwned>(value: Value, what: &str) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::new(format!("{what}{error}")))
}

pub(super) fn read(path: &Path, files: &mut Files) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    let mut animations = Map::new();
    let mut packs = vec![beside(Path::new(""), &path.to_string_lossy())];
    let mut done = 0;
    while let Some(pack) = packs.get(done).cloned() {
        let text = files.text(&pack)?;
        let mut sheet = add_pack(&mut atlas, &text, &pack).map_err(|error| error.in_file(&pack))?;
        animations.append(&mut sheet.animations);
        for related in sheet.meta.related_multi_packs.iter().map(|name| beside(&pack, name)) {
            if !packs.contains(&related) {
                packs.push(related);
            }
            if packs.len() > limits::REFERENCES {
                let cause = format!("related_multi_packs passes the limit of {} files", limits::REFERENCES);
                return Err(Error::new(cause).in_file(&pack));
            }
        }
        done += 1;
    }
    for (name, frames) in animations {
        // Other tools keep other things under this key, and a lone pack may lack some of the frames.
        let frames = frames.as_array().into_iter().flatten();
        let frames = frames.filter_map(|frame| atlas.by_name.get(frame.as_str()?).copied()).collect();
        atlas.sequences.insert(name, frames);
    }
    Ok(atlas)
}

fn add_pack(atlas: &mut Atlas, text: &str, path: &Path) -> Result<Sheet> {
    let root = serde_json::from_str(without_byte_order_mark(text))
        .map_err(|error| Error::new(format!("it is not valid JSON: {error}")))?;
    let mut sheet: Sheet = typed(root, "")?;
    let first = atlas.frames.len();
    if sheet.textures.is_empty() {
        add_page(atlas, &mut sheet, path)?;
    }
    sheet.textures.iter_mut().try_for_each(|page| add_page(atlas, page, path))?;
    let mut tagged = 0;
    for Tag { name, from: Whole(from), to: Whole(to), direction } in sheet.meta.tags.drain(..) {
        let count = atlas.frames.len() - first;
        if from > to || to as usize >= count {
            return Err(Error::new(format!("tag {name:?} runs from {from} to {to}, of {count} frames")));
        }
        tagged += (to - from) as usize + 1;
        if tagged > limits::KEYFRAMES {
            return Err(Error::new(format!("its tags pass the limit of {} frames", limits::KEYFRAMES)));
        }
        let mut frames: Vec<_> = (first + from as usize..=first + to as usize).collect();
        if direction.ends_with("reverse") {
            frames.reverse();
        }
        if direction.starts_with("pingpong") && frames.len() > 2 {
            let back: Vec<_> = frames[1..frames.len() - 1].iter().rev().copied().collect();
            frames.extend(back);
        }
        atlas.sequences.insert(name, frames);
    }
    Ok(sheet)
}

fn add_page(atlas: &mut Atlas, sheet: &mut Sheet, path: &Path) -> Result<()> {
    let named = sheet.image.as_ref().or(sheet.meta.image.as_ref());
    let image = named.map_or_else(|| path.with_extension("png"), |name| beside(path, name));
    let page = atlas.pages.len();
    atlas.pages.push(Page { image, premultiplied: false });
    let entries: Vec<_> = match sheet.frames.take() {
        Value::Object(hash) => hash.into_iter().collect(),
        Value::Array(array) => {
            array.into_iter().enumerate().map(|(at, entry)| (at.to_string(), entry)).collect()
        }
        _ => return Err(Error::new("it has no \"frames\", so it is not TexturePacker's or Aseprite's JSON")),
    };
    for (key, entry) in entries {
        let entry: Entry = typed(entry, &format!("frame {key:?}: "))?;
        let size = [entry.frame.w.0, entry.frame.h.0];
        let cut = Cut {
            origin: [entry.frame.x.0, entry.frame.y.0],
            size,
            // TexturePacker turns a frame clockwise.
            turns: if entry.rotated { 3 } else { 0 },
            offset: entry.sprite_source_size.map_or([0, 0], |kept| [kept.x.0, kept.y.0]),
            untrimmed: entry.source_size.map_or(size, |source| [source.w.0, source.h.0]),
        };
        let seconds = entry.duration.filter(|ms| (1.0..=limits::NUMBER).contains(ms)).map(|ms| ms / 1000.0);
        atlas.add_frame(Frame { name: entry.filename.unwrap_or(key), page, cut, seconds });
    }
    Ok(())
}
