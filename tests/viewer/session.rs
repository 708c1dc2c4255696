//! The viewer on a small scene.

use std::{fmt::Debug, fs, process::Command};

use image::{Rgba, RgbaImage};

use crate::desktop::{Desktop, Process, Shot, wait_for};

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const ART: [u8; 3] = [40, 170, 90];
pub const HOVER: [u8; 3] = [0x4d, 0xe1, 0xff];
pub const SELECTED: [u8; 3] = [0xff, 0xc2, 0x47];
const FAILURE: [u8; 3] = [0x7a, 0x1f, 0x2b];

/// What the panels take from the window, in points: above the picture, below it and beside it.
const TOOLBAR: f32 = 48.0;
const TIMELINE: f32 = 44.0;
const SIDE: f32 = 320.0;

/// In a file dialog, a pixel of the first folder's button, which turns dark while a path is typed.
const PATH_FIELD: (u32, u32) = (226, 23);

/// On row 140: a ring from 120 to 200 with a hole from 140 to 180, and a crate from 240 to 280.
/// On row 60, the crate's twin slides to the right for ten seconds.
pub const SCENE: &str = r##"
size = [400, 300]
background = "#0000ff"

[[character]]
name = "ring"
position = [120, 100]
outline = { width = 4, color = "#ff0000" } # the hero
part = [{ image = "ring.png" }]

[[character]]
name = "crate"
position = [240, 120]
part = [{ image = "crate.png" }]

[[character]]
part = [{ image = "crate.png" }]
keyframes = [{ time = 0, position = [100, 45] }, { time = 10, position = [300, 45] }]
"##;
pub const ROW: u32 = 140;

/// The ring's line on `ROW`.
pub const fn ring_line(width: u32) -> [(u32, u32); 4] {
    [(120 - width, 120), (140, 140 + width), (180 - width, 180), (200, 200 + width)]
}

pub fn paint(desktop: &Desktop, [r, g, b]: [u8; 3]) {
    let in_hole = |x, y| (20..60).contains(&x) && (20..60).contains(&y);
    let ring = RgbaImage::from_fn(80, 80, |x, y| Rgba([r, g, b, if in_hole(x, y) { 0 } else { 255 }]));
    ring.save(desktop.path("ring.png")).unwrap();
    RgbaImage::from_pixel(40, 40, Rgba([r, g, b, 255])).save(desktop.path("crate.png")).unwrap();
}

pub fn desktop_with(scene: &str, size: &str) -> Desktop {
    let desktop = Desktop::new(size, &[]);
    fs::write(desktop.path("scene.toml"), scene).unwrap();
    paint(&desktop, ART);
    desktop
}

pub fn view(desktop: &Desktop, words: &str) -> Command {
    let mut command = desktop.command(env!("CARGO_BIN_EXE_ash-outline"));
    command.args(["view", "--validate", "--size", "400x300"]).args(words.split_whitespace());
    command
}

#[derive(Debug, PartialEq)]
pub enum Dialog {
    None,
    Opening,
    Question,
    Files,
    /// Whether to replace a file.
    Replace,
}

pub struct Session {
    pub viewer: Process,
    pub desktop: Desktop,
    pub window: String,
    scale: f32,
}

impl Session {
    /// `SCENE`, paused and on the screen.
    pub fn new() -> Self {
        let session = Self::start(desktop_with(SCENE, "1100x700"), "", 1.0);
        session.see_runs(RED, &ring_line(4));
        session
    }

    pub fn start(desktop: Desktop, flags: &str, scale: f32) -> Self {
        let mut command = view(&desktop, &format!("scene.toml --paused {flags}"));
        let mut viewer = desktop.start(command.env("WINIT_X11_SCALE_FACTOR", scale.to_string()));
        // The title names the scene once there has been a frame.
        let search = || (viewer.is_running(), desktop.ask("xdotool", "search --name ^scene.toml"));
        let (is_running, window) = wait_for("the window", search, |(running, id)| !running || !id.is_empty());
        assert!(is_running);
        desktop.xdotool(&format!("windowactivate --sync {window}"));
        Self { viewer, desktop, window: window.trim().into(), scale }
    }

    fn canvas_place(&self) -> [u32; 4] {
        let [left, top, width, height] = self.desktop.place(&self.window);
        let [above, below, beside] = [TOOLBAR, TIMELINE, SIDE].map(|points| (points * self.scale) as u32);
        [left, top + above, width - beside, height - above - below]
    }

