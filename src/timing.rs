//! A GPU timestamp on every pass boundary, read back once the host says that the frame has completed.

use std::sync::Arc;

use ash::vk;

use crate::{
    Pass, Result,
    gpu::{Commands, Device, Owned},
};

/// Enough for every pass in a call of its own, each with a depth copy before and after it, or for every strip.
const QUERIES_PER_VIEW: usize = 4 * Pass::ALL.len();

/// One pass of a completed frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTiming {
    /// Which pass.
    pub pass: Pass,
    /// Which of the frame's views, from 0.
    pub view: u32,
    /// Its draw and dispatch commands, without any that the host added.
    pub draws: u32,
    /// When it began, in microseconds from the frame's first pass. `None` without timestamps.
    pub start_us: Option<f64>,
    /// How long it took, barriers included. `None` without timestamps.
    pub gpu_us: Option<f64>,
}

/// The passes of a completed frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameTimings {
    frame: u64,
    passes: Vec<PassTiming>,
}

impl FrameTimings {
    /// The number that the host gave the frame.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// From the start of the first pass to the end of the last, with whatever the host recorded between.
    pub fn gpu_us(&self) -> Option<f64> {
        let last = self.passes.last()?;
        Some(last.start_us? + last.gpu_us?)
    }

    /// In the order recorded.
    pub fn passes(&self) -> &[PassTiming] {
        &self.passes
    }
}

/// The newest timings. Older entries stay behind `count` for the sake of their memory.
#[derive(Default)]
pub(crate) struct Reports {
    frames: Vec<FrameTimings>,
    count: usize,
}

impl Reports {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn as_slice(&self) -> &[FrameTimings] {
        &self.frames[..self.count]
    }

    fn add(&mut self, frame: u64) -> &mut Vec<PassTiming> {
        self.count += 1;
        if self.frames.len() < self.count {
            self.frames.push(FrameTimings::default());
        }
        let report = &mut self.frames[self.count - 1];
        report.frame = frame;
        report.passes.clear();
        &mut report.passes
    }
}

struct Lap {
    pass: Pass,
    view: u32,
    draws: u32,
    /// The query at its end. The one before is its start.
    query: u32,
}

/// One frame's queries, with a pool for each view. A device without timestamps has laps and no pools.
#[derive(Default)]
pub(crate) struct Stopwatch {
    pools: Vec<Owned<vk::QueryPool>>,
    laps: Vec<Lap>,
    views: u32,
    queries: u32,
}

impl Stopwatch {
    pub fn prepare_view(&mut self, device: &Arc<Device>) -> Result<()> {
        if device.timestamp_bits > 0 && self.pools.len() <= self.views as usize {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(QUERIES_PER_VIEW as u32);
            // SAFETY: plain values.
            self.pools.push(device.own("pass timestamps", unsafe {
                device.raw.create_query_pool(&info, device.callbacks())
            })?);
        }
        Ok(())
    }

    fn pool(&self) -> Option<vk::QueryPool> {
        Some(self.pools.get(self.views as usize - 1)?.handle)
    }

    pub fn begin_view(&mut self) {
        (self.views, self.queries) = (self.views + 1, 0);
    }

    /// Each call resets its own queries, so that its command buffer can be replayed alone.
    pub fn begin_call(&mut self, commands: &Commands, laps: usize) {
        if let Some(pool) = self.pool() {
            commands.reset_queries(pool, self.queries, laps as u32 + 1);
        }
        self.stamp(commands);
    }

    fn stamp(&mut self, commands: &Commands) {
        if let Some(pool) = self.pool() {
            commands.timestamp(pool, self.queries);
        }
        self.queries += 1;
    }

    pub fn lap(&mut self, commands: &Commands, pass: Pass, draws: u32) {
        self.laps.push(Lap { pass, view: self.views - 1, draws, query: self.queries });
        self.stamp(commands);
    }

    /// Reads a completed frame, and gets ready for another.
    pub fn report(&mut self, device: &Device, frame: u64, reports: &mut Reports) {
        let passes = reports.add(frame);
        let micros = |from, to| elapsed_us(from, to, device.timestamp_bits, device.limits.timestamp_period);
        let mut first_tick = None;
        for laps in self.laps.chunk_by(|a, b| a.view == b.view) {
            let mut ticks = [0_u64; QUERIES_PER_VIEW];
            let written = &mut ticks[..=laps[laps.len() - 1].query as usize];
            let available = self.pools.get(laps[0].view as usize).is_some_and(|pool| {
                // SAFETY: these queries were written in this frame. Without WAIT, the call cannot stall.
                unsafe {
                    device.raw.get_query_pool_results(pool.handle, 0, written, vk::QueryResultFlags::TYPE_64)
                }
                .is_ok()
            });
            passes.extend(laps.iter().map(|&Lap { pass, view, draws, query }| {
                let (start, end) = (ticks[query as usize - 1], ticks[query as usize]);
                let start_us = available.then(|| micros(*first_tick.get_or_insert(start), start));
                PassTiming { pass, view, draws, start_us, gpu_us: available.then(|| micros(start, end)) }
            }));
        }
        self.laps.clear();
        self.views = 0;
    }
}

fn elapsed_us(from: u64, to: u64, valid_bits: u32, nanoseconds_per_tick: f32) -> f64 {
    let mask = u64::MAX.unbounded_shr(64 - valid_bits);
    // Where passes overlap, as on tile-based GPUs, a later stamp can be the earlier one.
    let ticks = Some(to.wrapping_sub(from) & mask).filter(|&ticks| ticks <= mask / 2).unwrap_or(0);
    ticks as f64 * f64::from(nanoseconds_per_tick) / 1000.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_counter_that_wraps_still_gives_the_interval() {
        assert_eq!(super::elapsed_us((1 << 36) - 500, 1500, 36, 2.0), 4.0);
        assert_eq!(super::elapsed_us(u64::MAX - 499, 500, 64, 1.0), 1.0);
    }

    #[test]
    fn stamps_out_of_order_give_no_time() {
        assert_eq!(super::elapsed_us(2000, 1990, 64, 1.0), 0.0);
    }
}
