//! A host that shows a room of solids, and gets its lines by any of the ways in.

mod ids;

use ash::vk::{self, ImageAspectFlags as Aspects, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use ash_outline::{
    Art, Bounds, CharacterId, DrawList, Geometry, LentMesh, MaskDraw, Part, Pass, Renderer, View,
};
use glam::Vec3;
pub use ids::Mask;

use crate::{
    host::{Buffer, Constants, Corner, Destination, ID_BITS, Image, Pipeline},
    picture::positions,
    rig::{HOSTS_BITS, Rig, Sampling, color_value},
    room::{Piece, Props, Room, SIZE, SKY, Shape, color},
};

const ART: &[u8] = include_bytes!("../shaders/art.frag.spv");
const MASK: &[u8] = include_bytes!("../shaders/mask.frag.spv");
const SURFACE: &[u8] = include_bytes!("../shaders/surface.frag.spv");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// We draw the art too. In all the others the host does.
    OurMeshes,
    /// The host draws its art between our passes.
    Posed,
    Lent,
    HostSurface,
    /// Drawn among the scenery, so that they share the view's depth.
    Ids,
    /// Drawn without the scenery, with a depth of their own.
    IdsApart,
    /// The same with one sample, whatever the target has.
    SingleIdsApart,
    /// As `Ids`, but the members of a group keep their ids, and there is an image of the art's colours.
    IdPieces,
    /// As `Ids` and `IdsApart`, from another kind of image.
    Among(Mask),
    Apart(Mask),
    /// As `IdsApart`, and with the target's size and no jitter, however the scene is rendered.
    FullSizeIds,
    /// The host fills the flat mask, which only flat art may use.
    HostDrawn,
}

/// A piece in the host's memory.
struct Mesh<'a> {
    thing: usize,
    is_leaf: bool,
    corners: Buffer<'a>,
    count: u32,
}

pub struct Gallery<'a> {
    rig: &'a Rig<'a>,
    room: &'a Room,
    meshes: Vec<Mesh<'a>>,
    /// Where it draws, and how many pixels off.
    viewport: vk::Rect2D,
    jitter: [f32; 2],
    /// For a host with an upscaler: the room as it is rendered, and that depth.
    rendered: Option<(Box<Gallery<'a>>, Image<'a>)>,
    /// To go with its ids.
    pub normals: Option<Vec<[u8; 4]>>,
}

fn bounds(piece: &Piece) -> Bounds {
    let points = piece.posed().into_iter().map(|vertex| Vec3::from(vertex.position()));
    Bounds::new(points.clone().fold(Vec3::MAX, Vec3::min).into(), points.fold(Vec3::MIN, Vec3::max).into())
}

