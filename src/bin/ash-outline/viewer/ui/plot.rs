//! GPU time by pass: a bar for each frame, and the medians.

use ash_outline::Pass;
use egui::{Align2, Color32, Mesh, Rect, Response, Sense, TextStyle, Ui, ecolor::Hsva, pos2, vec2};

use super::{theme, widgets};
use crate::{
    timing::{FrameCost, Spread},
    viewer::state::{Mode, State},
};

const BAR_WIDTH: f32 = 3.0;
const PLOT_HEIGHT: f32 = 60.0;
const LEGEND_ROW: f32 = 17.0;
/// The margins, the heading and the plot.
const FIXED_HEIGHT: f32 = PLOT_HEIGHT + 56.0;
const COLUMN: f32 = 66.0;

/// Neighbouring passes are a golden angle apart in hue.
fn color(pass: Pass) -> Color32 {
    Hsva::new((pass as u32 as f32 * 0.382).fract(), 0.75, 0.8, 1.0).into()
}

pub fn time(spread: Option<Spread>) -> String {
    match spread.map(|spread| spread.median) {
        Some(us) if us < 1000.0 => format!("{us:.0} µs"),
        Some(us) if us < 100_000.0 => format!("{:.1} ms", us / 1000.0),
        Some(us) => format!("{:.0} ms", us / 1000.0),
        None => "-".into(),
    }
}

/// A pass in its colour, with figures in columns at the right.
pub fn table_row(
    ui: &mut Ui,
    height: f32,
    pass: Option<Pass>,
    figures: &[String],
    is_chosen: Option<bool>,
) -> Response {
    let sense = if is_chosen.is_some() { Sense::click() } else { Sense::hover() };
    let (mut rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
    let painter = ui.painter();
    if let Some(is_chosen) = is_chosen {
        if is_chosen || response.hovered() {
            painter.rect_filled(rect, theme::RADIUS, if is_chosen { theme::RAISED } else { theme::CONTROL });
        }
        rect = rect.shrink2(vec2(8.0, 0.0));
    }
    if let Some(pass) = pass {
        painter.circle_filled(rect.left_center() + vec2(4.0, 0.0), 4.0, color(pass));
    }
    let (name, font) = (pass.map_or("all passes", Pass::name), TextStyle::Small.resolve(ui.style()));
    let ink = if is_chosen == Some(true) { theme::ACCENT } else { theme::TEXT };
    painter.text(rect.left_center() + vec2(15.0, 0.0), Align2::LEFT_CENTER, name, font, ink);
    for (column, figure) in figures.iter().rev().enumerate() {
        let (at, font) = (
            rect.right_center() - vec2(COLUMN * column as f32, 0.0),
            TextStyle::Monospace.resolve(ui.style()),
        );
        painter.text(
            at,
            Align2::RIGHT_CENTER,
            figure,
            font,
            if pass.is_some() { theme::QUIET } else { theme::TEXT },
        );
    }
    response
}

/// The newest frame's passes. The frame debugger lists them itself.
fn legend_passes(state: &State) -> Vec<Pass> {
    let newest = state.history.frames().next_back().filter(|_| state.mode != Mode::Passes);
    let mut passes: Vec<_> =
        newest.iter().flat_map(|frame| &frame.passes).map(|timing| timing.pass).collect();
    passes.sort();
    passes.dedup();
    passes
}

pub fn height(state: &State) -> f32 {
    FIXED_HEIGHT + LEGEND_ROW * (legend_passes(state).len() + 1) as f32
}

fn bars(ui: &mut Ui, state: &State) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PLOT_HEIGHT), Sense::hover());
    ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);
    let inner = rect.shrink(3.0);
    let frames = state.history.frames().rev().take((inner.width() / BAR_WIDTH) as usize);
    let total = |frame: &FrameCost| frame.passes.iter().map(|timing| timing.gpu_us).sum::<Option<f64>>();
    let Some(spread) = Spread::of(frames.clone().filter_map(total)) else { return };
    // One slow frame, such as the first, is cut off and does not flatten the others.
    let tallest = (spread.p95.min(spread.median * 3.0) * 1.2).max(1.0);
    let mut mesh = Mesh::default();
    for (age, frame) in frames.enumerate() {
        let (right, mut bottom) = (inner.right() - age as f32 * BAR_WIDTH, inner.bottom());
        for timing in &frame.passes {
            let top =
                (bottom - (timing.gpu_us.unwrap_or(0.0) / tallest) as f32 * inner.height()).max(inner.top());
            mesh.add_colored_rect(
                Rect::from_min_max(pos2(right - BAR_WIDTH + 1.0, top), pos2(right, bottom)),
                color(timing.pass),
            );
            bottom = top;
        }
    }
    ui.painter().add(mesh);
}

pub fn show(ui: &mut Ui, state: &State) {
    widgets::heading(ui, "GPU time", |ui| {
        ui.add(egui::Label::new(egui::RichText::new(&state.device).small().weak()).truncate());
    });
    bars(ui, state);
    let views = if state.mode == Mode::Split { 2 } else { 1 };
    let summaries: Vec<_> = (0..views).map(|view| state.history.summary(view)).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    let totals = summaries.iter().map(|summary| time(summary.gpu_us.filter(|_| !summary.passes.is_empty())));
    table_row(ui, LEGEND_ROW, None, &totals.collect::<Vec<_>>(), None);
    for pass in legend_passes(state) {
        let rows = summaries.iter().map(|summary| summary.passes.iter().find(|row| row.pass == pass));
        let times: Vec<_> = rows.map(|row| time(row.and_then(|row| row.gpu_us))).collect();
        table_row(ui, LEGEND_ROW, Some(pass), &times, None);
    }
}
