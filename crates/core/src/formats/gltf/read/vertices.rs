//! One primitive's vertices, taken to model space in the skeleton's rest pose.

use glam::{Affine3A, Mat3A, Vec2, Vec3};

use super::accessor::Accessors;
use super::bind::is_near;
use super::material::Mapping;
use super::schema::{Attributes, Primitive, damaged, item};
use super::skeleton::Placement;
use crate::Result;
use crate::body::Influence;
use crate::rig::JointId;

/// A joint that carries a mesh: one of its skin's, or the one that a rigid mesh hangs from.
pub(super) struct Carrier {
    joint: JointId,
    /// Where the joint rests.
    position: Vec3,
    mesh_to_model: Affine3A,
}

impl Carrier {
    pub fn new(placement: Placement, inverse_bind: Affine3A) -> Self {
        // Most meshes are in model space already, and keep their numbers exactly.
        let matrix = placement.model * inverse_bind;
        let mesh_to_model = if is_near(matrix, Affine3A::IDENTITY) { Affine3A::IDENTITY } else { matrix };
        Self { joint: placement.joint, position: placement.model.translation.into(), mesh_to_model }
    }
}

/// Each list has one item for each vertex, or is empty if the file leaves that attribute out.
pub(super) struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<[f32; 4]>,
    pub influences: Vec<Influence>,
    /// Whether the way to model space mirrors the vertex, which turns its triangles inside out.
    pub mirrored: Vec<bool>,
    /// For each morph target, the vertices that it moves and how far.
    pub shifts: Vec<Vec<(u32, Vec3)>>,
}

impl Vertices {
    /// `positions` is the primitive's accessor of them. There is at least one carrier.
    pub fn read(
        accessors: &Accessors,
        primitive: &Primitive,
        positions: usize,
        mapping: Mapping,
        carriers: &[Carrier],
    ) -> Result<Self> {
        let stored = accessors.vectors(positions)?;
        let (attributes, count) = (&primitive.attributes, stored.len());
        let (influences, to_model): (Vec<_>, Vec<_>) =
            skinning(accessors, attributes, &stored, carriers)?.into_iter().unzip();
        let positions: Vec<Vec3> =
            stored.iter().zip(&to_model).map(|(&at, to)| to.transform_point3(at)).collect();
        if !positions.iter().all(|position| position.is_finite()) {
            return Err(damaged("its transforms take a vertex to infinity"));
        }
        let normals = attribute(attributes, "NORMAL", count, |index| accessors.vectors(index))?;
        let uvs = attribute(attributes, &format!("TEXCOORD_{}", mapping.set), count, |index| {
            accessors.rows(index)
        })?;
        let shifts = primitive.targets.iter().map(|target| {
            let shifts = attribute(target, "POSITION", count, |index| accessors.vectors(index))?;
            let moved =
                (0..).zip(shifts.into_iter().zip(&to_model)).filter(|(_, (shift, _))| *shift != Vec3::ZERO);
            Ok(moved.map(|(vertex, (shift, to))| (vertex, to.transform_vector3(shift))).collect())
        });
        Ok(Self {
            positions,
            normals: normals
                .iter()
                .zip(&to_model)
                .map(|(&normal, to)| turn_normal(to.matrix3, normal))
                .collect(),
            uvs: uvs.into_iter().map(|uv| mapping.transform.transform_point2(uv.into())).collect(),
            colors: attribute(attributes, "COLOR_0", count, |index| accessors.colors(index))?,
            influences,
            mirrored: to_model.iter().map(|to| to.matrix3.determinant() < 0.0).collect(),
            shifts: shifts.collect::<Result<_>>()?,
        })
    }
}

/// `count` items, or none if there is no such attribute.
fn attribute<T>(
    attributes: &Attributes,
    name: &str,
    count: usize,
    read: impl FnOnce(usize) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
    let items = read(accessor)?;
    if items.len() != count {
        return Err(damaged(format!("{name} has {} items for {count} vertices", items.len())));
    }
    Ok(items)
}

/// Each vertex's influence, and its matrix to model space.
fn skinning(
    accessors: &Accessors,
    attributes: &Attributes,
    positions: &[Vec3],
    carriers: &[Carrier],
) -> Result<Vec<(Influence, Affine3A)>> {
    let rigid = |carrier: &Carrier| (Influence::rigid(carrier.joint), carrier.mesh_to_model);
    let count = positions.len();
    if let [only] = carriers {
        return Ok(vec![rigid(only); count]);
    }
    let mut sets = Vec::new();
    for set in (0..).take_while(|set| attributes.contains_key(&format!("JOINTS_{set}"))) {
        let joints =
            attribute(attributes, &format!("JOINTS_{set}"), count, |index| accessors.integers::<4>(index))?;
        let weights =
            attribute(attributes, &format!("WEIGHTS_{set}"), count, |index| accessors.rows::<4>(index))?;
        sets.push((joints, weights));
    }
    let skin = |(vertex, &position): (usize, &Vec3)| {
        let rows = sets.iter().filter_map(|(joints, weights)| joints.get(vertex).zip(weights.get(vertex)));
        let shares = rows
            .flat_map(|(joints, weights)| joints.iter().zip(weights))
            .filter(|&(_, &weight)| weight > 0.0);
        let shares =
            shares.map(|(&joint, &weight)| Ok((item(carriers, joint as usize, "skin joint")?, weight)));
        match blend(&shares.collect::<Result<Vec<_>>>()?) {
            Some(blended) => Ok(blended),
            None => accessors.spend(carriers.len()).map(|()| rigid(nearest(carriers, position))),
        }
    };
    positions.iter().enumerate().map(skin).collect()
}

/// `None` if nothing weighs anything.
fn blend(shares: &[(&Carrier, f32)]) -> Option<(Influence, Affine3A)> {
    let influence = Influence::strongest(shares.iter().map(|&(carrier, weight)| (carrier.joint, weight)))?;
    let total: f32 = shares.iter().map(|&(_, weight)| weight).sum();
    // Summed as differences, so that equal matrices blend to exactly themselves and seams stay closed.
    let first = shares.first()?.0.mesh_to_model;
    let mut sum = first;
    for &(carrier, weight) in shares {
        sum.matrix3 += (carrier.mesh_to_model.matrix3 - first.matrix3) * (weight / total);
        sum.translation += (carrier.mesh_to_model.translation - first.translation) * (weight / total);
    }
    Some((influence, sum))
}

/// For a vertex with no weights, which would otherwise fall to the origin.
fn nearest(carriers: &[Carrier], stored: Vec3) -> &Carrier {
    let gap =
        |carrier: &Carrier| carrier.mesh_to_model.transform_point3(stored).distance_squared(carrier.position);
    carriers.iter().fold(&carriers[0], |best, other| if gap(other) < gap(best) { other } else { best })
}

/// By the inverse transpose, which keeps a normal square to a stretched surface.
fn turn_normal(matrix: Mat3A, normal: Vec3) -> Vec3 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * matrix.determinant().signum()).normalize_or(Vec3::Y)
}
