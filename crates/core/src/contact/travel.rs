//! Root motion: a clip's travel over the floor, taken out of its poses for a game to apply.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::Animation;
use crate::Result;
use crate::body::Body;
use crate::motion::{Clip, Curve, continuous};
use crate::rig::{JointId, Role, Transform};

/// Seconds to each side over which the path is smoothed, so that the sway of a stride stays in the pose.
const SMOOTHING: f32 = 0.6;

/// The path that [`Animation::in_place`] took out of an animation. Cloning is cheap, and reading never allocates.
#[derive(Debug, Clone)]
pub struct RootMotion {
    /// Evenly spaced over `duration`, on the neutral body.
    path: Arc<[RootPose]>,
    duration: f32,
    looped: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct RootPose {
    position: Vec3,
    heading: f32,
}

impl RootPose {
    /// Where one arrives who goes from here by `step`, which is in this place's frame.
    fn then(self, step: Self) -> Self {
        let position = self.position + Quat::from_rotation_y(self.heading) * step.position;
        Self { position, heading: self.heading + step.heading }
    }

    fn inverse(self) -> Self {
        Self { position: Quat::from_rotation_y(-self.heading) * -self.position, heading: -self.heading }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut sum, mut step) = (Self::default(), if times < 0 { self.inverse() } else { self });
        for bit in 0..u64::BITS - times.unsigned_abs().leading_zeros() {
            sum = if times.unsigned_abs() >> bit & 1 == 1 { sum.then(step) } else { sum };
            step = step.then(step);
        }
        sum
    }

    /// A body's travel scales with its legs.
    fn on(self, body: &Body) -> ([f32; 3], f32) {
        let in_world = |at: Vec3A| body.proportions().in_world(at);
        ((in_world(self.position.into()) - in_world(Vec3A::ZERO)).into(), self.heading)
    }
}

impl RootMotion {
    /// Where to stand the body at `time` seconds, so that it moves as in the whole animation. Beyond its ends a
    /// loop travels on, and any other clip stands still.
    pub fn at(&self, body: &Body, time: f32) -> ([f32; 3], f32) {
        self.place(time).on(body)
    }

    /// The step from one time to another, in the body's own frame at `from`: turn it by the body's heading and add
    /// it to its position, and then add the turn to its heading.
    pub fn between(&self, body: &Body, from: f32, to: f32) -> ([f32; 3], f32) {
        // Whole laps that both have behind them would only cost precision.
        let behind = self.laps(from) * self.duration;
        self.place(from - behind).inverse().then(self.place(to - behind)).on(body)
    }

    fn laps(&self, time: f32) -> f32 {
        Some((time / self.duration).floor()).filter(|laps| self.looped && laps.is_finite()).unwrap_or(0.0)
    }

    fn place(&self, time: f32) -> RootPose {
        let (laps, last) = (self.laps(time), self.path.len() - 1);
        // `max` also turns a NaN into 0.
        let frame = ((time / self.duration - laps) * last as f32).max(0.0).min(last as f32);
        let (before, after) = (self.path[frame as usize], self.path[(frame as usize + 1).min(last)]);
        let own = RootPose {
            position: before.position.lerp(after.position, frame.fract()),
            heading: before.heading + (after.heading - before.heading) * frame.fract(),
        };
        self.path[last].then(self.path[0].inverse()).repeated(laps as i64).then(own)
    }
}

impl Animation {
    /// Parts the animation into one that stays on the spot, and the path of its hips over the floor. Rising,
    /// falling and swaying stay in the poses. Markup and events stay with the animation.
    pub fn in_place(&self) -> Result<(Self, RootMotion)> {
        let (clip, times) = (self.clip(), self.clip().frame_times());
        let skeleton = &clip.skeleton;
        let travels = |joint: &JointId| {
            clip.joints[joint.index()].translation.as_ref().is_some_and(|curve| curve.times().len() > 1)
        };
        let hips = skeleton.role(Role::Hips).or_else(|| skeleton.ids().find(travels)).unwrap_or(JointId(0));
        let poses: Vec<Vec<Affine3A>> =
            times.iter().map(|&time| skeleton.to_model(&clip.pose_at(time))).collect();
        let rest = skeleton.rest_model()[hips.index()];
        let path = path(poses.iter().map(|pose| pose[hips.index()]), rest, clip.rate);

        // Joints above the hips come to rest, so all that hang from them take over what they did.
        let is_above = |joint: JointId| joint != hips && skeleton.is_under(hips, joint);
        let mut still: Clip = clip.clone();
        for joint in skeleton.ids().filter(|&joint| skeleton.parent(joint).is_none_or(is_above)) {
            let curves = &mut still.joints[joint.index()];
            if is_above(joint) {
                *curves = Default::default();
                continue;
            }
            let above = skeleton.parent_rest(joint);
            let local = |(pose, place): (&Vec<Affine3A>, &RootPose)| {
                let root =
                    Affine3A::from_rotation_translation(Quat::from_rotation_y(place.heading), place.position);
                Transform::from_affine((root * above).inverse() * pose[joint.index()])
            };
            let locals: Vec<Transform> = poses.iter().zip(&path).map(local).collect();
            if !locals.iter().all(|local| local.is_finite()) {
                let cause = format!("`{}` scales `{}` to nothing", clip.name, skeleton.joint(joint).name);
                return Err(crate::Error::new(cause, "take that scale out of the clip"));
            }
            curves.translation =
                Some(Curve::linear(&times, locals.iter().map(|local| local.translation).collect()));
            curves.rotation =
                Some(Curve::linear(&times, continuous(locals.iter().map(|local| local.rotation))));
            if locals.iter().any(|local| !local.scale.abs_diff_eq(skeleton.joint(joint).rest.scale, 1e-4)) {
                curves.scale = Some(Curve::linear(&times, locals.iter().map(|local| local.scale).collect()));
            }
        }
        let motion =
            RootMotion { path: path.into(), duration: self.duration(), looped: self.markup().looped };
        Ok((self.moved(still)?, motion))
    }
}

/// The hips' place in each frame, smoothed. It starts with a heading of 0.
fn path(hips: impl Iterator<Item = Affine3A>, rest: Affine3A, rate: f32) -> Vec<RootPose> {
    let at_rest = Transform::from_affine(rest);
    // X and Z, with the heading in place of Y.
    let mut raw: Vec<Vec3> = Vec::new();
    for Transform { translation, rotation, .. } in hips.map(Transform::from_affine) {
        let turn = rotation * at_rest.rotation.inverse();
        let (heading, before) = (2.0 * turn.y.atan2(turn.w), raw.last().map_or(0.0, |place| place.y));
        raw.push(translation.with_y(before + (heading - before + PI).rem_euclid(TAU) - PI));
    }
    // Mirrored through its ends, the path keeps them and its pace, so a loop still closes.
    let last = raw.len() as isize - 1;
    let extended = |frame: isize| match frame.clamp(0, last) {
        end if end == frame => raw[frame as usize],
        end => 2.0 * raw[end as usize] - raw[(2 * end - frame) as usize],
    };
    let reach = ((SMOOTHING * rate) as isize).min(last);
    let smoothed = |frame: isize| {
        let sum: Vec3 =
            (-reach..=reach).map(|step| extended(frame + step) * (reach + 1 - step.abs()) as f32).sum();
        let mean = sum / ((reach + 1) * (reach + 1)) as f32;
        let heading = mean.y - raw[0].y;
        RootPose {
            position: (mean - Quat::from_rotation_y(heading) * at_rest.translation).with_y(0.0),
            heading,
        }
    };
    (0..=last).map(smoothed).collect()
}
