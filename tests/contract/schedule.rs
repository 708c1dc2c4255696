//! What a frame loads, stores, copies and builds.

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, Format, ImageUsageFlags as Usage};
use ash_outline::{
    Art, Character, Color, DrawList, Geometry, IdImage, KeyColor, Method, Occlusion, Outline, Part, Pass,
    Renderer, Uses, View,
};

use crate::{
    host::{Host, Image},
    loader::spy,
    picture::Picture,
    rig::{Config, Depth, Rig, Sampling},
    stage::*,
};

/// Every method, an overlay, x-ray, glass and a fading character.
pub fn mixed(camera: &Camera) -> DrawList {
    let mut list = DrawList::new();
    camera.figures(&mut list, [Method::Stencil, Method::Distance]);
    let [mut overlay, mut xray] = [Outline::default(); 2];
    (overlay.occlusion, xray.hidden_color) = (Occlusion::None, Some(Color::BLACK));
    let mut fading = Character::outlined(xray);
    fading.opacity = 0.5;
    let others = [(Character::outlined(overlay), FENCE), (fading, WALL), (Character::scenery(), GROUND)];
    for (character, block) in others {
        let character = list.add_character(character);
        list.add_part(character, camera.place(Part::new(Geometry::Sprite), [1.0; 2], block));
    }
    list
}

type Attached = Vec<(vk::ImageView, vk::AttachmentDescription)>;

/// The picture, the attachments of each render pass in turn, and the passes.
fn watch<'v>(
    rig: &Rig,
    renderer: &mut Renderer,
    list: &DrawList,
    adjust: impl Fn(&mut View<'v>),
) -> (Picture, Attached, Vec<Pass>) {
    rig.host.begin_frame(renderer);
    rig.reset(&[GROUND]);
    spy(|spy| spy.attached = Some(Vec::new()));
    rig.record(renderer, list, adjust);
    let (attached, capture) = (spy(|spy| spy.attached.take().unwrap()), rig.capture());
    rig.host.finish();
    (capture.color.picture(), attached, passes(renderer))
}

pub fn passes(renderer: &mut Renderer) -> Vec<Pass> {
    renderer.complete_frames(u64::MAX).unwrap();
    renderer.timings().last().unwrap().passes().iter().map(|timing| timing.pass).collect()
}

fn uses_of(attached: &Attached, view: vk::ImageView) -> Vec<(Load, Store)> {
    attached.iter().filter(|(own, _)| *own == view).map(|(_, it)| (it.load_op, it.store_op)).collect()
}

#[test]
fn a_mixed_frame_stores_its_colour_twice_and_nothing_after_its_last_use() {
    let host = Host::new();
    let mut renderer = host.renderer();
    for (depth, sampling) in [(Depth::Absent, Sampling::One), (Depth::ReadOnly, Sampling::FourResolved)] {
        let rig = Rig::new(&host, &mut renderer, Config { depth, sampling, ..Config::default() });
        let list = mixed(&rig.camera);
        let mut frame = |split_passes| {
            watch(&rig, &mut renderer, &list, |view| {
                (view.clear, view.key_color) =
                    (Some(Color::BLACK), Some(KeyColor::new(Some(Color::WHITE), Color::BLACK)));
                (view.discard_samples, view.split_passes) = (true, split_passes);
            })
        };
        let ((picture, attached, passes), (split_picture, split, split_passes)) = (frame(false), frame(true));
        picture.assert_like(&split_picture, 0, "joined and split passes");

        let color = uses_of(&attached, rig.color.view);
        let own_depth =
            attached[attached.iter().position(|(view, _)| *view == rig.color.view).unwrap() + 1].0;
        let twice = [(Load::CLEAR, Store::STORE), (Load::LOAD, Store::DONT_CARE)];
        assert_eq!(uses_of(&attached, own_depth), twice);
        match sampling {
            // The third is the key-colour pass.
            Sampling::One => {
                assert_eq!(color, [twice[0], (Load::LOAD, Store::STORE), (Load::LOAD, Store::STORE)])
            }
            _ => assert_eq!(color, twice),
        }
        assert!(uses_of(&split, rig.color.view).len() >= 7 && split_passes.is_sorted());
        assert!(split_passes.iter().all(|pass| passes.contains(pass)) && passes.contains(&Pass::Pictures));
    }
}

