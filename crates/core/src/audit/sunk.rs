//! Where the arms are inside the body in one pose, for showing it.

use glam::{Affine3A, Vec3};

use super::meaning::obstacles;
use super::posed::PosedSurface;
use super::{Kind, MM, Surface};
use crate::rig::Side;

/// A point of a hand or a forearm that lies inside the body.
#[derive(Debug, Clone, Copy)]
pub struct Sunk {
    /// `HandSunk` or `ForearmSunk`.
    pub kind: Kind,
    pub side: Side,
    pub point: Vec3,
    pub mm: f32,
}

impl Surface {
    /// Of the points that an audit measures, those that are inside when the body is skinned by `palette`.
    pub fn sunk(&self, palette: &[Affine3A]) -> Vec<Sunk> {
        let (mut posed, mut found) = (PosedSurface::at_rest(self), Vec::new());
        posed.skin(palette);
        for (side, probes) in Side::BOTH.into_iter().zip(&self.probes) {
            for (kind, vertices) in [(Kind::HandSunk, &probes.hand), (Kind::ForearmSunk, &probes.forearm)] {
                let points = posed.points(vertices);
                // One query for a whole limb is far quicker, and most limbs are clear.
                if posed.least(&points, obstacles(side), 0.0).is_some() {
                    let gaps = points.iter().filter_map(|&point| posed.least(&[point], obstacles(side), 0.0));
                    found.extend(gaps.map(|gap| Sunk {
                        kind,
                        side,
                        point: gap.point.into(),
                        mm: -gap.distance * MM,
                    }));
                }
            }
        }
        found
    }
}
