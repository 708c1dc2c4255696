//! Mesh primitives as indexed triangle lists in the renderer's vertex format.

use glam::{Affine2, Vec2, Vec3};
use gltf::json::{
    self, Index,
    accessor::Type,
    mesh::{Mode, MorphTarget, Semantic},
    validation::Checked::Valid,
};

use super::{
    accessor::{Accessor, Accessors},
    error::{Result, ensure, fault},
    material::{Coat, Mapping},
    morph::{Morph, Offset},
};
use crate::{Blend, Color, Vertex};

/// Triangles with one coat.
#[derive(Clone, Debug)]
pub(super) struct Primitive {
    pub coat: Coat,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// One more than the highest joint that moves a vertex, or 0 without joints.
    pub joint_count: usize,
    pub morph: Morph,
    /// The most weight that a vertex loses by keeping only four joints, as a share of its heaviest.
    pub dropped_weight: f32,
}

/// Why a primitive cannot be drawn, if it cannot.
pub(super) fn reason_to_skip(source: &json::mesh::Primitive) -> Option<&'static str> {
    match source.mode {
        Valid(Mode::Points) => Some("points"),
        Valid(Mode::Lines | Mode::LineLoop | Mode::LineStrip) => Some("lines"),
        _ if !source.attributes.contains_key(&Valid(Semantic::Positions)) => Some("no positions"),
        _ => None,
    }
}

struct Attributes<'a> {
    source: &'a json::mesh::Primitive,
    accessors: &'a Accessors<'a>,
    count: usize,
}

impl<'a> Attributes<'a> {
    fn per_vertex(&self, index: Index<json::Accessor>, shapes: &[Type]) -> Result<&'a Accessor<'a>> {
        let accessor = self.accessors.get(index, shapes)?;
        let (count, vertices) = (accessor.count, self.count);
        ensure!(count >= vertices, "accessors[{index}].count is {count}, but there are {vertices} vertices");
        Ok(accessor)
    }

    fn get(&self, semantic: Semantic, shapes: &[Type]) -> Result<Option<&'a Accessor<'a>>> {
        let index = self.source.attributes.get(&Valid(semantic.clone()));
        let accessor = index.map(|&index| self.per_vertex(index, shapes));
        accessor.transpose().map_err(|error| error.under(semantic.to_string()))
    }

    /// Each set's joints and weights.
    fn influence_sets(&self) -> Result<Vec<[&'a Accessor<'a>; 2]>> {
        let mut sets = Vec::new();
        while let Some(joints) = self.get(Semantic::Joints(sets.len() as u32), &[Type::Vec4])? {
            let set = sets.len() as u32;
            let weights = self.get(Semantic::Weights(set), &[Type::Vec4])?;
            sets.push([joints, weights.ok_or_else(|| fault!("it has JOINTS_{set} but no WEIGHTS_{set}"))?]);
        }
        Ok(sets)
    }

    fn uvs(&self, mapping: Option<Mapping>, used: &[u32]) -> Result<Vec<Vec2>> {
        // A width map may need them where no texture does.
        let (set, transform) =
            mapping.map_or((0, Affine2::IDENTITY), |mapping| (mapping.set, mapping.transform));
        let Some(set) = self.get(Semantic::TexCoords(set), &[Type::Vec2])? else {
            return Ok(vec![Vec2::ZERO; used.len()]);
        };
        let uv = |&vertex: &u32| {
            let uv = transform.transform_point2(set.floats(vertex as usize)?.into());
            ensure!(uv.is_finite(), "vertex {vertex} has texture coordinates {uv} once they are transformed");
            Ok(uv)
        };
        used.iter().map(uv).collect()
    }

    fn offsets(&self, target: &MorphTarget, used: &[u32]) -> Result<Vec<Offset>> {
        let open = |index: Option<_>| index.map(|index| self.per_vertex(index, &[Type::Vec3])).transpose();
        let (positions, normals) = (open(target.positions)?, open(target.normals)?);
        let mut offsets = Vec::new();
        for (vertex, &source) in (0..).zip(used) {
            let (position, normal) = (vector(positions, source)?, vector(normals, source)?);
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                offsets.push(Offset { vertex, position, normal });
            }
        }
        Ok(offsets)
    }
}

fn vector(accessor: Option<&Accessor>, vertex: u32) -> Result<Vec3> {
    accessor.map_or(Ok(Vec3::ZERO), |accessor| accessor.floats(vertex as usize).map(Vec3::from))
}

