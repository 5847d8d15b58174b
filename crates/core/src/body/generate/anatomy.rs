//! A character as six columns, and the field that joins them.
//!
//! Where a limb leaves the trunk, its field fades into the trunk's by position alone. Skin weights only tell
//! apart what is already apart, such as a hand from the hip beside it, so rigid pieces stay in their sockets.

use std::sync::Arc;

use glam::Vec3;

use super::column::Column;
use super::recipe::SliderEnd;
use super::skin::{Region, Shares, centroid, longest_axis, samples, shares};
use crate::body::{Mesh, Target};
use crate::rig::{Role, Side, Skeleton, smoothstep};

/// A column that grows out of the trunk.
struct BodyPart {
    column: Column,
    root: Vec3,
}

pub(super) struct Anatomy {
    points: Vec<Vec3>,
    shares: Vec<Shares>,
    /// The points that joints follow. They move as bones do, not as flesh.
    is_bone: Vec<bool>,
    triangles: Vec<[u32; 3]>,
    trunk: Column,
    head: Option<BodyPart>,
    arms: [Option<BodyPart>; 2],
    legs: [Option<BodyPart>; 2],
}

impl Anatomy {
    pub fn new(
        skeleton: &Skeleton,
        meshes: &[Arc<Mesh>],
        points: Vec<Vec3>,
        joint_points: &[Vec<u32>],
    ) -> Self {
        let regions = Region::of_joints(skeleton);
        let (shares, is_bone) = shares(meshes, &points, joint_points, &regions);
        let triangles: Vec<[u32; 3]> = meshes.iter().flat_map(|mesh| mesh.point_triangles()).collect();
        let skins = samples(&triangles, &points, &shares);

        let member = |region: Region, roles: &[Role], stoutest| {
            let mut joints: Vec<Vec3> =
                roles.iter().map_while(|&role| skeleton.role_position(role)).collect();
            let skin = &skins[region.index()];
            let root = *joints.first()?;
            let middle = centroid(skin).unwrap_or(root);
            match (region, joints.len()) {
                (Region::Head, _) => joints.push(root + Vec3::Y * 2.0 * middle.distance(root)),
                (_, 1) => joints.extend([middle, root.lerp(middle, 2.0)]),
                _ => {}
            }
            Some(BodyPart { column: Column::new(&joints, skin, stoutest), root })
        };
        let between =
            |role: fn(Side) -> Role| skeleton.pair_positions(role).map(|[left, right]| left.midpoint(right));
        let spine = between(Role::UpperLeg).zip(between(Role::UpperArm));
        let spine = spine.map_or_else(|| longest_axis(&points), <[Vec3; 2]>::from);
        let trunk_skin = [&skins[0][..], &skins[4], &skins[5]].concat();
        Self {
            trunk: Column::new(&spine, &trunk_skin, 0.33),
            head: member(Region::Head, &[Role::Head], 0.6),
            arms: Side::BOTH.map(|side| member(Region::Arm(side), &Role::arm(side), 0.25)),
            legs: Side::BOTH.map(|side| member(Region::Leg(side), &Role::leg(side), 0.25)),
            points,
            shares,
            is_bone,
            triangles,
        }
    }

    pub fn target(&self, swell: &SliderEnd) -> Target {
        let shift = |index: usize| {
            let (point, shares) = (self.points[index], &self.shares[index]);
            if self.is_bone[index] {
                self.bone_shift(swell, point, shares)
            } else {
                self.shift(swell, point, shares)
            }
        };
        // Soles stay on the floor, even those of an animal whose belly sinks toward it.
        let heights = || self.triangles.iter().flatten().map(|&point| self.points[point as usize].y);
        let (floor, top) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let freedom =
            |index: usize| smoothstep(0.0, 0.3 * (top - floor).max(1e-6), self.points[index].y - floor);
        let shifts: Vec<Vec3> =
            (0..self.points.len()).map(|index| shift(index) * Vec3::ONE.with_y(freedom(index))).collect();
        let gain = self.gain(&shifts, swell.least_volume);
        let moved =
            (0..).zip(shifts).filter(|(_, shift)| shift.is_finite() && shift.length_squared() > 1e-12);
        moved.map(|(point, shift)| (point, shift * gain)).collect()
    }

