//! `pet`: shows a character on the desktop.

mod desktop;

use std::path::PathBuf;

use anyhow::Result;

use crate::{input::SceneFlags, options::Global, shading};

/// A bare model or image has no size of its own, and is framed in this one.
const BARE_SIZE: [u32; 2] = [360, 360];

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model, an image, or a built-in scene's name
    #[arg(default_value = "pet")]
    input: PathBuf,
    #[command(flatten)]
    scene: SceneFlags,
    /// Closes the window after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Uses X11 even where Wayland is there, which may let the pet stay on top
    #[arg(long)]
    x11: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<()> {
    let mut scene = args.scene.open(&args.input)?;
    let is_bare =
        args.input.is_file() && !args.input.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    if is_bare && args.scene.size.is_none() {
        scene.set_size(BARE_SIZE)?;
    }
    let mut options = desktop::window_options();
    (options.gpu, options.frames, options.x11) = (global.gpu_options(), args.frames, args.x11);
    desktop::show(&scene, &shading::compile(scene.line_function(), None)?, args.scene.time, options)
}
