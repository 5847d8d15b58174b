//! One arm's balls and probes in one frame.

use std::ops::Range;

use glam::{Affine3A, Vec3A, Vec4};

use crate::contact::hull::{BALLS, HAND_PROBES, Hull, Probe, SEGMENTS, balls_of};
use crate::rig::{Limb, Segment};

/// A sphere around one segment's balls and vertices, sleeves included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sphere {
    pub centre: Vec3A,
    pub radius: f32,
}

/// An arm as the clip poses it, in the frames of its segments, to which it then sticks.
pub(super) struct ArmProxy {
    pub centres: [Vec3A; BALLS],
    hand: Points<HAND_PROBES>,
    spheres: [Sphere; 3],
    /// From model space into each segment's frame.
    into: [Affine3A; 3],
}

impl ArmProxy {
    /// `model` is the pose that the hull's palette holds.
    pub fn new(hull: &Hull, side: usize, limb: &Limb, model: &[Affine3A]) -> Self {
        let (probes, into) =
            (&hull.arms[side], SEGMENTS.map(|segment| model[limb.joint(segment).index()].inverse()));
        let stick = |segment: Segment, probe: &Probe, point: Vec3A| {
            into[segment as usize]
                .transform_point3a(probe.influence.blend(&hull.palette).transform_point3a(point))
        };
        let mut centres = [Vec3A::ZERO; BALLS];
        let spheres = SEGMENTS.map(|segment| {
            let (scale, own) =
                (model[limb.joint(segment).index()].matrix3.x_axis.length(), balls_of(segment));
            for index in own.clone() {
                centres[index] = stick(segment, &probes.balls[index], probes.balls[index].centre);
            }
            let centre = centres[own.clone()].iter().sum::<Vec3A>() / own.len() as f32;
            let reach = |index: usize| {
                centres[index].distance(centre) * scale
                    + probes.balls[index].radius
                    + probes.balls[index].cover
            };
            Sphere { centre, radius: own.map(reach).fold(0.0, f32::max) }
        });
        let mut hand = [[0.0; HAND_PROBES]; 3];
        for (index, probe) in probes.of_hand().iter().enumerate() {
            (hand[0][index], hand[1][index], hand[2][index]) =
                stick(Segment::End, probe, probe.position).into();
        }
        Self { centres, hand, spheres, into }
    }

    /// A point in model space, in one segment's frame.
    pub fn local(&self, segment: Segment, point: Vec3A) -> Vec3A {
        self.into[segment as usize].transform_point3a(point)
    }

    pub fn hand(&self) -> impl Iterator<Item = Vec3A> {
        (0..HAND_PROBES).map(|index| point(&self.hand, index))
    }

    /// The probe of the hand that is nearest to a point in the hand's frame.
    pub fn nearest_of_hand(&self, to: Vec3A) -> Vec3A {
        point(&self.hand, least(0..HAND_PROBES, |at| squared_distances(&self.hand, at, to)).0)
    }

    pub fn sphere(&self, segment: Segment, joint: &Affine3A) -> Sphere {
        let Sphere { centre, radius } = self.spheres[segment as usize];
        Sphere { centre: joint.transform_point3a(centre), radius }
    }
}

/// An arm's balls in model space, sleeves included, as a structure of arrays.
pub(super) struct Balls {
    centres: Points<BALLS>,
    radii: [f32; BALLS],
    spheres: [Sphere; 3],
}

impl Balls {
    pub fn new(proxy: &ArmProxy, probes: &[Probe], limb: &Limb, model: &[Affine3A]) -> Self {
        let (mut centres, mut radii) = ([[0.0; BALLS]; 3], [0.0; BALLS]);
        let spheres = SEGMENTS.map(|segment| {
            let joint = &model[limb.joint(segment).index()];
            for index in balls_of(segment) {
                let centre = joint.transform_point3a(proxy.centres[index]);
                (centres[0][index], centres[1][index], centres[2][index]) = centre.into();
                radii[index] = probes[index].radius + probes[index].cover;
            }
            proxy.sphere(segment, joint)
        });
        Self { centres, radii, spheres }
    }

    #[inline]
    pub fn ball(&self, index: usize) -> Sphere {
        Sphere { centre: point(&self.centres, index), radius: self.radii[index] }
    }

    /// The ball of one segment whose surface is nearest to a point, and how far that is; negative inside.
    /// `None` if the whole segment is further than `range`.
    #[inline]
    pub fn nearest(&self, segment: Segment, point: Vec3A, range: f32) -> Option<(usize, f32)> {
        let (sphere, own) = (self.spheres[segment as usize], balls_of(segment));
        if sphere.centre.distance_squared(point) > (sphere.radius + range).powi(2) {
            return None;
        }
        let gaps = |at: usize| {
            squared_distances(&self.centres, at, point).sqrt() - Vec4::from_slice(&self.radii[at..at + 4])
        };
        Some(least(own, gaps)).filter(|&(_, gap)| gap < range)
    }
}

/// A structure of arrays.
type Points<const N: usize> = [[f32; N]; 3];

#[inline]
fn point<const N: usize>([x, y, z]: &Points<N>, index: usize) -> Vec3A {
    Vec3A::new(x[index], y[index], z[index])
}

/// Of the four points from `at` on.
#[inline]
fn squared_distances<const N: usize>([x, y, z]: &Points<N>, at: usize, to: Vec3A) -> Vec4 {
    let load = |values: &[f32; N]| Vec4::from_slice(&values[at..at + 4]);
    let (x, y, z) = (load(x) - to.x, load(y) - to.y, load(z) - to.z);
    x * x + y * y + z * z
}

/// Where in `range` the least value is, and that value. `four` gives the values from an index on.
#[inline]
fn least(range: Range<usize>, four: impl Fn(usize) -> Vec4) -> (usize, f32) {
    let (mut least, mut firsts) = (Vec4::MAX, Vec4::splat(range.start as f32));
    for at in range.step_by(4) {
        let values = four(at);
        firsts = Vec4::select(values.cmplt(least), Vec4::splat(at as f32), firsts);
        least = Vec4::select(values.cmplt(least), values, least);
    }
    let lane = least.min_position();
    (firsts[lane] as usize + lane, least[lane])
}