    /// A cartoon that is mostly head must swell further than a person does before it looks as heavy.
    fn gain(&self, shifts: &[Vec3], least_volume: f32) -> f32 {
        const MOST: f32 = 1.6;
        let centre = self.points.iter().sum::<Vec3>() / self.points.len() as f32;
        let volume = |gain: f32| {
            let corner = |point: u32| self.points[point as usize] + shifts[point as usize] * gain - centre;
            let cones = self.triangles.iter().map(|triangle| triangle.map(corner));
            cones.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>().abs()
        };
        let wanted = least_volume * volume(0.0);
        let mut gains = (0..12).map(|step| 1.0 + (MOST - 1.0) * step as f32 / 12.0);
        gains.find(|&gain| volume(gain) >= wanted).unwrap_or(MOST)
    }

    fn shift(&self, swell: &SliderEnd, point: Vec3, shares: &Shares) -> Vec3 {
        let (trunk, height) = (self.trunk.shift(&swell.trunk, point), self.trunk.along(point));
        let mut sum = trunk;
        if let Some(head) = &self.head {
            // Hair that falls down the back lies on it.
            let own = (point - head.root) * swell.head_scale + head.column.shift(&swell.head, point);
            let worn = smoothstep(0.5, 1.0, height).max(smoothstep(-0.5, 0.0, head.column.along(point)));
            sum += (own - trunk) * shares[Region::Head.index()] * worn;
            // A double chin is the neck's skin as much as the head's.
            sum += head.column.shift(&swell.head, point)
                * shares[Region::Trunk.index()]
                * smoothstep(1.0, 1.25, height);
        }
        for side in Side::BOTH {
            if let Some(arm) = &self.arms[side.index()] {
                let own = self.shoulder_shift(swell, arm) + arm.column.shift(&swell.arm, point);
                sum += (own - trunk)
                    * shares[Region::Arm(side).index()]
                    * smoothstep(-0.35, 0.35, arm.column.along(point));
            }
            if let Some(leg) = &self.legs[side.index()] {
                let own = self.stance(swell, leg, side) + leg.column.shift(&swell.leg, point);
                // A skirt or a coat tail is the trunk's, but must make room for the thighs.
                let beside =
                    smoothstep(-1.0, 1.0, side.sign() * (point.x - self.midline()) / leg.column.unit(0.4));
                let share = shares[Region::Leg(side).index()] + shares[Region::Trunk.index()] * beside;
                sum += (own - trunk) * share * smoothstep(-0.1, 0.55, leg.column.along(point));
            }
        }
        sum
    }

    fn bone_shift(&self, swell: &SliderEnd, point: Vec3, shares: &Shares) -> Vec3 {
        let head = self.head.as_ref().map_or(Vec3::ZERO, |head| {
            let is_root = point.distance_squared(head.root) < 1e-8;
            if is_root { Vec3::ZERO } else { self.shift(swell, point, shares) }
        });
        let limbs = Side::BOTH.map(|side| {
            let arm =
                self.arms[side.index()].as_ref().map_or(Vec3::ZERO, |arm| self.shoulder_shift(swell, arm));
            let leg =
                self.legs[side.index()].as_ref().map_or(Vec3::ZERO, |leg| self.stance(swell, leg, side));
            arm * shares[Region::Arm(side).index()] + leg * shares[Region::Leg(side).index()]
        });
        head * shares[Region::Head.index()] + limbs[0] + limbs[1]
    }

    fn shoulder_shift(&self, swell: &SliderEnd, arm: &BodyPart) -> Vec3 {
        self.trunk.shift(&swell.trunk, arm.root) * Vec3::X
    }

    /// Legs stand apart by most of what their thighs gain, so that they meet no more than they did.
    fn stance(&self, swell: &SliderEnd, leg: &BodyPart, side: Side) -> Vec3 {
        Vec3::X * side.sign() * 0.8 * swell.leg.side.at(0.35) * leg.column.unit(0.35)
    }

    fn midline(&self) -> f32 {
        self.legs.iter().flatten().map(|leg| leg.root.x / 2.0).sum()
    }
}
