//! Settles a skeleton's roles from what its file states, what can be guessed and what its user says.

use super::guess::{Move, guess_roles, loose_parts, loose_roles};
use super::{Joint, JointId, Role, Roles, Skeleton, Transform, parents_first};
use crate::{Error, Result, Topic};

/// A skeleton in which some joints hang from other parents than in its file. Each rests where it did.
pub struct Rehung {
    pub skeleton: Skeleton,
    /// For each of its joints, the same joint in the file's skeleton.
    pub originals: Vec<JointId>,
    /// The names of those that have a new parent.
    pub moved: Vec<String>,
}

/// What a user says of roles: the name of each one's joint, or `None` for no joint.
pub type Overrides = [(Role, Option<String>)];

/// The file's own skeleton with its roles, and a rehung one if only that makes it a whole humanoid.
/// `stated` roles stand in for a guess.
pub fn assign_roles(
    own: Skeleton,
    stated: Option<Roles>,
    overrides: &Overrides,
) -> Result<(Skeleton, Option<Rehung>)> {
    let is_guessed = stated.is_none();
    let roles =
        overridden(&own, stated.map_or_else(|| guess_roles(&own), |roles| roles.distinct()), overrides)?;
    let own = own.with_roles(roles);
    let mut rehung = if is_guessed { by_names(&own) } else { None };
    if let Some(rehung) = &mut rehung {
        let roles = overridden(&rehung.skeleton, rehung.skeleton.roles().clone(), overrides)?;
        rehung.skeleton = rehung.skeleton.clone().with_roles(roles);
    }
    let is_whole = |rehung: &Rehung| {
        rehung.skeleton.roles().missing().is_empty() && rehung.skeleton.stray_role().is_none()
    };
    let rehung = rehung.filter(is_whole).or_else(|| by_roles(&own).filter(is_whole));
    let used = rehung.as_ref().map_or(&own, |rehung| &rehung.skeleton);
    if let Some([(role, joint), (above, parent)]) = used.stray_role().filter(|_| !overrides.is_empty())
        && by_roles(used).is_none_or(|mended| mended.skeleton.stray_role().is_some())
    {
        let [joint, parent] = [joint, parent].map(|joint| &used.joint(joint).name);
        let (role, above) = (role.name(), above.name());
        let cause = format!("`{joint}`, the {role}, does not hang from `{parent}`, the {above}");
        return Err(Error::new(cause, "give one of these roles to another joint")
            .at(format!("role `{role}`"))
            .about(Topic::Role));
    }
    Ok((own, rehung))
}

/// What [`assign_roles`] made of [`Skeleton::only`] these `joints`, for the `whole` skeleton. The joints that
/// `riders` gives, once roles are known, are rehung too, and are not counted as moved.
pub(crate) fn widened(
    whole: Skeleton,
    joints: &[JointId],
    (part, rehung): (Skeleton, Option<Rehung>),
    riders: impl FnOnce(&Skeleton) -> Vec<Move>,
) -> (Skeleton, Option<Rehung>) {
    let Rehung { skeleton, originals, moved } = rehung.unwrap_or_else(|| Rehung {
        originals: part.ids().collect(),
        skeleton: part.clone(),
        moved: Vec::new(),
    });
    let wide = |joint: JointId| joints[originals[joint.index()].index()];
    let played =
        whole.clone().with_roles(skeleton.roles().iter().map(|(role, joint)| (role, wide(joint))).collect());
    let links = skeleton.ids().filter_map(|joint| Some((wide(joint), wide(skeleton.parent(joint)?))));
    let loose: Vec<Move> = links.filter(|&(joint, parent)| whole.parent(joint) != Some(parent)).collect();
    let rehung =
        rehang(&played, &[loose.clone(), riders(&played)].concat()).or_else(|| rehang(&played, &loose));
    let roles = part.roles().iter().map(|(role, joint)| (role, joints[joint.index()])).collect();
    (whole.with_roles(roles), rehung.map(|rehung| Rehung { moved, ..rehung }))
}

