// All that the editor tells ash-outline.
#include "outlines.hpp"

#include <stdexcept>

static void check(AshOutlineResult result) {
    if (result != ASH_OUTLINE_RESULT_OK) throw std::runtime_error(ash_outline_error_message());
}

static AshOutlineImage lend(const Image &image) {
    AshOutlineImage lent;
    ash_outline_image_init(&lent, sizeof lent, image.handle, image.view, image.layout);
    return lent;
}

Outlines::Outlines(const Gpu &gpu, VkFormat id_format) : id_format(id_format) {
    AshOutlineDevice device;
    ash_outline_device_init(&device, sizeof device);
    device.get_instance_proc_addr = vkGetInstanceProcAddr;
    device.instance = gpu.instance;
    device.physical_device = gpu.physical_device;
    device.device = gpu.device;
    device.queue_family = gpu.queue_family;
    AshOutlineRenderer *created;
    check(ash_outline_create(&device, &created));
    renderer.reset(created);

    AshOutlineTargetFormat format;
    ash_outline_target_format_init(&format, sizeof format);
    format.color = HDR;
    format.depth = DEPTH;
    format.reverse_z = VK_TRUE;
    format.uses = ASH_OUTLINE_USES_SOLID_IDS | ASH_OUTLINE_USES_RENDER_SIZE;
    check(ash_outline_add_target(renderer.get(), &format, &target));

    // Colours are linear light, and may pass 1, since tone mapping comes later.
    for (AshOutlineStyle &style : styles) ash_outline_style_init(&style, sizeof style);
    styles[SELECTED].width = 5;
    styles[SELECTED].color = ash_outline_linear(2, 0.5f, 0, 1);
    styles[SELECTED].has_hidden_color = styles[SELECTED].has_hidden_fill = VK_TRUE;
    styles[SELECTED].hidden_color = ash_outline_linear(0.8f, 0.15f, 0, 1);
    styles[SELECTED].hidden_fill = ash_outline_linear(1, 0.2f, 0, 0.15f);
    styles[HOVERED].width = 3;
    styles[HOVERED].color = ash_outline_linear(0.2f, 0.9f, 2, 1);
}

template <class Use>
void Outlines::with_view(const Frame &frame, const AshOutlineEntity *entities, uint32_t entity_count, Use use) const {
    const AshOutlineImage color = lend(frame.hdr), depth = lend(frame.depth), ids = lend(frame.ids);
    AshOutlineView view;
    ash_outline_view_init(&view, sizeof view);
    view.target = target;
    view.width = SIZE.width;
    view.height = SIZE.height;
    view.color = &color;
    view.depth = &depth;
    view.view_projection = &frame.view_projection[0];

    view.ids = &ids;
    view.id_format = id_format;
    view.styles = styles;
    view.style_count = STYLE_COUNT;
    view.has_entities = VK_TRUE;
    view.entities = entities;
    view.entity_count = entity_count;

    const AshOutlineImage id_depth = lend(frame.id_depth);
    view.id_depth = &id_depth;
    view.id_depth_format = VK_FORMAT_D32_SFLOAT;

    view.render_width = RENDER_SIZE.width;
    view.render_height = RENDER_SIZE.height;
    view.jitter[0] = frame.jitter[0];
    view.jitter[1] = frame.jitter[1];
    view.ids_full_size = VK_TRUE;

    view.memory = frame.transient.memory;
    view.memory_size = frame.transient.size;
    view.memory_type = frame.transient.type;
    check(use(view));
}

VkMemoryRequirements Outlines::memory_needs() const {
    VkMemoryRequirements needs;
    // No image exists yet. The most is needed when both styles are in use.
    const Image planned{.layout = VK_IMAGE_LAYOUT_GENERAL};
    const AshOutlineEntity both[] = {{1, SELECTED}, {2, HOVERED}};
    with_view({.hdr = planned, .depth = planned, .ids = planned, .id_depth = planned}, both, 2,
              [&](auto &view) { return ash_outline_memory_needs(renderer.get(), &view, nullptr, &needs); });
    return needs;
}

void Outlines::record(VkCommandBuffer commands, const Frame &frame, const Highlights &highlights) {
    // Ids with one style share one line. An id that is listed twice takes its first.
    std::vector<AshOutlineEntity> entities;
    const uint32_t bits = id_format == KEYS ? KEY_BITS : ~0u;
    for (uint32_t id : highlights.selected) entities.push_back({id & bits, SELECTED});
    for (uint32_t id : highlights.hovered) entities.push_back({id & bits, HOVERED});

    const uint64_t completed = frame.number == 0 ? ASH_OUTLINE_NO_FRAME : frame.number - 1;
    check(ash_outline_begin_frame(renderer.get(), frame.number, completed));
    with_view(frame, entities.data(), uint32_t(entities.size()),
              [&](auto &view) { return ash_outline_record(renderer.get(), commands, &view, nullptr); });
}
