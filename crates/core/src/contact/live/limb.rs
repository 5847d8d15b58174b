//! An arm or a leg with eight further angles: where they take it, and how fast each moves a point.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};
use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A, Vec4};

use super::Stage;
use super::group::Group;
use super::shell::{BALLS, Filling};
use crate::body::Body;
use crate::contact::solver::turn;
use crate::rig::{self, Chain, JointId, Segment};

/// Radians: the collarbone's swing forward and the rotation vector of the shoulder or the hip, about the trunk's axes; then the
/// bend of the elbow or the knee, and the rotation vector of the wrist or the ankle about its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Angles(pub [Vec4; 2]);

impl Angles {
    pub const ZERO: Self = Self([Vec4::ZERO; 2]);

    pub const fn new(collar: f32, upper: f32, bend: f32, end: f32) -> Self {
        Self([Vec4::new(upper, upper, upper, collar), Vec4::new(end, end, end, bend)])
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        (self.0[0] * other.0[0] + self.0[1] * other.0[1]).element_sum()
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        Self([self.0[0] * other.0[0], self.0[1] * other.0[1]])
    }

    pub fn is_finite(self) -> bool {
        self.0[0].is_finite() && self.0[1].is_finite()
    }

    #[inline]
    pub fn largest(self) -> f32 {
        self.0[0].abs().max(self.0[1].abs()).max_element()
    }
}

impl Add for Angles {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Sub for Angles {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

impl Mul<f32> for Angles {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor])
    }
}

/// The joints of a limb as the frame has them, in model space.
pub(super) struct Axes {
    pub chain: Chain,
    /// Where the collarbone starts, and the axis that swings it forward. That is zero if there is none.
    collar: (Vec3A, Vec3A),
    /// The axes of the upper joint's angles, the middle joint's and the end's.
    pub trunk: Mat3A,
    bend: Vec3A,
    end: Mat3A,
}

/// Those, and its balls.
pub(super) struct Limb<'a> {
    pub axes: Axes,
    pub filling: &'a Filling,
    pub balls: [Vec3A; BALLS],
}

/// The same at some angles.
pub(super) struct Moved {
    /// What takes each segment there from where the frame has it.
    pub segments: [Affine3A; 3],
    /// For each angle, the X, Y and Z of its axis, and of how fast it moves a point at the origin.
    axes: [Angles; 3],
    at_origin: [Angles; 3],
}

impl<'a> Limb<'a> {
    pub fn new(filling: &'a Filling, joints: &rig::Limb, collar: Option<JointId>, stage: &Stage) -> Self {
        let mut balls = filling.centres;
        for (ball, joint) in balls.iter_mut().zip(&filling.joints) {
            *ball = stage.model[joint.index()].transform_point3a(*ball);
        }
        let skin = |joint: JointId| stage.palette[joint.index()].matrix3;
        Self { axes: Axes::new(stage.body, joints, collar, stage.model, skin), filling, balls }
    }

    /// The height of the lowest point of its first `count` balls.
    #[inline]
    pub fn bottom(&self, count: usize) -> f32 {
        (0..count).map(|ball| self.balls[ball].y - self.filling.radii[ball]).fold(f32::MAX, f32::min)
    }
}

impl Axes {
    /// `skin` is what a joint's skinning matrix does to directions.
    pub fn new(
        body: &Body,
        joints: &rig::Limb,
        collar: Option<JointId>,
        model: &[Affine3A],
        skin: impl Fn(JointId) -> Mat3A,
    ) -> Self {
        let (chain, top) = (joints.chain(model), collar.unwrap_or(joints.upper));
        let [trunk, end] = [
            body.character()
                .skeleton()
                .parent(top)
                .or(body.character().humanoid().map(|rig| rig.hips))
                .unwrap_or(top),
            joints.end,
        ]
        .map(|joint| {
            let axes = skin(joint);
            axes * axes.x_axis.length().max(1e-9).recip()
        });
        let collar =
            collar.map_or((chain.root, Vec3A::ZERO), |it| (model[it.index()].translation, trunk.y_axis));
        Self { chain, collar, trunk, bend: chain.bend_axis(), end }
    }

    /// The rotation vectors of the collarbone and the three joints, each about the joint as the frame has it.
    #[inline]
    fn vectors(&self, Angles([upper, lower]): Angles) -> [Vec3A; 4] {
        [
            self.collar.1 * upper.w,
            self.trunk * Vec3A::from_vec4(upper),
            self.bend * lower.w,
            self.end * Vec3A::from_vec4(lower),
        ]
    }

    /// Those as rotations.
    pub fn turns(&self, angles: Angles) -> [Quat; 4] {
        let [collar, upper, lower, end] = self.vectors(angles);
        [turn(collar), turn(upper), turn(lower), turn(end)]
    }

