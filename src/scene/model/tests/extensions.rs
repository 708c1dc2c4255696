//! Nothing is left out in silence.

use serde_json::{Value, json};

use super::{super::extensions::*, builder::encode, *};
use crate::Blend;

#[track_caller]
fn assert_warns(gltf: &Gltf, words: &str) -> Model {
    let model = load(gltf);
    assert!(
        matches!(model.warnings(), [only] if only.contains(words)),
        "{:?} lacks {words:?}",
        model.warnings()
    );
    model
}

pub(super) fn with_material(material: impl FnOnce(&mut Gltf) -> Value) -> Gltf {
    let mut gltf = Gltf::new();
    let (mut square, material) = (gltf.square(), material(&mut gltf));
    square["material"] = gltf.push("materials", material).into();
    gltf.show(square, json!({}));
    gltf
}

#[test]
fn every_known_extension_may_be_required_and_is_in_the_manual() {
    let manual = include_str!("../../../../docs/models.md");
    let left_out = LEFT_OUT.iter().map(|(name, _)| (name, true));
    let quiet = READ.iter().chain(WITHOUT_EFFECT).chain(FOREIGN_IMAGES.iter().map(|(name, _)| name));
    for (name, warns) in left_out.chain(quiet.map(|name| (name, false))) {
        assert!(manual.contains(&format!("`{name}`")), "the manual lacks {name}");
        let mut gltf = triangle();
        gltf.json["extensionsRequired"] = json!([name]);
        let model = if warns { assert_warns(&gltf, name) } else { load(&gltf) };
        assert_eq!((model.draws.len(), model.warnings().len()), (1, usize::from(warns)));
    }
}

#[test]
fn an_unknown_extension_is_named_whether_it_is_declared_or_not() {
    let (mut declared, mut undeclared) = (triangle(), triangle());
    declared.json["extensionsUsed"] = json!(["ACME_fur"]);
    undeclared.json["meshes"][0]["extensions"] = json!({ "ACME_fur": {} });
    for gltf in [declared, undeclared] {
        assert_warns(&gltf, "the extension \"ACME_fur\" is left out");
    }
}

#[test]
fn a_ktx2_texture_gives_way_to_its_stand_in_or_is_left_out() {
    let mut gltf = with_material(|gltf| {
        let texture = gltf.texture([1, 1], |_, _| [1, 2, 3, 255]);
        json!({ "pbrMetallicRoughness": { "baseColorTexture": texture, "baseColorFactor": [0, 1, 0, 1] } })
    });
    let view = gltf.view(b"\xabKTX 20\xbb\r\n\x1a\n");
    let ktx2 = gltf.push("images", json!({ "bufferView": view }));
    let extensions = json!({ "KHR_texture_basisu": { "source": ktx2 } });
    gltf.json["textures"][0]["extensions"] = extensions.clone();
    let model = load(&gltf);
    assert_eq!((model.warnings().len(), &model.textures[0].rgba[..]), (0, &[1, 2, 3, 255][..]));

    gltf.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    gltf.json["materials"][0]["emissiveTexture"] = json!({ "index": 0 });
    for texture in [json!({ "extensions": extensions }), json!({ "source": ktx2 })] {
        gltf.json["textures"][0] = texture;
        let parts = parts(&assert_warns(&gltf, "a texture in KTX2 (KHR_texture_basisu) is left out"));
        let looks: Vec<_> = parts.iter().map(|part| (part.texture, part.tint, part.outlined)).collect();
        assert_eq!(looks, [(None, Color::hex(0x00ff00), true)]);
    }
}

#[test]
fn what_core_gltf_has_and_we_leave_out_is_named() {
    let cut_out = with_material(|gltf| {
        json!({
            "pbrMetallicRoughness": { "baseColorTexture": gltf.texture([1, 1], |_, _| [255; 4]) }, "alphaMode": "MASK",
            "emissiveFactor": [1, 0, 0], "emissiveTexture": { "index": 0, "texCoord": 1 },
        })
    });
    assert_warns(&cut_out, "materials[0]: emission is left out");

    let mut unmapped = with_material(
        |gltf| json!({ "pbrMetallicRoughness": { "baseColorTexture": gltf.texture([1, 1], |_, _| [255; 4]) } }),
    );
    unmapped.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    assert_warns(&unmapped, "meshes[0].primitives[0]: the material needs TEXCOORD_2");

    let mut blushing = triangle();
    blushing.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "COLOR_0": 0 }]);
    assert_warns(&blushing, "meshes[0]: morph targets of COLOR_0 and TEXCOORD");

    let mut jointed = triangle();
    let (joints, weights) = (jointed.accessor(&[[0_u8; 4]; 3]), jointed.accessor(&[[0.125_f32; 4]; 3]));
    jointed.json["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights, "JOINTS_1": joints, "WEIGHTS_1": weights });
    assert_warns(&jointed, "only its four heaviest joints");
}

