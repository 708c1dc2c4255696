//! The controls that the panels are made of.

use std::ops::RangeInclusive;

use ash_outline::Color;
use egui::{
    Align, Align2, Button, Color32, DragValue, Layout, Pos2, Rect, Response, RichText, Sense, Slider,
    SliderClamping, TextStyle, Ui, vec2,
};

use super::theme::{self, RADIUS, ROW};

const LABEL_WIDTH: f32 = 86.0;

/// A section's title, with `extra` at its right.
pub fn heading(ui: &mut Ui, title: &str, extra: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.heading(title);
        ui.with_layout(Layout::right_to_left(Align::Center), extra);
    });
    ui.add_space(2.0);
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

/// A label, and a control in the column beside it.
pub fn row(ui: &mut Ui, label: &str, tip: &str, control: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW), Sense::hover());
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            label,
            TextStyle::Body.resolve(ui.style()),
            theme::QUIET,
        );
        response.on_hover_text(tip);
        control(ui);
    });
}

/// One of a few choices, side by side across `width`. Gives the one that was clicked.
pub fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    width: f32,
    current: Option<T>,
    choices: &[(T, &str)],
) -> Option<T> {
    let (rect, whole) =
        ui.allocate_exact_size(vec2(width.max(0.0), ui.spacing().interact_size.y), Sense::hover());
    ui.painter().rect_filled(rect, RADIUS, theme::WELL);
    let step = vec2(rect.width() / choices.len() as f32, 0.0);
    let mut clicked = None;
    for (index, &(choice, label)) in choices.iter().enumerate() {
        let cell = Rect::from_min_size(rect.min + step * index as f32, vec2(step.x, rect.height()));
        let response = ui.interact(cell, whole.id.with(index), Sense::click());
        let (is_current, is_hot) = (current == Some(choice), response.hovered() || response.has_focus());
        if is_current || is_hot {
            ui.painter().rect_filled(
                cell.shrink(1.0),
                RADIUS,
                if is_current { theme::RAISED } else { theme::CONTROL },
            );
        }
        let color = if is_current { theme::ACCENT } else { theme::QUIET };
        ui.painter().text(
            cell.center(),
            Align2::CENTER_CENTER,
            label,
            TextStyle::Button.resolve(ui.style()),
            color,
        );
        clicked = clicked.or(response.clicked().then_some(choice));
    }
    clicked
}

pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    *value = segments(ui, ui.available_width(), Some(*value), choices).unwrap_or(*value);
}

/// A slider over the `usual` values, and a box that takes any `allowed` one.
pub fn number(ui: &mut Ui, value: &mut f32, usual: RangeInclusive<f32>, allowed: RangeInclusive<f32>) {
    let speed = (usual.end() - usual.start()) / 300.0;
    ui.spacing_mut().slider_width =
        ui.available_width() - ui.spacing().interact_size.x - ui.spacing().item_spacing.x;
    ui.add(Slider::new(value, usual).clamping(SliderClamping::Never).show_value(false));
    ui.spacing_mut().button_padding.x = 2.0;
    ui.add(DragValue::new(value).range(allowed).clamp_existing_to_range(false).speed(speed).max_decimals(3));
}

/// A swatch that opens a picker, and the same colour as hex to type or paste.
pub fn color(ui: &mut Ui, color: &mut Color) {
    let mut bytes = color.to_srgb8();
    if ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed() {
        *color = Color::srgb8(bytes);
    }
    let id = ui.next_auto_id().with("hex");
    let typed = ui.memory(|memory| memory.has_focus(id)).then(|| ui.data(|data| data.get_temp::<String>(id)));
    let mut text = typed.flatten().unwrap_or_else(|| color.to_string());
    let field =
        egui::TextEdit::singleline(&mut text).id(id).font(TextStyle::Monospace).vertical_align(Align::Center);
    if ui.add_sized([ui.available_width(), ROW], field).changed() {
        *color = text.parse().unwrap_or(*color);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

/// A colour that can be switched off. `off` says what that means.
pub fn optional_color(ui: &mut Ui, value: &mut Option<Color>, first: Color, off: &str) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, "").changed() {
        *value = is_on.then_some(first);
    }
    match value {
        Some(value) => color(ui, value),
        None => hint(ui, off),
    }
}

pub fn primary(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(RichText::new(label).color(Color32::BLACK)).fill(theme::ACCENT))
}

/// A caption over the picture.
pub fn chip(ui: &Ui, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    let galley = ui.painter().layout_no_wrap(text.into(), TextStyle::Body.resolve(ui.style()), color);
    let rect = anchor.anchor_size(at, galley.size() + vec2(20.0, 10.0));
    ui.painter().rect_filled(rect, RADIUS, theme::WELL.gamma_multiply(0.9));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
}
