//! Soft flesh: a helper joint that turns half as far as each hip, knee, shoulder and elbow, and a belly that sways.
//!
//! Skin that two bones share is drawn in toward their joint, by 29% at a right angle. Given to a helper, it keeps its distance.

use fearless_simd::Simd;
use glam::{Affine3A, Vec3, Vec3A};

use super::added::{AddedJoint, set};
use super::clock::Moment;
use super::helpers::{self, Helper};
use super::outfit::Dressed;
use crate::body::{Influence, Mesh};
use crate::rig::shuffle::prefetch;
use crate::rig::{JointId, Part, Role, Side, smoothstep};

/// The belly's spring: radians a second, and the rate at which it comes to rest.
const PITCH: f32 = 24.0;
const DAMPING: f32 = 12.0;
/// The belly sways at most this share of how much further it stands out than the neutral body's.
const MOST_SWAY: f32 = 0.06;
/// Metres from the belly's ball at which a palm holds it still, and at which it does not.
const HELD: [f32; 2] = [0.06, 0.14];

#[derive(Debug)]
struct Belly {
    /// The joints that carry it, each of which has a twin that sways.
    joints: [JointId; 2],
    /// On the neutral body: its foremost point, and the half sides of the box that it fades out in.
    front: Vec3,
    size: Vec3,
    /// On this one: a ball that fills it, and the most metres that it sways.
    centre: Vec3A,
    radius: f32,
    most: f32,
    palms: [(JointId, Vec3A); 2],
}

/// Its joints are the first that are added: the helpers, and then the belly's.
#[derive(Debug, Default)]
pub(super) struct Flesh {
    helpers: Vec<Helper>,
    belly: Option<Belly>,
    /// By joint of the character.
    parts: Vec<Part>,
}

impl Flesh {
    pub fn new(dressed: &Dressed, added: &mut Vec<AddedJoint>) -> Self {
        let (skeleton, rig, mut helpers) = (dressed.skeleton, dressed.rig, Vec::new());
        for side in Side::BOTH {
            let (arm, leg) = (&rig.arm(side).limb, &rig.legs[side.index()]);
            let joints =
                [("Hip", leg.upper), ("Knee", leg.lower), ("Shoulder", arm.upper), ("Elbow", arm.lower)];
            for (name, joint) in joints {
                let Some(parent) = skeleton.parent(joint) else { continue };
                let (name, at) = (format!("{}{name}Helper", side.name()), skeleton.position(joint));
                let influence =
                    Influence::strongest([(parent, 0.5), (joint, 0.5)]).unwrap_or(Influence::rigid(parent));
                added.push(AddedJoint { influence, ..AddedJoint::rigid(name, parent, at) });
                helpers.push(Helper {
                    joints: [parent, joint],
                    parts: [parent, joint].map(|it| rig.part(it)),
                    pivot: at.into(),
                });
            }
        }
        let belly = Belly::new(dressed);
        for (&joint, name) in belly.iter().flat_map(|belly| &belly.joints).zip(["lowerBelly", "upperBelly"]) {
            added.push(AddedJoint::rigid(name.to_owned(), joint, skeleton.position(joint)));
        }
        Self { helpers, belly, parts: skeleton.ids().map(|joint| rig.part(joint)).collect() }
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, &self.helpers[..]);
    }

    /// A vertex that has no room for another joint stays as it is.
    pub fn reweigh(&self, mesh: &mut Mesh) {
        let joint = |number: usize| JointId((self.parts.len() + number) as u16);
        let part = |joint: JointId| self.parts.get(joint.index()).copied();
        let mut shares: Vec<(JointId, f32)> = Vec::new();
        for vertex in (0..mesh.positions.len()).filter(|_| !self.parts.is_empty()) {
            shares.clear();
            shares.extend(mesh.weights(vertex));
            let before = shares.len();
            for (number, helper) in self.helpers.iter().enumerate().filter(|_| before > 1) {
                let of = |own: Part| {
                    shares.iter().filter(|it| part(it.0) == Some(own)).map(|it| it.1).sum::<f32>()
                };
                let both = helper.parts.map(of);
                let shared = both[0].min(both[1]);
                if shared > 0.0 {
                    for (own, whole) in helper.parts.into_iter().zip(both) {
                        shares
                            .iter_mut()
                            .filter(|it| part(it.0) == Some(own))
                            .for_each(|it| it.1 *= 1.0 - shared / whole);
                    }
                    shares.push((joint(number), 2.0 * shared));
                }
            }
            let sway = self.belly.as_ref().map_or(0.0, |belly| belly.share(mesh.positions[vertex]));
            for (number, own) in
                self.belly.iter().flat_map(|belly| belly.joints).enumerate().filter(|_| sway > 0.0)
            {
                let has_room = sway == 1.0 || shares.iter().filter(|it| it.1 > Influence::LEAST).count() < 4;
                if let Some((_, weight)) = shares.iter_mut().find(|it| it.0 == own && has_room) {
                    let moved = *weight * sway;
                    *weight -= moved;
                    shares.push((joint(self.helpers.len() + number), moved));
                }
            }
            if shares.len() > before {
                set(mesh, vertex, Influence::strongest(shares.iter().copied()));
            }
        }
    }
}

