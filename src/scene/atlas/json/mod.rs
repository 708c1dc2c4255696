//! TexturePacker's JSON, as a hash, an array or a multi-pack, and Aseprite's, which has the same shape.

mod write;

use std::{path::Path, sync::Arc};

use glam::{IVec2, UVec2, Vec2};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
pub(super) use write::write;

use super::{Atlas, Cut, Frame, Numbering, Page, Tag, cut::POLYGON_STEPS, whole};
use crate::scene::{
    error::{Error, Result},
    files::{Files, beside, without_byte_order_mark},
    foreign::expect_text,
    limits,
};

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        whole(number).map(Self).ok_or(format!("{number} is not a whole number from 0"))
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
    // Tools differ on the shapes of these, and a frame is drawn without them.
    #[serde(default)]
    pivot: Value,
    #[serde(default)]
    anchor: Value,
    #[serde(default)]
    vertices: Value,
    #[serde(rename = "verticesUV")]
    corners: Option<Vec<[f32; 2]>>,
    triangles: Option<Vec<[Whole; 3]>>,
}

#[derive(Deserialize)]
struct WrittenTag {
    name: String,
    from: Whole,
    to: Whole,
    #[serde(default)]
    direction: String,
    #[serde(default)]
    repeat: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<WrittenTag>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pack {
    frames: Value,
    image: Option<String>,
    /// The pages of a multi-pack in one file.
    textures: Vec<Pack>,
    animations: Map<String, Value>,
    meta: Meta,
    size: Value,
    scale: Value,
    #[serde(rename = "normalMap")]
    normal_map: Value,
}

fn typed<T: DeserializeOwned>(value: Value, what: &str) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::new(format!("{what}{error}")))
}

fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| Error::new(format!("it is not valid JSON: {error}")))
}

/// Some numbers are written in quotes.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Reads the atlas's one document, and the packs that go with it.
pub(super) fn read(atlas: &mut Atlas, files: &mut Files) -> Result<()> {
    let mut done = 0;
    while let Some((pack, text)) = atlas.documents.get(done) {
        let (pack, root) = (pack.clone(), parse(text));
        // Parsing keeps one value for each key, so only the text shows that frames were lost.
        let expected = atlas.frames.len() + text.matches("\"sourceSize\"").count();
        let related =
            root.and_then(|root| add_pack(atlas, root, &pack)).map_err(|error| error.in_file(&pack))?;
        if atlas.frames.len() < expected {
            atlas.warn(
                "name",
                "several frames share a name, and only the last is kept: export the JSON as an array".into(),
            );
        }
        for path in related.iter().map(|name| beside(&pack, name)) {
            if atlas.documents.iter().any(|(known, _)| same_file(known, &path)) {
                continue;
            } else if atlas.documents.len() == limits::REFERENCES {
                let cause = format!("related_multi_packs passes the limit of {} files", limits::REFERENCES);
                return Err(Error::new(cause).in_file(&pack));
            }
            let text = expect_text(files, &path, "an atlas")?;
            atlas.documents.push((path, without_byte_order_mark(&text).into()));
        }
        done += 1;
    }
    Ok(())
}

fn same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Gives the names of the related packs.
fn add_pack(atlas: &mut Atlas, root: Value, path: &Path) -> Result<Vec<String>> {
    let mut pack: Pack = typed(root, "")?;
    let (first, mut pages) = (atlas.frames.len(), std::mem::take(&mut pack.textures));
    if pages.is_empty() {
        add_page(atlas, &mut pack, &Meta::default(), path)?;
    }
    pages.iter_mut().try_for_each(|page| add_page(atlas, page, &pack.meta, path))?;
    let tags = pack.meta.tags.into_iter().map(|WrittenTag { name, from, to, direction, repeat }| {
        let direction = direction.to_lowercase().replace(['_', '-', ' '], "");
        if !["", "forward", "reverse", "pingpong", "pingpongreverse"].contains(&direction.as_str()) {
            atlas.warn("direction", format!("tag {name:?} has the unknown `direction` {direction:?}"));
        }
        let (reverse, ping_pong) = (direction.ends_with("reverse"), direction.starts_with("pingpong"));
        Tag {
            name,
            from: from.0,
            to: to.0,
            reverse,
            ping_pong,
            repeat: number(&repeat).and_then(whole).unwrap_or(0),
        }
    });
    let tags: Vec<_> = tags.collect();
    let numbering = Numbering::of_sheet(&atlas.frames, first, &tags);
    atlas.add_tags(tags, numbering);
    for (name, frames) in pack.animations {
        // Other tools keep other things under this key.
        let frames = frames.as_array().into_iter().flatten().filter_map(Value::as_str);
        atlas.animations.insert(name, frames.map(String::from).collect());
    }
    Ok(pack.meta.related_multi_packs)
}

