//! Owning wrappers round Vulkan objects, and the frames that keep them alive while the GPU needs them.

mod barrier;
mod commands;
mod descriptor;
mod device;
pub(crate) mod format;
mod frame;
mod freeze;
mod loan;
mod memory;
mod pipeline;
mod render_pass;
mod scratch;

pub(crate) use barrier::{Barrier, Tracked, Use};
pub(crate) use commands::Commands;
pub(crate) use descriptor::{Descriptor, Slot};
pub use device::HostDevice;
pub(crate) use device::{Device, Owned};
pub(crate) use frame::{Frame, Frames, Retired};
pub(crate) use loan::Loan;
pub(crate) use memory::{Buffer, BufferRange, Image, ImageSpec};
pub(crate) use pipeline::{Compiler, Factors, Graphics, Pipeline};
pub(crate) use render_pass::{Attached, PassBegin, RenderPass};
pub(crate) use scratch::Scratch;
