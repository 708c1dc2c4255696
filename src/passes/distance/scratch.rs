//! One round's working memory. With one flat mask, a pixel takes 4 bytes of it for each sample, 4 of seeds and 7 of
//! layers. `docs/performance.md` has what each further need adds.

use ash::vk::{self, ImageUsageFlags as Usage};

use super::tiles::{PlaneCounts, TILE, TileLayout, table_words};
use crate::{
    Result,
    gpu::{Buffer, BufferRange, Frame, Image, ImageSpec, Scratch, Tracked, Use},
    passes::formats::Formats,
    plan::records::LineRecord,
};

/// `IdSummary` in `ids.glsl`.
const SUMMARY_BYTES: u64 = 24;

#[derive(Default)]
pub(crate) struct Scratches {
    slices: Scratch<Image>,
    surface_keys: Scratch<Image>,
    mask_planes: Scratch<(Image, Buffer)>,
    /// The planes, and the back layer.
    layers: Scratch<[Image; 2]>,
    /// For an id image: a summary of each id, and its lines in order. The size is a number of lines, in sixteens.
    sorting: Scratch<[Buffer; 2]>,
}

/// An image as one view uses it.
#[derive(Clone, Copy)]
pub(super) struct WorkingImage {
    pub state: Tracked,
    pub view: vk::ImageView,
}

impl WorkingImage {
    fn new(image: &Image, written: Use) -> Self {
        Self { state: image.discarded(written.and(Use::SAMPLED)), view: image.view.handle }
    }
}

#[derive(Clone)]
pub(super) struct Images {
    pub slices: WorkingImage,
    pub mask_planes: WorkingImage,
    pub layer_planes: WorkingImage,
    pub back_layer: WorkingImage,
    pub table: BufferRange,
}

/// What the images of [`Scratches::fit`] take for each tile of the viewport, with no guard band.
pub(super) fn tile_bytes(counts: PlaneCounts, samples: u32) -> u64 {
    let pixel = 4 * (counts.slices * samples + counts.mask_planes + counts.layer_planes) + 3;
    let table = table_words([TILE; 2], counts.mask_planes) - table_words([0; 2], 0);
    u64::from(pixel * TILE * TILE) + 4 * table
}

impl Scratches {
    pub(super) fn fit(
        &mut self,
        frame: &mut Frame,
        formats: &Formats,
        tiles: &TileLayout,
        counts: PlaneCounts,
    ) -> Result<Images> {
        let words = |what, layers| ImageSpec {
            layers: Some(layers),
            ..ImageSpec::new(what, vk::Format::R32_UINT, Usage::STORAGE)
        };
        let [mask_size, viewport_size] = tiles.image_sizes();
        // The kernels want an image even where no mask is drawn.
        let slice_size = if counts.slices > 0 { mask_size } else { [1, 1] };
        let slices =
            self.slices.fit_layers(frame, slice_size, counts.slices.max(1), |frame, size, layers| {
                let spec = ImageSpec::new(
                    "distance masks",
                    formats.mask,
                    Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC,
                );
                Image::working(
                    frame,
                    ImageSpec { samples: formats.host.samples, layers: Some(layers), ..spec },
                    size,
                )
            })?;
        let (mask_planes, table) =
            self.mask_planes.fit_layers(frame, mask_size, counts.mask_planes, |frame, size, planes| {
                let image = Image::working(frame, words("distance seeds and surfaces", planes), size)?;
                Ok((image, Buffer::working(frame, "distance tile tables", table_words(size, planes) * 4)?))
            })?;
        let [planes, back] =
            self.layers.fit_layers(frame, viewport_size, counts.layer_planes, |frame, size, planes| {
                Ok([
                    Image::working(frame, words("distance layers", planes), size)?,
                    Image::working(frame, words("distance back layer", 3), size.map(|side| side / 2))?,
                ])
            })?;
        let [mask_planes, layer_planes, back_layer] =
            [mask_planes, planes, back].map(|image| WorkingImage::new(image, Use::COMPUTE));
        Ok(Images {
            slices: WorkingImage::new(slices, Use::DEPTH),
            mask_planes,
            layer_planes,
            back_layer,
            table: table.whole(),
        })
    }

    pub(super) fn fit_surface_keys(
        &mut self,
        frame: &mut Frame,
        formats: &Formats,
        tiles: &TileLayout,
    ) -> Result<WorkingImage> {
        let spec = ImageSpec::new(
            "distance surface keys",
            vk::Format::R32_SFLOAT,
            Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
        );
        let spec = ImageSpec { samples: formats.host.samples, layers: Some(1), ..spec };
        let image = self
            .surface_keys
            .fit(frame, tiles.image_sizes()[0], |frame, size| Image::working(frame, spec, size))?;
        Ok(WorkingImage::new(image, Use::COLOR))
    }

    pub(super) fn fit_sorting(&mut self, frame: &mut Frame, lines: u32) -> Result<[BufferRange; 2]> {
        let buffers = self.sorting.fit(frame, [lines.div_ceil(16), 1], |frame, [sixteens, _]| {
            let room = u64::from(sixteens) * 16;
            Ok([
                Buffer::working(frame, "id summaries", room * SUMMARY_BYTES)?,
                Buffer::working(frame, "id lines", room * size_of::<LineRecord>() as u64)?,
            ])
        })?;
        Ok(buffers.each_ref().map(Buffer::whole))
    }

    pub fn trim(&mut self, frame: &mut Frame) {
        [&mut self.slices, &mut self.surface_keys].into_iter().for_each(|image| image.trim(frame));
        self.mask_planes.trim(frame);
        self.layers.trim(frame);
        self.sorting.trim(frame);
    }

    pub fn bytes(&self) -> u64 {
        let (planes, table) = self.mask_planes.get().map(|(planes, table)| (planes, table)).unzip();
        let singles = [self.slices.get(), self.surface_keys.get(), planes];
        let images = singles.into_iter().flatten().chain(self.layers.get().into_iter().flatten());
        let buffers = self.sorting.get().into_iter().flatten().chain(table);
        images.map(Image::bytes).chain(buffers.map(|buffer| buffer.size)).sum()
    }
}
