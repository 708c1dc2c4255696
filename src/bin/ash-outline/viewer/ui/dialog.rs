//! The questions that the viewer asks. Enter confirms each, and Escape cancels it.

use std::{
    mem::discriminant,
    path::{Path, PathBuf},
};

use egui::{Align, Align2, Event, Id, Key, Layout, Modal, Modifiers, Ui, Vec2, vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::widgets;
use crate::{
    output::{has_extension, identity, unused_name},
    viewer::state::{Dialog, Leave, Request, State},
};

#[rustfmt::skip]
const OPENED: &[&str] = &[
    "toml", "gltf", "glb", "vrm", "png", "apng", "jpg", "jpeg", "webp", "gif", "tga", "bmp", "ase", "aseprite", "glsl",
];
const QUESTION_WIDTH: f32 = 440.0;
const MARGIN: i8 = 18;

#[derive(Default)]
pub struct Dialogs {
    /// While a file is asked for.
    files: Option<FileDialog>,
    /// Whether to save the view's camera. `None` where there is none, or it has not been moved.
    camera: Option<bool>,
}

impl Dialogs {
    pub fn show(&mut self, ui: &Ui, state: &mut State) {
        let Some(dialog) = state.dialog.clone() else { return };
        let kind = discriminant(&dialog);
        // A held key would answer the next question too.
        let is_held =
            |event: &Event| matches!(event, Event::Key { key: Key::Enter | Key::D, repeat: true, .. });
        ui.input_mut(|input| input.events.retain(|event| !is_held(event)));
        let is_cancelled = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        match dialog {
            _ if is_cancelled => state.dialog = None,
            Dialog::Unsaved(leave) => {
                let text = format!("{} has edits that are not saved.", state.document.name());
                if confirm(ui, state, ["Save the edits?", &text, "Save…"], Some(&leave)) {
                    state.dialog = Some(Dialog::Save { then: Some(leave) });
                }
            }
            Dialog::Replace(path, request) => {
                let text = format!("{} is there already.", path.display());
                if confirm(ui, state, ["Replace the file?", &text, "Replace"], None) {
                    state.requests.push(request);
                }
            }
            Dialog::Open => {
                self.ask_for_file(
                    ui,
                    state,
                    "Open a scene, a model, an image or a line function",
                    None,
                    Request::open,
                );
            }
            Dialog::Save { then } => {
                if self.files.is_none() {
                    self.camera = offer_camera(state);
                }
                let with_camera = self.camera == Some(true);
                let save = |path| Request::Save { path, with_camera, then };
                self.ask_for_file(ui, state, "Save the scene", Some("toml"), save);
            }
            Dialog::Export => {
                self.ask_for_file(ui, state, "Export the picture", Some("png"), Request::Export)
            }
        }
        if !matches!(state.dialog, Some(Dialog::Open | Dialog::Save { .. } | Dialog::Export)) {
            *self = Self::default();
        }
        if state.dialog.as_ref().map(discriminant) != Some(kind) {
            ui.ctx().request_repaint();
        }
    }

    /// `ending` is that of a file to write.
    fn ask_for_file(
        &mut self,
        ui: &Ui,
        state: &mut State,
        title: &str,
        ending: Option<&str>,
        request: impl FnOnce(PathBuf) -> Request,
    ) {
        let files = self.files.get_or_insert_with(|| file_dialog(state, title, ending));
        match &mut self.camera {
            Some(camera) => files.update_with_right_panel_ui(ui.ctx(), &mut |ui, _| {
                ui.checkbox(camera, "Put the camera where the view is now");
            }),
            None => files.update(ui.ctx()),
        };
        state.dialog.take_if(|_| *files.state() != DialogState::Open);
        let Some(picked) = files.take_picked() else { return };
        let picked = picked.strip_prefix(identity(Path::new("."))).unwrap_or(&picked);
        let path = match ending {
            Some(ending) if picked.extension().is_none() => picked.with_extension(ending),
            // Typing leaves the ending on offer, so a whole name has it twice.
            Some(ending) if has_extension(&picked.with_extension(""), ending) => picked.with_extension(""),
            _ => picked.into(),
        };
        // The file dialog has asked only about the name as it was typed.
        match path != picked && path.exists() {
            true => state.dialog = Some(Dialog::Replace(path.clone(), request(path))),
            false => state.requests.push(request(path)),
        }
    }
}

/// Starts beside the scene. A file to write is offered a name that is not taken.
fn file_dialog(state: &State, title: &str, ending: Option<&str>) -> FileDialog {
    let folder = identity(&state.document.input.with_file_name("."));
    let mut files = FileDialog::new().title(title).initial_directory(folder.clone());
    files = files.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_size(vec2(640.0, 340.0));
    if let Some(ending) = ending {
        let name = unused_name(&folder, &state.document.stem(), ending);
        files = files.default_file_name(&name.file_name().unwrap_or_default().to_string_lossy());
        files.save_file();
    } else {
        let can_open = Filter::new(|path: &Path| OPENED.iter().any(|it| has_extension(path, it)));
        files = files.add_file_filter("Scenes and art", can_open).default_file_filter("Scenes and art");
        files.pick_file();
    }
    files
}

/// A camera that the scene moves would lose its motion, so that takes a tick.
fn offer_camera(state: &State) -> Option<bool> {
    let scene = state.document.scene();
    let at = |step: u8| scene.view_projection(scene.duration() * f32::from(step) / 7.5);
    (scene.is_3d() && state.camera.is_moved()).then(|| (1..8).all(|step| at(step) == at(0)))
}

/// Any answer ends the dialog. With `discard`, one of them leaves the edits behind.
fn confirm(ui: &Ui, state: &mut State, [title, text, yes]: [&str; 3], discard: Option<&Leave>) -> bool {
    let frame = egui::Frame::popup(ui.style()).inner_margin(MARGIN).corner_radius(10);
    let modal = Modal::new(Id::new(title)).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(QUESTION_WIDTH.min(ui.ctx().content_rect().width() - 4.0 * f32::from(MARGIN)).max(0.0));
        widgets::heading(ui, title, |_| ());
        ui.label(text);
        ui.add_space(8.0);
        let is_struck = |ui: &Ui, key| ui.input(|input| input.key_pressed(key));
        let buttons = |ui: &mut Ui| {
            let confirmed = widgets::primary(ui, yes).clicked();
            // Enter clicks the button that has the focus, so those come first.
            if ui.button("Cancel").clicked() {
                Some(false)
            } else if let Some(leave) =
                discard.filter(|_| ui.button("Discard (D)").clicked() || is_struck(ui, Key::D))
            {
                state.requests.push(Request::LeaveAnyway(leave.clone()));
                Some(false)
            } else {
                (confirmed || is_struck(ui, Key::Enter)).then_some(true)
            }
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    });
    state.dialog.take_if(|_| modal.inner.is_some() || modal.should_close());
    modal.inner == Some(true)
}
