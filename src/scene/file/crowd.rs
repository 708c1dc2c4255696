//! `instances`: many copies of one character.

use glam::{DVec3, Vec2, Vec3A, Vec4};

use super::{keyframes::SCREEN_DEPTH, table::Table, value::Value};
use crate::scene::{
    content::{Instance, Space, rotation, scaled},
    error::Result,
};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "grid", "spacing", "count", "area", "positions", "seed", "jitter", "z_step", "time_offsets", "scales",
    "speeds", "rotations", "mirrored", "tints", "outline_colors",
];

enum Layout {
    Single,
    Grid { columns: u32, spacing: Vec2 },
    Scatter(Vec2),
    Listed(Vec<Vec3A>),
}

pub(super) struct Crowd<'a> {
    pub count: u64,
    /// What listed positions count from.
    pub anchor: DVec3,
    layout: Layout,
    table: Table<'a>,
}

/// What a random number is for. Each use has a stream of its own, so that adding a key moves nobody.
#[derive(Clone, Copy)]
enum Draw {
    X,
    Y,
    JitterX,
    JitterY,
    Time,
    Scale,
    Speed,
    Rotation,
    Mirror,
    Tint,
    OutlineColor,
}

/// From 0 to just under 1, by SplitMix64. It is spelled out because a seed must give the same crowd for ever.
fn random(seed: u32, instance: u64, draw: Draw) -> f32 {
    let mut bits = (u64::from(seed) << 32 | instance << 8 | draw as u64)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1 << 24) as f32
}

fn pick<T: Copy>(choices: &[T], share: f32) -> Option<T> {
    choices.get((f64::from(share) * choices.len() as f64) as usize).copied()
}

impl<'a> Crowd<'a> {
    /// Finds the count, so that it can be held against the limits before any instance is made.
    pub fn read(value: Option<Value<'a>>) -> Result<Self> {
        let Some(value) = value else {
            return Ok(Self {
                count: 1,
                anchor: DVec3::ZERO,
                layout: Layout::Single,
                table: Table::default(),
            });
        };
        let table = Table::new(value, KEYS)?;
        let given = table.one_of(&["grid", "count", "positions"])?;
        let given = given.ok_or_else(|| table.error("it needs `grid`, `count` or `positions`"))?;
        for (key, partner) in [("spacing", "grid"), ("area", "count")] {
            if given.key != partner {
                table.refuse(&[key], &format!("it needs `{partner}`"))?;
            }
        }
        let first = given.items().ok().filter(|_| given.key == "positions").and_then(|mut list| list.next());
        let anchor = first.map_or(Ok(DVec3::ZERO), Value::anchor)?;
        let (count, layout) = match given.key {
            "grid" => {
                let [columns, rows] = given.array("[columns, rows]", Value::natural)?;
                let spacing = table.required("spacing")?.pair()?;
                (u64::from(columns) * u64::from(rows), Layout::Grid { columns, spacing })
            }
            "count" => (given.natural()?.into(), Layout::Scatter(table.required("area")?.pair()?)),
            _ => (given.items()?.len() as u64, Layout::Listed(given.list(|point| point.point_from(anchor))?)),
        };
        Ok(Self { count, anchor, layout, table })
    }

    /// `speed` and `time_offset` are the character's own.
    pub fn instances(&self, space: Space, speed: f32, time_offset: f32) -> Result<Vec<Instance>> {
        let table = &self.table;
        let range =
            |key, usual| table.or(key, [usual; 2], |range| range.array("[least, most]", Value::number));
        let (scales, speeds, rotations) =
            (range("scales", 1.0)?, range("speeds", 1.0)?, range("rotations", 0.0)?);
        let seed = table.or("seed", 0, Value::natural)?;
        let jitter = table.or("jitter", Vec2::ZERO, Value::pair)?;
        let time_offsets = table.or("time_offsets", 0.0, Value::not_negative)?;
        let mirrored = table.or("mirrored", 0.0, Value::share)?;
        let tints = table.or("tints", Vec::new(), |list| list.list(Value::linear_color))?;
        let outline_colors = table.or("outline_colors", Vec::new(), |list| list.list(Value::color))?;
        let z_step = table.or("z_step", 0.0, |step| match step.number()? * self.count.saturating_sub(1) as f32 {
            last if space == Space::Screen && last.abs() > 2.0 * SCREEN_DEPTH => {
                Err(step.error(format!("the last lies {last} from the first, and z runs from -{SCREEN_DEPTH} to {SCREEN_DEPTH}")))
            }
            _ => step.number(),
        })?;

        let (ground, axis) = match space {
            Space::Screen => (Vec3A::Y, Vec3A::Z),
            Space::World => (Vec3A::Z, Vec3A::Y),
        };
        let on_ground = |place: Vec2| Vec3A::X * place.x + ground * place.y;
        let instances = (0..self.count).map(|index| {
            let random = |draw| random(seed, index, draw);
            let between = |[least, most]: [f32; 2], draw| least + (most - least) * random(draw);
            let place = match self.layout {
                Layout::Single => Vec3A::ZERO,
                Layout::Grid { columns, spacing } => on_ground(
                    Vec2::new((index as u32 % columns) as f32, (index as u32 / columns) as f32) * spacing,
                ),
                Layout::Scatter(area) => on_ground(Vec2::new(random(Draw::X), random(Draw::Y)) * area),
                Layout::Listed(ref positions) => positions[index as usize],
            };
            let shake = Vec2::new(random(Draw::JitterX), random(Draw::JitterY)) * 2.0 - 1.0;
            let scale = between(scales, Draw::Scale);
            let scale = Vec3A::new(scale, scale, if space == Space::World { scale } else { 1.0 });
            Instance {
                offset: place + on_ground(shake * jitter),
                matrix: scaled(rotation(axis * between(rotations, Draw::Rotation).to_radians()), scale),
                mirrored: random(Draw::Mirror) < mirrored,
                speed: speed * between(speeds, Draw::Speed),
                time_offset: time_offset + time_offsets * random(Draw::Time),
                tint: pick(&tints, random(Draw::Tint)).unwrap_or(Vec4::ONE),
                outline_color: pick(&outline_colors, random(Draw::OutlineColor)),
            }
        });
        let mut instances: Vec<_> = instances.collect();
        if space == Space::Screen && !matches!(self.layout, Layout::Listed(_)) {
            instances.sort_by(|a, b| a.offset.y.total_cmp(&b.offset.y));
        }
        instances
            .iter_mut()
            .zip(0..)
            .for_each(|(instance, index)| instance.offset.z += z_step * index as f32);
        Ok(instances)
    }
}
