//! Our raster work beside plain Vulkan that draws the same pictures, the key-colour pass beside a copy, and
//! what a large frame costs the CPU.

mod crowd;
mod pipelines;
mod plain;
mod scenes;
#[path = "../support/mod.rs"]
mod support;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use ash_outline::{
    Color, DrawList, FrameTimings, KeyColor, Outline, Part, Pass,
    standalone::{Gpu, Offscreen, Screenshot, Settings},
};
use clap::Parser;
use serde_json::{Value, json};

use crate::{pipelines::Draw, plain::Plain, scenes::Scenes};

/// An idle GPU runs at a fraction of its clock until it has been busy for a while.
const WARM_UP: Duration = Duration::from_millis(500);

#[derive(Parser)]
struct Args {
    /// Of a 16:9 picture [default: 1080, or 540 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(90..=4320))]
    height: Option<u32>,
    /// Frames timed for each figure [default: 21, or 3 on a software driver]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Runs only the rows with this in their names
    #[arg(long, default_value = "")]
    row: String,
    /// Writes the figures as JSON too
    #[arg(long)]
    json: Option<PathBuf>,
    #[command(flatten)]
    device: support::DeviceArgs,
}

/// The time in the passes that `counts` picks.
fn time_in(frame: &FrameTimings, counts: impl Fn(Pass) -> bool) -> f64 {
    frame.passes().iter().filter(|timing| counts(timing.pass)).filter_map(|timing| timing.gpu_us).sum()
}

fn after_clearing(pass: Pass) -> bool {
    pass > Pass::Clear
}

fn draw(offscreen: &mut Offscreen, settings: &Settings, list: &DrawList) -> Result<FrameTimings> {
    offscreen.draw(settings, list)?;
    offscreen.wait()?;
    Ok(offscreen.reports().last().context("a frame has no report")?.timings.clone())
}

fn require_alike(name: &str, pictures: [Screenshot; 2]) -> Result<()> {
    let [ours, plain] =
        pictures.each_ref().map(|picture| picture.pixels().iter().map(|pixel| pixel[3] > 127));
    let (covered, differing) =
        (plain.clone().filter(|&is| is).count(), ours.zip(plain).filter(|(a, b)| a != b).count());
    ensure!(differing * 50 < covered, "{name}: of {covered} pixels, we draw {differing} otherwise");
    Ok(())
}

struct Bench<'a> {
    offscreen: Offscreen,
    frames: u32,
    is_software: bool,
    filter: &'a str,
    rows: Vec<Value>,
}

