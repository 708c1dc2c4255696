//! The SPIR-V that pipelines are built from.

mod expand;
mod files;
mod source;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, io::Cursor};

pub use source::{ShaderProgram, ShaderSource};

use crate::{Error, Result};

macro_rules! committed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../../shaders/spirv/", $name, ".spv")))),*]
    };
}

/// The programs of `shaders/programs.txt`.
const COMMITTED: &[(&str, &[u8])] = committed![
    "fullscreen.vert",
    "color.vert",
    "color.frag",
    "color_lines.frag",
    "stencil.vert",
    "stencil.frag",
    "key_color.frag",
    "depth_copy.frag",
    "depth_copy_ms.frag",
    "depth_resample.comp",
    "depth_resample_ids.comp",
    "picture.vert",
    "picture.frag",
    "picture_ms.frag",
    "picture_lines.frag",
    "picture_lines_ms.frag",
    "distance_mask.vert",
    "distance_mask.frag",
    "distance_surface.frag",
    "distance_wires.vert",
    "distance_wires.frag",
    "distance_layer.comp",
    "distance_layer_ms.comp",
    "distance_ids.comp",
    "distance_ids_ms_scene.comp",
    "distance_ids_ms_depth.comp",
    "distance_ids_ms.comp",
    "distance_edges_by_id.comp",
    "distance_edges_by_id_ms.comp",
    "distance_edges_by_depth.comp",
    "distance_edges_by_depth_ms.comp",
    "distance_search_by_id.comp",
    "distance_search_by_id_ms.comp",
    "distance_search_by_depth.comp",
    "distance_search_by_depth_ms.comp",
    "distance_composite.vert",
    "distance_composite.frag",
    "line_depth.frag",
    "distance_composite_tested.frag",
    "distance_composite_tested_ms.frag",
];

/// A full set of our shaders, for [`Renderer::set_shaders`](crate::Renderer::set_shaders). The default is the
/// set that the crate ships, and a [`ShaderSource`] compiles another.
#[derive(Clone, Debug, Default)]
pub struct Shaders {
    recompiled: BTreeMap<&'static str, Vec<u32>>,
}

impl Shaders {
    pub(crate) fn spirv(&self, name: &str) -> Result<Vec<u32>> {
        if let Some(code) = self.recompiled.get(name) {
            return Ok(code.clone());
        }
        let bytes =
            COMMITTED.iter().find(|(program, _)| *program == name).map_or(&[][..], |(_, bytes)| bytes);
        ash::util::read_spv(&mut Cursor::new(bytes))
            .map_err(|error| Error::Shader(format!("{name}: {error}")))
    }
}
