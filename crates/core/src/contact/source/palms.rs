//! How a hand that touches its source body lies there: on its palm, its fingertips, or neither.

use glam::{Affine3A, Vec3A};

use crate::contact::hull::{ArmProbes, DigitProbes, Probe};
use crate::rig::{Arm, Skeleton, smoothstep};

/// A palm or a fingertip nearer to the skin than the first lies on it, and one further than the second does not. Metres.
const LYING: [f32; 2] = [0.009, 0.016];
/// The same for the palm of a hand that touches and faces the skin, and for one whose fingers were not captured and only prop it up.
const FLAT: [f32; 2] = [0.015, 0.035];
pub(super) const PROPPED: [f32; 2] = [0.04, 0.06];
/// The palm's points that are looked at.
const POINTS: usize = 24;

/// One hand in one frame. Each weight runs from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact) struct Palm {
    /// How surely it lies flat on something, fingers and all.
    pub flat: f32,
    /// Whether that is the trunk, the head or a leg, and not the other arm.
    pub is_on_body: bool,
    /// Whether the clip poses its fingers.
    pub is_posed: bool,
    /// How surely some point of the palm lies on those, and which, in the hand's [frame](ArmProbes::frame).
    pub touch: f32,
    pub by: Vec3A,
    /// The same for each fingertip, on either.
    pub tips: [f32; 5],
}

/// The skin nearest to a point: the signed distance, the way out, and whether it is the other arm's.
pub(super) type Under = (f32, Vec3A, bool);

pub(super) struct Hand {
    palm: Vec<Probe>,
    digits: DigitProbes,
    pub is_posed: bool,
}

impl Palm {
    /// What this `share` of it says, and where that is surer, what a share of another does.
    pub fn or(self, share: f32, other: Self, other_share: f32) -> Self {
        let most = |own: f32, other: f32| (own * share).max(other * other_share);
        Self {
            flat: most(self.flat, other.flat),
            is_posed: self.is_posed,
            is_on_body: if self.flat * share > other.flat * other_share {
                self.is_on_body
            } else {
                other.is_on_body
            },
            touch: most(self.touch, other.touch),
            by: if self.touch * share > other.touch * other_share { self.by } else { other.by },
            tips: std::array::from_fn(|digit| most(self.tips[digit], other.tips[digit])),
        }
    }
}

impl Hand {
    /// `has_fingers` says whether the clip poses them.
    pub fn new(skeleton: &Skeleton, arm: &Arm, probes: &ArmProbes, has_fingers: bool) -> Self {
        let digits = DigitProbes::new(skeleton, arm, probes);
        Self {
            palm: probes.palm_points(skeleton, arm).take(POINTS).copied().collect(),
            digits,
            is_posed: has_fingers,
        }
    }

    /// `frame` is the hand's own.
    pub fn read(
        &self,
        arm: &Arm,
        palette: &[Affine3A],
        frame: Affine3A,
        mut under: impl FnMut(Vec3A) -> Option<Under>,
    ) -> Palm {
        let tips: [f32; 5] = std::array::from_fn(|digit| {
            let balls = self.digits.bones(digit, palette).next_back().into_iter().flatten();
            let gaps = balls.filter_map(|(centre, radius)| Some(under(centre)?.0 - radius));
            smoothstep(LYING[1], LYING[0], gaps.fold(1.0, f32::min))
        });
        let points =
            self.palm.iter().map(|probe| probe.influence.blend(palette).transform_point3a(probe.position));
        let found: Vec<(Vec3A, Under)> = points.filter_map(|point| Some((point, under(point)?))).collect();
        let Some(&(point, (gap, _, is_arm))) = found.iter().min_by(|a, b| a.1.0.total_cmp(&b.1.0)) else {
            return Palm { tips, ..Palm::default() };
        };
        let near = found.iter().map(|&(_, (own, way_out, _))| way_out * smoothstep(0.03, 0.0, own - gap));
        let facing =
            (palette[arm.limb.end.index()].matrix3 * Vec3A::from(arm.palm_facing)).normalize_or_zero();
        let range = if self.is_posed { FLAT } else { PROPPED };
        let touch = smoothstep(LYING[1], LYING[0], gap);
        Palm {
            flat: tips.into_iter().fold(touch, f32::max)
                * smoothstep(range[1], range[0], gap)
                * smoothstep(0.35, 0.65, -facing.dot(near.sum::<Vec3A>().normalize_or_zero())),
            is_on_body: !is_arm,
            touch: touch * f32::from(!is_arm),
            by: frame.inverse().transform_point3a(point),
            tips,
            ..Palm::default()
        }
    }
}
