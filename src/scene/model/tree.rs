//! The node tree, and the skins that hang on it.

use std::ops::Range;

use glam::{Affine3A, DAffine3, DVec3, Mat4, Quat, Vec3, Vec3A, Vec4};
use gltf::json::{self, Root, accessor::Type};
use serde::Deserialize;

use super::{
    accessor::Accessors,
    error::{Result, ensure, fault},
    extensions::extension,
    limits, name_or_number,
};
use crate::scene::anchor::anchor_of;

/// A transform in the pieces that animation replaces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub translation: Vec3A,
    pub rotation: Quat,
    pub scale: Vec3A,
}

impl Placement {
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.into(), self.rotation, self.translation.into())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub parent: Option<usize>,
    /// The transform, unless some animation moves this node.
    pub fixed: Option<Affine3A>,
    /// In an anchored tree, its transform to the model's space, unless it or a node above it moves.
    placed: Option<Affine3A>,
    /// In the tree's `weights`.
    pub weights: Range<usize>,
    /// One more of the tree's `weights`, which is 0 while the node and all below it are invisible.
    switch: Option<usize>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

/// Nodes under the file's own numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub names: Vec<String>,
    pub rest: Vec<Placement>,
    /// Every node's morph weights at rest.
    pub weights: Vec<f32>,
    /// Every node, after its parent.
    pub order: Vec<usize>,
    /// The point of the file's space that the model's counts from.
    pub anchor: DVec3,
    has_switches: bool,
}

impl Tree {
    pub fn read(root: &Root) -> Result<Self> {
        let mut tree = Self::default();
        for (index, node) in root.nodes.iter().enumerate() {
            let blame = |error: super::ModelError| error.under(format_args!("nodes[{index}]"));
            let (rest, matrix) = transform(node).map_err(blame)?;
            let first = tree.weights.len();
            if let Some(mesh) = node.mesh.and_then(|mesh| root.get(mesh)) {
                let targets = mesh.primitives.iter().filter_map(|primitive| primitive.targets.as_ref());
                let given = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten().copied();
                let count = targets.map(Vec::len).max().unwrap_or(0);
                tree.weights.extend(given.chain(std::iter::repeat(0.0)).take(count));
            }
            tree.nodes.push(Node {
                parent: None,
                fixed: Some(matrix),
                placed: None,
                weights: first..tree.weights.len(),
                switch: None,
            });
            tree.names.push(name_or_number([&node.name], index));
            tree.rest.push(rest);
            let visibility = extension(node.extensions.as_ref().map(|it| &it.others), "KHR_node_visibility");
            if let Some(Visibility { visible: Some(false) }) = visibility.map_err(blame)? {
                let switch = tree.switch(index);
                tree.weights[switch] = 0.0;
            }
        }
        for (parent, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                if let Some(other) = tree.nodes[child.value()].parent.replace(parent) {
                    return Err(fault!(
                        "nodes[{child}] is a child of both nodes[{other}] and nodes[{parent}]: nodes must \
                         form trees, with no cycle and no shared child"
                    ));
                }
            }
        }
        tree.check_for_cycles()?;
        tree.order = descend(root, tree.roots())?;
        Ok(tree)
    }

    /// Where a node's visibility is among the weights. It starts on.
    pub fn switch(&mut self, node: usize) -> usize {
        self.has_switches = true;
        *self.nodes[node].switch.get_or_insert_with(|| {
            self.weights.push(1.0);
            self.weights.len() - 1
        })
    }

    pub fn is_visible(&self, node: usize, weights: &[f32]) -> bool {
        let mut lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        !self.has_switches
            || lineage.all(|node| self.nodes[node].switch.is_none_or(|switch| weights[switch] != 0.0))
    }

    fn roots(&self) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&index| self.nodes[index].parent.is_none()).collect()
    }

    fn check_for_cycles(&self) -> Result<()> {
        let mut climbed_from = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            for node in std::iter::successors(Some(start), |&node| self.nodes[node].parent) {
                match climbed_from[node].replace(start) {
                    None => {}
                    Some(earlier) if earlier != start => break,
                    Some(_) => {
                        return Err(fault!("nodes[{node}] is its own ancestor: the nodes form a cycle"));
                    }
                }
            }
        }
        Ok(())
    }

    /// The nodes of the default scene, in drawing order. A file that has no scene shows every node.
    pub fn shown(&self, root: &Root) -> Result<Vec<usize>> {
        let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
        let tops = scene.map(|scene| scene.nodes.iter().map(|node| node.value()).collect());
        descend(root, tops.unwrap_or_else(|| self.roots()))
    }

    /// If `first` is far away, as in a model of a place on Earth, moves the model's space there. That is worked out in
    /// 64 bits, once the animations have said which nodes move.
    pub fn anchor_at(&mut self, first: usize, translations: &[DVec3]) {
        let mut world = vec![DAffine3::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            let matrix3 = node.fixed.unwrap_or_else(|| self.rest[index].matrix()).matrix3.as_dmat3();
            let local = DAffine3 { matrix3, translation: translations[index] };
            world[index] = node.parent.map_or(local, |parent| world[parent] * local);
        }
        self.anchor = anchor_of(world[first].translation);
        for &index in self.order.iter().filter(|_| self.anchor != DVec3::ZERO) {
            let node = &self.nodes[index];
            if node.fixed.is_some() && node.parent.is_none_or(|parent| self.nodes[parent].placed.is_some()) {
                self.nodes[index].placed =
                    Some((DAffine3::from_translation(-self.anchor) * world[index]).as_affine3a());
            }
        }
    }

    /// Fills `world` with each node's transform to the model's space.
    pub fn compose(&self, placements: &[Placement], world: &mut Vec<Affine3A>) {
        world.resize(self.nodes.len(), Affine3A::IDENTITY);
        for &index in &self.order {
            let node = &self.nodes[index];
            let local = node.fixed.unwrap_or_else(|| placements[index].matrix());
            world[index] = match (node.placed, node.parent) {
                (Some(placed), _) => placed,
                (None, Some(parent)) => world[parent] * local,
                (None, None) => Affine3A { translation: local.translation - self.anchor.as_vec3a(), ..local },
            };
        }
    }
}

