// The host's own images, buffers and passes.

#include <stdlib.h>
#include <string.h>

#include "harness.h"

static void id_image(void) {
    GpuImage image = two_squares(VK_FORMAT_R32_UINT, 0, 1, 2);
    AshOutlineView view = begin();
    AshOutlineImage ids;
    ash_outline_image_init(&ids, sizeof ids, image.image, image.view, VK_IMAGE_LAYOUT_GENERAL);
    AshOutlineStyle styles[] = {line(3, RED), line(6, GREEN)};
    view.ids = &ids;
    view.id_format = VK_FORMAT_R32_UINT;
    view.styles = styles;
    view.style_count = 2;
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(3, 32, GROUND), PIXEL(6, 32, RED), PIXEL(16, 32, GROUND), PIXEL(35, 32, GREEN);

    // Bounds round the left square alone.
    view.id_bounds = &(VkRect2D){{0, 0}, {SIDE / 2, SIDE}};
    begin();
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(6, 32, RED), PIXEL(35, 32, GROUND);
    view.id_bounds = NULL;

    // The same table from an older header, whose styles are smaller.
    enum { OLDER = offsetof(AshOutlineStyle, unit) };
    styles[0].struct_size = styles[1].struct_size = OLDER;
    memmove((char *)styles + OLDER, &styles[1], OLDER);
    begin();
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(6, 32, RED), PIXEL(35, 32, GREEN);
    gpu_free_image(&gpu, image);
}

// An orthographic camera: a unit is a pixel, and depth runs from 0 at z = -1024 to 1 at z = 1024.
static const float CAMERA[16] = {2.0f / SIDE, 0, 0, 0, 0, 2.0f / SIDE, 0, 0, 0, 0, 1.0f / 2048, 0, -1, -1, 0.5f, 1};

static GpuImage two_depths(float left, float right) {
    const float depths[] = {1, left, right};
    uint32_t bits[3];
    memcpy(bits, depths, sizeof bits);
    return two_squares(VK_FORMAT_D32_SFLOAT, bits[0], bits[1], bits[2]);
}

// Something with no id covers the left square, and its wide line passes behind the right one.
static void ids_with_their_own_depth(void) {
    GpuImage images[] = {two_squares(VK_FORMAT_R32_UINT, 0, 1, 2), two_depths(0.5f, 0.1f), two_depths(0.2f, 0.1f)};
    AshOutlineImage lent[3];
    for (int index = 0; index < 3; index++) {
        ash_outline_image_init(&lent[index], sizeof *lent, images[index].image, images[index].view,
                               VK_IMAGE_LAYOUT_GENERAL);
    }
    NEW(AshOutlineTargetFormat, target_format, format);
    format.color = VK_FORMAT_R8G8B8A8_UNORM, format.depth = VK_FORMAT_D32_SFLOAT;
    format.uses = ASH_OUTLINE_USES_SOLID_IDS;
    AshOutlineTarget with_depth;
    OK(ash_outline_add_target(renderer, &format, &with_depth));
    AshOutlineStyle styles[] = {line(20, RED), line(3, RED)}, behind = line(6, WHITE);
    styles[0].has_hidden_color = styles[0].has_hidden_fill = VK_TRUE;
    styles[0].hidden_color = ash_outline_hex(GREEN), styles[0].hidden_fill = ash_outline_hex(BLUE);
    const uint32_t right = 2;

    for (uint32_t blockers = 0; blockers <= 1; blockers++) {
        AshOutlineView view = begin();
        view.target = with_depth, view.view_projection = CAMERA, view.depth = &lent[2];
        view.ids = &lent[0], view.id_format = VK_FORMAT_R32_UINT;
        view.id_depth = &lent[1], view.id_depth_format = VK_FORMAT_D32_SFLOAT;
        view.styles = styles, view.style_count = 2;
        view.stacked_styles = &behind, view.stacked_count = 1;
        view.xray_blockers = &right, view.xray_blocker_count = blockers;
        FAILS(ash_outline_record(renderer, gpu.commands, &view, NULL), NULL, "stacked_ids");
        view.stacked_ids = &right;
        view.clear = &(AshOutlineColor){0, 0, 0, 1};
        OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
        end();
        PIXEL(16, 32, BLUE), PIXEL(42, 32, blockers ? 0 : GREEN), PIXEL(57, 32, RED), PIXEL(60, 32, WHITE);
    }
    OK(ash_outline_remove_target(renderer, with_depth));
    for (int index = 0; index < 3; index++) gpu_free_image(&gpu, images[index]);
}

