//! The toolbar and the timeline.

use ash_outline::scene::Scene;
use egui::{Align, Button, Layout, RichText, Sense, Shape, Slider, Stroke, Ui, vec2};

use super::{keys, list, theme, widgets};
use crate::viewer::{
    camera::Camera,
    state::{Dialog, Mode, Request, State},
};

const BUTTON_HEIGHT: f32 = 28.0;
/// Below this, the tools that the menu has too make way.
const ROOM_FOR_TOOLS: f32 = 900.0;

/// Two overlapping discs in one line.
fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(28.0, 28.0), Sense::hover());
    let discs = [(vec2(-3.5, 3.0), 6.5), (vec2(5.0, -4.0), 4.5)];
    for (growth, color) in [(3.5, theme::ACCENT), (1.5, theme::PANEL), (0.0, theme::TEXT)] {
        for (offset, radius) in discs {
            ui.painter().circle_filled(rect.center() + offset, radius + growth, color);
        }
    }
}

fn undo_buttons(ui: &mut Ui, state: &mut State) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 0.0);
        for (label, tip, by) in [("⟲", "Undo (Ctrl+Z)", -1), ("⟳", "Redo (Ctrl+Y)", 1)] {
            let button = Button::new(label).min_size(vec2(BUTTON_HEIGHT, BUTTON_HEIGHT));
            if ui.add_enabled(state.document.edits.can_step(by), button).on_hover_text(tip).clicked() {
                state.step_edits(by);
            }
        }
    });
}

fn more(ui: &mut Ui, state: &mut State) {
    let item = |ui: &mut Ui, label, key| ui.add(Button::new(label).shortcut_text(key)).clicked();
    if item(ui, "Export the picture…", "Ctrl+E") {
        state.dialog = Some(Dialog::Export);
    }
    state.magnifies ^= item(ui, "Magnifier", "M");
    let tools =
        [("Trace for Perfetto", "T", Request::Trace), ("Capture for RenderDoc", "C", Request::Capture)];
    for (label, key, request) in tools {
        if item(ui, label, key) {
            state.requests.push(request);
        }
    }
    ui.menu_button("Keys", keys::help);
}

pub fn toolbar(ui: &mut Ui, state: &mut State) {
    ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
    let has_room = ui.available_width() >= ROOM_FOR_TOOLS;
    ui.horizontal_centered(|ui| {
        logo(ui);
        list::drop_down(ui, "scene", 150.0, &state.document.name(), |list| {
            let (names, tips): (Vec<_>, Vec<_>) = Scene::builtin_names().unzip();
            let current = names.iter().position(|name| state.document.input.as_os_str() == *name);
            state
                .requests
                .extend(list.choose(&names, &tips, current).map(|it| Request::open(names[it].into())));
        });
        if ui
            .button("Open…")
            .on_hover_text("A scene, model or image; or drop one on the window (Ctrl+O)")
            .clicked()
        {
            state.dialog = Some(Dialog::Open);
        }
        undo_buttons(ui, state);
        let modes = [(Mode::Scene, "Scene"), (Mode::Split, "Split"), (Mode::Passes, "Passes")];
        if let Some(mode) = widgets::segments(ui, 174.0, Some(state.mode), &modes) {
            state.set_mode(mode);
        }
        if has_room {
            let magnifier = ui.add(Button::new("Magnifier").selected(state.magnifies));
            state.magnifies ^= magnifier.on_hover_text("The pixels under the pointer (M)").clicked();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::primary(ui, "Save…").on_hover_text("The scene with these lines (Ctrl+S)").clicked()
            {
                state.dialog = Some(Dialog::Save { then: None });
            }
            if has_room && ui.button("Export…").on_hover_text("This picture, as a PNG (Ctrl+E)").clicked() {
                state.dialog = Some(Dialog::Export);
            }
            ui.menu_button("More", |ui| more(ui, state));
        });
    });
}

fn play_button(ui: &mut Ui, playing: bool) -> bool {
    let response = ui.add(Button::new("").min_size(vec2(36.0, BUTTON_HEIGHT)));
    let (middle, painter) = (response.rect.center(), ui.painter());
    if playing {
        for x in [-3.0, 3.0] {
            painter.vline(middle.x + x, middle.y - 6.0..=middle.y + 6.0, Stroke::new(3.0, theme::TEXT));
        }
    } else {
        let corners = [vec2(-4.0, -6.5), vec2(7.0, 0.0), vec2(-4.0, 6.5)].map(|corner| middle + corner);
        painter.add(Shape::convex_polygon(corners.into(), theme::TEXT, Stroke::NONE));
    }
    response.on_hover_text("Play or pause (Space)").clicked()
}

fn animations(ui: &mut Ui, state: &mut State) {
    let (names, mut chosen) = (state.document.scene().animation_names(), None);
    if names.len() > 1 {
        let playing = state.document.edits.now.animation.as_deref();
        list::drop_down(ui, "animation", 110.0, playing.unwrap_or("Animation"), |list| {
            let current = names.iter().position(|name| Some(*name) == playing);
            chosen = list.choose(&names, &[], current).map(|index| names[index].to_string());
        });
    }
    if let Some(name) = chosen {
        state.edit(|scene| scene.set_animation(&name));
        state.document.edits.now.animation = Some(name);
    }
}

pub fn timeline(ui: &mut Ui, state: &mut State) {
    let duration = state.document.scene().duration();
    ui.horizontal_centered(|ui| {
        ui.add_enabled_ui(state.can_animate(), |ui| state.playing ^= play_button(ui, state.is_animated()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let zoom = Button::new(format!("{:.0}%", state.camera.zoom() * 100.0)).min_size(vec2(60.0, 0.0));
            if ui.add(zoom).on_hover_text("Back to the scene's own view (F)").clicked() {
                state.camera = Camera::default();
            }
            animations(ui, state);
            let mut moment = if duration > 0.0 { state.seconds.rem_euclid(duration) } else { 0.0 };
            let clock =
                if duration > 0.0 { format!("{moment:5.2} / {duration:.2} s") } else { "still".into() };
            ui.label(RichText::new(clock).monospace().weak());
            ui.spacing_mut().slider_width = ui.available_width().max(0.0);
            // The loop's end is its start again, so the slider stops just short of it.
            let scrubber =
                Slider::new(&mut moment, 0.0..=(duration * 0.9999).max(f32::EPSILON)).show_value(false);
            if ui
                .add_enabled(duration > 0.0, scrubber.smart_aim(false).clamping(egui::SliderClamping::Edits))
                .changed()
            {
                (state.seconds, state.playing) = (moment, false);
            }
        });
    });
}
