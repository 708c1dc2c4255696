//! Where a picture's pixels go on the GPU, and where they come back to.
//!
//! Each axis is laid out by itself, as a strip: every cell with its padding, then a gap that no line can
//! cross. The strip is cut into overlapping windows, and a window on each axis makes one frame. So a sheet
//! of many cells takes few frames, and a photo of any size takes bounded GPU memory.

use std::ops::Range;

use anyhow::{Result, ensure};
use ash_outline::limits::{IMAGE_SIDE, PACKED_TEXTURE_SIDE};

use super::style::Style;

/// Tiny cells under a wide line would otherwise keep the GPU busy for hours.
const MOST_STRIP_PIXELS: u64 = 1 << 30;

pub type Pixel = [u8; 4];

#[derive(Clone, Copy)]
struct Axis {
    cells: u32,
    cell: u32,
    pad: u32,
    influence: u32,
    /// The key-colour rule reads past a picture's edge as the edge itself, so the gaps must hold that.
    extends_edges: bool,
}

impl Axis {
    fn padded_cell(&self) -> u32 {
        self.cell + 2 * self.pad
    }

    fn gap(&self) -> u32 {
        if self.extends_edges { 2 * self.influence } else { self.influence.saturating_sub(self.pad) }
    }

    fn period(&self) -> u32 {
        self.padded_cell() + self.gap()
    }

    fn strip_length(&self) -> u32 {
        self.cells * self.period() - self.gap()
    }

    fn source_of_output(&self, output: u32) -> Option<u32> {
        let (index, within) = (output / self.padded_cell(), output % self.padded_cell());
        within
            .checked_sub(self.pad)
            .filter(|within| *within < self.cell)
            .map(|within| index * self.cell + within)
    }

    fn output_at(&self, place: u32) -> Option<u32> {
        let (index, within) = (place / self.period(), place % self.period());
        (within < self.padded_cell()).then(|| index * self.padded_cell() + within)
    }

    fn source_at(&self, place: u32) -> Option<u32> {
        let nearest_edge = || {
            let into_gap = place % self.period() - self.padded_cell();
            let next_cell = (place / self.period() + 1) * self.padded_cell();
            if into_gap < self.influence { next_cell - 1 } else { next_cell }
        };
        self.source_of_output(self.output_at(place).or_else(|| self.extends_edges.then(nearest_edge))?)
    }

    fn windows(&self) -> Vec<Window> {
        let (length, margin) = (self.strip_length(), self.influence);
        let step = (PACKED_TEXTURE_SIDE.saturating_sub(2 * margin)).max(PACKED_TEXTURE_SIDE / 2);
        let window = |start: u32| {
            let kept = start..length.min(start + step);
            let drawn: Range<u32> = start.saturating_sub(margin)..length.min(kept.end + margin);
            Window {
                sources: drawn.clone().map(|place| self.source_at(place)).collect(),
                outputs: drawn.map(|place| self.output_at(place).filter(|_| kept.contains(&place))).collect(),
            }
        };
        (0..length).step_by(step as usize).map(window).collect()
    }
}

/// For each column or row of a frame, the source's that it shows and the output's that it gives.
pub struct Window {
    sources: Vec<Option<u32>>,
    outputs: Vec<Option<u32>>,
}

/// Each of a frame's pixels that has a counterpart in a picture `width` wide, as the two indices.
fn pairs<'a>(
    columns: &'a [Option<u32>],
    rows: &'a [Option<u32>],
    width: u32,
) -> impl Iterator<Item = (usize, usize)> {
    let present = |places: &'a [Option<u32>]| {
        places.iter().enumerate().filter_map(|(own, other)| Some((own, (*other)? as usize)))
    };
    present(rows).flat_map(move |(y, row)| {
        present(columns).map(move |(x, column)| (y * columns.len() + x, row * width as usize + column))
    })
}

