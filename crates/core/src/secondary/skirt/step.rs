//! Moves a skirt's knots, eight at a time and a row after the one above. A knot's *guide* is where the plain weights put it. In each step
//!
//! ```text
//!   velocity' = gravity + home · (guide − at) + modesty · (how far it has ridden up) − grip · (how far it has slid down a leg)
//!               − drag · velocity − damping · (velocity − guide's)
//! ```
//!
//! Gravity leans as the cloth was cut to, so that a body at rest shows the garment as it was modelled. The knot is then held to the one
//! above and to its neighbours, and put out of [what it meets](Obstacles).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Affine3A, Mat3A, Vec3A};

use super::lanes::{Ring, length, moved, next, previous, store, turned};
use super::obstacles::{Limbs, Obstacles};
use super::{BLOCKS, COLUMNS, Points, Row, Skirt};
use crate::body::GRAVITY;
use crate::rig::JointId;
use crate::rig::lanes::{LANES, Lanes};
use crate::rig::wide::Vectors;
use crate::secondary::clock::{Moment, Step, TICK};

const HOME: f32 = 3.0;
const MODESTY: f32 = 100.0;
const GRIP: f32 = 700.0;
const DRAG: f32 = 0.8;
const DAMPING: f32 = 7.0;
/// The least and the most that an edge of a ring may be of its length at rest, and the share of its guide's length that it may always have.
const WIDTHS: [f32; 3] = [0.5, 1.05, 0.6];
/// The share of an edge's fault that each of its knots mends in a tick.
const MENDING: f32 = 0.45;
/// The least that a chain's link may be of its length.
const SHORTEST: f32 = 0.9;

#[derive(Debug, Clone, Default)]
struct BlockState {
    /// At the last tick: where it was, how fast it went, and its guide.
    at: Points,
    velocity: Points,
    ticked: Points,
    /// Where it is now.
    shown: Points,
    /// In the last frame, and in this one.
    guides: [Points; 2],
    /// The guide's axes.
    outward: Points,
    down: Points,
    gravity: Points,
    /// What is left of the depth of its folds.
    depth: Lanes,
}

#[derive(Debug, Clone, Default)]
pub(in crate::secondary) struct SkirtState {
    rows: Vec<[BlockState; BLOCKS]>,
    /// In the last frame, and in this one.
    limbs: [Limbs; 2],
    hips: [Affine3A; 2],
}

/// A step, with what holds for all its rows.
struct Stepping {
    step: Step,
    /// The rate at which motion is lost, and the share that is kept.
    rate: f32,
    kept: f32,
    hips: Affine3A,
    obstacles: Obstacles,
}

impl SkirtState {
    pub fn new(skirt: Option<&Skirt>) -> Self {
        Self { rows: vec![Default::default(); skirt.map_or(0, |skirt| skirt.rows.len())], ..Self::default() }
    }

    /// Returns a sum that is finite if all is.
    pub fn follow(
        &mut self,
        skirt: &Skirt,
        skin: &impl Fn(JointId) -> Affine3A,
        moment: &Moment,
        added: &mut [Affine3A],
    ) -> Vec3A {
        let carriers = skirt.carriers.map(skin);
        let bone = |segment: usize, side: usize| {
            skirt.legs[segment][side].map(|end| carriers[1 + 2 * segment + side].transform_point3a(end))
        };
        let palms = skirt.palms.map(|(hand, palm)| skin(hand).transform_point3a(palm));
        let now = Limbs { legs: [0, 1].map(|segment| [0, 1].map(|side| bone(segment, side))), palms };
        let carried = |by: Affine3A| self.limbs[1].zip(&now, |was, _| by.transform_point3a(was));
        self.limbs = [moment.carry.map_or(now, carried), now];
        self.hips = [moment.carry.map_or(carriers[0], |by| by * self.hips[1]), carriers[0]];
        let added = &mut added[skirt.first..][..skirt.grid.rows * COLUMNS];
        dispatch!(Level::new(), simd => {
            self.pose(simd, skirt, &carriers, moment);
            for step in moment.steps() {
                self.step(simd, skirt, moment, step);
            }
            self.write(simd, skirt, added);
        });
        added[added.len() - COLUMNS..].iter().map(|joint| joint.translation).sum()
    }