// The left square is the engine's entity `hero`. The top left quarter of each image fills the target.
static void an_engines_ids_in_its_own_memory(void) {
    const uint32_t hero = 0x9d3f71c4, crate = 7;
    GpuImage images[] = {two_squares(VK_FORMAT_R32_UINT, UINT32_MAX, hero, crate), two_depths(0.5f, 0.5f)};
    AshOutlineImage lent[2];
    for (int index = 0; index < 2; index++) {
        ash_outline_image_init(&lent[index], sizeof *lent, images[index].image, images[index].view,
                               VK_IMAGE_LAYOUT_GENERAL);
    }
    NEW(AshOutlineTargetFormat, target_format, format);
    format.color = VK_FORMAT_R8G8B8A8_UNORM, format.depth = VK_FORMAT_D32_SFLOAT;
    format.uses = ASH_OUTLINE_USES_SOLID_IDS | ASH_OUTLINE_USES_RENDER_SIZE;
    AshOutlineTarget with_depth;
    OK(ash_outline_add_target(renderer, &format, &with_depth));
    AshOutlineStyle styles[] = {line(3, GREEN), line(6, RED)};
    const AshOutlineEntity selected = {hero, 1};

    for (uint32_t count = 0; count <= 1; count++) {
        AshOutlineView view = begin();
        view.target = with_depth, view.view_projection = CAMERA, view.depth = &lent[1];
        view.ids = &lent[0], view.id_format = VK_FORMAT_R32_UINT;
        view.styles = styles, view.style_count = 2;
        view.has_entities = VK_TRUE, view.entities = count ? &selected : NULL, view.entity_count = count;
        view.render_width = view.render_height = SIDE / 2, view.jitter[0] = 1;

        VkMemoryRequirements needs;
        OK(ash_outline_memory_needs(renderer, &view, NULL, &needs));
        EXPECT((needs.size > 0) == count);
        while (!(needs.memoryTypeBits >> view.memory_type & 1)) view.memory_type++;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size + 1, view.memory_type};
        EXPECT(vkAllocateMemory(gpu.device, &info, NULL, &view.memory) == VK_SUCCESS);
        if (count) FAILS(ash_outline_record(renderer, gpu.commands, &view, NULL), LIMIT, "the host's memory");
        view.memory_size = needs.size, view.line_depth = VK_TRUE;
        FAILS(ash_outline_record(renderer, gpu.commands, &view, NULL), INVALID, "depth_writes");
        view.line_depth = VK_FALSE;

        OK(ash_outline_prepare(renderer, &view, NULL));
        FAILS(ash_outline_record_to(renderer, gpu.commands, 99), INVALID, "AshOutlineSyncPoint");
        OK(ash_outline_record_to(renderer, gpu.commands, ASH_OUTLINE_SYNC_POINT_LINES));
        AshOutlinePass next;
        OK(ash_outline_next_pass(renderer, &next));
        EXPECT(next == ASH_OUTLINE_PASS_NONE);
        OK(ash_outline_finish(renderer, gpu.commands));
        end();
        // Less the jitter and doubled, the square runs from 14 to 46 across.
        const uint32_t on_line = count ? RED : GROUND;
        PIXEL(7, 58, GROUND), PIXEL(8, 58, on_line), PIXEL(30, 58, GROUND), PIXEL(51, 58, on_line), PIXEL(52, 58, GROUND);
        vkFreeMemory(gpu.device, view.memory, NULL);
    }
    OK(ash_outline_remove_target(renderer, with_depth));
    for (int index = 0; index < 2; index++) gpu_free_image(&gpu, images[index]);
}

