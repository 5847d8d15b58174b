//! A plain human of average build, fitted to the bones of an actor whose mesh is unknown.
//!
//! Sizes are metres, for legs of 0.82 from hip to ankle. The back, the neck and the shoulders have the actor's own
//! joints, and the limbs the actor's lengths, so that the clip puts every joint where the actor had it.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;

use crate::body::{Body, CharacterData, Influence, Material, Mesh, Section, Shape};
use crate::motion::Upright;
use crate::rig::{Finger, Humanoid, Joint, JointId, Role, Roles, Side, Skeleton, Transform, smoothstep};

/// Sections of the trunk: the height, from 0 at the hip joints to 1 at the shoulder joints; half the width; and how far
/// the front and the back lie from the line between those.
const TRUNK: [[f32; 4]; 10] = [
    [-0.17, 0.080, 0.045, 0.070],
    [-0.08, 0.160, 0.080, 0.115],
    [0.05, 0.170, 0.095, 0.120],
    [0.20, 0.158, 0.105, 0.100],
    [0.37, 0.140, 0.110, 0.085],
    [0.55, 0.142, 0.115, 0.090],
    [0.75, 0.155, 0.125, 0.100],
    [0.92, 0.160, 0.100, 0.095],
    [1.03, 0.150, 0.060, 0.075],
    [1.10, 0.065, 0.040, 0.060],
];
/// The same for the neck and the head, with heights in metres over the shoulder joints.
const NECK: [[f32; 4]; 3] =
    [[0.02, 0.058, 0.055, 0.060], [0.10, 0.052, 0.058, 0.048], [0.20, 0.052, 0.065, 0.045]];
const HEAD: [[f32; 4]; 8] = [
    [0.125, 0.022, 0.105, -0.065],
    [0.145, 0.050, 0.117, -0.010],
    [0.180, 0.066, 0.123, 0.040],
    [0.215, 0.073, 0.132, 0.064],
    [0.250, 0.078, 0.122, 0.072],
    [0.290, 0.075, 0.119, 0.070],
    [0.325, 0.060, 0.100, 0.050],
    [0.348, 0.033, 0.067, 0.017],
];
/// A limb's radius at so many bones from its root.
const ARM: [[f32; 2]; 8] = [
    [-0.12, 0.025],
    [0.0, 0.05],
    [0.45, 0.047],
    [0.85, 0.04],
    [1.0, 0.038],
    [1.25, 0.041],
    [1.65, 0.032],
    [2.0, 0.025],
];
const LEG: [[f32; 2]; 8] = [
    [-0.08, 0.06],
    [0.12, 0.088],
    [0.45, 0.078],
    [0.85, 0.058],
    [1.0, 0.055],
    [1.3, 0.057],
    [1.7, 0.04],
    [2.1, 0.033],
];
/// Each finger's base from the wrist, along the hand and toward the thumb's edge; and its length.
const FINGERS: [[f32; 3]; 5] = [
    [0.025, 0.022, 0.1],
    [0.093, 0.03, 0.088],
    [0.097, 0.01, 0.096],
    [0.092, -0.011, 0.09],
    [0.084, -0.03, 0.072],
];
const ANKLE: f32 = 0.075;
const AROUND: u32 = 16;

/// `None` unless the actor is a humanoid.
pub(super) fn fitted_to(actor: &Skeleton) -> Option<Body> {
    let (rig, upright) = (Humanoid::new(actor)?, Upright::of(actor)?);
    let between =
        |[left, right]: [JointId; 2]| upright.point(actor.position(left).midpoint(actor.position(right)));
    let seat = between(rig.legs.each_ref().map(|leg| leg.upper));
    let floor = seat - Vec3::Y * (ANKLE + upright.scale * rig.legs[0].length(actor));
    let at = |joint: JointId| upright.point(actor.position(joint)) - floor;
    let (seat, shoulders) = (seat - floor, between(rig.arms.each_ref().map(|arm| arm.limb.upper)) - floor);

    let (mut figure, mut copies) = (Figure::default(), vec![None; actor.len()]);
    let tips =
        [rig.head, rig.arms[0].limb.upper, rig.arms[1].limb.upper, rig.legs[0].upper, rig.legs[1].upper];
    tips.iter().all(|&tip| actor.is_under(tip, rig.hips)).then_some(())?;
    for joint in actor.ids().filter(|&joint| actor.is_under(joint, rig.hips)) {
        if tips.iter().any(|&tip| actor.is_under(tip, joint)) {
            let parent = actor.parent(joint).and_then(|parent| copies[parent.index()]);
            copies[joint.index()] = Some(figure.joint(actor.roles().of(joint), parent, at(joint)));
        }
    }
    let copy = |joint: JointId| copies[joint.index()];
    let back = actor.ids().filter(|&joint| rig.arms.iter().all(|arm| actor.is_under(arm.limb.upper, joint)));
    let back: Vec<JointId> = back.filter_map(copy).collect();
    let neck = actor.role(Role::Neck).and_then(copy).or(back.last().copied())?;
    figure.trunk(&back, [seat, shoulders], [neck, copy(rig.head)?])?;
    for side in Side::BOTH {
        let (arm, leg) = (&rig.arm(side).limb, &rig.legs[side.index()]);
        let lengths = |limb: &crate::rig::Limb| {
            [at(limb.upper).distance(at(limb.lower)), at(limb.lower).distance(at(limb.end))]
        };
        // As the actor's arm rests, since how far a collarbone has risen depends on that.
        let along = (at(arm.lower) - at(arm.upper)).with_z(0.0).normalize_or(Vec3::X * side.sign());
        let wrist = figure.limb(Role::arm(side), copy(arm.upper)?, along, lengths(arm), &ARM)?;
        figure.hand(side, wrist, along);
        let ankle = figure.limb(Role::leg(side), copy(leg.upper)?, Vec3::NEG_Y, lengths(leg), &LEG)?;
        figure.foot(side, ankle);
    }
    figure.finish()
}

