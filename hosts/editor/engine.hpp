// The engine's passes, in the order of a frame.
#pragma once

#include "gpu.hpp"
#include "level.hpp"

constexpr VkExtent2D SIZE{960, 540}, RENDER_SIZE{480, 270};
constexpr VkFormat HDR = VK_FORMAT_R16G16B16A16_SFLOAT, DEPTH = VK_FORMAT_D32_SFLOAT;
// The picking pass writes whole ids, or their low bits as keys for ash-outline.
constexpr VkFormat IDS = VK_FORMAT_R32_UINT, KEYS = VK_FORMAT_R32_SFLOAT;
constexpr uint32_t KEY_BITS = 0xffff;

// What a pass between the upscaler and tone mapping is given.
struct Frame {
    uint64_t number = 0;
    // In rendered pixels, right and down.
    std::array<float, 2> jitter{};
    // Without the jitter.
    Matrix view_projection = camera(float(SIZE.width) / SIZE.height);
    Image hdr{}, depth{};
    // The picking pass has the props alone, so that a click reaches them through a wall. It has the full size, and no jitter.
    Image ids{}, id_depth{};
    // It holds the half-size colour until that is upscaled, and is then free for the rest of the frame.
    Heap transient{};
};

class Engine {
public:
    // `later_passes` is what they need of the transient heap.
    Engine(Gpu &gpu, VkFormat id_format, VkMemoryRequirements later_passes);

    // Renders at half size with this frame's jitter, and upscales.
    const Frame &draw(uint64_t number);
    Image &tone_map();

private:
    struct ScreenPass {
        VkPipeline pipeline;
        VkDescriptorSet source;
    };

    void begin(Image &color, Image *depth, VkAttachmentLoadOp load, VkClearColorValue clear = {});
    void draw_entities(VkPipeline pipeline, bool props_only);
    void run(ScreenPass pass, Image &source, Image &target, VkAttachmentLoadOp load);

    Gpu &gpu;
    Frame frame;
    Image rendered, history, shown;
    VkPipelineLayout layout;
    VkPipeline colors, picking;
    ScreenPass accumulate, average, tones;
};
