//! Where a round's tiles lie in the mask, and where its tables lie in their buffer.

use ash::vk;
use glam::{UVec2, Vec2};

use crate::{gpu::Commands, plan::records::shared_layout};

const TILE: u32 = 16;
const BAND_TILES: u32 = 65_535;
const FIRST_BAND_WORD: u32 = 4;
/// The composite's draw arguments, and dispatch arguments for the 17 bands of the largest target.
const HEADER_WORDS: u32 = 64;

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
        runs_word: u32,
        run_stride: u32,
        quads_word: u32,
        any_fill: u32,
    }
);

#[derive(Clone, Copy)]
pub(super) struct TileLayout {
    viewport: UVec2,
    /// In tiles, on every side: silhouettes off screen cast lines onto it.
    guard: u32,
    /// The pixels of the mask that can hold a silhouette. No others are cleared or read.
    pub area: vk::Rect2D,
}

fn rect(first: UVec2, end: UVec2) -> vk::Rect2D {
    let offset = vk::Offset2D { x: first.x as i32, y: first.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: end.x - first.x, height: end.y - first.y } }
}

fn tiles_over(pixels: UVec2) -> UVec2 {
    (pixels + TILE - 1) / TILE
}

/// Words for a mask of this size, however much of it is guard band.
pub(super) fn table_words(mask_size: [u32; 2]) -> u64 {
    u64::from(HEADER_WORDS) + 15 * u64::from(tiles_over(mask_size.into()).element_product())
}

impl TileLayout {
    pub fn whole_viewport(size: [u32; 2]) -> Self {
        Self { viewport: size.into(), guard: 0, area: rect(UVec2::ZERO, size.into()) }
    }

    /// For silhouettes between two corners on the screen, or `None` if no line of theirs can reach it.
    pub fn round_bounds(size: [u32; 2], [low, high]: [Vec2; 2], spread: u32) -> Option<Self> {
        let (viewport, margin) = (UVec2::from(size), (spread + 1) as f32);
        // An empty pixel round the bounds lets the outermost edge be seen as one.
        let low = (low.floor() - 2.0).max(Vec2::splat(-margin));
        let high = (high.ceil() + 2.0).min(viewport.as_vec2() + margin);
        low.cmplt(high).all().then(|| {
            let guard = (spread + 1).div_ceil(TILE);
            let [first, end] = [low, high].map(|corner| (corner + (guard * TILE) as f32).as_uvec2());
            Self { viewport, guard, area: rect(first, end) }
        })
    }

    pub fn guard_pixels(&self) -> u32 {
        self.guard * TILE
    }

    fn mask_size(&self) -> UVec2 {
        self.viewport + 2 * self.guard_pixels()
    }

    pub fn mask_rect(&self) -> vk::Rect2D {
        rect(UVec2::ZERO, self.mask_size())
    }

    /// The sizes, in whole tiles, of images that cover the mask and the viewport.
    pub fn image_sizes(&self) -> [[u32; 2]; 2] {
        [self.mask_size(), self.viewport].map(|size| (tiles_over(size) * TILE).into())
    }

    /// Scales clip space so that the viewport fills the middle of the mask.
    pub fn clip_transform(&self) -> [f32; 4] {
        let scale = self.viewport.as_vec2() / self.mask_size().as_vec2();
        [scale.x, scale.y, 0.0, 0.0]
    }

    fn area_corners(&self) -> [UVec2; 2] {
        let first = UVec2::new(self.area.offset.x as u32, self.area.offset.y as u32);
        [first, first + UVec2::new(self.area.extent.width, self.area.extent.height) - 1]
    }

    pub fn area_tiles(&self) -> [u32; 2] {
        let [first, last] = self.area_corners();
        (last / TILE - first / TILE + 1).into()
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

    pub fn record(&self, any_fill: bool) -> RoundRecord {
        let ([first, last], visible) = (self.area_corners(), self.visible_count());
        RoundRecord {
            area: [first.x, first.y, last.x, last.y],
            visible_tiles: tiles_over(self.viewport).into(),
            guard: self.guard,
            mask_tiles_across: tiles_over(self.mask_size()).x,
            radius_word: HEADER_WORDS,
            layers_word: HEADER_WORDS + visible,
            queue_word: HEADER_WORDS + 2 * visible,
            quads_word: HEADER_WORDS + 3 * visible,
            runs_word: HEADER_WORDS + 7 * visible,
            run_stride: 2 * tiles_over(self.mask_size()).element_product(),
            any_fill: any_fill.into(),
        }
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
