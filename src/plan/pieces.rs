//! Numbers what line art tells apart within a silhouette: the regions that borders run between, and the styles.

use std::collections::HashMap;

use bytemuck::Zeroable;

use super::{
    inputs::{Inputs, NONE, premultiplied},
    records::{LineRecord, flag_if, line_flag as flag},
};
use crate::{Color, PieceStyle, Result, error::at_most, limits};

/// What a mask has room for. Two that are so many apart count as one.
const PARTS: u32 = 1 << 12;
const MATERIALS: u32 = 1 << 8;

/// What the styles of one silhouette add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Styling {
    /// Whether any has a width or a width map.
    pub sets_widths: bool,
    pub sets_colors: bool,
    pub is_translucent: bool,
    /// In the unit of its first line.
    pub widest: f32,
    count: u32,
}

/// What makes two pieces one material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MaterialKey {
    Numbered(u32),
    /// The bits of a texture and a tint.
    Plain(u64, [u32; 4]),
}

/// The bits of a width and a colour.
type StyleKey = (Option<u32>, Option<[u32; 4]>);

/// An *owner* is a subject, or a style of an id image.
#[derive(Default)]
pub(super) struct Pieces {
    stylings: Vec<Styling>,
    /// With their owners, and their numbers from 1.
    styles: Vec<(u32, u32, PieceStyle)>,
    numbers: HashMap<(u32, StyleKey), u32>,
    materials: HashMap<MaterialKey, u32>,
}

/// What `taggedPiece` in `pieces.glsl` takes. Borders run between materials where there is one, and else between parts.
pub(super) fn tag(material: Option<u32>, part: u32, style: u32) -> u32 {
    let region =
        |material: u32| PARTS + material % MATERIALS * (PARTS / MATERIALS) + part % (PARTS / MATERIALS);
    material.map_or(part % PARTS, region) << 8 | style
}

impl Styling {
    pub fn is_some(self) -> bool {
        self.count > 0
    }

    /// What the widths of a stack grow by, to hold its widest piece.
    pub fn growth(self, first_width: f32) -> f32 {
        if first_width > 0.0 { (self.widest / first_width).max(1.0) } else { 1.0 }
    }
}

impl Pieces {
    pub fn clear(&mut self) {
        self.stylings.clear();
        self.styles.clear();
        self.numbers.clear();
        self.materials.clear();
    }

    pub fn styling(&self, owner: u32) -> Styling {
        self.stylings.get(owner as usize).copied().unwrap_or_default()
    }

    pub fn material_number(&mut self, material: MaterialKey) -> u32 {
        let next = self.materials.len() as u32;
        *self.materials.entry(material).or_insert(next)
    }

    /// The style's number among its owner's.
    pub fn number(&mut self, owner: u32, style: &PieceStyle) -> Result<u32> {
        style.check()?;
        self.stylings.resize(self.stylings.len().max(owner as usize + 1), Styling::default());
        let styling = &mut self.stylings[owner as usize];
        styling.sets_widths |= style.width.is_some() || style.width_map.is_some();
        styling.sets_colors |= style.color.is_some();
        styling.is_translucent |= style.color.is_some_and(|color| color.alpha() < 1.0);
        styling.widest = styling.widest.max(style.width.unwrap_or(0.0));
        let key =
            (style.width.map(f32::to_bits), style.color.map(|color| color.to_linear().map(f32::to_bits)));
        let number = *self.numbers.entry((owner, key)).or_insert_with(|| {
            styling.count += 1;
            self.styles.push((owner, styling.count, *style));
            styling.count
        });
        at_most("the number of different styles on a character", number.into(), limits::PIECE_STYLES as u64)?;
        Ok(number)
    }

    /// Adds each owner's styles after the lines. `first_width` is that of its first outline, and `ids` are its silhouettes'.
    pub fn write(
        &mut self,
        records: &mut Vec<LineRecord>,
        inputs: &Inputs,
        first_width: impl Fn(u32) -> f32,
        ids: impl Fn(u32) -> [u32; 2],
    ) {
        self.styles.sort_unstable_by_key(|&(owner, number, _)| (owner, number));
        for styles in self.styles.chunk_by(|a, b| a.0 == b.0) {
            let (owner, first) = (styles[0].0, records.len() as u32);
            let usual = first_width(owner);
            let widest = self.stylings[owner as usize].widest.max(usual);
            let record = |style: PieceStyle| LineRecord {
                color: premultiplied(style.color.unwrap_or(Color::TRANSPARENT), inputs.encoding),
                width: if widest > 0.0 { style.width.unwrap_or(usual) / widest } else { 1.0 },
                flags: flag_if(style.color.is_some(), flag::STYLE_COLOR),
                ..LineRecord::zeroed()
            };
            records
                .extend([PieceStyle::default()].into_iter().chain(styles.iter().map(|it| it.2)).map(record));
            for id in ids(owner).into_iter().filter(|&id| id != NONE) {
                let stack = &mut records[id as usize..];
                let count = stack[0].line_count as usize;
                stack[..count].iter_mut().for_each(|line| line.first_style = first);
            }
        }
    }
}
