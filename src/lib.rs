//! One clean outline round a character of many transparent meshes, for any Vulkan engine.

mod assets;
mod color;
mod draw;
mod error;
mod gpu;
pub mod limits;
mod passes;
mod plan;
mod recording;
mod renderer;
#[cfg(feature = "scene")]
pub mod scene;
mod shaders;
#[cfg(feature = "standalone")]
pub mod standalone;
mod target;
mod timing;
mod view;

pub use ash;
pub use assets::{Assets, Bounds, LentMesh, LentTexture, MeshId, TextureData, TextureId, Vertex};
pub use color::{Color, ParseColorError};
pub use draw::{
    Blend, Character, CharacterId, ClipId, Corners, DrawList, Filter, Geometry, KeyColor, Light, Matrix,
    Method, Occlusion, Outline, Part, PosedId, Shading, Side, SkinId, Unit, Wrap, ZBias,
};
pub use error::{Error, Result};
pub use gpu::HostDevice;
pub use passes::{
    Pass,
    distance::{MaskDraw, MaskPass},
};
pub use recording::{Attachment, Inspection, Recording};
pub use renderer::{MemoryUse, Renderer};
pub use shaders::{ShaderProgram, ShaderSource, Shaders};
pub use target::{Encoding, HostImage, TargetFormat, TargetId};
pub use timing::{FrameTimings, PassTiming};
pub use view::{Art, IdImage, View};