impl Belly {
    fn new(dressed: &Dressed) -> Option<Self> {
        let (skeleton, rig, neutral) = (dressed.skeleton, dressed.rig, dressed.body.character().skeleton());
        let (spine, trunk) = (skeleton.role(Role::Spine)?, rig.down(neutral.rest_model()).length());
        let navel = neutral.position(spine);
        let skin = dressed.meshes.iter().filter(|shaped| !shaped.is_garment);
        let skin = skin.flat_map(|shaped| shaped.mesh.positions.iter().zip(&shaped.positions));
        let near = skin.filter(|(at, _)| (*at - navel).truncate().length() < 0.1 * trunk);
        let (&front, &own) = near.max_by(|a, b| a.0.z.total_cmp(&b.0.z))?;
        let radius = (own - skeleton.position(spine)).z;
        Some(Self {
            joints: [rig.hips, spine],
            front: front.with_y(navel.y),
            size: Vec3::new(0.36 * trunk, 0.36 * trunk, 1.2 * (front.z - navel.z)),
            centre: skeleton.position(spine).into(),
            radius,
            most: MOST_SWAY * (radius - (front.z - navel.z)).max(0.0),
            palms: dressed.palms(),
        })
    }

    /// How much of the sway a vertex has. Cloth has that of the skin behind it.
    fn share(&self, at: Vec3) -> f32 {
        smoothstep(1.0, 0.3, ((at.with_z(at.z.min(self.front.z)) - self.front) / self.size).length())
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct FleshState {
    /// The belly's front as the pose had it in the last frame, and at the last tick.
    anchor: Vec3A,
    ticked: Vec3A,
    /// Where it was at that tick, and how fast it went.
    at: Vec3A,
    velocity: Vec3A,
}

impl FleshState {
    /// Returns a sum that is finite if all is.
    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        flesh: &Flesh,
        skin: &impl Fn(JointId) -> Affine3A,
        moment: &Moment,
        added: &mut [Affine3A],
    ) -> Vec3A {
        helpers::pose(simd, &flesh.helpers, skin, added);
        let Some(belly) = &flesh.belly else { return Vec3A::ZERO };
        let carriers = belly.joints.map(skin);
        let sway = if belly.most > 0.0 { self.sway(belly, carriers[1], skin, moment) } else { Vec3A::ZERO };
        for (added, carrier) in added[flesh.helpers.len()..].iter_mut().zip(carriers) {
            *added = Affine3A { translation: carrier.translation + sway, ..carrier };
        }
        sway
    }

    fn sway(
        &mut self,
        belly: &Belly,
        spine: Affine3A,
        skin: &impl Fn(JointId) -> Affine3A,
        moment: &Moment,
    ) -> Vec3A {
        let (centre, anchor) = (
            spine.transform_point3a(belly.centre),
            spine.transform_point3a(belly.centre + Vec3A::Z * belly.radius),
        );
        let Some(carry) = moment.carry else {
            *self = Self { anchor, ticked: anchor, at: anchor, velocity: Vec3A::ZERO };
            return Vec3A::ZERO;
        };
        let [was, ticked, at] = [self.anchor, self.ticked, self.at].map(|own| carry.transform_point3a(own));
        *self = Self { anchor, ticked, at, velocity: carry.matrix3 * self.velocity };
        let mut offset = Vec3A::ZERO;
        for step in moment.steps() {
            let (ticked, seconds) = (was.lerp(anchor, step.share), step.seconds);
            let pull = (self.ticked - self.at) * (PITCH * PITCH * seconds)
                + (ticked - self.ticked - self.velocity * seconds) * DAMPING;
            let at = self.at + (self.velocity + pull) * seconds;
            offset = at - ticked;
            if step.is_kept {
                *self = Self { anchor, ticked, at, velocity: self.velocity + pull };
            }
        }
        let held = belly.palms.iter().map(|&(hand, palm)| {
            let off = skin(hand).transform_point3a(palm) - centre;
            let before = off.dot(anchor - centre) / (belly.radius * belly.radius);
            smoothstep(HELD[1], HELD[0], off.length() - belly.radius) * smoothstep(0.0, 0.5, before)
        });
        offset * (belly.most / belly.most.hypot(offset.length()) * (1.0 - held.fold(0.0, f32::max)))
    }
}
