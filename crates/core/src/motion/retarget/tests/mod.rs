//! Clips made on one build of figure, played on another.

mod arms;
mod legs;
mod rewritten;
mod rigs;
mod root;
mod twins;

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::math::swing;
use crate::motion::{Clip, Curve, JointCurves, frame_times};
use crate::rig::{Joint, JointId, Role, Side, Skeleton, Transform, guess_roles};

#[derive(Clone, Copy)]
struct Build {
    size: f32,
    /// Lengths in metres, before `size`.
    thigh: f32,
    shin: f32,
    hip_width: f32,
    collar: f32,

    forearm: f32,
    /// As a share of the usual.
    head: f32,
    /// How far the arms hang below level, and how far the elbows are bent, in radians.
    droop: f32,
    elbow: f32,
    /// Whether each joint has axes of its own, as in a modelling tool, and not the model's.
    has_own_axes: bool,
    has_fingers: bool,
    has_twists: bool,
}

const T_POSE: Build = Build {
    size: 1.0,
    thigh: 0.42,
    shin: 0.4,
    hip_width: 0.09,
    collar: 0.15,
    head: 1.0,
    forearm: 0.25,
    droop: 0.0,
    elbow: 0.0,
    has_own_axes: false,
    has_fingers: true,
    has_twists: false,
};
const A_POSE: Build = Build { droop: 0.8, elbow: 0.6, has_own_axes: true, ..T_POSE };

impl Build {
    /// The left half and the middle: name, parent and place.
    fn places(self) -> Vec<(&'static str, &'static str, Vec3)> {
        let seat = Vec3::Y * (0.08 + self.shin + self.thigh);
        let hip = seat + Vec3::X * self.hip_width;
        let shoulder = seat + Vec3::new(0.03 + self.collar, 0.47, 0.0);
        let upper = Quat::from_rotation_z(-self.droop);
        let elbow = shoulder + upper * Vec3::X * 0.28;
        let hand = |x: f32, z| {
            elbow + upper * Quat::from_rotation_y(-self.elbow) * Vec3::new(self.forearm + x, 0.0, z)
        };
        let mut places = vec![
            ("hips", "", seat + Vec3::Y * 0.05),
            ("spine", "hips", seat + Vec3::Y * 0.15),
            ("chest", "spine", seat + Vec3::Y * 0.3),
            ("neck", "chest", seat + Vec3::Y * 0.52),
            ("head", "neck", seat + Vec3::Y * 0.62),
            ("eye.#", "head", seat + Vec3::new(0.032, 0.62, 0.0) + Vec3::new(0.0, 0.06, 0.08) * self.head),
            ("collar.#", "chest", shoulder.with_x(0.03)),
            ("arm.#", "collar.#", shoulder),
            ("forearm.#", "arm.#", elbow),
            ("hand.#", "forearm.#", hand(0.0, 0.0)),
            ("thigh.#", "hips", hip),
            ("shin.#", "thigh.#", hip - Vec3::Y * self.thigh),
            ("foot.#", "shin.#", hip.with_y(0.08)),
            ("toe.#", "foot.#", hip.with_y(0.02).with_z(0.13)),
        ];
        let fingers = [
            ("index1.#", "hand.#", hand(0.09, 0.02)),
            ("middle1.#", "hand.#", hand(0.09, 0.0)),
            ("middle2.#", "middle1.#", hand(0.13, 0.0)),
            ("middle3.#", "middle2.#", hand(0.16, 0.0)),
            ("little1.#", "hand.#", hand(0.09, -0.04)),
        ];
        places.extend(fingers.into_iter().filter(|_| self.has_fingers));
        places.extend(
            self.has_twists.then(|| ("forearm_twist.#", "forearm.#", hand(-0.25 * self.forearm, 0.0))),
        );
        places
    }

