//! Real windows on an X server of each test's own, driven by real key and mouse events, under validation.
#![cfg(all(feature = "viewer", target_os = "linux"))]

#[path = "../model/builder.rs"]
#[expect(dead_code, reason = "these tests need only squares")]
mod builder;
mod desktop;
mod edits;
mod files;
mod interface;
mod lists;
mod memory;
mod pet;
#[path = "../cli/resident.rs"]
mod resident;
mod session;
mod shaders;
mod window;
