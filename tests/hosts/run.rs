//! Running other programs.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;

/// With `info`, the layer says that it is active, and what it checks.
const LAYER_SETTINGS: &str = "\
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
khronos_validation.report_flags = error,warn,info
";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns all that the command printed.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("starting {command:?}"))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{command:?}: {}\n{printed}", output.status);
    Ok(printed)
}

/// The layer comes in through the environment, so that the hosts stay as short as their readers want them.
pub fn validated(command: &mut Command) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let settings = folder.path().join("vk_layer_settings.txt");
    fs::write(&settings, LAYER_SETTINGS)?;
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LAYER_SETTINGS_PATH", settings);
    let printed = succeed(command)?;
    ensure!(printed.to_uppercase().contains("SYNCHRONIZATION"), "the layer was not active:\n{printed}");
    // Newer layers grumble about `enables`, which is the only setting that older ones have.
    let mut reports = printed.lines().filter(|line| !line.contains("VALIDATION-SETTINGS"));
    let complaint = |line: &str| line.contains("Validation Error") || line.contains("Validation Warning");
    ensure!(!reports.any(complaint), "{printed}");
    Ok(printed)
}

/// What a host draws, with its lines and without.
pub struct Pictures {
    pub outlined: RgbaImage,
    pub bare: RgbaImage,
}

pub fn host(name: &str) -> Result<Pictures> {
    let draw = |flags: &[&str]| {
        let folder = tempfile::tempdir()?;
        validated(Command::new(in_repository("scripts/hosts")).arg(folder.path()).arg(name).args(flags))?;
        anyhow::Ok(image::open(folder.path().join(format!("{name}.png")))?.into_rgba8())
    };
    Ok(Pictures { outlined: draw(&[])?, bare: draw(&["--no-lines"])? })
}
