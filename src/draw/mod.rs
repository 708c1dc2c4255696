//! What a view draws: characters, their parts and their outlines. Plain data, with no Vulkan in it.

mod light;
mod list;
mod material;
mod outline;
mod part;

pub use light::Light;
pub use list::{Character, CharacterId, ClipId, DrawList, MaterialId, PosedId, SkinId, StyleId};
pub use material::{Material, PieceStyle, Toon};
pub use outline::{Borders, Corners, KeyColor, Method, Occlusion, Outline, Side, Unit, ZBias};
pub use part::{Blend, Filter, Geometry, Part, Shading, Wrap};

/// A 4x4 matrix as four columns, as `glam::Mat4::to_cols_array_2d` gives it.
pub type Matrix = [[f32; 4]; 4];

pub(crate) const IDENTITY: Matrix = glam::Mat4::IDENTITY.to_cols_array_2d();
