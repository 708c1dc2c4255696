//! Scenes of discs, as meshes for us and as an id image for the flood.

use std::f32::consts::TAU;

use ash_outline::{Assets, Blend, Character, DrawList, Geometry, MeshId, Outline, Part, Result, Vertex};
use glam::{Mat4, Quat, UVec2, Vec2, Vec3};

pub const NO_ID: u32 = u32::MAX;

struct Disc {
    centre: Vec2,
    radius: f32,
}

pub struct Scene {
    pub name: &'static str,
    /// From front to back, each at its own depth.
    characters: Vec<Vec<Disc>>,
}

fn grid(count: u32, size: Vec2) -> Vec<Vec<Disc>> {
    let columns = (count as f32 * size.x / size.y).sqrt().ceil() as u32;
    let cell = size / UVec2::new(columns, count.div_ceil(columns)).as_vec2();
    let centre = |index| (UVec2::new(index % columns, index / columns).as_vec2() + 0.5) * cell;
    (0..count).map(|index| vec![Disc { centre: centre(index), radius: 0.3 * cell.min_element() }]).collect()
}

/// Eight discs in a box of 30 by 70 pixels, at 1080p.
fn walker(random: &mut fastrand::Rng, centre: Vec2, zoom: f32) -> Vec<Disc> {
    let disc = |_| Disc {
        centre: centre + (anywhere(random) - 0.5) * Vec2::new(30.0, 70.0) * zoom,
        radius: (5.0 + 9.0 * random.f32()) * zoom,
    };
    (0..8).map(disc).collect()
}

fn anywhere(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(random.f32(), random.f32())
}

/// Unit discs, with few sides for specks and many for the rest.
pub struct Meshes([MeshId; 2]);

impl Meshes {
    pub fn new(assets: &mut Assets) -> Result<Self> {
        let mut fan = |sides: u32| {
            let corner = |index| Vec2::from_angle(TAU * index as f32 / sides as f32).extend(0.0);
            let vertices: Vec<_> =
                (0..sides).map(|index| Vertex::new(corner(index).into(), [0.0; 2])).collect();
            let indices: Vec<_> = (2..sides).flat_map(|index| [0, index - 1, index]).collect();
            assets.add_mesh(&vertices, &indices)
        };
        Ok(Self([fan(12)?, fan(64)?]))
    }
}

impl Scene {
    pub fn all(size: [u32; 2]) -> [Self; 6] {
        let (size, random) = (UVec2::from(size).as_vec2(), &mut fastrand::Rng::with_seed(1));
        let zoom = size.y / 1080.0;
        let crowd = (0..1000).map(|_| {
            let centre = anywhere(random) * size;
            walker(random, centre, zoom)
        });
        let crowd = crowd.collect();
        let specks = (0..size.element_product() as u32 / 60)
            .map(|_| Disc { centre: anywhere(random) * size, radius: 0.6 + 1.5 * random.f32() });
        [
            ("1 disc", grid(1, size)),
            ("16 discs", grid(16, size)),
            ("100 discs", grid(100, size)),
            ("crowd", crowd),
            ("specks", vec![specks.collect()]),
            ("one small", vec![walker(random, size / 2.0, zoom)]),
        ]
        .map(|(name, characters)| Self { name, characters })
    }

    /// White and opaque.
    pub fn list(&self, meshes: &Meshes, outline: Option<Outline>) -> DrawList {
        let mut list = DrawList::new();
        for (index, discs) in self.characters.iter().enumerate() {
            let character = list.add_character(outline.map_or(Character::scenery(), Character::outlined));
            for &Disc { centre, radius } in discs {
                let mut part = Part::new(Geometry::Mesh(meshes.0[usize::from(radius > 3.0)]));
                let (scale, place) = (Vec3::new(radius, radius, 1.0), centre.extend(index as f32));
                part.transform =
                    Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, place).to_cols_array_2d();
                part.blend = Blend::Opaque;
                list.add_part(character, part);
            }
        }
        list
    }

    pub fn ids(&self, size: [u32; 2]) -> Vec<u32> {
        let mut ids = vec![NO_ID; (size[0] * size[1]) as usize];
        for (id, discs) in self.characters.iter().enumerate().rev() {
            for &Disc { centre, radius } in discs {
                let [first, end] =
                    [-radius, radius + 1.0].map(|side| (centre + side).as_uvec2().min(size.into()));
                let pixels = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y)));
                for pixel in pixels.filter(|pixel| (pixel.as_vec2() + 0.5).distance(centre) <= radius) {
                    ids[(pixel.y * size[0] + pixel.x) as usize] = id as u32;
                }
            }
        }
        ids
    }
}
