//! Both arms or both legs, solved together from where they were at the last tick.

use glam::Vec3A;

use super::follower::Follower;
use super::limb::{Angles, Limb, Moved};
use super::system::System;
use crate::motion::ticks::TICK;
use crate::rig::Segment;

/// The most steps in a tick, and from a fresh start.
const STEPS: (usize, usize) = (4, 8);
/// Radians: no step is longer than the first, and one of about the second is the tick's last. The next fades out toward
/// that, as a sudden end would turn a micron in the pose into millimetres.
const STEP: (f32, f32) = (0.35, 0.025);
/// The steps of a fresh start in which hands go to their places, through whatever lies between.
const UNHINDERED: usize = 2;
/// The weight of a radian of step, and how it grows with the square of a fresh start's later steps, so that those come to rest.
const DAMPING: (f32, f32) = (4.0, 10.0);
/// The weight of a radian of change since the last tick.
const VISCOSITY: f32 = 420.0;
/// Above this cost for so many seconds a limb may be caught behind another, so a fresh start is tried. It is taken if it costs
/// no more than this share.
const CAUGHT: (f32, f32, f32) = (40.0, 0.2, 0.6);
/// And if it puts a wrist or an ankle so many metres away.
const ELSEWHERE: f32 = 0.1;
/// The weight of a radian beyond a limit.
const LIMIT: f32 = 5e3;
/// Radians: no elbow or knee is straightened past the first or folded past the second, unless the pose does it.
const BEND: [f32; 2] = [0.08, 2.55];
/// Metres from a wrist or an ankle to what is seen to move as it turns.
const END: f32 = 0.08;

