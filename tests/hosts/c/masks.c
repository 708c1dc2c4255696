// The masks that engines have, and the errors for a host's ordinary mistakes.

#include "harness.h"

#define DEPTH_STENCIL VK_FORMAT_D32_SFLOAT_S8_UINT

// Both squares lie at SUBJECT, and a wall covers the right one.
static const float WALL = 0.25f, SUBJECT = 0.5f, FAR = 1;

static GpuImage images[3];
static int image_count;

static VkClearValue depth_of(float depth, uint32_t stencil) { return (VkClearValue){.depthStencil = {depth, stencil}}; }

static VkClearValue value_of(float value) { return (VkClearValue){.color = {.float32 = {value}}}; }

// The squares of `two_squares`, in any format. The image lasts until `finish`.
static AshOutlineImage rendered(VkFormat format, VkSampleCountFlagBits samples, VkClearValue ground, VkClearValue left,
                                VkClearValue right) {
    const VkImageAspectFlags aspects = gpu_aspects(format);
    const int is_color = aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageUsageFlags drawn =
        is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const GpuImage image = images[image_count++] =
        gpu_image(&gpu, SIDE, SIDE, format, samples, VK_IMAGE_USAGE_SAMPLED_BIT | drawn);
    const VkAttachmentDescription attachment = {.format = format,
                                                .samples = samples,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = is_color ? 1 : 0,
                                          .pColorAttachments = &reference,
                                          .pDepthStencilAttachment = is_color ? NULL : &reference};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea = {{0, 0}, {SIDE, SIDE}},
                                   .clearValueCount = 1,
                                   .pClearValues = &ground};
    EXPECT(vkCreateRenderPass(gpu.device, &pass, NULL, &begin.renderPass) == VK_SUCCESS);
    const VkFramebufferCreateInfo framebuffer = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, begin.renderPass, 1, &image.view, SIDE, SIDE, 1};
    EXPECT(vkCreateFramebuffer(gpu.device, &framebuffer, NULL, &begin.framebuffer) == VK_SUCCESS);
    vkCmdBeginRenderPass(gpu.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    for (int side = 0; side < 2; side++) {
        const VkClearAttachment clear = {aspects, 0, side ? right : left};
        const VkClearRect square = {{{8 + 32 * side, 24}, {16, 16}}, 0, 1};
        vkCmdClearAttachments(gpu.commands, 1, &clear, 1, &square);
    }
    vkCmdEndRenderPass(gpu.commands);
    gpu_flush(&gpu);
    vkDestroyFramebuffer(gpu.device, begin.framebuffer, NULL);
    vkDestroyRenderPass(gpu.device, begin.renderPass, NULL);
    AshOutlineImage lent;
    ash_outline_image_init(&lent, sizeof lent, image.image, image.view, VK_IMAGE_LAYOUT_GENERAL);
    return lent;
}

static AshOutlineStyle styles[2];

static AshOutlineView view_of(const AshOutlineImage *depth, VkSampleCountFlagBits samples) {
    NEW(AshOutlineTargetFormat, target_format, format);
    format.color = VK_FORMAT_R8G8B8A8_UNORM;
    format.depth = DEPTH_STENCIL;
    format.depth_samples = samples;
    format.uses = 0;
    AshOutlineView view = begin();
    OK(ash_outline_add_target(renderer, &format, &view.target));
    styles[0] = line(4, RED), styles[1] = line(4, GREEN);
    styles[0].has_hidden_fill = styles[1].has_hidden_fill = VK_TRUE;
    styles[0].hidden_fill = styles[1].hidden_fill = ash_outline_hex(BLUE);
    view.styles = styles;
    view.style_count = 2;
    view.depth = depth;
    return view;
}

static void finish(const AshOutlineView *view, uint32_t left_line, uint32_t right_line, uint32_t right_square) {
    OK(ash_outline_record(renderer, gpu.commands, view, NULL));
    end();
    PIXEL(16, 21, left_line), PIXEL(16, 18, GROUND), PIXEL(16, 32, GROUND);
    PIXEL(48, 21, right_line), PIXEL(48, 18, GROUND), PIXEL(48, 32, right_square);
    while (image_count > 0) gpu_free_image(&gpu, images[--image_count]);
}

static AshOutlineImage walled_scene(VkSampleCountFlagBits samples) {
    return rendered(DEPTH_STENCIL, samples, depth_of(FAR, 0), depth_of(SUBJECT, 0), depth_of(WALL, 0));
}

