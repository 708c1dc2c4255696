//! Sprite sheets with named frames. Each format's module reads it, and writes it again for repacked pages.

mod cut;
mod json;
mod packing;
mod sheet;
mod tags;
mod text;
mod xml;

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use glam::{UVec2, Vec2};

pub use self::sheet::Sheet;
use self::tags::Numbering;
pub(super) use self::{cut::Cut, tags::Sequence};
use super::{
    error::{Error, Result, listing},
    files::{Files, has_extension, without_byte_order_mark},
    foreign::{self, expect_text},
    format::Format,
    picture::{Header, Tag},
};

/// Browsers show a frame this brief for a tenth of a second, and GIFs are made to look right there.
const BRIEFEST_DELAY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Syntax {
    #[default]
    Text,
    Json,
    Xml,
}

#[derive(Debug, Default)]
pub(super) struct Page {
    pub image: PathBuf,
    pub premultiplied: bool,
    /// What the atlas says that it is.
    size: Option<[u32; 2]>,
    /// Whether frames are shares of that size, as in Spine, and not texels of the picture.
    is_resizable: bool,
    /// How much the art was scaled before packing.
    scale: Option<f32>,
}

impl Page {
    /// The size that the atlas was written for, if the picture has another.
    fn other_size(&self, actual: [u32; 2]) -> Option<[u32; 2]> {
        self.size.filter(|&size| size != actual && !size.contains(&0))
    }

    /// Where a frame lies on a picture of the `actual` size.
    pub fn fit(&self, cut: &Cut, actual: [u32; 2]) -> Cut {
        let Some(written) = self.other_size(actual).filter(|_| self.is_resizable) else { return cut.clone() };
        cut.resized(UVec2::from(actual).as_dvec2() / UVec2::from(written).as_dvec2())
    }

    /// A warning, if frames in texels were written for a picture of another size.
    pub fn mismatch(&self, image: &Path, [across, down]: [u32; 2]) -> Option<String> {
        let [width, height] = self.other_size([across, down]).filter(|_| !self.is_resizable)?;
        let image = image.display();
        Some(format!(
            "its `size` is {width}x{height}, and {image} is {across}x{down}, so the frames may not fit"
        ))
    }

    pub fn scale_warning(&self) -> Option<String> {
        let scale = self.scale.filter(|&scale| scale > 0.0 && scale != 1.0)?;
        Some(format!(
            "it was packed at a `scale` of {scale}, and one texel is still one unit: \
             `scale = {}` on the part gives the art its first size",
            scale.recip()
        ))
    }
}

#[derive(Debug)]
pub(super) struct Frame {
    pub name: String,
    pub page: usize,
    /// Which of an animated page's pictures it is on.
    pub moment: usize,
    pub cut: Cut,
    pub seconds: Option<f32>,
    /// In texels from the untrimmed picture's top left.
    pub pivot: Option<Vec2>,
    /// The clear texels on each side that the atlas counts as part of its rectangle.
    padding: u32,
    /// Whether it has the fields that say what was trimmed, and uses them.
    is_trimmed: bool,
}

impl Frame {
    fn new(name: String, page: usize, cut: Cut) -> Self {
        let is_trimmed = cut.is_trimmed();
        Self { name, page, moment: 0, cut, seconds: None, pivot: None, padding: 0, is_trimmed }
    }
}

#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub pages: Vec<Page>,
    pub frames: Vec<Frame>,
    /// By kind, and without the file's name.
    pub warnings: BTreeMap<&'static str, String>,
    /// Whether it stands for an animated picture or an Aseprite file, and not for a packed sheet.
    pub is_animation: bool,
    syntax: Syntax,
    /// The text of each file: several for a multi-pack.
    documents: Vec<(PathBuf, String)>,
    normal_maps: Vec<PathBuf>,
    by_name: HashMap<String, usize>,
    tags: HashMap<String, (Tag, Arc<Numbering>)>,
    /// TexturePacker's, by their frames' names.
    animations: HashMap<String, Vec<String>>,
    /// Of all the frames of an animated picture.
    plays: Option<u32>,
}

/// A count that may be written as `4.0`.
fn whole<T: TryFrom<i64>>(number: f64) -> Option<T> {
    (number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX)).then_some(number as i64)?.try_into().ok()
}

impl Atlas {
    pub fn read(path: &Path, files: &mut Files) -> Result<Self> {
        let text = expect_text(files, path, "an atlas")?;
        let text = without_byte_order_mark(&text);
        if let Some(cause) = foreign::refusal(path, text.as_bytes()) {
            return Err(Error::new(cause).in_file(path));
        }
        let syntax = match text.trim_start().chars().next() {
            Some('{') => Syntax::Json,
            Some('<') => Syntax::Xml,
            _ if has_extension(path, &["json"]) => Syntax::Json,
            _ if has_extension(path, &["xml"]) => Syntax::Xml,
            _ => Syntax::Text,
        };
        let mut atlas = Self { syntax, documents: vec![(path.into(), text.into())], ..Self::default() };
        match syntax {
            Syntax::Json => json::read(&mut atlas, files)?,
            Syntax::Xml => xml::read(&mut atlas, text, path, files).map_err(|error| error.in_file(path))?,
            Syntax::Text => text::read(&mut atlas, text, path).map_err(|error| error.in_file(path))?,
        }
        files.named.extend(atlas.pages.iter().map(|page| &page.image).chain(&atlas.normal_maps).cloned());
        if let Some(frame) = atlas.frames.iter().find(|frame| frame.cut.is_cropped()) {
            let ([width, height], name) = (frame.cut.untrimmed, &frame.name);
            atlas.warn(
                "crop",
                format!("frame {name:?} reaches outside its untrimmed {width}x{height}, and is cropped"),
            );
        }
        Ok(atlas)
    }

