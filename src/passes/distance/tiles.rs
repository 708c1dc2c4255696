//! Where a round's tiles lie in its masks, and where its tables and planes lie in their buffer and images.

use ash::vk;
use bytemuck::Zeroable;
use glam::{UVec2, Vec2};

use crate::{
    gpu::Commands,
    plan::{
        MASKS_OF_A_KIND, MaskKind, Needs,
        records::{flag_if, shared_layout},
    },
};

/// These four are `tiles.glsl`'s.
pub(super) const TILE: u32 = 16;
const BAND_TILES: u32 = 65_535;
const FIRST_BAND_WORD: u32 = 4;
pub(super) const MOST_MASKS: usize = 3 * MASKS_OF_A_KIND + 4;
/// The composite's draw arguments, and dispatch arguments for the 17 bands of the largest target.
const HEADER_WORDS: u32 = 64;
/// For each visible tile: its radius, its layers, its place in the queue, and two for each of three quads.
const VISIBLE_TILE_WORDS: u32 = 9;
/// For each tile of each mask: two for each of four runs.
const RUN_WORDS: u32 = 8;

const HAS_FILL: u32 = 1;
const HAS_XRAY: u32 = 2;
const SEES_SCENE: u32 = 4;
const HAS_FOLDS: u32 = 8;
const HAS_VEILS: u32 = 16;
const HAS_BARE_VEILS: u32 = 32;

/// `Mask` in `tiles.glsl`, padded as a uniform block has it.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaskRecord {
    area: [u32; 4],
    source: u32,
    runs_word: u32,
    padding: [u32; 2],
}

shared_layout!(
    /// `Round` in `tiles.glsl`.
    RoundRecord {
        area: [u32; 4],
        visible_tiles: [u32; 2],
        guard: u32,
        mask_tiles_across: u32,
        radius_word: u32,
        layers_word: u32,
        queue_word: u32,
        quads_word: u32,
        run_stride: u32,
        flags: u32,
        flat_end: u32,
        casting_end: u32,
        blocking_end: u32,
        depth_plane: u32,
        detail_plane: u32,
        tail_plane: u32,
        masks: [MaskRecord; MOST_MASKS],
    }
);

/// The pixels of a mask that can hold a silhouette: first, and last. No others are cleared or read.
#[derive(Clone, Copy)]
pub(super) struct Area([UVec2; 2]);

impl Area {
    pub fn rect(self) -> vk::Rect2D {
        let [first, size] = [self.0[0], self.size().into()];
        vk::Rect2D {
            offset: vk::Offset2D { x: first.x as i32, y: first.y as i32 },
            extent: vk::Extent2D { width: size.x, height: size.y },
        }
    }

    pub fn size(self) -> [u32; 2] {
        (self.0[1] + 1 - self.0[0]).into()
    }

    pub fn tiles(self) -> [u32; 2] {
        (self.0[1] / TILE - self.0[0] / TILE + 1).into()
    }

    fn words(self) -> [u32; 4] {
        bytemuck::cast(self.0.map(|corner| corner.to_array()))
    }
}

/// One of the plan's masks, as the kernels know it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub kind: MaskKind,
    /// `None` if none of its silhouettes can cast a line onto the viewport.
    pub area: Option<Area>,
}

/// How many layers or planes each of a round's images needs.
#[derive(Clone, Copy)]
pub(super) struct PlaneCounts {
    /// One for each flat mask, and one that the others take turns with.
    pub slices: u32,
    pub mask_planes: u32,
    pub layer_planes: u32,
}

#[derive(Clone, Copy)]
pub(super) struct TileLayout {
    viewport: UVec2,
    /// In tiles, on every side: silhouettes off screen cast lines onto it.
    guard: u32,
    spread: u32,
}

fn tiles_over(pixels: UVec2) -> UVec2 {
    (pixels + TILE - 1) / TILE
}

/// Words for so many masks of this size, however much of it is guard band.
pub(super) fn table_words(mask_size: [u32; 2], masks: u32) -> u64 {
    let tiles = u64::from(tiles_over(mask_size.into()).element_product());
    u64::from(HEADER_WORDS) + u64::from(VISIBLE_TILE_WORDS + RUN_WORDS * masks) * tiles
}

impl TileLayout {
    /// For lines that reach so far. An id image has nothing beyond the viewport, and gives `None`.
    pub fn new(size: [u32; 2], spread: Option<u32>) -> Self {
        let spread = spread.map_or(0, |spread| spread + 1);
        Self { viewport: size.into(), guard: spread.div_ceil(TILE), spread }
    }

    /// For silhouettes between two corners on the screen.
    pub fn area(&self, [low, high]: [Vec2; 2]) -> Option<Area> {
        // An empty pixel round the bounds and their fringe lets the outermost edge be seen as one.
        let low = (low.floor() - 3.0).max(Vec2::splat(-(self.spread as f32)));
        let high = (high.ceil() + 3.0).min((self.viewport + self.spread).as_vec2());
        let in_mask = |corner: Vec2| (corner + self.guard_pixels() as f32).as_uvec2();
        low.cmplt(high).all().then(|| Area([in_mask(low), in_mask(high) - 1]))
    }