    /// Reads a new frame.
    #[inline(always)]
    fn pose<S: Simd>(&mut self, simd: S, skirt: &Skirt, carriers: &[Affine3A; 5], moment: &Moment) {
        let tilt = Vectors::splat(simd, moment.down + carriers[0].matrix3.y_axis);
        let carry = moment.carry.filter(|by| *by != Affine3A::IDENTITY);
        for (row, states) in skirt.rows.iter().zip(&mut self.rows) {
            for (block, state) in row.blocks.iter().zip(states) {
                let [mut guide, mut outward, mut down] = [Vectors::splat(simd, Vec3A::ZERO); 3];
                for (carrier, weight) in carriers.iter().zip(&block.weights) {
                    let weight = weight.load(simd);
                    guide = moved(simd, carrier, &block.at).mul_add(weight, guide);
                    outward = turned(simd, &carrier.matrix3, &block.outward).mul_add(weight, outward);
                    down = Vectors::splat(simd, -carrier.matrix3.y_axis).mul_add(weight, down);
                }
                if let Some(by) = &carry {
                    for points in [&mut state.at, &mut state.ticked, &mut state.guides[1]] {
                        let moved = moved(simd, by, points);
                        store(points, moved);
                    }
                    let velocity = turned(simd, &by.matrix3, &state.velocity);
                    store(&mut state.velocity, velocity);
                }
                state.guides[0] = state.guides[1];
                store(&mut state.guides[1], guide);
                store(&mut state.outward, outward.unit());
                store(&mut state.down, down);
                let hang = turned(simd, &carriers[0].matrix3, &block.hang);
                store(&mut state.gravity, (hang + tilt) * f32x8::splat(simd, GRAVITY));
                if moment.carry.is_none() {
                    [state.at, state.ticked, state.guides[0]] = [state.guides[1]; 3];
                    (state.velocity, state.depth) = (Points::default(), Lanes([1.0; LANES]));
                }
            }
        }
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, skirt: &Skirt, moment: &Moment, step: Step) {
        let ([was, is], rate, share) = (self.hips, DRAG + DAMPING + step.calm, step.share);
        let matrix3 = was.matrix3 * (1.0 - share) + is.matrix3 * share;
        let hips = Affine3A { matrix3, translation: was.translation.lerp(is.translation, share) };
        let limbs = self.limbs[0].zip(&self.limbs[1], |was, is| was.lerp(is, share));
        let (kept, obstacles) = ((-rate * step.seconds).exp(), Obstacles::new(skirt, limbs, &hips, moment));
        let step = Stepping { step, rate, kept, hips, obstacles };
        let mut above = [guides(simd, &self.rows[0], share); 2];
        for (state, at) in self.rows[0].iter_mut().zip(above[0]) {
            store(&mut state.shown, at);
        }
        for (number, (row, states)) in skirt.rows.iter().zip(&mut self.rows).enumerate().skip(1) {
            let guides = guides(simd, states, share);
            let ring = step.hang(simd, row, states, &guides, &above);
            above = [step.hold(simd, row, number == 1, states, &guides, &ring), guides];
        }
    }

    /// Each knot's skinning matrix, which takes its [axes](super::knots::axes) at rest to those that it has now.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, skirt: &Skirt, added: &mut [Affine3A]) {
        for (row, joints) in (1..).zip(added.as_chunks_mut::<COLUMNS>().0) {
            let (states, below) = (&self.rows[row], (row + 1).min(self.rows.len() - 1));
            let mut ring = [Vectors::splat(simd, Vec3A::ZERO); BLOCKS];
            for (at, state) in ring.iter_mut().zip(states) {
                *at = Vectors::load(simd, &state.shown);
            }
            for (n, (block, joints)) in
                skirt.rows[row].blocks.iter().zip(joints.as_chunks_mut::<LANES>().0).enumerate()
            {
                let ends = [&self.rows[below - 1][n].shown, &self.rows[below][n].shown];
                let down = (Vectors::load(simd, ends[1]) - Vectors::load(simd, ends[0])).unit();
                let out = down.cross(next(&ring, n) - previous(&ring, n)).unit();
                let (across, out) = (out.cross(down), out * states[n].depth.load(simd));
                let (rest_down, rest_out) =
                    (Vectors::load(simd, &block.down), Vectors::load(simd, &block.outward));
                let (rest_across, mut place, mut columns) =
                    (rest_out.cross(rest_down), ring[n], [Points::default(); 4]);
                for (axis, rest) in block.at.iter().enumerate() {
                    let column = down.mul_add(
                        rest_down.0[axis],
                        out.mul_add(rest_out.0[axis], across * rest_across.0[axis]),
                    );
                    place = column.mul_add(-rest.load(simd), place);
                    store(&mut columns[axis], column);
                }
                store(&mut columns[3], place);
                for (lane, joint) in joints.iter_mut().enumerate() {
                    let column = |axis: usize| {
                        Vec3A::new(
                            columns[axis][0].0[lane],
                            columns[axis][1].0[lane],
                            columns[axis][2].0[lane],
                        )
                    };
                    *joint = Affine3A {
                        matrix3: Mat3A::from_cols(column(0), column(1), column(2)),
                        translation: column(3),
                    };
                }
            }
        }
    }
}

