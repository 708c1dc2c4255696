//! Finds where a part's texels, vertices, joints and clip are, as the shaders address them.

use ash::vk;
use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};

use super::{
    bindings::LentWindow,
    inputs::Inputs,
    records::{NO_WORD, flag_if, part_flag as flag},
};
use crate::{
    Bounds, Encoding, Error, Filter, Geometry, LentMesh, Part, Result, Unit, Vertex, Wrap,
    assets::{LENT_WINDOW_BYTES, MeshShape, MeshStorage, TextureStorage, footprint},
    error::require,
};

/// In texels. Art that is only anti-aliased has less.
const BLURRED_FRINGE: f32 = 2.5;
const VERTEX_LAYOUT: u32 = (size_of::<Vertex>() as u32 / 4) | (3 << 16);

#[derive(Clone, Copy)]
pub(super) struct ImageSource {
    pub words: [u32; 4],
    pub flags: u32,
    pub view: Option<(vk::ImageView, vk::ImageLayout)>,
    pub region_size: [u32; 2],
    pub texture_size: [u32; 2],
    /// The corners of all that the texture shows, as `trimSprite` reads them.
    shown: [u32; 2],
    /// How many texels inside its edge the art is still translucent.
    pub fringe: f32,
    /// The least and the most of its texture.
    pub alphas: [f32; 2],
    /// Whether its silhouette's field fits the way that the part reads it.
    pub has_field: bool,
}

impl ImageSource {
    #[inline(always)]
    pub fn of(part: &Part, inputs: &Inputs) -> Result<Self> {
        let pair = |[low, high]: [u32; 2]| low | high << 16;
        let Some(id) = part.texture else {
            let one = [1, 1];
            return Ok(Self {
                words: [0, pair(one), pair(one), 0],
                flags: 0,
                view: None,
                region_size: one,
                texture_size: one,
                shown: [0, pair(one)],
                fringe: 0.0,
                alphas: [1.0; 2],
                has_field: false,
            });
        };
        let Some(texture) = inputs.assets.textures.slots.get(id.0) else {
            return Err(Error::UnknownId("texture"));
        };
        let size = texture.size;
        if let Some(region) = &part.region {
            check_region(region, size)?;
        }
        let [x, y, width, height] = part.region.unwrap_or([0, 0, size[0], size[1]]);

        let mut flags =
            flag::TEXTURED | if part.filter == Filter::Nearest { flag::NEAREST } else { texture.levels - 1 };
        if part.region.is_none() && !matches!(part.geometry, Geometry::Sprite) {
            for (axis, wrap) in part.wrap.into_iter().enumerate() {
                flags |= flag_if(wrap == Wrap::Repeat, flag::REPEAT[axis])
                    | flag_if(wrap == Wrap::Mirror, flag::MIRROR[axis]);
            }
        }
        let (origin, view) = match &texture.storage {
            TextureStorage::Waiting(room) | TextureStorage::Packed(room) => {
                flags |= flag::PACKED;
                (room.corner.unwrap_or_default().map(|corner| corner + 1), None)
            }
            TextureStorage::Own(view) => {
                ([0; 2], view.map(|view| (view, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)))
            }
            TextureStorage::Lent(lent) => {
                flags |= flag_if(!lent.premultiplied, flag::STRAIGHT_ALPHA);
                flags |= flag_if(lent.encoding == Encoding::Gamma, flag::GAMMA_TEXELS);
                ([0; 2], Some((lent.view, lent.layout)))
            }
        };
        // From the corner of what is stored, so it may be negative.
        let [left, top] = texture.crop.corner();
        let corner = [x.wrapping_sub(left) & 0xffff, y.wrapping_sub(top) & 0xffff];
        let words = [pair(corner), pair([width, height]), pair(texture.crop.size()), pair(origin)];
        let is_plain = flags
            & (flag::NEAREST | flag::REPEAT[0] | flag::REPEAT[1] | flag::MIRROR[0] | flag::MIRROR[1])
            == 0;
        let has_field = texture.has_field && is_plain && [width, height] == size;
        let shown = [pair(texture.shown[0]), pair(texture.shown[1])];
        Ok(Self {
            words,
            flags,
            view,
            region_size: [width, height],
            texture_size: size,
            shown,
            fringe: texture.fringe,
            alphas: texture.alphas,
            has_field,
        })
    }
}

impl ImageSource {
    /// Whether its alpha takes several texels to rise, or never gets to 1.
    pub fn is_blurred(&self) -> bool {
        self.fringe > BLURRED_FRINGE || self.alphas[1] < 1.0
    }
}

#[inline(always)]
fn check_region(region @ &[x, y, width, height]: &[u32; 4], size: [u32; 2]) -> Result<()> {
    let fits = x.saturating_add(width) <= size[0] && y.saturating_add(height) <= size[1];
    require(fits && width > 0 && height > 0, move || {
        format!("the region {region:?} is empty or outside its texture of {size:?} texels")
    })
}

