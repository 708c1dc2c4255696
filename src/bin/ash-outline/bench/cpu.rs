//! What large frames cost the CPU: filling the draw list, and preparing and recording it.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result};
use ash_outline::{
    Color, DrawList, Outline,
    scene::{LineMethod, Scene},
    standalone::{Offscreen, Settings},
};
use glam::Mat4;
use serde_json::{Value, json};

use super::crowd::{Crowd, PARTS_EACH};
use crate::{
    input, output,
    timing::{Columns, Spread, time_frames},
};

const DINOSAUR: &[u8] = include_bytes!("../../../../scenes/art/dino.glb");
/// The CPU's work does not depend on it, and a small picture spares a software driver.
const SIZE: [u32; 2] = [640, 360];
const CHARACTERS: u32 = 1000;

/// 200 copies of a model, each at its own time and speed.
pub fn herd(model: Option<&Path>) -> Result<Scene> {
    let folder = tempfile::tempdir()?;
    let built_in = folder.path().join("dino.glb");
    std::fs::write(&built_in, DINOSAUR)?;
    let model = model.unwrap_or(&built_in);

    // How much of the world a picture of the model alone shows, from top to bottom.
    let framing = Mat4::from_cols_array_2d(&Scene::open(model)?.view_projection(0.0));
    let spacing = 2.0 * framing.w_axis.w.abs() / framing.row(1).truncate().length();
    let text = format!(
        "size = {SIZE:?}\n[camera]\n[[character]]\nmodel = {}\noutline = true\n\
         instances = {{ grid = [20, 10], spacing = [{spacing}, {spacing}], time_offsets = 9, speeds = [0.7, 1.3] }}",
        json!(model.to_string_lossy())
    );
    Scene::from_toml(&text, ".").with_context(|| format!("--model {}", model.display()))
}

pub fn measure(offscreen: &mut Offscreen, crowd: &Crowd, mut herd: Scene, frames: u32) -> Result<Vec<Value>> {
    output::print(format_args!(
        "\n{:24}{:11}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}",
        "CPU", "method", "pose", "p95", "record", "p95", "both", "p95"
    ))?;
    let mut rows = Vec::new();
    let moving = format!("{} moving parts", CHARACTERS * PARTS_EACH);
    for (method, line) in [("stencil", Outline::stencil as fn(_, _) -> _), ("distance", Outline::distance)] {
        rows.push(row(offscreen, [&moving, method], frames, |list, frame| {
            crowd.pose(list, SIZE, CHARACTERS, Some(line(2.0, Color::WHITE)), frame);
            Ok(Settings::new(SIZE))
        })?);
    }
    let mut stage = herd.upload(offscreen.assets())?;
    // Stencil lines cost the CPU the same, but draw each mesh 18 times, which takes a software driver minutes.
    herd.override_outlines(Some(LineMethod::Distance), Some(2.0), None)?;
    rows.push(row(offscreen, ["200 animated models", "distance"], frames, |list, frame| {
        let seconds = frame as f32 / 60.0;
        stage.pose(&herd, seconds, list)?;
        Ok(input::settings(&herd, seconds))
    })?);
    Ok(rows)
}

/// Prints the row, and gives its JSON.
fn row(
    offscreen: &mut Offscreen,
    [scene, method]: [&str; 2],
    frames: u32,
    mut pose: impl FnMut(&mut DrawList, u32) -> Result<Settings>,
) -> Result<Value> {
    let (mut list, mut posing) = (DrawList::new(), Vec::new());
    let costs = time_frames(offscreen, frames, |offscreen, frame| {
        // A software driver would otherwise draw the last frame on the cores that are being timed.
        offscreen.gpu().wait_idle()?;
        let started = Instant::now();
        let settings = pose(&mut list, frame)?;
        posing.push(started.elapsed().as_secs_f64() * 1e6);
        Ok(offscreen.draw(&settings, &list)?)
    })?;
    let pairs = || posing.iter().rev().zip(costs.iter().rev().map(|cost| cost.record_us));
    let pose = Spread::of(pairs().map(|(pose, _)| *pose));
    let record = Spread::of(pairs().map(|(_, record)| record));
    let both = Spread::of(pairs().map(|(pose, record)| pose + record));
    output::print(format_args!(
        "{scene:24}{method:11}{}{}{}",
        Columns(pose),
        Columns(record),
        Columns(both)
    ))?;

    let mut row = json!({ "scene": scene, "method": method, "parts": list.parts().len() });
    for (name, spread) in [("pose", pose), ("record", record), ("both", both)] {
        [row[format!("{name}_us")], row[format!("{name}_p95_us")]] = Spread::to_json(spread);
    }
    Ok(row)
}
