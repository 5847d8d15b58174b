//! The steps of a bake, in their order.

use serde_json::{Value, json};

use super::builder::Builder;
use super::draft::Draft;
use super::mesh::{Binding, SourceMesh};
use super::morphs::Weights;
use super::nodes::Nodes;
use super::skins::{self, ModelSkin};
use super::{Baked, Container, animation, new_mesh, prune, takes};
use crate::Result;
use crate::body::origin::MeshNotes;
use crate::body::{Origin, ShapedMesh};
use crate::formats::gltf::references::field;
use crate::formats::gltf::{GENERATOR, extras};
use crate::motion::Clip;
use crate::rig::Skeleton;

/// Each node that has a mesh, with its morph targets.
type Morphed = Vec<(usize, Weights)>;

pub(in crate::formats::gltf) struct BakedScene<'a> {
    /// It rests in the pose in which `meshes` are bound.
    pub skeleton: &'a Skeleton,
    /// How many of its joints are the character's. The rest were added for what swings.
    pub own_joints: usize,
    /// With none, only the nodes and the clips are written.
    pub meshes: &'a [ShapedMesh],
    pub origin: &'a Origin,
    pub credit: Option<&'a str>,
    pub container: Container,
}

impl BakedScene<'_> {
    /// Each clip has curves for each joint, and comes with its `extras`. Linear and step curves are written as
    /// they are; cubic ones are resampled at the clip's rate.
    pub fn write(&self, mut clips: Vec<(Clip, Value)>, slots: Option<Value>) -> Result<Baked> {
        let mut draft = Draft::new(self.origin, !self.meshes.is_empty())?;
        let asset = field(&mut draft.json, "asset");
        *field(asset, "version") = json!("2.0");
        *field(asset, "generator") = json!(format!("{GENERATOR}{}", env!("CARGO_PKG_VERSION")));
        if let Some(credit) = self.credit {
            *field(asset, "copyright") = json!(credit);
        }
        let mut nodes = Nodes::new(&mut draft, self.skeleton, self.container, &mut clips);
        let (morphed, absent) = self.add_meshes(&mut draft, &mut nodes)?;
        nodes.link(&mut draft);
        if let Some(slots) = slots {
            *field(field(draft.scene(), "extras"), extras::SLOTS) = slots;
        }
        let numbers = prune::meshes(&mut draft, &absent);
        let joints: Vec<Option<usize>> = nodes.of_joints.iter().map(|&node| Some(numbers[node?])).collect();
        let morphed: Vec<_> = morphed.into_iter().map(|(node, weights)| (numbers[node], weights)).collect();

        let mut glb = Builder::default();
        takes::begin(&mut draft, &clips);
        for (clip, _) in clips {
            animation::add(&mut glb, &clip, &joints, &nodes.rests, &morphed)?;
        }
        draft.finish(glb)
    }

    /// Also returns the nodes whose meshes the body lacks.
    fn add_meshes(&self, draft: &mut Draft, nodes: &mut Nodes) -> Result<(Morphed, Vec<usize>)> {
        let mut spare: Vec<(usize, &MeshNotes)> = self.origin.meshes.iter().enumerate().collect();
        let mut planned = Vec::new();
        for shaped in self.meshes.iter().filter(|shaped| !shaped.positions.is_empty()) {
            let is_it = |(_, notes): &(usize, &MeshNotes)| {
                (&notes.name, notes.vertices) == (&shaped.mesh.name, shaped.positions.len())
            };
            let (origin, place) = match &shaped.mesh.origin {
                Some(own) => (&**own, None),
                None => (self.origin, spare.iter().position(is_it)),
            };
            let number = place.map(|place| spare[place].0).or(shaped.mesh.origin.as_ref().map(|_| 0));
            let source = number.map(|number| SourceMesh::new(origin, number, shaped)).transpose()?;
            if matches!(source, Some(None)) {
                let name = &shaped.mesh.name;
                draft.warn(
                    origin,
                    format!("`{name}` keeps only what Akimbo draws, as its triangles are not the file's"),
                );
            }
            let source = source.flatten();
            let node = place.filter(|_| source.is_some()).map(|place| spare.remove(place).1.nodes[0]);
            let mut joints = shaped.mesh.influences.iter().flat_map(|influence| influence.joints);
            let is_reweighed = joints.any(|joint| usize::from(joint) >= self.own_joints);
            let binding =
                node.filter(|_| !is_reweighed).map_or(Binding::Model, |node| Binding::of(draft, nodes, node));
            planned.push((shaped, source, node, binding));
        }

        let rebound = planned.iter().filter(|(.., binding)| matches!(binding, Binding::Model));
        let rebound: Vec<&ShapedMesh> = rebound.map(|&(shaped, ..)| shaped).collect();
        skins::rebind(draft, nodes);
        // Without meshes, the skin is what tells an importer that the nodes are bones.
        let skin = match rebound.is_empty() && draft.has_meshes {
            true => ModelSkin::default(),
            false => ModelSkin::new(draft, nodes, &rebound, self.own_joints)?,
        };
        let mut morphed = Vec::new();
        for (shaped, source, node, binding) in planned {
            let node = node.unwrap_or_else(|| nodes.add(draft, &shaped.mesh.name));
            let weights = match source {
                Some(source) => source.write(draft, node, binding, &skin),
                None => new_mesh::write(draft, shaped, node, &skin),
            };
            morphed.push((node, weights));
            if matches!(binding, Binding::Model) {
                nodes.give_skin(draft, node, skin.index);
            }
        }
        Ok((morphed, spare.into_iter().map(|(_, notes)| notes.nodes[0]).collect()))
    }
}
