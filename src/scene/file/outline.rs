//! `outline` and `[key_color]`, read and written.

use std::sync::LazyLock;

use super::{Reader, table::Table, value::Value};
use crate::{
    Color, KeyColor, Outline, Unit,
    limits::{LINE_WIDTH, STACKED_LINES},
    scene::{
        error::{Result, listing},
        fields::{FieldKind, FieldValue, OutlineField},
        style::{Line, LineMethod, usual_key},
    },
};

const KEY_COLOR_KEYS: &[&str] = &["key", "bias", "size", "color", "transparent", "effect"];

const SOURCES: &[(&str, bool)] = &[("model", true), ("none", false)];

static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    ["method", "group", "from"].into_iter().chain(OutlineField::all().iter().map(|field| field.key)).collect()
});

fn method(table: &Table) -> Result<LineMethod> {
    table.or("method", LineMethod::Distance, |value| value.choice(LineMethod::WORDS))
}

fn stack(list: Value<'_>) -> Result<Vec<Table<'_>>> {
    let count = list.items()?.len();
    if let Some(extra) = list.items()?.nth(STACKED_LINES) {
        return Err(extra.error(format!("there are {count} lines, and the limit is {STACKED_LINES}")));
    }
    let lines = list.items()?.map(|row| {
        let line = Table::new(row, &KEYS)?;
        if count > 1 && method(&line)? != LineMethod::Distance {
            line.refuse(&["method"], "only distance lines can be stacked")?;
        }
        Ok(line)
    });
    lines.collect()
}

/// A character's lines, front first; scenery has none. A list replaces its presets' lines, and a table lies
/// over the first of them.
pub(super) fn layers<'a>(character: &Table<'a>) -> Result<Vec<Table<'a>>> {
    let mut lines = Vec::new();
    for value in character.all("outline") {
        match value.raw().as_bool() {
            Some(false) => lines.clear(),
            _ if value.is_word("model") => lines = vec![Table::default()],
            _ if value.raw().is_array() => lines = stack(value)?,
            flag => {
                lines.resize_with(lines.len().max(1), Table::default);
                if flag.is_none() {
                    lines[0].lay(value, &KEYS)?;
                }
            }
        }
    }
    Ok(lines)
}

fn length(value: Value) -> Result<f32> {
    value.within(0.0..=LINE_WIDTH)
}

fn color_or_none(value: Value) -> Result<Option<Color>> {
    if value.is_word("none") { Ok(None) } else { value.color().map(Some) }
}

fn field_value(field: &OutlineField, value: Value, unit: Unit) -> Result<FieldValue> {
    if let Some(word) = value.raw().as_str().and_then(|text| field.word(text)) {
        return Ok(word);
    }
    let range = field.range(unit);
    let number = |value: Value| {
        value.within(range.clone()).map_err(|_| {
            let unset = field.unset.map_or(String::new(), |word| format!("{word:?} or "));
            value.expected(match (*range.start(), range.end()) {
                (least, most) if least > 0.0 => format!("{unset}a number above 0, and at most {most}"),
                (least, most) => format!("{unset}a number from {least} to {most}"),
            })
        })
    };
    Ok(match field.kind {
        FieldKind::Flag => FieldValue::Flag(value.flag()?),
        FieldKind::Whole => FieldValue::Whole(value.natural()?),
        FieldKind::Length | FieldKind::Pixels | FieldKind::World | FieldKind::Angle | FieldKind::Share => {
            FieldValue::Number(number(value)?)
        }
        FieldKind::Pair => FieldValue::Pair(value.array("[x, y]", number)?),
        FieldKind::Color => FieldValue::Color(value.color()?),
        FieldKind::Choice(words) => {
            return Err(value.expected(format!("one of {}", listing(words.iter().copied()))));
        }
    })
}

/// The key that asks for the model's own lines, unless a later one has taken that back.
fn asks_for_own_lines<'a>(character: &Table<'a>, front: &Table<'a>) -> Result<Option<Value<'a>>> {
    if let Some(from) = front.get("from") {
        return Ok(from.choice(SOURCES)?.then_some(from));
    }
    let mut whole = character
        .all("outline")
        .filter(|value| !value.raw().is_table() && value.raw().as_bool() != Some(true));
    Ok(whole.next_back().filter(|value| value.is_word("model")))
}

fn outline(table: &Table, mut outline: Outline) -> Result<Outline> {
    for field in OutlineField::all() {
        let Some(value) = table.get(field.key) else { continue };
        let read = field_value(field, value, outline.unit)?;
        field.set(&mut outline, read)?;
        // What one key allows may depend on those before it.
        value.blame(outline.check())?;
    }
    Ok(outline)
}

impl Reader {
    pub(super) fn line(
        &mut self,
        character: &Table,
        tables: &[Table],
        model: Option<usize>,
    ) -> Result<Option<Line>> {
        let Some((front, behind)) = tables.split_first() else { return Ok(None) };
        let mut group = None;
        for value in tables.iter().filter_map(|table| table.get("group")) {
            let next = self.groups.len() as u32;
            let named = *self.groups.entry(value.name()?).or_insert(next);
            if *group.get_or_insert(named) != named {
                return Err(value.error("the lines of a stack share one silhouette, and so one group"));
            }
        }
        behind.iter().try_for_each(|table| {
            table.refuse(&["from"], "only the first line of a stack can be the model's")
        })?;
        let own = asks_for_own_lines(character, front)?.map(|key| {
            let model = &self.library.models[model.ok_or_else(|| key.error("it needs `model`"))?];
            model
                .own_lines(self.height)
                .ok_or_else(|| key.error("none of the model's materials has an MToon line"))
        });
        let own = own.transpose()?;
        let behind = behind.iter().map(|table| outline(table, Outline::default())).collect::<Result<_>>()?;
        let outline = outline(front, own.map_or(Outline::default(), |own| own.outline))?;
        Ok(Some(Line { method: method(front)?, outline, behind, group, own }))
    }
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

pub(super) fn number(value: f32) -> toml_edit::Value {
    // By way of its shortest decimal form, or 0.1 would be saved as 0.10000000149.
    value.to_string().parse().unwrap_or_else(|_| f64::from(value).into())
}

pub(super) fn color(value: Option<Color>) -> toml_edit::Value {
    value.map_or("none".into(), |color| color.to_string().into())
}

pub(in crate::scene) fn write_line(method: LineMethod, outline: &Outline) -> Written {
    let fields = OutlineField::all().iter().map(|field| {
        let value = match field.get(outline) {
            FieldValue::Flag(flag) => flag.into(),
            FieldValue::Whole(whole) => i64::from(whole).into(),
            FieldValue::Number(value) => number(value),
            FieldValue::Pair(pair) => pair.into_iter().map(number).collect(),
            FieldValue::Color(value) => color(Some(value)),
            FieldValue::Word(word) => word.into(),
        };
        (field.key, value)
    });
    [("method", word(LineMethod::WORDS, method))].into_iter().chain(fields).collect()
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
