//! The XML of Sparrow and Starling: a `TextureAtlas` of `SubTexture` elements.

use std::{collections::HashMap, fmt::Display, path::Path};

use glam::Vec2;
use quick_xml::{
    Reader, Writer, XmlVersion,
    events::{BytesStart, Event},
};

use super::{
    Atlas, Cut, Frame, Page,
    packing::{Packing, Place},
    whole,
};
use crate::scene::{
    error::{Error, Result},
    files::{Files, beside},
};

const PAGE: &[u8] = b"TextureAtlas";
const FRAME: &[u8] = b"SubTexture";

fn invalid(cause: impl Display) -> Error {
    Error::new(format!("it is not valid XML: {cause}"))
}

struct Attributes(HashMap<String, String>);

impl Attributes {
    fn of(element: &BytesStart) -> Result<Self> {
        let pairs = element.attributes().map(|attribute| {
            let attribute = attribute.map_err(invalid)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(invalid)?;
            Ok((String::from_utf8_lossy(attribute.key.as_ref()).into(), value.into()))
        });
        pairs.collect::<Result<_>>().map(Self)
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.0.get(key)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn whole<T: TryFrom<i64>>(&self, key: &str) -> Result<Option<T>> {
        let read = |text| {
            let number = self.number(key).and_then(whole);
            number.ok_or_else(|| Error::new(format!("{key}={text:?}: expected a whole number of texels")))
        };
        self.0.get(key).map(read).transpose()
    }

    fn flag(&self, key: &str) -> Result<bool> {
        match self.0.get(key).map(|text| text.trim().to_lowercase()).as_deref() {
            None | Some("false" | "0" | "") => Ok(false),
            Some("true" | "1") => Ok(true),
            Some(other) => Err(Error::new(format!("{key}={other:?}: expected true or false"))),
        }
    }

    fn page(&self, atlas: &mut Atlas, path: &Path, files: &mut Files) -> Page {
        let namesake = path.with_extension("png");
        let mut image = self.0.get("imagePath").map_or(namesake.clone(), |name| beside(path, name));
        // Starling is handed its texture, so many packs have a stale name here.
        if files.head(&image).is_err() && files.head(&namesake).is_ok() {
            let (named, used) = (image.display(), namesake.display());
            atlas.warn("page", format!("its `imagePath`, {named}, is missing, so {used} is used"));
            image = namesake;
        }
        let side = |key| self.whole(key).ok().flatten();
        let size = side("width").zip(side("height")).map(Into::into);
        Page { image, size, scale: self.number("scale").map(|scale| scale as f32), ..Page::default() }
    }

    fn frame(&self, atlas: &Atlas) -> Result<Frame> {
        let lacks = |key| Error::new(format!("a SubTexture needs `{key}`"));
        let name = self.0.get("name").ok_or_else(|| lacks("name"))?;
        let needed = |key| self.whole::<u32>(key)?.ok_or_else(|| lacks(key));
        let mut cut = Cut::region([needed("x")?, needed("y")?, needed("width")?, needed("height")?]);
        // It is turned clockwise, and its size is that on the page.
        if self.flag("rotated")? {
            cut.turns = 3;
            cut.size.reverse();
        }
        cut.untrimmed = cut.size;
        if let (Some(width @ 1..), Some(height @ 1..)) =
            (self.whole("frameWidth")?, self.whole("frameHeight")?)
        {
            cut.untrimmed = [width, height];
            cut.offset =
                [self.whole::<i64>("frameX")?, self.whole("frameY")?].map(|start| -start.unwrap_or(0));
        }
        cut.flips = [self.flag("flipX")?, self.flag("flipY")?];
        let pivot = ["pivotX", "pivotY"].map(|key| self.number(key).map(|texels| texels as f32));
        let pivot = pivot[0].or(pivot[1]).map(|_| Vec2::from(pivot.map(Option::unwrap_or_default)));
        let is_trimmed = cut.is_trimmed() && ["frameX", "frameY"].iter().all(|key| self.0.contains_key(*key));
        Ok(Frame { pivot, is_trimmed, ..Frame::new(name.clone(), atlas.pages.len() - 1, cut) })
    }
}

pub(super) fn read(atlas: &mut Atlas, text: &str, path: &Path, files: &mut Files) -> Result<()> {
    let (mut reader, mut open) = (Reader::from_str(text), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let on_line =
            |error: Error| error.on_line(1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count());
        let event = reader.read_event().map_err(invalid).map_err(on_line)?;
        open += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match event {
            Event::Start(element) | Event::Empty(element) => match element.name().as_ref() {
                PAGE => {
                    let page = Attributes::of(&element).map_err(on_line)?.page(atlas, path, files);
                    atlas.pages.push(page);
                }
                FRAME if !atlas.pages.is_empty() => {
                    let frame =
                        Attributes::of(&element).and_then(|fields| fields.frame(atlas)).map_err(on_line)?;
                    atlas.add_frame(frame);
                }
                _ => {}
            },
            Event::Eof if open > 0 => return Err(on_line(invalid("it ends inside an element"))),
            Event::Eof => break,
            _ => {}
        }
    }
    if atlas.frames.is_empty() {
        let advice = "export the atlas as Sparrow or Starling XML, or as JSON";
        return Err(Error::new(format!("it has no SubTexture in a TextureAtlas: {advice}")));
    }
    // Animate writes a pivot only where it changes within a run of numbered frames.
    let mut pivots = HashMap::new();
    for Frame { name, pivot, .. } in &mut atlas.frames {
        let last = pivots.entry(name.trim_end_matches(|letter: char| letter.is_ascii_digit())).or_default();
        *last = pivot.or(*last);
        *pivot = *last;
    }
    Ok(())
}

/// The element with those of `changes` that it has attributes for.
fn changed(element: &BytesStart, changes: &[(&str, String)]) -> Result<BytesStart<'static>> {
    let (old, mut new) = (Attributes::of(element)?, element.to_owned());
    new.clear_attributes();
    for attribute in element.attributes().flatten() {
        let key = &*String::from_utf8_lossy(attribute.key.into_inner());
        let change = changes.iter().find(|(changed, _)| *changed == key).map(|(_, value)| value);
        new.push_attribute((key, change.unwrap_or(&old.0[key]).as_str()));
    }
    Ok(new)
}

