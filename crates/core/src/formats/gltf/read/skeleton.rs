//! Which nodes make up the skeleton, and where every node stands on it.

use glam::{Affine3A, Vec3};
use gltf::json::Index;
use gltf::json::animation::Property;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;

use super::json::{animated_node, item, node_name};
use super::{Document, bind, reference, roles, upright};
use crate::formats::limits;
use crate::rig::{Joint, JointId, Rehung, Role, Roles, Skeleton, Transform, assign_roles, guess_roles};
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
    /// The same joints as a humanoid, if the file hangs parts of the body outside it.
    pub rehung: Option<Rehung>,
    /// From the scene's space to model space.
    frame: Option<Transform>,
}

impl Rig {
    pub fn read(document: &Document) -> Result<Self> {
        let stated = roles::stated(&document.json);
        let nodes = joint_nodes(document, &stated)?;
        let assemble = |rest: &[Transform]| Self::assemble(document, &nodes, &stated, rest);
        let mut rig = assemble(&bind::pose(document)?)?;
        // What Akimbo or its cast's builder wrote stands in model space, whatever its size.
        let is_akimbos =
            document.json.asset.generator.as_ref().is_some_and(|name| name.starts_with("Akimbo"));
        // But VRM 0.x faces the other way, whoever wrote it.
        let is_akimbos = is_akimbos && super::json::extension(&document.json, "VRM").is_null();
        if is_akimbos && document.hints.height.is_none() {
            return Ok(rig);
        }
        let posed = |rest: &[Transform]| Some(assemble(rest).ok()?.settled().0.skeleton);
        if let Some(rest) = reference::pose(document, rig.humanoid(), posed) {
            rig = assemble(&rest)?;
        }
        let bounds = bounds(document, &rig.placements(document))?;
        match upright::frame(rig.humanoid(), &bounds, &document.hints) {
            Some(frame) => rig.framed(frame),
            None => Ok(rig),
        }
    }

    /// The rig as it is played, and a warning if that is not as the file has it.
    pub fn settled(self) -> (Self, Option<String>) {
        const LISTED: usize = 6;
        let Some(Rehung { skeleton, originals, moved }) = self.rehung else { return (self, None) };
        let mut new = vec![None; originals.len()];
        skeleton.ids().zip(originals).for_each(|(joint, original)| new[original.index()] = Some(joint));
        let joints = self.joints.iter().map(|joint| new[joint.as_ref()?.index()]).collect();
        let more = if moved.len() > LISTED { " and others" } else { "" };
        let names = moved[..moved.len().min(LISTED)].join(", ");
        let warning =
            format!("{names}{more} hang outside the body, and are played as if they had parents in it");
        (Self { skeleton, joints, rehung: None, frame: self.frame }, Some(warning))
    }

    /// By node.
    pub fn placements(&self, document: &Document) -> Vec<Placement> {
        let scene = self.frame.map_or(Affine3A::IDENTITY, Transform::to_affine);
        place(document, &self.skeleton, &self.joints, scene)
    }

    fn humanoid(&self) -> &Skeleton {
        self.rehung.as_ref().map_or(&self.skeleton, |rehung| &rehung.skeleton)
    }

    fn assemble(
        document: &Document,
        nodes: &[usize],
        stated: &[(Role, usize)],
        rest: &[Transform],
    ) -> Result<Self> {
        let mut list: Vec<Joint> = Vec::new();
        let mut joints = vec![None; rest.len()];
        for &node in nodes {
            let parent = document.tree.parents[node].and_then(|parent| joints[parent]);
            joints[node] = Some(JointId(list.len() as u16));
            list.push(Joint { name: node_name(&document.json, node), parent, rest: rest[node] });
        }
        let roles = stated.iter().filter_map(|&(role, node)| Some((role, joints[node]?)));
        let (own, hints) = (Skeleton::new(list)?, &document.hints);
        let mut roles: Option<Roles> = (!stated.is_empty()).then(|| roles.collect());
        if let Some(forward) = hints.forward.filter(|_| roles.is_none()) {
            // A rig that was taken to face the other way has its sides mixed up.
            let guessed = own.clone().with_roles(guess_roles(&own));
            if upright::axes(&guessed, hints.up, None)
                .is_some_and(|axes| axes.z_axis.dot(forward.into()) < 0.0)
            {
                roles = Some(guessed.roles().iter().map(|(role, joint)| (role.mirrored(), joint)).collect());
            }
        }
        let (skeleton, rehung) = assign_roles(own, roles, &hints.roles)?;
        Ok(Self { skeleton, joints, rehung, frame: None })
    }

