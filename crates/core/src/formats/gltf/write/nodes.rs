//! The tree of nodes: the file's own, with the joints where the body has them, and then any that it lacks.

use std::collections::BTreeSet;

use glam::Affine3A;
use serde_json::{Value, json};

use super::Container;
use super::draft::Draft;
use super::parents::FileParents;
use crate::formats::gltf::references::{self as refs, field, index, list, numbers, push, take};
use crate::motion::Clip;
use crate::rig::{JointId, Role, Skeleton, Transform, parents_first};

/// The joint that a reader puts above a character that is not in model space.
const UPRIGHT: &str = "Upright";

pub(super) struct Nodes<'a> {
    pub skeleton: &'a Skeleton,
    /// By joint: its node, and its transform at rest, as they are written.
    pub of_joints: Vec<Option<usize>>,
    pub rests: Vec<Transform>,
    /// Where each of the file's nodes stands in model space, on this body.
    pub models: Vec<Affine3A>,
    /// By node. The JSON is told by [`link`](Self::link).
    parents: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    /// Makes the curves of `clips` relative to the parents that the joints are written with.
    pub fn new(
        draft: &mut Draft,
        skeleton: &'a Skeleton,
        container: Container,
        clips: &mut [(Clip, Value)],
    ) -> Self {
        let origin = draft.origin;
        // An FBX file is saved in whichever frame was on screen.
        if origin.is_posed && !draft.contents.is_converted {
            draft.warn(origin, "the joints rest in the bind pose, on the floor, and not as they were saved");
        }
        let file = FileParents::new(skeleton, origin);
        clips.iter_mut().for_each(|(clip, _)| file.restore(clip));
        let mut nodes = Self {
            skeleton,
            of_joints: vec![None; skeleton.len()],
            rests: file.joints.iter().map(|joint| joint.rest).collect(),
            models: Vec::new(),
            parents: origin.nodes.iter().map(|node| node.parent).collect(),
        };
        for (number, joint) in origin.nodes.iter().enumerate().filter_map(|(n, node)| Some((n, node.joint?)))
        {
            nodes.of_joints[joint.index()] = Some(number);
        }
        let has_new_top = nodes.of_joints[0].is_none();
        let is_old_vrm = container == Container::Vrm && draft.json["extensions"].get("VRM").is_some();
        let top_is_idle = is_old_vrm && file.joints[0].name == UPRIGHT && nodes.turn_back(clips);
        for (number, joint) in file.joints.iter().enumerate().skip(usize::from(top_is_idle)) {
            if nodes.of_joints[number].is_none() {
                nodes.of_joints[number] = Some(nodes.add(draft, &joint.name));
            }
        }
        for (id, joint) in skeleton.ids().zip(&file.joints) {
            let Some(node) = nodes.of_joints[id.index()] else { continue };
            nodes.parents[node] = joint.parent.and_then(|parent| nodes.of_joints[parent.index()]);
            nodes.write_joint(draft, id, node);
        }
        // All else that the scene shows is turned with the joints. A skinned mesh follows them wherever it hangs.
        let shown = BTreeSet::from_iter(shown_roots(draft));
        let is_carried = |node: usize| {
            let json = &draft.contents.json["nodes"][node];
            has_new_top
                && shown.contains(&node)
                && (json.get("skin").is_none() || json.get("children").is_some())
        };
        nodes.models = vec![Affine3A::IDENTITY; origin.nodes.len()];
        let order = parents_first(&origin.nodes.iter().map(|node| node.parent).collect::<Vec<_>>());
        for number in order.unwrap_or_default() {
            let node = &origin.nodes[number];
            nodes.models[number] = match (node.joint, node.parent) {
                (Some(joint), _) => skeleton.rest_model()[joint.index()],
                (None, Some(parent)) => nodes.models[parent] * node.local.to_affine(),
                (None, None) if is_carried(number) => {
                    nodes.parents[number] = nodes.of_joints[0];
                    skeleton.rest_model()[0] * node.local.to_affine()
                }
                (None, None) => node.model,
            };
        }
        nodes
    }

    /// A new root of the scene.
    pub fn add(&mut self, draft: &mut Draft, name: &str) -> usize {
        self.parents.push(None);
        push(&mut draft.json, "nodes", json!({ "name": name }))
    }

    pub fn give_skin(&self, draft: &mut Draft, node: usize, skin: usize) {
        let is_leaf = !self.of_joints.contains(&Some(node)) && !self.parents.contains(&Some(node));
        let json = draft.item("nodes", node);
        *field(json, "skin") = json!(skin);
        // glTF says that a skinned mesh's own transform is ignored, but not every importer agrees.
        refs::visit(json, "*", &mut |key, _| {
            !(is_leaf && ["translation", "rotation", "scale", "matrix"].contains(&key))
        });
    }

    /// Writes each node's children, and each scene's roots.
    pub fn link(&mut self, draft: &mut Draft) {
        let mut roots = shown_roots(draft);
        // glTF asks that a skin's joints hang from one node.
        let tops = |skin: &Value| {
            list(&skin["joints"]).iter().filter_map(|joint| self.root(index(joint)?)).collect()
        };
        let tops: Vec<BTreeSet<usize>> = list(&draft.json["skins"]).iter().map(tops).collect();
        let loose: BTreeSet<usize> = tops.into_iter().filter(|tops| tops.len() > 1).flatten().collect();
        if !loose.is_empty() {
            let top = self.add(draft, "Armature");
            loose.into_iter().for_each(|root| self.parents[root] = Some(top));
        }
        for (node, &parent) in self.parents.iter().enumerate() {
            let was = draft.origin.nodes.get(node).and_then(|node| node.parent);
            if let Some(was) = was.filter(|&was| Some(was) != parent) {
                refs::visit(draft.item("nodes", was), "children/*", &mut |_, child| {
                    index(child) != Some(node)
                });
            }
            if let Some(parent) = parent.filter(|&parent| Some(parent) != was) {
                push(draft.item("nodes", parent), "children", json!(node));
            }
        }
        refs::visit(&mut draft.json, "nodes/*/children", &mut |_, children| !list(children).is_empty());

        if list(&draft.json["scenes"]).get(index(&draft.json["scene"]).unwrap_or(0)).is_none() {
            draft.json["scene"] = json!(push(&mut draft.json, "scenes", json!({})));
        }
        roots.extend(draft.origin.nodes.len()..self.parents.len());
        *field(draft.scene(), "nodes") = json!(roots);
        refs::visit(&mut draft.json, "scenes/*", &mut |_, scene| {
            let mut listed = BTreeSet::new();
            for node in list(&take(scene, "nodes")).iter().filter_map(|node| self.root(index(node)?)) {
                if listed.insert(node) {
                    push(scene, "nodes", json!(node));
                }
            }
            true
        });
    }

    fn root(&self, node: usize) -> Option<usize> {
        self.parents.get(node)?;
        std::iter::successors(Some(node), |&node| self.parents[node]).last()
    }

    /// VRM 0.x faces -Z, so the top joint loses its turn. Tells whether that leaves it nothing to do.
    fn turn_back(&mut self, clips: &mut [(Clip, Value)]) -> bool {
        let (rest, mut is_keyed) = (&mut self.rests[0], false);
        let back = rest.rotation.inverse();
        (rest.translation, rest.rotation) = (back * rest.translation, glam::Quat::IDENTITY);
        for curves in clips.iter_mut().filter_map(|(clip, _)| clip.joints.first_mut()) {
            curves.translation = curves.translation.take().map(|curve| curve.map(|place| back * place));
            curves.rotation = curves.rotation.take().map(|curve| curve.map(|turn| back * turn));
            is_keyed |= curves.translation.is_some() || curves.rotation.is_some() || curves.scale.is_some();
        }
        !is_keyed && is_near(rest.to_affine(), Affine3A::IDENTITY, ROUNDING)
    }

    /// A joint that rests as it was saved keeps its numbers.
    fn write_joint(&self, draft: &mut Draft, joint: JointId, node: usize) {
        let (origin, rest) = (draft.origin, self.rests[joint.index()]);
        let saved = origin.nodes.get(node).map(|node| node.local);
        let is_as_saved = saved.is_some_and(|saved| is_near(saved.to_affine(), rest.to_affine(), ROUNDING));
        let json = draft.item("nodes", node);
        // glTF lets no animation move a node that has a matrix.
        if !take(json, "matrix").is_null() || !is_as_saved {
            *field(json, "translation") = numbers(&rest.translation.to_array());
            *field(json, "rotation") = numbers(&rest.rotation.normalize().to_array());
            *field(json, "scale") = numbers(&rest.scale.to_array());
        }
        let was_role = json["extras"]["role"].as_str().and_then(Role::from_name).is_some();
        match self.skeleton.roles().of(joint) {
            Some(role) => {
                let extras = field(json, "extras");
                let is_taken =
                    !(extras.is_null() || extras.is_object() && (was_role || extras["role"].is_null()));
                *field(extras, "role") = json!(role.name());
                if is_taken {
                    draft.warn(origin, "a joint's role replaces what its `extras` held in that place");
                }
            }
            None if was_role => drop(take(field(json, "extras"), "role")),
            None => {}
        }
    }
}

/// Shares of a transform's size by which it may differ from another through rounding alone.
const ROUNDING: f32 = 2e-6;

pub(super) fn is_near(a: Affine3A, b: Affine3A, share: f32) -> bool {
    let size = a.matrix3.x_axis.length();
    a.matrix3.abs_diff_eq(b.matrix3, share * size)
        && a.translation.abs_diff_eq(b.translation, share * a.translation.length().max(size.min(1.0)))
}

/// Those of the scene that the character's file opens on, or with no scene all.
fn shown_roots(draft: &Draft) -> Vec<usize> {
    let (json, nodes) = (&draft.contents.json, &draft.origin.nodes);
    match list(&json["scenes"]).get(index(&json["scene"]).unwrap_or(0)) {
        Some(scene) => list(&scene["nodes"]).iter().filter_map(index).collect(),
        None => (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect(),
    }
}
