//! `render`: pictures, animations, timings and captures, without a window.

mod animation;
mod passes;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ash_outline::{
    scene::Scene,
    standalone::{Gpu, Offscreen},
};

use crate::{
    capture::Capturer,
    input::{Player, SceneFlags},
    options::Global,
    output::{self, Format, Outputs},
    timing::{MOST_FRAMES, Summary},
    trace,
};

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a glTF or VRM model, a picture, or a built-in scene's name
    input: PathBuf,
    /// The PNG to write. An animation goes to NAME.gif, NAME.apng, or numbered frames such as NAME-%03d.png
    #[arg(short, long, value_name = "OUT.png")]
    #[arg(required_unless_present_any = ["frames", "stats", "trace", "passes", "capture"])]
    output: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    timeline: animation::Flags,

    /// Draws the frame N times and reports the medians
    #[arg(long, value_name = "N", help_heading = "Profiling")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    frames: Option<u32>,
    /// Writes the report as JSON, in place of the table
    #[arg(long, value_name = "FILE.json", help_heading = "Profiling")]
    stats: Option<PathBuf>,
    /// Writes every frame's timings as a trace that Perfetto opens
    #[arg(long, value_name = "FILE.json", help_heading = "Profiling")]
    trace: Option<PathBuf>,
    /// Times each pass in a render pass of its own, as a tile-based GPU needs
    #[arg(long, help_heading = "Profiling")]
    split_passes: bool,
    /// Writes the colour, depth, stencil and distance mask after each pass
    #[arg(long, value_name = "DIR", help_heading = "Profiling")]
    passes: Option<PathBuf>,
    /// Writes a RenderDoc capture of one frame
    #[arg(long, value_name = "FILE.rdc", help_heading = "Profiling")]
    capture: Option<PathBuf>,
}

pub fn run(args: &Args, global: &Global) -> Result<()> {
    let mut scene = args.scene.open(&args.input)?;
    let mut outputs = Outputs::sparing(scene.files());
    args.output.iter().try_for_each(|path| outputs.check(path, Format::of_picture(path)))?;
    args.stats.iter().chain(&args.trace).try_for_each(|path| outputs.check(path, Format::Json))?;
    if let Some(path) = &args.capture {
        outputs.check(path, Format::Capture)?;
        capture(&scene, args.scene.time, global, path, &mut outputs).context("--capture")?;
    }
    let table = global.with_gpu(|gpu| {
        draw(args, &mut scene, gpu, &mut outputs).with_context(|| args.input.display().to_string())
    })?;
    table.map(output::print).transpose()?;
    outputs.commit()
}

/// Has a device to itself, so that RenderDoc is not in the timings.
fn capture(scene: &Scene, seconds: f32, global: &Global, path: &Path, outputs: &mut Outputs) -> Result<()> {
    let (gpu, mut capturer) = Capturer::under_layer(global.gpu_options(), Gpu::new)?;
    let mut player = Player::new(&gpu, scene)?;
    let mut frame = || {
        player.posed(seconds, Offscreen::draw)?;
        Ok(player.offscreen.wait()?)
    };
    // The first frame uploads, and the second is what every later one looks like.
    frame()?;
    capturer.capture(outputs, path, frame)
}

/// Stages every file but the capture, and gives the table to print.
fn draw(args: &Args, scene: &mut Scene, gpu: &Gpu, outputs: &mut Outputs) -> Result<Option<String>> {
    let seconds = args.scene.time;
    let mut player = Player::taking_art(gpu, scene)?;
    let scene = player.scene;
    match &args.output {
        Some(path) if args.timeline.animates(path) => {
            args.timeline.write(&mut player, scene, seconds, path, outputs)?;
        }
        Some(path) => {
            let picture = player.posed(seconds, Offscreen::render)?;
            outputs.stage_png(path, picture.size(), picture.rgba())?;
        }
        None => {}
    }
    if args.frames.is_none() && [&args.stats, &args.trace, &args.passes].iter().all(|path| path.is_none()) {
        return Ok(None);
    }

    let frames = player.time(seconds, args.frames.unwrap_or(1), args.split_passes)?;
    let (summary, device) = (Summary::of(&frames), &gpu.info().name);
    if let Some(path) = &args.stats {
        let report = summary.to_json(device, scene.size(), &player.offscreen.memory());
        outputs.stage_json(path, &report)?;
    }
    if let Some(path) = &args.trace {
        outputs.stage(path, Format::Json, |file| trace::write(file, device, &frames))?;
    }
    if let Some(folder) = &args.passes {
        passes::write(&mut player, seconds, summary.passes.iter().map(|row| row.pass), folder, outputs)?;
    }
    let [width, height] = scene.size();
    Ok(args
        .stats
        .is_none()
        .then(|| format!("{device}, {width}x{height}, frames: {}\n{summary}", frames.len())))
}
