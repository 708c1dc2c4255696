//! What can go wrong.

use ash::vk;

/// The result of a call into the renderer.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. No command was recorded, and the renderer still works.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A Vulkan call or a memory allocation failed.
    #[error("could not create {what}: {result}")]
    #[non_exhaustive]
    Vulkan {
        /// The object's debug name.
        what: &'static str,
        /// The driver's answer.
        result: vk::Result,
    },
    /// A handle that must be set is null.
    #[error("{0} is a null handle")]
    NullHandle(&'static str),
    /// A format does not fit its use, or the device lacks it.
    #[error("{format:?} cannot be {role}")]
    #[non_exhaustive]
    Format {
        /// What the image is for.
        role: &'static str,
        /// The format given.
        format: vk::Format,
    },
    /// The device lacks something that the call needs.
    #[error("the device does not support {0}")]
    Unsupported(String),
    /// Frame numbers went backwards, or a view came before the first frame.
    #[error("frame numbers: {0}")]
    FrameOrder(String),
    /// The host has not reported a completed frame for too long.
    #[error("{0} frames are in flight: pass the newest completed frame's number to begin_frame")]
    TooManyFramesInFlight(usize),
    /// An id was removed, or belongs to another renderer or list.
    #[error("unknown {0}: it was removed, or comes from another renderer or an earlier draw list")]
    UnknownId(&'static str),
    /// A value is past one of the [`limits`](crate::limits), or past the device's.
    #[error("{what} is {value}, and the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted or measured.
        what: &'static str,
        /// The value given.
        value: u64,
        /// The most that is accepted.
        limit: u64,
    },
    /// A value makes no sense. The text names it.
    #[error("{0}")]
    Invalid(String),
    /// A shader did not compile or is not SPIR-V. The text names the file and line.
    #[error("{0}")]
    Shader(String),
}

pub(crate) fn at_most(what: &'static str, value: u64, limit: u64) -> Result<()> {
    if value <= limit { Ok(()) } else { Err(Error::Limit { what, value, limit }) }
}

pub(crate) fn within(what: &str, value: f32, low: f32, high: f32) -> Result<()> {
    require((low..=high).contains(&value), || format!("{what} is {value}, and must be from {low} to {high}"))
}

pub(crate) fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(otherwise())) }
}

pub(crate) fn non_null(what: &'static str, handle: impl vk::Handle) -> Result<()> {
    if handle.is_null() { Err(Error::NullHandle(what)) } else { Ok(()) }
}
