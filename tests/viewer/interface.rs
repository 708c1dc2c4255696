//! The pointer, the keys and the panels.

use crate::{
    desktop::{Shot, is_near, wait_for},
    session::{ART, BLUE, GREEN, HOVER, RED, ROW, SCENE, SELECTED, Session, desktop_with, ring_line, view},
};

/// Controls, from the picture's top left.
const NO_METHOD: (u32, u32) = (670, 50);
const ART_BOX: (u32, u32) = (516, 81);
/// The buttons in the row of lines, and its height.
const FORWARD: u32 = 620;
const REMOVE: u32 = 670;
const ADD: u32 = 695;
const LINES_ROW: u32 = 108;
const COLOR_FIELD: (u32, u32) = (660, 189);

#[test]
fn hovering_goes_by_the_arts_pixels_and_edits_go_to_the_selection() {
    let session = Session::new();
    session.point(130, ROW, "");
    session.see_runs(HOVER, &ring_line(5));
    session.point(160, ROW, "");
    session.see_runs(RED, &ring_line(4));
    session.point(240, ROW, "");
    session.see_runs(HOVER, &[(236, 240), (280, 284)]);
    session.point(239, ROW, "");
    session.see_runs(HOVER, &[]);

    session.point(260, ROW, "click 1");
    session.see_runs(SELECTED, &[(236, 240), (280, 284)]);
    session.keys("2 plus plus");
    session.see_runs([255; 3], &[(234, 240), (280, 286)]);
    session.see_runs(RED, &ring_line(4));

    // With nothing selected, both lines change, and each keeps its colour.
    session.point(10, 200, "key Escape minus");
    session.see_runs(RED, &ring_line(3));
    session.see_runs([255; 3], &[(235, 240), (280, 285)]);
    session.quit();
}

#[test]
fn the_panel_changes_the_colour_and_the_method() {
    let session = Session::new();
    session.point(COLOR_FIELD.0, COLOR_FIELD.1, "click 1");
    let field = || {
        let [left, top, ..] = session.desktop.place(&session.window);
        session.desktop.look([left + COLOR_FIELD.0, top + 48 + COLOR_FIELD.1 - 12, 1, 24])
    };
    wait_for(
        "the focused field's border",
        || field().count(0..1, 0..24, |pixel| pixel[0] > 200),
        |rows| *rows > 0,
    );
    session.keys("ctrl+a 0 f 0 Return");
    session.see_runs(GREEN, &ring_line(4));
    session.point(NO_METHOD.0, NO_METHOD.1, "click 1");
    session.see_runs(BLUE, &[(0, 120), (140, 180), (200, 240), (280, 400)]);
    session.quit();
}

#[test]
fn the_panel_adds_reorders_and_removes_lines_and_leaves_the_art_out() {
    let session = Session::new();
    // The new line is white, and 7 wide.
    session.point(ADD, LINES_ROW, "click 1");
    session.see_runs([255; 3], &[(113, 116), (144, 147), (173, 176), (204, 207)]);
    session.point(FORWARD, LINES_ROW, "click 1");
    session.see_runs([255; 3], &ring_line(7));
    session.point(REMOVE, LINES_ROW, "click 1");
    session.see_runs(RED, &ring_line(4));
    session.point(ART_BOX.0, ART_BOX.1, "click 1");
    session.see_runs(ART, &[(240, 280)]);
    session.see_runs(RED, &ring_line(4));
    session.quit();
}

#[test]
fn in_a_small_window_the_timings_come_after_the_controls() {
    let session = Session::new();
    session.see_timings(false);
    session.point(420, 100, "click --repeat 40 --delay 5 5");
    session.see_timings(true);
    session.quit();
}

#[test]
fn it_pans_zooms_plays_and_scrubs() {
    let session = Session::new();
    session.point(20, 250, "mousedown 1 mousemove_relative 30 0");
    session.see_runs(RED, &ring_line(4).map(|(from, to)| (from + 30, to + 30)));
    session.desktop.xdotool("mouseup 1 key f");
    session.see_runs(RED, &ring_line(4));

    // The art grows about the pointer, and the line keeps its width.
    session.point(160, ROW, "click --repeat 3 4");
    let is_zoomed = |runs: &Vec<(u32, u32)>| {
        runs.first().is_some_and(|(from, to)| *to < 112 && (3..=5).contains(&(to - from)))
    };
    session.see("the zoom", |shot| shot.runs(ROW, RED), is_zoomed);
    session.quit();

    let session = Session::new();
    let slider = |shot: &Shot| shot.runs(60, ART).first().map_or(0, |run| run.0);
    session.keys("space");
    session.see("motion", slider, |left| *left > 102);
    session.keys("space Home Right Right Right");
    session.see("a tenth of a second", slider, |left| *left == 102);
    session.point(135, 322, "click 1");
    session.see("the timeline's middle", slider, |left| (180..220).contains(left));
    session.quit();
}