impl Primitive {
    pub fn read(source: &json::mesh::Primitive, mut coat: Coat, accessors: &Accessors) -> Result<Self> {
        let mut attributes = Attributes { source, accessors, count: 0 };
        let positions = attributes.get(Semantic::Positions, &[Type::Vec3])?;
        attributes.count = positions.map_or(0, |positions| positions.count);
        let normals = attributes.get(Semantic::Normals, &[Type::Vec3])?;
        let colors = attributes.get(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?;
        let colors = colors.filter(|_| coat.takes_vertex_colors.any());
        let influence_sets = attributes.influence_sets()?;
        let targets = source.targets.as_deref().unwrap_or_default();

        let mut indices = triangles(&attributes).map_err(|error| error.under("indices"))?;
        let used = renumber(&mut indices);
        let mut uvs = attributes.uvs(coat.texture.map(|(_, mapping)| mapping), &used)?;
        coat.confine(&mut uvs);
        let (mut vertices, mut morph) = (Vec::with_capacity(used.len()), Morph::default());
        let (mut joint_count, mut dropped_weight, mut influences) = (0, 0.0_f32, Vec::new());
        for (&index, uv) in used.iter().zip(uvs) {
            let at = index as usize;
            let normal = vector(normals, index)?;
            let mut vertex =
                Vertex::new(vector(positions, index)?.into(), uv.into()).with_normal(normal.into());
            if let Some(colors) = colors {
                let (channels, taken): ([f32; 4], _) = (colors.floats(at)?, coat.takes_vertex_colors);
                let color =
                    Color::linear(std::array::from_fn(|it| if taken.test(it) { channels[it] } else { 1.0 }));
                let opaque = coat.part.blend == Blend::Opaque;
                vertex = vertex.with_color(if opaque { color.with_alpha(1.0) } else { color });
            }
            if !influence_sets.is_empty() {
                let (joints, weights) = heaviest_four(&influence_sets, at, &mut influences)?;
                joint_count =
                    joints.iter().fold(joint_count, |most, &joint| most.max(usize::from(joint) + 1));
                vertex = vertex.with_joints(joints, weights);
                let dropped = influences[4..].iter().map(|(_, weight)| weight).sum::<f32>();
                dropped_weight = dropped_weight.max(dropped / influences[0].1);
            }
            if normals.is_some() && !targets.is_empty() {
                morph.normals.push(normal);
            }
            vertices.push(vertex);
        }
        for (index, target) in targets.iter().enumerate() {
            let offsets = attributes.offsets(target, &used);
            morph.targets.push(offsets.map_err(|error| error.under(format_args!("targets[{index}]")))?);
        }
        Ok(Self { coat, vertices, indices, joint_count, morph, dropped_weight })
    }
}

fn triangles(attributes: &Attributes) -> Result<Vec<u32>> {
    let Attributes { source, accessors, count } = *attributes;
    let mut order = match source.indices {
        Some(indices) => accessors.get(indices, &[Type::Scalar])?.indices()?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= count) {
        return Err(fault!("index {index} is out of range for {count} vertices"));
    }
    let threes = order.windows(3);
    Ok(match source.mode {
        Valid(Mode::TriangleStrip) => {
            threes.enumerate().flat_map(|(at, v)| [v[0], v[1 + at % 2], v[2 - at % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => threes.flat_map(|v| [v[1], v[2], order[0]]).collect(),
        _ => {
            order.truncate(order.len() / 3 * 3);
            order
        }
    })
}

/// Returns the vertices in use and makes `indices` count among those. Primitives may share one long
/// accessor, and the vertices of the others would spoil this one's bounds.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    }
    used
}

fn heaviest_four(
    sets: &[[&Accessor; 2]],
    vertex: usize,
    all: &mut Vec<(f32, f32)>,
) -> Result<([u16; 4], [f32; 4])> {
    all.clear();
    for [joints, weights] in sets {
        all.extend(joints.floats::<4>(vertex)?.into_iter().zip(weights.floats::<4>(vertex)?));
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    // A vertex with no weight at all follows its first joint, rather than collapse to the origin.
    let heaviest = all[0].1;
    let share =
        |slot: usize| if slot == 0 { 1.0 } else { all[slot].1.max(0.0) / heaviest.max(f32::MIN_POSITIVE) };
    let weights: [f32; 4] = std::array::from_fn(share);
    Ok((std::array::from_fn(|slot| if weights[slot] > 0.0 { all[slot].0 as u16 } else { 0 }), weights))
}
