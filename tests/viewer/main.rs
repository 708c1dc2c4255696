//! Real windows on an X server of each test's own, driven by real key and mouse events, under validation.
#![cfg(all(feature = "viewer", target_os = "linux"))]

mod desktop;
mod edits;
mod files;
mod interface;
mod pet;
mod session;
mod shaders;
mod window;
