//! The game-engine rig: joints that stand among the base mesh's vertices, and the skin's weights.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use glam::{Affine3A, Quat, Vec3};
use serde::Deserialize;

use super::damaged;
use super::data::DataFolder;
use crate::Result;
use crate::body::Influence;
use crate::rig::{Joint, JointId, Skeleton, Transform, guess_roles};

const GROUPS: &str = "mesh_metadata/basemesh_vertex_groups.json";
const BONES: &str = "rigs/standard/rig.game_engine.json";
const WEIGHTS: &str = "rigs/standard/weights.game_engine.json";

/// Named sets of the base mesh's vertices, each as inclusive ranges.
pub(super) struct Groups {
    ranges: BTreeMap<String, Vec<[u32; 2]>>,
    path: PathBuf,
}

impl Groups {
    pub fn read(source: &DataFolder, points: usize) -> Result<Self> {
        let ranges: BTreeMap<String, Vec<[u32; 2]>> = source.json(GROUPS)?;
        if let Some(last) = ranges.values().flatten().flatten().max().filter(|&&last| last as usize >= points)
        {
            let cause = format!("the mesh has {points} vertices, and its groups reach to vertex {last}");
            return Err(damaged(cause).in_file(source.path(super::BASE_MESH)));
        }
        Ok(Self { ranges, path: source.path(GROUPS) })
    }

    /// Never empty.
    pub fn get(&self, name: &str) -> Result<Vec<u32>> {
        let points: Vec<u32> =
            self.ranges.get(name).into_iter().flatten().flat_map(|&[first, last]| first..=last).collect();
        if points.is_empty() {
            return Err(damaged(format!("the vertex group `{name}` is missing")).in_file(&self.path));
        }
        Ok(points)
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Bones {
    Wrapped { bones: BTreeMap<String, Bone> },
    Bare(BTreeMap<String, Bone>),
}

#[derive(Deserialize)]
struct Bone {
    #[serde(default)]
    parent: String,
    head: End,
    tail: End,
    roll: f32,
}

#[derive(Deserialize)]
#[serde(tag = "strategy", rename_all = "UPPERCASE")]
enum End {
    Cube { cube_name: String },
    Mean { vertex_indices: Vec<u32> },
    Vertex { vertex_index: u32 },
}

impl End {
    fn points(&self, groups: &Groups, count: usize) -> Result<Vec<u32>> {
        let points = match self {
            Self::Cube { cube_name } => groups.get(cube_name)?,
            Self::Mean { vertex_indices } => vertex_indices.clone(),
            Self::Vertex { vertex_index } => vec![*vertex_index],
        };
        if points.is_empty() || points.iter().any(|&point| point as usize >= count) {
            return Err(damaged("a bone stands on vertices that the base mesh lacks"));
        }
        Ok(points)
    }
}

#[derive(Deserialize)]
struct Weights {
    weights: BTreeMap<String, Vec<(u32, f32)>>,
}

pub(super) struct Rig {
    pub skeleton: Skeleton,
    pub joint_points: Vec<Vec<u32>>,
    /// One for each point, helpers included.
    pub influences: Vec<Influence>,
}

impl Rig {
    /// The rig of the body whose points stand at `neutral`.
    pub fn read(source: &DataFolder, groups: &Groups, neutral: &[Vec3]) -> Result<Self> {
        let (Bones::Wrapped { bones } | Bones::Bare(bones)) = source.json(BONES)?;
        let (skeleton, joint_points) =
            skeleton(&bones, groups, neutral).map_err(|error| error.in_file(source.path(BONES)))?;
        let influences = influences(&source.json(WEIGHTS)?, &skeleton, neutral.len())
            .map_err(|error| error.in_file(source.path(WEIGHTS)))?;
        Ok(Self { skeleton, joint_points, influences })
    }
}

fn skeleton(
    bones: &BTreeMap<String, Bone>,
    groups: &Groups,
    neutral: &[Vec3],
) -> Result<(Skeleton, Vec<Vec<u32>>)> {
    let children = |parent: &str, id: Option<JointId>| {
        let named = bones.iter().rev().filter(|(name, bone)| bone.parent == parent && !name.is_empty());
        named.map(|(name, bone)| (name, bone, id)).collect::<Vec<_>>()
    };
    let (mut joints, mut joint_points, mut model) = (Vec::new(), Vec::new(), Vec::<Affine3A>::new());
    let mut waiting = children("", None);
    while let Some((name, bone, parent)) = waiting.pop().filter(|_| joints.len() <= Skeleton::MAX_JOINTS) {
        let (head, tail) =
            (bone.head.points(groups, neutral.len())?, bone.tail.points(groups, neutral.len())?);
        let (start, end) = (mean(&head, neutral), mean(&tail, neutral));
        let place = Affine3A::from_rotation_translation(orientation(end - start, bone.roll), start);
        let local = parent.map_or(place, |parent| model[parent.index()].inverse() * place);
        waiting.extend(children(name, Some(JointId(joints.len() as u16))));
        joints.push(Joint {
            name: name.clone(),
            parent,
            rest: Transform { scale: Vec3::ONE, ..Transform::from_affine(local) },
        });
        joint_points.push(head);
        model.push(place);
    }
    let skeleton = Skeleton::new(joints)?;
    let roles = guess_roles(&skeleton);
    Ok((skeleton.with_roles(roles), joint_points))
}

pub(super) fn mean(points: &[u32], positions: &[Vec3]) -> Vec3 {
    points.iter().map(|&point| positions[point as usize]).sum::<Vec3>() / points.len() as f32
}

/// Blender's axes for a bone: Y runs along it, and `roll` is measured from the shortest arc in Blender's
/// Z-up space. Clips that were made on this rig in Blender therefore suit it.
fn orientation(along: Vec3, roll: f32) -> Quat {
    let from_blender = Quat::from_rotation_x(-FRAC_PI_2);
    let along = (from_blender.inverse() * along).normalize_or(Vec3::Y);
    from_blender * Quat::from_rotation_arc(Vec3::Y, along) * Quat::from_rotation_y(roll)
}

fn influences(file: &Weights, skeleton: &Skeleton, count: usize) -> Result<Vec<Influence>> {
    let mut shares = vec![Vec::new(); count];
    for (name, weights) in &file.weights {
        let joint = skeleton.find(name).ok_or_else(|| damaged(format!("the rig has no bone `{name}`")))?;
        for &(point, weight) in weights {
            let absent =
                || damaged(format!("bone `{name}` weighs on vertex {point}, which the base mesh lacks"));
            shares.get_mut(point as usize).ok_or_else(absent)?.push((joint, weight));
        }
    }
    Ok(shares
        .into_iter()
        .map(|shares| Influence::strongest(shares).unwrap_or(Influence::rigid(JointId(0))))
        .collect())
}
