//! The words that few parts have: a clip, a toon's shade, and what line art knows them by.

use ash::vk;
use glam::Vec2;

use super::{
    inputs::{Inputs, NONE},
    pieces::{MaterialKey, Pieces, tag},
    records::NO_WORD,
    sources::{ImageSource, Sources},
};
use crate::{Borders, Error, Material, Part, Result, Shading, TextureId, error::require};

type OwnImage = Option<(vk::ImageView, vk::ImageLayout)>;

#[derive(Clone, Copy)]
pub(super) struct Details {
    /// Where `detail` in `part.glsl` finds them.
    pub word: u32,
    /// The clip's or the shade's, and the width map, unless the atlas has them.
    pub second_texture: OwnImage,
    pub width_map: OwnImage,
    pub is_toon: bool,
    pub material: Material,
}

/// The silhouette that a part is a piece of.
#[derive(Clone, Copy)]
pub(super) struct Whole {
    /// `NONE` unless it has distance lines.
    pub subject: u32,
    pub borders: Borders,
    pub has_creases: bool,
    /// The part's own number in the view.
    pub part: u32,
}

impl Details {
    pub const NONE: Self = Self {
        word: NO_WORD,
        second_texture: None,
        width_map: None,
        is_toon: false,
        material: Material { toon: None, queue: None, depth_writes: false },
    };

    #[inline(always)]
    pub fn are_needed(part: &Part, whole: Whole) -> bool {
        part.clip.is_some()
            || part.material.is_some()
            || part.style.is_some()
            || whole.borders != Borders::None
            || whole.has_creases
    }

    #[inline(never)]
    pub fn write(
        part: &Part,
        whole: Whole,
        (sources, pieces): (&Sources, &mut Pieces),
        inputs: &Inputs,
        words: &mut Vec<u32>,
    ) -> Result<Self> {
        let list = inputs.list;
        let style = part.style.map(|id| list.styles.get(id.0 as usize).ok_or(Error::UnknownId("style")));
        let style = style.transpose()?.filter(|_| whole.subject != NONE);
        let material =
            part.material.map(|id| list.materials.get(id.0 as usize).ok_or(Error::UnknownId("material")));
        let material = material.transpose()?.copied().unwrap_or_default();
        material.check()?;

        let (clip_word, mut second_texture) = sources.clip(part)?;
        let mut toon_word = NO_WORD;
        if let Some(toon) = material.toon.filter(|_| part.shading == Shading::Shaded) {
            require(part.clip.is_none(), || "a part cannot have both a clip and a toon's shade".into())?;
            let (map, steepness) =
                (write_map(toon.shade_texture, part, inputs, words)?, 0.5 / (1.001 - toon.sharpness));
            (toon_word, second_texture) = (words.len() as u32, map.1);
            words.extend(toon.shade.to_linear().into_iter().chain([toon.shift, steepness]).map(f32::to_bits));
            words.push(map.0);
        }
        let bordered = match (whole.borders, part.material) {
            (Borders::None, _) => Some(0),
            (Borders::Part, _) => None,
            (Borders::Material, Some(id)) => Some(pieces.material_number(MaterialKey::Numbered(id.0))),
            (Borders::Material, None) => Some(pieces.material_number(MaterialKey::Plain(
                part.texture.map_or(0, TextureId::to_raw),
                part.tint.to_linear().map(f32::to_bits),
            ))),
        };
        let number = style.map_or(Ok(0), |style| pieces.number(whole.subject, style))?;
        let (map_word, width_map) = write_map(style.and_then(|style| style.width_map), part, inputs, words)?;
        let word = words.len() as u32;
        words.extend([clip_word, toon_word, tag(bordered, whole.part, number), map_word]);
        Ok(Self { word, second_texture, width_map, is_toon: toon_word != NO_WORD, material })
    }
}

/// Writes the words that `readMap` in `texture.glsl` reads, and returns where they start.
fn write_map(
    texture: Option<TextureId>,
    part: &Part,
    inputs: &Inputs,
    words: &mut Vec<u32>,
) -> Result<(u32, OwnImage)> {
    if texture.is_none() {
        return Ok((NO_WORD, None));
    }
    let (own, map) =
        (ImageSource::of(part, inputs)?, ImageSource::of(&Part { texture, region: None, ..*part }, inputs)?);
    let to_vector = |pair: [u32; 2]| Vec2::from(pair.map(|it| it as f32));
    let scale = to_vector(map.texture_size) / to_vector(own.texture_size);
    let offset = part.region.map_or(Vec2::ZERO, |[x, y, ..]| to_vector([x, y]) * scale);
    let word = words.len() as u32;
    words.extend(
        [scale.x, scale.y, offset.x, offset.y]
            .map(f32::to_bits)
            .into_iter()
            .chain(map.words)
            .chain([map.flags]),
    );
    Ok((word, map.view))
}
