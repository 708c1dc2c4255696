//! Takes the place of `capture.rs` on Apple's systems, where RenderDoc does not run.

use std::path::Path;

use anyhow::{Result, bail};
use ash_outline::standalone::{self, GpuOptions};

use crate::output::Outputs;

pub const HOW_TO_GET: &str =
    "RenderDoc does not run on this system. Xcode can capture the Metal that MoltenVK makes";

pub enum Capturer {}

impl Capturer {
    #[cfg(feature = "viewer")]
    pub fn attached() -> Option<Self> {
        None
    }

    pub fn under_layer<T>(
        _: GpuOptions,
        _: impl FnOnce(&GpuOptions) -> standalone::Result<T>,
    ) -> Result<(T, Self)> {
        bail!(HOW_TO_GET)
    }

    pub fn capture(&mut self, _: &mut Outputs, _: &Path, _: impl FnOnce() -> Result<()>) -> Result<()> {
        match *self {}
    }
}
