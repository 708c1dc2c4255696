//! All that we keep for one target format: render passes, pipelines and working images.

use std::sync::Arc;

use ash::vk::{self, Format, FormatFeatureFlags as Features};

use super::{color, depth_copy, distance, key_color, layouts::Layouts, stencil};
use crate::{
    Encoding, Error, Result, Shaders, TargetFormat,
    error::require,
    gpu::{Device, Frame, Image, RenderPass, Role, Scratch, format},
};

/// A [`TargetFormat`], checked against the device, with the choices that follow from it.
#[derive(Clone, Copy)]
pub(crate) struct Formats {
    pub host: TargetFormat,
    pub encoding: Encoding,
    /// Of the depth and stencil that we draw with.
    pub depth: Format,
    /// Whether that is the host's own image.
    pub shares_depth: bool,
    /// The coarser of the host's and ours.
    pub depth_step: [f32; 2],
    pub stencil_mask: u32,
    pub stencil_reference: u32,
    pub mask: Format,
}

impl Formats {
    fn choose(device: &Device, host: TargetFormat) -> Result<Self> {
        let usual = format::color_encoding(host.color)
            .filter(|_| {
                device.supports(host.color, Features::COLOR_ATTACHMENT_BLEND | Features::SAMPLED_IMAGE)
            })
            .ok_or(Error::Format { role: "a colour target", format: host.color })?;
        let depth_features = Features::DEPTH_STENCIL_ATTACHMENT | Features::SAMPLED_IMAGE;
        if let Some(depth) =
            host.depth.filter(|&d| format::depth_step(d).is_none() || !device.supports(d, depth_features))
        {
            return Err(Error::Format { role: "a depth image", format: depth });
        }
        if host.stencil_bits != 0 && !host.depth.is_some_and(format::has_stencil) {
            return Err(Error::Format {
                role: "a source of stencil bits",
                format: host.depth.unwrap_or_default(),
            });
        }
        require(host.stencil_reference != 0, || "the stencil reference is 0, which marks nothing".into())?;
        let limits = &device.limits;
        let counts = limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts
            & limits.framebuffer_stencil_sample_counts
            & limits.sampled_image_depth_sample_counts;
        if !(host.samples.as_raw().is_power_of_two()
            && host.samples.as_raw() <= 32
            && counts.contains(host.samples))
        {
            return Err(Error::Unsupported(format!("{} samples a pixel", host.samples.as_raw())));
        }

        let first_supported = |candidates: [Format; 2]| {
            let found = candidates.into_iter().find(|&format| device.supports(format, depth_features));
            found.ok_or_else(|| {
                Error::Unsupported(format!("sampling a depth attachment in any of {candidates:?}"))
            })
        };
        let shared = host.depth.filter(|_| host.depth_writes && host.stencil_bits != 0);
        let depth = shared
            .map_or_else(|| first_supported([Format::D32_SFLOAT_S8_UINT, Format::D24_UNORM_S8_UINT]), Ok)?;
        let steps = [Some(depth), host.depth].into_iter().flatten().filter_map(format::depth_step);
        let stencil_mask = if shared.is_some() { host.stencil_bits } else { u8::MAX };
        let reference =
            Some(host.stencil_reference & stencil_mask).filter(|&bits| bits != 0).unwrap_or(stencil_mask);
        Ok(Self {
            host,
            encoding: host.encoding.unwrap_or(usual),
            depth,
            shares_depth: shared.is_some(),
            depth_step: steps.fold([0.0; 2], |a, b| [b[0].max(a[0]), b[1].max(a[1])]),
            stencil_mask: stencil_mask.into(),
            stencil_reference: reference.into(),
            mask: first_supported([Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32])?,
        })
    }

    pub fn is_multisampled(&self) -> bool {
        self.host.samples != vk::SampleCountFlags::TYPE_1
    }

    /// Picks between the one-sample and the multisampled variant of a shader.
    pub fn variant(&self, single: &'static str, multisampled: &'static str) -> &'static str {
        if self.is_multisampled() { multisampled } else { single }
    }

    pub fn nearer_or_equal(&self) -> vk::CompareOp {
        if self.host.reverse_z { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::LESS_OR_EQUAL }
    }
}

pub(crate) struct RenderPasses {
    /// The target's colour, with the depth and stencil that we draw with.
    pub scene: RenderPass,
    pub color: RenderPass,
    pub single_sample_color: RenderPass,
    pub mask: RenderPass,
    /// The mask of solids: a key, and its depth.
    pub surface: RenderPass,
    pub resolve: Option<RenderPass>,
    /// The host's depth alone, where we write it by copying.
    pub host_depth: Option<RenderPass>,
}

