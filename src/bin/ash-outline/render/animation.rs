//! Animations, as numbered PNGs, an animated PNG or a GIF.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use ash_outline::{
    scene::{Scene, limits::NUMBER},
    standalone::{Offscreen, Screenshot},
};

use crate::{
    input::Player,
    options::number,
    output::{Format, Outputs, has_extension, movie::Movie},
    timing::MOST_FRAMES,
};

/// It divides a GIF's hundredths of a second.
const DEFAULT_FPS: f32 = 25.0;
/// Browsers play a GIF with shorter delays at ten frames a second.
const MOST_GIF_FPS: f32 = 50.0;

#[derive(clap::Args)]
pub struct Flags {
    /// Seconds to render, from --time on; makes a .png an animated one [default: the scene's duration]
    #[arg(long, value_name = "SECONDS", requires = "output", help_heading = "Animation")]
    #[arg(allow_negative_numbers = true, value_parser = number(0.0..=NUMBER))]
    duration: Option<f32>,
    /// Frames a second; makes a .png an animated one [default: 25]
    #[arg(long, requires = "output", help_heading = "Animation")]
    #[arg(allow_negative_numbers = true, value_parser = number(0.1..=600.0))]
    fps: Option<f32>,
}

/// Splits a file name at `%d` or `%0Nd` into what comes before, the least number of digits, and the rest.
fn number_pattern(path: &Path) -> Option<(&str, usize, &str)> {
    let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
    match rest.as_bytes() {
        [b'd', ..] => Some((before, 1, &rest[1..])),
        [b'0', digits @ b'1'..=b'9', b'd', ..] => Some((before, usize::from(digits - b'0'), &rest[3..])),
        _ => None,
    }
}

struct Clip<'a, 'scene> {
    player: &'a mut Player<'scene>,
    start: f32,
    fps: f32,
    count: u32,
}

impl Clip<'_, '_> {
    /// Hands over each frame in turn, while the GPU draws the next.
    fn play(&mut self, mut take: impl FnMut(u32, Screenshot) -> Result<()>) -> Result<()> {
        self.player.posed(self.start, Offscreen::submit)?;
        for next in 1..=self.count {
            if next < self.count {
                self.player.posed(self.start + next as f32 / self.fps, Offscreen::submit)?;
            }
            take(next - 1, self.player.offscreen.collect()?.context("a frame went missing")?)?;
        }
        Ok(())
    }

    fn write(&mut self, mut movie: Movie) -> Result<()> {
        let delay = Duration::from_secs_f64(f64::from(self.fps).recip());
        self.play(|_, picture| movie.add(picture.rgba(), delay))?;
        movie.finish()
    }
}

impl Flags {
    pub fn animates(&self, path: &Path) -> bool {
        self.duration.or(self.fps).is_some()
            || number_pattern(path).is_some()
            || has_extension(path, "gif")
            || has_extension(path, "apng")
    }

    pub fn write(
        &self,
        player: &mut Player,
        scene: &Scene,
        start: f32,
        path: &Path,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (duration, fps) = (self.duration.unwrap_or(scene.duration()), self.fps.unwrap_or(DEFAULT_FPS));
        let count = (duration * fps).round().max(1.0);
        ensure!(
            count <= MOST_FRAMES as f32,
            "a duration of {duration} s at {fps} fps is {count} frames, and the limit is {MOST_FRAMES}"
        );
        let mut clip = Clip { player, start, fps, count: count as u32 };
        let pattern = number_pattern(path);
        if has_extension(path, "gif") && pattern.is_none() {
            ensure!(fps <= MOST_GIF_FPS, "--fps is {fps}, and a GIF plays at most {MOST_GIF_FPS}");
            return outputs
                .stage(path, Format::Gif, |file| clip.write(Movie::gif(file, scene.size(), None)?));
        }
        let Some((before, digits, after)) = pattern else {
            return outputs.stage(path, Format::Png, |file| {
                clip.write(Movie::png(file, scene.size(), clip.count, None)?)
            });
        };
        clip.play(|index, picture| {
            let path = path.with_file_name(format!("{before}{index:0digits$}{after}"));
            outputs.stage_png(&path, picture.size(), picture.rgba())
        })?;
        outputs.warn_of_strays(&path.with_file_name("."), |name| {
            let number = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        });
        Ok(())
    }
}
