//! Which of a body's garments hang, and what is solid under them.

use glam::{Vec3, Vec3A};

use crate::body::{Body, Influence, Mesh, Ray, ShapedMesh};
use crate::rig::{Humanoid, JointId, Part, Skeleton};

/// Shares of the way down the thighs at which a skirt is looked for.
const SOUNDINGS: [f32; 2] = [0.45, 0.6];

/// What a mesh is to secondary motion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Solid,
    /// It goes round both legs together, as a dress or a coat does.
    Skirt,
    /// It is worn over a skirt, and so moves with that.
    Over,
    /// Hair, or a hat.
    Headwear,
}

/// A humanoid's meshes, as [`Body::meshes`] gives them.
pub(super) struct Dressed<'a> {
    pub body: &'a Body,
    pub skeleton: &'a Skeleton,
    pub rig: &'a Humanoid,
    pub meshes: &'a [ShapedMesh],
    pub kinds: Vec<Kind>,
    /// By joint: whether it is of one of the character's own chains, or hangs from one.
    swings: Vec<bool>,
}

impl<'a> Dressed<'a> {
    pub fn new(body: &'a Body, meshes: &'a [ShapedMesh]) -> Option<Self> {
        let (skeleton, rig) = (body.skeleton(), body.humanoid()?);
        let mut swings = vec![false; skeleton.len()];
        body.character().data().chains.joints.iter().for_each(|it| swings[it.joint.index()] = true);
        for (joint, parent) in skeleton.links() {
            swings[joint.index()] |= parent.is_some_and(|parent| swings[parent.index()]);
        }
        let mut dressed = Self { body, skeleton, rig, meshes, kinds: Vec::new(), swings };
        for shaped in meshes {
            dressed.kinds.push(dressed.kind(shaped));
        }
        Some(dressed)
    }

    /// A character's own meshes move as their maker rigged them, and so does a garment on its chains.
    fn kind(&self, ShapedMesh { mesh, is_garment, .. }: &ShapedMesh) -> Kind {
        let owners = mesh.influences.iter().map(|influence| influence.owner());
        let is_its_own = self.body.character().data().own_garments.contains(&mesh.name);
        if !is_garment || is_its_own || owners.clone().any(|joint| self.swings[joint.index()]) {
            Kind::Solid
        } else if self.is_skirt(mesh) {
            Kind::Skirt
        } else if 2 * owners.filter(|&joint| self.rig.part(joint) == Part::Head).count()
            > mesh.influences.len()
        {
            Kind::Headwear
        } else if self.kinds.contains(&Kind::Skirt) {
            Kind::Over
        } else {
            Kind::Solid
        }
    }

    /// Whether there is cloth before or behind the gap between the thighs, and none in it.
    fn is_skirt(&self, mesh: &Mesh) -> bool {
        let neutral = self.body.character().skeleton();
        SOUNDINGS.into_iter().any(|share| {
            let [left, right] = (self.rig.legs.each_ref())
                .map(|leg| neutral.position(leg.upper).lerp(neutral.position(leg.lower), share));
            let meets = |direction: Vec3, reach: f32| {
                let ray = Ray { origin: left.midpoint(right), direction };
                let corners = |triangle: [u32; 3]| triangle.map(|vertex| mesh.positions[vertex as usize]);
                let mut hits = mesh.triangles().filter_map(|triangle| ray.hit(corners(triangle)));
                hits.any(|hit| hit.distance.abs() < reach)
            };
            meets(Vec3::Z, f32::MAX) && !meets(Vec3::X, left.distance(right) / 2.0)
        })
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a ShapedMesh> + Clone {
        self.meshes.iter().zip(&self.kinds).filter(move |(_, own)| **own == kind).map(|(shaped, _)| shaped)
    }

    /// The vertices of the character's own meshes.
    pub fn skin(&self) -> impl Iterator<Item = (Vec3, &Influence)> {
        let skin = self.meshes.iter().filter(|shaped| !shaped.is_garment);
        skin.flat_map(|shaped| shaped.positions.iter().copied().zip(&shaped.mesh.influences))
    }

    /// Each hand, and its middle at rest.
    pub fn palms(&self) -> [(JointId, Vec3A); 2] {
        let rest = self.skeleton.rest_model();
        self.rig
            .arms
            .each_ref()
            .map(|arm| (arm.limb.end, rest[arm.limb.end.index()].transform_point3a(arm.palm)))
    }

    /// The vertices of some parts, but for all that swings. On a leg that is whatever lies over a skirt, too.
    pub fn solid_points(&self, is_wanted: impl Fn(Part) -> bool) -> Vec<Vec3> {
        let is_solid = |kind: Kind, joint: JointId| match (kind, self.rig.part(joint)) {
            (Kind::Headwear, _) | (Kind::Skirt | Kind::Over, Part::Leg(..)) => false,
            (_, part) => is_wanted(part) && !self.swings[joint.index()],
        };
        let vertices = self.meshes.iter().zip(&self.kinds).flat_map(|(shaped, &kind)| {
            shaped.positions.iter().zip(&shaped.mesh.influences).map(move |(&at, it)| (at, kind, it.owner()))
        });
        vertices.filter(|&(_, kind, joint)| is_solid(kind, joint)).map(|(at, ..)| at).collect()
    }
}
