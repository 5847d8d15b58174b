//! The probes of one hand's fingers: a ball near the far end of each bone.

use glam::{Vec3, Vec3A};

use crate::body::{Body, ShapedMesh};
use crate::rig::{Arm, Knuckle};

/// The share of a bone's skin, from its base, that says nothing of its far end.
const BASE: f32 = 0.45;

/// By digit and knuckle: the centre at rest, and the radius. A digit ends before a bone that carries no skin.
pub(in crate::contact) struct DigitProbes(pub [Vec<(Vec3A, f32)>; 5]);

impl DigitProbes {
    pub fn new(body: &Body, arm: &Arm, meshes: &[ShapedMesh]) -> Self {
        let skeleton = body.skeleton();
        let knuckles = |digit: usize| arm.digits[digit].iter().enumerate().map(move |(at, it)| (3 * digit + at, it.joint));
        let knuckles: Vec<_> = (0..5).flat_map(knuckles).collect();
        let bone_of = |joint| skeleton.lineage(joint).find_map(|above| Some(knuckles.iter().find(|it| it.1 == above)?.0));
        let (bones, mut skins): (Vec<Option<usize>>, [Vec<Vec3>; 15]) = (skeleton.ids().map(bone_of).collect(), Default::default());
        for (&position, influence) in meshes.iter().flat_map(|it| it.positions.iter().zip(&it.mesh.influences)) {
            if let Some(bone) = bones[influence.owner().index()] {
                skins[bone].push(position);
            }
        }
        let ball = |(knuckle, skin): (&Knuckle, &Vec<Vec3>)| {
            let (base, hinge) = (skeleton.position(knuckle.joint), skeleton.rest_model()[knuckle.joint.index()].matrix3 * knuckle.axis);
            let across = Vec3::from(hinge).cross(knuckle.bone).try_normalize()?;
            let length = skin.iter().map(|&point| (point - base).dot(knuckle.bone)).reduce(f32::max)?;
            let far = skin.iter().map(|&point| point - base).filter(|offset| offset.dot(knuckle.bone) >= BASE * length);
            let extent = |axis: Vec3| {
                let heights = far.clone().map(|offset| offset.dot(axis));
                Some((heights.clone().reduce(f32::min)?, heights.reduce(f32::max)?))
            };
            let (aside, (low, high)) = (across.cross(knuckle.bone), extent(across)?);
            let ((left, right), radius) = (extent(aside)?, (high - low) / 2.0);
            let centre = base + knuckle.bone * (length - radius) + across * low.midpoint(high) + aside * left.midpoint(right);
            Some((centre.into(), radius))
        };
        Self(std::array::from_fn(|digit| arm.digits[digit].iter().zip(&skins[3 * digit..]).map_while(ball).collect()))
    }
}
