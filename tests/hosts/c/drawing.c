// Each field of the draw list reaches the picture.

#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

// A square from 24 to 40 with this line.
static void draw_style(AshOutlineStyle style) {
    add_part(square(add_character(&style), 24, 24, 16));
    draw();
}

static void styles(void) {
    AshOutlineStyle style = line(6, RED);
    draw_style(style);
    PIXEL(17, 32, GROUND), PIXEL(19, 32, RED), PIXEL(25, 32, WHITE), PIXEL(18, 18, GROUND);
    style.corners = ASH_OUTLINE_CORNERS_SQUARE;
    draw_style(style);
    PIXEL(19, 19, RED);

    style = line(4, RED), style.gap = 4;
    draw_style(style);
    PIXEL(17, 32, RED), PIXEL(22, 32, GROUND);
    style = line(4, RED), style.side = ASH_OUTLINE_SIDE_INSIDE;
    draw_style(style);
    PIXEL(22, 32, GROUND), PIXEL(25, 32, RED);
    style = line(2, RED), style.offset[0] = 10;
    draw_style(style);
    PIXEL(22, 32, GROUND), PIXEL(46, 32, RED);
    style = line(4, GREEN), style.method = ASH_OUTLINE_METHOD_STENCIL;
    draw_style(style);
    PIXEL(18, 32, GROUND), PIXEL(21, 32, GREEN);

    style = line(4, RED), style.fill = VK_TRUE, style.cutoff = 0.1f;
    AshOutlinePart faint = square(add_character(&style), 24, 24, 16);
    faint.tint.a = 0.2f;
    add_part(faint);
    draw();
    PIXEL(32, 32, 0xff3333);
}

// The same square, with a blue wall in front of its left side.
static void draw_behind_wall(AshOutlineStyle style, float wall_z) {
    AshOutlinePart wall = square(add_character(NULL), 0, 10, 30);
    wall.tint = ash_outline_hex(BLUE);
    wall.blend = ASH_OUTLINE_BLEND_OPAQUE;
    wall.transform[14] = wall_z;
    add_part(wall);
    draw_style(style);
}

static void occlusion(void) {
    AshOutlineStyle style = line(4, RED);
    draw_behind_wall(style, -10);
    PIXEL(22, 32, BLUE), PIXEL(42, 32, RED);
    style.has_hidden_color = VK_TRUE, style.hidden_color = ash_outline_hex(GREEN);
    draw_behind_wall(style, -10);
    PIXEL(22, 32, GREEN);
    style = line(4, RED), style.occlusion = ASH_OUTLINE_OCCLUSION_NONE;
    draw_behind_wall(style, -10);
    PIXEL(22, 32, RED);
    style = line(4, RED), style.has_z_bias = VK_TRUE, style.z_bias = 20;
    draw_behind_wall(style, 10);
    PIXEL(22, 32, BLUE), PIXEL(26, 32, WHITE), PIXEL(42, 32, RED);
}

static void hidden_fill(void) {
    AshOutlineStyle style = line(4, RED);
    style.has_hidden_fill = VK_TRUE, style.hidden_fill = ash_outline_hex(GREEN);
    for (VkBool32 blocks = VK_FALSE; blocks <= VK_TRUE; blocks++) {
        NEW(AshOutlineCharacter, character, scenery);
        scenery.blocks_xray = blocks;
        AshOutlinePart wall = square(0, 0, 10, 30);
        OK(ash_outline_list_add_character(list, &scenery, &wall.character));
        wall.tint = ash_outline_hex(BLUE), wall.blend = ASH_OUTLINE_BLEND_OPAQUE, wall.transform[14] = -10;
        add_part(wall);
        draw_style(style);
        PIXEL(22, 32, BLUE), PIXEL(27, 32, blocks ? BLUE : GREEN), PIXEL(34, 32, WHITE);
    }
}

static void width_limits(void) {
    AshOutlineStyle style = line(500, RED);
    style.unit = ASH_OUTLINE_UNIT_WORLD, style.has_max_width = VK_TRUE, style.max_width = 3;
    draw_style(style);
    PIXEL(20, 32, GROUND), PIXEL(21, 32, RED);
    style = line(1, RED), style.min_width = 6;
    draw_style(style);
    PIXEL(17, 32, GROUND), PIXEL(18, 32, RED);
}

