//! The arguments of `image`.

use std::path::PathBuf;

use super::{source::KeyFlags, style};
use crate::options::size;

#[derive(clap::Args)]
pub struct Args {
    /// Pictures (PNG, JPEG, WebP, GIF, TGA, BMP, Aseprite), atlases (JSON, .atlas, XML), or folders of pictures
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    pub inputs: Vec<PathBuf>,
    /// For one input a PNG, a GIF, or an atlas of the input's format; else a folder
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Keeps the size. By default the canvas grows on every side by the line's reach
    #[arg(long)]
    pub no_pad: bool,
    /// Outlines a sprite sheet cell by cell, with cells of this many pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub grid: Option<[u32; 2]>,
    /// Takes only the frames of this tag from an Aseprite file
    #[arg(long, value_name = "NAME")]
    pub tag: Option<String>,
    /// Allows an output to replace an input, or a file that this command does not name
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub style: style::Flags,
    #[command(flatten)]
    pub key: KeyFlags,
}
