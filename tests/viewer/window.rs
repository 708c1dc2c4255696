//! Opening, resizing, minimising, scale factors and ending.

use crate::{
    desktop::wait_for,
    session::{RED, ROW, SCENE, Session, desktop_with, ring_line, view},
};

#[test]
fn it_closes_after_its_frames_and_says_why_it_cannot_open() {
    let desktop = desktop_with(SCENE, "1100x700");
    desktop.start(&mut view(&desktop, "scene.toml --frames 3 --x11")).succeed();

    let mut missing = desktop.start(&mut view(&desktop, "missing.toml"));
    assert_eq!(missing.exit_code(), Some(1));
    missing.wait_for_log("missing.toml");
    let mut blind = desktop.start(view(&desktop, "scene.toml").env_remove("DISPLAY"));
    assert_eq!(blind.exit_code(), Some(1));
    blind.wait_for_log("cannot open a window");
}

#[test]
fn it_survives_resizing_and_minimising() {
    let mut session = Session::new();
    let act = |verb: &str, rest: &str| session.desktop.xdotool(&format!("{verb} {} {rest}", session.window));
    let shifted = |by: u32| ring_line(4).map(|(from, to)| (from + by, to + by));
    act("windowmove", "0 30");
    act("windowsize", "920 392");
    session.see_runs(RED, &shifted(100));

    for size in ["1 1", "37 500", "500 20", "330 100"] {
        act("windowsize --sync", size);
        // A trace is written after a frame, so one has been drawn at this size.
        let traces = || session.viewer.log().matches("trace.json").count();
        let before = traces();
        session.keys("t");
        wait_for("a frame", traces, |now| *now > before);
    }
    act("windowsize --sync", "820 392");
    session.see_runs(RED, &shifted(50));

    act("windowminimize", "");
    session.see_runs(RED, &[]);
    act("windowactivate --sync", "");
    session.see_runs(RED, &shifted(50));
    session.keys("alt+F4");
    session.viewer.succeed();
}

#[test]
fn a_window_that_is_destroyed_ends_it_without_a_panic() {
    let mut session = Session::new();
    session.keys("space");
    session.desktop.xdotool(&format!("windowclose {}", session.window));
    let code = session.viewer.exit_code();
    assert!(code == Some(0) || code == Some(1) && session.viewer.log().contains("window"), "{code:?}");
}

#[test]
fn a_line_has_one_width_to_the_eye_at_every_scale_factor() {
    for scale in [1.0, 1.5, 2.0] {
        let session = Session::start(desktop_with(SCENE, "1600x900"), "", scale);
        let pixels = |points: u32| (points as f32 * scale) as u32;
        // The key-colour line straddles the edge. Scaled art has a soft edge, which may cost a pixel.
        for (key, from, to) in [("1", 116, 120), ("3", 116, 124), ("2", 116, 120)] {
            session.keys(key);
            let is_right = |run: &Option<(u32, u32)>| {
                run.is_some_and(|(start, end)| {
                    start.abs_diff(pixels(from)) <= 1 && end.abs_diff(pixels(to)) <= 1
                })
            };
            session.see(
                &format!("method {key} at {scale}"),
                |shot| shot.runs(pixels(ROW), RED).first().copied(),
                is_right,
            );
        }
        session.quit();
    }
}
