//! A scene's line function, and edited copies of our shaders.

use std::path::Path;

use anyhow::Result;
use ash_outline::Shaders;

#[cfg(feature = "shaderc")]
pub fn compile(line_function: Option<&Path>, folder: Option<&Path>) -> Result<Shaders> {
    use anyhow::{Context, ensure};
    const MOST_BYTES: u64 = 1 << 20;

    let mut source = ash_outline::ShaderSource::default();
    if let Some(folder) = folder {
        source = source.with_folder(folder)?;
    }
    if let Some(path) = line_function {
        let read = || {
            let file = path.metadata()?;
            ensure!(
                file.is_file() && file.len() <= MOST_BYTES,
                "it must be a file of at most {MOST_BYTES} bytes"
            );
            Ok(std::fs::read(path)?)
        };
        let bytes = read().with_context(|| format!("cannot read the line function {}", path.display()))?;
        source = source.with_line_function(&path.display().to_string(), &String::from_utf8_lossy(&bytes));
    }
    // SAFETY: the GLSL is the user's own, who answers for it as for any program that they run.
    Ok(unsafe { source.compile_unchecked() }?)
}

#[cfg(not(feature = "shaderc"))]
pub fn compile(line_function: Option<&Path>, folder: Option<&Path>) -> Result<Shaders> {
    let Some(path) = line_function.or(folder) else { return Ok(Shaders::default()) };
    anyhow::bail!(
        "{}: this build cannot compile GLSL; build it again with `--features shaderc`",
        path.display()
    )
}
