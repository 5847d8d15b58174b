//! Makes a character of a host's scene tree.
//!
//! That tree is what a glTF file holds, and has the same oddities: centimetres, Z up, a posed skeleton, feet on the root.
//! So it is written as one and read back, and a host gets the very character that its file would give.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Mesh, Node};
use serde_json::{Value, json};

use super::mesh::affine;
use super::{Handedness, HostMesh, HostRig, Links, MeshLink, RigData};
use crate::formats::gltf::{Builder, Document, Hints, Usage, node, to_extras};
use crate::formats::sidecar::{SpringTable, add_springs};
use crate::formats::{bytes, limits};
use crate::rig::{Role, Transform};
use crate::{Error, Result};

/// Nothing is checked until [`HostRigBuilder::build`].
#[derive(Debug, Clone)]
#[must_use]
pub struct HostRigBuilder {
    name: String,
    handedness: Handedness,
    nodes: Vec<(String, Option<usize>, Transform)>,
    meshes: Vec<HostMesh>,
    roles: Vec<(String, String)>,
    springs: Vec<SpringTable>,
    /// By node.
    stated: BTreeMap<usize, String>,
}

impl HostRigBuilder {
    pub fn new(name: &str) -> Self {
        let (nodes, meshes, roles, springs, stated) = Default::default();
        Self { name: name.to_owned(), handedness: Handedness::Right, nodes, meshes, roles, springs, stated }
    }

    pub fn left_handed(self) -> Self {
        Self { handedness: Handedness::Left, ..self }
    }

    pub fn node(mut self, name: &str, parent: Option<usize>, local: Transform) -> Self {
        self.nodes.push((name.to_owned(), parent, local));
        self
    }

    pub fn mesh(mut self, mesh: HostMesh) -> Self {
        self.meshes.push(mesh);
        self
    }

    pub fn role(mut self, role: &str, node: &str) -> Self {
        self.roles.push((role.to_owned(), node.to_owned()));
        self
    }

    pub fn springs(mut self, node: &str, stiffness: f32, damping: f32) -> Self {
        let (stiffness, damping) = (Some(stiffness), Some(damping));
        self.springs.push(SpringTable { joints: vec![node.to_owned()], stiffness, damping });
        self
    }

    pub fn stated_role(mut self, node: usize, role: &str) -> Self {
        self.stated.insert(node, role.to_owned());
        self
    }

    pub fn build(self) -> Result<HostRig> {
        let name = self.name.clone();
        self.check().and_then(|()| self.read()).map_err(|error| error.in_file(name))
    }

    fn check(&self) -> Result<()> {
        let count = self.nodes.len();
        for (name, parent, local) in &self.nodes {
            let fault = |cause: &str, remedy| Err(Error::new(cause, remedy).at(format!("node `{name}`")));
            if let Some(parent) = parent.filter(|&parent| parent >= count) {
                return fault(&format!("its parent is node {parent} of {count}"), "count the nodes from 0");
            }
            if !local.is_finite() {
                return fault("its transform holds a NaN or an infinity", "give finite numbers");
            }
        }
        let vertices = self.meshes.iter().map(|mesh| mesh.positions.len()).sum();
        limits::at_most(vertices, limits::VERTICES, "vertices")?;
        for (number, mesh) in self.meshes.iter().enumerate() {
            mesh.check(count).map_err(|error| error.at(format!("mesh {number}")))?;
        }
        match self.meshes.iter().any(|mesh| self.is_part(mesh)) {
            true => Ok(()),
            false => Err(Error::new("the character has no triangles on its bones", "add its mesh")),
        }
    }

    fn read(mut self) -> Result<HostRig> {
        let (handedness, count) = (self.handedness, self.nodes.len());
        self.meshes = self.meshes.into_iter().map(|mesh| mesh.right_handed(handedness)).collect();
        let groups = self.groups();
        let rigid = self.meshes.iter().filter(|mesh| mesh.skin.is_empty());
        let hints = Hints {
            roles: self
                .roles
                .iter()
                .map(|(role, node)| Ok((Role::named(role)?, Some(node.clone()))))
                .collect::<Result<_>>()?,
            // Any of these may be animated, which only a file's takes would show.
            joints: rigid.filter_map(|mesh| self.nodes[mesh.node].1).collect(),
            ..Hints::default()
        };
        let file = self.glb(&groups)?;
        let document = Document::parse(Path::new(&self.name), &file, &bytes::nothing_beside)?;
        let mut data = document.with_hints(hints).character()?;
        add_springs(&mut data, self.springs)?;
        let character = bytes::complete(data)?;

        let mut places = vec![None; self.meshes.len()];
        for (own, notes) in character.data().origin.meshes.iter().enumerate() {
            let mut start = 0;
            for &mesh in &groups[notes.nodes[0] - count] {
                places[mesh] = Some((own, start));
                start += self.meshes[mesh].positions.len();
            }
        }
        let link = |(mesh, place)| MeshLink::new(mesh, &character, place);
        let meshes = self.meshes.into_iter().zip(places).map(link).collect();
        let links = Links::new(&character, count, handedness);
        Ok(HostRig(Arc::new(RigData { character, handedness, links, meshes })))
    }

