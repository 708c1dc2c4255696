//! The embedding contract, held by a host on raw ash that shares no code with the crate's own.
//!
//! Every test runs under the validation layer, synchronisation included, on a Vulkan 1.1 device with no
//! feature enabled. The renderer reaches Vulkan only through `loader`.

mod gallery;
mod heap;
mod host;
mod loader;
mod picture;
mod rendered;
mod rig;
#[path = "../model/room/mod.rs"]
#[expect(dead_code, reason = "`tests/model` uses the rest")]
mod room;
mod stage;

mod assets;
mod awkward;
mod colors;
mod devices;
mod entities;
mod faults;
mod line_art;
mod line_depth;
mod masks;
mod matrix;
mod memory;
mod mistakes;
mod recipe;
mod schedule;
mod solids;
mod steady;
mod submission;
mod upscaling;
mod ways;