impl<'a> Gallery<'a> {
    pub fn new(rig: &'a Rig<'a>, room: &'a Room) -> Self {
        let pieces = room
            .things
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.pieces.iter().map(move |it| (index, it)));
        let meshes = pieces.map(|(thing, piece)| {
            let corners = piece.posed().into_iter().map(|vertex| {
                let ([x, y, z], [u, v]) = (vertex.position(), vertex.uv());
                [x, y, z, u, v]
            });
            let corners: Vec<Corner> = corners.collect();
            let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
            let mut buffer = Buffer::new(rig.host, usage, size_of_val(&corners[..]));
            buffer.write(0, &corners);
            Mesh { thing, is_leaf: piece.shape == Shape::Leaf, corners: buffer, count: corners.len() as u32 }
        });
        // The last is the one away from the target's corner.
        let viewport = *rig.viewports.last().unwrap();
        Self {
            rig,
            room,
            meshes: meshes.collect(),
            viewport,
            jitter: [0.0; 2],
            rendered: None,
            normals: None,
        }
    }

    /// With ids and depth at another size, and the art as an ideal upscaler would give it.
    pub fn rendered_at(self, size: [u32; 2], jitter: [f32; 2]) -> Self {
        let depth =
            Image::new(self.rig.host, self.rig.format.depth.unwrap(), size, Samples::TYPE_1, Usage::SAMPLED);
        let small = Self { viewport: depth.area(), jitter, ..Self::new(self.rig, self.room) };
        Self { rendered: Some((Box::new(small), depth)), ..self }
    }

    fn matrix(&self) -> ash_outline::Matrix {
        let (lens, vk::Extent2D { width, height }) = (self.rig.config.lens, self.viewport.extent);
        let down = if lens.y_up { -1.0 } else { 1.0 };
        let shift = [2.0 * self.jitter[0] / width as f32, 2.0 * down * self.jitter[1] / height as f32];
        self.room
            .camera
            .matrix(lens.reverse_z, lens.y_up)
            .map(|[x, y, z, w]| [x + shift[0] * w, y + shift[1] * w, z, w])
    }

    /// Draws the things that have an `id`.
    fn draw(&self, pipeline: &Pipeline, clip_transform: [f32; 4], id: impl Fn(usize) -> Option<u32>) {
        for mesh in &self.meshes {
            let Some(id) = id(mesh.thing) else { continue };
            let color = color_value(self.rig.format.color, color(Room::art_color(mesh.thing)));
            // SAFETY: `color_value` gives floats.
            let (color, is_leaf) = (unsafe { color.color.float32 }, mesh.is_leaf.into());
            let constants = Constants { view_projection: self.matrix(), clip_transform, color, id, is_leaf };
            pipeline.draw(&constants, &mesh.corners, mesh.count);
        }
    }

    fn clear(&self, [image, depth]: [&Image; 2], value: vk::ClearValue) {
        let far = if self.rig.config.lens.reverse_z { 0.0 } else { 1.0 };
        let depth_stencil = vk::ClearDepthStencilValue { depth: far, stencil: 0 };
        image.paint(Aspects::COLOR, [(self.viewport, value)]);
        depth.paint(Aspects::DEPTH, [(self.viewport, vk::ClearValue { depth_stencil })]);
    }

    fn paint(
        &self,
        images: [&Image; 2],
        fragment: &[u8],
        marks_stencil: bool,
        id: impl Fn(usize) -> Option<u32>,
    ) {
        let (host, lens) = (self.rig.host, self.rig.config.lens);
        host.draw_with_depth(images, self.viewport, lens.y_up, |render_pass| {
            let destination = Destination {
                render_pass,
                samples: images[0].samples,
                has_color: true,
                reverse_z: lens.reverse_z,
                marks_stencil,
            };
            self.draw(&Pipeline::new(host, destination, fragment), [1.0, 1.0, 0.0, 0.0], id);
        });
    }

    fn target(&self) -> [&Image<'a>; 2] {
        [&self.rig.color, self.rig.depth.as_ref().unwrap()]
    }

    fn paint_art(&self) {
        self.paint_art_marking(|_| None);
    }

    /// Any `id` goes into the stencil.
    fn paint_art_marking(&self, id: impl Fn(usize) -> Option<u32>) {
        let with_art = |thing: usize| self.room.things[thing].character.art.then_some(id(thing).unwrap_or(0));
        let marks_stencil = (0..self.room.things.len()).any(|thing| id(thing).is_some());
        if marks_stencil {
            let depth_stencil = vk::ClearDepthStencilValue { depth: 0.0, stencil: HOSTS_BITS & !ID_BITS };
            self.target()[1].paint(Aspects::STENCIL, [(self.viewport, vk::ClearValue { depth_stencil })]);
        }
        self.paint(self.target(), ART, marks_stencil, with_art);
        if self.rig.config.sampling == Sampling::FourThenOne {
            self.rig.color.resolve_into(self.rig.resolve.as_ref().unwrap());
        }
        if let Some((small, depth)) = &self.rendered {
            let color =
                Image::new(self.rig.host, self.rig.format.color, depth.size, Samples::TYPE_1, Usage::empty());
            small.clear([&color, depth], vk::ClearValue::default());
            small.paint([&color, depth], ART, false, with_art);
        }
    }

    fn view(&self, art: Art) -> View<'static> {
        let mut view = self.rig.view_leaving(self.viewport, Image::attachment_layout);
        (view.view_projection, view.art) = (Some(self.matrix()), art);
        if let Some((small, depth)) = &self.rendered {
            view.depth = Some(depth.lend(depth.attachment_layout()));
            (view.render_size, view.jitter) = (Some(depth.size), small.jitter);
        }
        view
    }

    /// Draws one frame, and returns the viewport's pixels.
    pub fn show(&self, renderer: &mut Renderer, props: &Props, way: Way) -> Vec<[u8; 4]> {
        let (rig, room) = (self.rig, self.room);
        rig.host.begin_frame(renderer);
        rig.reset(&[]);
        self.clear(self.target(), color_value(rig.format.color, color(SKY)));
        match way {
            Way::OurMeshes => {
                let list = room.list(|piece, list| props.part(piece, list));
                rig.host.record(renderer, &self.view(Art::Ours), &list).unwrap();
            }
            Way::Posed => self.record_posed(renderer, props),
            Way::Lent => self.record_lent(renderer, props),
            Way::HostSurface | Way::HostDrawn => self.record_silhouettes(renderer, way == Way::HostSurface),
            _ => self.record_ids(renderer, way),
        }
        let readback = rig.resolve.as_ref().unwrap_or(&rig.color).read(Aspects::COLOR);
        rig.host.finish();
        let (picture, corner) = (readback.picture(), self.viewport.offset);
        positions(SIZE.into()).map(|[x, y]| picture.at([corner.x + x, corner.y + y])).collect()
    }

    /// The host keeps its plain scenery to itself: we learn of it from the depth alone.
    fn is_listed(&self, thing: usize) -> bool {
        let character = self.room.things[thing].character;
        character.outline.is_some() || character.blocks_xray
    }

    fn list(&self, part: impl FnMut(&Piece, &mut DrawList) -> Part) -> DrawList {
        let mut room = self.room.clone();
        room.things
            .iter_mut()
            .zip(0..)
            .for_each(|(thing, index)| thing.pieces.retain(|_| self.is_listed(index)));
        room.list(part)
    }

    fn record_posed(&self, renderer: &mut Renderer, props: &Props) {
        let list = self.list(|piece, list| {
            let vertices = piece.posed();
            let posed = list.add_posed(&vertices, &Vec::from_iter(0..vertices.len() as u32)).unwrap();
            props.textured(piece, Geometry::Posed(posed))
        });
        if !self.rig.format.depth_writes {
            self.paint_art();
            return self.rig.host.record(renderer, &self.view(Art::HostBefore), &list).unwrap();
        }
        // The view finds the images in the layouts that the host's own pass leaves them in.
        self.target().into_iter().for_each(|image| image.use_as(image.attachment_layout()));
        // SAFETY: the images outlive the frame.
        unsafe {
            let mut recording = renderer.prepare(&self.view(Art::HostBetween), &list).unwrap();
            recording.record_through(self.rig.host.commands(), Pass::StencilMark);
            self.paint_art();
            recording.finish(self.rig.host.commands());
        }
    }

    fn record_lent(&self, renderer: &mut Renderer, props: &Props) {
        let (mut meshes, mut lent) =
            (self.meshes.iter().filter(|mesh| self.is_listed(mesh.thing)), Vec::new());
        let list = self.list(|piece, _| {
            let Mesh { corners, count, .. } = meshes.next().unwrap();
            let mut mesh = LentMesh::new(corners.handle, *count, size_of::<Corner>() as u32, bounds(piece));
            mesh.uv_offset = Some(12);
            // SAFETY: the buffer outlives the frame.
            lent.push(unsafe { renderer.assets().lend_mesh_unchecked(&mesh) }.unwrap());
            props.textured(piece, Geometry::Mesh(*lent.last().unwrap()))
        });
        self.paint_art();
        self.rig.host.record(renderer, &self.view(Art::HostBefore), &list).unwrap();
        lent.into_iter().for_each(|mesh| renderer.assets().remove_mesh(mesh).unwrap());
    }

    fn record_silhouettes(&self, renderer: &mut Renderer, with_depth: bool) {
        let geometry = if with_depth { Geometry::HostSurface } else { Geometry::HostDrawn };
        let list = self.list(|piece, _| Part::new(geometry(bounds(piece))));
        let pass = if with_depth {
            renderer.surface_pass(self.rig.target)
        } else {
            renderer.mask_pass(self.rig.target)
        }
        .unwrap();
        let reverse_z = with_depth && self.rig.config.lens.reverse_z;
        let destination = Destination {
            render_pass: pass.render_pass,
            samples: pass.samples,
            has_color: with_depth,
            reverse_z,
            marks_stencil: false,
        };
        let pipeline = Pipeline::new(self.rig.host, destination, if with_depth { SURFACE } else { MASK });
        let mut draw = |mask: &MaskDraw| {
            self.draw(&pipeline, mask.clip_transform(), |thing| {
                mask.line_id(CharacterId::from_index(thing as u32))
            });
        };
        self.paint_art();
        // SAFETY: the images outlive the frame.
        unsafe {
            let recording = renderer.prepare(&self.view(Art::HostBefore), &list).unwrap();
            recording.with_silhouettes(&mut draw).finish(self.rig.host.commands());
        }
    }
}
