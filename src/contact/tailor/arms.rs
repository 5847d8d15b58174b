//! One arm's balls and probes in one frame.

use glam::{Affine3A, Vec3A};

use crate::contact::hull::{BALLS, HAND_PROBES, Hull, Probe, SEGMENTS, balls_of};
use crate::rig::{Limb, Segment};

/// A sphere around one segment's balls and vertices, sleeves included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sphere {
    pub centre: Vec3A,
    pub radius: f32,
}

/// An arm as the clip poses it, in the frames of its segments, to which it then sticks.
pub(super) struct Stuck {
    pub centres: [Vec3A; BALLS],
    pub hand: [Vec3A; HAND_PROBES],
    spheres: [Sphere; 3],
    /// From model space into each segment's frame.
    into: [Affine3A; 3],
}

impl Stuck {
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
        let hand = std::array::from_fn(|index| {
            stick(Segment::End, &probes.of_hand()[index], probes.of_hand()[index].position)
        });
        Self { centres, hand, spheres, into }
    }

    /// A point in model space, in one segment's frame.
    pub fn local(&self, segment: Segment, point: Vec3A) -> Vec3A {
        self.into[segment as usize].transform_point3a(point)
    }

    /// The probe of the hand that is nearest to a point in the hand's frame.
    pub fn nearest_of_hand(&self, to: Vec3A) -> Vec3A {
        let nearer = |best: (f32, Vec3A), &point: &Vec3A| {
            let squared = point.distance_squared(to);
            if squared < best.0 { (squared, point) } else { best }
        };
        self.hand.iter().fold((f32::MAX, to), nearer).1
    }

    pub fn sphere(&self, segment: Segment, joint: &Affine3A) -> Sphere {
        let Sphere { centre, radius } = self.spheres[segment as usize];
        Sphere { centre: joint.transform_point3a(centre), radius }
    }
}

/// An arm's balls in model space, sleeves included, as a structure of arrays.
pub(super) struct Balls {
    centres: [[f32; BALLS]; 3],
    radii: [f32; BALLS],
    spheres: [Sphere; 3],
}

impl Balls {
    pub fn new(stuck: &Stuck, probes: &[Probe], limb: &Limb, model: &[Affine3A]) -> Self {
        let (mut centres, mut radii) = ([[0.0; BALLS]; 3], [0.0; BALLS]);
        let spheres = SEGMENTS.map(|segment| {
            let joint = &model[limb.joint(segment).index()];
            for index in balls_of(segment) {
                let centre = joint.transform_point3a(stuck.centres[index]);
                (centres[0][index], centres[1][index], centres[2][index]) = centre.into();
                radii[index] = probes[index].radius + probes[index].cover;
            }
            stuck.sphere(segment, joint)
        });
        Self { centres, radii, spheres }
    }

    #[inline]
    pub fn ball(&self, index: usize) -> Sphere {
        let [x, y, z] = &self.centres;
        Sphere { centre: Vec3A::new(x[index], y[index], z[index]), radius: self.radii[index] }
    }

    /// The ball of one segment whose surface is nearest to a point, and how far that is; negative inside.
    /// `None` if the whole segment is further than `range`.
    #[inline]
    pub fn nearest(&self, segment: Segment, point: Vec3A, range: f32) -> Option<(usize, f32)> {
        let (sphere, own) = (self.spheres[segment as usize], balls_of(segment));
        if sphere.centre.distance_squared(point) > (sphere.radius + range).powi(2) {
            return None;
        }
        let load = |values: &[f32; BALLS], at: usize| glam::Vec4::from_slice(&values[at..at + 4]);
        let (mut least, mut firsts) = (glam::Vec4::MAX, glam::Vec4::ZERO);
        for at in own.step_by(4) {
            let [x, y, z] = &self.centres;
            let (x, y, z) = (load(x, at) - point.x, load(y, at) - point.y, load(z, at) - point.z);
            let gaps = (x * x + y * y + z * z).sqrt() - load(&self.radii, at);
            firsts = glam::Vec4::select(gaps.cmplt(least), glam::Vec4::splat(at as f32), firsts);
            least = least.min(gaps);
        }
        let lane = least.min_position();
        (least[lane] < range).then_some((firsts[lane] as usize + lane, least[lane]))
    }
}
