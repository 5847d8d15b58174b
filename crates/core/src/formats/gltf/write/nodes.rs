//! The tree of nodes: the joints, then the other nodes of the character's file, then one for each new mesh.

use std::collections::BTreeSet;

use glam::Affine3A;
use gltf::json::{Index, Mesh, Node};
use serde_json::{Value, json};

use super::builder::{Builder, node, to_extras};
use crate::body::origin::{MeshNotes, NodeRef};
use crate::body::{Origin, ShapedMesh};
use crate::rig::{Joint, JointId, Skeleton, Transform};
use crate::{Error, Result};

/// The node that holds one mesh.
#[derive(Clone, Copy)]
pub(super) struct MeshNode<'a> {
    pub node: usize,
    /// From model space to the node's own, for a mesh that moves with its node and has no skin.
    pub into_node: Option<Affine3A>,
    pub notes: Option<&'a MeshNotes>,
}

struct PlacedNode {
    json: Node,
    parent: Option<usize>,
    /// At rest.
    model: Affine3A,
}

pub(super) struct Nodes<'a> {
    skeleton: &'a Skeleton,
    origin: &'a Origin,
    entries: Vec<PlacedNode>,
    /// One for each mesh.
    pub holders: Vec<MeshNode<'a>>,
}

impl<'a> Nodes<'a> {
    /// `joints` are the skeleton's, on the parents that they are written with.
    pub fn new(skeleton: &'a Skeleton, joints: &[Joint], origin: &'a Origin, meshes: &[&ShapedMesh]) -> Self {
        let mut nodes = Self { skeleton, origin, entries: Vec::new(), holders: Vec::new() };
        nodes.add_joints(joints);
        let mut spare: Vec<&MeshNotes> = origin.meshes.iter().collect();
        let mut claim = |shaped: &&ShapedMesh| {
            let index = spare.iter().position(|notes| notes.name == shaped.mesh.name)?;
            Some(spare.remove(index))
        };
        let notes: Vec<Option<&MeshNotes>> = meshes.iter().map(&mut claim).collect();
        let others = nodes.add_others(&spare);
        for (shaped, notes) in meshes.iter().zip(notes) {
            let node = notes.and_then(|notes| node_of(notes.place, &others));
            let node =
                node.unwrap_or_else(|| nodes.add(&shaped.mesh.name, None, Transform::IDENTITY, &Value::Null));
            let is_rigid = notes.is_some_and(|notes| !notes.is_skinned)
                && shaped.mesh.influences.windows(2).all(|pair| pair[0] == pair[1]);
            let into_node =
                Some(nodes.entries[node].model.inverse()).filter(|matrix| is_rigid && matrix.is_finite());
            nodes.holders.push(MeshNode { node, into_node, notes });
        }
        nodes
    }

    /// Lists the joints that the file's own skins did, and any other that carries a vertex. Returns each
    /// joint's place in that list. Without meshes, the skin is what tells an importer that the nodes are bones.
    pub fn add_skin(&self, glb: &mut Builder, meshes: &[&ShapedMesh]) -> Result<Vec<u16>> {
        let skinned = meshes.iter().zip(&self.holders).filter(|(_, holder)| holder.into_node.is_none());
        if !meshes.is_empty() && skinned.clone().next().is_none() {
            return Ok(Vec::new());
        }
        let is_listed =
            |joint: &JointId| self.origin.skinned.is_empty() || self.origin.skinned.contains(joint);
        let mut joints: BTreeSet<JointId> = self.skeleton.ids().filter(is_listed).collect();
        let influences = skinned.flat_map(|(shaped, _)| &shaped.mesh.influences);
        joints.extend(influences.flat_map(|influence| influence.iter()).map(|(joint, _)| joint));

        let bound = joints.iter().map(|&joint| Ok((joint.index(), self.inverse_bind(joint)?)));
        glb.skin(bound.collect::<Result<Vec<_>>>()?)?;
        let mut places = vec![0; self.skeleton.len()];
        (0..).zip(&joints).for_each(|(place, joint)| places[joint.index()] = place);
        Ok(places)
    }

