//! One clean outline round a character of many transparent meshes, for any Vulkan engine.
//!
//! A [`DrawList`] holds characters, each an ordered list of [`Part`]s that share one [`Outline`]. A
//! [`Renderer`] records it into your command buffer as explicit render passes, with a timestamp on each.
//!
//! | Method | Choose it with | For |
//! |---|---|---|
//! | Distance | [`Outline::distance`] | any width, smooth, with a style for each character |
//! | Stencil | [`Outline::stencil`] | thin, hard lines in two draws |
//! | Key colour | [`View::key_color`] | a finished picture on a flat background |
//!
//! ```
//! use ash_outline::{ash::vk, *};
//!
//! /// Draws a hero onto `picture`, an image of the format that `target` was added with.
//! unsafe fn frame(
//!     renderer: &mut Renderer,
//!     (number, completed): (u64, Option<u64>),
//!     commands: vk::CommandBuffer,
//!     (target, picture): (TargetId, HostImage),
//!     [body, arm]: [TextureId; 2],
//! ) -> Result<()> {
//!     let mut list = DrawList::new();
//!     let hero = list.add_character(Character::outlined(Outline::distance(6.0, Color::WHITE)));
//!     list.add_part(hero, Part::sprite(body).at([200.0, 100.0, 0.0]));
//!     list.add_part(hero, Part::sprite(arm).at([240.0, 130.0, 0.0]));
//!
//!     renderer.begin_frame(number, completed)?;
//!     // SAFETY: `commands` is recording outside a render pass, and `picture` outlives the frame.
//!     unsafe { renderer.record(commands, &View::new(target, [1280, 720], picture), &list) }
//! }
//! ```
//!
//! # The embedding contract
//!
//! - **We only record.** The renderer borrows a [`HostDevice`] with Vulkan 1.1 and no optional feature. It
//!   never submits, waits or presents, and it begins its own render passes.
//! - **Frame numbers** from [`Renderer::begin_frame`] alone drive recycling and timings. Images may change or
//!   be resized in any frame, and assets while frames are in flight.
//! - **Your contents survive.** A [`TargetFormat`] says what we may write and which conventions you use, and
//!   each [`HostImage`] its layouts on entry and exit.
//! - **Errors come before the first command**, so your command buffer stays valid.
//! - **You may keep your geometry**: lend [buffers](LentMesh) and [textures](LentTexture), draw
//!   [silhouettes](Recording::with_silhouettes) with your own shaders, or give only an [`IdImage`].
//! - **You may keep your memory**: lend a view its [working memory](HostMemory), and give us your
//!   [allocation callbacks](HostDevice::allocation_callbacks).
//!
//! [`View::render_size`] says where we belong in a frame with TAA or an upscaler. [`Recording`] has the rules for
//! command buffers, replay, threads and stereo.
//!
//! `docs/embedding.md` in the repository has every rule, and a recipe for each kind of engine.
//!
//! # Features
//!
//! An engine takes `default-features = false`, and adds what it wants:
//!
//! | Feature | Adds |
//! |---|---|
//! | `scene` | scene files, images, atlases, glTF and animation |
//! | `standalone` | a device and an off-screen target of our own |
//! | `window` | a swapchain on a winit window |
//! | `shaderc` | GLSL compiled at run time |
//! | `cli`, `viewer` (the defaults) | the `ash-outline` binary, and its `view` command |

mod assets;
mod color;
mod draw;
mod error;
mod gpu;
mod ids;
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
mod workarounds;

pub use ash;
pub use assets::{Assets, Bounds, LentMesh, LentTexture, MeshId, TextureData, TextureId, Vertex};
pub use color::{Color, ParseColorError};
pub use draw::{
    Blend, Borders, Character, CharacterId, ClipId, Corners, DrawList, Filter, Geometry, KeyColor, Light,
    Material, MaterialId, Matrix, Method, Occlusion, Outline, Part, PieceStyle, PosedId, Shading, Side,
    SkinId, StyleId, Toon, Unit, Wrap, ZBias,
};
pub use error::{Error, Result};
pub use gpu::HostDevice;
pub use ids::{IdImage, IdPiece};
pub use passes::{
    Pass,
    distance::{MaskDraw, MaskPass},
};
pub use recording::{Attachment, Inspection, Recording, SyncPoint};
pub use renderer::{MemoryUse, Renderer};
pub use shaders::{ShaderProgram, ShaderSource, Shaders};
pub use target::{Encoding, HostImage, HostMemory, TargetFormat, TargetId, Uses};
pub use timing::{FrameTimings, PassTiming};
pub use view::{Art, View};
