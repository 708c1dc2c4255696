//! Widths in texels on models.

use crate::{builder::Gltf, reference::*, studio::*};

const IN_TEXELS: &str = "outline = { width = 4, unit = \"texel\", color = \"#ff0000\" }\n";

fn line_pixels(studio: &Studio, tables: &str) -> usize {
    let picture = studio.render(tables);
    pixels().filter(|&pixel| color(&picture, pixel) == LINE).count()
}

#[test]
fn a_textured_model_has_a_line_of_so_many_texels() {
    let studio = Studio::new();
    let side = 64.0 * 2.0 * 10.0 * (FOV.to_radians() / 2.0).tan() / SIZE.y as f32;
    let transform = placed([side; 3], [0.0; 3], [0.0; 3]);
    // Its 32 texels span 64 pixels.
    let sheet =
        single(Gltf::square, transform, |gltf| decal(gltf.texture([32; 2], |_, _| art_texel(1.0)), "OPAQUE"));
    let tables = studio.character("sheet", &sheet) + IN_TEXELS;
    let shape = studio.silhouette(&[Sheet::square(transform)]);
    assert_shows(&studio.render(&tables), "texels", &[LINE], |pixel| {
        shape.outlined(Method::Distance, 8.0, pixel)
    });
    assert_eq!(studio.scene(&tables).warnings(), [""; 0]);
}

#[test]
fn a_model_with_no_texels_has_a_line_and_a_warning_that_suggests_world_units() {
    let studio = Studio::new();
    let cube = painted(Gltf::cube, placed([2.0; 3], [0.3, 0.5, 0.0], [0.0; 3]), ART);
    let tables = studio.character("cube", &cube) + IN_TEXELS;
    assert!(line_pixels(&studio, &tables) > 200);
    let warnings = studio.scene(&tables).warnings().join("\n");
    assert!(warnings.contains("unit = \"world\""), "{warnings:?}");
}
