//! The scene file that stands for a bare model or image. The file goes into the library first, so that
//! its errors come without the lines of a text that nobody wrote.

use std::{ffi::OsStr, path::Path};

use toml_edit::Value;

use super::library::Library;
use crate::scene::{
    error::{Error, Result},
    files::beside,
    origin::Source,
    picture::Picture,
};

const USUAL_LINE: &str = "{ width = 4 }";
/// The longest side of a hard-edged picture that is taken for pixel art, and enlarged without blur.
const PIXEL_ART_SIDE: u32 = 256;

fn has_hard_edges(picture: &Picture) -> bool {
    picture.image.pixels().all(|pixel| matches!(pixel[3], 0 | u8::MAX))
}

/// The file's name, and the character's.
fn names(path: &Path) -> Result<(&str, &str)> {
    let names = path.file_name().and_then(OsStr::to_str).zip(path.file_stem().and_then(OsStr::to_str));
    names.ok_or_else(|| Error::new("its name is not Unicode, so no scene can hold it").in_file(path))
}

fn scene(path: &Path, settings: &str, name: &str, outline: &str, art: &str) -> Source {
    let character = format!("[[character]]\nname = {}\noutline = {outline}", Value::from(name));
    Source::new(path.into(), &format!("background = \"#00000000\"\n{settings}\n\n{character}\n{art}\n"))
}

pub(super) fn model(path: &Path, library: &mut Library) -> Result<Source> {
    let ((file, name), model) = (names(path)?, library.load_model(path)?);
    let camera = model.camera("0").map_or(String::new(), |_| format!("\nfrom = {}", Value::from(name)));
    let faces_away = model.front().is_some_and(|front| front.z < 0.0);
    let turn = if faces_away { "\nrotation = [0, 180, 0]" } else { "" };
    let outline = if model.has_own_lines() { "\"model\"" } else { USUAL_LINE };
    library.add_model(beside(path, file), model);
    Ok(scene(
        path,
        &format!("samples = 4\n\n[camera]{camera}"),
        name,
        outline,
        &format!("model = {}{turn}", Value::from(file)),
    ))
}

pub(super) fn image(path: &Path, library: &mut Library) -> Result<Source> {
    let (file, name) = names(path)?;
    let is_small = library.header(&beside(path, file), None)?.size.iter().all(|&side| side <= PIXEL_ART_SIDE);
    let filter = if is_small && has_hard_edges(&Picture::open(path)?) { "nearest" } else { "linear" };
    let part = format!("\n[[character.part]]\nimage = {}\nfilter = \"{filter}\"", Value::from(file));
    Ok(scene(path, "fit = \"frame\"", name, USUAL_LINE, &part))
}
