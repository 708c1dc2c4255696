//! A model's meshes and textures in a renderer, and its parts in a draw list.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::{Draw, Model, Pose, Scratch, images::Texture, tree::Skin};
use crate::{
    Assets, Blend, CharacterId, Color, DrawList, Geometry, MeshId, Result, Shading, SkinId, TextureData,
    TextureId,
};

/// A texture that is not hidden, with its place among the model's.
pub(crate) struct ShownTexture(usize, Arc<Texture>);

impl ShownTexture {
    pub fn size(&self) -> [u32; 2] {
        self.1.size
    }
}

/// What a renderer has of a model: nothing for what is hidden.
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
        let data = TextureData { mipmaps: texture.mipmaps, ..TextureData::new(texture.size, &texture.rgba) };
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub pose: Pose,
    /// From the model's space to the world.
    pub placement: Mat4,
    /// Multiplies every material.
    pub tint: Color,
    /// False draws every material unlit.
    pub lit: bool,
    pub character: CharacterId,
}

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
        let coats = self.draws.iter().filter_map(|draw| self.primitives[draw.primitive].coat.texture);
        let indices: BTreeSet<_> = coats.map(|(index, _)| index).collect();
        indices
            .into_iter()
            .map(|index| Some(ShownTexture(index, self.textures.get(index)?.clone())))
            .collect()
    }

    pub fn let_textures_go(&mut self) {
        self.textures.clear();
    }

    /// The most texels that a renderer gets.
    pub fn texel_count(&self) -> u64 {
        self.textures.iter().map(|texture| texture.rgba.len() as u64 / 4).sum()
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
        let Scratch { world, weights, blended, skins, .. } = scratch;
        skins.clear();
        skins.resize(self.skins.len(), None);
        // A node's instances follow one another, and share their morphed vertices.
        for run in self.draws.chunk_by(|a, b| (a.node, a.primitive) == (b.node, b.primitive)) {
            let Draw { node, primitive, skin, .. } = run[0];
            let Some(mesh) = assets.meshes[primitive].filter(|_| self.tree.is_visible(node, weights)) else {
                continue;
            };
            let primitive = &self.primitives[primitive];
            let weights = &weights[self.tree.nodes[node].weights.clone()];
            let mut part = primitive.coat.part;
            part.geometry = match primitive.morph.blend(&primitive.vertices, weights, blended) {
                Some(vertices) => Geometry::Posed(list.add_posed(vertices, &primitive.indices)?),
                None => Geometry::Mesh(mesh),
            };
            part.texture = primitive.coat.texture.and_then(|(texture, _)| assets.textures[texture]);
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
