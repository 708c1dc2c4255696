//! What a scene remembers of its files.

use std::{collections::HashMap, path::PathBuf};

use super::{
    files::{Files, without_byte_order_mark},
    style::Style,
};
use crate::KeyColor;

/// A scene file's text.
#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        Self { path, text: without_byte_order_mark(text).into() }
    }
}

/// Where a scene came from and what it said there, for watching and saving.
pub(super) struct Origin {
    pub source: Source,
    pub files: Files,
    pub watched: Vec<PathBuf>,
    pub line_function: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub styles: Vec<Style>,
    pub groups: HashMap<String, u32>,
    pub key_color: Option<KeyColor>,
}
