//! Plays a clip on another skeleton.
//!
//! Between humanoids, each part of the body is posed in model space from the source's (`trunk`, `collar`,
//! `arm`, `leg`), hands that meet are kept together (`reach`), the whole is set on the floor (`ground`), roll
//! is spread along the limbs (`twists`), and the result is keyed in joint space (`keys`).

mod arm;
mod biped;
mod by_name;
mod collar;
mod fingers;
mod ground;
mod hinge;
mod keys;
mod leg;
mod limb;
mod math;
mod plant;
mod reach;
mod recording;
mod stand_in;
#[cfg(test)]
mod tests;
mod trunk;
mod twists;
mod upright;

use std::sync::Arc;

use self::arm::Arm;
use self::biped::{Biped, Turns};
use self::by_name::JointMap;
use self::collar::Collar;
use self::ground::{Ground, RestFloor};
pub(crate) use self::keys::continuous;
use self::leg::Leg;
pub(crate) use self::math::{close_loop, envelope, smoothed};
use self::recording::Recording;
use self::stand_in::StandIn;
use self::trunk::Trunk;
use self::twists::Twists;
pub(crate) use self::upright::Upright;
use super::{Clip, JointCurves};
use crate::rig::{Side, Skeleton};
use crate::{Error, Result};

/// The clip on `onto`, whose rest pose stands in model space. The source may have any unit and up axis.
///
/// A clip on its own rig keeps its curves untouched; any other gets linear keys at its own rate.
/// Unless both skeletons are humanoids, as much is carried over as can be, and a warning names the missing roles.
///
/// # Errors
/// If the skeletons share neither roles nor names.
pub(crate) fn retarget(clip: &Clip, onto: &Arc<Skeleton>) -> Result<Clip> {
    let (frames, most) = ((clip.duration * clip.rate) as usize, Clip::MAX_JOINT_FRAMES);
    if frames.saturating_mul(onto.len()) > most {
        let cause =
            format!("{frames} frames on {} joints are over the limit of {most} joint frames", onto.len());
        return Err(Error::over_limit(cause, "split the clip"));
    }
    let joint_map = JointMap::new(clip, onto);
    let mut warnings = clip.warnings.clone();
    let mut warn = |effect: &str| warnings.push(format!("{effect}, because {}", what_is_missing(clip, onto)));
    let joints = if joint_map.are_one_rig() {
        joint_map.untouched_curves()
    } else if joint_map.are_one_rig_posed() {
        joint_map.held_curves()
    } else if let Some(joints) = between_humanoids(clip, onto) {
        joint_map.with_extras(joints)
    } else if let Some(joints) = through_stand_ins(clip, onto) {
        warn("the limbs follow only in part");
        joints
    } else if joint_map.are_enough() {
        warn("joints are matched by name only");
        joint_map.relative_curves(|_| true)
    } else if let Some(trunk) = JointMap::of_trunk(clip, onto) {
        warn("only the back and the head move");
        trunk.relative_curves(|_| true)
    } else {
        return Err(Error::new(
            format!(
                "`{}` does not fit the character: few joint names match, and {}",
                clip.name,
                what_is_missing(clip, onto)
            ),
            "use a clip made for this rig, or name the roles in a character file, as docs/animator/import.md shows",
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

/// Whether a clip was keyed on this very rig, so that [`retarget`] keeps its curves.
pub(crate) fn is_made_for(clip: &Clip, rig: &Skeleton) -> bool {
    let joint_map = JointMap::new(clip, rig);
    joint_map.are_one_rig() || joint_map.are_one_rig_posed()
}

/// `None` unless both skeletons are humanoids, or nearly.
fn through_stand_ins(clip: &Clip, onto: &Arc<Skeleton>) -> Option<Vec<JointCurves>> {
    let (source, target) = (StandIn::new(&clip.skeleton)?, StandIn::new(onto)?);
    let joints = between_humanoids(&source.clip_from_rig(clip), &target.skeleton)?;
    let played = Clip { skeleton: Arc::clone(&target.skeleton), joints, ..clip.without_curves() };
    Some(target.clip_onto_rig(played, onto).joints)
}

/// `None` unless both skeletons are humanoids.
fn between_humanoids(clip: &Clip, onto: &Skeleton) -> Option<Vec<JointCurves>> {
    let target = Biped::new(onto, Upright::IDENTITY).filter(|target| target.leg_length().is_normal())?;
    let times = clip.frame_times();
    let recording = Recording::new(clip, &times)?;
    let rest_floor = RestFloor::of(&recording.biped);
    let trunk = Trunk::new(&recording.biped, &target);
    let collars = Side::BOTH.map(|side| Collar::new(&recording, &target, side));
    let arms = Side::BOTH.map(|side| Arm::new(&recording, &target, side));
    let legs = Side::BOTH.map(|side| Leg::new(&recording, rest_floor.height, &target, side));

    let pose = |source| {
        let mut turns = Turns::none(&target);
        trunk.pose(source, &mut turns);
        collars.iter().flatten().for_each(|collar| collar.pose(source, &mut turns));
        arms.iter().for_each(|arm| arm.pose(source, &mut turns));
        legs.iter().for_each(|leg| leg.pose(source, &mut turns));

        turns
    };
    let mut frames: Vec<Turns> = recording.poses.iter().map(pose).collect();
    reach::place_hands(&recording, &target, &arms, &mut frames);
    let travel =
        Ground { recording: &recording, rest_floor, target: &target, legs: &legs }.settle(&mut frames);
    let leg_twists = legs.each_ref().map(|leg| Twists::of_leg(&target, leg.limb.target));
    for twists in arms.iter().map(|arm| &arm.twists).chain(&leg_twists) {
        frames.iter_mut().for_each(|turns| twists.spread(turns));
    }
    Some(keys::curves(onto, &times, &frames, target.hips, &travel))
}

fn what_is_missing(clip: &Clip, onto: &Skeleton) -> String {
    let lacks = |(owner, skeleton): (&str, &Skeleton)| {
        let names = skeleton.roles().missing_names();
        (!names.is_empty()).then(|| format!("the {owner} has no joint for {names}"))
    };
    let faults: Vec<String> =
        [("clip", &*clip.skeleton), ("character", onto)].into_iter().filter_map(lacks).collect();
    if faults.is_empty() { "a rest pose has no height or width".to_owned() } else { faults.join(", and ") }
}
