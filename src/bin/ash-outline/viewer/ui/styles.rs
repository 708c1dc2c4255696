//! A control for each field of a line's style.

use ash_outline::{
    Color, Corners, KeyColor, Method, Occlusion, Outline, Side, Unit, ZBias, limits::LINE_WIDTH,
    scene::limits::NUMBER,
};
use egui::{DragValue, Ui};

use super::widgets::{choice, color, hint, number, optional_color, row};

fn effect(ui: &mut Ui, effect: &mut u32) {
    row(ui, "Effect", "0 is flat colour. The line function gets any other number", |ui| {
        drop(ui.add(DragValue::new(effect).speed(0.05)))
    });
}

fn z_bias(ui: &mut Ui, z_bias: &mut ZBias, usual: f32) {
    let mut is_set = *z_bias != ZBias::Auto;
    if ui.checkbox(&mut is_set, "").changed() {
        *z_bias = if is_set { ZBias::World(usual / 10.0) } else { ZBias::Auto };
    }
    match z_bias {
        ZBias::World(bias) => number(ui, bias, 0.0..=usual, -NUMBER..=NUMBER),
        _ => hint(ui, "automatic"),
    }
}

pub fn outline(ui: &mut Ui, line: &mut Outline, is_3d: bool, has_function: bool) {
    let (allowed, unit) = (0.0..=LINE_WIDTH, line.unit);
    let usual = 0.0..=if unit == Unit::Uv { 0.2 } else { 48.0 };
    row(ui, "Width", "In the unit below (- and +)", |ui| {
        number(ui, &mut line.width, usual.clone(), allowed.clone())
    });
    row(ui, "Unit", "Texels and UV scale with the art", |ui| {
        choice(ui, &mut line.unit, &[(Unit::Pixels, "Pixels"), (Unit::Texels, "Texels"), (Unit::Uv, "UV")]);
    });
    if (unit == Unit::Uv) != (line.unit == Unit::Uv) {
        // A few pixels are a few hundredths of a texture.
        line.width = (line.width * if unit == Unit::Uv { 100.0 } else { 0.01 }).min(LINE_WIDTH);
    }
    row(ui, "Colour", "The stencil method ignores alpha", |ui| color(ui, &mut line.color));
    row(ui, "Z-bias", "How far behind its character the line lies, in world units", |ui| {
        z_bias(ui, &mut line.z_bias, if is_3d { 5.0 } else { 50.0 });
    });
    row(ui, "Corners", "The line's shape round a corner", |ui| {
        choice(ui, &mut line.corners, &[(Corners::Round, "Round"), (Corners::Square, "Square")]);
    });
    if has_function {
        effect(ui, &mut line.effect);
    }
    if line.method != Method::Distance {
        return;
    }
    row(ui, "Side", "Of the silhouette's edge", |ui| {
        choice(
            ui,
            &mut line.side,
            &[(Side::Outside, "Outside"), (Side::Center, "Centre"), (Side::Inside, "Inside")],
        );
    });
    row(ui, "Gap", "Between the art and the line", |ui| number(ui, &mut line.gap, usual, allowed));
    row(ui, "Softness", "The share of the width that fades, for a glow", |ui| {
        number(ui, &mut line.softness, 0.0..=1.0, 0.0..=1.0)
    });
    row(ui, "Cutoff", "The alpha from which art counts as silhouette", |ui| {
        number(ui, &mut line.cutoff, 0.01..=1.0, 0.001..=1.0)
    });
    row(ui, "Offset", "Moves the line, as a drop shadow", |ui| {
        for (axis, prefix) in line.offset.iter_mut().zip(["x  ", "y  "]) {
            ui.add(
                DragValue::new(axis)
                    .range(-LINE_WIDTH..=LINE_WIDTH)
                    .speed(0.25)
                    .max_decimals(0)
                    .prefix(prefix),
            );
        }
    });
    row(
        ui,
        "Occlusion",
        "What can hide the line: nearer things, only what hides its art, or nothing",
        |ui| {
            choice(
                ui,
                &mut line.occlusion,
                &[(Occlusion::Depth, "Depth"), (Occlusion::Source, "Source"), (Occlusion::None, "None")],
            );
        },
    );
    row(ui, "Hidden", "The line's colour where scenery covers it", |ui| {
        optional_color(ui, &mut line.hidden_color, line.color.with_alpha(0.5), "not drawn");
    });
    row(ui, "Paint", "A smooth rim or hard pixels; and colour behind the whole silhouette", |ui| {
        ui.checkbox(&mut line.antialias, "Smooth");
        ui.checkbox(&mut line.fill, "Fill");
    });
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
        effect(ui, &mut pass.effect);
    }
}