    /// Waits until what `measure` finds in the picture `is_right`.
    #[track_caller]
    pub fn see<T: Debug>(
        &self,
        what: &str,
        measure: impl Fn(&Shot) -> T,
        is_right: impl Fn(&T) -> bool,
    ) -> T {
        wait_for(what, || measure(&self.desktop.look(self.canvas_place())), is_right)
    }

    #[track_caller]
    pub fn see_runs(&self, color: [u8; 3], runs: &[(u32, u32)]) {
        self.see(&format!("{color:?} at {runs:?}"), |shot| shot.runs(ROW, color), |seen| seen == runs);
    }

    #[track_caller]
    pub fn see_failure(&self, is_shown: bool) {
        let banner = |shot: &Shot| shot.count(0..400, 200..300, |pixel| pixel == FAILURE);
        self.see("the error's banner", banner, |pixels| (*pixels > 500) == is_shown);
    }

    /// Presses `keys`, and waits for that kind of dialog.
    #[track_caller]
    pub fn reach(&self, keys: &str, wanted: Dialog) {
        self.keys(keys);
        let kind = |shot: &Shot| match shot.0[(0, 0)].0 {
            BLUE => Dialog::None,
            // A file dialog has buttons at its top left, and a warning sign takes their place.
            _ if shot.count(60..190, 22..42, |pixel| pixel[0] > 200) > 10 => Dialog::Files,
            _ if shot.count(330..390, 35..65, |[r, _, b]| r > 180 && b < 60) > 5 => Dialog::Replace,
            // Nothing else reaches this high. Elsewhere the picture is dimmed.
            _ if shot.0[(390, 20)] != shot.0[(0, 0)] => Dialog::Opening,
            _ if shot.0[(390, 150)] != shot.0[(0, 0)] => Dialog::Question,
            _ => Dialog::Opening,
        };
        self.see(&format!("{wanted:?} after {keys}"), kind, |seen| *seen == wanted);
    }

    /// Types a path into the dialog that opens files, and waits for what follows.
    #[track_caller]
    pub fn open_by_path(&self, name: &str, then: Dialog) {
        self.reach("ctrl+o", Dialog::Files);
        self.keys("slash");
        self.see("the path's field", |shot| shot.0[PATH_FIELD].0, |pixel| pixel[2] < 30);
        self.type_in(&format!("/{name}"));
        let typed = |shot: &Shot| shot.count(360..400, 24..40, |pixel| pixel[0] > 150);
        self.see("the typed name", typed, |text| *text > 10);
        self.reach("Return", then);
    }

    /// Whether the panel shows the timings. Nothing else at its right is green or blue.
    #[track_caller]
    pub fn see_timings(&self, are_shown: bool) {
        let bars = || {
            let [left, top, width, height] = self.desktop.place(&self.window);
            let edge = self.desktop.look([left + width - 40, top, 26, height]);
            edge.count(0..26, TOOLBAR as u32..height, |[r, g, b]| g.max(b) > r.saturating_add(60))
        };
        wait_for("the plot's bars", bars, |pixels| (*pixels > 5) == are_shown);
    }

    /// Whether the title marks unsaved edits.
    #[track_caller]
    pub fn see_unsaved(&self, is_unsaved: bool) {
        let title = || self.desktop.ask("xdotool", &format!("getwindowname {}", self.window));
        wait_for("the title", title, |title| title.contains('*') == is_unsaved);
    }

    pub fn type_in(&self, text: &str) {
        self.desktop.xdotool(&format!("type {text}"));
    }

    pub fn keys(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    /// Moves the pointer, from the picture's top left, and then does `then`.
    pub fn point(&self, x: u32, y: u32, then: &str) {
        let [left, top, ..] = self.canvas_place();
        self.desktop.xdotool(&format!("mousemove {} {} {then}", left + x, top + y));
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.desktop.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.desktop.path(name)).unwrap()
    }

    /// A clean exit shows that validation found nothing, leaks included.
    #[track_caller]
    pub fn quit(mut self) {
        self.keys("ctrl+q");
        let discard_edits = || {
            self.keys("d");
            self.viewer.is_running()
        };
        wait_for("the exit", discard_edits, |running| !running);
        self.viewer.succeed();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let picture = format!("{}/{test}.xwd", env!("CARGO_TARGET_TMPDIR"));
        if std::thread::panicking() && fs::copy(self.desktop.path("Xvfb_screen0"), &picture).is_ok() {
            eprintln!("the screen is in {picture}");
        }
    }
}
