//! The room that a scene takes through its whole animation, for a camera to frame.

use std::{collections::HashMap, f32::consts::TAU, sync::LazyLock};

use glam::{Affine3A, IVec3, Mat3A, Vec3A};

use super::{
    content::{Content, Figure, Fit, Instance, Piece},
    style::Style,
};

/// About how many points one step of the measuring may transform.
const WORK: usize = 1 << 20;
const MOST_MOMENTS: usize = 96;
const ORBIT_STEPS: usize = 24;

/// One of each opposite pair of 98 directions. A sphere's hull along them falls short by 4% at most.
static DIRECTIONS: LazyLock<Vec<Vec3A>> = LazyLock::new(|| {
    let lattice = (63..125).map(|cell| IVec3::new(cell / 25, cell / 5 % 5, cell % 5) - 2);
    lattice.filter(|point| *point % 2 != IVec3::ZERO).map(|point| point.as_vec3a()).collect()
});

/// Points, thinned to the outermost whenever they grow many.
#[derive(Default)]
struct Hull(Vec<Vec3A>);

impl Hull {
    fn add(&mut self, point: Vec3A) {
        if point.is_finite() {
            self.0.push(point);
        }
        if self.0.len() == 4096 {
            self.thin();
        }
    }

    fn add_all(&mut self, points: &[Vec3A], transform: &Affine3A) {
        points.iter().for_each(|&point| self.add(transform.transform_point3a(point)));
    }

    fn thin(&mut self) {
        let mut kept = Vec::new();
        for direction in DIRECTIONS.iter() {
            let (mut least, mut most) = ((f32::INFINITY, 0), (f32::NEG_INFINITY, 0));
            for (index, point) in self.0.iter().enumerate() {
                let along = point.dot(*direction);
                least = if along < least.0 { (along, index) } else { least };
                most = if along > most.0 { (along, index) } else { most };
            }
            kept.extend([least.1, most.1]);
        }
        kept.sort_unstable();
        kept.dedup();
        self.0 = kept.into_iter().map(|index| self.0[index]).collect();
    }

    fn finish(mut self) -> Vec<Vec3A> {
        if self.0.len() > DIRECTIONS.len() * 2 {
            self.thin();
        }
        self.0
    }

    fn of(points: impl IntoIterator<Item = Vec3A>) -> Vec<Vec3A> {
        let mut hull = Self::default();
        points.into_iter().for_each(|point| hull.add(point));
        hull.finish()
    }
}

pub(super) fn bounds(points: impl IntoIterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    let empty = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    points.into_iter().fold(empty, |(low, high), point| (low.min(point), high.max(point)))
}

