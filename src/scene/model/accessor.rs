//! Typed arrays in buffers: strided, quantised or sparse, and read in place.

use gltf::json::{
    self, Index, Root,
    accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse::Sparse},
    buffer::View,
    validation::Checked::Valid,
};

use super::{
    error::{Result, ensure, fault},
    files::Buffers,
};

/// Elements that are known to lie within their bytes.
#[derive(Clone, Copy)]
struct Run<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Run<'a> {
    fn element(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

pub(super) struct Accessor<'a> {
    index: usize,
    pub count: usize,
    shape: Type,
    component: ComponentType,
    normalized: bool,
    /// All zeros where there is none.
    dense: Option<Run<'a>>,
    /// Which elements are replaced, in rising order, and by what.
    sparse: Option<(Vec<u32>, Run<'a>)>,
}

/// Every accessor of a model, each checked against its buffer.
pub(super) struct Accessors<'a>(Vec<Accessor<'a>>);

impl<'a> Accessors<'a> {
    pub fn open(root: &'a Root, buffers: &'a Buffers) -> Result<Self> {
        let opener = Opener { root, buffers };
        let open =
            |index| opener.open(index).map_err(|error| error.under(format_args!("accessors[{index}]")));
        (0..root.accessors.len()).map(open).collect::<Result<_>>().map(Self)
    }

    /// An accessor that has one of these shapes.
    pub fn get(&self, index: Index<json::Accessor>, shapes: &[Type]) -> Result<&Accessor<'a>> {
        let accessor = &self.0[index.value()];
        ensure!(
            shapes.contains(&accessor.shape),
            "accessors[{index}].type is {}, and must be {} for this use",
            format!("{:?}", accessor.shape).to_uppercase(),
            format!("{:?}", shapes[0]).to_uppercase()
        );
        Ok(accessor)
    }
}

struct Opener<'a> {
    root: &'a Root,
    buffers: &'a Buffers<'a>,
}

impl<'a> Opener<'a> {
    fn open(&self, index: usize) -> Result<Accessor<'a>> {
        let accessor = &self.root.accessors[index];
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(fault!("its type or componentType is not one that glTF allows"));
        };
        let (count, size) = (accessor.count.0, component.size() * shape.multiplicity());
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = accessor.buffer_view.map(|view| self.run(view, offset, count, size)).transpose()?;
        let sparse = accessor.sparse.as_ref().map(|sparse| self.sparse(sparse, count, size));
        let sparse = sparse.transpose().map_err(|error| error.under("sparse"))?;
        let normalized = accessor.normalized;
        Ok(Accessor { index, count: count as usize, shape, component, normalized, dense, sparse })
    }

    fn run(&self, view: Index<View>, offset: u64, count: u64, size: usize) -> Result<Run<'a>> {
        let bytes = self.buffers.view(self.root, view)?;
        let stride = self.root.buffer_views[view.value()].byte_stride.map_or(size, |stride| stride.0);
        ensure!(
            stride >= size,
            "bufferViews[{view}].byteStride is {stride}, but an element has {size} bytes"
        );
        let length = count.checked_sub(1).map_or(0, |last| last * stride as u64 + size as u64);
        ensure!(
            offset.saturating_add(length) <= bytes.len() as u64,
            "count {count} from byteOffset {offset} overruns the {} bytes of bufferViews[{view}]",
            bytes.len()
        );
        Ok(Run { bytes: &bytes[offset as usize..], stride })
    }

    fn sparse(&self, sparse: &Sparse, elements: u64, size: usize) -> Result<(Vec<u32>, Run<'a>)> {
        let Sparse { count, indices, values, .. } = sparse;
        let Valid(IndexComponentType(component)) = indices.component_type else {
            return Err(fault!("indices.componentType is not one that glTF allows"));
        };
        let places = self.run(indices.buffer_view, indices.byte_offset.0, count.0, component.size())?;
        let values = self.run(values.buffer_view, values.byte_offset.0, count.0, size)?;
        let places: Vec<u32> =
            (0..count.0 as usize).map(|at| unsigned(places.element(at), component)).collect();
        ensure!(places.is_sorted_by(|a, b| a < b), "its indices do not rise");
        if let Some(&last) = places.last() {
            ensure!(u64::from(last) < elements, "index {last} is out of range for {elements} elements");
        }
        Ok((places, values))
    }
}

/// The bits of the component at the start of `bytes`.
fn unsigned(bytes: &[u8], component: ComponentType) -> u32 {
    match component.size() {
        1 => bytes[0].into(),
        2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

/// What a normalised component holds for 1.
pub(super) fn largest(component: ComponentType) -> f32 {
    match component {
        ComponentType::F32 => 1.0,
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
        ComponentType::U32 => u32::MAX as f32,
    }
}

impl Accessor<'_> {
    fn element(&self, index: usize) -> Option<&[u8]> {
        let replaced = self.sparse.as_ref().and_then(|(places, values)| {
            places.binary_search(&(index as u32)).ok().map(|place| values.element(place))
        });
        replaced.or_else(|| self.dense.map(|run| run.element(index)))
    }

    fn number(&self, bytes: &[u8]) -> f32 {
        let bits = unsigned(bytes, self.component);
        let value = match self.component {
            ComponentType::F32 => return f32::from_bits(bits),
            ComponentType::I8 => f32::from(bits as i8),
            ComponentType::I16 => f32::from(bits as i16),
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits as f32,
        };
        if self.normalized { (value / largest(self.component)).max(-1.0) } else { value }
    }

    /// One element, as finite numbers. Components that it lacks are 1, as a colour's alpha is.
    pub fn floats<const N: usize>(&self, index: usize) -> Result<[f32; N]> {
        let (element, size) = (self.element(index), self.component.size());
        let mut floats = [1.0; N];
        for (lane, float) in floats.iter_mut().take(self.shape.multiplicity()).enumerate() {
            *float = element.map_or(0.0, |bytes| self.number(&bytes[lane * size..]));
            ensure!(float.is_finite(), "element {index} of accessors[{}] holds {float}", self.index);
        }
        Ok(floats)
    }

    pub fn all_floats<const N: usize>(&self) -> impl Iterator<Item = Result<[f32; N]>> {
        (0..self.count).map(|index| self.floats(index))
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        ensure!(
            matches!(self.component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32),
            "accessors[{}].componentType is {}, and indices must be unsigned integers",
            self.index,
            self.component.as_gl_enum()
        );
        let read = |index| self.element(index).map_or(0, |bytes| unsigned(bytes, self.component));
        Ok((0..self.count).map(read).collect())
    }
}
