//! TOML values that know where they were written, so that every complaint names file, line, key and value.

use std::{
    fmt::Display,
    ops::{Range, RangeInclusive},
    path::PathBuf,
};

use glam::{DVec3, Vec2, Vec3A, Vec4};
use toml::{Spanned, de::DeValue};

use crate::{
    Color,
    scene::{
        anchor::anchor_of,
        error::{Error, Result},
        files::beside,
        limits::{NUMBER, TABLES},
        origin::Source,
        style::same_word,
    },
};

const LONGEST_QUOTE: usize = 80;
const BACKSLASH_ADVICE: &str =
    "in double quotes a backslash starts an escape: write / or \\\\, or use 'single quotes'";

impl Source {
    pub(super) fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        let tables = self.text.matches('{').count() + self.text.matches("[[").count();
        if tables > TABLES {
            return Err(
                Error::new(format!("it has {tables} tables, and the limit is {TABLES}")).in_file(&self.path)
            );
        }
        let table = toml::de::DeTable::parse(&self.text).map_err(|error| {
            if let Some(slip) = self.quoting_slip() {
                return slip;
            }
            let at = self.text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let start = self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            let line = self.quote(start..self.text.len());
            let advice = if line.contains('\\') { format!("; {BACKSLASH_ADVICE}") } else { String::new() };
            self.error(at, format!("{line}: {}{advice}", error.message()))
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// A bare colour's `#` starts a comment, so the parser may stumble only lines later.
    fn quoting_slip(&self) -> Option<Error> {
        let mut start = 0;
        self.text.split_inclusive('\n').find_map(|line| {
            let span = start..start + line.len();
            start = span.end;
            let advice = quoting_advice(line)?;
            Some(self.error(span.start, format!("{}: {advice}", self.quote(span))))
        })
    }

    pub(super) fn error(&self, offset: usize, cause: impl Display) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::new(cause).in_file(&self.path).on_line(line)
    }

    /// The first line of a span, cut short.
    fn quote(&self, span: Range<usize>) -> String {
        let line = self.text.get(span).and_then(|text| text.lines().next()).unwrap_or_default().trim();
        let shown = &line[..line.floor_char_boundary(LONGEST_QUOTE * 4)];
        format!("{}{}", shown.replace(char::is_control, " "), if shown == line { "" } else { "..." })
    }
}

fn quoting_advice(line: &str) -> Option<&'static str> {
    for unquoted in line.split('"').step_by(2) {
        let comment = unquoted.split_once('#');
        let code = comment.map_or(unquoted, |(code, _)| code);
        if code.split('=').skip(1).any(|value| value.trim_start().starts_with(['“', '”', '„', '‘', '’']))
        {
            return Some("these are curly quotes, and TOML needs straight ones (\")");
        }
        if let Some((code, comment)) = comment {
            let is_color =
                code.trim_end().ends_with('=') && comment.starts_with(|c: char| c.is_ascii_hexdigit());
            return is_color
                .then_some("a colour needs quotes, such as \"#ffcc00\": a bare # starts a comment");
        }
    }
    None
}

/// A value's place, for a fault that shows only after the scene is read.
pub(super) struct Blame {
    file: PathBuf,
    offset: usize,
    subject: String,
}

impl Blame {
    pub fn error(&self, sources: &[&Source], cause: Error) -> Error {
        match sources.iter().find(|source| source.path == self.file) {
            Some(source) => source.error(self.offset, format!("{}: {cause}", self.subject)),
            None => cause,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub source: &'a Source,
    pub key: &'a str,
    /// All that the key holds.
    whole: &'a Spanned<DeValue<'a>>,
    /// That, or an item somewhere in it.
    node: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn new(source: &'a Source, key: &'a str, node: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key, whole: node, node }
    }

    pub fn raw(self) -> &'a DeValue<'a> {
        self.node.get_ref()
    }

    /// `[character.part]`, say, for a table that is written with one.
    pub fn header(self) -> Option<String> {
        let written = self.source.quote(self.node.span());
        (self.raw().is_table() && written.starts_with('[')).then_some(written)
    }

    fn subject(self) -> String {
        let (key, whole, item) = (self.key, self.whole.span(), self.node.span());
        let is_brief = whole.len() <= LONGEST_QUOTE
            && self.source.text.get(whole.clone()).is_some_and(|text| !text.contains('\n'));
        match self.source.quote(item.clone()) {
            header if self.raw().is_table() && !header.starts_with('{') => header,
            _ if is_brief || whole == item => format!("{key} = {}", self.source.quote(whole)),
            quote => format!("{quote} in {key}"),
        }
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.source.error(self.node.span().start, format!("{}: {cause}", self.subject()))
    }

    pub fn blame_later(self) -> Blame {
        Blame { file: self.source.path.clone(), offset: self.node.span().start, subject: self.subject() }
    }

    pub fn expected(self, what: impl Display) -> Error {
        self.error(format!("expected {what}"))
    }

    /// Blames this value for a failure in the file that it names.
    pub fn blame<T>(self, result: Result<T, impl Display>) -> Result<T> {
        result.map_err(|cause| self.error(cause))
    }

    pub fn items(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        let array = self.raw().as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(array.iter().map(move |node| Self { node, ..self }))
    }

    pub fn one_or_many(self) -> Vec<Self> {
        if self.raw().is_array() { self.items().into_iter().flatten().collect() } else { vec![self] }
    }

    pub fn list<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let items: Vec<T> = self.items()?.map(read).collect::<Result<_>>()?;
        if items.is_empty() { Err(self.expected("a list that is not empty")) } else { Ok(items) }
    }

