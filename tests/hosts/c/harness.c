#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Gpu gpu;
AshOutlineDevice device;
AshOutlineRenderer *renderer;
AshOutlineList *list;
AshOutlineTarget target;
GpuImage picture;
uint64_t frame;

static uint8_t pixels[SIDE][SIDE][4];
static int checks, failures;

void expect(int holds, const char *what, const char *file, int line) {
    checks++;
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", file, line, what);
        failures++;
    }
}

void expect_result(AshOutlineResult got, AshOutlineResult wanted, const char *words, const char *file,
                   int line) {
    const char *message = got == ASH_OUTLINE_RESULT_OK ? "" : ash_outline_error_message();
    char what[512];
    snprintf(what, sizeof what, "result %u \"%s\", not %u \"%s\"", got, message, wanted, words);
    expect(got == wanted && strstr(message, words), what, file, line);
}

void expect_pixel(int x, int y, uint32_t rgb, const char *file, int line) {
    const uint8_t *got = pixels[y][x];
    int near = 1;
    for (int channel = 0; channel < 3; channel++) {
        near &= abs(got[channel] - (uint8_t)(rgb >> (16 - 8 * channel))) <= 2;
    }
    char what[64];
    snprintf(what, sizeof what, "(%d, %d) is %02x%02x%02x, not %06x", x, y, got[0], got[1], got[2], rgb);
    expect(near, what, file, line);
}

AshOutlineView begin(void) {
    static AshOutlineImage color;
    static AshOutlineColor ground;
    ash_outline_image_init(&color, sizeof color, picture.image, picture.view, VK_IMAGE_LAYOUT_UNDEFINED);
    color.exit_layout = VK_IMAGE_LAYOUT_GENERAL;
    ground = ash_outline_hex(GROUND);
    OK(ash_outline_begin_frame(renderer, ++frame, ASH_OUTLINE_NO_FRAME));
    NEW(AshOutlineView, view, view);
    view.target = target;
    view.width = view.height = SIDE;
    view.color = &color;
    view.clear = &ground;
    return view;
}

void end(void) {
    GpuBuffer read = gpu_read(&gpu, picture, VK_IMAGE_LAYOUT_GENERAL);
    memcpy(pixels, read.bytes, sizeof pixels);
    gpu_free_buffer(&gpu, read);
    OK(ash_outline_complete_frames(renderer, frame));
    OK(ash_outline_list_clear(list));
}

void draw(void) {
    AshOutlineView view = begin();
    OK(ash_outline_record(renderer, gpu.commands, &view, list));
    end();
}

AshOutlineStyle line(float width, uint32_t rgb) {
    NEW(AshOutlineStyle, style, style);
    style.width = width;
    style.color = ash_outline_hex(rgb);
    return style;
}

uint32_t add_character(const AshOutlineStyle *style) {
    NEW(AshOutlineCharacter, character, character);
    character.style = style;
    uint32_t index = ASH_OUTLINE_NONE;
    OK(ash_outline_list_add_character(list, &character, &index));
    return index;
}

AshOutlinePart square(uint32_t character, float x, float y, float side) {
    NEW(AshOutlinePart, part, part);
    part.character = character;
    part.transform[0] = part.transform[5] = side;
    part.transform[12] = x;
    part.transform[13] = y;
    return part;
}

void add_part(AshOutlinePart part) { OK(ash_outline_list_add_parts(list, &part, 1)); }

GpuImage two_squares(VkFormat format, uint32_t ground, uint32_t left, uint32_t right) {
    int is_depth = format == VK_FORMAT_D32_SFLOAT;
    VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    GpuImage image = gpu_image(&gpu, SIDE, SIDE, format, VK_SAMPLE_COUNT_1_BIT,
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                   (is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : 0));
    GpuBuffer texels = gpu_buffer(&gpu, SIDE * SIDE * 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (int index = 0; index < SIDE * SIDE; index++) {
        int x = index % SIDE, y = index / SIDE;
        int inside = y >= 24 && y < 40 && x % 32 >= 8 && x % 32 < 24;
        memcpy(texels.bytes + 4 * index, !inside ? &ground : x < 32 ? &left : &right, 4);
    }
    VkImageMemoryBarrier general = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image.image,
                                    .subresourceRange = {aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                         0, NULL, 0, NULL, 1, &general);
    VkBufferImageCopy whole = {.imageSubresource = {aspect, 0, 0, 1}, .imageExtent = image.extent};
    vkCmdCopyBufferToImage(gpu.commands, texels.buffer, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
    gpu_flush(&gpu);
    gpu_free_buffer(&gpu, texels);
    return image;
}

int main(void) {
    gpu = gpu_open();
    picture = gpu_image(
        &gpu, SIDE, SIDE, VK_FORMAT_R8G8B8A8_UNORM, VK_SAMPLE_COUNT_1_BIT,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    ash_outline_device_init(&device, sizeof device);
    device.get_instance_proc_addr = vkGetInstanceProcAddr;
    device.instance = gpu.instance;
    device.physical_device = gpu.physical_device;
    device.device = gpu.device;
    device.queue_family = gpu.queue_family;
    OK(ash_outline_create(&device, &renderer));
    NEW(AshOutlineTargetFormat, target_format, format);
    format.color = VK_FORMAT_R8G8B8A8_UNORM;
    OK(ash_outline_add_target(renderer, &format, &target));
    list = ash_outline_list_create();

    // Errors come first, so that the rest shows a renderer that still works.
    test_errors();
    test_versions();
    test_drawing();
    test_embedding();
    test_line_art();
    test_masks();

    OK(ash_outline_remove_target(renderer, target));
    ash_outline_list_destroy(list);
    ash_outline_destroy(renderer);
    gpu_free_image(&gpu, picture);
    gpu_close(&gpu);
    printf("%d checks, %d failed\n", checks, failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