/// Depth first, and each node once.
fn descend(root: &Root, tops: Vec<usize>) -> Result<Vec<usize>> {
    let mut waiting: Vec<(usize, u64)> = tops.into_iter().rev().map(|node| (node, 1)).collect();
    let (mut seen, mut order) = (vec![false; root.nodes.len()], Vec::new());
    while let Some((node, depth)) = waiting.pop() {
        limits::at_most("its depth in the node tree", depth, limits::NODE_DEPTH)
            .map_err(|error| error.under(format_args!("nodes[{node}]")))?;
        if !std::mem::replace(&mut seen[node], true) {
            order.push(node);
            let children = root.nodes[node].children.iter().flatten();
            waiting.extend(children.rev().map(|child| (child.value(), depth + 1)));
        }
    }
    Ok(order)
}

fn transform(node: &json::Node) -> Result<(Placement, Affine3A)> {
    if let Some(matrix) = &node.matrix {
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        let (scale, rotation, _) = matrix.to_scale_rotation_translation();
        let rotation = unit_rotation(rotation.into()).unwrap_or(Quat::IDENTITY);
        return Ok((Placement { translation: matrix.translation, rotation, scale: scale.into() }, matrix));
    }
    let rotation = node.rotation.map_or(Vec4::W, |rotation| rotation.0.into());
    let placement = Placement {
        translation: node.translation.unwrap_or_default().into(),
        rotation: unit_rotation(rotation)
            .ok_or_else(|| fault!("rotation is {rotation}, and must be a unit quaternion"))?,
        scale: node.scale.map_or(Vec3::ONE, Vec3::from).into(),
    };
    Ok((placement, placement.matrix()))
}

#[inline]
pub(super) fn unit_rotation(quaternion: Vec4) -> Option<Quat> {
    quaternion.try_normalize().map(Quat::from_vec4)
}

/// Each joint's node and inverse bind matrix.
#[derive(Clone, Debug)]
pub(super) struct Skin(pub Vec<(usize, Affine3A)>);

impl Skin {
    pub fn read(skin: &json::Skin, accessors: &Accessors) -> Result<Self> {
        let nodes = skin.joints.iter().map(|joint| joint.value());
        let Some(index) = skin.inverse_bind_matrices else {
            return Ok(Self(nodes.map(|node| (node, Affine3A::IDENTITY)).collect()));
        };
        let matrices = accessors.get(index, &[Type::Mat4])?;
        let (count, joints) = (matrices.count, nodes.len());
        ensure!(count >= joints, "it has {joints} joints, but only {count} inverseBindMatrices");
        let joints = nodes.zip(matrices.all_floats());
        let joints =
            joints.map(|(node, matrix)| Ok((node, Affine3A::from_mat4(Mat4::from_cols_array(&matrix?)))));
        joints.collect::<Result<_>>().map(Self)
    }

    /// From the mesh's space to the model's, for each joint.
    pub fn matrices(&self, world: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
        self.0.iter().map(|&(node, inverse_bind)| world[node] * inverse_bind)
    }
}
