//! An id image that holds the engine's own 32-bit ids.

use ash::vk::{self, Format, ImageAspectFlags as Aspects, ImageUsageFlags as Usage};
use ash_outline::{DrawList, Error, IdImage, Method, Outline, Renderer, Result};

use crate::{
    host::{Host, Image},
    picture::{Picture, rect},
    rig::{Config, Depth, Rig, Sampling},
    stage::*,
};

const SKY: u32 = u32::MAX;
const HERO: u32 = 0x9d3f_71c4;
const SWORD: u32 = 0;
const CRATE: u32 = 0x8000_0000;

fn styles() -> [Outline; 2] {
    [REAR, FRONT].map(|figure| figure.outline(Method::Distance))
}

fn draw(
    rig: &Rig,
    renderer: &mut Renderer,
    entities: &[(u32, u32)],
    stacked: &[(u32, Outline)],
) -> Result<Picture> {
    draw_within(None, rig, renderer, entities, stacked)
}

fn draw_within(
    bounds: Option<vk::Rect2D>,
    rig: &Rig,
    renderer: &mut Renderer,
    entities: &[(u32, u32)],
    stacked: &[(u32, Outline)],
) -> Result<Picture> {
    rig.host.begin_frame(renderer);
    rig.reset(&ART);
    let ids = Image::new(rig.host, Format::R32_UINT, SIZE, rig.format.samples, Usage::SAMPLED);
    let blocks = [(GROUND, SKY), (REAR.art, SWORD), (FENCE, CRATE), (FRONT.art, HERO), (WALL, HERO + 1)];
    let value = |id| vk::ClearValue { color: vk::ClearColorValue { uint32: [id; 4] } };
    ids.paint(Aspects::COLOR, blocks.map(|(block, id)| (block.within(ids.area()), value(id))));
    let (styles, mut view) = (styles(), rig.view(rig.viewports[0]));
    let mut image = IdImage::new(ids.lend(ids.attachment_layout()), ids.format, &styles);
    (image.entities, image.stacked, image.bounds) = (Some(entities), stacked, bounds);
    image.multisampled = rig.config.sampling != Sampling::One;
    view.ids = Some(image);
    let result = rig.host.record(renderer, &view, &DrawList::new());
    if result.is_err() {
        // The images must still reach the layouts that the host expects.
        view.ids = None;
        rig.host.record(renderer, &view, &DrawList::new()).unwrap();
    }
    let readback = rig.color.read(Aspects::COLOR);
    rig.host.finish();
    result.map(|()| readback.picture())
}

#[test]
fn listed_ids_get_their_styles_among_any_number_of_others() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let mut random = fastrand::Rng::with_seed(3);
    for sampling in [Sampling::One, Sampling::Four] {
        let rig =
            Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, sampling, ..Config::default() });
        for others in [0, 1, 2, 30, 50_000] {
            // Hashes, and handles whose low bits are all alike. The two that show come last, after every collision.
            let absent =
                (0..others).map(|index| (if index % 2 == 0 { random.u32(..) } else { index << 15 }, 0));
            let entities: Vec<_> = absent.chain([(HERO, 1), (SWORD, 0), (HERO, 0)]).collect();
            let picture = draw(&rig, &mut renderer, &entities, &[]).unwrap();
            picture.assert_like(&painted(SIZE, &OUTLINED), 0, &format!("among {others} others"));
        }
        draw(&rig, &mut renderer, &[], &[]).unwrap().assert_like(&painted(SIZE, &ART), 0, "no entities");
    }
}

#[test]
fn ids_with_one_style_share_one_outline_and_its_stack() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config::default());
    let lines = |line_color, width| [REAR, FRONT].map(|figure| Figure { line_color, width, ..figure });
    let (first, behind) = (lines(FRONT.line_color, FRONT.width), lines(0xffffff, 6));
    let stacked = [(SWORD, behind[0].outline(Method::Distance))];
    let picture = draw(&rig, &mut renderer, &[(HERO, 1), (SWORD, 1)], &stacked).unwrap();
    let blocks =
        [&SCENERY[..], &behind.map(|it| it.line()), &first.map(|it| it.line()), &[REAR.art, FRONT.art]];
    picture.assert_like(&painted(SIZE, &blocks.concat()), 0, "one silhouette");

    let mut refusal = |entities, stacked| match draw(&rig, &mut renderer, entities, stacked).err() {
        Some(Error::Invalid(message)) => message,
        other => panic!("{other:?}"),
    };
    assert!(refusal(&[(7, 2)], &[]).contains("entity 7 has style 2"));
    assert!(refusal(&[(HERO, 0)], &stacked).contains("id 0 is not among the entities"));
}

#[test]
fn only_the_ids_within_their_bounds_count() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let whole = rect(0, 0, SIZE[0], SIZE[1]);
    for sampling in [Sampling::One, Sampling::Four] {
        let rig =
            Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, sampling, ..Config::default() });
        let mut draw =
            |bounds, entities: &[_]| draw_within(bounds, &rig, &mut renderer, entities, &[]).unwrap();
        let (both, hero) = ([(HERO, 1), (SWORD, 0)], draw(None, &[(HERO, 1)]));
        draw(Some(FRONT.art.within(whole)), &both[..1]).assert_like(&hero, 0, "tight bounds");
        draw(Some(rect(-50, -50, 5000, 5000)), &both).assert_like(
            &painted(SIZE, &OUTLINED),
            0,
            "past the image",
        );
        for nothing in [rect(0, 0, 2, 2), rect(20, 20, 0, 0), rect(i32::MAX, 0, u32::MAX, 9)] {
            draw(Some(nothing), &both).assert_like(&painted(SIZE, &ART), 0, &format!("{nothing:?}"));
        }
    }
}
