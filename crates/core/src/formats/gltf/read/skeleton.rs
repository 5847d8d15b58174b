//! Which nodes make up the skeleton, and where every node stands on it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use gltf::json::Index;
use gltf::json::animation::Property;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;

use super::armatures::{self, Armatures, Standing, Survey};
use super::floor::{self, Grounding};
use super::json::{animated_node, item, node_name};
use super::{Document, Meshes, bind, constraints, reference, roles, upright};
use crate::formats::limits;
use crate::motion::{Clip, JointCurves};
use crate::rig::{
    Constraints, Joint, JointId, Move, Rehung, Role, Roles, Skeleton, Transform, assign_roles, doubts,
    guess_roles, widened,
};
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
    /// By node.
    standings: Vec<Standing>,
    /// The nodes that are rehung to ride on another joint, whatever their own keys say.
    riders: Vec<usize>,
    pub grounding: Grounding,
    /// How far the soles raised it, in metres, beyond what finding its origin did.
    pub lift: f32,
    /// Of what had to be guessed.
    warnings: Vec<String>,
}

impl Rig {
    pub fn read(document: &Document) -> Result<Self> {
        let stated = roles::stated(&document.json);
        let (mut nodes, mut rest) = (joint_nodes(document, &stated)?, bind::pose(document)?);
        let (skeleton, joints) = bare(document, &nodes, &rest)?;
        let survey =
            Survey { document, skeleton: &skeleton, nodes: &nodes, joints: &joints, stated: &stated };
        let Armatures { standings, warning } = survey.armatures()?;
        armatures::own_first(document, &mut nodes, &standings);
        let assemble = |rest: &[Transform]| Self::assemble(document, &nodes, &stated, &standings, rest);
        let (mut rig, hints) = (assemble(&rest)?, &document.hints);
        // What Akimbo or its cast's builder wrote stands in model space, whatever its size.
        let is_akimbos =
            document.json.asset.generator.as_ref().is_some_and(|name| name.starts_with("Akimbo"));
        // But VRM 0.x faces the other way, whoever wrote it.
        let is_akimbos = is_akimbos && super::json::extension(&document.json, "VRM").is_null();
        if !is_akimbos || hints.height.is_some() || hints.person.is_some() {
            let posed = |rest: &[Transform]| Some(assemble(rest).ok()?.settled().0.skeleton);
            if let Some(pose) = reference::pose(document, rig.humanoid(), posed) {
                (rig, rest) = (assemble(&pose)?, pose);
            }
            rig = rig.stood(document, rest, assemble)?;
        }
        rig.warnings.extend(warning);
        if stated.is_empty() && hints.roles.is_empty() {
            rig.warnings.extend(doubts(rig.humanoid(), hints.forward.is_none()));
        }
        Ok(rig)
    }

    /// The nodes as the file has them, with no roles.
    pub fn plain(document: &Document) -> Result<Self> {
        let (skeleton, joints) = bare(document, &joint_nodes(document, &[])?, &bind::pose(document)?)?;
        let (standings, grounding) = (vec![Standing::Own; joints.len()], Grounding::default());
        let (riders, warnings) = (Vec::new(), Vec::new());
        Ok(Self {
            skeleton,
            joints,
            rehung: None,
            frame: None,
            standings,
            riders,
            grounding,
            lift: 0.0,
            warnings,
        })
    }

    /// On the floor in model space. `assemble` gives the rig in another pose than `rest`.
    fn stood(
        mut self,
        document: &Document,
        mut rest: Vec<Transform>,
        assemble: impl Fn(&[Transform]) -> Result<Self>,
    ) -> Result<Self> {
        let hints = &document.hints;
        let axes = upright::axes(self.humanoid(), hints.up, hints.forward);
        let up = axes.map_or(Vec3::Y, |axes| axes.y_axis.into());
        let bounds = |rig: &Self| {
            let is_absent = rig.absent_joints();
            bounds(document, &rig.placements(document), |joint| !is_absent[joint.index()])
        };
        let hips = |rig: &Self, frame: Option<Transform>| {
            let place = rig.humanoid().role_position(Role::Hips).unwrap_or_default();
            frame.unwrap_or(Transform::IDENTITY).to_affine().transform_point3(place).y
        };
        let before = hips(&self, upright::frame(self.humanoid(), &bounds(&self)?, None, hints));
        let mut soles = if axes.is_some() { floor::soles(document, &self, up)? } else { None };
        if let Some(grounding) = soles.and_then(|soles| Grounding::new(document, &self, up, soles)) {
            grounding.shifts.iter().for_each(|&(node, shift)| rest[node].translation += shift);
            (self, soles) = (Self { grounding, ..assemble(&rest)? }, Some(0.0));
        }
        let posed = |rest: &[Transform]| Some(assemble(rest).ok()?.settled().0.skeleton);
        let standing = reference::standing(document, self.humanoid(), posed);
        let frame =
            upright::frame(standing.as_ref().unwrap_or(self.humanoid()), &bounds(&self)?, soles, hints);
        self.lift = hips(&self, frame) - before;
        match frame {
            Some(frame) => self.framed(frame),
            None => Ok(self),
        }
    }

