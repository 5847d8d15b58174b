//! Moves a skirt's knots, a whole row at a time and each after the one above. A knot's *guide* is where the plain weights put it. In each step
//!
//! ```text
//!   velocity' = gravity + home · (guide − at) + modesty · (how far it has ridden up) − grip · (how far it has slid down a leg)
//!               − drag · velocity − damping · (velocity − guide's)
//! ```
//!
//! Gravity leans as the cloth was cut to, so that a body at rest shows the garment as it was modelled. The knot is then held to the one
//! above and to its neighbours, and put out of [what it meets](Obstacles).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{Affine3A, Vec3A};

use super::obstacles::{Limbs, Obstacles};
use super::ring::{Columns, Points, Ring, store_matrices};
use super::{COLUMNS, MOST_ROWS, Row, Skirt};
use crate::body::GRAVITY;
use crate::motion::ticks::TICK;
use crate::rig::JointId;
use crate::rig::shuffle::prefetch;
use crate::secondary::clock::{Moment, Step};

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

/// At the last tick: where a row was, how fast it went, and its guides.
#[derive(Debug, Clone, Default)]
struct RowState {
    at: Points,
    velocity: Points,
    ticked: Points,
    /// What is left of the depth of its folds, after the last step.
    depth: Columns,
}

/// What a skirt reads of a pose: the skinning matrices of its [carriers](Skirt::carriers), and the palms.
#[derive(Debug, Clone, Copy, Default)]
struct Posture {
    carriers: [Affine3A; 5],
    palms: [Vec3A; 2],
}

#[derive(Debug, Clone, Default)]
pub(in crate::secondary) struct SkirtState {
    /// From row 1.
    rows: Vec<RowState>,
    /// In the last frame.
    posture: Posture,
}

/// A row in the course of one frame.
#[derive(Clone, Copy)]
struct Hanging<S: Simd> {
    /// As it was cut: the way from the knots above and how far that is, the way out of the cloth, and how far to the next column.
    hang: Ring<S>,
    length: f32x16<S>,
    outward: Ring<S>,
    width: f32x16<S>,
    /// Where its knots are now.
    at: Ring<S>,
}

/// A step, with what holds for all its rows.
struct Stepping<'a> {
    step: Step,
    /// The rate at which motion is lost, and the share that is kept.
    rate: f32,
    kept: f32,
    /// At the step's end, and at the frame's.
    carriers: [&'a [Affine3A; 5]; 2],
    /// How gravity leans on the hips.
    tilt: Vec3A,
    obstacles: Obstacles,
}

impl Posture {
    /// From this one, which is first moved by `carry`, a `share` of the way to the `next`.
    fn toward(mut self, next: &Self, carry: Affine3A, share: f32) -> Self {
        for (own, next) in self.carriers.iter_mut().zip(&next.carriers) {
            let was = carry * *own;
            own.matrix3 = was.matrix3 * (1.0 - share) + next.matrix3 * share;
            own.translation = was.translation.lerp(next.translation, share);
        }
        for (own, &next) in self.palms.iter_mut().zip(&next.palms) {
            *own = carry.transform_point3a(*own).lerp(next, share);
        }
        self
    }

    #[inline(always)]
    fn limbs(&self, skirt: &Skirt) -> Limbs {
        let mut legs = skirt.legs;
        for (bone, carrier) in legs.as_flattened_mut().iter_mut().zip(&self.carriers[1..]) {
            *bone = [carrier.transform_point3a(bone[0]), carrier.transform_point3a(bone[1])];
        }
        Limbs { legs, palms: self.palms }
    }
}

impl SkirtState {
    pub fn new(skirt: Option<&Skirt>) -> Self {
        Self { rows: vec![RowState::default(); skirt.map_or(0, |skirt| skirt.grid.rows)], ..Self::default() }
    }

