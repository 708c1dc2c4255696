// A Vulkan 1.1 device with no extension or feature, and images to draw into. Nothing here knows about
// outlines. A failed Vulkan call ends the program.
#ifndef GPU_H
#define GPU_H

#include <stdint.h>
#include <vulkan/vulkan.h>

typedef struct Gpu {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool pool;
    // Always recording, between gpu_open and gpu_close.
    VkCommandBuffer commands;
} Gpu;

typedef struct GpuImage {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    VkExtent3D extent;
} GpuImage;

typedef struct GpuBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *bytes;
} GpuBuffer;

Gpu gpu_open(void);
void gpu_close(const Gpu *gpu);
// Submits what has been recorded, and waits for it.
void gpu_flush(const Gpu *gpu);

VkImageAspectFlags gpu_aspects(VkFormat format);
GpuImage gpu_image(const Gpu *gpu, uint32_t width, uint32_t height, VkFormat format,
                   VkSampleCountFlagBits samples, VkImageUsageFlags usage);
void gpu_free_image(const Gpu *gpu, GpuImage image);
GpuBuffer gpu_buffer(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage);
void gpu_free_buffer(const Gpu *gpu, GpuBuffer buffer);
// Flushes, and returns the four-byte pixels of an image that is in `layout`.
GpuBuffer gpu_read(const Gpu *gpu, GpuImage image, VkImageLayout layout);

#endif
