//! Colouring lines by the host's GLSL, through the host's compiler.

use std::{
    ffi::{CStr, CString, c_char, c_void},
    slice,
};

use ash_outline::{ShaderProgram, ShaderSource};

use crate::{
    error::AshOutlineResult,
    handle::{AshOutlineRenderer, with_renderer},
    pointers::required,
    vulkan::VkShaderStageFlagBits,
};

/// Compiles one shader for Vulkan 1.1, or looks up by `name` what was compiled earlier. `glsl` needs no include
/// path and no defines. Returns the SPIR-V, which we copy at once and do not free, or null on failure.
pub type AshOutlineCompile = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        name: *const c_char,
        stage: VkShaderStageFlagBits,
        glsl: *const c_char,
        out_word_count: *mut usize,
    ) -> *const u32,
>;

/// Colours the lines whose `effect` is not 0 by `glsl`, which defines `vec4 lineColor(LinePoint point)`.
/// `compile` is called for each of our shaders that uses it, and then every pipeline is rebuilt. If anything
/// fails, the old ones stay. Null for `glsl` brings back flat colours, and needs no `compile`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_set_line_function(
    renderer: Option<&AshOutlineRenderer>,
    glsl: *const c_char,
    compile: AshOutlineCompile,
    user_data: *mut c_void,
) -> AshOutlineResult {
    // SAFETY: the pointer rules, and `compile` does what its type says.
    with_renderer(renderer, |renderer| unsafe {
        if glsl.is_null() {
            return Ok(renderer.set_shaders(&Default::default())?);
        }
        let compile = required("compile", compile)?;
        let text = CStr::from_ptr(glsl).to_string_lossy();
        let source = ShaderSource::default().with_line_function("line function", &text);
        let shaders = source.compile_with(|&ShaderProgram { name, stage, glsl, .. }| {
            let [c_name, glsl] = [name, glsl].map(|text| CString::new(text).unwrap_or_default());
            let mut count = 0;
            let words = compile(user_data, c_name.as_ptr(), stage, glsl.as_ptr(), &mut count);
            if words.is_null() {
                return Err(format!("the host's compiler failed on {name}"));
            }
            Ok(slice::from_raw_parts(words, count).to_vec())
        })?;
        Ok(renderer.set_shaders(&shaders)?)
    })
}
