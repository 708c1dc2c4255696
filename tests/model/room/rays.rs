//! The depth at which rays meet each thing.

use glam::{DMat3, DVec3, IVec2, Vec2, Vec3};

use super::{Camera, Room, SIZE, Shape};

/// Room round the picture for edges whose line reaches into it.
const BORDER: i32 = 14;
const PADDED: IVec2 = IVec2::new(SIZE.x as i32 + 2 * BORDER, SIZE.y as i32 + 2 * BORDER);
/// A pixel's centre, Vulkan's four standard samples, a square round them, and the samples again.
const SPREAD: [[f32; 2]; RAYS] = [
    [0.0, 0.0],
    [-0.125, -0.375],
    [0.375, -0.125],
    [-0.375, 0.125],
    [0.125, 0.375],
    [-0.4, -0.4],
    [0.4, -0.4],
    [-0.4, 0.4],
    [0.4, 0.4],
    [-0.125, -0.375],
    [0.375, -0.125],
    [-0.375, 0.125],
    [0.125, 0.375],
];
/// Alpha-cut edges stay hard under MSAA, so for the rays from this one on, a leaf is cut at the pixel's centre.
const FIRST_HARD_CUT: usize = 9;
/// With one sample the rays need only span the rounding of vertices to the rasteriser's grid.
const SNAPPING: f32 = 1.0 / 16.0;
pub const RAYS: usize = 13;
pub const NOTHING: f32 = f32::INFINITY;

/// A value for each pixel of the picture and its border.
pub struct Grid<T>(Vec<T>);

impl<T> Grid<T> {
    pub fn from_fn(value: impl FnMut(IVec2) -> T) -> Self {
        Self(within(IVec2::splat(-BORDER), PADDED - BORDER - 1).map(value).collect())
    }
}

fn slot(pixel: IVec2) -> usize {
    let IVec2 { x, y } = (pixel + BORDER).clamp(IVec2::ZERO, PADDED - 1);
    (y * PADDED.x + x) as usize
}

impl<T> std::ops::Index<IVec2> for Grid<T> {
    type Output = T;

    fn index(&self, pixel: IVec2) -> &T {
        &self.0[slot(pixel)]
    }
}

impl<T> std::ops::IndexMut<IVec2> for Grid<T> {
    fn index_mut(&mut self, pixel: IVec2) -> &mut T {
        &mut self.0[slot(pixel)]
    }
}

/// Both corners included, in reading order.
pub fn within(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| IVec2::new(x, y)))
}

pub fn pixels() -> impl Iterator<Item = IVec2> {
    within(IVec2::ZERO, SIZE.as_ivec2() - 1)
}

pub fn padded_pixels() -> impl Iterator<Item = IVec2> {
    within(IVec2::splat(-BORDER), PADDED - BORDER - 1)
}

pub fn is_on_screen(pixel: IVec2) -> bool {
    pixel.min_element() >= 0 && pixel.cmplt(SIZE.as_ivec2()).all()
}

struct Triangle {
    thing: usize,
    /// From a ray to how much of each corner is in the point where it meets the plane, up to a factor.
    to_shares: DMat3,
    depths: DVec3,
    leaf_uvs: Option<[Vec2; 3]>,
    /// In pixels.
    bounds: [Vec2; 2],
    /// Where each corner is on the screen, with its depth as z.
    corners: [Vec3; 3],
}

impl Triangle {
    fn depth(&self, point: Vec2, cut_at: Vec2, [near, far]: [f32; 2]) -> f32 {
        let shares_at = |it: Vec2| self.to_shares * (it - SIZE.as_vec2() / 2.0).as_dvec2().extend(1.0);
        let shares = shares_at(point);
        if !(shares.x >= 0.0 && shares.y >= 0.0 && shares.z >= 0.0) {
            return NOTHING;
        }
        let (shares, at_cut) = (shares / shares.element_sum(), shares_at(cut_at));
        let (depth, [a, b, c]) =
            (shares.dot(self.depths) as f32, (at_cut / at_cut.element_sum()).as_vec3().into());
        let is_cut = self.leaf_uvs.is_some_and(|[u, v, w]| Shape::within_leaf(u * a + v * b + w * c) < 0.0);
        if !is_cut && (near..far).contains(&depth) { depth } else { NOTHING }
    }
}

