//! The floor at one tick, and how far the hips rise to keep the body over it.

use glam::Affine3A;

use super::follower::Follower;
use super::intent::Intent;
use super::limb::Angles;
use super::shell::Shell;
use super::{MARGIN, TRUSTED};
use crate::contact::give;
use crate::rig::{Humanoid, smoothstep};

/// Metres by which a joint of the neutral body is under the floor, from which the pose may have none, and surely has none.
const SWIMMING: [f32; 2] = [0.1, 0.25];
/// Metres under the lowest joint to which the floor then sinks, and to which it does when there is none.
const SUNKEN: (f32, f32) = (0.3, 1e3);

/// Metres over the floor within which the trunk, the head or a leg lies on it, and beyond which not; and the most that it is lowered by.
const RESTING: [f32; 2] = [0.015, 0.04];
const MOST_LOWERED: f32 = 0.15;

/// The limbs are solved before the hips have risen, so the floor has sunk by as much.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// Metres by which the hips rise; negative if they come down.
    pub lift: f32,
    /// The heights of the floor, of the lowest that a ball or a point may be, and of the neutral body's floor.
    pub floor: f32,
    pub level: f32,
    pub neutral_floor: f32,
    /// From 0 to 1: how far there is a floor at all.
    pub firmness: f32,
}

impl Ground {
    /// Before the hips rise. `keyed` is the pose on the `neutral` body.
    pub fn new(height: Option<f32>, rig: &Humanoid, [neutral, own]: [&Shell; 2], keyed: &[Affine3A]) -> Self {
        let [floor, neutral_floor] = [own, neutral].map(|shell| shell.floor + height.unwrap_or(0.0));
        let ends = rig.limbs().map(|limb| keyed[limb.end.index()].translation.y);
        let deepest = neutral_floor - ends.into_iter().fold(keyed[rig.hips.index()].translation.y, f32::min);
        let firmness = height.map_or(0.0, |_| smoothstep(SWIMMING[1], SWIMMING[0], deepest / neutral.scale));
        let sunken = (1.0 - firmness) * height.map_or(SUNKEN.1, |_| deepest.max(0.0) + SUNKEN.0);
        Self { lift: 0.0, floor, level: floor + MARGIN - give::FLOOR - sunken, neutral_floor, firmness }
    }

    /// With the hips as high as the body needs. The shells are the neutral one and its own, each with its skinning matrices.
    pub fn lifted(
        self,
        shells: [(&Shell, &[Affine3A]); 2],
        intent: &Intent,
        follower: &mut Follower,
        is_fresh: bool,
    ) -> Self {
        let lowest = |shell: usize, most: f32| shells[shell].0.underside.lowest(shells[shell].1, most);
        let (level, height) = (
            self.level - TRUSTED * intent.tailored_share(),
            lowest(0, self.neutral_floor + RESTING[1]) - self.neutral_floor,
        );
        // What lies on the floor on the neutral body comes down to it on a thinner one.
        let resting =
            smoothstep(RESTING[1], RESTING[0], height) * self.firmness * (1.0 - intent.tailored_share());
        let own = lowest(1, if resting > 0.0 { f32::MAX } else { level });
        let hover = if resting > 0.0 {
            (own - self.floor - height.max(0.0)).clamp(0.0, MOST_LOWERED) * resting
        } else {
            0.0
        };
        let wanted = ((level - own).max(0.0) - hover) * (1.0 - intent.free_root) * intent.untried;
        // A follower takes angles, of which this is the first.
        let wanted = Angles::new(wanted, 0.0, 0.0, 0.0);
        match is_fresh {
            true => *follower = Follower::at(wanted),
            false => follower.follow(wanted, Angles::largest),
        }
        let lift = follower.shown.0[0].w;
        Self { lift, floor: self.floor - lift, level: self.level - lift, ..self }
    }
}
