//! The formats that follow from a target's.

use ash::vk::{self, Format, FormatFeatureFlags as Features};

use crate::{
    Encoding, Error, Result, TargetFormat, Uses,
    error::require,
    gpu::{Device, format},
};

/// A [`TargetFormat`], checked against the device, with the choices that follow from it.
#[derive(Clone, Copy)]
pub(crate) struct Formats {
    pub host: TargetFormat,
    pub encoding: Encoding,
    /// Of the host's depth and of our masks. The colour has as many, or one.
    pub depth_samples: vk::SampleCountFlags,
    /// Those of the host's that such a target can have.
    pub uses: Uses,
    /// Of the depth and stencil that we draw with.
    pub depth: Format,
    /// Whether that is the host's own image.
    pub shares_depth: bool,
    /// The coarsest of the host's and ours.
    pub depth_step: [f32; 2],
    pub stencil_mask: u32,
    pub stencil_reference: u32,
    pub mask: Format,
    /// Of characters' finished pictures, which need an alpha of their own.
    pub pictures: Format,
}

impl Formats {
    pub fn choose(device: &Device, host: TargetFormat) -> Result<Self> {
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
            & limits.sampled_image_color_sample_counts
            & limits.sampled_image_depth_sample_counts;
        let depth_samples = host.depth_samples.unwrap_or(host.samples);
        let (count, is_resolved) = (depth_samples.as_raw(), depth_samples != host.samples);
        if !(count.is_power_of_two() && count <= 32 && counts.contains(depth_samples)) {
            return Err(Error::Unsupported(format!("{count} samples a pixel")));
        }
        require(!is_resolved || host.samples == vk::SampleCountFlags::TYPE_1 && !host.depth_writes, || {
            "depth_samples are for a target with one sample of colour, and no depth_writes".into()
        })?;
        let with_own_depth = Uses::ART | Uses::STENCIL | Uses::FADING;

        let first_supported = |candidates: [Format; 2]| {
            let found = candidates.into_iter().find(|&format| device.supports(format, depth_features));
            found.ok_or_else(|| {
                Error::Unsupported(format!("sampling a depth attachment in any of {candidates:?}"))
            })
        };
        let shared = host.depth.filter(|_| host.depth_writes && host.stencil_bits != 0);
        let depth = shared
            .map_or_else(|| first_supported([Format::D32_SFLOAT_S8_UINT, Format::D24_UNORM_S8_UINT]), Ok)?;
        let mask = first_supported([Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32])?;
        let steps =
            [Some(depth), Some(mask), host.depth].into_iter().flatten().filter_map(format::depth_step);
        let stencil_mask = if shared.is_some() { host.stencil_bits } else { u8::MAX };
        let reference =
            Some(host.stencil_reference & stencil_mask).filter(|&bits| bits != 0).unwrap_or(stencil_mask);
        Ok(Self {
            host,
            encoding: host.encoding.unwrap_or(usual),
            depth_samples,
            uses: if is_resolved { host.uses - with_own_depth } else { host.uses },
            depth,
            shares_depth: shared.is_some(),
            depth_step: steps.fold([0.0; 2], |a, b| [b[0].max(a[0]), b[1].max(a[1])]),
            stencil_mask: stencil_mask.into(),
            stencil_reference: reference.into(),
            mask,
            pictures: if format::has_full_alpha(host.color) {
                host.color
            } else {
                Format::R16G16B16A16_SFLOAT
            },
        })
    }

    pub fn is_multisampled(&self) -> bool {
        self.depth_samples != vk::SampleCountFlags::TYPE_1
    }

    pub fn has_color_samples(&self) -> bool {
        self.host.samples != vk::SampleCountFlags::TYPE_1
    }

    /// Whether the colour has one sample where the depth has more.
    pub fn is_resolved(&self) -> bool {
        self.depth_samples != self.host.samples
    }

    /// Whether the host's ids and depth may have a size or a jitter of their own.
    pub fn can_resample(&self) -> bool {
        !self.is_multisampled() && !self.shares_depth
    }

    /// Picks between the one-sample and the multisampled variant of a shader.
    pub fn variant(&self, single: &'static str, multisampled: &'static str) -> &'static str {
        if self.is_multisampled() { multisampled } else { single }
    }

    pub fn farthest_depth(&self) -> f32 {
        if self.host.reverse_z { 0.0 } else { 1.0 }
    }

    pub fn nearer(&self) -> vk::CompareOp {
        if self.host.reverse_z { vk::CompareOp::GREATER } else { vk::CompareOp::LESS }
    }

    pub fn nearer_or_equal(&self) -> vk::CompareOp {
        if self.host.reverse_z { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::LESS_OR_EQUAL }
    }
}
