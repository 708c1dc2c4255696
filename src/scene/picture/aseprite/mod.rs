//! Aseprite's own files. `aseprite-loader` parses the chunks; its renderer knows no tilemaps, groups, cel opacity or
//! z-index, so `compose` draws the frames.

mod blend;
mod compose;

use std::{collections::HashMap, rc::Rc, time::Duration};

use aseprite_loader::binary::{
    blend_mode::BlendMode,
    chunk_type::{ChunkType, parse_chunk_type},
    chunks::{
        cel::{CelChunk, CelContent, parse_cel_chunk},
        color_profile::{ColorProfile, parse_color_profile},
        layer::{LayerChunk, LayerType, parse_layer_chunk},
        old_palette::parse_old_palette_chunk,
        palette::parse_palette_entry,
        tags::{AnimationDirection, parse_tags_chunk},
        tileset::{TilesetChunk, parse_tileset_chunk},
    },
    errors::ParseResult,
    header::{self, parse_header},
};

use super::{
    Header, area, check_size,
    file::damaged,
    timing::{Tag, Timing},
};
use crate::scene::{
    error::{Error, Result},
    format::Format,
    limits::{LAYER_DEPTH, LAYER_TEXELS, LAYERS},
};

/// Bits of the header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;
/// Bits of a layer's flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

type Palette = [[u8; 4]; 256];

struct Layer<'a> {
    chunk: LayerChunk<'a>,
    /// Whether it and all its groups are visible, and none is only for reference.
    is_shown: bool,
    /// The group that is drawn apart and then blended, if it is in one.
    group: Option<usize>,
    /// Among the layers that share that group, from the back. A z-index counts from here.
    place: usize,
}

struct Frame<'a> {
    milliseconds: u16,
    /// By layer.
    cels: HashMap<usize, CelChunk<'a>>,
    palette: Rc<Palette>,
}

pub(super) struct Sprite<'a> {
    header: header::Header,
    layers: Vec<Layer<'a>>,
    frames: Vec<Frame<'a>>,
    tilesets: HashMap<u32, TilesetChunk<'a>>,
    tags: Vec<Tag>,
    pub icc: Option<&'a [u8]>,
}

fn parsed<T>(what: &str, result: ParseResult<'_, T>) -> Result<T> {
    result.map(|(_, value)| value).map_err(|_| damaged(format!("{what} cannot be read")))
}

/// Takes a frame or a chunk, each of which starts with its length, and gives what follows the length.
fn next_block<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = bytes.first_chunk().map_or(0, |&length| u32::from_le_bytes(length) as usize);
    let block = bytes.split_off(..length).and_then(|block| block.get(4..));
    block.ok_or_else(|| damaged("a frame or a chunk has a wrong length"))
}

/// The crate's own parser refuses the long palettes of RGB sprites, and those that change only some colours.
fn update_palette(palette: &mut Palette, chunk: &[u8]) -> Option<()> {
    let &[_, first, last, ..] = chunk.as_chunks().0 else { return None };
    let mut entries = chunk.get(20..)?;
    for index in u32::from_le_bytes(first)..=u32::from_le_bytes(last).min(255) {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        palette[index as usize] = [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha];
        entries = rest;
    }
    Some(())
}

fn update_old_palette(palette: &mut Palette, chunk: &[u8], brightest: u16) -> Result<()> {
    let mut colors = palette.iter_mut();
    for packet in parsed("a palette", parse_old_palette_chunk(chunk))?.packets {
        for (new, color) in packet.colors.iter().zip(colors.by_ref().skip(packet.entries_to_skip.into())) {
            let [r, g, b] = [new.red, new.green, new.blue].map(|value| u16::from(value) * 255 / brightest);
            *color = [r as u8, g as u8, b as u8, u8::MAX];
        }
    }
    Ok(())
}

