//! A folder to run the binary in, and art to give it.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ash-outline");
pub const CLEAR: [u8; 4] = [0; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const ART: [u8; 4] = [40, 170, 90, 255];

/// A 16-pixel square from (24, 16) to (40, 32), with a red line 4 wide, on blue.
pub const SQUARE_SCENE: &str = r##"
size = [64, 48]
background = "#0000ff"

[[character]]
position = [24, 16]
outline = { width = 4, color = "#ff0000" }
part = [{ image = "square.png" }]
"##;

/// Every method in one frame, with an opaque part too.
pub const ALL_METHODS_SCENE: &str = r##"
size = [128, 48]
background = "#0000ff"
key_color = { color = "#ffffff" }

[[character]]
position = [16, 16]
outline = { method = "stencil", width = 4, color = "#ff0000" }
part = [{ image = "square.png" }]

[[character]]
position = [56, 16]
outline = { method = "distance", width = 4, color = "#ff0000" }
part = [{ image = "square.png" }]

[[character]]
position = [96, 16]
z = -50
part = [{ image = "square.png", blend = "opaque" }]
"##;

pub fn filled(width: u32, height: u32, color: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(width, height, Rgba(color))
}

#[track_caller]
pub fn assert_pixels(picture: &RgbaImage, expected: &[([u32; 2], [u8; 4])]) {
    for &([x, y], color) in expected {
        assert_eq!(picture[(x, y)].0, color, "at ({x}, {y})");
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}

/// Runs `command` to its end, checks its exit code, and gives its standard output and error.
#[track_caller]
pub fn finish(command: &mut Command, code: i32) -> [String; 2] {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(code), "{command:?}\n{stdout}{stderr}");
    assert!(!stderr.contains("panicked"), "{stderr}");
    [stdout, stderr]
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Holds `scene.toml` and `square.png`.
    pub fn with_scene(text: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", text);
        folder.save("square.png", &filled(16, 16, ART));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn new_file(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.new_file(name), contents).unwrap();
    }

    /// `model.gltf`, whose triangles show `0.png`, `1.png` and so on.
    pub fn write_model(&self, triangles: u32) {
        self.write(
            "model.bin",
            [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat(),
        );
        let each = |item: fn(u32) -> Value| Value::from_iter((0..triangles).map(item));
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "buffers": [{ "uri": "model.bin", "byteLength": 36 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" },
            ],
            "meshes": [{ "primitives": each(|n| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": n })) }],
            "materials": each(|n| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": n } } })),
            "textures": each(|n| json!({ "source": n })),
            "images": each(|n| json!({ "uri": format!("{n}.png") })),
        });
        self.write("model.gltf", gltf.to_string());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn save(&self, name: &str, picture: &RgbaImage) {
        image::DynamicImage::from(picture.clone()).save(self.new_file(name)).unwrap();
    }

    /// Also checks that the file is 8-bit RGBA.
    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().as_rgba8().unwrap().clone()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The sorted names in a subfolder, hidden ones included.
    pub fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = self.path(subfolder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary under validation, with `words` split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(&self.0).arg("--validate").args(words.split_whitespace());
        command
    }

    /// Gives standard output.
    #[track_caller]
    pub fn succeed(&self, words: &str) -> String {
        let [stdout, _] = finish(&mut self.command(words), 0);
        stdout
    }

    #[track_caller]
    pub fn fail(&self, words: &str, code: i32, mentioning: &[&str]) {
        let [_, stderr] = finish(&mut self.command(words), code);
        assert_mentions(&stderr, mentioning);
    }

    /// Runs a command that takes `-o`, and gives the picture.
    #[track_caller]
    pub fn draw(&self, words: &str) -> RgbaImage {
        self.succeed(&format!("{words} -o out.png"));
        self.picture("out.png")
    }
}
