//! Which pictures a part shows, and when: an image, its regions, or the frames of an atlas or an animation.

use std::{path::PathBuf, rc::Rc};

use glam::{UVec2, Vec2};

use super::{keyframes::Keyed, library::Library, table::Table, textures::Recipe, value::Value};
use crate::{
    Blend,
    scene::{
        atlas::{Atlas, Cut, Sequence},
        error::Result,
        limits::FRAMES,
        track::{Ease, Key, Loop, Timeline},
    },
};

const USUAL_FPS: f32 = 12.0;

/// One picture of a part, as its file lays it out.
#[derive(Clone, Copy)]
pub(super) struct Sprite {
    pub texture: usize,
    /// The texture's, unless its atlas's page has been resized.
    pub size: Vec2,
    pub pivot: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct Pictures {
    /// Empty for a part with no image.
    pub textures: Vec<Sprite>,
    /// Indices of `textures`.
    pub shown: Box<[Key<usize>]>,
    pub timeline: Timeline,
}

struct Selector<'l, 'a> {
    library: &'l mut Library,
    file: Value<'a>,
    path: PathBuf,
    /// Takes the place of an atlas's page.
    image: Option<Value<'a>>,
    atlas: Rc<Atlas>,
    /// Whether pictures are picked by rectangle, and not by name.
    has_regions: bool,
    is_scaled: bool,
    premultiplied: Option<bool>,
    blend: Blend,
    textures: Vec<Sprite>,
}

/// A picture's index, and how long its file says to show it.
type Shown = (usize, Option<f32>);

impl Selector<'_, '_> {
    /// `region` cuts an animation's frame further.
    fn add_frame(&mut self, frame: usize, region: Option<Cut>, selection: Value) -> Result<Shown> {
        let frame = &self.atlas.frames[frame];
        let (page, file) = (&self.atlas.pages[frame.page], self.image.unwrap_or(self.file));
        let image = match self.image {
            Some(image) if self.atlas.pages.len() > 1 => {
                return Err(image.error("the atlas has several pages"));
            }
            Some(image) => image.path()?,
            None => page.image.clone(),
        };
        let actual = self.library.header(&image, Some(file))?.size;
        let mismatch = page.mismatch(&image, actual);
        for warning in mismatch.into_iter().chain(page.scale_warning().filter(|_| !self.is_scaled)) {
            self.library.warn(&self.path, &warning);
        }
        let cut = region.as_ref().unwrap_or(&frame.cut);
        let recipe = Recipe {
            image,
            moment: frame.moment,
            cut: Some(page.fit(cut, actual)),
            premultiplied: self.premultiplied.unwrap_or(page.premultiplied),
            opaque: self.blend == Blend::Opaque,
            cutoff: if let Blend::Masked(cutoff) = self.blend {
                Some((cutoff * 255.0).round() as u8)
            } else {
                None
            },
        };
        let (texture, size) =
            (self.library.texture(recipe, file, selection)?, UVec2::from(cut.untrimmed).as_vec2());
        self.textures.push(Sprite { texture, size, pivot: frame.pivot });
        Ok((self.textures.len() - 1, frame.seconds))
    }

    /// A frame's name, or a region.
    fn add_one(&mut self, value: Value) -> Result<Shown> {
        if !self.has_regions {
            return self.add_frame(value.blame(self.atlas.frame(&value.name()?))?, None, value);
        }
        if self.atlas.frames.len() > 1 {
            self.library
                .warn(&self.path, "it is animated, and changing regions are cut from its first frame");
        }
        Ok((self.add_frame(0, Some(region(value)?), value)?.0, None))
    }

    fn add_sequence(&mut self, sequence: Sequence, region: Option<Cut>, selection: Value) -> Result<Reel> {
        sequence.warning.iter().for_each(|warning| self.library.warn(&self.path, warning));
        self.library.budgets.keyframes.spend(selection, sequence.frames.len() as u64)?;
        let frames =
            sequence.frames.into_iter().map(|frame| self.add_frame(frame, region.clone(), selection));
        Ok(Reel { frames: frames.collect::<Result<_>>()?, plays: sequence.plays })
    }

    fn add_many(&mut self, value: Value) -> Result<Reel> {
        if let Some(name) = value.raw().as_str().filter(|_| !self.has_regions) {
            return self.add_sequence(value.blame(self.atlas.sequence(name))?, None, value);
        }
        self.library.budgets.keyframes.spend(value, value.items()?.len() as u64)?;
        Ok(Reel { frames: value.list(|item| self.add_one(item))?, plays: None })
    }
}

fn region(value: Value) -> Result<Cut> {
    value.array("[x, y, width, height]", Value::natural).map(Cut::region)
}

struct Reel {
    frames: Vec<Shown>,
    /// `None` is for ever.
    plays: Option<u32>,
}

impl Reel {
    /// How many frames it shows before it stops, if it does. Files ask for thousands of plays to mean for ever.
    fn steps(&self) -> Option<usize> {
        self.frames.len().checked_mul(self.plays? as usize).filter(|&steps| steps <= FRAMES)
    }

