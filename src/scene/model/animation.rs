//! Keyframes, and their three interpolations.

use std::{
    collections::HashMap,
    ops::{Add, Mul, Range},
};

use glam::{Quat, Vec3A, Vec4};
use gltf::json::{
    self,
    accessor::Type,
    animation::{Interpolation, Property},
    validation::Checked::Valid,
};

use super::{
    accessor::Accessors,
    error::{Result, ensure, fault},
    tree::{Placement, Tree, unit_rotation},
};

/// A cubic spline has three values for each key: the tangent in, the value, and the tangent out.
#[derive(Clone, Debug)]
enum Keys {
    Translation(Vec<Vec3A>),
    Rotation(Vec<Vec4>),
    Scale(Vec<Vec3A>),
    /// Each value is a run of weights, for this range of the tree's.
    Weights(Vec<f32>, Range<usize>),
}

#[derive(Clone, Debug)]
struct Channel {
    node: usize,
    interpolation: Interpolation,
    keys: Keys,
}

/// Channels with the same key times, which one search serves.
#[derive(Clone, Debug)]
struct Timeline {
    times: Vec<f32>,
    channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
pub(super) struct Animation {
    pub name: String,
    pub duration: f32,
    timelines: Vec<Timeline>,
}

impl Animation {
    /// Also frees the nodes that it moves from their fixed transforms. `is_switch` says which channels, by their
    /// numbers, animate visibility.
    pub fn read(
        name: String,
        source: &json::Animation,
        is_switch: impl Fn(usize) -> bool,
        accessors: &Accessors,
        tree: &mut Tree,
    ) -> Result<Self> {
        let (mut timelines, mut by_input) = (Vec::<Timeline>::new(), HashMap::new());
        for (number, channel) in source.channels.iter().enumerate() {
            let sampler = &source.samplers[channel.sampler.value()];
            let key = |field| format!("samplers[{}].{field}", channel.sampler);
            let timeline = *by_input.entry(sampler.input.value()).or_insert(timelines.len());
            if timeline == timelines.len() {
                let times = read_times(sampler, accessors).map_err(|error| error.under(key("input")))?;
                timelines.push(Timeline { times, channels: Vec::new() });
            }
            let Timeline { times, channels } = &mut timelines[timeline];
            let read =
                Channel::read(&channel.target, is_switch(number), sampler, times.len(), accessors, tree);
            channels.extend(read.map_err(|error| error.under(key("output")))?);
        }
        let ends = timelines.iter().filter_map(|timeline| timeline.times.last());
        Ok(Self { name, duration: ends.copied().fold(0.0, f32::max), timelines })
    }

    pub fn key_times(&self) -> impl Iterator<Item = f32> {
        self.timelines.iter().flat_map(|timeline| timeline.times.iter().copied())
    }

