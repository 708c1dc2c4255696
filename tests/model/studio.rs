//! Scenes of built models under one perspective camera, in colours that cannot be confused.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use ash_outline::{
    DrawList,
    scene::Scene,
    standalone::{Gpu, GpuOptions, Offscreen, Screenshot, Settings},
};
use glam::{IVec2, Mat4, Quat, Vec3};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    builder::Gltf,
    reference::{METHODS, Method, Sheet, Silhouette, assert_shows},
};

pub type Rgb = [u8; 3];

pub const ART: Rgb = [0, 255, 0];
pub const LINE: Rgb = [255, 0, 0];
pub const GROUND: Rgb = [0, 0, 255];
pub const SIZE: IVec2 = IVec2::new(224, 160);
pub const FOV: f32 = 40.0;
pub const NEAR: f32 = 0.5;
pub const WIDTH: f32 = 8.0;

/// One for all tests, since a software driver takes longer to compile the shaders than to draw these.
pub fn offscreen() -> MutexGuard<'static, Offscreen> {
    static SHARED: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Offscreen::new(&Gpu::new(&GpuOptions::validated()).unwrap()).unwrap().into());
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Studio {
    folder: TempDir,
    /// The camera, which looks at the origin.
    pub eye: Vec3,
    pub samples: u32,
}

impl Studio {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), eye: Vec3::Z * 10.0, samples: 1 }
    }

    /// Saves a model, and returns the start of a character that shows it.
    pub fn character(&self, name: &str, model: &Gltf) -> String {
        std::fs::write(self.folder.path().join(format!("{name}.glb")), model.glb()).unwrap();
        format!("[[character]]\nmodel = \"{name}.glb\"\n")
    }

    pub fn scene(&self, tables: &str) -> Scene {
        let (eye, samples) = (self.eye, self.samples);
        let text = format!(
            "size = {SIZE}\nbackground = \"#0000ff\"\nsamples = {samples}\n\
             camera = {{ position = {eye}, target = [0, 0, 0], fov = {FOV}, near = {NEAR}, far = 200 }}\n{tables}"
        );
        Scene::from_toml(&text, self.folder.path()).unwrap()
    }

    pub fn render(&self, tables: &str) -> Screenshot {
        let (scene, mut list) = (self.scene(tables), DrawList::new());
        let mut offscreen = offscreen();
        let mut stage = scene.upload(offscreen.assets()).unwrap();
        stage.pose(&scene, 0.0, &mut list).unwrap();
        let mut settings = Settings::new(scene.size());
        (settings.background, settings.samples) = (scene.background(), scene.samples());
        (settings.view_projection, settings.key_color) =
            (Some(scene.view_projection(0.0)), scene.key_color());
        let picture = offscreen.render(&settings, &list).unwrap();
        stage.remove(offscreen.assets()).unwrap();
        picture
    }

    pub fn silhouette(&self, sheets: &[Sheet]) -> Silhouette {
        Silhouette::new(self.eye, sheets)
    }

    /// Checks by both methods that these characters show as `sheets`, with a whole ring and no line inside.
    #[track_caller]
    pub fn assert_ringed(&self, case: &str, characters: &[String], sheets: &[Sheet]) {
        let silhouette = self.silhouette(sheets);
        for method in METHODS {
            let tables: String = characters.iter().map(|it| format!("{it}{}", outline(method, ""))).collect();
            assert_shows(
                &self.render(&tables),
                &format!("{case}, {method:?}"),
                &[ART, LINE, GROUND],
                |pixel| silhouette.outlined(method, WIDTH, pixel),
            );
        }
    }
}

/// A character's `outline` key. `more` starts with a comma.
pub fn outline(method: Method, more: &str) -> String {
    format!("outline = {{ method = \"{method:?}\", width = {WIDTH}, color = \"#ff0000\"{more} }}\n")
}

/// Scaled, turned about the vector `turn` by its length, then moved.
pub fn placed(scale: [f32; 3], turn: [f32; 3], position: [f32; 3]) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale.into(), Quat::from_scaled_axis(turn.into()), position.into())
}

/// An unlit material of a colour whose channels are 0 or 255.
pub fn paint(color: Rgb) -> Value {
    let [red, green, blue] = color.map(|channel| channel / 255);
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1] },
        "extensions": { "KHR_materials_unlit": {} },
    })
}

/// An unlit material that shows a texture.
pub fn decal(texture: Value, alpha_mode: &str) -> Value {
    let mut material = paint([255; 3]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = texture;
    material["alphaMode"] = alpha_mode.into();
    material
}

/// A model of one [`Gltf::square`] or [`Gltf::cube`].
pub fn single(
    shape: fn(&mut Gltf) -> Value,
    transform: Mat4,
    material: impl FnOnce(&mut Gltf) -> Value,
) -> Gltf {
    let mut gltf = Gltf::new();
    let (mut primitive, material) = (shape(&mut gltf), material(&mut gltf));
    primitive["material"] = gltf.push("materials", material).into();
    gltf.show(primitive, json!({ "matrix": transform.to_cols_array() }));
    gltf
}

pub fn painted(shape: fn(&mut Gltf) -> Value, transform: Mat4, color: Rgb) -> Gltf {
    single(shape, transform, |_| paint(color))
}

/// An art-coloured texel whose centre lies `inside` texels within a smooth edge.
pub fn art_texel(inside: f32) -> [u8; 4] {
    [0, 255, 0, ((inside + 0.5).clamp(0.0, 1.0) * 255.0).round() as u8]
}