#[test]
fn flat_lines_round_blended_art_take_one_render_pass_on_the_target() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    FRONT.add(
        &mut list,
        Method::Distance,
        rig.camera.place(Part::new(Geometry::Sprite), [1.0; 2], FRONT.art),
    );
    let (picture, attached, _) =
        watch(&rig, &mut renderer, &list, |view| view.clear = Some(Color::hex(GROUND.color)));
    picture.assert_like(&painted(SIZE, &[GROUND, FRONT.line(), FRONT.art]), 0, "one render pass");
    assert_eq!(uses_of(&attached, rig.color.view), [(Load::CLEAR, Store::STORE)]);
}

#[test]
fn depth_is_copied_only_for_what_needs_it() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, ..Config::default() });
    let mut list = DrawList::new();
    rig.camera.figures(&mut list, [Method::Distance; 2]);
    assert!(
        !watch(&rig, &mut renderer, &list, |view| view.art = Art::HostBefore).2.contains(&Pass::DepthCopy)
    );

    rig.camera.figures(&mut list, [Method::Stencil, Method::Distance]);
    let copies = [None, Some(Pass::StencilOutline)].map(|drawn_before| {
        host.begin_frame(&mut renderer);
        rig.reset(&SCENERY);
        // SAFETY: the images outlive the frame.
        unsafe {
            let mut recording = renderer.prepare(&rig.view(rig.viewports[0]), &list).unwrap();
            while let Some(pass) = recording.next_pass() {
                recording.depth_changed(drawn_before == Some(pass));
                recording.record_through(host.commands(), pass);
            }
        }
        rig.expect(&painted(SIZE, &OUTLINED), "pass by pass");
        passes(&mut renderer).into_iter().filter(|&pass| pass == Pass::DepthCopy).count()
    });
    assert_eq!(copies, [1, 2]);
}

#[test]
fn ids_alone_take_at_most_eight_pipelines() {
    let host = Host::new();
    let mut renderer = host.renderer();
    for (uses, depth) in [
        (Uses::FLAT_IDS, Depth::Absent),
        (Uses::FLAT_IDS, Depth::ReadOnly),
        (Uses::SOLID_IDS, Depth::ReadOnly),
        (Uses::SOLID_IDS, Depth::Shared),
        (Uses::FLAT_IDS | Uses::RENDER_SIZE, Depth::ReadOnly),
        (Uses::SOLID_IDS | Uses::RENDER_SIZE, Depth::ReadOnly),
    ] {
        let before = spy(|spy| spy.pipelines_built());
        let rig = Rig::new(&host, &mut renderer, Config { depth, uses, ..Config::default() });
        let built = spy(|spy| spy.pipelines_built());
        println!("{uses:?} with {depth:?}: {} pipelines", built - before);
        assert!(built - before <= 8, "{} for {uses:?}", built - before);

        let (ids, styles) = (
            Image::new(&host, Format::R8_UINT, SIZE, vk::SampleCountFlags::TYPE_1, Usage::SAMPLED),
            [Outline::default()],
        );
        host.begin_frame(&mut renderer);
        rig.reset(&[GROUND]);
        ids.paint(vk::ImageAspectFlags::COLOR, [(ids.area(), vk::ClearValue::default())]);
        rig.record(&mut renderer, &DrawList::new(), |view| {
            view.ids = Some(IdImage::new(ids.lend(ids.attachment_layout()), ids.format, &styles));
            view.view_projection.take_if(|_| uses.contains(Uses::FLAT_IDS));
            view.render_size = uses.contains(Uses::RENDER_SIZE).then_some([36, 28]);
        });
        rig.expect(&painted(SIZE, &[GROUND]), "an empty id image");
        assert_eq!(spy(|spy| spy.pipelines_built()), built, "a frame built a pipeline");
    }
}

#[test]
fn a_default_target_builds_at_most_its_stated_pipelines() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let before = spy(|spy| spy.pipelines_built());
    renderer.add_target(&ash_outline::TargetFormat::new(Format::R8G8B8A8_SRGB)).unwrap();
    let built = spy(|spy| spy.pipelines_built()) - before;
    println!("{built} pipelines by default");
    assert!((1..=92).contains(&built), "{built}");
}
