//! Reloading, opening, saving, traces and captures.

use std::fs;

use crate::{
    desktop::Shot,
    session::{ART, Dialog, GREEN, RED, ROW, SCENE, SELECTED, Session, desktop_with, paint, ring_line},
};

/// Of the list of files, from the picture's top.
const SECOND_ROW: u32 = 103;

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
fn saving_keeps_the_text_and_asks_before_it_replaces_a_file() {
    let session = Session::new();
    session.reach("plus plus ctrl+s", Dialog::Files);
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Saved scene-1.toml");
    assert_eq!(session.read("scene-1.toml").replace("6.0", "6"), SCENE.replace("width = 4", "width = 6"));

    session.write("taken.toml", "precious");
    session.reach("ctrl+s", Dialog::Files);
    session.type_in("taken");
    session.reach("Return", Dialog::Replace);
    session.reach("Escape", Dialog::None);
    session.reach("ctrl+s", Dialog::Files);
    session.type_in("taken");
    session.reach("Return", Dialog::Replace);
    assert_eq!(session.read("taken.toml"), "precious");
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Saved taken.toml");
    assert_eq!(session.read("taken.toml"), session.read("scene-1.toml"));
    session.quit();
}

#[test]
fn the_browser_walks_into_folders_and_opens_what_is_chosen_or_typed() {
    let session = Session::new();
    fs::create_dir(session.desktop.path("more")).unwrap();
    session.write("more/a note.txt", "not listed");
    session.write(
        "more/other.toml",
        &SCENE.replace("#ff0000", "#00ff00").replace("image = \"", "image = \"../"),
    );
    session.write("wrong.toml", "size = 0");
    session.open_by_path("wrong.toml", Dialog::None);
    session.viewer.wait_for_log("wrong.toml");
    session.see_runs(RED, &ring_line(4));

    // Folders come first. The pictures and the scene leave the list once the folder is entered.
    session.reach("ctrl+o", Dialog::Files);
    let second_row =
        |shot: &Shot| shot.count(220..400, SECOND_ROW - 8..SECOND_ROW + 8, |pixel| pixel[0] > 150);
    session.see("a second row", second_row, |text| *text > 0);
    session.keys("Down Return");
    session.see("one row", second_row, |text| *text == 0);
    session.reach("Down Return", Dialog::None);
    session.see_runs(GREEN, &ring_line(4));
    session.desktop.window("^other.toml");
    session.quit();
}

#[test]
fn export_writes_the_picture_without_highlights_and_spares_the_scenes_art() {
    let session = Session::new();
    session.point(260, ROW, "click 1");
    session.see_runs(SELECTED, &[(236, 240), (280, 284)]);
    session.reach("ctrl+e", Dialog::Files);
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Exported scene-1.png");
    let picture = Shot(image::open(session.desktop.path("scene-1.png")).unwrap().into_rgb8());
    assert_eq!(picture.0.dimensions(), (400, 300));
    assert_eq!((picture.runs(ROW, RED), picture.runs(ROW, SELECTED)), (ring_line(4).into(), vec![]));

    let art = fs::read(session.desktop.path("ring.png")).unwrap();
    session.reach("ctrl+e", Dialog::Files);
    session.type_in("ring");
    session.reach("Return", Dialog::Replace);
    session.keys("Return");
    session.viewer.wait_for_log("ring.png: it is an input");
    assert_eq!(fs::read(session.desktop.path("ring.png")).unwrap(), art);
    session.quit();
}

#[test]
fn a_saved_scene_opens_on_the_view_that_was_saved() {
    let scene = r##"
        background = "#0000ff"
        camera = { position = [0, 0, 500], target = [0, 0, 0], height = 300 }
        character = [{ scale = 4, part = [{ image = "crate.png", pivot = [20, 20] }] }]
    "##;
    let session = Session::start(desktop_with(scene, "1100x700"), "", 1.0);
    session.see_runs(ART, &[(120, 280)]);
    // 150 points are 60 degrees, which halve the width.
    session.point(20, 280, "mousedown 1 mousemove_relative 150 0");
    session.see_runs(ART, &[(160, 240)]);
    session.desktop.xdotool("mouseup 1");
    session.reach("ctrl+s", Dialog::Files);
    session.type_in("scene.toml");
    session.reach("Return", Dialog::Question);
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Saved scene.toml");
    session.see_runs(ART, &[(160, 240)]);
    let saved = session.read("scene.toml");
    session.quit();

    let session = Session::start(desktop_with(&saved, "1100x700"), "", 1.0);
    session.see_runs(ART, &[(160, 240)]);
    session.quit();
}

#[test]
fn it_writes_a_trace_and_says_how_to_get_renderdoc() {
    let session = Session::new();
    session.desktop.xdotool(&format!("windowmove {0} 0 30 windowsize {0} 720 640", session.window));
    session.see_timings(true);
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
