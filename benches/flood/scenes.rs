//! Scenes of discs, as meshes for us and as an id image for the flood.

use std::f32::consts::TAU;

use ash_outline::{Assets, Blend, Character, DrawList, Geometry, MeshId, Outline, Part, Result, Vertex};
use glam::{UVec2, Vec2};

use crate::support::flood::NO_ID;

struct Disc {
    centre: Vec2,
    radius: f32,
}

pub struct Scene {
    pub name: &'static str,
    /// From front to back.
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

/// One mesh for all of a character's discs, so that the GPU never waits long for the CPU and slows its clock.
fn mesh(discs: &[Disc], assets: &mut Assets) -> Result<MeshId> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for &Disc { centre, radius } in discs {
        let (first, sides) = (vertices.len() as u32, if radius > 3.0 { 64 } else { 10 });
        let corner = |index| centre + radius * Vec2::from_angle(TAU * index as f32 / sides as f32);
        vertices.extend((0..sides).map(|index| Vertex::new(corner(index).extend(0.0).into(), [0.0; 2])));
        indices.extend((2..sides).flat_map(|index| [first, first + index - 1, first + index]));
    }
    assets.add_mesh(&vertices, &indices)
}

/// White and opaque, each at its own depth.
pub fn list(meshes: &[MeshId], outline: Option<Outline>) -> DrawList {
    let mut list = DrawList::new();
    for (index, &mesh) in meshes.iter().enumerate() {
        let character = list.add_character(outline.map_or(Character::scenery(), Character::outlined));
        let mut part = Part::new(Geometry::Mesh(mesh)).at([0.0, 0.0, index as f32]);
        part.blend = Blend::Opaque;
        list.add_part(character, part);
    }
    list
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

    pub fn upload(&self, assets: &mut Assets) -> Result<Vec<MeshId>> {
        self.characters.iter().map(|discs| mesh(discs, assets)).collect()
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
