//! Working images that follow the size of the views, without an allocation for every small change.

use super::{Frame, Retired};
use crate::{Result, error::at_most};

const SIZE_STEP: u32 = 64;

pub(crate) struct Scratch<T> {
    held: Option<(T, [u32; 2])>,
    /// The largest size asked for since the last trim.
    wanted: [u32; 2],
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { held: None, wanted: [0; 2] }
    }
}

impl<T: Send + 'static> Scratch<T> {
    /// A `T` of at least this size. Its contents are undefined.
    pub fn fit(
        &mut self,
        frame: &mut Frame,
        size: [u32; 2],
        create: impl FnOnce(&Frame, [u32; 2]) -> Result<T>,
    ) -> Result<&T> {
        let limits = &frame.device.limits;
        let largest = limits
            .max_image_dimension2_d
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height);
        at_most(
            "the viewport's longer side, with its lines' reach",
            size[0].max(size[1]).into(),
            largest.into(),
        )?;
        let wanted = [0, 1].map(|axis| size[axis].max(self.wanted[axis]));
        if let Some((small, _)) = self.held.take_if(|(_, held)| held[0] < size[0] || held[1] < size[1]) {
            frame.retire(Retired::other(small));
        }
        let held = match self.held.take() {
            Some(held) => held,
            None => {
                let rounded = wanted.map(|side| side.next_multiple_of(SIZE_STEP).min(largest));
                (create(frame, rounded)?, rounded)
            }
        };
        self.wanted = wanted;
        Ok(&self.held.insert(held).0)
    }

    pub fn get(&self) -> Option<&T> {
        self.held.as_ref().map(|(value, _)| value)
    }

    /// Lets go of what has been unused, or over twice too large, since the last call.
    pub fn trim(&mut self, frame: &mut Frame) {
        let area = |size: [u32; 2]| {
            size.map(|side| u64::from(side.next_multiple_of(SIZE_STEP))).iter().product::<u64>()
        };
        let wanted = std::mem::take(&mut self.wanted);
        if let Some((large, _)) = self.held.take_if(|(_, held)| area(*held) > 2 * area(wanted)) {
            frame.retire(Retired::other(large));
        }
    }
}
