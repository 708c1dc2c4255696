#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define VK(call) require((call) >= VK_SUCCESS, #call)

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void begin_commands(const Gpu *gpu) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer(gpu->commands, &begin));
}

static uint32_t find_queue_family(VkPhysicalDevice device) {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = LENGTH(families), family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    while (family < count && (families[family].queueFlags & wanted) != wanted) family++;
    require(family < count, "finding a queue with graphics and compute");
    return family;
}

/* Whether a device has an extension or, with no device, the loader. */
static int offers(VkPhysicalDevice device, const char *name) {
    static VkExtensionProperties extensions[1024];
    uint32_t count = LENGTH(extensions);
    VK(device ? vkEnumerateDeviceExtensionProperties(device, NULL, &count, extensions)
              : vkEnumerateInstanceExtensionProperties(NULL, &count, extensions));
    for (uint32_t index = 0; index < count; index++)
        if (strcmp(extensions[index].extensionName, name) == 0) return 1;
    return 0;
}

Gpu gpu_open(void) {
    /* A driver such as MoltenVK is listed only with the first, and must be opened with the second. */
    const char *enumeration = "VK_KHR_portability_enumeration", *subset = "VK_KHR_portability_subset";
    Gpu gpu;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    if (offers(VK_NULL_HANDLE, enumeration)) {
        instance.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        instance.enabledExtensionCount = 1;
        instance.ppEnabledExtensionNames = &enumeration;
    }
    VK(vkCreateInstance(&instance, NULL, &gpu.instance));
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical_device));
    require(count == 1, "finding a Vulkan device");
    gpu.queue_family = find_queue_family(gpu.physical_device);

    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu.queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = offers(gpu.physical_device, subset) ? 1 : 0,
                                 .ppEnabledExtensionNames = &subset};
    VK(vkCreateDevice(gpu.physical_device, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, gpu.queue_family, 0, &gpu.queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu.queue_family};
    VK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = gpu.pool,
                                            .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
    begin_commands(&gpu);
    return gpu;
}

void gpu_close(const Gpu *gpu) {
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

void gpu_flush(const Gpu *gpu) {
    VkMemoryBarrier visible = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &visible, 0,
                         NULL, 0, NULL);
    VK(vkEndCommandBuffer(gpu->commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    VK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(gpu->queue));
    begin_commands(gpu);
}

static VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &properties);
    uint32_t type = 0;
    while (
        type < properties.memoryTypeCount &&
        !(needs.memoryTypeBits >> type & 1 && (properties.memoryTypes[type].propertyFlags & flags) == flags))
        type++;
    require(type < properties.memoryTypeCount, "finding a memory type");
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    VK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

VkImageAspectFlags gpu_aspects(VkFormat format) {
    if (format == VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

GpuImage gpu_image(const Gpu *gpu, uint32_t width, uint32_t height, VkFormat format,
                   VkSampleCountFlagBits samples, VkImageUsageFlags usage) {
    GpuImage made = {.extent = {width, height, 1}};
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = made.extent,
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = samples,
                               .usage = usage};
    VK(vkCreateImage(gpu->device, &image, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, made.image, &needs);
    made.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(gpu->device, made.image, made.memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {gpu_aspects(format), 0, 1, 0, 1}};
    VK(vkCreateImageView(gpu->device, &view, NULL, &made.view));
    return made;
}

void gpu_free_image(const Gpu *gpu, GpuImage image) {
    vkDestroyImageView(gpu->device, image.view, NULL);
    vkDestroyImage(gpu->device, image.image, NULL);
    vkFreeMemory(gpu->device, image.memory, NULL);
}

GpuBuffer gpu_buffer(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage) {
    GpuBuffer made;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VK(vkCreateBuffer(gpu->device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, made.buffer, &needs);
    made.memory =
        allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(gpu->device, made.buffer, made.memory, 0));
    void *mapped;
    VK(vkMapMemory(gpu->device, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    made.bytes = mapped;
    return made;
}

void gpu_free_buffer(const Gpu *gpu, GpuBuffer buffer) {
    vkDestroyBuffer(gpu->device, buffer.buffer, NULL);
    vkFreeMemory(gpu->device, buffer.memory, NULL);
}

GpuBuffer gpu_read(const Gpu *gpu, GpuImage image, VkImageLayout layout) {
    VkDeviceSize size = (VkDeviceSize)image.extent.width * image.extent.height * 4;
    GpuBuffer pixels = gpu_buffer(gpu, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = image.extent};
    vkCmdCopyImageToBuffer(gpu->commands, image.image, layout, pixels.buffer, 1, &whole);
    gpu_flush(gpu);
    return pixels;
}
