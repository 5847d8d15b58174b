//! The pose from which a source's turns are counted: one that stands straight and looks ahead.
//!
//! A file's rest pose is often no such thing. A skeleton without a skin is saved in mid stride, and in BVH the rest
//! pose is only what the joints' axes make of zero rotations. So it is believed only if it stands like a person and
//! agrees with the motion (`belief`). The rest is worked out from where the joints are (`guess`).

mod belief;
mod guess;
mod limbs;

use std::sync::Arc;

use glam::Vec3;

use self::belief::{Believed, asymmetry, believed};
use super::biped::Biped;
use super::essential::Essential;
use super::recording::Recording;
use super::upright::Upright;
use crate::motion::{Clip, MadeOn};
use crate::rig::{Joint, Role, Side, Skeleton, Transform};

/// Enough poses to show how a rig stands, and where its floor is.
pub(crate) const SAMPLES: usize = 120;

/// The clip's skeleton, resting in a pose that stands.
pub(crate) fn standing(clip: &Clip) -> Arc<Skeleton> {
    // A skin is bound in the pose that it was modelled in, which may be a crouch or a hunch.
    const BOUND_ASYMMETRY: f32 = 0.3;
    let is_even = |skeleton| {
        let biped = Biped::new(skeleton, Upright::of(skeleton)?)?;
        Some(asymmetry(&biped, biped.arms).max(asymmetry(&biped, biped.legs)) < BOUND_ASYMMETRY)
    };
    if !matches!(clip.made_on, MadeOn::Skeleton) && is_even(&clip.skeleton) == Some(true) {
        return Arc::clone(&clip.skeleton);
    }
    let times = clip.frame_times();
    let poses: Vec<Vec<Transform>> =
        times.iter().step_by(times.len().div_ceil(SAMPLES)).map(|&time| clip.pose_at(time)).collect();
    stood_up(&clip.skeleton, &poses).map_or_else(|| Arc::clone(&clip.skeleton), Arc::new)
}

/// The skeleton with a rest pose that stands, in the space of `poses`, which start with the motion's first.
/// `None` if its own will do, or there is no telling.
pub(crate) fn stood_up(whole: &Skeleton, poses: &[Vec<Transform>]) -> Option<Skeleton> {
    let essential = Essential::of(whole)?;
    let (own, poses): (_, Vec<_>) =
        (&essential.skeleton, poses.iter().map(|pose| essential.part(pose)).collect());
    // A first frame may be scaled to nothing.
    let first = poses.first()?.iter().zip(own.joints());
    let first = resting_in(own, first.map(|(&local, joint)| Transform { scale: joint.rest.scale, ..local }))?;
    let believed = as_saved(own, &poses).map_or(Believed::Nothing, |recording| believed(&recording));
    // A fighter's legs may stand evenly too, but not square to the file's axes.
    let is_square = Upright::of(own).is_some_and(|upright| upright.is_square());
    let believed = if is_square || believed == Believed::Arms { believed } else { Believed::Nothing };
    let rest = if Biped::new(own, Upright::IDENTITY).is_none() {
        (!legs_hang(own) && legs_hang(&first)).then(|| first.rest_pose())?
    } else if believed == Believed::Arms {
        return None;
    } else if Stand::of(own, &first.rest_pose()) == Some(Stand::ArmsOut) {
        first.rest_pose()
    } else {
        guess::rest_pose(own, believed, &first, &poses)?
    };
    resting_in(whole, essential.put(rest, whole.rest_pose()))
}

/// Where the arms are in a pose that could be a rest pose.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stand {
    /// As in a T-pose or an A-pose, which nobody holds by chance.
    ArmsOut,
    ArmsDown,
}

impl Stand {
    /// `None` for any other pose.
    pub fn of(skeleton: &Skeleton, pose: &[Transform]) -> Option<Self> {
        let posed = resting_in(skeleton, pose.iter().copied())?;
        let recording = as_saved(&posed, &[pose.to_vec()]).filter(|one| believed(one) == Believed::Arms)?;
        let [arm, _] = recording.biped.rest.bones(recording.biped.arms[0]);
        Some(if arm.normalize_or_zero().x > 0.5 { Self::ArmsOut } else { Self::ArmsDown })
    }
}

fn resting_in(skeleton: &Skeleton, pose: impl IntoIterator<Item = Transform>) -> Option<Skeleton> {
    let joints = skeleton.joints().iter().zip(pose).map(|(joint, rest)| Joint { rest, ..joint.clone() });
    Some(Skeleton::new(joints.collect()).ok()?.with_roles(skeleton.roles().clone()))
}

/// Whether both legs hang away from the head. It is all that can be asked of a rig that lacks limbs.
fn legs_hang(skeleton: &Skeleton) -> bool {
    let hangs = |side| {
        let upright = Upright::of(skeleton)?;
        let place = |role| Some(upright.point(skeleton.role_position(role)?));
        let hip = place(Role::UpperLeg(side))?;
        let (leg, back) = (hip - place(Role::Foot(side))?, place(Role::Head)? - hip);
        Some(leg.normalize_or_zero().y > 0.7 && back.normalize_or_zero().y > 0.7)
    };
    Side::BOTH.into_iter().all(|side| hangs(side) == Some(true))
}

/// The motion as the file's own rest pose tells it. `None` if that cannot be standing.
fn as_saved<'a>(skeleton: &'a Skeleton, poses: &[Vec<Transform>]) -> Option<Recording<'a>> {
    let upright = Upright::of(skeleton).filter(|&upright| !lies_on_the_floor(skeleton, upright))?;
    Recording::new(skeleton, upright, poses.iter().cloned(), 1.0)
}

/// One who lies straight looks like one who stands along another axis, but is wholly above Y = 0, and just so.
fn lies_on_the_floor(skeleton: &Skeleton, upright: Upright) -> bool {
    let heights = || skeleton.roles().iter().map(|(_, joint)| skeleton.position(joint).y * upright.scale);
    let feet = skeleton.role_position(Role::Foot(Side::Left)).map_or(0.0, |place| upright.point(place).y);
    (upright.rotation * Vec3::Y).y < 0.5
        && heights().all(|height| (0.0..0.5).contains(&height))
        && feet < -0.2
}
