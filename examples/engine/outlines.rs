//! All that the engine tells ash-outline: its device, its formats, its art and its images.

use std::mem::offset_of;

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use ash_outline::{
    Art, Bounds, Character, CharacterId, Color, DrawList, Geometry, HostDevice, HostImage, LentMesh,
    LentTexture, MeshId, Outline, Part, Renderer, TargetFormat, TargetId, TextureId, View,
};

use crate::{
    gpu::{Buffer, Gpu, Image},
    painter::{COLOR, DEPTH, Painter, SAMPLES},
    scene::{DISC_SIDE, Mesh, SIZE, SUNFLOWER_BOUNDS, Stage, TOADSTOOL_BOUNDS, VIEW_PROJECTION, Vertex},
};

pub struct Outlines {
    pub renderer: Renderer,
    pub target: TargetId,
    pub list: DrawList,
    disc: TextureId,
    toadstool: MeshId,
}

impl Outlines {
    /// # Safety
    /// The result is dropped before `gpu`, once its frames have completed.
    pub unsafe fn new(gpu: &Gpu, painter: &Painter, stage: &Stage, vertices: &Buffer) -> Result<Self> {
        let host = HostDevice::new(&gpu.instance, gpu.physical, &gpu.device, gpu.queue_family);
        // SAFETY: as the caller promises.
        let mut renderer = unsafe { Renderer::new(&host) }?;

        let mut format = TargetFormat::new(COLOR);
        format.samples = SAMPLES;
        format.depth = Some(DEPTH);
        format.depth_writes = true;
        format.reverse_z = true;
        let target = renderer.add_target(&format)?;

        let disc = LentTexture::new(painter.disc.view, [DISC_SIDE; 2]);
        let bounds = Bounds::new(TOADSTOOL_BOUNDS[0], TOADSTOOL_BOUNDS[1]);
        let stride = size_of::<Vertex>() as u32;
        let mut mesh = LentMesh::new(vertices.handle, stage.toadstool.len() as u32, stride, bounds);
        mesh.vertex_offset = (stage.toadstool.start * stride).into();
        mesh.uv_offset = Some(offset_of!(Vertex, uv) as u32);
        let assets = renderer.assets();
        // SAFETY: the image and the buffer are as described, and live as long as `gpu`.
        let (disc, toadstool) =
            unsafe { (assets.lend_texture_unchecked(&disc)?, assets.lend_mesh_unchecked(&mesh)?) };

        Ok(Self { renderer, target, list: DrawList::new(), disc, toadstool })
    }

    /// Lists this frame's characters. Returns the one that the engine draws into the mask itself.
    pub fn fill_list(&mut self, caterpillar: &Mesh) -> Result<CharacterId> {
        let list = &mut self.list;
        list.clear();
        let textured = |geometry| {
            let mut part = Part::new(geometry);
            part.texture = Some(self.disc);
            part
        };

        let toadstool = list.add_character(Character::outlined(Outline::stencil(4.0, Color::hex(0x6b2737))));
        list.add_part(toadstool, textured(Geometry::Mesh(self.toadstool)));

        let convert = |vertex: &Vertex| ash_outline::Vertex::new(vertex.position, vertex.uv);
        let vertices: Vec<_> = caterpillar.vertices.iter().map(convert).collect();
        let posed = list.add_posed(&vertices, &Vec::from_iter(0..vertices.len() as u32))?;
        let caterpillar =
            list.add_character(Character::outlined(Outline::distance(6.0, Color::hex(0x3b2a63))));
        list.add_part(caterpillar, textured(Geometry::Posed(posed)));

        let bounds = Bounds::new(SUNFLOWER_BOUNDS[0], SUNFLOWER_BOUNDS[1]);
        let sunflower = list.add_character(Character::outlined(Outline::distance(6.0, Color::hex(0x24503a))));
        list.add_part(sunflower, Part::new(Geometry::HostSurface(bounds)));
        Ok(sunflower)
    }

    pub fn view(&self, painter: &Painter) -> View<'static> {
        let lend = |image: Image, layout: vk::ImageLayout| HostImage::new(image.handle, image.view, layout);
        let mut view = View::new(self.target, SIZE, lend(painter.color, Layout::COLOR_ATTACHMENT_OPTIMAL));
        view.depth = Some(lend(painter.depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL));
        view.resolve = Some(lend(painter.picture, Layout::UNDEFINED).leave_in(Layout::TRANSFER_SRC_OPTIMAL));
        view.view_projection = Some(VIEW_PROJECTION);
        view.y_up = true;
        view.art = Art::HostBetween;
        view
    }
}
