//! glTF models and 3D outlines, through scene files, on the GPU and under validation.

mod builder;
mod materials;
mod memory;
mod occlusion;
mod reference;
mod rings;
mod skins;
mod studio;