    /// A rigid mesh that hangs from no other node stands beside the character, and is no part of it.
    fn is_part(&self, mesh: &HostMesh) -> bool {
        !mesh.triangles.is_empty() && (!mesh.skin.is_empty() || self.nodes[mesh.node].1.is_some())
    }

    /// The character's meshes, by their numbers, with those together that have one node and one skin.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<usize, Vec<Vec<usize>>> = BTreeMap::new();
        for (number, mesh) in self.meshes.iter().enumerate().filter(|(_, mesh)| self.is_part(mesh)) {
            let on_node = groups.entry(mesh.node).or_default();
            match on_node.iter_mut().find(|group| self.meshes[group[0]].skin == mesh.skin) {
                Some(group) => group.push(number),
                None => on_node.push(vec![number]),
            }
        }
        groups.into_values().flatten().collect()
    }

    /// The host's nodes keep their numbers. After them comes one for each group, which holds its mesh.
    fn glb(&self, groups: &[Vec<usize>]) -> Result<Vec<u8>> {
        let mut file = Builder::new("host");
        let own = |(name, _, local): &(String, _, _)| node(Some(name), self.handedness.transform(*local));
        file.root.nodes = self.nodes.iter().map(own).collect();
        for (number, node) in file.root.nodes.iter_mut().enumerate() {
            node.extras = self.stated.get(&number).and_then(|role| to_extras(&json!({ "role": role })));
        }
        for group in groups {
            let surfaces: Vec<&HostMesh> = group.iter().map(|&mesh| &self.meshes[mesh]).collect();
            let binds = surfaces[0].skin.iter().map(|(node, bind)| (*node, affine(bind)));
            let skin = (binds.len() > 0).then(|| file.skin(binds)).transpose()?;
            let (mesh, name) = (write_mesh(&mut file, &surfaces)?, self.nodes[surfaces[0].node].0.clone());
            let mesh = Some(file.root.push(mesh));
            file.root.nodes.push(Node { name: Some(name), mesh, skin, ..Node::default() });
        }
        let holders = groups.iter().map(|group| Some(self.meshes[group[0]].node));
        file.finish(self.nodes.iter().map(|&(_, parent, _)| parent).chain(holders), &Value::Null)
    }
}

fn write_mesh(file: &mut Builder, surfaces: &[&HostMesh]) -> Result<Mesh> {
    let morphs = surfaces.iter().flat_map(|surface| &surface.morphs);
    let morphs: BTreeMap<&str, f32> = morphs.map(|morph| (morph.name.as_str(), morph.weight)).collect();
    limits::at_most(morphs.len(), limits::MORPHS, "morph targets")?;
    let primitive = |surface: &&HostMesh| {
        let mut attributes = BTreeMap::new();
        attributes.insert(Valid(Semantic::Positions), file.rows(&surface.positions, Usage::Positions)?);
        if !surface.normals.is_empty() {
            attributes.insert(Valid(Semantic::Normals), file.rows(&surface.normals, Usage::Vertices)?);
        }
        let sets = surface.width() / 4;
        for set in 0..sets {
            let joints = file.rows(&every(&surface.joints, set, sets), Usage::Joints)?;
            let weights = file.rows(&every(&surface.weights, set, sets), Usage::Vertices)?;
            attributes.insert(Valid(Semantic::Joints(set as u32)), joints);
            attributes.insert(Valid(Semantic::Weights(set as u32)), weights);
        }
        let target = |name: &&str| {
            let own = surface.morphs.iter().find(|morph| morph.name == *name);
            let positions = own.map(|morph| file.rows(&morph.shifts, Usage::Positions)).transpose()?;
            Ok(MorphTarget { positions, normals: None, tangents: None })
        };
        Ok(Primitive {
            attributes,
            targets: Some(morphs.keys().map(target).collect::<Result<_>>()?),
            indices: Some(file.indices(surface.triangles.as_flattened())?),
            mode: Valid(Mode::Triangles),
            material: None,
            extensions: None,
            extras: None,
        })
    };
    Ok(Mesh {
        primitives: surfaces.iter().map(primitive).collect::<Result<_>>()?,
        weights: Some(morphs.values().copied().collect()),
        extras: to_extras(&json!({ "targetNames": morphs.keys().collect::<Vec<_>>() })),
        name: None,
        extensions: None,
    })
}

/// Of each vertex's `sets` of four, the one of this number.
fn every<T: Copy>(numbers: &[T], set: usize, sets: usize) -> Vec<[T; 4]> {
    numbers.as_chunks().0.iter().skip(set).step_by(sets).copied().collect()
}
