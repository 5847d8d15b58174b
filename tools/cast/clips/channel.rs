//! An animated control: a sum of simple moves, smoothed by a spring so that it lags and settles.

use akimbo_core::rig::smoothstep;
use glam::{IVec3, Vec3};

use crate::math::sin;

/// The length of a clip in seconds, and whether its end runs into its start.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub length: f32,
    pub looped: bool,
}

impl Timing {
    pub fn within(self, time: f32) -> f32 {
        if self.looped { time.rem_euclid(self.length) } else { time.clamp(0.0, self.length) }
    }
}

/// A damped spring's answer to a kick, as pairs of a delay in seconds and a share.
#[derive(Debug, Clone)]
pub struct Spring(pub Vec<(f32, f32)>);

impl Spring {
    pub fn rigid() -> Self {
        Self(vec![(0.0, 1.0)])
    }

    /// The less `damping`, below 1, the more it overshoots. Its mean delay is `lag`.
    pub fn new(hertz: f32, damping: f32, lag: f32) -> Self {
        const STEP: f32 = 1.0 / 60.0;
        let decay = damping * hertz * std::f32::consts::TAU;
        let ring = 360.0 * hertz * (1.0 - damping * damping).sqrt();
        let delays = (1..(6.0 / decay / STEP) as usize).map(|step| step as f32 * STEP);
        let taps: Vec<_> =
            delays.map(|delay| (delay, libm::expf(-decay * delay) * sin(ring * delay))).collect();
        let total: f32 = taps.iter().map(|tap| tap.1).sum();
        let mean = taps.iter().map(|tap| tap.0 * tap.1).sum::<f32>() / total;
        Self(taps.iter().map(|&(delay, share)| (delay - mean + lag, share / total)).collect())
    }
}

/// Whole millimetres, degrees or percent: one number or three.
pub trait Amount: Copy {
    fn vector(self) -> Vec3;
}

impl Amount for i32 {
    fn vector(self) -> Vec3 {
        Vec3::X * self as f32
    }
}

impl Amount for [i32; 3] {
    fn vector(self) -> Vec3 {
        IVec3::from(self).as_vec3()
    }
}

impl Amount for Vec3 {
    fn vector(self) -> Vec3 {
        self
    }
}

/// Moves add up. A control of one number keeps it in X.
pub struct Channel {
    timing: Timing,
    spring: Spring,
    moves: Vec<Box<dyn Fn(f32) -> Vec3>>,
}

impl Channel {
    pub fn new(timing: Timing, spring: Spring) -> Self {
        Self { timing, spring, moves: Vec::new() }
    }

    /// Takes the spring off, for moves whose timing is exact.
    pub fn exact(&mut self) -> &mut Self {
        self.spring = Spring::rigid();
        self
    }

    /// Adds `amount` times any function of time.
    pub fn shaped(&mut self, amount: impl Amount, shape: impl Fn(f32) -> f32 + 'static) -> &mut Self {
        let amount = amount.vector();
        self.moves.push(Box::new(move |time| amount * shape(time)));
        self
    }

    pub fn always(&mut self, amount: impl Amount) -> &mut Self {
        self.shaped(amount, |_| 1.0)
    }

    /// Eases in, and stays.
    pub fn shift(&mut self, [from, to]: [f32; 2], amount: impl Amount) -> &mut Self {
        self.shaped(amount, move |time| smoothstep(from, to, time))
    }

    /// Eases in between the first two times, and out between the last two.
    pub fn swell(&mut self, [start, full, fading, end]: [f32; 4], amount: impl Amount) -> &mut Self {
        self.shaped(amount, move |time| smoothstep(start, full, time) - smoothstep(fading, end, time))
    }

    /// There and straight back.
    pub fn beat(&mut self, [start, peak, end]: [f32; 3], amount: impl Amount) -> &mut Self {
        self.swell([start, peak, peak, end], amount)
    }

    /// Swings to both sides between two times, growing and dying away.
    pub fn shake(&mut self, [from, to]: [f32; 2], hertz: f32, amount: impl Amount) -> &mut Self {
        let edge = (to - from) / 4.0;
        let envelope =
            move |time| smoothstep(from, from + edge / 2.0, time) * smoothstep(to, to - edge, time);
        self.shaped(amount, move |time| envelope(time) * sin(360.0 * hertz * (time - from)))
    }

    /// Swings to both sides `count` times in the clip, peaking `phase` of a swing after the start.
    pub fn cycle(&mut self, count: u32, phase: f32, amount: impl Amount) -> &mut Self {
        let hertz = count as f32 / self.timing.length;
        self.shaped(amount, move |time| sin(360.0 * (hertz * time - phase + 0.25)))
    }

    pub fn at(&self, time: f32) -> Vec3 {
        let sum = |time: f32| self.moves.iter().map(|shape| shape(time)).sum::<Vec3>();
        self.spring.0.iter().map(|&(delay, share)| sum(self.timing.within(time - delay)) * share).sum()
    }
}
