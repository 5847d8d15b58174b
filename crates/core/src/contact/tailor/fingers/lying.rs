//! How one hand is to lie on what it touches, and the flat hand with which its arm is solved.

use glam::{Affine3A, Quat, Vec3A};

use crate::body::Body;
use crate::contact::Frame;
use crate::contact::source::Palm;
use crate::contact::steering::Steering;
use crate::rig::{Arm, smoothstep};

/// Radians of a finger's whole curl, up to which it may be laid flat, and from which it is part of a fist.
const CURLED: [f32; 2] = [1.6, 2.4];
/// Radians by which each knuckle of a flat finger is curled, and of a flat thumb.
const FLAT: [[f32; 3]; 2] = [[0.0, 0.04, 0.03], [0.2, -0.05, -0.05]];
/// The most radians by which a thumb's knuckle is opened.
const THUMB: f32 = 0.35;

/// One hand in one frame. Each weight runs from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact::tailor) struct Lying {
    /// How far markup lets it keep its touches, and lets its fingers move at all.
    pub wanted: f32,
    pub allowed: f32,
    /// How surely the whole palm is to be laid on the body, and on the floor.
    pub on_body: f32,
    pub on_floor: f32,
    /// How surely it holds a partner's hand.
    pub clasp: f32,
    /// Whether the clip poses its fingers.
    pub(super) is_posed: bool,
    /// By digit: how surely it lies along something, and its tip on something.
    pub(super) flat: [f32; 5],
    pub(super) tips: [f32; 5],
    /// By digit: the radians by which each knuckle is curled further to flatten it.
    pub(super) opened: [Vec3A; 5],
}

impl Lying {
    /// `borne` is how surely the hand rests on the floor.
    pub fn new(
        arm: &Arm,
        keyed: &Frame,
        hand: &Steering,
        palm: &Palm,
        wanted: f32,
        borne: f32,
        palette: &[Affine3A],
    ) -> Self {
        let facing =
            (palette[arm.limb.end.index()].matrix3 * Vec3A::from(arm.palm_facing)).normalize_or_zero();
        // A hand that keeps its aim holds something.
        let (allowed, wanted) = (1.0 - hand.free, wanted * (1.0 - hand.aim));
        let (on_skin, on_floor) = (palm.flat * wanted, borne * allowed * smoothstep(0.6, 0.85, -facing.y));
        let mut lying = Self {
            wanted,
            allowed,
            is_posed: palm.is_posed,
            tips: palm.tips.map(|tip| tip * wanted),
            ..Self::default()
        };
        if on_skin.max(on_floor) == 0.0 {
            return lying;
        }
        // An animator has shaped the hand to the skin already.
        let opening = if palm.is_posed { on_floor } else { on_skin.max(on_floor) };
        let mut open = [1.0; 5];
        for (index, digit) in arm.digits.iter().enumerate() {
            let bends = digit.iter().map(|knuckle| knuckle.bend(keyed.local.get(knuckle.joint).rotation));
            open[index] = smoothstep(CURLED[1], CURLED[0], bends.clone().sum());
            lying.flat[index] = on_skin.max(on_floor) * open[index];
            let most = if index == 0 { THUMB } else { f32::MAX };
            for (knuckle, (bend, flat)) in bends.zip(FLAT[usize::from(index == 0)]).enumerate() {
                lying.opened[index][knuckle] = (flat - bend).clamp(-most, most) * opening * open[index];
            }
        }
        let open = open[1..].iter().copied().fold(1.0, f32::min);
        Self {
            on_body: on_skin * f32::from(palm.is_on_body && !palm.is_posed) * open,
            on_floor: on_floor * open,
            ..lying
        }
    }

    /// Opens the fingers of a frame, and of its skinning matrices.
    pub fn flatten(&self, body: &Body, arm: &Arm, frame: &mut Frame, palette: &mut [Affine3A]) {
        curl_further(body, arm, self.opened, frame, palette);
    }
}

/// By so many radians for each digit and knuckle.
pub(super) fn curl_further(
    body: &Body,
    arm: &Arm,
    angles: [Vec3A; 5],
    frame: &mut Frame,
    palette: &mut [Affine3A],
) {
    if angles == [Vec3A::ZERO; 5] {
        return;
    }
    for (digit, angles) in arm.digits.iter().zip(angles) {
        for (knuckle, angle) in digit.iter().zip(angles.to_array()) {
            frame.local.turn(knuckle.joint, Quat::from_axis_angle(knuckle.axis.into(), angle));
        }
    }
    let skeleton = body.skeleton();
    for joint in skeleton.subtree(arm.limb.end).into_iter().skip(1) {
        let above = skeleton.parent(joint).map_or(Affine3A::IDENTITY, |parent| frame.model[parent.index()]);
        frame.model[joint.index()] = above * frame.local.get(joint).to_affine();
        palette[joint.index()] = frame.model[joint.index()] * body.inverse_binds()[joint.index()];
    }
}
