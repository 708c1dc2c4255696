//! `[[character]]`.

use std::collections::HashMap;

use glam::Vec4;

use super::{Reader, crowd::Crowd, keyframes::Keyed, presets, table::Table, value::Value};
use crate::{
    limits::LINE_WIDTH,
    scene::{
        content::{Figure, Piece},
        error::{Result, listing},
        limits::PART_DEPTH,
        model::{AnimationId, Model, ModelError},
        style::Style,
    },
};

#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "name", "preset", "position", "z", "scale", "rotation", "outline", "opacity", "tint", "lit", "part",
    "model", "animation", "speed", "time_offset", "instances", "keyframes", "loop", "ease",
];
const KEYED: &[&str] =
    &["position", "z", "scale", "rotation", "tint", "opacity", "outline_width", "outline_color"];

/// The animation of that name, or `None` for the rest pose.
pub(in crate::scene) fn find_animation(model: &Model, name: &str) -> Result<Option<AnimationId>, ModelError> {
    match model.animation(name) {
        Err(_) if name.eq_ignore_ascii_case("none") => Ok(None),
        found => found.map(Some),
    }
}

/// Indices of the pieces, each after its parent.
fn parents_first(pieces: &[Piece], tables: &[Table]) -> Result<Vec<usize>> {
    let mut depths: Vec<Option<usize>> = vec![None; pieces.len()];
    let (mut order, mut chain) = (Vec::with_capacity(pieces.len()), Vec::new());
    let too_deep = |index: usize| -> Result<Vec<usize>> {
        Err(tables[index].required("parent")?.error(format!("the limit is a chain of {PART_DEPTH} parents")))
    };
    for start in 0..pieces.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| depths[index].is_none()) {
            if chain.contains(&index) {
                return Err(tables[index].required("parent")?.error("the parents form a cycle"));
            }
            if chain.len() > PART_DEPTH {
                return too_deep(start);
            }
            chain.push(index);
            next = pieces[index].parent;
        }
        while let Some(index) = chain.pop() {
            let depth = pieces[index].parent.and_then(|parent| depths[parent]).map_or(0, |above| above + 1);
            if depth > PART_DEPTH {
                return too_deep(index);
            }
            depths[index] = Some(depth);
            order.push(index);
        }
    }
    Ok(order)
}

impl Reader {
    fn pieces(&mut self, tables: &[Table], lit: Option<bool>) -> Result<Vec<Piece>> {
        let mut pieces: Vec<_> = tables.iter().map(|table| self.piece(table, lit)).collect::<Result<_>>()?;
        let names = || tables.iter().map(|table| table.get("name").and_then(|name| name.raw().as_str()));
        let mut by_name = HashMap::new();
        for (index, name) in names().enumerate().filter_map(|(index, name)| Some((index, name?))) {
            by_name.entry(name).and_modify(|unique| *unique = None).or_insert(Some(index));
        }
        let find = |value: Value| match by_name.get(value.text()?) {
            Some(unique) => unique.ok_or_else(|| value.error("several parts have that name")),
            None => {
                Err(value.error(format!("no part has that name; there are {}", listing(names().flatten()))))
            }
        };
        for (index, table) in tables.iter().enumerate() {
            pieces[index].parent = table.optional("parent", find)?;
            let Some(clip) = table.get("clip") else { continue };
            let clipper = find(clip)?;
            if clipper == index {
                return Err(clip.error("a part cannot clip itself"));
            }
            if pieces[clipper].masks.is_empty() {
                pieces[clipper].masks = self.masks(&pieces[clipper], clip)?;
            }
            pieces[index].clip = Some(clipper);
        }
        Ok(pieces)
    }

    /// The character, and what may change about it later. `written` is its own table.
    pub(super) fn figure(&mut self, table: &Table, written: Value) -> Result<(Figure, Style)> {
        let keyed = Keyed::read(table, KEYED, &mut self.library.budgets.keyframes)?;
        let line = self.line(table)?;
        let crowd = Crowd::read(table.get("instances"))?;
        let parts = presets::parts(table)?;
        let blamed = table.get("instances").unwrap_or(written);
        self.library.budgets.characters.spend(blamed, crowd.count)?;
        self.library.budgets.parts.spend(blamed, crowd.count * parts.len() as u64)?;

        let model = table.optional("model", |model| self.library.model(model))?;
        let animation = match model.map(|model| &self.library.models[model]) {
            Some(model) => {
                self.library.budgets.parts.spend(blamed, crowd.count * model.part_count() as u64)?;
                let first = model.first_animation();
                table.or("animation", first, |name| name.blame(find_animation(model, &name.name()?)))?
            }
            None => table.refuse(&["animation"], "it needs `model`").map(|()| None)?,
        };
        let lit = table.optional("lit", Value::flag)?;
        let pieces = self.pieces(&parts, lit)?;
        let speed = table.or("speed", 1.0, Value::number)?;
        let figure = Figure {
            name: table.optional("name", Value::text)?.map(String::from),
            placement: keyed.placement(self.space, model.is_some())?,
            timeline: keyed.timeline,
            tint: keyed.track("tint", Vec4::ONE, Value::linear_color)?,
            opacity: keyed.track("opacity", 1.0, Value::share)?,
            outline_width: keyed.optional("outline_width", |width| width.within(0.0..=LINE_WIDTH))?,
            outline_color: keyed.optional("outline_color", Value::linear_color)?,
            speed,
            order: parents_first(&pieces, &parts)?,
            pieces,
            model,
            model_is_lit: lit.unwrap_or(true),
            instances: crowd.instances(self.space, speed, table.or("time_offset", 0.0, Value::number)?)?,
        };
        Ok((figure, Style::new(line, animation)))
    }
}
