//! The GLSL of the `shaders` folder, compiled in.

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../shaders/", $name)))),*]
    };
}

/// Each file's path and text.
pub(super) const ALL: &[(&str, &str)] = embed![
    "color.frag",
    "color.vert",
    "depth_copy.frag",
    "depth_resample.comp",
    "distance_composite.frag",
    "distance_composite.vert",
    "distance_edges.comp",
    "distance_layer.comp",
    "distance_mask.frag",
    "distance_mask.vert",
    "distance_search.comp",
    "distance_wires.frag",
    "distance_wires.vert",
    "fullscreen.vert",
    "include/ash_outline_mask.glsl",
    "include/composite.glsl",
    "include/depth.glsl",
    "include/discs.glsl",
    "include/edge_fit.glsl",
    "include/edgels.glsl",
    "include/edges_by_depth.glsl",
    "include/edges_by_id.glsl",
    "include/field.glsl",
    "include/folds.glsl",
    "include/fragments.glsl",
    "include/geometry.glsl",
    "include/id_source.glsl",
    "include/ids.glsl",
    "include/inner_edges.glsl",
    "include/inner_lines.glsl",
    "include/jumps.glsl",
    "include/kbuffer.glsl",
    "include/keys.glsl",
    "include/layers.glsl",
    "include/levels.glsl",
    "include/lighting.glsl",
    "include/line.glsl",
    "include/line_color.glsl",
    "include/line_function.glsl",
    "include/lines_by_depth.glsl",
    "include/lines_by_id.glsl",
    "include/looks.glsl",
    "include/mask.glsl",
    "include/mask_source.glsl",
    "include/measure.glsl",
    "include/neighbourhood.glsl",
    "include/normals.glsl",
    "include/occluders.glsl",
    "include/paint.glsl",
    "include/part.glsl",
    "include/picture.glsl",
    "include/pieces.glsl",
    "include/render_grid.glsl",
    "include/results.glsl",
    "include/seeds.glsl",
    "include/silhouette.glsl",
    "include/smooth_ids.glsl",
    "include/srgb.glsl",
    "include/stencil.glsl",
    "include/texture.glsl",
    "include/tiles.glsl",
    "include/view.glsl",
    "include/wires.glsl",
    "key_color.frag",
    "picture.frag",
    "picture.vert",
    "stencil.frag",
    "stencil.vert",
];

pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    ALL.iter().copied().find(|(known, _)| *known == name)
}

/// A row of `programs.txt`.
pub(super) struct Program {
    pub name: &'static str,
    pub file: &'static str,
    pub defines: &'static str,
}

pub(super) fn programs() -> impl Iterator<Item = Program> {
    let rows = include_str!("../../shaders/programs.txt").lines().filter(|row| !row.starts_with('#'));
    rows.filter_map(|row| {
        let (name, rest) = row.split_once(' ')?;
        let (file, defines) = rest.trim_start().split_once(' ').unwrap_or((rest.trim(), ""));
        Some(Program { name, file, defines })
    })
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, path::Path};

    #[test]
    fn every_file_and_program_of_the_folder_is_listed() {
        let mut on_disk = BTreeSet::new();
        for folder in ["", "include/"] {
            let entries =
                Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(folder).read_dir().unwrap();
            let names = entries.map(|entry| format!("{folder}{}", entry.unwrap().file_name().display()));
            on_disk.extend(
                names.filter(|name| {
                    [".vert", ".frag", ".comp", ".glsl"].iter().any(|end| name.ends_with(end))
                }),
            );
        }
        assert_eq!(super::ALL.iter().map(|(name, _)| name.to_string()).collect::<BTreeSet<_>>(), on_disk);
        assert!(super::programs().all(|program| on_disk.contains(program.file)));
        assert_eq!(super::programs().count(), crate::shaders::COMMITTED.len());
    }
}
