//! All that swings on one body, measured once.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3A;

use super::AddedJoint;
use super::flesh::Flesh;
use super::hair::Hair;
use super::outfit::{Dressed, Kind};
use super::skirt::Skirt;
use super::strands::Strands;
use crate::Result;
use crate::body::{Body, Mesh, ShapedMesh};
use crate::rig::{Joint, JointId, Skeleton};

/// Every shape of a character in one outfit has the same joints, and the same weights on them.
#[derive(Debug, Default)]
pub struct SpringRig {
    pub(super) added: Vec<AddedJoint>,
    pub(super) strands: Strands,
    pub(super) skirt: Option<Skirt>,
    pub(super) flesh: Flesh,
    /// The hips or the first joint, and where that rests.
    pub(super) hips: JointId,
    pub(super) pivot: Vec3A,
    /// By mesh.
    kinds: Vec<Kind>,
    hair: Vec<Option<Hair>>,
}

/// Of one character: each mesh that has been reweighed, and what it became. Bodies share those as they do the plain ones.
#[derive(Default)]
struct Reweighed(Mutex<Vec<[Arc<Mesh>; 2]>>);

impl Reweighed {
    fn shared(&self, plain: &Arc<Mesh>, mesh: Mesh) -> Arc<Mesh> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            all.iter().position(|[own, it]| Arc::ptr_eq(own, plain) && it.influences == mesh.influences);
        let place = known.unwrap_or_else(|| {
            all.push([Arc::clone(plain), Arc::new(mesh)]);
            all.len() - 1
        });
        Arc::clone(&all[place][1])
    }
}

impl SpringRig {
    pub fn of(body: &Body) -> Arc<Self> {
        let data = body.character().data();
        let is_bare = body.worn().is_empty() && data.chains.joints.is_empty() && !data.has_soft_flesh;
        body.derived(|| if is_bare { Self::default() } else { Self::new(body, &body.meshes()) })
    }

    /// The same for one who has the body's meshes at hand.
    pub fn of_shaped(body: &Body, meshes: &[ShapedMesh]) -> Arc<Self> {
        body.derived(|| Self::new(body, meshes))
    }

    fn new(body: &Body, meshes: &[ShapedMesh]) -> Self {
        let (skeleton, dressed) = (body.skeleton(), Dressed::new(body, meshes));
        let hips = body.humanoid().map_or(JointId(0), |rig| rig.hips);
        let mut rig = Self { hips, pivot: skeleton.position(hips).into(), ..Self::default() };
        rig.strands.add_chains(body);
        let Some(dressed) = dressed else { return rig };
        // The most that can be added is far under the room that this leaves.
        if skeleton.len() < Skeleton::MAX_JOINTS / 2 {
            if body.character().data().has_soft_flesh {
                rig.flesh = Flesh::new(&dressed, &mut rig.added);
            }
            rig.skirt = Skirt::new(&dressed, &mut rig.added);
            let hair = |(shaped, &kind)| {
                Hair::new(
                    &dressed,
                    Some(shaped).filter(|_| kind == Kind::Headwear)?,
                    &mut rig.added,
                    &mut rig.strands,
                )
            };
            rig.hair = meshes.iter().zip(&dressed.kinds).map(hair).collect();
        }
        rig.strands.add_colliders(&dressed);
        Self { kinds: dressed.kinds, ..rig }
    }

    /// They come after the character's own joints.
    pub fn added(&self) -> &[AddedJoint] {
        &self.added
    }

    /// The body's skeleton with those.
    pub fn skeleton(&self, body: &Body) -> Result<Skeleton> {
        let own = body.skeleton();
        let added = self.added.iter().map(|it| Joint {
            name: it.name.clone(),
            parent: Some(it.parent),
            rest: it.local(own),
        });
        Ok(Skeleton::new(own.joints().iter().cloned().chain(added).collect())?
            .with_roles(own.roles().clone()))
    }

    /// Those of the character's own that swing.
    pub fn chains(&self) -> impl Iterator<Item = JointId> {
        self.strands.own_joints()
    }

    /// Whether there is nothing to move.
    pub fn is_still(&self) -> bool {
        self.added.is_empty() && self.strands.is_empty()
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.added.iter().map(|it| &it.name).eq(other.added.iter().map(|it| &it.name))
            && self.strands.is_like(&other.strands)
    }

    /// A body's meshes, [reweighed](Self::reweigh).
    pub fn meshes(body: &Body) -> Vec<ShapedMesh> {
        let mut meshes = body.meshes();
        Self::of_shaped(body, &meshes).reweigh(body, &mut meshes);
        meshes
    }

    /// Gives the vertices that swing to the added joints. `meshes` are the body's own, in their order.
    pub fn reweigh(&self, body: &Body, meshes: &mut [ShapedMesh]) {
        let Some(rig) = body.humanoid().filter(|_| !self.added.is_empty()) else { return };
        let known = body.character().derived(Reweighed::default);
        for ((shaped, &kind), hair) in meshes.iter_mut().zip(&self.kinds).zip(&self.hair) {
            let mut mesh = Mesh::clone(&shaped.mesh);
            match (&self.skirt, kind) {
                (Some(skirt), Kind::Skirt | Kind::Over) => skirt.grid.reweigh(&mut mesh, rig),
                (Some(skirt), Kind::Solid) => skirt.tuck(shaped, rig),
                _ => {}
            }
            hair.iter().for_each(|hair| hair.reweigh(&mut mesh));
            self.flesh.reweigh(&mut mesh);
            if mesh.influences != shaped.mesh.influences {
                shaped.mesh = known.shared(&shaped.mesh, mesh);
            }
        }
    }
}
