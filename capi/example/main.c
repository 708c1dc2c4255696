// A C99 program in which ash-outline draws everything: penguins on the ice, all made of one disc.
//
//     penguins OUT.png [--no-lines]

#include <ash_outline.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { WIDTH = 640, HEIGHT = 400, DISC_SIDE = 512, DISC_RADIUS = 200 };

static void check(AshOutlineResult result) {
    if (result != ASH_OUTLINE_RESULT_OK) {
        fprintf(stderr, "ash-outline: %s\n", ash_outline_error_message());
        exit(EXIT_FAILURE);
    }
}

static AshOutlineTexture add_disc(AshOutlineRenderer *renderer) {
    static uint8_t texels[DISC_SIDE][DISC_SIDE][4];
    const float middle = DISC_SIDE / 2;
    memset(texels, 255, sizeof texels);
    for (int y = 0; y < DISC_SIDE; y++) {
        for (int x = 0; x < DISC_SIDE; x++) {
            float inside = DISC_RADIUS - hypotf(x + 0.5f - middle, y + 0.5f - middle);
            texels[y][x][3] = (uint8_t)(255 * fminf(fmaxf(inside, 0), 1));
        }
    }
    AshOutlineTextureData data;
    ash_outline_texture_data_init(&data, sizeof data);
    data.width = data.height = DISC_SIDE;
    data.rgba = &texels[0][0][0];
    AshOutlineTexture disc;
    check(ash_outline_add_texture(renderer, &data, &disc));
    return disc;
}

// Adds ovals to one character after another.
typedef struct Brush {
    AshOutlineList *list;
    AshOutlineTexture disc;
    int has_lines;
    uint32_t character;
    float x, y, z, scale;
} Brush;

// Each character is in front of the ones before it. Without a style it is scenery.
static void start_character(Brush *brush, const AshOutlineStyle *style, float x, float y, float scale) {
    AshOutlineCharacter character;
    ash_outline_character_init(&character, sizeof character);
    character.style = brush->has_lines ? style : NULL;
    check(ash_outline_list_add_character(brush->list, &character, &brush->character));
    brush->x = x;
    brush->y = y;
    brush->z -= 10;
    brush->scale = scale;
}

static void oval(const Brush *brush, float x, float y, float across, float down, float angle, uint32_t rgb) {
    AshOutlinePart part;
    ash_outline_part_init(&part, sizeof part);
    part.character = brush->character;
    part.texture = brush->disc;
    part.tint = ash_outline_hex(rgb);
    // A sprite runs from its origin to its size in texels.
    const float middle = DISC_SIDE / 2, scale = brush->scale / DISC_RADIUS;
    float *matrix = part.transform;
    matrix[0] = scale * across * cosf(angle);
    matrix[1] = scale * across * sinf(angle);
    matrix[4] = scale * down * -sinf(angle);
    matrix[5] = scale * down * cosf(angle);
    matrix[12] = brush->x + brush->scale * x - middle * (matrix[0] + matrix[4]);
    matrix[13] = brush->y + brush->scale * y - middle * (matrix[1] + matrix[5]);
    matrix[14] = brush->z;
    check(ash_outline_list_add_parts(brush->list, &part, 1));
}

static void penguin(const Brush *brush, uint32_t coat, float wave) {
    oval(brush, -58, -78, 14, 42, 0.55f, coat);
    oval(brush, 58 + 6 * wave, -78 - 42 * wave, 14, 42, -0.55f + 1.3f * wave, coat);
    oval(brush, 0, -68, 56, 68, 0, coat);
    oval(brush, 0, -132, 42, 40, 0, coat);
    oval(brush, 0, -60, 41, 54, 0, 0xf4f7fb);
    for (int side = -1; side <= 1; side += 2) {
        oval(brush, 26.0f * side, -2, 20, 9, 0.15f * side, 0xffa43c);
        oval(brush, 15.0f * side, -128, 20, 25, 0, 0xf4f7fb);
        oval(brush, 15.0f * side, -133, 4.5f, 6.5f, 0, 0x232a44);
        oval(brush, 25.0f * side, -120, 6, 4, 0, 0xffb3b8);
    }
    oval(brush, 0, -121, 9, 6, 0, 0xffa43c);
}

