//! Writes a scene back as a scene file: its own text, with what has changed since.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use glam::{DVec3, Vec3A};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value, visit_mut::VisitMut};

use super::{
    camera::{Navigation, Viewpoint},
    error::{Error, Result},
    file::{write_key_color, write_line, write_styles},
    files::{PATH_KEYS, beside},
    limits::{FILE_BYTES, NUMBER},
    loaded::Scene,
    style::{Line, LineMethod, Style, usual_key},
};
use crate::{Color, KeyColor, Outline};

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

/// Sets the keys whose value differs from `before`.
fn update(table: &mut dyn TableLike, now: Vec<(&str, Value)>, before: &[(&str, Value)]) {
    let keys = table.len();
    for ((key, value), (_, old)) in now.into_iter().zip(before) {
        if old.to_string() != value.to_string() {
            set(table, key, value);
        }
    }
    // The space before a closing brace belongs to the value that was last.
    if table.len() > keys
        && let Some((_, Item::Value(last))) = table.iter_mut().take(keys).last()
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

/// The keys of each line that is drawn, or of the first where none is.
fn written_lines(line: &Line) -> Vec<Vec<(&'static str, Value)>> {
    let lines = [&line.outline].into_iter().chain(line.drawn_behind());
    lines.map(|outline| write_line(line.method, outline)).collect()
}

/// Changes the keys that differ where the file's own text can take them, and else writes the lines anew.
fn write_outline(character: &mut dyn TableLike, now: &Line, before: Option<&Line>, group: Option<Value>) {
    let lines = written_lines(now);
    let has_preset = character.contains_key("preset");
    let is_list = character.get("outline").is_some_and(|item| item.is_array() || item.is_array_of_tables());
    if let Some(before) = before.filter(|before| before.own == now.own) {
        // A table lies over a preset's first line, and leaves the others.
        if !is_list && now.behind == before.behind {
            if !character.get("outline").is_some_and(Item::is_table_like) {
                let from = now.own.map(|_| ("from", "model"));
                set(character, "outline", InlineTable::from_iter(from).into());
            }
            if let Some(table) = character.get_mut("outline").and_then(Item::as_table_like_mut) {
                update(table, write_line(now.method, &now.outline), &written_lines(before)[0]);
            }
            return;
        }
        let tables = rows(character.get_mut("outline"));
        if tables.len() == lines.len() {
            let changes = tables.into_iter().zip(lines).zip(written_lines(before));
            return changes.for_each(|((table, now), before)| update(table, now, &before));
        }
    }
    let usual = write_line(LineMethod::Distance, &Outline::default());
    let mut tables = vec![InlineTable::new(); lines.len()];
    let first = now.own.map(|own| write_line(LineMethod::Distance, &own.outline));
    tables[0].extend(first.as_ref().map(|_| ("from", "model")));
    for (index, (table, line)) in tables.iter_mut().zip(lines).enumerate() {
        update(table, line, first.as_ref().filter(|_| index == 0).unwrap_or(&usual));
    }
    tables[0].extend(group.map(|name| ("group", name)));
    // Only a list keeps a preset's keys out.
    let hides_preset = has_preset && (before.is_some() || character.contains_key("outline"));
    let value = match tables.len() {
        1 if !hides_preset => tables.remove(0).into(),
        _ => tables.into_iter().collect(),
    };
    if !character.get("outline").is_some_and(Item::is_value) {
        character.remove("outline");
    }
    set(character, "outline", value);
}

fn write_style(character: &mut dyn TableLike, now: &Style, before: &Style, groups: &HashMap<String, u32>) {
    if let Some(line) = now.line.as_ref().filter(|_| now.line != before.line) {
        let group = line.group.map(|group| {
            let named = groups.iter().find(|(_, number)| **number == group);
            named.map_or(i64::from(group).into(), |(name, _)| name.into())
        });
        write_outline(character, line, before.line.as_ref(), group);
    }
    let flags = |style: &Style| vec![("art", style.art.into()), ("blocks_xray", style.blocks_xray.into())];
    update(character, flags(now), &flags(before));
    let nodes = |style: &Style| {
        let lists = [("hide", &style.nodes.hidden), ("outlined", &style.nodes.outlined)];
        Vec::from(lists.map(|(key, list)| (key, list.names().iter().collect())))
    };
    update(character, nodes(now), &nodes(before));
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

/// With the fewest digits that read back as the same `f32`.
fn number(value: f32) -> f64 {
    format!("{value:?}").parse().unwrap_or(value.into())
}

fn write_camera(table: &mut dyn TableLike, viewpoint: &Viewpoint, origin: DVec3) {
    let point = |point: Vec3A, from: DVec3| {
        (from + DVec3::from(point.to_array().map(number))).to_array().into_iter().collect()
    };
    let (opening, unused) = if viewpoint.is_orthographic { ("height", "fov") } else { ("fov", "height") };
    let moved = viewpoint.up.map(|_| "orbit");
    for key in ["from", "name", "keyframes", "loop", "ease", unused].into_iter().chain(moved) {
        table.remove(key);
    }
    let mut keys =
        vec![("position", point(viewpoint.position, origin)), ("target", point(viewpoint.target, origin))];
    keys.extend(viewpoint.up.map(|up| ("up", point(up, DVec3::ZERO))));
    keys.push((opening, number(viewpoint.opening).into()));
    keys.into_iter().for_each(|(key, value)| set(table, key, value));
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
    /// Writes a scene file with the present outlines, styles, key-colour pass, nodes and animations. The rest of the text
    /// stays as it was, comments included, and its paths are made right for the new place.
    ///
    /// `path` ends in `.toml`. A built-in scene's art goes beside it, to a folder `NAME-files`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref(), None)
    }

    /// The same, with a 3D scene's camera put where
    /// [`view_projection_from`](Self::view_projection_from) has it. The camera loses its keyframes, or its tie to a
    /// model, and a pan becomes a step sideways. A 2D scene has no camera to move, which is an error.
    pub fn save_from(&self, path: impl AsRef<Path>, seconds: f32, navigation: &Navigation) -> Result<()> {
        let path = path.as_ref();
        let refused = |cause| Error::new(format!("cannot save the camera: {cause}")).in_file(path);
        let viewpoint = self.viewpoint(seconds, navigation).ok_or_else(|| refused("a 2D scene has none"))?;
        let numbers = [viewpoint.position, viewpoint.target, Vec3A::splat(viewpoint.opening)];
        let fits = numbers.iter().all(|it| it.abs().cmple(Vec3A::splat(NUMBER)).all());
        if !(fits
            && navigation.zoom > 0.0
            && viewpoint.opening > 0.0
            && viewpoint.position != viewpoint.target)
        {
            return Err(refused("its place or its zoom is past what a scene file holds"));
        }
        self.write(path, Some(&viewpoint))
    }

    fn write(&self, path: &Path, viewpoint: Option<&Viewpoint>) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot save the scene: {cause}")).in_file(path)
        };
        if !super::files::has_extension(path, &["toml"]) {
            return Err(failed(&"its name must end in .toml"));
        }
        let target = path.canonicalize().ok();
        let mut others = self.files().iter().filter(|file| **file != self.origin.source.path);
        if target.is_some() && others.any(|file| file.canonicalize().ok() == target) {
            return Err(failed(&"it is a file that the scene refers to"));
        }
        let mut document: DocumentMut = self.origin.source.text.parse().map_err(|error| failed(&error))?;
        self.write_changes(&mut document);
        if let Some((table, viewpoint)) =
            document.get_mut("camera").and_then(Item::as_table_like_mut).zip(viewpoint)
        {
            write_camera(table, viewpoint, self.content.origin);
        }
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
            write_style(character, now, before, &origin.groups);
            if now.pieces != before.pieces {
                character.remove("style");
                set(character, "style", write_styles(&now.pieces.named, |path| self.as_written(path)));
            }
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
                if let Some(table) = table.as_table_like_mut() {
                    update(table, write_key_color(pass), &write_key_color(before));
                }
            }
            None => drop(document.remove("key_color")),
        }
    }

    /// A file's path, from the scene's own file.
    fn as_written(&self, path: &Path) -> String {
        let from_folder = real_folder(&self.origin.source.path).ok().zip(real_folder(path).ok());
        let moved = from_folder.filter(|_| !self.origin.files.builtin).map(|(from, to)| way(&from, &to));
        let path = moved.zip(path.file_name()).map_or(path.into(), |(folder, name)| folder.join(name));
        path.to_string_lossy().replace('\\', "/")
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
