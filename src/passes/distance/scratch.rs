//! The distance method's working memory. A pixel takes 4 bytes of mask for each sample, 4 of seeds and 7 of
//! layers; the tables add 60 a tile.

use ash::vk::{self, ImageUsageFlags as Usage};

use super::tiles::{TileLayout, table_words};
use crate::{
    Result,
    gpu::{Buffer, BufferRange, Frame, Image, ImageSpec, Scratch, Tracked},
    passes::target::Formats,
    plan::records::LineRecord,
};

/// What covers the guard band too.
struct Silhouettes {
    mask: Image,
    seeds: Image,
    table: Buffer,
}

#[derive(Default)]
pub(crate) struct Scratches {
    silhouettes: Scratch<Silhouettes>,
    /// The front and the back layer.
    layers: Scratch<[Image; 2]>,
    /// For an id image: its sightings, and its lines in order. The size is a number of styles, in sixteens.
    sorting: Scratch<[Buffer; 2]>,
}

pub(super) struct Held {
    pub mask: Tracked,
    pub mask_view: vk::ImageView,
    /// The seeds, and the front and back layers.
    pub images: [Tracked; 3],
    pub views: [vk::ImageView; 3],
    pub table: BufferRange,
}

impl Scratches {
    pub(super) fn fit(&mut self, frame: &mut Frame, formats: &Formats, tiles: &TileLayout) -> Result<Held> {
        let words = |what| ImageSpec::new(what, vk::Format::R32_UINT, Usage::STORAGE);
        let [mask_size, viewport_size] = tiles.image_sizes();
        let Silhouettes { mask, seeds, table } =
            self.silhouettes.fit(frame, mask_size, |Frame { device, .. }, size| {
                let mask = ImageSpec::new(
                    "distance mask",
                    formats.mask,
                    Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC,
                );
                Ok(Silhouettes {
                    mask: Image::new(device, ImageSpec { samples: formats.host.samples, ..mask }, size)?,
                    seeds: Image::new(device, words("distance seeds"), size)?,
                    table: Buffer::on_gpu(device, "distance tile tables", table_words(size) * 4)?,
                })
            })?;
        let [front, back] = self.layers.fit(frame, viewport_size, |Frame { device, .. }, size| {
            let back = ImageSpec { layers: 3, ..words("distance back layer") };
            Ok([
                Image::new(device, words("distance front layer"), size)?,
                Image::new(device, back, size.map(|side| side / 2))?,
            ])
        })?;
        let images = [seeds, front, back];
        Ok(Held {
            mask: mask.discarded(),
            mask_view: mask.view.handle,
            images: images.map(Image::discarded),
            views: images.map(|image| image.view.handle),
            table: table.whole(),
        })
    }

    pub(super) fn fit_sorting(&mut self, frame: &mut Frame, styles: u32) -> Result<[BufferRange; 2]> {
        let buffers =
            self.sorting.fit(frame, [styles.div_ceil(16), 1], |Frame { device, .. }, [sixteens, _]| {
                let room = u64::from(sixteens) * 16;
                let lines = room * size_of::<LineRecord>() as u64;
                Ok([
                    Buffer::on_gpu(device, "id sightings", room * 16)?,
                    Buffer::on_gpu(device, "id lines", lines)?,
                ])
            })?;
        Ok(buffers.each_ref().map(Buffer::whole))
    }

    pub fn trim(&mut self, frame: &mut Frame) {
        self.silhouettes.trim(frame);
        self.layers.trim(frame);
        self.sorting.trim(frame);
    }

    pub fn bytes(&self) -> u64 {
        let silhouettes =
            self.silhouettes.get().map_or(0, |held| held.mask.bytes() + held.seeds.bytes() + held.table.size);
        let layers = self.layers.get().into_iter().flatten().map(Image::bytes);
        silhouettes
            + layers.chain(self.sorting.get().into_iter().flatten().map(|buffer| buffer.size)).sum::<u64>()
    }
}
