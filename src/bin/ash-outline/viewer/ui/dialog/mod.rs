//! The questions that the viewer asks. Enter confirms each, and Escape cancels it.

mod browser;
mod file;

use egui::{Align, Event, Id, Key, Layout, Modal, Ui};

pub use self::file::FileDialog;
use super::widgets;
use crate::viewer::state::{Leave, Request, State};

const WIDTH: f32 = 440.0;
const MARGIN: i8 = 18;

pub enum Dialog {
    File(FileDialog),
    /// Before a request that would overwrite the file chosen there.
    Replace(FileDialog, Request),
    Unsaved(Leave),
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    Discard,
    Cancel,
}

/// A held key does not count, or it would answer the next question too.
fn is_struck(ui: &Ui, wanted: Key) -> bool {
    let is_stroke = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    ui.input(|input| input.events.iter().any(is_stroke))
}

/// The row of buttons that ends a dialog.
fn answer(ui: &mut Ui, yes: &str, offers_discard: bool) -> Option<Answer> {
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let confirmed = widgets::primary(ui, yes).clicked();
        // Enter clicks the button that has the focus, so those come first.
        if ui.button("Cancel").clicked() {
            Some(Answer::Cancel)
        } else if offers_discard && (ui.button("Discard (D)").clicked() || is_struck(ui, Key::D)) {
            Some(Answer::Discard)
        } else {
            (confirmed || is_struck(ui, Key::Enter)).then_some(Answer::Yes)
        }
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
}

fn question(ui: &mut Ui, title: &str, text: &str) {
    widgets::heading(ui, title, |_| ());
    ui.label(text);
}

impl Dialog {
    fn contents(&mut self, ui: &mut Ui, state: &State) -> Option<Answer> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 4.0 * f32::from(MARGIN)).max(0.0));
        match self {
            Self::File(file) => file.contents(ui),
            Self::Replace(file, _) => {
                question(ui, "Replace the file?", &format!("{} is there already.", file.path().display()));
                answer(ui, "Replace", false)
            }
            Self::Unsaved(_) => {
                question(
                    ui,
                    "Save the edits?",
                    &format!("{} has edits that are not saved.", state.document.name()),
                );
                answer(ui, "Save…", true)
            }
        }
    }

    /// The dialog that comes next.
    fn answered(self, answer: Answer, state: &mut State) -> Option<Self> {
        let request = match (self, answer) {
            (Self::Replace(file, _), Answer::Cancel) => return Some(Self::File(file)),
            (_, Answer::Cancel) => return None,
            (Self::Unsaved(leave), Answer::Yes) => {
                return Some(Self::File(FileDialog::save(state, Some(leave))));
            }
            (Self::Unsaved(leave), Answer::Discard) => Request::LeaveAnyway(leave),
            (Self::Replace(_, request), _) => request,
            (Self::File(file), _) if file.replaces() => {
                let request = file.request();
                return Some(Self::Replace(file, request));
            }
            (Self::File(file), _) => file.request(),
        };
        state.requests.push(request);
        None
    }
}

pub fn show(ui: &Ui, state: &mut State) {
    let Some(mut dialog) = state.dialog.take() else { return };
    let frame = egui::Frame::popup(ui.style()).inner_margin(MARGIN).corner_radius(10);
    // A modal is centred by its last size, so each kind has its own.
    let id = Id::new(std::mem::discriminant(&dialog));
    let modal = Modal::new(id).frame(frame).show(ui.ctx(), |ui| dialog.contents(ui, state));
    state.dialog = match modal.inner.or(modal.should_close().then_some(Answer::Cancel)) {
        Some(answer) => {
            ui.ctx().request_repaint();
            dialog.answered(answer, state)
        }
        None => Some(dialog),
    };
}
