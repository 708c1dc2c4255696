//! The GPU's part: draws a picture's tiles with their line.

use std::sync::{Mutex, OnceLock, PoisonError};

use ash_outline::{
    Character, Color, DrawList, Part, TextureData, TextureId,
    standalone::{Error, Gpu, GpuOptions, Offscreen, Result, Settings},
};

use super::{
    layout::{Layout, Pixel, Tile},
    source::Source,
    style::Style,
};

/// One painter for all threads. Its device opens with the first picture, so that bad input is refused without one.
pub struct SharedPainter<'a> {
    options: GpuOptions,
    style: &'a Style,
    painter: Mutex<Option<Painter<'a>>>,
    /// Why no later picture could succeed.
    broken: OnceLock<Error>,
}

impl<'a> SharedPainter<'a> {
    pub fn new(options: GpuOptions, style: &'a Style) -> Self {
        Self { options, style, painter: Mutex::new(None), broken: OnceLock::new() }
    }

    pub fn paint(&self, source: &Source, layout: &Layout) -> Result<Vec<Pixel>> {
        let mut painter = self.painter.lock().unwrap_or_else(PoisonError::into_inner);
        self.broken.get().cloned().map_or(Ok(()), Err)?;
        let give_up = |error| self.broken.get_or_init(|| error).clone();
        let painter = match &mut *painter {
            Some(painter) => painter,
            none => none.insert(
                Gpu::new(&self.options).and_then(|gpu| Painter::new(&gpu, self.style)).map_err(give_up)?,
            ),
        };
        painter
            .paint(source, layout)
            .map_err(|error| if let Error::Renderer(_) = error { error } else { give_up(error) })
    }

    pub fn is_broken(&self) -> bool {
        self.broken.get().is_some()
    }

    /// Closes the device, so that validation sees the teardown too.
    pub fn close(self) -> Result<()> {
        self.broken.into_inner().map_or(Ok(()), Err)?;
        let painter = self.painter.into_inner().unwrap_or_else(PoisonError::into_inner);
        painter.map(|painter| painter.offscreen.gpu().clone()).map_or(Ok(()), Gpu::close)
    }
}

struct Painter<'a> {
    offscreen: Offscreen,
    style: &'a Style,
    texture: TextureId,
    list: DrawList,
}

impl<'a> Painter<'a> {
    fn new(gpu: &Gpu, style: &'a Style) -> Result<Self> {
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
    fn paint(&mut self, source: &Source, layout: &Layout) -> Result<Vec<Pixel>> {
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