    fn keys(&self, fps: Option<f32>) -> (Box<[Key<usize>]>, Timeline) {
        let mut length = 0.0_f64;
        let keys = self.frames.iter().cycle().take(self.steps().unwrap_or(self.frames.len())).map(
            |&(value, seconds)| {
                // A little early, so that rounding never holds a frame past its time.
                let time = length as f32 - 1e-4;
                length += seconds
                    .filter(|_| fps.is_none())
                    .map_or(1.0 / f64::from(fps.unwrap_or(USUAL_FPS)), f64::from);
                Key { time, ease: Ease::Step, value }
            },
        );
        (keys.collect(), Timeline::new(length as f32, self.steps().map_or(Loop::Repeat, |_| Loop::Once)))
    }
}

pub(super) fn read<'a>(
    table: &Table<'a>,
    keyed: &Keyed<'_, 'a>,
    blend: Blend,
    library: &mut Library,
) -> Result<Pictures> {
    const NAMED: [&str; 2] = ["frame", "frames"];
    const REGIONS: [&str; 2] = ["region", "regions"];
    // A part that changes its preset's kind of file leaves that file's frames or regions behind.
    let newest = table.newest(&["image", "atlas"]);
    let (image, atlas) = (newest.get("image"), newest.get("atlas"));
    let frames = match (atlas, image) {
        (Some(atlas), _) => Some(library.atlas(atlas)?),
        (None, Some(image)) => Some(library.frames_of_picture(image)?),
        (None, None) => None,
    };
    let latest = table.newest(&["image", "atlas", NAMED[0], NAMED[1]]);
    let names_frames =
        NAMED.iter().any(|key| latest.get(key).is_some()) || keyed.first_keyed(NAMED[0]).is_some();
    let has_names =
        atlas.is_some() || names_frames && frames.as_ref().is_some_and(|frames| frames.is_animation);
    let ([one, many], others, needed) = match has_names {
        true => (NAMED, REGIONS, "it needs `image`, without `atlas`, `frame` or `frames`"),
        false => (REGIONS, NAMED, "it needs `atlas`, or an animated `image`"),
    };
    table.newest(&["image", "atlas", others[0], others[1]]).refuse(&others, needed)?;
    if let Some(value) = keyed.first_keyed(others[0]) {
        return Err(value.error(needed));
    }
    let premultiplied = table.optional("premultiplied", Value::flag)?;
    let fps = table.optional("fps", |fps| fps.within(0.001..=1000.0))?;
    let selection = table.one_of(&[one, many])?;
    let Some((file, frames)) = atlas.or(image).zip(frames) else {
        let needless = selection.or(keyed.first_keyed(one));
        return needless.map_or(Ok(Pictures::default()), |value| Err(value.error("it needs `image`")));
    };

    let mut selector = Selector {
        library,
        file,
        path: file.path()?,
        image: atlas.and(image).filter(|_| !frames.is_animation),
        atlas: frames,
        has_regions: !has_names,
        is_scaled: table.get("scale").or(table.get("size")).is_some(),
        premultiplied,
        blend,
        textures: Vec::new(),
    };
    let keys = keyed.keys(one, |value| Ok(selector.add_one(value)?.0))?;
    let mut reel = match selection {
        _ if !keys.is_empty() => {
            return Ok(Pictures { textures: selector.textures, shown: keys, timeline: keyed.timeline });
        }
        Some(list) if list.key == many => Some(selector.add_many(list)?),
        Some(frame) if has_names => selector.add_one(frame).map(|_| None)?,
        None if atlas.is_some() && !selector.atlas.is_animation => {
            return Err(file.error("it needs `frame` or `frames`"));
        }
        _ if selector.atlas.frames.len() == 1 => selector
            .add_frame(0, selection.map(region).transpose()?, selection.unwrap_or(file))
            .map(|_| None)?,
        _ => Some(selector.add_sequence(
            selector.atlas.all_frames(),
            selection.map(region).transpose()?,
            selection.unwrap_or(file),
        )?),
    };
    if let Some(reel) = &mut reel {
        reel.plays =
            reel.plays.filter(|_| !table.get("loop").is_some_and(|looping| looping.is_word("repeat")));
        let repeated = reel.steps().map_or(0, |steps| steps - reel.frames.len());
        selector.library.budgets.keyframes.spend(selection.unwrap_or(file), repeated as u64)?;
    }
    let (shown, timeline) = reel.map(|reel| reel.keys(fps)).unwrap_or_default();
    Ok(Pictures { textures: selector.textures, shown, timeline })
}
