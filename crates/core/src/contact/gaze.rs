//! Eyes that look at a point, or where a clip's do.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use super::Frame;
use crate::body::{Body, Character, Gaze, LOOKS};
use crate::motion::{Clip, Curve};
use crate::rig::{JointId, Role, Side, Skeleton, rotation_in};

impl Frame {
    /// After [`Frame::solve`], turns the eyes toward a point of model space.
    pub fn look_at(&mut self, body: &Body, target: Vec3) {
        self.character.expect(body.character().fingerprint());
        let (data, skeleton) = (body.character().data(), body.skeleton());
        let Some(head) = skeleton.role(Role::Head) else { return };
        let eyes = || skeleton.pair_positions(Role::Eye).map(|[left, right]| left.midpoint(right));
        let origin =
            data.gaze.origin.map(|it| it.on(skeleton)).or_else(eyes).unwrap_or(skeleton.position(head));
        let skin = self.model[head.index()] * body.inverse_binds()[head.index()];
        let angles = Gaze::angles(skin.inverse().transform_point3(target) - origin);
        if !angles.is_finite() {
            return;
        }
        if data.gaze.is_by_expressions {
            let looks = LOOKS.into_iter().zip(data.gaze.weights(angles));
            let binds = looks.flat_map(|(look, weight)| {
                data.expressions
                    .get(look)
                    .into_iter()
                    .flatten()
                    .map(move |(morph, share)| (morph, share * weight))
            });
            let places = binds.filter_map(|(morph, weight)| {
                Some((body.character().morph_names().position(|name| name == morph)?, weight))
            });
            places.clone().for_each(|(morph, _)| self.morphs[morph] = 0.0);
            return places.for_each(|(morph, weight)| self.morphs[morph] += weight);
        }
        for (side, eye) in
            Side::BOTH.into_iter().filter_map(|side| Some((side, skeleton.role(Role::Eye(side))?)))
        {
            let wanted = turned(skeleton, eye, data.gaze.turn(side, angles));
            self.local.turn(eye, self.local.get(eye).rotation.inverse() * wanted);
        }
        self.repose(body);
    }
}

/// The local rotation of a joint that is turned from rest by a rotation of model space.
fn turned(skeleton: &Skeleton, joint: JointId, by: Quat) -> Quat {
    skeleton.joint(joint).rest.rotation * rotation_in(&skeleton.rest_model()[joint.index()].matrix3, by)
}

/// Gives a retargeted `clip` the looks of its `original`, where one has eyes that turn and the other expressions.
pub(super) fn translate(original: &Clip, character: &Character, clip: &mut Clip) {
    let (gaze, times, skeleton) = (&character.data().gaze, clip.frame_times(), &original.skeleton);
    let looks = LOOKS.map(|look| original.morphs.iter().find(|(name, _)| name == look).map(|it| &it.1));
    let eye =
        skeleton.role(Role::Eye(Side::Left)).filter(|eye| original.joints[eye.index()].rotation.is_some());
    // Morph targets of those names are played as they are keyed.
    let has_looks =
        looks.iter().any(Option::is_some) && !character.morph_names().any(|name| LOOKS.contains(&name));
    if !(has_looks || eye.is_some() && gaze.is_by_expressions) {
        return;
    }
    let angles = |&time: &f32| match eye.filter(|_| !has_looks) {
        Some(eye) => {
            let (rest, axes) = (skeleton.joint(eye).rest.rotation, skeleton.orientation(eye));
            Gaze::angles(
                axes * rest.inverse() * original.joint_at(eye, time).rotation * axes.inverse() * Vec3::Z,
            )
        }
        None => {
            let [left, right, up, down] = looks.map(|curve| curve.map_or(0.0, |curve| curve.sample(time)));
            Vec2::new(left - right, up - down) * FRAC_PI_2
        }
    };
    let angles: Vec<Vec2> = times.iter().map(angles).collect();
    if gaze.is_by_expressions {
        clip.morphs.retain(|(name, _)| !LOOKS.contains(&name.as_str()));
        for (number, look) in LOOKS.into_iter().enumerate() {
            let weights = angles.iter().map(|&angles| gaze.weights(angles)[number]).collect();
            clip.morphs.push((look.to_owned(), Curve::linear(&times, weights)));
        }
    } else if eye.is_none() {
        for side in Side::BOTH {
            let Some(eye) = clip.skeleton.role(Role::Eye(side)) else { continue };
            let turns = angles.iter().map(|&angles| turned(&clip.skeleton, eye, gaze.turn(side, angles)));
            clip.joints[eye.index()].rotation = Some(Curve::linear(&times, turns.collect()));
        }
    }
}
