//! Writes a skeleton, its meshes and one clip as a GLB that any engine can open.

mod animation;
pub(super) mod builder;
mod material;
mod mesh;

use glam::Mat4;
use serde_json::{Value, json};

use self::builder::{Builder, Usage};
use crate::body::ShapedMesh;
use crate::motion::Clip;
use crate::rig::{JointId, Skeleton, Transform};
use crate::{Error, Result};

/// `skeleton` rests in the pose in which `meshes` are bound, and `clip` has curves for each of its joints.
/// Linear and step curves are written as they are; cubic ones are resampled at the clip's rate.
///
/// A joint's node has the joint's index. No accessor is sparse, and a mesh's primitives share its vertices.
pub(crate) fn write(
    skeleton: &Skeleton,
    meshes: &[ShapedMesh],
    clip: &Clip,
    credit: Option<&str>,
) -> Result<Vec<u8>> {
    let mut glb = Builder::new(credit);
    let mut scene = vec![add_joints(&mut glb, skeleton)];
    let meshes: Vec<&ShapedMesh> = meshes.iter().filter(|shaped| !shaped.positions.is_empty()).collect();
    let mut morphed = Vec::new();
    if !meshes.is_empty() {
        let skin = add_skin(&mut glb, skeleton)?;
        for shaped in meshes {
            let name = &shaped.mesh.name;
            let mesh = mesh::add(&mut glb, shaped).map_err(|error| error.at(format!("mesh `{name}`")))?;
            let node = glb.push("nodes", json!({ "name": name, "mesh": mesh, "skin": skin }));
            scene.push(node);
            morphed.push((node, shaped.mesh.morphs.as_slice()));
        }
    }
    animation::add(&mut glb, skeleton, clip, &morphed)?;
    glb.finish(&scene)
}

/// Returns the one node that every joint hangs from, which glTF asks of a skin.
fn add_joints(glb: &mut Builder, skeleton: &Skeleton) -> usize {
    for id in skeleton.ids() {
        glb.push("nodes", joint_node(skeleton, id));
    }
    let roots = skeleton.ids().filter(|&id| skeleton.parent(id).is_none());
    match roots.map(JointId::index).collect::<Vec<_>>().as_slice() {
        &[root] => root,
        roots => glb.push("nodes", json!({ "name": "Armature", "children": roots })),
    }
}

fn joint_node(skeleton: &Skeleton, id: JointId) -> Value {
    let joint = skeleton.joint(id);
    let Transform { translation, rotation, scale } = joint.rest;
    let mut node = json!({
        "name": joint.name,
        "translation": translation.to_array(),
        "rotation": rotation.normalize().to_array(),
        "scale": scale.to_array(),
    });
    let children: Vec<usize> = skeleton.children(id).map(JointId::index).collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    if let Some(role) = skeleton.roles().of(id) {
        node["extras"] = json!({ "role": role.name() });
    }
    node
}

fn add_skin(glb: &mut Builder, skeleton: &Skeleton) -> Result<usize> {
    let inverse_bind = |id: JointId| {
        let rest = skeleton.rest_model()[id.index()];
        if !rest.matrix3.determinant().recip().is_finite() {
            return Err(Error::new(
                "the joint rests at a scale of 0",
                "give it a scale and export the rig again",
            )
            .at(format!("joint `{}`", skeleton.joint(id).name)));
        }
        Ok(Mat4::from(rest.inverse()).to_cols_array())
    };
    let matrices =
        glb.floats(&skeleton.ids().map(inverse_bind).collect::<Result<Vec<_>>>()?, Usage::Other)?;
    let joints: Vec<usize> = (0..skeleton.len()).collect();
    Ok(glb.push("skins", json!({ "joints": joints, "inverseBindMatrices": matrices })))
}
