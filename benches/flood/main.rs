//! The distance method beside a tuned jump flood, on the same scenes in one run.

mod scenes;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ash_outline::{
    Color, DrawList, FrameTimings, Outline,
    standalone::{Gpu, Offscreen, Settings},
};
use clap::Parser;
use serde_json::json;

use crate::{scenes::Scene, support::flood::Baseline};

const WIDTHS: [u32; 3] = [4, 32, 128];
const STEPS: [&str; 4] = ["distance-mask", "distance-edges", "distance-search", "distance-composite"];

#[derive(Parser)]
struct Args {
    /// Of a 16:9 picture [default: 2160, or 540 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(90..=4320))]
    height: Option<u32>,
    /// Frames timed for each figure [default: 51, or 3 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Runs only the scenes with this in their names
    #[arg(long, default_value = "")]
    scene: String,
    /// Writes the figures as JSON too
    #[arg(long)]
    json: Option<PathBuf>,
    #[command(flatten)]
    device: support::DeviceArgs,
}

struct Bench {
    offscreen: Offscreen,
    settings: Settings,
    frames: u32,
}

impl Bench {
    /// The median, after one run that warms up.
    fn time(&mut self, mut once: impl FnMut(&mut Offscreen) -> Result<f64>) -> Result<f64> {
        once(&mut self.offscreen)?;
        Ok(support::median((0..self.frames).map(|_| once(&mut self.offscreen)).collect::<Result<_>>()?))
    }

    fn draw(&mut self, list: &DrawList) -> Result<FrameTimings> {
        self.offscreen.draw(&self.settings, list)?;
        self.offscreen.wait()?;
        Ok(self.offscreen.reports().last().context("a frame has no report")?.timings.clone())
    }

    /// In turn, so that a change in the GPU's state meets both alike.
    fn draw_both(
        &mut self,
        lined: &DrawList,
        bare: &DrawList,
    ) -> Result<(Vec<FrameTimings>, Vec<FrameTimings>)> {
        (0..self.frames).map(|_| Ok((self.draw(lined)?, self.draw(bare)?))).collect()
    }

    /// Pixels that are mostly red line, where the list without lines has none of its white.
    fn count_painted(&mut self, lined: &DrawList, bare: &DrawList) -> Result<usize> {
        let lined = self.offscreen.render(&self.settings, lined)?;
        let bare = self.offscreen.render(&self.settings, bare)?;
        Ok(lined
            .pixels()
            .iter()
            .zip(bare.pixels())
            .filter(|(lined, bare)| lined[0] >= 188 && bare[0] == 0)
            .count())
    }
}

/// The median of the time in the passes that `counts` picks.
fn time_in(frames: &[FrameTimings], counts: impl Fn(&str) -> bool) -> f64 {
    let sum = |frame: &FrameTimings| {
        frame
            .passes()
            .iter()
            .filter(|timing| counts(timing.pass.name()))
            .filter_map(|timing| timing.gpu_us)
            .sum()
    };
    support::median(frames.iter().map(sum).collect())
}

fn compare(gpu: &Gpu, args: &Args) -> Result<serde_json::Value> {
    let is_software = support::is_software(gpu);
    let (height, frames) = if is_software { (540, 3) } else { (2160, 51) };
    let (height, frames) = (args.height.unwrap_or(height), args.frames.unwrap_or(frames));
    let size = [height * 16 / 9, height];
    let mut bench = Bench { offscreen: Offscreen::new(gpu)?, settings: Settings::new(size), frames };
    let mut baseline = Baseline::new(gpu, size)?;

    let copy = bench.time(|offscreen| baseline.time_copy(offscreen))?;
    println!(
        "{}, {}x{height}: median µs of {frames}. A frame copy takes {copy:.1}.",
        gpu.info().name,
        size[0]
    );
    let titles = ["width", "flood", "compute", "ratio", "mask", "edges", "search", "composite", "added"];
    println!("{:10}{}", "scene", titles.map(|title| format!("{title:>10}")).concat());
    let mut rows = Vec::new();
    for scene in Scene::all(size).iter().filter(|scene| scene.name.contains(&args.scene)) {
        baseline.load(&mut bench.offscreen, &scene.ids(size))?;
        let meshes = scene.upload(bench.offscreen.assets())?;
        let bare = scenes::list(&meshes, None);
        for width in WIDTHS {
            let lined = scenes::list(&meshes, Some(Outline::distance(width as f32, Color::hex(0xff0000))));
            let ours = bench.count_painted(&lined, &bare)?;
            let theirs = baseline.count_painted(&mut bench.offscreen, width)?;
            ensure!(
                ours.abs_diff(theirs) <= theirs / 10,
                "{}: we paint {ours} pixels, and the flood {theirs}",
                scene.name
            );

            let flood = bench.time(|offscreen| baseline.time_flood(offscreen, width))?;
            let (timings, without) = bench.draw_both(&lined, &bare)?;
            let [mask, edges, search, composite] = STEPS.map(|step| time_in(&timings, |name| name == step));
            let compute = time_in(&timings, |name| STEPS[1..3].contains(&name));
            let added = time_in(&timings, |_| true) - time_in(&without, |_| true);
            let figures = [flood, compute, flood / compute, mask, edges, search, composite, added];
            println!(
                "{:10}{width:>10}{}",
                scene.name,
                figures.map(|figure| format!("{figure:>10.1}")).concat()
            );
            rows.push(json!({
                "scene": scene.name, "width": width, "flood_us": flood, "compute_us": compute, "mask_us": mask,
                "edges_us": edges, "search_us": search, "composite_us": composite, "added_us": added,
            }));
        }
    }
    let scratch = bench.offscreen.memory().distance_scratch;
    println!("Scratch memory, with the widest line's guard band: {:.1} MB", scratch as f64 / 1e6);
    Ok(
        json!({ "device": gpu.info().name, "size": size, "frames": frames, "copy_us": copy, "scratch_bytes": scratch, "rows": rows }),
    )
}

fn main() -> Result<()> {
    let args = Args::parse();
    support::write_report(args.json.as_deref(), &args.device.run(|gpu| compare(gpu, &args))?)
}
