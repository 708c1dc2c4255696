// Mistakes get a code and a message, and change nothing.

#include <math.h>
#include <string.h>

#include "harness.h"

static void null_pointers(void) {
    AshOutlineRenderer *other;
    uint64_t id;
    uint32_t index;
    FAILS(ash_outline_create(NULL, &other), NULL, "the device");
    FAILS(ash_outline_create(&device, NULL), NULL, "out_renderer");
    FAILS(ash_outline_begin_frame(NULL, 1, 0), NULL, "renderer");
    FAILS(ash_outline_add_target(renderer, NULL, &id), NULL, "target format");
    FAILS(ash_outline_add_texture(renderer, NULL, &id), NULL, "texture data");
    FAILS(ash_outline_lend_texture(renderer, NULL, &id), NULL, "lent texture");
    FAILS(ash_outline_add_mesh(renderer, NULL, &id), NULL, "mesh data");
    FAILS(ash_outline_lend_mesh(renderer, NULL, &id), NULL, "lent mesh");
    FAILS(ash_outline_mask_pass(renderer, target, NULL), NULL, "out_render_pass");
    FAILS(ash_outline_memory(renderer, NULL, sizeof(AshOutlineMemory)), NULL, "out_memory");
    FAILS(ash_outline_timings(renderer, NULL, 0, 0, NULL), NULL, "out_count");
    FAILS(ash_outline_list_clear(NULL), NULL, "list");
    FAILS(ash_outline_list_add_character(list, NULL, &index), NULL, "character");
    FAILS(ash_outline_list_add_parts(list, NULL, 1), NULL, "parts");
    FAILS(ash_outline_list_add_posed(list, NULL, &index), NULL, "mesh data");
    FAILS(ash_outline_list_add_skin(list, NULL, 1, &index), NULL, "matrices");
    FAILS(ash_outline_list_add_clip(list, NULL, &index), NULL, "sprite");
    FAILS(ash_outline_list_add_light(list, NULL), NULL, "light");
    OK(ash_outline_list_add_parts(list, NULL, 0));
    EXPECT(ash_outline_mask_line_id(NULL, 0) == ASH_OUTLINE_NONE);
    EXPECT(ash_outline_error_vk_result() == VK_SUCCESS);
    ash_outline_style_init(NULL, sizeof(AshOutlineStyle));
    ash_outline_list_destroy(NULL);
    ash_outline_destroy(NULL);
}

