//! A folder of art to write scenes against, and one validated renderer for all the tests.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, PoisonError},
    time::Duration,
};

use ash_outline::{
    DrawList,
    scene::{self, Error, Flipbook, Scene, Stage},
    standalone::{Gpu, GpuOptions, Offscreen, Screenshot, Settings},
};
use image::{Rgba, RgbaImage};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A red four-sided solid from the origin to 1 on each axis. `slide` moves it 4 along x in 2 seconds, and
/// `rise` 4 along y in 1. Its cameras look at it along -z: `near` in perspective, `plan` orthographically.
const MODEL: &str = r#"{
"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
"nodes": [{"mesh": 0}, {"name": "near", "camera": 0, "translation": [0, 0, 5]},
          {"name": "plan", "camera": 1, "translation": [1, 0, 5]}],
"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}},
            {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 9}}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
"animations": [
  {"name": "slide", "samplers": [{"input": 1, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
  {"name": "rise", "samplers": [{"input": 2, "output": 4}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 12, "min": [0, 0, 0], "max": [1, 1, 1]},
  {"bufferView": 0, "byteOffset": 144, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [2]},
  {"bufferView": 0, "byteOffset": 152, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]},
  {"bufferView": 0, "byteOffset": 160, "componentType": 5126, "type": "VEC3", "count": 2},
  {"bufferView": 0, "byteOffset": 184, "componentType": 5126, "type": "VEC3", "count": 2}],
"bufferViews": [{"buffer": 0, "byteLength": 208}], "buffers": [{"uri": "solid.bin", "byteLength": 208}]
}"#;

pub const SHEET_JSON: &str = r#"{"frames": {
"step 1.png": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "duration": 100},
"step 10.png": {"frame": {"x": 0, "y": 8, "w": 8, "h": 8}, "duration": 100},
"step 2.png": {"frame": {"x": 8, "y": 0, "w": 8, "h": 8}, "duration": 300}},
"meta": {"image": "art/quarters.png", "frameTags": [{"name": "sway", "from": 0, "to": 2, "direction": "pingpong"}]}}"#;

pub const SHEET_ATLAS: &str = "art/quarters.png\nsize: 16, 16\npma: false\nred\n  bounds: 0, 0, 8, 8\n\
                               green\n  rotate: true\n  xy: 8, 0\n  size: 8, 4\n  orig: 8, 8\n  offset: 0, 4\n  index: 3\n";

pub const SHEET_XML: &str = "<?xml version='1.0' encoding='UTF-8'?>
<TextureAtlas imagePath='art/quarters.png'>
  <SubTexture name='red' x='0' y='0' width='8' height='8' pivotX='4' pivotY='6'/>
  <SubTexture name='green' x='8' y='0' width='8' height='4' rotated='true' frameX='-1' frameY='0' frameWidth='8' frameHeight='8'/>
</TextureAtlas>";

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// With, in `art/`: 16x16 pictures `white`, `disc` and `quarters` (red, green; blue, white), and `solid.gltf`.
    /// `sheet.json`, `sheet.atlas` and `sheet.xml` cut up `quarters`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.paint("art/white.png", [16, 16], |_, _| WHITE);
        folder.paint("art/quarters.png", [16, 16], |x, y| {
            [RED, GREEN, BLUE, WHITE][(x / 8 + y / 8 * 2) as usize]
        });
        folder.paint("art/disc.png", [16, 16], |x, y| {
            [0, 255, 0, ((8.0 - (x as f32 - 7.5).hypot(y as f32 - 7.5)) * 255.0) as u8]
        });
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let faces = [1, 2, 3, 0, 2, 1, 0, 1, 3, 0, 3, 2].map(|corner| corners[corner]);
        let motion = [0, 2, 0, 1, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 4, 0].map(|number| number as f32);
        let numbers = faces.as_flattened().iter().chain(&motion);
        folder.write("art/solid.bin", numbers.flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        folder.write("art/solid.gltf", MODEL);
        folder.write("sheet.json", SHEET_JSON);
        folder.write("sheet.atlas", SHEET_ATLAS);
        folder.write("sheet.xml", SHEET_XML);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn paint(
        &self,
        name: &str,
        [width, height]: [u32; 2],
        color: impl Fn(u32, u32) -> [u8; 4],
    ) -> PathBuf {
        RgbaImage::from_fn(width, height, |x, y| Rgba(color(x, y))).save(self.path(name)).unwrap();
        self.path(name)
    }

    pub fn try_scene(&self, text: &str) -> Result<Scene, Error> {
        Scene::open(self.write("scene.toml", text))
    }

    /// A scene of 64x64 pixels.
    pub fn scene(&self, text: &str) -> Scene {
        self.try_scene(&format!("size = [64, 64]\n{text}")).unwrap_or_else(|error| panic!("{error}"))
    }

    /// A scene of one character with these inline parts.
    pub fn parts(&self, parts: &str) -> Scene {
        self.scene(&format!("[[character]]\npart = [{parts}]"))
    }
}

pub fn staged<T>(scene: &Scene, body: impl FnOnce(&mut Stage, &mut Offscreen) -> T) -> T {
    static OFFSCREEN: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Mutex::new(Offscreen::new(&Gpu::new(&GpuOptions::validated()).unwrap()).unwrap()));
    let mut offscreen = OFFSCREEN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut stage = scene.upload(offscreen.assets()).unwrap();
    let result = body(&mut stage, &mut offscreen);
    stage.remove(offscreen.assets()).unwrap();
    result
}

pub fn pose(scene: &Scene, seconds: f32) -> DrawList {
    let mut list = DrawList::new();
    staged(scene, |stage, _| stage.pose(scene, seconds, &mut list).unwrap());
    list
}

pub fn render_at(scene: &Scene, seconds: f32) -> Screenshot {
    let (mut settings, mut list) = (Settings::new(scene.size()), DrawList::new());
    settings.background = scene.background();
    settings.encoding = scene.encoding();
    settings.samples = scene.samples();
    settings.key_color = scene.key_color();
    settings.view_projection = Some(scene.view_projection(seconds));
    staged(scene, |stage, offscreen| {
        stage.pose(scene, seconds, &mut list).unwrap();
        offscreen.render(&settings, &list).unwrap()
    })
}

pub fn render(scene: &Scene) -> Screenshot {
    render_at(scene, 0.0)
}

/// Left, top, right and bottom of what differs from the top left pixel, the last two exclusive.
pub fn drawn_box(picture: &Screenshot) -> [u32; 4] {
    let [width, height] = picture.size();
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    pixels
        .filter(|&(x, y)| picture.pixel(x, y) != picture.pixel(0, 0))
        .fold([width, height, 0, 0], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
}

#[track_caller]
pub fn assert_same(a: &Screenshot, b: &Screenshot, what: &str) {
    let different = a.pixels().iter().zip(b.pixels()).filter(|(a, b)| a != b).count();
    assert!(a.size() == b.size() && different == 0, "{what}: {different} pixels differ");
}

/// The picture that a file with these contents holds.
pub fn decode(bytes: &[u8]) -> Result<scene::Picture, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    scene::Picture::open(&file)
}

pub fn frames_of(book: &Flipbook) -> Result<Vec<(scene::Picture, Duration)>, Error> {
    let mut frames = Vec::new();
    book.play(|picture, delay| {
        frames.push((picture, delay));
        Ok::<_, Error>(())
    })?;
    Ok(frames)
}

/// Whether the message starts with this file, or with one in this folder.
pub fn blames(error: &Error, path: &Path) -> bool {
    error.to_string().starts_with(path.to_str().unwrap())
}
