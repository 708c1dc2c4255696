//! A posed skeleton as triangles. The runtime's own `SimpleDrawer` overruns a fixed buffer on large meshes.

use std::slice::from_raw_parts;

use rusty_spine::{BlendMode, Color, RendererObject, Skeleton, SkeletonClipping, Slot};

/// What one slot shows, in the skeleton's space, where y points up.
pub struct PosedSlot {
    pub positions: Vec<[f32; 2]>,
    pub uvs: Vec<[f32; 2]>,
    pub triangles: Vec<u16>,
    pub page: String,
    /// sRGB-encoded, with straight alpha.
    pub color: [f32; 4],
    pub blend: BlendMode,
    pub has_dark_tint: bool,
}

fn pairs(floats: &[f32]) -> Vec<[f32; 2]> {
    floats.as_chunks().0.to_vec()
}

/// # Safety
/// The object is that of a region or a mesh, loaded with an atlas.
unsafe fn page_of(mut object: RendererObject) -> Option<String> {
    // SAFETY: as the caller promises.
    Some(unsafe { object.get_atlas_region() }?.page().name().to_owned())
}

/// `None` for a slot that shows neither a region nor a mesh.
fn unclipped(slot: &Slot, skeleton_color: Color) -> Option<PosedSlot> {
    let attachment = slot.attachment()?;
    // SAFETY: the attachment is the slot's, and each length is the runtime's own. Posing comes first, since it also
    // turns a sequence to its current region.
    let (positions, uvs, triangles, page, color) = unsafe {
        if let Some(region) = attachment.as_region() {
            let mut floats = [0.0; 8];
            region.compute_world_vertices(slot, &mut floats, 0, 2);
            let page = page_of(region.renderer_object())?;
            (pairs(&floats), pairs(&region.uvs()), vec![0, 1, 2, 2, 3, 0], page, region.color())
        } else {
            let mesh = attachment.as_mesh().filter(|mesh| mesh.triangles_count() > 0)?;
            let mut floats = vec![0.0; mesh.world_vertices_length() as usize];
            mesh.compute_world_vertices(slot, 0, mesh.world_vertices_length(), &mut floats, 0, 2);
            let page = page_of(mesh.renderer_object())?;
            let triangles = from_raw_parts(mesh.triangles(), mesh.triangles_count() as usize).to_vec();
            (pairs(&floats), pairs(from_raw_parts(mesh.uvs(), floats.len())), triangles, page, mesh.color())
        }
    };
    let Color { r, g, b, a } = color * slot.color() * skeleton_color;
    let has_dark_tint = slot.dark_color().is_some_and(|dark| dark.r + dark.g + dark.b > 0.0);
    let blend = slot.data().blend_mode();
    Some(PosedSlot { positions, uvs, triangles, page, color: [r, g, b, a], blend, has_dark_tint })
}

/// The runtime cuts the triangles, so the line follows the cut.
fn clip(posed: &mut PosedSlot, clipper: &SkeletonClipping) {
    // SAFETY: the triangles index those vertices, and the clipper's arrays hold as many items as they say.
    unsafe {
        clipper.clip_triangles(&mut posed.positions, &mut posed.triangles, &mut posed.uvs, 2);
        let cut = &*clipper.c_ptr();
        let (positions, uvs, triangles) = (&*cut.clippedVertices, &*cut.clippedUVs, &*cut.clippedTriangles);
        posed.positions = pairs(from_raw_parts(positions.items, positions.size as usize));
        posed.uvs = pairs(from_raw_parts(uvs.items, uvs.size as usize));
        posed.triangles = from_raw_parts(triangles.items, triangles.size as usize).to_vec();
    }
}

/// The slots that show anything, back to front.
pub fn posed_slots(skeleton: &Skeleton) -> Vec<PosedSlot> {
    let (mut clipper, mut slots) = (SkeletonClipping::new(), Vec::new());
    for slot in skeleton.draw_order() {
        if slot.bone().active() {
            if let Some(polygon) = slot.attachment().and_then(|attachment| attachment.as_clipping()) {
                clipper.clip_start(&slot, &polygon);
                continue;
            }
            if let Some(mut posed) = unclipped(&slot, skeleton.color()) {
                if clipper.is_clipping() {
                    clip(&mut posed, &clipper);
                }
                slots.push(posed);
            }
        }
        clipper.clip_end(&slot);
    }
    clipper.clip_end2();
    slots.retain(|slot| !slot.triangles.is_empty() && slot.color[3] > 0.0);
    slots
}
