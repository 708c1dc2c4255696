//! The version of the header, and of the library.

/// The version of this header.
pub const ASH_OUTLINE_VERSION_MAJOR: u32 = 0;
/// Its second number.
pub const ASH_OUTLINE_VERSION_MINOR: u32 = 2;
/// Its third number.
pub const ASH_OUTLINE_VERSION_PATCH: u32 = 0;
/// All three as one number that grows with each release, for `#if`: 1.2.3 is 1002003.
pub const ASH_OUTLINE_VERSION: u32 =
    ASH_OUTLINE_VERSION_MAJOR * 1_000_000 + ASH_OUTLINE_VERSION_MINOR * 1000 + ASH_OUTLINE_VERSION_PATCH;

/// The ASH_OUTLINE_VERSION of the library that is running, which may be newer than the header.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_version() -> u32 {
    ASH_OUTLINE_VERSION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_macros_are_the_packages_version() {
        let version =
            format!("{ASH_OUTLINE_VERSION_MAJOR}.{ASH_OUTLINE_VERSION_MINOR}.{ASH_OUTLINE_VERSION_PATCH}");
        assert_eq!(version, env!("CARGO_PKG_VERSION"));
    }
}
