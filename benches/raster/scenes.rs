//! A crowd of sprites and one large mesh, as data for the plain shaders and as draw lists for us.

use std::f32::consts::TAU;

use ash_outline::{Assets, Blend, Character, DrawList, Geometry, Outline, Part, Result, TextureData, Vertex};
use glam::{Mat4, UVec2, Vec2, Vec3};

pub const ART_SIDE: u32 = 256;
const CHARACTERS: usize = 100;
const PARTS_EACH: usize = 4;
/// Quads round the torus, and round its tube.
const SEGMENTS: u32 = 500;

/// The attributes of `sprite.vert`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Sprite {
    centre: [f32; 2],
    half_side: [f32; 2],
    depth: f32,
}

pub struct Scenes {
    pub size: Vec2,
    /// 8 pixels at 1080p.
    pub line_width: f32,
    /// A white flower of five petals.
    pub alpha: Vec<u8>,
    /// Characters of turned, slightly shrunken parts, from front to back.
    pub sprites: Vec<Sprite>,
    pub torus_points: Vec<[f32; 3]>,
    pub torus_indices: Vec<u32>,
}

fn cells(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side * side).map(move |index| UVec2::new(index % side, index / side))
}

fn flower(texel: UVec2) -> u8 {
    let point = texel.as_vec2() + 0.5 - ART_SIDE as f32 / 2.0;
    let radius = 96.0 + 14.0 * (5.0 * point.to_angle()).cos();
    ((radius - point.length()).clamp(0.0, 1.0) * 255.0).round() as u8
}

fn crowd(size: Vec2, zoom: f32) -> Vec<Sprite> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sprites = Vec::new();
    for character in 0..CHARACTERS {
        let middle = Vec2::new(random.f32(), random.f32()) * size;
        sprites.extend((0..PARTS_EACH).map(|_| Sprite {
            centre: (middle + (Vec2::new(random.f32(), random.f32()) - 0.5) * 80.0 * zoom).into(),
            half_side: (Vec2::from_angle(TAU * random.f32()) * 0.3 * zoom * ART_SIDE as f32).into(),
            depth: character as f32 / 1024.0,
        }));
    }
    sprites
}

fn torus_point(cell: UVec2) -> [f32; 3] {
    let [round_ring, round_tube] =
        cell.to_array().map(|step| Vec2::from_angle(TAU * step as f32 / SEGMENTS as f32));
    (round_ring * (2.0 + 0.7 * round_tube.x)).extend(0.7 * round_tube.y).into()
}

impl Scenes {
    pub fn new(size: [u32; 2]) -> Self {
        let size = UVec2::from(size).as_vec2();
        let (zoom, row) = (size.y / 1080.0, SEGMENTS + 1);
        let quad = |cell: UVec2| [0, 1, row, 1, row + 1, row].map(|corner| cell.y * row + cell.x + corner);
        Self {
            size,
            line_width: 8.0 * zoom,
            alpha: cells(ART_SIDE).map(flower).collect(),
            sprites: crowd(size, zoom),
            torus_points: cells(row).map(torus_point).collect(),
            torus_indices: cells(SEGMENTS).flat_map(quad).collect(),
        }
    }

    /// Scales the torus to clip space, less half its depth.
    pub fn torus_to_clip(&self) -> Vec3 {
        Vec3::new(self.size.y / self.size.x, 1.0, -0.5) / 3.0
    }

    pub fn torus_camera(&self) -> Mat4 {
        Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(self.torus_to_clip())
    }

    /// The parts of each character.
    pub fn upload_sprites(&self, assets: &mut Assets) -> Result<Vec<Vec<Part>>> {
        let rgba: Vec<_> = self.alpha.iter().flat_map(|&alpha| [255, 255, 255, alpha]).collect();
        let texture = assets.add_texture(&TextureData::new([ART_SIDE; 2], &rgba))?;
        let part = |sprite: &Sprite| {
            let (half, texels) = (Vec2::from(sprite.half_side), ART_SIDE as f32 / 2.0);
            let corner = Vec2::from(sprite.centre) - half - half.perp();
            let mut part = Part::sprite(texture).at(corner.extend(sprite.depth * 1024.0).into());
            part.transform[0][..2].copy_from_slice(&(half / texels).to_array());
            part.transform[1][..2].copy_from_slice(&(half.perp() / texels).to_array());
            part
        };
        Ok(self.sprites.chunks(PARTS_EACH).map(|sprites| sprites.iter().map(part).collect()).collect())
    }

    pub fn upload_torus(&self, assets: &mut Assets) -> Result<Vec<Vec<Part>>> {
        let vertices: Vec<_> = self.torus_points.iter().map(|&point| Vertex::new(point, [0.0; 2])).collect();
        let mut part = Part::new(Geometry::Mesh(assets.add_mesh(&vertices, &self.torus_indices)?));
        part.blend = Blend::Opaque;
        Ok(vec![vec![part]])
    }
}

pub fn list(characters: &[Vec<Part>], outline: Option<Outline>) -> DrawList {
    let mut list = DrawList::new();
    for parts in characters {
        let character = list.add_character(outline.map_or(Character::scenery(), Character::outlined));
        parts.iter().for_each(|&part| list.add_part(character, part));
    }
    list
}
