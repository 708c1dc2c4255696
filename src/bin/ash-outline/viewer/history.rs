//! The latest frames' timings.

use std::collections::VecDeque;

use ash_outline::standalone::Offscreen;

use crate::timing::{FrameCost, Summary};

/// Ten seconds at 60 Hz, for the trace.
const KEPT: usize = 600;
const SUMMARISED: usize = 30;

#[derive(Default)]
pub struct History(VecDeque<FrameCost>);

impl History {
    /// Takes what the latest call on `offscreen` found completed.
    pub fn collect(&mut self, offscreen: &Offscreen) {
        self.0.extend(offscreen.reports().map(FrameCost::from));
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    /// Oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FrameCost> + Clone {
        self.0.iter()
    }

    /// One view's passes, over the last moments.
    pub fn summary(&self, view: u32) -> Summary {
        let of_view = |frame: &FrameCost| {
            let passes: Vec<_> = frame.passes.iter().filter(|timing| timing.view == view).copied().collect();
            FrameCost {
                record_us: frame.record_us,
                gpu_us: passes.iter().map(|timing| timing.gpu_us).sum(),
                passes,
            }
        };
        Summary::of(
            &self.0.iter().skip(self.0.len().saturating_sub(SUMMARISED)).map(of_view).collect::<Vec<_>>(),
        )
    }
}
