//! Drop-down lists of any length. They scroll, and typing filters them.

use egui::{Button, ComboBox, Key, PopupCloseBehavior, ScrollArea, TextEdit, TextWrapMode, Ui};

use super::{theme::ROW, widgets::hint};

const WIDTH: f32 = 280.0;
const TALLEST: f32 = 340.0;
/// What the rows leave of a low window, for the filter and the margins.
const SPARE: f32 = 70.0;

/// One that is open.
pub struct List<'u> {
    ui: &'u mut Ui,
    /// The most height for its rows.
    room: f32,
}

/// `contents` runs while it is open.
pub fn drop_down(ui: &mut Ui, id: &str, width: f32, text: &str, contents: impl FnOnce(List)) {
    let (window, middle) = (ui.ctx().content_rect(), ui.next_widget_position().y);
    let room = ((middle - window.top()).max(window.bottom() - middle) - SPARE).clamp(ROW, TALLEST);
    let list = ComboBox::from_id_salt(id).width(width).truncate().selected_text(text);
    // The rows scroll by themselves, below the filter.
    list.height(f32::INFINITY)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show_ui(ui, |ui| contents(List { ui, room }));
}

impl List<'_> {
    /// Shows the filter, and a `row` for each name that has all its words. Gives the first of those on Enter.
    pub fn rows(&mut self, names: &[&str], mut row: impl FnMut(&mut Ui, usize)) -> Option<usize> {
        let ui = &mut *self.ui;
        ui.set_width(WIDTH);
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        ui.spacing_mut().interact_size.y = ROW;
        // A list that has been closed starts afresh.
        let (id, pass) = (ui.id().with("filter"), ui.ctx().cumulative_pass_nr());
        let kept = ui.data(|data| data.get_temp::<(String, u64)>(id)).filter(|(_, shown)| shown + 1 >= pass);
        let mut filter = kept.map_or(String::new(), |(filter, _)| filter);
        let field =
            ui.add(TextEdit::singleline(&mut filter).hint_text("Type to filter").desired_width(WIDTH));
        field.request_focus();
        let words = filter.to_lowercase();
        ui.data_mut(|data| data.insert_temp(id, (filter, pass)));

        let matches = |name: String| words.split_whitespace().all(|word| name.contains(word));
        let shown: Vec<_> = (0..names.len()).filter(|&index| matches(names[index].to_lowercase())).collect();
        // Its height is that of all the names, so that the filter stays put.

        let height = (names.len() as f32 * (ROW + ui.spacing().item_spacing.y)).min(self.room);
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show_rows(ui, ROW, shown.len(), |ui, range| {
            shown[range].iter().for_each(|&index| drop(ui.push_id(index, |ui| row(ui, index))));
            if shown.is_empty() {
                hint(ui, "No name has that.");
            }
        });
        shown.first().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)))
    }

    /// Gives the name that was chosen, and closes the list then. `tips` may be fewer than the names.
    pub fn choose(mut self, names: &[&str], tips: &[&str], current: Option<usize>) -> Option<usize> {
        let mut clicked = None;
        let entered = self.rows(names, |ui, index| {
            let mut button = ui.add(Button::selectable(current == Some(index), names[index]));
            if let Some(tip) = tips.get(index) {
                button = button.on_hover_text(*tip);
            }
            clicked = clicked.or(button.clicked().then_some(index));
        });
        clicked.or(entered).inspect(|_| self.ui.close())
    }
}
