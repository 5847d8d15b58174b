//! Plays a clip on another skeleton.
//!
//! Between humanoids, each part of the body is posed in model space from the source's (`trunk`, `arm`,
//! `leg`), the whole is set on the floor (`ground`), and the result is keyed in joint space (`keys`).

mod arm;
mod by_name;
mod figure;
mod fingers;
mod ground;
mod keys;
mod knee;
mod leg;
mod limb;
mod math;
mod performance;
mod plant;
#[cfg(test)]
mod tests;
mod trunk;
mod upright;

use std::sync::Arc;

use self::arm::Arm;
use self::by_name::Namesakes;
use self::figure::{Figure, Turns};
use self::ground::{Ground, RestFloor};
pub(crate) use self::keys::continuous;
use self::leg::Leg;
use self::performance::Performance;
use self::trunk::Trunk;
pub(crate) use self::upright::Upright;
use super::{Clip, JointCurves};
use crate::rig::{Side, Skeleton};
use crate::{Error, Result};

/// The clip on `onto`, whose rest pose stands in model space. The source may have any unit and up axis.
///
/// A clip on its own rig keeps its curves untouched; any other gets linear keys at its own rate.
/// Unless both skeletons are humanoids, joints are paired by name and a warning names the missing roles.
///
/// # Errors
/// If the skeletons share neither roles nor names.
pub(crate) fn retarget(clip: &Clip, onto: &Arc<Skeleton>) -> Result<Clip> {
    let namesakes = Namesakes::new(clip, onto);
    let mut warnings = clip.warnings.clone();
    let joints = if namesakes.are_one_rig() {
        namesakes.untouched_curves()
    } else if let Some(joints) = between_humanoids(clip, onto) {
        joints
    } else if namesakes.are_enough() {
        warnings.push(format!("joints are matched by name only, because {}", what_is_missing(clip, onto)));
        namesakes.relative_curves()
    } else {
        return Err(Error::new(
            format!(
                "`{}` does not fit the character: few joint names match, and {}",
                clip.name,
                what_is_missing(clip, onto)
            ),
            "use a clip made for this rig, or give both rigs the usual humanoid joint names",
        ));
    };
    Ok(Clip {
        skeleton: Arc::clone(onto),
        joints,
        morphs: clip.morphs.clone(),
        warnings,
        ..clip.without_curves()
    })
}

/// `None` unless both skeletons are humanoids.
fn between_humanoids(clip: &Clip, onto: &Skeleton) -> Option<Vec<JointCurves>> {
    let target = Figure::new(onto, Upright::IDENTITY).filter(|target| target.leg_length().is_normal())?;
    let times = clip.frame_times();
    let performance = Performance::new(clip, &times)?;
    let rest_floor = RestFloor::of(&performance.figure);
    let trunk = Trunk::new(&performance.figure, &target);
    let arms = Side::BOTH.map(|side| Arm::new(&performance, &target, side));
    let legs = Side::BOTH.map(|side| Leg::new(&performance, rest_floor.height, &target, side));
    let pose = |source| {
        let mut turns = Turns::none(&target);
        trunk.pose(source, &mut turns);
        arms.iter().for_each(|arm| arm.pose(source, &mut turns));
        legs.iter().for_each(|leg| leg.pose(source, &mut turns));
        turns
    };
    let mut frames: Vec<Turns> = performance.poses.iter().map(pose).collect();
    let travel =
        Ground { performance: &performance, rest_floor, target: &target, legs: &legs }.settle(&mut frames);
    Some(keys::curves(onto, &times, &frames, target.hips, &travel))
}

fn what_is_missing(clip: &Clip, onto: &Skeleton) -> String {
    let lacks = |(owner, skeleton): (&str, &Skeleton)| {
        let names: Vec<String> = skeleton.roles().missing().into_iter().map(|role| role.name()).collect();
        (!names.is_empty()).then(|| format!("the {owner} has no joint for {}", names.join(", ")))
    };
    let faults: Vec<String> =
        [("clip", &*clip.skeleton), ("character", onto)].into_iter().filter_map(lacks).collect();
    if faults.is_empty() { "a rest pose has no height or width".to_owned() } else { faults.join(", and ") }
}