impl RenderPasses {
    fn new(device: &Arc<Device>, formats: &Formats) -> Result<Self> {
        let TargetFormat { color: format, samples, depth, depth_writes, .. } = formats.host;
        let color = (Role::Color, format);
        let create = |what, attachments: &[_]| RenderPass::new(device, what, samples, attachments);
        let copied_back = depth.filter(|_| depth_writes && !formats.shares_depth);
        Ok(Self {
            scene: create("scene", &[color, (Role::Depth, formats.depth)])?,
            color: create("colour", &[color])?,
            single_sample_color: RenderPass::new(
                device,
                "one-sample colour",
                vk::SampleCountFlags::TYPE_1,
                &[color],
            )?,
            mask: create("distance mask", &[(Role::ClearedDepth, formats.mask)])?,
            surface: create(
                "distance surfaces",
                &[(Role::Color, Format::R32_SFLOAT), (Role::ClearedDepth, formats.mask)],
            )?,
            resolve: formats
                .is_multisampled()
                .then(|| create("resolve", &[color, (Role::Resolve, format)]))
                .transpose()?,
            host_depth: copied_back.map(|depth| create("host depth", &[(Role::Depth, depth)])).transpose()?,
        })
    }
}

/// What pipelines are built from.
#[derive(Clone, Copy)]
pub(crate) struct Workshop<'a> {
    pub device: &'a Arc<Device>,
    pub shaders: &'a Shaders,
    pub layouts: &'a Layouts,
    pub formats: &'a Formats,
    pub render_passes: &'a RenderPasses,
}

pub(crate) struct Pipelines {
    pub depth_copy: depth_copy::Pipelines,
    pub stencil: stencil::Pipelines,
    pub color: color::Pipelines,
    pub distance: distance::Pipelines,
    pub key_color: key_color::Pipelines,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        Ok(Self {
            depth_copy: depth_copy::Pipelines::new(shop)?,
            stencil: stencil::Pipelines::new(shop)?,
            color: color::Pipelines::new(shop)?,
            distance: distance::Pipelines::new(shop)?,
            key_color: key_color::Pipelines::new(shop)?,
        })
    }
}

/// Created when a view first needs them.
#[derive(Default)]
pub(crate) struct WorkingImages {
    pub depth: Scratch<Image>,
    pub color: Scratch<Image>,
    pub distance: distance::Scratches,
}

impl WorkingImages {
    pub fn trim(&mut self, frame: &mut Frame) {
        self.depth.trim(frame);
        self.color.trim(frame);
        self.distance.trim(frame);
    }

    pub fn attachment_bytes(&self) -> u64 {
        [&self.depth, &self.color].into_iter().filter_map(Scratch::get).map(Image::bytes).sum()
    }
}

pub(crate) struct Target {
    pub formats: Formats,
    pub pipelines: Pipelines,
    pub render_passes: RenderPasses,
    pub images: WorkingImages,
}

impl Target {
    pub fn new(
        device: &Arc<Device>,
        shaders: &Shaders,
        layouts: &Layouts,
        format: TargetFormat,
    ) -> Result<Self> {
        let formats = Formats::choose(device, format)?;
        let render_passes = RenderPasses::new(device, &formats)?;
        let pipelines = Pipelines::new(Workshop {
            device,
            shaders,
            layouts,
            formats: &formats,
            render_passes: &render_passes,
        })?;
        Ok(Self { formats, pipelines, render_passes, images: WorkingImages::default() })
    }
}

/// What a technique prepares one view with.
pub(crate) struct Setup<'a> {
    pub frame: &'a mut Frame,
    pub layouts: &'a Layouts,
    pub formats: &'a Formats,
    pub render_passes: &'a RenderPasses,
    pub images: &'a mut WorkingImages,
    pub viewport: vk::Rect2D,
    pub view_set: vk::DescriptorSet,
}

impl Setup<'_> {
    pub fn viewport_size(&self) -> [u32; 2] {
        [self.viewport.extent.width, self.viewport.extent.height]
    }

    /// The size of an image of ours that shares the target's coordinates.
    pub fn viewport_end(&self) -> [u32; 2] {
        let vk::Rect2D { offset, extent } = self.viewport;
        [offset.x as u32 + extent.width, offset.y as u32 + extent.height]
    }
}
