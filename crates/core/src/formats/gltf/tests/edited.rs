//! Shared characters with their JSON changed, and where their skin goes when they play.

use akimbo_testing::shared;
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use super::super::{Bake, container};
use crate::audit::{Audit, Reference, Settings, Surface};
use crate::contact::{Correction, Performance};
use crate::formats::file;
use crate::{Animation, Body, Character, Clip, Markup, Result};

/// Mesh2Motion's man, without takes and with them.
pub const MAN: &str = "cases/split-skin/whole.glb";
pub const ACTOR: &str = "data/characters/mesh2motion/human-addon-animations.glb";

#[derive(Clone)]
pub struct Edited {
    pub json: Value,
    binary: Vec<u8>,
}

impl Edited {
    pub fn open(name: &str) -> Option<Self> {
        Some(Self::of(&file::read(&shared(name)?).unwrap()))
    }

    pub fn of(glb: &[u8]) -> Self {
        let (text, binary) = container::split(glb).unwrap();
        Self { json: serde_json::from_slice(&text).unwrap(), binary: binary.unwrap().into_owned() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        container::join(self.json.to_string().as_bytes(), self.binary.clone()).unwrap()
    }

    pub fn character(&self) -> Character {
        Character::from_bytes("edited.glb", &self.bytes()).unwrap()
    }

    pub fn take(&self, name: Option<&str>) -> Clip {
        Clip::from_bytes("edited.glb", &self.bytes(), name).unwrap()
    }

    /// Reads it from the disk, with a character file of this text beside it.
    pub fn with_notes<T>(&self, text: &str, read: impl FnOnce(&std::path::Path) -> Result<T>) -> Result<T> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.character.toml"), format!("format = 1\n{text}")).unwrap();
        std::fs::write(folder.path().join("a.glb"), self.bytes()).unwrap();
        read(&folder.path().join("a.glb"))
    }

    pub fn list(&mut self, name: &str) -> &mut Vec<Value> {
        self.json[name].as_array_mut().unwrap()
    }

    /// The first of this name.
    pub fn find(&self, name: &str) -> usize {
        self.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
    }

    pub fn node(&mut self, name: &str) -> &mut Value {
        let index = self.find(name);
        &mut self.json["nodes"][index]
    }

    pub fn roots(&mut self) -> &mut Vec<Value> {
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap()
    }

    /// Moves a node under another, or to the top of the scene.
    pub fn hang(&mut self, node: usize, parent: Option<usize>) {
        self.roots().retain(|root| *root != node);
        for children in
            self.list("nodes").iter_mut().filter_map(|one| one.get_mut("children")?.as_array_mut())
        {
            children.retain(|child| *child != node);
        }
        match parent.map(|parent| &mut self.json["nodes"][parent]["children"]) {
            Some(Value::Array(children)) => children.push(json!(node)),
            Some(none) => *none = json!([node]),
            None => self.roots().push(json!(node)),
        }
    }

    pub fn add(&mut self, node: Value, parent: Option<usize>) -> usize {
        let index = self.list("nodes").len();
        self.list("nodes").push(node);
        self.hang(index, parent);
        index
    }

    /// Adds a copy of the first `count` nodes and of the first skin. Returns what is added to a node's number.
    pub fn duplicate(&mut self, count: usize, rename: impl Fn(&str, usize) -> String) -> usize {
        let (offset, skins) = (self.list("nodes").len(), self.list("skins").len());
        let moved = |list: &Value| -> Value {
            list.as_array().unwrap().iter().map(|node| node.as_u64().unwrap() as usize + offset).collect()
        };
        for index in 0..count {
            let mut node = self.json["nodes"][index].clone();
            node["name"] = json!(rename(node["name"].as_str().unwrap(), index));
            node.get_mut("children").into_iter().for_each(|children| *children = moved(children));
            node.get_mut("skin").into_iter().for_each(|skin| *skin = json!(skins));
            self.list("nodes").push(node);
        }
        let mut skin = self.json["skins"][0].clone();
        skin["joints"] = moved(&skin["joints"]);
        self.list("skins").push(skin);
        let top = self.find("Armature") + offset;
        self.roots().push(json!(top));
        offset
    }

    pub fn floats(&mut self, shape: &str, count: usize, numbers: &[f32]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(numbers) });
        self.binary.extend(bytemuck::cast_slice::<_, u8>(numbers));
        self.json["buffers"][0]["byteLength"] = json!(self.binary.len());
        let number = self.list("bufferViews").len();
        self.list("bufferViews").push(view);
        self.list("accessors")
            .push(json!({ "bufferView": number, "componentType": 5126, "type": shape, "count": count }));
        self.list("accessors").len() - 1
    }

    /// Adds a take of one second, in which each of these nodes turns from its saved pose by its own rotation.
    pub fn add_take(&mut self, turns: &[(usize, Quat)]) {
        let input = self.floats("SCALAR", 2, &[0.0, 1.0]);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for &(node, turn) in turns {
            let saved = serde_json::from_value(self.json["nodes"][node]["rotation"].clone());
            let saved = saved.map_or(Quat::IDENTITY, Quat::from_array);
            let output = self.floats("VEC4", 2, [saved.to_array(), (saved * turn).to_array()].as_flattened());
            channels
                .push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": "rotation" } }));
            samplers.push(json!({ "input": input, "output": output }));
        }
        self.json["animations"] = json!([{ "name": "turn", "samplers": samplers, "channels": channels }]);
    }

    /// Takes every meaning from the names.
    pub fn scramble(&mut self) {
        for (index, node) in self.list("nodes").iter_mut().enumerate() {
            node["name"] = json!(format!("j{index}x"));
        }
    }
}

