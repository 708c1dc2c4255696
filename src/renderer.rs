//! The renderer: what lasts from frame to frame. `recording` has the frame itself.

use std::sync::Arc;

use ash::vk;

use crate::{
    Assets, DrawList, Error, FrameTimings, HostDevice, MaskPass, Recording, Result, Shaders, TargetFormat,
    TargetId, View,
    assets::slots::Slots,
    error::{non_null, require},
    gpu::{Compiler, Device, Frames},
    passes::{
        layouts::Layouts,
        parts::PartSets,
        setup::PipelineContext,
        target::{Pipelines, Target},
        upload::ResidentAssets,
    },
    plan::Plan,
    recording::NO_SILHOUETTES,
};

/// Working images that no view has needed for this long are freed.
const FRAMES_BETWEEN_TRIMS: u32 = 120;

/// The device memory that a renderer holds, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Textures and meshes.
    pub assets: u64,
    /// What the CPU writes for each frame in flight.
    pub frames: u64,
    /// Our own depth and stencil, fading characters' pictures, and the key-colour method's copy of the picture.
    pub attachments: u64,
    /// The distance method's mask, with its guard band, and its lists and results.
    pub distance_scratch: u64,
    /// All that is allocated from the device: the above, what waits for a frame to complete, and spare room.
    pub reserved: u64,
}

/// Records outlined characters into a host's command buffers. It has no queue, and never waits.
///
/// Dropping it destroys its objects at once, so the host first waits for every frame that used them.
///
/// ```
/// # use ash_outline::{ash::{self, vk}, *};
/// # unsafe fn run(instance: &ash::Instance, physical: vk::PhysicalDevice, device: &ash::Device, image: HostImage) -> Result<()> {
/// # let (family, list) = (0, DrawList::new());
/// # let next_command_buffer = vk::CommandBuffer::null;
/// // SAFETY: the handles belong together, and outlive the renderer.
/// let mut renderer = unsafe { Renderer::new(&HostDevice::new(instance, physical, device, family)) }?;
/// let target = renderer.add_target(&TargetFormat::new(vk::Format::B8G8R8A8_SRGB))?;
///
/// for frame in 0..100 {
///     // With two frames in flight, this waits for the one before the last.
///     let commands = next_command_buffer();
///     renderer.begin_frame(frame, frame.checked_sub(2))?;
///     // SAFETY: `commands` is recording outside a render pass, and `image` outlives the frame.
///     unsafe { renderer.record(commands, &View::new(target, [1280, 720], image), &list) }?;
/// }
/// # Ok(())
/// # }
/// ```
pub struct Renderer {
    pub(crate) frames: Frames,
    pub(crate) targets: Slots<Target>,
    pub(crate) assets: Assets,
    pub(crate) resident: ResidentAssets,
    pub(crate) layouts: Layouts,
    pub(crate) device: Arc<Device>,
    pub(crate) plan: Plan,
    pub(crate) part_sets: PartSets,
    pub(crate) shaders: Shaders,
    pub(crate) lacked_silhouettes: bool,
    frames_since_trim: u32,
    /// That of our own assets.
    owner: Arc<()>,
}

impl Renderer {
    /// A renderer on the host's device.
    ///
    /// # Safety
    /// The handles are valid and belong together, and they outlive the renderer. It is dropped only when the
    /// GPU has finished all that it recorded, and the frames reported to it as completed really are. If
    /// `debug_utils` is set, the instance has that extension enabled.
    pub unsafe fn new(host: &HostDevice) -> Result<Self> {
        // SAFETY: as the caller promises.
        let device = unsafe { Device::borrow(host) }?;
        let assets =
            Assets::new(device.limits.max_image_dimension2_d, device.limits.max_storage_buffer_range);
        Ok(Self {
            owner: Arc::clone(&assets.owner),
            frames: Frames::default(),
            targets: Slots::default(),
            assets,
            resident: ResidentAssets::default(),
            layouts: Layouts::new(&device)?,
            device,
            plan: Plan::default(),
            part_sets: PartSets::default(),
            shaders: Shaders::default(),
            lacked_silhouettes: false,
            frames_since_trim: 0,
        })
    }

    /// Builds every pipeline for a format and its [`uses`](TargetFormat::uses), so that no frame has to.
    /// An equal format gives the same id.
    pub fn add_target(&mut self, format: &TargetFormat) -> Result<TargetId> {
        if let Some(key) = self.targets.find(|target| target.formats.host == *format) {
            return Ok(TargetId(key));
        }
        let target = Target::new(&self.device, &self.shaders, &self.layouts, *format)?;
        Ok(TargetId(self.targets.insert(target)))
    }

    /// Frees a format's pipelines and working images, once the frames in flight have completed.
    pub fn remove_target(&mut self, id: TargetId) -> Result<()> {
        let target = self.targets.remove(id.0).ok_or(Error::UnknownId("target"))?;
        self.frames.retire(target);
        Ok(())
    }