    /// Only what is read first. Each row then fetches the next while it works, as asking for all at once would stall.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, skirt: &Skirt) {
        prefetch(simd, &skirt.rows[..2]);
        prefetch(simd, &self.rows[0]);
        for row in &skirt.rows[2..] {
            prefetch(simd, &row.at);
        }
    }

    /// Returns a sum that is finite if all is.
    pub fn follow(
        &mut self,
        skirt: &Skirt,
        skin: &impl Fn(JointId) -> Affine3A,
        moment: &Moment,
        added: &mut [Affine3A],
    ) -> Vec3A {
        let palms = skirt.palms.map(|(hand, palm)| skin(hand).transform_point3a(palm));
        let now = Posture { carriers: skirt.carriers.map(skin), palms };
        let added = &mut added[skirt.first..][..skirt.grid.rows * COLUMNS];
        dispatch!(Level::new(), simd => self.follow_with(simd, skirt, &now, moment, added));
        self.posture = now;
        added[added.len() - COLUMNS..].iter().map(|joint| joint.translation).sum()
    }

    #[inline(always)]
    fn follow_with<S: Simd>(
        &mut self,
        simd: S,
        skirt: &Skirt,
        now: &Posture,
        moment: &Moment,
        added: &mut [Affine3A],
    ) {
        let (ring, zero) = (Ring::splat(simd, Vec3A::ZERO), f32x16::splat(simd, 0.0));
        let mut rows =
            [Hanging { hang: ring, length: zero, outward: ring, width: zero, at: ring }; MOST_ROWS];
        let rows = &mut rows[..self.rows.len()];
        cut(simd, skirt, rows);
        self.carry(simd, skirt, now, moment.carry);
        for step in moment.steps() {
            let posture = match moment.carry {
                Some(carry) if step.share < 1.0 => &self.posture.toward(now, carry, step.share),
                _ => now,
            };
            let rate = DRAG + DAMPING + step.calm;
            let stepping = Stepping {
                step,
                rate,
                kept: (-rate * step.seconds).exp(),
                carriers: [&posture.carriers, &now.carriers],
                tilt: moment.down + now.carriers[0].matrix3.y_axis,
                obstacles: Obstacles::new(skirt, posture.limbs(skirt), &posture.carriers[0], moment),
            };
            stepping.take(simd, skirt, &mut self.rows, rows, added);
        }
        self.write(simd, skirt, rows, added);
    }

    /// Takes the rows into a new frame's model space, or starts them afresh.
    #[inline(always)]
    fn carry<S: Simd>(&mut self, simd: S, skirt: &Skirt, now: &Posture, carry: Option<Affine3A>) {
        if carry == Some(Affine3A::IDENTITY) {
            return;
        }
        for (state, row) in self.rows.iter_mut().zip(&skirt.rows[1..]) {
            if let Some(by) = &carry {
                Ring::load(simd, &state.at).moved(by).store(&mut state.at);
                Ring::load(simd, &state.ticked).moved(by).store(&mut state.ticked);
                Ring::load(simd, &state.velocity).turned(&by.matrix3).store(&mut state.velocity);
            } else {
                *state = RowState { depth: Columns([1.0; COLUMNS]), ..RowState::default() };
                row.guides(simd, &now.carriers).store(&mut state.at);
                state.ticked = state.at;
            }
        }
    }

    /// Each knot's skinning matrix, which takes its [axes](super::knots::axes) at rest to those that it has now.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, skirt: &Skirt, rows: &[Hanging<S>], added: &mut [Affine3A]) {
        for (number, joints) in added.as_chunks_mut::<COLUMNS>().0.iter_mut().enumerate() {
            let (own, below) = (&rows[number], (number + 1).min(rows.len() - 1));
            let down = (rows[below].at - rows[below - 1].at).unit();
            let out = down.cross(own.at.next() - own.at.previous()).unit();
            let (across, out) = (out.cross(down), out * self.rows[number].depth.load(simd));
            let (rest_down, rest_out) = (rows[below].hang, own.outward);
            let (rest_across, mut columns) = (rest_out.cross(rest_down), [own.at; 4]);
            for (axis, rest) in skirt.rows[number + 1].at.iter().enumerate() {
                columns[axis] = down
                    .mul_add(rest_down.0[axis], out.mul_add(rest_out.0[axis], across * rest_across.0[axis]));
                columns[3] = columns[axis].mul_add(-rest.load(simd), columns[3]);
            }
            store_matrices(simd, &columns, joints);
        }
    }
}

/// Measures the cloth of each row from row 1, as it is at rest.
#[inline(always)]
fn cut<S: Simd>(simd: S, skirt: &Skirt, rows: &mut [Hanging<S>]) {
    for (own, [above, row]) in rows.iter_mut().zip(skirt.rows.array_windows()) {
        own.at = Ring::load(simd, &row.at);
        let link = own.at - Ring::load(simd, &above.at);
        (own.length, own.width) = (link.length(), (own.at.next() - own.at).length());
        own.hang = link * own.length.recip();
    }
    for number in 0..rows.len() {
        let (down, at) = (rows[(number + 1).min(rows.len() - 1)].hang, rows[number].at);
        rows[number].outward = down.cross(at.next() - at.previous()).unit();
    }
}

impl Row {
    /// On each of the [carriers](Skirt::carriers).
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S) -> [f32x16<S>; 5] {
        let [a, b, c, d] = &self.weights;
        let [a, b, c, d] = [a.load(simd), b.load(simd), c.load(simd), d.load(simd)];
        [-(a + b + (c + d)) + 1.0, a, b, c, d]
    }

    #[inline(always)]
    fn guides<S: Simd>(&self, simd: S, carriers: &[Affine3A; 5]) -> Ring<S> {
        let (at, mut sum) = (Ring::load(simd, &self.at), Ring::splat(simd, Vec3A::ZERO));
        for (carrier, weight) in carriers.iter().zip(self.weights(simd)) {
            sum = at.moved(carrier).mul_add(weight, sum);
        }
        sum
    }
}

