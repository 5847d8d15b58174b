//! Characters and clips from the caller's own arrays, held to the same limits as those from files.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{bytes, limits};
use crate::body::{CharacterData, Influence, Material, Mesh, Morph, Section};
use crate::motion::{Curve, Interpolation, JointCurves};
use crate::rig::{self, Joint, JointId, Role, Skeleton, Transform};
use crate::{Character, Clip, Error, Result};

/// Makes a [`Character`] of a rig and meshes that another engine holds. It stands in metres on the floor, with
/// Y up, facing +Z. Nothing is checked until [`CharacterBuilder::build`].
#[derive(Debug, Clone)]
#[must_use]
pub struct CharacterBuilder {
    name: String,
    joints: Vec<Joint>,
    roles: Vec<(String, String)>,
    meshes: Vec<Mesh>,
    /// The first thing that was wrong.
    fault: Option<Error>,
}

impl CharacterBuilder {
    /// `name` is for messages.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), joints: Vec::new(), roles: Vec::new(), meshes: Vec::new(), fault: None }
    }

    /// Adds a joint, which is known by its place among them, from 0. Its `parent` must come before it. `rest` is
    /// its translation, rotation (x, y, z, w) and scale relative to that, in the pose in which the skin is bound.
    pub fn joint(mut self, name: &str, parent: Option<usize>, rest: ([f32; 3], [f32; 4], [f32; 3])) -> Self {
        let parent = parent.map(|parent| JointId(u16::try_from(parent).unwrap_or(u16::MAX)));
        self.joints.push(Joint { name: name.to_owned(), parent, rest: transform(rest) });
        self
    }

    /// Gives a role, by its VRM name such as `leftUpperArm`, to the joint of this name. The others are guessed.
    pub fn role(mut self, role: &str, joint: &str) -> Self {
        self.roles.push((role.to_owned(), joint.to_owned()));
        self
    }

    /// Adds a skinned mesh, after the joints. `positions` are in model space at rest, and triangles run
    /// counter-clockwise seen from outside. `joints` and `weights` have a row for each vertex.
    pub fn mesh(
        mut self,
        name: &str,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        joints: &[[u16; 4]],
        weights: &[[f32; 4]],
    ) -> Self {
        let mesh = || {
            let before: usize = self.meshes.iter().map(|mesh| mesh.positions.len()).sum();
            limits::at_most(before + positions.len(), limits::VERTICES, "vertices")?;
            if let Some(vertex) =
                triangles.iter().flatten().find(|&&vertex| vertex as usize >= positions.len())
            {
                let cause = format!("a triangle uses vertex {vertex} of {}", positions.len());
                return Err(Error::new(cause, "count the vertices of each mesh from 0"));
            }
            one_each("rows of joints", joints.len(), positions.len())?;
            one_each("rows of weights", weights.len(), positions.len())?;
            let rows = joints.iter().zip(weights).enumerate();
            Ok(Mesh {
                name: name.to_owned(),
                positions: vectors(positions)?,
                influences: rows.map(|(vertex, row)| self.influence(vertex, row)).collect::<Result<_>>()?,
                sections: vec![Section {
                    triangles: triangles.to_vec(),
                    material: Material::plain(name, Material::GREY),
                }],
                ..Mesh::default()
            })
        };
        match mesh() {
            Ok(mesh) => self.meshes.push(mesh),
            Err(error) => drop(self.fault.get_or_insert(error.at(format!("mesh `{name}`")))),
        }
        self
    }

    /// Adds a morph target to the last mesh: how far each vertex moves. It becomes a slider too.
    pub fn morph(mut self, name: &str, shifts: &[[f32; 3]]) -> Self {
        let mut add = || {
            let mesh =
                self.meshes.last_mut().ok_or_else(|| Error::new("it has no mesh", "add the mesh first"))?;
            one_each("shifts", shifts.len(), mesh.positions.len())?;
            let shifts = (0..).zip(vectors(shifts)?).filter(|&(_, shift)| shift != Vec3::ZERO).collect();
            mesh.morphs.push(Morph { name: name.to_owned(), shifts, saved: 0.0 });
            Ok(())
        };
        if let Err(error) = add() {
            self.fault.get_or_insert(Error::at(error, format!("morph target `{name}`")));
        }
        self
    }

    /// Finds the roles, makes the body sliders and places the slots, as for a file. Joints and vertices keep
    /// their order.
    pub fn build(self) -> Result<Character> {
        let name = self.name.clone();
        self.data().and_then(bytes::complete).map_err(|error| error.in_file(name))
    }

    fn data(mut self) -> Result<CharacterData> {
        self.fault.map_or(Ok(()), Err)?;
        if self.meshes.iter().all(|mesh| mesh.triangles().next().is_none()) {
            return Err(Error::new("the character has no triangles", "add its mesh"));
        }
        let skeleton = with_roles(Skeleton::new(self.joints)?, &self.roles)?;
        let mut points = Vec::new();
        self.meshes.iter_mut().for_each(|mesh| weld(mesh, &mut points));
        Ok(CharacterData::plain(
            self.name,
            Arc::new(skeleton),
            points,
            self.meshes.into_iter().map(Arc::new).collect(),
        ))
    }

    fn influence(&self, vertex: usize, (joints, weights): (&[u16; 4], &[f32; 4])) -> Result<Influence> {
        let shares = || joints.map(JointId).into_iter().zip(*weights).filter(|&(_, weight)| weight != 0.0);
        if let Some((joint, _)) = shares().find(|(joint, _)| joint.index() >= self.joints.len()) {
            let cause = format!("vertex {vertex} uses joint {} of {}", joint.0, self.joints.len());
            return Err(Error::new(cause, "add the joints before the mesh, and count them from 0"));
        }
        Influence::strongest(shares()).filter(|_| weights.iter().all(|weight| weight.is_finite())).ok_or_else(
            || {
                Error::new(
                    format!("vertex {vertex} has the weights {weights:?}"),
                    "give each vertex a weight above 0",
                )
            },
        )
    }
}