/// The skeleton with its loose parts rehung, whether or not that makes it whole. `None` if it has none.
pub(crate) fn mended(skeleton: &Skeleton) -> Option<Rehung> {
    let has_more =
        |rehung: &Rehung| rehung.skeleton.roles().missing().len() < skeleton.roles().missing().len();
    by_roles(skeleton).or_else(|| by_names(skeleton).filter(has_more))
}

fn by_names(skeleton: &Skeleton) -> Option<Rehung> {
    let mut rehung = rehang(skeleton, &loose_parts(skeleton))?;
    let roles = guess_roles(&rehung.skeleton);
    rehung.skeleton = rehung.skeleton.with_roles(roles);
    Some(rehung)
}

fn by_roles(skeleton: &Skeleton) -> Option<Rehung> {
    rehang(skeleton, &loose_roles(skeleton, skeleton.roles()))
}

fn overridden(skeleton: &Skeleton, mut roles: Roles, overrides: &Overrides) -> Result<Roles> {
    overrides.iter().for_each(|&(role, _)| roles.clear(role));
    for (role, name) in overrides {
        let Some(name) = name else { continue };
        let fault = |error: Error| error.at(format!("role `{}`", role.name())).about(Topic::Role);
        let joint = skeleton.named(name).map_err(fault)?;
        if let Some(other) = roles.of(joint) {
            if overrides.iter().any(|&(said, _)| said == other) {
                let cause = format!("`{name}` is the {} too", other.name());
                return Err(fault(Error::new(cause, "give each joint one role")));
            }
            roles.clear(other);
        }
        roles.set(*role, joint);
    }
    Ok(roles)
}

impl Skeleton {
    /// A required role whose joint does not hang from that of the required role above it, and that one.
    pub fn stray_role(&self) -> Option<[(Role, JointId); 2]> {
        Role::required().find_map(|role| {
            let above = role.lineage().skip(1).find(|above| Role::required().any(|one| one == *above))?;
            let (joint, parent) = (self.role(role)?, self.role(above)?);
            (joint == parent || !self.is_under(joint, parent)).then_some([(role, joint), (above, parent)])
        })
    }
}

/// Joints keep their order as far as parents still come first. `None` for no moves, and for a loop.
pub(crate) fn rehang(skeleton: &Skeleton, moves: &[Move]) -> Option<Rehung> {
    moves.first()?;
    let mut parents: Vec<Option<JointId>> = skeleton.ids().map(|joint| skeleton.parent(joint)).collect();
    moves.iter().for_each(|&(joint, parent)| parents[joint.index()] = Some(parent));
    let order =
        parents_first(&parents.iter().map(|parent| parent.map(JointId::index)).collect::<Vec<_>>()).ok()?;
    let originals: Vec<JointId> = order.into_iter().map(|old| JointId(old as u16)).collect();
    let mut new_ids = vec![JointId(0); skeleton.len()];
    skeleton.ids().zip(&originals).for_each(|(new, old)| new_ids[old.index()] = new);
    let joint = |&old: &JointId| {
        let (parent, model) = (parents[old.index()], skeleton.rest_model());
        let rest = match parent.filter(|_| parent != skeleton.parent(old)) {
            Some(parent) => Transform::from_affine(model[parent.index()].inverse() * model[old.index()]),
            None => skeleton.joint(old).rest,
        };
        Joint { name: skeleton.joint(old).name.clone(), parent: parent.map(|old| new_ids[old.index()]), rest }
    };
    let roles = skeleton.roles().iter().map(|(role, old)| (role, new_ids[old.index()])).collect();
    let moved = moves.iter().map(|&(joint, _)| skeleton.joint(joint).name.clone()).collect();
    let skeleton = Skeleton::new(originals.iter().map(joint).collect()).ok()?.with_roles(roles);
    Some(Rehung { skeleton, originals, moved })
}
