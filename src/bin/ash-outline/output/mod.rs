//! Everything that leaves the program: files, which appear whole or not at all, and text.

mod format;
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

pub use self::format::{Format, is_our_png};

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

fn is_stream(path: &Path) -> bool {
    STREAMS.iter().any(|stream| path.starts_with(stream)) || path.metadata().is_ok_and(|it| !it.is_file())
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

    /// Refuses what `stage` would refuse by name, before the work is done.
    pub fn check(&self, path: &Path, format: Format) -> Result<()> {
        let checked = || {
            if !is_stream(path) {
                // A link's target has a name too.
                let target = identity(path);
                ensure!(!self.inputs.contains(&target), "it is an input");
                ensure!(!self.staged.contains_key(&target), "two outputs have this name");
                format.check_name(path).and_then(|()| format.check_name(&target))?;
            }
            Ok(())
        };
        checked().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Prepares `path`, and its folders, with what `fill` writes.
    pub fn stage(
        &mut self,
        path: &Path,
        format: Format,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        self.check(path, format)?;
        let written = self.create(path).and_then(|file| {
            let mut writer = BufWriter::new(file);
            fill(&mut writer)?;
            Ok(writer.flush()?)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn stage_png(&mut self, path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<()> {
        self.stage(path, Format::Png, |file| {
            let mut png = format::png_encoder(file, size)?.write_header()?;
            png.write_image_data(rgba)?;
            Ok(png.finish()?)
        })
    }

    pub fn stage_json(&mut self, path: &Path, json: &serde_json::Value) -> Result<()> {
        self.stage(path, Format::Json, |file| Ok(writeln!(file, "{json:#}")?))
    }

    fn create(&mut self, path: &Path) -> Result<File> {
        if is_stream(path) {
            // A pipe or a device cannot be replaced, and a folder fails here with the right words.
            return Ok(File::options().append(true).open(path)?);
        }
        let path = identity(path);
        let folder = path.parent().context("it has no folder")?;
        let mut unfinished = unfinished::paths();
        self.new_folders.extend(folder.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from));
        unfinished.extend(self.new_folders.iter().cloned());
        fs::create_dir_all(folder)?;
        let made =
            tempfile::Builder::new().prefix(".ash-outline").make_in(folder, |name| File::create_new(name));
        let (file, temporary) = made?.into_parts();
        if let Ok(existing) = path.metadata() {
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

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A name in `folder` that no file has.
#[cfg(feature = "viewer")]
pub fn unused_name(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let mut names = (1_u64..).map(|number| folder.join(format!("{stem}-{number}.{ending}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
