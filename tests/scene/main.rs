//! Scene files, atlases and images: what they load as, and what they draw.
#![cfg(all(feature = "scene", feature = "standalone"))]

mod atlases;
mod cameras;
mod editing;
mod errors;
mod every_key;
mod fields;
mod images;
mod motion;
mod mutation;
mod order;
mod parts;
mod stacks;
mod support;
mod viewpoints;
mod warnings;
