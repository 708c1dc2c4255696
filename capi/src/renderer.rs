//! Making a renderer, and its targets.

use ash_outline::{HostDevice, Renderer, TargetFormat, TargetId, Uses, ash};

use crate::{
    choices::{AshOutlineEncoding, encoding, raw},
    error::{AshOutlineResult, Result, at_most, guard},
    handle::{AshOutlineRenderer, with_renderer},
    ids::AshOutlineTarget,
    pointers::{Growing, init, output, read, required},
    vulkan::{
        PFN_vkGetInstanceProcAddr, VkAllocationCallbacks, VkBool32, VkDevice, VkFormat, VkInstance,
        VkPhysicalDevice, VkPipelineCache, VkRenderPass, VkSampleCountFlagBits,
    },
};

/// The host's device: Vulkan 1.1, with no extension or optional feature. We destroy none of these handles.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AshOutlineDevice {
    /// Set by init.
    pub struct_size: u32,
    /// The family, with graphics and compute, of the one queue that our commands are submitted to.
    pub queue_family: u32,
    /// Every Vulkan function that we call comes from this. The library does not link the loader.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    /// Created for Vulkan 1.1 or later.
    pub instance: VkInstance,
    /// What `device` was created from.
    pub physical_device: VkPhysicalDevice,
    /// The device.
    pub device: VkDevice,
    /// May be null.
    pub pipeline_cache: VkPipelineCache,
    /// Whether the instance has VK_EXT_debug_utils enabled, for labels and names.
    pub debug_utils: VkBool32,
    /// Unused.
    pub reserved: u32,
    /// Passed to every Vulkan call that creates or destroys an object, but not to vkAllocateMemory or vkFreeMemory.
    /// We copy them, and their user data outlives the renderer. May be null.
    pub allocation_callbacks: *const VkAllocationCallbacks,
}

// SAFETY: numbers, handles, a raw pointer and a nullable function pointer alone, after the size.
unsafe impl Growing for AshOutlineDevice {}

impl AshOutlineDevice {
    /// # Safety
    /// The pointer rules, and what `ash_outline_create` asks.
    unsafe fn create_renderer(&self) -> Result<Renderer> {
        let get_instance_proc_addr = required("get_instance_proc_addr", self.get_instance_proc_addr)?;
        required("instance", (self.instance != VkInstance::null()).then_some(()))?;
        required("device", (self.device != VkDevice::null()).then_some(()))?;
        // SAFETY: as the caller promises.
        unsafe {
            // Where a function is missing, ash puts in one that aborts the process.
            let labels = (self.debug_utils != 0).then_some(c"vkCmdBeginDebugUtilsLabelEXT");
            for name in [c"vkGetDeviceProcAddr"].into_iter().chain(labels) {
                if get_instance_proc_addr(self.instance, name.as_ptr()).is_none() {
                    let message = format!("get_instance_proc_addr does not find {name:?}");
                    return Err(AshOutlineResult::Unsupported.because(message));
                }
            }
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, self.instance);
            let device = ash::Device::load(instance.fp_v1_0(), self.device);
            let mut host = HostDevice::new(&instance, self.physical_device, &device, self.queue_family);
            host.debug_utils = self.debug_utils != 0;
            host.pipeline_cache = self.pipeline_cache;
            host.allocation_callbacks = self.allocation_callbacks.as_ref();
            Ok(Renderer::new(&host)?)
        }
    }
}

/// Null handles, queue family 0 and no debug utils.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_device_init(device: *mut AshOutlineDevice, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(device, size, Default::default()) }
}