impl<'a> Sprite<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let header = parsed("its header", parse_header(bytes))?;
        let (layers, frames, tilesets, tags) = Default::default();
        let mut sprite = Self { header, layers, frames, tilesets, tags, icc: None };
        check_size("the image", sprite.size())?;
        let (mut rest, mut groups, mut has_new_palette) = (&bytes[128..], Vec::new(), false);
        for _ in 0..header.frames.max(1) {
            let Some((&[0xfa, 0xf1, _, _, low, high, ..], mut chunks)) =
                next_block(&mut rest)?.split_first_chunk::<12>()
            else {
                return Err(damaged("a frame has no header"));
            };
            let palette = sprite.frames.last().map_or(Rc::new([[0; 4]; 256]), |last| last.palette.clone());
            let mut frame =
                Frame { milliseconds: u16::from_le_bytes([low, high]), cels: HashMap::new(), palette };
            while !chunks.is_empty() {
                let (data, kind) =
                    parse_chunk_type(next_block(&mut chunks)?).map_err(|_| damaged("a chunk is empty"))?;
                match kind {
                    Ok(ChunkType::Palette) => {
                        has_new_palette = true;
                        let updated = update_palette(Rc::make_mut(&mut frame.palette), data);
                        updated.ok_or_else(|| damaged("a palette cannot be read"))?;
                    }
                    Ok(ChunkType::Palette0004) if !has_new_palette => {
                        update_old_palette(Rc::make_mut(&mut frame.palette), data, 255)?;
                    }
                    Ok(ChunkType::Palette0011) if !has_new_palette => {
                        update_old_palette(Rc::make_mut(&mut frame.palette), data, 63)?;
                    }
                    Ok(ChunkType::Layer) => {
                        sprite.add_layer(parsed("a layer", parse_layer_chunk(data))?, &mut groups)?
                    }
                    Ok(ChunkType::Cel) => {
                        let cel = parsed("a cel", parse_cel_chunk(data))?;
                        let layer = sprite.layers.get(usize::from(cel.layer_index));
                        if layer.ok_or_else(|| damaged("a cel has no layer"))?.is_shown {
                            frame.cels.insert(cel.layer_index.into(), cel);
                        }
                    }
                    Ok(kind) => sprite.add_chunk(kind, data)?,
                    Err(_) => {}
                }
            }
            sprite.frames.push(frame);
        }
        sprite.check_work()?;
        Ok(sprite)
    }

    fn add_chunk(&mut self, kind: ChunkType, data: &'a [u8]) -> Result<()> {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        match kind {
            ChunkType::Tileset => {
                let tileset = parsed("a tileset", parse_tileset_chunk(data))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            ChunkType::Tags => {
                self.tags.extend(parsed("a tag", parse_tags_chunk(data))?.tags.into_iter().map(|tag| Tag {
                    name: tag.name.into(),
                    from: (*tag.frames.start()).into(),
                    to: (*tag.frames.end()).into(),
                    reverse: matches!(tag.animation_direction, Reverse | PingPongReverse),
                    ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
                    repeat: tag.animation_repeat.into(),
                }));
            }
            ChunkType::ColorProfile => {
                if let ColorProfile::EmbeddedICC(icc) =
                    parsed("its profile", parse_color_profile(data))?.profile
                {
                    self.icc = Some(icc);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `groups` are those round the layer before.
    fn add_layer(&mut self, mut chunk: LayerChunk<'a>, groups: &mut Vec<usize>) -> Result<()> {
        groups.truncate(chunk.child_level.into());
        if self.layers.len() == LAYERS || groups.len() > LAYER_DEPTH {
            return Err(Error::new(format!(
                "it passes the limit of {LAYERS} layers, in groups {LAYER_DEPTH} deep"
            )));
        }
        let (parent, flags) = (groups.last().copied(), chunk.flags.bits());
        let is_shown = flags & (VISIBLE | REFERENCE) == VISIBLE
            && parent.is_none_or(|parent| self.layers[parent].is_shown);
        if self.header.flags & LAYERS_HAVE_OPACITY == 0 || flags & BACKGROUND != 0 {
            chunk.opacity = u8::MAX;
        }
        if self.header.color_depth.pixel_size() == Some(2) {
            chunk.blend_mode = blend::on_grey(chunk.blend_mode);
        }
        if chunk.layer_type == LayerType::Group {
            groups.push(self.layers.len());
        }
        let group = parent.filter(|_| self.header.flags & GROUPS_ARE_COMPOSED != 0);
        let place = self.layers.iter().rfind(|layer| layer.group == group).map_or(0, |layer| layer.place + 1);
        self.layers.push(Layer { chunk, is_shown, group, place });
        Ok(())
    }

    /// The cel's own content, or that of the cel that it links to.
    fn content<'c>(&'c self, cel: &'c CelChunk<'a>) -> Result<&'c CelContent<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(&cel.content) };
        let linked = self.frames.get(usize::from(frame_position));
        let linked = linked.and_then(|frame| frame.cels.get(&usize::from(cel.layer_index)));
        linked.map(|cel| &cel.content).ok_or_else(|| damaged("a cel links to nothing"))
    }

    fn tileset(&self, layer: &Layer) -> Result<&TilesetChunk<'a>> {
        let tileset = layer.chunk.tileset_index.and_then(|id| self.tilesets.get(&id));
        tileset.ok_or_else(|| damaged(format!("layer {:?} has no tileset", layer.chunk.name)))
    }

    /// A few bytes can link any number of frames to a vast cel.
    fn check_work(&self) -> Result<()> {
        let (canvas, mut texels) = (area(self.size()), 0_u64);
        for (&layer, cel) in self.frames.iter().flat_map(|frame| &frame.cels) {
            let layer = &self.layers[layer];
            let own = match *self.content(cel)? {
                CelContent::Image(ref image) => area([image.width.into(), image.height.into()]),
                CelContent::CompressedTilemap { width, height, .. } => {
                    let tiles = self.tileset(layer)?;
                    let tile = area([tiles.width.into(), tiles.height.into()]);
                    let map = area([width.into(), height.into()]);
                    tile.saturating_mul(tiles.number_of_tiles.into()).saturating_add(map + canvas)
                }
                _ => 0,
            };
            texels = texels.saturating_add(own);
        }
        let groups =
            self.layers.iter().filter(|layer| layer.is_shown && layer.chunk.layer_type == LayerType::Group);
        if self.header.flags & GROUPS_ARE_COMPOSED != 0 {
            texels = texels.saturating_add(groups.count() as u64 * self.frames.len() as u64 * canvas);
        }
        if texels > LAYER_TEXELS {
            return Err(Error::new(format!(
                "its layers have {texels} texels, and the limit is {LAYER_TEXELS}"
            )));
        }
        Ok(())
    }

    fn size(&self) -> [u32; 2] {
        [self.header.width.into(), self.header.height.into()]
    }

    pub fn header(&self) -> Header {
        let mut warnings = Vec::new();
        let (across, down) = (self.header.pixel_width, self.header.pixel_height);
        if across != down && across.min(down) > 0 {
            warnings
                .push(format!("its pixel ratio of {across}:{down} is ignored, and its pixels are square"));
        }
        for Layer { chunk, .. } in self.layers.iter().filter(|layer| layer.is_shown) {
            if let BlendMode::Unknown(mode) = chunk.blend_mode {
                warnings.push(format!(
                    "layer {:?} has the unknown blend mode {mode}, taken as normal",
                    chunk.name
                ));
            }
        }
        let delays =
            self.frames.iter().map(|frame| Duration::from_millis(frame.milliseconds.into())).collect();
        let timing = Timing { delays, ..Timing::default() };
        Header { format: Format::Aseprite, size: self.size(), timing, tags: self.tags.clone(), warnings }
    }
}
