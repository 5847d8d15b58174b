//! The pose in which the skins are bound, which need not be the pose in which the nodes were saved.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use gltf::json::{Index, Skin};

use super::Document;
use super::json::{damaged, item};
use super::upright::nearest_axes;
use crate::Result;
use crate::rig::Transform;

/// Matrices that differ by less than this share of their size differ only by an exporter's rounding.
const ROUNDING: f32 = 1e-4;
const VOTERS: usize = 64;

/// The joints of a node's skin, or else the node itself: what its mesh moves with.
pub(super) fn carrying(document: &Document, node: usize) -> Result<Vec<(usize, Affine3A)>> {
    let Some(skin) = document.json.nodes[node].skin else { return Ok(vec![(node, Affine3A::IDENTITY)]) };
    joints_of(document, item(&document.json.skins, skin.value(), "skin")?)
}

/// Each joint of a skin: its node, and the matrix from the mesh's space to the joint's.
fn joints_of(document: &Document, skin: &Skin) -> Result<Vec<(usize, Affine3A)>> {
    document.charge(skin.joints.len())?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.matrices(accessor)?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    if skin.joints.is_empty() || matrices.len() < skin.joints.len() {
        let (joints, matrices) = (skin.joints.len(), matrices.len());
        return Err(damaged(format!("a skin has {joints} joints and {matrices} inverse bind matrices")));
    }
    let joints = skin.joints.iter().map(Index::value).zip(matrices);
    joints.map(|(node, matrix)| item(&document.json.nodes, node, "node").map(|_| (node, matrix))).collect()
}

/// Each node's local transform in the bind pose. A node that was saved in it keeps its numbers exactly.
pub(super) fn pose(document: &Document) -> Result<Vec<Transform>> {
    let tree = &document.tree;
    let bound = bound_joints(document)?;
    let mut locals = tree.locals.clone();
    let mut world = vec![Affine3A::IDENTITY; locals.len()];
    for &node in &tree.order {
        let parent = tree.parents[node].map_or(Affine3A::IDENTITY, |parent| world[parent]);
        if let Some(bound) = bound[node]
            && is_invertible(parent)
            && !is_near(parent * locals[node].to_affine(), bound)
        {
            locals[node] = Transform::from_affine(parent.inverse() * bound);
        }
        world[node] = parent * locals[node].to_affine();
    }
    Ok(locals)
}

/// Where each joint stands in the scene when bound. The largest skin that has a joint decides.
fn bound_joints(document: &Document) -> Result<Vec<Option<Affine3A>>> {
    let tree = &document.tree;
    let saved = tree.to_world(&tree.locals);
    let mut skins: Vec<&Skin> =
        document.json.skins.iter().filter(|skin| skin.inverse_bind_matrices.is_some()).collect();
    skins.sort_by_key(|skin| std::cmp::Reverse(skin.joints.len()));
    let mut rank = vec![0; saved.len()];
    for (place, &node) in tree.order.iter().enumerate() {
        rank[node] = place;
    }
    let mut bound: Vec<Option<Affine3A>> = vec![None; saved.len()];
    for skin in skins {
        let mut joints = joints_of(document, skin)?;
        joints.retain(|&(_, matrix)| is_invertible(matrix));
        joints.sort_by_key(|&(node, _)| rank[node]);
        let shared = joints.iter().find_map(|&(node, matrix)| Some(bound[node]? * matrix));
        let Some(mesh_to_scene) = shared.or_else(|| mesh_to_scene(&joints, &saved)) else { continue };
        for (node, matrix) in joints {
            bound[node].get_or_insert(mesh_to_scene * matrix.inverse());
        }
    }
    Ok(bound)
}

/// Inverse bind matrices fix a pose only in the mesh's own space, whose units and axes are the exporter's.
/// The topmost joint relates that space to the scene, less any lean that the saved pose gives it.
fn mesh_to_scene(joints: &[(usize, Affine3A)], saved: &[Affine3A]) -> Option<Affine3A> {
    let &(top, inverse_bind) = joints.first()?;
    let through_top = Some(saved[top] * inverse_bind).filter(|&matrix| is_invertible(matrix))?;
    if joints.iter().all(|&(node, matrix)| is_near(saved[node], through_top * matrix.inverse())) {
        return Some(through_top);
    }
    let Transform { rotation, scale, .. } = Transform::from_affine(through_top);
    let matrix3 = nearest_axes(rotation * Vec3::X, rotation * Vec3::Y) * Mat3A::from_diagonal(scale);
    if matrix3.abs_diff_eq(Mat3A::IDENTITY, ROUNDING) {
        return Some(Affine3A::IDENTITY);
    }
    // The topmost joint may be a control that the saved pose has moved, so the joints vote.
    let shift =
        |&(node, bind): &(usize, Affine3A)| saved[node].translation - matrix3 * bind.inverse().translation;
    let shifts: Vec<Vec3A> = joints.iter().take(VOTERS).map(shift).collect();
    let reach = joints.iter().map(|&(node, _)| saved[node].translation.length()).fold(0.0, f32::max);
    let votes = |shift: &&Vec3A| {
        shifts.iter().filter(|other| other.distance(**shift) < 10.0 * ROUNDING * reach).count()
    };
    let translation = *shifts.iter().rev().max_by_key(votes)?;
    Some(Affine3A { matrix3, translation })
}

pub(super) fn is_invertible(matrix: Affine3A) -> bool {
    matrix.is_finite() && matrix.matrix3.determinant().is_normal()
}

pub(super) fn is_near(a: Affine3A, b: Affine3A) -> bool {
    let (size, reach) = (a.matrix3.x_axis.length(), a.translation.length());
    a.matrix3.abs_diff_eq(b.matrix3, ROUNDING * size)
        && a.translation.abs_diff_eq(b.translation, ROUNDING * reach.max(size.min(1.0)))
}
