//! The file's own skins on this body, and one more for the meshes that are written in model space.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat4};
use gltf::json::accessor::ComponentType;
use serde_json::{Value, json};

use super::draft::Draft;
use super::nodes::{Nodes, is_near};
use crate::body::origin::Rows;
use crate::body::{Mesh, ShapedMesh};
use crate::formats::gltf::references::{field, index, list, push, take};
use crate::rig::JointId;
use crate::{Error, Result};

/// Shares of a matrix's size that it gathers in rounding, down a chain of joints.
const ROUNDING: f32 = 1e-5;

/// Where a joint has moved, its inverse bind matrix moves against it, so each mesh stays in the space that it is in.
pub(super) fn rebind(draft: &mut Draft, nodes: &Nodes) {
    if draft.contents.is_converted {
        take(&mut draft.json, "skins");
    }
    for number in 0..list(&draft.json["skins"]).len() {
        let mut is_moved = false;
        let rebound = |(node, bind): (usize, Affine3A)| {
            let (was, is) = (draft.origin.nodes[node].model, nodes.models[node]);
            let rebound =
                Some(is.inverse() * was * bind).filter(|new| new.is_finite() && !is_near(was, is, ROUNDING));
            is_moved |= rebound.is_some();
            Mat4::from(rebound.unwrap_or(bind)).to_cols_array()
        };
        let matrices: Vec<[f32; 16]> = binds(draft, number).into_iter().map(rebound).collect();
        if is_moved {
            let matrices = draft.floats(matrices);
            *field(draft.item("skins", number), "inverseBindMatrices") = matrices;
        }
    }
}

/// Each joint of one of the file's skins: its node, and its inverse bind matrix there.
fn binds(draft: &Draft, skin: usize) -> Vec<(usize, Affine3A)> {
    let skin = &draft.contents.json["skins"][skin];
    let stored =
        index(&skin["inverseBindMatrices"]).and_then(|accessor| draft.contents.accessors.get(&accessor));
    let stored = stored.map_or(&[][..], |rows| rows.numbers.as_chunks().0);
    let matrices = stored.iter().map(|row| Affine3A::from_mat4(Mat4::from_cols_array(row)));
    let joints =
        list(&skin["joints"]).iter().filter_map(index).filter(|&node| node < draft.origin.nodes.len());
    joints.zip(matrices.chain(std::iter::repeat(Affine3A::IDENTITY))).collect()
}

/// A skin whose meshes are in model space.
#[derive(Default)]
pub(super) struct ModelSkin {
    pub index: usize,
    /// Each joint's place in it.
    places: Vec<usize>,
}

impl ModelSkin {
    /// One of the file's, if one will do for `meshes`. A new one lists the joints that the file's own skins did, and
    /// any other that carries a vertex. Either is given all that come after the character's `own_joints`.
    pub fn new(draft: &mut Draft, nodes: &Nodes, meshes: &[&ShapedMesh], own_joints: usize) -> Result<Self> {
        let (skeleton, origin) = (nodes.skeleton, draft.origin);
        let mut joints: BTreeSet<JointId> = skeleton.ids().skip(own_joints).collect();
        for mesh in meshes.iter().map(|shaped| &shaped.mesh) {
            joints.extend(
                (0..mesh.influences.len()).flat_map(|vertex| mesh.weights(vertex)).map(|(joint, _)| joint),
            );
        }
        let skin = |index: usize, listed: &[Option<JointId>]| {
            let mut places = vec![0; skeleton.len()];
            for (place, joint) in
                listed.iter().enumerate().filter_map(|(place, &joint)| Some((place, joint?)))
            {
                places[joint.index()] = place;
            }
            Self { index, places }
        };
        for number in 0..list(&draft.json["skins"]).len() {
            let in_model_space = |(node, bind): (usize, Affine3A)| {
                let node = &origin.nodes[node];
                node.joint.filter(|_| is_near(Affine3A::IDENTITY, node.model * bind, 10.0 * ROUNDING))
            };
            let listed: Vec<Option<JointId>> = binds(draft, number).into_iter().map(in_model_space).collect();
            let missing: Vec<JointId> =
                joints.iter().copied().filter(|&it| !listed.contains(&Some(it))).collect();
            if missing.is_empty() {
                return Ok(skin(number, &listed));
            }
            if missing[0].index() >= own_joints && !listed.contains(&None) {
                let all: Vec<JointId> = listed.into_iter().flatten().chain(missing).collect();
                list_joints(draft, nodes, number, &all)?;
                return Ok(skin(number, &all.into_iter().map(Some).collect::<Vec<_>>()));
            }
        }
        let own = list(&draft.contents.json["skins"]).iter().flat_map(|skin| list(&skin["joints"]));
        let own: Vec<JointId> = own.filter_map(|node| origin.nodes.get(index(node)?)?.joint).collect();
        joints.extend(if own.is_empty() { skeleton.ids().collect() } else { own });
        joints.retain(|joint| nodes.of_joints[joint.index()].is_some());
        let (number, joints) = (push(&mut draft.json, "skins", json!({})), Vec::from_iter(joints));
        list_joints(draft, nodes, number, &joints)?;
        Ok(skin(number, &joints.into_iter().map(Some).collect::<Vec<_>>()))
    }

    /// Gives `attributes` every weight of these vertices, in as many sets as that takes.
    pub fn weigh(
        &self,
        draft: &mut Draft,
        mesh: &Mesh,
        vertices: std::ops::Range<usize>,
        attributes: &mut Value,
    ) {
        let most = vertices.clone().map(|vertex| mesh.weights(vertex).count()).max().unwrap_or(0);
        for set in 0..most.div_ceil(4) {
            let four = |vertex| {
                let shares =
                    mesh.weights(vertex).map(|(joint, weight)| (self.places[joint.index()] as f32, weight));
                shares.skip(4 * set).chain(std::iter::repeat((0.0, 0.0))).take(4)
            };
            let (joints, weights) = vertices.clone().flat_map(four).unzip();
            *field(attributes, &format!("JOINTS_{set}")) =
                draft.rows(Rows::new(4, ComponentType::U16, joints));
            *field(attributes, &format!("WEIGHTS_{set}")) =
                draft.rows(Rows::new(4, ComponentType::F32, weights));
        }
    }
}

/// Makes these the joints of a skin, bound in model space.
fn list_joints(draft: &mut Draft, nodes: &Nodes, skin: usize, joints: &[JointId]) -> Result<()> {
    let skeleton = nodes.skeleton;
    let inverse_bind = |&joint: &JointId| {
        let rest = skeleton.rest_model()[joint.index()];
        if !rest.matrix3.determinant().recip().is_finite() {
            let error =
                Error::new("the joint rests at a scale of 0", "give it a scale and export the rig again");
            return Err(error.at(format!("joint `{}`", skeleton.joint(joint).name)));
        }
        Ok(Mat4::from(rest.inverse()).to_cols_array())
    };
    let matrices = draft.floats(joints.iter().map(inverse_bind).collect::<Result<Vec<_>>>()?);
    let listed: Vec<Option<usize>> = joints.iter().map(|joint| nodes.of_joints[joint.index()]).collect();
    *field(draft.item("skins", skin), "joints") = json!(listed);
    *field(draft.item("skins", skin), "inverseBindMatrices") = matrices;
    Ok(())
}
