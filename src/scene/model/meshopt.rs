//! `EXT_meshopt_compression` and its successor `KHR_meshopt_compression`, which compress whole buffer views.

use gltf::json::{Buffer, Root, buffer::View};
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;

use super::{
    error::{Result, ensure, fault},
    extensions::extension,
    files::Buffers,
};

const NAMES: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

impl Packed {
    fn of(view: &View) -> Result<Option<Self>> {
        let all = view.extensions.as_ref().map(|it| &it.others);
        NAMES.iter().find_map(|name| extension(all, name).transpose()).transpose()
    }

    fn decode(&self, buffers: &Buffers) -> Result<Vec<u8>> {
        let source = buffers.stretch(self.buffer, self.byte_offset, self.byte_length)?;
        let (count, stride, workspace) = (self.count, self.byte_stride, &mut Workspace::default());
        let decoded = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace),
            Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace),
            Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace),
        };
        let filtered = decoded.and_then(|mut bytes| {
            match self.filter {
                Filter::None => {}
                Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
                Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
                Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
                Filter::Color => codec::decode_filter_color(&mut bytes, count, stride, workspace)?,
            }
            Ok(bytes)
        });
        filtered.map_err(|error| fault!("its meshopt data is damaged: {error}"))
    }
}

/// A buffer with no uri then only holds the place of what is decompressed.
pub(super) fn is_used(root: &Root) -> bool {
    root.extensions_used.iter().chain(&root.extensions_required).any(|name| NAMES.contains(&name.as_str()))
}

/// Whether a buffer is only for readers that cannot decompress. Its file need not be there.
pub(super) fn is_stand_in(buffer: &Buffer) -> bool {
    let mut marks = NAMES.iter().filter_map(|name| buffer.extensions.as_ref()?.others.get(*name));
    marks.any(|mark| mark["fallback"] == true)
}

pub(super) fn unpack(root: &Root, buffers: &mut Buffers) -> Result<()> {
    let mut all = Vec::new();
    for (index, view) in root.buffer_views.iter().enumerate() {
        let key = format_args!("bufferViews[{index}]");
        let Some(packed) = Packed::of(view).map_err(|error| error.under(key))? else { continue };
        let (Packed { count, byte_stride, .. }, length) = (&packed, view.byte_length.0);
        ensure!(
            (*count as u64).checked_mul(*byte_stride as u64) == Some(length),
            "{key}: byteLength is {length}, but its meshopt data has {count} elements of {byte_stride} bytes"
        );
        buffers.allow_for(length)?;
        all.push((index, packed));
    }
    for (index, packed) in all {
        let bytes =
            packed.decode(buffers).map_err(|error| error.under(format_args!("bufferViews[{index}]")))?;
        buffers.set_view(index, bytes);
    }
    Ok(())
}