// Each block has this just before it.
typedef struct {
    void *start;
    size_t size;
} Header;

static VKAPI_ATTR void *VKAPI_CALL allocate(void *live, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    (void)scope;
    Header header = {malloc(size + alignment + sizeof header), size};
    char *block = (char *)header.start + sizeof header;
    block += -(uintptr_t)block & (alignment - 1);
    memcpy(block - sizeof header, &header, sizeof header);
    ++*(int *)live;
    return block;
}

static Header header_of(void *block) {
    Header header = {NULL, 0};
    if (block) memcpy(&header, (char *)block - sizeof header, sizeof header);
    return header;
}

static VKAPI_ATTR void VKAPI_CALL release(void *live, void *block) {
    *(int *)live -= block != NULL;
    free(header_of(block).start);
}

static VKAPI_ATTR void *VKAPI_CALL reallocate(void *live, void *old, size_t size, size_t alignment,
                                              VkSystemAllocationScope scope) {
    void *block = size ? allocate(live, size, alignment, scope) : NULL;
    if (block && old) memcpy(block, old, size < header_of(old).size ? size : header_of(old).size);
    release(live, old);
    return block;
}

static void allocation_callbacks(void) {
    int live = 0;
    AshOutlineDevice counted = device;
    counted.allocation_callbacks = &(VkAllocationCallbacks){&live, allocate, reallocate, release, NULL, NULL};
    AshOutlineRenderer *other;
    OK(ash_outline_create(&counted, &other));
    EXPECT(live > 0);
    ash_outline_destroy(other);
    EXPECT(live == 0);
}

static void key_color(void) {
    NEW(AshOutlineKeyColor, key_color, rule);
    rule.has_key = VK_TRUE, rule.key = ash_outline_hex(GROUND);
    rule.size = 2, rule.color = ash_outline_hex(RED);
    add_part(square(add_character(NULL), 24, 24, 16));
    AshOutlineView view = begin();
    view.key_color = &rule;
    OK(ash_outline_record(renderer, gpu.commands, &view, list));
    end();
    PIXEL(21, 32, GROUND), PIXEL(22, 32, RED), PIXEL(25, 32, RED), PIXEL(26, 32, WHITE);

    GpuImage finished = two_squares(VK_FORMAT_R8G8B8A8_UNORM, 0, UINT32_MAX, UINT32_MAX);
    AshOutlineImage source;
    ash_outline_image_init(&source, sizeof source, finished.image, finished.view, VK_IMAGE_LAYOUT_GENERAL);
    rule.has_key = VK_FALSE;
    view = begin();
    view.key_color = &rule, view.key_source = &source;
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(5, 32, 0), PIXEL(7, 32, RED), PIXEL(16, 32, WHITE);
    gpu_free_image(&gpu, finished);
}