    pub fn array<T, const N: usize>(
        self,
        shape: &str,
        read: impl FnMut(Self) -> Result<T>,
    ) -> Result<[T; N]> {
        if self.raw().as_array().is_none_or(|array| array.len() != N) {
            return Err(self.expected(shape));
        }
        self.list(read)?.try_into().map_err(|_| self.expected(shape))
    }

    pub fn flag(self) -> Result<bool> {
        self.raw().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(self) -> Result<&'a str> {
        self.raw().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// Text, or a whole number as text.
    pub fn name(self) -> Result<String> {
        let name = self.raw().as_str().map(String::from).or(self.integer().map(|number| number.to_string()));
        name.ok_or_else(|| self.expected("a name or a whole number"))
    }

    pub fn is_word(self, word: &str) -> bool {
        self.raw().as_str().is_some_and(|text| same_word(text, word))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        choices.iter().find(|(word, _)| self.is_word(word)).map(|&(_, choice)| choice).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            self.expected(format!("one of {}", words.join(", ")))
        })
    }

    pub fn path(self) -> Result<PathBuf> {
        let written = self.text()?;
        if written.contains(char::is_control) {
            return Err(self.error(BACKSLASH_ADVICE));
        }
        Ok(beside(&self.source.path, written))
    }

    fn double(self) -> Option<f64> {
        match self.raw() {
            DeValue::Integer(whole) => Some(i64::from_str_radix(whole.as_str(), whole.radix()).ok()? as f64),
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        }
    }

    pub fn within(self, range: RangeInclusive<f32>) -> Result<f32> {
        let number = self.double().map(|number| number as f32).filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn number(self) -> Result<f32> {
        self.within(-NUMBER..=NUMBER)
    }

    pub fn not_negative(self) -> Result<f32> {
        self.within(0.0..=NUMBER)
    }

    pub fn positive(self) -> Result<f32> {
        self.within(1e-6..=NUMBER)
    }

    pub fn share(self) -> Result<f32> {
        self.within(0.0..=1.0)
    }

    pub fn integer(self) -> Option<i64> {
        self.double().filter(|number| number.fract() == 0.0).map(|number| number as i64)
    }

    pub fn whole(self, range: RangeInclusive<u32>) -> Result<u32> {
        let whole =
            self.integer().and_then(|whole| whole.try_into().ok()).filter(|whole| range.contains(whole));
        whole
            .ok_or_else(|| self.expected(format!("a whole number from {} to {}", range.start(), range.end())))
    }

    pub fn natural(self) -> Result<u32> {
        self.whole(0..=u32::MAX)
    }

    pub fn pair(self) -> Result<Vec2> {
        self.array("[x, y]", Self::number).map(Vec2::from_array)
    }

    /// Two or three numbers. `third` makes up for a missing one.
    pub fn triple(self, read: fn(Self) -> Result<f32>, third: impl Fn(Vec2) -> f32) -> Result<Vec3A> {
        const SHAPE: &str = "[x, y] or [x, y, z]";
        if self.raw().as_array().is_some_and(|array| array.len() == 2) {
            let pair = Vec2::from_array(self.array(SHAPE, read)?);
            return Ok(pair.extend(third(pair)).into());
        }
        self.array(SHAPE, read).map(Vec3A::from_array)
    }

    pub fn point(self) -> Result<Vec3A> {
        self.triple(Self::number, |_| 0.0)
    }

    /// A point with all the digits that it was written with.
    fn precise_point(self) -> Result<DVec3> {
        self.point()?;
        let mut numbers = self.items()?.filter_map(Self::double);
        Ok(DVec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0))))
    }

    pub fn anchor(self) -> Result<DVec3> {
        self.precise_point().map(anchor_of)
    }

    pub fn point_from(self, anchor: DVec3) -> Result<Vec3A> {
        Ok((self.precise_point()? - anchor).as_vec3a())
    }

    pub fn direction(self) -> Result<Vec3A> {
        self.point()?.try_normalize().ok_or_else(|| self.expected("a direction that is not zero"))
    }

    pub fn color(self) -> Result<Color> {
        let color = self.raw().as_str().and_then(|text| text.parse().ok());
        color.ok_or_else(|| self.expected("a colour: \"#rgb\", \"#rgba\", \"#rrggbb\" or \"#rrggbbaa\""))
    }

    pub fn linear_color(self) -> Result<Vec4> {
        Ok(self.color()?.to_linear().into())
    }
}
