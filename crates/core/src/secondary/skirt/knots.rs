//! The knots of a skirt's grid on one body: the innermost cloth, with its folds smoothed away.

use glam::{Mat3, Vec3};

use super::COLUMNS;
use super::grid::{Grid, is_sleeve};
use crate::rig::{Part, Segment};
use crate::secondary::outfit::{Dressed, Kind};

/// What a layer counts for beside the one under it, so that it only stands in where that ends.
const OUTER: f32 = 0.01;

#[derive(Debug, Clone, Copy)]
pub(super) struct Knot {
    pub at: Vec3,
    /// The cloth's own there: on the hips, the thighs and the shins.
    pub weights: [f32; 5],
}

/// The sums from which a plane is fitted to the vertices round a knot, so that one on the hem is not drawn up from it.
#[derive(Clone, Copy)]
struct Sums {
    moments: Mat3,
    places: Mat3,
    weights: [f32; 5],
}

impl Sums {
    fn knot(&self) -> Option<Knot> {
        let whole = self.moments.x_axis.x;
        let steadied = self.moments / whole + Mat3::from_diagonal(Vec3::new(0.0, 1e-3, 1e-3));
        let at = self.places / whole * steadied.inverse().x_axis;
        at.is_finite().then(|| Knot { at, weights: self.weights.map(|weight| weight / whole) })
    }
}

/// By row and column. Where there is no cloth, as in an open coat's front, a knot lies between its neighbours.
pub(super) fn knots(dressed: &Dressed, grid: &Grid) -> Option<Vec<[Knot; COLUMNS]>> {
    let mut sums =
        vec![[Sums { moments: Mat3::ZERO, places: Mat3::ZERO, weights: [0.0; 5] }; COLUMNS]; grid.rows + 1];
    let outer = |a: Vec3, b: Vec3| Mat3::from_cols(a * b.x, a * b.y, a * b.z);
    for (layer, shaped) in (0..).zip(dressed.of_kind(Kind::Skirt)) {
        // What an outer layer hides counts for less than that.
        let mut is_drawn =
            vec![layer + 1 == dressed.of_kind(Kind::Skirt).count() as i32; shaped.positions.len()];
        let corners = shaped.sections.iter().flat_map(|section| section.triangles.as_flattened());
        corners.for_each(|&vertex| is_drawn[vertex as usize] = true);
        for (vertex, (&neutral, &at)) in shaped.mesh.positions.iter().zip(&shaped.positions).enumerate() {
            let place = grid.place(neutral);
            if place.y < -0.5 || is_sleeve(&shaped.mesh, vertex, dressed.rig) {
                continue;
            }
            for (row, column, share) in grid.knots(place) {
                let round = (place.x - column as f32 + 1.5).rem_euclid(COLUMNS as f32) - 1.5;
                let (terms, share) = (
                    Vec3::new(1.0, round, place.y - row as f32),
                    share * OUTER.powi(if is_drawn[vertex] { layer } else { layer + 2 }),
                );
                let sums = &mut sums[row][column];
                sums.moments += outer(terms, terms) * share;
                sums.places += outer(at, terms) * share;
                for (joint, weight) in shaped.mesh.weights(vertex) {
                    let carrier = match dressed.rig.part(joint) {
                        Part::Leg(side, Segment::Upper) => 1 + side.index(),
                        Part::Leg(side, _) => 3 + side.index(),
                        _ => 0,
                    };
                    sums.weights[carrier] += weight * share;
                }
            }
        }
    }
    sums.iter().map(|row| closed(row.map(|sums| sums.knot()))).collect()
}

fn closed(ring: [Option<Knot>; COLUMNS]) -> Option<[Knot; COLUMNS]> {
    let mut closed = [ring.into_iter().flatten().next()?; COLUMNS];
    for (column, knot) in closed.iter_mut().enumerate() {
        let nearest =
            |way: usize| (0..COLUMNS).find_map(|step| Some((step, ring[(column + way * step) % COLUMNS]?)));
        let ((back, before), (on, after)) = (nearest(COLUMNS - 1)?, nearest(1)?);
        let share = back as f32 / (back + on).max(1) as f32;
        *knot = Knot { at: before.at.lerp(after.at, share), ..if share < 0.5 { before } else { after } };
    }
    Some(closed)
}

/// A knot's: Y toward the one below, as a bone's is, and Z out of the cloth.
pub(super) fn axes(knots: &[[Knot; COLUMNS]], row: usize, column: usize) -> Mat3 {
    let at = |row: usize, step: usize| knots[row][(column + step) % COLUMNS].at;
    let below = (row + 1).min(knots.len() - 1);
    let down = (at(below, 0) - at(below - 1, 0)).normalize_or(Vec3::NEG_Y);
    let outward = down.cross(at(row, 1) - at(row, COLUMNS - 1)).normalize_or(down.any_orthonormal_vector());
    Mat3::from_cols(down.cross(outward), down, outward)
}
