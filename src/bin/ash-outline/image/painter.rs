//! The GPU's part: draws a picture's tiles with their line.

use ash_outline::{
    Character, Color, DrawList, Part, TextureData, TextureId,
    standalone::{Gpu, Offscreen, Result, Settings},
};

use super::{
    layout::{Layout, Pixel, Tile},
    source::Source,
    style::Style,
};

pub struct Painter<'a> {
    offscreen: Offscreen,
    style: &'a Style,
    texture: TextureId,
    list: DrawList,
}

impl<'a> Painter<'a> {
    pub fn new(gpu: &Gpu, style: &'a Style) -> Result<Self> {
        let mut offscreen = Offscreen::new(gpu)?;
        let texture = offscreen.assets().add_texture(&TextureData::new([1, 1], &[0; 4]))?;
        let mut list = DrawList::new();
        let mut character = Character::scenery();
        (character.outline, character.art) = (style.outlines.first().copied(), style.has_art);
        let character = list.add_character(character);
        style.outlines.iter().skip(1).for_each(|&outline| list.add_outline(character, outline));
        let mut sprite = Part::sprite(texture);
        sprite.filter = style.filter;
        list.add_part(character, sprite);
        Ok(Self { offscreen, style, texture, list })
    }

    /// The art and its line on a transparent canvas.
    pub fn paint(&mut self, source: &Source, layout: &Layout) -> Result<Vec<Pixel>> {
        // The picture before may have failed with a tile in flight.
        while self.offscreen.collect()?.is_some() {}
        let [width, height] = layout.output_size();
        let mut canvas = vec![[0; 4]; width as usize * height as usize];
        let mut in_flight = None;
        for next in layout.tiles().map(Some).chain([None]) {
            if let Some(tile) = next {
                self.submit(source, tile)?;
            }
            if let Some(tile) = std::mem::replace(&mut in_flight, next)
                && let Some(frame) = self.offscreen.collect()?
            {
                tile.copy_out(frame.pixels(), &mut canvas);
            }
        }
        Ok(canvas)
    }

    fn submit(&mut self, source: &Source, tile: Tile) -> Result<()> {
        let art = tile.art(|index| source.art(index));
        let mut data = TextureData::new(tile.size(), art.as_flattened());
        data.mipmaps = false;
        self.offscreen.assets().replace_texture(self.texture, &data)?;
        let mut settings = Settings::new(tile.size());
        settings.background = Color::TRANSPARENT;
        settings.key_color = self.style.key_color;
        self.offscreen.submit(&settings, &self.list)
    }
}
