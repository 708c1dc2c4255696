//! The frame debugger: every attachment as it is after one pass.

mod paint;
mod reader;

use ash::vk;

use self::reader::{Content, Read, Reader, Source};
use super::{Frame, Gpu, Result, Screenshot, target::DRAWING};
use crate::{Attachment, DrawList, Encoding, Inspection, Pass};

/// A frame's attachments after one pass, as pictures to look at. One that holds nothing yet, or nothing any
/// more, is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The target, with its samples averaged.
    pub color: Screenshot,
    /// White for the nearest depth in the picture, dark grey for the farthest, black where nothing wrote.
    pub depth: Option<Screenshot>,
    /// Black for 0, and a bright colour for each other value.
    pub stencil: Option<Screenshot>,
    /// The distance method's silhouettes on black, in a bright colour for each line.
    pub mask: Option<Screenshot>,
}

pub(super) struct Inspector {
    /// Colour, depth, stencil and mask.
    reads: [Option<Read>; 4],
    reader: Reader,
}

fn private_source(inspection: Option<Inspection>, content: Content) -> Option<Source> {
    let Inspection { image, format, layout, samples, origin, area, .. } = inspection?;
    Some(Source { image, format, layout, samples, origin, area, content })
}

fn color_source(frame: &Frame, pass: Pass) -> Source {
    let (target, [width, height]) = (frame.target, frame.settings.size);
    let (image, samples) = match &target.multisampled {
        Some(image) if pass < Pass::Resolve => (image, target.format.samples),
        _ => (&target.finished, vk::SampleCountFlags::TYPE_1),
    };
    let content = match frame.settings.encoding {
        Encoding::Gamma => Content::GammaColor,
        _ => Content::LinearColor,
    };
    Source {
        image: image.image.raw,
        format: target.format.color,
        layout: DRAWING,
        samples,
        origin: [0, 0],
        area: vk::Extent2D { width, height }.into(),
        content,
    }
}

impl Inspector {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { reads: Default::default(), reader: Reader::new(gpu)? })
    }

    /// Records a whole frame, with reads after `pass`. The caller waits for it before the next call.
    pub fn record(&mut self, frame: &mut Frame, list: &DrawList, pass: Pass) -> Result<()> {
        let (cmd, view, color) = (frame.cmd, frame.view(), color_source(frame, pass));
        self.reads = Default::default();
        // SAFETY: the last inspected frame has completed, the view is the frame's own, each source is as its
        // owner describes it, and `self` keeps the reads.
        unsafe {
            self.reader.reset()?;
            let mut recording = frame.renderer.prepare(&view, list)?;
            recording.record_through(cmd, pass);
            let sources = [
                Some(color),
                private_source(recording.inspect(Attachment::DepthStencil), Content::Depth),
                private_source(recording.inspect(Attachment::DepthStencil), Content::Stencil),
                private_source(
                    recording.inspect(Attachment::Mask).or(recording.inspect(Attachment::Surface)),
                    Content::Depth,
                ),
            ];
            let recorded = self.reads.iter_mut().zip(sources).try_for_each(|(read, source)| {
                *read = source.map(|source| self.reader.record(cmd, &source, view.size)).transpose()?;
                Ok(())
            });
            recording.finish(cmd);
            recorded
        }
    }

    /// # Safety
    /// `record` succeeded, and its frame has completed.
    pub unsafe fn read(&mut self, encoding: Encoding) -> Snapshot {
        let [color, depth, stencil, mask] = std::mem::take(&mut self.reads).map(|read| {
            // SAFETY: the caller's promise.
            read.map(|read| (read.words.size, unsafe { read.words.read() }))
        });
        let painted = |read: Option<(_, Vec<_>)>, paint: fn(&mut [[u8; 4]])| {
            read.map(|(size, mut words)| {
                paint(&mut words);
                Screenshot::new(size, words)
            })
        };
        let (size, color) = color.expect("every inspection reads the colour");
        Snapshot {
            color: Screenshot::from_premultiplied(size, color, encoding),
            depth: painted(depth, paint::depth),
            stencil: painted(stencil, paint::stencil),
            mask: painted(mask, paint::mask),
        }
    }
}