pub fn performance(
    character: &Character,
    body: &str,
    clip: &Clip,
    correction: Correction,
) -> (Body, Performance) {
    let body = Body::new(character, &character.preset(body).unwrap()).unwrap();
    let performance = Performance::new(&body, &Animation::new(character, clip, None).unwrap(), correction);
    (body, performance)
}

/// Each mesh's vertices at a time.
pub fn skinned((body, performance): &(Body, Performance), time: f32) -> Vec<Vec<Vec3>> {
    let palette: Vec<_> = performance.player().at(time).palette(body).collect();
    let skin = |shaped: crate::body::ShapedMesh| {
        let vertices = shaped.positions.iter().zip(&shaped.mesh.influences);
        vertices.map(|(&at, influence)| influence.blend(&palette).transform_point3(at)).collect()
    };
    body.meshes().into_iter().map(skin).collect()
}

/// The same on the neutral body, uncorrected.
pub fn played(character: &Character, clip: &Clip, time: f32) -> Vec<Vec<Vec3>> {
    skinned(&performance(character, "neutral", clip, Correction::Off), time)
}

pub fn baked((body, performance): &(Body, Performance)) -> Edited {
    Edited::of(&Bake::default().glb(body, &[("take", performance)]).unwrap())
}

/// Where the nodes of this name stand at the end of a file's first take, by glTF's own rules alone.
pub fn last_pose(file: &Edited, name: &str) -> Vec<Affine3A> {
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let (mut nodes, take) = (file.json["nodes"].as_array().unwrap().clone(), &file.json["animations"][0]);
    for channel in take["channels"].as_array().unwrap() {
        let output =
            &file.json["accessors"][number(&take["samplers"][number(&channel["sampler"])]["output"])];
        let width = if output["type"] == "VEC4" { 16 } else { 12 };
        let view = &file.json["bufferViews"][number(&output["bufferView"])];
        let start = number(&view["byteOffset"])
            + number(&output["byteOffset"])
            + width * (number(&output["count"]) - 1);
        let row =
            file.binary[start..start + width].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        nodes[number(&channel["target"]["node"])][channel["target"]["path"].as_str().unwrap()] =
            row.collect();
    }
    let parent = |&node: &usize| {
        nodes
            .iter()
            .position(|other| other["children"].as_array().is_some_and(|all| all.contains(&json!(node))))
    };
    let local = |node: usize| {
        let vector = |key: &str| serde_json::from_value(nodes[node][key].clone()).map(Vec3::from_array);
        let rotation =
            serde_json::from_value(nodes[node]["rotation"].clone()).map_or(Quat::IDENTITY, Quat::from_array);
        let (scale, translation) =
            (vector("scale").unwrap_or(Vec3::ONE), vector("translation").unwrap_or_default());
        Affine3A::from_scale_rotation_translation(scale, rotation, translation)
    };
    let world = |node| {
        std::iter::successors(Some(node), parent).fold(Affine3A::IDENTITY, |below, node| local(node) * below)
    };
    (0..nodes.len()).filter(|&node| nodes[node]["name"] == name).map(world).collect()
}

/// What `check` says of a built-in clip on a preset.
pub fn checked(character: &Character, body: &str, clip: &str) -> Audit {
    let surface =
        |name| Surface::new(&Body::new(character, &character.preset(name).unwrap()).unwrap()).unwrap();
    let (clip, markup) = (Clip::built_in(clip).unwrap(), Markup::built_in(clip).unwrap());
    let animation = Animation::new(character, &clip, Some(&markup)).unwrap();
    let reference = Reference::new(&surface("neutral"), animation, Settings::default()).unwrap();
    reference.audit(&surface(body), Correction::Full).unwrap()
}

/// That two characters of one shape get the same findings from a clip with touches.
pub fn assert_checked_alike(a: &Character, b: &Character) {
    let [a, b] = [a, b].map(|character| checked(character, "sumo", "hands-on-hips"));
    let kinds = |audit: &Audit| audit.findings.iter().map(|one| (one.kind, one.side)).collect::<Vec<_>>();
    assert_eq!(kinds(&a), kinds(&b), "{a:#?} {b:#?}");
    assert!(a.totals.touches_held > 20 && a.totals.touches_held == b.totals.touches_held, "{a:?} {b:?}");
    assert!((a.severity - b.severity).abs() < 2.0, "{a:?} {b:?}");
}

/// The most metres between a vertex and its twin.
pub fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}