    /// The rig as it is played, and warnings of what was guessed or is not as the file has it.
    pub fn settled(mut self) -> (Self, Vec<String>) {
        const LISTED: usize = 6;
        let mut warnings = self.warnings.clone();
        let Some(Rehung { skeleton, originals, moved }) = self.rehung.take() else { return (self, warnings) };
        let mut new = vec![None; originals.len()];
        skeleton.ids().zip(originals).for_each(|(joint, original)| new[original.index()] = Some(joint));
        let joints = self.joints.iter().map(|joint| new[joint.as_ref()?.index()]).collect();
        if !moved.is_empty() {
            let more = if moved.len() > LISTED { " and others" } else { "" };
            let names = moved[..moved.len().min(LISTED)].join(", ");
            warnings.push(format!(
                "{names}{more} hang outside the body, and are played as if they had parents in it"
            ));
        }
        (Self { skeleton, joints, ..self }, warnings)
    }

    /// One of the file's takes, keyed on the file's own skeleton, as it is played.
    pub fn played(&self, mut clip: Clip) -> Clip {
        clip.warnings.extend_from_slice(&self.warnings);
        self.grounding.apply(&mut clip, &self.joints);
        let Some(Rehung { skeleton, originals, .. }) = &self.rehung else { return clip };
        let sources: Vec<Option<JointId>> = originals.iter().copied().map(Some).collect();
        let mut clip = clip.transferred(Arc::new(skeleton.clone()), &sources);
        for rider in self
            .riders
            .iter()
            .filter_map(|&node| originals.iter().position(|&own| Some(own) == self.joints[node]))
        {
            clip.joints[rider] = JointCurves::default();
        }
        clip
    }

    /// Those of the person who plays.
    pub fn own(&self, meshes: Meshes) -> Result<Meshes> {
        let is_absent = self.absent_joints();
        if is_absent.contains(&true) { armatures::without(meshes, &is_absent) } else { Ok(meshes) }
    }

    /// For a rig that has been [settled](Self::settled).
    pub fn constraints(&self, document: &Document) -> Constraints {
        let all = constraints::between_joints(document, &self.joints);
        Constraints::new(&self.skeleton, all.into_iter().map(|(_, constraint)| constraint))
    }

    /// By node.
    pub fn placements(&self, document: &Document) -> Vec<Placement> {
        let scene = self.frame.map_or(Affine3A::IDENTITY, Transform::to_affine);
        place(document, &self.skeleton, &self.joints, scene)
    }

    pub fn humanoid(&self) -> &Skeleton {
        self.rehung.as_ref().map_or(&self.skeleton, |rehung| &rehung.skeleton)
    }

    /// For each joint of the [`humanoid`](Self::humanoid), the same joint in the file's own skeleton.
    pub fn own_joints(&self) -> Vec<JointId> {
        self.rehung.as_ref().map_or_else(|| self.skeleton.ids().collect(), |rehung| rehung.originals.clone())
    }

    pub fn is_another_persons(&self, node: usize) -> bool {
        self.standings[node] == Standing::Other
    }

    /// For each joint, whether it is another person's.
    pub fn absent_joints(&self) -> Vec<bool> {
        let mut is_absent = vec![false; self.skeleton.len()];
        for (node, joint) in self.joints.iter().enumerate() {
            joint.inspect(|joint| is_absent[joint.index()] = self.is_another_persons(node));
        }
        is_absent
    }

