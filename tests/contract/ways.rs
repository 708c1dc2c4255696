//! The three ways in. Each function draws a few frames on a rig, and checks them.

use ash::vk::{
    self, Format, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage,
    SampleCountFlags as Samples,
};
use ash_outline::{
    Art, Blend, Bounds, Character, CharacterId, Color, DrawList, Filter, Geometry, IdImage, KeyColor,
    LentMesh, LentTexture, MaskDraw, Method, Part, Pass, Renderer, TextureData,
};
use glam::Vec2;

use crate::{
    host::{Buffer, Host, Image},
    picture::{contains, positions, rect},
    rig::{Depth, Rig, Sampling, color_value, draw_colors},
    stage::*,
};

pub fn all(rig: &Rig, renderer: &mut Renderer) {
    key_color(rig, renderer);
    id_image(rig, renderer);
    lent_geometry(rig, renderer);
    host_silhouettes(rig, renderer);
    we_draw_everything(rig, renderer);
}

fn start(rig: &Rig, renderer: &mut Renderer, blocks: &[Block]) {
    rig.host.begin_frame(renderer);
    rig.reset(blocks);
}

/// The host's scenery hides lines only by its depth.
fn outlined(rig: &Rig) -> &'static [Block] {
    if rig.depth.is_some() { &OUTLINED } else { &OUTLINED_OVER_SCENERY }
}

#[track_caller]
fn assert_depths(rig: &Rig, depths: &[f32], blocks: &[Block], what: &str) {
    let viewport = rect(0, 0, rig.camera.size[0], rig.camera.size[1]);
    for (pixel, depth) in positions(rig.camera.size).zip(depths) {
        let block = blocks.iter().rfind(|block| contains(block.within(viewport), pixel)).unwrap();
        let expected = rig.camera.depth(block.z);
        assert!(
            (depth - expected).abs() < 3e-4,
            "{what} on {:?}: depth {depth} at {pixel:?}, and not {expected}",
            rig.config
        );
    }
}

fn key_color(rig: &Rig, renderer: &mut Renderer) {
    let mut rule = KeyColor::new(Some(Color::hex(GROUND.color)), Color::BLACK);
    rule.size = 2.0;
    let expected = painted(rig.camera.size, &ART).keyed(GROUND.color, 2, 0x000000);

    start(rig, renderer, &ART);
    rig.record(renderer, &DrawList::new(), |view| view.key_color = Some(rule));
    let depths = rig.expect(&expected, "key colour in place");
    assert_depths(rig, &depths, &ART, "key colour");

    start(rig, renderer, &[WALL]);
    let source = Image::new(rig.host, rig.format.color, rig.color.size, Samples::TYPE_1, Usage::SAMPLED);
    source.paint(Aspects::COLOR, [(source.area(), color_value(source.format, Color::WHITE))]);
    rig.viewports.iter().for_each(|&viewport| draw_colors(&source, viewport, &ART));
    rig.record(renderer, &DrawList::new(), |view| {
        (view.key_color, view.key_source) = (Some(rule), Some(source.lend(Layout::GENERAL)));
    });
    rig.expect(&expected, "key colour from a source");
}

fn id_image(rig: &Rig, renderer: &mut Renderer) {
    let many_samples = rig.config.sampling != Sampling::One;
    let kinds =
        [(Format::R8_UINT, 255, false), (Format::R16_UINT, 300, many_samples), (Format::R32_UINT, 2, false)];
    for (format, highest, multisampled) in kinds {
        // Depth must overrule the order of the ids, which decides only where there is none.
        let [rear, front] = if rig.depth.is_some() { [1, highest] } else { [highest, 1] };
        let mut styles = vec![REAR.outline(Method::Distance); highest as usize];
        styles[front as usize - 1] = FRONT.outline(Method::Distance);
        let past_the_table = if format == Format::R8_UINT { 0 } else { highest + 1 };

        start(rig, renderer, &ART);
        let samples = if multisampled { rig.format.samples } else { Samples::TYPE_1 };
        let ids = Image::new(rig.host, format, rig.color.size, samples, Usage::SAMPLED);
        let value = |id| vk::ClearValue { color: vk::ClearColorValue { uint32: [id; 4] } };
        ids.paint(Aspects::COLOR, [(ids.area(), value(rear))]);
        for &viewport in &rig.viewports {
            let blocks = [(GROUND, 0), (REAR.art, rear), (FRONT.art, front), (WALL, past_the_table)];
            ids.paint(Aspects::COLOR, blocks.map(|(block, id)| (block.within(viewport), value(id))));
        }
        rig.record(renderer, &DrawList::new(), |view| {
            let mut image = IdImage::new(ids.lend(ids.attachment_layout()), format, &styles);
            image.multisampled = multisampled;
            view.ids = Some(image);
        });
        let depths = rig.expect(&painted(rig.camera.size, outlined(rig)), &format!("ids in {format:?}"));
        assert_depths(rig, &depths, &ART, "an id image");
    }
}

