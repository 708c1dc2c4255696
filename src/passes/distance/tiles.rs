//! Where a round's tiles lie in the viewport, and where its tables and planes lie in their buffer and images.
//!
//! A round works in a *window*: the part of the viewport that its lines can reach. Its layers go on past that by a guard
//! band, where silhouettes do. An id image that would take too much memory gets several windows, as strips.

use ash::vk;
use bytemuck::Zeroable;
use glam::{IVec2, Vec2};

use crate::{
    Encoding, IdImage,
    gpu::{Commands, format},
    passes::{area::Area, render_grid::RenderGrid},
    plan::{
        Camera, Layer, LayerKind, MOST_LAYERS, Round, Search,
        records::{flag_if, line_flag, shared_layout},
    },
};

/// These three, and the flags, are `tiles.glsl`'s.
pub(super) const TILE: i32 = 16;
const QUEUE_HEADER: u32 = 4;
const GROUPS_A_ROW: u32 = 32;
const HAS_FILL: u32 = 1;
const HAS_XRAY: u32 = 2;
pub(super) const SEES_SCENE: u32 = 4;
const HAS_INNER: u32 = 8;
pub(super) const HAS_OTHER_COVER: u32 = 16;
const HAS_PIECES: u32 = 32;
const LAYER_FLAT: u32 = 1;
const LAYER_HAS_PIECES: u32 = 2;
const LAYER_BIASED_NORMALS: u32 = 4;
const LAYER_HAS_COLORS: u32 = 8;
const LAYER_GAMMA_COLORS: u32 = 16;

const HEADER_WORDS: u32 = QUEUE_HEADER + 4 * (1 + MOST_LAYERS as u32);
/// For each visible tile: its radius, its slots, its place in the queue, and two for each of three quads.
const VISIBLE_TILE_WORDS: u32 = 9;
/// For each tile of each layer: two for each of four runs, whether it is in use, and its place in the list.
const LAYER_TILE_WORDS: u32 = 10;
/// Empty pixels round a silhouette and its fringe let its outermost edge be seen as one.
const MARGIN: i32 = 3;

pub(crate) const MOST_STRIPS: usize = 12;
const BYTES_A_PIXEL: u64 = 16;
/// NVIDIA's driver rounds an image's height up to this.
const PADDED_ROWS: u32 = 128;
/// Below this, another strip saves too little for the barriers that it costs.
const LEAST_BYTES: u64 = 4 << 20;

shared_layout!(
    /// `Layer` in `tiles.glsl`.
    LayerRecord { area: [i32; 4], flags: u32, runs_word: u32, use_word: u32, list_word: u32 }
);

shared_layout!(
    /// `Round` in `tiles.glsl`.
    RoundRecord {
        area: [i32; 4],
        origin: [i32; 2],
        visible_tiles: [i32; 2],
        guard: i32,
        layer_tiles_across: i32,
        radius_word: u32,
        slots_word: u32,
        queue_word: u32,
        quads_word: u32,
        run_stride: u32,
        flags: u32,
        layer_count: u32,
        fading_layer: i32,
        depth_plane: u32,
        detail_plane: u32,
        layers: [LayerRecord; MOST_LAYERS],
        tail_plane: u32,
        look_plane: u32,
    }
);

/// How many layers or planes each of a round's images needs.
#[derive(Clone, Copy)]
pub(super) struct PlaneCounts {
    pub masks: u32,
    pub layer_planes: u32,
    pub kbuffer: u32,
    /// Where the k-buffer's depths, details, tail and looks start, or 0.
    firsts: [u32; 4],
}

impl PlaneCounts {
    pub fn new(round: &Round, is_multisampled: bool) -> Self {
        let (needs, count) = (&round.needs, round.layers().len() as u32);
        let by_depth = needs.search() != Search::ById;
        let has_details = needs.effects || needs.fades || by_depth && is_multisampled;
        let mut kbuffer = 1;
        let firsts = [(by_depth, 2), (has_details, 2), (needs.tail(), 3), (needs.looks, 2)].map(
            |(is_needed, planes)| {
                kbuffer += if is_needed { planes } else { 0 };
                if is_needed { kbuffer - planes } else { 0 }
            },
        );
        let is_drawn = round.layers().iter().any(|layer| layer.kind != LayerKind::Ids);
        // `layers.glsl` lists them.
        let planes_of_a_layer = match needs.line_art() {
            _ if needs.pieces => 9,
            true => 5 + u32::from(is_multisampled),
            false => 1 + 3 * u32::from(by_depth),
        };
        // Layers that sort by depth are resolved one at a time, and so take turns with one mask.
        Self {
            masks: if by_depth { is_drawn.into() } else { count },
            layer_planes: count * planes_of_a_layer,
            kbuffer,
            firsts,
        }
    }
}

