//! Two-bone IK for both legs and both arms at once, one limb to a SIMD lane.
//!
//! It is [`Chain::reach`](crate::rig::Chain::reach) and [`Moved::turns`](super::limbs::Moved::turns) with
//! selects in place of branches. Those hold the explanation, and a test holds the two to one result.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, Mat4, Quat, Vec3A, Vec4};

use super::limbs::{ARM, Aim, LEG, LimbTurns, MOST_TURN};
use crate::rig::{HINGE_PULL, Limb, MOST_FOLDED, STRAIGHTEST};

/// Four vectors.
#[derive(Clone, Copy)]
struct Vectors([Vec4; 3]);

/// Four quaternions: their vector parts and their real parts.
#[derive(Clone, Copy)]
struct Rotations(Vectors, Vec4);

/// The extra rotations that take the legs and then the arms to their aims.
#[inline(always)]
pub(super) fn solve(limbs: [&Limb; 4], aims: &[Aim; 4], model: &[Affine3A]) -> [LimbTurns; 4] {
    let [a, b, c, d] = limbs;
    let joints = |pick: fn(&Limb) -> usize| {
        Joints::new([&model[pick(a)], &model[pick(b)], &model[pick(c)], &model[pick(d)]])
    };
    let (root, middle, end) = (
        joints(|limb| limb.upper.index()),
        joints(|limb| limb.lower.index()),
        joints(|limb| limb.end.index()),
    );
    let hinge = root.out_of(Vectors::new([a.hinge, b.hinge, c.hinge, d.hinge])).unit();
    let wanted = Vectors::new([aims[0].end, aims[1].end, aims[2].end, aims[3].end]) - root.place;
    let [x, y, z, w] =
        transposed([aims[0].turn.into(), aims[1].turn.into(), aims[2].turn.into(), aims[3].turn.into()]);

    let (upper, lower) = (middle.place - root.place, end.place - middle.place);
    let bend = bend_middle(upper, lower, hinge, wanted.dot(wanted));
    let aim = arc(upper + bend.rotate(lower), wanted);
    let Rotations(both, real) = aim * bend;
    let Rotations(back, real) = Rotations(both * Vec4::NEG_ONE, real) * Rotations(Vectors([x, y, z]), w);
    let squared = back.dot(back) / (MOST_TURN * MOST_TURN);
    let back = back * (restraint(squared) * Vec4::ONE.copysign(real));

    let (aim, bend, back) =
        (root.inside(aim), middle.inside(bend), end.inside(Rotations(back, cosine(back.dot(back)))));
    [
        [aim[0], bend[0], back[0]],
        [aim[1], bend[1], back[1]],
        [aim[2], bend[2], back[2]],
        [aim[3], bend[3], back[3]],
    ]
}

#[inline(always)]
fn bend_middle(upper: Vectors, lower: Vectors, hinge: Vectors, wanted_squared: Vec4) -> Rotations {
    let (normal, lengths) = (upper.cross(lower), (upper.dot(upper) * lower.dot(lower)).sqrt());
    let axis = (normal + hinge * (lengths * HINGE_PULL - normal.dot(hinge)).max(Vec4::ZERO)).unit();
    let (sine, along) = (normal.dot(axis), upper.dot(lower) - upper.dot(axis) * lower.dot(axis));
    let product = (sine * sine + along * along).sqrt();
    let can_bend = product.cmpge(Vec4::splat(1e-9)) & (product + along).cmpge(product * 1e-4);
    let half_cosine = (0.5 + 0.5 * along / product).sqrt();
    let now = 0.5 * sine / (product * half_cosine);
    let change = ((upper + lower).dot(upper + lower) - wanted_squared) / (4.0 * product);

    let knee = Vec4::new(LEG.exact_from, LEG.exact_from, ARM.exact_from, ARM.exact_from);
    let level = change + Vec4::select(now.cmpgt(knee), now * now, (2.0 * now - knee) * knee);
    let eased = Vec4::select(level.cmpgt(knee * knee), level.sqrt(), (level + knee * knee) / (2.0 * knee));
    let brake_from = now.min(knee);
    let (room, excess) = ((brake_from - STRAIGHTEST).max(Vec4::ZERO), brake_from - eased);
    let exact = (now * now + change).max(Vec4::ZERO).sqrt();
    let safe = (2.0 * exact / knee - 2.0).max(Vec4::ZERO).min(Vec4::ONE);
    let folded =
        (eased + (exact - eased) * safe * safe * (3.0 - 2.0 * safe)).min(now.max(Vec4::splat(MOST_FOLDED)));
    let new = Vec4::select(eased.cmplt(brake_from), brake_from - room * excess / (room + excess), folded);

    let turn = new * half_cosine - cosine(new * new) * now;
    let [leg, arm] = [LEG.most_change.map_or(0.0, f32::recip), ARM.most_change.map_or(0.0, f32::recip)];
    let share = turn * Vec4::new(leg, leg, arm, arm);
    let turn = Vec4::select(can_bend, turn * restraint(share * share), Vec4::ZERO);
    Rotations(axis * turn, cosine(turn * turn))
}