/// A closed line round a piece of the figure: its centre, and the ways to its side and its front.
type Ring = (Vec3, [Vec3; 2], Influence);

#[derive(Default)]
struct Figure {
    joints: Vec<Joint>,
    places: Vec<Vec3>,
    roles: Roles,
    mesh: Mesh,
    triangles: Vec<[u32; 3]>,
}

impl Figure {
    fn joint(&mut self, role: Option<Role>, parent: Option<JointId>, place: Vec3) -> JointId {
        let id = JointId(self.joints.len() as u16);
        let rest = Transform::from_translation(
            place - parent.map_or(Vec3::ZERO, |parent| self.places[parent.index()]),
        );
        // No name may be one of the actor's, or the two would be taken for one rig.
        self.joints.push(Joint { name: format!("stand-in {}", id.0), parent, rest });
        self.places.push(place);
        role.inspect(|&role| self.roles.set(role, id));
        id
    }

    fn trunk(
        &mut self,
        back: &[JointId],
        [seat, shoulders]: [Vec3; 2],
        [neck, head]: [JointId; 2],
    ) -> Option<()> {
        let ring = |centre: Vec3, [_, side, front, back]: [f32; 4], influence| {
            (
                centre + Vec3::Z * (front - back) / 2.0,
                [Vec3::X * side, Vec3::Z * (front + back) / 2.0],
                influence,
            )
        };
        let section = |section: [f32; 4]| {
            let centre = seat.lerp(shoulders, section[0]);
            let owner =
                |rise: f32| back.iter().rfind(|joint| self.places[joint.index()].y <= centre.y + rise);
            let owners = [-0.07, -0.02, 0.03].map(|rise| (*owner(rise).unwrap_or(&back[0]), 1.0));
            Some(ring(centre, section, Influence::strongest(owners)?))
        };
        let rings = TRUNK.into_iter().map(section).collect::<Option<Vec<Ring>>>()?;
        self.tube(&rings, 0.85);
        let above = |section: [f32; 4], joint| {
            ring(shoulders + Vec3::Y * section[0], section, Influence::rigid(joint))
        };
        self.tube(&[above(NECK[0], *back.last()?), above(NECK[1], neck), above(NECK[2], head)], 1.0);
        self.tube(&HEAD.map(|section| above(section, head)), 1.0);
        Some(())
    }

    /// Returns the last joint.
    fn limb(
        &mut self,
        roles: [Role; 3],
        upper: JointId,
        along: Vec3,
        lengths: [f32; 2],
        radii: &[[f32; 2]],
    ) -> Option<JointId> {
        let root = self.places[upper.index()];
        let at =
            |bones: f32| root + along * (lengths[0] * bones.min(1.0) + lengths[1] * (bones - 1.0).max(0.0));
        let lower = self.joint(Some(roles[1]), Some(upper), at(1.0));
        let ring = |&[bones, radius]: &[f32; 2]| {
            let share = smoothstep(0.84, 1.14, bones);
            let influence = Influence::strongest([(upper, 1.0 - share), (lower, share)])?;
            Some((at(bones), [along.cross(Vec3::Z) * radius, Vec3::Z * radius], influence))
        };
        self.tube(&radii.iter().map(ring).collect::<Option<Vec<Ring>>>()?, 1.0);
        Some(self.joint(Some(roles[2]), Some(lower), at(2.0)))
    }

