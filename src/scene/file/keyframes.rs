//! `keyframes`, `loop` and `ease`, and the placement keys that they most often move.

use glam::{DVec3, Vec2, Vec3A};

use super::{library::Budget, table::Table, value::Value};
use crate::scene::{
    anchor::Place,
    content::{Placement, Space},
    error::Result,
    track::{Ease, Key, Loop, Timeline, Track},
};

const EASES: &[(&str, Ease)] = &[
    ("linear", Ease::Linear),
    ("smooth", Ease::Smooth),
    ("in", Ease::In),
    ("out", Ease::Out),
    ("step", Ease::Step),
];
const LOOPS: &[(&str, Loop)] =
    &[("repeat", Loop::Repeat), ("ping-pong", Loop::PingPong), ("once", Loop::Once)];
/// How far from 0 a 2D character or part may lie. One of each stays inside the pixel camera's range.
pub(super) const SCREEN_DEPTH: f32 = 1000.0;

/// A table whose keys may also appear in its keyframes.
pub(super) struct Keyed<'t, 'a> {
    table: &'t Table<'a>,
    frames: Vec<Key<Table<'a>>>,
    pub timeline: Timeline,
}

impl<'t, 'a> Keyed<'t, 'a> {
    pub fn read(table: &'t Table<'a>, properties: &[&str], budget: &mut Budget) -> Result<Self> {
        let usual_ease = table.or("ease", Ease::Linear, |ease| ease.choice(EASES))?;
        let looping = table.or("loop", Loop::Repeat, |looping| looping.choice(LOOPS))?;
        let (mut frames, mut length) = (Vec::new(), 0.0);
        if let Some(list) = table.get("keyframes") {
            let keys = [&["time", "ease"], properties].concat();
            budget.spend(list, Table::rows(list)?.len() as u64)?;
            for row in Table::rows(list)? {
                let frame = Table::new(row, &keys)?;
                let written = frame.required("time")?;
                let time = written.not_negative()?;
                if time < length {
                    return Err(
                        written.error(format!("keyframes go in order, and the one before is at {length}"))
                    );
                }
                length = time;
                frames.push(Key {
                    time,
                    ease: frame.or("ease", usual_ease, |ease| ease.choice(EASES))?,
                    value: frame,
                });
            }
        }
        Ok(Self { table, frames, timeline: Timeline::new(length, looping) })
    }

    pub fn first_keyed(&self, key: &'a str) -> Option<Value<'a>> {
        self.frames.iter().find_map(|frame| frame.value.get(key))
    }

    pub fn keys<T>(
        &self,
        key: &'a str,
        mut read: impl FnMut(Value<'a>) -> Result<T>,
    ) -> Result<Box<[Key<T>]>> {
        let given = self.frames.iter().filter_map(|frame| Some((frame, frame.value.get(key)?)));
        given
            .map(|(frame, value)| Ok(Key { time: frame.time, ease: frame.ease, value: read(value)? }))
            .collect()
    }

    pub fn track<T>(
        &self,
        key: &'a str,
        default: T,
        read: impl Fn(Value<'a>) -> Result<T>,
    ) -> Result<Track<T>> {
        Ok(Track { rest: self.table.or(key, default, &read)?, keys: self.keys(key, read)? })
    }

    /// `None` where neither the table nor a keyframe has the key.
    pub fn optional<T>(
        &self,
        key: &'a str,
        read: impl Fn(Value<'a>) -> Result<T>,
    ) -> Result<Option<Track<T>>> {
        let first = self.table.get(key).or_else(|| self.first_keyed(key));
        first.map(|first| self.track(key, read(first)?, &read)).transpose()
    }

    /// That of a point's first keyframe, or else of the table's own value.
    pub fn anchor(&self, key: &'a str) -> Result<DVec3> {
        self.first_keyed(key).or(self.table.get(key)).map_or(Ok(DVec3::ZERO), Value::anchor)
    }

    pub fn place(&self, key: &'a str) -> Result<Option<Place>> {
        let anchor = self.anchor(key)?;
        Ok(self.optional(key, |value| value.point_from(anchor))?.map(|track| Place { anchor, track }))
    }

    /// In 2D, scale reaches z only for what is `solid`, so that parts keep their layers.
    pub fn placement(&self, space: Space, solid: bool, anchor: DVec3) -> Result<Placement> {
        let scales_depth = solid || space == Space::World;
        let depth_scale = |plane: Vec2| if scales_depth { plane.abs().element_sum() / 2.0 } else { 1.0 };
        let scale = |value: Value| {
            if value.raw().is_array() {
                return value.triple(Value::number, depth_scale);
            }
            let factor = Vec2::splat(value.number()?);
            Ok(factor.extend(depth_scale(factor)).into())
        };
        let rotation = |value: Value| {
            let degrees = match value.raw().is_array() {
                true => Vec3A::from_array(value.array("degrees, or [x, y, z]", Value::number)?),
                false => Vec3A::NEG_Z * value.number()?,
            };
            Ok(degrees * space.axes_of(Space::World) * 1_f32.to_radians())
        };
        let position = |value: Value| match value.point()? {
            point if space == Space::Screen && point.z.abs() > SCREEN_DEPTH => {
                Err(value.expected(format!("a z from -{SCREEN_DEPTH} to {SCREEN_DEPTH}")))
            }
            _ => value.point_from(anchor),
        };
        let z = |value: Value| match space {
            Space::Screen => value.within(-SCREEN_DEPTH..=SCREEN_DEPTH),
            Space::World => value.number(),
        };
        Ok(Placement {
            position: self.track("position", Vec3A::ZERO, position)?,
            z: self.track("z", 0.0, z)?,
            scale: self.track("scale", Vec3A::ONE, scale)?,
            rotation: self.track("rotation", Vec3A::ZERO, rotation)?,
        })
    }
}