#[inline(always)]
fn arc(from: Vectors, to: Vectors) -> Rotations {
    let (across, real) = (from.cross(to), (from.dot(from) * to.dot(to)).sqrt() + from.dot(to) + 1e-15);
    let inverse = (across.dot(across) + real * real).sqrt().recip();
    Rotations(across * inverse, real * inverse)
}

#[inline(always)]
fn restraint(share_squared: Vec4) -> Vec4 {
    let fourth = share_squared * share_squared;
    (1.0 + fourth * fourth).sqrt().sqrt().sqrt().recip()
}

#[inline(always)]
fn cosine(sine_squared: Vec4) -> Vec4 {
    (1.0 - sine_squared).max(Vec4::ZERO).sqrt()
}

#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let rows = Mat4::from_cols(a, b, c, d).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis]
}

/// Four joints in model space.
struct Joints {
    axes: [Vectors; 3],
    place: Vectors,
}

impl Joints {
    #[inline(always)]
    fn new([a, b, c, d]: [&Affine3A; 4]) -> Self {
        let (place, [a, b, c, d]) = (
            Vectors::new([a.translation, b.translation, c.translation, d.translation]),
            [a.matrix3, b.matrix3, c.matrix3, d.matrix3],
        );
        let x = Vectors::new([a.x_axis, b.x_axis, c.x_axis, d.x_axis]);
        let y = Vectors::new([a.y_axis, b.y_axis, c.y_axis, d.y_axis]);
        Self { axes: [x, y, Vectors::new([a.z_axis, b.z_axis, c.z_axis, d.z_axis])], place }
    }

    #[inline(always)]
    fn out_of(&self, Vectors([x, y, z]): Vectors) -> Vectors {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    /// Model-space rotations in the joints' own frames.
    #[inline(always)]
    fn inside(&self, Rotations(vector, real): Rotations) -> [Quat; 4] {
        let [x, y, z] = self.axes;
        let inverse = (x.dot(x) + 1e-24).sqrt().recip().copysign(x.cross(y).dot(z));
        let [a, b, c, d] =
            transposed([x.dot(vector) * inverse, y.dot(vector) * inverse, z.dot(vector) * inverse, real]);
        [Quat::from_vec4(a), Quat::from_vec4(b), Quat::from_vec4(c), Quat::from_vec4(d)]
    }
}

impl Vectors {
    #[inline(always)]
    fn new([a, b, c, d]: [Vec3A; 4]) -> Self {
        let [x, y, z, _] = transposed([a.extend(0.0), b.extend(0.0), c.extend(0.0), d.extend(0.0)]);
        Self([x, y, z])
    }

    #[inline(always)]
    fn dot(self, Self(other): Self) -> Vec4 {
        self.0[0] * other[0] + self.0[1] * other[1] + self.0[2] * other[2]
    }

    #[inline(always)]
    fn cross(self, Self([u, v, w]): Self) -> Self {
        let [x, y, z] = self.0;
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    /// Zero stays zero.
    #[inline(always)]
    fn unit(self) -> Self {
        self * (self.dot(self) + 1e-30).sqrt().recip()
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(other): Self) -> Self {
        Self([self.0[0] + other[0], self.0[1] + other[1], self.0[2] + other[2]])
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(other): Self) -> Self {
        Self([self.0[0] - other[0], self.0[1] - other[1], self.0[2] - other[2]])
    }
}

impl Mul<Vec4> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: Vec4) -> Self {
        Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
    }
}

impl Rotations {
    #[inline(always)]
    fn rotate(self, vectors: Vectors) -> Vectors {
        let twice = self.0.cross(vectors + vectors);
        vectors + twice * self.1 + self.0.cross(twice)
    }
}

impl Mul for Rotations {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(
            other.0 * self.1 + self.0 * other.1 + self.0.cross(other.0),
            self.1 * other.1 - self.0.dot(other.0),
        )
    }
}
