//! The samplers and layouts of all pipelines. Set 0 is always the view.
//!
//! Vulkan guarantees four storage buffers a stage, which is why the k-buffer has two set layouts.

use std::sync::Arc;

use ash::vk::{self, ShaderStageFlags as Stages};

use crate::{
    Result,
    gpu::{Device, Owned, Slot},
};

type SetLayout = Owned<vk::DescriptorSetLayout>;
type PipelineLayout = Owned<vk::PipelineLayout>;

pub(crate) struct Layouts {
    pub parts: PipelineLayout,
    pub parts_behind_lines: PipelineLayout,
    pub fullscreen: PipelineLayout,
    pub resample: PipelineLayout,
    pub kernels: PipelineLayout,
    pub composite: PipelineLayout,

    pub view_set: SetLayout,
    pub parts_set: SetLayout,
    pub image_set: SetLayout,
    pub resample_set: SetLayout,
    pub source_set: SetLayout,
    pub kernels_set: SetLayout,
    pub composite_set: SetLayout,
    pub paint_set: SetLayout,
    _samplers: [Owned<vk::Sampler>; 2],
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let sampler = |what, filter| {
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(filter)
                .min_filter(filter)
                .max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: plain values.
            device.own(what, unsafe { device.raw.create_sampler(&info, device.callbacks()) })
        };
        let samplers = [sampler("bilinear", vk::Filter::LINEAR)?, sampler("nearest", vk::Filter::NEAREST)?];
        let [filtered, fetched] = [0, 1].map(|index| Slot::Sampled(samplers[index].handle));
        let (vertex, fragment, compute) = (Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE);
        let (uniform, storage, image) = (Slot::Uniform, Slot::Storage, Slot::StorageImage);

        let view_set = device.set_layout("view", &[(uniform, vertex | fragment | compute)])?;
        let parts_set = device.set_layout(
            "parts",
            &[
                (storage, vertex),
                (storage, vertex | fragment),
                (storage, vertex | fragment),
                (storage, vertex),
                (filtered, fragment),
                (filtered, fragment),
                (filtered, fragment),
                (fetched, fragment),
                (filtered, fragment),
            ],
        )?;
        let image_set = device.set_layout("one image", &[(fetched, fragment)])?;
        let kernels = [uniform, storage, storage, image, image, image, fetched];
        let kernels_set = device.set_layout("distance kernels", &kernels.map(|slot| (slot, compute)))?;
        let source_set = device.set_layout(
            "layer source",
            &[fetched, fetched, fetched, fetched, storage, storage, fetched].map(|slot| (slot, compute)),
        )?;
        let resample_set = device.set_layout("depth resample", &[(fetched, compute), (image, compute)])?;
        let paint = [uniform, storage, storage, fetched, fetched, fetched];
        let composite_set =
            device.set_layout("distance composite", &paint.map(|slot| (slot, vertex | fragment)))?;
        let paint_set = device.set_layout("distance paint", &paint.map(|slot| (slot, fragment))[..5])?;

        Ok(Self {
            parts: device.pipeline_layout("parts", &[&view_set, &parts_set])?,
            parts_behind_lines: device
                .pipeline_layout("parts behind lines", &[&view_set, &parts_set, &paint_set])?,
            resample: device.pipeline_layout("depth resample", &[&view_set, &resample_set, &source_set])?,
            fullscreen: device.pipeline_layout("full screen", &[&view_set, &image_set])?,
            kernels: device.pipeline_layout("distance kernels", &[&view_set, &kernels_set, &source_set])?,
            composite: device.pipeline_layout("distance composite", &[&view_set, &composite_set])?,
            view_set,
            parts_set,
            image_set,
            resample_set,
            source_set,
            kernels_set,
            composite_set,
            paint_set,
            _samplers: samplers,
        })
    }
}
