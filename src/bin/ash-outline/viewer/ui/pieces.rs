//! The controls for a character's styles: a line of their own for some of its parts, nodes or materials.

use std::path::Path;

use ash_outline::{
    Outline,
    scene::{NamedStyle, PieceKind},
};
use egui::{Key, TextEdit, Ui};

use super::{
    list, styles,
    widgets::{self, hint, row},
};
use crate::viewer::state::State;

fn title(style: &NamedStyle) -> String {
    style.names.join(", ")
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// A list of the pieces that have no style of their own yet.
fn adding(ui: &mut Ui, state: &State, character: usize, all: &mut Vec<NamedStyle>) {
    list::drop_down(ui, "pieces", ui.available_width(), "Add a style…", |list| {
        let scene = state.document.scene();
        let of_kind =
            |(kind, key)| scene.piece_names(character, kind).into_iter().map(move |name| (kind, key, name));
        let mut pieces: Vec<_> = PieceKind::KEYS.into_iter().flat_map(of_kind).collect();
        pieces.retain(|(kind, _, name)| {
            !all.iter().any(|style| style.kind == *kind && style.names == [name.as_str()])
        });
        let labels: Vec<_> = pieces.iter().map(|(_, key, name)| format!("{name} ({key})")).collect();
        if let Some(chosen) = list.choose(&Vec::from_iter(labels.iter().map(String::as_str)), &[], None) {
            let (kind, _, name) = pieces.swap_remove(chosen);
            all.push(NamedStyle::new(kind, vec![name]));
        }
    });
}

fn width_map(ui: &mut Ui, state: &mut State, style: &mut NamedStyle) {
    let maps = state.document.scene().width_maps();
    let names: Vec<_> = ["None".into()].into_iter().chain(maps.iter().map(|path| file_name(path))).collect();
    let current = maps.iter().position(|path| Some(path) == style.width_map.as_ref()).map_or(0, |at| at + 1);
    row(ui, "Width map", "A picture whose green channel multiplies the width", |ui| {
        list::drop_down(ui, "map", ui.available_width(), &names[current], |list| {
            if let Some(chosen) =
                list.choose(&Vec::from_iter(names.iter().map(String::as_str)), &[], Some(current))
            {
                style.width_map = chosen.checked_sub(1).map(|at| maps[at].clone());
            }
        });
    });
    row(ui, "", "Type a picture's path, and press Enter to add it to that list", |ui| {
        let id = ui.id().with("path");
        let mut path = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
        let field = ui.add(TextEdit::singleline(&mut path).hint_text("Add a picture by its path"));
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !path.is_empty() {
            state.document.wanted_map = Some(std::mem::take(&mut path).into());
        }
        ui.data_mut(|data| data.insert_temp(id, path));
    });
}

/// Returns whether the style stays.
fn controls(ui: &mut Ui, state: &mut State, style: &mut NamedStyle, line: &Outline) -> bool {
    let (mut stays, is_3d) = (true, state.document.scene().is_3d());
    row(ui, "Style", "The pieces that have it", |ui| {
        stays = !ui.small_button("Remove").clicked();
        ui.add(egui::Label::new(title(style)).truncate());
    });
    row(ui, "Width", "In the line's unit. With 0, these pieces cast no line", |ui| {
        let mut is_set = style.width.is_some();
        if ui.checkbox(&mut is_set, "").changed() {
            style.width = is_set.then_some(line.width);
        }
        match &mut style.width {
            Some(width) => styles::length(ui, width, line.unit, is_3d),
            None => hint(ui, "the line's own"),
        }
    });
    row(ui, "Colour", "Of the stretches that these pieces cast", |ui| {
        widgets::optional_color(ui, &mut style.color, line.color, "the line's own")
    });
    width_map(ui, state, style);
    stays
}

/// For a character with a distance line.
pub fn panel(ui: &mut Ui, state: &mut State, character: usize, line: &Outline) {
    let scene = state.document.scene();
    let (mut all, mut has_own) = (scene.styles(character).to_vec(), scene.has_own_lines(character));
    if let Some(has_own) = &mut has_own {
        row(ui, "Model's lines", "The widths and colours of its MToon materials", |ui| {
            if ui.checkbox(has_own, "").changed() {
                state.edit(|scene| scene.set_own_lines(character, *has_own));
            }
        });
    }
    let mut numbers = 0..;
    all.retain_mut(|style| ui.push_id(numbers.next(), |ui| controls(ui, state, style, line)).inner);
    row(ui, "Pieces", "Gives a part, a node or a material a line of its own", |ui| {
        adding(ui, state, character, &mut all)
    });
    if all != state.document.scene().styles(character) {
        state.edit(|scene| scene.set_styles(character, all));
    }
}
