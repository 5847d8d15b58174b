//! One primitive's vertices, taken to model space in the skeleton's rest pose.

use glam::{Affine3A, Vec2, Vec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::Document;
use super::bind::{self, is_near};
use super::json::{damaged, item};
use super::material::UvMapping;
use super::skeleton::Placement;
use crate::Result;
use crate::body::{Influence, Mesh};
use crate::formats::gltf::turn_normal;
use crate::rig::JointId;

/// The joints that carry one vertex, with their weights.
type Shares = [(JointId, f32)];

/// A joint that carries a mesh: one of its skin's, or the one that a rigid mesh hangs from.
pub(super) struct SkinJoint {
    joint: JointId,
    /// Where the joint rests.
    position: Vec3,
    mesh_to_model: Affine3A,
}

impl SkinJoint {
    /// Those of a node that has a mesh. There is at least one.
    pub fn all(document: &Document, node: usize, placements: &[Placement]) -> Result<Vec<Self>> {
        let new = |(node, inverse_bind): (usize, Affine3A)| {
            let Placement { joint, model } = placements[node];
            // Most meshes are in model space already, and keep their numbers exactly.
            let matrix = model * inverse_bind;
            let mesh_to_model = if is_near(matrix, Affine3A::IDENTITY) { Affine3A::IDENTITY } else { matrix };
            Self { joint, position: model.translation.into(), mesh_to_model }
        };
        Ok(bind::carrying(document, node)?.into_iter().map(new).collect())
    }
}

/// Adds them to `mesh`, and tells for each whether the way to model space mirrors it, which turns its triangles inside
/// out. `positions` is the primitive's accessor of them.
pub(super) fn append(
    mesh: &mut Mesh,
    document: &Document,
    primitive: &Primitive,
    positions: Index<Accessor>,
    mapping: UvMapping,
    skin_joints: &[SkinJoint],
) -> Result<Vec<bool>> {
    let stored = document.vectors(positions)?;
    let (start, count) = (mesh.positions.len(), stored.len());
    let mut carry = |shares: &Shares| mesh.push_influence(shares.iter().copied());
    let to_model = skinning(document, primitive, &stored, skin_joints, &mut carry)?;
    mesh.positions.extend(stored.iter().zip(&to_model).map(|(&at, to)| to.transform_point3(at)));
    if !mesh.positions[start..].iter().all(|position| position.is_finite()) {
        return Err(damaged("its transforms take a vertex to infinity"));
    }
    let normals = attribute(primitive, Semantic::Normals, count, |index| document.vectors(index))?;
    mesh.normals.extend(normals.iter().zip(&to_model).map(|(&normal, to)| turn_normal(to.matrix3, normal)));
    let uvs = attribute(primitive, Semantic::TexCoords(mapping.set), count, |index| document.rows(index))?;
    let uvs = uvs.into_iter().map(|uv| mapping.transform.transform_point2(uv.into()));
    extend(&mut mesh.uvs, uvs.collect(), start..start + count, Vec2::ZERO);
    let colors = attribute(primitive, Semantic::Colors(0), count, |index| document.colors(index))?;
    extend(&mut mesh.colors, colors, start..start + count, [1.0; 4]);
    for (morph, target) in mesh.morphs.iter_mut().zip(primitive.targets.iter().flatten()) {
        let shifts = target.positions.map(|index| document.vectors(index));
        let shifts = for_each_vertex(shifts, "POSITION", count)?.into_iter().zip(&to_model);
        let moved = (start as u32..).zip(shifts).filter(|(_, (shift, _))| *shift != Vec3::ZERO);
        morph.shifts.extend(moved.map(|(vertex, (shift, to))| (vertex, to.transform_vector3(shift))));
    }
    Ok(to_model.iter().map(|to| to.matrix3.determinant() < 0.0).collect())
}

/// Gives one of a primitive's sets of texture coordinates to its vertices, which are in the mesh at `span`.
pub(super) fn add_second_uvs(
    mesh: &mut Mesh,
    document: &Document,
    primitive: &Primitive,
    set: u32,
    span: std::ops::Range<usize>,
) -> Result<()> {
    let uvs = attribute(primitive, Semantic::TexCoords(set), span.len(), |index| document.rows::<2>(index))?;
    mesh.second_uvs.resize(mesh.positions.len(), Vec2::ZERO);
    mesh.second_uvs[span].iter_mut().zip(uvs).for_each(|(own, uv)| *own = uv.into());
    Ok(())
}

/// Each vertex's matrix to model space.
pub(super) fn to_model(
    document: &Document,
    primitive: &Primitive,
    positions: Index<Accessor>,
    skin_joints: &[SkinJoint],
) -> Result<Vec<Affine3A>> {
    skinning(document, primitive, &document.vectors(positions)?, skin_joints, &mut |_| {})
}

/// If one primitive has an attribute, the others get `filler`.
fn extend<T: Copy>(list: &mut Vec<T>, more: Vec<T>, span: std::ops::Range<usize>, filler: T) {
    if !list.is_empty() || !more.is_empty() {
        list.resize(span.start, filler);
        list.extend(more);
        list.resize(span.end, filler);
    }
}

/// `count` items, or none if there is no such attribute.
fn attribute<T>(
    primitive: &Primitive,
    semantic: Semantic,
    count: usize,
    read: impl FnOnce(Index<Accessor>) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let semantic = Valid(semantic);
    for_each_vertex(primitive.attributes.get(&semantic).copied().map(read), &semantic.to_string(), count)
}

fn for_each_vertex<T>(items: Option<Result<Vec<T>>>, name: &str, count: usize) -> Result<Vec<T>> {
    let Some(items) = items.transpose()? else { return Ok(Vec::new()) };
    if items.len() != count {
        return Err(damaged(format!("{name} has {} items for {count} vertices", items.len())));
    }
    Ok(items)
}

/// Each vertex's matrix to model space. `carry` is told the joints of one vertex after another, and their weights.
fn skinning(
    document: &Document,
    primitive: &Primitive,
    positions: &[Vec3],
    skin_joints: &[SkinJoint],
    carry: &mut dyn FnMut(&Shares),
) -> Result<Vec<Affine3A>> {
    let count = positions.len();
    if let [only] = skin_joints {
        positions.iter().for_each(|_| carry(&[(only.joint, 1.0)]));
        return Ok(vec![only.mesh_to_model; count]);
    }
    let mut sets = Vec::new();
    for set in (0..).take_while(|&set| primitive.attributes.contains_key(&Valid(Semantic::Joints(set)))) {
        let joints =
            attribute(primitive, Semantic::Joints(set), count, |index| document.integers::<4>(index))?;
        let weights = attribute(primitive, Semantic::Weights(set), count, |index| document.rows::<4>(index))?;
        sets.push((joints, weights));
    }
    let (mut shares, mut joints) = (Vec::new(), Vec::new());
    let skin = |(vertex, &position): (usize, &Vec3)| {
        let rows = sets.iter().filter_map(|(joints, weights)| joints.get(vertex).zip(weights.get(vertex)));
        shares.clear();
        for (&joint, &weight) in rows.flat_map(|(joints, weights)| joints.iter().zip(weights)) {
            if weight > 0.0 {
                shares.push((item(skin_joints, joint as usize, "skin joint")?, weight));
            }
        }
        if shares.iter().all(|&(_, weight)| weight <= Influence::LEAST) {
            document.charge(skin_joints.len())?;
            shares = vec![(nearest(skin_joints, position), 1.0)];
        }
        joints.clear();
        joints.extend(shares.iter().map(|&(bone, weight)| (bone.joint, weight)));
        carry(&joints);
        Ok(blend(&shares))
    };
    positions.iter().enumerate().map(skin).collect()
}

/// There is at least one share.
fn blend(shares: &[(&SkinJoint, f32)]) -> Affine3A {
    let total: f32 = shares.iter().map(|&(_, weight)| weight).sum();
    // Summed as differences, so that equal matrices blend to exactly themselves and seams stay closed.
    let first = shares[0].0.mesh_to_model;
    let mut sum = first;
    for &(bone, weight) in shares {
        sum.matrix3 += (bone.mesh_to_model.matrix3 - first.matrix3) * (weight / total);
        sum.translation += (bone.mesh_to_model.translation - first.translation) * (weight / total);
    }
    sum
}

/// For a vertex with no weights, which would otherwise fall to the origin.
fn nearest(skin_joints: &[SkinJoint], stored: Vec3) -> &SkinJoint {
    let gap = |bone: &SkinJoint| bone.mesh_to_model.transform_point3(stored).distance_squared(bone.position);
    skin_joints.iter().fold(&skin_joints[0], |best, other| if gap(other) < gap(best) { other } else { best })
}