    pub fn hold(&mut self, holder: &MeshNode, mesh: Index<Mesh>) {
        let is_leaf = holder.node >= self.skeleton.len()
            && self.entries.iter().all(|entry| entry.parent != Some(holder.node));
        let json = &mut self.entries[holder.node].json;
        json.mesh = Some(mesh);
        if holder.into_node.is_none() {
            json.skin = Some(Index::new(0));
            // glTF says that a skinned mesh's own transform is ignored, but not every importer agrees.
            if is_leaf {
                (json.translation, json.rotation, json.scale) = (None, None, None);
            }
        }
    }

    /// The finished file, with these `extras` on its scene.
    pub fn finish(self, mut glb: Builder, extras: &Value) -> Result<Vec<u8>> {
        let parents: Vec<Option<usize>>;
        (glb.root.nodes, parents) = self.entries.into_iter().map(|entry| (entry.json, entry.parent)).unzip();
        glb.finish(parents, extras)
    }

    fn add_joints(&mut self, joints: &[Joint]) {
        let skeleton = self.skeleton;
        for (id, joint) in skeleton.ids().zip(joints) {
            let mut extras =
                self.origin.extras.get(&id).and_then(Value::as_object).cloned().unwrap_or_default();
            extras.remove("role");
            extras.extend(skeleton.roles().of(id).map(|role| ("role".to_owned(), json!(role.name()))));
            let node = self.add(&joint.name, None, joint.rest, &Value::Object(extras));
            let entry = &mut self.entries[node];
            (entry.parent, entry.model) = (joint.parent.map(JointId::index), skeleton.rest_model()[node]);
        }
        // glTF asks that a skin's joints hang from one node.
        let roots: Vec<usize> =
            (0..skeleton.len()).filter(|&node| self.entries[node].parent.is_none()).collect();
        if roots.len() > 1 {
            let top = self.add("Armature", None, Transform::IDENTITY, &Value::Null);
            roots.into_iter().for_each(|root| self.entries[root].parent = Some(top));
        }
    }

    /// Leaves out a node that only held one of the `absent` meshes. Returns where each went.
    fn add_others(&mut self, absent: &[&MeshNotes]) -> Vec<Option<usize>> {
        let mut is_wanted = vec![true; self.origin.nodes.len()];
        let emptied = absent.iter().map(|notes| (notes.place, false));
        let parents = self.origin.nodes.iter().filter_map(|node| Some((node.parent?, true)));
        for (place, wanted) in emptied.chain(parents) {
            if let NodeRef::Node(index) = place {
                is_wanted[index] = wanted;
            }
        }
        let mut others = Vec::new();
        for (node, is_wanted) in self.origin.nodes.iter().zip(is_wanted) {
            let parent = node.parent.and_then(|parent| node_of(parent, &others));
            others.push(is_wanted.then(|| self.add(&node.name, parent, node.local, &node.extras)));
        }
        others
    }

    fn add(&mut self, name: &str, parent: Option<usize>, local: Transform, extras: &Value) -> usize {
        let normalized = Transform { rotation: local.rotation.normalize(), ..local };
        let json = Node {
            extras: to_extras(extras),
            ..node(Some(name).filter(|name| !name.is_empty()), normalized)
        };
        let above = parent.map_or(Affine3A::IDENTITY, |parent| self.entries[parent].model);
        self.entries.push(PlacedNode { json, parent, model: above * local.to_affine() });
        self.entries.len() - 1
    }

    fn inverse_bind(&self, joint: JointId) -> Result<Affine3A> {
        let rest = self.skeleton.rest_model()[joint.index()];
        if !rest.matrix3.determinant().recip().is_finite() {
            let error =
                Error::new("the joint rests at a scale of 0", "give it a scale and export the rig again");
            return Err(error.at(format!("joint `{}`", self.skeleton.joint(joint).name)));
        }
        Ok(rest.inverse())
    }
}

fn node_of(place: NodeRef, others: &[Option<usize>]) -> Option<usize> {
    match place {
        NodeRef::Joint(joint) => Some(joint.index()),
        NodeRef::Node(index) => others[index],
    }
}
