//! The row that chooses among a character's lines, and adds, removes and reorders them.

use ash_outline::{Color, Outline, limits::STACKED_LINES};
use egui::{Button, Ui, vec2};

use super::{theme::ROW, widgets};

/// How much wider than the last a new line is, so that it shows from behind.
const GROWTH: f32 = 1.75;
const NUMBERS: [(usize, &str); STACKED_LINES] = [(0, "1"), (1, "2"), (2, "3"), (3, "4")];

#[derive(Clone, Copy)]
pub enum Change {
    Forward,
    Back,
    Remove,
    Add,
}

fn line_behind(last: &Outline) -> Outline {
    let [red, green, blue, _] = last.color.to_srgb();
    let color = if red + green + blue > 1.5 { Color::BLACK } else { Color::WHITE };
    let mut line = Outline::distance(GROWTH * (last.gap + last.width), color);
    (line.unit, line.corners, line.antialias) = (last.unit, last.corners, last.antialias);
    (line.z_bias, line.occlusion) = (last.z_bias, last.occlusion);
    super::styles::within_limits(line)
}

impl Change {
    /// Gives the line to choose next, or `None` where the stack stays as it is.
    pub fn apply(self, lines: &mut Vec<Outline>, chosen: usize) -> Option<usize> {
        let count = lines.len();
        let next = match self {
            Self::Add => Some(count).filter(|count| (1..STACKED_LINES).contains(count)),
            _ if chosen >= count => None,
            Self::Forward => chosen.checked_sub(1),
            Self::Back => Some(chosen + 1).filter(|&next| next < count),
            Self::Remove => count.checked_sub(2).map(|last| chosen.min(last)),
        }?;
        // The first line's cutoff is the silhouette's, whichever line comes first.
        let cutoff = lines[0].cutoff;
        match self {
            Self::Add => lines.push(line_behind(&lines[count - 1])),
            Self::Remove => drop(lines.remove(chosen)),
            Self::Forward | Self::Back => lines.swap(chosen, next),
        }
        lines.iter_mut().for_each(|line| line.cutoff = cutoff);
        Some(next)
    }
}

pub fn row(ui: &mut Ui, lines: &[Outline], chosen: &mut usize) -> Option<Change> {
    const BUTTONS: [(Change, &str, &str); 4] = [
        (Change::Forward, "⏴", "Move this line forward"),
        (Change::Back, "⏵", "Move this line back"),
        (Change::Remove, "−", "Remove this line"),
        (Change::Add, "+", "Add a line behind the others"),
    ];
    let mut clicked = None;
    widgets::row(ui, "Lines", "A stack of lines round one silhouette, the first in front", |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 0.0);
        let width = ui.available_width() - BUTTONS.len() as f32 * (ROW + 3.0);
        *chosen = widgets::segments(ui, width, Some(*chosen), &NUMBERS[..lines.len()]).unwrap_or(*chosen);
        for (change, label, tip) in BUTTONS {
            let is_possible = change.apply(&mut lines.to_vec(), *chosen).is_some();
            let button = ui.add_enabled(is_possible, Button::new(label).min_size(vec2(ROW, ROW)));
            clicked = clicked.or(button.on_hover_text(tip).clicked().then_some(change));
        }
    });
    clicked
}
