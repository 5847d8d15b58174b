//! What is asked of the legs: feet that stay where they were set down, and room.

use glam::Vec3A;

use super::group::Group;
use super::limb::{Angles, Axes, Limb, Moved, groups};
use super::pair::Task;
use super::rows::{Rows, press_apart};
use super::shell::TRUNK;
use super::system::System;
use super::{Stage, TRUSTED};
use crate::contact::give;
use crate::motion::ticks::TICK;
use crate::rig::lanes::LANES;
use crate::rig::smoothstep;

/// The weight of a radian of the hip, the knee and the ankle.
const STIFFNESS: [f32; 3] = [40.0, 30.0, 20.0];
/// The most radians of the hip and the ankle.
const LIMITS: [f32; 3] = [0.0, 0.7, 0.6];
/// The weight of a metre too deep in the other leg, the belly and the floor.
const FLESH: [f32; 3] = [6e4, 1e4, 3e5];
/// Metres over the floor within which a foot stands on it, and beyond which it does not.
const STANDING: [f32; 2] = [0.02, 0.07];
/// Of a foot that stands: the weight of a metre up, of a metre of slide in a tick, and of a radian.
const STANDS: (f32, f32, f32) = (3e4, 1.8e5, 100.0);
/// How much a leg would rather give way to its own side than take the nearest way out of the other.
const LEANING: f32 = 0.3;

/// The weight of a metre by which any ankle is moved over the floor. Knees part first, as `live` cannot step back.
const STRAYING: f32 = 2e3;
/// The cosines between a thigh and the trunk's way up from which it may meet the belly, and surely may.
const RAISED: [f32; 2] = [-0.8, -0.5];
/// Seconds for which a thigh is raised before it minds the belly. A runner's is down again by then.
const SETTLING: f32 = 0.5;
const THIGH: usize = 2;

/// What the legs leave for the next tick.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Footing {
    /// How far each ankle was moved.
    pub offsets: [Vec3A; 2],
    raised: [f32; 2],
}

pub(super) struct Legs<'a> {
    stage: &'a Stage<'a>,
    limbs: [Limb<'a>; 2],
    /// By leg: from 0 to 1, how surely it stands; how far its ankle is to be from where the frame has it; and the weight of a metre of slide.
    stands: [(f32, Vec3A, f32); 2],
    /// From 0 to 1: how far each thigh minds the belly.
    raised: [f32; 2],
    free: [f32; 2],
    trusted: f32,
}

impl<'a> Legs<'a> {
    /// The last tick has left the `footing`, unless this is a fresh start.
    pub fn new(
        stage: &'a Stage<'a>,
        free: [f32; 2],
        tailored: f32,
        footing: &mut Footing,
        is_fresh: bool,
    ) -> Self {
        let (limb, ground) = (
            |side: usize| Limb::new(&stage.shell.legs[side], &stage.rig.legs[side], None, stage),
            stage.ground,
        );
        let limbs = [limb(0), limb(1)];
        let trusted = TRUSTED * tailored;
        let stands = [0, 1].map(|side| {
            let sole = limbs[side].bottom(LANES);
            let height = sole - ground.floor - ground.lift;
            let share = smoothstep(STANDING[1], STANDING[0], height) * ground.firmness;
            let rise = (ground.level - trusted - sole).max(-ground.lift);
            let (offset, sliding) =
                if is_fresh { (Vec3A::ZERO, 0.0) } else { (footing.offsets[side], STANDS.1) };
            (share, offset.with_y(rise), sliding * share.powi(4))
        });
        for (raised, Limb { axes: Axes { chain, trunk, .. }, .. }) in footing.raised.iter_mut().zip(&limbs) {
            let now = smoothstep(
                RAISED[0],
                RAISED[1],
                (chain.middle - chain.root).normalize_or_zero().dot(trunk.y_axis),
            );
            *raised = if is_fresh { now } else { now.min(*raised + TICK / SETTLING) };
        }
        Self { stage, limbs, raised: footing.raised.map(|it| it.powi(4)), stands, free, trusted }
    }

    /// Whether legs that are left as the frame has them need nothing.
    pub fn is_clear(&self) -> bool {
        let [left, right] = [groups(&self.limbs[0].balls), groups(&self.limbs[1].balls)];
        let [own, other] = [self.limbs[0].filling, self.limbs[1].filling];
        let is_apart = |(number, met): (usize, usize)| {
            !left[number].may_meet(&right[met], own.widest[number] + other.widest[met]) || {
                let gaps = left[number].nearest(&right[met], &other.radii[met * LANES..]).1;
                gaps.iter()
                    .zip(&own.radii[number * LANES..])
                    .all(|(gap, radius)| gap - radius + self.give() >= 0.0)
            }
        };
        let is_over = |side: usize, groups: &[Group; 3]| {
            let radii = self.limbs[side].filling.radii.chunks(LANES);
            groups.iter().zip(radii).all(|(group, radii)| group.bottom(radii, 1.0) >= self.level())
        };
        self.stage.ground.lift == 0.0
            && (0..2).all(|side| self.raised[side] == 0.0)
            && is_over(0, &left)
            && is_over(1, &right)
            && (0..9).map(|pair| (pair / 3, pair % 3)).all(is_apart)
    }

    fn level(&self) -> f32 {
        self.stage.ground.level - self.trusted
    }

    fn give(&self) -> f32 {
        give::LEG + self.trusted
    }
}

impl Task for Legs<'_> {
    fn limbs(&self) -> &[Limb<'_>; 2] {
        &self.limbs
    }

    fn posture(&self) -> (Angles, [f32; 3]) {
        let [hip, knee, ankle] = STIFFNESS;
        (Angles::new(1.0, hip, knee, ankle), LIMITS)
    }

    fn add_goals(&self, moved: &[Moved; 2], system: &mut System) {
        for (side, &(share, offset, sliding)) in self.stands.iter().enumerate() {
            let (mut rows, ankle) = (Rows { system, moved, side }, self.limbs[side].axes.chain.end);
            let kept = Vec3A::splat(sliding / (sliding + STRAYING)).with_y(1.0);
            rows.place(ankle, ankle + offset * kept, [STANDS.0 * share * share, sliding + STRAYING]);
            rows.turn(Vec3A::ZERO, STANDS.2 * share);
        }
    }

    fn add_flesh(&self, moved: &[Moved; 2], system: &mut System) {
        let groups = [moved[0].groups(&self.limbs[0]), moved[1].groups(&self.limbs[1])];
        for side in (0..2).filter(|&side| self.free[side] < 1.0) {
            let (mut rows, filling) = (Rows { system, moved, side }, self.limbs[side].filling);
            for (number, group) in groups[side].iter().enumerate() {
                rows.keep_over(filling, number, group, self.level(), FLESH[2]);
            }
            let (thigh, raised) = (&groups[side][THIGH], self.raised[side]);
            if let Some(trunk) = self.stage.shell.pieces[TRUNK].as_ref().filter(|_| raised > 0.0)
                && let inward = trunk.inward(self.stage.palette, thigh.middle)
                && let Some(gaps) = trunk.map.gaps(&inward, &thigh.centres, filling.widest[THIGH])
            {
                rows.press(filling, THIGH, thigh, &gaps, self.trusted, None, |_| FLESH[1] * raised);
            }
        }
        let lean = (self.limbs[0].axes.chain.root - self.limbs[1].axes.chain.root).normalize_or_zero();
        press_apart(system, moved, &self.limbs, &groups, 0..3, (FLESH[0], self.give(), LEANING), lean);
    }
}
