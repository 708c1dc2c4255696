//! RenderDoc captures, through its in-application API.

use std::{ffi::CStr, fs::File, io, path::Path, ptr};

use anyhow::{Context, Result, anyhow};
use ash_outline::standalone::{self, GpuOptions};
use renderdoc::{RenderDoc, V112};

use crate::output::{Format, Outputs};

const LAYER: &CStr = c"VK_LAYER_RENDERDOC_Capture";
pub const HOW_TO_GET: &str = "RenderDoc was not found. Get it from https://renderdoc.org or, on Debian 12, with \
    `sudo apt install librenderdoc`. An unpacked archive also needs `renderdoccmd vulkanlayer --register`";

pub struct Capturer(RenderDoc<V112>);

impl Capturer {
    /// RenderDoc, if it has launched this process or a device has its layer.
    pub fn attached() -> Option<Self> {
        RenderDoc::new().ok().map(Self)
    }

    /// Opens a device under RenderDoc's layer, and without validation, which RenderDoc would mute.
    pub fn under_layer<T>(
        mut options: GpuOptions,
        open: impl FnOnce(&GpuOptions) -> standalone::Result<T>,
    ) -> Result<(T, Self)> {
        options.validate = false;
        options.layers.push(LAYER);
        let opened = open(&options).map_err(|error| match error {
            standalone::Error::NoLayer(_) => anyhow!(HOW_TO_GET),
            other => other.into(),
        })?;
        Ok((opened, Self::attached().context(HOW_TO_GET)?))
    }

    /// Captures all that `frame` submits, and stages it as `path`.
    pub fn capture(
        &mut self,
        outputs: &mut Outputs,
        path: &Path,
        frame: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        // RenderDoc makes up the end of the name, so its file is copied to the one that was asked for.
        let folder = tempfile::tempdir().context("cannot make a temporary folder for RenderDoc")?;
        let template = folder.path().join("frame");
        self.0
            .set_capture_file_path_template(template.to_str().context("RenderDoc needs a TMPDIR in UTF-8")?);
        let index = self.0.get_num_captures();
        self.0.start_frame_capture(ptr::null::<std::ffi::c_void>(), ptr::null());
        let drawn = frame();
        self.0.end_frame_capture(ptr::null::<std::ffi::c_void>(), ptr::null());
        drawn?;
        let (file, _) = self.0.get_capture(index).context("RenderDoc captured nothing on this device")?;
        outputs.stage(path, Format::Capture, |writer| Ok(io::copy(&mut File::open(file)?, writer).map(drop)?))
    }
}
