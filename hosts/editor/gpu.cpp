#include "gpu.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

template <class Item, class Call, class... Arguments> std::vector<Item> list(Call call, Arguments... arguments) {
    uint32_t count = 0;
    call(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    call(arguments..., &count, items.data());
    return items;
}

bool offers(const std::vector<VkExtensionProperties> &extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto &extension) { return name == extension.extensionName; });
}

} // namespace

void check(VkResult result) {
    if (result < VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

VkImageSubresourceRange Image::range() const {
    return {VkImageAspectFlags(is_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT), 0, 1, 0, 1};
}

Gpu::Gpu() {
    // A driver such as MoltenVK is listed only with the first, and must be opened with the second.
    const char *enumeration = "VK_KHR_portability_enumeration", *subset = "VK_KHR_portability_subset";
    VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    if (offers(list<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr), enumeration)) {
        instance_info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        instance_info.enabledExtensionCount = 1;
        instance_info.ppEnabledExtensionNames = &enumeration;
    }
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    choose_device();

    const float priority = 1;
    VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = queue_family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
    VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .synchronization2 = VK_TRUE,
                                              .dynamicRendering = VK_TRUE};
    auto offered = list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_device, nullptr);
    VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue_info,
                                   .enabledExtensionCount = offers(offered, subset) ? 1u : 0u,
                                   .ppEnabledExtensionNames = &subset};
    check(vkCreateDevice(physical_device, &device_info, nullptr, &device));
    vkGetDeviceQueue(device, queue_family, 0, &queue);

    VkCommandBufferAllocateInfo commands_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                             .queueFamilyIndex = queue_family}),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device, &commands_info, &commands));
    begin_commands();
}

Gpu::~Gpu() {
    std::for_each(cleanups.rbegin(), cleanups.rend(), [](auto &cleanup) { cleanup(); });
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}

void Gpu::choose_device() {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (VkPhysicalDevice candidate : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        auto family = std::ranges::find_if(families, [&](auto &it) { return (it.queueFlags & wanted) == wanted; });
        if (properties.apiVersion >= VK_API_VERSION_1_3 && family != families.end()) {
            physical_device = candidate;
            queue_family = uint32_t(family - families.begin());
            return;
        }
    }
    throw std::runtime_error("no device has Vulkan 1.3");
}

void Gpu::begin_commands() {
    VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &begin));
}

Heap Gpu::allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &properties);
    for (uint32_t type = 0; type < properties.memoryTypeCount; type++) {
        if (!(needs.memoryTypeBits >> type & 1) || (properties.memoryTypes[type].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
        return {make(vkAllocateMemory, vkFreeMemory, info), needs.size, type};
    }
    throw std::runtime_error("no memory type fits");
}

Image Gpu::attachment(VkFormat format, VkExtent2D size, VkMemoryRequirements also, Heap *heap) {
    Image image{.format = format, .size = size};
    VkImageUsageFlags role = image.is_depth() ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                              : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    image.handle = make(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = {size.width, size.height, 1},
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = role | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image.handle, &needs);
    needs.size = std::max(needs.size, also.size);
    needs.memoryTypeBits &= also.memoryTypeBits;
    Heap own = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (heap) *heap = own;
    check(vkBindImageMemory(device, image.handle, own.memory, 0));
    image.view = make(vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image.handle,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = image.range()});
    return image;
}

void Gpu::transition(Image &image, VkImageLayout layout) const {
    VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                  .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                  .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                  .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                  .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                  .oldLayout = image.layout,
                                  .newLayout = layout,
                                  .image = image.handle,
                                  .subresourceRange = image.range()};
    VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &dependency);
    image.layout = layout;
}

void Gpu::flush() {
    check(vkEndCommandBuffer(commands));
    VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
    begin_commands();
}

std::vector<uint8_t> Gpu::read(Image &image) {
    const VkDeviceSize size = VkDeviceSize(image.size.width) * image.size.height * 4;
    VkBuffer buffer =
        make(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    Heap heap = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device, buffer, heap.memory, 0));

    transition(image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                            .imageExtent = {image.size.width, image.size.height, 1}};
    vkCmdCopyImageToBuffer(commands, image.handle, image.layout, buffer, 1, &whole);
    VkMemoryBarrier2 to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                             .srcStageMask = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
                             .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                             .dstStageMask = VK_PIPELINE_STAGE_2_HOST_BIT,
                             .dstAccessMask = VK_ACCESS_2_HOST_READ_BIT};
    VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &to_host};
    vkCmdPipelineBarrier2(commands, &dependency);
    flush();

    void *mapped;
    check(vkMapMemory(device, heap.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return {static_cast<uint8_t *>(mapped), static_cast<uint8_t *>(mapped) + size};
}
