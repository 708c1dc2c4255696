//! Writes glTF files for tests. The loader's unit tests use it too.

use base64::{Engine, engine::general_purpose::STANDARD};
use bytemuck::Pod;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

/// A unit square round the origin, facing +z, as four corners and two triangles.
pub const SQUARE: [[f32; 3]; 4] = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]];
pub const SQUARE_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
pub const SQUARE_INDICES: [[u16; 1]; 6] = [[0], [1], [2], [0], [2], [3]];

pub trait Component: Pod {
    const TYPE: u32;
}

macro_rules! components {
    ($($name:ty = $code:literal),*) => {$(
        impl Component for $name {
            const TYPE: u32 = $code;
        }
    )*};
}

components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

/// A document with one buffer. It has no scene until a test adds one, so every node shows.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), buffer: Vec::new() }
    }

    /// Adds to one of the top-level arrays, and returns the index.
    pub fn push(&mut self, array: &str, item: Value) -> usize {
        let mut items = self.json[array].as_array_mut().map(std::mem::take).unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[array] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = elements.len();
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": T::TYPE, "count": count, "type": shape }),
        )
    }

    /// A textured square, to add to and to put in a mesh.
    pub fn square(&mut self) -> Value {
        json!({
            "attributes": { "POSITION": self.accessor(&SQUARE), "TEXCOORD_0": self.accessor(&SQUARE_UVS) },
            "indices": self.accessor(&SQUARE_INDICES),
        })
    }

    /// A unit cube round the origin, whose faces share no vertex and have no normals.
    pub fn cube(&mut self) -> Value {
        let mut corners = Vec::new();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            corners.extend(SQUARE_INDICES.map(|[index]| {
                let [x, y, _] = SQUARE[usize::from(index)];
                let mut corner = [x * side, y, 0.5 * side];
                corner.rotate_left(axis);
                corner
            }));
        }
        json!({ "attributes": { "POSITION": self.accessor(&corners) } })
    }

    /// Adds `node` with a mesh of this one primitive.
    pub fn show(&mut self, primitive: Value, mut node: Value) -> usize {
        node["mesh"] = self.push("meshes", json!({ "primitives": [primitive] })).into();
        self.push("nodes", node)
    }

    /// Adds an embedded picture, and returns a reference to its texture.
    pub fn texture(&mut self, size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
        let view = self.view(&encode(size, ImageFormat::Png, texel));
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        json!({ "index": self.push("textures", json!({ "source": image })) })
    }

    /// Adds a channel to the first animation.
    pub fn animate<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.accessor::<f32, 1>(times.as_chunks().0), self.accessor(values));
        if self.json.get("animations").is_none() {
            self.push("animations", json!({ "name": "Move", "samplers": [], "channels": [] }));
        }
        let animation = &mut self.json["animations"][0];
        let samplers = animation["samplers"].as_array_mut().unwrap();
        let channel = json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } });
        samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        animation["channels"].as_array_mut().unwrap().push(channel);
    }

    /// JSON text, whose buffer is at `uri`, or embedded.
    pub fn text(&self, uri: Option<&str>) -> String {
        let embedded = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.buffer));
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri.unwrap_or(&embedded) }]);
        format!("{json:#}")
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() {
            json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

pub fn encode(
    [width, height]: [u32; 2],
    format: ImageFormat,
    texel: impl Fn(u32, u32) -> [u8; 4],
) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y))).write_to(&mut file, format).unwrap();
    file.into_inner()
}
