//! Who has lines. A *subject* is a character or a group with one silhouette, and a *stroke* is one of its lines.

use std::{collections::HashMap, ops::Range};

use bytemuck::Zeroable;

use super::{
    Inputs, NONE,
    figure::Figure,
    parts::Placed,
    records::{LineRecord, flag_if, part_flag},
    stencil,
};
use crate::{
    Art, Bounds, Character, Error, Geometry, Method, Occlusion, Outline, Result, Side, Unit, ZBias,
    error::{at_most, require, within},
    limits,
};

/// The lines that depth can hide come first, and those on top of everything after them.
pub(super) const MAIN_ROUND: usize = 0;
pub(super) const OVERLAY_ROUND: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Line,
    HiddenFill,
    /// The part of an overlay line that lies under the art, where the overlay cannot go.
    Backing,
}

pub(super) struct Stroke {
    pub subject: u32,
    /// An index into the list's stacked lines, or `NONE` for the character's own.
    stacked: u32,
    pub purpose: Purpose,
    pub round: usize,
    /// In front of its art and not behind it.
    pub on_art: bool,
    /// `None` for the automatic one.
    pub z_bias: Option<f32>,
    /// A stencil line uses only its depth.
    pub record: LineRecord,
}

pub(super) struct Subject {
    /// Whose outlines it has.
    character: u32,
    /// The first subject of its group. A member that fades has a silhouette of its own.
    pub family: u32,
    pub is_stencil: bool,
    /// Front first, within each round. Empty for scenery that blocks x-ray, or fades.
    pub strokes: Range<usize>,
    pub opacity: f32,
    pub has_art: bool,
    pub blocks_xray: bool,
    /// Whether its character is to sort like a sprite.
    pub is_layer: bool,
    pub part_flags: u32,
    pub cutoff: f32,
    /// Whether any of its lines is measured by its art's texels.
    pub uses_texels: bool,
    pub figure: Figure,
    /// Where its words end in the frame's, or a stencil line's style begins.
    pub handle: u32,
}

/// What a part takes from its character.
#[derive(Clone, Copy)]
pub(super) struct Role {
    pub subject: u32,
    pub has_lines: bool,
    pub blocks_xray: bool,
}

#[derive(Default)]
pub(super) struct Subjects {
    pub all: Vec<Subject>,
    pub strokes: Vec<Stroke>,
    /// By character.
    pub roles: Vec<Role>,
    /// The bounds of each part that the host draws with no depth, and its subject.
    pub host_drawn: Vec<(u32, Bounds)>,
    /// By round. They all share one mask, which is bounded if any of them needs that.
    pub host_drawn_is_bounded: [bool; 2],
    /// A group's first subject, and the one that its unfaded members share, with and without art.
    groups: HashMap<(u32, bool), (u32, [u32; 2])>,
    /// The list's stacked lines, as character and index.
    stacked: Vec<(u32, u32)>,
    /// By character, where any fades among distance lines: whether it has an opaque mesh.
    has_opaque_mesh: Vec<bool>,
}

pub(super) fn shows(outline: &Outline) -> bool {
    let is_distance = outline.method == Method::Distance;
    outline.width > 0.0
        || outline.min_width > 0.0
        || is_distance && (outline.fill || outline.offset != [0.0; 2])
}

pub(super) fn lies_on_art(outline: &Outline) -> bool {
    outline.method == Method::Distance && outline.side != Side::Outside
}

pub(super) fn has_hidden_fill(outline: &Outline) -> bool {
    outline.method == Method::Distance
        && outline.hidden_fill.is_some()
        && outline.occlusion != Occlusion::None
}

/// What each line of a stack is drawn as, front first: the hidden fill, the lines on the art, then those behind it.
pub(super) fn stack_order<'a, T: Copy>(
    stack: impl Iterator<Item = (T, &'a Outline)> + Clone,
) -> impl Iterator<Item = (T, &'a Outline, Purpose)> {
    let fill = stack.clone().find(|(_, outline)| has_hidden_fill(outline));
    let lines =
        |on_art| stack.clone().filter(move |(_, outline)| shows(outline) && lies_on_art(outline) == on_art);
    let lines = lines(true).chain(lines(false)).map(|(key, outline)| (key, outline, Purpose::Line));
    fill.map(|(key, outline)| (key, outline, Purpose::HiddenFill)).into_iter().chain(lines)
}

