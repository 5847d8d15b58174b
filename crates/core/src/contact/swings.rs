//! Secondary motion over a whole performance, as keys: what a preview draws and a bake writes.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{Frame, Performance};
use crate::body::Body;
use crate::motion::{Clip, Curve, JointCurves, continuous, frame_times};
use crate::rig::{JointId, Transform};
use crate::secondary::{SpringRig, Springs};

/// Keys a second, at most. Cloth is keyed on the bones that it lies on, so it needs no more however fast those move.
const MOST_RATE: f32 = 30.5;
/// Seconds for which a loop is played before its keys are taken.
const RUN_UP: f32 = 3.0;
/// Radians, metres or a share of a scale: what changes by less has no keys.
const STILL: f32 = 1e-4;

#[derive(Debug, Default)]
pub(super) struct Swings {
    /// Further turns of the character's own joints.
    turns: Vec<(JointId, Curve<Quat>)>,
    /// Each added joint's transform on its parent. What has no curve stays at rest.
    pub added: Vec<JointCurves>,
}

impl Frame {
    /// Swings cloth, hair and flesh after a frame that has just been solved and corrected, `seconds` after the last.
    pub fn swing(&mut self, springs: &mut Springs, seconds: f32) {
        self.character.expect(springs.body().character().fingerprint());
        springs.follow_model(&self.model, seconds);
        self.turn_joints(springs.body(), springs.turns());
    }

    fn turn_joints(&mut self, body: &Body, turns: impl ExactSizeIterator<Item = (JointId, Quat)>) {
        if turns.len() > 0 {
            turns.for_each(|(joint, by)| self.local.turn(joint, by));
            self.repose(body);
        }
    }
}

impl Swings {
    pub fn new(performance: &Performance) -> Self {
        let (body, clip, duration) =
            (performance.body(), performance.animation().clip(), performance.duration());
        let (mut springs, mut player, rig) = (Springs::new(body), performance.player(), SpringRig::of(body));
        if rig.is_still() {
            return Self::default();
        }
        let is_keyed = |joint: &JointId| clip.joints[joint.index()].rotation.as_ref().is_some_and(moves);
        rig.chains().filter(is_keyed).for_each(|joint| springs.leave_alone(joint));
        let times = frame_times(duration, clip.rate / (clip.rate / MOST_RATE).ceil());
        let (steps, is_loop) = (times.len() - 1, performance.is_loop() && duration > 0.0);
        let seconds = duration / steps.max(1) as f32;
        if is_loop {
            let back = travel(performance).inverse();
            for before in (1..=(RUN_UP / seconds.max(0.01)) as usize).rev() {
                let laps = before.div_ceil(steps);
                springs.set_placement((0..laps).fold(Affine3A::IDENTITY, |sum, _| back * sum));
                springs.follow_model(player.at(times[laps * steps - before]).model(), seconds);
            }
            springs.set_placement(Affine3A::IDENTITY);
        }
        let mut turns: Vec<(JointId, Vec<Quat>)> = rig.chains().map(|joint| (joint, Vec::new())).collect();
        let mut added: Vec<Vec<Transform>> = vec![Vec::new(); rig.added().len()];
        for &time in times.iter() {
            let model = player.at(time).model();
            springs.follow_model(model, seconds);
            turns.iter_mut().zip(springs.turns()).for_each(|((_, keys), (_, turn))| keys.push(turn));
            for ((keys, joint), &skin) in added.iter_mut().zip(rig.added()).zip(springs.added()) {
                let local =
                    Transform::from_affine(model[joint.parent.index()].inverse() * skin * joint.rest());
                keys.push(Some(local).filter(|it| it.is_finite()).unwrap_or(joint.local(body.skeleton())));
            }
        }
        let keys = Keys { times, is_loop };
        let curves = |(own, joint): (Vec<Transform>, &crate::secondary::AddedJoint)| {
            let rest = joint.local(body.skeleton());
            JointCurves {
                translation: keys.vectors(own.iter().map(|it| it.translation).collect(), rest.translation),
                rotation: keys.rotations(own.iter().map(|it| it.rotation).collect(), rest.rotation),
                scale: keys.vectors(own.iter().map(|it| it.scale).collect(), rest.scale),
            }
        };
        Self {
            turns: turns
                .into_iter()
                .filter_map(|(joint, own)| Some((joint, keys.rotations(own, Quat::IDENTITY)?)))
                .collect(),
            added: added.into_iter().zip(rig.added()).map(curves).collect(),
        }
    }

    /// Turns the character's own joints in a frame of its performance.
    pub fn turn(&self, body: &Body, frame: &mut Frame, time: f32) {
        frame.turn_joints(body, self.turns.iter().map(|(joint, curve)| (*joint, curve.sample(time))));
    }

    /// The same in a baked clip.
    pub fn key(&self, clip: &mut Clip) {
        for (joint, turns) in &self.turns {
            let times = turns.times();
            let keys = times
                .iter()
                .zip(turns.values())
                .map(|(&time, &by)| clip.joint_at(*joint, time).rotation * by);
            clip.joints[joint.index()].rotation = Some(Curve::linear(times, continuous(keys)));
        }
    }
}

/// Exporters key every joint, whether or not it moves.
fn moves(curve: &Curve<Quat>) -> bool {
    let first = curve.sample(0.0);
    curve.times().iter().any(|&time| (first.inverse() * curve.sample(time)).xyz().length() > 1e-3)
}

/// What takes a loop's start to its end, over the floor.
fn travel(performance: &Performance) -> Affine3A {
    let (body, mut player) = (performance.body(), performance.player());
    let hips = body.humanoid().map_or(0, |rig| rig.hips.index());
    let [start, end] = [0.0, performance.duration()].map(|time| player.at(time).model()[hips]);
    let change = end.matrix3 * start.matrix3.inverse();
    let turn =
        Quat::from_rotation_y((change.z_axis.x - change.x_axis.z).atan2(change.x_axis.x + change.z_axis.z));
    Affine3A::from_rotation_translation(
        turn,
        Vec3::from(end.translation - turn * start.translation).with_y(0.0),
    )
}

/// Makes curves. What is left between a loop's end and its start is spread over all of it.
struct Keys {
    times: Arc<[f32]>,
    is_loop: bool,
}

impl Keys {
    fn shares(&self) -> impl Iterator<Item = f32> {
        let last = self.times.len() - 1;
        (0..=last).map(move |key| if self.is_loop { key as f32 / last as f32 } else { 0.0 })
    }

    fn vectors(&self, mut keys: Vec<Vec3>, rest: Vec3) -> Option<Curve<Vec3>> {
        let left = keys.first()? - keys.last()?;
        keys.iter_mut().zip(self.shares()).for_each(|(key, share)| *key += left * share);
        keys.iter().any(|key| !key.abs_diff_eq(rest, STILL)).then(|| Curve::linear(&self.times, keys))
    }

    fn rotations(&self, keys: Vec<Quat>, rest: Quat) -> Option<Curve<Quat>> {
        let left = keys.last()?.inverse() * *keys.first()?;
        let closed = keys
            .iter()
            .zip(self.shares())
            .map(|(&key, share)| (key * Quat::IDENTITY.slerp(left, share)).normalize());
        let keys = continuous(closed);
        keys.iter()
            .any(|&key| (rest.inverse() * key).xyz().length() > STILL)
            .then(|| Curve::linear(&self.times, keys))
    }
}
