//! The tailor's mannequin: the neutral adult's skin, which garments are measured on and take their weights from.

use akimbo_core::rig::smoothstep;
use glam::Vec3;

use crate::math::on_left;
use crate::model::{Model, Weights};
use crate::skeleton::{HEAD_CENTRE, HEAD_MM, MM, Skeleton};

/// The materials of the closed skin, without eyes, brows and teeth.
const SKIN: [&str; 4] = ["skin", "base", "shorts", "hair"];

/// A vertex of the skin, with the shares that the arms and the head have in it.
pub struct MannequinVertex {
    /// Model space, millimetres.
    pub at: Vec3,
    pub arm: f32,
    pub head: f32,
    area: f32,
    weights: Weights,
}

pub struct Mannequin {
    pub vertices: Vec<MannequinVertex>,
    pub triangles: Vec<[usize; 3]>,
}

/// The part of the body that a piece of cloth is cut for. It gives the piece its space and its weights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    /// With the neck and both thighs. Model space.
    #[default]
    Trunk,
    /// The left leg and its half of the hips. Model space.
    Leg,
    /// The left arm. Y runs from the wrist to the shoulder, and X out of the back of the hand.
    Arm,
    /// The left foot, from the floor under the ankle.
    Foot,
    /// Head space: from the middle of the head, level with the eyes.
    Head,
}

/// A region's space, in millimetres: its origin and its X, Y and Z, all in model space.
pub struct Space(Vec3, [Vec3; 3]);

impl Space {
    pub fn to_model(&self, at: Vec3) -> Vec3 {
        self.0 + self.1[0] * at.x + self.1[1] * at.y + self.1[2] * at.z
    }

    pub fn to_local(&self, at: Vec3) -> Vec3 {
        Vec3::from(self.1.map(|axis| (at - self.0).dot(axis) / axis.length_squared()))
    }
}

impl Region {
    pub fn space(self) -> Space {
        let joint = |name| Skeleton::neutral().at(name) / MM;
        match self {
            Self::Trunk | Self::Leg => Space(Vec3::ZERO, Vec3::AXES),
            Self::Foot => Space(joint("leftFoot").with_y(0.0), Vec3::AXES),
            Self::Head => Space(HEAD_CENTRE / MM, Vec3::AXES.map(|axis| axis * (HEAD_MM / MM))),
            Self::Arm => {
                let up = (joint("leftUpperArm") - joint("leftHand")).normalize();
                let front = Vec3::Z.reject_from(up).normalize();
                Space(joint("leftHand"), [up.cross(front), up, front])
            }
        }
    }

    /// Neighbouring regions overlap, so that their pieces move alike where they meet.
    pub fn holds(self, vertex: &MannequinVertex) -> bool {
        match self {
            Self::Trunk => vertex.arm < 0.5 && vertex.head < 0.4 && vertex.at.y > 560.0,
            Self::Leg | Self::Foot => vertex.arm < 0.1 && vertex.at.x > -0.5,
            Self::Arm => {
                vertex.at.x > 0.0 && vertex.arm > 0.15 - 0.12 * smoothstep(1300.0, 1360.0, vertex.at.y)
            }
            Self::Head => vertex.head > 0.5,
        }
    }
}

impl Mannequin {
    pub fn new(body: &Model) -> Self {
        let skin = body.sections.iter().filter(|section| SKIN.contains(&section.fabric.0));
        let triangles: Vec<[usize; 3]> =
            skin.flat_map(|section| &section.triangles).map(|corners| corners.map(|c| c as usize)).collect();
        let vertex = |(&at, &weights): (&Vec3, &Weights)| MannequinVertex {
            at: at / MM,
            arm: weights.under("leftUpperArm") + weights.under("rightUpperArm"),
            head: weights.under("head"),
            area: 0.0,
            weights,
        };
        let mut vertices: Vec<MannequinVertex> =
            body.positions.iter().zip(&body.weights).map(vertex).collect();
        for corners in &triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner].at);
            corners.iter().for_each(|&corner| vertices[corner].area += (b - a).cross(c - a).length());
        }
        Self { vertices, triangles }
    }

    /// Gives the weights of a point of cloth, in model millimetres: those of the region's skin under it,
    /// blurred alike however far it stands off, so that layers bend together.
    pub fn carrier(&self, region: Region) -> impl Fn(Vec3) -> Weights {
        let vertices: Vec<&MannequinVertex> =
            self.vertices.iter().filter(|vertex| vertex.area > 0.0 && region.holds(vertex)).collect();
        let places: Vec<Vec3> = vertices.iter().map(|vertex| vertex.at).collect();
        let head = Weights::rigid("head");
        move |at| {
            if region == Region::Head {
                return head;
            }
            let left = on_left(at);
            let nearest = places.iter().map(|at| at.distance_squared(left)).fold(f32::MAX, f32::min).sqrt();
            let blur =
                if region == Region::Arm { 38.0 } else { 28.0 + 22.0 * smoothstep(300.0, 700.0, at.y) };
            let (mut sum, mut total) = (Weights::NONE, 0.0);
            for (place, vertex) in places.iter().zip(&vertices) {
                let weight = 1.0 - (place.distance_squared(left) - nearest * nearest) / (blur * blur);
                if weight > 0.0 {
                    sum.add(&vertex.weights, weight * weight * vertex.area);
                    total += weight * weight * vertex.area;
                }
            }
            // Cloth across the centre line belongs to both sides: a skirt widely, trousers only at the seam.
            let shared = if region == Region::Trunk { 70.0 } else { 12.0 };
            let right = smoothstep(shared, -shared, at.x);
            let mut weights = Weights::NONE;
            weights.add(&sum, (1.0 - right) / total);
            weights.add(&sum.mirrored(), right / total);
            // A skirt lags behind the thighs, so that it settles on the lap of one who sits and droops beside it.
            let lag = (0.1 * smoothstep(20.0, 100.0, at.z)).max(0.12 * smoothstep(150.0, 230.0, left.x));
            weights.toward("hips", lag * smoothstep(820.0, 600.0, at.y) * smoothstep(25.0, 50.0, nearest))
        }
    }
}
