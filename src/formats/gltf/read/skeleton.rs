//! Which nodes make up the skeleton, and where every node stands on it.

use glam::{Affine3A, Vec3};

use super::accessor::Accessors;
use super::schema::item;
use super::{Document, bind, roles, upright};
use crate::formats::limits;
use crate::rig::{Joint, JointId, Role, Roles, Skeleton, Transform, guess_roles};
use crate::{Error, Result};

/// The joint added above a humanoid that is not in model space. The file's own curves stay as they are.
const FRAME_JOINT: &str = "Upright";

/// A node in a skeleton's rest pose.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The joint that the node is, or hangs from.
    pub joint: JointId,
    pub model: Affine3A,
}

/// A file's own skeleton, which rests in the bind pose.
pub(super) struct Rig {
    pub skeleton: Skeleton,
    /// For each node, the joint that it became.
    pub joints: Vec<Option<JointId>>,
    /// From the scene's space to model space.
    frame: Option<Transform>,
}

impl Rig {
    pub fn read(document: &Document, accessors: &Accessors) -> Result<Self> {
        let stated = roles::stated(&document.json);
        let nodes = joint_nodes(document, &stated)?;
        let rest = bind::pose(document, accessors)?;
        let mut rig = Self::assemble(document, &nodes, &rest, None)?;
        let mut roles = stated;
        if roles.is_empty() {
            roles =
                guess_roles(&rig.skeleton).iter().map(|(role, joint)| (role, nodes[joint.index()])).collect();
        }
        rig = rig.with_roles(&roles);
        match upright::frame(&rig.skeleton, &outline(document, accessors, &rig.placements(document))?) {
            None => Ok(rig),
            frame => Ok(Self::assemble(document, &nodes, &rest, frame)?.with_roles(&roles)),
        }
    }

    /// By node.
    pub fn placements(&self, document: &Document) -> Vec<Placement> {
        let scene = self.frame.map_or(Affine3A::IDENTITY, Transform::to_affine);
        place(document, &self.skeleton, &self.joints, scene)
    }

    fn assemble(
        document: &Document,
        nodes: &[usize],
        rest: &[Transform],
        frame: Option<Transform>,
    ) -> Result<Self> {
        let top = frame.map(|rest| Joint { name: FRAME_JOINT.to_owned(), parent: None, rest });
        let mut list: Vec<Joint> = top.into_iter().collect();
        let mut joints = vec![None; rest.len()];
        for &node in nodes {
            let parent =
                document.tree.parents[node].map_or(frame.and(Some(JointId(0))), |parent| joints[parent]);
            joints[node] = Some(JointId(list.len() as u16));
            list.push(Joint { name: document.json.node_name(node), parent, rest: rest[node] });
        }
        Ok(Self { skeleton: Skeleton::new(list)?, joints, frame })
    }

    fn with_roles(self, nodes: &[(Role, usize)]) -> Self {
        let mut roles = Roles::default();
        for &(role, node) in nodes {
            if let Some(joint) = self.joints[node] {
                roles.set(role, joint);
            }
        }
        Self { skeleton: self.skeleton.with_roles(roles), ..self }
    }
}

/// Each node's place on another file's skeleton. A joint that it lacks follows the nearest above it.
pub(super) fn placements_by_name(document: &Document, skeleton: &Skeleton) -> Result<Vec<Placement>> {
    let json = &document.json;
    let nodes = json.nodes.iter().map(|node| node.name.as_deref().filter(|_| node.mesh.is_none()));
    let joints: Vec<Option<JointId>> = nodes.map(|name| skeleton.find(name?)).collect();
    let is_known = |node: &usize| joints.get(*node).is_some_and(Option::is_some);
    if let Some(skin) = json.skins.iter().find(|skin| !skin.joints.iter().any(is_known)) {
        let names: Vec<String> = skin.joints.iter().take(3).map(|&node| json.node_name(node)).collect();
        return Err(Error::new(
            format!("it is skinned to joints that the character lacks, such as {}", names.join(", ")),
            "skin it to the character's own skeleton and export it again",
        ));
    }
    Ok(place(document, skeleton, &joints, Affine3A::IDENTITY))
}

fn place(
    document: &Document,
    skeleton: &Skeleton,
    joints: &[Option<JointId>],
    scene: Affine3A,
) -> Vec<Placement> {
    let tree = &document.tree;
    let outside = Placement { joint: JointId(0), model: scene };
    let mut placements = vec![outside; joints.len()];
    for &node in &tree.order {
        let above = tree.parents[node].map_or(outside, |parent| placements[parent]);
        placements[node] = match joints[node] {
            Some(joint) => Placement { joint, model: skeleton.rest_model()[joint.index()] },
            None => Placement { model: above.model * tree.locals[node].to_affine(), ..above },
        };
    }
    placements
}

/// Parents first: the skins' joints, whatever else is animated, and all above them. With no skin, every node.
fn joint_nodes(document: &Document, stated: &[(Role, usize)]) -> Result<Vec<usize>> {
    let (json, tree) = (&document.json, &document.tree);
    let targets =
        json.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    let moved = targets.filter(|target| target.path != "weights").filter_map(|target| target.node);
    let moved = moved.filter(|&node| json.nodes.get(node).is_some_and(|node| node.skin.is_none()));
    let skinned = json.skins.iter().flat_map(|skin| skin.joints.iter().copied());
    let mut kept = vec![json.skins.is_empty(); json.nodes.len()];
    for node in skinned.chain(moved).chain(stated.iter().map(|&(_, node)| node)) {
        item(&json.nodes, node, "node")?;
        kept[node] = true;
    }
    for &node in tree.order.iter().rev() {
        if let Some(parent) = tree.parents[node] {
            kept[parent] |= kept[node];
        }
    }
    let nodes: Vec<usize> = tree.order.iter().copied().filter(|&node| kept[node]).collect();
    limits::at_most(nodes.len(), limits::JOINTS, "joints")?;
    Ok(nodes)
}

/// The corners of every shown primitive's box, in the rest pose.
fn outline(document: &Document, accessors: &Accessors, placements: &[Placement]) -> Result<Vec<Vec3>> {
    let json = &document.json;
    let mut points = Vec::new();
    for (index, node) in json.nodes.iter().enumerate().filter(|&(index, _)| document.tree.shown[index]) {
        let Some(mesh) = node.mesh else { continue };
        let to_model = match node.skin {
            Some(skin) => {
                let (joint, inverse_bind) =
                    bind::joints_of(document, accessors, item(&json.skins, skin, "skin")?)?[0];
                placements[joint].model * inverse_bind
            }
            None => placements[index].model,
        };
        let primitives = &item(&json.meshes, mesh, "mesh")?.primitives;
        accessors.spend(primitives.len() * size_of::<[Vec3; 8]>())?;
        let boxes = primitives
            .iter()
            .filter_map(|primitive| accessors.corners(*primitive.attributes.get("POSITION")?));
        points.extend(boxes.flatten().map(|corner| to_model.transform_point3(corner)));
    }
    Ok(points)
}
