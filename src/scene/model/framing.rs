//! What a camera needs to frame a model: its vertices in motion, and its front if it is flat.

use glam::{Affine3A, DMat3, DVec3, Vec3, Vec3A};

use super::{AnimationId, Model, NodeChoice, Pose, Scratch, primitive::Primitive};

/// Roughly how many vertices, nodes and offsets one walk through an animation may pose.
const WORK: usize = 1 << 22;
const FEWEST_POSES: usize = 8;
const MOST_POSES: usize = 240;
/// The share of a flat model's surface that faces one way or its opposite.
const FLAT_SHARE: f64 = 0.95;

impl Model {
    /// Gives every drawn vertex, in the model's space, at moments throughout an animation.
    pub fn visit_points(
        &self,
        animation: Option<AnimationId>,
        nodes: &NodeChoice,
        visit: &mut dyn FnMut(Vec3),
    ) {
        for seconds in self.moments(animation) {
            self.visit_posed(Pose { animation, seconds }, nodes, |_, points| {
                points.iter().filter(|point| point.is_finite()).for_each(|&point| visit(point.into()));
            });
        }
    }

    /// Even steps, which catch a swing between keys, and the keys, where motion turns round.
    fn moments(&self, animation: Option<AnimationId>) -> Vec<f32> {
        let Some(animation) = animation.map(|id| &self.animations[id.0]) else { return vec![0.0] };
        let drawn = self.draws.iter().map(|draw| &self.primitives[draw.primitive]);
        let cost = drawn.map(|it| it.vertices.len() + it.morph.targets.iter().map(Vec::len).sum::<usize>());
        let joints = self.skins.iter().map(|skin| skin.0.len());
        let affordable =
            (WORK / (cost.chain(joints).sum::<usize>() + self.tree.nodes.len() + 1)).max(FEWEST_POSES);
        let mut keys: Vec<f32> = animation.key_times().collect();
        keys.sort_unstable_by(f32::total_cmp);
        keys.dedup();
        let steps = affordable.min(MOST_POSES);
        let even = (0..=steps).map(|step| animation.duration * (step as f32 / steps as f32));
        let thinning = keys.len().div_ceil(affordable).max(1);
        even.chain(keys.into_iter().step_by(thinning)).collect()
    }

    /// For a flat model, the unit vector toward a camera in front of it.
    pub fn facing(&self, nodes: &NodeChoice) -> Option<Vec3> {
        // Each triangle adds its area along its normal, whichever way that points, to `spread`.
        let (mut spread, mut area, mut one_sided) = (DMat3::ZERO, 0.0, DVec3::ZERO);
        self.visit_posed(Pose::default(), nodes, |shown, points| {
            for triangle in shown.primitive.indices.chunks_exact(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| points[triangle[corner] as usize].as_dvec3());
                let normal = (b - a).cross(c - a);
                let Some(unit) = normal.try_normalize() else { continue };
                spread += DMat3::from_cols(normal * unit.x, normal * unit.y, normal * unit.z);
                area += normal.length();
                if !shown.primitive.coat.part.double_sided {
                    one_sided += if shown.mirrored { -normal } else { normal };
                }
            }
        });
        let columns = [spread.x_axis, spread.y_axis, spread.z_axis];
        let mut axis =
            columns.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()?;
        for _ in 0..8 {
            axis = (spread * axis).try_normalize()?;
        }
        if axis.dot(spread * axis) < area * FLAT_SHARE {
            return None;
        }
        // Where both sides show, glTF's front is +z, and the front of a floor is its top.
        let shows_one_side = one_sided.dot(axis).abs() > area * 0.1;
        let front = if shows_one_side {
            one_sided
        } else {
            DVec3::new(0.01, 0.1, self.front().map_or(1.0, |it| it.z.into()))
        };
        Some((axis * axis.dot(front).signum()).as_vec3())
    }

    /// Gives each drawn primitive with its vertices in the model's space, as the GPU would place them.
    fn visit_posed(&self, pose: Pose, nodes: &NodeChoice, mut visit: impl FnMut(Shown, &[Vec3A])) {
        let (mut scratch, mut points) = (Scratch::default(), Vec::new());
        self.pose(pose, &mut scratch);
        let skins: Vec<Vec<Affine3A>> =
            self.skins.iter().map(|skin| skin.matrices(&scratch.world).collect()).collect();
        for draw in self
            .draws
            .iter()
            .filter(|draw| nodes.shows(draw) && self.tree.is_visible(draw.node, &scratch.weights))
        {
            let primitive = &self.primitives[draw.primitive];
            let weights = &scratch.weights[self.tree.nodes[draw.node].weights.clone()];
            let blended = primitive.morph.blend(&primitive.vertices, weights, &mut scratch.blended);
            let (joints, node) = (draw.skin.map(|skin| &skins[skin]), self.transform(draw, &scratch.world));
            points.clear();
            points.extend(blended.unwrap_or(&primitive.vertices).iter().map(|vertex| {
                let point = Vec3A::from(vertex.position());
                joints.map_or(node.transform_point3a(point), |joints| {
                    vertex
                        .influences()
                        .map(|(joint, weight)| joints[joint].transform_point3a(point) * weight)
                        .sum()
                })
            }));
            let mirrored = joints.map_or(node, |joints| joints[0]).matrix3.determinant() < 0.0;
            visit(Shown { primitive, mirrored }, &points);
        }
    }
}

struct Shown<'a> {
    primitive: &'a Primitive,
    mirrored: bool,
}
