//! What we need to know about formats.

use ash::vk::{self, Format};

use crate::Encoding;

/// The usual encoding of a colour format that a target may have.
pub(crate) fn color_encoding(format: Format) -> Option<Encoding> {
    match format {
        Format::R8G8B8A8_SRGB
        | Format::B8G8R8A8_SRGB
        | Format::A8B8G8R8_SRGB_PACK32
        | Format::B10G11R11_UFLOAT_PACK32
        | Format::R16G16B16A16_SFLOAT
        | Format::R32G32B32A32_SFLOAT => Some(Encoding::Linear),
        Format::R8G8B8A8_UNORM
        | Format::B8G8R8A8_UNORM
        | Format::A8B8G8R8_UNORM_PACK32
        | Format::A2R10G10B10_UNORM_PACK32
        | Format::A2B10G10R10_UNORM_PACK32
        | Format::R5G6B5_UNORM_PACK16
        | Format::B5G6R5_UNORM_PACK16
        | Format::R16G16B16A16_UNORM => Some(Encoding::Gamma),
        _ => None,
    }
}

/// Whether a format that can hold normals has them from 0 to 1.
pub(crate) fn biases_normals(format: Format) -> Option<bool> {
    match format {
        Format::R8G8B8A8_UNORM
        | Format::B8G8R8A8_UNORM
        | Format::A2B10G10R10_UNORM_PACK32
        | Format::A2R10G10B10_UNORM_PACK32
        | Format::R16G16B16A16_UNORM => Some(true),
        Format::R8G8B8A8_SNORM
        | Format::R16G16B16A16_SNORM
        | Format::R16G16B16A16_SFLOAT
        | Format::R32G32B32A32_SFLOAT => Some(false),
        _ => None,
    }
}

/// Whether a target's format has eight bits of alpha or more.
pub(crate) fn has_full_alpha(format: Format) -> bool {
    !matches!(
        format,
        Format::B10G11R11_UFLOAT_PACK32
            | Format::A2R10G10B10_UNORM_PACK32
            | Format::A2B10G10R10_UNORM_PACK32
            | Format::R5G6B5_UNORM_PACK16
            | Format::B5G6R5_UNORM_PACK16
    )
}

/// The smallest change in depth that survives rounding: a floor, and a share of the depth itself.
pub(crate) fn depth_step(format: Format) -> Option<[f32; 2]> {
    const FOUR_24_BIT_STEPS: f32 = 1.0 / (1 << 22) as f32;
    match format {
        Format::D16_UNORM | Format::D16_UNORM_S8_UINT => Some([2.0 / 65535.0, 0.0]),
        Format::X8_D24_UNORM_PACK32 | Format::D24_UNORM_S8_UINT => Some([FOUR_24_BIT_STEPS, 0.0]),
        Format::D32_SFLOAT | Format::D32_SFLOAT_S8_UINT => Some([1e-10, 2.0 * FOUR_24_BIT_STEPS]),
        _ => None,
    }
}

/// Of a format that an id image or its companions may have.
pub(crate) fn least_texel_bytes(format: Format) -> u64 {
    match format {
        Format::R8_UINT | Format::R8_UNORM | Format::S8_UINT => 1,
        Format::R5G6B5_UNORM_PACK16 | Format::B5G6R5_UNORM_PACK16 => 2,
        Format::R16_UINT | Format::D16_UNORM | Format::D16_UNORM_S8_UINT => 2,
        Format::X8_D24_UNORM_PACK32 => 3,
        _ => 4,
    }
}

pub(crate) fn has_stencil(format: Format) -> bool {
    matches!(
        format,
        Format::S8_UINT | Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT
    )
}

pub(crate) fn aspects(format: Format) -> vk::ImageAspectFlags {
    match (depth_step(format), has_stencil(format)) {
        (None, false) => vk::ImageAspectFlags::COLOR,
        (None, true) => vk::ImageAspectFlags::STENCIL,
        (Some(_), false) => vk::ImageAspectFlags::DEPTH,
        (Some(_), true) => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
    }
}
