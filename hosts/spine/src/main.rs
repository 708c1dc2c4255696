//! Plays a Spine 4.2 animation inside one outline, in a window or to PNG files.

mod camera;
mod outlines;
mod player;
mod slots;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ash_outline::standalone::window::{Window, WindowOptions};
use ash_outline::standalone::{Gpu, GpuOptions, Offscreen, Settings};
use ash_outline::{Color, DrawList, Encoding, Outline};
use clap::Parser;
use rusty_spine::Atlas;

use crate::{camera::Framing, outlines::Pages, player::Player};

const POSES_TO_FRAME_BY: u16 = 60;
const PIXELS_BEYOND_THE_LINE: f32 = 14.0;
const LATEST_SECONDS: f32 = 3600.0;

/// Plays a Spine 4.2 animation inside one outline. Without --output or --frames, it opens a window.
#[derive(Parser)]
#[command(name = "ash-outline-spine-host")]
struct Arguments {
    /// A .json or binary skeleton
    skeleton: PathBuf,
    /// Its .atlas file, with the pages beside it
    atlas: PathBuf,
    /// The animation's name
    animation: String,
    /// The skin's name
    #[arg(long)]
    skin: Option<String>,
    /// Writes the pose at --time to this PNG
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Seconds into the animation
    #[arg(long, default_value_t = 0.0, requires = "output")]
    time: f32,
    /// Writes one loop to this folder, as 0000.png and so on
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    frames: Option<PathBuf>,
    /// Frames a second
    #[arg(long, default_value_t = 30, requires = "frames", value_parser = clap::value_parser!(u16).range(1..=240))]
    fps: u16,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    size: [u32; 2],
    /// The line's width in pixels
    #[arg(long, default_value_t = 6.0)]
    width: f32,
    /// The line's colour
    #[arg(long, default_value = "#ffffff")]
    color: Color,
    /// The background's colour, which may have alpha
    #[arg(long, default_value = "#14304a")]
    background: Color,
    /// Draws the art alone
    #[arg(long)]
    no_lines: bool,
}

fn size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once('x').context("write it as 640x360")?;
    Ok([width.parse()?, height.parse()?])
}

struct Show<'a> {
    arguments: &'a Arguments,
    player: Player,
    framing: Framing,
    pages: Pages,
    list: DrawList,
    offscreen: Offscreen,
}

impl<'a> Show<'a> {
    fn new(
        arguments: &'a Arguments,
        atlas: &Atlas,
        [player, mut scout]: [Player; 2],
        gpu: &Gpu,
    ) -> Result<Self> {
        let times = (0..POSES_TO_FRAME_BY)
            .map(|pose| player.duration * f32::from(pose) / f32::from(POSES_TO_FRAME_BY));
        let slots: Vec<_> = times.flat_map(|seconds| scout.pose(seconds)).collect();
        if slots.iter().any(|slot| slot.has_dark_tint) {
            eprintln!(
                "warning: {}: the dark colour of a two-colour tint is not drawn",
                arguments.skeleton.display()
            );
        }
        let framing = Framing::new(slots.into_iter().flat_map(|slot| slot.positions));
        let mut offscreen = Offscreen::new(gpu)?;
        let pages =
            Pages::load(atlas, arguments.atlas.parent().unwrap_or(Path::new("")), offscreen.assets())?;
        Ok(Self { arguments, player, framing, pages, list: DrawList::new(), offscreen })
    }

    /// Fills the list, and completes the settings to draw it with.
    fn pose(&mut self, seconds: f32, mut settings: Settings) -> Result<Settings> {
        let Arguments { width, color, background, no_lines, .. } = *self.arguments;
        self.list.clear();
        let line = (!no_lines).then(|| Outline::distance(width, color));
        self.pages.add_skeleton(&mut self.list, &self.player.pose(seconds), line)?;
        // The Spine editor blends sRGB-encoded values.
        settings.encoding = Encoding::Gamma;
        settings.background = background;
        let margin = (width + PIXELS_BEYOND_THE_LINE) * settings.scale;
        settings.view_projection = Some(self.framing.view_projection(settings.size, margin));
        Ok(settings)
    }

    fn write(&mut self, seconds: f32, path: &Path) -> Result<()> {
        let settings = self.pose(seconds, Settings::new(self.arguments.size))?;
        let (picture, [width, height]) = (self.offscreen.render(&settings, &self.list)?, settings.size);
        image::save_buffer(path, picture.rgba(), width, height, image::ColorType::Rgba8)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn write_loop(&mut self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let fps = f32::from(self.arguments.fps);
        let count = (self.player.duration * fps).round().max(1.0) as u32;
        (0..count)
            .try_for_each(|frame| self.write(frame as f32 / fps, &folder.join(format!("{frame:04}.png"))))
    }

    fn play(mut self, window: Window) -> Result<()> {
        window.run(|screen| {
            let settings = self.pose(screen.seconds(), screen.settings())?;
            self.offscreen.draw(&settings, &self.list)?;
            Ok(screen.present(&self.offscreen)?)
        })
    }
}

fn main() -> Result<()> {
    let arguments = &Arguments::parse();
    ensure!((0.0..=LATEST_SECONDS).contains(&arguments.time), "--time must be from 0 to {LATEST_SECONDS}");
    Outline::distance(arguments.width, arguments.color).check()?;
    let atlas = player::load_atlas(&arguments.atlas)?;
    let data = player::load_skeleton(&arguments.skeleton, atlas.clone())?;
    let player = || {
        Player::new(&data, &arguments.animation, arguments.skin.as_deref())
            .with_context(|| format!("cannot play {}", arguments.skeleton.display()))
    };
    let players = [player()?, player()?];
    let show = |gpu: &Gpu| Show::new(arguments, &atlas, players, gpu);
    match (&arguments.output, &arguments.frames) {
        (Some(path), _) => show(&Gpu::new(&GpuOptions::default())?)?.write(arguments.time, path),
        (_, Some(folder)) => show(&Gpu::new(&GpuOptions::default())?)?.write_loop(folder),
        _ => {
            let window = Window::open(&WindowOptions::new(&arguments.animation, arguments.size))?;
            show(window.gpu())?.play(window)
        }
    }
}