/// For a target format's `uses`: whatever this release or a later one can draw.
pub const ASH_OUTLINE_USES_EVERYTHING: u32 = 0xffff_ffff;
/// The parts' art, with ASH_OUTLINE_ART_OURS.
pub const ASH_OUTLINE_USES_ART: u32 = 1;
/// Stencil lines.
pub const ASH_OUTLINE_USES_STENCIL: u32 = 2;
/// Distance lines round the list's parts.
pub const ASH_OUTLINE_USES_DISTANCE: u32 = 4;
/// The key-colour method.
pub const ASH_OUTLINE_USES_KEY_COLOR: u32 = 8;
/// An id image with the default 2D camera, or with no depth.
pub const ASH_OUTLINE_USES_FLAT_IDS: u32 = 16;
/// An id image with depth and a camera.
pub const ASH_OUTLINE_USES_SOLID_IDS: u32 = 32;
/// Characters whose art fades, and stencil lines without their art.
pub const ASH_OUTLINE_USES_FADING: u32 = 64;
/// With any of the above: views with a render size or a jitter.
pub const ASH_OUTLINE_USES_RENDER_SIZE: u32 = 128;
/// Views with `line_depth`.
pub const ASH_OUTLINE_USES_LINE_DEPTH: u32 = 256;
/// With distance lines or ids: inner lines, creases, borders, styles for pieces, and colour from the art.
pub const ASH_OUTLINE_USES_LINE_ART: u32 = 512;

// The bits pass straight through.
const _: () = {
    assert!(ASH_OUTLINE_USES_ART == Uses::ART.bits());
    assert!(ASH_OUTLINE_USES_STENCIL == Uses::STENCIL.bits());
    assert!(ASH_OUTLINE_USES_DISTANCE == Uses::DISTANCE.bits());
    assert!(ASH_OUTLINE_USES_KEY_COLOR == Uses::KEY_COLOR.bits());
    assert!(ASH_OUTLINE_USES_FLAT_IDS == Uses::FLAT_IDS.bits());
    assert!(ASH_OUTLINE_USES_SOLID_IDS == Uses::SOLID_IDS.bits());
    assert!(ASH_OUTLINE_USES_FADING == Uses::FADING.bits());
    assert!(ASH_OUTLINE_USES_RENDER_SIZE == Uses::RENDER_SIZE.bits());
    assert!(ASH_OUTLINE_USES_LINE_DEPTH == Uses::LINE_DEPTH.bits());
    assert!(ASH_OUTLINE_USES_LINE_ART == Uses::LINE_ART.bits());
};

/// Everything about a target that pipelines depend on. Its size and its images may change with every view.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineTargetFormat {
    /// Set by init.
    pub struct_size: u32,
    /// The colour view's format: any that the device can blend to. It holds premultiplied alpha.
    pub color: VkFormat,
    /// By the format, by default.
    pub encoding: raw::AshOutlineEncoding,
    /// Of the colour and the depth image. One by default.
    pub samples: VkSampleCountFlagBits,
    /// The format of the host's depth image. With VK_FORMAT_UNDEFINED, the default, we use one of our own.
    pub depth: VkFormat,
    /// Whether we may write the host's depth: with opaque parts, stencil lines and `line_depth`. False by default.
    pub depth_writes: VkBool32,
    /// The host's stencil bits that we may use. They are zero on entry, and we zero them again.
    /// With none (the default), or without `depth_writes`, we work on a private copy of its depth.
    pub stencil_bits: u32,
    /// What the stencil method marks with, within `stencil_bits`. 5 by default.
    pub stencil_reference: u32,
    /// Whether depth 1 is near and 0 is far.
    pub reverse_z: VkBool32,
    /// What to build pipelines for at once, as ASH_OUTLINE_USES_ bits: everything, by default. The first view
    /// that needs any other builds it, which makes that frame slow.
    pub uses: u32,
    /// The depth's own count, where the colour has been resolved to one sample, as after tone mapping. Such a target
    /// takes distance lines round the host's art, and the key colour. It has no `depth_writes`. 0, the default, for `samples`.
    pub depth_samples: VkSampleCountFlagBits,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineTargetFormat {}

impl Default for AshOutlineTargetFormat {
    fn default() -> Self {
        let core = TargetFormat::new(VkFormat::UNDEFINED);
        Self {
            struct_size: 0,
            color: core.color,
            encoding: AshOutlineEncoding::Default as u32,
            samples: core.samples,
            depth: VkFormat::UNDEFINED,
            depth_writes: core.depth_writes.into(),
            stencil_bits: core.stencil_bits.into(),
            stencil_reference: core.stencil_reference.into(),
            reverse_z: core.reverse_z.into(),
            uses: ASH_OUTLINE_USES_EVERYTHING,
            depth_samples: VkSampleCountFlagBits::empty(),
        }
    }
}

