//! The places in a view where a host records work of its own.

use ash::vk;

use super::Recording;
use crate::Pass;

/// The end of a stage of a view, in order. Each keeps its meaning in later releases, whatever passes the stage then has.
/// [`Recording::finish`] ends the last stage, with the overlay, the resolve, the line depth and the key colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SyncPoint {
    /// Assets are uploaded, and the view is cleared. We have not read the host's ids or depth. Draw opaque art next.
    Cleared,
    /// Our opaque parts and the stencil lines are drawn, and the host's stencil bits are zero again.
    Opaque,
    /// The distance lines that depth can hide are drawn. With [`Art::HostBetween`](crate::Art::HostBetween) that is their
    /// solid pixels: draw blended art next.
    Lines,
    /// Our blended parts are drawn, and all rims and glows. Lines that nothing hides are still to come.
    Blended,
}

impl Recording<'_> {
    /// Records all that remains up to `point`, as [`record_through`](Self::record_through) does up to a pass.
    ///
    /// # Safety
    /// As for [`Recording::record_through`].
    pub unsafe fn record_to(&mut self, command_buffer: vk::CommandBuffer, point: SyncPoint) {
        let last = match point {
            SyncPoint::Cleared => Pass::Clear,
            SyncPoint::Opaque => Pass::StencilClear,
            SyncPoint::Lines => Pass::DistanceComposite,
            SyncPoint::Blended => Pass::DistanceCompositeBlend,
        };
        // SAFETY: the same promise.
        unsafe { self.record_through(command_buffer, last) }
    }
}
