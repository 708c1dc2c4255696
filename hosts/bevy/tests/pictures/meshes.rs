//! The line follows whatever Bevy draws.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::VisibilityRange,
    math::Affine2,
    mesh::morph::MorphWeights,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_ash_outline::{NotOutlined, Outlined};

use crate::studio::*;

/// A strip of two squares. Its top is bound to a second joint, and its one morph target widens its middle.
fn write_flag(folder: &std::path::Path) {
    let rows = [-1.0_f32, 0.0, 1.0].into_iter().flat_map(|y| [-0.3, 0.3].map(|x| [x, y, 0.0]));
    let positions = rows.clone().flatten();
    let morph = rows.clone().flat_map(|[x, y, _]| [if y == 0.0 { 3.0 * x } else { 0.0 }, 0.0, 0.0]);
    let weights = rows.flat_map(|[_, y, _]| [f32::from(y < 1.0), f32::from(y == 1.0), 0.0, 0.0]);
    let mut bytes: Vec<u8> = positions
        .chain(morph)
        .chain(weights)
        .chain([Mat4::IDENTITY.to_cols_array(); 2].into_iter().flatten())
        .flat_map(f32::to_le_bytes)
        .collect();
    bytes.extend([[0, 1, 0, 0]; 6].as_flattened());
    bytes.extend([0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5]);
    std::fs::write(folder.join("flag.bin"), &bytes).unwrap();
    std::fs::write(folder.join("flag.gltf"), include_str!("flag.gltf")).unwrap();
}

#[test]
fn a_skinned_and_morphed_scene() {
    let folder = tempfile::tempdir().unwrap();
    write_flag(folder.path());
    let mut studio = Studio::with_assets(folder.path().to_str().unwrap());
    let flag = studio.load("flag.gltf");
    // Two, so that neither has the first joints and weights alone.
    let flags =
        [-1.2, 1.2].map(|x| studio.world_mut().spawn((flag.clone(), Transform::from_xyz(x, 0.0, 0.0))).id());
    let root =
        studio.world_mut().spawn((Transform::default(), Visibility::default())).add_children(&flags).id();
    let at_rest = studio.assert_outlines(root, "at rest");

    let world = studio.world_mut();
    for (mut weights, weight) in world.query::<&mut MorphWeights>().iter_mut(world).zip([0.3, 0.7]) {
        weights.weights_mut()[0] = weight;
    }
    let morphed = studio.assert_outlines(root, "morphed");
    let world = studio.world_mut();
    let mut nodes = world.query::<(&Name, &mut Transform)>();
    for ((_, mut joint), angle) in
        nodes.iter_mut(world).filter(|(name, _)| name.as_str() == "top").zip([0.5, -0.3])
    {
        joint.rotate_z(angle);
    }
    assert!(at_rest != morphed && morphed != studio.assert_outlines(root, "morphed and bent"));
}

#[test]
fn a_material_that_alpha_cuts_out() {
    let mut studio = Studio::new();
    let card = studio.shape(Rectangle::new(3.0, 3.0), GREEN, [0.0; 3]);
    let texels = (0..64 * 64).flat_map(|index| {
        let radius = Vec2::new((index % 64) as f32, (index / 64) as f32).distance(Vec2::splat(31.5));
        [0, 255, 0, (128.0 + 100.0 * (24.0 - radius).min(radius - 10.0)) as u8]
    });
    let size = Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
    let ring = Image::new(
        size,
        TextureDimension::D2,
        texels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    let ring = studio.world_mut().add_asset(ring);
    for (case, alpha_mode) in [("masked", AlphaMode::Mask(0.3)), ("blended", AlphaMode::Blend)] {
        let uv_transform = Affine2::from_translation(Vec2::new(0.08, 0.0));
        let material = StandardMaterial {
            base_color_texture: Some(ring.clone()),
            alpha_mode,
            uv_transform,
            unlit: true,
            ..default()
        };
        let material = studio.world_mut().add_asset::<StandardMaterial>(material);
        studio.add(card, MeshMaterial3d(material));
        assert_eq!(studio.assert_outlines(card, case)[(SIZE[0] / 2 - 8, SIZE[1] / 2)][1], 0, "it has a hole");
    }
}

#[test]
fn what_is_hidden_left_out_or_turned_away_has_no_line() {
    let mut studio = Studio::new();
    let [root, ball, _] = studio.figure();
    let label = studio.shape(Sphere::new(0.3), BLUE, [-2.0, 1.0, 0.0]);
    studio.add(label, (NotOutlined, ChildOf(root)));
    let back = studio.shape(Plane3d::new(-Vec3::Z, Vec2::splat(0.3)), GREEN, [2.0, 1.0, 0.0]);
    studio.add(back, ChildOf(root));
    studio.add(ball, Visibility::Hidden);
    let collider = studio.shape(Sphere::new(0.4), GREEN, [-2.0, 0.0, 0.0]);
    studio
        .world_mut()
        .entity_mut(collider)
        .insert(ChildOf(root))
        .remove::<MeshMaterial3d<StandardMaterial>>();
    let distant_model = studio.shape(Sphere::new(0.4), GREEN, [2.2, 0.0, 0.0]);
    studio.add(distant_model, (VisibilityRange::abrupt(20.0, 50.0), ChildOf(root)));
    let bare = studio.assert_outlines(root, "left out");
    studio.world_mut().entity_mut(root).remove::<Outlined>();
    assert!(studio.shoot() == bare);
}

#[test]
fn a_material_with_a_depth_bias_does_not_hide_its_own_line() {
    let mut studio = Studio::new();
    let ball = studio.shape(Sphere::new(1.0), GREEN, [0.0; 3]);
    let material = StandardMaterial { base_color: GREEN, unlit: true, depth_bias: 50_000.0, ..default() };
    let material = studio.world_mut().add_asset::<StandardMaterial>(material);
    studio.add(ball, MeshMaterial3d(material));
    studio.assert_outlines(ball, "biased");
}