impl AshOutlineTargetFormat {
    fn convert(self) -> Result<TargetFormat> {
        let mut format = TargetFormat::new(self.color);
        format.encoding = encoding(self.encoding)?;
        format.samples = self.samples;
        format.depth_samples = (!self.depth_samples.is_empty()).then_some(self.depth_samples);
        format.depth = (self.depth != VkFormat::UNDEFINED).then_some(self.depth);
        format.depth_writes = self.depth_writes != 0;
        format.stencil_bits = at_most("stencil_bits", self.stencil_bits, 255)? as u8;
        format.stencil_reference = at_most("stencil_reference", self.stencil_reference, 255)? as u8;
        format.reverse_z = self.reverse_z != 0;
        format.uses = Uses::from_bits_retain(self.uses);
        Ok(format)
    }
}

/// One sample, and no depth from the host. `color` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_target_format_init(format: *mut AshOutlineTargetFormat, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(format, size, Default::default()) }
}

/// Makes a renderer on the host's device, which must outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_create(
    device: *const AshOutlineDevice,
    out_renderer: *mut *mut AshOutlineRenderer,
) -> AshOutlineResult {
    // SAFETY: the pointer rules, and the caller keeps the device alive.
    guard(|| unsafe {
        let out = output("out_renderer", out_renderer)?;
        let renderer = read("the device", device)?.create_renderer()?;
        out.write(Box::into_raw(Box::new(AshOutlineRenderer::new(renderer))));
        Ok(())
    })
}

/// Destroys a renderer's objects at once, so first wait for every frame that used them. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_destroy(renderer: Option<Box<AshOutlineRenderer>>) {
    guard(|| {
        drop(renderer);
        Ok(())
    });
}

/// Builds every pipeline for a format and its `uses`, so that no frame has to. An equal format gives the same id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_add_target(
    renderer: Option<&AshOutlineRenderer>,
    format: *const AshOutlineTargetFormat,
    out_target: *mut AshOutlineTarget,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_renderer(renderer, |renderer| unsafe {
        let out = output("out_target", out_target)?;
        out.write(renderer.add_target(&read("the target format", format)?.convert()?)?.to_raw());
        Ok(())
    })
}

/// Frees a format's pipelines and working images, once the frames in flight have completed.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_remove_target(
    renderer: Option<&AshOutlineRenderer>,
    target: AshOutlineTarget,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| Ok(renderer.remove_target(TargetId::from_raw(target))?))
}

/// The render pass that the host builds its silhouette pipelines for, valid until the target is removed.
/// It has one subpass and one attachment, a depth image with the target's sample count. A pipeline tests and
/// writes depth with VK_COMPARE_OP_LESS, has a dynamic viewport and scissor, and uses ash_outline_mask.glsl.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_mask_pass(
    renderer: Option<&AshOutlineRenderer>,
    target: AshOutlineTarget,
    out_render_pass: *mut VkRenderPass,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        let mask = renderer.mask_pass(TargetId::from_raw(target))?;
        // SAFETY: the pointer rules.
        unsafe { output("out_render_pass", out_render_pass)?.write(mask.render_pass) };
        Ok(())
    })
}

/// The same for parts with ASH_OUTLINE_GEOMETRY_HOST_SURFACE. This render pass has a VK_FORMAT_R32_SFLOAT colour
/// attachment, which takes the value of ashOutlineMaskDepth unblended, and a depth attachment, which is tested
/// and written as the view's own depth is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_surface_pass(
    renderer: Option<&AshOutlineRenderer>,
    target: AshOutlineTarget,
    out_render_pass: *mut VkRenderPass,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| {
        let surface = renderer.surface_pass(TargetId::from_raw(target))?;
        // SAFETY: the pointer rules.
        unsafe { output("out_render_pass", out_render_pass)?.write(surface.render_pass) };
        Ok(())
    })
}
