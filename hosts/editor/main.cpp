// A level editor's viewport, without a window: a plant is hovered, and a robot behind a wall is selected.
#include <png.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "outlines.hpp"

// Enough jitters for the upscaler to settle.
constexpr uint64_t FRAMES = 8;

static void draw(const char *path, const Highlights &highlights, VkFormat id_format, uint64_t frames) {
    Gpu gpu;
    Outlines outlines(gpu, id_format);
    Engine engine(gpu, id_format, outlines.memory_needs());
    Image *shown = nullptr;
    for (uint64_t number = 0; number < frames; number++) {
        const Frame &upscaled = engine.draw(number);
        outlines.record(gpu.commands, upscaled, highlights);
        shown = &engine.tone_map();
        gpu.flush();
    }

    png_image png{.version = PNG_IMAGE_VERSION, .width = SIZE.width, .height = SIZE.height, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, gpu.read(*shown).data(), 0, nullptr))
        throw std::runtime_error(std::string(path) + ": " + png.message);
}

int main(int count, char **arguments) try {
    const std::string flag = count == 3 ? arguments[2] : "";
    if (count != 2 && flag != "--no-lines" && flag != "--keys" && flag != "--next-jitter") {
        std::fputs("usage: editor OUTPUT.png [--no-lines | --keys | --next-jitter]\n", stderr);
        return 2;
    }
    const Highlights highlights{.hovered = ids_under("props/plant/"), .selected = ids_under("props/robot/")};
    draw(arguments[1], flag == "--no-lines" ? Highlights{} : highlights, flag == "--keys" ? KEYS : IDS,
         FRAMES + (flag == "--next-jitter"));
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
