//! What a crate that depends on ours can rely on.

use std::{collections::BTreeSet, process::Command};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The sources do not spell these out, and a private field can take them away.
#[test]
fn the_renderer_and_its_lists_can_move_between_threads() {
    fn sent<T: Send + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    assert!(sent(None::<ash_outline::Renderer>).is_none());
    assert!(sent(None::<ash_outline::Error>).is_none());
    assert_eq!(sent(ash_outline::DrawList::new()).parts().len(), 0);
}

#[test]
fn the_core_has_at_most_twenty_crates_and_compiles_no_other_language() {
    let arguments = "tree --package ash-outline --no-default-features --edges normal,build --prefix none --offline --locked";
    let tree = Command::new(env!("CARGO")).current_dir(ROOT).args(arguments.split(' ')).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let crates: BTreeSet<Vec<_>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let names: Vec<_> = crates.iter().map(|name_and_version| name_and_version[0]).collect();
    assert!(names.contains(&"gpu-allocator") && names.len() <= 20, "{names:?}");
    assert!(!names.iter().any(|name| ["cc", "cmake"].contains(name) || name.ends_with("-sys")), "{names:?}");
}
