//! The panel that edits the selected character's line, or every line at once.

use ash_outline::{KeyColor, Method, Outline, limits, scene::LineMethod};
use egui::Ui;

use super::{
    list, nodes, pieces, stack,
    styles::{self, with_change, within_limits},
    widgets::{self, heading, hint},
};
use crate::viewer::state::{Mode, State};

pub const METHODS: [(LineMethod, &str); 4] = [
    (LineMethod::Distance, "Distance"),
    (LineMethod::Stencil, "Stencil"),
    (LineMethod::KeyColor, "Key"),
    (LineMethod::None, "None"),
];

pub fn method_name(method: Option<LineMethod>) -> &'static str {
    let short = METHODS.iter().find(|(known, _)| Some(*known) == method).map_or("Mixed", |(_, name)| name);
    if method == Some(LineMethod::KeyColor) { "Key colour" } else { short }
}

/// The outlined characters that an edit applies to, with their lines.
fn stacks(state: &State, selected: Option<usize>) -> Vec<(usize, Vec<Outline>)> {
    let scene = state.document.scene();
    let characters = selected.map_or(0..scene.character_count(), |selected| selected..selected + 1);
    let stacks = characters.map(|character| (character, scene.outlines(character)));
    stacks.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// `None` where the lines differ.
pub fn method(state: &State, selected: Option<usize>) -> Option<LineMethod> {
    let of_outline = |(_, lines): (_, Vec<Outline>)| match lines[0].method {
        Method::Stencil => LineMethod::Stencil,
        _ => LineMethod::Distance,
    };
    let key_color =
        state.document.scene().key_color().filter(|_| selected.is_none()).map(|_| LineMethod::KeyColor);
    let mut methods = stacks(state, selected).into_iter().map(of_outline).chain(key_color);
    let first = methods.next().unwrap_or(LineMethod::None);
    methods.all(|method| method == first).then_some(first)
}

pub fn set_method(state: &mut State, method: LineMethod) {
    // The key-colour pass knows no characters.
    state.selected.take_if(|_| method == LineMethod::KeyColor);
    match state.selected {
        Some(character) => state.edit(|scene| scene.set_method(character, method)),
        None => state.edit(|scene| scene.override_outlines(Some(method), None, None)),
    }
}

pub fn widen(state: &mut State, steps: f32) {
    let is_3d = state.document.scene().is_3d();
    for (character, mut lines) in stacks(state, state.selected) {
        for line in &mut lines {
            line.width += steps * if styles::is_large(line.unit, is_3d) { 0.005 } else { 1.0 };
            *line = within_limits(*line);
        }
        state.edit(|scene| scene.set_outlines(character, &lines));
    }
    if let Some(mut pass) = state.document.scene().key_color().filter(|_| state.selected.is_none()) {
        pass.size = (pass.size + steps).clamp(0.0, limits::LINE_WIDTH);
        state.edit(|scene| scene.set_key_color(Some(pass)));
    }
}

/// `shown` stands for all of `targets`.
fn line_controls(ui: &mut Ui, state: &mut State, shown: &[Outline], targets: &[(usize, Vec<Outline>)]) {
    state.line = state.line.min(shown.len() - 1);
    let change =
        (shown[0].method == Method::Distance).then(|| stack::row(ui, shown, &mut state.line)).flatten();
    let (chosen, document) = (state.line, &state.document);
    let context =
        styles::Context { is_3d: document.scene().is_3d(), has_function: document.line_function().is_some() };
    let mut before = shown[chosen];
    before.cutoff = shown[0].cutoff;
    let mut after = before;
    styles::outline(ui, &mut after, context);
    for (character, old) in targets.iter().filter(|_| change.is_some() || after != before) {
        let mut lines = old.clone();
        if let Some(line) = lines.get_mut(chosen) {
            *line = with_change(*line, &before, &after);
        }
        if after.cutoff != before.cutoff {
            lines.iter_mut().for_each(|line| line.cutoff = after.cutoff);
        }
        if let Some(change) = change.filter(|_| lines[0].method == Method::Distance) {
            change.apply(&mut lines, chosen);
        }
        state.edit(|scene| scene.set_outlines(*character, &lines));
    }
    state.line = change.and_then(|change| change.apply(&mut shown.to_vec(), chosen)).unwrap_or(chosen);
}

fn character_controls(ui: &mut Ui, state: &mut State, characters: &[usize]) {
    let scene = state.document.scene();
    let mut art = characters.iter().all(|&character| scene.draws_art(character));
    let mut blocks = characters.iter().all(|&character| scene.blocks_xray(character));
    widgets::row(ui, "Character", "Whether its art is drawn, and whether hidden colours stop at it", |ui| {
        if ui.checkbox(&mut art, "Art").changed() {
            state.edit(|scene| characters.iter().try_for_each(|&it| scene.set_draws_art(it, art)));
        }
        if ui.checkbox(&mut blocks, "Blocks x-ray").changed() {
            state.edit(|scene| characters.iter().try_for_each(|&it| scene.set_blocks_xray(it, blocks)));
        }
    });
}

fn character_choice(ui: &mut Ui, state: &mut State) {
    let (document, mut selected) = (&state.document, state.selected);
    let name =
        |character: Option<usize>| character.map_or("Every line".into(), |it| document.character_name(it));
    list::drop_down(ui, "character", 140.0, &name(state.selected), |list| {
        let characters = [None].into_iter().chain((0..document.scene().character_count()).map(Some));
        let names: Vec<_> = characters.map(name).collect();
        let (names, current) =
            (Vec::from_iter(names.iter().map(String::as_str)), selected.map_or(0, |it| it + 1));
        selected = list.choose(&names, &[], Some(current)).unwrap_or(current).checked_sub(1);
    });
    if selected != state.selected {
        (state.selected, state.selected_in) = (selected, state.revision);
    }
    if ui.button("Revert").on_hover_text("Back to the lines that the scene was opened with").clicked() {
        state.document.revert();
        state.revision += 1;
    }
}

pub fn panel(ui: &mut Ui, state: &mut State) {
    heading(ui, "Outline", |ui| character_choice(ui, state));
    if let Some(method) = widgets::segments(ui, ui.available_width(), method(state, state.selected), &METHODS)
    {
        set_method(state, method);
    }
    if state.mode == Mode::Split {
        hint(ui, "On the right");
        widgets::choice(ui, &mut state.compared, &METHODS);
    }
    ui.add_space(4.0);

    let (targets, has_function) = (stacks(state, state.selected), state.document.line_function().is_some());
    let characters =
        state.selected.map_or_else(|| targets.iter().map(|(it, _)| *it).collect(), |it| vec![it]);
    if !characters.is_empty() {
        character_controls(ui, state, &characters);
    }
    nodes::control(ui, state);
    // The first of the tallest distance stacks has every control, so it stands for a mixture.
    match targets.iter().rev().max_by_key(|(_, lines)| (lines[0].method == Method::Distance, lines.len())) {
        Some((_, shown)) => line_controls(ui, state, shown, &targets),
        None if state.selected.is_some() => {
            hint(ui, "This character is scenery. Choose a method to outline it.")
        }
        None => hint(ui, "Click a character to give it a line of its own."),
    }
    if let [(character, lines)] = &targets[..]
        && lines[0].method == Method::Distance
    {
        pieces::panel(ui, state, *character, &lines[0]);
    }

    ui.add_space(4.0);
    ui.separator();
    let (before, background) = (state.document.scene().key_color(), state.document.scene().background());
    let mut is_on = before.is_some();
    heading(ui, "Key colour", |ui| {
        drop(ui.checkbox(&mut is_on, "").on_hover_text("A pass over the whole picture"))
    });
    let key = (background.alpha() > 0.0).then_some(background.with_alpha(1.0));
    let mut after = is_on.then(|| before.unwrap_or(KeyColor::new(key, ash_outline::Color::WHITE)));
    if let Some(pass) = &mut after {
        styles::key_color(ui, pass, background.with_alpha(1.0), has_function);
    }
    if after != before {
        state.edit(|scene| scene.set_key_color(after));
    }
}
