//! Containers and URIs, as exporters and editors really write them.

use image::ImageFormat;
use serde_json::json;

use super::{builder::*, *};

#[track_caller]
fn assert_same(loaded: Result<Model>, gltf: &Gltf) {
    assert_eq!(corners(&loaded.unwrap(), 0.7), corners(&load(gltf), 0.7));
}

#[test]
fn a_buffer_may_be_embedded_or_at_any_local_path() {
    let gltf = sampler_of_features();
    assert_same(load_among(&[("a.gltf", gltf.text(None).as_bytes())]), &gltf);
    let paths = [
        ("my%20data/%E2%9D%A4.bin", "art/my data/❤.bin"),
        ("my data/данные 模型.bin", "art/my data/данные 模型.bin"),
        ("data\\a.bin", "art/data/a.bin"),
        ("./100% #1+2.bin", "art/100% #1+2.bin"),
        (" a.bin\r\n", "art/a.bin"),
        ("../a%3Ab.bin", "art/../a:b.bin"),
    ];
    for (uri, path) in paths {
        assert_same(
            load_among(&[("art/a.gltf", gltf.text(Some(uri)).as_bytes()), (path, &gltf.buffer)]),
            &gltf,
        );
    }
}

#[test]
fn a_uri_that_is_not_local_is_never_opened() {
    for uri in
        ["https://example.invalid/a.bin", "FTP://example.invalid/a", "//example.invalid/a", "%5C%5Chost\\a"]
    {
        let (text, mut opened) = (triangle().text(Some(uri)), 0);
        let loaded = Model::load(Path::new("a.gltf"), &mut |_| {
            opened += 1;
            Ok(text.clone().into_bytes())
        });
        assert_refused(loaded, &format!("buffers[0].uri: {uri:?} is not a local path"));
        assert_eq!(opened, 1);
    }
}

#[test]
fn a_missing_or_short_file_is_named() {
    let mut gltf = sampler_of_features();
    gltf.json["images"][0] = json!({ "uri": "skin.png" });
    let text = gltf.text(Some("a.bin"));
    let (model, buffer) = (("a.gltf", text.as_bytes()), ("a.bin", &gltf.buffer[..]));
    let png = encode([4, 4], ImageFormat::Png, |_, _| [9; 4]);
    assert_refused(load_among(&[model]), "buffers[0].uri: cannot read \"a.bin\"");
    assert_refused(load_among(&[model, ("a.bin", &[0; 7])]), "a.bin is cut off at 7 bytes");
    assert_refused(load_among(&[model, buffer]), "images[0]: cannot read \"skin.png\"");
    assert_refused(load_among(&[model, buffer, ("skin.png", &png[..50])]), "images[0]: skin.png: ");
    assert_same(load_among(&[model, buffer, ("skin.png", &png)]), &sampler_of_features());
}

#[test]
fn a_byte_order_mark_crlf_and_decimal_integers_change_nothing() {
    let gltf = sampler_of_features();
    let text = gltf.text(None).replace('\n', "\r\n").replace("\"count\": 4", "\"count\": 4.0");
    let text = format!("\u{feff}{}", text.replace("5126", "5.126e3"));
    assert_same(load_among(&[("a.gltf", text.as_bytes())]), &gltf);
}

#[test]
fn what_we_do_not_draw_cannot_fail_a_model() {
    let mut gltf = sampler_of_features();
    gltf.json["extensionsUsed"] = json!(["KHR_animation_pointer", "KHR_materials_sheen"]);
    gltf.json["nodes"][0]["extras"] = json!({ "huge": 1e300 });
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["_TEMPERATURE"] = 0.into();
    let normal_map = gltf.push("images", json!({ "uri": "missing.png" }));
    gltf.json["materials"][0]["normalTexture"] =
        json!({ "index": gltf.push("textures", json!({ "source": normal_map })) });
    let channels = gltf.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({ "sampler": 0, "target": { "path": "pointer" } }));
    assert_same(try_load(&gltf), &sampler_of_features());
}

#[test]
fn an_unknown_chunk_is_skipped() {
    let gltf = triangle();
    let mut file = Gltf { json: serde_json::from_str(&gltf.text(None)).unwrap(), buffer: vec![0; 4] }.glb();
    let kind = file.len() - 8;
    file[kind..kind + 4].copy_from_slice(b"XTRA");
    assert_same(load_among(&[("a.glb", &file)]), &gltf);
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let gltf = sampler_of_features();
    for (file, magic) in [(gltf.glb(), 4), (triangle().text(None).into_bytes(), 0)] {
        for length in magic..file.len() {
            assert_refused(load_among(&[("a", &file[..length])]), "the file is cut off");
        }
    }
}
