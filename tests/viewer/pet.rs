//! The desktop pet, with and without transparency.

use std::process::Command;

use ash_outline::scene::Scene;
use image::{Rgba, RgbaImage};

use crate::desktop::{Desktop, Process, Shot, wait_for};

const WALLPAPER: [u8; 3] = [0, 0, 255];

fn command(desktop: &Desktop, words: &str) -> Command {
    let mut command = desktop.command(env!("CARGO_BIN_EXE_ash-outline"));
    command.args(["pet", "--validate"]).args(words.split_whitespace());
    command
}

fn start(desktop: &Desktop, words: &str) -> (Process, String) {
    (desktop.start(&mut command(desktop, words)), desktop.window("^pet$"))
}

/// With the id of the window that stands for its wallpaper.
fn composited_desktop() -> (Desktop, String) {
    let mut desktop = Desktop::new("800x600", &[]);
    desktop.add_helper("picom", &["--backend", "xrender", "--config", "/dev/null"]);
    desktop.add_helper("xmessage", &["-bg", "#0000ff", "-geometry", "798x570+0+0", "-buttons", "", " "]);
    let wallpaper = desktop.window("^xmessage$");
    (desktop, wallpaper)
}

/// Waits for the pet's line, with `behind` in the window's corner.
#[track_caller]
fn see_pet(desktop: &Desktop, window: &str, behind: [u8; 3]) {
    let line = Scene::builtin("pet").unwrap().key_color().unwrap().color.to_srgb8();
    let measure =
        |shot: Shot| (shot.0[(0, 0)].0, shot.count(0..u32::MAX, 0..u32::MAX, |pixel| pixel == line[..3]));
    wait_for(
        "the pet",
        || measure(desktop.look(desktop.place(window))),
        |(corner, line)| *corner == behind && *line > 1000,
    );
}

#[test]
fn under_a_compositor_it_is_see_through_on_top_and_draggable() {
    let (desktop, wallpaper) = composited_desktop();
    let (mut pet, window) = start(&desktop, "");
    desktop.xdotool(&format!("windowmove --sync {window} 100 100"));
    see_pet(&desktop, &window, WALLPAPER);
    assert!(desktop.ask("xprop", &format!("-id {window} _NET_FRAME_EXTENTS")).contains("0, 0, 0, 0"));

    desktop.xdotool(&format!("windowactivate --sync {wallpaper} windowraise {wallpaper}"));
    see_pet(&desktop, &window, WALLPAPER);

    desktop.xdotool("mousemove 200 240 mousedown 1");
    let mut steps = ["mousemove 300 280", "mousemove 360 280"].into_iter().cycle();
    let drag = || {
        desktop.xdotool(steps.next().unwrap());
        desktop.place(&window)[0]
    };
    wait_for("the pet to follow", drag, |left| *left != 100);
    desktop.xdotool("mouseup 1");
    see_pet(&desktop, &window, WALLPAPER);
    desktop.xdotool("click 3");
    pet.succeed();
    assert!(!pet.log().contains("no transparency"));
}

#[test]
fn without_transparency_it_says_so_and_is_opaque() {
    // Without this extension, the server has no visual with alpha.
    let desktop = Desktop::new("800x600", &["-extension", "Composite"]);
    let (mut pet, window) = start(&desktop, "");
    let [r, g, b, _] = Scene::builtin("pet").unwrap().background().to_srgb8();
    see_pet(&desktop, &window, [r, g, b]);
    pet.wait_for_log("no transparency");
    desktop.xdotool(&format!("windowactivate --sync {window} key Escape"));
    pet.succeed();
}

#[test]
fn a_picture_becomes_a_pet_with_a_whole_soft_line_by_every_method() {
    let (desktop, _) = composited_desktop();
    let in_disc = |x: u32, y: u32| (x as f32 - 49.5).hypot(y as f32 - 49.5) < 50.0;
    let disc = RgbaImage::from_fn(100, 100, |x, y| Rgba([0, 255, 0, 255 * u8::from(in_disc(x, y))]));
    disc.save(desktop.path("disc.png")).unwrap();
    for method in ["distance", "stencil", "key-color"] {
        // The line is wider than the margin that framing leaves.
        let flags = format!("disc.png --size 100x100 --method {method} --width 16 --color f00");
        let (mut pet, window) = start(&desktop, &flags);
        desktop.xdotool(&format!("windowmove --sync {window} 100 100"));
        let measure = || {
            let shot = desktop.look(desktop.place(&window));
            let (width, height) = shot.0.dimensions();
            let is_drawn = |pixel| pixel != WALLPAPER;
            let on_border =
                shot.count(0..width, 0..height, is_drawn) - shot.count(1..width - 1, 1..height - 1, is_drawn);
            // Premultiplied red over the wallpaper. Straight alpha would give more in sum.
            let is_soft = |[r, g, b]: [u8; 3]| (40..215).contains(&r) && g == 0 && r.abs_diff(255 - b) <= 2;
            let line = shot.runs(height / 2, [255, 0, 0]);
            let span = line.first().zip(line.last()).map_or(0, |(first, last)| last.1 - first.0);
            (on_border, span, shot.count(0..width, 0..height, is_soft))
        };
        wait_for(method, measure, |&(on_border, span, soft)| {
            on_border == 0 && span.abs_diff(112) <= 3 && soft > 80
        });
        desktop.xdotool("mousemove 150 150 click 3");
        pet.succeed();
    }

    desktop.start(&mut command(&desktop, "disc.png --frames 2")).succeed();
    let mut missing = desktop.start(&mut command(&desktop, "missing.glb"));
    assert_eq!(missing.exit_code(), Some(1));
    missing.wait_for_log("missing.glb");
}
