//! What the render world needs of the outlined entities and of the cameras.

use ash_outline::{Borders, IdPiece, Method, Outline, PieceStyle, Unit, limits};
use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoFrustumCulling, RenderLayers, VisibilityRange},
    },
    ecs::query::QueryData,
    math::Affine2,
    mesh::{UvChannel, morph::MeshMorphWeights, skinning::SkinnedMesh},
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, render_resource::Face, sync_world::RenderEntity},
};

use crate::{NotOutlined, OutlinePiece, Outlined};

/// An id has 16 bits, and 0 is empty.
const MOST_MESHES: usize = u16::MAX as usize;

/// All that is outlined in a frame. The id of a mesh is its index plus 1.
#[derive(Resource, Default)]
pub struct Cast {
    pub meshes: Vec<CastMesh>,
    /// These are the fields of an `IdImage`.
    pub styles: Vec<Outline>,
    pub entities: Vec<(u32, u32)>,
    pub stacked: Vec<(u32, Outline)>,
    pub blocks_xray: Vec<u32>,
    pub pieces: Vec<IdPiece>,
}

impl Cast {
    pub fn any_line(&self, holds: impl Fn(&Outline) -> bool) -> bool {
        self.styles.iter().chain(self.stacked.iter().map(|(_, line)| line)).any(holds)
    }
}

pub struct CastMesh {
    pub entity: Entity,
    pub mesh: AssetId<Mesh>,
    pub world_from_local: Mat4,
    pub surface: Surface,
    /// `None` where its vertices may leave them.
    bounds: Option<Aabb>,
    layers: RenderLayers,
    range: Option<VisibilityRange>,
}

impl CastMesh {
    fn is_in_range_of(&self, camera: Vec3) -> bool {
        self.range.as_ref().is_none_or(|range| {
            let middle =
                self.bounds.filter(|_| range.use_aabb).map_or(Vec3::ZERO, |bounds| bounds.center.into());
            range.is_visible_at_all(self.world_from_local.transform_point3(middle).distance(camera))
        })
    }
}

/// What a material says of a silhouette and its colour.
#[derive(Clone, Copy)]
pub struct Surface {
    pub color: LinearRgba,
    pub texture: Option<AssetId<Image>>,
    pub uses_second_uvs: bool,
    pub uv_transform: Affine2,
    /// Where alpha is less, there is no silhouette.
    pub cutoff: f32,
    pub cull: Option<Face>,
    pub depth_bias: i32,
}

impl Surface {
    /// We cannot see into other kinds of material.
    const UNKNOWN: Self = Self {
        color: LinearRgba::WHITE,
        texture: None,
        uses_second_uvs: false,
        uv_transform: Affine2::IDENTITY,
        cutoff: 0.0,
        cull: None,
        depth_bias: 0,
    };

    fn new(material: &StandardMaterial, outline: &Outline) -> Self {
        let color = material.base_color.to_linear();
        Self {
            color,
            texture: material.base_color_texture.as_ref().map(Handle::id),
            uses_second_uvs: material.base_color_channel == UvChannel::Uv1,
            uv_transform: material.uv_transform,
            cutoff: match material.alpha_mode {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask(cutoff) => cutoff,
                AlphaMode::AlphaToCoverage => 0.5,
                // Glass has a line however clear it is, unless it is gone.
                _ => (outline.cutoff * color.alpha).max(f32::MIN_POSITIVE),
            },
            cull: material.cull_mode,
            depth_bias: material.depth_bias as i32,
        }
    }
}

