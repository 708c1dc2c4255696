//! Asks for a file to open or to save.

use std::path::{Path, PathBuf};

use egui::{Align, Id, Key, Layout, Modal, RichText, TextEdit, Ui};

use super::{theme, widgets};
use crate::viewer::{
    document::Document,
    state::{Request, State},
    unused_name,
};

pub struct Dialog {
    saves: bool,
    name: String,
}

impl Dialog {
    pub fn open() -> Self {
        Self { saves: false, name: String::new() }
    }

    /// Offers a name that is not taken, beside the scene.
    pub fn save(document: &Document) -> Self {
        let name = unused_name(document.input.parent().unwrap_or(Path::new("")), &document.stem(), "toml");
        Self { saves: true, name: name.display().to_string() }
    }

    /// A path that was pasted from a shell or a file manager may come in quotes.
    fn path(&self) -> PathBuf {
        let path = PathBuf::from(self.name.trim().trim_matches(['"', '\'']));
        match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path,
        }
    }

    /// Whether it was confirmed or cancelled, once it is either.
    fn contents(&mut self, ui: &mut Ui) -> Option<bool> {
        ui.set_width(440.0);
        widgets::heading(ui, if self.saves { "Save the scene" } else { "Open" }, |_| ());
        let field =
            TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).margin(6).return_key(None);
        let field = ui.add(field);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let replaces = self.saves && self.path().exists();
        match (self.saves, replaces) {
            (_, true) => drop(
                ui.label(
                    RichText::new("That file exists. Replace it, or choose another name.")
                        .small()
                        .color(theme::ACCENT),
                ),
            ),
            (true, _) => widgets::hint(ui, "A .toml file. The scene's own text and comments are kept."),
            _ => widgets::hint(ui, "The path of a scene file, a glTF model, an image or a line function."),
        }
        ui.add_space(8.0);
        // Enter never replaces a file: that takes the button.
        let entered = field.has_focus() && !replaces && ui.input(|input| input.key_pressed(Key::Enter));
        let label = if replaces {
            "Replace"
        } else if self.saves {
            "Save"
        } else {
            "Open"
        };
        let buttons = |ui: &mut Ui| {
            let confirmed =
                (widgets::primary(ui, label).clicked() || entered) && !self.name.trim().is_empty();
            (ui.button("Cancel").clicked() || confirmed).then_some(confirmed)
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    }
}

pub fn show(ui: &Ui, state: &mut State) {
    let Some(dialog) = &mut state.dialog else { return };
    let frame = egui::Frame::popup(ui.style()).inner_margin(18).corner_radius(10);
    let modal = Modal::new(Id::new("file")).frame(frame).show(ui.ctx(), |ui| dialog.contents(ui));
    if modal.inner == Some(true) {
        state.requests.push(if dialog.saves {
            Request::Save(dialog.path())
        } else {
            Request::Open(dialog.path())
        });
    }
    if modal.inner.is_some() || modal.should_close() {
        state.dialog = None;
    }
}
