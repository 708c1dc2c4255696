//! Descriptor sets that last one frame, so that nothing is ever cached by a handle of the host's.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};

use super::{BufferRange, Device, Owned, Use};
use crate::{Error, Result};

const SETS_PER_POOL: u32 = 64;
const MOST_OF_ONE_TYPE: u32 = 5;
const MOST_IN_A_SET: usize = 9;

/// One binding of a set layout.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Uniform,
    Storage,
    Sampled(vk::Sampler),
    StorageImage,
}

#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    Uniform(BufferRange),
    Storage(BufferRange),
    Sampled(vk::ImageView, vk::ImageLayout),
    StorageImage(vk::ImageView),
}

impl Descriptor {
    pub fn sampled(view: vk::ImageView) -> Self {
        Self::Sampled(view, Use::SAMPLED.layout)
    }

    fn parts(self) -> (Type, BufferRange, vk::DescriptorImageInfo) {
        let image = |image_view, image_layout| vk::DescriptorImageInfo {
            image_view,
            image_layout,
            ..Default::default()
        };
        match self {
            Self::Uniform(range) => (Type::UNIFORM_BUFFER, range, Default::default()),
            Self::Storage(range) => (Type::STORAGE_BUFFER, range, Default::default()),
            Self::Sampled(view, layout) => {
                (Type::COMBINED_IMAGE_SAMPLER, Default::default(), image(view, layout))
            }
            Self::StorageImage(view) => {
                (Type::STORAGE_IMAGE, Default::default(), image(view, Use::COMPUTE.layout))
            }
        }
    }
}

impl Device {
    /// Bindings are numbered from 0 in the order given.
    pub fn set_layout(
        self: &Arc<Self>,
        what: &'static str,
        slots: &[(Slot, vk::ShaderStageFlags)],
    ) -> Result<Owned<vk::DescriptorSetLayout>> {
        let bindings = slots.iter().zip(0..).map(|((slot, stages), index)| {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_count(1)
                .stage_flags(*stages);
            match slot {
                Slot::Uniform => binding.descriptor_type(Type::UNIFORM_BUFFER),
                Slot::Storage => binding.descriptor_type(Type::STORAGE_BUFFER),
                Slot::StorageImage => binding.descriptor_type(Type::STORAGE_IMAGE),
                Slot::Sampled(sampler) => binding
                    .descriptor_type(Type::COMBINED_IMAGE_SAMPLER)
                    .immutable_samplers(std::slice::from_ref(sampler)),
            }
        });
        let bindings: Vec<_> = bindings.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the samplers are alive.
        self.own(what, unsafe { self.raw.create_descriptor_set_layout(&info, self.callbacks()) })
    }
}

#[derive(Default)]
pub(super) struct DescriptorPools {
    pools: Vec<Owned<vk::DescriptorPool>>,
    sets: u32,
}

impl DescriptorPools {
    pub fn allocate(
        &mut self,
        device: &Arc<Device>,
        what: &'static str,
        layout: vk::DescriptorSetLayout,
        descriptors: &[Descriptor],
    ) -> Result<vk::DescriptorSet> {
        let index = (self.sets / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            let sizes = [
                Type::UNIFORM_BUFFER,
                Type::STORAGE_BUFFER,
                Type::COMBINED_IMAGE_SAMPLER,
                Type::STORAGE_IMAGE,
            ]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: SETS_PER_POOL * MOST_OF_ONE_TYPE });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: plain values.
            self.pools.push(device.own("frame descriptors", unsafe {
                device.raw.create_descriptor_pool(&info, device.callbacks())
            })?);
        }
        let (layouts, mut set) = ([layout], vk::DescriptorSet::null());
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pools[index].handle)
            .set_layouts(&layouts);
        // SAFETY: one layout in, one set out. ash's wrapper would allocate a vector.
        let result =
            unsafe { (device.raw.fp_v1_0().allocate_descriptor_sets)(device.raw.handle(), &info, &mut set) };
        result.result().map_err(|result| Error::Vulkan { what, result })?;
        self.sets += 1;
        device.name(set, what);

        let parts: [_; MOST_IN_A_SET] =
            std::array::from_fn(|i| descriptors.get(i).map(|d| d.parts()).unwrap_or_default());
        let writes: [_; MOST_IN_A_SET] = std::array::from_fn(|i| {
            let (ty, buffer, image) = &parts[i];
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(i as u32).descriptor_type(*ty);
            match *ty {
                Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER => {
                    write.buffer_info(std::slice::from_ref(buffer))
                }
                _ => write.image_info(std::slice::from_ref(image)),
            }
        });
        // SAFETY: the set is new, and its descriptors follow its layout.
        unsafe { device.raw.update_descriptor_sets(&writes[..descriptors.len()], &[]) };
        Ok(set)
    }

    /// # Safety
    /// The GPU has finished with every set.
    pub unsafe fn reset(&mut self, device: &Device) {
        for pool in &self.pools[..self.sets.div_ceil(SETS_PER_POOL) as usize] {
            // SAFETY: as the caller promises. The call has no way to fail.
            let _ = unsafe { device.raw.reset_descriptor_pool(pool.handle, Default::default()) };
        }
        self.sets = 0;
    }
}
