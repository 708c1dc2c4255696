//! Writes a scene back as a scene file: its own text, with what has changed since.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value, visit_mut::VisitMut};

use super::{
    Scene,
    error::{Error, Result},
    file::{usual_key, write_key_color, write_line},
    files::beside,
    limits::FILE_BYTES,
    style::{Line, LineMethod, Style},
};
use crate::{Color, KeyColor, Outline};

const PATH_KEYS: &[&str] = &["image", "atlas", "model", "include", "line_function"];

/// Replaces a value, and keeps the comment beside it.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

/// Sets the keys whose value differs from `before`, or all of them.
fn update(item: &mut Item, now: Vec<(&str, Value)>, before: Option<Vec<(&str, Value)>>) {
    let Some(table) = item.as_table_like_mut() else { return };
    let keys = table.len();
    for (index, (key, value)) in now.into_iter().enumerate() {
        if before.as_ref().is_none_or(|before| before[index].1.to_string() != value.to_string()) {
            set(table, key, value);
        }
    }
    // The space before the closing brace belongs to the value that was last.
    if let Some(inline) = item.as_inline_table_mut().filter(|inline| inline.len() > keys)
        && let Some((_, last)) = inline.iter_mut().take(keys).last()
        && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
    {
        last.decor_mut().set_suffix("");
    }
}

/// The tables of a list, in either spelling.
fn rows(list: Option<&mut Item>) -> Vec<&mut dyn TableLike> {
    match list {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(array))) => {
            array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

fn write_style(character: &mut dyn TableLike, now: &Style, before: &Style) {
    if let Some(line) = now.line.filter(|_| now.line != before.line) {
        let usual = Line { method: LineMethod::Distance, outline: Outline::default(), group: None };
        // A table in place of `outline = false` lets a preset's keys back in, so it must state them all.
        let hides_preset =
            before.line.is_none() && character.contains_key("preset") && character.contains_key("outline");
        if !character.get("outline").is_some_and(Item::is_table_like) {
            set(character, "outline", InlineTable::new().into());
        }
        let known = (!hides_preset).then(|| write_line(before.line.unwrap_or(usual)));
        let group =
            line.group.filter(|_| before.line.is_none()).map(|group| ("group", i64::from(group).into()));
        if let Some(outline) = character.get_mut("outline") {
            update(outline, write_line(line), known);
            update(outline, group.into_iter().collect(), None);
        }
    }
    for keyframe in rows(character.get_mut("keyframes")) {
        for (key, pinned) in [("outline_width", now.pins_width), ("outline_color", now.pins_color)] {
            if pinned {
                keyframe.remove(key);
            }
        }
    }
    if let Some(crowd) =
        character.get_mut("instances").and_then(Item::as_table_like_mut).filter(|_| now.pins_color)
    {
        crowd.remove("outline_colors");
    }
}

/// Rewrites every path in a document.
struct Repoint<F>(F);

impl<F: Fn(&str) -> String> VisitMut for Repoint<F> {
    fn visit_table_like_kv_mut(&mut self, key: toml_edit::KeyMut<'_>, item: &mut Item) {
        let paths = match item.as_value_mut().filter(|_| PATH_KEYS.contains(&key.get())) {
            Some(Value::Array(array)) => array.iter_mut().collect(),
            Some(path @ Value::String(_)) => vec![path],
            _ => return self.visit_item_mut(item),
        };
        for path in paths {
            let mut moved = Value::from(self.0(path.as_str().unwrap_or_default()));
            *moved.decor_mut() = path.decor().clone();
            *path = moved;
        }
    }
}

fn real_folder(file: &Path) -> io::Result<PathBuf> {
    std::path::absolute(file)?.parent().ok_or(io::ErrorKind::InvalidInput)?.canonicalize()
}

/// The way between two canonical folders: absolute where they share no root.
fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| std::path::Component::ParentDir);
    if shared == 0 { to.into() } else { up.chain(to.components().skip(shared)).collect() }
}

/// A failure leaves whatever was at `path`.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or(path.into());
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    fs::write(&partial, bytes)
        .and_then(|()| fs::rename(&partial, &path))
        .inspect_err(|_| drop(fs::remove_file(&partial)))
}

impl Scene {
    /// Writes a scene file with the present outlines, key-colour pass and animations. The rest of the text
    /// stays as it was, comments included, and its paths are made right for the new place.
    ///
    /// `path` ends in `.toml`. A built-in scene's art goes beside it, to a folder `NAME-files`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot save the scene: {cause}")).in_file(path)
        };
        if !super::files::has_extension(path, &["toml"]) {
            return Err(failed(&"its name must end in .toml"));
        }
        let mut document = self.origin.source.text.parse().map_err(|error| failed(&error))?;
        self.write_changes(&mut document);
        let prefix = self.way_to_files(path).map_err(|error| failed(&error))?;
        if prefix != Path::new("") {
            let holder = prefix.join("scene");
            Repoint(|written: &str| beside(&holder, written).to_string_lossy().replace('\\', "/"))
                .visit_document_mut(&mut document);
        }
        write_whole(path, document.to_string().as_bytes()).map_err(|error| failed(&error))
    }

    fn write_changes(&self, document: &mut DocumentMut) {
        let origin = &self.origin;
        for (index, character) in rows(document.get_mut("character")).into_iter().enumerate() {
            let (now, before) = (&self.styles[index], &origin.styles[index]);
            write_style(character, now, before);
            if let Some(model) =
                self.content.figures[index].model.filter(|_| now.animation != before.animation)
            {
                let model = &self.content.models[model];
                let name = model.animation_names().find(|name| model.animation(name).ok() == now.animation);
                set(character, "animation", name.unwrap_or("none").into());
            }
        }
        match self.key_color {
            Some(pass) => {
                let before =
                    origin.key_color.unwrap_or(KeyColor::new(usual_key(self.background()), Color::WHITE));
                let table = document.entry("key_color").or_insert_with(toml_edit::table);
                update(table, write_key_color(pass), Some(write_key_color(before)));
            }
            None => drop(document.remove("key_color")),
        }
    }

    /// The way from a file at `path` to the folder that the scene's paths start from.
    fn way_to_files(&self, path: &Path) -> io::Result<PathBuf> {
        let (folder, origin) = (real_folder(path)?, &self.origin);
        if !origin.files.builtin {
            return Ok(way(&folder, &real_folder(&origin.source.path)?));
        }
        let name = PathBuf::from(format!("{}-files", path.file_stem().unwrap_or_default().to_string_lossy()));
        let mut files = origin.files.clone();
        for file in
            origin.files.seen.iter().chain(&origin.line_function).filter(|file| **file != origin.source.path)
        {
            let (copy, bytes) = (folder.join(&name).join(file), files.read(file, FILE_BYTES)?);
            // A copy from an earlier save may have been edited since.
            if !copy.exists() {
                fs::create_dir_all(copy.parent().unwrap_or(&folder))?;
                write_whole(&copy, &bytes)?;
            }
        }
        Ok(name)
    }
}