    /// With one more joint above all others.
    fn framed(self, frame: Transform) -> Result<Self> {
        let next = |joint: JointId| JointId(joint.0 + 1);
        let framed = |skeleton: &Skeleton| {
            let top = Joint { name: FRAME_JOINT.to_owned(), parent: None, rest: frame };
            let below = |joint: &Joint| Joint {
                parent: Some(joint.parent.map_or(JointId(0), next)),
                ..joint.clone()
            };
            let roles = skeleton.roles().iter().map(|(role, joint)| (role, next(joint))).collect();
            let joints = [top].into_iter().chain(skeleton.joints().iter().map(below));
            Skeleton::new(joints.collect()).map(|framed| framed.with_roles(roles))
        };
        let rehung = self.rehung.map(|Rehung { skeleton, originals, moved }| {
            let originals = [JointId(0)].into_iter().chain(originals.into_iter().map(next)).collect();
            framed(&skeleton).map(|skeleton| Rehung { skeleton, originals, moved })
        });
        Ok(Self {
            skeleton: framed(&self.skeleton)?,
            joints: self.joints.iter().map(|joint| joint.map(next)).collect(),
            rehung: rehung.transpose()?,
            frame: Some(frame),
        })
    }
}

/// Each node's place on another file's skeleton. A joint that it lacks follows the nearest above it.
pub(super) fn placements_by_name(document: &Document, skeleton: &Skeleton) -> Result<Vec<Placement>> {
    let json = &document.json;
    let nodes = json.nodes.iter().map(|node| node.name.as_deref().filter(|_| node.mesh.is_none()));
    let joints: Vec<Option<JointId>> = nodes.map(|name| skeleton.find(name?)).collect();
    let is_known = |node: &Index<_>| joints.get(node.value()).is_some_and(Option::is_some);
    if let Some(skin) = json.skins.iter().find(|skin| !skin.joints.iter().any(is_known)) {
        let names: Vec<String> =
            skin.joints.iter().take(3).map(|node| node_name(json, node.value())).collect();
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
    let channels = json.animations.iter().flat_map(|animation| &animation.channels);
    let moved = channels
        .filter(|one| one.target.path != Valid(Property::MorphTargetWeights))
        .filter_map(animated_node);
    let moved = moved.filter(|&node| json.nodes.get(node).is_some_and(|node| node.skin.is_none()));
    let skinned = json.skins.iter().flat_map(|skin| skin.joints.iter().map(Index::value));
    let mut kept = vec![json.skins.is_empty(); json.nodes.len()];
    let hinted = document.hints.roles.iter().filter_map(|(_, name)| {
        json.nodes.iter().position(|node| node.name.is_some() && node.name == *name && node.mesh.is_none())
    });
    for node in skinned.chain(moved).chain(hinted).chain(stated.iter().map(|&(_, node)| node)) {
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
fn bounds(document: &Document, placements: &[Placement]) -> Result<Vec<Vec3>> {
    let json = &document.json;
    let mut points = Vec::new();
    for (index, node) in json.nodes.iter().enumerate().filter(|&(index, _)| document.tree.shown[index]) {
        let Some(mesh) = node.mesh else { continue };
        let (joint, inverse_bind) = bind::carrying(document, index)?[0];
        let to_model = placements[joint].model * inverse_bind;
        let primitives = &item(&json.meshes, mesh.value(), "mesh")?.primitives;
        document.charge(primitives.len() * size_of::<[Vec3; 8]>())?;
        let boxes = primitives.iter().filter_map(|primitive| {
            document.corners(*primitive.attributes.get(&Valid(Semantic::Positions))?)
        });
        points.extend(boxes.flatten().map(|corner| to_model.transform_point3(corner)));
    }
    Ok(points)
}
