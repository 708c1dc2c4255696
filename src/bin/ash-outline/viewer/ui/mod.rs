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
use dialog::FileDialog;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::state::{Mode, Request, State};

const TOOLBAR: u32 = 48;
const TIMELINE: u32 = 44;
const SIDE: u32 = 320;
/// In a lower panel the timings follow the controls, and scroll with them.
const ROOM_FOR_TIMINGS: f32 = 540.0;

/// The window that leaves this much for the picture, in points.
pub fn window_size([width, height]: [u32; 2]) -> [u32; 2] {
    [width + SIDE, height + TOOLBAR + TIMELINE]
}

pub fn show(ui: &mut Ui, state: &mut State) {
    keys::handle(ui, state);
    if let Some(file) = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
        state.requests.push(Request::open(file));
    }
    if state.shows_panels {
        panels(ui, state);
    }
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, state));
    dialog::show(ui, state);
    // A whole drag, or all that is typed into a field, is one step to undo.
    if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
        state.document.edits.settle();
    }
}

fn panels(ui: &mut Ui, state: &mut State) {
    let bar = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 0));
    Panel::top("toolbar").exact_size(TOOLBAR as f32).frame(bar).show(ui, |ui| bars::toolbar(ui, state));
    let side =
        Panel::right("side").exact_size(SIDE as f32).resizable(false).frame(Frame::new().fill(theme::PANEL));
    side.show(ui, |ui| side_panel(ui, state));
    Panel::bottom("timeline").exact_size(TIMELINE as f32).frame(bar).show(ui, |ui| bars::timeline(ui, state));
}

fn side_panel(ui: &mut Ui, state: &mut State) {
    let (padded, room) = (Frame::new().inner_margin(Margin::symmetric(14, 10)), ui.available_height());
    let pins_timings = room >= ROOM_FOR_TIMINGS;
    if pins_timings {
        let timings = Panel::bottom("timings").exact_size(plot::height(state).min(0.4 * room));
        timings.resizable(false).frame(padded).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| plot::show(ui, state));
        });
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded.show(ui, |ui| match state.mode {
            Mode::Passes => debugger::panel(ui, state),
            Mode::Scene | Mode::Split => lines::panel(ui, state),
        });
        if !pins_timings {
            ui.separator();
            padded.show(ui, |ui| plot::show(ui, state));
        }
    });
}
