//! Materials, samplers and texture coordinates.

use glam::{Vec2, Vec3};
use image::ImageFormat;
use serde_json::{Value, json};

use super::{builder::*, *};
use crate::{Blend, Filter, Shading, Vertex, Wrap};

const HALF_CLEAR: [u8; 4] = [200, 100, 50, 128];

/// A square whose material's base colour is texture 0.
fn textured(mut material: Value) -> Gltf {
    let mut gltf = Gltf::new();
    let mut square = gltf.square();
    material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.texture([1, 1], |_, _| HALF_CLEAR);
    square["material"] = gltf.push("materials", material).into();
    gltf.show(square, json!({}));
    gltf
}

fn uvs(model: &Model, primitive: usize) -> Vec<Vec3> {
    model.primitives[primitive].vertices.iter().map(|vertex| Vec2::from(vertex.uv()).extend(0.0)).collect()
}

#[test]
fn the_default_material_is_white_lit_opaque_and_one_sided() {
    let part = parts(&load(&triangle()))[0];
    let found = (part.tint, part.shading, part.blend, part.double_sided, part.texture);
    assert_eq!(found, (Color::WHITE, Shading::Shaded, Blend::Opaque, false, None));
}

#[test]
fn only_an_opaque_material_loses_its_alpha() {
    let cases = [
        (json!({ "alphaMode": "OPAQUE" }), Blend::Opaque),
        (json!({ "alphaMode": "BLEND" }), Blend::Alpha),
        (json!({ "alphaMode": "MASK" }), Blend::Masked(0.5)),
        (json!({ "alphaMode": "MASK", "alphaCutoff": 0.25 }), Blend::Masked(0.25)),
        (json!({ "alphaMode": "MASK", "alphaCutoff": 0 }), Blend::Opaque),
    ];
    for (mut material, blend) in cases {
        material["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.25, 0.5, 1, 0.5] });
        let mut gltf = textured(material);
        let colors = gltf.accessor(&[[1.0_f32, 0.0, 0.5, 0.5]; 4]);
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
        let model = load(&gltf);
        let (alpha, byte) = if blend == Blend::Opaque { (1.0, 255) } else { (0.5, 128) };
        let part = parts(&model)[0];
        assert_eq!((part.blend, part.tint), (blend, Color::linear([0.25, 0.5, 1.0, alpha])));
        assert_eq!(model.textures[0].rgba, [200, 100, 50, byte]);
        let vertex = Vertex::new(SQUARE[0], SQUARE_UVS[0]).with_color(Color::linear([1.0, 0.0, 0.5, alpha]));
        assert_eq!(model.primitives[0].vertices[0], vertex);
    }
    assert_eq!(load(&textured(json!({ "alphaMode": "MASK", "alphaCutoff": 1.1 }))).draws.len(), 0);
}

#[test]
fn an_image_is_decoded_once_for_each_alpha_mode() {
    let mut gltf = textured(json!({}));
    for mode in ["BLEND", "OPAQUE", "MASK", "BLEND", "MASK"] {
        let mut square = gltf.square();
        let material =
            json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
        square["material"] = gltf.push("materials", material).into();
        gltf.show(square, json!({}));
    }
    let found: Vec<_> =
        load(&gltf).textures.iter().map(|texture| (texture.rgba[3], texture.cutoff)).collect();
    assert_eq!(found, [(255, None), (128, None), (128, Some(0.5))]);
}

#[test]
fn unlit_double_sided_and_the_sampler_reach_the_part() {
    let mut gltf = textured(json!({ "doubleSided": true, "extensions": { "KHR_materials_unlit": {} } }));
    let model = load(&gltf);
    let part = parts(&model)[0];
    assert_eq!((part.shading, part.double_sided, model.is_lit()), (Shading::Unlit, true, false));
    assert_eq!(
        (part.wrap, part.filter, model.textures[0].mipmaps),
        ([Wrap::Repeat; 2], Filter::Linear, true)
    );

    let sampler = json!({ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729 });
    gltf.json["textures"][0]["sampler"] = gltf.push("samplers", sampler).into();
    let model = load(&gltf);
    let part = parts(&model)[0];
    let expected = ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, false);
    assert_eq!((part.wrap, part.filter, model.textures[0].mipmaps), expected);
}

#[test]
fn the_textures_set_and_transform_are_baked() {
    let mut gltf = textured(json!({}));
    let second = gltf.accessor(&[[1.0_f32, 0.0], [0.0, 1.0], [0.0, 0.0], [0.0, 0.0]]);
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = second.into();
    let mut with = |texture: Value| {
        gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        uvs(&load(&gltf), 0)
    };
    assert_near(&with(json!({ "index": 0, "texCoord": 1 }))[..2], &[Vec3::X, Vec3::Y]);
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let moved = json!({ "texCoord": 1, "offset": [10, 20], "rotation": quarter_turn, "scale": [2, 3] });
    let found = with(json!({ "index": 0, "extensions": { "KHR_texture_transform": moved } }));
    assert_near(&found[..2], &[Vec3::new(10.0, 18.0, 0.0), Vec3::new(13.0, 20.0, 0.0)]);
}

