//! `KHR_draco_mesh_compression`. Each compressed primitive gets new accessors to its decoded data, and is then
//! read like any other.

use std::collections::{BTreeMap, BTreeSet};

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::{
    Accessor, Index, Root,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::View,
    mesh::{Mode, Primitive},
    validation::Checked::Valid,
};
use serde::Deserialize;

use super::{
    accessor::largest,
    error::{Result, ensure, fault},
    extensions::extension,
    files::Buffers,
    limits,
    primitive::reason_to_skip,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<View>,
    /// The id that each attribute has in the Draco data.
    attributes: BTreeMap<String, u32>,
}

fn decode(bytes: &[u8]) -> Result<Mesh> {
    let most = DecodeLimits::default()
        .with_max_points(limits::VERTICES)
        .with_max_faces(limits::INDICES / 3)
        .with_max_decoded_bytes(limits::BYTES);
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(most), &mut mesh);
    decoded.map_err(|error| fault!("its Draco data cannot be decoded: {error}"))?;
    limits::at_most("its number of vertices", mesh.num_points() as u64, limits::VERTICES)?;
    Ok(mesh)
}

fn add_accessor(
    root: &mut Root,
    buffers: &mut Buffers,
    words: &[u32],
    shape: Type,
    component: ComponentType,
) -> Index<Accessor> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let view = root.push(View {
        buffer: Index::new(0),
        byte_length: bytes.len().into(),
        byte_offset: None,
        byte_stride: None,
        name: None,
        target: None,
        extensions: None,
        extras: Default::default(),
    });
    buffers.set_view(view.value(), bytes);
    root.push(Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: (words.len() / shape.multiplicity()).into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        normalized: false,
        sparse: None,
        min: None,
        max: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    })
}

/// What stands for 1 in an accessor's numbers.
fn unit(accessor: &Accessor) -> f32 {
    match accessor.component_type {
        Valid(GenericComponentType(component)) if accessor.normalized => largest(component),
        _ => 1.0,
    }
}

fn unpack_primitive(primitive: &mut Primitive, root: &mut Root, buffers: &mut Buffers) -> Result<()> {
    let all = primitive.extensions.as_ref().map(|it| &it.others);
    let packed = extension::<Packed>(all, "KHR_draco_mesh_compression")?;
    let Some(packed) = packed.filter(|_| reason_to_skip(primitive).is_none()) else { return Ok(()) };
    let mesh = decode(buffers.view(root, packed.buffer_view)?)?;
    for (semantic, accessor) in &mut primitive.attributes {
        let declared = &root.accessors[accessor.value()];
        let (Valid(semantic), Valid(shape)) = (semantic, declared.type_) else { continue };
        let name = semantic.to_string();
        let Some(&id) = packed.attributes.get(&name) else { continue };
        let attribute = mesh.attribute_by_unique_id(id);
        let attribute =
            attribute.ok_or_else(|| fault!("{name} is attribute {id}, which its Draco data lacks"))?;
        let (found, width) = (usize::from(attribute.num_components()), shape.multiplicity());
        ensure!(
            found == width,
            "{name} has {found} components in its Draco data, and {width} in accessors[{accessor}]"
        );
        buffers.allow_for((mesh.num_points() * width * 4) as u64)?;
        let is_float = attribute.data_type() == DataType::Float32;
        let unit = if is_float { 1.0 } else { unit(declared) };
        let floats = attribute.read_f32s(mesh.num_points(), width);
        let words: Vec<_> = floats.into_iter().map(|float| (float / unit).to_bits()).collect();
        *accessor = add_accessor(root, buffers, &words, shape, ComponentType::F32);
    }
    buffers.allow_for(mesh.num_faces() as u64 * 12)?;
    let indices: Vec<u32> = mesh.faces().as_flattened().iter().map(|point| point.0).collect();
    primitive.indices = Some(add_accessor(root, buffers, &indices, Type::Scalar, ComponentType::U32));
    primitive.mode = Valid(Mode::Triangles);
    Ok(())
}

/// Decodes the meshes of these nodes.
pub(super) fn unpack(root: &mut Root, nodes: &[usize], buffers: &mut Buffers) -> Result<()> {
    let meshes: BTreeSet<_> = nodes.iter().filter_map(|&node| Some(root.nodes[node].mesh?.value())).collect();
    for mesh in meshes {
        let mut primitives = std::mem::take(&mut root.meshes[mesh].primitives);
        for (index, primitive) in primitives.iter_mut().enumerate() {
            unpack_primitive(primitive, root, buffers)
                .map_err(|error| error.under(format_args!("meshes[{mesh}].primitives[{index}]")))?;
        }
        root.meshes[mesh].primitives = primitives;
    }
    // The data may hold more than its accessors declared.
    limits::check(root)
}