static void lending(void) {
    GpuImage image = two_squares(VK_FORMAT_R8G8B8A8_SRGB, 0, UINT32_MAX, UINT32_MAX);
    NEW(AshOutlineLentTexture, lent_texture, texture);
    texture.view = image.view, texture.layout = VK_IMAGE_LAYOUT_GENERAL;
    texture.width = texture.height = SIDE;

    // A quad with the texture's left half, as u, v, x and y, after its indices.
    const struct {
        uint16_t indices[8];
        float vertices[4][4];
    } quad = {{9, 9, 0, 1, 2, 2, 1, 3}, {{0, 0, 0, 0}, {0.5f, 0, 32, 0}, {0, 1, 0, 64}, {0.5f, 1, 32, 64}}};
    GpuBuffer buffer = gpu_buffer(&gpu, sizeof quad, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    memcpy(buffer.bytes, &quad, sizeof quad);
    NEW(AshOutlineLentMesh, lent_mesh, mesh);
    mesh.vertex_buffer = mesh.index_buffer = buffer.buffer;
    mesh.vertex_offset = 16, mesh.vertex_count = 4, mesh.stride = 16;
    mesh.uv_offset = 0, mesh.position_offset = 8, mesh.position_components = 2;
    mesh.index_offset = 4, mesh.index_count = 6, mesh.index_type = VK_INDEX_TYPE_UINT16;
    mesh.bounds_max[0] = 32, mesh.bounds_max[1] = 64;

    AshOutlineStyle style = line(4, RED);
    AshOutlinePart part = square(add_character(&style), 10, 0, 1);
    part.geometry = ASH_OUTLINE_GEOMETRY_MESH;
    OK(ash_outline_lend_texture(renderer, &texture, &part.texture));
    OK(ash_outline_lend_mesh(renderer, &mesh, &part.mesh));
    add_part(part);
    draw();
    PIXEL(12, 32, GROUND), PIXEL(16, 32, RED), PIXEL(26, 32, WHITE), PIXEL(26, 42, RED),
        PIXEL(56, 32, GROUND);
    OK(ash_outline_remove_texture(renderer, part.texture));
    OK(ash_outline_remove_mesh(renderer, part.mesh));
    gpu_free_buffer(&gpu, buffer);
    gpu_free_image(&gpu, image);
}

// Where the square from 24 to 40 lies in a mask.
static VkClearRect square_in_mask(const float *clip_transform) {
    VkClearRect area = {{{0, 0}, {16, 16}}, 0, 1};
    int32_t *corner[] = {&area.rect.offset.x, &area.rect.offset.y};
    for (int axis = 0; axis < 2; axis++) {
        float clip = (24.0f / SIDE * 2 - 1) * clip_transform[axis] + clip_transform[axis + 2];
        *corner[axis] = (int32_t)((clip + 1) / 2 * SIDE / clip_transform[axis] + 0.5f);
    }
    return area;
}

// A clear stands in for a pipeline, with what ashOutlineMaskDepth gives a solid mesh.
static void draw_silhouettes(void *user_data, VkCommandBuffer commands, const float *clip_transform,
                             const AshOutlineMask *mask) {
    uint32_t character = *(uint32_t *)user_data, id = ash_outline_mask_line_id(mask, character);
    EXPECT(ash_outline_mask_line_id(mask, character + 1) == ASH_OUTLINE_NONE);
    FAILS(ash_outline_cancel(renderer), BUSY, "inside another call");
    VkClearRect area = square_in_mask(clip_transform);
    VkClearAttachment clear = {
        VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {(id << 8 | 2) / 16777216.0f, 0}}};
    vkCmdClearAttachments(commands, 1, &clear, 1, &area);
}

// The same square as a surface, at z = 0.
static void draw_surface(void *user_data, VkCommandBuffer commands, const float *clip_transform,
                         const AshOutlineMask *mask) {
    uint32_t id = ash_outline_mask_line_id(mask, *(uint32_t *)user_data);
    if (id == ASH_OUTLINE_NONE) return;
    VkClearRect area = square_in_mask(clip_transform);
    VkClearAttachment clears[] = {
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {.float32 = {(id << 8 | 2) / 16777216.0f}}}},
        {VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {0.5f, 0}}}};
    vkCmdClearAttachments(commands, 2, clears, 1, &area);
}

