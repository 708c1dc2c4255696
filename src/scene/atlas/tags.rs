//! Named runs of frames, and the order in which they play.

use std::ops::Range;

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
    // Exported by tag, the one frame of a tag has no number.
    let is_lone = |stem: &&str| {
        stem.contains(" #") && stem.rsplit(' ').next().is_some_and(|end| end.parse::<u32>().is_err())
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

/// Which of the source sprite's frames each of a sheet's is. A sheet may leave some out, or hold several sprites,
/// and only the names show it.
#[derive(Debug)]
pub(super) struct Numbering {
    first: usize,
    /// Rising, from the frame at `first`.
    numbers: Vec<u32>,
    /// The runs of frames that are named after one sprite, layer or tag, where there are several.
    titles: Vec<(String, Range<usize>)>,
    /// Whether the frames are named after their tags, and count from 0 within each.
    is_by_tag: bool,
}

impl Numbering {
    pub fn by_place(frames: Range<usize>) -> Self {
        Self {
            first: frames.start,
            numbers: (0..frames.len() as u32).collect(),
            titles: Vec::new(),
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
        }
        numbering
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
        let start = self.numbers.partition_point(|number| number < from);
        let end = self.numbers.partition_point(|number| number <= to).max(start);
        let wanted = u64::from(to.saturating_sub(*from)) + 1;
        let warning = match &self.titles[..] {
            [(title, _), _, ..] => Some(format!(
                "the sheet holds several sprites or layers, and does not say whose tag {name:?} is: \
                 its frames are counted from {title:?}"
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