/// `shared` is what a multi-pack in one file says of all its pages.
fn add_page(atlas: &mut Atlas, pack: &mut Pack, shared: &Meta, path: &Path) -> Result<()> {
    let named = pack.image.as_ref().or(pack.meta.image.as_ref());
    let meta = |key: &str| pack.meta.others.get(key).or(shared.others.get(key)).unwrap_or(&Value::Null);
    let size = |size: &Value| Size::deserialize(size).ok().map(|size| [size.w.0, size.h.0]);
    let page = atlas.pages.len();
    atlas.pages.push(Page {
        image: named.map_or_else(|| path.with_extension("png"), |name| beside(path, name)),
        premultiplied: ["premultipliedAlpha", "premultiplyAlpha"].iter().any(|key| meta(key) == true),
        size: size(&pack.size).or(pack.meta.others.get("size").and_then(size)),
        is_resizable: false,
        scale: number(&pack.scale).or(number(meta("scale"))).map(|scale| scale as f32),
    });
    if let Some(name) = pack.normal_map.as_str().or(meta("normalMap").as_str()) {
        atlas.normal_maps.push(beside(path, name));
        atlas.warn("normals", format!("its `normalMap`, {name}, is neither drawn nor repacked"));
    }
    let entries: Vec<_> = match pack.frames.take() {
        Value::Object(hash) => hash.into_iter().collect(),
        Value::Array(array) => {
            array.into_iter().enumerate().map(|(at, entry)| (at.to_string(), entry)).collect()
        }
        _ => return Err(Error::new("it has no \"frames\", so it is not TexturePacker's or Aseprite's JSON")),
    };
    for (key, entry) in entries {
        let what = format!("frame {key:?}: ");
        let entry: Entry = typed(entry, &what)?;
        if entry.corners.is_none() && !entry.vertices.is_null() {
            atlas.warn("polygon", format!("{what}`vertices` without `verticesUV` are ignored"));
        }
        let frame = entry.frame(key, page).map_err(|cause| Error::new(format!("{what}{cause}")))?;
        atlas.add_frame(frame);
    }
    Ok(())
}

impl Entry {
    /// Aseprite's inner padding is in `frame`, and not in `spriteSourceSize`.
    fn padding(&self) -> Option<u32> {
        let kept = self.sprite_source_size.as_ref()?;
        let spare = [self.frame.w.0.checked_sub(kept.w.0)?, self.frame.h.0.checked_sub(kept.h.0)?];
        (spare[0] == spare[1] && spare[0] % 2 == 0).then_some(spare[0] / 2)
    }

    fn polygon(&self, cut: &Cut) -> Result<Option<Arc<[[IVec2; 3]]>>, String> {
        let Some(corners) = &self.corners else { return Ok(None) };
        let triangles = self.triangles.as_ref().ok_or("`verticesUV` needs `triangles`")?;
        let [origin, size] = [cut.origin, cut.size_on_page()].map(|pair| UVec2::from(pair).as_vec2());
        let corner = |Whole(index)| {
            let corner = corners.get(index as usize).ok_or(format!("`triangles` has no vertex {index}"))?;
            Ok::<_, String>(((Vec2::from(*corner) - origin) * POLYGON_STEPS).round().as_ivec2())
        };
        let triangles = triangles.iter().map(|&[a, b, c]| Ok([corner(a)?, corner(b)?, corner(c)?]));
        let triangles: Arc<[_]> = triangles.collect::<Result<_, String>>()?;
        let areas = triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.as_vec2() / POLYGON_STEPS);
            (b - a).perp_dot(c - a).abs() / 2.0
        });
        if triangles.len() > limits::POLYGON_TRIANGLES
            || areas.sum::<f32>() > 4.0 * (size + 8.0).element_product()
        {
            let most = limits::POLYGON_TRIANGLES;
            return Err(format!(
                "its `triangles` pass the limit of {most}, or cover far more than its rectangle"
            ));
        }
        Ok(Some(triangles))
    }

    fn frame(self, key: String, page: usize) -> Result<Frame, String> {
        let (padding, Rectangle { x, y, w, h }) = (self.padding().unwrap_or(0), &self.frame);
        let size = [w.0, h.0].map(|side| side - 2 * padding);
        let mut cut = Cut {
            origin: [x.0, y.0].map(|corner| corner.saturating_add(padding)),
            size,
            // TexturePacker turns a frame clockwise.
            turns: if self.rotated { 3 } else { 0 },
            offset: self
                .sprite_source_size
                .as_ref()
                .map_or([0, 0], |kept| [kept.x.0.into(), kept.y.0.into()]),
            untrimmed: self.source_size.as_ref().map_or(size, |source| [source.w.0, source.h.0]),
            flips: [false; 2],
            polygon: None,
        };
        cut.polygon = self.polygon(&cut)?;
        let share = |point: &Value| Some(Vec2::new(number(&point["x"])? as f32, number(&point["y"])? as f32));
        let pivot = share(&self.anchor)
            .or(share(&self.pivot))
            .map(|share| share * UVec2::from(cut.untrimmed).as_vec2());
        let seconds = self.duration.filter(|ms| (1.0..=limits::NUMBER).contains(ms)).map(|ms| ms / 1000.0);
        let is_trimmed = cut.is_trimmed() && self.sprite_source_size.is_some() && self.source_size.is_some();
        Ok(Frame {
            seconds,
            pivot,
            padding,
            is_trimmed,
            ..Frame::new(self.filename.unwrap_or(key), page, cut)
        })
    }
}
