//! Result codes, the message behind them, and the guard that keeps panics on this side.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use ash_outline::Error;

use crate::vulkan::VkResult;

/// What a call returns. Later versions may add errors.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AshOutlineResult {
    /// It worked.
    Ok = 0,
    /// A Vulkan call or an allocation failed: see ash_outline_error_vk_result.
    Vulkan = 1,
    /// A pointer or a handle that must be set is null.
    Null = 2,
    /// A format does not fit its use, or the device lacks it.
    Format = 3,
    /// The device or the library lacks something that the call needs.
    Unsupported = 4,
    /// Frame numbers went backwards, or a view came before the first frame.
    FrameOrder = 5,
    /// No frame has been reported as completed for too long.
    TooManyFramesInFlight = 6,
    /// An id was removed, or belongs to another renderer or list.
    UnknownId = 7,
    /// A value is past one of our limits, or the device's.
    Limit = 8,
    /// A value makes no sense.
    Invalid = 9,
    /// A shader is not usable.
    Shader = 10,
    /// The renderer is inside another call, or a prepared view is not finished.
    Busy = 11,
    /// A bug of ours. Destroy the renderer.
    Internal = 12,
}

pub struct Failure {
    code: AshOutlineResult,
    message: String,
    vulkan: VkResult,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl AshOutlineResult {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { code: self, message: message.into(), vulkan: VkResult::SUCCESS }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Vulkan { result, .. } => {
                return Self { vulkan: result, ..AshOutlineResult::Vulkan.because(error.to_string()) };
            }
            Error::NullHandle(_) => AshOutlineResult::Null,
            Error::Format { .. } => AshOutlineResult::Format,
            Error::Unsupported(_) => AshOutlineResult::Unsupported,
            Error::FrameOrder(_) => AshOutlineResult::FrameOrder,
            Error::TooManyFramesInFlight(_) => AshOutlineResult::TooManyFramesInFlight,
            Error::UnknownId(_) => AshOutlineResult::UnknownId,
            Error::Limit { .. } => AshOutlineResult::Limit,
            Error::Shader(_) => AshOutlineResult::Shader,
            _ => AshOutlineResult::Invalid,
        };
        code.because(error.to_string())
    }
}

/// For counts that we must refuse before reading or allocating that much.
pub fn at_most(what: &str, value: u32, limit: usize) -> Result<usize> {
    if value as usize > limit {
        return Err(AshOutlineResult::Limit.because(format!("{what} is {value}, and the limit is {limit}")));
    }
    Ok(value as usize)
}

thread_local! {
    static LATEST: RefCell<(CString, VkResult)> = RefCell::default();
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result<()>) -> AshOutlineResult {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(AshOutlineResult::Internal.because(format!("internal error: {}", text.unwrap_or("a panic"))))
    });
    let Err(Failure { code, message, vulkan }) = outcome else { return AshOutlineResult::Ok };
    // A call from an exit handler may find the thread's storage gone. It still gets its code.
    let _ = LATEST.try_with(|latest| latest.replace((CString::new(message).unwrap_or_default(), vulkan)));
    code
}

/// Why the latest failed call on this thread failed, in UTF-8. Never null, and valid until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_error_message() -> *const c_char {
    LATEST.try_with(|latest| latest.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The driver's answer, if that failure was ASH_OUTLINE_RESULT_VULKAN. Otherwise VK_SUCCESS.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_error_vk_result() -> VkResult {
    LATEST.try_with(|latest| latest.borrow().1).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let message = || LATEST.with_borrow(|(message, _)| message.clone());
        assert_eq!(guard(|| panic!("fixed text")), AshOutlineResult::Internal);
        assert_eq!(message(), c"internal error: fixed text");
        assert_eq!(guard(|| panic!("pass {}", std::hint::black_box(3))), AshOutlineResult::Internal);
        assert_eq!(message(), c"internal error: pass 3");
    }
}
