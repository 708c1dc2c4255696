//! Keeps lines from an id image within 16 bytes a pixel, by taking the viewport a strip at a time.
//!
//! Each strip has a *window*: its own rows, and those above and below whose edges can reach them. To the mask, edge and
//! search kernels that window is the viewport. All windows are equally high, so they share every image and table.

use ash::vk;

use super::tiles::TILE;
use crate::{Result, gpu::Descriptor, passes::setup::Setup, plan::records::ViewRecord};

pub(crate) const MOST_STRIPS: usize = 8;
const BYTES_A_PIXEL: u64 = 16;
/// NVIDIA's driver rounds an image's height up to this.
const PADDED_ROWS: u32 = 128;
/// Below either of these, another strip saves too little for the barriers that it costs.
const LEAST_BYTES: u64 = 4 << 20;
const LEAST_ROWS: u32 = 64;
/// How far the edge rules look beyond an edge, with room to spare.
const MARGIN: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Strips {
    viewport: vk::Rect2D,
    pub count: u32,
    overlap: u32,
    view_sets: [vk::DescriptorSet; MOST_STRIPS],
}

#[derive(Clone, Copy)]
pub(super) struct Strip {
    /// The view, with the window as its viewport.
    pub view_set: vk::DescriptorSet,
    /// Of the window, in the viewport.
    pub first_row: u32,
    /// The strip's own pixels of the target.
    pub area: vk::Rect2D,
}

impl Strips {
    pub fn whole(setup: &Setup) -> Self {
        Self { viewport: setup.viewport, count: 1, overlap: 0, view_sets: [setup.view_set; MOST_STRIPS] }
    }

    /// As few as keep the view within its bytes, for lines that reach `spread` and images of `tile_bytes` a tile.
    pub fn fewest(setup: &mut Setup, spread: u32, tile_bytes: u64, other_bytes: u64) -> Result<Self> {
        let [width, height] = setup.viewport_size();
        let mut this = Self { overlap: spread + MARGIN, ..Self::whole(setup) };
        let most = (height / LEAST_ROWS.max(2 * this.overlap)).min(MOST_STRIPS as u32);
        let bytes = |rows: u32| {
            let tiles = width.div_ceil(TILE) * (rows.next_multiple_of(PADDED_ROWS) / TILE);
            u64::from(tiles) * tile_bytes + other_bytes
        };
        let budget = LEAST_BYTES.max(BYTES_A_PIXEL * u64::from(width * height));
        while this.count < most && bytes(this.window_size()[1]) > budget {
            this.count += 1;
        }
        for index in (0..this.count).filter(|_| this.count > 1) {
            let [x, y] = setup.view_record.origin;
            let origin = [x, y + this.get(index).first_row as i32];
            let record = ViewRecord { origin, size: this.window_size(), ..*setup.view_record };
            let uniform = Descriptor::Uniform(setup.frame.write(&[record])?);
            this.view_sets[index as usize] =
                setup.frame.descriptor_set("strip", &setup.layouts.view_set, &[uniform])?;
        }
        Ok(this)
    }

    fn rows(&self) -> u32 {
        self.viewport.extent.height.div_ceil(self.count)
    }

    pub fn window_size(&self) -> [u32; 2] {
        [self.viewport.extent.width, self.rows() + self.overlap * (self.count - 1).min(2)]
    }

    pub fn get(&self, index: u32) -> Strip {
        let (top, height) = (index * self.rows(), self.viewport.extent.height);
        let mut area = self.viewport;
        area.offset.y += top as i32;
        area.extent.height = self.rows().min(height - top);
        let first_row = top.saturating_sub(self.overlap).min(height - self.window_size()[1]);
        Strip { view_set: self.view_sets[index as usize], first_row, area }
    }
}
