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
    "fullscreen_samples.vert",
    "color.vert",
    "color.frag",
    "color_lines.frag",
    "stencil.vert",
    "stencil_mark.frag",
    "stencil_outline.frag",
    "stencil_clear.frag",
    "key_color.frag",
    "key_color_lines.frag",
    "copy.frag",
    "depth_copy.frag",
    "depth_copy_ms.frag",
    "depth_resample.comp",
    "depth_resample_ids.comp",
    "line_depth.vert",
    "line_depth.frag",
    "line_depth_ms.frag",
    "picture.vert",
    "picture.frag",
    "picture_ms.frag",
    "picture_lines.frag",
    "distance_mask.vert",
    "distance_mask.frag",
    "distance_surface.vert",
    "distance_surface.frag",
    "distance_wires.vert",
    "distance_wires.frag",
    "distance_wires_reverse.frag",
    "distance_surfaces.comp",
    "distance_surfaces_ms.comp",
    "distance_veiled_surfaces.comp",
    "distance_veiled_surfaces_ms.comp",
    "distance_id_surface.comp",
    "distance_id_surface_ms.comp",
    "distance_id_surface_ms2.comp",
    "distance_id_surface_ms3.comp",
    "distance_depths.comp",
    "distance_depths_ms.comp",
    "distance_depths_ms2.comp",
    "distance_order.comp",
    "distance_ids.frag",
    "distance_ids_ms.frag",
    "distance_edges.comp",
    "distance_edges_ms.comp",
    "distance_surface_edges.comp",
    "distance_surface_edges_ms.comp",
    "distance_search.comp",
    "distance_search_ms.comp",
    "distance_pixel_search.comp",
    "distance_pixel_search_ms.comp",
    "distance_composite.vert",
    "distance_composite.frag",
    "distance_composite_ms.frag",
    "distance_composite_tested.frag",
    "distance_composite_tested_ms.frag",
    "distance_solid_search.comp",
    "distance_solid_search_ms.comp",
    "color_plain_lines.frag",
    "picture_lines_ms.frag",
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
