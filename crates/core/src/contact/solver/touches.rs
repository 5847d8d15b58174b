//! The cost of a part that is away from what it touches.

use glam::Vec3A;

use super::equations::{NormalEquations, one_sided};
use super::rounds::Phase;
use super::state::PartState;
use super::{Anchor, Solver};
use crate::rig::smoothstep;

/// The weight of a metre beyond a touch's slack. It keeps the part on the same skin.
const FIRM: f32 = 1.3e5;
/// Metres of slack and the weight of a metre beyond, for the pull that closes the last gap at the nearest spot.
const LIGHT: (f32, f32) = (0.004, 8e3);
/// The same, for the pull that lays a part on whatever skin is under it when its spots are out of reach.
const SETTLING: (f32, f32) = (0.006, 9e3);
/// The same for a pad.
const PAD: (f32, f32) = (0.003, 2.5e3);
/// Metres beyond its slack at which a pull stops growing, so that flesh always wins.
const STRETCH: f32 = 0.009;
/// Metres at which a spot has lost half its hold on the part.
const FAR: f32 = 0.08;

/// The nearest point of a part is drawn to a spot.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Touch {
    pub spot: Anchor,
    /// Metres from the spot at which the part belongs, and by which it may be further.
    pub gap: f32,
    pub slack: f32,
    /// How much of the gap is air, and not cloth over the spot.
    pub hover: f32,
    /// From 0 to 1.
    pub weight: f32,
}

/// A point of a part that is drawn to whatever skin is under it.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Pad {
    pub point: Vec3A,
    /// From 0 to 1.
    pub weight: f32,
}

/// The residual and the weight of a pull that misses by so many metres.
fn pull(miss: f32, (slack, stiffness): (f32, f32)) -> (f32, f32) {
    let (residual, share) = one_sided(slack - miss, 0.002);
    (residual, stiffness * share / (-residual / STRETCH).max(1.0))
}

impl Solver {
    /// Not before the part has slid to its spots.
    pub(super) fn lay_pads(&mut self, index: usize, own: &PartState, equations: &mut NormalEquations) {
        let Self { linkage, obstacles, row, phase, .. } = self;
        if own.pads.is_empty() || *phase == Phase::Loose {
            return;
        }
        let (joint, skin) = (self.parts[index].joint, linkage.skin(self.parts[index].joint));
        let centre = skin.transform_point3a(own.balls.centre);
        obstacles.focus(own.lies_on(), &linkage.palette, centre, own.balls.radius, FAR);
        for pad in &own.pads {
            let point = skin.transform_point3a(pad.point);
            if let Some(surface) = obstacles.around(&linkage.palette, point, FAR).surfaces[0] {
                linkage.add_motion(joint, point, -surface.normal, row);
                Anchor::Skin(surface.influence.into(), point).add_motion(linkage, point, surface.normal, row);
                let (residual, stiffness) = pull(surface.distance, PAD);
                let nearness = smoothstep(FAR, 0.5 * FAR, surface.distance);
                equations.add(row, residual, stiffness * pad.weight * nearness * own.grasp.sqrt());
            }
        }
    }

    /// Returns the metres by which the part misses all its spots.
    pub(super) fn hold_touches(
        &mut self,
        index: usize,
        own: &PartState,
        equations: &mut NormalEquations,
    ) -> f32 {
        let Self { linkage, obstacles, row, phase, .. } = self;
        let Some(first) = own.touches.first() else { return 0.0 };
        let (joint, mut nearest) = (self.parts[index].joint, (f32::MAX, Vec3A::ZERO));
        let (skin, into_part) = (linkage.skin(joint), linkage.skin(joint).inverse());
        for (rank, touch) in own.touches.iter().enumerate() {
            let spot = touch.spot.position(linkage);
            let point = own.points.centre_of(own.points.nearest(into_part.transform_point3a(spot)).0);
            let point = skin.transform_point3a(point);
            let (miss, toward) = (point.distance(spot) - touch.gap, (spot - point).normalize_or_zero());
            linkage.add_motion(joint, point, toward, row);
            touch.spot.add_motion(linkage, point, -toward, row);
            // Both pulls act along one line, so they are summed as one.
            let pulls =
                [pull(miss, (touch.slack, FIRM)), if rank == 0 { pull(miss, LIGHT) } else { (0.0, 0.0) }];
            let stiffness = (pulls[0].1 + pulls[1].1).max(f32::MIN_POSITIVE);
            let residual = (pulls[0].0 * pulls[0].1 + pulls[1].0 * pulls[1].1) / stiffness;
            equations.add(row, residual, stiffness * own.grasp * touch.weight / (1.0 + (miss / FAR).powi(4)));
            if miss < nearest.0 {
                nearest = (miss, point);
            }
        }
        let (miss, point) = nearest;
        if *phase > Phase::Loose
            && miss > first.slack
            && matches!(first.spot, Anchor::Skin(..))
            && let Some(surface) =
                obstacles.probe(own.lies_on(), &linkage.palette, point, 1.5 * FAR).surfaces[0]
        {
            linkage.add_motion(joint, point, -surface.normal, row);
            Anchor::Skin(surface.influence.into(), point).add_motion(linkage, point, surface.normal, row);
            let (residual, stiffness) = pull(surface.distance - first.hover, (SETTLING.0, SETTLING.1));
            equations.add(row, residual, stiffness * first.weight * own.grasp.sqrt());
        }
        miss - first.slack
    }
}
