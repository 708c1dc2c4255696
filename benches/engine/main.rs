//! What an engine pays to outline its ids, beside a one-pass outline and the tuned flood in the same run.

mod frame;
mod scene;
#[path = "../support/mod.rs"]
mod support;

use anyhow::{Context, Result, ensure};
use ash_outline::{
    Art, Color, DrawList, IdImage, Outline, Pass, Renderer, TargetFormat, TargetId, Uses, View,
    ash::vk,
    standalone::{Gpu, Offscreen},
};
use clap::Parser;

use crate::{
    frame::Frame,
    scene::{OBJECTS, SELECTED, Scene, entity},
    support::flood::{Baseline, NO_ID},
};

const STEPS: [Pass; 4] =
    [Pass::DistanceMask, Pass::DistanceEdges, Pass::DistanceSearch, Pass::DistanceComposite];

#[derive(Parser)]
struct Args {
    /// Of a 16:9 picture [default: 2160, or 720 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(180..=4320))]
    height: Option<u32>,
    /// Frames timed for each figure [default: 101, or 7 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Runs only the jobs with this in their names
    #[arg(long, default_value = "")]
    job: String,
    #[command(flatten)]
    device: support::DeviceArgs,
}

#[derive(Clone, Copy)]
struct Job {
    name: &'static str,
    is_everything: bool,
    width: u32,
    inner: Option<f32>,
    has_bounds: bool,
    has_creases: bool,
}

const ONE: Job = Job {
    name: "one, 4 px",
    is_everything: false,
    width: 4,
    inner: None,
    has_bounds: false,
    has_creases: false,
};
const ALL: Job = Job { name: "all, 2 px", is_everything: true, width: 2, ..ONE };
const JOBS: [Job; 6] = [
    ONE,
    Job { name: "one, 32 px", width: 32, ..ONE },
    Job { name: "one, bounds", has_bounds: true, ..ONE },
    ALL,
    Job { name: "all, inner", inner: Some(0.1), ..ALL },
    Job { name: "all, creases", inner: Some(0.1), has_creases: true, ..ALL },
];

struct Bench {
    // Dropped first, while the images that it last used live.
    renderer: Renderer,
    target: TargetId,
    frame_number: u64,
    offscreen: Offscreen,
    baseline: Baseline,
    frame: Frame,
    scene: Scene,
}

impl Bench {
    fn run(&mut self, record: impl FnOnce(&Frame, vk::CommandBuffer)) -> Result<f64> {
        self.baseline.run(&mut self.offscreen, |commands| record(&self.frame, commands))
    }

    /// The whole of `record` by the host's timestamps, then each of `STEPS` by ours.
    fn outline(&mut self, job: Job, entities: &[(u32, u32)]) -> Result<[f64; 5]> {
        let mut style = Outline::distance(job.width as f32, Color::hex(0xff0000));
        (style.inner, style.crease) = (job.inner, job.has_creases.then_some(40.0));
        let styles = vec![style; entities.len()];
        let mut ids = IdImage::new(self.frame.ids, frame::IDS, &styles);
        (ids.entities, ids.bounds) = (Some(entities), job.has_bounds.then(|| self.scene.bounds(SELECTED)));
        let mut view = View::new(self.target, self.scene.size.into(), self.frame.color);
        (view.ids, view.depth, view.art) = (Some(ids), Some(self.frame.depth), Art::HostBefore);
        view.view_projection = Some(self.scene.view_projection.to_cols_array_2d());

        self.frame_number += 1;
        self.renderer.begin_frame(self.frame_number, None)?;
        let mut recorded = Ok(());
        let whole = self.baseline.run(&mut self.offscreen, |commands| {
            // SAFETY: the command buffer is recording, and the run is waited for.
            recorded = unsafe { self.renderer.record(commands, &view, &DrawList::new()) };
        })?;
        recorded?;
        self.renderer.complete_frames(self.frame_number)?;
        let passes = self.renderer.timings().last().context("a frame has no timings")?.passes();
        let [mask, edges, search, composite] =
            STEPS.map(|step| passes.iter().filter(|it| it.pass == step).filter_map(|it| it.gpu_us).sum());
        Ok([whole, mask, edges, search, composite])
    }

