//! Everything that leaves the program: files, which appear whole or not at all, and text.

pub mod movie;
mod unfinished;

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    fmt::Display,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// Even where the shell has sent one of these to a file, that file is not ours to replace.
const STREAMS: [&str; 3] = ["/dev/stdout", "/dev/stderr", "/dev/fd"];

/// Writes a line to standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error, where a failure has nowhere left to be reported.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// One spelling for all paths to the same file, even where it and its folders do not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => identity(folder).join(name),
            (Some(folder), None) => identity(folder).parent().unwrap_or(folder).into(),
            _ => path,
        }
    })
}

/// Files that wait under temporary names until `commit`. Dropping them instead, or an interrupt, leaves the
/// disk as it was.
#[derive(Default)]
pub struct Outputs {
    staged: BTreeMap<PathBuf, TempPath>,
    new_folders: Vec<PathBuf>,
    inputs: HashSet<PathBuf>,
}

impl Outputs {
    /// Outputs that refuse to replace any of these files.
    pub fn sparing(inputs: &[PathBuf]) -> Self {
        let mut outputs = Self::default();
        outputs.inputs.extend(inputs.iter().map(|input| identity(input)));
        outputs
    }

    /// Prepares `path`, and its folders, with what `fill` writes.
    pub fn stage(&mut self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let written = self.create(path).and_then(|file| {
            let mut writer = BufWriter::new(file);
            fill(&mut writer)?;
            Ok(writer.flush()?)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    fn create(&mut self, path: &Path) -> Result<File> {
        let existing = path.metadata().ok();
        let is_stream = STREAMS.iter().any(|stream| path.starts_with(stream));
        if is_stream || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A pipe or a device cannot be replaced, and a folder fails here with the right words.
            return Ok(File::options().append(true).open(path)?);
        }
        let path = identity(path);
        ensure!(!self.inputs.contains(&path), "it is an input");
        ensure!(!self.staged.contains_key(&path), "two outputs have this name");
        let folder = path.parent().context("it has no folder")?;
        let mut unfinished = unfinished::paths();
        self.new_folders.extend(folder.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from));
        unfinished.extend(self.new_folders.iter().cloned());
        fs::create_dir_all(folder)?;
        let made =
            tempfile::Builder::new().prefix(".ash-outline").make_in(folder, |name| File::create_new(name));
        let (file, temporary) = made?.into_parts();
        if let Some(existing) = existing {
            ensure!(!existing.permissions().readonly(), "it is read-only");
            file.set_permissions(existing.permissions())?;
        }
        unfinished.insert(temporary.to_path_buf());
        self.staged.insert(path, temporary);
        Ok(file)
    }

    /// Warns if a folder has files that would pass for part of a numbered series staged there.
    pub fn warn_of_strays(&self, folder: &Path, fits_series: impl Fn(&str) -> bool) {
        let paths = identity(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let fits = |path: &PathBuf| path.file_name().and_then(OsStr::to_str).is_some_and(&fits_series);
        if let Some(first) = paths.filter(|path| fits(path) && !self.staged.contains_key(path)).min() {
            warn(format_args!("files from another run remain, starting with {}", first.display()));
        }
    }

    /// Gives every file its name.
    pub fn commit(mut self) -> Result<()> {
        let mut unfinished = unfinished::paths();
        while let Some((path, temporary)) = self.staged.pop_first() {
            unfinished.remove(&*temporary);
            temporary
                .persist(&path)
                .map_err(|failure| failure.error)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        self.staged.clear();
        self.new_folders.sort();
        for folder in self.new_folders.iter().rev() {
            // It stays if something else has come to be in it.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Writes one file, whole or not at all.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.stage(path, fill)?;
    outputs.commit()
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Refuses a name that promises another format than the PNG that it would get.
pub fn check_png_name(path: &Path) -> Result<()> {
    let is_png = image::ImageFormat::from_path(path).map_or(true, |format| format == image::ImageFormat::Png);
    ensure!(is_png, "{}: pictures are written as PNG, so end the name in .png", path.display());
    Ok(())
}

pub fn png_encoder<W: Write>(writer: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder
}

pub fn write_png(writer: &mut dyn Write, size: [u32; 2], rgba: &[u8]) -> Result<()> {
    let mut png = png_encoder(writer, size).write_header()?;
    png.write_image_data(rgba)?;
    Ok(png.finish()?)
}

pub fn write_json(writer: &mut dyn Write, json: &serde_json::Value) -> Result<()> {
    Ok(writeln!(writer, "{json:#}")?)
}
