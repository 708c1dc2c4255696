// Borders, styles, materials and colour from the art, for parts and for ids.

#include "harness.h"

static AshOutlineStyle bordered(AshOutlineBorders borders) {
    AshOutlineStyle style = line(3, RED);
    style.borders = borders;
    style.has_inner_width = style.has_inner_color = VK_TRUE;
    style.inner_width = 4;
    style.inner_color = ash_outline_hex(BLUE);
    return style;
}

static void parts_with_materials_and_styles(void) {
    const AshOutlineStyle style = bordered(ASH_OUTLINE_BORDERS_MATERIAL);
    const uint32_t character = add_character(&style);
    AshOutlinePart parts[] = {square(character, 8, 24, 16), square(character, 24, 24, 16), square(character, 40, 24, 16)};
    NEW(AshOutlineMaterial, material, material);
    OK(ash_outline_list_add_material(list, &material, &parts[0].material));
    NEW(AshOutlinePieceStyle, piece_style, own);
    own.has_width = own.has_color = VK_TRUE;
    own.width = 8;
    own.color = ash_outline_hex(GREEN);
    OK(ash_outline_list_add_style(list, &own, &parts[2].style));
    for (int index = 0; index < 3; index++) add_part(parts[index]);
    draw();
    PIXEL(14, 22, RED), PIXEL(14, 18, GROUND), PIXEL(50, 18, GREEN);
    PIXEL(23, 32, BLUE), PIXEL(24, 32, BLUE), PIXEL(40, 32, WHITE);

    own.width = -1;
    FAILS(ash_outline_list_add_style(list, &own, &parts[2].style), INVALID, "width");
}

static void ids_as_pieces(void) {
    GpuImage image = two_squares(VK_FORMAT_R32_UINT, 0, 70, 90);
    GpuImage albedo = two_squares(VK_FORMAT_R8G8B8A8_UNORM, 0, 0xff00ff00, 0xffff0000);
    AshOutlineImage ids, colors;
    ash_outline_image_init(&ids, sizeof ids, image.image, image.view, VK_IMAGE_LAYOUT_GENERAL);
    ash_outline_image_init(&colors, sizeof colors, albedo.image, albedo.view, VK_IMAGE_LAYOUT_GENERAL);
    AshOutlineStyle style = line(3, WHITE);
    style.art_color = 1;
    NEW(AshOutlinePieceStyle, piece_style, piece);
    piece.id = 90;
    piece.has_width = VK_TRUE;
    piece.width = 7;

    AshOutlineView view = begin();
    view.ids = &ids;
    view.id_format = VK_FORMAT_R32_UINT;
    view.styles = &style;
    view.style_count = 1;
    view.has_entities = VK_TRUE;
    view.entities = (const AshOutlineEntity[]){{70, 0}, {90, 0}};
    view.entity_count = 2;
    view.pieces = &piece;
    view.piece_count = 1;
    view.id_colors = &colors;
    view.id_color_format = VK_FORMAT_R8G8B8A8_UNORM;
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(16, 22, GREEN), PIXEL(16, 19, GROUND), PIXEL(48, 19, BLUE);
    gpu_free_image(&gpu, image);
    gpu_free_image(&gpu, albedo);
}

static void creases_from_normals(void) {
    const uint32_t FACING = 0x00ff8080, TURNED = 0x008080ff;
    GpuImage image = two_squares(VK_FORMAT_R32_UINT, 1, 1, 1);
    GpuImage directions = two_squares(VK_FORMAT_R8G8B8A8_UNORM, FACING, TURNED, FACING);
    // 0.5, as a float.
    GpuImage level = two_squares(VK_FORMAT_D32_SFLOAT, 0x3f000000, 0x3f000000, 0x3f000000);
    AshOutlineImage ids, normals, depth;
    ash_outline_image_init(&depth, sizeof depth, level.image, level.view, VK_IMAGE_LAYOUT_GENERAL);
    ash_outline_image_init(&ids, sizeof ids, image.image, image.view, VK_IMAGE_LAYOUT_GENERAL);
    ash_outline_image_init(&normals, sizeof normals, directions.image, directions.view, VK_IMAGE_LAYOUT_GENERAL);
    AshOutlineStyle style = bordered(ASH_OUTLINE_BORDERS_NONE);
    style.crease = 35;

    AshOutlineView view = begin();
    view.ids = &ids;
    view.id_format = VK_FORMAT_R32_UINT;
    view.styles = &style;
    view.style_count = 1;
    NEW(AshOutlineTargetFormat, target_format, format);
    format.color = VK_FORMAT_R8G8B8A8_UNORM, format.depth = VK_FORMAT_D32_SFLOAT, format.uses = 0;
    OK(ash_outline_add_target(renderer, &format, &view.target));
    view.view_projection = (const float[]){0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0.5f, 1};
    view.depth = &depth;
    view.id_normals = &normals;
    view.id_normal_format = VK_FORMAT_R8G8B8A8_UNORM;
    OK(ash_outline_record(renderer, gpu.commands, &view, NULL));
    end();
    PIXEL(16, 20, GROUND), PIXEL(16, 23, BLUE), PIXEL(16, 24, BLUE), PIXEL(16, 27, GROUND), PIXEL(48, 24, GROUND);
    gpu_free_image(&gpu, image);
    OK(ash_outline_remove_target(renderer, view.target));
    gpu_free_image(&gpu, directions);
    gpu_free_image(&gpu, level);
}

static void colour_from_a_lent_texture(void) {
    GpuImage image = two_squares(VK_FORMAT_R8G8B8A8_SRGB, 0, 0xff00ff00, 0xffff0000);
    NEW(AshOutlineLentTexture, lent_texture, texture);
    texture.view = image.view, texture.layout = VK_IMAGE_LAYOUT_GENERAL;
    texture.width = texture.height = SIDE;
    AshOutlineStyle style = line(4, WHITE);
    style.art_color = 1;
    AshOutlinePart part = square(add_character(&style), 0, 0, 1);
    OK(ash_outline_lend_texture(renderer, &texture, &part.texture));
    add_part(part);
    draw();
    PIXEL(16, 21, GREEN), PIXEL(48, 21, BLUE), PIXEL(16, 18, GROUND);
    OK(ash_outline_remove_texture(renderer, part.texture));
    gpu_free_image(&gpu, image);
}

void test_line_art(void) {
    parts_with_materials_and_styles();
    ids_as_pieces();
    creases_from_normals();
    colour_from_a_lent_texture();
}