/// All in the viewport's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// It starts on a whole tile.
    pub(super) visible: Area,
    /// In tiles, on every side.
    guard: i32,
    /// What each layer can hold, unless none of that can cast a line here.
    layers: [Option<Area>; MOST_LAYERS],
}

impl Window {
    /// `None` where the round has no line that can reach the viewport.
    pub fn of(round: &Round, camera: &Camera, grid: &RenderGrid, origin: IVec2) -> Option<Self> {
        let (viewport, spread) = (Area::of_size(camera.size.as_ivec2()), round.needs.spread as i32 + 1);
        let around = |[low, high]: [Vec2; 2], most: Area| {
            let [first, last] = [low.floor(), high.ceil() - 1.0]
                .map(|it| it.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2());
            Area { first, last }.grown(MARGIN).within(most)
        };
        let drawn = |bounds: crate::Bounds| {
            Some(bounds)
                .filter(|it| !it.is_empty())
                .and_then(|it| around(camera.screen_bounds(it), viewport.grown(spread)))
        };
        let ids = grid
            .id_area
            .and_then(|texels| around(grid.reach_of(texels).map(|it| it - origin.as_vec2()), viewport));
        let mut layers = [None; MOST_LAYERS];
        for (area, layer) in layers.iter_mut().zip(round.layers()) {
            *area = if layer.kind == LayerKind::Ids { ids } else { drawn(layer.bounds) };
        }
        let has_ids = round.layers().iter().any(|layer| layer.kind == LayerKind::Ids);
        let lined = if has_ids { ids } else { drawn(round.bounds) }.filter(|_| round.needs.line_count > 0)?;
        let mut visible = lined.grown(spread).within(viewport)?;
        visible.first -= visible.first % TILE;
        let overhang = (visible.first - lined.first).max(lined.last - visible.last).max_element();
        Some(Self { visible, guard: (overhang.max(0) + TILE - 1) / TILE, layers })
    }

    /// As few strips as keep a view within its bytes, of which `other_bytes` are taken.
    pub(super) fn strips(
        &self,
        spread: u32,
        counts: PlaneCounts,
        viewport: Area,
        other_bytes: u64,
    ) -> impl Iterator<Item = Self> {
        let guard = (spread as i32 + 2 * MARGIN + TILE - 1) / TILE;
        let strip = move |count: i32, index: i32| {
            let rows = (self.visible_tiles().y + count - 1) / count * TILE;
            let mut part = Area::of_size(IVec2::new(self.visible.size().x, rows)).moved(self.visible.first);
            part = part.moved(IVec2::Y * rows * index).within(self.visible)?;
            Some(if count == 1 { *self } else { Self { visible: part, guard, ..*self } })
        };
        let budget = LEAST_BYTES.max(BYTES_A_PIXEL * viewport.size().as_u64vec2().element_product());
        let bytes = |count| strip(count, 0).map_or(0, |first| first.bytes(counts)) + other_bytes;
        let count = (1..=MOST_STRIPS as i32).min_by_key(|&count| bytes(count).max(budget)).unwrap_or(1);
        (0..count).filter_map(move |index| strip(count, index))
    }

    fn bytes(&self, counts: PlaneCounts) -> u64 {
        let [layer, visible] =
            self.image_sizes().map(|[width, height]| u64::from(width * height.next_multiple_of(PADDED_ROWS)));
        4 * (layer * u64::from(counts.layer_planes) + table_words(self.image_sizes()[0], counts.layer_planes))
            + visible * u64::from(4 * counts.kbuffer + 3)
    }

    fn visible_tiles(&self) -> IVec2 {
        self.visible.cells(TILE).size()
    }

    /// What the layers' images cover.
    pub fn with_guard(&self) -> Area {
        Area::of_size(self.visible_tiles() * TILE).moved(self.visible.first).grown(self.guard * TILE)
    }

    /// Of the layers' images, and of the k-buffer.
    pub(super) fn image_sizes(&self) -> [[u32; 2]; 2] {
        [self.with_guard().size(), self.visible_tiles() * TILE].map(|size| size.as_uvec2().into())
    }

    /// The pixels of a layer's images that can hold a silhouette. No others are cleared or read.
    pub(super) fn layer_area(&self, index: usize) -> Option<Area> {
        Some(self.layers[index]?.within(self.with_guard())?.moved(-self.with_guard().first))
    }

    /// From the clip space of a viewport of this size to that of the masks.
    pub(super) fn clip_transform(&self, viewport: IVec2) -> [f32; 4] {
        let (first, size) = (self.with_guard().first, self.with_guard().size());
        let [scale, shift] =
            [viewport, viewport - 2 * first - size].map(|pair| pair.as_vec2() / size.as_vec2());
        [scale.x, scale.y, shift.x, shift.y]
    }

    /// Visible ones, and those of one layer.
    fn tile_counts(&self) -> [u32; 2] {
        [self.visible_tiles(), self.with_guard().size() / TILE].map(|tiles| tiles.element_product() as u32)
    }

