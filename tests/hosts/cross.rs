//! What the C library's CMake build asks of cargo under a toolchain file. `echo` stands in for cargo.

use std::{fs, process::Command};

use anyhow::Result;

use crate::run::{in_repository, succeed};

/// Cargo's command line, and the script that installs what it builds.
fn build_for(system: &str, processor: &str, more: &str) -> Result<(String, String)> {
    let folder = tempfile::tempdir()?;
    let (toolchain, build) = (folder.path().join("toolchain.cmake"), folder.path().join("build"));
    // The machine's own compiler passes for the target's, so long as CMake does not run it.
    let text = format!(
        "set(CMAKE_SYSTEM_NAME {system})\nset(CMAKE_SYSTEM_PROCESSOR {processor})\n\
         set(CMAKE_C_COMPILER /usr/bin/gcc)\nset(CMAKE_C_COMPILER_FORCED ON)\n\
         set(CMAKE_INSTALL_NAME_TOOL true)\nset(CMAKE_RC_COMPILER true)\n{more}"
    );
    fs::write(&toolchain, text)?;
    let mut configure = Command::new("cmake");
    configure.arg("-S").arg(in_repository("capi")).arg("-B").arg(&build).arg("--toolchain").arg(toolchain);
    succeed(configure.arg("-DCARGO=echo"))?;
    let printed = succeed(Command::new("cmake").arg("--build").arg(&build))?;
    Ok((printed, fs::read_to_string(build.join("cmake_install.cmake"))?))
}

#[test]
fn cargo_gets_the_toolchains_target_and_linker() -> Result<()> {
    let board = "set(CMAKE_SYSROOT /board)\nset(CMAKE_SHARED_LINKER_FLAGS_INIT -Lextra)";
    let named = "set(ASH_OUTLINE_RUST_TARGET powerpc64-unknown-freebsd CACHE STRING \"\")";
    let on_mac = "-install_name,@rpath/libash_outline_c.dylib";
    let cases = [
        ("Linux", "aarch64", board, "aarch64-unknown-linux-gnu", "so", "-Lextra -Clink-arg=--sysroot=/board"),
        ("Linux", "armv7l", "", "armv7-unknown-linux-gnueabihf", "so", "-soname,libash_outline_c.so"),
        ("Windows", "AMD64", "", "x86_64-pc-windows-gnu", "dll.a", "--profile release"),
        ("Darwin", "x86_64", "set(CMAKE_OSX_ARCHITECTURES arm64)", "aarch64-apple-darwin", "dylib", on_mac),
        ("FreeBSD", "ppc64", named, "powerpc64-unknown-freebsd", "so", "-soname,libash_outline_c.so"),
    ];
    for (system, processor, more, target, extension, flags) in cases {
        let (cargo, install) = build_for(system, processor, more)?;
        for wanted in [&format!("--target {target} "), "-Clinker=/usr/bin/gcc", flags] {
            assert!(cargo.contains(wanted), "no {wanted:?} in {cargo}");
        }
        assert!(install.contains(&format!("/{target}/release/libash_outline_c.{extension}\"")), "{install}");
    }
    Ok(())
}

#[test]
fn an_unknown_target_is_not_built_for_this_machine_instead() {
    for (system, more) in [("FreeBSD", ""), ("Darwin", "set(CMAKE_OSX_ARCHITECTURES arm64 x86_64)")] {
        let error = build_for(system, "x86_64", more).unwrap_err().to_string();
        assert!(error.contains("ASH_OUTLINE_RUST_TARGET"), "{error}");
    }
}
