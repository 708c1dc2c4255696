//! A flag for each field of a line that shows on a finished picture, and `--line`.

use ash_outline::{
    Color, Outline, Unit,
    scene::{FieldKind, FieldValue, OutlineField},
};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::options::number;

/// `--width` and `--color` are flags of every command.
const SHARED: [&str; 2] = ["width", "color"];

fn flagged_fields() -> impl Iterator<Item = &'static OutlineField> {
    OutlineField::all().iter().filter(|field| !field.scene_only && !SHARED.contains(&field.key))
}

fn is_on_by_default(field: &OutlineField) -> bool {
    field.get(&Outline::default()) == FieldValue::Flag(true)
}

fn flag_name(field: &OutlineField) -> String {
    format!("{}{}", if is_on_by_default(field) { "no-" } else { "" }, field.key.replace('_', "-"))
}

fn parse(field: &OutlineField, text: &str) -> Result<FieldValue, String> {
    if let Some(word) = field.word(text) {
        return Ok(word);
    }
    let number = number(field.range(Unit::Pixels));
    Ok(match field.kind {
        FieldKind::Choice(words) => return Err(format!("write one of {}", words.join(", "))),
        FieldKind::Flag => FieldValue::Flag(text.parse().map_err(|_| "write true or false")?),
        FieldKind::Whole => FieldValue::Whole(text.parse().map_err(|_| "it must be a whole number")?),
        FieldKind::Color => FieldValue::Color(text.parse::<Color>().map_err(|error| error.to_string())?),
        FieldKind::Pair => {
            let (x, y) = text.split_once(',').ok_or("write it like 4,-2")?;
            FieldValue::Pair([number(x)?, number(y)?])
        }
        _ => FieldValue::Number(number(text)?),
    })
}

fn flag(field: &'static OutlineField) -> Arg {
    let flag = Arg::new(field.key).long(&*flag_name(field).leak()).help(field.about);
    let flag = flag.help_heading(field.distance_only.then_some("Styles of the distance method"));
    let value_name = match field.kind {
        FieldKind::Flag if is_on_by_default(field) => {
            let (first, rest) = field.about.split_at(1);
            return flag.action(ArgAction::SetTrue).help(format!("Turns off {}{rest}", first.to_lowercase()));
        }
        FieldKind::Flag => return flag.action(ArgAction::SetTrue),
        FieldKind::Choice(words) => words.join("|").leak(),
        FieldKind::Length | FieldKind::Pixels => "PX",
        FieldKind::Share => "0..1",
        FieldKind::Pair => "X,Y",
        FieldKind::Color => "HEX",
        _ => "NUMBER",
    };
    let usual = match field.get(&Outline::default()) {
        FieldValue::Word(word) => format!(" [default: {word}]"),
        FieldValue::Number(number) => format!(" [default: {number}]"),
        _ => String::new(),
    };
    flag.value_name(value_name)
        .help(format!("{}{usual}", field.about))
        .allow_negative_numbers(true)
        .allow_hyphen_values(field.kind == FieldKind::Pair)
        .value_parser(|text: &str| parse(field, text))
}

/// Fields with the values that the command line gives them.
#[derive(Clone, Default)]
pub struct Settings(Vec<(&'static OutlineField, FieldValue)>);

impl Settings {
    /// Parses `WIDTH:COLOR`, and any `:KEY=VALUE` after it.
    pub fn of_line(text: &str) -> Result<Self, String> {
        let mut words = text.split(':');
        let (width, color) = words.next().zip(words.next()).ok_or("write it like 4:ffcc00")?;
        let more = words.map(|word| word.split_once('=').unwrap_or((word, "true")));
        let settings = SHARED.into_iter().zip([width, color]).chain(more).map(|(key, value)| {
            let field = OutlineField::all().iter().find(|field| field.key == key && !field.scene_only);
            let field = field.ok_or_else(|| {
                let keys: Vec<_> = flagged_fields().map(|field| field.key).collect();
                format!("a line has no {key:?}; it takes {}", keys.join(", "))
            })?;
            Ok((field, parse(field, value).map_err(|cause| format!("{key}: {cause}"))?))
        });
        settings.collect::<Result<_, String>>().map(Self)
    }

    pub fn apply(&self, outline: &mut Outline) -> anyhow::Result<()> {
        Ok(self.0.iter().try_for_each(|(field, value)| field.set(outline, *value))?)
    }

    /// The first flag that no other method can honour. Any of them can do without a style.
    pub fn needing_distance(&self) -> Option<String> {
        let mut styles = self.0.iter().filter(|(_, value)| *value != FieldValue::Flag(false));
        styles.find(|(field, _)| field.distance_only).map(|(field, _)| flag_name(field))
    }
}

impl clap::Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(flagged_fields().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |field: &OutlineField| match field.kind {
            FieldKind::Flag => {
                matches.get_flag(field.key).then(|| FieldValue::Flag(!is_on_by_default(field)))
            }
            _ => matches.get_one(field.key).copied(),
        };
        Ok(Self(flagged_fields().filter_map(|field| Some((field, given(field)?))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}
