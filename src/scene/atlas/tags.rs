//! Named runs of frames, and the order in which they play.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use super::Frame;
use crate::scene::{
    error::{Error, Result},
    limits::FRAMES,
    picture::Tag,
};

#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Sequence {
    pub frames: Vec<usize>,
    /// `None` is for ever.
    pub plays: Option<u32>,
    pub warning: Option<String>,
}

/// Aseprite's usual name, `hero (cape) 12.aseprite`, as its title, its number and whether it has that extension.
fn numbered(name: &str) -> Option<(&str, u32, bool)> {
    let stem = name.strip_suffix(".aseprite").or(name.strip_suffix(".ase"));
    // The one frame of a sprite, or of a tag that is exported apart, has no number.
    let is_lone = |stem: &&str| {
        !stem.ends_with(|letter: char| letter.is_ascii_digit())
            || stem.contains(" #") && stem.rsplit(' ').next().is_some_and(|end| end.parse::<u32>().is_err())
    };
    if let Some(stem) = stem.filter(is_lone) {
        return Some((stem, 0, true));
    }
    let numbered = stem.or(name.strip_suffix(".png")).unwrap_or(name);
    let title = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((title, numbered[title.len()..].parse().ok()?, stem.is_some()))
}

fn is_title_of(title: &str, tag: &Tag) -> bool {
    title.trim_end().strip_suffix(&tag.name).is_some_and(|rest| rest.ends_with('#'))
}

type Title = (String, Range<usize>);

/// Which sprite of a merged sheet each tag belongs to, where that shows. Aseprite numbers a tag's frames within its own
/// sprite, and lists the tags sprite by sprite: by their first frames, and the longer first.
fn owners(sprites: &[&[Title]], tags: &[Tag]) -> Vec<Option<usize>> {
    let fits = |tag: &Tag, sprite: usize| (tag.to as usize) < sprites[sprite][0].1.len();
    let in_order = |a: &Tag, b: &Tag| (a.from, Reverse(a.to)) < (b.from, Reverse(b.to));
    let apart = |a: &Tag, b: &Tag| a.to < b.from;
    for same_sprite in [in_order, apart] {
        let runs = tags.chunk_by(same_sprite).enumerate();
        let owners: Vec<_> = runs.flat_map(|(sprite, run)| vec![sprite; run.len()]).collect();
        if owners.last() == Some(&(sprites.len() - 1))
            && tags.iter().zip(&owners).all(|(tag, &it)| fits(tag, it))
        {
            return owners.into_iter().map(Some).collect();
        }
    }
    let longest = (0..sprites.len()).max_by_key(|&sprite| sprites[sprite][0].1.len());
    let others = sprites.iter().enumerate().filter(|(sprite, _)| Some(*sprite) != longest);
    let next_longest = others.map(|(_, layers)| layers[0].1.len()).max().unwrap_or(0);
    tags.iter().map(|tag| longest.filter(|_| tag.to as usize >= next_longest)).collect()
}

/// Which of the source sprite's frames each of a sheet's is. A sheet may leave some out, or hold several sprites,
/// and only the names show it.
#[derive(Debug)]
pub(super) struct Numbering {
    first: usize,
    /// Rising, from the frame at `first`.
    numbers: Vec<u32>,
    /// The runs of frames that are named after one sprite, layer or tag, where there are several.
    titles: Vec<Title>,
    /// By tag, which of those are the layers of its own sprite.
    owners: HashMap<String, Range<usize>>,
    /// Whether the frames are named after their tags, and count from 0 within each.
    is_by_tag: bool,
}

impl Numbering {
    pub fn by_place(frames: Range<usize>) -> Self {
        Self {
            first: frames.start,
            numbers: (0..frames.len() as u32).collect(),
            titles: Vec::new(),
            owners: HashMap::new(),
            is_by_tag: false,
        }
    }

