//! What a stack of outlines is drawn as.

use super::inputs::{Inputs, NONE};
use crate::{
    Borders, Error, Method, Occlusion, Outline, Result, Side,
    error::{at_most, require},
    limits,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Line,
    /// Folds, creases and borders.
    Inner,
    HiddenFill,
    /// The part of an overlay line that lies under the art, where the overlay cannot go.
    Backing,
    /// No line, but a silhouette that others' lines must know of: it blocks x-ray, or fades in front of them.
    Occluder,
    /// A line of the other mesh method.
    Stencil,
    /// An inner line of art that turned out to be flat, and so to have none.
    Idle,
}

impl Purpose {
    pub fn lies_on_art(self, outline: &Outline) -> bool {
        matches!(self, Self::Inner | Self::HiddenFill) || lies_on_art(outline)
    }
}

fn shows(outline: &Outline) -> bool {
    let is_distance = outline.method == Method::Distance;
    outline.width > 0.0
        || outline.min_width > 0.0
        || is_distance && (outline.fill || outline.offset != [0.0; 2])
}

fn lies_on_art(outline: &Outline) -> bool {
    outline.method == Method::Distance && outline.side != Side::Outside
}

fn has_hidden_fill(outline: &Outline) -> bool {
    outline.method == Method::Distance
        && outline.hidden_fill.is_some()
        && outline.occlusion != Occlusion::None
}

fn asks_for_inner(outline: &Outline) -> bool {
    outline.method == Method::Distance
        && (outline.inner.is_some() || outline.crease.is_some() || outline.borders != Borders::None)
}

pub(super) fn finer(one: Borders, other: Borders) -> Borders {
    if one == Borders::None || other == Borders::Part { other } else { one }
}

/// Visits what each line of a stack is drawn as, front first: the hidden fill, the inner lines, the lines on the art, then
/// those behind it. A line on the art that has a hidden colour comes before the fill, which would cover that.
/// With `is_widened`, some piece has a width even if the first line has none.
pub(super) fn in_stack_order<'a, T: Copy>(
    stack: impl Iterator<Item = (T, &'a Outline)> + Clone,
    is_widened: bool,
    mut visit: impl FnMut(T, &'a Outline, Purpose),
) {
    let shows =
        |at, outline: &Outline| shows(outline) || at == 0 && is_widened && outline.method == Method::Distance;
    let lines = |on_art| {
        stack.clone().enumerate().filter(move |&(at, (_, it))| shows(at, it) && lies_on_art(it) == on_art)
    };
    let mut over_fill = 0;
    if let Some((key, outline)) = stack.clone().find(|(_, outline)| has_hidden_fill(outline)) {
        let hidden = lines(true).enumerate().filter(|(_, (_, (_, line)))| line.hidden_color.is_some());
        over_fill = hidden.last().map_or(0, |(number, _)| number + 1);
        lines(true).take(over_fill).for_each(|(_, (key, outline))| visit(key, outline, Purpose::Line));
        visit(key, outline, Purpose::HiddenFill);
    }
    for (at, (key, outline)) in stack.clone().enumerate() {
        if asks_for_inner(outline) && outline.inner_width.map_or(shows(at, outline), |width| width > 0.0) {
            visit(key, outline, Purpose::Inner);
        }
    }
    let rest = lines(true).skip(over_fill).chain(lines(false));
    rest.for_each(|(_, (key, outline))| visit(key, outline, Purpose::Line));
}

/// The stacks of a list's characters.
#[derive(Default)]
pub(super) struct Stacks {
    /// The list's stacked lines, as character and index.
    stacked: Vec<(u32, u32)>,
    /// By character, where any has styles: whether one of them has a width.
    is_widened: Vec<bool>,
}

impl Stacks {
    fn find_widened(&mut self, inputs: &Inputs) {
        let list = inputs.list;
        self.is_widened.clear();
        if !list.styles.is_empty() {
            self.is_widened.resize(list.characters.len(), false);
            for (character, part) in &list.parts {
                let style = part.style.and_then(|style| list.styles.get(style.0 as usize));
                if let Some((found, style)) = self.is_widened.get_mut(character.0 as usize).zip(style) {
                    *found |= style.width > Some(0.0);
                }
            }
        }
    }

    pub fn collect(&mut self, inputs: &Inputs) -> Result<()> {
        self.find_widened(inputs);
        self.stacked.clear();
        for ((character, outline), index) in inputs.list.stacked.iter().zip(0..) {
            outline.check()?;
            let owner =
                inputs.list.characters.get(character.0 as usize).ok_or(Error::UnknownId("character"))?;
            let Some(first) = &owner.outline else { continue };
            require(first.method == Method::Distance && outline.method == Method::Distance, || {
                format!("character {} has several lines, and only distance lines can be stacked", character.0)
            })?;
            self.stacked.push((character.0, index));
        }
        self.stacked.sort_unstable();
        let most = self.stacked.chunk_by(|a, b| a.0 == b.0).map(|stack| stack.len() + 1).max();
        at_most("the number of lines on a character", most.unwrap_or(1) as u64, limits::STACKED_LINES as u64)
    }

    /// Each comes with its index among the list's stacked lines, or `NONE` for the character's own.
    pub fn visit_strokes(&self, character: u32, inputs: &Inputs, visit: impl FnMut(u32, &Outline, Purpose)) {
        let list = inputs.list;
        let from = &self.stacked[self.stacked.partition_point(|&(owner, _)| owner < character)..];
        let behind = from[..from.partition_point(|&(owner, _)| owner == character)].iter();
        let own = list.characters[character as usize].outline.iter().map(|own| (NONE, own));
        let stack = own.chain(behind.map(|&(_, index)| (index, &list.stacked[index as usize].1)));
        in_stack_order(stack, self.is_widened.get(character as usize) == Some(&true), visit);
    }
}