    /// Overwrites what the animation moves. Outside its keys, a channel holds the nearest one.
    pub fn apply(&self, seconds: f32, placements: &mut [Placement], weights: &mut [f32]) {
        for timeline in &self.timelines {
            let span = Span::find(&timeline.times, seconds);
            for &Channel { node, interpolation, ref keys } in &timeline.channels {
                let placement = &mut placements[node];
                match keys {
                    Keys::Translation(keys) => {
                        placement.translation = span.sample(interpolation, |at| keys[at])
                    }
                    Keys::Rotation(keys) => placement.rotation = span.rotation(interpolation, keys),
                    Keys::Scale(keys) => placement.scale = span.sample(interpolation, |at| keys[at]),
                    Keys::Weights(keys, range) => {
                        for (target, weight) in weights[range.clone()].iter_mut().enumerate() {
                            *weight = span.sample(interpolation, |at| keys[at * range.len() + target]);
                        }
                    }
                }
            }
        }
    }
}

fn read_times(sampler: &json::animation::Sampler, accessors: &Accessors) -> Result<Vec<f32>> {
    let times: Vec<f32> = read_all(accessors, sampler.input, Type::Scalar, |[time]| time)?;
    ensure!(!times.is_empty(), "it has no keys");
    if let Some(pair) = times.windows(2).find(|pair| pair[1] < pair[0]) {
        return Err(fault!("its times go backwards, from {} to {}", pair[0], pair[1]));
    }
    Ok(times)
}

fn read_all<const N: usize, T>(
    accessors: &Accessors,
    index: json::Index<json::Accessor>,
    shape: Type,
    convert: impl Fn([f32; N]) -> T,
) -> Result<Vec<T>> {
    accessors.get(index, &[shape])?.all_floats().map(|floats| floats.map(&convert)).collect()
}

impl Channel {
    /// `None` for weights on a node that has no morph targets.
    fn read(
        target: &json::animation::Target,
        is_switch: bool,
        sampler: &json::animation::Sampler,
        key_count: usize,
        accessors: &Accessors,
        tree: &mut Tree,
    ) -> Result<Option<Self>> {
        let (Valid(property), Valid(interpolation)) = (target.path, sampler.interpolation) else {
            return Ok(None);
        };
        let (index, output) = (target.node.value(), sampler.output);
        let switch = is_switch.then(|| tree.switch(index));
        let node = &mut tree.nodes[index];
        let weights = switch.map_or(node.weights.clone(), |switch| switch..switch + 1);
        let is_cubic = interpolation == Interpolation::CubicSpline;
        let keys = match property {
            Property::Translation => {
                Keys::Translation(read_all(accessors, output, Type::Vec3, Vec3A::from_array)?)
            }
            Property::Scale => Keys::Scale(read_all(accessors, output, Type::Vec3, Vec3A::from_array)?),
            Property::Rotation => {
                let mut keys = read_all(accessors, output, Type::Vec4, Vec4::from_array)?;
                // A spline's tangents have any length, so only its result is normalised.
                for (at, key) in keys.iter_mut().enumerate().filter(|_| !is_cubic) {
                    let unit = key.try_normalize();
                    *key = unit.ok_or_else(|| fault!("key {at} is {key}, and must be a unit quaternion"))?;
                }
                Keys::Rotation(keys)
            }
            Property::MorphTargetWeights if weights.is_empty() => return Ok(None),
            Property::MorphTargetWeights => {
                Keys::Weights(read_all(accessors, output, Type::Scalar, |[weight]| weight)?, weights)
            }
        };
        let (count, width) = match &keys {
            Keys::Translation(keys) | Keys::Scale(keys) => (keys.len(), 1),
            Keys::Rotation(keys) => (keys.len(), 1),
            Keys::Weights(keys, range) => (keys.len(), range.len()),
        };
        let needed = key_count as u64 * width as u64 * if is_cubic { 3 } else { 1 };
        ensure!(
            count as u64 == needed,
            "accessors[{output}].count is {count}, but {key_count} keys need {needed}"
        );
        if property != Property::MorphTargetWeights {
            node.fixed = None;
        }
        Ok(Some(Self { node: index, interpolation, keys }))
    }
}

/// A moment between two keys, which are the same one outside the timeline.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    seconds: f32,
    share: f32,
}

impl Span {
    fn find(times: &[f32], now: f32) -> Self {
        let passed = times.partition_point(|&time| time <= now);
        let (from, to) = (passed.saturating_sub(1), passed.min(times.len() - 1));
        let seconds = times[to] - times[from];
        Self { from, to, seconds, share: if from == to { 0.0 } else { (now - times[from]) / seconds } }
    }

    #[inline]
    fn sample<T>(self, interpolation: Interpolation, key: impl Fn(usize) -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let Self { from, to, seconds, share } = self;
        let left = 1.0 - share;
        match interpolation {
            Interpolation::Step => key(from),
            Interpolation::Linear => key(from) * left + key(to) * share,
            Interpolation::CubicSpline => {
                let eased = share * share * (3.0 - 2.0 * share);
                let tangents = key(3 * from + 2) * left + key(3 * to) * -share;
                key(3 * from + 1) * (1.0 - eased)
                    + key(3 * to + 1) * eased
                    + tangents * (seconds * share * left)
            }
        }
    }

    #[inline]
    fn rotation(self, interpolation: Interpolation, keys: &[Vec4]) -> Quat {
        if interpolation != Interpolation::Linear {
            return unit_rotation(self.sample(interpolation, |at| keys[at])).unwrap_or(Quat::IDENTITY);
        }
        let (from, to) = (Quat::from_vec4(keys[self.from]), Quat::from_vec4(keys[self.to]));
        // Keys under 5 degrees apart, as most baked ones are, need no trigonometry: the chord strays from
        // the arc by less than 0.0002 degrees.
        if from.dot(to).abs() > 0.999 {
            from.lerp(to, self.share)
        } else {
            from.slerp(to, self.share).normalize()
        }
    }
}
