//! A folder's contents, to walk through and to choose from.

use std::{
    io,
    path::{Path, PathBuf},
};

use egui::{Align2, Frame, Label, RichText, ScrollArea, Sense, TextStyle, Ui, vec2};

use crate::viewer::ui::{
    theme::{self, RADIUS, ROW},
    widgets,
};

pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    is_folder: bool,
}

pub struct Browser {
    /// Empty for the working folder.
    folder: PathBuf,
    endings: &'static [&'static str],
    /// Folders first.
    entries: io::Result<Vec<Entry>>,
    /// The row to bring into view.
    sought: Option<usize>,
}

/// A file's name, and whether that is the last word.
pub struct Choice {
    pub name: String,
    pub is_final: bool,
}

fn list(folder: &Path, endings: &[&str]) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in Path::new(".").join(folder).read_dir()? {
        let name = entry?.file_name();
        let (name, path) = (name.display().to_string(), folder.join(name));
        let fits = path.extension().is_some_and(|end| endings.iter().any(|it| end.eq_ignore_ascii_case(it)));
        let is_folder = path.is_dir();
        if !name.starts_with('.') && (fits || is_folder) {
            entries.push(Entry { name, path, is_folder });
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}

impl Browser {
    /// Lists folders, and the files with these endings.
    pub fn new(folder: PathBuf, endings: &'static [&'static str]) -> Self {
        Self { entries: list(&folder, endings), folder, endings, sought: Some(0) }
    }

    pub fn enter(&mut self, folder: &Path) {
        *self = Self::new(folder.canonicalize().unwrap_or(folder.into()), self.endings);
    }

    fn entries(&self) -> &[Entry] {
        self.entries.as_deref().unwrap_or_default()
    }

    /// What a name means in this folder. One from the list stands for its file even if it is not Unicode.
    pub fn path_of(&self, name: &str) -> PathBuf {
        if let Some(entry) = self.entries().iter().find(|entry| entry.name == name) {
            return entry.path.clone();
        }
        // A path that was pasted from a shell or a file manager may come in quotes.
        let path = Path::new(name.trim().trim_matches(['"', '\'']));
        match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.folder.join(path),
        }
    }

    /// The name that many rows below `name`, or else the first.
    pub fn step(&mut self, name: &str, rows: isize) -> Option<String> {
        let current = self.entries().iter().position(|entry| entry.name == name);
        let next = current.map_or(0, |row| row.saturating_add_signed(rows));
        self.sought = Some(next);
        Some(self.entries().get(next)?.name.clone())
    }

    fn row(ui: &mut Ui, entry: &Entry, is_chosen: bool) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        let painter = ui.painter_at(rect);
        if is_chosen || response.hovered() {
            painter.rect_filled(rect, RADIUS, if is_chosen { theme::RAISED } else { theme::CONTROL });
        }
        let (font, at) = (TextStyle::Body.resolve(ui.style()), rect.left_center());
        if entry.is_folder {
            painter.text(at + vec2(6.0, 0.0), Align2::LEFT_CENTER, "🗀", font.clone(), theme::ACCENT);
        }
        painter.text(at + vec2(26.0, 0.0), Align2::LEFT_CENTER, &entry.name, font, theme::TEXT);
        response
    }

    /// A click goes into a folder or names a file, and a double click chooses that file.
    pub fn show(&mut self, ui: &mut Ui, height: f32, chosen: &str) -> Option<Choice> {
        let (mut next_folder, mut choice) = (None, None);
        ui.horizontal(|ui| {
            let whole = std::path::absolute(Path::new(".").join(&self.folder)).unwrap_or_default();
            if ui.button("Up").clicked() {
                next_folder = Some(whole.join(".."));
            }
            ui.add(Label::new(RichText::new(whole.display().to_string()).weak()).truncate());
        });
        let mut area =
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        if let Some(row) = self.sought.take() {
            area = area.vertical_scroll_offset(((row as f32 + 0.5) * ROW - height / 2.0).max(0.0));
        }
        Frame::new().fill(theme::WELL).corner_radius(RADIUS).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            area.show_rows(ui, ROW, self.entries().len(), |ui, rows| {
                if let Err(error) = &self.entries {
                    widgets::hint(ui, &format!("This folder cannot be read: {error}"));
                }
                for entry in &self.entries()[rows] {
                    let response = Self::row(ui, entry, entry.name == chosen);
                    match (response.clicked(), entry.is_folder) {
                        (false, _) => {}
                        // The second half of a double click on a folder lands on what is inside it.
                        (true, _) if response.double_clicked() && entry.name != chosen => {}
                        (true, true) => next_folder = Some(entry.path.clone()),
                        (true, false) => {
                            choice =
                                Some(Choice { name: entry.name.clone(), is_final: response.double_clicked() })
                        }
                    }
                }
            });
        });
        if let Some(folder) = next_folder {
            self.enter(&folder);
        }
        choice
    }
}