#[test]
fn a_cut_out_reads_only_its_own_texels_unless_it_tiles() {
    let confined = |mode: &str, offset: [f32; 2], scale: [f32; 2]| {
        let mut gltf = textured(json!({ "alphaMode": mode }));
        let mut texture = gltf.texture([10, 20], |_, _| HALF_CLEAR);
        texture["extensions"] = json!({ "KHR_texture_transform": { "offset": offset, "scale": scale } });
        gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        let model = load(&gltf);
        let part = parts(&model)[0];
        ((part.region, part.wrap), uvs(&model, 0)[1])
    };
    let (cell, far_corner) = confined("BLEND", [0.3, 0.1], [0.35, 0.5]);
    assert_eq!(cell, (Some([3, 2, 4, 10]), [Wrap::Clamp; 2]));
    assert_near(&[far_corner], &[Vec3::new(0.875, 1.0, 0.0)]);
    assert_eq!(confined("MASK", [0.0; 2], [3.0, 1.0]).0, (None, [Wrap::Repeat, Wrap::Clamp]));
    assert_eq!(confined("OPAQUE", [0.3, 0.1], [0.35, 0.5]).0, (None, [Wrap::Repeat; 2]));
}

#[test]
fn an_emissive_material_adds_an_unlit_part_with_its_own_coordinates() {
    let mut gltf = textured(json!({
        "emissiveFactor": [1, 0.5, 0],
        "emissiveTexture": { "index": 0, "texCoord": 1 },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 2 } },
    }));
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] =
        gltf.accessor(&[[0.0_f32, 1.0]; 4]).into();
    let model = load(&gltf);
    let glow = parts(&model)[1];
    let expected = (Blend::Additive, Shading::Unlit, Color::linear([2.0, 1.0, 0.0, 1.0]));
    assert_eq!((glow.blend, glow.shading, glow.tint), expected);
    assert_near(&uvs(&model, 1), &[Vec3::Y; 4]);
}

#[test]
fn the_glow_of_a_blended_material_takes_the_alpha_of_vertex_colours_alone() {
    let mut gltf =
        extensions::with_material(|_| json!({ "alphaMode": "BLEND", "emissiveFactor": [1, 0, 0] }));
    let plain = load(&gltf).primitives[1].vertices[0];
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = gltf.accessor(&[[0_f32; 4]; 4]).into();
    assert_eq!(load(&gltf).primitives[1].vertices[0], plain.with_color(Color::WHITE.with_alpha(0.0)));
}

#[test]
fn a_specular_glossiness_material_shows_its_diffuse_webp() {
    let diffuse = json!({ "diffuseFactor": [0, 1, 0, 1], "diffuseTexture": { "index": 1 } });
    let mut gltf = textured(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": diffuse } }));
    let view = gltf.view(&encode([1, 1], ImageFormat::WebP, |_, _| [1, 2, 3, 255]));
    let image = gltf.push("images", json!({ "bufferView": view, "mimeType": "image/webp" }));
    gltf.push("textures", json!({ "extensions": { "EXT_texture_webp": { "source": image } } }));
    gltf.json["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_materials_pbrSpecularGlossiness"]);
    let model = load(&gltf);
    assert_eq!(
        (parts(&model)[0].tint, &model.textures[0].rgba[..]),
        (Color::hex(0x00ff00), &[1, 2, 3, 255][..])
    );
}

#[test]
fn a_failed_upload_leaves_nothing_behind() {
    let (model, mut assets) = (load(&textured(json!({}))), Assets::new(16384, 500));
    let fits = model.upload_meshes(&mut assets).unwrap();
    let meshes = assets.meshes.slots.values().count();
    assert!(model.upload_meshes(&mut assets).is_err());
    assert_eq!(assets.meshes.slots.values().count(), meshes);
    fits.remove(&mut assets).unwrap();
    assert!(model.upload_meshes(&mut assets).is_ok());
}

#[test]
fn a_failed_hand_over_leaves_no_texture_or_mesh_behind() {
    let mut gltf = Gltf::new();
    let mut square = gltf.square();
    // Large enough for a flush, which then fails.
    let texture = gltf.texture([1024, 1024], |_, _| HALF_CLEAR);
    square["material"] =
        gltf.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } })).into();
    gltf.show(square, json!({}));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.glb");
    std::fs::write(&path, gltf.glb()).unwrap();

    let counts =
        |assets: &Assets| [assets.textures.slots.values().count(), assets.meshes.slots.values().count()];
    let mut assets = Assets::new(16384, 1 << 27);
    let flush = |assets: &mut Assets| {
        assert_eq!(counts(assets), [1, 1]);
        Err(crate::Error::Invalid("no frame".into()))
    };
    let staged = crate::scene::Scene::open(path).unwrap().hand_over(&mut assets, |assets| assets, flush);
    assert!(staged.unwrap_err().to_string().contains("no frame"));
    assert_eq!(counts(&assets), [0, 0]);
}