static void fill_list(Brush *brush) {
    start_character(brush, NULL, 0, 0, 1);
    for (int star = 1; star < 40; star++) {
        float radius = 1.0f + star % 3 * 0.6f;
        oval(brush, star * star * 37 % WIDTH, star * 83 % 230, radius, radius, 0, 0xcfdcff);
    }
    oval(brush, 130, 350, 300, 105, 0, 0x7d9cd0);
    oval(brush, 560, 350, 280, 85, 0, 0x93b2e0);
    oval(brush, 320, 440, 520, 135, 0, 0xb9d4f2);

    AshOutlineStyle glow;
    ash_outline_style_init(&glow, sizeof glow);
    glow.width = 40;
    glow.softness = 1;
    glow.color = ash_outline_hex(0xfff0b8);
    glow.color.a = 0.6f;
    start_character(brush, &glow, 545, 75, 1);
    oval(brush, 0, 0, 32, 32, 0, 0xfff4cf);
    oval(brush, -10, -8, 7, 7, 0, 0xf0dfa8);
    oval(brush, 11, 10, 5, 5, 0, 0xf0dfa8);

    AshOutlineStyle line;
    ash_outline_style_init(&line, sizeof line);
    line.width = 7;
    start_character(brush, &line, 190, 345, 1.3f);
    penguin(brush, 0x46568c, 0);

    line.color = ash_outline_hex(0xffd75e);
    start_character(brush, &line, 295, 368, 0.72f);
    penguin(brush, 0x8591b5, 0);

    line.method = ASH_OUTLINE_METHOD_STENCIL;
    line.width = 3;
    line.color = ash_outline_hex(0xff7fa5);
    start_character(brush, &line, 460, 355, 1.05f);
    penguin(brush, 0x3f6a8c, 1);
}

int main(int argc, char **argv) {
    if (argc != 2 && !(argc == 3 && strcmp(argv[2], "--no-lines") == 0)) {
        fprintf(stderr, "usage: penguins OUT.png [--no-lines]\n");
        return EXIT_FAILURE;
    }
    Gpu gpu = gpu_open();
    GpuImage picture = gpu_image(&gpu, WIDTH, HEIGHT, VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_1_BIT,
                                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);

    AshOutlineDevice device;
    ash_outline_device_init(&device, sizeof device);
    device.get_instance_proc_addr = vkGetInstanceProcAddr;
    device.instance = gpu.instance;
    device.physical_device = gpu.physical_device;
    device.device = gpu.device;
    device.queue_family = gpu.queue_family;
    AshOutlineRenderer *renderer;
    check(ash_outline_create(&device, &renderer));

    AshOutlineTargetFormat format;
    ash_outline_target_format_init(&format, sizeof format);
    format.color = VK_FORMAT_R8G8B8A8_SRGB;
    AshOutlineTarget target;
    check(ash_outline_add_target(renderer, &format, &target));

    Brush brush = {.list = ash_outline_list_create(), .disc = add_disc(renderer), .has_lines = argc == 2};
    fill_list(&brush);

    AshOutlineImage color;
    ash_outline_image_init(&color, sizeof color, picture.image, picture.view, VK_IMAGE_LAYOUT_UNDEFINED);
    color.exit_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    AshOutlineColor night = ash_outline_hex(0x1f2a56);
    AshOutlineView view;
    ash_outline_view_init(&view, sizeof view);
    view.target = target;
    view.width = WIDTH;
    view.height = HEIGHT;
    view.color = &color;
    view.clear = &night;
    check(ash_outline_begin_frame(renderer, 0, ASH_OUTLINE_NO_FRAME));
    check(ash_outline_record(renderer, gpu.commands, &view, brush.list));

    GpuBuffer pixels = gpu_read(&gpu, picture, color.exit_layout);
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    int written = png_image_write_to_file(&png, argv[1], 0, pixels.bytes, 0, NULL);
    if (!written) fprintf(stderr, "%s: %s\n", argv[1], png.message);

    ash_outline_list_destroy(brush.list);
    ash_outline_destroy(renderer);
    gpu_free_buffer(&gpu, pixels);
    gpu_free_image(&gpu, picture);
    gpu_close(&gpu);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
