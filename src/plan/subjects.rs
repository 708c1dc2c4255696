//! Who has lines. A *subject* is a character or a group with one silhouette, and a *stroke* is one of its lines.

use std::{collections::HashMap, ops::Range};

use bytemuck::Zeroable;

use super::{
    figure::Figure,
    inputs::{Inputs, NONE},
    placed::Placed,
    records::{LineRecord, NO_WORD, flag_if, part_flag},
    stack::{Purpose, Stacks, finer},
    stencil,
};
use crate::{
    Art, Borders, Character, Geometry, Method, Occlusion, Outline, Result, Unit, ZBias, error::within,
};

/// The lines that depth can hide come first, and those on top of everything after them.
pub(super) const MAIN_ROUND: usize = 0;
pub(super) const OVERLAY_ROUND: usize = 1;

/// That of an outline which leaves it alone. Translucent art then gets a lower one.
pub(super) const USUAL_CUTOFF: f32 = 0.5;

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
    /// Front first, within each round.
    pub strokes: Range<usize>,
    pub opacity: f32,
    pub has_art: bool,
    pub blocks_xray: bool,
    /// Whether its character is to sort like a sprite.
    pub is_layer: bool,
    /// Whether it is flat art whose line lies in its plane, at whatever angle that is seen.
    pub is_planar: bool,
    pub part_flags: u32,
    pub cutoff: f32,
    /// Where the frame's words list those that overlap.
    pub soft_sprites: u32,
    /// Whether any of its lines is measured by its art's texels.
    pub uses_texels: bool,
    /// The finest that any of its lines has.
    pub borders: Borders,
    pub has_creases: bool,
    /// Whether any of its parts has a style.
    pub is_styled: bool,
    pub figure: Figure,
    /// Where its words end in the frame's, or a stencil line's style begins.
    pub handle: u32,
}

/// What a part takes from its character.
#[derive(Clone, Copy)]
pub(super) struct Role {
    pub subject: u32,
    pub has_lines: bool,
}

#[derive(Default)]
pub(super) struct Subjects {
    pub all: Vec<Subject>,
    pub strokes: Vec<Stroke>,
    /// By character.
    pub roles: Vec<Role>,
    /// A group's first subject, and the one that its unfaded members share, with and without art. A stencil group's blockers have a third.
    groups: HashMap<(u32, bool), (u32, [u32; 3])>,
    stacks: Stacks,
    /// By character, where any fades among distance lines: whether it has an opaque mesh.
    has_opaque_mesh: Vec<bool>,
}

impl Stroke {
    /// Whether it comes from the first outline of its stack.
    pub fn is_first(&self) -> bool {
        self.stacked == NONE
    }

    /// Whether the distance method has it in that round.
    pub fn is_in(&self, round: usize) -> bool {
        self.round == round && !matches!(self.purpose, Purpose::Stencil | Purpose::Idle)
    }
}