impl Stepping<'_> {
    /// Also fetches the joints that will be `added`.
    #[inline(always)]
    fn take<S: Simd>(
        &self,
        simd: S,
        skirt: &Skirt,
        states: &mut [RowState],
        rows: &mut [Hanging<S>],
        added: &[Affine3A],
    ) {
        let [then, now] = self.carriers;
        let mut above = [skirt.rows[0].guides(simd, then); 2];
        for (number, (row, own)) in skirt.rows[1..].iter().zip(rows).enumerate() {
            if let Some(next) = skirt.rows.get(number + 2) {
                prefetch(simd, next);
            }
            let guides = row.guides(simd, then);
            let [mut outward, mut down] = [Ring::splat(simd, Vec3A::ZERO); 2];
            for (carrier, weight) in now.iter().zip(row.weights(simd)) {
                outward = own.outward.turned(&carrier.matrix3).mul_add(weight, outward);
                down = Ring::splat(simd, -carrier.matrix3.y_axis).mul_add(weight, down);
            }
            if let Some(next) = states.get(number + 1) {
                prefetch(simd, next);
            }
            let state = &mut states[number];
            let (mut at, stretch) = self.hold(own, self.hang(simd, own, state, guides, down, above), guides);
            at = before(at, guides, outward.unit(), row.give.load(simd));
            if number == 0 {
                let rest = Ring::load(simd, &row.at).moved(&then[0]);
                at = before(at, rest, own.outward.turned(&then[0].matrix3), skirt.waist.load(simd));
            }
            prefetch(simd, &added[number * COLUMNS..][..COLUMNS]);
            let (at, depth) = self.obstacles.clear(simd, row, at, own.width, stretch);
            if self.step.is_kept {
                ((at - Ring::load(simd, &state.at)) * f32x16::splat(simd, TICK.recip()))
                    .store(&mut state.velocity);
                at.store(&mut state.at);
                guides.store(&mut state.ticked);
            }
            state.depth.store(depth);
            (own.at, above) = (at, [at, guides]);
        }
    }

    /// Where a row goes under its forces, on its chains alone. `down` is the way down the legs, and `above` are the knots and the
    /// guides of the row that it hangs from.
    #[inline(always)]
    fn hang<S: Simd>(
        &self,
        simd: S,
        own: &Hanging<S>,
        state: &RowState,
        guides: Ring<S>,
        down: Ring<S>,
        above: [Ring<S>; 2],
    ) -> Ring<S> {
        let (at, ticked, seconds) =
            (Ring::load(simd, &state.at), Ring::load(simd, &state.ticked), self.step.seconds);
        let gravity = own.hang.turned(&self.carriers[1][0].matrix3) + Ring::splat(simd, self.tilt);
        let off = ticked - at;
        let pull = off.mul_add(f32x16::splat(simd, HOME), gravity * f32x16::splat(simd, GRAVITY));
        // Cloth that lies on a leg does not slide down it either.
        let (ridden, lying) = (off.dot(down), -state.depth.load(simd) + 1.0);
        let pull = down.mul_add(ridden.min(0.0).mul_add(lying * GRIP, ridden.max(0.0) * MODESTY), pull);
        let pull = (guides - ticked).mul_add(f32x16::splat(simd, DAMPING / seconds), pull);
        let steady = pull * f32x16::splat(simd, self.rate.recip());
        let velocity =
            (Ring::load(simd, &state.velocity) - steady).mul_add(f32x16::splat(simd, self.kept), steady);
        let link = velocity.mul_add(f32x16::splat(simd, seconds), at) - above[0];
        // Cloth stretches over a bent hip, and gathers in its crease, as far as its guide does.
        let (now, keyed, rest) = (link.length(), (guides - above[1]).length(), own.length);
        link.mul_add(now.max(keyed.min(rest) * SHORTEST).min(keyed.max(rest)) / now, above[0])
    }

    /// Holds a row together. Also gives how far it is [stretched](Obstacles::clear).
    #[inline(always)]
    fn hold<S: Simd>(&self, own: &Hanging<S>, at: Ring<S>, guides: Ring<S>) -> (Ring<S>, f32x16<S>) {
        let (edge, rest) = (at.next() - at, own.width);
        let (now, most) =
            (edge.length(), (rest * WIDTHS[1]).max((guides.next() - guides).length() * WIDTHS[2]));
        let pull =
            edge * ((now - now.max(rest * WIDTHS[0]).min(most)) / now * (MENDING / TICK * self.step.seconds));
        let stretch = (now * now - rest * rest * 0.5).max(0.0);
        (at + pull - pull.previous(), stretch.max(stretch.rotate_elements_right::<1>()))
    }
}

/// Knots that are no further than `give` behind a plane.
#[inline(always)]
fn before<S: Simd>(at: Ring<S>, plane: Ring<S>, outward: Ring<S>, give: f32x16<S>) -> Ring<S> {
    outward.mul_add(((plane - at).dot(outward) - give).max(0.0), at)
}
