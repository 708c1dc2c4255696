//! The C library as it is installed: its header, its two forms, its build files and its functions.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use anyhow::Result;
use tempfile::TempDir;

use crate::run::{Pictures, host, in_repository, in_target, succeed, validated};

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

/// Running the C host also builds the library, which must not happen twice at once.
pub fn penguins() -> &'static Pictures {
    static PICTURES: LazyLock<Pictures> = LazyLock::new(|| host("c").expect("the C host runs"));
    &PICTURES
}

/// A fresh prefix, which was not known when the library was configured.
struct Installed(TempDir);

impl Installed {
    fn new() -> Result<Self> {
        penguins();
        let (build, prefix) = (in_target("hosts/c/library"), tempfile::tempdir()?);
        succeed(Command::new("cmake").arg("--install").arg(build).arg("--prefix").arg(prefix.path()))?;
        Ok(Self(prefix))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn pkg_config(&self, arguments: &[&str]) -> Result<String> {
        succeed(Command::new("pkg-config").env("PKG_CONFIG_PATH", self.path("lib/pkgconfig")).args(arguments))
    }

    /// Builds a C99 program with the example's device, and the flags that pkg-config gives.
    fn compile(&self, sources: &[PathBuf], package: &str) -> Result<PathBuf> {
        let flags = self.pkg_config(&["--cflags", "--libs", package, "vulkan", "libpng"])?;
        let (example, program) = (in_repository("capi/example"), self.path(package));
        let mut cc = Command::new("cc");
        cc.arg("-std=c99").args(WARNINGS).arg("-I").arg(&example).args(sources).arg(example.join("gpu.c"));
        cc.args(flags.split_whitespace()).arg(format!("-Wl,-rpath,{}", self.path("lib").display()));
        succeed(cc.arg("-lm").arg("-o").arg(&program))?;
        Ok(program)
    }

    fn check_example(&self, program: &Path, shared: bool) -> Result<()> {
        assert_eq!(needed_libraries(program)?.contains("[libash_outline_c.so]"), shared, "{program:?}");
        let picture = self.path("picture.png");
        validated(Command::new(program).arg(&picture))?;
        assert!(
            image::open(picture)?.into_rgba8() == penguins().outlined,
            "{program:?} draws another picture"
        );
        Ok(())
    }
}

fn needed_libraries(file: &Path) -> Result<String> {
    succeed(Command::new("readelf").arg("--dynamic").arg(file))
}

#[test]
fn the_example_builds_with_cmake_shared_and_static() -> Result<()> {
    let installed = Installed::new()?;
    let build = installed.path("build");
    for linkage in ["shared", "static"] {
        let mut configure = Command::new("cmake");
        configure.arg("-S").arg(in_repository("capi/example")).arg("-B").arg(&build);
        succeed(configure.arg(format!("-DLINKAGE={linkage}")).env("CMAKE_PREFIX_PATH", installed.0.path()))?;
        succeed(Command::new("cmake").arg("--build").arg(&build))?;
        installed.check_example(&build.join("penguins"), linkage == "shared")?;
    }
    Ok(())
}

#[test]
fn the_example_builds_with_pkg_config_shared_and_static() -> Result<()> {
    let installed = Installed::new()?;
    for (package, shared) in [("ash-outline", true), ("ash-outline-static", false)] {
        installed
            .check_example(&installed.compile(&[in_repository("capi/example/main.c")], package)?, shared)?;
    }
    assert_eq!(installed.pkg_config(&["--modversion", "ash-outline"])?.trim(), env!("CARGO_PKG_VERSION"));
    let glsl = installed.pkg_config(&["--variable=glsldir", "ash-outline"])?;
    let include = fs::read_to_string(Path::new(glsl.trim()).join("ash_outline_mask.glsl"))?;
    assert_eq!(include, ash_outline::MaskPass::GLSL);
    Ok(())
}

#[test]
fn the_functions_draw_and_refuse_as_the_header_says() -> Result<()> {
    let installed = Installed::new()?;
    let sources = ["harness", "drawing", "embedding", "errors", "line_art", "masks", "versions"];
    let sources = sources.map(|name| in_repository(&format!("tests/hosts/c/{name}.c")));
    let printed =
        validated(Command::new(installed.compile(&sources, "ash-outline")?).current_dir(&installed.0))?;
    assert!(printed.contains(" checks, 0 failed"), "{printed}");
    Ok(())
}

#[test]
fn a_cpp_program_links_without_the_vulkan_loader() -> Result<()> {
    let installed = Installed::new()?;
    assert!(!needed_libraries(&installed.path("lib/libash_outline_c.so"))?.contains("vulkan"));
    let (source, program) = (installed.path("main.cpp"), installed.path("program"));
    let body = "return ash_outline_create(nullptr, nullptr) != ASH_OUTLINE_RESULT_NULL;";
    fs::write(
        &source,
        format!("#define VK_NO_PROTOTYPES\n#include <ash_outline.h>\nint main() {{ {body} }}\n"),
    )?;
    let flags = installed.pkg_config(&["--cflags", "--libs", "ash-outline-static"])?;
    let mut compiler = Command::new("c++");
    succeed(
        compiler
            .arg("-std=c++11")
            .args(WARNINGS)
            .arg(source)
            .args(flags.split_whitespace())
            .arg("-o")
            .arg(&program),
    )?;
    succeed(&mut Command::new(program)).map(drop)
}

/// A field added later could fall into an older struct's padding, and be read from there.
#[test]
fn no_struct_in_the_header_has_padding() -> Result<()> {
    let header = in_repository("capi/include/ash_outline.h");
    let mut cc = Command::new("cc");
    succeed(cc.args(["-std=c99", "-Wpadded", "-fsyntax-only", "-xc"]).args(WARNINGS).arg(header)).map(drop)
}
