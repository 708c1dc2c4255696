//! The lists of a model's animations and nodes.

use std::fs;

use serde_json::json;

use crate::{
    builder::Gltf,
    desktop::{Shot, wait_for},
    session::{Dialog, RED, Session, desktop_with},
};

const WHITE: [u8; 3] = [255; 3];
/// Controls, from the picture's top left.
const ANIMATIONS: (u32, u32) = (270, 322);
const LAST_ANIMATION: (u32, u32) = (240, 284);
const NODES: (u32, u32) = (600, 108);
const FIRST_NODE: (u32, u32) = (450, 162);
const FIRST_ALONE: (u32, u32) = (660, 162);
/// The same, once the panel is scrolled to its end.
const FIRST_PASS: (u32, u32) = (419, 241);
const PIECES: (u32, u32) = (600, 25);
const OWN_COLOR: (u32, u32) = (518, 79);
const OWN_WIDTH: (u32, u32) = (518, 52);
const LEAST_WIDTH: (u32, u32) = (540, 52);

/// Two white squares of 40 pixels, which start at 120 and 240. Pose N moves the first N pixels to the left.
fn start() -> Session {
    let mut gltf = Gltf::new();
    for (name, x) in [("Body", -60), ("Spare sword", 60)] {
        let square = gltf.square();
        gltf.show(square, json!({ "name": name, "translation": [x, 10, 0], "scale": [40, 40, 1] }));
    }
    for pose in 0..76 {
        let (input, output) = (gltf.accessor(&[[0_f32]]), gltf.accessor(&[[-60.0 - pose as f32, 10.0, 0.0]]));
        gltf.push(
            "animations",
            json!({
                "name": format!("Pose {pose}"), "samplers": [{ "input": input, "output": output }],
                "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
            }),
        );
    }
    let scene = "background = '#00f'\ncamera = { position = [0, 0, 500], height = 300 }
        [[character]]\nmodel = 'knight.glb'\nlit = false\noutline = { color = '#f00', antialias = false }";
    let desktop = desktop_with(scene, "1100x700");
    fs::write(desktop.path("knight.glb"), gltf.glb()).unwrap();
    let session = Session::start(desktop, "", 1.0);
    session.see_runs(WHITE, &[(120, 160), (240, 280)]);
    session
}

/// Waits for the filter to take the keys, which gives it the only long, bright border.
fn open(session: &Session, (x, y): (u32, u32)) {
    session.point(x, y, "click 1");
    let border = || {
        let window = session.desktop.look(session.desktop.place(&session.window));
        (0..392).map(|y| window.count(0..720, y..y + 1, |pixel| pixel.iter().all(|&it| it > 150))).max()
    };
    wait_for("the filter's border", border, |pixels| *pixels > Some(250));
}

#[test]
fn any_animation_is_reached_by_typing_or_by_scrolling() {
    let session = start();
    open(&session, ANIMATIONS);
    session.keys("6 0 space p Return");
    session.see_runs(WHITE, &[(60, 100), (240, 280)]);

    open(&session, ANIMATIONS);
    session.point(LAST_ANIMATION.0, LAST_ANIMATION.1, "click --repeat 90 --delay 5 5");

    let last = std::cell::RefCell::new((Vec::new(), 0));
    let stillness = |shot: &Shot| {
        let (picture, looks) = &mut *last.borrow_mut();
        *looks = if std::mem::replace(picture, shot.0.to_vec()) == *picture { *looks + 1 } else { 0 };
        *looks
    };
    session.see("the list at rest", stillness, |looks| *looks > 20);
    session.desktop.xdotool("click 1");
    session.see_runs(WHITE, &[(45, 85), (240, 280)]);
    session.quit();
}

#[test]
fn a_node_is_outlined_alone_or_hidden_and_that_is_undone_and_saved() {
    let session = start();
    open(&session, NODES);
    session.point(FIRST_ALONE.0, FIRST_ALONE.1, "click 1");
    session.see_runs(RED, &[(116, 120), (160, 164)]);
    session.type_in("sword");
    let second_row = || {
        let [left, top, ..] = session.desktop.place(&session.window);
        let row = session.desktop.look([left + FIRST_NODE.0, top + 48 + FIRST_NODE.1 + 20, 100, 14]);
        row.count(0..100, 0..14, |pixel| pixel[0] > 150)
    };
    wait_for("the filtered list", second_row, |text| *text == 0);
    session.point(FIRST_NODE.0, FIRST_NODE.1, "click 1");
    session.see_runs(WHITE, &[(120, 160)]);
    session.point(10, 10, "click 1");
    wait_for("the closed list", second_row, |text| *text > 0);
    session.keys("ctrl+z");
    session.see_runs(WHITE, &[(120, 160), (240, 280)]);
    session.reach("ctrl+y ctrl+s", Dialog::Files);
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Saved");
    let saved = session.read("scene-1.toml");
    assert!(saved.contains("hide = [\"Spare sword\"]") && saved.contains("outlined = [\"Body\"]"), "{saved}");
    session.quit();
}

#[test]
fn a_node_gets_a_style_of_its_own_and_that_is_saved() {
    let session = start();
    let pixel = |(x, y): (u32, u32)| {
        let [left, top, ..] = session.desktop.place(&session.window);
        session.desktop.look([left + x, top + 48 + y, 1, 1]).0[(0, 0)].0
    };
    let scroll = || {
        session.point(FIRST_PASS.0, FIRST_PASS.1, "click --repeat 10 --delay 5 5");
        [pixel(FIRST_PASS), pixel((FIRST_PASS.0, FIRST_PASS.1 + 85))]
    };
    wait_for("the panel's end", scroll, |[first, last]| first[1] > 200 && first[0] < 150 && last[0] > 200);
    open(&session, PIECES);
    session.keys("s w o r d Return");
    wait_for(
        "the style",
        || [OWN_WIDTH, OWN_COLOR].map(pixel),
        |[width, color]| width == color && width[2] > 70,
    );
    session.point(OWN_WIDTH.0, OWN_WIDTH.1, "click 1");
    wait_for("its slider", || pixel(LEAST_WIDTH), |&[red, _, blue]| red > 100 && blue < red / 2);
    session.point(LEAST_WIDTH.0, LEAST_WIDTH.1, "click 1");
    session.see_runs(RED, &[(116, 120), (160, 164)]);
    session.reach("ctrl+s", Dialog::Files);
    session.reach("Return", Dialog::None);
    session.viewer.wait_for_log("Saved");
    let saved = session.read("scene-1.toml");
    assert!(saved.contains(r#"style = [{ node = ["Spare sword"], width = 0 }]"#), "{saved}");
    session.quit();
}