    pub fn of_sheet(frames: &[Frame], first: usize, tags: &[Tag]) -> Self {
        let mut numbering = Self::by_place(first..frames.len());
        let names: Option<Vec<_>> = frames[first..].iter().map(|frame| numbered(&frame.name)).collect();
        let Some(names) = names.filter(|names| !names.is_empty()) else { return numbering };
        let (count, are_aseprite) = (names.len() as u32, names.iter().all(|name| name.2));
        numbering.is_by_tag = are_aseprite && tags.iter().any(|tag| is_title_of(names[0].0, tag));
        if !numbering.is_by_tag && names.is_sorted_by(|a, b| a.0 == b.0 && a.1 < b.1) {
            // Names may also count from 1.
            let has_gaps = names[0].1 > 1 || names[names.len() - 1].1 - names[0].1 >= count;
            if are_aseprite && has_gaps || tags.iter().any(|tag| tag.to >= count) {
                numbering.numbers = names.iter().map(|name| name.1).collect();
            }
        } else if are_aseprite {
            let mut end = first;
            numbering.titles.extend(names.chunk_by(|a, b| a.0 == b.0).map(|run| {
                end += run.len();
                (run[0].0.trim().into(), end - run.len()..end)
            }));
            numbering.find_owners(tags);
        }
        numbering
    }

    fn find_owners(&mut self, tags: &[Tag]) {
        let sprite = |(title, _): &Title| title.split(" (").next().map(String::from);
        let sprites: Vec<_> = self.titles.chunk_by(|a, b| sprite(a) == sprite(b)).collect();
        let ends = sprites.iter().scan(0, |end, layers| {
            *end += layers.len();
            Some(*end - layers.len()..*end)
        });
        let layers: Vec<_> = ends.collect();
        let found = tags.iter().zip(owners(&sprites, tags));
        self.owners =
            found.filter_map(|(tag, owner)| Some((tag.name.clone(), layers[owner?].clone()))).collect();
    }

    fn frames(&self, tag: &Tag) -> (Range<usize>, Option<String>) {
        let Tag { name, from, to, .. } = tag;
        let mut own = self.titles.iter().filter(|(title, _)| is_title_of(title, tag));
        if let Some((title, run)) = own.next() {
            let warning = format!("tag {name:?} is in several layers or sprites, and only {title:?} plays");
            return (run.clone(), own.next().map(|_| warning));
        } else if self.is_by_tag {
            return (0..0, Some(format!("the sheet was exported by tag, and has no frames of {name:?}")));
        }
        if let Some([(title, run), others @ ..]) = self.owners.get(name).map(|own| &self.titles[own.clone()])
            && from <= to
            && (*to as usize) < run.len()
        {
            let warning = format!("tag {name:?} is in several layers, and only {title:?} plays");
            return (
                run.start + *from as usize..run.start + *to as usize + 1,
                others.first().map(|_| warning),
            );
        }
        let start = self.numbers.partition_point(|number| number < from);
        let end = self.numbers.partition_point(|number| number <= to).max(start);
        let wanted = u64::from(to.saturating_sub(*from)) + 1;
        let warning = match &self.titles[..] {
            [(title, _), _, ..] => Some(format!(
                "tag {name:?} is ambiguous, as the sheet merges several sprites and does not say whose it is. \
                 Its frames are counted from {title:?}: name the frames, or load the .aseprite file"
            )),
            _ => (((end - start) as u64) < wanted).then(|| {
                format!(
                    "tag {name:?} runs from {from} to {to}, and the sheet has {} of those frames",
                    end - start
                )
            }),
        };
        (self.first + start..self.first + end, warning)
    }
}

impl Tag {
    pub(super) fn sequence(&self, numbering: &Numbering) -> Result<Sequence> {
        let (frames, warning) = numbering.frames(self);
        let mut frames: Vec<_> = frames.collect();
        if frames.is_empty() {
            return Err(Error::new(warning.unwrap_or_default()));
        }
        if self.reverse {
            frames.reverse();
        }
        let mut plays = (self.repeat > 0).then_some(self.repeat);
        if self.ping_pong && frames.len() > 1 {
            let way = frames.len() - 1;
            let back: Vec<_> = frames[1..way].iter().rev().copied().collect();
            frames.extend(back);
            let steps = plays.take().map(|ways| (ways as usize).saturating_mul(way).saturating_add(1));
            if let Some(steps) = steps.filter(|&steps| steps <= FRAMES) {
                (frames, plays) = (frames.into_iter().cycle().take(steps).collect(), Some(1));
            }
        }
        Ok(Sequence { frames, plays, warning })
    }
}