#[derive(Clone, Copy)]
pub(super) struct MeshSource<'a> {
    pub first_vertex: u32,
    pub first_index: u32,
    pub vertex_layout: u32,
    pub index_count: u32,
    pub flags: u32,
    pub shape: MeshShape,
    /// Empty where only `shape` is known.
    pub joint_bounds: &'a [Bounds],
    pub lent: [Option<LentWindow>; 2],
    pub lent_bytes: [u64; 2],
}

impl MeshSource<'_> {
    #[inline(always)]
    fn new(shape: MeshShape, index_count: u32, flags: u32) -> Self {
        Self {
            first_vertex: 0,
            first_index: 0,
            vertex_layout: VERTEX_LAYOUT,
            index_count,
            flags,
            shape,
            joint_bounds: &[],
            lent: [None; 2],
            lent_bytes: [0; 2],
        }
    }

    #[inline(always)]
    pub fn sprite(image: &ImageSource) -> Self {
        let max = Vec3::new(image.region_size[0] as f32, image.region_size[1] as f32, 0.0);
        Self {
            first_vertex: image.shown[0],
            first_index: image.shown[1],
            ..Self::new(MeshShape::unit_uv(Bounds { min: Vec3::ZERO, max }), 6, flag::SPRITE)
        }
    }

    fn read_from(&mut self, lent: &LentMesh) {
        let within = [lent.vertex_offset % LENT_WINDOW_BYTES, lent.index_offset % LENT_WINDOW_BYTES];
        let uv_from_position = (lent.uv_offset.unwrap_or(0) / 4).wrapping_sub(lent.position_offset / 4);
        self.first_vertex = (within[0] as u32 + lent.position_offset) / 4;
        self.first_index = (within[1] / lent.index_size()) as u32;
        self.vertex_layout = (lent.stride / 4) | uv_from_position << 16;
        self.flags = flag::LENT
            | flag_if(lent.position_components == 2, flag::NO_Z)
            | flag_if(lent.uv_offset.is_none(), flag::NO_UV)
            | flag_if(!lent.is_indexed(), flag::NO_INDICES)
            | flag_if(lent.index_size() == 2, flag::SHORT_INDICES);
        self.lent = [
            Some(LentWindow { buffer: lent.vertex_buffer, offset: lent.vertex_offset - within[0] }),
            lent.is_indexed()
                .then(|| LentWindow { buffer: lent.index_buffer, offset: lent.index_offset - within[1] }),
        ];
        self.lent_bytes =
            [within[0] + lent.vertex_bytes(), (within[1] + lent.index_bytes()).next_multiple_of(4)];
    }
}

/// Where the draw list's own data went in the frame's words. The joints come first.
#[derive(Default)]
pub(super) struct Sources {
    clips: Vec<(u32, ImageSource)>,
    /// The first vertex and the flags of each posed mesh, once a part has used it.
    posed: Vec<Option<(u32, u32)>>,
    footprint_scratch: Vec<u32>,
}

impl Sources {
    pub fn collect(&mut self, inputs: &Inputs, words: &mut Vec<u32>) -> Result<()> {
        for joint in &inputs.list.joints {
            words.extend_from_slice(bytemuck::cast_slice(
                &Mat4::from_cols_array_2d(joint).transpose().to_cols_array()[..12],
            ));
        }
        self.posed.clear();
        self.posed.resize(inputs.list.posed.len(), None);
        self.clips.clear();
        for sprite in &inputs.list.clips {
            require(sprite.geometry == Geometry::Sprite, || "a clip must be a sprite".into())?;
            let image = ImageSource::of(sprite, inputs)?;
            self.clips.push((words.len() as u32, image));
            words.extend(sprite_words(sprite, &image));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn clip(&self, part: &Part) -> Result<(u32, Option<(vk::ImageView, vk::ImageLayout)>)> {
        let Some(id) = part.clip else { return Ok((NO_WORD, None)) };
        self.clips.get(id.0 as usize).map(|(word, image)| (*word, image.view)).ok_or(Error::UnknownId("clip"))
    }

    #[inline(always)]
    pub fn mesh<'a>(
        &mut self,
        part: &Part,
        image: &ImageSource,
        wants_footprint: bool,
        inputs: &Inputs<'a>,
        words: &mut Vec<u32>,
    ) -> Result<MeshSource<'a>> {
        match part.geometry {
            Geometry::Sprite => Ok(MeshSource::sprite(image)),
            Geometry::HostDrawn(bounds) | Geometry::HostSurface(bounds) => {
                require((bounds.max - bounds.min).cmpgt(Vec3::ZERO).bitmask().count_ones() >= 2, || {
                    "a HostSurface or HostDrawn part has empty bounds: they must enclose all that it draws"
                        .into()
                })?;
                Ok(MeshSource::new(MeshShape::unit_uv(bounds), 0, 0))
            }
            Geometry::Posed(id) => self.posed(id.0 as usize, wants_footprint, inputs, words),
            Geometry::Mesh(id) => {
                let mesh = inputs.assets.meshes.slots.get(id.0).ok_or(Error::UnknownId("mesh"))?;
                let mut source = MeshSource::new(mesh.shape, mesh.index_count, 0);
                match &mesh.storage {
                    MeshStorage::Lent(lent) => source.read_from(lent),
                    MeshStorage::Held { words, first_vertex, first_index, .. } => {
                        (source.first_vertex, source.first_index) = (*first_vertex, *first_index);
                        source.flags = flag_if(words.start < *first_vertex, flag::FOOTPRINT);
                        source.joint_bounds = &mesh.joint_bounds;
                    }
                }
                Ok(source)
            }
        }
    }

