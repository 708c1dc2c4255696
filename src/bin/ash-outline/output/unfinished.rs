//! The temporary files and new folders of all outputs, which an interrupt clears away before the program ends.

use std::{
    collections::BTreeSet,
    fs,
    path::PathBuf,
    sync::{Mutex, MutexGuard, Once, PoisonError},
};

/// As shells report a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// An interrupt waits while this is held, so what is done under it is done whole.
pub fn paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        // It fails where a signal is meant to be ignored, as under `nohup`, and must then leave it so.
        let _ = ctrlc::try_set_handler(|| {
            let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
            paths.iter().rev().for_each(|path| drop(fs::remove_file(path).or_else(|_| fs::remove_dir(path))));
            // SAFETY: it takes any status. `exit` would run the driver's destructors under the threads that use it.
            unsafe { libc::_exit(INTERRUPTED) }
        });
    });
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
