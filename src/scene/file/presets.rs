//! `[preset.NAME]` and `include`: keys that characters share.

use std::collections::{BTreeMap, HashMap};

use super::{character, outline, part, style, table::Table, value::Value};
use crate::scene::{
    error::{Result, listing},
    files::Files,
    foreign::expect_text,
    limits::REFERENCES,
    origin::Source,
};

pub(super) const INCLUDED_KEYS: &[&str] = &["version", "include", "preset"];

/// Reads the files that a scene includes, and those that they include, each once.
pub(super) fn included(scene: &Table, files: &mut Files) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let mut wanted = Vec::new();
    add_included(scene, files, &mut wanted, &mut sources)?;
    Ok(sources)
}

fn add_included(
    holder: &Table,
    files: &mut Files,
    wanted: &mut Vec<std::path::PathBuf>,
    sources: &mut Vec<Source>,
) -> Result<()> {
    for value in holder.all("include").flat_map(Value::one_or_many) {
        let path = value.path()?;
        let identity = path.canonicalize().ok().filter(|_| !files.builtin).unwrap_or(path.clone());
        if wanted.contains(&identity) {
            continue;
        }
        if wanted.len() == REFERENCES {
            return Err(value.error(format!("the limit is {REFERENCES} included files")));
        }
        wanted.push(identity);
        let text = value.blame(expect_text(files, &path, "a scene file"))?;
        let source = Source::new(path, &text);
        let root = source.parse()?;
        let table = super::top_level(Value::new(&source, "an included file", &root), INCLUDED_KEYS)?;
        add_included(&table, files, wanted, sources)?;
        sources.push(source.clone());
    }
    Ok(())
}

pub(super) struct Presets<'a>(BTreeMap<&'a str, Value<'a>>);

impl<'a> Presets<'a> {
    /// A later file's preset replaces an earlier one's of the same name.
    pub fn collect(files: &Table<'a>) -> Result<Self> {
        let mut presets = BTreeMap::new();
        for list in files.all("preset") {
            for (name, node) in list.raw().as_table().ok_or_else(|| list.expected("[preset.NAME] tables"))? {
                let preset = Value::new(list.source, "preset", node);
                // Unknown keys are errors even in a preset that nothing uses.
                let table = Table::new(preset, character::KEYS)?;
                parts(&table)?;
                outline::layers(&table)?;
                style::tables(&table)?;
                presets.insert(name.get_ref().as_ref(), preset);
            }
        }
        Ok(Self(presets))
    }

    /// A character's table over those of its presets.
    pub fn apply(&self, character: Value<'a>) -> Result<Table<'a>> {
        let mut table = Table::default();
        self.lay(character, &mut table, &mut Vec::new(), &mut Vec::new())?;
        Ok(table)
    }

    fn lay(
        &self,
        layer: Value<'a>,
        table: &mut Table<'a>,
        open: &mut Vec<&'a str>,
        done: &mut Vec<&'a str>,
    ) -> Result<()> {
        for value in Table::new(layer, character::KEYS)?.all("preset").flat_map(Value::one_or_many) {
            let name = value.text()?;
            let Some(&preset) = self.0.get(name) else {
                return Err(value.error(format!(
                    "there is no preset {name:?}; the scene has {}",
                    listing(self.0.keys().copied())
                )));
            };
            if open.contains(&name) {
                return Err(value.error(format!("presets form a cycle: {} -> {name}", open.join(" -> "))));
            }
            if open.len() + done.len() > REFERENCES {
                return Err(value.error(format!("the limit is {REFERENCES} presets for one character")));
            }
            if !done.contains(&name) {
                open.push(name);
                self.lay(preset, table, open, done)?;
                done.extend(open.pop());
            }
        }
        table.layers.push(layer);
        Ok(())
    }
}

/// A character's parts. One that has the name of a part from an earlier layer lies over that part.
pub(super) fn parts<'a>(character: &Table<'a>) -> Result<Vec<Table<'a>>> {
    let mut parts: Vec<Table> = Vec::new();
    let mut named = HashMap::new();
    for list in character.all("part") {
        let inherited = parts.len();
        for row in Table::rows(list)? {
            let part = Table::new(row, part::KEYS)?;
            let name = part.optional("name", Value::text)?;
            match name.map(|name| *named.entry(name).or_insert(parts.len())) {
                Some(index) if index < inherited => parts[index].layers.push(row),
                _ => parts.push(part),
            }
        }
    }
    Ok(parts)
}
