//! The list of a model's nodes, with a switch to hide each and one to outline it alone.

use ash_outline::scene::ModelNode;
use egui::{Align, Button, Checkbox, Layout, Ui};

use super::{list, widgets};
use crate::viewer::state::State;

const INDENT: f32 = 12.0;
const MOST_INDENTS: usize = 6;

fn toggled(keys: &[String], key: &String) -> Vec<String> {
    let others = keys.iter().filter(|other| *other != key);
    others.chain((!keys.contains(key)).then_some(key)).cloned().collect()
}

/// A switch that a node above has thrown is changed up there.
fn row(ui: &mut Ui, state: &mut State, character: usize, node: &ModelNode) {
    let (scene, key) = (state.document.scene(), &node.key);
    let (hidden, outlined) =
        (scene.hidden_nodes(character).to_vec(), scene.outlined_nodes(character).to_vec());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // Clear of the scroll bar.
            ui.add_space(INDENT);
            let alone = ui.add_enabled(
                node.is_outlined == outlined.contains(key),
                Button::new("Alone").small().selected(node.is_outlined),
            );
            if alone.on_hover_text("Only the nodes with this on make the line").clicked() {
                state.edit(|scene| scene.set_outlined_nodes(character, &toggled(&outlined, key)));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(INDENT * node.depth.min(MOST_INDENTS) as f32);
                let mut is_shown = !node.is_hidden;
                if ui
                    .add_enabled(
                        node.is_hidden == hidden.contains(key),
                        Checkbox::new(&mut is_shown, &node.name),
                    )
                    .changed()
                {
                    state.edit(|scene| scene.set_hidden_nodes(character, &toggled(&hidden, key)));
                }
            });
        });
    });
}

/// For the selected character, or else for the scene's only model.
pub fn control(ui: &mut Ui, state: &mut State) {
    let scene = state.document.scene();
    let characters = state.selected.map_or(0..scene.character_count(), |selected| selected..selected + 1);
    let models: Vec<_> = characters.filter(|&character| scene.has_model(character)).take(2).collect();
    let Some(&character) = models.first() else { return };
    let summary = match [scene.hidden_nodes(character).len(), scene.outlined_nodes(character).len()] {
        [0, 0] => "All shown".into(),
        [hidden, 0] => format!("{hidden} hidden"),
        [hidden, alone] => format!("{hidden} hidden, {alone} outlined"),
    };
    widgets::row(ui, "Nodes", "Which of the model's nodes are shown, and which make the line", |ui| {
        if models.len() > 1 {
            return widgets::hint(ui, "Click a model to list them.");
        }
        list::drop_down(ui, "nodes", ui.available_width(), &summary, |mut list| {
            let nodes = state.document.scene().nodes(character);
            let names: Vec<_> = nodes.iter().map(|node| node.name.as_str()).collect();
            list.rows(&names, |ui, index| row(ui, state, character, &nodes[index]));
        });
    });
}
