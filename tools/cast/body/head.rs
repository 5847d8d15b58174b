//! The cage of the head: a grid laid over the skull, with holes for the loops of eye, mouth and ear.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cage::{Cage, Point, Ring, rim};
use super::skull::{self, to_head, to_model};
use super::{ear, eye, mouth};
use crate::math::{cos, dab, lerp, signed_power, sin};
use crate::model::Weights;

/// Degrees round from the nose.
const COLUMNS: [f32; 17] =
    [0.0, 3.0, 6.2, 9.8, 14.0, 19.5, 26.0, 33.5, 43.0, 55.0, 70.0, 86.0, 100.0, 118.0, 139.0, 160.0, 180.0];
/// The columns that carry on into the neck and over the crown.
const COARSE_COLUMNS: [usize; 11] = [0, 2, 4, 6, 8, 10, 12, 13, 14, 15, 16];
/// Each row's height at the face, the ear and the back, and how widely its front columns spread.
const ROWS: [[f32; 4]; 19] = [
    [-114.0, -98.0, -86.0, 2.4],
    [-112.0, -88.0, -80.0, 2.0],
    [-110.0, -80.0, -73.0, 1.6],
    [-101.0, -72.0, -66.0, 1.5],
    [-88.0, -64.0, -60.0, 1.55],
    [-68.0, -57.0, -54.0, 1.6],
    [-52.0, -49.0, -47.0, 1.4],
    [-45.0, -42.0, -40.0, 1.12],
    [-40.0, -35.0, -33.0, 1.0],
    [-34.5, -27.0, -25.0, 1.0],
    [-28.0, -19.0, -16.0, 1.0],
    [-21.0, -10.0, -6.0, 1.0],
    [-7.0, 0.0, 5.0, 1.0],
    [8.0, 12.0, 17.0, 1.0],
    [24.0, 26.0, 30.0, 1.1],
    [37.0, 41.0, 45.0, 1.3],
    [55.0, 59.0, 62.0, 1.6],
    [75.0, 78.0, 80.0, 1.9],
    [93.0, 95.0, 96.0, 2.3],
];
/// The rows and the columns that bound each hole.
type Hole = ([usize; 2], [usize; 2]);
const MOUTH: Hole = ([4, 6], [0, 4]);
const EYE: Hole = ([11, 14], [2, 8]);
const EAR: Hole = ([8, 12], [11, 12]);

/// The left half of the head, which is the same on every physique.
pub struct Head {
    pub cage: Cage,
    pub seam: Vec<usize>,
    /// The lowest row, which meets the neck.
    pub base: Ring,
    /// The edge of the eyelids.
    pub lids: Ring,
}

impl Head {
    pub fn new() -> Self {
        let mut cage = Cage::default();
        let rows: Vec<Ring> =
            (0..ROWS.len()).map(|row| cage.ring(COLUMNS.len(), |column| grid_point(row, column))).collect();
        for (row, pair) in rows.windows(2).enumerate() {
            let within = |[first, last]: [usize; 2], index| (first..last).contains(&index);
            let is_hole =
                |column| [MOUTH, EYE, EAR].iter().any(|hole| within(hole.0, row) && within(hole.1, column));
            cage.strip(&pair[0], &pair[1], is_hole);
        }
        let mut seam: Vec<usize> = rows.iter().flat_map(|row| [row[0], row[COLUMNS.len() - 1]]).collect();
        crown(&mut cage, &mut seam, &rows[ROWS.len() - 1]);

        let grid = cage.points.len();
        let [lips, socket, ear] = [MOUTH, EYE, EAR].map(|(span, columns)| rim(&rows, span, columns));
        mouth::build(&mut cage, &mut seam, &lips[..lips.len() - 1]);
        let lids = eye::build(&mut cage, &socket);
        for _ in 0..3 {
            cage.relax(|index| if socket.contains(&index) || lips.contains(&index) { 0.3 } else { 0.0 });
            cage.points[..grid]
                .iter_mut()
                .for_each(|point| point.at = to_model(skull::nearest(to_head(point.at))));
        }
        ear::build(&mut cage, &ear);
        Self { cage, seam, base: rows[0].clone(), lids }
    }

    /// Joins the head to the top row of a neck in the same cage.
    pub fn attach(&self, cage: &mut Cage, neck: &Ring) {
        cage.narrow(&self.base, neck, &COARSE_COLUMNS);
    }
}

