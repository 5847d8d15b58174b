//! The least-squares problem of a pair of limbs in one frame, taken as linear about their present angles.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::limb::Angles;
use crate::rig::lanes::{LANES, Lanes};

const UNKNOWNS: usize = 2 * LANES;
/// Rows beyond so many are left for the next step.
const MOST_ROWS: usize = 128;
/// The most times that the rows which press are found anew. A step that is taken before they have settled
/// would turn a micron in the pose into millimetres.
const ROUNDS: usize = 16;

/// A residual, and how fast each angle of each limb changes it.
#[derive(Debug, Clone, Copy, Default)]
struct Row {
    rates: [Lanes; 2],
    residual: f32,
    weight: f32,
    /// Whether it only costs while it is negative.
    is_bound: bool,
    /// A bit for each limb that has a rate.
    limbs: u8,
}

#[derive(Debug, Clone)]
pub(super) struct System {
    rows: Box<[Row; MOST_ROWS]>,
    count: usize,
    /// For each angle, the weight of a step in it and the slope of the cost that it has by itself.
    own: [[Lanes; 2]; 2],
}

/// The Hessian's columns, and then the way downhill.
type Equations = [[Lanes; 2]; UNKNOWNS + 1];

impl System {
    pub fn new() -> Self {
        Self { rows: Box::new([Row::default(); MOST_ROWS]), count: 0, own: Default::default() }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn set_own(&mut self, side: usize, weights: Angles, slopes: Angles) {
        self.own[side] = [Lanes(cast(weights)), Lanes(cast(slopes))];
    }

    /// A residual that should be 0, or if it `is_bound` no less. `other` are the rates of the other side's angles.
    #[inline]
    pub fn add(
        &mut self,
        side: usize,
        (own, other): (Angles, Option<Angles>),
        residual: f32,
        weight: f32,
        is_bound: bool,
    ) {
        let Some(row) = self.rows.get_mut(self.count) else { return };
        (row.rates[side], row.rates[1 - side]) = (Lanes(cast(own)), Lanes(cast(other.unwrap_or_default())));
        (row.residual, row.weight, row.is_bound) = (residual, weight, is_bound);
        row.limbs = if other.is_some() { 3 } else { 1 << side };
        self.count += 1;
    }

    /// The sum of its rows' costs, before any step.
    pub fn cost(&self) -> f32 {
        let counts = |row: &&Row| !row.is_bound || row.residual < 0.0;
        self.rows[..self.count]
            .iter()
            .filter(counts)
            .map(|row| row.weight * row.residual * row.residual)
            .sum()
    }

    /// The step of each limb that costs least.
    pub fn solve(&self) -> [Angles; 2] {
        dispatch!(Level::new(), simd => self.solve_with(simd))
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&self, simd: S) -> [Angles; 2] {
        let mut equations: Equations = Default::default();
        for (side, [weights, slopes]) in self.own.iter().enumerate() {
            (0..LANES).for_each(|angle| equations[side * LANES + angle][side].0[angle] = weights.0[angle]);
            equations[UNKNOWNS][side].store(-slopes.load(simd));
        }
        let (mut counts, mut step) = ([false; MOST_ROWS], [f32x8::splat(simd, 0.0); 2]);
        for round in 0..ROUNDS {
            let mut has_changed = false;
            for (row, counts) in self.rows[..self.count].iter().zip(&mut counts) {
                let change = row.rates[0].load(simd).mul_add(step[0], row.rates[1].load(simd) * step[1]);
                // The last round lets none go, as a row that is dropped in error leaves a limb sunk.
                let presses = !row.is_bound
                    || row.residual + change.reduce_sum() < 0.0
                    || *counts && round + 1 == ROUNDS;
                if presses != *counts {
                    (*counts, has_changed) = (presses, true);
                    add(simd, &mut equations, row, if presses { row.weight } else { -row.weight });
                }
            }
            if round > 0 && !has_changed {
                break;
            }
            step = eliminated(simd, equations);
        }
        [cast(<[f32; LANES]>::from(step[0])), cast(<[f32; LANES]>::from(step[1]))]
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, equations: &mut Equations, row: &Row, weight: f32) {
    for (side, rates) in row.rates.iter().enumerate() {
        if row.limbs >> side & 1 == 0 {
            continue;
        }
        let weighted = rates.load(simd) * weight;
        for across in 0..2 {
            if row.limbs >> across & 1 == 0 {
                continue;
            }
            for angle in 0..LANES {
                let entry = &mut equations[across * LANES + angle][side];
                entry.store(weighted.mul_add(row.rates[across].0[angle], entry.load(simd)));
            }
        }
        let downhill = &mut equations[UNKNOWNS][side];
        downhill.store(weighted.mul_add(-row.residual, downhill.load(simd)));
    }
}

/// By Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
#[inline(always)]
fn eliminated<S: Simd>(simd: S, mut equations: Equations) -> [f32x8<S>; 2] {
    const UNIT: [[f32; LANES]; UNKNOWNS + LANES] = {
        let (mut units, mut lane) = ([[0.0; LANES]; UNKNOWNS + LANES], 0);
        while lane < LANES {
            units[LANES + lane][lane] = 1.0;
            lane += 1;
        }
        units
    };
    for pivot in 0..UNKNOWNS {
        let (side, lane, column) = (pivot / LANES, pivot % LANES, &equations[pivot]);
        let inverse = column[side].0[lane].max(1e-6).recip();
        let factors = [
            (f32x8::load_array(simd, UNIT[LANES + pivot]) - column[0].load(simd)) * inverse,
            (f32x8::load_array(simd, UNIT[pivot]) - column[1].load(simd)) * inverse,
        ];
        for later in &mut equations[pivot + 1..] {
            let entry = later[side].0[lane];
            for half in 0..2 {
                later[half].store(factors[half].mul_add(entry, later[half].load(simd)));
            }
        }
    }
    [equations[UNKNOWNS][0].load(simd), equations[UNKNOWNS][1].load(simd)]
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_instruction_set_finds_the_step_at_which_the_cost_is_level() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(5);
        let mut angles = || -> Angles { cast([(); LANES].map(|()| random.random_range(-1.0_f32..1.0))) };
        let mut system = System::new();
        (0..2).for_each(|side| system.set_own(side, cast([4.0_f32; LANES]), angles()));
        for row in 0..12 {
            system.add(row % 2, (angles(), (row % 3 == 0).then(&mut angles)), angles().0[0].x, 2.0, row > 7);
        }
        for level in [Level::new(), Level::baseline()] {
            let step: [f32; UNKNOWNS] = cast(dispatch!(level, simd => system.solve_with(simd)));
            for unknown in 0..UNKNOWNS {
                let [weight, own] = system.own[unknown / LANES].map(|it| it.0[unknown % LANES]);
                let slope = |row: &Row| {
                    let rates: Vec<f32> = row.rates.iter().flat_map(|it| it.0).collect();
                    let residual = row.residual + rates.iter().zip(step).map(|(a, b)| a * b).sum::<f32>();
                    row.weight * rates[unknown] * if row.is_bound { residual.min(0.0) } else { residual }
                };
                let total = own + weight * step[unknown] + system.rows[..12].iter().map(slope).sum::<f32>();
                assert!(total.abs() < 1e-4, "{unknown}: {total}");
            }
        }
    }
}
