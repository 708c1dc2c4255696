//! The loader and the poser, on files that the tests build. `tests/model` checks the pixels.

mod animation;
#[path = "../../../../tests/model/builder.rs"]
mod builder;
mod compression;
mod extensions;
mod files;
mod framing;
mod geometry;
mod materials;
mod mutation;
mod nodes;
mod refusals;

use std::{io, path::Path};

use builder::Gltf;
use glam::{Mat4, Vec3};
use serde_json::json;

use super::{Instance, Model, NodeChoice, Pose, Result, Scratch};
use crate::{Assets, Character, Color, DrawList, Geometry, Part};

/// Loads the first of these files. No others exist.
fn load_among(files: &[(&str, &[u8])]) -> Result<Model> {
    Model::load(Path::new(files[0].0), &mut |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    })
}

fn try_load(gltf: &Gltf) -> Result<Model> {
    load_among(&[("model.glb", &gltf.glb())])
}

#[track_caller]
fn load(gltf: &Gltf) -> Model {
    try_load(gltf).unwrap()
}

#[track_caller]
fn assert_refused(loaded: Result<Model>, cause: &str) {
    let message = loaded.err().unwrap_or_else(|| panic!("loaded, despite {cause:?}")).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[Vec3]) {
    let near = |(a, b): (&Vec3, &Vec3)| a.abs_diff_eq(*b, 2e-4 * b.length().max(1.0));
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(near),
        "{found:?} != {expected:?}"
    );
}

fn try_draw(model: &Model, seconds: f32) -> crate::Result<DrawList> {
    let assets = &mut Assets::new(16384, 1 << 27);
    let mut uploaded = model.upload_meshes(assets)?;
    model
        .shown_textures()
        .unwrap()
        .into_iter()
        .try_for_each(|texture| uploaded.add_texture(texture, assets))?;
    let mut list = DrawList::new();
    let instance = Instance {
        has_borders: false,
        style: Default::default(),
        pose: Pose { animation: model.first_animation(), seconds },
        nodes: &NodeChoice::default(),
        placement: Mat4::IDENTITY,
        tint: Color::WHITE,
        lit: true,
        character: list.add_character(Character::scenery()),
    };
    model.add_parts(&uploaded, &instance, &mut Scratch::default(), &mut list)?;
    Ok(list)
}

fn parts(model: &Model) -> Vec<Part> {
    try_draw(model, 0.0).unwrap().parts().map(|(_, part)| *part).collect()
}

/// Every triangle's corners, placed from the draw list as the vertex shader places them.
fn corners(model: &Model, seconds: f32) -> Vec<Vec3> {
    let list = try_draw(model, seconds).unwrap();
    let mut corners = Vec::new();
    for ((_, part), draw) in list.parts().zip(model.draws.iter()) {
        let primitive = &model.primitives[draw.primitive];
        let vertices = match part.geometry {
            Geometry::Posed(id) => &list.vertices[list.posed[id.index() as usize].vertices.clone()],
            _ => &primitive.vertices[..],
        };
        corners.extend(primitive.indices.iter().map(|&index| {
            let vertex = vertices[index as usize];
            let point = Vec3::from(vertex.position());
            let skinned = part.skin.map_or(point, |skin| {
                let joints = &list.joints[list.skins[skin.index() as usize].clone()];
                let moved = |joint: usize| Mat4::from_cols_array_2d(&joints[joint]).transform_point3(point);
                vertex.influences().map(|(joint, weight)| moved(joint) * weight).sum()
            });
            Mat4::from_cols_array_2d(&part.transform).transform_point3(skinned)
        }));
    }
    corners
}

/// Node 0 shows the triangle from x to y to z, in accessor 0.
fn triangle() -> Gltf {
    let mut gltf = Gltf::new();
    let positions = gltf.accessor(&Vec3::AXES.map(|axis| axis.to_array()));
    gltf.show(json!({ "attributes": { "POSITION": positions } }), json!({}));
    gltf
}

/// A little of everything. Accessors 0 to 2 are the square's positions, texture coordinates and indices.
fn sampler_of_features() -> Gltf {
    let mut gltf = Gltf::new();
    let mut square = gltf.square();
    square["attributes"]["NORMAL"] = gltf.accessor(&[[0.0_f32, 0.0, 1.0]; 4]).into();
    square["attributes"]["COLOR_0"] = gltf.accessor(&[[1.0_f32, 0.5, 0.0]; 4]).into();
    square["attributes"]["JOINTS_0"] = gltf.accessor(&[[0_u8, 1, 0, 0]; 4]).into();
    square["attributes"]["WEIGHTS_0"] = gltf.accessor(&[[0.5_f32, 0.5, 0.0, 0.0]; 4]).into();
    let sparse = json!({
        "count": 2,
        "indices": { "bufferView": gltf.view(&[1, 3]), "componentType": 5121 },
        "values": { "bufferView": gltf.view(bytemuck::cast_slice(&[0.25_f32; 6])) },
    });
    let offsets = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
    square["targets"] = json!([{ "POSITION": gltf.push("accessors", offsets) }]);
    let mut texture = gltf.texture([2, 2], |x, y| [200, 100, 50, (x * y * 255) as u8]);
    texture["extensions"] = json!({ "KHR_texture_transform": { "scale": [2, 2], "rotation": 0.5 } });
    gltf.json["textures"][0]["sampler"] =
        gltf.push("samplers", json!({ "wrapS": 33071, "magFilter": 9729 })).into();
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": texture, "baseColorFactor": [1, 1, 0.5, 1] },
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
    });
    (square["material"], square["mode"]) = (gltf.push("materials", material).into(), 4.into());
    gltf.show(square, json!({ "skin": 0, "weights": [0.5] }));
    gltf.push("nodes", json!({ "children": [2, 3], "rotation": [0, 0, 0, 1], "scale": [1, 2, 1] }));
    gltf.push("nodes", json!({ "translation": [0, 1, 0] }));
    gltf.push("nodes", json!({ "camera": 0, "matrix": Mat4::from_translation(Vec3::Z).to_cols_array() }));
    gltf.push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.1 } }));
    let inverse_binds = gltf.accessor(&[Mat4::IDENTITY.to_cols_array(); 2]);
    gltf.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": inverse_binds }));
    gltf.animate((2, "rotation"), "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
    gltf.animate((1, "translation"), "CUBICSPLINE", &[0.0, 1.0], &[[0.5; 3]; 6]);
    gltf.animate((0, "weights"), "STEP", &[0.0, 0.5], &[[0.0], [1.0]]);
    gltf.json["scene"] = gltf.push("scenes", json!({ "nodes": [0, 1] })).into();
    gltf
}