#[test]
fn too_many_texels_are_refused_before_any_image_is_decoded() {
    let mut gltf = Gltf::new();
    // A header alone, which decoding would find cut off.
    let header =
        [&b"GIF89a\x00\x40\x00\x40\x80\x00\x00"[..], &[0; 6], b",\0\0\0\0\x00\x40\x00\x40\0\x02"].concat();
    for index in 0..3 {
        let (mut square, view) = (gltf.square(), gltf.view(&header));
        gltf.push("images", json!({ "bufferView": view }));
        gltf.push("textures", json!({ "source": index }));
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
        square["material"] = gltf.push("materials", material).into();
        gltf.show(square, json!({}));
    }
    assert_refused(try_load(&gltf), "the number of texels in all images is 805306368, and the limit");
}

#[test]
fn a_cut_off_jpeg_is_refused() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let picture =
        image::load_from_memory(&encode([64, 64], image::ImageFormat::Png, |x, y| [(x * y) as u8; 4]));
    picture.unwrap().into_rgb8().write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let mut gltf = with_material(
        |gltf| json!({ "pbrMetallicRoughness": { "baseColorTexture": gltf.texture([1, 1], |_, _| [255; 4]) } }),
    );
    let jpeg = jpeg.into_inner();
    gltf.json["images"][0]["bufferView"] = gltf.view(&jpeg).into();
    assert_eq!(load(&gltf).textures[0].size, [64, 64]);
    gltf.json["images"][0]["bufferView"] = gltf.view(&jpeg[..jpeg.len() - 40]).into();
    assert_refused(try_load(&gltf), "images[0]: the image is cut off");
}

#[test]
fn an_avatar_has_a_front_and_its_toon_material_ignores_vertex_colours() {
    assert_eq!(load(&triangle()).front(), None);
    let toon = json!({ "VRMC_materials_mtoon": { "parametricRimColorFactor": [1, 1, 1] } });
    let old = json!({ "shader": "VRM/MToon", "vectorProperties": { "_RimColor": [1, 1, 1, 1] } });
    let versions = [
        (json!({ "VRMC_vrm": {} }), toon, Vec3::Z),
        (json!({ "VRM": { "materialProperties": [old] } }), json!({}), Vec3::NEG_Z),
    ];
    for (avatar, material, front) in versions {
        let mut gltf = with_material(|_| json!({ "extensions": material, "doubleSided": true }));
        let plain = load(&gltf).primitives[0].vertices.clone();
        gltf.json["extensions"] = avatar;
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] =
            gltf.accessor(&[[0_f32; 3]; 4]).into();
        let model = assert_warns(&gltf, "materials[0]: MToon");
        assert_eq!((model.front(), model.facing(&NodeChoice::default())), (Some(front), Some(front)));
        assert_eq!(model.primitives[0].vertices, plain);
    }
}

#[test]
fn an_early_avatars_own_unlit_shader_decides_its_material() {
    for (shader, blend) in
        [("Texture", Blend::Opaque), ("Cutout", Blend::Masked(0.25)), ("TransparentZWrite", Blend::Alpha)]
    {
        let mut gltf = with_material(|_| json!({}));
        let properties =
            json!({ "shader": format!("VRM/Unlit{shader}"), "floatProperties": { "_Cutoff": 0.25 } });
        gltf.json["extensions"] = json!({ "VRM": { "materialProperties": [properties] } });
        let model = load(&gltf);
        assert_eq!((parts(&model)[0].blend, model.is_lit(), model.warnings().len()), (blend, false, 0));
    }
}

#[test]
fn glass_is_seen_through_unless_it_is_metal_or_has_a_map() {
    let glass = |metal: f32, map: Value| {
        with_material(|_| {
            json!({
                "pbrMetallicRoughness": { "metallicFactor": metal },
                "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": map } },
            })
        })
    };
    let clear = parts(&load(&glass(0.0, Value::Null)))[0];
    assert!(clear.blend == Blend::Alpha && (clear.tint.alpha() - 0.3).abs() < 1e-6);
    assert_eq!(parts(&load(&glass(1.0, Value::Null)))[0].blend, Blend::Opaque);
    let mapped = assert_warns(&glass(0.0, json!({ "index": 0 })), "transmissionTexture");
    assert_eq!(parts(&mapped)[0].blend, Blend::Opaque);
}

#[test]
fn an_early_avatars_placeholders_count_as_absent() {
    let mut gltf = triangle();
    gltf.json["extensions"] = json!({ "VRM": {} });
    (gltf.json["bufferViews"][0]["byteStride"], gltf.json["nodes"][0]["skin"]) = (0.into(), (-1).into());
    let primitive = &mut gltf.json["meshes"][0]["primitives"][0];
    (primitive["attributes"]["JOINTS_0"], primitive["targets"]) = ((-1).into(), json!([{ "TANGENT": -1 }]));
    assert_near(&corners(&load(&gltf), 0.0), &Vec3::AXES);
}
