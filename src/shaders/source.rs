//! Our GLSL, with a user's changes, and its compilation.

use std::{collections::BTreeMap, fs, io, path::Path};

use ash::vk;

use super::{Shaders, expand::Expander, files};
use crate::{Error, Result};

const LINE_FUNCTION: &str = "include/line_function.glsl";
const SPIRV_MAGIC: u32 = 0x0723_0203;
/// A missing function or an open brace fails on this line, which is still the user's file to the compiler.
const LINE_FUNCTION_CHECK: &str = "vec4 checkLineColor(LinePoint point) { return lineColor(point); }";

/// One shader to compile, for Vulkan 1.1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShaderProgram<'a> {
    /// Such as `key_color.frag`.
    pub name: &'a str,
    /// Vertex, fragment or compute.
    pub stage: vk::ShaderStageFlags,
    /// The whole text, which needs no include path and no defines. Its `#line` directives name each file.
    pub glsl: &'a str,
}

#[derive(Clone, Debug)]
pub(super) struct Replacement {
    /// What messages call it.
    pub label: String,
    pub text: String,
}

/// The GLSL that [`Shaders`] are compiled from. The default is what the crate ships.
///
/// ```no_run
/// # fn glslc(_: &str) -> Result<Vec<u32>, String> { unimplemented!() }
/// # fn set(renderer: &mut ash_outline::Renderer) -> ash_outline::Result<()> {
/// let red = "vec4 lineColor(LinePoint point) { return vec4(fract(point.time), 0.0, 0.0, 1.0); }";
/// let source = ash_outline::ShaderSource::default().with_line_function("red.glsl", red);
/// // SAFETY: the compiler is given our text, and its output is returned as it is.
/// let shaders = unsafe { source.compile_with(|program| glslc(program.glsl)) }?;
/// renderer.set_shaders(&shaders)
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct ShaderSource {
    replaced: BTreeMap<&'static str, Replacement>,
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl ShaderSource {
    /// Our GLSL files, by their paths in the crate's `shaders` folder: what to watch for changes.
    pub fn file_names() -> impl Iterator<Item = &'static str> {
        files::ALL.iter().map(|(name, _)| *name)
    }

    /// Colours the lines whose [`effect`](crate::Outline::effect) is not 0 by `glsl`, which defines
    /// `vec4 lineColor(LinePoint point)`. That returns sRGB-encoded colour with straight alpha, which only
    /// distance lines blend by. Messages call the text `file_name`.
    ///
    /// | `LinePoint` | Is |
    /// |---|---|
    /// | `vec2 position`, `vec2 size` | the pixel from the viewport's top left, and the viewport's size |
    /// | `float time` | [`View::time`](crate::View::time) |
    /// | `float distance` | pixels from the silhouette, negative inside it; 0 but for distance lines |
    /// | `float width` | the line's width in pixels |
    /// | `vec4 color`, `uint effect` | the line's own |
    #[must_use]
    pub fn with_line_function(mut self, file_name: &str, glsl: &str) -> Self {
        let text = format!("{}\n{LINE_FUNCTION_CHECK}\n#define LINE_FUNCTION", without_mark(glsl).trim_end());
        self.replaced.insert(LINE_FUNCTION, Replacement { label: file_name.into(), text });
        self
    }

    /// Takes each of our files from an edited copy of the `shaders` folder, where it has that file.
    pub fn with_folder(mut self, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut found_any = false;
        for &(name, shipped) in files::ALL {
            let path = folder.join(name);
            let label = path.display().to_string();
            let text = match fs::read(&path) {
                Ok(bytes) => without_mark(&String::from_utf8_lossy(&bytes)).to_owned(),
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => return Err(Error::Shader(format!("{label}: {error}"))),
            };
            found_any = true;
            if text.lines().ne(shipped.lines()) {
                self.replaced.insert(name, Replacement { label, text });
            }
        }
        let none =
            || format!("{}: it is no folder with any of our shaders, such as color.frag", folder.display());
        found_any.then_some(self).ok_or_else(|| Error::Shader(none()))
    }

    /// Compiles through `compiler`, which returns SPIR-V or a message. It is called only for the programs
    /// that a change reaches. It may run `glslc`, or look up by name what a build script compiled this way.
    ///
    /// # Safety
    /// What `compiler` returns is valid SPIR-V for the program's text, and the line function and edited files
    /// keep the interfaces of ours and read and write within their bounds.
    pub unsafe fn compile_with(
        &self,
        mut compiler: impl FnMut(&ShaderProgram) -> Result<Vec<u32>, String>,
    ) -> Result<Shaders> {
        let mut shaders = Shaders::default();
        for files::Program { name, file, defines } in files::programs() {
            let Some(glsl) = Expander::changed_text(&self.replaced, file, defines)? else { continue };
            let stage = match name.rsplit('.').next() {
                Some("vert") => vk::ShaderStageFlags::VERTEX,
                Some("frag") => vk::ShaderStageFlags::FRAGMENT,
                _ => vk::ShaderStageFlags::COMPUTE,
            };
            let code = compiler(&ShaderProgram { name, stage, glsl: &glsl }).map_err(Error::Shader)?;
            if code.first() != Some(&SPIRV_MAGIC) {
                return Err(Error::Shader(format!("{name}: what the compiler returned is not SPIR-V")));
            }
            shaders.recompiled.insert(name, code);
        }
        Ok(shaders)
    }

    /// Compiles with shaderc. An error gives the file and the line. Needs the `shaderc` feature.
    ///
    /// # Safety
    /// The GLSL keeps the interfaces of ours, and reads and writes within its bounds. On a software driver it runs
    /// in this process, so it is trusted like any other code.
    #[cfg(feature = "shaderc")]
    pub unsafe fn compile_unchecked(&self) -> Result<Shaders> {
        let no_compiler = |error| Error::Shader(format!("cannot start shaderc: {error}"));
        let compiler = shaderc::Compiler::new().map_err(no_compiler)?;
        let mut options = shaderc::CompileOptions::new().map_err(no_compiler)?;
        options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_1 as u32);
        options.set_optimization_level(shaderc::OptimizationLevel::Performance);
        let compile = |program: &ShaderProgram| {
            let kind = match program.stage {
                vk::ShaderStageFlags::VERTEX => shaderc::ShaderKind::Vertex,
                vk::ShaderStageFlags::FRAGMENT => shaderc::ShaderKind::Fragment,
                _ => shaderc::ShaderKind::Compute,
            };
            match compiler.compile_into_spirv(program.glsl, kind, program.name, "main", Some(&options)) {
                Ok(compiled) => Ok(compiled.as_binary().to_vec()),
                Err(shaderc::Error::CompilationError(_, messages)) => Err(messages.trim_end().to_owned()),
                Err(error) => Err(format!("{}: {error}", program.name)),
            }
        };
        // SAFETY: shaderc's output is valid, and the caller answers for the text.
        unsafe { self.compile_with(compile) }
    }
}
