//! What can go wrong with a device of our own.

use ash::{prelude::VkResult, vk};

/// The result of a call into this module.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The renderer refused a call.
    #[error(transparent)]
    Renderer(#[from] crate::Error),
    /// There is no loader, no driver or no usable device.
    #[error(
        "{0}\nInstall the Vulkan loader and your GPU's driver. On Debian or Ubuntu, \
         `sudo apt install libvulkan1 mesa-vulkan-drivers` also brings lavapipe, which needs no GPU. \
         On macOS, install the Vulkan SDK, or run `brew install vulkan-loader molten-vk`."
    )]
    NoVulkan(String),
    /// [`GpuOptions::device`](super::GpuOptions::device) names no usable device. The text lists the devices.
    #[error("{0}")]
    NoSuchDevice(String),
    /// Validation was asked for, and its layer is not installed.
    #[error(
        "the validation layer VK_LAYER_KHRONOS_validation is missing\nInstall the Vulkan SDK or, on Debian \
         or Ubuntu, `sudo apt install vulkan-validationlayers`."
    )]
    NoValidationLayer,
    /// One of [`GpuOptions::layers`](super::GpuOptions::layers) is not installed, or does not load.
    #[error("a Vulkan layer is missing, of {0}")]
    NoLayer(String),
    /// The validation layer reported these errors.
    #[error("Vulkan validation failed:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    /// The driver reset or the GPU went away. Drop everything that was made from the [`Gpu`](super::Gpu).
    #[error("the Vulkan device was lost")]
    DeviceLost,
    /// The closure of an earlier frame panicked. Make another [`Offscreen`](super::Offscreen).
    #[error("an earlier frame was abandoned halfway, so this off-screen target can draw no more")]
    Abandoned,
    /// A window could not be opened, or has lost its surface or its display.
    #[error("{0}")]
    Window(String),
    /// A Vulkan call or a memory allocation failed.
    #[error("could not {action}: {result}")]
    #[non_exhaustive]
    Vulkan {
        /// What the call was for.
        action: String,
        /// The driver's answer.
        result: vk::Result,
    },
}

pub(super) trait During<T> {
    /// Says what a Vulkan call was for, in words that follow "could not".
    fn during(self, action: impl std::fmt::Display) -> Result<T>;
}

impl<T> During<T> for VkResult<T> {
    fn during(self, action: impl std::fmt::Display) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_SURFACE_LOST_KHR => Error::Window("the window's surface was lost".into()),
            _ => Error::Vulkan { action: action.to_string(), result },
        })
    }
}

pub(super) fn at_most(what: &'static str, value: u64, limit: u64) -> Result<()> {
    if value <= limit { Ok(()) } else { Err(crate::Error::Limit { what, value, limit }.into()) }
}