/// A row's, this `share` of the way through the frame.
#[inline(always)]
fn guides<S: Simd>(simd: S, states: &[BlockState; BLOCKS], share: f32) -> Ring<S> {
    let mut ring = [Vectors::splat(simd, Vec3A::ZERO); BLOCKS];
    for (guide, BlockState { guides: [was, is], .. }) in ring.iter_mut().zip(states) {
        let was = Vectors::load(simd, was);
        *guide = (Vectors::load(simd, is) - was).mul_add(f32x8::splat(simd, share), was);
    }
    ring
}

impl Stepping {
    /// Where a row goes under its forces, on its chains alone. `above` are the knots and the guides of the row that it hangs from.
    #[inline(always)]
    fn hang<S: Simd>(
        &self,
        simd: S,
        row: &Row,
        states: &[BlockState; BLOCKS],
        own: &Ring<S>,
        above: &[Ring<S>; 2],
    ) -> Ring<S> {
        let (mut ring, seconds) = (*own, self.step.seconds);
        for (n, state) in states.iter().enumerate() {
            let (at, down) = (Vectors::load(simd, &state.at), Vectors::load(simd, &state.down));
            let ticked = Vectors::load(simd, &state.ticked);
            let off = ticked - at;
            let pull = off.mul_add(f32x8::splat(simd, HOME), Vectors::load(simd, &state.gravity));
            // Cloth that lies on a leg does not slide down it either.
            let (ridden, lying) = (off.dot(down), -state.depth.load(simd) + 1.0);
            let pull = down.mul_add(ridden.min(0.0).mul_add(lying * GRIP, ridden.max(0.0) * MODESTY), pull);
            let pull = (own[n] - ticked).mul_add(f32x8::splat(simd, DAMPING / seconds), pull);
            let steady = pull * f32x8::splat(simd, self.rate.recip());
            let velocity = (Vectors::load(simd, &state.velocity) - steady)
                .mul_add(f32x8::splat(simd, self.kept), steady);
            let link = velocity.mul_add(f32x8::splat(simd, seconds), at) - above[0][n];
            // Cloth stretches over a bent hip, and gathers in its crease, as far as its guide does.
            let (now, keyed, rest) =
                (length(link), length(own[n] - above[1][n]), row.blocks[n].length.load(simd));
            ring[n] =
                link.mul_add(now.max(keyed.min(rest) * SHORTEST).min(keyed.max(rest)) / now, above[0][n]);
        }
        ring
    }

    /// Holds a row together and out of the body, and keeps where it ends up.
    #[inline(always)]
    fn hold<S: Simd>(
        &self,
        simd: S,
        row: &Row,
        is_first: bool,
        states: &mut [BlockState; BLOCKS],
        guides: &Ring<S>,
        ring: &Ring<S>,
    ) -> Ring<S> {
        let (mut pulls, mut stretches, mut held) = (*ring, [f32x8::splat(simd, 0.0); BLOCKS], *ring);
        for (n, block) in row.blocks.iter().enumerate() {
            let (edge, rest) = (next(ring, n) - ring[n], block.width.load(simd));
            let (now, most) =
                (length(edge), (rest * WIDTHS[1]).max(length(next(guides, n) - guides[n]) * WIDTHS[2]));
            pulls[n] = edge
                * ((now - now.max(rest * WIDTHS[0]).min(most)) / now * (MENDING / TICK * self.step.seconds));
            stretches[n] = (now * now - rest * rest * 0.5).max(0.0);
        }
        for (n, (block, state)) in row.blocks.iter().zip(states).enumerate() {
            let mut at = before(
                ring[n] + pulls[n] - previous(&pulls, n),
                guides[n],
                Vectors::load(simd, &state.outward),
                block.give.load(simd),
            );
            if is_first {
                let (rest, outward) =
                    (moved(simd, &self.hips, &block.at), turned(simd, &self.hips.matrix3, &block.outward));
                at = before(at, rest, outward, block.waist.load(simd));
            }
            let stretch = stretches[n].max(stretches[(n + BLOCKS - 1) % BLOCKS].slide::<7>(stretches[n]));
            let (at, depth) = self.obstacles.clear(simd, block, row.segment, at, stretch);
            if self.step.is_kept {
                let velocity = (at - Vectors::load(simd, &state.at)) * f32x8::splat(simd, TICK.recip());
                store(&mut state.velocity, velocity);
                store(&mut state.at, at);
                store(&mut state.ticked, guides[n]);
            }
            store(&mut state.shown, at);
            state.depth.store(depth);
            held[n] = at;
        }
        held
    }
}

/// Knots that are no further than `give` behind a plane.
#[inline(always)]
fn before<S: Simd>(at: Vectors<S>, plane: Vectors<S>, outward: Vectors<S>, give: f32x8<S>) -> Vectors<S> {
    outward.mul_add(((plane - at).dot(outward) - give).max(0.0), at)
}
