//! The `.atlas` text of libGDX and Spine. A blank line starts a page, a bare line names a page or a
//! frame, and `key: values` lines describe the latest name. The old and new forms differ only in keys.

use std::path::Path;

use glam::Vec2;

use super::{
    Atlas, Cut, Frame, Page, natural_order,
    packing::{Packing, Place},
    whole,
};
use crate::scene::{
    error::{Error, Result},
    files::beside,
};

/// Each frame is held against so many of its neighbours, in the search for two that overlap.
const NEIGHBOURS: usize = 256;

enum Line<'a> {
    Blank,
    Page(&'a str),
    Frame(&'a str),
    /// The key is in lower case.
    OfPage(String, &'a str),
    OfFrame(String, &'a str),
}

/// Each line as it is written, with its ending, and what it means.
fn lines(text: &str) -> impl Iterator<Item = (&str, Line<'_>)> {
    let mut names_on_page = 0;
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' }).map(move |written| {
        let line = match (written.trim(), written.split_once(':')) {
            ("", _) => {
                names_on_page = 0;
                Line::Blank
            }
            (name, None) => {
                names_on_page += 1;
                if names_on_page == 1 { Line::Page(name) } else { Line::Frame(name) }
            }
            (_, Some((key, values))) => match names_on_page {
                // Spine may put a header of its own before the first page.
                0 => Line::Blank,
                1 => Line::OfPage(key.trim().to_ascii_lowercase(), values.trim()),
                _ => Line::OfFrame(key.trim().to_ascii_lowercase(), values.trim()),
            },
        };
        (written, line)
    })
}

#[derive(Default)]
struct Region<'a> {
    name: &'a str,
    line: usize,
    origin: Option<[u32; 2]>,
    size: Option<[u32; 2]>,
    untrimmed: Option<[u32; 2]>,
    /// These two are from the bottom left.
    offset: Option<[u32; 2]>,
    pivot: Option<[i32; 2]>,
    turns: u8,
    index: Option<u32>,
}

fn numbers<T: TryFrom<i64>, const N: usize>(values: &str) -> Result<[T; N], String> {
    let all: Option<Vec<_>> = values.split(',').map(|text| whole(text.trim().parse().ok()?)).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("expected {N} whole numbers from 0"))
}

impl Region<'_> {
    fn set(&mut self, key: &str, values: &str) -> Result<(), String> {
        match key {
            "xy" => self.origin = Some(numbers(values)?),
            "size" => self.size = Some(numbers(values)?),
            "bounds" => {
                let [x, y, width, height] = numbers(values)?;
                (self.origin, self.size) = (Some([x, y]), Some([width, height]));
            }
            "offset" => self.offset = Some(numbers(values)?),
            "orig" => self.untrimmed = Some(numbers(values)?),
            "offsets" => {
                let [x, y, width, height] = numbers(values)?;
                (self.offset, self.untrimmed) = (Some([x, y]), Some([width, height]));
            }
            // These tools turn a frame counter-clockwise.
            "rotate" => {
                self.turns = match (values.to_ascii_lowercase().as_str(), numbers::<u32, 1>(values)) {
                    ("false", _) => 0,
                    ("true", _) => 1,
                    (_, Ok([degrees @ (0 | 90 | 180 | 270)])) => (degrees / 90) as u8,
                    _ => return Err("expected true, false, 90, 180 or 270".into()),
                }
            }
            "index" if values.parse() == Ok(-1.0) => self.index = None,
            "index" => self.index = Some(numbers::<u32, 1>(values)?[0]),
            "origin" => self.pivot = numbers(values).ok(),
            // Nine-patch splits, and values of the user's own.
            _ => {}
        }
        Ok(())
    }

    fn add_to(self, atlas: &mut Atlas) -> Result<()> {
        let (Some(origin), Some(size)) = (self.origin, self.size) else {
            let cause = format!("frame {:?} needs `bounds`, or `xy` and `size`", self.name);
            return Err(Error::new(cause).on_line(self.line));
        };
        let untrimmed = self.untrimmed.filter(|&sides| sides != [0, 0]).unwrap_or(size);
        let [left, bottom] = self.offset.unwrap_or_default();
        let offset = [left, untrimmed[1].saturating_sub(size[1]).saturating_sub(bottom)].map(i64::from);
        let name = self.index.map_or(self.name.into(), |index| format!("{}_{index}", self.name));
        if self.index.is_some() {
            atlas.by_name.entry(self.name.into()).or_insert(atlas.frames.len());
            atlas.animations.entry(self.name.into()).or_default().push(name.clone());
        }
        let cut =
            Cut { origin, size, turns: self.turns, offset, untrimmed, flips: [false; 2], polygon: None };
        atlas.add_frame(Frame {
            pivot: self.pivot.map(|[x, y]| Vec2::new(x as f32, untrimmed[1] as f32 - y as f32)),
            is_trimmed: cut.is_trimmed() && self.offset.is_some() && self.untrimmed.is_some(),
            ..Frame::new(name, atlas.pages.len() - 1, cut)
        });
        Ok(())
    }
}

fn set_page(atlas: &mut Atlas, key: &str, values: &str) {
    let Some(page) = atlas.pages.last_mut() else { return };
    match key {
        "pma" => page.premultiplied = values.eq_ignore_ascii_case("true"),
        "size" => (page.size, page.is_resizable) = (numbers(values).ok(), true),
        "scale" => page.scale = values.parse().ok(),
        "format" if ["Alpha", "Intensity", "LuminanceAlpha"].contains(&values) => {
            atlas
                .warn("format", format!("`format: {values}` is ignored, and the page keeps its own colours"));
        }
        _ => {}
    }
}

