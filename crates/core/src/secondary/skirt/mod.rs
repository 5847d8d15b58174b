//! Cloth that hangs round both legs, as chains that are tied side by side. All such garments of an outfit share them, and so keep their order.

mod grid;
mod knots;
mod obstacles;
mod profile;
mod ring;
mod step;

use glam::{Quat, Vec3, Vec3A};

use self::grid::Grid;
use self::knots::{Knot, axes, knots};
use self::profile::{Bones, Over};
use self::ring::{Columns, Points};
pub(super) use self::step::SkirtState;
use super::AddedJoint;
use super::capsule::along;
use super::outfit::Dressed;
use crate::body::{Influence, ShapedMesh};
use crate::rig::{Humanoid, JointId, Part, Segment, Side, smoothstep};

const COLUMNS: usize = 16;
const MOST_ROWS: usize = 8;
/// Metres that a knot keeps from the body, for the folds and the cloth between knots.
const MARGIN: f32 = 0.01;

/// The share of its thickness that a thigh loses under the cloth.
const TUCK: f32 = 0.28;

/// The share of its radius that is left under a thigh on a seat.
const BORNE: f32 = 0.75;

/// A ring of knots, at rest in model space. Whatever follows from their places is quicker worked out than fetched.
#[derive(Debug, Default)]
struct Row {
    at: Points,
    /// Their weights on the thighs and the shins. The rest is on the hips.
    weights: [Columns; 4],
    /// Metres that they can go inward from where the plain weights put them.
    give: Columns,
    /// The [profile](Over::profile) of the thighs, and of the shins.
    profiles: [[Columns; 4]; 2],
    /// 0 if it hangs round the thighs, and 1 for the shins.
    segment: usize,
}

#[derive(Debug)]
pub(super) struct Skirt {
    pub grid: Grid,
    /// From row 0.
    rows: Vec<Row>,
    /// Metres that row 1 can go inward from where the hips alone would put it.
    waist: Columns,
    /// The hips, the thighs and the shins.
    carriers: [JointId; 5],
    /// The thighs, and the shins.
    legs: [Bones; 2],
    palms: [(JointId, Vec3A); 2],
    /// Metres by which a seat is under the hip joints, and under the thighs' bones at its edge.
    seat: [f32; 2],
    /// The number of its first added joint.
    first: usize,
}

/// What a knot must keep out of.
struct Solids {
    legs: [Bones; 2],
    flesh: [Vec<Over>; 2],
    trunk: Vec<Vec3>,
}

impl Skirt {
    pub fn new(dressed: &Dressed, added: &mut Vec<AddedJoint>) -> Option<Self> {
        let (skeleton, rig, first) = (dressed.skeleton, dressed.rig, added.len());
        let grid = Grid::new(dressed, JointId((skeleton.len() + first) as u16))?;
        let (knots, solids) = (knots(dressed, &grid)?, Solids::new(dressed)?);
        let carriers = [rig.hips, rig.legs[0].upper, rig.legs[1].upper, rig.legs[0].lower, rig.legs[1].lower];
        for (row, column) in (1..knots.len()).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
            let (Knot { at, weights }, name) = (knots[row][column], format!("skirt{}_{row}", column + 1));
            let influence = Influence::strongest(carriers.into_iter().zip(weights));
            let influence = influence.unwrap_or(Influence::rigid(rig.hips));
            let axes = Quat::from_mat3(&axes(&knots, row, column));
            added.push(AddedJoint { name, parent: influence.owner(), at, axes, influence });
        }
        Some(Self {
            rows: (0..knots.len()).map(|row| solids.row(&knots, row)).collect(),
            waist: Columns(std::array::from_fn(|column| solids.waist(&knots, column))),
            grid,
            carriers,
            legs: solids.legs,
            palms: dressed.palms(),
            seat: [seat(dressed), dressed.legs(Segment::Upper)?[0].radius(obstacles::EDGE) * BORNE],
            first,
        })
    }

    /// Slims the thighs of a mesh under it, well above its hem. That leaves room for the cloth where it creases at the groin.
    pub fn tuck(&self, shaped: &mut ShapedMesh, rig: &Humanoid) {
        let neutral = shaped.mesh.positions.iter().zip(&shaped.mesh.influences);
        for (at, (&neutral, influence)) in shaped.positions.iter_mut().zip(neutral) {
            let over_hem = self.grid.rows as f32 - self.grid.place(neutral).y;
            let inward = Side::BOTH.map(|side| {
                let own = influence.iter().filter(|it| rig.part(it.0) == Part::Leg(side, Segment::Upper));
                let (bone, at) = (self.legs[0][side.index()], Vec3A::from(*at));
                // A buttock is only half the thigh's.
                (bone[0].lerp(bone[1], along(bone, at)) - at) * smoothstep(0.0, 0.5, own.map(|it| it.1).sum())
            });
            *at += Vec3::from(inward[0] + inward[1]) * TUCK * smoothstep(0.0, 2.0, over_hem);
        }
    }
}

