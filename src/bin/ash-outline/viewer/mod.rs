//! `view`: shows a scene in a window.

use crate::{input::SceneFlags, options::Global};

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a glTF model, an image, or a built-in scene's name
    #[arg(default_value = crate::input::DEMO)]
    input: std::path::PathBuf,
    #[command(flatten)]
    scene: SceneFlags,
}

pub fn run(args: &Args, _global: &Global) -> anyhow::Result<()> {
    args.scene.open(&args.input)?;
    anyhow::bail!("this build has no viewer")
}