    /// What the host needs to build pipelines that draw silhouettes for this target.
    pub fn mask_pass(&self, id: TargetId) -> Result<MaskPass> {
        let mask = &self.targets.get(id.0).ok_or(Error::UnknownId("target"))?.render_passes.mask;
        Ok(MaskPass { render_pass: mask.raw.handle, samples: mask.samples })
    }

    /// The same for parts with [`Geometry::HostSurface`](crate::Geometry::HostSurface).
    ///
    /// This render pass has an `R32_SFLOAT` colour attachment, which takes the value of `ashOutlineMaskDepth`
    /// unblended, and a depth attachment, which is tested and written as the view's own depth is.
    pub fn surface_pass(&self, id: TargetId) -> Result<MaskPass> {
        let surface = &self.targets.get(id.0).ok_or(Error::UnknownId("target"))?.render_passes.surface;
        Ok(MaskPass { render_pass: surface.raw.handle, samples: surface.samples })
    }

    /// Rebuilds every pipeline from these shaders. If any fails, all the old ones stay.
    pub fn set_shaders(&mut self, shaders: &Shaders) -> Result<()> {
        let rebuilt = self.targets.values().map(|Target { formats, render_passes, .. }| {
            Pipelines::new(PipelineContext::new(
                Compiler { device: &self.device, shaders, defers: false },
                &self.layouts,
                formats,
                render_passes,
            ))
        });
        let rebuilt: Vec<_> = rebuilt.collect::<Result<_>>()?;
        for (target, pipelines) in self.targets.values_mut().zip(rebuilt) {
            self.frames.retire(std::mem::replace(&mut target.pipelines, pipelines));
        }
        self.shaders = shaders.clone();
        Ok(())
    }

    /// The textures and meshes. While they are swapped for another renderer's, every view fails.
    pub fn assets(&mut self) -> &mut Assets {
        &mut self.assets
    }

    /// Starts a frame. `current` is higher with every call. `completed` is the newest frame whose commands
    /// the GPU has finished, or `None` if there is none: its memory is reused and its timings are read.
    pub fn begin_frame(&mut self, current: u64, completed: Option<u64>) -> Result<()> {
        self.report_recordings()?;
        self.retire_released_textures();
        self.frames.begin(&self.device, current, completed)?;
        self.frames_since_trim = (self.frames_since_trim + 1) % FRAMES_BETWEEN_TRIMS;
        if self.frames_since_trim == 0 {
            let frame = self.frames.current()?;
            self.targets.values_mut().for_each(|target| target.images.trim(frame));
        }
        Ok(())
    }

    /// Reports completed frames without starting another: after waiting for the device, say.
    pub fn complete_frames(&mut self, completed: u64) -> Result<()> {
        self.report_recordings()?;
        self.retire_released_textures();
        self.frames.complete(Some(completed))
    }

    fn report_recordings(&mut self) -> Result<()> {
        require(!std::mem::take(&mut self.lacked_silhouettes), || NO_SILHOUETTES.into())
    }

    fn has_own_assets(&self) -> bool {
        Arc::ptr_eq(&self.assets.owner, &self.owner)
    }

    fn retire_released_textures(&mut self) {
        if self.has_own_assets() {
            for view in self.assets.textures.released.drain(..) {
                self.frames.retire(self.resident.own.remove(&view));
            }
        }
    }

    /// Records a whole view. After an error, nothing has been recorded.
    ///
    /// # Safety
    /// As for [`Renderer::prepare`] and [`Recording::record_through`].
    pub unsafe fn record(
        &mut self,
        command_buffer: vk::CommandBuffer,
        view: &View,
        list: &DrawList,
    ) -> Result<()> {
        non_null("the command buffer", command_buffer)?;
        // SAFETY: as the caller promises.
        unsafe {
            let recording = self.prepare(view, list)?;
            recording.check_silhouettes()?;
            recording.finish(command_buffer);
        }
        Ok(())
    }

    /// Checks a view and allocates what it needs, for a host that records our passes between its own.
    ///
    /// # Safety
    /// The view's images, and every lent texture and mesh in the list, are as they are described, and stay
    /// valid until this frame completes. Lent indices are within their vertices. The host's writes to what it
    /// lends are visible to vertex and fragment shaders.
    pub unsafe fn prepare(&mut self, view: &View, list: &DrawList) -> Result<Recording<'_>> {
        require(self.has_own_assets(), || "the renderer's assets were swapped for another's".into())?;
        Recording::prepare(self, view, list)
    }

    /// The frames that the latest [`begin_frame`](Self::begin_frame) or
    /// [`complete_frames`](Self::complete_frames) found completed, oldest first.
    pub fn timings(&self) -> &[FrameTimings] {
        self.frames.reports.as_slice()
    }

    /// What we hold on the device now.
    pub fn memory(&self) -> MemoryUse {
        MemoryUse {
            assets: self.resident.bytes(),
            frames: self.frames.bytes(),
            attachments: self.targets.values().map(|target| target.images.attachment_bytes()).sum(),
            distance_scratch: self.targets.values().map(|target| target.images.distance_bytes()).sum(),
            reserved: self.device.allocator().capacity(),
        }
    }
}
