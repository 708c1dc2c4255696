//! What a crate that depends on ours can rely on: the public items, and a small dependency tree.

mod macros;
mod modules;
mod surface;

use std::{collections::BTreeSet, env, fs, path::Path, process::Command};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_public_api_is_as_recorded() {
    let path = Path::new(ROOT).join("tests/api/public.txt");
    let found = surface::describe(&modules::Modules::load(&Path::new(ROOT).join("src/lib.rs")));
    if env::var_os("ASH_OUTLINE_RECORD_API").is_some() {
        fs::write(&path, found.join("\n") + "\n").unwrap();
    }
    let text = fs::read_to_string(path).unwrap();
    let recorded: Vec<_> = text.lines().map(String::from).collect();
    let only_in = |these: &[String], others: &[String]| -> String {
        these.iter().filter(|line| !others.contains(line)).map(|line| format!("    {line}\n")).collect()
    };
    assert!(
        found == recorded,
        "Gone or changed, which breaks users:\n{}New:\n{}If that is meant, run `ASH_OUTLINE_RECORD_API=1 cargo test --test api`.",
        only_in(&recorded, &found),
        only_in(&found, &recorded),
    );
}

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
