//! Two-bone IK with one limb to a SIMD lane: a character's four, or the same limb of eight characters.
//!
//! It is [`Chain::reach`](crate::rig::Chain::reach) and [`SolvedLimb::turns`](super::limbs::SolvedLimb::turns) with
//! selects in place of branches. Those hold the explanation, and a test holds the two to one result.

use bytemuck::cast;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Quat, Vec3A};

use super::limbs::{ARM, Aim, LEG, LimbTurns, MOST_TURN};
use crate::rig::lanes::LANES;
use crate::rig::shuffle::{gather, scatter};
use crate::rig::wide::{Affines, Rotations, Vectors, cosine};
use crate::rig::{Ease, HINGE_PULL, Limb, MOST_FOLDED, STRAIGHTEST, Segment};

pub(super) struct Limbs<S: Simd> {
    /// The upper, lower and end joints in model space.
    pub joints: [Affines<S>; 3],
    /// In the upper joint's frame.
    pub hinge: Vectors<S>,
    pub eases: [Ease; LANES],
}

/// The extra rotations that take one character's legs and then its arms to their aims.
#[inline(always)]
pub(super) fn solve_four<S: Simd>(
    simd: S,
    [a, b, c, d]: [&Limb; 4],
    aims: &[Aim; 4],
    model: &[Affine3A],
) -> [LimbTurns; 4] {
    let joints = |segment: Segment| [a, b, c, d].map(|limb| &model[limb.joint(segment).index()]);
    let limbs = Limbs {
        joints: [
            four_joints(simd, joints(Segment::Upper)),
            four_joints(simd, joints(Segment::Lower)),
            four_joints(simd, joints(Segment::End)),
        ],
        hinge: four_vectors(simd, [a.hinge, b.hinge, c.hinge, d.hinge]),
        eases: [LEG, LEG, ARM, ARM, LEG, LEG, ARM, ARM],
    };
    let [a, b, c, d] = aims;
    let [upper, lower, end] = limbs.solve(simd, [a, b, c, d, a, b, c, d]);
    let rows = [scatter(simd, upper.parts()), scatter(simd, lower.parts()), scatter(simd, end.parts())];
    let mut turns = [[Quat::IDENTITY; 3]; 4];
    for (limb, turns) in turns.iter_mut().enumerate() {
        *turns = [cast(rows[0][limb]), cast(rows[1][limb]), cast(rows[2][limb])];
    }
    turns
}

impl<S: Simd> Limbs<S> {
    /// The extra rotations of the three joints, each in its own frame. Where an aim's share is 0 they are the
    /// identity to the bit.
    #[inline(always)]
    pub fn solve(&self, simd: S, aims: [&Aim; LANES]) -> [Rotations<S>; 3] {
        let (mut ends, mut turns) = ([[0.0; 4]; LANES], [[0.0; 4]; LANES]);
        for lane in 0..LANES {
            ends[lane] = aims[lane].end.extend(aims[lane].share).into();
            turns[lane] = aims[lane].turn.into();
        }
        let ([x, y, z, share], turn) = (gather(simd, ends), Rotations::new(gather(simd, turns)));
        let [root, middle, end] = &self.joints;
        let (upper, lower) = (middle.place - root.place, end.place - middle.place);
        let wanted = Vectors([x, y, z]) - root.place;

        let bend = self.bend_middle(simd, upper, lower, wanted.dot(wanted));
        let aim = arc(upper + bend.rotate(lower), wanted);
        let Rotations(back, real) = (aim * bend).inverse() * turn;
        let back = back * restraint(back.dot(back) * MOST_TURN.powi(-2)).copysign(real);
        let back = Rotations::from_half_sines(back);
        [faded(root.inside(aim), share), faded(middle.inside(bend), share), faded(end.inside(back), share)]
    }

