//! The engine's world: a paper theatre of quads that all show one disc. y points up, and the camera looks
//! down -z from ten units away.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

pub const SIZE: [u32; 2] = [640, 400];
pub const DISC_SIDE: u32 = 256;
pub const SKY: u32 = 0xbfe6f2;

/// A perspective camera with reverse Z and no far plane. A unit at z = 0 is 50 pixels.
pub const VIEW_PROJECTION: [[f32; 4]; 4] =
    [[1.5625, 0.0, 0.0, 0.0], [0.0, 2.5, 0.0, 0.0], [0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 0.1, 10.0]];

/// Encloses the sunflower in any wind.
pub const SUNFLOWER_BOUNDS: [[f32; 3]; 2] = [[-0.5, -3.0, -0.2], [5.5, 3.5, -0.2]];
pub const TOADSTOOL_BOUNDS: [[f32; 3]; 2] = [[-5.4, -2.7, -0.1], [-2.2, 0.9, -0.1]];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
    /// How far the wind moves it.
    pub sway: f32,
}

/// White, with a round edge in its alpha.
pub fn disc_texels() -> Vec<u8> {
    let radius = DISC_SIDE as f32 / 2.0;
    let texel = |index: u32| {
        let [x, y] = [index % DISC_SIDE, index / DISC_SIDE].map(|at| at as f32 + 0.5 - radius);
        [255, 255, 255, ((radius - x.hypot(y)) / 4.0 * 255.0) as u8]
    };
    (0..DISC_SIDE * DISC_SIDE).flat_map(texel).collect()
}

/// Near enough to sRGB for picking colours.
pub fn linear(rgb: u32, alpha: f32) -> [f32; 4] {
    let [_, r, g, b] = rgb.to_be_bytes().map(|byte| (f32::from(byte) / 255.0).powf(2.2));
    [r, g, b, alpha]
}

/// Triangles, painted one sheet after another.
#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    z: f32,
}

impl Mesh {
    fn sheet(&mut self, z: f32, paint: impl FnOnce(&mut Self)) -> Range<u32> {
        let first = self.vertices.len() as u32;
        self.z = z;
        paint(self);
        first..self.vertices.len() as u32
    }

    /// `reach` is how much of the disc the quad shows.
    fn quad(&mut self, [x, y]: [f32; 2], [across, up]: [f32; 2], reach: f32, color: [f32; 4]) {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        self.vertices.extend(corners.map(|[u, v]: [f32; 2]| Vertex {
            position: [x + u * across, y + v * up, self.z],
            uv: [0.5 + 0.5 * u * reach, 0.5 - 0.5 * v * reach],
            color,
            sway: 0.0,
        }));
    }

    fn oval(&mut self, centre: [f32; 2], radii: [f32; 2], rgb: u32) {
        self.quad(centre, radii, 1.0, linear(rgb, 1.0));
    }

    fn disc(&mut self, centre: [f32; 2], radius: f32, rgb: u32) {
        self.oval(centre, [radius; 2], rgb);
    }

    fn plank(&mut self, centre: [f32; 2], half_size: [f32; 2], rgb: u32) {
        self.quad(centre, half_size, 0.1, linear(rgb, 1.0));
    }

    fn face(&mut self, [x, y]: [f32; 2], size: f32) {
        for side in [-size, size] {
            self.oval([x + 0.55 * side, y - 0.25 * size], [0.18 * size, 0.12 * size], 0xf79a8e);
            self.oval([x + 0.32 * side, y + 0.05 * size], [0.09 * size, 0.14 * size], 0x35283a);
        }
    }
}

/// What never changes, with the vertices of each thing in it.
pub struct Stage {
    pub mesh: Mesh,
    pub backdrop: Range<u32>,
    pub fence: Range<u32>,
    pub sunflower: Range<u32>,
    pub toadstool: Range<u32>,
    pub bubbles: Range<u32>,
}

impl Stage {
    pub fn new() -> Self {
        let mut mesh = Mesh::default();
        Self {
            backdrop: mesh.sheet(-5.0, backdrop),
            fence: mesh.sheet(1.0, fence),
            sunflower: mesh.sheet(SUNFLOWER_BOUNDS[0][2], sunflower),
            toadstool: mesh.sheet(TOADSTOOL_BOUNDS[0][2], toadstool),
            bubbles: mesh.sheet(2.0, bubbles),
            mesh,
        }
    }
}

