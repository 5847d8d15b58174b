//! Sorts out a file with several armatures: which are copies that clothes brought with them, which are other
//! people, and which one plays.

mod copies;
mod glimpse;
mod people;

use glam::Vec3;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;

use self::glimpse::Glimpses;
use super::{Document, Meshes, bind};
use crate::rig::{JointId, Role, Skeleton, figures};
use crate::{Error, Result, Topic};

/// What a node is to the person who plays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Own,
    /// In a copy of that person's armature. It has no role, and rides on the node that it copies, if there is one.
    Copy(Option<usize>),
    /// Another person's. It has no role, and what it carries is not drawn.
    Other,
}

pub(super) struct Armatures {
    /// By node.
    pub standings: Vec<Standing>,
    pub warning: Option<String>,
}

/// A file's joints in the bind pose, before any has a role.
pub(super) struct Survey<'a> {
    pub document: &'a Document<'a>,
    pub skeleton: &'a Skeleton,
    /// Each joint's node, and each node's joint.
    pub nodes: &'a [usize],
    pub joints: &'a [Option<JointId>],
    pub stated: &'a [(Role, usize)],
}

impl Survey<'_> {
    pub fn armatures(&self) -> Result<Armatures> {
        let glimpses = Glimpses::new(self.document, self.nodes);
        let (is_copy, copies) = self.copies(&glimpses);
        let people = self.people(figures(self.skeleton, &is_copy), &glimpses);
        let (chosen, warning) = self.choose(&people, &glimpses)?;

        let mut is_other = vec![false; self.skeleton.len()];
        for (_, person) in people.iter().enumerate().filter(|&(index, _)| index != chosen) {
            self.joints_of(person).for_each(|joint| is_other[joint.index()] = true);
        }
        let mut standings = vec![Standing::Own; self.joints.len()];
        for joint in self.skeleton.ids().filter(|joint| is_other[joint.index()]) {
            standings[self.nodes[joint.index()]] = Standing::Other;
        }
        for (joints, pairs) in copies {
            let is_own = pairs.iter().any(|(_, original)| !is_other[original.index()]);
            let standing = if is_own { Standing::Copy(None) } else { Standing::Other };
            joints.iter().for_each(|joint| standings[self.nodes[joint.index()]] = standing);
            for (joint, original) in pairs.into_iter().filter(|_| is_own) {
                standings[self.nodes[joint.index()]] = Standing::Copy(Some(self.nodes[original.index()]));
            }
        }
        Ok(Armatures { standings, warning })
    }

    /// For each joint, the diagonal of the largest mesh whose skin starts with it, or that hangs from it.
    fn mesh_sizes(&self) -> Vec<f32> {
        let (json, mut sizes) = (&self.document.json, vec![0.0_f32; self.skeleton.len()]);
        let measure = |node: usize| {
            let primitives = &json.get(json.nodes[node].mesh?)?.primitives;
            self.document.charge(primitives.len() * size_of::<[Vec3; 8]>()).ok()?;
            let (carrier, inverse_bind) = *bind::carrying(self.document, node).ok()?.first()?;
            let mut lineage = std::iter::successors(Some(carrier), |&node| self.document.tree.parents[node]);
            let joint = lineage.find_map(|node| self.joints[node])?;
            let to_model = self.skeleton.rest_model()[joint.index()] * inverse_bind;
            let positions =
                primitives.iter().filter_map(|one| one.attributes.get(&Valid(Semantic::Positions)));
            let boxes = positions.filter_map(|&positions| self.document.corners(positions));
            let diagonal = |corners: [Vec3; 8]| to_model.transform_vector3(corners[7] - corners[0]).length();
            Some((joint, boxes.map(diagonal).fold(0.0, f32::max)))
        };
        for (joint, size) in (0..json.nodes.len()).filter_map(measure) {
            sizes[joint.index()] = sizes[joint.index()].max(size);
        }
        sizes
    }

    fn stated_among(&self, joints: &[JointId]) -> usize {
        let stated = self.stated.iter().take(Skeleton::MAX_JOINTS).filter_map(|&(_, node)| self.joints[node]);
        stated.filter(|joint| joints.binary_search(joint).is_ok()).count()
    }
}

/// Puts the joints of the person who plays before all others, so that a name that several share finds theirs.
pub(super) fn own_first(document: &Document, nodes: &mut [usize], standings: &[Standing]) {
    let mut is_late: Vec<bool> = standings.iter().map(|&standing| standing != Standing::Own).collect();
    for &node in nodes.iter().rev() {
        document.tree.parents[node].inspect(|&parent| is_late[parent] &= is_late[node]);
    }
    nodes.sort_by_key(|&node| is_late[node]);
}

/// Leaves out the triangles that absent joints carry, and the meshes that then have none.
pub(super) fn without(mut read: Meshes, is_absent: &[bool]) -> Result<Meshes> {
    let (meshes, nodes) = (std::mem::take(&mut read.meshes), std::mem::take(&mut read.nodes));
    let all = std::mem::take(&mut read.points);
    for (mut mesh, node) in meshes.into_iter().zip(nodes) {
        let is_own = |corners: &[u32; 3]| !is_absent[mesh.influences[corners[0] as usize].owner().index()];
        mesh.sections.iter_mut().for_each(|section| section.triangles.retain(is_own));
        if mesh.triangles().next().is_some() {
            let (first, last) =
                mesh.points.iter().fold((u32::MAX, 0), |(a, b), &point| (a.min(point), b.max(point)));
            mesh.points.iter_mut().for_each(|point| *point = *point - first + read.points.len() as u32);
            read.points.extend(&all[first as usize..=last as usize]);
            read.meshes.push(mesh);
            read.nodes.push(node);
        }
    }
    if read.meshes.is_empty() {
        let remedy = "choose another `person` in a character file, or use it as a clip";
        return Err(Error::new("the person who plays has no mesh", remedy).about(Topic::NoMesh));
    }
    Ok(read)
}
