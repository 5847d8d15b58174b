//! The probes of one hand's fingers: a few balls in each bone.

use glam::{Affine3A, Vec3A};

use super::{ArmProbes, Probe};
use crate::rig::{Arm, Skeleton};

/// Metres: a ball that sticks out of a bone's others by less is left out.
const SLIGHT: f32 = 0.006;

/// By digit and knuckle.
pub(in crate::contact) struct DigitProbes([Vec<Vec<Probe>>; 5]);

impl DigitProbes {
    pub fn new(skeleton: &Skeleton, arm: &Arm, probes: &ArmProbes) -> Self {
        let mut points = probes.segments[2].points.clone();
        points.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        Self(arm.digits.each_ref().map(|digit| {
            let mut bones: Vec<Vec<Probe>> = vec![Vec::new(); digit.len()];
            for probe in &points {
                let bone = digit.iter().rposition(|it| skeleton.is_under(probe.influence.owner(), it.joint));
                let sticks_out =
                    |kept: &Probe| kept.centre.distance(probe.centre) + probe.radius - kept.radius > SLIGHT;
                if let Some(bone) = bone.filter(|&bone| bones[bone].iter().all(sticks_out)) {
                    bones[bone].push(*probe);
                }
            }
            // A last joint that carries no skin only marks the tip.
            bones.truncate(bones.iter().rposition(|balls| !balls.is_empty()).map_or(0, |last| last + 1));
            bones
        }))
    }

    /// For each bone of a digit, its balls' centres and radii in the pose of `palette`, gloves included.
    pub fn bones(
        &self,
        digit: usize,
        palette: &[Affine3A],
    ) -> impl DoubleEndedIterator<Item = impl Iterator<Item = (Vec3A, f32)>> {
        let posed = move |ball: &Probe| {
            (ball.influence.blend(palette).transform_point3a(ball.centre), ball.radius + ball.cover)
        };
        self.0[digit].iter().map(move |balls| balls.iter().map(posed))
    }
}
