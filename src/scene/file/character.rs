//! `[[character]]`.

use std::collections::HashMap;

use glam::Vec4;

use super::{Reader, crowd::Crowd, keyframes::Keyed, part::Draft, presets, table::Table, value::Value};
use crate::{
    Unit,
    scene::{
        content::{Figure, Node, Piece, Space},
        error::{Result, listing},
        fields::longest,
        limits::PART_DEPTH,
        model::{Branches, Model, NodeChoice},
        style::{Style, find_animation},
    },
};

#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "name", "preset", "position", "z", "scale", "rotation", "outline", "opacity", "tint", "lit", "part",
    "model", "animation", "speed", "time_offset", "instances", "keyframes", "loop", "ease", "art",
    "blocks_xray", "hide", "outlined", "style",
];
const KEYED: &[&str] =
    &["position", "z", "scale", "rotation", "tint", "opacity", "outline_width", "outline_color"];

/// How many parents lie above each part.
fn depths(parents: &[Option<usize>], tables: &[Table]) -> Result<Vec<usize>> {
    let depth = |start: usize| {
        let above = std::iter::successors(parents[start], |&index| parents[index]).take(PART_DEPTH + 1);
        let depth = above.clone().count();
        if depth <= PART_DEPTH {
            return Ok(depth);
        }
        let last = above.clone().last();
        let in_cycle = above.take(PART_DEPTH).find(|&index| Some(index) == last);
        let cause = in_cycle.map_or(format!("the limit is a chain of {PART_DEPTH} parents"), |_| {
            "the parents form a cycle".into()
        });
        Err(tables[in_cycle.unwrap_or(start)].required("parent")?.error(cause))
    };
    (0..parents.len()).map(depth).collect()
}

/// The nodes that a name or a list of names finds.
fn branches(model: &Model, names: Option<Value>) -> Result<Branches> {
    let names = names.into_iter().flat_map(Value::one_or_many);
    let found: Vec<_> =
        names.map(|name| name.blame(model.find_nodes(&name.name()?))).collect::<Result<_>>()?;
    Ok(model.branches(found.concat()))
}

struct Body {
    nodes: Vec<Node>,
    pieces: Vec<Piece>,
    /// The longest loop among the pieces.
    period: f32,
    has_depth: bool,
}

impl Reader {
    fn body(&mut self, tables: &[Table], lit: Option<bool>) -> Result<Body> {
        let mut drafts: Vec<_> = tables.iter().map(|table| self.draft(table, lit)).collect::<Result<_>>()?;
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
            let Some(clip) = table.get("clip") else { continue };
            let clipper = find(clip)?;
            if clipper == index {
                return Err(clip.error("a part cannot clip itself"));
            }
            if drafts[clipper].details.masks.is_empty() {
                drafts[clipper].details.masks = self.masks(&drafts[clipper], clip)?;
            }
            drafts[index].details.clip = Some(clipper);
        }
        let parents: Vec<_> =
            tables.iter().map(|table| table.optional("parent", find)).collect::<Result<_>>()?;
        let depths = depths(&parents, tables)?;
        let timelines = drafts.iter().flat_map(|draft| [draft.details.timeline, draft.details.cel_timeline]);
        let period = timelines.map(|timeline| timeline.period).fold(0.0, f32::max);
        let has_depth = drafts.iter().any(|draft| draft.has_depth);
        let split = |(piece, Draft { motion, fixed_keys, details, .. })| {
            (Node { piece, parent: parents[piece], motion }, Piece::new(fixed_keys, details))
        };
        let (mut nodes, pieces): (Vec<_>, _) = drafts.into_iter().enumerate().map(split).unzip();
        nodes.sort_by_key(|node| depths[node.piece]);
        Ok(Body { nodes, pieces, period, has_depth })
    }

    /// The character, and what may change about it later. `written` is its own table.
    pub(super) fn figure(
        &mut self,
        table: &Table,
        lines: &[Table],
        written: Value,
    ) -> Result<(Figure, Style)> {
        let keyed = Keyed::read(table, KEYED, &mut self.library.budgets.keyframes)?;
        let model = table.optional("model", |model| self.library.model(model))?;
        let line = self.line(table, lines, model)?;
        let widest = longest(line.as_ref().map_or(Unit::Pixels, |line| line.outline.unit));
        let crowd = Crowd::read(table.get("instances"))?;
        let parts = presets::parts(table)?;
        let blamed = table.get("instances").unwrap_or(written);
        self.library.budgets.characters.spend(blamed, crowd.count)?;
        self.library.budgets.parts.spend(blamed, crowd.count * parts.len() as u64)?;

        let mut chosen = NodeChoice::default();
        let animation = match model.map(|model| &self.library.models[model]) {
            Some(model) => {
                chosen.hidden = branches(model, table.get("hide"))?;
                chosen.outlined = branches(model, table.get("outlined"))?;
                self.library.budgets.parts.spend(blamed, crowd.count * model.part_count(&chosen) as u64)?;
                let first = model.first_animation();
                table.or("animation", first, |name| name.blame(find_animation(model, &name.name()?)))?
            }
            None => table.refuse(&["animation", "hide", "outlined"], "it needs `model`").map(|()| None)?,
        };
        let lit = table.optional("lit", Value::flag)?;
        let Body { nodes, pieces, period: pieces_period, has_depth } = self.body(&parts, lit)?;
        let anchor = keyed.anchor("position")?;
        let placement = keyed.placement(self.space, model.is_some(), anchor)?;
        let speed = table.or("speed", 1.0, Value::number)?;
        let figure = Figure {
            name: table.optional("name", Value::text)?.map(String::from),
            is_layer: self.space == Space::Screen
                && (model.is_some() || has_depth || placement.leaves_plane()),
            has_depth: model.is_some() || has_depth,
            anchor: anchor + crowd.anchor,
            placement,
            timeline: keyed.timeline,
            tint: keyed.track("tint", Vec4::ONE, Value::linear_color)?,
            opacity: keyed.track("opacity", 1.0, Value::share)?,
            outline_width: keyed.optional("outline_width", |width| width.within(0.0..=widest))?,
            outline_color: keyed.optional("outline_color", Value::linear_color)?,
            speed,
            nodes,
            pieces_period,
            pieces,
            part_names: parts.iter().map(|part| Some(part.get("name")?.raw().as_str()?.into())).collect(),
            model,
            model_is_lit: lit.unwrap_or(true),
            instances: crowd.instances(self.space, speed, table.or("time_offset", 0.0, Value::number)?)?,
        };
        let style = Style {
            line,
            pins_width: false,
            pins_color: false,
            art: table.or("art", true, Value::flag)?,
            blocks_xray: table.or("blocks_xray", false, Value::flag)?,
            animation,
            nodes: chosen,
            pieces: self.piece_styles(table, &figure, widest)?,
        };
        Ok((figure, style))
    }
}
