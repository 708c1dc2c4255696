//! The binary as a user runs it, and the off-screen host beneath it.
#![cfg(feature = "cli")]

mod bench;
mod failures;
mod offscreen;
mod pictures;
mod profiling;
mod render;
mod support;
