//! A floor with 200 boxes and spheres in 20 columns, cast on the CPU into an engine's ids and depth.

use ash_outline::ash::vk;
use glam::{
    BVec3, Mat4, UVec2, Vec2, Vec3,
    camera::rh::{proj::vulkan::perspective_infinite_reverse, view::look_at_mat4},
};

pub const OBJECTS: u32 = 200;
/// The one that the small jobs select, near the middle.
pub const SELECTED: u32 = 109;
const COLUMNS: u32 = 20;
const SPACING: f32 = 1.5;
const HALF_SIZE: f32 = 0.5;
const EYE: Vec3 = Vec3::new(3.0, 14.0, 22.0);
const NEAR: f32 = 0.1;

/// Engines' ids are anything but small numbers. The floor is `OBJECTS`.
pub fn entity(object: u32) -> u32 {
    (object + 1).wrapping_mul(0x9e37_79b1)
}

pub struct Scene {
    pub size: UVec2,
    pub view_projection: Mat4,
    pub ids: Vec<u32>,
    pub depths: Vec<f32>,
}

fn centre(object: u32) -> Vec3 {
    let cell = UVec2::new(object % COLUMNS, object / COLUMNS).as_vec2();
    let place = (cell - Vec2::new(9.5, 4.5)) * SPACING;
    Vec3::new(place.x, HALF_SIZE, place.y)
}

/// How far along a unit ray from the eye it is met. Not finite for a miss.
fn hit(object: u32, ray: Vec3) -> f32 {
    let to_centre = centre(object) - EYE;
    if (object + object / COLUMNS).is_multiple_of(2) {
        let along = to_centre.dot(ray);
        return along - (HALF_SIZE * HALF_SIZE - (to_centre - along * ray).length_squared()).sqrt();
    }
    let [a, b] = [-HALF_SIZE, HALF_SIZE].map(|side| (to_centre + side) / ray);
    let entry = a.min(b).max_element();
    if entry <= a.max(b).min_element() { entry } else { f32::INFINITY }
}

impl Scene {
    pub fn new(size: [u32; 2]) -> Self {
        let size = UVec2::from(size);
        let projection =
            perspective_infinite_reverse(45_f32.to_radians(), size.x as f32 / size.y as f32, NEAR);
        let view_projection = projection * look_at_mat4(EYE, Vec3::ZERO, Vec3::Y);
        let count = size.element_product() as usize;
        let mut scene = Self { size, view_projection, ids: vec![0; count], depths: vec![0.0; count] };
        scene.cast(OBJECTS, [UVec2::ZERO, size], |ray| -EYE.y / ray.y);
        (0..OBJECTS).for_each(|object| scene.cast(object, scene.corners(object), |ray| hit(object, ray)));
        scene
    }

    fn cast(&mut self, object: u32, [first, end]: [UVec2; 2], distance: impl Fn(Vec3) -> f32) {
        let (to_world, forward) = (self.view_projection.as_dmat4().inverse(), -EYE.normalize());
        for pixel in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let clip = (pixel.as_dvec2() + 0.5) / self.size.as_dvec2() * 2.0 - 1.0;
            let ray = (to_world.project_point3(clip.extend(1e-3)).as_vec3() - EYE).normalize();
            let (depth, at) =
                (NEAR / (distance(ray) * ray.dot(forward)), (pixel.y * self.size.x + pixel.x) as usize);
            if depth > self.depths[at] {
                (self.ids[at], self.depths[at]) = (entity(object), depth);
            }
        }
    }

    /// Of an object's box on screen: its first pixel, and the one past its last.
    fn corners(&self, object: u32) -> [UVec2; 2] {
        let corners = (0..8).map(|bits| {
            let sides = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
            let corner = centre(object) + Vec3::select(sides, Vec3::ONE, Vec3::NEG_ONE) * HALF_SIZE;
            (self.view_projection.project_point3(corner).truncate() + 1.0) / 2.0 * self.size.as_vec2()
        });
        let ends = corners.fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it + 1.0)]);
        ends.map(|end| end.as_uvec2().min(self.size))
    }

    pub fn bounds(&self, object: u32) -> vk::Rect2D {
        let [first, end] = self.corners(object);
        vk::Rect2D {
            offset: vk::Offset2D { x: first.x as i32, y: first.y as i32 },
            extent: vk::Extent2D { width: end.x - first.x, height: end.y - first.y },
        }
    }
}
