//! Notices saved files by polling, which also sees an editor that replaces a file by renaming.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

pub const INTERVAL: Duration = Duration::from_millis(250);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

#[derive(Default)]
pub struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    checked: Option<Instant>,
}

impl Watch {
    /// Watches just these files. One that was watched before keeps its stamp, so no save is missed.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut before = std::mem::take(&mut self.stamps);
        for path in paths {
            let stamp = before.remove(&path).unwrap_or_else(|| stamp(&path));
            self.stamps.entry(path).or_insert(stamp);
        }
    }

    pub fn has_changed(&mut self) -> bool {
        if self.checked.is_some_and(|checked| checked.elapsed() < INTERVAL) {
            return false;
        }
        self.checked = Some(Instant::now());
        let mut changed = false;
        for (path, known) in &mut self.stamps {
            changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        changed
    }
}
