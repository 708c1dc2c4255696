//! Undo and redo, and the question that comes before edits are lost.

use crate::session::{Dialog, GREEN, RED, SCENE, Session, ring_line};

#[test]
fn edits_are_undone_and_redone_even_across_a_reload() {
    let mut session = Session::new();
    for (keys, width) in [
        ("plus plus plus", 7),
        ("ctrl+z ctrl+z", 5),
        ("ctrl+y", 6),
        ("ctrl+shift+z ctrl+y", 7),
        ("ctrl+z minus ctrl+y", 5),
    ] {
        session.keys(keys);
        session.see_runs(RED, &ring_line(width));
    }
    session.see_unsaved(true);
    session.write("scene.toml", &SCENE.replace("#0000ff", "#00ff00"));
    session.see("the new background", |shot| shot.0[(0, 0)].0, |corner| *corner == GREEN);
    session.keys("ctrl+z");
    session.see_runs(RED, &ring_line(6));

    // Back at the start there is nothing to ask about.
    session.keys("ctrl+z ctrl+z ctrl+z");
    session.see_runs(RED, &ring_line(4));
    session.see_unsaved(false);
    session.keys("ctrl+q");
    session.viewer.succeed();
}

#[test]
fn leaving_unsaved_edits_asks_first() {
    let mut session = Session::new();
    session.write("other.toml", &SCENE.replace("#ff0000", "#00ff00"));
    session.keys("plus");
    session.see_unsaved(true);
    for leave in ["ctrl+q", "alt+F4", "Page_Down"] {
        session.reach(leave, Dialog::Question);
        session.reach("Escape", Dialog::None);
        session.see_runs(RED, &ring_line(5));
    }

    session.open_by_path("other.toml", Dialog::Question);
    session.reach("d", Dialog::None);
    session.see_runs(GREEN, &ring_line(4));

    // A save that fails does not quit.
    session.reach("minus ctrl+q", Dialog::Question);
    session.reach("Return", Dialog::Files);
    session.type_in("absent/other");
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("cannot save the scene");
    session.reach("ctrl+q", Dialog::Question);
    session.reach("Return", Dialog::Files);
    session.keys("Return");
    session.viewer.succeed();
    assert!(session.read("other-1.toml").contains("width = 3"));
    assert_eq!(session.read("scene.toml"), SCENE);
}
