//! The interface: a bar above the picture, a timeline below it, and a panel beside it.

mod bars;
mod canvas;
mod debugger;
mod dialog;
mod keys;
mod lines;
mod list;
mod magnifier;
mod nodes;
mod pieces;
mod plot;
mod stack;
mod styles;
pub mod theme;
mod widgets;

use egui::{Align2, CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use self::{debugger::Debugger, dialog::Dialogs};
use super::{
    camera::Canvas,
    state::{Mode, Request, State},
};

const TOOLBAR: u32 = 48;
const TIMELINE: u32 = 44;
const SIDE: u32 = 320;
/// In a lower panel the timings follow the controls, and scroll with them.
const ROOM_FOR_TIMINGS: f32 = 540.0;

/// The window that leaves this much for the picture, in points.
pub fn window_size([width, height]: [u32; 2]) -> [u32; 2] {
    [width + SIDE, height + TOOLBAR + TIMELINE]
}

/// What the interface alone keeps between frames.
#[derive(Default)]
pub struct Interface {
    debugger: Debugger,
    dialogs: Dialogs,
}

pub fn show(ui: &mut Ui, state: &mut State, Interface { debugger, dialogs }: &mut Interface) {
    keys::handle(ui, state);
    if let Some(file) = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
        state.requests.push(Request::open(file));
    }
    if state.shows_panels {
        panels(ui, state, debugger);
    }
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, state, debugger));
    dialogs.show(ui, state);
    // A whole drag, or all that is typed into a field, is one step to undo.
    if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
        state.document.edits.settle();
    }
}

/// The whole window, until there is a first picture.
pub fn starting(ui: &mut Ui, state: &mut State) {
    state.canvas = Canvas { rect: ui.max_rect(), pixels_per_point: ui.pixels_per_point() };
    ui.painter().rect_filled(state.canvas.rect, 0, theme::PANEL);
    building(ui, state);
}

/// Stays over the last picture while the next is in the making.
pub fn building(ui: &Ui, state: &State) {
    let text =
        if state.is_opening() { "Opening, and building pipelines…" } else { "Building pipelines…" };
    widgets::chip(ui, state.canvas.rect.center(), Align2::CENTER_CENTER, text, theme::ACCENT);
}

fn panels(ui: &mut Ui, state: &mut State, debugger: &mut Debugger) {
    let bar = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 0));
    Panel::top("toolbar").exact_size(TOOLBAR as f32).frame(bar).show(ui, |ui| bars::toolbar(ui, state));
    let side =
        Panel::right("side").exact_size(SIDE as f32).resizable(false).frame(Frame::new().fill(theme::PANEL));
    side.show(ui, |ui| side_panel(ui, state, debugger));
    Panel::bottom("timeline").exact_size(TIMELINE as f32).frame(bar).show(ui, |ui| bars::timeline(ui, state));
}

fn side_panel(ui: &mut Ui, state: &mut State, debugger: &mut Debugger) {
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
            Mode::Passes => debugger::panel(ui, state, debugger),
            Mode::Scene | Mode::Split => lines::panel(ui, state),
        });
        if !pins_timings {
            ui.separator();
            padded.show(ui, |ui| plot::show(ui, state));
        }
    });
}
