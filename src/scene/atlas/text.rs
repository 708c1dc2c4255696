//! The `.atlas` text of libGDX and Spine. A blank line starts a page, a bare line names a page or a
//! frame, and `key: values` lines describe the latest name. The old and new forms differ only in keys.

use std::path::Path;

use super::{Atlas, Cut, Frame, Page};
use crate::scene::{
    error::{Error, Result},
    files::beside,
};

#[derive(Default)]
struct Region<'a> {
    name: &'a str,
    line: usize,
    origin: Option<[u32; 2]>,
    size: Option<[u32; 2]>,
    untrimmed: Option<[u32; 2]>,
    /// From the bottom left.
    offset: [u32; 2],
    turns: u8,
    index: Option<u32>,
}

fn numbers<const N: usize>(values: &str) -> Result<[u32; N], String> {
    let whole = |text: &str| {
        let number: f64 = text.trim().parse().ok()?;
        (f64::from(number as u32) == number).then_some(number as u32)
    };
    let all: Option<Vec<_>> = values.split(',').map(whole).collect();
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
            "offset" => self.offset = numbers(values)?,
            "orig" => self.untrimmed = Some(numbers(values)?),
            "offsets" => {
                let [x, y, width, height] = numbers(values)?;
                (self.offset, self.untrimmed) = ([x, y], Some([width, height]));
            }
            // These tools turn a frame counter-clockwise.
            "rotate" => {
                self.turns = match (values.to_ascii_lowercase().as_str(), numbers(values)) {
                    ("false", _) => 0,
                    ("true", _) => 1,
                    (_, Ok([degrees @ (0 | 90 | 180 | 270)])) => (degrees / 90) as u8,
                    _ => return Err("expected true, false, 90, 180 or 270".into()),
                }
            }
            "index" if values.parse() == Ok(-1.0) => self.index = None,
            "index" => self.index = Some(numbers::<1>(values)?[0]),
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
        let offset = [self.offset[0], untrimmed[1].saturating_sub(size[1]).saturating_sub(self.offset[1])];
        let name = self.index.map_or(self.name.into(), |index| format!("{}_{index}", self.name));
        if self.index.is_some() {
            atlas.by_name.entry(self.name.into()).or_insert(atlas.frames.len());
        }
        let cut = Cut { origin, size, turns: self.turns, offset, untrimmed };
        atlas.add_frame(Frame { name, page: atlas.pages.len() - 1, cut, seconds: None });
        Ok(())
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    let mut region: Option<Region> = None;
    let mut in_page = false;
    for (line, number) in text.lines().map(str::trim).chain([""]).zip(1..) {
        if let Some((key, values)) = line.split_once(':') {
            let (key, values) = (key.trim().to_ascii_lowercase(), values.trim());
            if let Some(region) = &mut region {
                let set = region.set(&key, values);
                set.map_err(|cause| Error::new(format!("{key}: {values}: {cause}")).on_line(number))?;
            } else if let Some(page) = atlas.pages.last_mut().filter(|_| in_page && key == "pma") {
                page.premultiplied = values.eq_ignore_ascii_case("true");
            }
            continue;
        }
        region.take().map(|region| region.add_to(&mut atlas)).transpose()?;
        if in_page && !line.is_empty() {
            region = Some(Region { name: line, line: number, ..Region::default() });
        } else if !line.is_empty() {
            atlas.pages.push(Page { image: beside(path, line), premultiplied: false });
        }
        in_page = !line.is_empty();
    }
    if atlas.frames.is_empty() {
        return Err(Error::new("it has no frames, so it is not a libGDX or Spine atlas"));
    }
    Ok(atlas)
}
