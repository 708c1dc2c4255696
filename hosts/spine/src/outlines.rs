//! All that the host tells ash-outline: the atlas's pages, and each frame's posed slots.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use ash_outline::{
    Assets, Blend, Character, Color, DrawList, Filter, Geometry, Outline, Part, TextureData, Vertex,
};
use rusty_spine::{Atlas, BlendMode, atlas::AtlasFilter};

use crate::slots::PosedSlot;

/// For each page's name, a part that shows it.
pub struct Pages(HashMap<String, Part>);

impl Pages {
    pub fn load(atlas: &Atlas, folder: &Path, assets: &mut Assets) -> Result<Self> {
        let mut pages = HashMap::new();
        for page in atlas.pages() {
            let path = folder.join(page.name());
            let naming = || format!("cannot load the atlas's page {}", path.display());
            let image = image::open(&path).with_context(naming)?.into_rgba8();
            let mut data = TextureData::new(image.dimensions().into(), &image);
            data.premultiplied = page.pma();
            let mut part = Part::sprite(assets.add_texture(&data).with_context(naming)?);
            if matches!(page.mag_filter(), AtlasFilter::Nearest) {
                part.filter = Filter::Nearest;
            }
            pages.insert(page.name().to_owned(), part);
        }
        Ok(Self(pages))
    }

    /// Adds a skeleton as one character, with a part for each slot.
    pub fn add_skeleton(
        &self,
        list: &mut DrawList,
        slots: &[PosedSlot],
        line: Option<Outline>,
    ) -> Result<()> {
        let character = list.add_character(line.map_or(Character::scenery(), Character::outlined));
        for slot in slots {
            let corners = slot.positions.iter().zip(&slot.uvs);
            let vertices: Vec<_> = corners.map(|(&[x, y], &uv)| Vertex::new([x, y, 0.0], uv)).collect();
            let indices: Vec<_> = slot.triangles.iter().map(|&index| u32::from(index)).collect();
            let mut part = self.0[&slot.page];
            part.geometry = Geometry::Posed(list.add_posed(&vertices, &indices)?);
            part.tint = Color::srgb(slot.color);
            part.blend = match slot.blend {
                BlendMode::Normal => Blend::Alpha,
                BlendMode::Additive => Blend::Additive,
                BlendMode::Multiply => Blend::Multiply,
                BlendMode::Screen => Blend::SoftAdditive,
            };
            list.add_part(character, part);
        }
        Ok(())
    }
}
