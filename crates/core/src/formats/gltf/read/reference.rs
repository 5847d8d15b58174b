//! The rest pose of a file that has no skin to tell it. Such a file is often saved in mid stride, with the true
//! rest pose beside its motion as a take of one frame.

use gltf::json::Animation;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::Document;
use super::tree::unit_rotation;
use crate::motion::stood_up;
use crate::rig::{Role, Side, Skeleton, Transform};

/// A take with no more keys than this is a pose.
const POSE_KEYS: usize = 3;
const MOST_TRIED: usize = 8;
/// Limbs further than this from their mirror images, in shares of the leg's length, are not at rest.
const MOST_ASYMMETRY: f32 = 0.03;

/// Each node's local transform in the most even of the file's poses, if the `saved` one is lopsided.
/// `skeleton` gives the rig in a pose.
pub(super) fn pose(
    document: &Document,
    saved: &Skeleton,
    skeleton: impl Fn(&[Transform]) -> Option<Skeleton>,
) -> Option<Vec<Transform>> {
    let json = &document.json;
    let is_bound = json.skins.iter().any(|skin| skin.inverse_bind_matrices.is_some());
    if is_bound {
        return None;
    }
    let Some(saved) = asymmetry(saved) else {
        // A pose that is no body can hide limbs that the motion shows.
        let first = first_keys(document, json.animations.first().filter(|_| json.meshes.is_empty())?)?;
        return skeleton(&first).filter(|rig| rig.roles().missing().is_empty()).and(Some(first));
    };
    if saved < MOST_ASYMMETRY {
        return None;
    }
    let keys = |input| document.row_count(input).unwrap_or(usize::MAX);
    let poses =
        json.animations.iter().filter(|take| take.samplers.iter().all(|one| keys(one.input) <= POSE_KEYS));
    let measured = poses.take(MOST_TRIED).filter_map(|take| {
        let locals = first_keys(document, take)?;
        Some((asymmetry(&skeleton(&locals)?)?, locals))
    });
    Some(measured.filter(|&(miss, _)| miss < MOST_ASYMMETRY).min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

/// The skeleton stood up, if it has no mesh and was `saved` in some other pose. That shows the file's axes, unit and floor.
pub(super) fn standing(
    document: &Document,
    saved: &Skeleton,
    skeleton: impl Fn(&[Transform]) -> Option<Skeleton>,
) -> Option<Skeleton> {
    let take = document.json.animations.first().filter(|_| document.json.meshes.is_empty())?;
    let first = skeleton(&first_keys(document, take)?)?;
    let poses = [first.rest_pose()];
    // Which parts hang loose is judged by the pose, so the two may not have the same parents.
    if first.links() == saved.links() {
        stood_up(saved, &poses)
    } else {
        stood_up(&first, &poses).or(Some(first))
    }
}

fn first_keys(document: &Document, take: &Animation) -> Option<Vec<Transform>> {
    let mut locals = document.tree.locals.clone();
    for channel in &take.channels {
        let sampler = take.samplers.get(channel.sampler.value())?;
        // A spline's first value comes after its tangent.
        let first = usize::from(sampler.interpolation == Valid(Interpolation::CubicSpline));
        let Some(local) = locals.get_mut(channel.target.node.value()) else { continue };
        match channel.target.path {
            Valid(Property::Translation) => {
                local.translation = *document.vectors(sampler.output).ok()?.get(first)?
            }
            Valid(Property::Rotation) => {
                local.rotation = unit_rotation(*document.rows(sampler.output).ok()?.get(first)?)
            }
            _ => {}
        }
    }
    Some(locals)
}

/// How far elbows, hands, knees and feet are from their mirror images, and the legs from straight.
fn asymmetry(skeleton: &Skeleton) -> Option<f32> {
    let both = |role: fn(Side) -> Role| skeleton.pair_positions(role);
    let (hips, knees, feet) = (both(Role::UpperLeg)?, both(Role::LowerLeg)?, both(Role::Foot)?);
    let (middle, across) = (hips[0].midpoint(hips[1]), (hips[0] - hips[1]).try_normalize()?);
    let leg = hips[0].distance(knees[0]) + knees[0].distance(feet[0]);
    let pairs = [knees, feet, both(Role::LowerArm)?, both(Role::Hand)?];
    let misses = pairs.map(|[left, right]| (left - middle).reflect(across).distance(right - middle));
    let crouch = 0.25 * (leg - hips[0].distance(feet[0]));
    Some((misses.iter().sum::<f32>() / misses.len() as f32 + crouch) / leg).filter(|miss| miss.is_finite())
}