fn backdrop(mesh: &mut Mesh) {
    for [x, y] in [[-6.0, 4.0], [-0.5, 3.2], [8.0, 4.4]] {
        mesh.oval([x, y], [1.7, 0.5], 0xf4fbfd);
        mesh.disc([x - 0.4, y + 0.4], 0.75, 0xf4fbfd);
        mesh.disc([x + 0.55, y + 0.3], 0.55, 0xf4fbfd);
    }
    mesh.oval([-6.0, -3.5], [8.0, 3.6], 0xa9d9a0);
    mesh.oval([6.0, -3.5], [9.0, 4.2], 0x97d08c);
    mesh.oval([0.0, -6.0], [16.0, 3.8], 0x7cbf6b);
}

fn fence(mesh: &mut Mesh) {
    for y in [-2.5, -1.7] {
        mesh.plank([4.2, y], [2.6, 0.11], 0xc9a273);
    }
    for x in [1.8, 3.0, 4.2, 5.4] {
        mesh.plank([x, -2.2], [0.24, 0.9], 0xf0d6ac);
        mesh.disc([x, -1.3], 0.244, 0xf0d6ac);
    }
}

fn sunflower(mesh: &mut Mesh) {
    let (first, [x, y]) = (mesh.vertices.len(), [2.6, 1.7]);
    for joint in 0..12 {
        mesh.plank([x, -2.6 + 0.32 * joint as f32], [0.09, 0.16], 0x4c9a4a);
    }
    mesh.oval([x - 0.62, -0.7], [0.6, 0.24], 0x5fb356);
    mesh.oval([x + 0.62, -0.2], [0.6, 0.24], 0x5fb356);
    for petal in 0..10 {
        let (sin, cos) = (petal as f32 * std::f32::consts::TAU / 10.0).sin_cos();
        mesh.disc([x + 0.9 * cos, y + 0.9 * sin], 0.4, [0xffd040, 0xffbe2e][petal % 2]);
    }
    mesh.disc([x, y], 0.76, 0xb9773e);
    mesh.face([x, y], 0.8);
    for vertex in &mut mesh.vertices[first..] {
        vertex.sway = ((vertex.position[1] + 2.8) / 3.4).min(1.0).powi(2);
    }
}

fn toadstool(mesh: &mut Mesh) {
    mesh.oval([-3.8, -1.45], [0.8, 1.2], 0xfff1d8);
    mesh.oval([-3.8, -0.1], [1.55, 0.95], 0xe8554e);
    for (centre, radius) in [([-4.6, 0.0], 0.26), ([-3.7, 0.42], 0.22), ([-3.05, -0.2], 0.3)] {
        mesh.disc(centre, radius, 0xfff1d8);
    }
    mesh.face([-3.8, -1.55], 0.8);
}

fn bubbles(mesh: &mut Mesh) {
    for ([x, y], radius) in [([-0.75, -0.75], 0.55), ([-0.1, 0.5], 0.32), ([-0.8, 1.3], 0.2)] {
        mesh.quad([x, y], [radius; 2], 1.0, linear(0x8fb4ff, 0.35));
        mesh.disc([x - 0.4 * radius, y + 0.45 * radius], 0.16 * radius, 0xffffff);
    }
}

/// Posed on the CPU for each frame, as an animation runtime would.
pub fn pose_caterpillar(mesh: &mut Mesh, seconds: f32) {
    mesh.vertices.clear();
    mesh.sheet(0.3, |mesh| {
        let place =
            |segment: f32| [-3.2 + 0.62 * segment, -2.6 + 0.25 * (1.1 * segment - 3.0 * seconds).sin()];
        for segment in 0..5 {
            let [x, y] = place(segment as f32);
            mesh.oval([x, y - 0.48], [0.15, 0.17], 0x7a5aa8);
            mesh.disc([x, y], 0.5, [0xb48be0, 0xcdaaf0][segment % 2]);
        }
        let [x, y] = [place(5.0)[0], place(4.5)[1] + 0.55];
        for side in [-0.3, 0.3] {
            mesh.plank([x + side, y + 0.75], [0.035, 0.25], 0x7a5aa8);
            mesh.disc([x + side, y + 1.0], 0.13, 0xf79a8e);
        }
        mesh.disc([x, y], 0.66, 0xcdaaf0);
        mesh.face([x + 0.05, y], 0.75);
    });
}
