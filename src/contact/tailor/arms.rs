//! The probes of one arm in one frame, and where they meet the other arm.

use glam::{Affine3A, Vec3A};

use crate::contact::hull::{Hull, PROBES, Probe, SEGMENTS, probes_of};
use crate::rig::{Limb, Segment};

/// A sphere around one segment's balls and vertices, sleeves included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sphere {
    pub centre: Vec3A,
    pub radius: f32,
}

/// Each probe as the clip poses it, in the frame of its segment, to which it then sticks.
pub(super) struct Stuck {
    pub points: [Vec3A; PROBES],
    centres: [Vec3A; PROBES],
    spheres: [Sphere; 3],
}

impl Stuck {
    /// `model` is the pose that the hull's palette holds.
    pub fn new(hull: &Hull, side: usize, limb: &Limb, model: &[Affine3A]) -> Self {
        let (mut points, mut centres) = ([Vec3A::ZERO; PROBES], [Vec3A::ZERO; PROBES]);
        let spheres = SEGMENTS.map(|segment| {
            let (joint, range) = (&model[limb.joint(segment).index()], probes_of(segment));
            let (into, scale) = (joint.inverse(), joint.matrix3.x_axis.length());
            for index in range.clone() {
                let probe = &hull.arms[side][index];
                let skin = probe.influence.blend(&hull.palette);
                points[index] = into.transform_point3a(skin.transform_point3a(probe.position));
                centres[index] = into.transform_point3a(skin.transform_point3a(probe.centre));
            }
            let centre = centres[range.clone()].iter().sum::<Vec3A>() / range.len() as f32;
            let reach = |index: usize| {
                centres[index].distance(centre) * scale + hull.arms[side][index].outer_radius()
            };
            Sphere { centre, radius: range.map(reach).fold(0.0, f32::max) }
        });
        Self { points, centres, spheres }
    }

    pub fn sphere(&self, segment: Segment, joint: &Affine3A) -> Sphere {
        let Sphere { centre, radius } = self.spheres[segment as usize];
        Sphere { centre: joint.transform_point3a(centre), radius }
    }
}

/// An arm's balls in model space, as a structure of arrays.
pub(super) struct Balls {
    centres: [[f32; PROBES]; 3],
    radii: [f32; PROBES],
    pub spheres: [Sphere; 3],
}

impl Balls {
    /// `sleeve` is the share of a sleeve's thickness that counts.
    pub fn new(stuck: &Stuck, probes: &[Probe], limb: &Limb, model: &[Affine3A], sleeve: f32) -> Self {
        let (mut centres, mut radii) = ([[0.0; PROBES]; 3], [0.0; PROBES]);
        let spheres = SEGMENTS.map(|segment| {
            let joint = &model[limb.joint(segment).index()];
            for index in probes_of(segment) {
                let centre = joint.transform_point3a(stuck.centres[index]);
                (centres[0][index], centres[1][index], centres[2][index]) = centre.into();
                radii[index] = probes[index].radius + sleeve * probes[index].cover;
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
        let (sphere, own) = (self.spheres[segment as usize], probes_of(segment));
        if sphere.centre.distance_squared(point) > (sphere.radius + range).powi(2) {
            return None;
        }
        let load = |values: &[f32; PROBES], at: usize| glam::Vec4::from_slice(&values[at..at + 4]);
        let (mut least, mut firsts) = (glam::Vec4::MAX, glam::Vec4::ZERO);
        for at in own.step_by(4) {
            let [x, y, z] = [0, 1, 2].map(|axis| load(&self.centres[axis], at) - point[axis]);
            let gaps = (x * x + y * y + z * z).map(f32::sqrt) - load(&self.radii, at);
            firsts = glam::Vec4::select(gaps.cmplt(least), glam::Vec4::splat(at as f32), firsts);
            least = least.min(gaps);
        }
        let lane = least.min_position();
        (least[lane] < range).then_some((firsts[lane] as usize + lane, least[lane]))
    }
}
