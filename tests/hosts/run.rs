//! Running other programs.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn in_target(path: &str) -> PathBuf {
    in_repository(&std::env::var("CARGO_TARGET_DIR").unwrap_or("target".into())).join(path)
}

/// Returns all that the command printed.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("starting {command:?}"))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{command:?}: {}\n{printed}", output.status);
    Ok(printed)
}

/// The layer comes in through the environment, so that the hosts stay as short as their readers want them.
pub fn under_validation(
    command: &mut Command,
    run: impl FnOnce(&mut Command) -> Result<String>,
) -> Result<String> {
    let settings = in_repository("tests/hosts/vk_layer_settings.txt");
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LAYER_SETTINGS_PATH", settings);
    let printed = run(command)?;
    ensure!(printed.to_uppercase().contains("SYNCHRONIZATION"), "the layer was not active:\n{printed}");
    // Newer layers grumble about `enables`, which is the only setting that older ones have.
    let mut reports = printed.lines().filter(|line| !line.contains("VALIDATION-SETTINGS"));
    let complaint = |line: &str| line.contains("Validation Error") || line.contains("Validation Warning");
    ensure!(!reports.any(complaint), "{printed}");
    Ok(printed)
}

pub fn validated(command: &mut Command) -> Result<String> {
    under_validation(command, succeed)
}

/// What a host draws, with its lines and without.
pub struct Pictures {
    pub outlined: RgbaImage,
    pub bare: RgbaImage,
}

pub fn picture_of(name: &str, flags: &[&str]) -> Result<RgbaImage> {
    let folder = tempfile::tempdir()?;
    validated(Command::new(in_repository("scripts/hosts")).arg(folder.path()).arg(name).args(flags))?;
    Ok(image::open(folder.path().join(format!("{name}.png")))?.into_rgba8())
}

pub fn host(name: &str) -> Result<Pictures> {
    Ok(Pictures { outlined: picture_of(name, &[])?, bare: picture_of(name, &["--no-lines"])? })
}
