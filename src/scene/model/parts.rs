//! A model's meshes and textures in a renderer, and its parts in a draw list.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::{
    Draw, Model, NodeChoice, Pose, Scratch,
    images::Texture,
    material::Coat,
    mtoon::{OwnLine, USUAL_QUEUE},
    tree::Skin,
};
use crate::{
    Assets, Blend, CharacterId, Color, DrawList, Geometry, Material, MeshId, PieceStyle, Result, Shading,
    SkinId, TextureData, TextureId, Toon,
};

/// A texture that a mesh shows, with its place among the model's.
pub(crate) struct ShownTexture(usize, Arc<Texture>);

impl ShownTexture {
    pub fn size(&self) -> [u32; 2] {
        self.1.size
    }
}

/// What a renderer has of a model.
#[derive(Debug)]
pub(crate) struct ModelAssets {
    textures: Vec<Option<TextureId>>,
    meshes: Vec<Option<MeshId>>,
}

impl ModelAssets {
    pub fn add_texture(
        &mut self,
        ShownTexture(index, texture): ShownTexture,
        assets: &mut Assets,
    ) -> Result<()> {
        let data = TextureData {
            mipmaps: texture.mipmaps,
            cutoff: texture.cutoff,
            ..TextureData::new(texture.size, &texture.rgba)
        };
        self.textures.resize(self.textures.len().max(index + 1), None);
        self.textures[index] = Some(assets.add_texture(&data)?);
        Ok(())
    }

    pub fn remove(self, assets: &mut Assets) -> Result<()> {
        self.textures.into_iter().flatten().try_for_each(|texture| assets.remove_texture(texture))?;
        self.meshes.into_iter().flatten().try_for_each(|mesh| assets.remove_mesh(mesh))
    }
}

/// One copy of a model in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Instance<'a> {
    pub pose: Pose,
    pub nodes: &'a NodeChoice,
    /// From the model's space to the world.
    pub placement: Mat4,
    /// Multiplies every material.
    pub tint: Color,
    /// False draws every material unlit.
    pub lit: bool,
    pub character: CharacterId,
    /// Whether its lines tell materials apart.
    pub has_borders: bool,
    /// A draw's style, from its number and its material's own line.
    pub style: Option<&'a dyn Fn(usize, LineOfDraw) -> PieceStyle>,
}

/// With its width map.
pub(crate) type LineOfDraw = Option<(OwnLine, Option<TextureId>)>;

/// A skin in the draw list, and whether its joints mirror the mesh.
#[derive(Clone, Copy, Debug)]
pub(super) struct AddedSkin {
    id: SkinId,
    mirrors: bool,
}

const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

impl AddedSkin {
    /// The renderer takes the winding from a part's transform, so a mirror moves out of the joints into that.
    fn new(skin: &Skin, world: &[Affine3A], list: &mut DrawList) -> Self {
        let columns = |joint| Mat4::from(joint).to_cols_array_2d();
        let mirrors = skin.matrices(world).next().is_some_and(|joint| joint.matrix3.determinant() < 0.0);
        let id = if mirrors {
            list.add_skin(skin.matrices(world).map(|joint| columns(Affine3A::from_scale(MIRROR) * joint)))
        } else {
            list.add_skin(skin.matrices(world).map(columns))
        };
        Self { id, mirrors }
    }
}

impl Model {
    /// A failure leaves none of them behind.
    pub fn upload_meshes(&self, assets: &mut Assets) -> Result<ModelAssets> {
        let mut added = ModelAssets { textures: Vec::new(), meshes: vec![None; self.primitives.len()] };
        for draw in self.draws.iter() {
            let (primitive, slot) = (&self.primitives[draw.primitive], &mut added.meshes[draw.primitive]);
            if slot.is_none() {
                match assets.add_mesh(&primitive.vertices, &primitive.indices) {
                    Ok(mesh) => *slot = Some(mesh),
                    Err(error) => return added.remove(assets).and(Err(error)),
                }
            }
        }
        Ok(added)
    }

    /// `None` after [`let_textures_go`](Self::let_textures_go).
    pub fn shown_textures(&self) -> Option<Vec<ShownTexture>> {
        let of_coat = |Coat { texture, mtoon, .. }| {
            [
                texture.map(|(index, _)| index),
                mtoon.and_then(|it| it.shade_texture),
                mtoon.and_then(|it| it.line?.width_map),
            ]
        };
        let coats = self.draws.iter().map(|draw| self.primitives[draw.primitive].coat);
        let indices: BTreeSet<_> = coats.flat_map(of_coat).flatten().collect();
        indices
            .into_iter()
            .map(|index| Some(ShownTexture(index, self.textures.get(index)?.clone())))
            .collect()
    }

