//! What each method costs the GPU, by resolution, number of characters and width.

use anyhow::Result;
use ash_outline::{
    Color, DrawList, KeyColor, Outline, Pass, PassTiming,
    standalone::{Offscreen, Settings},
};
use serde_json::{Value, json};

use super::crowd::{Crowd, PARTS_EACH};
use crate::{
    output,
    timing::{Columns, FrameCost, Spread, Summary, time_frames},
};

/// Each is also the start of its passes' names.
const METHODS: [&str; 3] = ["stencil", "key-color", "distance"];

pub struct Grid<'a> {
    pub sizes: &'a [[u32; 2]],
    pub characters: &'a [u32],
    pub widths: &'a [f32],
}

#[derive(Clone, Copy)]
struct Row {
    size: [u32; 2],
    characters: u32,
    method: &'static str,
    width: f32,
}

pub fn measure(offscreen: &mut Offscreen, crowd: &Crowd, grid: &Grid, frames: u32) -> Result<Vec<Value>> {
    output::print(format_args!(
        "\n{:>11}{:>12}{:>7}  {:11}{:>12}{:>12}{:>12}{:>12}  its passes: median, and draws",
        "size", "characters", "width", "method", "line", "p95", "frame", "p95"
    ))?;
    let mut report = Vec::new();
    for &size in grid.sizes {
        for &characters in grid.characters {
            let bare = Row { size, characters, method: "none", width: 0.0 };
            let lined =
                grid.widths.iter().flat_map(|&width| METHODS.map(|method| Row { method, width, ..bare }));
            for row in [bare].into_iter().chain(lined) {
                let costs = row.time(offscreen, crowd, frames)?;
                report.push(row.report(offscreen, &costs)?);
            }
        }
    }
    Ok(report)
}

impl Row {
    fn time(self, offscreen: &mut Offscreen, crowd: &Crowd, frames: u32) -> Result<Vec<FrameCost>> {
        let (mut settings, mut list) = (Settings::new(self.size), DrawList::new());
        let mut outline = None;
        match self.method {
            "stencil" => outline = Some(Outline::stencil(self.width, Color::WHITE)),
            "distance" => outline = Some(Outline::distance(self.width, Color::WHITE)),
            "key-color" => {
                settings.key_color.insert(KeyColor::new(Some(Color::BLACK), Color::WHITE)).size = self.width
            }
            _ => {}
        }
        time_frames(offscreen, frames, |offscreen, frame| {
            crowd.pose(&mut list, self.size, self.characters, outline, frame);
            Ok(offscreen.draw(&settings, &list)?)
        })
    }

    fn owns(self, pass: Pass) -> bool {
        pass.name().starts_with(self.method)
    }

    /// Prints the row, and gives its JSON.
    fn report(self, offscreen: &mut Offscreen, costs: &[FrameCost]) -> Result<Value> {
        let Self { size: [across, down], characters, method, width } = self;
        let own_time = |cost: &FrameCost| {
            let own = cost.passes.iter().filter(|timing| self.owns(timing.pass));
            own.map(|timing: &PassTiming| timing.gpu_us).try_fold(0.0, |sum, time| Some(sum + time?))
        };
        let (line, summary) = (Spread::of(costs.iter().filter_map(own_time)), Summary::of(costs));
        let steps = summary.passes.iter().filter(|step| self.owns(step.pass)).filter_map(|step| {
            let name = step.pass.name();
            let short = name.strip_prefix(method)?.strip_prefix('-').unwrap_or(name);
            Some(format!("  {short} {:.1} ({})", step.gpu_us?.median, step.draws))
        });
        output::print(format_args!(
            "{:>11}{characters:>12}{width:>7}  {method:11}{}{}{}",
            format!("{across}x{down}"),
            Columns(line),
            Columns(summary.gpu_us),
            steps.collect::<String>()
        ))?;

        let memory = offscreen.memory();
        let mut row = summary.to_json(&offscreen.gpu().info().name, self.size, &memory);
        row["method"] = json!(method);
        row["width"] = json!(width);
        row["characters"] = json!(characters);
        row["parts"] = json!(characters * PARTS_EACH);
        [row["line_us"], row["line_p95_us"]] = Spread::to_json(line);
        Ok(row)
    }
}
