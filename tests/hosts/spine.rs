//! The Spine host on its anglerfish, whose shapes and colours are in `scripts/art-angler`. At the default size one
//! unit is one pixel, and the centre of its body is at (320, 215).

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::LazyLock,
    thread::sleep,
    time::Duration,
};

use anyhow::{Result, ensure};

use crate::{
    pictures::count,
    run::{Pictures, host, in_repository, in_target, under_validation, validated},
};

const LINE: u32 = 0xffffff;
const WATER: u32 = 0x14304a;
const BODY: u32 = 0xff8a5c;

/// Running it through the script also builds it.
fn at_rest() -> &'static Pictures {
    static PICTURES: LazyLock<Pictures> = LazyLock::new(|| host("spine").expect("the Spine host runs"));
    &PICTURES
}

fn spine(arguments: &[&str]) -> Command {
    at_rest();
    let mut command = Command::new(in_target("debug/ash-outline-spine-host"));
    command.current_dir(in_repository("hosts/spine/angler")).args(arguments);
    command
}

fn swimming() -> Command {
    spine(&["angler.json", "angler.atlas", "swim"])
}

/// Applies a blend mode to each sRGB-encoded channel, from 0 to 1, as the Spine editor does.
fn blended(source: u32, backdrop: u32, mode: impl Fn(f32, f32) -> f32) -> u32 {
    let channel = |rgb: u32, shift: u32| f32::from((rgb >> shift) as u8) / 255.0;
    let mixed = |shift| mode(channel(source, shift), channel(backdrop, shift)).min(1.0);
    [0, 8, 16].map(|shift| ((mixed(shift) * 255.0).round() as u32) << shift).iter().sum()
}

#[test]
fn one_line_rings_regions_a_mesh_and_a_clipped_mouth() {
    let pictures = at_rest();
    pictures.crosses(80..125, 215, LINE, 6);
    // The mouth's corner is at x = 350, and the body's picture goes on to 424.
    assert_eq!(count(&pictures.bare, 356..430, 230, WATER), 74);
    // The jaws slope by 35 in 80, so their two lines meet 15 pixels from the corner.
    pictures.crosses(345..430, 230, LINE, 14);
    // None lies where the tail meets the body, nor round the additive glow.
    pictures.untouched(190..300, 207..223);
    pictures.untouched(522..565, 15..155);
}

#[test]
fn blend_modes_and_both_kinds_of_page_give_spines_colours() {
    let over = |alpha: f32| move |source, backdrop| source * alpha + backdrop * (1.0 - alpha);
    let probes = [
        ("multiply", (275, 195), blended(0xc0a0d0, BODY, |source, backdrop| source * backdrop)),
        ("screen", (328, 131), blended(0x606060, BODY, |source, under| 1.0 - (1.0 - source) * (1.0 - under))),
        (
            "additive",
            (527, 85),
            blended(0xffc040, WATER, |source, under| under + source * (1.0 - 32.5 / 64.0)),
        ),
        ("premultiplied", (290, 262), blended(0xe03060, BODY, over(0.6))),
        ("straight", (342, 207), blended(0xe03060, BODY, over(0.4))),
    ];
    for (name, (x, y), rgb) in probes {
        let picture = &at_rest().outlined;
        assert_eq!(count(picture, x..x + 1, y, rgb), 1, "{name}: {:?} is not {rgb:06x}", picture[(x, y)]);
    }
}

#[test]
fn the_line_follows_a_weighted_mesh_through_a_loop_of_frames() -> Result<()> {
    let folder = tempfile::tempdir()?;
    validated(swimming().args(["--fps", "4", "--frames"]).arg(folder.path()))?;
    assert_eq!(fs::read_dir(folder.path())?.count(), 4);
    // At x = 120 the tail's bone has a weight of 9/16, and it swings by 40.
    for (frame, rise) in [0.0, 22.5, 0.0, -22.5].into_iter().enumerate() {
        let picture = image::open(folder.path().join(format!("{frame:04}.png")))?.into_rgba8();
        let rows: Vec<_> = (0..360).filter(|&y| count(&picture, 120..121, y, LINE) == 1).collect();
        let middle = (rows[0] + rows[rows.len() - 1] + 1) as f32 / 2.0;
        assert!((215.0 - rise - middle).abs() <= 1.5, "frame {frame}: the line is round y = {middle}");
    }
    Ok(())
}

#[test]
fn bad_input_is_refused_by_name() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let copy = |name: &str, edit: fn(String) -> String| -> Result<String> {
        let text = fs::read_to_string(in_repository("hosts/spine/angler").join(name))?;
        fs::write(folder.path().join(name), edit(text))?;
        Ok(folder.path().join(name).display().to_string())
    };
    let older = copy("angler.json", |text| text.replace("4.2.00", "3.8.99"))?;
    let without_pages = copy("angler.atlas", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")))?;
    let cases = [
        (["angler.json", "angler.atlas", "fly"], ["angler.json", "among [\"swim\"]"]),
        (["angler.png", "angler.atlas", "swim"], ["angler.png", "Spine 4.2"]),
        (["angler.json", "lost.atlas", "swim"], ["lost.atlas", "No such file"]),
        ([&older, "angler.atlas", "swim"], [&older, "3.8.99"]),
        (["angler.json", &without_pages, "swim"], ["/angler.png", "No such file"]),
    ];
    for (arguments, causes) in cases {
        let output = spine(&arguments).arg("-o").arg(folder.path().join("out.png")).output()?;
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && causes.iter().all(|it| message.contains(it)), "{message}");
    }
    Ok(())
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Xvfb keeps its screen in this file, with each pixel as blue, green, red and a spare byte.
fn shows(screen: &Path, rgb: u32) -> bool {
    let bytes = fs::read(screen).unwrap_or_default();
    bytes.windows(3).filter(|pixel| **pixel == rgb.to_le_bytes()[..3]).count() > 2000
}

#[test]
fn without_an_output_it_plays_in_a_window() -> Result<()> {
    let (folder, mut command) = (tempfile::tempdir()?, swimming());
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x360x24", "-fbdir"])
        .arg(folder.path());
    let mut server = Running(server.stdout(Stdio::piped()).spawn()?);
    let mut display = String::from(":");
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut display)?;
    command.args(["--color", "#12fe34"]).env("DISPLAY", display.trim()).env_remove("WAYLAND_DISPLAY");
    under_validation(&mut command, |command| {
        let (log, screen) = (folder.path().join("log"), folder.path().join("Xvfb_screen0"));
        let _player = Running(command.stdout(fs::File::create(&log)?).spawn()?);
        let is_shown = (0..600).any(|_| {
            sleep(Duration::from_millis(200));
            shows(&screen, 0x12fe34) && shows(&screen, BODY)
        });
        ensure!(is_shown, "the window never showed the fish in its line");
        Ok(fs::read_to_string(log)?)
    })
    .map(drop)
}