    fn skeleton(self) -> Arc<Skeleton> {
        let mut joints: Vec<Joint> = Vec::new();
        let mut models: Vec<Transform> = Vec::new();
        for (name, parent, place) in self.places() {
            for side in Side::BOTH.into_iter().take(1 + usize::from(name.contains('#'))) {
                let [name, parent] = [name, parent].map(|name| name.replace('#', &side.name()[..1]));
                let parent = joints.iter().position(|joint| joint.name == parent);
                let own = Quat::from_scaled_axis(place * joints.len() as f32);
                let model = Transform {
                    translation: place.with_x(place.x * side.sign()) * self.size,
                    rotation: if self.has_own_axes { own } else { Quat::IDENTITY },
                    scale: Vec3::ONE,
                };
                let above = parent.map_or(Transform::IDENTITY, |parent| models[parent]);
                let rest = Transform::from_affine(above.to_affine().inverse() * model.to_affine());
                joints.push(Joint { name, parent: parent.map(|parent| JointId(parent as u16)), rest });
                models.push(model);
            }
        }
        with_roles(joints)
    }
}

fn with_roles(joints: Vec<Joint>) -> Arc<Skeleton> {
    let skeleton = Skeleton::new(joints).unwrap();
    let roles = guess_roles(&skeleton);
    Arc::new(skeleton.with_roles(roles))
}

/// How far the hips have gone, and how joints are turned from rest, each in the model's axes at rest.
type Stance = (Vec3, Vec<(&'static str, Quat)>);

fn perform(skeleton: &Arc<Skeleton>, duration: f32, stance: impl Fn(f32) -> Stance) -> Clip {
    let times = frame_times(duration, 60.0);
    let stances: Vec<Stance> = times.iter().map(|&time| stance(time)).collect();
    let mut joints = vec![JointCurves::default(); skeleton.len()];
    for (index, (name, _)) in stances[0].1.iter().enumerate() {
        let joint = skeleton.find(name).unwrap();
        let axes = skeleton.orientation(joint);
        let key =
            |stance: &Stance| skeleton.joint(joint).rest.rotation * axes.inverse() * stance.1[index].1 * axes;
        joints[joint.index()].rotation = Some(Curve::linear(&times, stances.iter().map(key).collect()));
    }
    let places = stances.iter().map(|stance| skeleton.joints()[0].rest.translation + stance.0);
    joints[0].translation = Some(Curve::linear(&times, places.collect()));
    let (name, skeleton) = ("test".to_owned(), Arc::clone(skeleton));
    Clip { name, duration, rate: 60.0, joints, ..Clip::at_rest("", skeleton) }
}

fn place(clip: &Clip, name: &str, time: f32) -> Vec3 {
    clip.skeleton.to_model(&clip.pose_at(time))[clip.skeleton.find(name).unwrap().index()].translation.into()
}

/// The angle in degrees between two clips' lines from one joint to another.
fn miss(clips: [&Clip; 2], from: &str, to: &str, time: f32) -> f32 {
    let [a, b] = clips.map(|clip| place(clip, to, time) - place(clip, from, time));
    degrees(swing(a, b))
}

/// How far a joint is turned from rest, in the model's axes at rest.
fn bend(clip: &Clip, name: &str, time: f32) -> Quat {
    let joint = clip.skeleton.find(name).unwrap();
    let (axes, rest) = (clip.skeleton.orientation(joint), clip.skeleton.joint(joint).rest.rotation);
    axes * rest.inverse() * clip.pose_at(time)[joint.index()].rotation * axes.inverse()
}

fn degrees(turn: Quat) -> f32 {
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

/// How far two files of one motion may play from each other, in metres.
const MOST_APART: f32 = 0.03;

/// The largest distance between two clips' hips, heads, hands or feet, and which it is.
fn furthest_apart(one: &Clip, other: &Clip) -> (f32, Role) {
    let ends = Side::BOTH.into_iter().flat_map(|side| [Role::Hand(side), Role::Foot(side)]);
    let roles: Vec<Role> = ends.chain([Role::Hips, Role::Head]).collect();
    let mut furthest = (0.0, Role::Hips);
    for &time in one.frame_times().iter() {
        let models = [one, other].map(|clip| clip.skeleton.to_model(&clip.pose_at(time)));
        for &role in &roles {
            let [a, b] =
                models.each_ref().map(|model| model[one.skeleton.role(role).unwrap().index()].translation);
            assert!(a.is_finite() && b.is_finite());
            if a.distance(b) > furthest.0 {
                furthest = (a.distance(b), role);
            }
        }
    }
    furthest
}
