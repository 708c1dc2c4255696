#include "engine.hpp"

#include "pipeline.hpp"

namespace {

constexpr VkShaderStageFlags STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
// As in entity.vert.
constexpr uint32_t CELLS = 12, VERTICES = 6 * CELLS * CELLS * 6;
constexpr uint32_t SCREEN_PASSES = 3;

// As in entity.glsl.
struct Draw {
    Matrix view_projection;
    Vector center;
    float roundness;
    Vector half_size;
    float glow;
    Vector color;
    uint32_t id;
};

float halton(uint64_t index, uint32_t base) {
    return index == 0 ? 0 : (float(index % base) + halton(index / base, base)) / float(base);
}

} // namespace

Engine::Engine(Gpu &gpu, VkFormat id_format, VkMemoryRequirements later_passes) : gpu(gpu) {
    rendered = gpu.attachment(HDR, RENDER_SIZE, later_passes, &frame.transient);
    frame.depth = gpu.attachment(DEPTH, RENDER_SIZE);
    frame.ids = gpu.attachment(id_format, SIZE);
    frame.id_depth = gpu.attachment(DEPTH, SIZE);
    history = gpu.attachment(HDR, SIZE);
    frame.hdr = gpu.attachment(HDR, SIZE);
    shown = gpu.attachment(VK_FORMAT_R8G8B8A8_SRGB, SIZE);

    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorSetLayout set_layout = gpu.make(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding});
    const VkPushConstantRange constants{STAGES, 0, sizeof(Draw)};
    layout = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                       .setLayoutCount = 1,
                       .pSetLayouts = &set_layout,
                       .pushConstantRangeCount = 1,
                       .pPushConstantRanges = &constants});
    colors = make_pipeline(gpu, {layout, "entity.vert", "color.frag", HDR, DEPTH});
    picking = make_pipeline(gpu, {layout, "entity.vert", id_format == KEYS ? "key.frag" : "id.frag", id_format, DEPTH});

    const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, SCREEN_PASSES};
    const VkDescriptorSetAllocateInfo one_set{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = gpu.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = SCREEN_PASSES,
                                    .poolSizeCount = 1,
                                    .pPoolSizes = &room}),
        .descriptorSetCount = 1,
        .pSetLayouts = &set_layout};
    auto screen_pass = [&](const char *shader, const Image &source, const Image &target, bool adds) {
        ScreenPass pass{make_pipeline(gpu, {layout, "screen.vert", shader, target.format, VK_FORMAT_UNDEFINED, adds})};
        check(vkAllocateDescriptorSets(gpu.device, &one_set, &pass.source));
        VkDescriptorImageInfo image{VK_NULL_HANDLE, source.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = pass.source,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.descriptorType,
                                   .pImageInfo = &image};
        vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
        return pass;
    };
    accumulate = screen_pass("accumulate.frag", rendered, history, true);
    average = screen_pass("average.frag", history, frame.hdr, false);
    tones = screen_pass("tone_map.frag", frame.hdr, shown, false);
}

const Frame &Engine::draw(uint64_t number) {
    frame.number = number;
    frame.jitter = {halton(number + 1, 2) - 0.5f, halton(number + 1, 3) - 0.5f};

    begin(rendered, &frame.depth, VK_ATTACHMENT_LOAD_OP_CLEAR, {{0.02f, 0.025f, 0.04f, 1}});
    draw_entities(colors, false);
    begin(frame.ids, &frame.id_depth, VK_ATTACHMENT_LOAD_OP_CLEAR);
    draw_entities(picking, true);
    run(accumulate, rendered, history, number == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD);
    run(average, history, frame.hdr, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
    return frame;
}

Image &Engine::tone_map() {
    run(tones, frame.hdr, shown, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
    return shown;
}

void Engine::begin(Image &color, Image *depth, VkAttachmentLoadOp load, VkClearColorValue clear) {
    auto attach = [&](Image &image, VkImageLayout drawing, VkClearValue value) {
        if (load != VK_ATTACHMENT_LOAD_OP_LOAD) image.layout = VK_IMAGE_LAYOUT_UNDEFINED;
        gpu.transition(image, drawing);
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.view,
                                         .imageLayout = drawing,
                                         .loadOp = load,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .clearValue = value};
    };
    VkRenderingAttachmentInfo color_info = attach(color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, {clear});
    VkRenderingAttachmentInfo depth_info;
    if (depth) depth_info = attach(*depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, {});
    VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                         .renderArea = {{0, 0}, color.size},
                         .layerCount = 1,
                         .colorAttachmentCount = 1,
                         .pColorAttachments = &color_info,
                         .pDepthAttachment = depth ? &depth_info : nullptr};
    vkCmdBeginRendering(gpu.commands, &info);
    const VkViewport viewport{0, 0, float(color.size.width), float(color.size.height), 0, 1};
    vkCmdSetViewport(gpu.commands, 0, 1, &viewport);
    vkCmdSetScissor(gpu.commands, 0, 1, &info.renderArea);
}

void Engine::draw_entities(VkPipeline pipeline, bool props_only) {
    const float width = RENDER_SIZE.width, height = RENDER_SIZE.height;
    const Matrix jittered = camera(width / height, {2 * frame.jitter[0] / width, 2 * frame.jitter[1] / height});
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (const Entity &it : level()) {
        if (props_only && !it.is_prop()) continue;
        const Matrix &matrix = props_only ? frame.view_projection : jittered;
        const Draw draw{matrix, it.center, it.roundness, it.half_size, it.glow, it.color, entity_id(it.path)};
        vkCmdPushConstants(gpu.commands, layout, STAGES, 0, sizeof draw, &draw);
        vkCmdDraw(gpu.commands, VERTICES, 1, 0, 0);
    }
    vkCmdEndRendering(gpu.commands);
}

void Engine::run(ScreenPass pass, Image &source, Image &target, VkAttachmentLoadOp load) {
    gpu.transition(source, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    begin(target, nullptr, load);
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.pipeline);
    vkCmdBindDescriptorSets(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &pass.source, 0, nullptr);
    vkCmdPushConstants(gpu.commands, layout, STAGES, 0, sizeof frame.jitter, &frame.jitter);
    vkCmdDraw(gpu.commands, 3, 1, 0, 0);
    vkCmdEndRendering(gpu.commands);
}
