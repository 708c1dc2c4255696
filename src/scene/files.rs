//! Reading a scene's files, from disk or from the binary, within the size limits.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    builtin,
    error::{Error, Result},
    limits,
};

/// The keys of a scene file whose values are paths.
pub(super) const PATH_KEYS: &[&str] = &["image", "atlas", "model", "include", "line_function", "width_map"];

/// Where a scene's files come from, and which of them it has asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Files {
    pub builtin: bool,
    pub seen: BTreeSet<PathBuf>,
    /// Those that it refers to, read or not. They are the user's art all the same.
    pub named: BTreeSet<PathBuf>,
}

impl Files {
    pub fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if self.builtin {
            let mut steps = Vec::new();
            for step in path.iter().filter_map(|step| step.to_str()) {
                if step != ".." || steps.pop().is_none() {
                    steps.push(step);
                }
            }
            self.seen.insert(steps.iter().collect());
            return builtin::file(&steps.join("/")).map(Vec::from).ok_or(io::ErrorKind::NotFound.into());
        }
        check_length(self.length(path)?, limit)?;
        fs::read(path)
    }

    fn length(&mut self, path: &Path) -> io::Result<u64> {
        self.seen.insert(path.into());
        // A pipe or a device has no length to hold against the limit, and may never end.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(metadata.len())
    }

    /// Enough of a file's beginning to tell its format.
    pub fn head(&mut self, path: &Path) -> Result<Vec<u8>> {
        if self.builtin {
            return self.bytes(path, limits::FILE_BYTES);
        }
        let mut head = Vec::new();
        let read = self.length(path).and_then(|_| fs::File::open(path)?.take(4096).read_to_end(&mut head));
        read.map(|_| head).map_err(|error| Error::new(error).in_file(path))
    }

    pub fn bytes(&mut self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        self.read(path, limit).map_err(|error| Error::new(error).in_file(path))
    }
}

pub(super) fn check_length(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes <= limit {
        Ok(())
    } else {
        Err(io::Error::other(format!("it has {bytes} bytes, and the limit is {limit}")))
    }
}

pub(super) fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The file that `holder` means by `written`, which may come from Windows.
pub(super) fn beside(holder: &Path, written: &str) -> PathBuf {
    holder.parent().unwrap_or(holder).join(written.replace('\\', "/")).components().collect()
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