/// One frame's share of a picture.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    layout: &'a Layout,
    columns: &'a Window,
    rows: &'a Window,
}

impl Tile<'_> {
    pub fn size(&self) -> [u32; 2] {
        [self.columns, self.rows].map(|window| window.sources.len() as u32)
    }

    /// The frame's art, where `source` gives a source pixel by its index.
    pub fn art(&self, source: impl Fn(usize) -> Pixel) -> Vec<Pixel> {
        let mut art = vec![[0; 4]; self.columns.sources.len() * self.rows.sources.len()];
        pairs(&self.columns.sources, &self.rows.sources, self.layout.source_width())
            .for_each(|(own, other)| art[own] = source(other));
        art
    }

    pub fn copy_out(&self, frame: &[Pixel], output: &mut [Pixel]) {
        pairs(&self.columns.outputs, &self.rows.outputs, self.layout.output_size()[0])
            .for_each(|(own, other)| output[other] = frame[own]);
    }
}

pub struct Layout {
    axes: [Axis; 2],
    windows: [Vec<Window>; 2],
    pixel_size: u32,
}

impl Layout {
    pub fn new(size: [u32; 2], grid: Option<[u32; 2]>, style: &Style, padded: bool) -> Result<Self> {
        let ([width, height], cell) = (size, grid.unwrap_or(size));
        ensure!(
            width % cell[0] == 0 && height % cell[1] == 0,
            "it is {width}x{height}, which --grid {}x{} does not divide into whole cells",
            cell[0],
            cell[1]
        );
        let pixel_size = style.pixel_size;
        ensure!(
            cell.iter().all(|side| side % pixel_size == 0),
            "--pixel-size {pixel_size} does not divide its {}x{} into whole pixels",
            cell[0],
            cell[1]
        );
        let axes = [0, 1].map(|axis| Axis {
            cells: size[axis] / cell[axis],
            cell: cell[axis] / pixel_size,
            pad: if padded { style.reach() } else { 0 },
            influence: style.influence(),
            extends_edges: style.key_color.is_some() && !padded,
        });
        let [across, down] = axes.map(|axis| (axis.cells * axis.padded_cell()).saturating_mul(pixel_size));
        ensure!(
            across.max(down) <= IMAGE_SIDE,
            "it would grow to {across}x{down}, and the limit for a side is {IMAGE_SIDE}; --no-pad keeps its size"
        );
        let drawn: u64 = axes.iter().map(|axis| u64::from(axis.strip_length())).product();
        ensure!(
            drawn <= MOST_STRIP_PIXELS,
            "its --grid cells, set a line's --width apart, cover {drawn} pixels, and the limit is {MOST_STRIP_PIXELS}"
        );
        Ok(Self { axes, windows: axes.map(|axis| axis.windows()), pixel_size })
    }

    fn source_width(&self) -> u32 {
        self.axes[0].cells * self.axes[0].cell
    }

    /// The result's, once it is enlarged again.
    pub fn file_size(&self) -> [u32; 2] {
        self.output_size().map(|side| side * self.pixel_size)
    }

    pub fn output_size(&self) -> [u32; 2] {
        self.axes.map(|axis| axis.cells * axis.padded_cell())
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        let [across, down] = &self.windows;
        down.iter()
            .flat_map(move |rows| across.iter().map(move |columns| Tile { layout: self, columns, rows }))
    }

    /// For each output pixel in order, the index of the source pixel there. Padding has none.
    pub fn sources(&self) -> impl Iterator<Item = Option<usize>> {
        let ([across, down], [width, height]) = (self.axes, self.output_size());
        let columns: Vec<_> = (0..width).map(|x| across.source_of_output(x)).collect();
        let stride = self.source_width() as usize;
        (0..height).flat_map(move |y| {
            let row = down.source_of_output(y);
            columns.clone().into_iter().map(move |column| Some(row? as usize * stride + column? as usize))
        })
    }
}