    #[inline(always)]
    fn bend_middle(
        &self,
        simd: S,
        upper: Vectors<S>,
        lower: Vectors<S>,
        wanted_squared: f32x8<S>,
    ) -> Rotations<S> {
        let (mut knee, mut stiffness) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for (lane, ease) in self.eases.iter().enumerate() {
            (knee[lane], stiffness[lane]) = (ease.exact_from, ease.most_change.map_or(0.0, f32::recip));
        }
        let hinge = self.joints[0].out_of(self.hinge).unit();
        let (normal, lengths) = (upper.cross(lower), (upper.dot(upper) * lower.dot(lower)).sqrt());
        let axis = hinge.mul_add((lengths * HINGE_PULL - normal.dot(hinge)).max(0.0), normal).unit();
        let (sine, along) = (normal.dot(axis), upper.dot(lower) - upper.dot(axis) * lower.dot(axis));
        let product = (sine * sine + along * along).sqrt();
        let can_bend = product.simd_ge(1e-9) & (product + along).simd_ge(product * 1e-4);
        let half_cosine = (along / product * 0.5 + 0.5).sqrt();
        let now = sine * 0.5 / (product * half_cosine);
        let change = ((upper + lower).dot(upper + lower) - wanted_squared) / (product * 4.0);

        let level = change + now.simd_gt(knee).select(now * now, (now * 2.0 - knee) * knee);
        let eased = level.simd_gt(knee * knee).select(level.sqrt(), (level + knee * knee) / (knee * 2.0));
        let brake_from = now.min(knee);
        let (room, excess) = ((brake_from - STRAIGHTEST).max(0.0), brake_from - eased);
        let exact = (now * now + change).max(0.0).sqrt();
        let safe = (exact * 2.0 / knee - 2.0).max(0.0).min(1.0);
        let folded =
            (eased + (exact - eased) * safe * safe * safe.mul_add(-2.0, 3.0)).min(now.max(MOST_FOLDED));
        let new = eased.simd_lt(brake_from).select(brake_from - room * excess / (room + excess), folded);

        let turn = new * half_cosine - cosine(new * new) * now;
        let share = turn * stiffness;
        let turn = can_bend.select(turn * restraint(share * share), f32x8::splat(simd, 0.0));
        Rotations(axis * turn, cosine(turn * turn))
    }
}

#[inline(always)]
fn arc<S: Simd>(from: Vectors<S>, to: Vectors<S>) -> Rotations<S> {
    let (across, real) = (from.cross(to), (from.dot(from) * to.dot(to)).sqrt() + from.dot(to) + 1e-15);
    let inverse = (across.dot(across) + real * real).sqrt().recip();
    Rotations(across * inverse, real * inverse)
}

/// Mixed with the identity.
#[inline(always)]
fn faded<S: Simd>(Rotations(vector, real): Rotations<S>, share: f32x8<S>) -> Rotations<S> {
    let is_whole = share.simd_eq(1.0);
    if is_whole.all_true() {
        return Rotations(vector, real);
    }
    // A limb that goes the whole way is the same to the bit, whatever the others do.
    let (vector, real) = (vector * share, is_whole.select(real, (real - 1.0).mul_add(share, 1.0)));
    let inverse = is_whole.select(share, (vector.dot(vector) + real * real).sqrt().recip());
    Rotations(vector * inverse, real * inverse)
}

#[inline(always)]
fn restraint<S: Simd>(share_squared: f32x8<S>) -> f32x8<S> {
    let fourth = share_squared * share_squared;
    fourth.mul_add(fourth, 1.0).sqrt().sqrt().sqrt().recip()
}

#[inline(always)]
fn four_joints<S: Simd>(simd: S, [a, b, c, d]: [&Affine3A; 4]) -> Affines<S> {
    let place = four_vectors(simd, [a.translation, b.translation, c.translation, d.translation]);
    let [a, b, c, d] = [a.matrix3, b.matrix3, c.matrix3, d.matrix3];
    let x = four_vectors(simd, [a.x_axis, b.x_axis, c.x_axis, d.x_axis]);
    let y = four_vectors(simd, [a.y_axis, b.y_axis, c.y_axis, d.y_axis]);
    Affines { axes: [x, y, four_vectors(simd, [a.z_axis, b.z_axis, c.z_axis, d.z_axis])], place }
}

/// Each twice, to fill the lanes.
#[inline(always)]
fn four_vectors<S: Simd>(simd: S, vectors: [Vec3A; 4]) -> Vectors<S> {
    Rotations::new(gather(simd, cast([vectors, vectors]))).0
}
