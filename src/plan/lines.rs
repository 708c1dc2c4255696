//! One line for each outlined character or group: where it lies, and its number in the mask.

use super::{
    Inputs, Items, Plan,
    records::{LineRecord, flag_if, line_flag, part_flag},
    stencil,
    style::{self, ArtScale, Setting},
};
use crate::{
    Art, Bounds, CharacterId, Method, Occlusion, Outline, Result, Side, Unit, ZBias,
    error::{at_most, require, within},
    limits,
};

pub(super) const NO_LINE: u32 = u32::MAX;

pub(super) struct Line {
    /// Whose outline it is.
    character: u32,
    pub is_distance: bool,
    pub round: usize,
    pub on_art: bool,
    /// `None` for the automatic one.
    pub z_bias: Option<f32>,
    /// What each of its parts' records takes, if it is measured in pixels.
    pub part_flags: u32,
    pub taps: [f32; 2],
    pub in_pixels: bool,
    /// The distance of its nearest and its farthest point, each with the part that has it.
    pub nearest: (f32, u32),
    pub farthest: (f32, u32),
    pub all_flat: bool,
    all_write_depth: bool,
    any_writes_depth: bool,
    pub art_scale: Option<ArtScale>,
    pub depth: f32,
    /// A distance line's id, or the first word of a stencil line's style.
    pub handle: u32,
}

impl Line {
    fn new(character: u32, outline: &Outline) -> Self {
        let (is_distance, in_pixels) = (outline.method == Method::Distance, outline.unit == Unit::Pixels);
        let (part_flags, taps) = if is_distance {
            let source = flag_if(outline.occlusion == Occlusion::Source, part_flag::SOURCE_OCCLUSION);
            (source | flag_if(!outline.antialias, part_flag::HARD_LINE), [outline.cutoff, 0.0])
        } else {
            (stencil::part_flags(outline), [0.0; 2])
        };
        Self {
            character,
            is_distance,
            round: usize::from(outline.occlusion == Occlusion::None),
            on_art: lies_on_art(outline),
            z_bias: if let ZBias::World(bias) = outline.z_bias { Some(bias) } else { None },
            part_flags,
            taps,
            in_pixels,
            nearest: (f32::INFINITY, u32::MAX),
            farthest: (f32::NEG_INFINITY, u32::MAX),
            all_flat: true,
            all_write_depth: true,
            any_writes_depth: false,
            art_scale: None,
            depth: 0.0,
            handle: NO_LINE,
        }
    }

    #[inline]
    pub fn outline<'a>(&self, inputs: &Inputs<'a>) -> &'a Outline {
        inputs.list.characters[self.character as usize]
            .outline
            .as_ref()
            .expect("lines are made from outlines")
    }

    /// `None` for a stencil line.
    #[inline]
    pub fn distance_round(&self) -> Option<usize> {
        self.is_distance.then_some(self.round)
    }

    #[inline]
    pub fn include(&mut self, is_flat: bool, writes_depth: bool) {
        self.all_flat &= is_flat;
        self.all_write_depth &= writes_depth;
        self.any_writes_depth |= writes_depth;
    }

    #[inline]
    fn span(&mut self, index: u32, [near, far]: [f32; 2]) {
        // At equal distance, the later part is in front.
        if near <= self.nearest.0 {
            self.nearest = (near, index);
        }
        if far > self.farthest.0 {
            self.farthest = (far, index);
        }
    }

    /// The z-bias of a stencil line that follows each part. Other lines are one flat shape.
    #[inline]
    pub fn bias_per_part(&self) -> Option<f32> {
        let bias = self.z_bias?;
        let level_with_all = bias == 0.0 && self.nearest.0 == self.farthest.0;
        (!self.is_distance && !level_with_all).then_some(bias)
    }

    /// Whether the art will be in front of whatever we draw under it.
    fn is_covered_by_art(&self, inputs: &Inputs) -> bool {
        match (self.outline(inputs).occlusion, inputs.art) {
            (Occlusion::Depth, Art::HostBefore) => inputs.has_host_depth && self.all_write_depth,
            (Occlusion::Depth, _) => true,
            (Occlusion::Source, Art::Ours) => !self.any_writes_depth,
            _ => false,
        }
    }
}

/// The distance lines that share a mask.
pub(crate) struct Round {
    pub items: Items,
    pub bounds: Bounds,
    pub line_count: usize,
    /// The farthest that any of them reaches from a silhouette, in pixels.
    pub spread: u32,
    pub any_fill: bool,
    pub any_hidden_color: bool,
    pub any_source_occlusion: bool,
}

