//! What a character's file holds besides what Akimbo plays, kept for a bake to give back.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::Deserialize;
use serde_json::Value;

use super::Document;
use super::accessor::Accessors;
use super::material::Materials;
use super::schema::{Primitive, index_in};
use super::skeleton::Rig;
use crate::Result;
use crate::body::origin::{Image, MeshNotes, Node, Place};
use crate::body::{Mesh, Origin};
use crate::formats::gltf::{extras, visit_textures};
use crate::rig::JointId;

/// The least mode of a primitive that has faces.
const TRIANGLES: u32 = 4;

/// Lists that are passed on whole, with whatever extensions they have.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Verbatim {
    scenes: Vec<Value>,
    materials: Vec<Value>,
    textures: Vec<Value>,
    images: Vec<Named>,
    samplers: Vec<Value>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Named {
    name: Option<String>,
}

/// `meshes` are the document's, in the order of their nodes.
pub(super) fn read(document: &Document, accessors: &Accessors, rig: &Rig, meshes: &[Mesh]) -> Result<Origin> {
    let json = &document.json;
    let verbatim: Verbatim = serde_json::from_str(&document.text).unwrap_or_default();
    let (nodes, places) = hierarchy(document, rig);
    let (mut meshes, mut notes) = (meshes.iter().peekable(), Vec::new());
    for (index, node) in json.nodes.iter().enumerate() {
        let (Some(source), Some(place)) = (node.mesh.and_then(|mesh| json.meshes.get(mesh)), places[index])
        else {
            continue;
        };
        let name = node.name.clone().or_else(|| source.name.clone()).unwrap_or_else(|| json.node_name(index));
        let Some(mesh) = meshes.next_if(|mesh| document.tree.shown[index] && mesh.name == name) else {
            continue;
        };
        let has_faces = |primitive: &&Primitive| {
            primitive.mode.is_none_or(|mode| mode >= TRIANGLES)
                && primitive.attributes.contains_key("POSITION")
        };
        let primitives: Vec<&Primitive> = source.primitives.iter().filter(has_faces).collect();
        let material = |primitive: &&Primitive| verbatim.materials.get(primitive.material?).cloned();
        notes.push(MeshNotes {
            name,
            own_name: source.name.clone(),
            place,
            is_skinned: node.skin.is_some(),
            uv_sets: uv_sets(accessors, &primitives, mesh).unwrap_or_default(),
            materials: primitives.iter().map(|primitive| material(primitive).unwrap_or_default()).collect(),
        });
    }
    let joint = |node: usize| *rig.joints.get(node)?;
    let own_extras = json.nodes.iter().enumerate().filter(|(_, node)| node.extras.is_object());
    let rehung = |node: usize| {
        let parent = document.tree.parents[node].map_or(top(rig), joint)?;
        Some((joint(node)?, parent)).filter(|&(own, _)| rig.skeleton.parent(own) != Some(parent))
    };
    Ok(Origin {
        parents: (0..json.nodes.len()).filter_map(rehung).collect(),
        textures: textures(document, &verbatim, &notes),
        skinned: json.skins.iter().flat_map(|skin| &skin.joints).filter_map(|&node| joint(node)).collect(),
        extras: own_extras.filter_map(|(index, node)| Some((joint(index)?, node.extras.clone()))).collect(),
        slots: extras::read_slots(
            verbatim.scenes.get(json.scene).map_or(&Value::Null, |scene| &scene["extras"]),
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
fn hierarchy(document: &Document, rig: &Rig) -> (Vec<Node>, Vec<Option<Place>>) {
    let (json, tree) = (&document.json, &document.tree);
    let top = top(rig).map(Place::Joint);
    let (mut nodes, mut places) = (Vec::new(), vec![None; json.nodes.len()]);
    for &index in &tree.order {
        let node = &json.nodes[index];
        places[index] = rig.joints[index].map(Place::Joint);
        if places[index].is_none() && tree.shown[index] {
            places[index] = Some(Place::Node(nodes.len()));
            nodes.push(Node {
                name: node.name.clone().unwrap_or_default(),
                parent: tree.parents[index]
                    .map_or(top.filter(|_| node.skin.is_none()), |parent| places[parent]),
                local: tree.locals[index],
                extras: node.extras.clone(),
            });
        }
    }
    (nodes, places)
}

/// `None` if the primitives do not add up to the mesh's vertices.
fn uv_sets(accessors: &Accessors, primitives: &[&Primitive], mesh: &Mesh) -> Option<Vec<Vec<Vec2>>> {
    /// Engines read no more.
    const MOST_SETS: usize = 8;
    let (mut sets, mut count): (Vec<Vec<Vec2>>, usize) = (Vec::new(), 0);
    for (primitive, section) in primitives.iter().zip(&mesh.sections) {
        // A primitive that shares an earlier one's vertices added none.
        if section.triangles.first().is_none_or(|triangle| (triangle[0] as usize) < count) {
            continue;
        }
        let stored = |set| primitive.attributes.get(&format!("TEXCOORD_{set}"));
        for (set, &accessor) in (0..MOST_SETS).map_while(stored).enumerate() {
            sets.resize(sets.len().max(set + 1), vec![Vec2::ZERO; count]);
            sets[set].extend(accessors.rows::<2>(accessor).ok()?.into_iter().map(Vec2::from));
        }
        count += accessors.count(primitive.attributes["POSITION"])?;
        sets.iter_mut().for_each(|set| set.resize(count, Vec2::ZERO));
    }
    (count == mesh.positions.len()).then_some(sets)
}

/// Those that the meshes' materials use, and that can be read.
fn textures(document: &Document, verbatim: &Verbatim, meshes: &[MeshNotes]) -> BTreeMap<usize, Image> {
    let (mut materials, mut textures) = (Materials::new(document), BTreeMap::new());
    let mut image = |index: usize| {
        let entry = verbatim.textures.get(index)?;
        let item = |key: &str| index_in(&entry[key]);
        let source = item("source").or_else(|| index_in(&entry["extensions"]["EXT_texture_webp"]["source"]));
        Some(Image {
            texture: materials.texture(index).ok()??,
            name: source.and_then(|source| verbatim.images.get(source)?.name.clone()),
            sampler: item("sampler")
                .and_then(|sampler| verbatim.samplers.get(sampler).cloned())
                .unwrap_or_default(),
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
