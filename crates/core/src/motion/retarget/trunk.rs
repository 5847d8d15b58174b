//! Hips, spine, neck and head.
//!
//! A rest pose stands straight and looks ahead, however its joints zigzag inside the body. So these joints copy
//! turns from rest, not directions, and the target keeps its own posture. How far the whole back leans is then taken
//! from where the source's seat and head are, which no rest pose can get wrong.

use glam::{Quat, Vec3};

use super::biped::{Biped, Pose, Turns};
use super::math::{basis, swing};
use super::recording::Recording;
use super::rest::SAMPLES;
use crate::rig::{JointId, Role, Side};

/// How far the line from the seat to the head leans forward, in radians, on the usual rig that stands straight.
pub(super) const USUAL_LEAN: f32 = -0.017;
/// A rest pose is believed up to this far from that, and again beyond the second, where it is a stoop by design.
const BELIEVED_LEAN: (f32, f32) = (0.017, 0.17);
/// A neck that stays tilted beyond the first angle, in radians, may have been rigged so, where no rest pose tells. What
/// lies between the two is taken out. Any more would straighten an actor who looks down.
const DOUBTED_NECK: (f32, f32) = (0.3, 0.45);

pub(super) struct Trunk<'a> {
    source: &'a Biped<'a>,
    target: &'a Biped<'a>,
    links: Vec<Link>,
    /// The target's chest, and the turn that sets it square to the source's shoulders.
    chest: (JointId, Quat),
    /// Of the source, and of the target.
    pelvises: [JointId; 2],
    /// The target's joints between the hips and the head.
    back: Vec<JointId>,
    /// The target's line from seat to head, in the frame of the source's when both stand straight.
    chord: Vec3,
}

/// A joint of the target that takes a mix of two source joints' turns.
struct Link {
    joint: JointId,
    sources: [JointId; 2],
    share: f32,
}

impl Link {
    fn copy(source: JointId, joint: JointId) -> Self {
        Self { joint, sources: [source; 2], share: 0.0 }
    }
}

/// A chain of joints, each with the place of its bone's middle along the chain, from 0 to 1.
type Column = Vec<(JointId, f32)>;

impl<'a> Trunk<'a> {
    pub fn new(recording: &'a Recording<'a>, target: &'a Biped<'a>) -> Self {
        let source = &recording.biped;
        let mut links = Vec::new();
        for (from, to) in columns(source).iter().zip(&columns(target)) {
            links.extend(to.iter().map(|&(joint, along)| link_at(from, along, joint)));
        }
        links.push(Link::copy(source.hips, target.hips));
        let face = [Role::Jaw, Role::Eye(Side::Left), Role::Eye(Side::Right)];
        let copy = |role| Some(Link::copy(source.skeleton.role(role)?, target.skeleton.role(role)?));
        links.extend(face.into_iter().filter_map(copy));
        let (straight, square) = match target.has_back_of(source) {
            true => (source.chord(&source.rest), Quat::IDENTITY),
            false => (straight(source), swing(Vec3::X, chest_line(source, &recording.poses))),
        };
        Self {
            source,
            target,
            links,
            chest: (chest(target), square),
            pelvises: [source.pelvis(), target.pelvis()],
            back: target.between(target.hips, target.head),
            chord: basis(straight, Vec3::X).inverse() * target.chord(&target.rest),
        }
    }

    /// The trunk on every frame.
    pub fn poses(&self, recording: &Recording) -> Vec<Turns> {
        const ROUNDS: usize = 2;
        // What any other frame counts for, beside one in which the actor stands at ease.
        const NOT_AT_EASE: f32 = 0.002;
        let mut neck = Vec3::ZERO;
        for _ in (0..ROUNDS).filter(|_| !self.target.has_back_of(self.source)) {
            let samples = recording.poses.iter().step_by(recording.poses.len().div_ceil(SAMPLES));
            let (sum, weights) = samples.fold((Vec3::ZERO, 0.0), |(sum, weights), source| {
                let weight = NOT_AT_EASE + self.source.ease(source);
                (sum + self.crane(&self.pose(source, neck)) * weight, weights + weight)
            });
            let crane = sum / weights - self.crane(&Turns::none(self.target));
            neck = (neck - crane).clamp_length_max(DOUBTED_NECK.1);
        }
        let neck = neck - neck.clamp_length_max(DOUBTED_NECK.0);
        recording.poses.iter().map(|source| self.pose(source, neck)).collect()
    }

    /// How the neck tilts from the line of the whole back: an axis on the chest, as long as the angle.
    fn crane(&self, turns: &Turns) -> Vec3 {
        let (target, chest) = (self.target, self.chest.0);
        let Some(&neck) = self.back.iter().find(|&&joint| joint > chest) else { return Vec3::ZERO };
        let head = target.placed(turns, target.head);
        let tilt = swing(head - target.seat_in(turns), head - target.placed(turns, neck));
        (target.turned(turns, chest).inverse() * tilt.to_scaled_axis()).with_y(0.0)
    }

