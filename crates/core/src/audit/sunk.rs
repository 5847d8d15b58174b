//! Where a body is inside itself or under the floor in one pose, for showing it.

use glam::{Affine3A, Vec3, Vec3A};

use super::limbs::Overlap;
use super::meaning::obstacles;
use super::posed::PosedSurface;
use super::surface::Region;
use super::{Finding, FloorPart, Kind, MM, Surface};
use crate::contact::Lane;
use crate::rig::Side;

/// Of one part's points under the floor, about so many are given.
const MOST_UNDER: usize = 40;

/// A point of a limb that lies inside the body, or one of the skin under the floor.
#[derive(Debug, Clone, Copy)]
pub struct Sunk {
    /// These three are as in a [`Finding`].
    pub kind: Kind,
    pub side: Option<Side>,
    pub part: Option<FloorPart>,
    pub point: Vec3,
    pub mm: f32,
}

impl Sunk {
    /// Whether it is one of the points that a finding is about.
    pub fn is_of(&self, finding: &Finding) -> bool {
        (self.kind, self.side, self.part) == (finding.kind, finding.side, finding.part)
    }

    /// The limb that it lies on, or else the root.
    pub fn lane(&self) -> Lane {
        self.kind.lane(self.side, self.part)
    }
}

impl Surface {
    /// Of the points that an audit measures, those that are sunk when the body is skinned by `palette`.
    pub fn sunk(&self, palette: &[Affine3A]) -> Vec<Sunk> {
        let (mut posed, mut found) = (PosedSurface::at_rest(self), Vec::new());
        posed.skin(palette);
        for (side, probes) in Side::BOTH.into_iter().zip(&self.probes) {
            for (kind, vertices) in [(Kind::HandSunk, &probes.hand), (Kind::ForearmSunk, &probes.forearm)] {
                found.extend(inside(&posed, kind, side, vertices, obstacles(side)));
            }
            for overlap in Overlap::ALL {
                let vertices = overlap.probes(self, side);
                found.extend(inside(&posed, overlap.kind(), side, vertices, [overlap.obstacle(side)]));
            }
        }
        let floor = self.underside.floor;
        for patch in &self.underside.patches {
            let (part, side) = FloorPart::of(patch.part);
            let mut under: Vec<Vec3A> = posed.points(&patch.skin);
            under.retain(|point| point.y < floor);
            under.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
            found.extend(under.iter().step_by(under.len() / MOST_UNDER + 1).map(|&point| Sunk {
                kind: Kind::FloorSunk,
                side,
                part: Some(part),
                point: point.into(),
                mm: (floor - point.y) * MM,
            }));
        }
        found
    }
}

fn inside<const N: usize>(
    posed: &PosedSurface,
    kind: Kind,
    side: Side,
    vertices: &[u32],
    obstacles: [Region; N],
) -> Vec<Sunk> {
    let points = posed.points(vertices);
    // One query for a whole limb is far quicker, and most limbs are clear.
    if posed.least(&points, obstacles, 0.0).is_none() {
        return Vec::new();
    }
    let gaps = points.iter().filter_map(|&point| posed.least(&[point], obstacles, 0.0));
    gaps.map(|gap| Sunk {
        kind,
        side: Some(side),
        part: None,
        point: gap.point.into(),
        mm: -gap.distance * MM,
    })
    .collect()
}
