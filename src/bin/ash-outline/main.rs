//! The command line.

mod bench;
#[cfg_attr(target_vendor = "apple", path = "no_capture.rs")]
mod capture;
mod image;
mod input;
mod options;
mod output;
#[cfg(feature = "viewer")]
mod pet;
mod render;
mod shading;
mod timing;
mod trace;
#[cfg(feature = "viewer")]
mod viewer;

use std::process::ExitCode;

use anyhow::Result;
use ash_outline::standalone::Gpu;
use clap::{Parser, Subcommand};

use crate::options::Global;

const DEMO_PICTURE: &str = "ash-outline-demo.png";

/// One clean outline round a character of many transparent meshes.
///
/// With no command, opens the demo. With no display either, writes it to a PNG and prints its timings.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Opens a window
    #[cfg(feature = "viewer")]
    #[command(after_help = input::builtin_scenes())]
    View(viewer::Args),
    /// Renders a picture or an animation without a window
    #[command(after_help = input::builtin_scenes())]
    Render(render::Args),
    /// Outlines finished pictures
    Image(image::Args),
    /// Shows a character in a see-through window on the desktop
    #[cfg(feature = "viewer")]
    #[command(after_help = input::builtin_scenes())]
    Pet(pet::Args),
    /// Times the methods side by side
    Bench(bench::Args),
    /// Lists the Vulkan devices
    Devices,
}

fn has_display() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || set("DISPLAY") || set("WAYLAND_DISPLAY")
}

fn demo(global: &Global) -> Result<()> {
    if cfg!(feature = "viewer") && has_display() {
        return run(Cli::parse_from(["ash-outline", "view", input::DEMO]).command, global);
    }
    let words = ["ash-outline", "render", input::DEMO, "--frames", "5", "-o", DEMO_PICTURE];
    run(Cli::parse_from(words).command, global)?;
    output::print(format_args!("There is no window to open, so the picture is in {DEMO_PICTURE}"))
}

fn list_devices(global: &Global) -> Result<()> {
    let devices = Gpu::devices(&global.gpu_options())?;
    let chosen = global.with_gpu(|gpu| Ok(gpu.info().index))?;
    devices.iter().try_for_each(|device| {
        output::print(format_args!("{device}{}", if device.index == chosen { " (chosen)" } else { "" }))
    })
}

fn run(command: Option<Command>, global: &Global) -> Result<()> {
    match command {
        #[cfg(feature = "viewer")]
        Some(Command::View(args)) => viewer::run(&args, global),
        Some(Command::Render(args)) => render::run(&args, global),
        Some(Command::Image(args)) => image::run(&args, global),
        #[cfg(feature = "viewer")]
        Some(Command::Pet(args)) => pet::run(&args, global),
        Some(Command::Bench(args)) => bench::run(&args, global),
        Some(Command::Devices) => list_devices(global),
        None => demo(global),
    }
}

fn main() -> ExitCode {
    // glibc would keep freed blocks of up to 32 MiB, and so the copies of every picture that has been uploaded.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only changes where later blocks come from, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
    }
    let Cli { command, global } = Cli::parse();
    let Err(error) = run(command, &global) else { return ExitCode::SUCCESS };
    output::note(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}
