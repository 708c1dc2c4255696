//! The frame debugger: the passes, and the attachments after one of them.

use std::sync::LazyLock;

use ash_outline::{
    Color, Pass,
    standalone::{Screenshot, Snapshot},
};
use egui::{
    Align2, Color32, ColorImage, Pos2, Rect, TextStyle, TextureHandle, TextureOptions, Ui, pos2, vec2,
};

use super::{magnifier, plot, theme, widgets};
use crate::{
    timing::PassSummary,
    viewer::state::{Mode, State},
};

const ATTACHMENTS: [&str; 4] = ["Colour", "Depth", "Stencil", "Mask"];
const GUTTER: f32 = 8.0;

/// egui's backend decodes textures by the sRGB curve and encodes by a power of 2.2. This undoes the difference.
static FOR_BACKEND: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| Color::linear([(byte as f32 / 255.0).powf(2.2); 4]).to_srgb8()[0])
});

#[derive(Default)]
pub struct Debugger {
    /// By their place in `ATTACHMENTS`.
    shown: [Option<(Screenshot, TextureHandle)>; 4],
    /// The one attachment that fills the canvas.
    alone: Option<usize>,
}

impl Debugger {
    fn take(&mut self, ui: &Ui, Snapshot { color, depth, stencil, mask, .. }: Snapshot) {
        self.shown = [Some(color), depth, stencil, mask].map(|picture| {
            let picture = picture?;
            let pixels = picture.pixels().iter().map(|&[r, g, b, a]| {
                let [r, g, b] = [r, g, b].map(|byte| FOR_BACKEND[usize::from(byte)]);
                Color32::from_rgba_unmultiplied(r, g, b, a)
            });
            let image = ColorImage::new(picture.size().map(|side| side as usize), pixels.collect());
            Some((picture, ui.ctx().load_texture("attachment", image, TextureOptions::LINEAR)))
        });
    }
}

/// In the order of a frame that stops after each pass. One that does not stop may put the clear off.
fn rows(state: &State) -> Vec<PassSummary> {
    let mut rows = state.history.summary(0).passes;
    rows.sort_by_key(|row| row.pass);
    rows
}

fn passes(state: &State) -> Vec<Pass> {
    rows(state).iter().map(|row| row.pass).collect()
}

/// The chosen pass may be one that this frame leaves out.
fn place(passes: &[Pass], chosen: Pass) -> usize {
    passes.iter().rposition(|pass| *pass <= chosen).unwrap_or(0)
}

pub fn step(state: &mut State, by: isize) {
    let passes = passes(state);
    let next = passes.get(place(&passes, state.pass).saturating_add_signed(by));
    state.pass = *next.filter(|_| state.mode == Mode::Passes).unwrap_or(&state.pass);
}

pub fn panel(ui: &mut Ui, state: &mut State, debugger: &mut Debugger) {
    widgets::heading(ui, "Passes", |ui| widgets::hint(ui, "draws and GPU time"));
    let choices =
        [None, Some(0), Some(1), Some(2), Some(3)].map(|it| (it, it.map_or("All", |it| ATTACHMENTS[it])));
    widgets::choice(ui, &mut debugger.alone, &choices);
    ui.add_space(4.0);
    let chosen = place(&passes(state), state.pass);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, row) in rows(state).iter().enumerate() {
        let figures = [row.draws.to_string(), plot::time(row.gpu_us)];
        if plot::table_row(ui, 26.0, Some(row.pass), &figures, Some(index == chosen)).clicked() {
            state.pass = row.pass;
        }
    }
    ui.add_space(8.0);
    widgets::hint(
        ui,
        "The pictures show each attachment as that pass leaves it. Depth runs from white (near) to grey, and each stencil value and each line in the mask has a colour.",
    );
}

/// Covers the canvas.
pub fn attachments(ui: &Ui, state: &mut State, debugger: &mut Debugger, pointer: Option<Pos2>) {
    if let Some(snapshot) = state.snapshot.take() {
        debugger.take(ui, snapshot);
    }
    let canvas = state.canvas.rect;
    ui.painter().rect_filled(canvas, 0, theme::WELL);
    let cell = (canvas.size() - vec2(3.0, 3.0) * GUTTER) / 2.0;
    let mut magnified = None;
    for index in debugger.alone.map_or(0..ATTACHMENTS.len(), |alone| alone..alone + 1) {
        let corner = vec2((index % 2) as f32, (index / 2) as f32) * (cell + vec2(GUTTER, GUTTER));
        let quarter = Rect::from_min_size(canvas.min + corner + vec2(GUTTER, GUTTER), cell);
        let rect = if debugger.alone.is_some() { canvas } else { quarter };
        ui.painter().rect_filled(rect, 0, theme::PANEL);
        if let Some((picture, texture)) = &debugger.shown[index] {
            ui.painter().image(
                texture.id(),
                rect,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
            magnified = pointer
                .filter(|pointer| rect.contains(*pointer))
                .map(|pointer| (picture, rect, pointer))
                .or(magnified);
        } else {
            let font = TextStyle::Body.resolve(ui.style());
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Not in use after this pass",
                font,
                theme::QUIET,
            );
        }
        widgets::chip(ui, rect.min + vec2(GUTTER, GUTTER), Align2::LEFT_TOP, ATTACHMENTS[index], theme::TEXT);
    }
    if let Some((picture, rect, pointer)) = magnified.filter(|_| state.magnifies) {
        magnifier::show(ui, picture, rect, pointer);
    }
}
