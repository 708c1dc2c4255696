//! The binary as a user runs it, and the off-screen host beneath it.
#![cfg(feature = "cli")]

mod animations;
mod atlases;
mod bench;
mod failures;
mod memory;
mod offscreen;
mod pictures;
mod profiling;
mod render;
mod support;
