//! The panel that edits the selected character's line, or every line at once.

use ash_outline::{KeyColor, Method, Outline, Unit, limits, scene::LineMethod};
use egui::{ComboBox, Ui};

use super::{
    styles,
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

/// The lines that an edit applies to, with their characters.
fn outlines(state: &State, selected: Option<usize>) -> Vec<(usize, Outline)> {
    let scene = &state.document.scene;
    let characters = selected.map_or(0..scene.character_count(), |selected| selected..selected + 1);
    characters.filter_map(|character| Some((character, scene.outline(character)?))).collect()
}

/// `None` where the lines differ.
pub fn method(state: &State, selected: Option<usize>) -> Option<LineMethod> {
    let of_outline = |(_, outline): (_, Outline)| match outline.method {
        Method::Stencil => LineMethod::Stencil,
        _ => LineMethod::Distance,
    };
    let key_color =
        state.document.scene.key_color().filter(|_| selected.is_none()).map(|_| LineMethod::KeyColor);
    let mut methods = outlines(state, selected).into_iter().map(of_outline).chain(key_color);
    let first = methods.next().unwrap_or(LineMethod::None);
    methods.all(|method| method == first).then_some(first)
}

pub fn set_method(state: &mut State, method: LineMethod) {
    // The key-colour pass knows no characters.
    state.selected.take_if(|_| method == LineMethod::KeyColor);
    let Some(character) = state.selected else {
        return state.edit(|scene| scene.override_outlines(Some(method), None, None));
    };
    let document = &state.document;
    let mut outline =
        document.scene.outline(character).or(document.loaded.outline(character)).unwrap_or_default();
    outline.method = if method == LineMethod::Stencil { Method::Stencil } else { Method::Distance };
    state.edit(|scene| scene.set_outline(character, (method != LineMethod::None).then_some(outline)));
}

pub fn widen(state: &mut State, steps: f32) {
    let wider = |width: f32, step: f32| (width + steps * step).clamp(0.0, limits::LINE_WIDTH);
    for (character, mut outline) in outlines(state, state.selected) {
        outline.width = wider(outline.width, if outline.unit == Unit::Uv { 0.005 } else { 1.0 });
        state.edit(|scene| scene.set_outline(character, Some(outline)));
    }
    if let Some(mut pass) = state.document.scene.key_color().filter(|_| state.selected.is_none()) {
        pass.size = wider(pass.size, 1.0);
        state.edit(|scene| scene.set_key_color(Some(pass)));
    }
}

/// Takes over only what changed, so that widening every line leaves each its own colour.
fn with_change(mut outline: Outline, before: &Outline, after: &Outline) -> Outline {
    macro_rules! follow {
        ($($field:ident)*) => {$(
            if after.$field != before.$field {
                outline.$field = after.$field;
            }
        )*};
    }
    follow!(width color unit z_bias corners effect cutoff antialias fill gap softness side offset hidden_color occlusion);
    outline
}

fn character_choice(ui: &mut Ui, state: &mut State) {
    let (document, mut selected) = (&state.document, state.selected);
    let name =
        |character: Option<usize>| character.map_or("Every line".into(), |it| document.character_name(it));
    ComboBox::from_id_salt("character").width(140.0).truncate().selected_text(name(selected)).show_ui(
        ui,
        |ui| {
            for character in [None].into_iter().chain((0..document.scene.character_count()).map(Some)) {
                ui.selectable_value(&mut selected, character, name(character));
            }
        },
    );
    if selected != state.selected {
        (state.selected, state.selected_in) = (selected, state.revision);
    }
    if ui.button("Revert").on_hover_text("Back to the lines that the scene was opened with").clicked() {
        state.document.scene = state.document.loaded.clone();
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

    let (targets, has_function) = (outlines(state, state.selected), state.document.line_function().is_some());
    // A distance line has every control, so it stands for a mixture.
    match targets.iter().find(|(_, outline)| outline.method == Method::Distance).or(targets.first()) {
        Some(&(_, before)) => {
            let mut after = before;
            styles::outline(ui, &mut after, state.document.scene.is_3d(), has_function);
            for &(character, outline) in targets.iter().filter(|_| after != before) {
                state.edit(|scene| scene.set_outline(character, Some(with_change(outline, &before, &after))));
            }
        }
        None if state.selected.is_some() => {
            hint(ui, "This character is scenery. Choose a method to outline it.")
        }
        None => hint(ui, "Click a character to give it a line of its own."),
    }

    ui.add_space(4.0);
    ui.separator();
    let (before, background) = (state.document.scene.key_color(), state.document.scene.background());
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
