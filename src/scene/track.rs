//! Values that move between keyframes.

use std::{
    f32::consts::PI,
    hint::select_unpredictable,
    ops::{Add, Mul, Sub},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ease {
    Linear,
    Smooth,
    In,
    Out,
    Step,
}

impl Ease {
    #[inline]
    fn apply(self, share: f32) -> f32 {
        match self {
            Self::Linear => share,
            Self::Smooth => 0.5 - 0.5 * (share * PI).cos(),
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::Step => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Loop {
    #[default]
    Repeat,
    PingPong,
    Once,
}

/// How the tracks of one thing go on past their last keyframe.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timeline {
    pub period: f32,
    /// Loops a second: 0 for what plays once.
    frequency: f32,
    pub looping: Loop,
}

impl Timeline {
    pub fn new(length: f32, looping: Loop) -> Self {
        let period = if looping == Loop::PingPong { length * 2.0 } else { length };
        Self {
            period,
            frequency: if looping == Loop::Once || period < 1e-6 { 0.0 } else { period.recip() },
            looping,
        }
    }

    #[inline]
    pub fn local(self, seconds: f32) -> f32 {
        // Adding this rounds to a whole number. `round` and `rem_euclid` are library calls, and would cost
        // more than the rest of a part's pose.
        const ROUNDER: f32 = (3 << 22) as f32;
        let from_nearest_start = seconds - (seconds * self.frequency + ROUNDER - ROUNDER) * self.period;
        match self.looping {
            Loop::Repeat => {
                from_nearest_start + select_unpredictable(from_nearest_start < 0.0, self.period, 0.0)
            }
            Loop::PingPong => from_nearest_start.abs(),
            Loop::Once => seconds,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Key<T> {
    pub time: f32,
    pub ease: Ease,
    pub value: T,
}

/// One property. Its keys are in order of time; with none it keeps the `rest` value.
#[derive(Clone, Debug)]
pub(super) struct Track<T> {
    pub rest: T,
    pub keys: Box<[Key<T>]>,
}

impl<T> Track<T> {
    pub fn fixed(rest: T) -> Self {
        Self { rest, keys: Box::default() }
    }

    pub fn moves(&self) -> bool {
        !self.keys.is_empty()
    }

    /// The values either side of `time`, and the eased share of the way between them.
    #[inline(always)]
    pub fn between(&self, time: f32) -> (&T, &T, f32) {
        // Counting a few keys is quicker than a search, in which each step waits for the last.
        let is_past = |key: &Key<T>| key.time <= time;
        let passed = match self.keys.len() {
            ..=6 => self.keys.iter().map(|key| usize::from(is_past(key))).sum(),
            _ => self.keys.partition_point(is_past),
        };
        match self.keys.split_at(passed) {
            ([.., from], [to, ..]) => {
                (&from.value, &to.value, from.ease.apply((time - from.time) / (to.time - from.time)))
            }
            ([.., held], []) | ([], [held, ..]) => (&held.value, &held.value, 0.0),
            ([], []) => (&self.rest, &self.rest, 0.0),
        }
    }

    #[inline]
    pub fn stepped(&self, time: f32) -> &T {
        if self.moves() { self.between(time).0 } else { &self.rest }
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Track<T> {
    #[inline(always)]
    pub fn at(&self, time: f32) -> T {
        if !self.moves() {
            return self.rest;
        }
        let (&from, &to, share) = self.between(time);
        from + (to - from) * share
    }
}
