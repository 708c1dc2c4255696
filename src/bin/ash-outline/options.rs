//! Flags that several commands take, and the parsers of their values.

use std::ops::RangeInclusive;

use anyhow::Result;
use ash_outline::{
    Color, limits,
    scene::LineMethod,
    standalone::{Gpu, GpuOptions},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct Global {
    /// The device's index in `devices`, or part of its name [default: a discrete GPU if there is one]
    #[arg(long, global = true, value_name = "INDEX|NAME")]
    device: Option<String>,
    /// Runs under Khronos validation, synchronisation included, and fails on any error
    #[arg(long, global = true)]
    validate: bool,
}

impl Global {
    pub fn gpu_options(&self) -> GpuOptions {
        let mut options = GpuOptions::default();
        options.device.clone_from(&self.device);
        options.validate = self.validate;
        options
    }

    /// Opens the device for `work` and closes it again, so that validation sees the teardown too.
    pub fn with_gpu<T>(&self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
        let gpu = Gpu::new(&self.gpu_options())?;
        let done = work(&gpu)?;
        gpu.close()?;
        Ok(done)
    }
}

#[derive(clap::Args)]
pub struct LineFlags {
    /// Every outline's method: stencil, key-color, distance or none
    #[arg(long)]
    pub method: Option<LineMethod>,
    /// Every outline's width
    #[arg(long, value_name = "PX", allow_negative_numbers = true, value_parser = number(0.0..=limits::LINE_WIDTH))]
    pub width: Option<f32>,
    /// Every outline's colour: #rgb, #rrggbb or #rrggbbaa, with or without the #
    #[arg(long, value_name = "HEX")]
    pub color: Option<Color>,
}

/// A parser for a number within `range`.
pub fn number(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| match (*range.start(), range.end()) {
            (f32::MIN_POSITIVE, most) => format!("it must be a number above 0, and at most {most}"),
            (least, most) => format!("it must be a number from {least} to {most}"),
        })
    }
}

/// Parses a count of MSAA samples.
pub fn samples(text: &str) -> Result<u32, &'static str> {
    let count = text.trim().parse().ok().filter(|count: &u32| count.is_power_of_two() && *count <= 16);
    count.ok_or("it must be 1, 2, 4, 8 or 16")
}

/// Parses `WxH`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write it like 640x360; the limit for a side is 1 to {}", limits::IMAGE_SIDE))
}