#[derive(QueryData)]
pub struct Node {
    children: Option<&'static Children>,
    piece: Option<&'static OutlinePiece>,
    is_root: Has<Outlined>,
    is_left_out: Has<NotOutlined>,
    mesh: Option<(&'static Mesh3d, &'static GlobalTransform, &'static ViewVisibility)>,
    material: Option<&'static MeshMaterial3d<StandardMaterial>>,
    layers: Option<&'static RenderLayers>,
    range: Option<&'static VisibilityRange>,
    bounds: Option<&'static Aabb>,
    deforms: (Has<SkinnedMesh>, Has<MeshMorphWeights>, Has<NoFrustumCulling>),
}

/// The library would refuse a whole view for one wrong line.
fn check(outlined: &Outlined) -> Result {
    let is_distance =
        |line: &Outline| line.method == Method::Distance && matches!(line.unit, Unit::Pixels | Unit::World);
    if !outlined.lines().all(is_distance) || outlined.stacked.len() >= limits::STACKED_LINES {
        return Err("it takes up to four distance lines, in pixels or world units".into());
    }
    Ok(outlined.lines().try_for_each(Outline::check)?)
}

/// The same of a piece's style, beside those that its entity has so far.
fn admit(style: PieceStyle, all: &mut Vec<PieceStyle>) -> Option<PieceStyle> {
    if !all.contains(&style) {
        if style.check().is_err() || all.len() == limits::PIECE_STYLES {
            warn_once!(
                "an OutlinePiece is left out: it is not valid, or its entity has too many kinds: {style:?}"
            );
            return None;
        }
        all.push(style);
    }
    Some(style)
}

pub fn cast(
    mut cast: ResMut<Cast>,
    roots: Extract<Query<(Entity, Ref<Outlined>)>>,
    nodes: Extract<Query<Node>>,
    materials: Extract<Res<Assets<StandardMaterial>>>,
) {
    *cast = Cast::default();
    let (mut due, mut material_numbers) = (Vec::new(), HashMap::new());
    for (root, outlined) in &roots {
        if let Err(error) = check(&outlined) {
            if outlined.is_changed() {
                warn!("{root} has no outline: {error}");
            }
            continue;
        }
        let (style, first_id) = (cast.styles.len() as u32, cast.meshes.len() as u32 + 1);
        let parts_materials = outlined.lines().any(|line| line.borders == Borders::Material);
        let mut piece_styles = Vec::new();
        due.push((root, PieceStyle::default()));
        while let Some((entity, inherited)) = due.pop() {
            let is_own = |node: &NodeItem| !node.is_left_out && (entity == root || !node.is_root);
            let Some(node) = nodes.get(entity).ok().filter(is_own) else { continue };
            let piece_style =
                node.piece.and_then(|piece| admit(piece.style(), &mut piece_styles)).unwrap_or(inherited);
            due.extend(node.children.into_iter().flatten().map(|&child| (child, piece_style)));
            let Some((mesh, transform, _)) = node.mesh.filter(|(.., visibility)| visibility.get()) else {
                continue;
            };
            if cast.meshes.len() == MOST_MESHES {
                warn_once!("only {MOST_MESHES} meshes in view can have outlines");
                continue;
            }
            let material = match node.material.map(|material| materials.get(material)) {
                // It is still loading.
                Some(None) => continue,
                found => found.flatten(),
            };
            cast.meshes.push(CastMesh {
                entity,
                mesh: mesh.id(),
                world_from_local: transform.to_matrix(),
                surface: material.map_or(Surface::UNKNOWN, |it| Surface::new(it, &outlined.outline)),
                bounds: node.bounds.copied().filter(|_| node.deforms == (false, false, false)),
                layers: node.layers.cloned().unwrap_or_default(),
                range: node.range.cloned(),
            });
            let id = cast.meshes.len() as u32;
            cast.entities.push((id, style));
            if parts_materials || piece_style != PieceStyle::default() {
                let (mut piece, next) = (IdPiece::new(id), material_numbers.len() as u32);
                piece.material = *material_numbers.entry(node.material.map(|it| it.id())).or_insert(next);
                piece.style = piece_style;
                cast.pieces.push(piece);
            }
        }
        if cast.meshes.len() as u32 >= first_id {
            cast.styles.push(outlined.outline);
            cast.stacked.extend(outlined.stacked.iter().map(|&line| (first_id, line)));
            cast.blocks_xray.extend(outlined.blocks_xray.then_some(first_id));
        }
    }
}

/// On an active 3D camera, for one frame.
#[derive(Component)]
pub struct Shot {
    /// Indices of the cast's meshes.
    pub meshes: Vec<usize>,
    pub scale_factor: f32,
}

impl Shot {
    /// Round its meshes, in the pixels of the viewport's target. `None` if any could be anywhere.
    pub fn bounds(&self, cast: &Cast, clip_from_world: Mat4, viewport: Rect) -> Option<URect> {
        let mut all = Rect::EMPTY;
        for mesh in self.meshes.iter().map(|&index| &cast.meshes[index]) {
            let (bounds, clip_from_local) = (mesh.bounds?, clip_from_world * mesh.world_from_local);
            for corner in 0..8 {
                let is_high = BVec3A::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
                let clip = clip_from_local * Vec3A::select(is_high, bounds.max(), bounds.min()).extend(1.0);
                let place = (clip.w > 0.0).then(|| clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5)?;
                all = all.union_point(viewport.min + place * viewport.size());
            }
        }
        Some(all.inflate(2.0).intersect(viewport).as_urect())
    }
}

type Cameras<'a> = (RenderEntity, &'a Camera, &'a GlobalTransform, Option<&'a RenderLayers>);

pub fn cameras(
    mut commands: Commands,
    cast: Res<Cast>,
    cameras: Extract<Query<Cameras<'static>, With<Camera3d>>>,
) {
    for (entity, camera, place, layers) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let shows = |&index: &usize| {
            let mesh = &cast.meshes[index];
            layers.unwrap_or_default().intersects(&mesh.layers) && mesh.is_in_range_of(place.translation())
        };
        let meshes = (0..cast.meshes.len()).filter(shows).collect();
        commands
            .entity(entity)
            .insert(Shot { meshes, scale_factor: camera.target_scaling_factor().unwrap_or(1.0) });
    }
}