    fn assemble(
        document: &Document,
        nodes: &[usize],
        stated: &[(Role, usize)],
        standings: &[Standing],
        rest: &[Transform],
    ) -> Result<Self> {
        let (whole, joints) = bare(document, nodes, rest)?;
        let members: Vec<JointId> =
            whole.ids().filter(|joint| standings[nodes[joint.index()]] == Standing::Own).collect();
        let member = |node: usize| Some(JointId(members.binary_search(&joints[node]?).ok()? as u16));
        let roles: Vec<_> = stated.iter().filter_map(|&(role, node)| Some((role, member(node)?))).collect();
        let (own, hints) = (whole.only(&members)?, &document.hints);
        let mut roles: Option<Roles> = (!roles.is_empty()).then(|| roles.into_iter().collect());
        if let Some(forward) = hints.forward.filter(|_| roles.is_none()) {
            // A rig that was taken to face the other way has its sides mixed up.
            let guessed = own.clone().with_roles(guess_roles(&own));
            if upright::axes(&guessed, hints.up, None)
                .is_some_and(|axes| axes.z_axis.dot(forward.into()) < 0.0)
            {
                roles = Some(guessed.roles().iter().map(|(role, joint)| (role.mirrored(), joint)).collect());
            }
        }
        let mut riders = Vec::new();
        let (skeleton, rehung) =
            widened(whole, &members, assign_roles(own, roles, &hints.roles)?, |skeleton| {
                let moves;
                (riders, moves) = riders_of(document, skeleton, &joints, standings).into_iter().unzip();
                moves
            });
        let (standings, grounding, warnings) = (standings.to_vec(), Grounding::default(), Vec::new());
        Ok(Self { skeleton, joints, rehung, frame: None, standings, riders, grounding, lift: 0.0, warnings })
    }

    /// With one more joint above all others.
    fn framed(mut self, frame: Transform) -> Result<Self> {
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
        let rehung = self.rehung.take().map(|Rehung { skeleton, originals, moved }| {
            let originals = [JointId(0)].into_iter().chain(originals.into_iter().map(next)).collect();
            framed(&skeleton).map(|skeleton| Rehung { skeleton, originals, moved })
        });
        Ok(Self {
            skeleton: framed(&self.skeleton)?,
            joints: self.joints.iter().map(|joint| joint.map(next)).collect(),
            rehung: rehung.transpose()?,
            frame: Some(frame),
            ..self
        })
    }
}

/// These nodes as joints without roles, and each node's joint.
fn bare(
    document: &Document,
    nodes: &[usize],
    rest: &[Transform],
) -> Result<(Skeleton, Vec<Option<JointId>>)> {
    let mut list: Vec<Joint> = Vec::new();
    let mut joints = vec![None; rest.len()];
    for &node in nodes {
        let parent = document.tree.parents[node].and_then(|parent| joints[parent]);
        joints[node] = Some(JointId(list.len() as u16));
        list.push(Joint { name: node_name(&document.json, node), parent, rest: rest[node] });
    }
    Ok((Skeleton::new(list)?, joints))
}

/// The nodes that ride on another joint than their parent: copies, and helpers that swing with a limb.
fn riders_of(
    document: &Document,
    skeleton: &Skeleton,
    joints: &[Option<JointId>],
    standings: &[Standing],
) -> Vec<(usize, Move)> {
    let copies = standings.iter().enumerate().filter_map(|(node, standing)| match standing {
        Standing::Copy(original) => Some((node, (joints[node]?, joints[(*original)?]?))),
        _ => None,
    });
    let helpers = constraints::between_joints(document, joints).into_iter();
    let helpers = helpers.filter_map(|(node, one)| Some((node, (one.helper.joint, one.bone(skeleton)?))));
    helpers.chain(copies).collect()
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
    let hinted = hinted.chain(document.hints.joints.iter().copied());
    let constrained = constraints::stated(json).flat_map(|one| [one.helper, one.source]);
    for node in
        skinned.chain(moved).chain(hinted).chain(constrained).chain(stated.iter().map(|&(_, node)| node))
    {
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

/// The corners of each shown primitive's box, in the rest pose, if a joint that `is_wanted` may carry it.
pub(super) fn bounds(
    document: &Document,
    placements: &[Placement],
    is_wanted: impl Fn(JointId) -> bool,
) -> Result<Vec<Vec3>> {
    let json = &document.json;
    let mut points = Vec::new();
    for (index, node) in json.nodes.iter().enumerate().filter(|&(index, _)| document.tree.shown[index]) {
        let Some(mesh) = node.mesh else { continue };
        let mut carrying = bind::carrying(document, index)?.into_iter();
        let Some((joint, inverse_bind)) = carrying.find(|&(node, _)| is_wanted(placements[node].joint))
        else {
            continue;
        };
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
