//! The most that one model may hold. A small file can describe a huge model by using its data many times,
//! so these count uses, and the JSON alone is enough to check most of them.

use gltf::json::{Accessor, Index, Root, mesh::Semantic, validation::Checked::Valid};

use super::{
    error::{Result, ensure},
    instancing::Instancing,
};

pub(super) const BYTES: u64 = crate::scene::limits::FILE_BYTES;
pub(super) const JSON_VALUES: u64 = 1 << 23;
pub(super) const TEXELS: u64 = crate::scene::limits::TEXELS;
pub(super) const NODE_DEPTH: u64 = 1 << 10;
const NODES: u64 = 1 << 18;
pub(super) const VERTICES: u64 = crate::limits::MESH_VERTICES as u64;
pub(super) const INDICES: u64 = 1 << 26;
const ATTRIBUTES: u64 = 64;
const DRAWN_INDICES: u64 = 1 << 27;
const PARTS: u64 = crate::limits::PARTS as u64 / 2;
const JOINTS: u64 = 1 << 20;
const MORPH_WEIGHTS: u64 = 1 << 20;
const MORPH_OFFSETS: u64 = 1 << 26;
const SPARSE_ELEMENTS: u64 = 1 << 26;
const KEYFRAME_VALUES: u64 = 1 << 26;

pub(super) fn at_most(what: &str, value: u64, limit: u64) -> Result<()> {
    ensure!(value <= limit, "{what} is {value}, and the limit is {limit}");
    Ok(())
}

fn total(what: &str, counts: impl Iterator<Item = u64>, limit: u64) -> Result<()> {
    at_most(what, counts.fold(0, u64::saturating_add), limit)
}

#[derive(Clone, Copy, Default)]
struct MeshSize {
    vertices: u64,
    indices: u64,
    offsets: u64,
    targets: u64,
    parts: u64,
}

/// Refuses a model that is too large, before any of its buffers is read.
pub(super) fn check(root: &Root) -> Result<()> {
    at_most("the number of nodes", root.nodes.len() as u64, NODES)?;
    total("the size of all buffers in bytes", root.buffers.iter().map(|buffer| buffer.byte_length.0), BYTES)?;
    for (index, accessor) in root.accessors.iter().enumerate() {
        at_most("its count", accessor.count.0, INDICES)
            .map_err(|error| error.under(format_args!("accessors[{index}]")))?;
    }
    let sparse = root.accessors.iter().filter_map(|accessor| Some(accessor.sparse.as_ref()?.count.0));
    total("the number of sparse elements", sparse, SPARSE_ELEMENTS)?;
    total("the number of joints", root.skins.iter().map(|skin| skin.joints.len() as u64), JOINTS)?;

    let count = |accessor: &Index<Accessor>| root.get(*accessor).map_or(0, |accessor| accessor.count.0);
    let samplers = root.animations.iter().flat_map(|animation| {
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.value()))
    });
    let keys = samplers.map(|sampler| count(&sampler.input).max(count(&sampler.output)));
    total("the number of keyframe values", keys, KEYFRAME_VALUES)?;

    let mut sizes = vec![MeshSize::default(); root.meshes.len()];
    for (size, mesh) in sizes.iter_mut().zip(&root.meshes) {
        for primitive in &mesh.primitives {
            at_most("a primitive's number of attributes", primitive.attributes.len() as u64, ATTRIBUTES)?;
            let positions = primitive.attributes.get(&Valid(Semantic::Positions)).map_or(0, count);
            let indices = primitive.indices.as_ref().map_or(positions, count);
            let targets = primitive.targets.as_ref().map_or(0, Vec::len) as u64;
            size.vertices += positions.min(indices);
            size.indices += indices;
            size.offsets += positions.min(indices) * targets;
            size.targets = size.targets.max(targets);
            size.parts += 1;
        }
    }
    total("the number of vertices", sizes.iter().map(|size| size.vertices), VERTICES)?;
    total("the number of indices", sizes.iter().map(|size| size.indices), INDICES)?;
    let mut shown = Vec::new();
    for (index, node) in root.nodes.iter().enumerate() {
        let Some(size) = node.mesh.and_then(|mesh| sizes.get(mesh.value())) else { continue };
        let count = Instancing::of(node).and_then(|it| it.map_or(Ok(1), |it| it.count(root)));
        shown.push((size, count.map_err(|error| error.under(format_args!("nodes[{index}]")))?));
    }
    let each_node = |of: fn(&MeshSize) -> u64| shown.iter().map(move |(size, _)| of(size));
    let each_instance =
        |of: fn(&MeshSize) -> u64| shown.iter().map(move |(size, count)| of(size).saturating_mul(*count));
    total("the number of primitives over all nodes", each_instance(|size| size.parts.max(1)), PARTS)?;
    total("the number of indices over all nodes", each_instance(|size| size.indices), DRAWN_INDICES)?;
    total("the number of morph weights over all nodes", each_node(|size| size.targets), MORPH_WEIGHTS)?;
    total("vertices times morph targets over all nodes", each_node(|size| size.offsets), MORPH_OFFSETS)
}
