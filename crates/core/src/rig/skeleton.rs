//! A validated tree of joints, flat and ordered parent first.

use glam::{Affine3A, Quat, Vec3};

use super::{Role, Roles, Side, Transform};
use crate::{Error, Result};

/// A joint's place in its [`Skeleton`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JointId(pub u16);

impl JointId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// One joint as an importer describes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Joint {
    pub name: String,
    pub parent: Option<JointId>,
    pub rest: Transform,
}

/// Joints and their rest pose. A skeleton may have several roots.
///
/// A humanoid's rest pose stands in model space: metres, Y up, facing +Z, the floor at Y = 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    rest_model: Vec<Affine3A>,
    links: Vec<(JointId, Option<JointId>)>,
    roles: Roles,
}

impl Skeleton {
    pub const MAX_JOINTS: usize = 4096;

    /// `joints` come parent first. No joint has a role until [`Skeleton::with_roles`].
    pub fn new(joints: Vec<Joint>) -> Result<Self> {
        if joints.is_empty() || joints.len() > Self::MAX_JOINTS {
            return Err(Error::new(
                format!("the skeleton has {} joints", joints.len()),
                format!("export between 1 and {} joints", Self::MAX_JOINTS),
            ));
        }
        for (index, joint) in joints.iter().enumerate() {
            let fault =
                |cause| Err(Error::new(cause, "export the rig again").at(format!("joint `{}`", joint.name)));
            if joint.parent.is_some_and(|parent| parent.index() >= index) {
                return fault("the joint comes before its parent");
            }
            if !joint.rest.is_finite() {
                return fault("the rest pose holds a NaN or an infinity");
            }
        }
        let mut skeleton =
            Self { joints, rest_model: Vec::new(), links: Vec::new(), roles: Roles::default() };
        skeleton.rest_model = skeleton.to_model(&skeleton.rest_pose());
        let mut depths: Vec<usize> = Vec::with_capacity(skeleton.len());
        for joint in &skeleton.joints {
            depths.push(joint.parent.map_or(0, |parent| depths[parent.index()] + 1));
        }
        skeleton.links = skeleton.ids().map(|id| (id, skeleton.parent(id))).collect();
        skeleton.links.sort_by_key(|(id, _)| depths[id.index()]);
        Ok(skeleton)
    }

    pub fn with_roles(self, roles: Roles) -> Self {
        Self { roles, ..self }
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = JointId> + use<> {
        (0..self.joints.len() as u16).map(JointId)
    }

    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Every joint with its parent, a generation at a time. Neighbours then seldom wait for each other, so
    /// the processor works on several at once.
    #[inline]
    pub fn links(&self) -> &[(JointId, Option<JointId>)] {
        &self.links
    }

    pub fn joint(&self, id: JointId) -> &Joint {
        &self.joints[id.index()]
    }

    pub fn parent(&self, id: JointId) -> Option<JointId> {
        self.joint(id).parent
    }

    pub fn children(&self, id: JointId) -> impl Iterator<Item = JointId> {
        self.ids().skip(id.index() + 1).filter(move |&child| self.parent(child) == Some(id))
    }

    /// `id`, then its parent, and so on to the root.
    pub fn lineage(&self, id: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(id), |&joint| self.parent(joint))
    }

    /// Whether `id` is `top` or hangs from it.
    pub fn is_under(&self, id: JointId, top: JointId) -> bool {
        self.lineage(id).any(|joint| joint == top)
    }

    /// To turn such a joint after a frame is solved would undo the clip, and move hands and feet off their contacts.
    pub fn carries_the_body(&self, top: JointId) -> bool {
        Role::required().filter_map(|role| self.role(role)).any(|joint| self.is_under(joint, top))
    }

    /// `top` and all that hang from it, in order.
    pub fn subtree(&self, top: JointId) -> Vec<JointId> {
        let mut joints = vec![top];
        for joint in self.ids().skip(top.index() + 1) {
            if self.parent(joint).is_some_and(|parent| joints.binary_search(&parent).is_ok()) {
                joints.push(joint);
            }
        }
        joints
    }

