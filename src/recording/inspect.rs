//! A look at our private images between passes, for frame debuggers.

use ash::vk;

use super::Recording;
use crate::Pass;

/// An image of ours that [`Recording::inspect`] can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attachment {
    /// Our own depth and stencil, where we do not share the host's.
    DepthStencil,
    /// The first distance mask of flat art, a depth image. Times 2^24, a texel is a line's id (0xffff or more for
    /// none) above 8 bits about its edge.
    Mask,
    /// The first distance mask of solids, a colour image with the same values.
    Surface,
}

/// One of our images, with `SAMPLED` and `TRANSFER_SRC` usage. Whoever reads it sets barriers before and
/// after, and puts it back in `layout` before the next recording call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// Valid until this frame completes.
    pub image: vk::Image,
    /// Its format.
    pub format: vk::Format,
    /// The layout that it is in.
    pub layout: vk::ImageLayout,
    /// The target's.
    pub samples: vk::SampleCountFlags,
    /// Where the viewport's top left lies, counted from the image's own. A mask covers only what lines can reach.
    pub origin: [i32; 2],
    /// The pixels whose contents are defined.
    pub area: vk::Rect2D,
}

impl Recording<'_> {
    /// `None` until a pass of this view has filled the image.
    pub fn inspect(&self, attachment: Attachment) -> Option<Inspection> {
        let (state, format, origin, area) = match attachment {
            Attachment::DepthStencil => {
                let vk::Offset2D { x, y } = self.viewport.offset;
                (
                    self.attachments.own_depth.filter(|_| self.attachments.route.is_attached())?,
                    self.formats.depth,
                    [x, y],
                    self.viewport,
                )
            }
            Attachment::Mask | Attachment::Surface => {
                let overlay =
                    self.rounds[1].as_ref().filter(|_| self.newest >= Some(Pass::DistanceOverlayMask));
                let round = overlay.or(self.rounds[0].as_ref())?;
                let is_surface = attachment == Attachment::Surface;
                let (state, origin, area) = round.inspect(!is_surface)?;
                let format = if is_surface { vk::Format::R32_SFLOAT } else { self.formats.mask };
                (state, format, origin.into(), area.rect())
            }
        };
        let (layout, samples) = (state.last.layout, self.formats.depth_samples);
        (layout != vk::ImageLayout::UNDEFINED).then_some(Inspection {
            image: state.image,
            format,
            layout,
            samples,
            origin,
            area,
        })
    }
}
