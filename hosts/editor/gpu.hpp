// The engine's device and memory. Nothing here knows about outlines.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <vector>

void check(VkResult result);

struct Image {
    VkImage handle;
    VkImageView view;
    VkFormat format;
    VkExtent2D size;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

    bool is_depth() const { return format == VK_FORMAT_D32_SFLOAT; }
    VkImageSubresourceRange range() const;
};

struct Heap {
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
};

// The first Vulkan 1.3 device, and one command buffer that is always recording.
class Gpu {
public:
    Gpu();
    Gpu(const Gpu &) = delete;
    ~Gpu();

    // Creates an object that lasts as long as the device.
    template <class Info, class Handle, class Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *), Destroy destroy,
                const Info &info) {
        Handle handle;
        check(create(device, &info, nullptr, &handle));
        return keep(handle, destroy);
    }

    template <class Handle, class Destroy> Handle keep(Handle handle, Destroy destroy) {
        cleanups.push_back([=, this] { destroy(device, handle, nullptr); });
        return handle;
    }

    Heap allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags);
    // An attachment that can be sampled. Its memory also meets `also`, and is described in `heap`.
    Image attachment(VkFormat format, VkExtent2D size, VkMemoryRequirements also = {0, 1, ~0u}, Heap *heap = nullptr);
    void transition(Image &image, VkImageLayout layout) const;
    // Submits what has been recorded, and waits for it.
    void flush();
    // Four bytes a pixel.
    std::vector<uint8_t> read(Image &image);

    VkInstance instance;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device;
    uint32_t queue_family;
    VkCommandBuffer commands;

private:
    void choose_device();
    void begin_commands();

    VkQueue queue;
    std::vector<std::function<void()>> cleanups;
};