    fn count_painted(&mut self) -> Result<usize> {
        self.run(Frame::download)?;
        Ok(self.frame.count_painted())
    }

    fn measure(&mut self, job: Job, frames: u32) -> Result<()> {
        let objects = if job.is_everything { 0..OBJECTS } else { SELECTED..SELECTED + 1 };
        let entities: Vec<_> = objects.map(entity).zip(0..).collect();
        let listed: std::collections::HashMap<_, _> = entities.iter().copied().collect();
        let numbered: Vec<_> = self.scene.ids.iter().map(|id| *listed.get(id).unwrap_or(&NO_ID)).collect();
        self.baseline.load(&mut self.offscreen, &numbered)?;
        // The flood's narrowest line.
        let flood_width = job.width.max(4);

        self.run(Frame::reset)?;
        self.outline(job, &entities)?;
        let (ours, floods) =
            (self.count_painted()?, self.baseline.count_painted(&mut self.offscreen, flood_width)?);
        ensure!(
            (floods / 4..2 * floods).contains(&ours),
            "{}: we paint {ours} pixels, and the flood {floods}",
            job.name
        );

        // In turn, so that a change in the GPU's state meets all alike.
        let mut samples = [const { Vec::new() }; 7];
        for _ in 0..frames {
            let others = [
                self.run(Frame::outline_in_one_pass)?,
                self.baseline.time_flood(&mut self.offscreen, flood_width)?,
            ];
            let times = others.into_iter().chain(self.outline(job, &entities)?);
            samples.iter_mut().zip(times).for_each(|(all, time)| all.push(time));
        }
        let [one_pass, flood, whole, mask, edges, search, composite] = samples.map(support::median);
        let times =
            [one_pass, flood, whole, mask, edges, search, composite].map(|time| format!("{time:>10.0}"));
        let ratios = [whole, whole - composite].map(|time| format!("{:>10.2}", time / one_pass));
        println!("{:12}{}{}", job.name, times.concat(), ratios.concat());
        Ok(())
    }
}

fn compare(gpu: &Gpu, args: &Args) -> Result<()> {
    let is_software = support::is_software(gpu);
    let (height, frames) = if is_software { (720, 7) } else { (2160, 101) };
    let (height, frames) = (args.height.unwrap_or(height), args.frames.unwrap_or(frames));
    let size = [height * 16 / 9, height];

    let mut format = TargetFormat::new(frame::COLOR);
    (format.depth, format.reverse_z, format.uses) = (Some(frame::DEPTH), true, Uses::empty());
    // SAFETY: `gpu` outlives the renderer, and every frame is waited for.
    let mut renderer = unsafe { Renderer::new(&gpu.host_device()) }?;
    let (target, scene) = (renderer.add_target(&format)?, Scene::new(size));
    let (offscreen, baseline, frame) =
        (Offscreen::new(gpu)?, Baseline::new(gpu, size)?, Frame::new(gpu, &scene)?);
    let mut bench = Bench { renderer, target, frame_number: 0, offscreen, baseline, frame, scene };

    println!(
        "{}, {}x{height}: median µs of {frames}, then ours over the one pass.",
        gpu.info().name,
        size[0]
    );
    let titles = ["one pass", "flood", "ours", "mask", "edges", "search", "composite", "whole", "no comp."];
    println!("{:12}{}", "job", titles.map(|title| format!("{title:>10}")).concat());
    JOBS.into_iter().filter(|job| job.name.contains(&args.job)).try_for_each(|job| bench.measure(job, frames))
}

fn main() -> Result<()> {
    let args = Args::parse();
    args.device.run(|gpu| compare(gpu, &args))
}