/// A unit square in the host's buffer, and a texture of the host's whose left half is clear.
pub struct Loan<'a> {
    pub part: Part,
    _buffer: Buffer<'a>,
    _texture: Image<'a>,
}

impl<'a> Loan<'a> {
    pub fn new(host: &'a Host, renderer: &mut Renderer, vertex_offset: u64) -> Self {
        let index_offset = vertex_offset + 82;
        let mut buffer = Buffer::new(host, vk::BufferUsageFlags::STORAGE_BUFFER, index_offset as usize + 14);
        let vertices = unit_square().map(|vertex| vertex.uv()).map(|[u, v]| [u, v, f32::NAN, u, v]);
        buffer.write(vertex_offset, &vertices);
        buffer.write(index_offset, &SQUARE_INDICES.map(|index| index as u16));
        let mut mesh = LentMesh::new(buffer.handle, 4, 20, Bounds::new([0.0; 3], [1.0, 1.0, 0.0]));
        (mesh.vertex_offset, mesh.position_offset, mesh.position_components, mesh.uv_offset) =
            (vertex_offset, 12, 2, Some(0));
        (mesh.index_buffer, mesh.index_offset, mesh.index_count) = (buffer.handle, index_offset, 6);
        mesh.index_type = vk::IndexType::UINT16;

        let texture = Image::new(host, Format::R8G8B8A8_SRGB, [2, 1], Samples::TYPE_1, Usage::SAMPLED);
        let texels = [(0, Color::TRANSPARENT), (1, Color::WHITE)];
        texture.paint(
            Aspects::COLOR,
            texels.map(|(x, color)| (rect(x, 0, 1, 1), color_value(texture.format, color))),
        );
        texture.use_as(Layout::SHADER_READ_ONLY_OPTIMAL);

        let (assets, lent) = (renderer.assets(), LentTexture::new(texture.view, [2, 1]));
        // SAFETY: the buffer and the image are kept beside the part.
        let ids = unsafe { (assets.lend_mesh_unchecked(&mesh), assets.lend_texture_unchecked(&lent)) };
        let mut part = Part::new(Geometry::Mesh(ids.0.unwrap()));
        part.texture = Some(ids.1.unwrap());
        (part.blend, part.filter) = (Blend::Masked(0.5), Filter::Nearest);
        Self { part, _buffer: buffer, _texture: texture }
    }

    /// The rear figure from the loan, and the front one from posed vertices.
    pub fn figures(&self, camera: &Camera, list: &mut DrawList, [rear, front]: [Method; 2]) {
        list.clear();
        let posed = list.add_posed(&unit_square(), &SQUARE_INDICES).unwrap();
        FRONT.add(list, front, camera.solid(Geometry::Posed(posed), FRONT.art));
        REAR.add(list, rear, camera.place(self.part, [1.0; 2], REAR.art.with_left_margin()));
    }
}

fn lent_geometry(rig: &Rig, renderer: &mut Renderer) {
    let (loan, mut list) = (Loan::new(rig.host, renderer, 12), DrawList::new());
    // Nothing but the host's depth keeps a stencil line behind the host's art.
    for method in METHODS.into_iter().filter(|&method| rig.depth.is_some() || method == Method::Distance) {
        loan.figures(&rig.camera, &mut list, [method; 2]);
        let expected = painted(rig.camera.size, outlined(rig));
        start(rig, renderer, &ART);
        rig.record(renderer, &list, |view| view.art = Art::HostBefore);
        rig.expect(&expected, &format!("{method:?} lines after the host's art"));

        if rig.depth.is_some() {
            start(rig, renderer, &[GROUND]);
            rig.viewports.iter().for_each(|&viewport| pass_by_pass(rig, renderer, viewport, &list));
            let what = format!("{method:?} lines between the host's passes");
            let depths = rig.expect(&expected, &what);
            assert_depths(rig, &depths, if rig.format.depth_writes { &OUTLINED } else { &ART }, &what);
        }
    }
}

