//! The most that the renderer accepts. A device may allow less, and later releases more.

/// A line's width, its gap and each axis of its offset, in pixels before [`View::scale`](crate::View::scale).
pub const LINE_WIDTH: f32 = 256.0;
/// A line's width and gap in [`Unit::World`](crate::Unit::World), and [`Outline::inner`](crate::Outline::inner).
pub const WORLD_LENGTH: f32 = 1e6;
/// Lines on one character.
pub const STACKED_LINES: usize = 4;
/// Distance lines in one view. Each line of a stack counts, and so do its inner lines and a `hidden_fill`.
pub const DISTANCE_LINES: usize = 65_535;
/// Different [`PieceStyle`](crate::PieceStyle)s on one character or group, by their widths and colours.
pub const PIECE_STYLES: usize = 255;
/// Pairs in [`IdImage::entities`](crate::IdImage::entities).
pub const ENTITIES: usize = 1 << 20;
/// Parts in one view.
pub const PARTS: usize = 1 << 20;
/// Vertices in one mesh, on a device that has room for them: see [`MESH_BYTES`].
pub const MESH_VERTICES: usize = 1 << 24;
/// Bytes in all the meshes that a renderer holds, on every device: 48 for a vertex and 4 for an index, so about 1.8
/// million vertices of a closed surface. A device takes more as far as its `maxStorageBufferRange` goes.
pub const MESH_BYTES: u64 = 1 << 27;
/// Texels on a side of a texture, and pixels on a side of a target.
pub const IMAGE_SIDE: u32 = 16_384;
/// Texels on a side of a texture that shares a draw call with the others.
pub const PACKED_TEXTURE_SIDE: u32 = 2048;
/// Lights in one view.
pub const LIGHTS: usize = 32;
/// Frames begun and not yet reported as completed.
pub const FRAMES_IN_FLIGHT: usize = 32;
