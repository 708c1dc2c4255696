//! A control for each field of a line's style.

use ash_outline::{
    Color, KeyColor, Method, Outline, Unit,
    limits::{LINE_WIDTH, WORLD_LENGTH},
    scene::{FieldKind, FieldValue, OutlineField},
};
use egui::{DragValue, Ui};

use super::widgets::{choice, color, hint, number, optional_color, row};

/// What the scene offers a line.
#[derive(Clone, Copy)]
pub struct Context {
    pub is_3d: bool,
    pub has_function: bool,
}

/// Whether a few pixels are a few hundredths of this unit.
pub fn is_large(unit: Unit, is_3d: bool) -> bool {
    unit == Unit::Uv || unit == Unit::World && is_3d
}

/// The nearest style that is valid, as a change of one field can put another out of range.
pub fn within_limits(mut line: Outline) -> Outline {
    for field in OutlineField::all() {
        if let FieldValue::Number(value) = field.get(&line) {
            let range = field.range(line.unit);
            set(field, &mut line, FieldValue::Number(value.clamp(*range.start(), *range.end())));
        }
    }
    line.max_width = line.max_width.map(|most| most.max(line.min_width));
    line
}

fn set(field: &OutlineField, line: &mut Outline, value: FieldValue) {
    let result = field.set(line, value);
    debug_assert!(result.is_ok(), "{result:?}");
}

/// Takes over only what changed, so that widening every line leaves each its own colour.
pub fn with_change(mut line: Outline, before: &Outline, after: &Outline) -> Outline {
    for field in OutlineField::all().iter().filter(|field| field.get(before) != field.get(after)) {
        set(field, &mut line, field.get(after));
    }
    within_limits(line)
}

fn label(word: &str) -> String {
    let words = word.replace('_', " ").replace("color", "colour").replace("center", "centre");
    let (first, rest) = words.split_at(if word == "uv" { 2 } else { 1 });
    first.to_uppercase() + rest
}

/// The end of a number's slider.
fn usual_most(kind: FieldKind, unit: Unit, is_3d: bool) -> f32 {
    match kind {
        FieldKind::Length if is_large(unit, is_3d) => 0.2,
        FieldKind::Length | FieldKind::Pixels => 48.0,
        FieldKind::World if is_3d => 2.0,
        FieldKind::World => 50.0,
        FieldKind::Angle => 120.0,
        _ => 1.0,
    }
}

/// A width in a line's unit.
pub fn length(ui: &mut Ui, value: &mut f32, unit: Unit, is_3d: bool) {
    let most = if unit == Unit::World { WORLD_LENGTH } else { LINE_WIDTH };
    number(ui, value, 0.0..=usual_most(FieldKind::Length, unit, is_3d), 0.0..=most);
}

/// Gives the field's value after this frame's input.
fn control(ui: &mut Ui, field: &OutlineField, line: &Outline, is_3d: bool) -> FieldValue {
    let (mut value, allowed) = (field.get(line), field.range(line.unit));
    let most = usual_most(field.kind, line.unit, is_3d);
    if let Some(unset) = field.unset {
        let mut is_set = value != FieldValue::Word(unset);
        if ui.checkbox(&mut is_set, "").changed() {
            value = match field.kind {
                _ if !is_set => FieldValue::Word(unset),
                FieldKind::Color if field.key == "inner_color" => FieldValue::Color(line.color),
                FieldKind::Color => FieldValue::Color(line.color.with_alpha(0.5)),
                FieldKind::Length => FieldValue::Number(line.width / 2.0),
                FieldKind::Angle => FieldValue::Number(40.0),
                _ => FieldValue::Number(most / 8.0),
            };
        }
    }
    match (&mut value, field.kind) {
        (FieldValue::Word(word), FieldKind::Choice(words)) => {
            let labels: Vec<_> = words.iter().map(|word| label(word)).collect();
            choice(ui, word, &Vec::from_iter(words.iter().copied().zip(labels.iter().map(String::as_str))));
        }
        (FieldValue::Word(unset), _) => hint(ui, unset),
        (FieldValue::Flag(flag), _) => drop(ui.checkbox(flag, "")),
        (FieldValue::Whole(whole), _) => drop(ui.add(DragValue::new(whole).speed(0.05))),
        (FieldValue::Number(value), _) => {
            let least = if *allowed.start() > 0.0 { most / 100.0 } else { 0.0 };
            number(ui, value, least..=most, allowed);
        }
        (FieldValue::Pair(pair), _) => {
            for (axis, prefix) in pair.iter_mut().zip(["x  ", "y  "]) {
                ui.add(
                    DragValue::new(axis).range(allowed.clone()).speed(0.25).max_decimals(0).prefix(prefix),
                );
            }
        }
        (FieldValue::Color(value), _) => color(ui, value),
        _ => debug_assert!(false, "{} has no control", field.key),
    }
    value
}

pub fn outline(ui: &mut Ui, line: &mut Outline, Context { is_3d, has_function }: Context) {
    let was_large = is_large(line.unit, is_3d);
    for field in OutlineField::all() {
        if (line.method == Method::Distance || !field.distance_only)
            && (has_function || field.key != "effect")
        {
            row(ui, &label(field.key), field.about, |ui| {
                let value = control(ui, field, line, is_3d);
                set(field, line, value);
            });
        }
    }
    if was_large != is_large(line.unit, is_3d) {
        let factor = if was_large { 100.0 } else { 0.01 };
        (line.width, line.gap) = (line.width * factor, line.gap * factor);
        line.inner_width = line.inner_width.map(|width| width * factor);
    }
}

pub fn key_color(ui: &mut Ui, pass: &mut KeyColor, background: Color, has_function: bool) {
    row(ui, "Key", "The flat colour that counts as background", |ui| {
        optional_color(ui, &mut pass.key, background, "by alpha")
    });
    row(ui, "Bias", "How near to the key counts as background", |ui| {
        number(ui, &mut pass.bias, 0.0..=1.0, 0.0..=2.0)
    });
    row(ui, "Size", "How far away the four neighbours are", |ui| {
        number(ui, &mut pass.size, 0.0..=16.0, 0.0..=LINE_WIDTH)
    });
    row(ui, "Colour", "The line's colour", |ui| color(ui, &mut pass.color));
    row(ui, "Paint", "Gives the background alpha 0", |ui| {
        drop(ui.checkbox(&mut pass.transparent, "Transparent key"))
    });
    if has_function {
        row(ui, "Effect", "0 is flat colour. The line function gets any other number", |ui| {
            drop(ui.add(DragValue::new(&mut pass.effect).speed(0.05)))
        });
    }
}
