//! Textures and meshes that come, change and go while frames are in flight.

use ash_outline::{Color, DrawList, Error, Geometry, Method, Part, TextureData, Vertex};

use crate::{
    host::Host,
    picture::opaque,
    rig::{Config, Rig},
    stage::*,
    ways::Loan,
};

/// A texture of one colour.
pub struct Swatch {
    size: [u32; 2],
    texels: Vec<[u8; 4]>,
}

impl Swatch {
    pub fn new(size: [u32; 2], color: u32) -> Self {
        Self { size, texels: vec![opaque(color); (size[0] * size[1]) as usize] }
    }

    pub fn data(&self) -> TextureData<'_> {
        TextureData::new(self.size, self.texels.as_flattened())
    }
}

/// The unit square, with unused vertices up to `count`.
pub fn padded_square(count: usize) -> Vec<Vertex> {
    unit_square().into_iter().cycle().take(count).collect()
}

/// A part in its texture's own colour.
pub fn untinted(camera: &Camera, part: Part, block: Block) -> Part {
    let mut part = camera.place(part, [1.0; 2], block);
    part.tint = Color::WHITE;
    part
}

#[test]
fn each_view_keeps_the_assets_that_it_was_recorded_with() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config::default());
    let [(_, _, front), (mut texture, mut mesh, mut rear)] = [(); 2].map(|()| {
        let texture = renderer.assets().add_texture(&Swatch::new([9, 7], FRONT.art.color).data()).unwrap();
        let mesh = renderer.assets().add_mesh(&unit_square(), &SQUARE_INDICES).unwrap();
        let mut part = Part::new(Geometry::Mesh(mesh));
        part.texture = Some(texture);
        (texture, mesh, part)
    });

    // The atlas and the mesh buffer outgrow themselves several times, and some textures are too large to pack.
    let sizes = [
        [4, 4],
        [4, 4],
        [300, 40],
        [2100, 3],
        [5, 2049],
        [31, 700],
        [2100, 3],
        [1, 1],
        [1100, 90],
        [700, 800],
    ];
    let (mut captures, mut held) = (Vec::new(), Vec::new());
    for (step, size) in sizes.into_iter().enumerate() {
        if step % 2 == 0 {
            host.submit(3);
            host.begin_frame(&mut renderer);
        }
        let (color, assets) = (0x101010 * (step as u32 + 2), renderer.assets());
        // Every other mesh is the square's left half.
        let share = [1.0, 0.5][step % 2];
        let narrowed =
            |vertex: Vertex| vertex.with_position([vertex.position()[0] * share, vertex.position()[1], 0.0]);
        let (swatch, vertices): (_, Vec<_>) =
            (Swatch::new(size, color), padded_square(4 + 700 * step).into_iter().map(narrowed).collect());
        if step % 3 == 2 {
            assets.remove_texture(texture).unwrap();
            assets.remove_mesh(mesh).unwrap();
            texture = assets.add_texture(&swatch.data()).unwrap();
            mesh = assets.add_mesh(&vertices, &SQUARE_INDICES).unwrap();
            (rear.texture, rear.geometry) = (Some(texture), Geometry::Mesh(mesh));
        } else {
            assets.replace_texture(texture, &swatch.data()).unwrap();
            assets.replace_mesh(mesh, &vertices, &SQUARE_INDICES).unwrap();
        }

        let (mut list, method) = (DrawList::new(), METHODS[step / 2 % 2]);
        REAR.add(&mut list, method, untinted(&rig.camera, rear, REAR.art));
        FRONT.add(&mut list, method, untinted(&rig.camera, front, FRONT.art));
        rig.reset(&[GROUND]);
        rig.record(&mut renderer, &list, |_| {});
        let mut shown = Figure { art: Block { color, ..REAR.art }, ..REAR };
        shown.art.place[2] = (shown.art.place[2] as f32 * share) as i32;
        captures.push((rig.capture(), [GROUND, shown.line(), shown.art, FRONT.line(), FRONT.art]));
        held.push(renderer.memory().assets);
    }
    host.finish();
    for (step, (capture, blocks)) in captures.into_iter().enumerate() {
        capture.check(&painted(SIZE, &blocks), &format!("step {step}"));
    }
    assert!(held[9] > 8 * held[0], "nothing grew: {held:?}");
}