/// Spine packs meshes by their hulls, which only the skeleton has.
fn overlap(frames: &[Frame]) -> Option<[&str; 2]> {
    let corners = |frame: &Frame| {
        let ([x, y], [width, height]) = (frame.cut.origin, frame.cut.size_on_page());
        (frame.page, [x, y], [x.saturating_add(width), y.saturating_add(height)])
    };
    let mut boxes: Vec<_> = frames.iter().map(|frame| (corners(frame), frame.name.as_str())).collect();
    boxes.sort();
    boxes.dedup_by_key(|(corners, _)| *corners);
    boxes.iter().enumerate().find_map(|(index, &((page, low, high), name))| {
        let near = boxes[index + 1..].iter().take(NEIGHBOURS);
        let mut near =
            near.take_while(|((other_page, start, _), _)| *other_page == page && start[0] < high[0]);
        near.find(|((_, start, end), _)| start[1] < high[1] && low[1] < end[1])
            .map(|(_, other)| [name, other])
    })
}

pub(super) fn read(atlas: &mut Atlas, text: &str, path: &Path) -> Result<()> {
    let mut region: Option<Region> = None;
    for (line, number) in lines(text).map(|(_, line)| line).chain([Line::Blank]).zip(1..) {
        if let (Line::OfFrame(key, values), Some(region)) = (&line, &mut region) {
            let set = region.set(key, values);
            set.map_err(|cause| Error::new(format!("{key}: {values}: {cause}")).on_line(number))?;
            continue;
        }
        region.take().map(|region| region.add_to(atlas)).transpose()?;
        match line {
            Line::Page(name) => atlas.pages.push(Page { image: beside(path, name), ..Page::default() }),
            Line::OfPage(key, _) if ["bounds", "xy"].contains(&key.as_str()) => {
                let cause =
                    format!("`{key}` belongs to a frame, and the blank line above has started a page");
                return Err(Error::new(cause).on_line(number));
            }
            Line::OfPage(key, values) => set_page(atlas, &key, values),
            Line::Frame(name) => region = Some(Region { name, line: number, ..Region::default() }),
            Line::Blank | Line::OfFrame(..) => {}
        }
    }
    if atlas.frames.is_empty() {
        return Err(Error::new("it has no frames, so it is not a libGDX or Spine atlas"));
    }
    atlas.animations.values_mut().for_each(|names| names.sort_by_cached_key(|name| natural_order(name)));
    if let Some([one, other]) = overlap(&atlas.frames) {
        let advice = "so each may show a piece of the other: pack the atlas as rectangles, not polygons";
        atlas.warn("overlap", format!("the `bounds` of {one:?} and {other:?} overlap, {advice}"));
    }
    Ok(())
}

/// The new values of a frame's key, if repacking changes them.
fn frame_values(key: &str, values: &str, place: &Place, margin: u32) -> Option<Vec<i64>> {
    let Place { origin: [x, y], size: [width, height], offset: [left, top], untrimmed: [across, down] } =
        *place;
    let (bottom, margin) = (down - height - top, i64::from(margin));
    let new: &[u32] = match key {
        "xy" => &[x, y],
        "size" => &[width, height],
        "bounds" => &[x, y, width, height],
        "offset" => &[left, bottom],
        "orig" => &[across, down],
        "offsets" => &[left, bottom, across, down],
        "rotate" => &[0],
        "origin" => return Some(numbers::<i64, 2>(values).ok()?.map(|start| start + margin).into()),
        // -1 is for no padding.
        "split" | "pad" => {
            return Some(
                numbers::<i64, 4>(values)
                    .ok()?
                    .map(|side| if side < 0 { side } else { side + margin })
                    .into(),
            );
        }
        _ => return None,
    };
    Some(new.iter().copied().map(i64::from).collect())
}

/// Changes the values that repacking moved, and keeps every other byte.
pub(super) fn write(text: &str, packing: &Packing) -> String {
    let (mut pages, mut places) = (packing.pages.iter(), packing.places.iter());
    let (mut page, mut place) = (None, None);
    let list = |numbers: Vec<i64>, old: &str| {
        let numbers: Vec<_> = numbers.iter().map(i64::to_string).collect();
        numbers.join(if old.contains(", ") { ", " } else { "," })
    };
    let lines = lines(text).map(|(written, line)| {
        let change = match line {
            Line::Page(old) => {
                page = pages.next();
                page.map(|(name, _)| (old, name.clone()))
            }
            Line::OfPage(key, old) if key == "size" => {
                page.map(|(_, size)| (old, list(size.map(i64::from).into(), old)))
            }
            // These would drop the alpha round the line.
            Line::OfPage(key, old @ ("RGB888" | "RGB565")) if key == "format" => {
                Some((old, "RGBA8888".into()))
            }
            Line::Frame(_) => {
                place = places.next();
                None
            }
            Line::OfFrame(key, old) if key == "rotate" && old.parse::<f64>().is_err() => {
                Some((old, "false".into()))
            }
            Line::OfFrame(key, old) => place
                .and_then(|place| frame_values(&key, old, place, packing.margin))
                .map(|new| (old, list(new, old))),
            Line::Blank | Line::OfPage(..) => None,
        };
        let Some((old, new)) = change else { return written.into() };
        let end = written.trim_end().len();
        format!("{}{new}{}", &written[..end - old.len()], &written[end..])
    });
    lines.collect()
}