impl Default for Round {
    fn default() -> Self {
        Self {
            items: Items::default(),
            bounds: Bounds::EMPTY,
            line_count: 0,
            spread: 0,
            any_fill: false,
            any_hidden_color: false,
            any_source_occlusion: false,
        }
    }
}

impl Round {
    fn include(&mut self, record: &LineRecord) {
        self.line_count += 1;
        self.spread = self.spread.max(record.spread);
        self.any_fill |= record.flags & line_flag::FILL != 0;
        self.any_hidden_color |= record.hidden_color[3] > 0.0;
    }
}

pub(super) fn lies_on_art(outline: &Outline) -> bool {
    outline.method == Method::Distance && outline.side != Side::Outside
}

impl Plan {
    pub(super) fn collect_lines(&mut self, inputs: &Inputs) -> Result<()> {
        self.lines.clear();
        self.line_of_character.clear();
        self.line_of_group.clear();
        for round in &mut self.rounds {
            *round = Round { items: std::mem::take(&mut round.items), ..Round::default() };
        }
        for (character, index) in inputs.list.characters.iter().zip(0..) {
            within("a character's opacity", character.opacity, 0.0, 1.0)?;
            character.outline.as_ref().map_or(Ok(()), Outline::check)?;
            let shown =
                character.outline.as_ref().filter(|outline| character.opacity > 0.0 && style::shows(outline));
            let Some(outline) = shown else {
                self.line_of_character.push(NO_LINE);
                continue;
            };
            let next = self.lines.len() as u32;
            let is_distance = outline.method == Method::Distance;
            let line = character
                .group
                .map_or(next, |group| *self.line_of_group.entry((group, is_distance)).or_insert(next));
            self.line_of_character.push(line);
            if line == next {
                self.lines.push(Line::new(index, outline));
            }
        }
        Ok(())
    }

    /// Finds each line's nearest and farthest point, once the parts' distances are final.
    pub(super) fn span_lines(&mut self) {
        for (part, index) in self.parts.iter().zip(0..).filter(|(part, _)| part.makes_line) {
            self.lines[part.line as usize].span(index, part.reach);
        }
    }

    /// Writes each line's style, numbering the distance lines from the front.
    pub(super) fn style_lines(&mut self, inputs: &Inputs) -> Result<()> {
        self.distance_lines.clear();
        for layer in self.layers.iter().rev().filter(|layer| layer.is_line()) {
            let line = &mut self.lines[self.parts[layer.part()].line as usize];
            let outline = line.outline(inputs);
            if line.is_distance {
                let setting = Setting {
                    art_scale: line.art_scale,
                    opacity: inputs.list.characters[line.character as usize].opacity,
                    covered_by_art: line.is_covered_by_art(inputs),
                };
                let record =
                    LineRecord { depth: line.depth, ..style::line_record(outline, &setting, inputs) };
                line.handle = self.distance_lines.len() as u32;
                self.rounds[line.round].include(&record);
                self.rounds[line.round].any_source_occlusion |= outline.occlusion == Occlusion::Source;
                self.distance_lines.push(record);
            } else if line.handle == NO_LINE {
                line.handle = self.words.len() as u32;
                self.words.extend(stencil::style(outline, inputs));
            }
        }
        at_most(
            "the number of distance lines",
            self.distance_lines.len() as u64,
            limits::DISTANCE_LINES as u64,
        )
    }

    /// Takes the styles of an id image in place of lines of our own. The GPU finds their depths and order.
    pub fn use_style_table(&mut self, styles: &[Outline], inputs: &Inputs) -> Result<()> {
        at_most("the length of the style table", styles.len() as u64, limits::DISTANCE_LINES as u64)?;
        require(self.distance_lines.is_empty(), || {
            "a view with an id image cannot also have distance lines in its draw list".into()
        })?;
        for (outline, id) in styles.iter().zip(1..) {
            outline.check()?;
            require(outline.method == Method::Distance && outline.unit == Unit::Pixels, || {
                format!("the style for id {id} must be a distance line measured in pixels")
            })?;
            let setting = Setting {
                art_scale: None,
                opacity: if style::shows(outline) { 1.0 } else { 0.0 },
                covered_by_art: inputs.has_host_depth && outline.occlusion == Occlusion::Depth,
            };
            let record = style::line_record(outline, &setting, inputs);
            self.rounds[0].include(&record);
            self.distance_lines.push(record);
        }
        Ok(())
    }

    /// A character's id in one round's mask.
    pub fn line_id(&self, character: CharacterId, round: usize) -> Option<u32> {
        let line = self.lines.get(*self.line_of_character.get(character.0 as usize)? as usize)?;
        (line.distance_round() == Some(round) && line.handle != NO_LINE).then_some(line.handle)
    }
}
