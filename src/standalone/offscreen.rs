//! A renderer with images of its own to draw to.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use ash::vk;

use super::{
    Error, Frame, FrameReport, Gpu, Result, Screenshot, Settings, Snapshot, inspect::Inspector,
    resources::Readback, slot::Slot, target::Target,
};
use crate::{Assets, DrawList, MemoryUse, Pass, Renderer, Shaders};

const IN_FLIGHT: u64 = 2;
/// A frame is reported as late as the call that records the one `IN_FLIGHT` after it.
const RECORD_TIMES: u64 = IN_FLIGHT + 1;

/// Draws frames without a window, two at a time in flight.
///
/// | To get | Call |
/// |---|---|
/// | one picture | [`render`](Self::render) |
/// | many pictures, while the GPU works ahead | [`submit`](Self::submit), then [`collect`](Self::collect) |
/// | timings, or an image for a window | [`draw`](Self::draw), then [`reports`](Self::reports) or the screen's `present` |
/// | the attachments after one pass | [`inspect`](Self::inspect) |
///
/// The `_with` forms take a closure that records the [`Frame`]. Under validation, any error from the layer
/// fails the call.
pub struct Offscreen {
    renderer: Renderer,
    target: Option<Target>,
    slots: [Slot; IN_FLIGHT as usize],
    /// Frames count from 1.
    latest: u64,
    completed: u64,
    record_times: [Duration; RECORD_TIMES as usize],
    pictures: VecDeque<Screenshot>,
    inspector: Option<Inspector>,
    /// A frame was recorded and never ran, so uploads and layouts are not what the renderer believes.
    broken: Option<Error>,
    gpu: Gpu,
}