impl Bench<'_> {
    /// `once` times ours and the baseline in turn, so that a change in the GPU's state meets both alike.
    fn row(
        &mut self,
        name: &str,
        against: &str,
        mut once: impl FnMut(&mut Offscreen) -> Result<[f64; 2]>,
    ) -> Result<()> {
        if !name.contains(self.filter) {
            return Ok(());
        }
        // The first run may compile shaders, and leave the GPU idle.
        once(&mut self.offscreen)?;
        let started = Instant::now();
        while !self.is_software && started.elapsed() < WARM_UP {
            once(&mut self.offscreen)?;
        }
        let mut samples: Vec<_> =
            (0..self.frames).map(|_| once(&mut self.offscreen)).collect::<Result<_>>()?;
        let [ours, baseline] = [0, 1].map(|side| {
            samples.sort_by(|a, b| a[side].total_cmp(&b[side]));
            samples[samples.len() / 2][side]
        });
        println!("{name:40}{ours:>10.0}{baseline:>10.0}{:>8.2}  {against}", ours / baseline);
        self.rows.push(json!({ "row": name, "against": against, "ours_us": ours, "baseline_us": baseline }));
        Ok(())
    }

    fn scene(
        &mut self,
        art: Draw,
        plain: &Plain,
        settings: &Settings,
        characters: &[Vec<Part>],
        width: f32,
    ) -> Result<()> {
        let (name, for_stencil, stencil_against): (_, &[_], _) = match art {
            Draw::Torus => ("torus", &[Draw::Torus], "plain art"),
            _ => ("sprites", &[Draw::Mark, Draw::Outline], "nine plain taps in each"),
        };
        let lines =
            [None, Some(Outline::distance(width, Color::WHITE)), Some(Outline::stencil(width, Color::WHITE))];
        let [bare, distance, stencil] = lines.map(|line| scenes::list(characters, line));
        require_alike(
            name,
            [self.offscreen.render(settings, &bare)?, plain.picture(&mut self.offscreen, &[art])?],
        )?;

        let whole = |offscreen: &mut Offscreen, list| {
            Ok::<_, anyhow::Error>(time_in(&draw(offscreen, settings, list)?, after_clearing))
        };
        self.row(&format!("{name}: the art"), "plain art", |offscreen| {
            Ok([whole(offscreen, &bare)?, plain.time(offscreen, &[art])?])
        })?;
        self.row(&format!("{name}: all that distance lines add"), "plain art", |offscreen| {
            Ok([whole(offscreen, &distance)? - whole(offscreen, &bare)?, plain.time(offscreen, &[art])?])
        })?;
        self.row(&format!("{name}: both stencil passes"), stencil_against, |offscreen| {
            let ours =
                time_in(&draw(offscreen, settings, &stencil)?, |pass| pass.name().starts_with("stencil"));
            Ok([ours, plain.time(offscreen, for_stencil)?])
        })
    }

    /// The time to prepare and record, which has no baseline.
    fn cpu(&mut self, sprite: Part) -> Result<()> {
        for (method, line) in
            [("stencil", Outline::stencil as fn(_, _) -> _), ("distance", Outline::distance)]
        {
            for (view, settings) in [("facing", crowd::facing()), ("tilted", crowd::tilted())] {
                let name = format!("CPU: 10,000 parts, {view}, {method}");
                if !name.contains(self.filter) {
                    continue;
                }
                let list = scenes::list(&crowd::characters(sprite), Some(line(1.0, Color::WHITE)));
                let mut times = Vec::new();
                for _ in 0..=self.frames {
                    draw(&mut self.offscreen, &settings, &list)?;
                    times.extend(
                        self.offscreen.reports().map(|report| report.record_time.as_secs_f64() * 1e6),
                    );
                }
                times.sort_by(f64::total_cmp);
                let median = times[(times.len() - 1) / 2];
                println!("{name:40}{median:>10.0}");
                self.rows.push(json!({ "row": name, "ours_us": median }));
            }
        }
        Ok(())
    }

    fn key_color(&mut self, settings: &Settings, list: &DrawList, width: f32) -> Result<()> {
        let green = Some(Color::hex(0x00b140));
        let keyed = |key: Option<Color>, transparent, samples| {
            let (mut settings, mut rule) = (*settings, KeyColor::new(key, Color::WHITE));
            (rule.size, rule.transparent) = (width, transparent);
            (settings.key_color, settings.samples) = (Some(rule), samples);
            settings.background = key.unwrap_or(settings.background);
            settings
        };
        let in_place = keyed(Some(Color::BLACK), false, 1);
        let mut copies = Vec::new();
        for _ in 0..=self.frames {
            copies.push(time_in(&draw(&mut self.offscreen, &in_place, list)?, |pass| {
                pass == Pass::KeyColorCopy
            }));
        }
        copies.sort_by(f64::total_cmp);
        let modes = [
            ("on black", in_place),
            ("on green", keyed(green, false, 1)),
            ("by alpha", keyed(None, false, 1)),
            ("transparent, on green", keyed(green, true, 1)),
            ("transparent, by alpha", keyed(None, true, 1)),
            ("to another image, on green", keyed(green, false, 4)),
        ];
        for (mode, settings) in modes {
            self.row(&format!("key colour: {mode}"), "a copy", |offscreen| {
                Ok([
                    time_in(&draw(offscreen, &settings, list)?, |pass| pass == Pass::KeyColor),
                    copies[copies.len() / 2],
                ])
            })?;
        }
        Ok(())
    }
}

fn compare(gpu: &Gpu, args: &Args) -> Result<Value> {
    let is_software = support::is_software(gpu);
    let (height, frames) = if is_software { (540, 3) } else { (1080, 21) };
    let (height, frames) = (args.height.unwrap_or(height), args.frames.unwrap_or(frames));
    let size = [height * 16 / 9, height];
    let scenes = Scenes::new(size);
    let mut bench =
        Bench { offscreen: Offscreen::new(gpu)?, frames, is_software, filter: &args.row, rows: Vec::new() };
    let sprites = scenes.upload_sprites(bench.offscreen.assets())?;
    let torus = scenes.upload_torus(bench.offscreen.assets())?;
    let mut flat = Settings::new(size);
    flat.background = Color::TRANSPARENT;
    // A software driver draws tile by tile, and so cannot time passes that share a render pass.
    flat.split_passes = is_software;
    let mut solid = flat;
    solid.view_projection = Some(scenes.torus_camera().to_cols_array_2d());

    println!("{}, {}x{height}: median µs of {frames}", gpu.info().name, size[0]);
    println!("{:40}{:>10}{:>10}{:>8}  against", "row", "ours", "baseline", "ratio");
    let plain = Plain::new(&mut bench.offscreen, flat, &scenes)?;
    bench.scene(Draw::Sprites, &plain, &flat, &sprites, scenes.line_width)?;
    bench.scene(Draw::Torus, &plain, &solid, &torus, scenes.line_width)?;
    drop(plain);
    bench.key_color(&flat, &scenes::list(&sprites, None), scenes.line_width)?;
    bench.cpu(sprites[0][0])?;
    Ok(json!({ "device": gpu.info().name, "size": size, "frames": frames, "rows": bench.rows }))
}

fn main() -> Result<()> {
    let args = Args::parse();
    support::write_report(args.json.as_deref(), &args.device.run(|gpu| compare(gpu, &args))?)
}