static void the_views_own_stencil(VkSampleCountFlagBits samples) {
    const AshOutlineImage depth =
        rendered(DEPTH_STENCIL, samples, depth_of(FAR, 0x8f), depth_of(SUBJECT, 0x1f), depth_of(SUBJECT, 0xa0));
    AshOutlineView view = view_of(&depth, samples);
    view.ids = view.depth;
    view.id_format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    view.id_bits = 0x30;
    finish(&view, RED, GREEN, GROUND);
}

static void a_custom_depth(VkSampleCountFlagBits samples) {
    const AshOutlineImage depth = walled_scene(samples);
    const AshOutlineImage custom_depth =
        rendered(VK_FORMAT_D32_SFLOAT, samples, depth_of(FAR, 0), depth_of(SUBJECT, 0), depth_of(SUBJECT, 0));
    AshOutlineView view = view_of(&depth, samples);
    view.ids = &custom_depth;
    view.id_format = VK_FORMAT_D32_SFLOAT;
    view.ids_multisampled = VK_TRUE;
    finish(&view, RED, RED, BLUE);
}

static void a_custom_depth_with_a_stencil(VkSampleCountFlagBits samples) {
    const AshOutlineImage depth = walled_scene(samples);
    const AshOutlineImage custom_depth =
        rendered(DEPTH_STENCIL, samples, depth_of(FAR, 0), depth_of(SUBJECT, 0), depth_of(SUBJECT, 7));
    AshOutlineView view = view_of(&depth, samples);
    view.ids = view.id_depth = &custom_depth;
    view.id_format = view.id_depth_format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    view.ids_multisampled = VK_TRUE;
    // The background has 0 too, and no depth.
    view.entities = (const AshOutlineEntity[]){{0, 1}, {7, 0}};
    view.entity_count = 2;
    finish(&view, GREEN, RED, BLUE);
}

static void a_mask_of_floats(VkFormat format, float left, float right, uint32_t style_count, uint32_t right_line) {
    const AshOutlineImage depth =
        rendered(DEPTH_STENCIL, VK_SAMPLE_COUNT_1_BIT, depth_of(FAR, 0), depth_of(SUBJECT, 0), depth_of(SUBJECT, 0));
    const AshOutlineImage mask = rendered(format, VK_SAMPLE_COUNT_1_BIT, value_of(0), value_of(left), value_of(right));
    AshOutlineView view = view_of(&depth, VK_SAMPLE_COUNT_1_BIT);
    view.ids = &mask;
    view.id_format = format;
    view.style_count = style_count;
    finish(&view, RED, right_line, GROUND);
}

static void never_called(void *user_data, VkCommandBuffer commands, const float *clip_transform,
                         const AshOutlineMask *mask) {
    EXPECT(!user_data && !commands && !clip_transform && !mask);
}

static void mistakes_with_silhouettes(void) {
    static const float CAMERA[16] = {0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0.5f, 1};
    const AshOutlineStyle style = line(4, RED);
    AshOutlinePart part = square(add_character(&style), 0, 0, 1);
    part.geometry = ASH_OUTLINE_GEOMETRY_HOST_SURFACE;
    part.bounds_max[0] = part.bounds_max[1] = part.bounds_max[2] = 1;
    add_part(part);
    AshOutlineView view = begin();
    FAILS(ash_outline_prepare(renderer, &view, list), INVALID, "HostBefore");
    view.art = ASH_OUTLINE_ART_HOST_BEFORE;
    FAILS(ash_outline_prepare(renderer, &view, list), INVALID, "view_projection");
    view.view_projection = CAMERA;
    FAILS(ash_outline_prepare(renderer, &view, list), INVALID, "draw_silhouettes");
    view.draw_silhouettes = never_called;
    part.bounds_max[0] = part.bounds_max[1] = part.bounds_max[2] = 0;
    add_part(part);
    FAILS(ash_outline_prepare(renderer, &view, list), INVALID, "empty bounds");
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
}

void test_masks(void) {
    for (VkSampleCountFlagBits samples = 1; samples <= 4; samples *= 4) {
        the_views_own_stencil(samples);
        a_custom_depth(samples);
        a_custom_depth_with_a_stencil(samples);
    }
    a_mask_of_floats(VK_FORMAT_R8_UNORM, 1, 0.5f, 1, RED);
    a_mask_of_floats(VK_FORMAT_R8_UNORM, 1 / 255.0f, 2 / 255.0f, 2, GREEN);
    mistakes_with_silhouettes();
}