    /// A skeleton of just these joints, which are in order. Each rests where it did, and none has a role.
    pub fn only(&self, joints: &[JointId]) -> Result<Self> {
        let joint = |&id: &JointId| {
            let parent = self.parent(id).and_then(|parent| joints.binary_search(&parent).ok());
            let rest = match (parent, self.parent(id)) {
                (None, Some(_)) => Transform::from_affine(self.rest_model[id.index()]),
                _ => self.joint(id).rest,
            };
            Joint {
                name: self.joint(id).name.clone(),
                parent: parent.map(|index| JointId(index as u16)),
                rest,
            }
        };
        Self::new(joints.iter().map(joint).collect())
    }

    /// The diagonal of the box around some joints at rest.
    pub fn span(&self, joints: &[JointId]) -> f32 {
        let places = joints.iter().map(|&joint| self.position(joint));
        let (low, high) = places.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        low.distance(high)
    }

    /// Ignores letter case, but prefers an exact match.
    pub fn find(&self, name: &str) -> Option<JointId> {
        let exact = self.ids().find(|&id| self.joint(id).name == name);
        exact.or_else(|| self.ids().find(|&id| self.joint(id).name.eq_ignore_ascii_case(name)))
    }

    /// As [`Skeleton::find`], with an error that offers the nearest name.
    pub fn named(&self, name: &str) -> Result<JointId> {
        self.find(name)
            .ok_or_else(|| Error::unknown("joint", name, self.joints.iter().map(|joint| &*joint.name)))
    }

    pub fn roles(&self) -> &Roles {
        &self.roles
    }

    pub fn role(&self, role: Role) -> Option<JointId> {
        self.roles.get(role)
    }

    /// The joints of [`Role::arm`] or [`Role::leg`].
    pub fn limb(&self, [upper, lower, end]: [Role; 3]) -> Option<[JointId; 3]> {
        Some([self.role(upper)?, self.role(lower)?, self.role(end)?])
    }

    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// The rest pose in model space.
    pub fn rest_model(&self) -> &[Affine3A] {
        &self.rest_model
    }

    /// Where a joint rests, in model space.
    pub fn position(&self, id: JointId) -> Vec3 {
        self.rest_model[id.index()].translation.into()
    }

    pub fn role_position(&self, role: Role) -> Option<Vec3> {
        Some(self.position(self.role(role)?))
    }

    /// Where a role rests on the left, and on the right.
    pub fn pair_positions(&self, role: fn(Side) -> Role) -> Option<[Vec3; 2]> {
        Some([self.role_position(role(Side::Left))?, self.role_position(role(Side::Right))?])
    }

    /// The rest pose of a joint's parent in model space, which is the identity for a root.
    pub fn parent_rest(&self, id: JointId) -> Affine3A {
        self.parent(id).map_or(Affine3A::IDENTITY, |parent| self.rest_model[parent.index()])
    }

    /// How a joint is turned at rest, in model space.
    pub fn orientation(&self, id: JointId) -> Quat {
        Transform::from_affine(self.rest_model[id.index()]).rotation
    }

    /// Takes a local pose to model space. For work outside the frame path: it allocates.
    pub fn to_model(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut model: Vec<Affine3A> = Vec::with_capacity(self.len());
        for (joint, local) in self.joints.iter().zip(locals) {
            let local = local.to_affine();
            model.push(joint.parent.map_or(local, |parent| model[parent.index()] * local));
        }
        model
    }
}

/// Every index after its parent, and otherwise in order. The error is an index whose parents form a loop.
pub(crate) fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>, usize> {
    let mut order = Vec::with_capacity(parents.len());
    let mut placed = vec![false; parents.len()];
    for node in 0..parents.len() {
        let lineage = std::iter::successors(Some(node), |&node| parents[node]);
        let waiting: Vec<usize> = lineage.take_while(|&node| !placed[node]).take(parents.len() + 1).collect();
        if waiting.len() > parents.len() {
            return Err(node);
        }
        for &node in waiting.iter().rev() {
            placed[node] = true;
            order.push(node);
        }
    }
    Ok(order)
}