/// Gives every pass a command buffer of its own, and draws the host's art where ours would be.
fn pass_by_pass(rig: &Rig, renderer: &mut Renderer, viewport: vk::Rect2D, list: &DrawList) {
    let mut view = rig.view_leaving(viewport, Image::attachment_layout);
    view.art = Art::HostBetween;
    let mut art = Some(&ART);
    // SAFETY: the images outlive the frame, and the command buffers are submitted in order.
    unsafe {
        let mut recording = renderer.prepare(&view, list).unwrap();
        recording.record_through(rig.host.commands(), Pass::Upload);
        while let Some(pass) = recording.next_pass() {
            if let Some(blocks) = art.take_if(|_| pass > Pass::Opaque) {
                rig.draw(viewport, blocks);
            }
            recording.record_through(rig.host.next_command_buffer(), pass);
        }
    }
}

/// The host fills the mask itself, with the values that the GLSL include would give.
fn host_silhouettes(rig: &Rig, renderer: &mut Renderer) {
    let mut list = DrawList::new();
    for figure in [REAR, FRONT] {
        let square = Geometry::HostDrawn(Bounds::new([0.0; 3], [1.0, 1.0, 0.0]));
        figure.add(&mut list, Method::Distance, rig.camera.solid(square, figure.art));
    }
    let mut draw = |mask: &MaskDraw| {
        let [width, height] = rig.camera.size;
        let [scale, shift] = [0, 2].map(|at| Vec2::from_slice(&mask.clip_transform()[at..]));
        let size = Vec2::new(width as f32, height as f32) / scale.abs();
        let corner = ((shift - scale.abs() + 1.0) / 2.0 * size).round().as_ivec2();
        assert_eq!(mask.clip_transform()[1] < 0.0, rig.config.lens.y_up);
        for (figure, index) in [REAR, FRONT].into_iter().zip(0..) {
            let Some(id) = mask.line_id(CharacterId::from_index(index)) else { continue };
            let depth_stencil =
                vk::ClearDepthStencilValue { depth: (id << 8 | 2) as f32 / 16_777_216.0, stencil: 0 };
            let area = figure.art.within(rect(corner.x, corner.y, width, height));
            rig.host.clear(Aspects::DEPTH, area, vk::ClearValue { depth_stencil });
        }
    };
    start(rig, renderer, &ART);
    for &viewport in &rig.viewports {
        let mut view = rig.view(viewport);
        view.art = Art::HostBefore;
        // SAFETY: the images outlive the frame.
        unsafe {
            renderer.prepare(&view, &list).unwrap().with_silhouettes(&mut draw).finish(rig.host.commands())
        };
    }
    rig.expect(&painted(rig.camera.size, outlined(rig)), "the host's own silhouettes");
}

pub fn we_draw_everything(rig: &Rig, renderer: &mut Renderer) {
    let texels = [[0; 4], [255; 4]];
    let mut sprite = Part::sprite(
        renderer.assets().add_texture(&TextureData::new([2, 1], texels.as_flattened())).unwrap(),
    );
    sprite.filter = Filter::Nearest;
    let mesh = Geometry::Mesh(renderer.assets().add_mesh(&unit_square(), &SQUARE_INDICES).unwrap());
    let expected = painted(rig.camera.size, &OUTLINED);
    for method in METHODS {
        let mut list = DrawList::new();
        FRONT.add(&mut list, method, rig.camera.solid(mesh, FRONT.art));
        REAR.add(&mut list, method, rig.camera.place(sprite, [2.0, 1.0], REAR.art.with_left_margin()));
        if rig.depth.is_some() {
            start(rig, renderer, &SCENERY);
            rig.record(renderer, &list, |_| {});
            let what = format!("{method:?} lines and art among the host's scenery");
            let depths = rig.expect(&expected, &what);
            match (rig.config.depth, method) {
                (Depth::ReadOnly, _) => assert_depths(rig, &depths, &SCENERY, &what),
                (_, Method::Distance) => {
                    assert_depths(rig, &depths, &[GROUND, FENCE, FRONT.art, WALL], &what)
                }
                _ => {}
            }
        }

        // A clear removes this from the host's depth too, where we may write it.
        let pane =
            Block { z: if rig.config.depth == Depth::ReadOnly { 100.0 } else { -100.0 }, color: 0, ..GROUND };
        let scenery = list.add_character(Character::scenery());
        [FENCE, WALL].into_iter().for_each(|block| list.add_part(scenery, rig.camera.solid(mesh, block)));
        start(rig, renderer, &[pane]);
        rig.record(renderer, &list, |view| view.clear = Some(Color::hex(GROUND.color)));
        rig.expect(&expected, &format!("{method:?} lines, art and scenery on a cleared view"));
    }
}