// The bounds reach in front of the wall, so only the surface's own depth can put it behind.
static void surface_behind_a_wall(void) {
    VkRenderPass surface_pass = VK_NULL_HANDLE, mask_pass = VK_NULL_HANDLE;
    OK(ash_outline_surface_pass(renderer, target, &surface_pass));
    OK(ash_outline_mask_pass(renderer, target, &mask_pass));
    EXPECT(surface_pass != VK_NULL_HANDLE && surface_pass != mask_pass);

    AshOutlineStyle style = line(4, RED);
    style.has_hidden_color = VK_TRUE, style.hidden_color = ash_outline_hex(GREEN);
    uint32_t character = add_character(&style);
    AshOutlinePart part = square(character, 24, 24, 1), wall = square(add_character(NULL), 0, 10, 30);
    part.geometry = ASH_OUTLINE_GEOMETRY_HOST_SURFACE;
    part.bounds_min[2] = -200, part.bounds_max[0] = part.bounds_max[1] = 16, part.bounds_max[2] = 200;
    wall.tint = ash_outline_hex(BLUE), wall.blend = ASH_OUTLINE_BLEND_OPAQUE, wall.transform[14] = -100;
    add_part(part), add_part(wall);
    AshOutlineView view = begin();
    view.view_projection = CAMERA, view.draw_silhouettes = draw_surface, view.user_data = &character;
    OK(ash_outline_record(renderer, gpu.commands, &view, list));
    end();
    PIXEL(18, 32, BLUE), PIXEL(21, 32, GREEN), PIXEL(27, 32, BLUE), PIXEL(42, 32, RED), PIXEL(45, 32, GROUND);
}

static void pass_by_pass(void) {
    VkRenderPass mask_pass = VK_NULL_HANDLE;
    OK(ash_outline_mask_pass(renderer, target, &mask_pass));
    EXPECT(mask_pass != VK_NULL_HANDLE);

    AshOutlineStyle style = line(4, RED);
    uint32_t character = add_character(&style);
    AshOutlinePart part = square(character, 24, 24, 1);
    part.geometry = ASH_OUTLINE_GEOMETRY_HOST_DRAWN;
    part.bounds_max[0] = part.bounds_max[1] = 16;
    add_part(part);
    AshOutlineView view = begin();
    view.art = ASH_OUTLINE_ART_HOST_BEFORE;
    view.draw_silhouettes = draw_silhouettes;
    view.user_data = &character;
    view.split_passes = VK_TRUE;
    FAILS(ash_outline_depth_changed(renderer, VK_FALSE), INVALID, "no view is prepared");
    OK(ash_outline_prepare(renderer, &view, list));
    OK(ash_outline_depth_changed(renderer, VK_FALSE));

    // Each pass goes into a submission of its own.
    AshOutlinePass passes[32] = {0};
    uint32_t recorded = 0;
    for (OK(ash_outline_next_pass(renderer, passes)); passes[recorded] != ASH_OUTLINE_PASS_NONE;) {
        OK(ash_outline_record_through(renderer, gpu.commands, passes[recorded]));
        gpu_flush(&gpu);
        OK(ash_outline_next_pass(renderer, &passes[++recorded]));
    }
    OK(ash_outline_finish(renderer, gpu.commands));
    end();
    PIXEL(18, 32, GROUND), PIXEL(21, 32, RED), PIXEL(32, 32, GROUND), PIXEL(32, 42, RED);

    AshOutlinePassTiming timings[32];
    uint32_t count;
    OK(ash_outline_timings(renderer, timings, sizeof *timings, 32, &count));
    EXPECT(count == recorded && count >= 5);
    for (uint32_t index = 0; index < count; index++) {
        EXPECT(timings[index].frame == frame && timings[index].pass == passes[index]);
        EXPECT(timings[index].has_times && timings[index].gpu_us >= 0);
    }
    AshOutlineMemory memory;
    OK(ash_outline_memory(renderer, &memory, sizeof memory));
    EXPECT(memory.distance_scratch > 0 && memory.reserved >= memory.distance_scratch + memory.attachments);
}

void test_embedding(void) {
    id_image();
    ids_with_their_own_depth();
    an_engines_ids_in_its_own_memory();
    allocation_callbacks();
    key_color();
    lending();
    surface_behind_a_wall();
    pass_by_pass();
}
