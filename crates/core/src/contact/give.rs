//! How far flesh gives before tailoring moves a joint, in metres. Some overlap at a crease looks more natural than a
//! splayed pose.

/// An upper arm, a forearm and a hand, against the body or the other arm.
pub(super) const ARM: [f32; 3] = [0.02, 0.012, 0.003];
/// A leg against the other, and a thigh against the belly.
pub(super) const LEG: f32 = 0.014;
pub(super) const BELLY: f32 = 0.028;
/// Any skin against the floor, and against a seat.
pub(super) const FLOOR: f32 = 0.008;
pub(super) const SEAT: f32 = 0.008;
/// The trunk, the head or a limb against a partner or an object.
pub(super) const OTHERS: f32 = 0.005;

/// Up to this share of its length, an upper arm or a thigh is one flesh with the trunk, and may lie in it as deep as it will.
pub(super) const CREASE: f32 = 0.5;