    pub fn let_textures_go(&mut self) {
        self.textures.clear();
    }

    /// Poses one copy and adds its parts. `assets` must have this model's meshes and its shown textures.
    pub fn add_parts(
        &self,
        assets: &ModelAssets,
        instance: &Instance,
        scratch: &mut Scratch,
        list: &mut DrawList,
    ) -> Result<()> {
        self.pose(instance.pose, scratch);
        let Scratch { world, weights, blended, skins, materials, .. } = scratch;
        skins.clear();
        skins.resize(self.skins.len(), None);
        materials.clear();
        materials.resize(self.material_names.len(), None);
        let has_mtoon = self.primitives.iter().any(|primitive| primitive.coat.mtoon.is_some());
        let (texture, mut next) = (|index: Option<usize>| assets.textures[index?], 0);
        // A node's instances follow one another, and share their morphed vertices.
        for run in self.draws.chunk_by(|a, b| (a.node, a.primitive) == (b.node, b.primitive)) {
            let (Draw { node, primitive, skin, .. }, number) = (run[0], next);
            next += run.len();
            let is_shown = instance.nodes.shows(&run[0]) && self.tree.is_visible(node, weights);
            let Some(mesh) = assets.meshes[primitive].filter(|_| is_shown) else {
                continue;
            };
            let primitive = &self.primitives[primitive];
            let weights = &weights[self.tree.nodes[node].weights.clone()];
            let mut part = primitive.coat.part;
            part.outlined = instance.nodes.outlines(&run[0]);
            part.geometry = match primitive.morph.blend(&primitive.vertices, weights, blended) {
                Some(vertices) => Geometry::Posed(list.add_posed(vertices, &primitive.indices)?),
                None => Geometry::Mesh(mesh),
            };
            part.texture = texture(primitive.coat.texture.map(|(index, _)| index));
            let mtoon = primitive.coat.mtoon;
            // A glow is drawn as its material's second coat, and sorts by itself.
            if let Some(index) = primitive
                .coat
                .material
                .filter(|_| (has_mtoon || instance.has_borders) && part.blend != Blend::Additive)
            {
                part.material = Some(*materials[index].get_or_insert_with(|| {
                    list.add_material(Material {
                        toon: mtoon.map(|it| Toon {
                            shade: Color::linear(
                                (Vec4::from(it.toon.shade.to_linear())
                                    * Vec4::from(instance.tint.to_linear()))
                                .into(),
                            ),
                            shade_texture: texture(it.shade_texture),
                            ..it.toon
                        }),
                        queue: has_mtoon.then(|| mtoon.map_or(USUAL_QUEUE, |it| it.queue)),
                        depth_writes: mtoon.is_some_and(|it| it.depth_writes),
                    })
                }));
            }
            let own_line = mtoon.and_then(|it| it.line).map(|line| (line, texture(line.width_map)));
            let style = instance
                .style
                .map(|style| style(number, own_line))
                .filter(|style| *style != PieceStyle::default());
            part.style = style.map(|style| list.add_style(style));
            if !instance.lit {
                part.shading = Shading::Unlit;
            }
            let skin = skin.map(|skin| {
                *skins[skin].get_or_insert_with(|| AddedSkin::new(&self.skins[skin], world, list))
            });
            part.skin = skin.map(|skin| skin.id);
            let tint = Vec4::from(part.tint.to_linear()) * Vec4::from(instance.tint.to_linear());
            for draw in run {
                // Joints alone place a skinned mesh: glTF ignores its node's transform.
                let transform = match skin {
                    Some(AddedSkin { mirrors: true, .. }) => instance.placement * Mat4::from_scale(MIRROR),
                    Some(_) => instance.placement,
                    None => instance.placement * Mat4::from(self.transform(draw, world)),
                };
                part.transform = transform.to_cols_array_2d();
                let own = draw.replica.map_or(Vec4::ONE, |replica| self.replicas[replica].tint);
                let own = match part.blend {
                    Blend::Additive => Vec4::ONE,
                    Blend::Opaque => own.with_w(1.0),
                    _ => own,
                };
                part.tint = Color::linear((tint * own).into());
                list.add_part(instance.character, part);
            }
        }
        Ok(())
    }
}
