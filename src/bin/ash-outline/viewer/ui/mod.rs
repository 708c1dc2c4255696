//! The interface: a bar above the picture, a timeline below it, and a panel beside it.

mod bars;
mod canvas;
mod debugger;
mod dialog;
mod keys;
mod lines;
mod magnifier;
mod plot;
mod stack;
mod styles;
pub mod theme;
mod widgets;

pub use debugger::Debugger;
pub use dialog::Dialog;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::state::{Mode, Request, State};

const TOOLBAR: u32 = 48;
const TIMELINE: u32 = 44;
const SIDE: u32 = 320;

/// The window that leaves this much for the picture, in points.
pub fn window_size([width, height]: [u32; 2]) -> [u32; 2] {
    [width + SIDE, height + TOOLBAR + TIMELINE]
}

pub fn show(ui: &mut Ui, state: &mut State) {
    keys::handle(ui, state);
    if let Some(file) = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
        state.requests.push(Request::Open(file));
    }
    if state.shows_panels {
        panels(ui, state);
    }
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, state));
    dialog::show(ui, state);
}

fn panels(ui: &mut Ui, state: &mut State) {
    let bar = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 0));
    Panel::top("toolbar").exact_size(TOOLBAR as f32).frame(bar).show(ui, |ui| bars::toolbar(ui, state));
    let side =
        Panel::right("side").exact_size(SIDE as f32).resizable(false).frame(Frame::new().fill(theme::PANEL));
    side.show(ui, |ui| {
        let padded = Frame::new().inner_margin(Margin::symmetric(14, 10));
        let timings = Panel::bottom("timings").resizable(false).frame(padded);
        timings.exact_size(plot::height(state, ui.available_height())).show(ui, |ui| plot::show(ui, state));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            padded.show(ui, |ui| match state.mode {
                Mode::Passes => debugger::panel(ui, state),
                Mode::Scene | Mode::Split => lines::panel(ui, state),
            })
        });
    });
    Panel::bottom("timeline").exact_size(TIMELINE as f32).frame(bar).show(ui, |ui| bars::timeline(ui, state));
}
