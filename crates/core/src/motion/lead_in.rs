//! A reference pose that an exporter put before the motion.

use super::retarget::Stand;
use crate::rig::{Role, Skeleton, Transform};

/// The longest that a lead-in lasts, in seconds: a frame or two, or what a filter smeared it into.
const LONGEST: f32 = 0.1;
/// Steps after it, to tell how fast the motion itself is.
const USUAL_STEPS: usize = 8;

/// How many of the keys at `times` lead in, from a first that could be a rest pose. `pose` gives each key's.
///
/// In a capture any first frame is one if it leaves as fast as no actor could. An animator may mean that.
pub(crate) fn lead_in(
    skeleton: &Skeleton,
    times: &[f32],
    pose: impl Fn(usize) -> Vec<Transform>,
    is_captured: bool,
) -> Option<usize> {
    // No actor's limb starts this fast, in radians a second, nor this many times faster than it goes on.
    const JUMP_SPEED: f32 = 12.0;
    const JUMP_RATIO: f32 = 6.0;
    // Nor does anyone leave a reference pose so.
    const REFERENCE_SPEED: f32 = 6.0;
    const REFERENCE_RATIO: f32 = 2.0;
    const LEAST_JUMP: f32 = 0.35;
    const SMEAR_RATIO: f32 = 3.0;
    // A filter trails off to this share of the jump. Keys that were sampled across it have about equal steps.
    const SMEAR_SHARES: (f32, f32) = (0.01, 0.8);
    let within = times.iter().skip(1).take_while(|&time| time - times[0] <= LONGEST).count().max(1);
    let poses: Vec<Vec<Transform>> = (0..times.len().min(4 * within + USUAL_STEPS)).map(pose).collect();
    let is_finger = |joint| matches!(skeleton.roles().of(joint), Some(Role::Finger(..)));
    let counted: Vec<usize> =
        skeleton.ids().filter(|&joint| !is_finger(joint)).map(|joint| joint.index()).collect();
    let turns = |pair: &[Vec<Transform>]| {
        let turns =
            counted.iter().map(|&joint| pair[0][joint].rotation.angle_between(pair[1][joint].rotation));
        turns.fold((0.0, 0.0), |(largest, sum), turn| (turn.max(largest), sum + turn))
    };
    let (largest, sums): (Vec<f32>, Vec<f32>) = poses.windows(2).map(turns).unzip();
    let usual = |steps: &[f32]| {
        let mut later = steps.get(1..)?.to_vec();
        later.sort_by(f32::total_cmp);
        later.get(later.len() / 2).copied()
    };
    let (jump, seconds) = (*largest.first()?, times[1] - times[0]);
    let stand = Stand::of(skeleton, &poses[0]);
    let (steps, ratio) = if (is_captured || stand.is_some())
        && jump > (JUMP_SPEED * seconds).max(JUMP_RATIO * usual(&largest)?)
    {
        (&largest, SMEAR_RATIO)
    } else if seconds <= LONGEST
        && jump > REFERENCE_SPEED * seconds
        && sums[0] > REFERENCE_RATIO * usual(&sums)?
        && stand == Some(Stand::ArmsOut)
    {
        (&sums, REFERENCE_RATIO)
    } else {
        return None;
    };
    let smeared =
        (ratio * usual(steps)?).max(steps[0] * if is_captured { SMEAR_SHARES.0 } else { SMEAR_SHARES.1 });
    let last = steps.iter().take(within).rposition(|&step| step > smeared)?;
    (jump > LEAST_JUMP).then_some(last + 1)
}

/// What a user is told of `count` frames that were left out.
pub(crate) fn lead_in_warning(count: usize) -> String {
    match count {
        1 => "the first frame is a reference pose, and is left out".to_owned(),
        _ => format!("the first {count} frames lead in from a reference pose, and are left out"),
    }
}
