//! A program or a scene file that works with one release works with every later one.
//!
//! `released/` holds frozen copies of the first release's C example with its header, its ash engine with its
//! mask shaders as SPIR-V, scenes in its syntax, and the pictures that it drew of them. They are never edited.

mod likeness;
#[path = "../hosts/run.rs"]
#[expect(dead_code, reason = "the example hosts' tests use the rest")]
mod run;

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::{
    likeness::is_alike,
    run::{in_repository, succeed, validated},
};

fn released(path: &str) -> PathBuf {
    in_repository("tests/promises/released").join(path)
}

/// A file that cargo builds from today's sources. With these flags, `cargo test` has built its dependencies.
fn built(name: &str) -> Result<PathBuf> {
    static MESSAGES: LazyLock<String> = LazyLock::new(|| {
        let words = "build --locked --workspace --lib --example released-engine --message-format json";
        succeed(Command::new(env!("CARGO")).current_dir(in_repository("")).args(words.split(' '))).unwrap()
    });
    let messages = MESSAGES.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let lists = messages.filter_map(|message| message["filenames"].as_array().cloned());
    let mut files = lists.flatten().filter_map(|file| file.as_str().map(PathBuf::from));
    files.find(|file| file.ends_with(name)).with_context(|| format!("cargo built no {name}"))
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
fn a_c_program_with_the_released_header_draws_as_it_did() -> Result<()> {
    let (library, folder) = (built("libash_outline_c.so")?, tempfile::tempdir()?);
    let program = folder.path().join("penguins");
    let mut cc = Command::new("cc");
    cc.current_dir(released("c")).args(["-std=c99", "-I.", "main.c", "gpu.c"]).arg(library);
    succeed(cc.args(["-lvulkan", "-lpng", "-lm", "-o"]).arg(&program))?;
    assert_draws_as_released("c", || Command::new(&program), &["--no-lines"])
}

#[test]
fn a_rust_host_with_the_released_mask_shaders_draws_as_it_did() -> Result<()> {
    let engine = built("released-engine")?;
    assert_draws_as_released("engine", || Command::new(&engine), &["--no-lines"])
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
