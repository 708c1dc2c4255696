//! `EXT_mesh_gpu_instancing`: a node that shows its mesh many times.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec4};
use gltf::json::{self, Index, Root, accessor::Type};
use serde::Deserialize;

use super::{
    accessor::{Accessor, Accessors},
    error::{Result, ensure, fault},
    extensions::extension,
    tree::{Placement, unit_rotation},
};

const NAME: &str = "EXT_mesh_gpu_instancing";

/// One showing of a node's mesh.
#[derive(Clone, Copy, Debug)]
pub(super) struct Replica {
    /// Into the node's space.
    pub transform: Affine3A,
    pub tint: Vec4,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    attributes: BTreeMap<String, Index<json::Accessor>>,
}

fn element<const N: usize>(accessor: Option<&Accessor>, index: usize, absent: [f32; N]) -> Result<[f32; N]> {
    accessor.map_or(Ok(absent), |accessor| accessor.floats(index))
}

impl Instancing {
    pub fn of(node: &json::Node) -> Result<Option<Self>> {
        extension(node.extensions.as_ref().map(|it| &it.others), NAME)
    }

    pub fn count(&self, root: &Root) -> Result<u64> {
        let mut count = None;
        for (name, &index) in &self.attributes {
            let name = format!("extensions.{NAME}.attributes.{:.40}", name.escape_debug().to_string());
            let own =
                root.get(index).ok_or_else(|| fault!("{name} is {index}, which is out of range"))?.count.0;
            let first = *count.get_or_insert(own);
            ensure!(own == first, "{name} has {own} elements, but another attribute has {first}");
        }
        Ok(count.unwrap_or(1))
    }

    pub fn replicas(&self, root: &Root, accessors: &Accessors) -> Result<Vec<Replica>> {
        let count = self.count(root)? as usize;
        let open = |name: &str, shapes: &[Type]| {
            let accessor = self.attributes.get(name).map(|&index| accessors.get(index, shapes));
            accessor
                .transpose()
                .map_err(|error| error.under(format_args!("extensions.{NAME}.attributes.{name}")))
        };
        let (translations, rotations) =
            (open("TRANSLATION", &[Type::Vec3])?, open("ROTATION", &[Type::Vec4])?);
        // The colour is no part of the extension, but gltfpack and three.js agree on it.
        let (scales, tints) = (open("SCALE", &[Type::Vec3])?, open("_COLOR_0", &[Type::Vec4, Type::Vec3])?);
        let replica = |index| {
            let rotation = Vec4::from(element(rotations, index, Vec4::W.into())?);
            let placement = Placement {
                translation: element(translations, index, [0.0; 3])?.into(),
                rotation: unit_rotation(rotation).ok_or_else(|| {
                    fault!("the ROTATION of instance {index} is {rotation}, and must be a unit quaternion")
                })?,
                scale: element(scales, index, [1.0; 3])?.into(),
            };
            let tint = Vec4::from(element(tints, index, [1.0; 4])?).clamp(Vec4::ZERO, Vec4::ONE);
            Ok(Replica { transform: placement.matrix(), tint })
        };
        (0..count).map(replica).collect()
    }
}
