//! A device and an off-screen target of our own, for programs that have no Vulkan code.
//!
//! It draws through the renderer's public API, like any host. It is safe to call, because it keeps the renderer to
//! itself.
//!
//! ```
//! use ash_outline::standalone::{Gpu, GpuOptions, Offscreen, Settings};
//! use ash_outline::{Character, Color, DrawList, Outline, Part, TextureData};
//!
//! let mut offscreen = Offscreen::new(&Gpu::new(&GpuOptions::validated())?)?;
//! let square = offscreen.assets().add_texture(&TextureData::new([8, 8], &[255; 8 * 8 * 4]))?;
//!
//! let mut list = DrawList::new();
//! let hero = list.add_character(Character::outlined(Outline::distance(4.0, Color::hex(0xff0000))));
//! list.add_part(hero, Part::sprite(square).at([12.0, 12.0, 0.0]));
//!
//! let picture = offscreen.render(&Settings::new([32, 32]), &list)?;
//! assert_eq!(picture.pixel(10, 16), [255, 0, 0, 255]);
//! # Ok::<(), ash_outline::standalone::Error>(())
//! ```

mod devices;
mod error;
mod frame;
mod gpu;
mod inspect;
mod instance;
mod offscreen;
mod resources;
mod screenshot;
mod settings;
mod slot;
mod target;
#[cfg(feature = "window")]
pub mod window;

pub use devices::DeviceInfo;
pub use error::{Error, Result};
pub use frame::{Frame, FrameReport};
pub use gpu::{Gpu, GpuOptions};
pub use inspect::Snapshot;
pub use offscreen::Offscreen;
pub use screenshot::Screenshot;
pub use settings::Settings;
