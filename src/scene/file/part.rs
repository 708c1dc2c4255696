//! `[[character.part]]`.

use glam::{DVec3, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::{
    Reader,
    keyframes::Keyed,
    library::{Library, Shape},
    pictures::{self, Sprite},
    table::Table,
    textures::Mask,
    value::Value,
};
use crate::{
    Blend, Filter, Shading, Vertex, Wrap,
    scene::{
        content::{Cel, Details, FixedKeys, Motion, Space, Stretch},
        error::Result,
        limits::NUMBER,
        shapes::Mesh,
        track::Track,
    },
};

#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "name", "image", "region", "regions", "atlas", "frame", "frames", "fps", "size", "shape", "mesh",
    "position", "pivot", "z", "scale", "rotation", "parent", "clip", "visible", "outline", "tint", "blend",
    "cutoff", "filter", "wrap", "premultiplied", "lit", "double_sided", "keyframes", "loop", "ease",
];
const KEYED: &[&str] =
    &["position", "z", "scale", "rotation", "tint", "visible", "frame", "region", "vertices"];
const MESH_KEYS: &[&str] = &["vertices", "triangles", "uvs", "colors"];
const WRAPS: &[(&str, Wrap)] = &[("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];

/// A part that is read, and not yet linked to the others.
pub(super) struct Draft {
    pub motion: Motion,
    pub fixed_keys: FixedKeys,
    pub details: Details,
    /// Whether it is a solid, or ever turns out of its parent's plane.
    pub has_depth: bool,
}

fn fixed_keys(table: &Table, is_shape: bool) -> Result<FixedKeys> {
    let cutoff = table.or("cutoff", 0.5, Value::share)?;
    let blends = [
        ("alpha", Blend::Alpha),
        ("additive", Blend::Additive),
        ("soft-additive", Blend::SoftAdditive),
        ("multiply", Blend::Multiply),
        ("opaque", Blend::Opaque),
        ("masked", Blend::Masked(cutoff)),
    ];
    let filters = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
    let wrap = |value: Value| match value.raw().is_array() {
        true => value.array("one mode, or [u, v]", |axis| axis.choice(WRAPS)),
        false => Ok([value.choice(WRAPS)?; 2]),
    };
    Ok(FixedKeys {
        blend: table
            .or("blend", if is_shape { Blend::Opaque } else { Blend::Alpha }, |v| v.choice(&blends))?,
        filter: table.or("filter", Filter::Linear, |value| value.choice(&filters))?,
        wrap: table.or("wrap", [Wrap::Clamp; 2], wrap)?,
        double_sided: table.or("double_sided", true, Value::flag)?,
        outlined: table.or("outline", true, Value::flag)?,
        shading: Shading::Unlit,
    })
}

fn for_each_vertex<'a, T>(
    list: Value<'a>,
    count: usize,
    read: impl Fn(Value<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    match list.items()?.len() {
        given if given == count => list.list(read),
        given => Err(list.error(format!("it has {given} entries, and the mesh has {count} vertices"))),
    }
}

/// `texel` is one texel's size in texture coordinates, along the scene's axes.
fn custom_mesh(value: Value, texel: Vec2, library: &mut Library) -> Result<Mesh> {
    let table = Table::new(value, MESH_KEYS)?;
    let written = table.required("vertices")?;
    let count = written.items()?.len();
    if count < 3 {
        return Err(written.expected("at least three vertices"));
    }
    let triangles = table.or("triangles", count - 2, |list| Ok(list.items()?.len()))?;
    library.budgets.vertices.spend(written, (count + triangles) as u64)?;

    let uvs = table.optional("uvs", |list| for_each_vertex(list, count, Value::pair))?;
    let colors = table.optional("colors", |list| for_each_vertex(list, count, Value::color))?;
    let vertices = written.list(Value::point)?.into_iter().enumerate().map(|(index, position)| {
        let uv = uvs.as_ref().map_or(position.xy() * texel, |uvs| uvs[index]);
        let vertex = Vertex::new(position.into(), uv.into());
        colors.as_ref().map_or(vertex, |colors| vertex.with_color(colors[index]))
    });
    let last = count as u32 - 1;
    let triangles: Vec<[u32; 3]> = match table.get("triangles") {
        Some(list) => list.list(|triangle| triangle.array("three indices", |index| index.whole(0..=last)))?,
        None => (1..last).map(|index| [0, index, index + 1]).collect(),
    };
    Ok(Mesh { vertices: vertices.collect(), indices: triangles.into_flattened() })
}

/// Where a frame has none it keeps the one before, as Animate writes a pivot only where it changes.
fn atlas_pivots(key: Value, textures: &[Sprite], form: Option<Value>) -> Result<Vec<Vec2>> {
    let first = textures.first().and_then(|sprite| sprite.pivot).filter(|_| form.is_none());
    let mut pivot =
        first.ok_or_else(|| key.error("it needs a quad that shows a frame with a pivot in its atlas"))?;
    let pivots = textures.iter().map(|sprite| {
        pivot = sprite.pivot.unwrap_or(pivot);
        pivot.clamp(Vec2::splat(-NUMBER), Vec2::splat(NUMBER))
    });
    Ok(pivots.collect())
}

impl Reader {
    fn texture_size(&self, texture: Option<usize>) -> Vec2 {
        let size = texture.map_or([1, 1], |index| self.library.textures[index].size);
        Vec2::from(size.map(|side| side as f32))
    }

    /// Gives each picture its geometry.
    fn cels(&mut self, table: &Table, textures: &[Sprite], wrap: [Wrap; 2]) -> Result<Vec<Cel>> {
        let form = table.one_of(&["shape", "mesh"])?;
        let size = table.optional("size", |size| size.triple(Value::positive, Vec2::min_element))?;
        let from_atlas = table.get("pivot").filter(|pivot| pivot.is_word("atlas"));
        let pivot =
            if from_atlas.is_some() { Vec3A::ZERO } else { table.or("pivot", Vec3A::ZERO, Value::point)? };
        let pivots = from_atlas.map(|key| atlas_pivots(key, textures, form)).transpose()?;
        let mut textures: Vec<_> =
            textures.iter().map(|sprite| (Some(sprite.texture), sprite.size)).collect();
        if textures.is_empty() && (form.is_some() || size.is_some()) {
            textures.push((None, Vec2::ONE));
        }
        let image_axes = self.space.axes_of(Space::Screen);
        let shared = match form {
            Some(shape) if shape.key == "shape" => {
                let mesh =
                    self.library.shape(shape.choice(&[("box", Shape::Box), ("sphere", Shape::Sphere)])?);
                Some((mesh, size.unwrap_or(Vec3A::ONE) * self.space.axes_of(Space::World)))
            }
            Some(mesh) => {
                table.newest(&["mesh", "size"]).refuse(&["size"], "a mesh's vertices give its size")?;
                let texel = image_axes.xy() / textures[0].1;
                let mesh = custom_mesh(mesh, texel, &mut self.library)?;
                Some((self.library.add_mesh(mesh), Vec3A::ONE))
            }
            None => None,
        };
        let cels = textures.into_iter().enumerate().map(|(index, (texture, natural))| {
            if let Some((mesh, scale)) = shared {
                return Cel { texture, mesh: Some(mesh), stretch: Stretch { scale, offset: -pivot } };
            }

            let size = size.map_or(natural, Vec3A::xy);
            let pivot =
                pivots.as_ref().map_or(pivot, |pivots| (pivots[index] * size / natural).extend(0.0).into());
            let tiles = texture.is_some() && size != natural && wrap != [Wrap::Clamp; 2];
            let repeats =
                [0, 1].map(|axis| if wrap[axis] == Wrap::Clamp { 1.0 } else { (size / natural)[axis] });
            let mesh = tiles.then(|| self.library.add_mesh(Mesh::tiled(repeats.into())));
            let scale = Vec3A::from(if tiles { size } else { size / self.texture_size(texture) }.extend(1.0))
                * image_axes;
            Cel { texture, mesh, stretch: Stretch { scale, offset: -pivot * image_axes } }
        });
        Ok(cels.collect())
    }

    fn moving_vertices(
        &mut self,
        table: &Table,
        keyed: &Keyed,
        cels: &[Cel],
    ) -> Result<Option<Track<Vec<Vec3A>>>> {
        let Some(first) = keyed.first_keyed("vertices") else { return Ok(None) };
        let mesh =
            table.one_of(&["shape", "mesh"])?.filter(|form| form.key == "mesh").and_then(|_| cels[0].mesh);
        let count = self.library.meshes[mesh.ok_or_else(|| first.error("it needs `mesh`"))?].vertices.len();
        let keys = keyed.keys("vertices", |list| {
            self.library.budgets.vertices.spend(list, count as u64)?;
            for_each_vertex(list, count, Value::point)
        })?;
        Ok(Some(Track { rest: Vec::new(), keys }))
    }

    /// `lit` is the character's.
    pub(super) fn draft(&mut self, table: &Table, lit: Option<bool>) -> Result<Draft> {
        let keyed = Keyed::read(table, KEYED, &mut self.library.budgets.keyframes)?;
        let is_shape = table.one_of(&["shape", "mesh"])?.is_some_and(|form| form.key == "shape");
        let mut fixed_keys = fixed_keys(table, is_shape)?;
        let pictures = pictures::read(table, &keyed, fixed_keys.blend, &mut self.library)?;
        let cels = self.cels(table, &pictures.textures, fixed_keys.wrap)?;
        if cels.is_empty() && table.get("name").is_none() {
            return Err(table.error(
                "a part needs `image`, `atlas`, `size`, `shape` or `mesh`, or a `name` to be a joint",
            ));
        }
        let mesh = cels.first().and_then(|cel| cel.mesh).map(|mesh| &self.library.meshes[mesh]);
        let solid = mesh.is_some_and(|mesh| mesh.positions().any(|position| position.z != 0.0));
        fixed_keys.shading = match table.or("lit", lit.unwrap_or(is_shape), Value::flag)? {
            true if solid => Shading::Shaded,
            // The studio light is for solids: flat art already looks as its artist lit it.
            true if self.has_lamps => Shading::Lit,
            _ => Shading::Unlit,
        };
        let placement = keyed.placement(self.space, solid, DVec3::ZERO)?;
        let has_depth = solid || placement.leaves_plane();
        let motion = match placement.moves() {
            true => Motion::Keyed(keyed.timeline, placement.into()),
            false => Motion::Still(placement.at(0.0)),
        };
        let details = Details {
            timeline: keyed.timeline,
            tint: keyed.track("tint", Vec4::ONE, Value::linear_color)?,
            visible: keyed.track("visible", true, Value::flag)?,
            vertices: self.moving_vertices(table, &keyed, &cels)?,
            cels,
            shown: Track { keys: pictures.shown, ..Track::fixed(0) },
            cel_timeline: pictures.timeline,
            clip: None,
            masks: Vec::new(),
        };
        Ok(Draft { motion, fixed_keys, details, has_depth })
    }

    /// The renderer clips by sprites alone, so a mesh's alpha is painted onto one.
    pub(super) fn masks(&mut self, clipper: &Draft, clip: Value) -> Result<Vec<Cel>> {
        if clipper.details.cels.is_empty() || clipper.details.vertices.is_some() {
            return Err(clip.error("a joint, or a mesh whose vertices move, cannot clip"));
        }
        let masks = clipper.details.cels.iter().map(|&cel| {
            let Some(mesh) = cel.mesh else { return Ok(cel) };
            let (low, extent) = self.library.meshes[mesh].rectangle();
            let shown = extent * cel.stretch.scale.xy().abs();
            let longest = (shown.max_element() * 2.0).clamp(256.0, 1024.0);
            let texels = (shown / shown.max_element() * longest).round().max(Vec2::ONE);
            let size = texels.as_uvec2().to_array();
            let mask = Mask { mesh, texture: cel.texture, wrap: clipper.fixed_keys.wrap };
            let texture = self.library.mask(mask, size, clip)?;
            let stretch = Stretch {
                scale: cel.stretch.scale * Vec3A::from((extent / texels).extend(1.0)),
                offset: cel.stretch.offset + cel.stretch.scale * Vec3A::from(Vec3::from((low, 0.0))),
            };
            Ok(Cel { texture: Some(texture), mesh: None, stretch })
        });
        masks.collect()
    }
}