    pub fn guard_pixels(&self) -> u32 {
        self.guard * TILE
    }

    fn mask_size(&self) -> UVec2 {
        self.viewport + 2 * self.guard_pixels()
    }

    pub fn mask_rect(&self) -> vk::Rect2D {
        Area([UVec2::ZERO, self.mask_size() - 1]).rect()
    }

    /// The sizes, in whole tiles, of images that cover the masks and the viewport.
    pub fn image_sizes(&self) -> [[u32; 2]; 2] {
        [self.mask_size(), self.viewport].map(|size| (tiles_over(size) * TILE).into())
    }

    /// Scales clip space so that the viewport fills the middle of the mask.
    pub fn clip_transform(&self) -> [f32; 4] {
        let scale = self.viewport.as_vec2() / self.mask_size().as_vec2();
        [scale.x, scale.y, 0.0, 0.0]
    }

    fn visible_count(&self) -> u32 {
        tiles_over(self.viewport).element_product()
    }

    pub fn bands(&self) -> u32 {
        self.visible_count().div_ceil(BAND_TILES)
    }

    pub fn band_offset(band: u32) -> u64 {
        u64::from(FIRST_BAND_WORD + 3 * band) * 4
    }

    /// `has_details` is for line functions, and for surfaces and fades under MSAA. The veils' plane follows theirs.
    pub fn record(
        &self,
        masks: &[Placement],
        needs: &Needs,
        sees_scene: bool,
        has_details: bool,
    ) -> (RoundRecord, PlaneCounts) {
        let (visible, mask_tiles) = (self.visible_count(), tiles_over(self.mask_size()));
        let count =
            |wanted: fn(MaskKind) -> bool| masks.iter().filter(|mask| wanted(mask.kind)).count() as u32;
        let (flat_end, casting_end) = (count(|kind| kind == MaskKind::Flat), count(MaskKind::casts_lines));
        let mut records = [MaskRecord::zeroed(); MOST_MASKS];
        let mut around = [UVec2::MAX, UVec2::ZERO];
        for ((record, mask), index) in records.iter_mut().zip(masks).zip(0..) {
            // No pixel is within an area that lies so far out.
            record.area = mask.area.map_or([i32::MAX as u32 / 2; 4], Area::words);
            record.source = if index < flat_end { index } else { casting_end + 2 * (index - flat_end) };
            record.runs_word = HEADER_WORDS
                + VISIBLE_TILE_WORDS * visible
                + index * RUN_WORDS * mask_tiles.element_product();
            if let Some(Area([first, last])) = mask.area.filter(|_| index < casting_end) {
                around = [around[0].min(first), around[1].max(last)];
            }
        }

        let mut layer_planes = 1;
        let mut planes_if = |are_needed: bool, count: u32| {
            layer_planes += if are_needed { count } else { 0 };
            if are_needed { layer_planes - count } else { 0 }
        };
        let record = RoundRecord {
            area: Area(around).words(),
            visible_tiles: tiles_over(self.viewport).into(),
            guard: self.guard,
            mask_tiles_across: mask_tiles.x,
            radius_word: HEADER_WORDS,
            layers_word: HEADER_WORDS + visible,
            queue_word: HEADER_WORDS + 2 * visible,
            quads_word: HEADER_WORDS + 3 * visible,
            run_stride: 2 * mask_tiles.element_product(),
            flags: flag_if(needs.fill, HAS_FILL)
                | flag_if(needs.xray, HAS_XRAY)
                | flag_if(sees_scene, SEES_SCENE)
                | flag_if(needs.folds, HAS_FOLDS)
                | flag_if(needs.veils, HAS_VEILS)
                | flag_if(needs.bare_veils, HAS_BARE_VEILS),
            flat_end,
            casting_end,
            blocking_end: masks.len() as u32,
            depth_plane: planes_if(needs.sorts_by_pixel(), 2),
            detail_plane: planes_if(has_details || needs.veils, 2 + u32::from(needs.veils)),
            tail_plane: planes_if(needs.tail(), 3),
            masks: records,
        };
        let slices = flat_end
            + u32::from(masks.iter().any(|mask| !matches!(mask.kind, MaskKind::Flat | MaskKind::Ids)));
        (
            record,
            PlaneCounts {
                slices,
                mask_planes: casting_end + 2 * (masks.len() as u32 - flat_end),
                layer_planes,
            },
        )
    }

    /// Empties the queues, and zeroes the two tables that the kernels do not write in full.
    pub fn reset(&self, commands: &Commands, table: vk::Buffer) {
        let header: [u32; HEADER_WORDS as usize] =
            std::array::from_fn(|word| match (word as u32).checked_sub(FIRST_BAND_WORD) {
                None => u32::from(word == 1),
                Some(word) => u32::from(!word.is_multiple_of(3)),
            });
        commands.update(table, &header);
        commands.zero(table, u64::from(HEADER_WORDS) * 4, u64::from(self.visible_count()) * 8);
    }
}
