// Programs built against an older or a newer header.

#include <string.h>

#include "harness.h"

// As if the header had ended these structs early. What follows them is not the library's to touch or read.
static void older_structs(void) {
    enum { STYLE = offsetof(AshOutlineStyle, unit), PART = offsetof(AshOutlinePart, region) };
    AshOutlineStyle style;
    memset(&style, 0xff, sizeof style);
    ash_outline_style_init(&style, STYLE);
    EXPECT(style.struct_size == STYLE && style.width == 4 && style.unit == UINT32_MAX);
    style.color = ash_outline_hex(RED);
    uint32_t character = add_character(&style);

    uint64_t packed[2 * sizeof(AshOutlinePart) / sizeof(uint64_t)];
    memset(packed, 0xff, sizeof packed);
    for (int index = 0; index < 2; index++) {
        AshOutlinePart part = square(character, 10 + 30 * index, 20, 14);
        part.struct_size = PART;
        memcpy((char *)packed + index * PART, &part, PART);
    }
    OK(ash_outline_list_add_parts(list, (const AshOutlinePart *)packed, 2));

    AshOutlineView view = begin();
    view.struct_size = offsetof(AshOutlineView, key_color);
    memset(&view.key_color, 0xff, sizeof view.key_color);
    view.scale = -1;
    OK(ash_outline_record(renderer, gpu.commands, &view, list));
    end();
    for (int left = 10; left <= 40; left += 30) {
        PIXEL(left + 7, 27, WHITE);
        PIXEL(left - 3, 27, RED);
        PIXEL(left - 6, 27, GROUND);
    }

    AshOutlineMemory memory = {0, 0, 7, 7, 7};
    OK(ash_outline_memory(renderer, &memory, offsetof(AshOutlineMemory, attachments)));
    EXPECT(memory.frames > 0 && memory.attachments == 7);
    struct {
        uint64_t frame;
        uint32_t view, pass;
    } timings[3] = {{0, 0, 0}, {0, 0, 0}, {7, 7, 7}};
    uint32_t count;
    OK(ash_outline_timings(renderer, (AshOutlinePassTiming *)timings, sizeof *timings, 2, &count));
    EXPECT(count > 2 && timings[1].frame == frame && timings[1].pass != timings[0].pass &&
           timings[2].frame == 7);
}

static void newer_structs(void) {
    struct {
        AshOutlineLight light;
        uint32_t later_field;
    } newer;
    memset(&newer, 0xff, sizeof newer);
    ash_outline_light_init(&newer.light, sizeof newer);
    OK(ash_outline_list_add_light(list, &newer.light));
    newer.later_field = 1;
    FAILS(ash_outline_list_add_light(list, &newer.light), UNSUPPORTED, "does not have");
    OK(ash_outline_list_clear(list));
}

static void structs_without_init(void) {
    for (int byte = 0; byte <= 0xcc; byte += 0xcc) {
        AshOutlineLight light;
        memset(&light, byte, sizeof light);
        FAILS(ash_outline_list_add_light(list, &light), INVALID, "init function");
    }
}

static void pass_numbers(void) {
    EXPECT(strcmp(ash_outline_pass_name(4), "stencil-mark") == 0);
    EXPECT(strcmp(ash_outline_pass_name(13), "distance-composite") == 0);
    EXPECT(strcmp(ash_outline_pass_name(23), "key-color") == 0);
}

#if ASH_OUTLINE_VERSION < 1000 || ASH_OUTLINE_VERSION / 1000 % 1000 != ASH_OUTLINE_VERSION_MINOR
#error "the preprocessor cannot read the version"
#endif

void test_versions(void) {
    EXPECT(ash_outline_version() == ASH_OUTLINE_VERSION);
    older_structs();
    newer_structs();
    structs_without_init();
    pass_numbers();
}
