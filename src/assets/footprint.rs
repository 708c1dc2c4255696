//! Which texture coordinates a flat mesh covers.
//!
//! The stencil method draws shifted copies of a mesh. A copy's fragment finds the alpha of the unshifted
//! mesh by following its own texture coordinates, and the footprint tells it whether that is still the
//! mesh's art, or a neighbour in the atlas.

use glam::{UVec2, Vec2};

use super::{MeshShape, Vertex};

const CELLS: usize = 32;

/// The grid's corner and cells per unit, then a word of bits for each row. `stencil.frag` reads it.
pub(crate) type Footprint = [u32; 4 + CELLS];

/// `None` unless the mesh is one flat piece: elsewhere, texture coordinates do not follow the screen.
pub(crate) fn footprint(
    shape: &MeshShape,
    vertices: &[Vertex],
    indices: &[u32],
    scratch: &mut Vec<u32>,
) -> Option<Footprint> {
    let scale = CELLS as f32 / (shape.uv_max - shape.uv_min);
    let is_quad = indices.len() <= 6;
    if !(shape.is_sheet() && scale.is_finite() && (is_quad || is_one_piece(vertices.len(), indices, scratch)))
    {
        return None;
    }
    let triangles = indices.as_chunks::<3>().0.iter();
    let triangles =
        triangles.map(|t| t.map(|index| (Vec2::from(vertices[index as usize].uv()) - shape.uv_min) * scale));
    let double_area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a);

    let mut words = [u32::MAX; 4 + CELLS];
    words[..4].copy_from_slice(&[shape.uv_min.x, shape.uv_min.y, scale.x, scale.y].map(f32::to_bits));
    // Posed quads arrive by the thousand in every frame, and cover the whole grid.
    if is_quad
        && triangles.clone().map(|t| double_area(t).abs()).sum::<f32>() > (2 * CELLS * CELLS - 1) as f32
    {
        return Some(words);
    }
    let mut corners = [0_u64; CELLS + 1];
    for [a, b, c] in triangles.filter(|&triangle| double_area(triangle).is_normal()) {
        let per_area = double_area([a, b, c]).recip();
        let low = a.min(b).min(c).round().as_uvec2();
        let high = a.max(b).max(c).round().as_uvec2().min(UVec2::splat(CELLS as u32));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let point = Vec2::new(x as f32, y as f32);
            let inside =
                [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| double_area([p, q, point]) * per_area > -1e-4);
            corners[y as usize] |= u64::from(inside) << x;
        }
    }
    for (row, edges) in words[4..].iter_mut().zip(corners.windows(2)) {
        let both = edges[0] & edges[1];
        *row = (both & both >> 1) as u32;
    }
    Some(words)
}

/// Union-find, in the caller's memory.
fn is_one_piece(vertex_count: usize, indices: &[u32], parents: &mut Vec<u32>) -> bool {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    parents.clear();
    parents.extend(0..vertex_count as u32);
    for triangle in indices.chunks_exact(3) {
        let first = root(parents, triangle[0]);
        for &other in &triangle[1..] {
            let other = root(parents, other);
            parents[other as usize] = first;
        }
    }
    indices.windows(2).all(|pair| root(parents, pair[0]) == root(parents, pair[1]))
}
