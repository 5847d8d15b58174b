//! A host's meshes: as it gives them, and as it gets them back in a body's shape.

use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A};

use super::Handedness;
use crate::body::{Body, Character, ShapedMesh};
use crate::formats::gltf::turn_normal;
use crate::rig::JointId;
use crate::{Error, Result};

/// The vertices of one mesh or surface, in its own space, as the host stores them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HostMesh {
    /// The node that it is on, which carries it if it has no skin. Surfaces on one node are parts of one mesh.
    pub node: usize,
    /// Of each vertex.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex, or none.
    pub normals: Vec<[f32; 3]>,
    /// Counter-clockwise seen from outside; for a left-handed host, clockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The nodes that carry it, each with its inverse bind matrix as columns. Empty for a rigid mesh.
    pub skin: Vec<(usize, [[f32; 4]; 4])>,
    /// Places in `skin`: four for each vertex, or eight. Empty for a rigid mesh.
    pub joints: Vec<u16>,
    /// One for each of `joints`.
    pub weights: Vec<f32>,
    /// Each becomes a slider. One that is named as a body slider, such as `weight`, replaces that.
    pub morphs: Vec<HostMorph>,
}

/// One morph target of a [`HostMesh`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HostMorph {
    /// Targets of one name move together.
    pub name: String,
    /// How far each vertex moves.
    pub shifts: Vec<[f32; 3]>,
    /// The weight at which the host draws it at rest.
    pub weight: f32,
}

/// What replaces the arrays of a [`HostMesh`] on one body. All else of the mesh stays as it is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct HostGeometry {
    /// In the mesh's own space and order.
    pub positions: Vec<[f32; 3]>,
    /// Empty if the mesh came without them.
    pub normals: Vec<[f32; 3]>,
    /// One for each node of its skin, as columns. A body's joints stand elsewhere, so these change with it.
    pub inverse_binds: Vec<[[f32; 4]; 4]>,
}

impl HostMesh {
    /// How many joints each vertex has.
    pub(super) fn width(&self) -> usize {
        self.joints.len() / self.positions.len().max(1)
    }

    /// What the glTF reader would tell in glTF's words, or not see.
    pub(super) fn check(&self, nodes: usize) -> Result<()> {
        let vertices = self.positions.len();
        let fault = |cause: String, remedy: &str| Err(Error::new(cause, remedy));
        let mut named = self.skin.iter().map(|&(node, _)| node).chain([self.node]);
        if let Some(node) = named.find(|&node| node >= nodes) {
            return fault(format!("it names node {node} of {nodes}"), "count the nodes from 0");
        }
        if let Some(vertex) = self.triangles.iter().flatten().find(|&&vertex| vertex as usize >= vertices) {
            let remedy = "count the vertices of each mesh from 0";
            return fault(format!("a triangle uses vertex {vertex} of {vertices}"), remedy);
        }
        let normals = Some(("normals", &self.normals)).filter(|(_, normals)| !normals.is_empty());
        let shifts = self.morphs.iter().map(|morph| ("shifts of a morph target", &morph.shifts));
        for (what, rows) in [("positions", &self.positions)].into_iter().chain(normals).chain(shifts) {
            if rows.len() != vertices {
                let cause = format!("it has {} {what} for {vertices} vertices", rows.len());
                return fault(cause, "give one for each vertex");
            }
            if !rows.as_flattened().iter().all(|number| number.is_finite()) {
                return fault(format!("its {what} hold a NaN or an infinity"), "give finite numbers");
            }
        }
        let (joints, weights) = (self.joints.len(), self.weights.len());
        let counts = if self.skin.is_empty() { [0, 0] } else { [4 * vertices, 8 * vertices] };
        if !counts.contains(&joints) || weights != joints {
            let cause = format!("it has {joints} joints and {weights} weights for {vertices} vertices");
            return fault(cause, "give four or eight of each for a vertex with a skin, and none without");
        }
        let mut used = self.joints.iter().zip(&self.weights).filter(|&(_, &weight)| weight > 0.0);
        if let Some((joint, _)) = used.find(|&(&joint, _)| usize::from(joint) >= self.skin.len()) {
            let cause = format!("a vertex uses joint {joint} of a skin of {}", self.skin.len());
            return fault(cause, "count the skin's joints from 0");
        }
        let binds = self.skin.iter().flat_map(|(_, bind)| bind.as_flattened());
        let morphs = self.morphs.iter().map(|morph| &morph.weight);
        match binds.chain(&self.weights).chain(morphs).all(|number| number.is_finite()) {
            true => Ok(()),
            false => {
                fault("a weight or a bind matrix holds a NaN or an infinity".into(), "give finite numbers")
            }
        }
    }