impl Subjects {
    pub fn collect(&mut self, inputs: &Inputs) -> Result<()> {
        self.all.clear();
        self.strokes.clear();
        self.roles.clear();
        self.groups.clear();
        self.host_drawn.clear();
        self.sort_stacks(inputs)?;
        self.find_opaque_meshes(inputs);
        let characters = &inputs.list.characters;
        let has_xray = |outline: &Outline| outline.hidden_color.is_some() || outline.hidden_fill.is_some();
        let any_xray = characters.iter().any(|character| character.blocks_xray)
            && (inputs.has_ids
                || characters.iter().filter_map(|character| character.outline.as_ref()).any(has_xray)
                || inputs.list.stacked.iter().any(|(_, outline)| has_xray(outline)));

        for (character, index) in characters.iter().zip(0..) {
            within("a character's opacity", character.opacity, 0.0, 1.0)?;
            character.outline.as_ref().map_or(Ok(()), Outline::check)?;
            let is_there = character.opacity > 0.0;
            let blocks_xray = character.blocks_xray && any_xray && character.art && is_there;
            let has_lines = is_there && stack_order(self.stack_of(index, inputs)).next().is_some();
            let is_veil = is_there
                && character.opacity < 1.0
                && character.art
                && self.has_opaque_mesh.get(index as usize) == Some(&true);
            let subject = match has_lines {
                true => self.join(character, index, inputs),
                false if blocks_xray || is_veil => self.add(character, index, NONE, inputs),
                false => NONE,
            };
            if blocks_xray {
                self.all[subject as usize].blocks_xray = true;
            }
            self.roles.push(Role { subject, has_lines, blocks_xray });
        }
        Ok(())
    }

    fn find_opaque_meshes(&mut self, inputs: &Inputs) {
        self.has_opaque_mesh.clear();
        let characters = &inputs.list.characters;
        let has_distance_line =
            |character: &Character| character.outline.is_some_and(|line| line.method == Method::Distance);
        if inputs.art == Art::Ours
            && characters.iter().any(|character| character.opacity < 1.0)
            && characters.iter().any(has_distance_line)
        {
            self.has_opaque_mesh.resize(characters.len(), false);
            for (character, part) in &inputs.list.parts {
                if let Some(found) = self.has_opaque_mesh.get_mut(character.0 as usize) {
                    *found |= part.writes_depth() && part.geometry != Geometry::Sprite;
                }
            }
        }
    }

