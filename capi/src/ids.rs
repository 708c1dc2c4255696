//! The numbers that name what a renderer holds.

/// The pipelines for one AshOutlineTargetFormat. Never 0.
pub type AshOutlineTarget = u64;
/// A renderer's texture. Never 0. Textures may be added, replaced and removed while frames are in flight.
pub type AshOutlineTexture = u64;
/// A renderer's mesh. Never 0. Meshes may be added, replaced and removed while frames are in flight.
pub type AshOutlineMesh = u64;