static VKAPI_ATTR VkResult VKAPI_CALL no_sampler(VkDevice owner, const VkSamplerCreateInfo *info,
                                                 const VkAllocationCallbacks *callbacks, VkSampler *sampler) {
    (void)owner, (void)info, (void)callbacks, (void)sampler;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL wrapped_device_address(VkDevice owner, const char *name) {
    return strcmp(name, "vkCreateSampler") ? vkGetDeviceProcAddr(owner, name)
                                           : (PFN_vkVoidFunction)no_sampler;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL wrapped_address(VkInstance instance, const char *name) {
    return strcmp(name, "vkGetDeviceProcAddr") ? vkGetInstanceProcAddr(instance, name)
                                               : (PFN_vkVoidFunction)wrapped_device_address;
}

#define BAD_DEVICE(change, code, words)                                            \
    do {                                                                           \
        AshOutlineDevice bad = device;                                             \
        AshOutlineRenderer *other = NULL;                                          \
        bad.change;                                                                \
        GIVES(ash_outline_create(&bad, &other), ASH_OUTLINE_RESULT_##code, words); \
        EXPECT(other == NULL);                                                     \
    } while (0)

static void bad_devices(void) {
    BAD_DEVICE(get_instance_proc_addr = NULL, NULL, "get_instance_proc_addr");
    BAD_DEVICE(instance = VK_NULL_HANDLE, NULL, "instance");
    BAD_DEVICE(physical_device = VK_NULL_HANDLE, NULL, "physical device");
    BAD_DEVICE(device = VK_NULL_HANDLE, NULL, "device");
    BAD_DEVICE(queue_family = 99, INVALID, "queue family 99");
    BAD_DEVICE(debug_utils = VK_TRUE, UNSUPPORTED, "DebugUtils");
    BAD_DEVICE(get_instance_proc_addr = wrapped_address, VULKAN, "could not create");
    EXPECT(ash_outline_error_vk_result() == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

#define BAD_FORMAT(change, code, words)                                                       \
    do {                                                                                      \
        NEW(AshOutlineTargetFormat, target_format, bad);                                      \
        AshOutlineTarget id;                                                                  \
        bad.color = VK_FORMAT_R8G8B8A8_UNORM;                                                 \
        bad.change;                                                                           \
        GIVES(ash_outline_add_target(renderer, &bad, &id), ASH_OUTLINE_RESULT_##code, words); \
    } while (0)

#define BAD_STYLE(change, words)                                                         \
    do {                                                                                 \
        AshOutlineStyle bad = line(4, RED);                                              \
        NEW(AshOutlineCharacter, character, character);                                  \
        uint32_t index;                                                                  \
        bad.change;                                                                      \
        character.style = &bad;                                                          \
        FAILS(ash_outline_list_add_character(list, &character, &index), INVALID, words); \
    } while (0)

// The first part is good, and must not be added either.
#define BAD_PART(change, words)                                               \
    do {                                                                      \
        AshOutlinePart parts[] = {square(0, 0, 0, SIDE), square(0, 0, 0, 1)}; \
        parts[1].change;                                                      \
        FAILS(ash_outline_list_add_parts(list, parts, 2), INVALID, words);    \
    } while (0)

static void bad_values(void) {
    BAD_FORMAT(color = VK_FORMAT_UNDEFINED, FORMAT, "UNDEFINED");
    BAD_FORMAT(color = (VkFormat)12345, FORMAT, "12345");
    BAD_FORMAT(depth = VK_FORMAT_R8_UNORM, FORMAT, "R8_UNORM");
    BAD_FORMAT(encoding = 3, INVALID, "encoding is 3");
    BAD_FORMAT(stencil_bits = 256, LIMIT, "stencil_bits is 256");
    BAD_STYLE(method = 2, "method is 2, which is no AshOutlineMethod");
    BAD_STYLE(unit = 4, "unit is 4");
    BAD_STYLE(inner = -1, "inner is -1");
    BAD_STYLE(min_width = 300, "min_width is 300");
    BAD_STYLE(corners = 2, "corners is 2");
    BAD_STYLE(side = 3, "side is 3");
    BAD_STYLE(occlusion = UINT32_MAX, "occlusion is 4294967295");
    BAD_STYLE(width = -1, "width is -1");
    BAD_STYLE(softness = NAN, "softness is NaN");
    EXPECT(add_character(NULL) == 0);
    BAD_PART(geometry = 5, "geometry is 5");
    BAD_PART(blend = 6, "blend is 6");
    BAD_PART(filter = 2, "filter is 2");
    BAD_PART(wrap[1] = 3, "wrap[1] is 3");
    BAD_PART(shading = 4, "shading is 4");
    BAD_PART(struct_size = 0, "parts[1]");
    NEW(AshOutlineLight, light, light);
    light.kind = 3;
    FAILS(ash_outline_list_add_light(list, &light), INVALID, "kind is 3");
    EXPECT(ash_outline_pass_name(999) == NULL);
    draw();
    PIXEL(32, 32, GROUND);
}

static void bad_assets(void) {
    uint64_t id;
    NEW(AshOutlineTextureData, texture_data, texture);
    texture.width = texture.height = 1;
    FAILS(ash_outline_add_texture(renderer, &texture, &id), NULL, "rgba");
    texture.width = texture.height = UINT32_MAX;
    FAILS(ash_outline_add_texture(renderer, &texture, &id), LIMIT, "width is 4294967295");
    FAILS(ash_outline_remove_texture(renderer, 0), UNKNOWN_ID, "texture");

    const float positions[9] = {0};
    const uint32_t indices[] = {0, 1, 3};
    NEW(AshOutlineMeshData, mesh_data, mesh);
    mesh.vertex_count = UINT32_MAX;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), LIMIT, "vertex_count");
    mesh.vertex_count = 3;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), NULL, "positions");
    mesh.positions = positions;
    mesh.index_count = 3;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), NULL, "indices");
    mesh.indices = indices;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), INVALID, "index 3");
    mesh.index_type = (VkIndexType)7;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), INVALID, "index_type");
    mesh.position_components = 4;
    FAILS(ash_outline_add_mesh(renderer, &mesh, &id), INVALID, "position_components is 4");
}

#define BAD_VIEW(change, code, words)                                                                    \
    do {                                                                                                 \
        AshOutlineView bad = view;                                                                       \
        bad.change;                                                                                      \
        GIVES(ash_outline_record(renderer, gpu.commands, &bad, list), ASH_OUTLINE_RESULT_##code, words); \
    } while (0)

static void bad_views(void) {
    AshOutlineView view = begin();
    FAILS(ash_outline_begin_frame(renderer, frame - 1, ASH_OUTLINE_NO_FRAME), FRAME_ORDER, "frame");
    FAILS(ash_outline_record(renderer, gpu.commands, NULL, list), NULL, "the view");
    FAILS(ash_outline_record(renderer, VK_NULL_HANDLE, &view, list), NULL, "command_buffer");
    BAD_VIEW(color = NULL, NULL, "color");
    BAD_VIEW(target = 0, UNKNOWN_ID, "target");
    BAD_VIEW(art = 3, INVALID, "art is 3");
    BAD_VIEW(width = 0, INVALID, "empty");
    add_part(square(ASH_OUTLINE_NONE, 0, 0, 1));
    FAILS(ash_outline_record(renderer, gpu.commands, &view, list), UNKNOWN_ID, "character");

    FAILS(ash_outline_finish(renderer, gpu.commands), INVALID, "no view is prepared");
    OK(ash_outline_prepare(renderer, &view, NULL));
    FAILS(ash_outline_prepare(renderer, &view, NULL), BUSY, "ash_outline_finish");
    FAILS(ash_outline_remove_target(renderer, target), BUSY, "ash_outline_finish");
    FAILS(ash_outline_record_through(renderer, gpu.commands, ASH_OUTLINE_PASS_NONE), INVALID, "last is 0");
    FAILS(ash_outline_finish(renderer, VK_NULL_HANDLE), NULL, "command_buffer");
    OK(ash_outline_finish(renderer, gpu.commands));
    end();
    PIXEL(32, 32, GROUND);
}

void test_errors(void) {
    null_pointers();
    bad_devices();
    bad_values();
    bad_assets();
    bad_views();
}