fn frame_changes(old: &Attributes, place: &Place, margin: u32) -> Vec<(&'static str, String)> {
    let Place { origin: [x, y], size: [width, height], offset: [left, top], untrimmed: [across, down] } =
        *place;
    let sides = [
        ("x", x),
        ("y", y),
        ("width", width),
        ("height", height),
        ("frameWidth", across),
        ("frameHeight", down),
    ];
    let mut changes: Vec<_> = sides.map(|(key, number)| (key, number.to_string())).into();
    changes.extend(
        [("frameX", left), ("frameY", top)].map(|(key, start)| (key, (-i64::from(start)).to_string())),
    );
    let moved = |key| Some((key, ((old.number(key)? + f64::from(margin)) as f32).to_string()));
    changes.extend(["pivotX", "pivotY"].into_iter().filter_map(moved));
    changes.extend(["rotated", "flipX", "flipY"].map(|key| (key, "false".into())));
    changes
}

/// Changes the attributes that repacking moved, and keeps the others, and all other elements and comments.
pub(super) fn write(text: &str, packing: &Packing) -> Result<String> {
    let (mut reader, mut writer) = (Reader::from_str(text), Writer::new(Vec::new()));
    let (mut pages, mut places) = (packing.pages.iter(), packing.places.iter());
    loop {
        let mut event = reader.read_event().map_err(invalid)?;
        if let Event::Start(element) | Event::Empty(element) = &mut event {
            let has_page = pages.len() < packing.pages.len();
            if element.name().as_ref() == PAGE
                && let Some((name, [width, height])) = pages.next()
            {
                let changes = [
                    ("imagePath", name.clone()),
                    ("width", width.to_string()),
                    ("height", height.to_string()),
                ];
                *element = changed(element, &changes)?;
            } else if element.name().as_ref() == FRAME
                && has_page
                && let Some(place) = places.next()
            {
                *element =
                    changed(element, &frame_changes(&Attributes::of(element)?, place, packing.margin))?;
            }
        } else if event == Event::Eof {
            return String::from_utf8(writer.into_inner()).map_err(invalid);
        }
        writer.write_event(event).map_err(invalid)?;
    }
}
