//! What a character's file holds besides what Akimbo plays, kept for a bake to give back.

use std::collections::BTreeMap;

use glam::Vec2;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;
use serde_json::Value;

use super::Document;
use super::json::{index_in, parse_extras};
use super::material::{Materials, image_of};
use super::mesh::{Meshes, surface_positions};
use super::skeleton::Rig;
use super::tree::default_scene;
use crate::Result;
use crate::body::origin::{Image, MeshNotes, Node, NodeRef};
use crate::body::{Mesh, Origin};
use crate::formats::gltf::{extras, visit_textures};
use crate::map::map_of;
use crate::rig::JointId;

/// Lists that are passed on whole. The `gltf` crate's types would add defaults to them, and drop what they do not know.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Verbatim {
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
}

pub(super) fn read(document: &Document, rig: &Rig, meshes: &Meshes) -> Result<Origin> {
    let json = &document.json;
    let verbatim: Verbatim = serde_json::from_str(&document.text).unwrap_or_default();
    let (nodes, places) = hierarchy(document, rig);
    let describe = |(&index, mesh): (&usize, &Mesh)| {
        let source = json.get(json.nodes[index].mesh?)?;
        let has_faces = |primitive: &&Primitive| surface_positions(primitive).is_some();
        let primitives: Vec<&Primitive> = source.primitives.iter().filter(has_faces).collect();
        let material = |primitive: &&Primitive| verbatim.materials.get(primitive.material?.value()).cloned();
        Some(MeshNotes {
            name: mesh.name.clone(),
            own_name: source.name.clone(),
            place: places[index]?,
            is_skinned: json.nodes[index].skin.is_some(),
            uv_sets: uv_sets(document, &primitives, mesh).unwrap_or_default(),
            materials: primitives.iter().map(|primitive| material(primitive).unwrap_or_default()).collect(),
        })
    };
    let notes: Vec<MeshNotes> = meshes.nodes.iter().zip(&meshes.meshes).filter_map(describe).collect();
    let joint = |node: usize| *rig.joints.get(node)?;
    let own_extras = json
        .nodes
        .iter()
        .map(|node| parse_extras(&node.extras))
        .enumerate()
        .filter(|(_, own)| own.is_object());
    let rehung = |node: usize| {
        let parent = document.tree.parents[node].map_or(top(rig), joint)?;
        Some((joint(node)?, parent)).filter(|&(own, _)| rig.skeleton.parent(own) != Some(parent))
    };
    Ok(Origin {
        parents: (0..json.nodes.len()).filter_map(rehung).collect(),
        textures: textures(document, &verbatim, &notes),
        skinned: json
            .skins
            .iter()
            .flat_map(|skin| &skin.joints)
            .filter_map(|node| joint(node.value()))
            .collect(),
        extras: map_of(own_extras.filter_map(|(index, own)| Some((joint(index)?, own)))),
        slots: extras::read_slots(
            &default_scene(json).map_or(Value::Null, |scene| parse_extras(&scene.extras)),
        )?,
        meshes: notes,
        nodes,
    })
}

/// The joint that stands the whole scene upright, if there is one. It is none of the file's.
fn top(rig: &Rig) -> Option<JointId> {
    Some(JointId(0)).filter(|&top| !rig.joints.contains(&Some(top)))
}

/// The shown nodes that are not joints, and where each of the file's nodes went.
fn hierarchy(document: &Document, rig: &Rig) -> (Vec<Node>, Vec<Option<NodeRef>>) {
    let (json, tree) = (&document.json, &document.tree);
    let top = top(rig).map(NodeRef::Joint);
    let (mut nodes, mut places) = (Vec::new(), vec![None; json.nodes.len()]);
    for &index in &tree.order {
        let node = &json.nodes[index];
        places[index] = rig.joints[index].map(NodeRef::Joint);
        if places[index].is_none() && tree.shown[index] {
            places[index] = Some(NodeRef::Node(nodes.len()));
            nodes.push(Node {
                name: node.name.clone().unwrap_or_default(),
                parent: tree.parents[index]
                    .map_or(top.filter(|_| node.skin.is_none()), |parent| places[parent]),
                local: tree.locals[index],
                extras: parse_extras(&node.extras),
            });
        }
    }
    (nodes, places)
}

/// `None` if the primitives do not add up to the mesh's vertices.
fn uv_sets(document: &Document, primitives: &[&Primitive], mesh: &Mesh) -> Option<Vec<Vec<Vec2>>> {
    /// Engines read no more.
    const MOST_SETS: u32 = 8;
    let (mut sets, mut count): (Vec<Vec<Vec2>>, usize) = (Vec::new(), 0);
    for (primitive, section) in primitives.iter().zip(&mesh.sections) {
        // A primitive that shares an earlier one's vertices added none.
        if section.triangles.first().is_none_or(|triangle| (triangle[0] as usize) < count) {
            continue;
        }
        let stored = |set| primitive.attributes.get(&Valid(Semantic::TexCoords(set)));
        for (set, &accessor) in (0..MOST_SETS).map_while(stored).enumerate() {
            sets.resize(sets.len().max(set + 1), vec![Vec2::ZERO; count]);
            sets[set].extend(document.rows::<2>(accessor).ok()?.into_iter().map(Vec2::from));
        }
        count += document.row_count(surface_positions(primitive)?).ok()?;
        sets.iter_mut().for_each(|set| set.resize(count, Vec2::ZERO));
    }
    (count == mesh.positions.len()).then_some(sets)
}

/// Those that the meshes' materials use, and that can be read.
fn textures(document: &Document, verbatim: &Verbatim, meshes: &[MeshNotes]) -> BTreeMap<usize, Image> {
    let (mut materials, mut textures) = (Materials::new(document), BTreeMap::new());
    let mut image = |index: usize| {
        let sampler = index_in(&verbatim.textures.get(index)?["sampler"]);
        Some(Image {
            texture: materials.texture(index).ok()??,
            name: document.json.images.get(image_of(document.json.textures.get(index)?)?)?.name.clone(),
            sampler: sampler.and_then(|sampler| verbatim.samplers.get(sampler).cloned()).unwrap_or_default(),
        })
    };
    for mut material in meshes.iter().flat_map(|mesh| &mesh.materials).cloned() {
        visit_textures(&mut material, &mut |_, used| {
            textures.extend(index_in(&used["index"]).and_then(|index| Some((index, image(index)?))));
            true
        });
    }
    textures
}
