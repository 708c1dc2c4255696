//! glTF models and 3D outlines, through scene files and draw lists, on the GPU and under validation.

mod avatars;
mod builder;
mod fading;
mod line_art;
mod materials;
mod memory;
mod nodes;
mod occlusion;
mod reference;
mod rings;
mod room;
mod rooms;
mod skins;
mod solids;
mod steadiness;
mod studio;
mod styles;
mod texels;
mod viewing;
