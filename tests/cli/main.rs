//! The binary as a user runs it, and the off-screen host beneath it.
#![cfg(feature = "cli")]

mod animations;
mod atlases;
mod bench;
mod failures;
mod memory;
mod nothing_lost;
mod offscreen;
mod pictures;
mod profiling;
mod render;
#[cfg(target_os = "linux")]
mod resident;
mod support;
