//! Vectors, rotations and transforms with one to each SIMD lane: eight characters' worth of one joint, or one
//! character's four limbs.
//!
//! Nothing here is a closure or a library iterator's callback, as those would be compiled without the
//! instruction set that `dispatch!` chose.

use std::ops::Mul;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::Lanes;

/// Defines a type with a 3D vector in each lane of `$wide`, whose parts are each kept in memory as one `$stored`.
macro_rules! vectors {
    ($name:ident, $wide:ident, $stored:ty) => {
        #[derive(Clone, Copy)]
        pub struct $name<S: Simd>(pub [$wide<S>; 3]);

        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub fn splat(simd: S, vector: glam::Vec3A) -> Self {
                Self([
                    $wide::splat(simd, vector.x),
                    $wide::splat(simd, vector.y),
                    $wide::splat(simd, vector.z),
                ])
            }

            #[inline(always)]
            pub fn load(simd: S, [x, y, z]: &[$stored; 3]) -> Self {
                Self([x.load(simd), y.load(simd), z.load(simd)])
            }

            #[inline(always)]
            pub fn dot(self, Self([u, v, w]): Self) -> $wide<S> {
                let [x, y, z] = self.0;
                x.mul_add(u, y.mul_add(v, z * w))
            }

            #[inline(always)]
            pub fn cross(self, Self([u, v, w]): Self) -> Self {
                let [x, y, z] = self.0;
                Self([y.mul_sub(w, z * v), z.mul_sub(u, x * w), x.mul_sub(v, y * u)])
            }

            /// `self * factors + Self`, in one rounding where the processor can.
            #[inline(always)]
            pub fn mul_add(self, factors: $wide<S>, Self([u, v, w]): Self) -> Self {
                let [x, y, z] = self.0;
                Self([x.mul_add(factors, u), y.mul_add(factors, v), z.mul_add(factors, w)])
            }

            /// Zero stays zero.
            #[inline(always)]
            pub fn unit(self) -> Self {
                self * (self.dot(self) + 1e-30).sqrt().recip()
            }
        }

        impl<S: Simd> std::ops::Add for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn add(self, Self(other): Self) -> Self {
                Self([self.0[0] + other[0], self.0[1] + other[1], self.0[2] + other[2]])
            }
        }

        impl<S: Simd> std::ops::Sub for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, Self(other): Self) -> Self {
                Self([self.0[0] - other[0], self.0[1] - other[1], self.0[2] - other[2]])
            }
        }

        impl<S: Simd> std::ops::Mul<$wide<S>> for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factors: $wide<S>) -> Self {
                Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
            }
        }
    };
}
pub(crate) use vectors;

vectors!(Vectors, f32x8, Lanes);

/// Quaternions: their vector parts and their real parts.
#[derive(Clone, Copy)]
pub struct Rotations<S: Simd>(pub Vectors<S>, pub f32x8<S>);

#[derive(Clone, Copy)]
pub struct Affines<S: Simd> {
    pub axes: [Vectors<S>; 3],
    pub place: Vectors<S>,
}

impl<S: Simd> Rotations<S> {
    #[inline(always)]
    pub fn new([x, y, z, w]: [f32x8<S>; 4]) -> Self {
        Self(Vectors([x, y, z]), w)
    }

    #[inline(always)]
    pub fn parts(self) -> [f32x8<S>; 4] {
        let Self(Vectors([x, y, z]), w) = self;
        [x, y, z, w]
    }

    /// From their vector parts alone, which are the axes times the sines of half the angles.
    #[inline(always)]
    pub fn from_half_sines(half_sines: Vectors<S>) -> Self {
        Self(half_sines, cosine(half_sines.dot(half_sines)))
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        let Self(Vectors([x, y, z]), w) = self;
        Self::new([-x, -y, -z, w])
    }

    #[inline(always)]
    pub fn rotate(self, vectors: Vectors<S>) -> Vectors<S> {
        let twice = self.0.cross(vectors + vectors);
        twice.mul_add(self.1, vectors) + self.0.cross(twice)
    }

    /// The columns of their matrices.
    #[inline(always)]
    pub fn axes(self) -> [Vectors<S>; 3] {
        let [x, y, z, w] = self.parts();
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        let (not_x, not_y) = ((-x).mul_add(x2, 1.0), (-y).mul_add(y2, 1.0));
        [
            Vectors([(-z).mul_add(z2, not_y), w.mul_add(z2, xy), (-w).mul_add(y2, xz)]),
            Vectors([(-w).mul_add(z2, xy), (-z).mul_add(z2, not_x), w.mul_add(x2, yz)]),
            Vectors([w.mul_add(y2, xz), (-w).mul_add(x2, yz), (-y).mul_add(y2, not_x)]),
        ]
    }
}

impl<S: Simd> Mul for Rotations<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let vector = other.0.mul_add(self.1, self.0.mul_add(other.1, self.0.cross(other.0)));
        Self(vector, self.1.mul_sub(other.1, self.0.dot(other.0)))
    }
}

impl<S: Simd> Affines<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z, place]: &[[Lanes; 3]; 4]) -> Self {
        let axes = [Vectors::load(simd, x), Vectors::load(simd, y), Vectors::load(simd, z)];
        Self { axes, place: Vectors::load(simd, place) }
    }

    /// Directions of their own frames, in their parents'.
    #[inline(always)]
    pub fn out_of(&self, Vectors([x, y, z]): Vectors<S>) -> Vectors<S> {
        self.axes[2].mul_add(z, self.axes[1].mul_add(y, self.axes[0] * x))
    }

    /// [`rotation_in`](super::rotation_in) for each lane.
    #[inline(always)]
    pub fn inside(&self, Rotations(vector, real): Rotations<S>) -> Rotations<S> {
        let [x, y, z] = self.axes;
        let inverse = (x.dot(x) + 1e-24).sqrt().recip().copysign(x.cross(y).dot(z));
        Rotations(Vectors([x.dot(vector), y.dot(vector), z.dot(vector)]) * inverse, real)
    }
}

#[inline(always)]
pub(crate) fn cosine<S: Simd>(sine_squared: f32x8<S>) -> f32x8<S> {
    (-sine_squared + 1.0).max(0.0).sqrt()
}
