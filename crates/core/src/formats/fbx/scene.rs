//! Loads an FBX scene, and writes its nodes and skins.

use std::path::Path;

use glam::{Affine3A, Quat, Vec3};
use gltf::json::{Index, Skin, Value};

use super::material::Materials;
use super::{mesh, takes};
use crate::formats::gltf::{Beside, Builder};
use crate::formats::limits;
use crate::rig::Transform;
use crate::{Error, Result};

pub(super) fn convert(path: &Path, bytes: &[u8], beside: Beside) -> Result<Vec<u8>> {
    let scene = load(bytes)?;
    let vertices = scene.nodes.iter().filter_map(|node| node.mesh.as_ref()).map(|mesh| mesh.num_vertices);
    limits::at_most(vertices.sum(), limits::VERTICES, "vertices")?;
    let mut glb = Builder::new("ufbx");
    let mut materials = Materials::new(path, beside);

    let mut morphed = Vec::new();
    let nodes = || scene.nodes.iter().filter(|node| !node.is_root);
    for node in nodes() {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let local = Transform {
            translation: vector(translation),
            rotation: quaternion(rotation),
            scale: vector(scale),
        };
        if !local.is_finite() {
            return Err(damaged("the transform holds a NaN or an infinity").at(place(node)));
        }
        let mut entry = crate::formats::gltf::node(Some(&node.element.name), local);
        if let Some(source) = node.mesh.as_deref().filter(|mesh| mesh.num_triangles > 0 && node.visible) {
            let skin = source.skin_deformers.first().map(|skin| &**skin).filter(|skin| is_bound(skin));
            let added = mesh::add(&mut glb, &mut materials, node, source, skin);
            entry.mesh = Some(added.map_err(|error| error.at(place(node)))?);
            morphed.push((index(node), mesh::channels(source)));
            if let Some(skin) = skin {
                let clusters = skin.clusters.iter();
                let bones =
                    clusters.filter_map(|one| Some((index(one.bone_node.as_ref()?), one.geometry_to_bone)));
                entry.skin =
                    Some(add_skin(&mut glb, bones.map(|(bone, bind)| (bone, affine(bind))).collect())?);
            }
        }
        glb.root.push(entry);
    }
    if glb.root.skins.is_empty() {
        add_bind_pose(&mut glb, &scene)?;
    }
    takes::add(&mut glb, &scene, &morphed)?;
    let parent = |node: &ufbx::Node| node.parent.as_deref().filter(|parent| !parent.is_root).map(index);
    glb.finish(nodes().map(|node| parent(node)), &Value::Null)
}

/// ufbx is given no file name and no way to open one, so it reads nothing but `bytes`.
fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::NESTING as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        use_blender_pbr_material: true,
        ..ufbx::LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| refusal(&error))
}

pub(super) fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limits::UNPACKED_BYTES, ..ufbx::AllocatorOpts::default() }
}

pub(super) fn refusal(error: &ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => limits::over(limits::UNPACKED_BYTES, "unpacked bytes"),
        ufbx::ErrorType::NodeDepthLimit => limits::over(limits::NESTING, "levels of nodes"),
        ufbx::ErrorType::TruncatedFile | ufbx::ErrorType::EmptyFile => damaged("this FBX file is cut short"),
        _ => damaged(format!("this is not valid FBX: {}", error.description.to_lowercase())),
    }
}

fn damaged(cause: impl Into<String>) -> Error {
    Error::new(cause, "copy or export the file again")
}

fn place(node: &ufbx::Node) -> String {
    format!("node `{}`", &*node.element.name)
}

fn is_bound(skin: &ufbx::SkinDeformer) -> bool {
    let has_bone = |one: &ufbx::SkinCluster| one.bone_node.as_ref().is_some_and(|bone| !bone.is_root);
    !skin.clusters.is_empty() && skin.clusters.iter().all(|one| has_bone(one))
}

fn add_skin(glb: &mut Builder, bones: Vec<(usize, Affine3A)>) -> Result<Index<Skin>> {
    limits::at_most(bones.len(), limits::JOINTS, "joints")?;
    glb.skin(bones)
}

/// A clip without a mesh is saved in any one of its frames, so only a bind pose tells how its rig rests.
fn add_bind_pose(glb: &mut Builder, scene: &ufbx::Scene) -> Result<()> {
    let poses = scene.poses.iter().filter(|pose| pose.is_bind_pose);
    let Some(pose) = poses.max_by_key(|pose| pose.bone_poses.len()) else { return Ok(()) };
    let bones = pose.bone_poses.iter().filter(|bone| !bone.bone_node.is_root);
    let bones = bones.map(|bone| (index(&bone.bone_node), affine(bone.bone_to_world).inverse()));
    let bones: Vec<(usize, Affine3A)> = bones.filter(|(_, matrix)| matrix.is_finite()).collect();
    if bones.len() > 1 {
        add_skin(glb, bones)?;
    }
    Ok(())
}

/// A node's index in the GLB. ufbx lists its own root first, and that is left out.
pub(super) fn index(node: &ufbx::Node) -> usize {
    (node.element.typed_id as usize).saturating_sub(1)
}

pub(super) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

pub(super) fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}

pub(super) fn affine(matrix: ufbx::Matrix) -> Affine3A {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    let columns = [m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}