/// `assets/atlas.rs` has more mixes, by arithmetic alone.
#[test]
fn memory_follows_the_art_and_what_is_moved_still_draws() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    for (figure, size) in [(REAR, [21, 50]), (FRONT, [64, 17])] {
        let texture = renderer.assets().add_texture(&Swatch::new(size, figure.art.color).data()).unwrap();
        let mut part = rig.camera.place(Part::sprite(texture), size.map(|side| side as f32), figure.art);
        part.tint = Color::WHITE;
        figure.add(&mut list, Method::Stencil, part);
    }
    let mixes: [(&[[u32; 2]], usize); 6] = [
        (&[[1, 1], [3, 2], [5, 7]], 300),
        (&[[2048, 1], [1, 2048], [3, 2047]], 20),
        (&[[257, 131], [65, 513], [1025, 33]], 12),
        (&[[2047, 1025], [520, 2048]], 1),
        (&[[2049, 300]], 2),
        (&[[32, 32]], 1200),
    ];
    for (sizes, copies) in mixes {
        let swatches = sizes.iter().map(|&size| Swatch::new(size, 0xff00ff)).collect::<Vec<_>>();
        let all = swatches.iter().cycle().take(sizes.len() * copies);
        let mut art: Vec<_> = all
            .map(|swatch| (renderer.assets().add_texture(&swatch.data()).unwrap(), swatch.texels.len()))
            .collect();
        for kept in [art.len(), art.len() / 3, 0] {
            art.drain(kept..).for_each(|(texture, _)| renderer.assets().remove_texture(texture).unwrap());
            host.begin_frame(&mut renderer);
            rig.reset(&[GROUND]);
            rig.record(&mut renderer, &list, |_| {});
            rig.expect(&painted(SIZE, &OUTLINED_ALONE), &format!("beside {kept} of {sizes:?}"));
            let (held, bytes) =
                (renderer.memory().assets, art.iter().map(|&(_, texels)| 4 * texels as u64).sum::<u64>());
            println!("{kept} of {sizes:?}: {held} bytes for {bytes}");
            assert!((bytes..=3 * bytes + (8 << 20)).contains(&held));
        }
    }
}

#[test]
fn a_view_that_is_prepared_and_dropped_loses_no_upload() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config::default());
    let mut list = DrawList::new();
    for (figure, size) in [(REAR, [400, 400]), (FRONT, [2100, 2])] {
        let mut part =
            Part::new(Geometry::Mesh(renderer.assets().add_mesh(&unit_square(), &SQUARE_INDICES).unwrap()));
        part.texture =
            Some(renderer.assets().add_texture(&Swatch::new(size, figure.art.color).data()).unwrap());
        figure.add(&mut list, Method::Distance, untinted(&rig.camera, part, figure.art));
    }
    host.begin_frame(&mut renderer);
    rig.reset(&[GROUND]);
    let view = rig.view(rig.viewports[0]);
    // SAFETY: nothing is recorded.
    drop(unsafe { renderer.prepare(&view, &list) }.unwrap());
    host.record(&mut renderer, &view, &list).unwrap();
    rig.expect(&painted(SIZE, &OUTLINED_ALONE), "the second try");

    let texture = list.parts().next().unwrap().1.texture.unwrap();
    renderer.assets().remove_texture(texture).unwrap();
    assert_eq!(host.record(&mut renderer, &view, &list), Err(Error::UnknownId("texture")));
}

#[test]
fn a_lent_mesh_may_lie_past_the_longest_range_that_can_be_bound() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config::default());
    let (loan, mut list) = (Loan::new(&host, &mut renderer, (1 << 27) - 40), DrawList::new());
    loan.figures(&rig.camera, &mut list, [Method::Distance; 2]);
    host.begin_frame(&mut renderer);
    rig.reset(&[GROUND]);
    rig.record(&mut renderer, &list, |_| {});
    rig.expect(&painted(SIZE, &OUTLINED_ALONE), "a mesh 128 MiB into its buffer");
}
