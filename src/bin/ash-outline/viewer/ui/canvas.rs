//! The picture's part of the window: the pointer on it, and the captions and messages over it.

use std::time::Duration;

use egui::{
    Align2, Color32, Event, FontId, MouseWheelUnit, PointerButton, Rect, Response, Sense, Stroke, TextStyle,
    Ui, vec2,
};

use super::{
    debugger::{self, Debugger},
    lines, magnifier, theme,
    widgets::chip,
};
use crate::viewer::{
    camera::Canvas,
    state::{Mode, State},
};

const MARGIN: f32 = 12.0;
/// Four notches double the size.
const ZOOM_PER_NOTCH: f32 = 1.189_207_1;
const POINTS_PER_NOTCH: f32 = 40.0;
const NOTICE_TIME: Duration = Duration::from_secs(4);
const FAILURE_TIME: Duration = Duration::from_secs(12);
/// A compiler can go on for pages, and the first lines hold the cause. Standard error gets them all.
const MOST_LINES: usize = 6;

/// egui's smoothed scrolling would spread a notch over many frames, which a slow device takes seconds to draw.
fn zoom_factor(event: &Event) -> f32 {
    match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
            ZOOM_PER_NOTCH.powf(delta.y / POINTS_PER_NOTCH)
        }
        Event::MouseWheel { delta, .. } => ZOOM_PER_NOTCH.powf(delta.y),
        Event::Zoom(pinch) => pinch,
        _ => 1.0,
    }
}

fn navigate(ui: &Ui, state: &mut State, response: &Response) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    if response.dragged() {
        let orbits = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        match orbits && state.document.scene().is_3d() {
            true => state.camera.orbit(response.drag_delta()),
            false => state.camera.pan(response.drag_delta()),
        }
    }
    let factor: f32 = ui.input(|input| input.events.iter().map(zoom_factor).product());
    if factor != 1.0 {
        let (left, right) = response.rect.split_left_right_at_fraction(0.5);
        let pane = [left, right].into_iter().find(|half| state.mode == Mode::Split && half.contains(pointer));
        state.camera.zoom_about(pointer - pane.unwrap_or(response.rect).center(), factor);
    }
}

fn captions(ui: &Ui, state: &State) {
    let rect = state.canvas.rect;
    let corner = rect.min + vec2(MARGIN, MARGIN);
    if state.mode == Mode::Split {
        ui.painter().vline(rect.center().x, rect.y_range(), Stroke::new(2.0, theme::PANEL));
        chip(ui, corner, Align2::LEFT_TOP, lines::method_name(lines::method(state, None)), theme::TEXT);
        let right = corner + vec2(rect.width() / 2.0, 0.0);
        return chip(ui, right, Align2::LEFT_TOP, lines::method_name(Some(state.compared)), theme::TEXT);
    }
    let hovered = state.hovered.and_then(|id| state.document.scene().character_of(id));
    let other = hovered.filter(|_| hovered != state.selected).map(|character| (character, theme::HOVER));
    if let Some((character, color)) = other.or(state.selected.map(|character| (character, theme::ACCENT))) {
        chip(ui, corner, Align2::LEFT_TOP, &state.document.character_name(character), color);
    }
}

/// Puts a message at the bottom of `room`, and takes its height out of it.
fn banner(ui: &Ui, room: &mut Rect, text: &str, font: FontId, fill: Color32) {
    let padding = vec2(14.0, 10.0);
    let mut job = egui::text::LayoutJob::simple(
        text.into(),
        font,
        theme::TEXT,
        (room.width() - 2.0 * padding.x).max(1.0),
    );
    job.wrap.max_rows = MOST_LINES;
    let galley = ui.painter().layout_job(job);
    let rect = Align2::LEFT_BOTTOM.anchor_size(room.left_bottom(), galley.size() + 2.0 * padding);
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    ui.painter().galley(rect.min + padding, galley, theme::TEXT);
    room.max.y = rect.top() - MARGIN / 2.0;
}

fn messages(ui: &Ui, state: &mut State) {
    let mut room = state.canvas.rect.shrink(MARGIN);
    let problems = [&state.problems.scene, &state.problems.shaders, &state.problems.drawing];
    for text in problems.into_iter().filter_map(|problem| problem.0.as_ref()) {
        banner(ui, &mut room, text, FontId::monospace(12.5), theme::FAILURE);
    }
    state.notice.take_if(|it| it.since.elapsed() > if it.is_failure { FAILURE_TIME } else { NOTICE_TIME });
    if let Some(notice) = &state.notice {
        let fill = if notice.is_failure { theme::FAILURE } else { theme::PANEL };
        banner(ui, &mut room, &notice.text, TextStyle::Body.resolve(ui.style()), fill);
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_filled(state.canvas.rect, 0, Color32::from_black_alpha(150));
        chip(
            ui,
            room.center(),
            Align2::CENTER_CENTER,
            "Drop a scene, model, image or line function",
            theme::ACCENT,
        );
    }
}

pub fn show(ui: &mut Ui, state: &mut State, debugger: &mut Debugger) {
    let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
    state.canvas = Canvas { rect: response.rect, pixels_per_point: ui.pixels_per_point() };
    navigate(ui, state, &response);

    let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
    let pointer = clicked.or(response.hover_pos()).filter(|pointer| response.rect.contains(*pointer));
    // The magnifier is for looking at lines as they are, so nothing lights up under it.
    let picks = state.mode == Mode::Scene && !state.magnifies && !response.dragged();
    state.pointer =
        pointer.filter(|_| picks).map(|pointer| (state.canvas.pixel_at(pointer), clicked.is_some()));

    if state.mode == Mode::Passes {
        debugger::attachments(ui, state, debugger, pointer);
    } else {
        captions(ui, state);
        state.picture.take_if(|_| !state.magnifies);
        if let Some((picture, pointer)) = state.picture.as_ref().zip(pointer) {
            magnifier::show(ui, picture, response.rect, pointer);
        }
    }
    messages(ui, state);
}