    fn sort_stacks(&mut self, inputs: &Inputs) -> Result<()> {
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

    #[inline]
    fn stack_of<'a>(
        &self,
        character: u32,
        inputs: &Inputs<'a>,
    ) -> impl Iterator<Item = (u32, &'a Outline)> + Clone + use<'a> {
        let list = inputs.list;
        let first = self.stacked.partition_point(|&(owner, _)| owner < character);
        let behind: [u32; limits::STACKED_LINES - 1] = std::array::from_fn(|number| {
            self.stacked
                .get(first + number)
                .filter(|(owner, _)| *owner == character)
                .map_or(NONE, |found| found.1)
        });
        let behind =
            behind.into_iter().filter_map(|index| Some((index, &list.stacked.get(index as usize)?.1)));
        list.characters[character as usize].outline.iter().map(|own| (NONE, own)).chain(behind)
    }

    /// The subject of an outlined character: its group's, or a new one.
    fn join(&mut self, character: &Character, index: u32, inputs: &Inputs) -> u32 {
        let next = self.all.len() as u32;
        let Some(group) = character.group else { return self.add(character, index, index, inputs) };
        let is_stencil = character.outline.is_some_and(|outline| outline.method == Method::Stencil);
        let (family, shared) = self.groups.entry((group, is_stencil)).or_insert((next, [NONE; 2]));
        let (family, shared) = (*family, &mut shared[usize::from(character.art)]);
        if character.opacity == 1.0 {
            if *shared != NONE {
                return *shared;
            }
            *shared = next;
        }
        let styled_by = self.all.get(family as usize).map_or(index, |first| first.character);
        self.add(character, index, styled_by, inputs);
        self.all[next as usize].family = family;
        next
    }

    /// With the outlines of the character `styled_by`, or none.
    fn add(&mut self, character: &Character, index: u32, styled_by: u32, inputs: &Inputs) -> u32 {
        let (number, first_stroke) = (self.all.len() as u32, self.strokes.len());
        let first = inputs.list.characters.get(styled_by as usize).and_then(|owner| owner.outline.as_ref());
        let is_stencil = first.is_some_and(|outline| outline.method == Method::Stencil);
        let (mut uses_texels, mut all_hard) = (false, true);
        if first.is_some() {
            let mut may_back = inputs.art == Art::Ours && character.art;
            for (stacked, outline, purpose) in stack_order(self.stack_of(styled_by, inputs)) {
                uses_texels |= matches!(outline.unit, Unit::Texels | Unit::Uv);
                all_hard &= !outline.antialias;
                let on_art = purpose == Purpose::HiddenFill || lies_on_art(outline);
                let is_overlay = !is_stencil && outline.occlusion == Occlusion::None;
                let stroke = |purpose, round| Stroke {
                    subject: number,
                    stacked,
                    purpose,
                    round,
                    on_art,
                    z_bias: if let ZBias::World(bias) = outline.z_bias { Some(bias) } else { None },
                    record: LineRecord::zeroed(),
                };
                self.strokes.push(stroke(purpose, if is_overlay { OVERLAY_ROUND } else { MAIN_ROUND }));
                let meets_art = !on_art && outline.gap == 0.0 && outline.offset == [0.0; 2];
                if meets_art && std::mem::take(&mut may_back) && is_overlay {
                    self.strokes.push(stroke(Purpose::Backing, MAIN_ROUND));
                }
            }
        }
        self.all.push(Subject {
            character: if first.is_some() { styled_by } else { index },
            family: number,
            is_stencil,
            strokes: first_stroke..self.strokes.len(),
            opacity: character.opacity,
            has_art: character.art,
            blocks_xray: false,
            is_layer: character.layer.is_some() && !inputs.camera.is_perspective(),
            part_flags: match first {
                Some(outline) if is_stencil => stencil::part_flags(outline),
                _ => flag_if(first.is_some() && all_hard, part_flag::HARD_LINE),
            },
            cutoff: first.filter(|_| !is_stencil).map_or(0.5, |outline| outline.cutoff),
            uses_texels,
            figure: Figure::default(),
            handle: NONE,
        });
        number
    }

    /// Finds each subject's nearest and farthest point, once the parts' distances are final.
    pub fn span(&mut self, parts: &[Placed]) {
        for (part, index) in parts.iter().zip(0..).filter(|(part, _)| part.is_silhouette) {
            self.all[part.subject as usize].figure.span.include(index, part.reach);
        }
        self.host_drawn.sort_unstable_by_key(|(subject, _)| *subject);
        // A group's flat lines lie behind all of its members.
        for index in 0..self.all.len() {
            let (family, span) = (self.all[index].family as usize, self.all[index].figure.span);
            self.all[family].figure.family_span.join(span);
        }
    }

    pub fn outline<'a>(&self, stroke: &Stroke, inputs: &Inputs<'a>) -> &'a Outline {
        match inputs.list.stacked.get(stroke.stacked as usize) {
            Some((_, stacked)) => stacked,
            None => self.all[stroke.subject as usize].first_outline(inputs),
        }
    }

    /// The z-bias of a stencil line that follows each part. Other lines have one depth.
    #[inline]
    pub fn bias_per_part(&self, subject: &Subject) -> Option<f32> {
        let bias = self.strokes[subject.strokes.clone()].first().filter(|_| subject.is_stencil)?.z_bias?;
        let span = &subject.figure.span;
        (bias != 0.0 || span.nearest.0 != span.farthest.0).then_some(bias)
    }
}

impl Subject {
    /// For a subject with strokes.
    #[inline]
    pub fn first_outline<'a>(&self, inputs: &Inputs<'a>) -> &'a Outline {
        inputs.list.characters[self.character as usize]
            .outline
            .as_ref()
            .expect("strokes are made from outlines")
    }
}
