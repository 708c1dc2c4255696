// What the C interface's tests share: one renderer, one small picture, and checks that name their line.
#ifndef HARNESS_H
#define HARNESS_H

#include <ash_outline.h>

#include "gpu.h"

enum { SIDE = 64, GROUND = 0x204060, WHITE = 0xffffff, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

extern Gpu gpu;
extern AshOutlineDevice device;
extern AshOutlineRenderer *renderer;
extern AshOutlineList *list;
extern AshOutlineTarget target;
extern GpuImage picture;
// The newest frame that has begun.
extern uint64_t frame;

#define NEW(type, name, variable) \
    type variable;                \
    ash_outline_##name##_init(&variable, sizeof variable)
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) GIVES(call, ASH_OUTLINE_RESULT_OK, "")
#define GIVES(call, result, words) expect_result(call, result, words, __FILE__, __LINE__)
#define FAILS(call, code, words) GIVES(call, ASH_OUTLINE_RESULT_##code, words)
#define PIXEL(x, y, rgb) expect_pixel(x, y, rgb, __FILE__, __LINE__)

void expect(int holds, const char *what, const char *file, int line);
void expect_result(AshOutlineResult got, AshOutlineResult wanted, const char *words, const char *file,
                   int line);
void expect_pixel(int x, int y, uint32_t rgb, const char *file, int line);

// Begins a frame, and returns a view that clears the picture to GROUND.
AshOutlineView begin(void);
// Finishes the frame, keeps its pixels for PIXEL, and empties the list.
void end(void);
// A whole frame of the list.
void draw(void);

AshOutlineStyle line(float width, uint32_t rgb);
uint32_t add_character(const AshOutlineStyle *style);
// A white square.
AshOutlinePart square(uint32_t character, float x, float y, float side);
void add_part(AshOutlinePart part);
// A sampled image, left in the general layout, of four-byte texels: `left` and `right` fill two squares, from
// 8 to 24 and from 40 to 56 across, and from 24 to 40 down.
GpuImage two_squares(VkFormat format, uint32_t ground, uint32_t left, uint32_t right);

void test_drawing(void);
void test_embedding(void);
void test_errors(void);
void test_line_art(void);
void test_masks(void);
void test_versions(void);

#endif
