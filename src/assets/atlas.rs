//! Packs textures into one growing image, so that a pass over all of them is one draw.
//!
//! Every mip level is a rectangle of its own, so none can bleed into another texture. Each has a border of
//! texels from its far side, which makes a repeating texture seamless; the shader clamps the others.

use guillotiere::{AllocId, AtlasAllocator, size2};

use super::mipmap::{Level, level_size};

const FIRST_SIDE: i32 = 256;
const LARGEST_SIDE: u32 = 8192;

#[derive(Clone)]
pub(crate) struct Atlas {
    allocator: AtlasAllocator,
    largest_side: i32,
}

/// Where a level's first texel lies, from level 0's. `levelOrigin` in `levels.glsl` is its twin.
pub(crate) fn level_origin([width, height]: [u32; 2], level: u32) -> [u32; 2] {
    match level {
        0 => [0, 0],
        _ => [width + 2, height - (height >> (level - 1)) + 3 * (level - 1)],
    }
}

pub(crate) fn with_border(level: &Level) -> Level {
    let [width, height] = level.size;
    let mut texels = Vec::with_capacity(((width + 2) * (height + 2)) as usize);
    for y in [height - 1].into_iter().chain(0..height).chain([0]) {
        let row = &level.texels[(y * width) as usize..][..width as usize];
        texels.extend(row.last().into_iter().chain(row).chain(row.first()));
    }
    Level { size: [width + 2, height + 2], texels }
}

impl Atlas {
    pub fn new(largest_image_side: u32) -> Self {
        let largest_side = largest_image_side.min(LARGEST_SIDE) as i32;
        Self { allocator: AtlasAllocator::new(size2(FIRST_SIDE, FIRST_SIDE)), largest_side }
    }

    pub fn size(&self) -> [u32; 2] {
        self.allocator.size().to_u32().to_array()
    }

    /// Finds room for a texture and its levels, and gives level 0's first texel. `None` when full.
    pub fn place(&mut self, size: [u32; 2], levels: u32) -> Option<(AllocId, [u32; 2])> {
        let [width, height] = [0, 1].map(|axis| {
            let ends =
                (0..levels).map(|level| level_origin(size, level)[axis] + level_size(size, level)[axis] + 2);
            ends.max().unwrap_or(0) as i32
        });
        loop {
            if let Some(room) = self.allocator.allocate(size2(width, height)) {
                return Some((room.id, room.rectangle.min.to_array().map(|corner| corner as u32 + 1)));
            }
            let mut grown = self.allocator.size();
            *(if grown.width <= grown.height { &mut grown.width } else { &mut grown.height }) *= 2;
            if grown.width.max(grown.height) > self.largest_side {
                return None;
            }
            self.allocator.grow(grown);
        }
    }

    /// Grows as far as placing textures of these sizes, with all their levels, would make it.
    pub fn reserve(&mut self, sizes: impl Iterator<Item = [u32; 2]>) {
        let mut trial = self.clone();
        sizes.for_each(|size| _ = trial.place(size, size[0].max(size[1]).ilog2() + 1));
        if trial.size() != self.size() {
            self.allocator.grow(trial.allocator.size());
        }
    }

    pub fn free(&mut self, id: AllocId) {
        self.allocator.deallocate(id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_and_their_borders_never_overlap() {
        for size in [[1_u32, 1], [2048, 1], [1, 2048], [37, 101], [255, 255], [3, 2]] {
            for level in 1..size[0].max(size[1]).ilog2() {
                let end = level_origin(size, level)[1] + level_size(size, level)[1] + 2;
                assert!(end <= level_origin(size, level + 1)[1], "{size:?} at level {level}");
            }
        }
    }
}