    fn posed<'a>(
        &mut self,
        index: usize,
        wants_footprint: bool,
        inputs: &Inputs,
        words: &mut Vec<u32>,
    ) -> Result<MeshSource<'a>> {
        let mesh = inputs.list.posed.get(index).ok_or(Error::UnknownId("posed mesh"))?;
        let vertices = &inputs.list.vertices[mesh.vertices.clone()];
        let indices = &inputs.list.indices[mesh.indices.clone()];
        let (first_vertex, flags) = *self.posed[index].get_or_insert_with(|| {
            let covered = wants_footprint
                .then(|| footprint(&mesh.shape, vertices, indices, &mut self.footprint_scratch));
            words.extend(covered.iter().flatten().flatten());
            let first_vertex = words.len() as u32;
            words.extend_from_slice(bytemuck::cast_slice(vertices));
            words.extend_from_slice(indices);
            (first_vertex, flag::POSED | flag_if(covered.flatten().is_some(), flag::FOOTPRINT))
        });
        let first_index = first_vertex + (size_of_val(vertices) / 4) as u32;
        Ok(MeshSource {
            first_vertex,
            first_index,
            ..MeshSource::new(mesh.shape, indices.len() as u32, flags)
        })
    }
}

impl MeshSource<'_> {
    /// The first word of a part's joints, and the box that they put its mesh in.
    #[inline(always)]
    pub fn skinned(&self, part: &Part, inputs: &Inputs) -> Result<(u32, Bounds)> {
        let MeshShape { bounds, joint_count, unskinned_bounds: mut posed, .. } = self.shape;
        let Some(id) = part.skin.filter(|_| joint_count > 0) else { return Ok((NO_WORD, bounds)) };
        let range = inputs.list.skins.get(id.0 as usize).ok_or(Error::UnknownId("skin"))?;
        require(range.len() >= joint_count, || {
            format!("a mesh uses {joint_count} joints, and its skin has {}", range.len())
        })?;
        for (index, joint) in inputs.list.joints[range.clone()][..joint_count].iter().enumerate() {
            let moved = self.joint_bounds.get(index).unwrap_or(&bounds);
            if !moved.is_empty() {
                let placed = moved.transformed(joint);
                require(placed.centre.is_finite(), || format!("the matrix of joint {index} is not finite"))?;
                posed.include_box(&placed);
            }
        }
        Ok((12 * range.start as u32, posed))
    }
}

/// The size of a texel, or of the whole texture, in the part's own units. For a mesh it is an average.
#[inline(always)]
pub(super) fn unit_size(unit: Unit, image: &ImageSource, mesh: &MeshSource) -> Vec2 {
    let to_vector = |size: [u32; 2]| Vec2::from(size.map(|side| side as f32));
    let texels = (mesh.shape.uv_max - mesh.shape.uv_min) * to_vector(image.region_size);
    let texel = (mesh.shape.bounds.max - mesh.shape.bounds.min).truncate() / texels;
    let texel = if texel.is_finite() { texel } else { Vec2::ZERO };
    if unit == Unit::Uv { texel * to_vector(image.texture_size) } else { texel }
}

/// Whether texels run along the part's own x and y, as those of 2D art do.
#[inline]
pub(super) fn has_texel_axes(mesh: &MeshSource) -> bool {
    let size = mesh.shape.bounds.max - mesh.shape.bounds.min;
    size.z <= 0.1 * size.x.min(size.y) && mesh.shape.uv_max.cmpgt(mesh.shape.uv_min).all()
}

/// The words that `spriteAlpha` in `texture.glsl` reads.
pub(super) fn sprite_words(sprite: &Part, image: &ImageSource) -> impl Iterator<Item = u32> + use<> {
    let rows: [u32; 8] = bytemuck::cast(world_to_texels(sprite).map(|row| row.to_array()));
    rows.into_iter().chain(image.words).chain([image.flags, sprite.tint.alpha().to_bits()])
}

/// Two rows that project a point onto a sprite's plane. A sprite with no area shows nothing anywhere.
fn world_to_texels(sprite: &Part) -> [Vec4; 2] {
    let [x, y, _, origin] = sprite.transform.map(|column| Vec3A::from_vec4(column.into()));
    let normal = x.cross(y);
    [y.cross(normal), normal.cross(x)].map(|axis| {
        let axis = axis / normal.length_squared();
        if axis.is_finite() { axis.extend(-axis.dot(origin)) } else { Vec4::NEG_W }
    })
}
