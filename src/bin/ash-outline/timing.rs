//! Frames' timings, kept and summarised.

use std::fmt;

use anyhow::Result;
use ash_outline::{
    MemoryUse, Pass, PassTiming,
    standalone::{FrameReport, Offscreen},
};
use serde_json::{Value, json};

pub const MOST_FRAMES: u32 = 100_000;

/// What one completed frame cost, in microseconds.
#[derive(Clone)]
pub struct FrameCost {
    pub record_us: f64,
    pub gpu_us: Option<f64>,
    pub passes: Vec<PassTiming>,
}

impl From<FrameReport<'_>> for FrameCost {
    fn from(report: FrameReport) -> Self {
        Self {
            record_us: report.record_time.as_secs_f64() * 1e6,
            gpu_us: report.timings.gpu_us(),
            passes: report.timings.passes().to_vec(),
        }
    }
}

/// Times `count` frames that `draw` starts, after one more that uploads and allocates.
pub fn time_frames(
    offscreen: &mut Offscreen,
    count: u32,
    mut draw: impl FnMut(&mut Offscreen, u32) -> Result<()>,
) -> Result<Vec<FrameCost>> {
    draw(offscreen, 0)?;
    offscreen.wait()?;
    let mut frames = Vec::with_capacity(count as usize);
    for frame in 1..=count {
        draw(offscreen, frame)?;
        frames.extend(offscreen.reports().map(FrameCost::from));
    }
    offscreen.wait()?;
    frames.extend(offscreen.reports().map(FrameCost::from));
    Ok(frames)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub median: f64,
    pub p95: f64,
}

impl Spread {
    /// `None` for no samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Some(Self { median, p95: sorted[(sorted.len() * 95).div_ceil(100) - 1] })
    }

    /// The median and the p95, to a nanosecond, or two nulls.
    pub fn to_json(spread: Option<Self>) -> [Value; 2] {
        let rounded = |Self { median, p95 }| [median, p95].map(|us| json!((us * 1e3).round() / 1e3));
        spread.map(rounded).unwrap_or_default()
    }
}

/// A spread as two columns of a table.
pub struct Columns(pub Option<Spread>);

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(Spread { median, p95 }) => write!(f, "{median:>12.1}{p95:>12.1}"),
            None => write!(f, "{:>12}{:>12}", "-", "-"),
        }
    }
}

pub struct PassSummary {
    pub pass: Pass,
    pub draws: u32,
    pub gpu_us: Option<Spread>,
}

/// Frames of one view each. It displays as a table.
pub struct Summary {
    pub frames: usize,
    pub record_us: Option<Spread>,
    pub gpu_us: Option<Spread>,
    /// The last frame's passes, in order.
    pub passes: Vec<PassSummary>,
}

impl Summary {
    pub fn of(frames: &[FrameCost]) -> Self {
        let summarise = |&PassTiming { pass, draws, .. }: &PassTiming| {
            let same = frames.iter().flat_map(|frame| &frame.passes).filter(|timing| timing.pass == pass);
            PassSummary { pass, draws, gpu_us: Spread::of(same.filter_map(|timing| timing.gpu_us)) }
        };
        Self {
            frames: frames.len(),
            record_us: Spread::of(frames.iter().map(|frame| frame.record_us)),
            gpu_us: Spread::of(frames.iter().filter_map(|frame| frame.gpu_us)),
            passes: frames.last().iter().flat_map(|frame| &frame.passes).map(summarise).collect(),
        }
    }

    /// The timing report.
    pub fn to_json(&self, device: &str, size: [u32; 2], memory: &MemoryUse) -> Value {
        let [[frame, frame_p95], [record, record_p95]] = [self.gpu_us, self.record_us].map(Spread::to_json);
        let passes = self.passes.iter().map(|PassSummary { pass, draws, gpu_us }| {
            let [median, p95] = Spread::to_json(*gpu_us);
            json!({ "name": pass.name(), "gpu_us": median, "gpu_p95_us": p95, "draws": draws })
        });
        json!({
            "device": device,
            "size": size,
            "frames": self.frames,
            "frame_us": frame,
            "frame_p95_us": frame_p95,
            "record_us": record,
            "record_p95_us": record_p95,
            "passes": passes.collect::<Value>(),
            "memory_bytes": {
                "assets": memory.assets,
                "frames": memory.frames,
                "attachments": memory.attachments,
                "distance_scratch": memory.distance_scratch,
                "reserved": memory.reserved,
            },
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:28}{:>6}{:>12}{:>12}", "pass", "draws", "median µs", "p95 µs")?;
        let mut row = |name: &str, draws: &dyn fmt::Display, spread| {
            write!(f, "\n{name:28}{draws:>6}{}", Columns(spread))
        };
        for pass in &self.passes {
            row(pass.pass.name(), &pass.draws, pass.gpu_us)?;
        }
        row("GPU, whole frame", &self.passes.iter().map(|pass| pass.draws).sum::<u32>(), self.gpu_us)?;
        row("CPU, pose and record", &"", self.record_us)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreads_are_the_middle_and_the_nearest_rank() {
        assert_eq!(Spread::of([]), None);
        assert_eq!(Spread::of([7.0]), Some(Spread { median: 7.0, p95: 7.0 }));
        assert_eq!(Spread::of((1..=100).rev().map(f64::from)), Some(Spread { median: 50.5, p95: 95.0 }));
    }
}
