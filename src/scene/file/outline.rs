//! `outline` and `[key_color]`, read and written.

use super::{Reader, table::Table, value::Value};
use crate::{
    Color, Corners, KeyColor, Occlusion, Outline, Side, Unit, ZBias,
    limits::LINE_WIDTH,
    scene::{
        error::Result,
        style::{Line, LineMethod},
    },
};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "method", "width", "unit", "color", "z_bias", "corners", "group", "effect", "cutoff", "antialias", "fill",
    "gap", "softness", "side", "offset", "hidden_color", "occlusion",
];
const KEY_COLOR_KEYS: &[&str] = &["key", "bias", "size", "color", "transparent", "effect"];

// Where a choice has several words, the first is the one that we write.
const UNITS: &[(&str, Unit)] = &[
    ("px", Unit::Pixels),
    ("texel", Unit::Texels),
    ("uv", Unit::Uv),
    ("pixel", Unit::Pixels),
    ("pixels", Unit::Pixels),
    ("texels", Unit::Texels),
];
const CORNERS: &[(&str, Corners)] = &[("round", Corners::Round), ("square", Corners::Square)];
const SIDES: &[(&str, Side)] = &[
    ("outside", Side::Outside),
    ("inside", Side::Inside),
    ("center", Side::Center),
    ("centre", Side::Center),
];
const OCCLUSIONS: &[(&str, Occlusion)] =
    &[("depth", Occlusion::Depth), ("source", Occlusion::Source), ("none", Occlusion::None)];

/// A character's `outline` over those of its presets, or `None` for scenery.
pub(super) fn layers<'a>(character: &Table<'a>) -> Result<Option<Table<'a>>> {
    let mut outline: Option<Table> = None;
    for value in character.all("outline") {
        match value.raw().as_bool() {
            Some(wanted) => outline = wanted.then(|| outline.unwrap_or_default()),
            None => outline.get_or_insert_default().lay(value, KEYS)?,
        }
    }
    Ok(outline)
}

fn length(value: Value) -> Result<f32> {
    value.within(0.0..=LINE_WIDTH)
}

fn color_or_none(value: Value) -> Result<Option<Color>> {
    if value.is_word("none") { Ok(None) } else { value.color().map(Some) }
}

impl Reader {
    pub(super) fn line(&mut self, character: &Table) -> Result<Option<Line>> {
        let Some(table) = layers(character)? else { return Ok(None) };
        let z_bias = |value: Value| match value.number() {
            _ if value.is_word("auto") => Ok(ZBias::Auto),
            number => number.map(ZBias::World).map_err(|_| value.expected("\"auto\" or a finite number")),
        };
        let offset = |value: Value| value.array("[x, y]", |axis| axis.within(-LINE_WIDTH..=LINE_WIDTH));
        let cutoff = |value: Value| {
            value
                .within(f32::MIN_POSITIVE..=1.0)
                .map_err(|_| value.expected("a number above 0, and at most 1"))
        };
        let usual = Outline::default();
        let outline = Outline {
            method: usual.method,
            width: table.or("width", usual.width, length)?,
            color: table.or("color", usual.color, Value::color)?,
            unit: table.or("unit", usual.unit, |value| value.choice(UNITS))?,
            z_bias: table.or("z_bias", usual.z_bias, z_bias)?,
            corners: table.or("corners", usual.corners, |value| value.choice(CORNERS))?,
            effect: table.or("effect", usual.effect, Value::natural)?,
            cutoff: table.or("cutoff", usual.cutoff, cutoff)?,
            antialias: table.or("antialias", usual.antialias, Value::flag)?,
            fill: table.or("fill", usual.fill, Value::flag)?,
            gap: table.or("gap", usual.gap, length)?,
            softness: table.or("softness", usual.softness, Value::share)?,
            side: table.or("side", usual.side, |value| value.choice(SIDES))?,
            offset: table.or("offset", usual.offset, offset)?,
            hidden_color: table.or("hidden_color", usual.hidden_color, color_or_none)?,
            occlusion: table.or("occlusion", usual.occlusion, |value| value.choice(OCCLUSIONS))?,
        };
        let group = table.optional("group", |value| {
            let next = self.groups.len() as u32;
            Ok(*self.groups.entry(value.name()?).or_insert(next))
        })?;
        let method = table.or("method", LineMethod::Distance, |value| value.choice(LineMethod::WORDS))?;
        Ok(Some(Line { method, outline, group }))
    }
}

/// The key of a pass that names none.
pub(in crate::scene) fn usual_key(background: Color) -> Option<Color> {
    (background.alpha() > 0.0).then_some(background)
}

pub(super) fn key_color(value: Value, background: Color) -> Result<KeyColor> {
    let table = Table::new(value, KEY_COLOR_KEYS)?;
    let usual = KeyColor::new(usual_key(background), Color::WHITE);
    Ok(KeyColor {
        key: table.or("key", usual.key, color_or_none)?,
        bias: table.or("bias", usual.bias, |value| value.within(0.0..=2.0))?,
        size: table.or("size", usual.size, length)?,
        color: table.or("color", usual.color, Value::color)?,
        transparent: table.or("transparent", usual.transparent, Value::flag)?,
        effect: table.or("effect", usual.effect, Value::natural)?,
    })
}

type Written = Vec<(&'static str, toml_edit::Value)>;

fn word<T: PartialEq>(choices: &[(&str, T)], choice: T) -> toml_edit::Value {
    choices.iter().find(|(_, candidate)| *candidate == choice).map_or("", |(word, _)| word).into()
}

fn number(value: f32) -> toml_edit::Value {
    // By way of its shortest decimal form, or 0.1 would be saved as 0.10000000149.
    value.to_string().parse().unwrap_or_else(|_| f64::from(value).into())
}

fn color(value: Option<Color>) -> toml_edit::Value {
    value.map_or("none".into(), |color| color.to_string().into())
}

pub(in crate::scene) fn write_line(Line { method, outline, .. }: Line) -> Written {
    vec![
        ("method", word(LineMethod::WORDS, method)),
        ("width", number(outline.width)),
        ("unit", word(UNITS, outline.unit)),
        ("color", color(Some(outline.color))),
        ("z_bias", if let ZBias::World(bias) = outline.z_bias { number(bias) } else { "auto".into() }),
        ("corners", word(CORNERS, outline.corners)),
        ("effect", i64::from(outline.effect).into()),
        ("cutoff", number(outline.cutoff)),
        ("antialias", outline.antialias.into()),
        ("fill", outline.fill.into()),
        ("gap", number(outline.gap)),
        ("softness", number(outline.softness)),
        ("side", word(SIDES, outline.side)),
        ("offset", outline.offset.into_iter().map(number).collect()),
        ("hidden_color", color(outline.hidden_color)),
        ("occlusion", word(OCCLUSIONS, outline.occlusion)),
    ]
}

pub(in crate::scene) fn write_key_color(pass: KeyColor) -> Written {
    vec![
        ("key", color(pass.key)),
        ("bias", number(pass.bias)),
        ("size", number(pass.size)),
        ("color", color(Some(pass.color))),
        ("transparent", pass.transparent.into()),
        ("effect", i64::from(pass.effect).into()),
    ]
}
