//! What one arm does on a clip's source body, in terms that any body of the character can be measured against.

use glam::Quat;

use super::playback::Sample;
use super::posed::PosedSurface;
use super::solid::SkinPoint;
use super::surface::{Region, Surface};
use super::{MM, Tolerances};
use crate::contact::Atlas;
use crate::rig::{Part, Segment, Side, Transform};

/// Metres inside the body.
const DEEP: f32 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(super) struct Meant {
    pub touch: Option<Touch>,
    /// The metres by which the animator left the hand and the forearm inside the body.
    pub depths: [f32; 2],
    pub pose: Pose,
    /// How the hand is turned on the character, while it must keep its aim.
    pub aim: Option<Quat>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub spot: Spot,
    /// How far off it hovers, in metres.
    pub hover: f32,
    /// For a touch that was made on another character, the size of its place here, as on a person 1.7 m tall.
    pub scale: Option<f32>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Spot {
    Skin(SkinPoint),
    /// Anywhere on it: two characters' hands have too little in common for more.
    OtherHand,
}

/// How an arm is held.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pose {
    /// Radians by which the upper arm, and the line from the shoulder to the wrist, are raised from the trunk's way down.
    pub lift: f32,
    rise: f32,
    /// The hand's turn from rest.
    pub aim: Quat,
}

pub(super) fn obstacles(side: Side) -> [Region; 2] {
    [Region::Trunk, Region::Arm(side.other())]
}

impl Pose {
    pub fn of(surface: &Surface, sample: &Sample, side: Side) -> Self {
        let (rig, model) = (&surface.rig, sample.frame.model());
        let (chain, hand) = (rig.arm(side).limb.chain(model), rig.arm(side).limb.end);
        let aim = Transform::from_affine(sample.palette[hand.index()]).rotation;
        Self {
            lift: rig.lift(side, model),
            rise: (chain.end - chain.root).angle_between(rig.down(model)),
            aim,
        }
    }

    /// Radians by which it is raised over the source's. A hand above the shoulder is as high as the head is large.
    pub fn drift_from(&self, source: &Self) -> f32 {
        let rise = if source.rise < std::f32::consts::FRAC_PI_3 { self.rise - source.rise } else { 0.0 };
        rise.max(self.lift - source.lift)
    }
}

impl Meant {
    /// `onto` leads from the source to the character's neutral body, if it is another. Overlaps count if it `is_keyed`.
    pub fn read(
        source: &PosedSurface,
        sample: &Sample,
        side: Side,
        onto: Option<(&Atlas, &Surface)>,
        (tolerances, is_keyed): (&Tolerances, bool),
    ) -> Self {
        let (probes, surface) = (&source.surface.probes[side.index()], source.surface);
        let hand = source.points(&probes.hand);
        let gap = source.least(&hand, obstacles(side), tolerances.touch / MM);
        let touch = gap.and_then(|gap| {
            // The skin nearest to a finger that is deep in the body may be on any side. It went in by the heel of the hand.
            let arm = surface.rig.arm(side);
            let heel = sample.frame.model()[arm.limb.end.index()].transform_point3a(arm.palm / 2.0);
            let point = if gap.distance < -DEEP { heel } else { gap.point };
            let spot = source.nearest_skin(point, obstacles(side))?;
            // A hand that was keyed so deep may be some way from that skin too.
            let reach = hand.iter().map(|point| point.distance(source.place(spot))).fold(f32::MAX, f32::min);
            let hover = if is_keyed && gap.distance < -DEEP { reach } else { gap.distance.max(0.0) };
            let Some((atlas, neutral)) = onto else {
                return Some(Touch { spot: Spot::Skin(spot), hover, scale: None });
            };
            let part = surface.part(spot.nearest_corner());
            let spot = match part {
                Part::Arm(_, Segment::End) => Spot::OtherHand,
                _ => Spot::Skin(
                    neutral.skin_point(&atlas.find(part, spot.position(&surface.positions).into())?),
                ),
            };
            Some(Touch { spot, hover, scale: Some(atlas.scale(part)) })
        });
        let forearm = || source.least(&source.points(&probes.forearm), obstacles(side), 0.0);
        let depths = if is_keyed {
            [gap, forearm()].map(|gap| gap.map_or(0.0, |gap| (-gap.distance).max(0.0)))
        } else {
            [0.0; 2]
        };
        Self { touch, depths, pose: Pose::of(surface, sample, side), aim: None }
    }
}
