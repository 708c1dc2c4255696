//! The manual's code is that of working hosts, and a scene file of one release opens, whole, in every later one.
//!
//! `released/` holds scenes in the first release's syntax, and the pictures that it drew of them. They are never edited.

mod guide;
mod likeness;
#[path = "../hosts/run.rs"]
#[expect(dead_code, reason = "the example hosts' tests use the rest")]
mod run;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::{
    likeness::is_alike,
    run::{in_repository, validated},
};

fn released(path: &str) -> PathBuf {
    in_repository("tests/promises/released").join(path)
}

/// `command` takes the output's path next. With `no_lines` after it, it must not pass.
fn assert_draws_as_released(name: &str, command: impl Fn() -> Command, no_lines: &[&str]) -> Result<()> {
    let then = image::open(released(&format!("pictures/{name}.png")))?.into_rgba8();
    let draw = |suffix: &str, flags: &[&str]| -> Result<(PathBuf, RgbaImage)> {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("promise-{name}{suffix}.png"));
        validated(command().arg(&path).args(flags))?;
        Ok((path.clone(), image::open(path)?.into_rgba8()))
    };
    let (path, now) = draw("", &[])?;
    is_alike(&now, &then).with_context(|| path.display().to_string())?;
    assert!(is_alike(&draw("-bare", no_lines)?.1, &then).is_err(), "{name} would pass without its lines");
    Ok(())
}

#[test]
fn released_scenes_draw_as_they_did() -> Result<()> {
    for name in ["methods", "pixel", "solids", "styles", "z-bias"] {
        let render = || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_ash-outline"));
            command.arg("render").arg(released(&format!("scenes/{name}.toml")));
            // Shrunk, the release cut its faint sprout from a blurred mip level, half a pixel inside the art's edge.
            command.args(["--size", if name == "styles" { "1280x720" } else { "640x360" }, "-o"]);
            command
        };
        assert_draws_as_released(name, render, &["--method", "none"])?;
    }
    Ok(())
}
