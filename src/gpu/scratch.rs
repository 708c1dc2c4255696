//! Working images that follow the size of the views, without an allocation for every small change.

use super::{Frame, Retired};
use crate::{Result, error::at_most};

/// For a size that has been outgrown, and so may well grow again.
const SIZE_STEP: u32 = 64;
const FIRST_SIZE_STEP: u32 = 16;

/// Sizes here are a width, a height and a number of layers.
pub(crate) struct Scratch<T> {
    held: Option<(T, [u32; 3])>,
    /// That of the latest view with the host's memory. Its frame owns the handles.
    lent: Option<T>,
    /// The largest size asked for since the last trim.
    wanted: [u32; 3],
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { held: None, lent: None, wanted: [0; 3] }
    }
}

impl<T: Send + 'static> Scratch<T> {
    /// A `T` of at least this size. Its contents are undefined.
    pub fn fit(
        &mut self,
        frame: &mut Frame,
        size: [u32; 2],
        create: impl FnOnce(&mut Frame, [u32; 2]) -> Result<T>,
    ) -> Result<&T> {
        self.fit_layers(frame, size, 1, |frame, size, _| create(frame, size))
    }

    pub fn fit_layers(
        &mut self,
        frame: &mut Frame,
        [width, height]: [u32; 2],
        layers: u32,
        create: impl FnOnce(&mut Frame, [u32; 2], u32) -> Result<T>,
    ) -> Result<&T> {
        let (size, largest) = ([width, height, layers], frame.device.largest_attachment());
        at_most(
            "the viewport's longer side, with its lines' reach",
            width.max(height).into(),
            largest.into(),
        )?;
        if frame.loan.is_some() {
            return Ok(self.lent.insert(create(frame, [width, height], layers)?));
        }
        let step = if self.held.is_some() { SIZE_STEP } else { FIRST_SIZE_STEP };
        let wanted = [0, 1, 2].map(|axis| size[axis].max(self.wanted[axis]));
        if let Some((small, _)) =
            self.held.take_if(|(_, held)| held.iter().zip(size).any(|(held, side)| *held < side))
        {
            frame.retire(Retired::other(small));
        }
        let held = match self.held.take() {
            Some(held) => held,
            None => {
                let [width, height] = [0, 1].map(|axis| wanted[axis].next_multiple_of(step).min(largest));
                (create(frame, [width, height], wanted[2])?, [width, height, wanted[2]])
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
        let volume = |[width, height, layers]: [u32; 3]| {
            [width.next_multiple_of(SIZE_STEP), height.next_multiple_of(SIZE_STEP), layers]
                .map(u64::from)
                .iter()
                .product::<u64>()
        };
        let wanted = std::mem::take(&mut self.wanted);
        if let Some((large, _)) = self.held.take_if(|(_, held)| volume(*held) > 2 * volume(wanted)) {
            frame.retire(Retired::other(large));
        }
    }
}