impl Clip {
    /// Makes a clip of motion that another system plays on this character's neutral body, so that it can be
    /// tailored. `poses` follow each other at `rate` a second, and each gives every joint as
    /// [`Pose::set_joints`](crate::Pose::set_joints) takes them.
    pub fn from_poses<P>(
        character: &Character,
        name: &str,
        rate: f32,
        poses: impl IntoIterator<Item = P>,
    ) -> Result<Self>
    where
        P: IntoIterator<Item = ([f32; 3], [f32; 4], [f32; 3])>,
    {
        let skeleton = character.skeleton();
        let read = || {
            if !(1.0..=1000.0).contains(&rate) {
                return Err(Error::new(format!("the rate is {rate}"), "give from 1 to 1,000 poses a second"));
            }
            let mut locals: Vec<Transform> = Vec::new();
            for (index, pose) in poses.into_iter().enumerate() {
                limits::at_most(locals.len() + skeleton.len(), limits::JOINT_FRAMES, "joint frames")?;
                locals.extend(pose.into_iter().take(skeleton.len() + 1).map(transform));
                if locals.len() != (index + 1) * skeleton.len() {
                    let cause =
                        format!("pose {index} does not have the character's {} joints", skeleton.len());
                    return Err(Error::new(
                        cause,
                        "give every joint, in the order of `Character::joint_names`",
                    ));
                }
            }
            let times: Arc<[f32]> =
                (0..locals.len() / skeleton.len()).map(|frame| frame as f32 / rate).collect();
            let duration =
                *times.last().ok_or_else(|| Error::new("there is no pose", "give at least one"))?;
            let curves = |joint: usize| {
                let own = || locals[joint..].iter().step_by(skeleton.len());
                Ok(JointCurves {
                    translation: Some(curve(&times, own().map(|local| local.translation).collect())?),
                    rotation: Some(curve(&times, own().map(|local| local.rotation).collect())?),
                    scale: Some(curve(&times, own().map(|local| local.scale).collect())?),
                })
            };
            let joints = (0..skeleton.len()).map(curves).collect::<Result<_>>()?;
            Ok(Self { duration, rate, joints, ..Self::at_rest(name, Arc::clone(skeleton)) })
        };
        read().map_err(|error: Error| error.in_file(name))
    }
}

fn curve<T: crate::motion::Keyed>(times: &Arc<[f32]>, mut values: Vec<T>) -> Result<Curve<T>> {
    if values.windows(2).all(|pair| pair[0] == pair[1]) {
        values.truncate(1);
        return Curve::new(times[..1].into(), values, Interpolation::Linear);
    }
    Curve::new(Arc::clone(times), values, Interpolation::Linear)
}

fn transform((translation, rotation, scale): ([f32; 3], [f32; 4], [f32; 3])) -> Transform {
    Transform {
        translation: translation.into(),
        rotation: Quat::from_array(rotation).normalize(),
        scale: scale.into(),
    }
}

fn vectors(rows: &[[f32; 3]]) -> Result<Vec<Vec3>> {
    match rows.iter().position(|row| !Vec3::from(*row).is_finite()) {
        Some(vertex) => {
            Err(Error::new(format!("vertex {vertex} holds a NaN or an infinity"), "give finite numbers"))
        }
        None => Ok(rows.iter().copied().map(Vec3::from).collect()),
    }
}

fn one_each(what: &str, count: usize, vertices: usize) -> Result<()> {
    let error =
        || Error::new(format!("it has {count} {what} for {vertices} vertices"), "give one for each vertex");
    if count == vertices { Ok(()) } else { Err(error()) }
}

/// The caller's joints must keep their order and their parents, so loose limbs are not hung anew as a file's are.
fn with_roles(skeleton: Skeleton, given: &[(String, String)]) -> Result<Skeleton> {
    let stated = |(role, joint): &(String, String)| Ok((Role::named(role)?, Some(joint.clone())));
    Ok(rig::assign_roles(skeleton, None, &given.iter().map(stated).collect::<Result<Vec<_>>>()?)?.0)
}

/// Vertices share a point if they coincide and every morph target moves them alike.
fn weld(mesh: &mut Mesh, points: &mut Vec<Vec3>) {
    let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
    let mut keys: Vec<_> = mesh.positions.iter().map(|&position| (bits(position), Vec::new())).collect();
    for (index, morph) in mesh.morphs.iter().enumerate() {
        morph.shifts.iter().for_each(|&(vertex, shift)| keys[vertex as usize].1.push((index, bits(shift))));
    }
    mesh.points = mesh.welded(keys, points);
}
