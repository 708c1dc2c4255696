//! One round's working memory. With one flat layer, a pixel takes 4 bytes of mask for each sample, 4 of seeds and 7 of
//! k-buffer. `docs/performance.md` has what each further need adds.

use ash::vk::{self, ImageUsageFlags as Usage};

use super::tiles::{PlaneCounts, Window, table_words};
use crate::{
    IdImage, Result,
    gpu::{Buffer, BufferRange, Frame, Image, ImageSpec, Scratch, Tracked, Use},
    passes::{formats::Formats, render_passes::PIECES_FORMAT},
    plan::Layer,
};

#[derive(Default)]
pub(crate) struct Scratches {
    masks: Scratch<Image>,
    keys: Scratch<Image>,
    pieces: Scratch<Image>,
    /// A colour, and a stencil without and with samples.
    blanks: [Scratch<Image>; 3],
    planes: Scratch<(Image, Buffer)>,
    /// Its planes, and its back slots.
    kbuffer: Scratch<[Image; 2]>,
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
    /// The depth images that silhouettes are drawn into, and the colour image for a solid's keys.
    pub masks: Option<WorkingImage>,
    pub keys: Option<WorkingImage>,
    pub pieces: Option<WorkingImage>,
    /// For descriptors to name, in place of what an id image comes without: a colour, and integers.
    pub blanks: [Option<WorkingImage>; 2],
    pub planes: WorkingImage,
    pub kbuffer: WorkingImage,
    pub back_slots: WorkingImage,
    pub table: BufferRange,
}

impl Scratches {
    pub(super) fn fit(
        &mut self,
        frame: &mut Frame,
        formats: &Formats,
        window: &Window,
        counts: PlaneCounts,
        layers: &[Layer],
    ) -> Result<Images> {
        let words = |what, layers| ImageSpec {
            layers: Some(layers),
            ..ImageSpec::new(what, vk::Format::R32_UINT, Usage::STORAGE)
        };
        let drawn = |what, format, usage| ImageSpec {
            samples: formats.depth_samples,
            ..ImageSpec::new(what, format, usage | Usage::TRANSFER_SRC)
        };
        let [size, visible_size] = window.image_sizes();
        let masks = (counts.masks > 0).then(|| {
            let spec = drawn("distance masks", formats.mask, Usage::DEPTH_STENCIL_ATTACHMENT);
            let create = |frame: &mut Frame, size, layers| {
                Image::working(
                    frame,
                    ImageSpec { layers: (!formats.is_multisampled()).then_some(layers), ..spec },
                    size,
                )
            };
            self.masks
                .fit_layers(frame, size, counts.masks, create)
                .map(|image| WorkingImage::new(image, Use::DEPTH))
        });
        let masks = masks.transpose()?;
        let mut color = |scratch: &mut Scratch<Image>, is_needed: fn(&Layer) -> bool, spec| {
            let image = layers.iter().any(is_needed).then(|| {
                let image = scratch.fit(frame, size, |frame, size| Image::working(frame, spec, size))?;
                Ok(WorkingImage::new(image, Use::COLOR))
            });
            image.transpose() as Result<_>
        };
        let keys = color(
            &mut self.keys,
            Layer::has_keys,
            drawn("distance keys", vk::Format::R32_SFLOAT, Usage::COLOR_ATTACHMENT),
        )?;
        let pieces = color(
            &mut self.pieces,
            |layer| layer.has_pieces,
            drawn("distance pieces", PIECES_FORMAT, Usage::COLOR_ATTACHMENT),
        )?;
        let (planes, table) =
            self.planes.fit_layers(frame, size, counts.layer_planes, |frame, size, planes| {
                let image = Image::working(frame, words("distance seeds and layers", planes), size)?;
                Ok((image, Buffer::working(frame, "distance tile tables", table_words(size, planes) * 4)?))
            })?;
        let [kbuffer, back_slots] =
            self.kbuffer.fit_layers(frame, visible_size, counts.kbuffer, |frame, size, planes| {
                Ok([
                    Image::working(frame, words("distance k-buffer", planes), size)?,
                    Image::working(frame, words("distance back slots", 3), size.map(|side| side / 2))?,
                ])
            })?;
        let [planes, kbuffer, back_slots] =
            [planes, kbuffer, back_slots].map(|image| WorkingImage::new(image, Use::COMPUTE));
        Ok(Images {
            masks,
            keys,
            pieces,
            blanks: [None; 2],
            planes,
            kbuffer,
            back_slots,
            table: table.whole(),
        })
    }

    /// Multisampled integer colours are optional, and a stencil's samples are not.
    pub(super) fn blanks(
        &mut self,
        frame: &mut Frame,
        formats: &Formats,
        ids: &IdImage,
    ) -> Result<[Option<WorkingImage>; 2]> {
        let mut blank = |index: usize, spec| -> Result<_> {
            let image =
                self.blanks[index].fit(frame, [1; 2], |frame, size| Image::working(frame, spec, size))?;
            Ok(WorkingImage::new(image, Use::SAMPLED))
        };
        let color = ImageSpec::new("distance blank", vk::Format::R8G8B8A8_UNORM, Usage::SAMPLED);
        let mut stencil = ImageSpec::new("distance blank", formats.depth, Usage::DEPTH_STENCIL_ATTACHMENT);
        if ids.multisampled {
            stencil.samples = formats.depth_samples;
        }
        let integers = (ids.integer_bits() == 0)
            .then(|| blank(1 + usize::from(ids.multisampled), stencil))
            .transpose()?;
        Ok([Some(blank(0, color)?), integers])
    }

    pub fn trim(&mut self, frame: &mut Frame) {
        [&mut self.masks, &mut self.keys, &mut self.pieces]
            .into_iter()
            .chain(&mut self.blanks)
            .for_each(|image| image.trim(frame));
        self.planes.trim(frame);
        self.kbuffer.trim(frame);
    }

    pub fn bytes(&self) -> u64 {
        let (planes, table) = self.planes.get().map(|(planes, table)| (planes, table)).unzip();
        let images = [self.masks.get(), self.keys.get(), self.pieces.get(), planes]
            .into_iter()
            .chain(self.blanks.iter().map(Scratch::get))
            .flatten();
        images
            .chain(self.kbuffer.get().into_iter().flatten())
            .map(Image::bytes)
            .chain(table.map(|table| table.size))
            .sum()
    }
}