/// How far the skin reaches under the hip joints when the thighs are level.
fn seat(dressed: &Dressed) -> f32 {
    let (rig, hip) = (dressed.rig, dressed.skeleton.position(dressed.rig.legs[0].upper));
    let depths = dressed.skin().map(|(at, influence)| {
        let depth = |(joint, weight): (JointId, f32)| match rig.part(joint) {
            Part::Leg(_, Segment::Upper) => (hip.z - at.z) * weight,
            Part::Trunk => (hip.y - at.y) * weight,
            _ => 0.0,
        };
        influence.iter().map(depth).sum::<f32>()
    });
    depths.fold(0.0, f32::max)
}

impl Solids {
    fn new(dressed: &Dressed) -> Option<Self> {
        let bones = |segment| Some(dressed.legs(segment)?.map(|capsule| capsule.ends));
        let legs = [bones(Segment::Upper)?, bones(Segment::Lower)?];
        let flesh = [(Segment::Upper, &legs[0]), (Segment::Lower, &legs[1])].map(|(segment, bones)| {
            let points = dressed.solid_points(|part| matches!(part, Part::Leg(_, own) if own == segment));
            points.into_iter().map(|point| Over::new(bones, point.into())).collect()
        });
        let trunk = dressed.skin().filter(|(_, it)| dressed.rig.part(it.owner()) == Part::Trunk);
        Some(Self { legs, flesh, trunk: trunk.map(|(at, _)| at).collect() })
    }

    fn row(&self, knots: &[[Knot; COLUMNS]], number: usize) -> Row {
        let height = knots[number].iter().map(|knot| knot.at.y).sum::<f32>() / COLUMNS as f32;
        let mut row = Row { segment: usize::from(height < self.legs[0][0][1].y), ..Row::default() };
        for (column, knot) in knots[number].iter().enumerate() {
            let put = |all: &mut [Columns], values: &[f32]| {
                all.iter_mut().zip(values).for_each(|(own, &value)| own.0[column] = value);
            };
            let length = link(knots, number.max(1), column);
            let overs = self.legs.each_ref().map(|bones| Over::new(bones, knot.at.into()));
            for (segment, over) in overs.iter().enumerate() {
                let [start, end] = self.legs[segment][0];
                let profile = over.profile(&self.flesh[segment], length / start.distance(end), MARGIN);
                put(&mut row.profiles[segment], &profile.to_array());
            }
            put(&mut row.at, &knot.at.to_array());
            put(&mut row.weights, &knot.weights[1..]);
            // It never gets as far as the bones, and so never to their other side.
            row.give.0[column] = overs[0].height.min(overs[1].height) - 2.0 * MARGIN;
        }
        row
    }

    fn waist(&self, knots: &[[Knot; COLUMNS]], column: usize) -> f32 {
        let (at, outward) = (knots[1][column].at, axes(knots, 1, column).z_axis);
        let beside = self.trunk.iter().filter(|point| (point.y - at.y).abs() < link(knots, 1, column) / 2.0);
        beside.map(|point| (at - point).dot(outward) - MARGIN).fold(f32::MAX, f32::min).max(0.0)
    }
}

/// Metres from a knot to the one above.
fn link(knots: &[[Knot; COLUMNS]], row: usize, column: usize) -> f32 {
    knots[row][column].at.distance(knots[row - 1][column].at)
}