impl Offscreen {
    /// Makes a renderer on `gpu`. A frame builds the pipelines that it is the first to need.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // SAFETY: we hold the device open, wait for it when dropped, and alone report frames as completed.
        let renderer = unsafe { Renderer::new(&gpu.host_device()) }?;
        Ok(Self {
            renderer,
            target: None,
            slots: [Slot::new(gpu)?, Slot::new(gpu)?],
            latest: 0,
            completed: 0,
            record_times: Default::default(),
            pictures: VecDeque::new(),
            inspector: None,
            broken: None,
            gpu: gpu.clone(),
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// As [`Renderer::set_shaders`].
    pub fn set_shaders(&mut self, shaders: &Shaders) -> Result<()> {
        Ok(self.renderer.set_shaders(shaders)?)
    }

    /// As [`Renderer::memory`].
    pub fn memory(&self) -> MemoryUse {
        self.renderer.memory()
    }

    /// Its textures and meshes.
    pub fn assets(&mut self) -> &mut Assets {
        self.renderer.assets()
    }

    /// Draws a frame and waits for its picture.
    pub fn render(&mut self, settings: &Settings, list: &DrawList) -> Result<Screenshot> {
        self.render_with(settings, |frame| frame.draw(list))
    }

    /// As [`render`](Self::render), for a frame that `record` records.
    pub fn render_with(
        &mut self,
        settings: &Settings,
        record: impl FnOnce(&mut Frame) -> Result<()>,
    ) -> Result<Screenshot> {
        self.run_frame(settings, true, record)?;
        self.wait()?;
        Ok(self.pictures.pop_back().expect("a frame that was read back leaves its picture"))
    }

    /// Starts a frame whose picture [`collect`](Self::collect) will give.
    pub fn submit(&mut self, settings: &Settings, list: &DrawList) -> Result<()> {
        self.run_frame(settings, true, |frame| frame.draw_alone(list))
    }

    /// Waits for the oldest submitted picture. `None` when all have been collected.
    pub fn collect(&mut self) -> Result<Option<Screenshot>> {
        while self.pictures.is_empty() && self.completed < self.latest {
            self.wait_through(self.completed + 1)?;
        }
        self.gpu.check()?;
        Ok(self.pictures.pop_front())
    }

    /// Starts a frame that stays on the GPU. While the settings' target stays the same, it allocates nothing.
    pub fn draw(&mut self, settings: &Settings, list: &DrawList) -> Result<()> {
        self.draw_with(settings, |frame| frame.draw_alone(list))
    }

    /// As [`draw`](Self::draw), for a frame that `record` records.
    pub fn draw_with(
        &mut self,
        settings: &Settings,
        record: impl FnOnce(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        // These are the frames that get timed. Workaround: binned draws.
        let is_software = self.gpu.info().properties.device_type == vk::PhysicalDeviceType::CPU;
        self.run_frame(
            &Settings { split_passes: settings.split_passes || is_software, ..*settings },
            false,
            record,
        )
    }

    /// Waits for every frame.
    pub fn wait(&mut self) -> Result<()> {
        self.wait_through(self.latest)?;
        if self.completed > 0 {
            self.renderer.complete_frames(self.completed)?;
        }
        self.gpu.check()
    }

    /// The frames that were found completed by the latest call to start a frame or to [`wait`](Self::wait),
    /// oldest first. Reading them after each such call gives every frame once.
    pub fn reports(&self) -> impl Iterator<Item = FrameReport<'_>> {
        self.renderer.timings().iter().map(|timings| FrameReport {
            timings,
            record_time: self.record_times[(timings.frame() % RECORD_TIMES) as usize],
        })
    }

    /// The latest frame's image, for commands submitted to [`Gpu::queue`] before the next frame begins.
    /// They need no barrier. The view changes with the size, the encoding and the samples. `None` before
    /// the first frame, and after one that could not be submitted.
    #[cfg(feature = "window")]
    pub(super) fn texture(&self) -> Option<crate::LentTexture> {
        self.target.as_ref().filter(|_| self.broken.is_none()).map(Target::texture)
    }

    /// Draws a frame, and shows its attachments as they were after `pass`.
    pub fn inspect(&mut self, settings: &Settings, list: &DrawList, pass: Pass) -> Result<Snapshot> {
        let mut inspector = self.inspector.take().map_or_else(|| Inspector::new(&self.gpu), Ok)?;
        let recorded = self.draw_with(settings, |frame| inspector.record(frame, list, pass));
        let waited = self.wait();
        let inspector = self.inspector.insert(inspector);
        recorded.and(waited)?;
        // SAFETY: the frame has completed.
        Ok(unsafe { inspector.read(settings.encoding) })
    }

    fn wait_through(&mut self, frame: u64) -> Result<()> {
        self.broken.clone().map_or(Ok(()), Err)?;
        while self.completed < frame {
            let slot = &mut self.slots[((self.completed + 1) % IN_FLIGHT) as usize];
            self.pictures.extend(slot.wait(&self.gpu)?);
            self.completed += 1;
        }
        Ok(())
    }

    fn run_frame(
        &mut self,
        settings: &Settings,
        read_back: bool,
        record: impl FnOnce(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        let number = self.latest + 1;
        self.wait_through(number.saturating_sub(IN_FLIGHT))?;
        let Self { gpu, renderer, .. } = self;
        let slot = &mut self.slots[(number % IN_FLIGHT) as usize];

        let suits = self.target.as_ref().is_some_and(|target| target.suits(settings));
        let new_target = (!suits).then(|| Target::new(gpu, renderer, settings)).transpose()?;
        if read_back && slot.readback.as_ref().is_none_or(|readback| readback.size != settings.size) {
            let usage = vk::BufferUsageFlags::TRANSFER_DST;
            slot.readback = Some(Readback::new(gpu, "off-screen readback", settings.size, usage)?);
        }
        // SAFETY: the slot's last frame was waited for above.
        unsafe { slot.begin(gpu) }?;
        renderer.begin_frame(number, (self.completed > 0).then_some(self.completed))?;
        self.latest = number;
        if let Some(new_target) = new_target {
            slot.replaced = self.target.replace(new_target);
        }
        let target = self.target.as_mut().expect("a target that suits is kept, and any other replaced");

        // Not before `begin_frame`. Workaround: waiting timestamps.
        let started = Instant::now();
        // SAFETY: the command buffer has begun, and `leave` and the submission follow whatever `record` says.
        unsafe { target.enter(gpu, slot.cmd) };
        // This stays if `record` panics.
        self.broken = Some(Error::Abandoned);
        let recorded = record(&mut Frame { renderer, cmd: slot.cmd, target, settings });
        self.record_times[(number % RECORD_TIMES) as usize] = started.elapsed();

        // A frame that failed halfway runs too: its earlier views may carry uploads.
        let readback = slot.readback.as_ref().filter(|_| read_back && recorded.is_ok());
        slot.unread = readback.map(|_| settings.encoding);
        // SAFETY: the slot and `self` keep all that the commands use until the frame is waited for.
        let submitted = unsafe {
            target.leave(gpu, slot.cmd, readback);
            slot.submit(gpu, vk::SubmitInfo::default())
        };
        self.broken = submitted.clone().err();
        submitted.and(recorded)?;
        gpu.check().inspect_err(|_| slot.unread = None)
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        // Waiting fails on a lost device, whose objects may be destroyed at once.
        let _ = self.gpu.wait_idle();
    }
}
