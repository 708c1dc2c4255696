//! `bench`: times the methods side by side on the GPU, and large frames on the CPU.

mod cpu;
mod crowd;
mod methods;

use std::path::PathBuf;

use anyhow::Result;
use ash_outline::{
    ash::vk,
    limits,
    standalone::{Gpu, Offscreen},
};
use serde_json::json;

use crate::{
    options::{self, Global},
    output::{self, Format, Outputs},
    timing::MOST_FRAMES,
};

#[derive(clap::Args)]
pub struct Args {
    /// Writes every figure as JSON too
    #[arg(long, value_name = "FILE.json")]
    json: Option<PathBuf>,
    /// Frames timed for each row [default: 101, or 3 on a software driver]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    frames: Option<u32>,
    /// [default: 1920x1080,3840x2160, or 480x270,960x540 on a software driver]
    #[arg(long, value_name = "WxH,...", value_delimiter = ',', value_parser = options::size)]
    sizes: Vec<[u32; 2]>,
    /// Line widths in pixels
    #[arg(long, value_name = "PX,...", value_delimiter = ',', default_value = "2,8,32")]
    #[arg(value_parser = options::number(0.25..=limits::LINE_WIDTH))]
    widths: Vec<f32>,
    /// Numbers of characters, each of ten parts
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,100,1000")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=limits::DISTANCE_LINES as i64))]
    characters: Vec<u32>,
    /// The glTF model for the row of 200 animated copies [default: the built-in dinosaur]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Runs one of the two tables
    #[arg(long, value_name = "TABLE")]
    only: Option<Table>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Table {
    Gpu,
    Cpu,
}

pub fn run(args: &Args, global: &Global) -> Result<()> {
    // Before the long part, so that a bad path is found at once.
    let herd = cpu::herd(args.model.as_deref())?;
    let mut outputs = Outputs::sparing(herd.files());
    args.json.iter().try_for_each(|path| outputs.check(path, Format::Json))?;
    let report = global.with_gpu(|gpu| measure(args, herd.clone(), gpu))?;
    if let Some(path) = &args.json {
        outputs.stage_json(path, &report)?;
    }
    outputs.commit()
}

fn measure(args: &Args, herd: ash_outline::scene::Scene, gpu: &Gpu) -> Result<serde_json::Value> {
    let is_software = gpu.info().properties.device_type == vk::PhysicalDeviceType::CPU;
    let (frames, sizes) = match is_software {
        true => (3, [[480, 270], [960, 540]]),
        false => (101, [[1920, 1080], [3840, 2160]]),
    };
    let frames = args.frames.unwrap_or(frames);
    let sizes = if args.sizes.is_empty() { &sizes[..] } else { &args.sizes };
    let device = &gpu.info().name;
    output::print(format_args!("{device}: microseconds, over {frames} frames"))?;
    if is_software {
        output::print("This driver runs on the CPU, so these figures say nothing about a GPU.")?;
    }

    let offscreen = &mut Offscreen::new(gpu)?;
    let crowd = crowd::Crowd::new(offscreen.assets())?;
    let mut report = json!({ "device": device, "frames": frames });
    if args.only != Some(Table::Cpu) {
        let grid = methods::Grid { sizes, characters: &args.characters, widths: &args.widths };
        report["gpu"] = methods::measure(offscreen, &crowd, &grid, frames)?.into();
    }
    if args.only != Some(Table::Gpu) {
        report["cpu"] = cpu::measure(offscreen, &crowd, herd, frames)?.into();
    }
    Ok(report)
}