/// What is asked of two limbs at one tick.
pub(super) trait Task {
    fn limbs(&self) -> &[Limb<'_>; 2];

    /// The weight of a radian of each angle, and the most radians of the collarbone, the upper joint and the end.
    fn posture(&self) -> (Angles, [f32; 3]);

    fn add_goals(&self, moved: &[Moved; 2], system: &mut System);

    fn add_flesh(&self, moved: &[Moved; 2], system: &mut System);
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pair {
    pub angles: [Angles; 2],
    pub followers: [Follower; 2],
    /// Seconds for which it has cost much.
    strained: f32,
}

impl Pair {
    /// Whether it shows nothing.
    pub fn is_at_rest(&self) -> bool {
        self.followers.iter().all(|it| it.shown == Angles::ZERO)
    }

    pub fn is_finite(&self) -> bool {
        (self.angles[0] + self.angles[1] + self.followers[0].shown + self.followers[1].shown).is_finite()
    }

    /// Takes a tick. A `share` of the answer is to be shown.
    pub fn advance(&mut self, task: &impl Task, system: &mut System, is_fresh: bool, share: f32) {
        if is_fresh {
            let (angles, ..) = solve(task, system, None);
            *self = Self { angles, followers: angles.map(|it| Follower::at(it * share)), strained: 0.0 };
            return;
        }
        let (mut angles, mut moved, cost) = solve(task, system, Some(self.angles));
        self.strained = if cost > CAUGHT.0 { self.strained + TICK } else { 0.0 };
        if self.strained > CAUGHT.1 {
            self.strained = 0.0;
            let fresh = solve(task, system, None);
            let is_elsewhere = (0..2).any(|side| {
                let wrist =
                    |moved: &[Moved; 2]| moved[side].point(Segment::Lower, task.limbs()[side].axes.chain.end);
                wrist(&fresh.1).distance(wrist(&moved)) > ELSEWHERE
            });
            if is_elsewhere && fresh.2 < CAUGHT.2 * cost {
                (angles, moved, _) = fresh;
            }
        }
        self.angles = angles;
        for (((follower, answer), moved), limb) in
            self.followers.iter_mut().zip(angles).zip(&moved).zip(task.limbs())
        {
            let rates = |segment, point| {
                let point = moved.point(segment, point);
                [
                    moved.rates(segment, point, Vec3A::X),
                    moved.rates(segment, point, Vec3A::Y),
                    moved.rates(segment, point, Vec3A::Z),
                ]
            };
            let watched =
                [rates(Segment::Upper, limb.axes.chain.middle), rates(Segment::Lower, limb.axes.chain.end)];
            follower.follow(answer * share, |change| {
                let squared = |[x, y, z]: &[Angles; 3]| {
                    x.dot(change).powi(2) + y.dot(change).powi(2) + z.dot(change).powi(2)
                };
                squared(&watched[0])
                    .max(squared(&watched[1]))
                    .max(END * END * change.0[1].truncate().length_squared())
                    .sqrt()
            });
        }
    }
}

/// The angles, the limbs before the last step, and what they cost there. `before` are the last tick's.
fn solve(
    task: &impl Task,
    system: &mut System,
    before: Option<[Angles; 2]>,
) -> ([Angles; 2], [Moved; 2], f32) {
    let (limbs, (stiffness, limits)) = (task.limbs(), task.posture());
    let (start, viscosity) = before.map_or(Default::default(), |it| (it, VISCOSITY));
    let (mut angles, mut steps, mut share) = (start, 0_usize, 1.0);
    loop {
        let moved = [limbs[0].axes.moved(angles[0]), limbs[1].axes.moved(angles[1])];
        let has_flesh = before.is_some() || steps >= UNHINDERED;
        system.clear();
        task.add_goals(&moved, system);
        if has_flesh {
            task.add_flesh(&moved, system);
        }
        let cost = system.cost() + angles.iter().map(|it| it.dot(it.times(stiffness))).sum::<f32>();
        if has_flesh && cost < 1e-6 {
            return ([Angles::ZERO; 2], moved, 0.0);
        }
        let late = if before.is_some() { 0.0 } else { steps.saturating_sub(UNHINDERED) as f32 };
        for side in 0..2 {
            let weight = viscosity + DAMPING.0 + DAMPING.1 * late * late;
            let slopes = angles[side].times(stiffness) + (angles[side] - start[side]) * viscosity;
            system.set_own(side, stiffness + Angles::new(weight, weight, weight, weight), slopes);
            add_limits(system, side, &limbs[side], angles[side], limits);
        }
        let step = system.solve();
        let largest = step[0].largest().max(step[1].largest());
        for (angles, step) in angles.iter_mut().zip(step) {
            *angles = *angles + step * ((STEP.0 / step.largest()).min(1.0) * share);
        }
        steps += 1;
        if has_flesh {
            share *= (2.0 * (largest / STEP.1 - 0.75)).clamp(0.0, 1.0);
        }
        if share == 0.0 || steps == if before.is_some() { STEPS.0 } else { STEPS.1 } {
            return (angles, moved, cost);
        }
    }
}

fn add_limits(system: &mut System, side: usize, limb: &Limb, angles: Angles, [collar, upper, end]: [f32; 3]) {
    /// Radians within which a limit is kept in mind.
    const NEAR: f32 = 0.25;
    let mut bound = |rates: Angles, room: f32| {
        if room < NEAR {
            system.add(side, (rates, None), room, LIMIT, true);
        }
    };
    for (lanes, most) in [
        (Angles::new(1.0, 0.0, 0.0, 0.0), collar),
        (Angles::new(0.0, 1.0, 0.0, 0.0), upper),
        (Angles::new(0.0, 0.0, 0.0, 1.0), end),
    ] {
        let own = angles.times(lanes);
        let size = own.dot(own).sqrt();
        if size > 0.0 {
            bound(own * -size.recip(), most - size);
        }
    }
    let (bend, now, bent) = (Angles::new(0.0, 0.0, 1.0, 0.0), angles.0[1].w, limb.axes.chain.bend());
    bound(bend, now - (BEND[0] - bent).min(0.0));
    bound(bend * -1.0, (BEND[1] - bent).max(0.0) - now);
}
