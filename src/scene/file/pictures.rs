//! Which pictures a part shows, and when: an image, its regions, or an atlas's frames.

use std::rc::Rc;

use super::{
    keyframes::Keyed,
    library::{Library, Recipe},
    table::Table,
    value::Value,
};
use crate::scene::{
    atlas::{Atlas, Cut},
    error::Result,
    track::{Ease, Key, Loop, Timeline, Track},
};

const USUAL_FPS: f32 = 12.0;

pub(super) struct Pictures {
    /// Empty for a part with no image.
    pub textures: Vec<usize>,
    /// Indices of `textures`.
    pub shown: Track<usize>,
    pub timeline: Timeline,
}

struct Sheet<'l, 'a> {
    library: &'l mut Library,
    file: Value<'a>,
    image: Option<Value<'a>>,
    atlas: Option<Rc<Atlas>>,
    premultiplied: Option<bool>,
    opaque: bool,
    textures: Vec<usize>,
}

/// A picture's index, and how long its atlas says to show it.
type Shown = (usize, Option<f32>);

impl Sheet<'_, '_> {
    fn add(&mut self, recipe: Recipe, file: Value, selection: Value) -> Result<usize> {
        self.textures.push(self.library.texture(recipe, file, selection)?);
        Ok(self.textures.len() - 1)
    }

    fn add_cut(&mut self, cut: Option<Cut>, selection: Value) -> Result<Shown> {
        let premultiplied = self.premultiplied.unwrap_or(false);
        let recipe = Recipe { image: self.file.path()?, cut, premultiplied, opaque: self.opaque };
        Ok((self.add(recipe, self.file, selection)?, None))
    }

    fn add_frame(&mut self, atlas: &Atlas, frame: usize, selection: Value) -> Result<Shown> {
        let frame = &atlas.frames[frame];
        let page = &atlas.pages[frame.page];
        let image = match self.image {
            Some(image) if atlas.pages.len() > 1 => return Err(image.error("the atlas has several pages")),
            Some(image) => image.path()?,
            None => page.image.clone(),
        };
        let premultiplied = self.premultiplied.unwrap_or(page.premultiplied);
        let recipe = Recipe { image, cut: Some(frame.cut), premultiplied, opaque: self.opaque };
        Ok((self.add(recipe, self.image.unwrap_or(self.file), selection)?, frame.seconds))
    }

    /// A frame's name, or a region.
    fn add_one(&mut self, value: Value) -> Result<Shown> {
        let Some(atlas) = self.atlas.clone() else {
            let region = value.array("[x, y, width, height]", Value::natural)?;
            return self.add_cut(Some(Cut::region(region)), value);
        };
        self.add_frame(&atlas, value.blame(atlas.frame(value.text()?))?, value)
    }

    fn add_many(&mut self, value: Value) -> Result<Vec<Shown>> {
        let Some((atlas, name)) = self.atlas.clone().zip(value.raw().as_str()) else {
            self.library.budgets.keyframes.spend(value, value.items()?.len() as u64)?;
            return value.list(|item| self.add_one(item));
        };
        let frames = value.blame(atlas.sequence(name))?;
        self.library.budgets.keyframes.spend(value, frames.len() as u64)?;
        frames.into_iter().map(|frame| self.add_frame(&atlas, frame, value)).collect()
    }
}

fn flipbook(frames: Vec<Shown>, fps: Option<f32>) -> (Track<usize>, Timeline) {
    let mut length = 0.0_f64;
    let keys = frames.into_iter().map(|(value, seconds)| {
        // A little early, so that rounding never holds a frame past its time.
        let time = length as f32 - 1e-4;
        length +=
            seconds.filter(|_| fps.is_none()).map_or(1.0 / f64::from(fps.unwrap_or(USUAL_FPS)), f64::from);
        Key { time, ease: Ease::Step, value }
    });
    (Track { rest: 0, keys: keys.collect() }, Timeline::new(length as f32, Loop::Repeat))
}

pub(super) fn read<'a>(
    table: &Table<'a>,
    keyed: &Keyed<'_, 'a>,
    opaque: bool,
    library: &mut Library,
) -> Result<Pictures> {
    // A part that changes its preset's kind of file leaves that file's frames or regions behind.
    let newest = table.newest(&["image", "atlas"]);
    let (image, atlas) = (newest.get("image"), newest.get("atlas"));
    let ([one, many], others, needed) = match atlas {
        Some(_) => (["frame", "frames"], ["region", "regions"], "it needs `image`, without `atlas`"),
        None => (["region", "regions"], ["frame", "frames"], "it needs `atlas`"),
    };
    table.newest(&["image", "atlas", others[0], others[1]]).refuse(&others, needed)?;
    if let Some(value) = keyed.first_keyed(others[0]) {
        return Err(value.error(needed));
    }
    let premultiplied = table.optional("premultiplied", Value::flag)?;
    let fps = table.optional("fps", |fps| fps.within(0.001..=1000.0))?;
    let selection = table.one_of(&[one, many])?;
    let Some(file) = atlas.or(image) else {
        let none = Pictures { textures: Vec::new(), shown: Track::fixed(0), timeline: Timeline::default() };
        return selection
            .or(keyed.first_keyed(one))
            .map_or(Ok(none), |value| Err(value.error("it needs `image`")));
    };

    let atlas = atlas.map(|atlas| library.atlas(atlas)).transpose()?;
    let mut sheet = Sheet { library, file, image, atlas, premultiplied, opaque, textures: Vec::new() };
    let keys = keyed.keys(one, |value| Ok(sheet.add_one(value)?.0))?;
    let (shown, timeline) = match (selection, sheet.atlas.clone()) {
        _ if !keys.is_empty() => (Track { rest: 0, keys }, keyed.timeline),
        (Some(list), _) if list.key == many => flipbook(sheet.add_many(list)?, fps),
        (Some(single), _) => (Track::fixed(sheet.add_one(single)?.0), Timeline::default()),
        (None, Some(_)) => return Err(file.error("it needs `frame` or `frames`")),
        (None, None) => (Track::fixed(sheet.add_cut(None, file)?.0), Timeline::default()),
    };
    Ok(Pictures { textures: sheet.textures, shown, timeline })
}
