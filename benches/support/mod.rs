//! What the benchmarks share: their device, the tuned jump flood, and plain Vulkan objects.
#![allow(dead_code, reason = "each benchmark uses a part of it")]

pub mod flood;
pub mod objects;
mod planes;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ash_outline::{
    ash::vk,
    standalone::{Gpu, GpuOptions},
};

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// A device's index, or part of its name
    #[arg(long)]
    device: Option<String>,
    /// Runs under Khronos validation
    #[arg(long)]
    validate: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl DeviceArgs {
    pub fn run<T>(&self, measure: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
        let mut options = GpuOptions::default();
        (options.device, options.validate) = (self.device.clone(), self.validate);
        let gpu = Gpu::new(&options)?;
        ensure!(gpu.info().timestamps, "{} has no timestamps", gpu.info().name);
        let report = measure(&gpu)?;
        gpu.close()?;
        Ok(report)
    }
}

pub fn is_software(gpu: &Gpu) -> bool {
    gpu.info().properties.device_type == vk::PhysicalDeviceType::CPU
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn write_report(path: Option<&Path>, report: &serde_json::Value) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    std::fs::write(path, format!("{report:#}\n")).with_context(|| path.display().to_string())
}