    /// `neck` is an extra tilt of the neck, told in the same way.
    fn pose(&self, source: &Pose, neck: Vec3) -> Turns {
        let mut turns = Turns::none(self.target);
        for link in &self.links {
            let [below, above] = link.sources.map(|joint| source.turn(joint));
            turns.set(link.joint, below.slerp(above, link.share));
        }
        let chest = self.target.turned(&turns, self.chest.0) * self.chest.1;
        turns.set(self.chest.0, chest);
        for &joint in self.back.iter().filter(|&&joint| joint > self.chest.0) {
            turns.set(joint, Quat::from_scaled_axis(chest * neck) * self.target.turned(&turns, joint));
        }
        let (legs, pelvis) = (self.source.legs, source.turn(self.pelvises[0]));
        let hip_line = swing(pelvis * self.target.rest.across(self.target.legs), source.across(legs));
        turns.set(self.pelvises[1], hip_line * pelvis);
        self.lean(source, &mut turns);
        turns
    }

    /// Swings the back about its base, until the head lies from the seat as the source's does.
    fn lean(&self, source: &Pose, turns: &mut Turns) {
        let (target, Some(&base)) = (self.target, self.back.first()) else { return };
        let left = [self.source.legs, self.source.arms].map(|limbs| source.across(limbs).normalize_or_zero());
        let way = (basis(self.source.chord(source), left[0] + left[1]) * self.chord).normalize_or_zero();
        let (seat, base) = (target.seat_in(turns), target.placed(turns, base));
        let (back, to_base) = (target.placed(turns, target.head) - base, base - seat);
        let along = way.dot(to_base);
        let reach =
            along + (along * along + back.length_squared() - to_base.length_squared()).max(0.0).sqrt();
        let lean = swing(back, way * reach - to_base);
        for &joint in &self.back {
            turns.set(joint, lean * target.turned(turns, joint));
        }
    }
}

/// The way from the source's seat to its head when it stands straight.
fn straight(source: &Biped) -> Vec3 {
    let chord = source.chord(&source.rest);
    let own = chord.z.atan2(chord.y) - USUAL_LEAN;
    let within = |most: f32| own.clamp(-most, most);
    Quat::from_rotation_x(USUAL_LEAN + within(BELIEVED_LEAN.0) + own - within(BELIEVED_LEAN.1)) * Vec3::Y
}

/// The line to the left across the chest, as it lies at rest: between the collarbones, or else between the shoulders
/// as they mostly are.
pub(super) fn chest_line(biped: &Biped, poses: &[Pose]) -> Vec3 {
    let (chest, [left, right]) =
        (chest(biped), biped.pair(Role::Shoulder).unwrap_or(biped.arms.map(|arm| arm[0])));
    poses.iter().map(|pose| pose.turn(chest).inverse() * (pose.place(left) - pose.place(right))).sum()
}

/// The highest joint of the back.
pub(super) fn chest(biped: &Biped) -> JointId {
    let skeleton = biped.skeleton;
    let is_back = |&joint: &JointId| {
        skeleton.is_under(biped.arms[0][0], joint)
            && skeleton.role(Role::Neck).is_none_or(|neck| joint < neck)
    };
    let by_role =
        [Role::UpperChest, Role::Chest, Role::Spine].into_iter().find_map(|role| skeleton.role(role));
    biped.between(biped.hips, biped.head).into_iter().rfind(is_back).max(by_role).unwrap_or(biped.hips)
}

/// The back from the hips to the chest, and the neck from the chest to the head.
fn columns(biped: &Biped) -> [Column; 2] {
    let chest = chest(biped);
    let height = |joint| biped.place(joint).y;
    let column = |bottom, top, from: f32, to: f32| {
        let inner = biped.between(bottom, top);
        let ends = inner.iter().skip(1).chain([&top]);
        let middles = inner.iter().zip(ends).map(|(&joint, &end)| {
            let along = (height(joint).midpoint(height(end)) - from) / (to - from).max(f32::EPSILON);
            (joint, along.clamp(0.01, 0.99))
        });
        [(bottom, 0.0)].into_iter().chain(middles).chain([(top, 1.0)]).collect()
    };
    let shoulders = height(biped.arms[0][0]).midpoint(height(biped.arms[1][0]));
    let neck = biped.between(chest, biped.head).first().map_or(shoulders, |&neck| height(neck));
    [
        column(biped.hips, chest, biped.seat(&biped.rest).y, height(chest).midpoint(shoulders)),
        column(chest, biped.head, neck, height(biped.head)),
    ]
}

fn link_at(column: &Column, along: f32, joint: JointId) -> Link {
    let above = column.iter().position(|&(_, place)| place > along).unwrap_or(column.len() - 1).max(1);
    let [(below, from), (above, to)] = [column[above - 1], column[above]];
    Link { joint, sources: [below, above], share: (along - from) / (to - from) }
}