    /// What takes each segment there from where the frame has it.
    pub fn moves(&self, angles: Angles) -> [Affine3A; 3] {
        let [_, segments @ ..] = self.all_moves(self.vectors(angles));
        segments
    }

    #[inline]
    fn all_moves(&self, vectors: [Vec3A; 4]) -> [Affine3A; 4] {
        let Chain { root, middle, end, .. } = self.chain;
        let (mut moves, mut above) = ([Affine3A::IDENTITY; 4], Affine3A::IDENTITY);
        for ((own, vector), pivot) in moves.iter_mut().zip(vectors).zip([self.collar.0, root, middle, end]) {
            let matrix3 = above.matrix3 * Mat3A::from_quat(turn(vector));
            above = Affine3A { matrix3, translation: above.transform_point3a(pivot) - matrix3 * pivot };
            *own = above;
        }
        moves
    }

    pub fn moved(&self, angles: Angles) -> Moved {
        let (vectors, Chain { root, middle, end, .. }) = (self.vectors(angles), self.chain);
        let moves = self.all_moves(vectors);
        // The left Jacobian of the exponential map, to second order.
        let ball = |axes: &Mat3A, vector: Vec3A, above: &Affine3A| {
            let turned = |axis: Vec3A| {
                let across = vector.cross(axis);
                above.matrix3 * (axis + across * 0.5 + vector.cross(across) * (1.0 / 6.0))
            };
            [turned(axes.x_axis), turned(axes.y_axis), turned(axes.z_axis)]
        };
        let four = |[x, y, z]: [Vec3A; 3], w: Vec3A| {
            let rows = cast::<_, Mat4>([x, y, z, w]).transpose();
            [rows.x_axis, rows.y_axis, rows.z_axis]
        };
        let (shoulder, elbow, wrist) = (
            moves[0].transform_point3a(root),
            moves[1].transform_point3a(middle),
            moves[2].transform_point3a(end),
        );
        let axes = [
            four(ball(&self.trunk, vectors[1], &moves[0]), self.collar.1),
            four(ball(&self.end, vectors[3], &moves[2]), moves[1].matrix3 * self.bend),
        ];
        let pivots = [four([shoulder; 3], self.collar.0), four([wrist; 3], elbow)];
        let joined =
            |[[a, b, c], [d, e, f]]: [[Vec4; 3]; 2]| [Angles([a, d]), Angles([b, e]), Angles([c, f])];
        let (axes, [x, y, z]) = (joined(axes), joined(pivots));
        let at_origin = [
            y.times(axes[2]) - z.times(axes[1]),
            z.times(axes[0]) - x.times(axes[2]),
            x.times(axes[1]) - y.times(axes[0]),
        ];
        Moved { segments: [moves[1], moves[2], moves[3]], axes, at_origin }
    }
}

#[inline]
pub(super) fn groups(balls: &[Vec3A; BALLS]) -> [Group; 3] {
    let all = balls.as_chunks().0;
    [Group::new(&all[0]), Group::new(&all[1]), Group::new(&all[2])]
}

impl Moved {
    #[inline]
    pub fn point(&self, segment: Segment, point: Vec3A) -> Vec3A {
        self.segments[segment as usize].transform_point3a(point)
    }

    #[inline]
    pub fn groups(&self, limb: &Limb) -> [Group; 3] {
        let mut balls = limb.balls;
        for (ball, &segment) in balls.iter_mut().zip(&limb.filling.segments) {
            *ball = self.point(segment, *ball);
        }
        groups(&balls)
    }

    /// How fast each angle moves a point that rides on a segment along `direction`.
    #[inline]
    pub fn rates(&self, segment: Segment, point: Vec3A, direction: Vec3A) -> Angles {
        const MOVERS: [Vec4; 3] = [Vec4::ZERO, Vec4::W, Vec4::ONE];
        let [x, y, z] = self.at_origin;
        let Angles([upper, lower]) =
            self.about(point.cross(direction)) + x * direction.x + y * direction.y + z * direction.z;
        Angles([upper, lower * MOVERS[segment as usize]])
    }

    /// The axis about which the hand or the foot has turned, times the sine of the angle.
    #[inline]
    pub fn turned(&self) -> Vec3A {
        let Mat3A { x_axis, y_axis, z_axis } = self.segments[2].matrix3;
        0.5 * Vec3A::new(y_axis.z - z_axis.y, z_axis.x - x_axis.z, x_axis.y - y_axis.x)
    }

    /// How fast each turns the hand or the foot about `axis`.
    #[inline]
    pub fn about(&self, axis: Vec3A) -> Angles {
        self.axes[0] * axis.x + self.axes[1] * axis.y + self.axes[2] * axis.z
    }
}