/// Even steps through a period, as many as `cost` points at each step allow.
fn moments(period: f32, cost: usize) -> impl Iterator<Item = f32> {
    let steps = if period > 0.0 { (WORK / cost.max(1)).clamp(4, MOST_MOMENTS) } else { 0 };
    // Just short of the end, where a loop would start again.
    (0..=steps).map(move |step| period * (step as f32 / steps.max(1) as f32).min(0.9999))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Extent {
    /// Empty where no camera needs them, or nothing is drawn.
    pub points: Vec<Vec3A>,
    pub center: Vec3A,
    pub radius: f32,
    /// Toward a camera in front of it, if all of it is flat.
    pub facing: Option<Vec3A>,
}

impl Extent {
    pub fn measure(content: &Content, styles: &[Style]) -> Self {
        if content.camera.is_none() && content.fit != Fit::Frame {
            return Self::default();
        }
        let meshes: Vec<_> =
            content.meshes.iter().map(|mesh| Hull::of(mesh.positions().map(Vec3A::from))).collect();
        let mut models = HashMap::new();
        let mut all = Hull::default();
        for (figure, style) in content.figures.iter().zip(styles) {
            let (pieces, count) = (pieces_hull(content, &meshes, figure).finish(), content.figures.len());
            add_instances(&mut all, figure, pieces, count, |instance, time| figure.root(instance, time));
            let Some(index) = figure.model else { continue };
            let (model, Style { animation, nodes, .. }) = (&content.models[index], style);
            let hull = models.entry((index, animation, nodes.hidden.names())).or_insert_with(|| {
                let mut hull = Hull::default();
                model.visit_points(*animation, nodes, &mut |point| hull.add(point.into()));
                hull.finish()
            });
            let root = |instance: &Instance, time| figure.model_root(instance, time, model, content.space());
            add_instances(&mut all, figure, hull.clone(), count, root);
        }
        let mut points = all.finish();
        if points.is_empty() {
            return Self { radius: 1.0, ..Self::default() };
        }
        let (low, high) = bounds(points.iter().copied());
        let center = (low + high) / 2.0;
        let radius = points.iter().map(|point| point.distance(center)).fold(1e-6, f32::max);
        let mut facing = facing(content, styles, high - low);
        if let Some(camera) = content.camera.as_ref().filter(|camera| camera.orbit != 0.0) {
            let turns = (0..ORBIT_STEPS)
                .map(|step| Mat3A::from_axis_angle(camera.up.into(), TAU * step as f32 / ORBIT_STEPS as f32));
            points = Hull::of(
                turns.flat_map(|turn| points.iter().map(move |point| center + turn * (point - center))),
            );
            facing = None;
        }
        Self { points, center, radius, facing }
    }
}

fn facing(content: &Content, styles: &[Style], size: Vec3A) -> Option<Vec3A> {
    if let [figure @ Figure { model: Some(model), .. }] = &content.figures[..]
        && figure.pieces.is_empty()
    {
        let front = Vec3A::from(content.models[*model].facing(&styles[0].nodes)?);
        return (figure.placement.at(0.0).matrix3 * front).try_normalize();
    }
    (size.z <= size.max_element() * 0.02).then_some(Vec3A::Z)
}

/// The piece's outermost points, whichever picture it shows.
fn outline_of(content: &Content, meshes: &[Vec<Vec3A>], piece: &Piece) -> Vec<Vec3A> {
    let mut hull = Hull::default();
    let details = piece.details.as_deref();
    let is_seen = details.is_none_or(|details| details.visible.rest || details.visible.moves());
    for cel in details.map_or(piece.cel.as_slice(), |details| &details.cels).iter().filter(|_| is_seen) {
        let stretch = cel.stretch.under(&Affine3A::IDENTITY);
        match (details.and_then(|details| details.vertices.as_ref()), cel.mesh) {
            (Some(track), _) => track.keys.iter().for_each(|key| hull.add_all(&key.value, &stretch)),
            (None, Some(mesh)) => hull.add_all(&meshes[mesh], &stretch),
            (None, None) => {
                let [x, y] = cel.texture.map_or([1, 1], |texture| content.textures[texture].size);
                let corners =
                    [[0, 0], [x, 0], [0, y], [x, y]].map(|[x, y]| Vec3A::new(x as f32, y as f32, 0.0));
                hull.add_all(&corners, &stretch);
            }
        }
    }
    hull.finish()
}

fn pieces_hull(content: &Content, meshes: &[Vec<Vec3A>], figure: &Figure) -> Hull {
    let outlines: Vec<_> = figure.pieces.iter().map(|piece| outline_of(content, meshes, piece)).collect();
    let cost = outlines.iter().map(|outline| outline.len() + 1).sum::<usize>() * content.figures.len();
    let (mut hull, mut nodes) = (Hull::default(), vec![Affine3A::IDENTITY; outlines.len()]);
    for seconds in moments(figure.pieces_period, cost) {
        figure.place_pieces(&Affine3A::IDENTITY, seconds, &mut nodes);
        outlines.iter().zip(&nodes).for_each(|(outline, node)| hull.add_all(outline, node));
    }
    hull
}

fn add_instances(
    all: &mut Hull,
    figure: &Figure,
    mut body: Vec<Vec3A>,
    figures: usize,
    root: impl Fn(&Instance, f32) -> Affine3A,
) {
    if body.is_empty() {
        return;
    }
    if body.len() * figure.instances.len() > WORK / figures && body.len() > 8 {
        let (low, high) = bounds(body);
        let corner = |bits: u8| Vec3A::select([1, 2, 4].map(|axis| bits & axis != 0).into(), low, high);
        body = (0..8).map(corner).collect();
    }
    let period = if figure.placement.moves() { figure.timeline.period } else { 0.0 };
    for time in moments(period, body.len() * figure.instances.len() * figures) {
        figure
            .instances
            .iter()
            .for_each(|instance| all.add_all(&body, &root(instance, figure.timeline.local(time))));
    }
}
