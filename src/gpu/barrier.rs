//! Barriers, derived from how each image was last used.

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::{Commands, format};
use crate::HostImage;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Use {
    stages: Stage,
    access: Access,
    pub layout: Layout,
}

const fn using(stages: &[Stage], access: &[Access], layout: Layout) -> Use {
    let (mut stage_bits, mut access_bits, mut index) = (0, 0, 0);
    while index < stages.len() || index < access.len() {
        stage_bits |= if index < stages.len() { stages[index].as_raw() } else { 0 };
        access_bits |= if index < access.len() { access[index].as_raw() } else { 0 };
        index += 1;
    }
    Use { stages: Stage::from_raw(stage_bits), access: Access::from_raw(access_bits), layout }
}

impl Use {
    pub const COLOR: Self = using(
        &[Stage::COLOR_ATTACHMENT_OUTPUT],
        &[Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE],
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub const DEPTH: Self = using(
        &[Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS],
        &[Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE],
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    pub const READ: Self = using(
        &[Stage::DRAW_INDIRECT, Stage::VERTEX_SHADER, Stage::FRAGMENT_SHADER, Stage::COMPUTE_SHADER],
        &[Access::INDIRECT_COMMAND_READ, Access::SHADER_READ],
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    pub const SAMPLED: Self = using(
        &[Stage::FRAGMENT_SHADER, Stage::COMPUTE_SHADER],
        &[Access::SHADER_READ],
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    pub const COMPUTE: Self =
        using(&[Stage::COMPUTE_SHADER], &[Access::SHADER_READ, Access::SHADER_WRITE], Layout::GENERAL);
    pub const INDIRECT_COMPUTE: Self = using(
        &[Stage::DRAW_INDIRECT, Stage::COMPUTE_SHADER],
        &[Access::INDIRECT_COMMAND_READ, Access::SHADER_READ, Access::SHADER_WRITE],
        Layout::GENERAL,
    );
    pub const COPY_FROM: Self =
        using(&[Stage::TRANSFER], &[Access::TRANSFER_READ], Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO: Self =
        using(&[Stage::TRANSFER], &[Access::TRANSFER_WRITE], Layout::TRANSFER_DST_OPTIMAL);
    /// For memory barriers, which have no layout.
    pub const ANYTHING: Self = Self::unknown(Layout::UNDEFINED);

    /// Both uses, in the first one's layout.
    pub const fn and(self, other: Self) -> Self {
        using(&[self.stages, other.stages], &[self.access, other.access], self.layout)
    }

    /// Whatever the host, or an earlier view, may have done or do next.
    pub const fn unknown(layout: Layout) -> Self {
        using(&[Stage::ALL_COMMANDS], &[Access::MEMORY_READ, Access::MEMORY_WRITE], layout)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tracked {
    pub image: vk::Image,
    pub range: vk::ImageSubresourceRange,
    pub last: Use,
}

impl Tracked {
    pub fn new(image: vk::Image, range: vk::ImageSubresourceRange, layout: Layout) -> Self {
        Self { image, range, last: Use::unknown(layout) }
    }

    pub fn discarded(image: vk::Image, range: vk::ImageSubresourceRange, earlier: Use) -> Self {
        Self { image, range, last: Use { layout: Layout::UNDEFINED, ..earlier } }
    }

    pub fn of_host(host: &HostImage, format: vk::Format) -> Self {
        let range = vk::ImageSubresourceRange {
            aspect_mask: format::aspects(format),
            base_mip_level: host.mip_level,
            level_count: 1,
            base_array_layer: host.array_layer,
            layer_count: 1,
        };
        Self::new(host.image, range, host.entry_layout)
    }
}

/// One `vkCmdPipelineBarrier`, built up on the stack.
#[derive(Default)]
pub(crate) struct Barrier {
    stages: [Stage; 2],
    memory: Option<vk::MemoryBarrier<'static>>,
    images: [vk::ImageMemoryBarrier<'static>; 12],
    image_count: usize,
}

impl Barrier {
    pub fn image(&mut self, image: &mut Tracked, next: Use) -> &mut Self {
        let last = std::mem::replace(&mut image.last, next);
        if last == next && next == Use::SAMPLED {
            return self;
        }
        self.images[self.image_count] = vk::ImageMemoryBarrier::default()
            .image(image.image)
            .subresource_range(image.range)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(last.access)
            .dst_access_mask(next.access)
            .old_layout(last.layout)
            .new_layout(next.layout);
        self.image_count += 1;
        self.between(last, next)
    }

    pub fn memory(&mut self, last: Use, next: Use) -> &mut Self {
        let memory = self.memory.get_or_insert_default();
        memory.src_access_mask |= last.access;
        memory.dst_access_mask |= next.access;
        self.between(last, next)
    }

    fn between(&mut self, last: Use, next: Use) -> &mut Self {
        self.stages = [self.stages[0] | last.stages, self.stages[1] | next.stages];
        self
    }

    pub fn record(&self, commands: &Commands) {
        if !self.stages[0].is_empty() {
            commands.barrier(self.stages, self.memory.as_slice(), &self.images[..self.image_count]);
        }
    }
}
