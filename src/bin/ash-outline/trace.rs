//! Frames' timings in the Trace Event format, which Perfetto opens.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use crate::timing::FrameCost;

const CPU_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

/// Whole nanoseconds, so that rounding cannot push a pass over its neighbour or out of its frame.
fn nanoseconds(us: f64) -> u64 {
    (us * 1e3).round() as u64
}

fn slice(name: &str, track: u32, [start, end]: [u64; 2], args: Value) -> Value {
    let (ts, dur) = (start as f64 / 1e3, end.saturating_sub(start) as f64 / 1e3);
    json!({ "name": name, "ph": "X", "pid": 1, "tid": track, "ts": ts, "dur": dur, "args": args })
}

fn track_name(track: u32, name: &str) -> Value {
    json!({ "name": "thread_name", "ph": "M", "pid": 1, "tid": track, "args": { "name": name } })
}

/// The two clocks share no origin, so frames are laid end to end: each one's recording, then its passes.
pub fn write<'a>(
    writer: &mut dyn Write,
    device: &str,
    frames: impl IntoIterator<Item = &'a FrameCost>,
) -> Result<()> {
    let tracks = [track_name(CPU_TRACK, "CPU"), track_name(GPU_TRACK, device)];
    write!(writer, "{{\"traceEvents\":[\n{},\n{}", tracks[0], tracks[1])?;
    let mut event = |event: Value| write!(writer, ",\n{event}");
    let mut now = 0;
    for (index, frame) in frames.into_iter().enumerate() {
        let recorded = now + nanoseconds(frame.record_us);
        event(slice("record", CPU_TRACK, [now, recorded], json!({ "frame": index })))?;
        now = recorded + frame.gpu_us.map_or(0, nanoseconds);
        if frame.gpu_us.is_some() {
            event(slice("frame", GPU_TRACK, [recorded, now], json!({ "frame": index })))?;
        }
        for timing in &frame.passes {
            let Some((start, length)) = timing.start_us.zip(timing.gpu_us) else { continue };
            let span = [start, start + length].map(|us| now.min(recorded + nanoseconds(us)));
            event(slice(
                timing.pass.name(),
                GPU_TRACK,
                span,
                json!({ "draws": timing.draws, "view": timing.view }),
            ))?;
        }
    }
    Ok(writeln!(writer, "\n]}}")?)
}
