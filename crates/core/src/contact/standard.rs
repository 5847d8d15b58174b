//! The standard slots: their names, and where on any humanoid each is looked for.

use crate::rig::{Part, Segment};

/// Where a slot's ray starts and which way it leaves the body. Azimuths are degrees from the front toward
/// the slot's own side.
#[derive(Debug, Clone, Copy)]
pub(super) enum Site {
    /// From the trunk's axis: at a height of 0 at the hip joints and 1 at the shoulder joints, and an azimuth.
    Trunk(f32, f32),
    /// Upward, from this share of the way from the neck out to the shoulder joint.
    Shoulder(f32),
    /// From the middle of the neck, at an azimuth.
    Neck(f32),
    /// From the middle of the head, at an azimuth and an elevation.
    Skull(f32, f32),
    /// Forward through the face: at a height of 0 at the nose's tip and -1 under the chin, and a share of
    /// the head's half width to the side.
    Face(f32, f32),
    /// From a share of the way along a bone, at an azimuth. The front of a forearm or a hand is its palm's
    /// side, and the front of a foot is its top.
    Arm(Segment, f32, f32),
    Leg(Segment, f32, f32),
}

use Segment::{End, Lower, Upper};
use Site::{Arm, Face, Leg, Neck, Shoulder, Skull, Trunk};

pub(super) const CENTRAL: [(&str, Site); 16] = [
    ("head.top", Skull(0.0, 85.0)),
    ("head.back", Skull(180.0, 15.0)),
    ("forehead", Face(1.05, 0.0)),
    ("nose", Face(0.0, 0.0)),
    ("mouth", Face(-0.43, 0.0)),
    ("chin", Face(-0.85, 0.0)),
    ("neck.front", Neck(0.0)),
    ("neck.back", Neck(180.0)),
    ("chest.upper", Trunk(0.95, 0.0)),
    ("chest.front", Trunk(0.74, 0.0)),
    ("stomach.front", Trunk(0.5, 0.0)),
    ("belly.front", Trunk(0.27, 0.0)),
    ("pelvis.front", Trunk(0.03, 0.0)),
    ("back.upper", Trunk(0.92, 180.0)),
    ("back.middle", Trunk(0.58, 180.0)),
    ("back.lower", Trunk(0.26, 180.0)),
];

/// Each exists twice, as `.left` and `.right`.
pub(super) const SIDED: [(&str, Site); 39] = [
    ("temple", Skull(62.0, 25.0)),
    ("eye", Face(0.5, 0.38)),
    ("cheek", Face(-0.2, 0.55)),
    ("ear", Skull(97.0, -5.0)),
    ("neck.side", Neck(90.0)),
    ("shoulder.top", Shoulder(0.8)),
    ("collarbone", Trunk(1.0, 50.0)),
    ("chest.front", Trunk(0.75, 32.0)),
    ("chest.side", Trunk(0.72, 80.0)),
    ("ribs.front", Trunk(0.52, 42.0)),
    ("ribs.side", Trunk(0.52, 90.0)),
    ("belly.front", Trunk(0.28, 42.0)),
    ("waist.side", Trunk(0.33, 90.0)),
    ("hip.front", Trunk(0.07, 48.0)),
    ("hip.side", Trunk(0.12, 90.0)),
    ("buttock", Trunk(-0.02, 145.0)),
    ("back.lower", Trunk(0.28, 135.0)),
    ("shoulderblade", Trunk(0.82, 138.0)),
    ("thigh.upper.front", Leg(Upper, 0.3, 0.0)),
    ("thigh.upper.side", Leg(Upper, 0.22, 90.0)),
    ("thigh.front", Leg(Upper, 0.62, 0.0)),
    ("thigh.side", Leg(Upper, 0.55, 90.0)),
    ("thigh.back", Leg(Upper, 0.5, 180.0)),
    ("knee.front", Leg(Upper, 0.97, 0.0)),
    ("knee.side", Leg(Upper, 0.95, 90.0)),
    ("shin", Leg(Lower, 0.5, 0.0)),
    ("calf", Leg(Lower, 0.35, 180.0)),
    ("foot.top", Leg(End, 0.7, 0.0)),
    ("upperarm.front", Arm(Upper, 0.55, 0.0)),
    ("upperarm.side", Arm(Upper, 0.45, 90.0)),
    ("upperarm.back", Arm(Upper, 0.6, 180.0)),
    ("elbow", Arm(Upper, 0.98, 180.0)),
    ("forearm.top", Arm(Lower, 0.45, 180.0)),
    ("forearm.under", Arm(Lower, 0.45, 0.0)),
    ("wrist.top", Arm(Lower, 0.93, 180.0)),
    ("wrist.under", Arm(Lower, 0.93, 0.0)),
    ("palm", Arm(End, 1.0, 0.0)),
    ("hand.back", Arm(End, 1.0, 180.0)),
    ("fingers", Arm(End, 1.7, 0.0)),
];

/// The radius of a slot's zone, in metres on a character 1.7 m tall. A trunk's reaches far, since a wider body
/// takes up the space in which a slimmer one's hands swing.
pub(super) fn zone_on(part: Part) -> f32 {
    match part {
        Part::Trunk | Part::Leg(..) => 0.42,
        Part::Head => 0.3,
        Part::Arm(..) => 0.22,
    }
}
