//! The C interface of ash-outline. `include/ash_outline.h` is generated from these files, so their doc
//! comments address C programmers.
//!
//! # Safety
//! Every `unsafe` function here relies on "the pointer rules" at the top of that header: a pointer is null or
//! points to as much as its description says, and a Vulkan handle is null or valid.

mod assets;
mod choices;
mod color;
mod error;
mod frame;
mod handle;
mod ids;
mod line_function;
mod list;
mod material;
mod mesh;
mod part;
mod pass;
mod pointers;
mod renderer;
mod reports;
mod style;
mod version;
mod view;
/// cbindgen:ignore
mod vulkan;
