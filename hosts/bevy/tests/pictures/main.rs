//! The plugin's pictures, under the validation layer.

#[path = "../../examples/headless/mod.rs"]
mod headless;
mod studio;

mod cameras;
mod meshes;
mod styles;
