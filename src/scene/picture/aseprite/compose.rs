//! Draws one frame of a sprite from its layers.

use std::{borrow::Cow, collections::HashMap};

use aseprite_loader::{
    binary::chunks::{
        cel::{CelChunk, CelContent},
        layer::LayerType,
    },
    loader::decompress,
};
use image::RgbaImage;

use super::{
    BACKGROUND, Frame, GROUPS_ARE_COMPOSED, Layer, Sprite,
    blend::{Pixel, blend, times},
};
use crate::scene::{
    error::{Error, Result},
    picture::file::damaged,
};

/// No zlib stream grows by more.
const MOST_INFLATION: usize = 1032;

fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>> {
    if length > data.len() * MOST_INFLATION {
        return Err(damaged("a cel has too little data for its size"));
    }
    let mut bytes = vec![0; length];
    decompress(data, &mut bytes).map_err(|_| damaged("a cel cannot be unpacked"))?;
    Ok(bytes)
}

/// One frame on its way to being a picture.
struct Painter<'s, 'a> {
    sprite: &'s Sprite<'a>,
    frame: &'s Frame<'a>,
    /// The layers of each group that is drawn apart, and of the sprite itself, back to front.
    stacks: HashMap<Option<usize>, Vec<usize>>,
}

impl Sprite<'_> {
    pub(in crate::scene::picture) fn frame(&self, index: usize) -> Result<RgbaImage> {
        let frame = &self.frames[index];
        let mut layers: Vec<_> = frame.cels.keys().copied().collect();
        layers.retain(|&layer| self.layers[layer].chunk.layer_type != LayerType::Group);
        if self.header.flags & GROUPS_ARE_COMPOSED != 0 {
            let is_group = |layer: &Layer| layer.is_shown && layer.chunk.layer_type == LayerType::Group;
            layers.extend((0..self.layers.len()).filter(|&layer| is_group(&self.layers[layer])));
        }
        layers.sort_by_key(|layer| {
            let z_index = frame.cels.get(layer).map_or(0, |cel| i64::from(cel.z_index));
            let Layer { chunk, place, .. } = &self.layers[*layer];
            (chunk.flags.bits() & BACKGROUND == 0, *place as i64 + z_index, z_index)
        });
        let mut stacks = HashMap::<_, Vec<_>>::new();
        layers.into_iter().for_each(|layer| stacks.entry(self.layers[layer].group).or_default().push(layer));
        Painter { sprite: self, frame, stacks }.group(None)
    }
}

impl Painter<'_, '_> {
    fn group(&self, group: Option<usize>) -> Result<RgbaImage> {
        let [width, height] = self.sprite.size();
        let mut canvas = RgbaImage::new(width, height);
        for &index in self.stacks.get(&group).into_iter().flatten() {
            let layer = &self.sprite.layers[index];
            if layer.chunk.layer_type != LayerType::Group {
                self.cel(&mut canvas, layer, &self.frame.cels[&index])?;
                continue;
            }
            for (back, front) in canvas.pixels_mut().zip(self.group(Some(index))?.pixels()) {
                back.0 = blend(layer.chunk.blend_mode, back.0, front.0, layer.chunk.opacity);
            }
        }
        Ok(canvas)
    }

    fn texel_bytes(&self) -> usize {
        self.sprite.header.color_depth.pixel_size().unwrap_or(4)
    }

    /// The texel of that index, in any colour mode.
    fn color(&self, texels: &[u8], index: usize, layer: &Layer) -> Pixel {
        let is_background = layer.chunk.flags.bits() & BACKGROUND != 0;
        match texels.get(index * self.texel_bytes()..(index + 1) * self.texel_bytes()) {
            Some(&[r, g, b, alpha]) => [r, g, b, alpha],
            Some(&[grey, alpha]) => [grey, grey, grey, alpha],
            Some(&[entry]) if is_background || entry != self.sprite.header.transparent_index => {
                self.frame.palette[usize::from(entry)]
            }
            _ => [0; 4],
        }
    }

    fn cel(&self, canvas: &mut RgbaImage, layer: &Layer, cel: &CelChunk) -> Result<()> {
        match *self.sprite.content(cel)? {
            CelContent::Image(ref image) => {
                let [width, height] = [image.width, image.height].map(usize::from);
                let length = width * height * self.texel_bytes();
                let texels: Cow<[u8]> = match image.compressed {
                    true => inflate(image.data, length)?.into(),
                    false => image.data.get(..length).ok_or_else(|| damaged("a cel is too short"))?.into(),
                };
                paint(canvas, layer, cel, [width, height], |x, y| self.color(&texels, y * width + x, layer));
            }
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id: id,
                bitmask_x_flip: one,
                bitmask_y_flip: other,
                bitmask_diagonal_flip: diagonal,
                data,
            } => {
                let tileset = self.sprite.tileset(layer)?;
                let Some(tiles) = &tileset.tiles else {
                    let name = tileset.name;
                    return Err(Error::new(format!(
                        "tileset {name:?} is in another file: export a sprite sheet"
                    )));
                };
                let [columns, rows, across, down] =
                    [width, height, tileset.width, tileset.height].map(usize::from);
                let texels = across * down * tileset.number_of_tiles as usize;
                let (texels, map) =
                    (inflate(tiles.data, texels * self.texel_bytes())?, inflate(data, columns * rows * 4)?);
                // The parser gives these two each other's names. Aseprite has the higher bit for x.
                let (flip_x, flip_y) = (one.max(other), one.min(other));
                paint(canvas, layer, cel, [columns * across, rows * down], |x, y| {
                    let tile = u32::from_le_bytes(map.as_chunks().0[y / down * columns + x / across]);
                    let x = if tile & flip_x == 0 { x % across } else { across - 1 - x % across };
                    let y = if tile & flip_y == 0 { y % down } else { down - 1 - y % down };
                    let (x, y) = if tile & diagonal == 0 { (x, y) } else { (y, x) };
                    if x >= across || y >= down || tile & id >= tileset.number_of_tiles {
                        return [0; 4];
                    }
                    self.color(&texels, ((tile & id) as usize * down + y) * across + x, layer)
                });
            }
            _ => {
                let cause = format!(
                    "layer {:?} has a cel of an unknown kind: export a sprite sheet",
                    layer.chunk.name
                );
                return Err(Error::new(cause));
            }
        }
        Ok(())
    }
}

/// Blends the part of a cel that is on the canvas.
fn paint(
    canvas: &mut RgbaImage,
    layer: &Layer,
    cel: &CelChunk,
    size: [usize; 2],
    texel: impl Fn(usize, usize) -> Pixel,
) {
    let (corner, opacity) = ([cel.x, cel.y].map(i64::from), times(cel.opacity, layer.chunk.opacity));
    let sides = [canvas.width(), canvas.height()].map(i64::from);
    let [columns, rows] =
        [0, 1].map(|axis| corner[axis].max(0)..sides[axis].min(corner[axis] + size[axis] as i64));
    for y in rows {
        for x in columns.clone() {
            let (back, front) = (
                &mut canvas[(x as u32, y as u32)],
                texel((x - corner[0]) as usize, (y - corner[1]) as usize),
            );
            back.0 = blend(layer.chunk.blend_mode, back.0, front, opacity);
        }
    }
}
