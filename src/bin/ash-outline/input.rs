//! From an INPUT and its flags to a scene, and from a scene to frames.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ash_outline::{
    DrawList,
    scene::{Scene, Stage, limits::NUMBER},
    standalone::{self, Gpu, Offscreen, Settings},
};

use crate::{
    options::{LineFlags, number, samples, size},
    output, shading,
    timing::{FrameCost, time_frames},
};

pub const DEMO: &str = "parade";

#[derive(clap::Args)]
pub struct SceneFlags {
    #[command(flatten)]
    pub line: LineFlags,
    /// The picture's size
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// MSAA samples a pixel: 1, 2, 4, 8 or 16. Every device has 1 and 4
    #[arg(long, value_name = "N", value_parser = samples)]
    pub samples: Option<u32>,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = number(-NUMBER..=NUMBER))]
    pub time: f32,
    /// The models' animation
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
}

/// A list for the help and for messages.
pub fn builtin_scenes() -> String {
    let rows: String = Scene::builtin_names().map(|(name, about)| format!("\n  {name:16}{about}")).collect();
    format!("Built-in scenes:{rows}")
}

/// A file wins over a built-in scene of the same name.
fn open(input: &Path) -> Result<Scene> {
    let builtin = Scene::builtin_names().find(|(name, _)| input.as_os_str().eq_ignore_ascii_case(name));
    match builtin {
        Some((name, _)) if !input.is_file() => Ok(Scene::builtin(name)?),
        _ if !input.exists() && input.extension().is_none() => {
            bail!("{}: there is no such file or built-in scene\n{}", input.display(), builtin_scenes())
        }
        _ => Ok(Scene::open(input)?),
    }
}

impl SceneFlags {
    /// Opens `input`, applies the flags, and prints its warnings.
    pub fn open(&self, input: &Path) -> Result<Scene> {
        let mut scene = open(input)?;
        if let Some(name) = &self.animation {
            scene.set_animation(name).context("--animation")?;
        }
        if let Some(size) = self.size {
            scene.set_size(size).context("--size")?;
        }
        if let Some(samples) = self.samples {
            scene.set_samples(samples).context("--samples")?;
        }
        scene.override_outlines(self.line.method, self.line.width, self.line.color)?;
        for warning in scene.warnings() {
            output::warn(warning);
        }
        Ok(scene)
    }
}

/// The scene's own target and camera at a moment.
pub fn settings(scene: &Scene, seconds: f32) -> Settings {
    let mut settings = Settings::new(scene.size());
    settings.encoding = scene.encoding();
    settings.samples = scene.samples();
    settings.stencil_reference = scene.stencil_reference();
    settings.background = scene.background();
    settings.view_projection = Some(scene.view_projection(seconds));
    settings.time = seconds;
    settings.key_color = scene.key_color();
    settings
}

fn hand_over(scene: &mut Scene, offscreen: &mut Offscreen) -> Result<Stage> {
    let flush =
        |offscreen: &mut Offscreen| offscreen.render(&Settings::new([1, 1]), &DrawList::new()).map(drop);
    Ok(scene.hand_over(offscreen, Offscreen::assets, flush)?)
}

/// The scene keeps its art, which travels a little at a time.
pub fn upload(scene: &Scene, offscreen: &mut Offscreen) -> Result<Stage> {
    hand_over(&mut scene.clone(), offscreen)
}

/// A scene whose art is on a renderer of its own.
pub struct Player<'a> {
    pub offscreen: Offscreen,
    pub scene: &'a Scene,
    stage: Stage,
    list: DrawList,
}

impl<'a> Player<'a> {
    fn offscreen(gpu: &Gpu, scene: &Scene) -> Result<Offscreen> {
        let mut offscreen = Offscreen::new(gpu)?;
        offscreen.set_shaders(&shading::compile(scene.line_function(), None)?)?;
        Ok(offscreen)
    }

    pub fn new(gpu: &Gpu, scene: &'a Scene) -> Result<Self> {
        let mut offscreen = Self::offscreen(gpu, scene)?;
        let stage = upload(scene, &mut offscreen)?;
        Ok(Self { offscreen, scene, stage, list: DrawList::new() })
    }

    /// Needs less memory, but no other player can have the scene afterwards.
    pub fn taking_art(gpu: &Gpu, scene: &'a mut Scene) -> Result<Self> {
        let mut offscreen = Self::offscreen(gpu, scene)?;
        let stage = hand_over(scene, &mut offscreen)?;
        Ok(Self { offscreen, scene, stage, list: DrawList::new() })
    }

    /// Poses the scene and hands it to one of [`Offscreen`]'s drawing calls.
    pub fn posed<T>(
        &mut self,
        seconds: f32,
        call: impl FnOnce(&mut Offscreen, &Settings, &DrawList) -> standalone::Result<T>,
    ) -> Result<T> {
        self.stage.pose(self.scene, seconds, &mut self.list)?;
        Ok(call(&mut self.offscreen, &settings(self.scene, seconds), &self.list)?)
    }

    /// Draws one pose `count` times. The record times include the posing.
    pub fn time(&mut self, seconds: f32, count: u32, split_passes: bool) -> Result<Vec<FrameCost>> {
        let mut settings = settings(self.scene, seconds);
        settings.split_passes = split_passes;
        time_frames(&mut self.offscreen, count, |offscreen, _| {
            Ok(offscreen.draw_with(&settings, |frame| {
                self.stage.pose(self.scene, seconds, &mut self.list)?;
                frame.draw(&self.list)
            })?)
        })
    }
}