    pub(super) fn right_handed(mut self, handedness: Handedness) -> Self {
        if handedness == Handedness::Left {
            let shifts = self.morphs.iter_mut().flat_map(|morph| &mut morph.shifts);
            let vectors = self.positions.iter_mut().chain(&mut self.normals).chain(shifts);
            vectors.for_each(|vector| *vector = handedness.vector(*vector));
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            self.skin.iter_mut().for_each(|(_, bind)| *bind = columns(handedness.matrix(affine(bind))));
        }
        self
    }
}

pub(super) fn affine(columns: &[[f32; 4]; 4]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array_2d(columns))
}

fn columns(matrix: Affine3A) -> [[f32; 4]; 4] {
    Mat4::from(matrix).to_cols_array_2d()
}

/// Where one of the host's meshes lies among the character's. It is right-handed.
#[derive(Debug)]
pub(super) struct MeshLink {
    /// The character's mesh, and the number of its first vertex there. `None` for one that is left as it is: another
    /// person's, or no part of the character.
    place: Option<(usize, usize)>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    /// Each joint of its skin, and its inverse bind matrix.
    skin: Vec<(Option<JointId>, Affine3A)>,
    /// From its own space to model space and back: by each joint of its skin, or else by its node.
    spaces: Vec<(Mat3A, Mat3A)>,
    /// For each vertex, the one of those that weighs most. Empty without a skin.
    strongest: Vec<u16>,
}

impl MeshLink {
    pub fn new(mesh: HostMesh, character: &Character, place: Option<(usize, usize)>) -> Self {
        let nodes = &character.data().origin.nodes;
        let binds = || mesh.skin.iter().map(|(node, bind)| (&nodes[*node], affine(bind)));
        let rigid = mesh.skin.is_empty().then(|| nodes[mesh.node].model.matrix3);
        let spaces = binds().map(|(node, bind)| node.model.matrix3 * bind.matrix3).chain(rigid);
        let width = mesh.width().max(1);
        let strongest = |(joints, weights): (&[u16], &[f32])| {
            let used = joints.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
            used.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(&joint, _)| joint)
        };
        Self {
            place,
            skin: binds().map(|(node, bind)| (node.joint, bind)).collect(),
            spaces: spaces.map(|to_model| (to_model, to_model.inverse_or_zero())).collect(),
            strongest: mesh.joints.chunks(width).zip(mesh.weights.chunks(width)).map(strongest).collect(),
            positions: mesh.positions,
            normals: mesh.normals,
        }
    }

    /// Only differences from the neutral body are carried back, so that one has the host's own vertices.
    pub fn shaped(&self, body: &Body, meshes: &[ShapedMesh], handedness: Handedness) -> HostGeometry {
        let neutral = body.character().skeleton();
        let shift = |joint: JointId| Vec3A::from(body.skeleton().position(joint) - neutral.position(joint));
        let rebound = |&(joint, mut bind): &(Option<JointId>, Affine3A)| {
            if let Some(joint) = joint.filter(|_| self.place.is_some()) {
                bind.translation -=
                    neutral.rest_model()[joint.index()].matrix3.inverse_or_zero() * shift(joint);
            }
            columns(handedness.matrix(bind))
        };
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        if let Some((mesh, start)) = self.place {
            let shaped = &meshes[mesh];
            let space = |own: usize| &self.spaces[self.strongest.get(own).map_or(0, |&joint| joint.into())];
            for (own, position) in positions.iter_mut().enumerate() {
                let vertex = start + own;
                let mut moved = Vec3A::from(shaped.positions[vertex] - shaped.mesh.positions[vertex]);
                if self.skin.is_empty() {
                    // It has no bind matrix, and goes along with its joint.
                    moved -= shift(shaped.mesh.influences[vertex].owner());
                }
                *position = (Vec3A::from(*position) + space(own).1 * moved).into();
            }
            for (own, normal) in normals.iter_mut().enumerate() {
                let turned: Vec3 = turn_normal(space(own).1, shaped.normals[start + own]);
                *normal = turned.into();
            }
        }
        positions.iter_mut().chain(&mut normals).for_each(|vector| *vector = handedness.vector(*vector));
        HostGeometry { positions, normals, inverse_binds: self.skin.iter().map(rebound).collect() }
    }
}
