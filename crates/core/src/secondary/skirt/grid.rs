//! Where a skirt's joints lie on the neutral body, and which vertices they carry.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::{COLUMNS, MOST_ROWS};
use crate::body::Mesh;
use crate::rig::{Humanoid, JointId, Part};
use crate::secondary::added::hand_over;
use crate::secondary::outfit::{Dressed, Kind};

/// As shares of a thigh's length: how far over the hip joints cloth starts to hang, and the height of a row.
const START: f32 = 0.12;
const ROW: f32 = 0.25;

/// Columns go round from the front toward the left, and none is on the centre line. Row 0 is where the cloth hangs from, and has no joints.
#[derive(Debug)]
pub(in crate::secondary) struct Grid {
    /// The middle of row 0.
    top: Vec3,
    /// The cloth's depth over its width, by which columns are spread evenly.
    aspect: f32,
    spacing: f32,
    /// Without row 0.
    pub(super) rows: usize,
    first: JointId,
}

pub(super) fn is_sleeve(mesh: &Mesh, vertex: usize, rig: &Humanoid) -> bool {
    matches!(rig.part(mesh.influences[vertex].owner()), Part::Arm(..))
}

impl Grid {
    pub(super) fn new(dressed: &Dressed, first: JointId) -> Option<Self> {
        let (neutral, rig) = (dressed.body.character().skeleton(), dressed.rig);
        let [hip, knee] = [rig.legs[0].upper, rig.legs[0].lower].map(|joint| neutral.position(joint));
        let (thigh, y) = (hip.distance(knee), hip.y + START * hip.distance(knee));
        let points = dressed.of_kind(Kind::Skirt).flat_map(|shaped| {
            let own = shaped.mesh.positions.iter().enumerate();
            own.filter(move |&(vertex, at)| at.y < y && !is_sleeve(&shaped.mesh, vertex, rig)).map(|it| *it.1)
        });
        let (low, high) = (points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?);
        let rows = (((y - low.y) / (ROW * thigh)).round() as usize).clamp(2, MOST_ROWS);
        let aspect = ((high.z - low.z) / (high.x - low.x)).sqrt();
        let top = Vec3::new(hip.midpoint(neutral.position(rig.legs[1].upper)).x, y, low.z.midpoint(high.z));
        (aspect.is_normal()).then_some(Self { top, aspect, spacing: (y - low.y) / rows as f32, rows, first })
    }

    /// A point's column and row.
    pub(super) fn place(&self, at: Vec3) -> Vec2 {
        let off = at - self.top;
        let column = (off.x * self.aspect).atan2(off.z) / TAU * COLUMNS as f32 - 0.5;
        Vec2::new(column.rem_euclid(COLUMNS as f32), -off.y / self.spacing)
    }

    /// The row and the column of each of the four knots round a place, with its share.
    pub(super) fn knots(&self, place: Vec2) -> [(usize, usize, f32); 4] {
        let down = place.y.clamp(0.0, self.rows as f32);
        let (row, column, round) = ((down as usize).min(self.rows - 1), place.x as usize, place.x.fract());
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(below, beside)| {
            let share = |step: usize, part: f32| if step == 0 { 1.0 - part } else { part };
            (row + below, (column + beside) % COLUMNS, share(below, down - row as f32) * share(beside, round))
        })
    }

    /// Those round a vertex, if it hangs.
    fn carriers(&self, mesh: &Mesh, vertex: usize, rig: &Humanoid) -> Option<[(usize, usize, f32); 4]> {
        let place = self.place(mesh.positions[vertex]);
        (place.y > 0.0 && place.y < self.rows as f32 + 0.5 && !is_sleeve(mesh, vertex, rig))
            .then(|| self.knots(place))
    }

    pub fn reweigh(&self, mesh: &mut Mesh, rig: &Humanoid) {
        for vertex in 0..mesh.positions.len() {
            let Some(knots) = self.carriers(mesh, vertex, rig) else { continue };
            let share: f32 = knots.iter().filter(|knot| knot.0 > 0).map(|knot| knot.2).sum();
            let joints = knots.into_iter().filter(|knot| knot.0 > 0).map(|(row, column, own)| {
                (JointId(self.first.0 + ((row - 1) * COLUMNS + column) as u16), own / share)
            });
            hand_over(mesh, vertex, share, joints);
        }
    }
}
