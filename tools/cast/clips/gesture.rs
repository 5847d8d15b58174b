//! One hand's keys over time, and the overlap that comes of its parts arriving one after another.

use akimbo_core::rig::Side;
use glam::Vec3;

use super::arm::{Arm, mix};
use super::channel::{Spring, Timing};
use super::grip::Grip;
use super::pose::Pose;
use super::reach::{HandPose, hang};
use super::rotation::Rotation;
use crate::skeleton::Skeleton;

pub const AT_SIDE: HandPose = at_side(-3, 10, 19);
/// The hand trails the forearm by this share of what the forearm swings in this many seconds.
const DRAG: (f32, f32) = (0.55, 0.07);
/// Seconds by which each finger follows the arm.
const FINGER_LAGS: [f32; 5] = [0.03, 0.02, 0.035, 0.05, 0.065];

/// An arm that hangs beside the thigh.
pub const fn at_side(forward: i32, out: i32, bend: i32) -> HandPose {
    hang(forward, out, bend).palm([-10, 0, -3]).flex(4, -3).slot("thigh.upper.side.same")
}

#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub time: f32,
    /// An index into the gesture's reaches.
    pub reach: usize,
    /// Whether the hand passes through without stopping.
    pub passes: bool,
}

/// Keys are given in order of time. A loop returns to its first key by itself.
pub struct Gesture {
    pub keys: Vec<Key>,
    pub reaches: Vec<HandPose>,
    timing: Timing,
    spring: Spring,
    drag: f32,
}

impl Gesture {
    pub fn new(timing: Timing) -> Self {
        let keys = vec![Key { time: 0.0, reach: 0, passes: false }];
        Self { keys, reaches: vec![AT_SIDE], timing, spring: Spring::new(3.6, 0.62, 0.0), drag: DRAG.0 }
    }

    /// Arrives and stops. A key at 0 replaces the arm at the side.
    pub fn at(&mut self, time: f32, reach: HandPose) -> &mut Self {
        self.key(time, reach, false)
    }

    /// Passes through.
    pub fn via(&mut self, time: f32, reach: HandPose) -> &mut Self {
        self.key(time, reach, true)
    }

    /// Stays as it is until this time.
    pub fn until(&mut self, time: f32) -> &mut Self {
        self.keys.push(Key { time, passes: false, ..self.keys[self.keys.len() - 1] });
        self
    }

    /// Goes to and fro, in `count` strokes of `each` seconds.
    pub fn strokes(&mut self, ends: [HandPose; 2], from: f32, each: f32, count: usize) -> &mut Self {
        (0..count).fold(self, |hand, stroke| hand.at(from + each * stroke as f32, ends[stroke % 2]))
    }

    /// Drops to the side, swings a little past it, and is still at this time.
    pub fn drop(&mut self, time: f32) -> &mut Self {
        self.at(time - 0.27, at_side(-7, 11, 15)).at(time, AT_SIDE)
    }

    /// Takes off the spring and most of the drag, for a hand that must hit its keys.
    pub fn exact(&mut self) -> &mut Self {
        (self.spring, self.drag) = (Spring::rigid(), 0.15);
        self
    }

    /// Every key is solved on the trunk as it is now, so a held hand stays exactly where it was put.
    pub fn arm(&self, time: f32, pose: &Pose, side: Side, shrug: Vec3) -> Arm {
        let blend = |time: f32| {
            let solve =
                |(reach, share): (&HandPose, f32)| (reach.solve(pose, side, shrug).to_parameters(), share);
            Arm::from_parameters(mix(self.shares(time).map(solve)))
        };
        let (mut arm, earlier) = (blend(time), blend(time - DRAG.1));
        let along = Skeleton::neutral().hand.along;
        let trail = Rotation::arc(arm.forearm() * along, earlier.forearm() * along).scaled(self.drag);
        arm.turn_hand(trail * arm.hand());
        arm
    }

    pub fn grip(&self, time: f32) -> Grip {
        Grip(std::array::from_fn(|finger| {
            mix(self.shares(time - FINGER_LAGS[finger]).map(|(reach, share)| (reach.grip.0[finger], share)))
        }))
    }

    fn key(&mut self, time: f32, reach: HandPose, passes: bool) -> &mut Self {
        if time == 0.0 {
            (self.keys, self.reaches) = (Vec::new(), Vec::new());
        }
        assert!(self.keys.last().is_none_or(|last| last.time < time), "the key at {time} s is out of order");
        assert!(time < self.timing.length, "the key at {time} s is past the end");
        self.keys.push(Key { time, reach: self.reaches.len(), passes });
        self.reaches.push(reach);
        self
    }

    /// Counts on past both ends: round again in a loop, and otherwise holding still.
    pub fn nth(&self, index: isize) -> Key {
        let count = self.keys.len() as isize;
        let (lap, key) = (index.div_euclid(count), self.keys[index.rem_euclid(count) as usize]);
        match lap {
            _ if self.timing.looped => Key { time: key.time + lap as f32 * self.timing.length, ..key },
            0 => key,
            ..0 => Key { time: -1.0, ..self.keys[0] },
            _ => Key { time: self.timing.length + 1.0, passes: false, ..self.keys[self.keys.len() - 1] },
        }
    }

    /// How much each reach counts: a Hermite spline through the keys, run through the spring.
    fn shares(&self, time: f32) -> impl Iterator<Item = (&HandPose, f32)> {
        let mut shares = vec![0.0; self.reaches.len()];
        for &(delay, weight) in &self.spring.0 {
            let time = self.timing.within(time - delay);
            let next = self.keys.partition_point(|key| key.time <= time) as isize;
            let [before, from, to, after] = [-2, -1, 0, 1].map(|step| self.nth(next + step));
            let span = to.time - from.time;
            let t = (time - from.time) / span;
            let arrived = t * t * (3.0 - 2.0 * t);
            shares[from.reach] += weight * (1.0 - arrived);
            shares[to.reach] += weight * arrived;
            for (key, back, ahead, slope) in [(from, before, to, 1.0 - t), (to, from, after, -t)] {
                if key.passes {
                    let pull = weight * t * (1.0 - t) * slope * span / (ahead.time - back.time);
                    shares[ahead.reach] += pull;
                    shares[back.reach] -= pull;
                }
            }
        }
        self.reaches.iter().zip(shares).filter(|&(_, share)| share != 0.0)
    }
}
