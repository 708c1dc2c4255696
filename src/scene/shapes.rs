//! Meshes that a scene makes for itself, and a mesh's alpha as a picture.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::{Vertex, Wrap};

#[derive(Default)]
pub(super) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Adds a grid of cells, which faces the side from which `u` runs right and `v` down.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                self.vertices
                    .push(vertex(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32)));
                if row < rows && column < columns {
                    let top = first + row * (columns + 1) + column;
                    let bottom = top + columns + 1;
                    self.indices.extend([top, bottom, bottom + 1, top, bottom + 1, top + 1]);
                }
            }
        }
    }

    /// A unit square like a sprite's, with the texture so many times across it.
    pub fn tiled(repeats: Vec2) -> Self {
        let mut mesh = Self::default();
        mesh.add_grid([1, 1], |uv| Vertex::new(uv.extend(0.0).into(), (uv * repeats).into()));
        mesh
    }

    pub fn unit_box() -> Self {
        let mut mesh = Self::default();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
            mesh.add_grid([1, 1], |uv| {
                let position = normal * 0.5 + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y);
                Vertex::new(position.into(), uv.into()).with_normal(normal.into())
            });
        }
        mesh
    }

    pub fn unit_sphere() -> Self {
        let mut mesh = Self::default();
        mesh.add_grid([64, 32], |uv| {
            let ((east, north), (ring, height)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
            let normal = Vec3::new(east * ring, height, north * ring);
            Vertex::new((normal * 0.5).into(), uv.into()).with_normal(normal.into())
        });
        mesh
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position().into())
    }

    /// The least x and y, and the size from there.
    pub fn rectangle(&self) -> (Vec2, Vec2) {
        let low = self.positions().fold(Vec2::INFINITY, |low, point| low.min(point.xy()));
        let high = self.positions().fold(Vec2::NEG_INFINITY, |high, point| high.max(point.xy()));
        (low, (high - low).max(Vec2::splat(1e-6)))
    }

    /// Paints the textured mesh's alpha over its `rectangle`, seen along z.
    pub fn bake_alpha(&self, texture: Option<&RgbaImage>, wrap: [Wrap; 2], size: [u32; 2]) -> RgbaImage {
        let (low, extent) = self.rectangle();
        let scale = Vec2::from(size.map(|side| side as f32)) / extent;
        let mut baked = RgbaImage::new(size[0], size[1]);
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| (Vec3::from(corner.position()).xy() - low) * scale);
            let [at_a, at_b, at_c] = corners.map(|corner| Vec2::from(corner.uv()));
            let area = (b - a).perp_dot(c - a);
            for_each_pixel([a, b, c], size, |x, y| {
                let point = Vec2::new(x as f32, y as f32) + 0.5 - a;
                let uv = at_a
                    + ((at_b - at_a) * point.perp_dot(c - a) - (at_c - at_a) * point.perp_dot(b - a)) / area;
                let alpha = texture.map_or(255, |texture| sample_alpha(texture, uv, wrap));
                baked.put_pixel(x, y, Rgba([255, 255, 255, alpha.max(baked.get_pixel(x, y)[3])]));
            });
        }
        baked
    }
}

pub(super) fn for_each_pixel(
    [a, b, c]: [Vec2; 3],
    [width, height]: [u32; 2],
    mut visit: impl FnMut(u32, u32),
) {
    let pixels = |from: f32, to: f32, side: u32| from.round() as u32..(to.round() as u32).min(side);
    for y in pixels(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), height) {
        let middle = y as f32 + 0.5;
        let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
        for (p, q) in [(a, b), (b, c), (c, a)] {
            // From the upper end, so that two triangles agree on the edge that they share.
            let (top, bottom) = if p.y < q.y { (p, q) } else { (q, p) };
            if (top.y..bottom.y).contains(&middle) || bottom.y == middle && top.y < middle {
                let x = top.x + (bottom.x - top.x) * (middle - top.y) / (bottom.y - top.y);
                (left, right) = (left.min(x), right.max(x));
            }
        }
        pixels(left, right, width).for_each(|x| visit(x, y));
    }
}

fn sample_alpha(texture: &RgbaImage, uv: Vec2, wrap: [Wrap; 2]) -> u8 {
    let [u, v] = [0, 1].map(|axis| match wrap[axis] {
        Wrap::Clamp => uv[axis].clamp(0.0, 1.0),
        Wrap::Repeat => uv[axis].rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
    });
    image::imageops::sample_bilinear(texture, u, v).map_or(0, |texel| texel[3])
}