    /// The frames of an animation, named by their numbers from 0.
    pub fn of_picture(path: &Path, header: &Header) -> Self {
        let is_animation = header.frames() > 1 || header.format == Format::Aseprite;
        let mut atlas = Self { is_animation, plays: header.timing.plays, ..Self::default() };
        atlas.pages.push(Page { image: path.into(), ..Page::default() });
        for moment in 0..header.frames() {
            let delay = header.timing.delays.get(moment).copied().unwrap_or_default();
            let is_usable = delay > BRIEFEST_DELAY || header.format == Format::Aseprite && !delay.is_zero();
            let seconds = Some(if is_usable { delay.as_secs_f32() } else { 0.1 });
            let cut = Cut::region([0, 0, header.size[0], header.size[1]]);
            atlas.add_frame(Frame { moment, seconds, ..Frame::new(moment.to_string(), 0, cut) });
        }
        atlas.add_tags(header.tags.clone(), Numbering::by_place(0..header.frames()));
        atlas
    }

    /// The first warning of a `kind` stands for the rest.
    fn warn(&mut self, kind: &'static str, warning: String) {
        self.warnings.entry(kind).or_insert(warning);
    }

    fn add_frame(&mut self, frame: Frame) {
        // A frame's own name beats another's that lost its extension.
        let other = self.by_name.insert(frame.name.replace('\\', "/"), self.frames.len());
        if other.is_some_and(|other| self.frames.get(other).is_some_and(|other| other.name == frame.name)) {
            self.warn(
                "name",
                format!("several frames are named {:?}, and that name finds the last", frame.name),
            );
        }
        self.by_name.entry(lookup_name(&frame.name)).or_insert(self.frames.len());
        self.frames.push(frame);
    }

    fn add_tags(&mut self, tags: Vec<Tag>, numbering: Numbering) {
        let numbering = Arc::new(numbering);
        for tag in tags {
            if let Some((old, _)) = self.tags.insert(tag.name.clone(), (tag, numbering.clone())) {
                self.warn(
                    "tag",
                    format!("several tags are named {:?}, and that name plays the latest", old.name),
                );
            }
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.replace('\\', "/")).or_else(|| self.by_name.get(&lookup_name(name))).copied()
    }

    pub fn frame(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let names = listing(self.frames.iter().map(|frame| frame.name.as_str()));
            let mut tags: Vec<_> =
                self.tags.keys().chain(self.animations.keys()).map(String::as_str).collect();
            tags.sort_unstable();
            let tags =
                if tags.is_empty() { String::new() } else { format!(", and the tags {}", listing(tags)) };
            Error::new(format!("there is no frame {name:?}; there are {names}{tags}"))
        })
    }

    pub fn all_frames(&self) -> Sequence {
        Sequence { frames: (0..self.frames.len()).collect(), plays: self.plays, warning: None }
    }

    /// The frames of a tag or an animation, or else those whose names start with `name`.
    pub fn sequence(&self, name: &str) -> Result<Sequence> {
        let listed = self.animations.get(name).map_or(&[][..], Vec::as_slice);
        let frames: Vec<_> = listed.iter().filter_map(|frame| self.find(frame)).collect();
        if !frames.is_empty() {
            // A lone pack may lack some.
            let lacking = listed.iter().find(|frame| self.find(frame).is_none());
            let warning =
                lacking.map(|frame| format!("animation {name:?} plays without {frame:?}, which is missing"));
            return Ok(Sequence { frames, plays: None, warning });
        } else if let Some((tag, numbering)) = self.tags.get(name) {
            return tag.sequence(numbering);
        }
        let Sequence { mut frames, plays, warning } = self.all_frames();
        frames.retain(|&index| self.frames[index].name.starts_with(name));
        frames.sort_by_cached_key(|&index| natural_order(&self.frames[index].name));
        if frames.is_empty() {
            frames.push(self.frame(name)?);
        }
        Ok(Sequence { frames, plays, warning })
    }
}

fn lookup_name(name: &str) -> String {
    let extensions = ["png", "jpg", "jpeg", "webp", "gif", "tga", "bmp", "psd", "ase", "aseprite"];
    let is_file = has_extension(Path::new(name), &extensions);
    name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem).replace('\\', "/")
}

/// A key that puts `walk_2` before `walk_10`: runs of digits compare by length first.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.into())).collect()
}
