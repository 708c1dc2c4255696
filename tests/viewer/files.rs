//! Reloading, opening, saving, traces and captures.

use std::fs;

use crate::{
    desktop::wait_for,
    session::{ART, GREEN, RED, SCENE, Session, desktop_with, paint, ring_line},
};

#[test]
fn saved_files_reload_and_a_broken_one_leaves_the_last_good_scene() {
    let session = Session::new();
    session.write("scene.toml", &SCENE.replace("width = 4", "width = 7"));
    session.see_runs(RED, &ring_line(7));

    session.write("scene.toml", &SCENE.replace("width = 4", "width = -2"));
    session.viewer.wait_for_log("scene.toml: line 8");
    session.see_failure(true);
    session.see_runs(RED, &ring_line(7));
    session.write("scene.toml", SCENE);
    session.see_runs(RED, &ring_line(4));
    session.see_failure(false);

    // An edit in the viewer outlives the reloading of an image.
    session.keys("plus");
    session.see_runs(RED, &ring_line(5));
    session.write("ring.png", "not a picture");
    session.viewer.wait_for_log("ring.png");
    session.see_runs(ART, &[(120, 140), (180, 200), (240, 280)]);
    paint(&session.desktop, GREEN);
    session.see_runs(GREEN, &[(120, 140), (180, 200), (240, 280)]);
    session.see_runs(RED, &ring_line(5));
    session.quit();
}

#[test]
fn saving_keeps_the_text_and_replaces_a_file_only_by_its_button() {
    let session = Session::new();
    let open_dialog = |key: &str| {
        session.see_dialog(false);
        session.keys(key);
        session.see_dialog(true);
    };
    session.keys("plus plus");
    open_dialog("ctrl+s");
    session.keys("Return");
    session.viewer.wait_for_log("Saved scene-1.toml");
    assert_eq!(session.read("scene-1.toml").replace("6.0", "6"), SCENE.replace("width = 4", "width = 6"));

    session.write("taken.toml", "precious");
    open_dialog("ctrl+s");
    session.desktop.xdotool("key ctrl+a type taken.toml");
    session.keys("Return");
    let warning = |shot: &crate::desktop::Shot| {
        shot.count(130..400, 145..175, |[r, g, b]| r > 200 && g > 150 && b < 100)
    };
    session.see("the warning", warning, |pixels| *pixels > 20);
    assert_eq!(session.read("taken.toml"), "precious");
    session.point(550, 187, "click 1");
    session.viewer.wait_for_log("Saved taken.toml");
    assert_eq!(session.read("taken.toml"), session.read("scene-1.toml"));

    session.write("other.toml", &SCENE.replace("#ff0000", "#00ff00"));
    for (name, color, width) in [("absent.toml", RED, 6), ("other.toml", GREEN, 4)] {
        open_dialog("ctrl+o");
        session.desktop.xdotool(&format!("type {name}"));
        session.keys("Return");
        session.see_runs(color, &ring_line(width));
    }
    session.viewer.wait_for_log("absent.toml");
    session.desktop.window("^other.toml");
    session.quit();
}

#[test]
fn it_writes_a_trace_and_says_how_to_get_renderdoc() {
    let session = Session::new();
    let plot = || {
        let [left, top, ..] = session.desktop.place(&session.window);
        session
            .desktop
            .look([left + 690, top + 260, 16, 60])
            .count(0..16, 0..60, |pixel| pixel.iter().any(|it| *it > 200))
    };
    wait_for("a bar in the plot", plot, |pixels| *pixels > 10);
    session.write("scene-1.trace.json", "precious");
    session.keys("t c");
    session.viewer.wait_for_log("renderdoc.org");
    let trace: serde_json::Value = serde_json::from_str(&session.read("scene-2.trace.json")).unwrap();
    assert!(trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "distance-search"));
    assert_eq!(session.read("scene-1.trace.json"), "precious");
    session.quit();
}

#[test]
fn a_key_captures_a_frame_for_renderdoc() {
    let session = Session::start(desktop_with(SCENE, "1100x700"), "--renderdoc --method stencil", 1.0);
    session.see_runs(RED, &ring_line(4));
    session.keys("c");
    session.viewer.wait_for_log("Wrote scene-1.rdc");
    let capture = fs::read(session.desktop.path("scene-1.rdc")).unwrap();
    assert!(capture.starts_with(b"RDOC") && capture.len() > 50_000);
    session.quit();
}