    fn hand(&mut self, side: Side, wrist: JointId, along: Vec3) {
        let (start, facing) = (self.places[wrist.index()], along.cross(Vec3::Z) * side.sign());
        let palm = [[-0.005, 0.019, 0.027], [0.035, 0.018, 0.04], [0.07, 0.015, 0.043], [0.098, 0.011, 0.04]];
        let ring = |[at, thick, wide]: [f32; 3]| {
            (start + along * at, [facing * thick, Vec3::Z * wide], Influence::rigid(wrist))
        };
        self.tube(&palm.map(ring), 0.8);
        for (finger, [ahead, aside, length]) in Finger::ALL.into_iter().zip(FINGERS) {
            let way = if finger == Finger::Thumb {
                (along + Vec3::Z * 0.8 + facing * 0.4).normalize()
            } else {
                along
            };
            let (base, mut joint) = (start + along * ahead + Vec3::Z * aside, wrist);
            let across = <[Vec3; 2]>::from(way.any_orthonormal_pair());
            let ring = |share: f32, radius: f32, joint| {
                (base + way * length * share, across.map(|axis| axis * radius), Influence::rigid(joint))
            };
            let mut rings = Vec::new();
            for (number, share) in (0..).zip([0.0, 0.46, 0.75]) {
                joint = self.joint(
                    Some(Role::Finger(side, finger, number)),
                    Some(joint),
                    base + way * length * share,
                );
                rings.push(ring(share, 0.0105 - 0.002 * share, joint));
            }
            rings.push(ring(1.0, 0.006, joint));
            self.tube(&rings, 1.0);
        }
    }

    fn foot(&mut self, side: Side, ankle: JointId) {
        let sole = self.places[ankle.index()] - Vec3::Y * ANKLE;
        self.joint(Some(Role::Toes(side)), Some(ankle), sole + Vec3::new(0.0, 0.02, 0.13));
        let ring = |[ahead, wide, high]: [f32; 3]| {
            (sole + Vec3::new(0.0, high, ahead), [Vec3::X * wide, Vec3::Y * high], Influence::rigid(ankle))
        };
        self.tube(
            &[[-0.06, 0.025, 0.025], [0.0, 0.036, 0.042], [0.12, 0.046, 0.02], [0.19, 0.03, 0.01]].map(ring),
            0.8,
        );
    }

    /// Closed at both ends. A `roundness` of 1 makes each ring an ellipse, and less makes it boxier.
    fn tube(&mut self, rings: &[Ring], roundness: f32) {
        let (first, last, start) = (rings[0], rings[rings.len() - 1], self.mesh.positions.len() as u32);
        let caps = [first, last].map(|(centre, _, influence)| (centre, [Vec3::ZERO; 2], influence));
        for &(centre, [side, front], influence) in [&caps[..1], rings, &caps[1..]].into_iter().flatten() {
            for step in 0..AROUND {
                let (sine, cosine) = (TAU * step as f32 / AROUND as f32).sin_cos();
                let [across, ahead] = [cosine, sine].map(|value| value.abs().powf(roundness).copysign(value));
                self.mesh.positions.push(centre + side * across + front * ahead);
                self.mesh.influences.push(influence);
            }
        }
        let is_mirrored = first.1[0].cross(first.1[1]).dot(last.0 - first.0) < 0.0;
        for corner in start..start + AROUND * (rings.len() as u32 + 1) {
            let next = corner - (corner - start) % AROUND + (corner - start + 1) % AROUND;
            let quad = [[corner, next, next + AROUND], [corner, next + AROUND, corner + AROUND]];
            self.triangles.extend(quad.map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }));
        }
    }

    fn finish(mut self) -> Option<Body> {
        let (mut points, positions) = (Vec::new(), &self.mesh.positions);
        self.triangles.retain(|&[a, b, c]| {
            [[a, b], [b, c], [c, a]].iter().all(|&[a, b]| positions[a as usize] != positions[b as usize])
        });
        self.mesh.points =
            self.mesh.welded(positions.iter().map(|at| at.to_array().map(f32::to_bits)), &mut points);
        self.mesh.sections = vec![Section { triangles: self.triangles, material: Material::clay() }];
        let skeleton = Arc::new(Skeleton::new(self.joints).ok()?.with_roles(self.roles));
        let data = CharacterData::plain("stand-in".to_owned(), skeleton, points, vec![Arc::new(self.mesh)]);
        Body::new(&crate::contact::character(data).ok()?, &Shape::default()).ok()
    }
}
