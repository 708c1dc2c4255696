//! Asks for a file to open, to save the scene in, or to export the picture to.

use std::path::{Path, PathBuf};

use ash_outline::scene::Scene;
use egui::{Key, Modifiers, TextEdit, Ui, text::CCursorRange};

use super::{Answer, answer, browser::Browser};
use crate::viewer::{
    state::{Leave, Request, State},
    ui::{theme::ROW, widgets},
    unused_name,
};

#[rustfmt::skip]
const OPENED: &[&str] = &[
    "toml", "gltf", "glb", "vrm", "png", "apng", "jpg", "jpeg", "webp", "gif", "tga", "bmp", "ase", "aseprite", "glsl",
];
/// The window's height that the list leaves for the rest.
const BESIDE_LIST: f32 = 260.0;
const MOST_ROWS: f32 = 12.0;

enum Purpose {
    Open,
    Save {
        /// `None` where there is no camera, or it has not been moved.
        camera: Option<bool>,
        then: Option<Leave>,
    },
    Export,
}

pub struct FileDialog {
    purpose: Purpose,
    browser: Browser,
    name: String,
}

impl FileDialog {
    /// Starts beside the scene. A file to write is offered a name that is not taken.
    fn new(state: &State, purpose: Purpose, endings: &'static [&'static str]) -> Self {
        let folder = state.document.input.parent().unwrap_or(Path::new(""));
        let name = match purpose {
            Purpose::Open => PathBuf::new(),
            _ => unused_name(folder, &state.document.stem(), endings[0]),
        };
        let name = name.file_name().unwrap_or_default().display().to_string();
        Self { purpose, browser: Browser::new(folder.into(), endings), name }
    }

    pub fn open(state: &State) -> Self {
        Self::new(state, Purpose::Open, OPENED)
    }

    pub fn save(state: &State, then: Option<Leave>) -> Self {
        let scene = state.document.scene();
        // A camera that the scene moves would lose its motion, so that takes a tick.
        let is_still = (1..8).all(|step| {
            scene.view_projection(scene.duration() * step as f32 / 7.5) == scene.view_projection(0.0)
        });
        let camera = (scene.is_3d() && state.camera.is_moved()).then_some(is_still);
        Self::new(state, Purpose::Save { camera, then }, &["toml"])
    }

    pub fn export(state: &State) -> Self {
        Self::new(state, Purpose::Export, &["png"])
    }

    pub fn path(&self) -> PathBuf {
        let (path, typed) = (self.browser.path_of(&self.name), self.name.trim());
        match self.purpose {
            _ if path.is_dir() || path.extension().is_some() => path,
            Purpose::Open if !path.exists() && Scene::builtin_names().any(|(it, _)| it == typed) => {
                typed.into()
            }
            Purpose::Open => path,
            Purpose::Save { .. } => path.with_extension("toml"),
            Purpose::Export => path.with_extension("png"),
        }
    }

    pub fn replaces(&self) -> bool {
        !matches!(self.purpose, Purpose::Open) && self.path().exists()
    }

    pub fn request(&self) -> Request {
        let path = self.path();
        match &self.purpose {
            Purpose::Open => Request::open(path),
            Purpose::Save { camera, then } => {
                Request::Save { path, with_camera: *camera == Some(true), then: then.clone() }
            }
            Purpose::Export => Request::Export(path),
        }
    }

    pub(super) fn contents(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (title, verb, hint) = match self.purpose {
            Purpose::Open => ("Open", "Open", "A scene file, a model, an image or a line function."),
            Purpose::Save { .. } => {
                ("Save the scene", "Save", "A .toml file. Its own text and comments are kept.")
            }
            Purpose::Export => {
                ("Export the picture", "Export", "A .png file of this view, with its transparency.")
            }
        };
        widgets::heading(ui, title, |_| ());
        for (key, rows) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1)] {
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) {
                self.name = self.browser.step(&self.name, rows).unwrap_or(self.name.clone());
            }
        }
        let height = (ui.ctx().content_rect().height() - BESIDE_LIST).clamp(2.0 * ROW, MOST_ROWS * ROW);
        let choice = self.browser.show(ui, height, &self.name);
        let is_chosen = choice.as_ref().is_some_and(|choice| choice.is_final);
        self.name = choice.map_or(self.name.clone(), |choice| choice.name);

        let field =
            TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).margin(6).return_key(None);
        let mut field = field.show(ui);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.response.request_focus();
            // Typing then takes the place of the name on offer.
            field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), field.response.id);
        }
        widgets::hint(ui, hint);
        if let Purpose::Save { camera: Some(with_camera), .. } = &mut self.purpose {
            ui.checkbox(with_camera, "Put the camera where the view is now");
        }
        let answer = answer(ui, verb, false).or(is_chosen.then_some(Answer::Yes));
        if answer != Some(Answer::Yes) {
            return answer;
        }
        if self.name.trim().is_empty() {
            return None;
        }
        if self.path().is_dir() {
            self.browser.enter(&self.path());
            self.name.clear();
            ui.ctx().request_repaint();
            return None;
        }
        answer
    }
}
