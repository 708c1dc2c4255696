//! A TOML table laid over those of its presets.

use super::value::Value;
use crate::scene::error::{Error, Result};

/// Later layers win, key by key.
#[derive(Clone, Default)]
pub(super) struct Table<'a> {
    pub layers: Vec<Value<'a>>,
}

fn field<'a>(layer: Value<'a>, key: &'a str) -> Option<Value<'a>> {
    Some(Value::new(layer.source, key, layer.raw().as_table()?.get(key)?))
}

impl<'a> Table<'a> {
    pub fn new(value: Value<'a>, keys: &[&str]) -> Result<Self> {
        let mut table = Self::default();
        table.lay(value, keys)?;
        Ok(table)
    }

    /// Adds a layer, which may hold only `keys`.
    pub fn lay(&mut self, value: Value<'a>, keys: &[&str]) -> Result<()> {
        let entries = value.raw().as_table().ok_or_else(|| value.expected("a table"))?;
        let unknown = entries.iter().filter(|(key, _)| !keys.contains(&key.get_ref().as_ref()));
        if let Some((key, _)) = unknown.min_by_key(|(key, _)| key.span().start) {
            let cause =
                format!("unknown key `{}` in {}; it takes {}", key.get_ref(), value.key, keys.join(", "));
            return Err(value.source.error(key.span().start, cause));
        }
        self.layers.push(value);
        Ok(())
    }

    /// The key's value in each layer that has it.
    pub fn all(&self, key: &'a str) -> impl DoubleEndedIterator<Item = Value<'a>> {
        self.layers.iter().filter_map(move |&layer| field(layer, key))
    }

    pub fn get(&self, key: &'a str) -> Option<Value<'a>> {
        self.all(key).next_back()
    }

    pub fn optional<T>(&self, key: &'a str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn or<T>(&self, key: &'a str, default: T, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<T> {
        self.get(key).map_or(Ok(default), read)
    }

    pub fn required(&self, key: &'a str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.error(&format!("it needs `{key}`")))
    }

    /// The tables of a `[[key]]` list.
    pub fn rows(value: Value<'a>) -> Result<impl ExactSizeIterator<Item = Value<'a>> + Clone> {
        value.items().map_err(|_| {
            let header = value.header().unwrap_or(format!("[{}]", value.key));
            value.expected(format!("a list of tables, such as [{header}] makes"))
        })
    }

    /// The last layer that has any of `keys`.
    pub fn newest(&self, keys: &[&'a str]) -> Self {
        let has_any = |layer: &&Value<'a>| keys.iter().any(|key| field(**layer, key).is_some());
        Self { layers: self.layers.iter().rfind(has_any).copied().into_iter().collect() }
    }

    /// The winner among keys that exclude each other.
    pub fn one_of(&self, keys: &[&'a str]) -> Result<Option<Value<'a>>> {
        let newest = self.newest(keys);
        let mut given = keys.iter().filter_map(|key| newest.get(key));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => Err(second.error(format!("it cannot go with `{}`", first.key))),
            (winner, _) => Ok(winner),
        }
    }

    /// Fails if one of `keys` is present, as it would do nothing.
    pub fn refuse(&self, keys: &[&'a str], cause: &str) -> Result<()> {
        keys.iter().find_map(|key| self.get(key)).map_or(Ok(()), |value| Err(value.error(cause)))
    }

    pub fn error(&self, cause: &str) -> Error {
        self.layers.last().map_or_else(|| Error::new(cause), |layer| layer.error(cause))
    }
}
