//! A process's own memory, as the kernel counts it. That takes in the driver's, which the renderer cannot report.

use std::{fs, process::Command, time::Duration};

const FRAMES: [u32; 2] = [10, 110];
/// Allocators and threads differ by a little from run to run.
const NOISE: u64 = 8 << 20;

/// The most bytes that it has had resident, while it runs.
pub fn peak_of(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1)?;
    Some(kilobytes.parse::<u64>().unwrap() * 1024)
}

/// `command` makes a run of so many frames.
#[track_caller]
pub fn assert_steady(command: impl Fn(u32) -> Command) {
    let [short, long] = FRAMES.map(|frames| {
        let (mut child, mut peak) = (command(frames).spawn().unwrap(), 0);
        while let Some(bytes) = peak_of(child.id()) {
            peak = bytes;
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(child.wait().unwrap().success() && peak > 0);
        peak
    });
    println!("{short} and {long} bytes");
    assert!(long <= short + NOISE, "{:?}: {short} and {long} bytes at {FRAMES:?} frames", command(FRAMES[0]));
}
