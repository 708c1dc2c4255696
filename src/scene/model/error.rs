//! Why a model was refused.

/// The key at fault, such as `accessors[3].count`, and what is wrong with it. The caller names the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ModelError(pub(super) String);

pub(super) type Result<T> = std::result::Result<T, ModelError>;

impl ModelError {
    /// Puts the key that led to the fault in front.
    pub(super) fn under(self, key: impl std::fmt::Display) -> Self {
        Self(format!("{key}: {}", self.0))
    }
}

/// A [`ModelError`] from a format string.
macro_rules! fault {
    ($($message:tt)*) => {
        $crate::scene::model::ModelError(format!($($message)*))
    };
}

/// Returns a [`fault`] unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::scene::model::error::fault!($($message)*));
        }
    };
}

pub(super) use {ensure, fault};