/// A point of the skin on the skull, given in head space.
pub fn skin_point(at: Vec3) -> Point {
    // The jaw carries what lies below a line from the mouth to the ear.
    let below = lerp(-66.0, -45.0, smoothstep(70.0, 0.0, at.z)) - at.y;
    let softness = lerp(8.0, 26.0, smoothstep(20.0, 55.0, at.x));
    let jaw = smoothstep(-softness, softness, below) * smoothstep(-15.0, 45.0, at.z);
    let neck = smoothstep(0.0, 45.0, -72.0 - 0.55 * (at.z + 10.0).max(-20.0) - at.y + 12.0);
    let weights = Weights::rigid("head").toward("jaw", jaw).toward("neck", 0.7 * neck);
    Point { cling: 1.0, ..Point::new(to_model(at), weights) }
}

fn grid_point(row: usize, column: usize) -> Point {
    let [face, side, back, spread] = ROWS[row];
    let plain = COLUMNS[column];
    let angle = plain
        + (spread - 1.0)
            * 22.0
            * smoothstep(-30.0, 30.0, plain).mul_add(2.0, -1.0)
            * smoothstep(125.0, 25.0, plain);
    let y = lerp(lerp(face, side, smoothstep(15.0, 100.0, angle)), back, smoothstep(90.0, 180.0, angle));
    let around =
        vec3(sin(angle), 0.0, cos(angle)).with_x(if column.is_multiple_of(16) { 0.0 } else { sin(angle) });
    let at = match row {
        0 => skull::cast(skull::bare, vec3(0.0, y, -16.0), around),
        1 => {
            let [neck, jaw] = [0, 2].map(|row| to_head(grid_point(row, column).at));
            skull::nearest(neck.midpoint(jaw))
        }
        // Rays from above find the jaw's edge, which level ones would pass beneath.
        2 | 3 => {
            let from = vec3(0.0, -50.0, 0.0);
            let reach = lerp(if row == 2 { 72.0 } else { 88.0 }, 52.0, smoothstep(0.0, 90.0, angle));
            skull::cast(skull::bare, from, (around * reach).with_y(y) - from)
        }
        _ => skull::cast(skull::bare, vec3(0.0, y, 0.0), around),
    };
    Point { cling: [0.0, 0.5, 1.0][row.min(2)], ..skin_point(at) }
}

fn crown(cage: &mut Cage, seam: &mut Vec<usize>, top: &Ring) {
    const COLUMNS: [usize; 9] = [0, 3, 6, 8, 10, 12, 14, 15, 16];
    let over = |x: f32, z: f32| skin_point(skull::cast(skull::bare, vec3(x, 60.0, z - 3.0), Vec3::Y));
    let ring = |cage: &mut Cage, count: usize, size: f32| {
        cage.ring(count, |index| {
            let angle = 180.0 * index as f32 / (count - 1) as f32;
            over(77.0 * size * signed_power(sin(angle), 1.0), 92.0 * size * cos(angle))
        })
    };
    let (outer, inner) = (ring(cage, 9, 0.5), ring(cage, 5, 0.25));
    let pole = cage.add(over(0.0, 0.0));
    cage.narrow(top, &outer, &COLUMNS);
    cage.narrow(&outer, &inner, &[0, 2, 4, 6, 8]);
    cage.faces.extend([[&inner[..3], &[pole]].concat(), [&inner[2..], &[pole]].concat()]);
    seam.extend([outer[0], outer[8], inner[0], inner[4], pole]);
}

/// Draws a subdivided point back onto the skull, and raises the nose out of it.
pub fn sculpt(point: &Point) -> Vec3 {
    let loose = to_head(point.at);
    let bare = skull::nearest(loose);
    let mut at = loose.lerp(bare, smoothstep(0.5, 1.0, point.cling));
    if dab(bare, [0.0, -18.0, 90.0], [40.0, 50.0, 30.0]) > 0.0 {
        let from = vec3(bare.x * 0.8, lerp(bare.y, -30.0, 0.12), bare.z - 16.0);
        at += (skull::cast(skull::with_nose, from, bare - from) - bare) * smoothstep(0.2, 0.8, point.cling);
    }
    to_model(at)
}