impl Subjects {
    pub fn collect(&mut self, inputs: &Inputs) -> Result<()> {
        self.all.clear();
        self.strokes.clear();
        self.roles.clear();
        self.groups.clear();
        self.stacks.collect(inputs)?;
        self.find_opaque_meshes(inputs);
        let characters = &inputs.list.characters;
        let any_xray = characters.iter().any(|character| character.blocks_xray)
            && (inputs.has_ids
                || characters
                    .iter()
                    .filter_map(|character| character.outline.as_ref())
                    .any(Outline::has_xray)
                || inputs.list.stacked.iter().any(|(_, outline)| outline.has_xray()));

        for (character, index) in characters.iter().zip(0..) {
            within("a character's opacity", character.opacity, 0.0, 1.0)?;
            character.outline.as_ref().map_or(Ok(()), Outline::check)?;
            let is_there = character.opacity > 0.0;
            let blocks_xray = character.blocks_xray && any_xray && character.art && is_there;
            let mut has_lines = false;
            self.stacks.visit_strokes(index, inputs, |_, _, _| has_lines = is_there);
            let fades_solid = is_there
                && character.opacity < 1.0
                && character.art
                && self.has_opaque_mesh.get(index as usize) == Some(&true);
            let subject = match has_lines {
                true => self.join(character, index, blocks_xray || fades_solid, inputs),
                false if blocks_xray || fades_solid => self.add(character, index, NONE, true, inputs),
                false => NONE,
            };
            if blocks_xray {
                self.all[subject as usize].blocks_xray = true;
            }
            self.roles.push(Role { subject, has_lines });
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

    /// The subject of an outlined character: its group's, or a new one.
    fn join(&mut self, character: &Character, index: u32, occludes: bool, inputs: &Inputs) -> u32 {
        let next = self.all.len() as u32;
        let Some(group) = character.group else { return self.add(character, index, index, occludes, inputs) };
        let is_stencil = character.outline.is_some_and(|outline| outline.method == Method::Stencil);
        let (family, shared) = self.groups.entry((group, is_stencil)).or_insert((next, [NONE; 3]));
        let (family, shared) =
            (*family, &mut shared[usize::from(character.art) + usize::from(is_stencil && occludes)]);
        if character.opacity == 1.0 {
            if *shared != NONE {
                return *shared;
            }
            *shared = next;
        }
        let styled_by = self.all.get(family as usize).map_or(index, |first| first.character);
        self.add(character, index, styled_by, occludes, inputs);
        self.all[next as usize].family = family;
        next
    }

    /// With the outlines of the character `styled_by`, or none. One that `occludes` is in the layers even with no line there.
    fn add(
        &mut self,
        character: &Character,
        index: u32,
        styled_by: u32,
        occludes: bool,
        inputs: &Inputs,
    ) -> u32 {
        let (number, first_stroke) = (self.all.len() as u32, self.strokes.len());
        let first = inputs.list.characters.get(styled_by as usize).and_then(|owner| owner.outline.as_ref());
        let is_stencil = first.is_some_and(|outline| outline.method == Method::Stencil);
        let (mut uses_texels, mut all_hard, mut borders, mut has_creases) =
            (false, true, Borders::None, false);
        if first.is_some() {
            let mut may_back = inputs.art == Art::Ours && character.art;
            self.stacks.visit_strokes(styled_by, inputs, |stacked, outline, purpose| {
                uses_texels |= matches!(outline.unit, Unit::Texels | Unit::Uv);
                all_hard &= !outline.antialias;
                borders = finer(borders, outline.borders);
                has_creases |= outline.crease.is_some();
                let on_art = purpose.lies_on_art(outline);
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
                let purpose = if is_stencil { Purpose::Stencil } else { purpose };
                self.strokes.push(stroke(purpose, if is_overlay { OVERLAY_ROUND } else { MAIN_ROUND }));
                let meets_art = !on_art && outline.gap == 0.0 && outline.offset == [0.0; 2];
                if meets_art && std::mem::take(&mut may_back) && is_overlay {
                    self.strokes.push(stroke(Purpose::Backing, MAIN_ROUND));
                }
            });
        }
        if occludes && !self.strokes[first_stroke..].iter().any(|stroke| stroke.is_in(MAIN_ROUND)) {
            let (purpose, record) = (Purpose::Occluder, LineRecord::zeroed());
            let round = MAIN_ROUND;
            self.strokes.push(Stroke {
                subject: number,
                stacked: NONE,
                purpose,
                round,
                on_art: false,
                z_bias: None,
                record,
            });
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
            is_planar: false,
            part_flags: match first {
                Some(outline) if is_stencil => stencil::part_flags(outline),
                _ => flag_if(first.is_some() && all_hard, part_flag::HARD_LINE),
            },
            cutoff: first.filter(|_| !is_stencil).map_or(USUAL_CUTOFF, |outline| outline.cutoff),
            soft_sprites: NO_WORD,
            uses_texels,
            borders,
            has_creases,
            is_styled: false,
            figure: Figure::default(),
            handle: NONE,
        });
        number
    }

    /// Decides whose lines lie in a plane, and lowers the cutoff of translucent art.
    pub fn settle(&mut self, parts: &[Placed], inputs: &Inputs) {
        // Art that faces the camera needs no plane, unless a floor or a wall may cut its line.
        let may_be_cut = inputs.has_camera
            && !inputs.camera.is_flat_on()
            && (inputs.has_host_depth
                || parts.iter().any(|part| part.writes_depth && !part.has(part_flag::FLAT)));
        for subject in &mut self.all {
            let figure = &mut subject.figure;
            figure.settle(&inputs.camera);
            let lies_in_planes =
                inputs.has_camera && !(figure.has_volume || figure.any_host_surface || subject.is_layer);
            let is_automatic = !subject.is_stencil && self.strokes[subject.strokes.start].z_bias.is_none();
            subject.is_planar = lies_in_planes && is_automatic && (figure.has_depth || may_be_cut);
            if subject.cutoff == USUAL_CUTOFF && figure.alpha > 0.0 && figure.alpha < USUAL_CUTOFF {
                subject.cutoff = figure.alpha / 2.0;
            }
        }
    }

    /// Finds each subject's nearest and farthest point, once the parts' distances are final.
    pub fn span(&mut self, parts: &[Placed]) {
        for (part, index) in parts.iter().zip(0..).filter(|(part, _)| part.is_silhouette) {
            let subject = &mut self.all[part.subject as usize];
            subject
                .figure
                .span
                .include(index, if subject.is_planar { [part.distance; 2] } else { part.reach });
        }
        // A group's flat lines lie behind all of its members.
        for index in 0..self.all.len() {
            let (family, span) = (self.all[index].family as usize, self.all[index].figure.span);
            self.all[family].figure.family_span.join(span);
        }
    }

    /// Not for an occluder.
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
    #[inline]
    pub fn outline<'a>(&self, inputs: &Inputs<'a>) -> Option<&'a Outline> {
        inputs.list.characters[self.character as usize].outline.as_ref()
    }

    /// For a subject with lines.
    #[inline]
    pub fn first_outline<'a>(&self, inputs: &Inputs<'a>) -> &'a Outline {
        self.outline(inputs).expect("strokes are made from outlines")
    }
}