    pub(super) fn record(
        &self,
        round: &Round,
        ids: Option<&IdImage>,
        counts: PlaneCounts,
        flags: u32,
    ) -> RoundRecord {
        let ([visible, tiles], needs) = (self.tile_counts(), &round.needs);
        // No pixel is within an area that lies so far out.
        let words = |area: Option<Area>| area.map_or([i32::MAX / 2; 4], Area::words);
        let mut layers = [LayerRecord::zeroed(); MOST_LAYERS];
        for (index, (record, layer)) in layers.iter_mut().zip(round.layers()).enumerate() {
            let runs_word =
                HEADER_WORDS + VISIBLE_TILE_WORDS * visible + index as u32 * LAYER_TILE_WORDS * tiles;
            *record = LayerRecord {
                area: words(self.layer_area(index)),
                flags: layer_flags(layer, ids),
                runs_word,
                use_word: runs_word + 8 * tiles,
                list_word: runs_word + 9 * tiles,
            };
        }
        let [depth_plane, detail_plane, tail_plane, look_plane] = counts.firsts;
        RoundRecord {
            area: words((0..MOST_LAYERS).filter_map(|index| self.layer_area(index)).reduce(Area::joined)),
            origin: self.with_guard().first.into(),
            visible_tiles: self.visible_tiles().into(),
            guard: self.guard,
            layer_tiles_across: self.with_guard().size().x / TILE,
            radius_word: HEADER_WORDS,
            slots_word: HEADER_WORDS + visible,
            queue_word: HEADER_WORDS + 2 * visible,
            quads_word: HEADER_WORDS + 3 * visible,
            run_stride: 2 * tiles,
            flags: flags
                | flag_if(needs.has_any(line_flag::FILL | line_flag::HIDDEN_FILL), HAS_FILL)
                | flag_if(needs.xray, HAS_XRAY)
                | flag_if(needs.has_any(line_flag::INNER), HAS_INNER)
                | flag_if(needs.pieces, HAS_PIECES),
            layer_count: round.layers().len() as u32,
            fading_layer: round.fading_layer.map_or(-1, |index| index as i32),
            depth_plane,
            detail_plane,
            layers,
            tail_plane,
            look_plane,
        }
    }

    /// Empties the lists, and the tables that the kernels do not write in full. `listed_layers` write only their tiles in use,
    /// so their tables are cleared too.
    pub(super) fn reset(&self, commands: &Commands, table: vk::Buffer, listed_layers: u32) {
        let mut header = [[GROUPS_A_ROW, 0, 1, 0]; HEADER_WORDS as usize / 4];
        header[0] = [0, 1, 0, 0];
        commands.update(table, header.as_flattened());
        let [visible, tiles] = self.tile_counts();
        let fill = |first: u32, count: u32, word| {
            commands.fill(table, u64::from(first) * 4, u64::from(count) * 4, word)
        };
        fill(HEADER_WORDS, 2 * visible, 0);
        if listed_layers > 0 {
            fill(
                HEADER_WORDS + VISIBLE_TILE_WORDS * visible,
                listed_layers * LAYER_TILE_WORDS * tiles,
                u32::MAX,
            );
        }
    }
}

fn layer_flags(layer: &Layer, ids: Option<&IdImage>) -> u32 {
    let Some(ids) = ids.filter(|_| layer.kind == LayerKind::Ids) else {
        return flag_if(layer.kind.is_flat(), LAYER_FLAT) | flag_if(layer.has_pieces, LAYER_HAS_PIECES);
    };
    let is_biased = ids.normals.and_then(|(_, format)| format::biases_normals(format));
    let encoding = ids.colors.and_then(|(_, format)| format::color_encoding(format));
    flag_if(is_biased.is_some(), LAYER_HAS_PIECES)
        | flag_if(is_biased == Some(true), LAYER_BIASED_NORMALS)
        | flag_if(encoding.is_some(), LAYER_HAS_COLORS)
        | flag_if(encoding == Some(Encoding::Gamma), LAYER_GAMMA_COLORS)
}

/// Where the table has the dispatch arguments for a layer's tiles in use, or with `None` for the search's queue.
pub(super) fn list_offset(layer: Option<usize>) -> u64 {
    4 * u64::from(QUEUE_HEADER) + layer.map_or(0, |index| 16 * (index as u64 + 1))
}

/// It is allocated with the planes' image, so it goes by their number, which is never less than the layers'.
pub(super) fn table_words([width, height]: [u32; 2], planes: u32) -> u64 {
    let tiles = u64::from(width.div_ceil(TILE as u32) * height.div_ceil(TILE as u32));
    u64::from(HEADER_WORDS) + u64::from(VISIBLE_TILE_WORDS + LAYER_TILE_WORDS * planes) * tiles
}
