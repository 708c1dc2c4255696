//! Vulkan 1.1's required limits. The layer knows only the real device's, so the loader holds calls to these.

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stages};
use spirv::{Capability, ExecutionMode, Op};

use super::{Spy, hooks::items};

pub const SMALLEST_IMAGE_LIMIT: u32 = 4096;
const STORAGE_RANGE: u32 = 1 << 27;
const UNIFORM_RANGE: u32 = 16_384;
const OFFSET_ALIGNMENT: u64 = 256;
const PER_STAGE: [(Type, usize); 4] = [
    (Type::UNIFORM_BUFFER, 12),
    (Type::STORAGE_BUFFER, 4),
    (Type::COMBINED_IMAGE_SAMPLER, 16),
    (Type::STORAGE_IMAGE, 4),
];

/// Limits that are not named here become 0, so that reading one shows.
pub(super) fn minimum(real: vk::PhysicalDeviceLimits) -> vk::PhysicalDeviceLimits {
    let one_and_four = vk::SampleCountFlags::TYPE_1 | vk::SampleCountFlags::TYPE_4;
    vk::PhysicalDeviceLimits {
        max_image_dimension2_d: SMALLEST_IMAGE_LIMIT,
        max_framebuffer_width: SMALLEST_IMAGE_LIMIT,
        max_framebuffer_height: SMALLEST_IMAGE_LIMIT,
        max_storage_buffer_range: STORAGE_RANGE,
        max_uniform_buffer_range: UNIFORM_RANGE,
        min_storage_buffer_offset_alignment: OFFSET_ALIGNMENT,
        min_uniform_buffer_offset_alignment: OFFSET_ALIGNMENT,
        buffer_image_granularity: 131_072,
        framebuffer_color_sample_counts: one_and_four,
        framebuffer_depth_sample_counts: one_and_four,
        framebuffer_stencil_sample_counts: one_and_four,
        sampled_image_color_sample_counts: one_and_four,
        sampled_image_depth_sample_counts: one_and_four,
        timestamp_period: real.timestamp_period,
        ..Default::default()
    }
}

impl Spy {
    pub(super) fn check_image(&mut self, info: &vk::ImageCreateInfo) {
        let fits = info.extent.width.max(info.extent.height) <= SMALLEST_IMAGE_LIMIT;
        self.require(fits || !self.disguise.minimum_limits, "an image is too large for the device");
        let is_plain = info.samples == vk::SampleCountFlags::TYPE_1 || info.array_layers == 1;
        self.require(is_plain, "a multisampled array is an optional feature on Metal");
        self.require(
            !self.disguise.missing_formats.contains(&info.format),
            "the device lacks an image's format",
        );
    }

    pub(super) fn check_buffer_descriptor(&mut self, kind: Type, buffer: &vk::DescriptorBufferInfo) {
        let most = if kind == Type::UNIFORM_BUFFER { UNIFORM_RANGE } else { STORAGE_RANGE };
        self.require(buffer.range <= most.into(), "a buffer descriptor's range is too long");
        self.require(buffer.offset.is_multiple_of(OFFSET_ALIGNMENT), "a buffer descriptor is misaligned");
    }

    /// # Safety
    /// `info` is valid.
    pub(super) unsafe fn check_layout(&mut self, info: &vk::PipelineLayoutCreateInfo) {
        // SAFETY: as the caller promises.
        let (sets, pushes) = unsafe {
            (
                items(info.p_set_layouts, info.set_layout_count),
                items(info.p_push_constant_ranges, info.push_constant_range_count),
            )
        };
        self.require(sets.len() <= 4, "a layout has over four sets");
        self.require(pushes.iter().all(|range| range.offset + range.size <= 128), "too many push constants");
        for stage in [Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE] {
            for (kind, most) in PER_STAGE {
                let slots = sets.iter().flat_map(|set| &self.set_layouts[set]);
                let count = slots.filter(|slot| slot.0 == kind && slot.1.contains(stage)).count();
                self.require(count <= most, &format!("{count} of {kind:?} in the stage {stage:?}"));
            }
        }
    }

    /// # Safety
    /// `info` is valid.
    pub(super) unsafe fn check_shader(&mut self, info: &vk::ShaderModuleCreateInfo) {
        // SAFETY: as the caller promises.
        let mut words = &unsafe { items(info.p_code, info.code_size as u32 / 4) }[5..];
        while let Some(&first) = words.first() {
            let (instruction, rest) = words.split_at(first as usize >> 16);
            match (Op::from_u32(first & 0xffff), instruction) {
                (Some(Op::ExecutionMode), &[_, _, mode, x, y, z])
                    if mode == ExecutionMode::LocalSize as u32 =>
                {
                    self.require(x * y * z <= 128, "a work group has over 128 threads");
                }
                (Some(Op::Capability), &[_, capability]) => {
                    let always_there = [Capability::Shader, Capability::ImageQuery].map(|known| known as u32);
                    self.require(
                        always_there.contains(&capability),
                        &format!("a shader needs capability {capability}"),
                    );
                }
                _ => {}
            }
            words = rest;
        }
    }
}
