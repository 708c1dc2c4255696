//! The desktop pet, with and without transparency.

use std::process::Command;

use ash_outline::scene::Scene;

use crate::desktop::{Desktop, Process, Shot, wait_for};

const WALLPAPER: [u8; 3] = [0, 0, 255];

/// Cargo tells a test where binaries are, but not examples, and does not always build them.
fn example() -> String {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--example", "pet", "--message-format", "json"]);
    let output = build.args(cfg!(feature = "shaderc").then_some("--features=shaderc")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    messages.filter_map(|message| Some(message.unwrap()["executable"].as_str()?.to_owned())).last().unwrap()
}

fn start(desktop: &Desktop) -> (Process, String) {
    (desktop.start(desktop.command(&example()).arg("--validate")), desktop.window("^pet$"))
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
    let mut desktop = Desktop::new("800x600", &[]);
    desktop.add_helper("picom", &["--backend", "xrender", "--config", "/dev/null"]);
    desktop.add_helper("xmessage", &["-bg", "#0000ff", "-geometry", "798x570+0+0", "-buttons", "", " "]);
    let wallpaper = desktop.window("^xmessage$");
    let (mut pet, window) = start(&desktop);
    desktop.xdotool(&format!("windowmove --sync {window} 100 100"));
    see_pet(&desktop, &window, WALLPAPER);
    assert!(desktop.ask("xprop", &format!("-id {window} _NET_FRAME_EXTENTS")).contains("0, 0, 0, 0"));

    desktop.xdotool(&format!("windowactivate --sync {wallpaper} windowraise {wallpaper}"));
    see_pet(&desktop, &window, WALLPAPER);

    desktop.xdotool("mousemove 240 280 mousedown 1");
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
    let (mut pet, window) = start(&desktop);
    let [r, g, b, _] = Scene::builtin("pet").unwrap().background().to_srgb8();
    see_pet(&desktop, &window, [r, g, b]);
    pet.wait_for_log("no transparency");
    desktop.xdotool(&format!("windowactivate --sync {window} key Escape"));
    pet.succeed();
}