fn triangles(room: &Room) -> Vec<Triangle> {
    let (camera, view, mut triangles) = (room.camera, room.camera.view(), Vec::new());
    for (thing, pieces) in room.things.iter().map(|thing| &thing.pieces).enumerate() {
        for piece in pieces {
            for corners in piece.posed().as_chunks::<3>().0 {
                let seen = corners.map(|corner| view.transform_point3(corner.position().into()));
                let [a, b, c] = seen.map(|point| point.with_z(camera.pixel_size(point.z)).as_dvec3());
                let [p, q, r] = corners.map(|corner| camera.project(corner.position().into()));
                let is_ahead = seen.iter().all(|point| point.z > 0.0);
                let (shape, span) = (piece.shape, DMat3::from_cols(a, b, c));
                triangles.extend((span.determinant() != 0.0).then(|| Triangle {
                    thing,
                    to_shares: span.inverse(),
                    depths: Vec3::from(seen.map(|point| point.z)).as_dvec3(),
                    leaf_uvs: (shape == Shape::Leaf).then(|| corners.map(|corner| corner.uv().into())),
                    corners: [p.extend(seen[0].z), q.extend(seen[1].z), r.extend(seen[2].z)],
                    bounds: match is_ahead {
                        true => [p.min(q).min(r), p.max(q).max(r)],
                        false => [Vec2::splat(-1e6), Vec2::splat(1e6)],
                    },
                }));
            }
        }
    }
    triangles
}

pub struct Rays {
    pub camera: Camera,
    triangles: Vec<Triangle>,
    /// For each thing, its nearest surface along each ray of each pixel.
    depths: Vec<Grid<[f32; RAYS]>>,
}

impl Rays {
    pub fn cast(room: &Room, multisampled: bool) -> Self {
        let (triangles, range) = (triangles(room), room.camera.near_and_far());
        let mut depths: Vec<_> = room.things.iter().map(|_| Grid::from_fn(|_| [NOTHING; RAYS])).collect();
        for triangle in &triangles {
            // Filtering moves an edge of alpha by a fraction of a pixel.
            let spread = if multisampled || triangle.leaf_uvs.is_some() { 1.0 } else { SNAPPING };
            let [low, high] = triangle.bounds.map(|corner| corner.floor().as_ivec2());
            for pixel in within(low.max(IVec2::splat(-BORDER)), high.min(PADDED - BORDER - 1)) {
                for (ray, (depth, offset)) in depths[triangle.thing][pixel].iter_mut().zip(SPREAD).enumerate()
                {
                    let point = pixel.as_vec2() + 0.5 + Vec2::from(offset) * spread;
                    let cut_at =
                        if multisampled && ray >= FIRST_HARD_CUT { pixel.as_vec2() + 0.5 } else { point };
                    *depth = depth.min(triangle.depth(point, cut_at, range));
                }
            }
        }
        Self { camera: room.camera, triangles, depths }
    }

    /// The nearest of these things, along each ray of a pixel.
    pub fn nearest(&self, things: &[usize], pixel: IVec2) -> [f32; RAYS] {
        let mut nearest = [NOTHING; RAYS];
        for &thing in things {
            nearest.iter_mut().zip(&self.depths[thing][pixel]).for_each(|(a, b)| *a = a.min(*b));
        }
        nearest
    }

    /// Where these things' corners are on the screen, with their depths as z. A corner may slip between all the rays.
    pub fn corners(&self, things: &[usize]) -> impl Iterator<Item = Vec3> {
        let solid = self.triangles.iter().filter(|it| it.leaf_uvs.is_none() && things.contains(&it.thing));
        solid.flat_map(|triangle| triangle.corners).filter(|corner| corner.z > 0.0)
    }

    /// The same along any one ray.
    pub fn nearest_at(&self, things: &[usize], point: Vec2) -> f32 {
        let range = self.camera.near_and_far();
        let under = self.triangles.iter().filter(|triangle| {
            let [low, high] = triangle.bounds;
            point.cmpge(low).all() && point.cmple(high).all() && things.contains(&triangle.thing)
        });
        under.map(|triangle| triangle.depth(point, point, range)).fold(NOTHING, f32::min)
    }
}
