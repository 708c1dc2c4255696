//! Reads a scene file. `docs/scene-file.md` describes its keys, and each module here reads one table.

mod bare;
mod camera;
mod character;
mod crowd;
mod keyframes;
mod library;
mod outline;
mod part;
mod pictures;
mod presets;
mod style;
mod table;
mod textures;
mod value;
mod warnings;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::DVec3;
pub(super) use outline::{write_key_color, write_line};
pub(super) use style::write_styles;

use self::{
    library::Library,
    presets::Presets,
    table::Table,
    value::Value,
    warnings::{Written, idle_settings},
};
use super::{
    atlas::Atlas,
    builtin,
    content::{Content, Fit, Space},
    error::{Error, Result, listing},
    extent::Extent,
    files::{Files, PATH_KEYS, check_length},
    foreign::expect_text,
    kind::FileKind,
    limits::TEXT_BYTES,
    loaded::{SAMPLES, Scene},
    origin::{Origin, Source},
    style::same_word,
};
use crate::{Color, Encoding, limits::IMAGE_SIDE};

const VERSION: u32 = 1;
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "version", "size", "fit", "background", "color_space", "samples", "stencil_reference", "duration",
    "line_function", "include", "preset", "character", "key_color", "camera", "light",
];
const FITS: &[(&str, Fit)] =
    &[("none", Fit::None), ("contain", Fit::Contain), ("cover", Fit::Cover), ("frame", Fit::Frame)];
const ENCODINGS: &[(&str, Encoding)] = &[("linear", Encoding::Linear), ("gamma", Encoding::Gamma)];

struct Reader {
    library: Library,
    space: Space,
    has_lamps: bool,
    groups: HashMap<String, u32>,
    width_maps: Vec<(PathBuf, usize)>,
    /// Of the picture, in pixels.
    height: u32,
}

/// The version comes before the keys, as a later one may have keys that we do not know.
fn top_level<'a>(root: Value<'a>, keys: &[&str]) -> Result<Table<'a>> {
    if let Some(version) = (Table { layers: vec![root] }).get("version")
        && version.whole(1..=u32::MAX)? > VERSION
    {
        return Err(
            version.error(format!("this release reads version {VERSION}: a newer ash-outline is needed"))
        );
    }
    Table::new(root, keys)
}

fn samples(value: Value) -> Result<u32> {
    let count = value.natural().ok().filter(|count| SAMPLES.contains(count));
    count.ok_or_else(|| value.expected("1, 2, 4, 8 or 16"))
}

impl Scene {
    /// Loads a scene file, a glTF model or an image, as [`FileKind::of`] tells them apart. A bare model or image is
    /// framed on a transparent background, and outlined.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open(path.as_ref(), Files::default())
    }

    /// Loads one of [`builtin_names`](Self::builtin_names).
    pub fn builtin(name: &str) -> Result<Self> {
        let Some((name, _)) = Self::builtin_names().find(|(known, _)| same_word(known, name)) else {
            let names = listing(Self::builtin_names().map(|(name, _)| name));
            return Err(Error::new(format!("there is no built-in scene {name:?}; there are {names}")));
        };
        open(Path::new(&format!("{name}.toml")), Files { builtin: true, ..Files::default() })
    }

    /// Each built-in scene's name and description. The first is the demo.
    pub fn builtin_names() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        builtin::SCENES.iter().copied()
    }

    /// Loads a scene file's text, with paths relative to `folder`.
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join("(text)");
        check_length(text.len() as u64, TEXT_BYTES).map_err(|error| Error::new(error).in_file(&path))?;
        read(Source::new(path, text), Library::new(Files::default()))
    }
}

fn open(path: &Path, files: Files) -> Result<Scene> {
    let mut library = Library::new(files);
    let source = match FileKind::find(path, &mut library.files)? {
        FileKind::Model => bare::model(path, &mut library)?,
        FileKind::Picture => bare::image(path, &mut library)?,
        FileKind::Scene => Source::new(path.into(), &expect_text(&mut library.files, path, "a scene file")?),
        FileKind::Atlas => {
            Atlas::read(path, &mut library.files)?;
            let cause = "an atlas is not a scene: name it in a scene file's part, with `atlas` and `frame`, \
                         or outline all its frames with `ash-outline image`";
            return Err(Error::new(cause).in_file(path));
        }
    };
    read(source, library)
}