#[test]
fn a_3d_scene_orbits_and_is_picked_by_depth() {
    // The wall leans through the post, so that which is in front depends on the pixel.
    let scene = r##"
        background = "#0000ff"
        camera = { position = [0, 0, 500], target = [0, 0, 0], height = 300 }
        [[character]]
        name = "wall"
        rotation = [0, 45, 0]
        scale = 4
        part = [{ image = "crate.png", pivot = [20, 20], blend = "opaque" }]
        [[character]]
        name = "post"
        scale = [6, 1]
        part = [{ image = "crate.png", pivot = [20, 20], blend = "opaque", tint = "#000000" }]
    "##;
    let session = Session::start(desktop_with(scene, "1100x700"), "", 1.0);
    let wall = |shot: &Shot| shot.runs(100, ART).first().map_or(0, |(from, to)| to - from);
    session.see("the leaning wall", wall, |width| width.abs_diff(113) <= 1);
    let in_front =
        session.see("the wall's nearer half", |shot| shot.runs(150, ART), |runs| runs.len() == 1)[0];
    let wall_lights_up = |shot: &Shot| (shot.runs(100, HOVER).len(), shot.runs(128, HOVER).len());
    session.point((in_front.0 + in_front.1) / 2, 150, "");
    session.see("the wall's line", wall_lights_up, |(above, _)| *above == 2);
    session.point(400 - (in_front.0 + in_front.1) / 2, 150, "");
    session.see("the post's line", wall_lights_up, |(above, along)| *above == 0 && *along > 0);

    session.point(200, 280, "mousedown 1 mousemove_relative 60 0");
    session.see("the orbit", wall, |width| *width > 0 && width.abs_diff(113) > 20);
    session.desktop.xdotool("mouseup 1");
    session.quit();
}

#[test]
fn the_split_view_shows_two_methods_and_the_magnifier_their_pixels() {
    let session =
        Session::start(desktop_with(&SCENE.replace("width = 4", "width = 4, gap = 2"), "1100x700"), "", 1.0);
    session.keys("s");
    // Only the distance method, on the left, has a gap.
    let outer_left = |shot: &Shot| shot.runs(ROW, RED).into_iter().step_by(4).collect::<Vec<_>>();
    session.see("both halves", outer_left, |runs| runs == &[(14, 18), (216, 220)]);

    session.keys("s m");
    session.point(116, 120, "");
    // Each of the line's four pixels is nine wide.
    let widths = |shot: &Shot| shot.runs(60, RED).iter().map(|(from, to)| to - from).collect::<Vec<_>>();
    session.see("the magnified line", widths, |widths| widths == &[36]);
    session.quit();
}

#[test]
fn the_frame_debugger_shows_each_attachment_after_each_pass() {
    let session = Session::new();
    let is_colorful = |pixel: [u8; 3]| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 100;
    // The line and the art in the colour, and whatever is marked in the stencil and the mask.
    let contents = |shot: &Shot| {
        [
            shot.count(8..196, 40..146, |pixel| pixel == RED),
            shot.count(8..196, 40..146, |pixel| is_near(pixel, ART)),
            shot.count(8..196, 190..292, is_colorful),
            shot.count(204..392, 190..292, is_colorful),
        ]
        .map(|pixels| pixels > 50)
    };
    session.keys("p");
    session.see("the last pass", contents, |seen| *seen == [true, true, false, true]);
    session.keys("Up");
    session.see("distance-composite", contents, |seen| *seen == [true, false, false, true]);
    session.keys("Up");
    session.see("distance-search", contents, |seen| *seen == [false, false, false, true]);
    session.keys("2");
    session.see("stencil-outline", contents, |seen| *seen == [true, false, true, false]);
    session.quit();
}

#[test]
fn the_window_says_that_it_is_busy_until_the_first_picture() {
    let desktop = desktop_with(SCENE, "1100x700");
    // It takes long enough to upload, however quick the driver is with its pipelines.
    image::GrayImage::new(4096, 4096).save(desktop.path("crate.png")).unwrap();
    let mut viewer = desktop.start(view(&desktop, "scene.toml --paused").env("WINIT_X11_SCALE_FACTOR", "1"));
    let window = desktop.window("ash-outline");
    let look = |is_counted: fn([u8; 3]) -> bool| {
        desktop.look(desktop.place(&window)).count(0..400, 180..210, is_counted)
    };
    wait_for("the message", || look(|[r, _, b]| r > 200 && b < 100), |text| *text > 50);
    wait_for("the picture", || look(|pixel| pixel == BLUE), |pixels| *pixels > 500);
    desktop.xdotool(&format!("windowactivate --sync {window} key ctrl+q"));
    viewer.succeed();
}
