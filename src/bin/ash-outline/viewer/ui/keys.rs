//! The keyboard.

use ash_outline::scene::Scene;
use egui::{Event, Grid, Key, Modifiers, RichText, Ui};

use super::{debugger, lines};
use crate::viewer::{
    camera::Camera,
    state::{Dialog, Leave, Mode, Request, State},
};

const STEP_SECONDS: f32 = 1.0 / 30.0;

const HELP: &[(&str, &str)] = &[
    ("Drag", "pan, or orbit in 3D"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("F", "the scene's own view"),
    ("Click, Esc", "select a character, or none"),
    ("Space", "play or pause"),
    ("Left, Right, Home", "step, rewind"),
    ("1, 2, 3, 0", "distance, stencil, key colour, none"),
    ("-, +", "thinner, wider"),
    ("S, P, M", "split view, passes, magnifier"),
    ("Up, Down", "the pass before or after"),
    ("Page Up, Page Down", "built-in scenes"),
    ("T, C", "trace, RenderDoc capture"),
    ("H", "hide the panels"),
    ("Ctrl+Z, Y", "undo, redo"),
    ("Ctrl+O, S, E, Q", "open, save, export, quit"),
];

pub fn help(ui: &mut Ui) {
    Grid::new("keys").spacing([18.0, 0.0]).show(ui, |ui| {
        for (keys, meaning) in HELP {
            ui.label(*keys);
            ui.label(RichText::new(*meaning).weak());
            ui.end_row();
        }
    });
}

/// Takes our keys out of the input, so that a focused button does not get them too.
pub fn handle(ui: &Ui, state: &mut State) {
    if ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    ui.input_mut(|input| {
        input.events.retain(|event| match event {
            _ if state.dialog.is_some() => true,
            Event::Key { key, pressed: true, modifiers, .. } if !modifiers.alt => {
                let is_ours = press(state, *key, *modifiers);
                state.document.edits.settle();
                !is_ours
            }
            _ => true,
        });
    });
}

fn next_scene(state: &mut State, step: isize) {
    let names: Vec<_> = Scene::builtin_names().map(|(name, _)| name).collect();
    let current = names.iter().position(|name| state.document.input.as_os_str() == *name);
    let next =
        current.map_or(0, |current| (current as isize + step).rem_euclid(names.len() as isize) as usize);
    state.requests.push(Request::open(names[next].into()));
}

/// Whether the key is ours.
fn press(state: &mut State, key: Key, modifiers: Modifiers) -> bool {
    let toggled = |mode| if state.mode == mode { Mode::Scene } else { mode };
    match (key, modifiers.command) {
        (Key::O, true) => state.dialog = Some(Dialog::Open),
        (Key::S, true) => state.dialog = Some(Dialog::Save { then: None }),
        (Key::E, true) => state.dialog = Some(Dialog::Export),
        (Key::Z, true) => state.step_edits(if modifiers.shift { 1 } else { -1 }),
        (Key::Y, true) => state.step_edits(1),
        (Key::Q, true) => state.requests.push(Request::Leave(Leave::Quit)),
        (_, true) => return false,
        (Key::Space, _) => state.playing = !state.playing,
        (Key::ArrowLeft, _) => (state.seconds, state.playing) = (state.seconds - STEP_SECONDS, false),
        (Key::ArrowRight, _) => (state.seconds, state.playing) = (state.seconds + STEP_SECONDS, false),
        (Key::Home, _) => state.seconds = 0.0,
        (Key::F, _) => state.camera = Camera::default(),
        (Key::Escape, _) => state.selected = None,
        (Key::Num1, _) => lines::set_method(state, lines::METHODS[0].0),
        (Key::Num2, _) => lines::set_method(state, lines::METHODS[1].0),
        (Key::Num3, _) => lines::set_method(state, lines::METHODS[2].0),
        (Key::Num0, _) => lines::set_method(state, lines::METHODS[3].0),
        (Key::Minus, _) => lines::widen(state, -1.0),
        (Key::Plus | Key::Equals, _) => lines::widen(state, 1.0),
        (Key::S, _) => state.set_mode(toggled(Mode::Split)),
        (Key::P, _) => state.set_mode(toggled(Mode::Passes)),
        (Key::M, _) => state.magnifies = !state.magnifies,
        (Key::ArrowUp, _) => debugger::step(state, -1),
        (Key::ArrowDown, _) => debugger::step(state, 1),
        (Key::PageUp, _) => next_scene(state, -1),
        (Key::PageDown, _) => next_scene(state, 1),
        (Key::T, _) => state.requests.push(Request::Trace),
        (Key::C, _) => state.requests.push(Request::Capture),
        (Key::H, _) => state.shows_panels = !state.shows_panels,
        _ => return false,
    }
    true
}
