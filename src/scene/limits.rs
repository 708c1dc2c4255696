//! The most that a scene may hold, beside the renderer's own [`limits`](crate::limits). Later releases may
//! allow more.

/// Bytes in a scene file or an atlas.
pub const TEXT_BYTES: u64 = 32 << 20;
/// Tables in a scene file. Each takes about a kilobyte while the file is read.
pub const TABLES: usize = 1 << 20;
/// Bytes in an image, a model or a model's buffer.
pub const FILE_BYTES: u64 = 1 << 30;
/// Texels in all of a scene's images, regions and frames, and in all the frames of one animation or atlas.
pub const TEXELS: u64 = 1 << 29;
/// Frames in an animated picture or an Aseprite file, and in an atlas that is repacked.
pub const FRAMES: usize = 1 << 16;
/// Layers in an Aseprite file.
pub const LAYERS: usize = 4096;
/// Groups round one layer of an Aseprite file.
pub const LAYER_DEPTH: usize = 32;
/// Texels in the visible layers of all an Aseprite file's frames.
pub const LAYER_TEXELS: u64 = 1 << 30;
/// Triangles in the polygon of one frame of an atlas.
pub const POLYGON_TRIANGLES: usize = 4096;
/// Characters in a scene, each instance counted.
pub const CHARACTERS: usize = 1 << 20;
/// Vertices and triangles in all of a scene's custom meshes and their keyframes.
pub const VERTICES: usize = 1 << 22;
/// Keyframes and flipbook frames in a scene, once presets are applied.
pub const KEYFRAMES: usize = 1 << 22;
/// Links in a chain of parent parts.
pub const PART_DEPTH: usize = 1024;
/// Presets behind one character, files that one scene includes, and files in one multi-pack atlas.
pub const REFERENCES: usize = 256;
/// The magnitude of any number in a scene file.
pub const NUMBER: f32 = 1e9;