static void stack_without_art(void) {
    AshOutlineStyle front = line(3, RED), behind = line(6, GREEN);
    NEW(AshOutlineCharacter, character, character);
    character.style = &front, character.art = VK_FALSE;
    uint32_t index;
    OK(ash_outline_list_add_character(list, &character, &index));
    OK(ash_outline_list_add_outline(list, index, &behind));
    FAILS(ash_outline_list_add_outline(list, index, NULL), NULL, "style");
    add_part(square(index, 24, 24, 16));
    draw();
    PIXEL(17, 32, GROUND), PIXEL(19, 32, GREEN), PIXEL(22, 32, RED), PIXEL(24, 32, GROUND);

    add_part(square(add_character(&front), 24, 24, 16));
    for (int lines = 2; lines <= 5; lines++) OK(ash_outline_list_add_outline(list, 0, &behind));
    AshOutlineView view = begin();
    FAILS(ash_outline_record(renderer, gpu.commands, &view, list), LIMIT, "the limit is 4");
    OK(ash_outline_list_clear(list));
}

// A square that leans from z = -8 to 8, through a backdrop at 4.
static void layers(void) {
    for (VkBool32 has_layer = VK_FALSE; has_layer <= VK_TRUE; has_layer++) {
        AshOutlinePart backdrop = square(add_character(NULL), 0, 0, SIDE), leaning = square(0, 24, 24, 16);
        NEW(AshOutlineCharacter, character, character);
        character.has_layer = has_layer;
        OK(ash_outline_list_add_character(list, &character, &leaning.character));
        backdrop.tint = ash_outline_hex(BLUE), backdrop.transform[14] = 4;
        leaning.transform[2] = 16, leaning.transform[14] = -8;
        backdrop.blend = leaning.blend = ASH_OUTLINE_BLEND_OPAQUE;
        add_part(backdrop), add_part(leaning);
        draw();
        PIXEL(26, 32, WHITE), PIXEL(38, 32, has_layer ? WHITE : BLUE);
    }
}

static void groups(void) {
    AshOutlineStyle style = line(4, RED);
    NEW(AshOutlineCharacter, character, character);
    character.style = &style;
    character.group = 9;
    for (int x = 16; x <= 28; x += 12) {
        uint32_t index;
        OK(ash_outline_list_add_character(list, &character, &index));
        add_part(square(index, x, 24, 16));
    }
    draw();
    PIXEL(14, 32, RED), PIXEL(26, 32, WHITE), PIXEL(46, 32, RED);
}

static void textures(void) {
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255};
    NEW(AshOutlineTextureData, texture_data, data);
    data.width = 2, data.height = 1, data.rgba = texels;
    AshOutlineTexture texture;
    OK(ash_outline_add_texture(renderer, &data, &texture));
    AshOutlinePart part = square(0, 0, 0, 16);
    part.texture = texture;
    part.filter = ASH_OUTLINE_FILTER_NEAREST;
    add_character(NULL), add_part(part);

    // A cancelled view leaves the upload to the next one.
    AshOutlineView view = begin();
    OK(ash_outline_prepare(renderer, &view, list));
    OK(ash_outline_cancel(renderer));
    draw();
    PIXEL(15, 8, RED), PIXEL(16, 8, GREEN);

    data.rgba = texels + 4;
    OK(ash_outline_replace_texture(renderer, texture, &data));
    part.region[0] = part.region[2] = part.region[3] = 1;
    add_character(NULL), add_part(part);
    draw();
    PIXEL(8, 8, BLUE), PIXEL(24, 8, GROUND);
    OK(ash_outline_remove_texture(renderer, texture));
    FAILS(ash_outline_replace_texture(renderer, texture, &data), UNKNOWN_ID, "texture");
}

static void meshes(void) {
    const AshOutlineColor green = ash_outline_hex(GREEN);
    const struct {
        float position[2];
        AshOutlineColor color;
        uint16_t joints[4];
        float weights[4];
    } corners[] = {{{0, 0}, green, {1}, {1}},
                   {{16, 0}, green, {1}, {1}},
                   {{0, 16}, green, {1}, {1}},
                   {{16, 16}, green, {1}, {1}}};
    const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
    NEW(AshOutlineMeshData, mesh_data, data);
    data.vertex_count = 4;
    data.positions = corners[0].position, data.position_components = 2;
    data.colors = &corners[0].color;
    data.position_stride = data.color_stride = data.joint_stride = data.weight_stride = sizeof *corners;
    data.indices = indices, data.index_count = 6, data.index_type = VK_INDEX_TYPE_UINT16;

    AshOutlineStyle style = line(4, RED);
    AshOutlinePart posed = square(add_character(&style), 8, 8, 1);
    posed.geometry = ASH_OUTLINE_GEOMETRY_POSED;
    OK(ash_outline_list_add_posed(list, &data, &posed.posed));
    add_part(posed);

    AshOutlinePart skinned = square(add_character(&style), 0, 0, 1);
    skinned.geometry = ASH_OUTLINE_GEOMETRY_MESH;
    data.index_count = 3;
    OK(ash_outline_add_mesh(renderer, &data, &skinned.mesh));
    data.index_count = 6, data.joints = corners[0].joints, data.weights = corners[0].weights;
    OK(ash_outline_replace_mesh(renderer, skinned.mesh, &data));
    const float joints[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                 {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 40, 36, 0, 1}};
    OK(ash_outline_list_add_skin(list, joints[0], 2, &skinned.skin));
    add_part(skinned);
    draw();
    PIXEL(22, 22, GREEN), PIXEL(26, 16, RED), PIXEL(54, 50, GREEN), PIXEL(38, 44, RED);
    OK(ash_outline_remove_mesh(renderer, skinned.mesh));
}

