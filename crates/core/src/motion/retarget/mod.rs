//! Plays a clip on another skeleton.
//!
//! Between humanoids, the source is given a rest pose that stands (`rest`), each part of the body is posed in model
//! space from the source's (`trunk`, `collar`, `arm`, `leg`), hands that meet are kept together (`reach`), the whole is
//! set on the floor (`ground`), roll is spread along the limbs (`twists`), travel stays on the root (`root`), and the
//! result is keyed in joint space (`keys`).

mod arm;
mod biped;
mod by_name;
mod collar;
mod essential;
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
mod rest;
mod root;
mod stand_in;
#[cfg(test)]
mod tests;
mod trunk;
mod twists;
mod upright;

use std::sync::Arc;

use self::arm::Arm;
use self::biped::Biped;
use self::by_name::JointMap;
use self::essential::Essential;
use self::ground::{Ground, RestFloor};
pub(crate) use self::keys::continuous;
use self::leg::Leg;
pub(crate) use self::math::{close_loop, envelope, lasting, smoothed};
use self::recording::Recording;
pub(crate) use self::rest::{SAMPLES, Stand, standing, stood_up};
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
    let is_same_rig = joint_map.are_one_rig();
    let is_own_rig = is_same_rig || joint_map.are_one_rig_posed();
    let joints = if is_same_rig {
        joint_map.untouched_curves()
    } else if is_own_rig {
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
    let morphs = clip.morphs.clone();
    let mut played = Clip { skeleton: Arc::clone(onto), joints, morphs, warnings, ..clip.without_curves() };
    if !is_own_rig {
        played.move_ik_bones(None);
    }
    Ok(played)
}

/// Whether a clip was keyed on this very rig, so that [`retarget`] keeps its curves.
pub(crate) fn is_made_for(clip: &Clip, rig: &Skeleton) -> bool {
    let joint_map = JointMap::new(clip, rig);
    joint_map.are_one_rig() || joint_map.are_one_rig_posed()
}

/// `None` unless both skeletons are humanoids, or nearly.
fn through_stand_ins(clip: &Clip, onto: &Arc<Skeleton>) -> Option<Vec<JointCurves>> {
    let (source, target) = (StandIn::new(&clip.skeleton)?, StandIn::new(onto)?);
    let lent = Clip { made_on: clip.made_on.clone(), ..source.clip_from_rig(clip) };
    let joints = between_humanoids(&lent, &target.skeleton)?;
    let played = Clip { skeleton: Arc::clone(&target.skeleton), joints, ..clip.without_curves() };
    Some(target.clip_onto_rig(played, onto).joints)
}

/// `None` unless both skeletons are humanoids.
fn between_humanoids(clip: &Clip, onto: &Skeleton) -> Option<Vec<JointCurves>> {
    let essential = Essential::of(onto)?;
    let target = Biped::new(&essential.skeleton, Upright::IDENTITY)
        .filter(|target| target.leg_length().is_normal())?;
    let (source, times) = (Essential::of(&standing(clip))?, clip.frame_times());
    let pose = |&time: &f32| source.originals.iter().map(|&joint| clip.joint_at(joint, time)).collect();
    let recording =
        Recording::new(&source.skeleton, Upright::of(&source.skeleton)?, times.iter().map(pose), clip.rate)?;
    let rest_floor = RestFloor::of(&recording.biped);
    let trunk = Trunk::new(&recording, &target);
    let arms = Side::BOTH.map(|side| Arm::new(&recording, &target, side));
    let legs = Side::BOTH.map(|side| Leg::new(&recording, rest_floor.height, &target, side));

    let mut frames = trunk.poses(&recording);
    for (source, turns) in recording.poses.iter().zip(&mut frames) {
        arms.iter().for_each(|arm| arm.pose(source, turns));
        legs.iter().for_each(|leg| leg.pose(source, turns));
    }
    collar::pose(&recording, &target, &mut frames);
    reach::place_hands(&recording, &target, &arms, &mut frames);
    let travel =
        Ground { recording: &recording, rest_floor, target: &target, legs: &legs }.settle(&mut frames);
    let leg_twists = legs.each_ref().map(|leg| Twists::of_leg(&target, leg.limb.target));
    for twists in arms.iter().map(|arm| &arm.twists).chain(&leg_twists) {
        frames.iter_mut().for_each(|turns| twists.spread(turns));
    }
    let root = root::follow(&recording, &target, &mut frames);
    let paths: Vec<_> =
        root.iter().map(|(root, path)| (*root, &path[..])).chain([(target.hips, &travel[..])]).collect();
    let curves = keys::curves(&essential.skeleton, &times, &frames, &paths);
    Some(essential.put(curves, vec![JointCurves::default(); onto.len()]))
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