/// Finds the paths in presets that nothing uses, and in keys that others override, too.
fn note_paths(value: Value, files: &mut Files) {
    if let Some(table) = value.raw().as_table() {
        table.iter().for_each(|(key, node)| note_paths(Value::new(value.source, key.get_ref(), node), files));
    } else if let Some(array) = value.raw().as_array() {
        array.iter().for_each(|node| note_paths(Value::new(value.source, value.key, node), files));
    } else if PATH_KEYS.contains(&value.key) {
        files.named.extend(value.path());
    }
}

fn read(source: Source, mut library: Library) -> Result<Scene> {
    let root = source.parse()?;
    let table = top_level(Value::new(&source, "the scene", &root), KEYS)?;
    let size = table
        .or("size", [1280, 720], |size| size.array("[width, height]", |side| side.whole(1..=IMAGE_SIDE)))?;
    let fit = table.or("fit", Fit::None, |fit| fit.choice(FITS))?;
    let background = table.or("background", Color::BLACK, Value::color)?;
    let encoding = table.or("color_space", Encoding::Linear, |space| space.choice(ENCODINGS))?;
    let samples = table.or("samples", 1, samples)?;
    let stencil_reference = table.or("stencil_reference", 5, |reference| reference.whole(1..=255))? as u8;
    let duration = table.optional("duration", Value::not_negative)?;
    let key_color = table.optional("key_color", |value| outline::key_color(value, background))?;
    let line_function = table.optional("line_function", Value::path)?;

    let included = presets::included(&table, &mut library.files)?;
    let roots: Vec<_> = included.iter().map(Source::parse).collect::<Result<_>>()?;
    let layers = included.iter().zip(&roots).map(|(source, root)| Value::new(source, "", root));
    let layers: Vec<_> = layers.chain(table.layers.iter().copied()).collect();
    layers.iter().for_each(|&root| note_paths(root, &mut library.files));
    let presets = Presets::collect(&Table { layers })?;

    let space = if table.get("camera").is_some() { Space::World } else { Space::Screen };
    let mut reader = Reader {
        library,
        space,
        has_lamps: false,
        groups: HashMap::new(),
        width_maps: Vec::new(),
        height: size[1],
    };
    let lamps = table.or("light", Vec::new(), |list| reader.lamps(list))?;
    reader.has_lamps = !lamps.is_empty();
    let rows = table.optional("character", Table::rows)?.into_iter().flatten();
    let characters = rows.map(|row| {
        let table = presets.apply(row)?;
        let written = Written { key: table.get("outline"), lines: outline::layers(&table)? };
        let (figure, style) = reader.figure(&table, &written.lines, row)?;
        Ok((figure, style, written))
    });
    let (figures, styles, written): (Vec<_>, Vec<_>, Vec<_>) = characters.collect::<Result<_>>()?;
    let camera = table.optional("camera", |camera| reader.camera(camera, &figures))?;

    reader.library.decode_textures(&included.iter().chain([&source]).collect::<Vec<_>>())?;
    let Library { files, textures, meshes, models, mut warnings, .. } = reader.library;
    let watched = files.seen.union(&files.named).filter(|_| !files.builtin).cloned().collect();
    #[rustfmt::skip]
    let content = Content {
        size, fit, background, encoding, stencil_reference, duration,
        origin: DVec3::ZERO, camera, lamps, figures, textures, meshes, models, width_maps: reader.width_maps,
    };
    warnings.extend(idle_settings(&content, &styles, &written));
    let origin = Origin {
        source: source.clone(),
        files,
        watched,
        line_function,
        warnings,
        styles: styles.clone(),
        groups: reader.groups,
        key_color,
    };
    let extent = Extent::measure(&content, &styles);
    let mut scene =
        Scene { content: content.into(), origin: origin.into(), size, samples, styles, key_color, extent };
    scene.bring_origin_near();
    Ok(scene)
}
