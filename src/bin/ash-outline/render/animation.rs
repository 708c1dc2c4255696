//! Animations, as numbered PNGs, an animated PNG or a GIF.

use std::{io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use ash_outline::{
    scene::{Scene, limits::NUMBER},
    standalone::{Offscreen, Picture},
};
use image::{
    Delay, Frame, RgbaImage,
    codecs::gif::{GifEncoder, Repeat},
};

use super::MOST_FRAMES;
use crate::{
    input::Player,
    options::number,
    output::{self, Outputs, has_extension},
};

/// It divides a GIF's hundredths of a second.
const DEFAULT_FPS: f32 = 25.0;
/// Browsers play a GIF with shorter delays at ten frames a second.
const MOST_GIF_FPS: f32 = 50.0;
/// The palette samples every tenth pixel.
const GIF_SPEED: i32 = 10;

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
    fn play(&mut self, mut take: impl FnMut(u32, Picture) -> Result<()>) -> Result<()> {
        self.player.posed(self.start, Offscreen::submit)?;
        for next in 1..=self.count {
            if next < self.count {
                self.player.posed(self.start + next as f32 / self.fps, Offscreen::submit)?;
            }
            take(next - 1, self.player.offscreen.collect()?.context("a frame went missing")?)?;
        }
        Ok(())
    }

    fn write_apng(&mut self, file: &mut dyn Write, size: [u32; 2]) -> Result<()> {
        let mut encoder = output::png_encoder(file, size);
        encoder.set_animated(self.count, 0)?;
        encoder.set_frame_delay(100, (self.fps * 100.0).round() as u16)?;
        let mut png = encoder.write_header()?;
        self.play(|_, picture| Ok(png.write_image_data(picture.rgba())?))?;
        Ok(png.finish()?)
    }

    fn write_gif(&mut self, file: &mut dyn Write) -> Result<()> {
        let fps = self.fps;
        ensure!(fps <= MOST_GIF_FPS, "--fps is {fps}, and a GIF plays at most {MOST_GIF_FPS}");
        let mut gif = GifEncoder::new_with_speed(file, GIF_SPEED);
        gif.set_repeat(Repeat::Infinite)?;
        // Rounding each frame's start, not its length, keeps the whole at the right speed.
        let hundredths = |index: u32| (f64::from(index) * 100.0 / f64::from(fps)).round() as u32;
        self.play(|index, picture| {
            let [width, height] = picture.size();
            let image = RgbaImage::from_fn(width, height, |x, y| match picture.pixel(x, y) {
                [r, g, b, 128..=255] => [r, g, b, 255].into(),
                _ => [0; 4].into(),
            });
            let delay = Delay::from_numer_denom_ms((hundredths(index + 1) - hundredths(index)) * 10, 1);
            Ok(gif.encode_frame(Frame::from_parts(image, 0, 0, delay))?)
        })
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
            return outputs.stage(path, |file| clip.write_gif(file));
        }
        output::check_png_name(path)?;
        let Some((before, digits, after)) = pattern else {
            return outputs.stage(path, |file| clip.write_apng(file, scene.size()));
        };
        clip.play(|index, picture| {
            let path = path.with_file_name(format!("{before}{index:0digits$}{after}"));
            outputs.stage(&path, |file| output::write_png(file, picture.size(), picture.rgba()))
        })?;
        outputs.warn_of_strays(&path.with_file_name("."), |name| {
            let number = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        });
        Ok(())
    }
}
