//! Scene files, atlases and images: what they load as, and what they draw.
#![cfg(feature = "cli")]

mod animations;
mod aseprite;
mod atlas_fields;
mod atlases;
mod cameras;
mod editing;
mod encoders;
mod errors;
mod every_key;
mod far;
mod fields;
mod formats;
mod images;
mod motion;
mod mutation;
mod order;
mod parts;
mod repacking;
mod samples;
mod stacks;
mod styles;
mod support;
mod viewpoints;
mod warnings;
