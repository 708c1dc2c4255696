//! ash's types under their C names, which the header then uses. Each accepts any bit pattern.

use ash_outline::ash::vk;
pub use vk::{
    Bool32 as VkBool32, Buffer as VkBuffer, CommandBuffer as VkCommandBuffer, Device as VkDevice,
    DeviceMemory as VkDeviceMemory, DeviceSize as VkDeviceSize, Format as VkFormat, Image as VkImage,
    ImageLayout as VkImageLayout, ImageView as VkImageView, IndexType as VkIndexType, Instance as VkInstance,
    MemoryRequirements as VkMemoryRequirements, PhysicalDevice as VkPhysicalDevice,
    PipelineCache as VkPipelineCache, Rect2D as VkRect2D, RenderPass as VkRenderPass, Result as VkResult,
    SampleCountFlags as VkSampleCountFlagBits, ShaderStageFlags as VkShaderStageFlagBits,
};

pub type VkAllocationCallbacks = vk::AllocationCallbacks<'static>;

#[expect(non_camel_case_types)]
pub type PFN_vkGetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;
