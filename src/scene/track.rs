//! Values that move between keyframes.

use std::{
    f32::consts::PI,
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
    pub length: f32,
    pub looping: Loop,
}

impl Timeline {
    pub fn period(self) -> f32 {
        if self.looping == Loop::PingPong { self.length * 2.0 } else { self.length }
    }

    #[inline]
    pub fn local(self, seconds: f32) -> f32 {
        if self.looping == Loop::Once || self.length == 0.0 {
            return seconds;
        }
        // `rem_euclid` is a library call, and would cost more than the rest of a part's pose.
        let period = self.period();
        let rest = seconds - (seconds / period) as i64 as f32 * period;
        let wrapped = if rest < 0.0 { rest + period } else { rest };
        if self.looping == Loop::PingPong { wrapped.min(period - wrapped) } else { wrapped }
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
    #[inline]
    pub fn between(&self, time: f32) -> (&T, &T, f32) {
        match self.keys.split_at(self.keys.partition_point(|key| key.time <= time)) {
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
    #[inline]
    pub fn at(&self, time: f32) -> T {
        if !self.moves() {
            return self.rest;
        }
        let (&from, &to, share) = self.between(time);
        from + (to - from) * share
    }
}