static void lights_clips_and_blends(void) {
    uint32_t scenery = add_character(NULL);
    NEW(AshOutlineLight, light, light);
    light.color = ash_outline_linear(0, 1, 0, 1);
    OK(ash_outline_list_add_light(list, &light));
    AshOutlinePart lit = square(scenery, 0, 0, 16), added = square(scenery, 20, 0, 16);
    lit.shading = ASH_OUTLINE_SHADING_LIT;
    added.blend = ASH_OUTLINE_BLEND_ADDITIVE, added.tint = ash_outline_hex(0x102030);
    AshOutlinePart window = square(scenery, 8, 40, 8), clipped = square(scenery, 0, 32, 32);
    OK(ash_outline_list_add_clip(list, &window, &clipped.clip));
    add_part(lit), add_part(added), add_part(clipped);
    draw();
    PIXEL(8, 8, GREEN), PIXEL(28, 8, GROUND + 0x102030), PIXEL(12, 44, WHITE), PIXEL(24, 44, GROUND);
}

static void cameras(void) {
    const float y_up[16] = {2.0f / 32, 0, 0, 0, 0, 2.0f / 32, 0, 0, 0, 0, 0.001f, 0, -1, -1, 0.5f, 1};
    const VkRect2D corner = {{32, 32}, {32, 32}};
    AshOutlineStyle style = line(2, RED);
    AshOutlineView view = begin();
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    AshOutlineImage kept = *view.color;
    kept.entry_layout = kept.exit_layout;
    view.color = &kept, view.viewport = &corner, view.view_projection = y_up, view.y_up = VK_TRUE,
    view.scale = 2;
    add_part(square(add_character(&style), 0, 0, 8));
    OK(ash_outline_record(renderer, gpu.commands, &view, list));
    end();
    PIXEL(36, 60, WHITE), PIXEL(42, 60, RED), PIXEL(30, 60, GROUND), PIXEL(36, 36, GROUND);
}

// Runs glslc in the current folder.
static const uint32_t *compile(void *user_data, const char *name, VkShaderStageFlagBits stage,
                               const char *glsl, size_t *out_word_count) {
    static uint32_t words[1 << 18];
    EXPECT(user_data == &gpu && name[0] && stage == VK_SHADER_STAGE_FRAGMENT_BIT);
    FILE *file = fopen("line.frag", "w");
    if (!file || fputs(glsl, file) < 0 || fclose(file)) return NULL;
    if (system("glslc --target-env=vulkan1.1 line.frag -o line.spv") || !(file = fopen("line.spv", "rb")))
        return NULL;
    *out_word_count = fread(words, sizeof *words, sizeof words / sizeof *words, file);
    return fclose(file) ? NULL : words;
}

static void line_functions(void) {
    const char *green = "vec4 lineColor(LinePoint point) { return vec4(0, point.effect == 7u, 0, 1); }";
    AshOutlineStyle style = line(4, RED);
    style.effect = 7;
    FAILS(ash_outline_set_line_function(renderer, green, NULL, NULL), NULL, "compile");
    OK(ash_outline_set_line_function(renderer, green, compile, &gpu));
    FAILS(ash_outline_set_line_function(renderer, "vec4 lineColour;", compile, &gpu), SHADER,
          "compiler failed");
    draw_style(style);
    PIXEL(22, 32, GREEN);
    OK(ash_outline_set_line_function(renderer, NULL, NULL, NULL));
    draw_style(style);
    PIXEL(22, 32, RED);
}

void test_drawing(void) {
    styles();
    occlusion();
    hidden_fill();
    width_limits();
    stack_without_art();
    layers();
    groups();
    textures();
    meshes();
    lights_clips_and_blends();
    cameras();
    line_functions();
}
