//! From a skeleton and its meshes to Akimbo's arrays.

use akimbo::{HostMesh, HostMorph, HostRigBuilder, Transform};
use godot::classes::mesh::{ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, BoneAttachment3D, Mesh, MeshInstance3D, Skeleton3D, Skin};
use godot::prelude::*;

/// A group for the nodes that are no part of the body.
const IGNORED: &str = "akimbo_ignore";

/// A shown mesh that the skeleton moves, as the game has set it.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub instance: Gd<MeshInstance3D>,
    pub mesh: Gd<Mesh>,
    pub carrier: Carrier,
}

#[derive(Clone, PartialEq)]
pub enum Carrier {
    /// With none of its own, it is bound at the bones' rest.
    Skin(Option<Gd<Skin>>),
    /// It is rigid, and hangs from this bone.
    Bone(i32),
}

/// Those below the skeleton, and those beside it that it skins.
pub fn parts(skeleton: &Gd<Skeleton3D>) -> Vec<Part> {
    let siblings = skeleton.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let beside = siblings.iter_shared().filter(|node| node.is_class("MeshInstance3D"));
    let mut waiting: Vec<_> =
        beside.chain(skeleton.get_children().iter_shared()).map(|node| (node, None)).collect();
    waiting.reverse();
    let mut parts = Vec::new();
    while let Some((node, mut bone)) = waiting.pop() {
        let is_hidden = node.clone().try_cast::<Node3D>().is_ok_and(|node| !node.is_visible());
        if is_hidden || node.is_in_group(IGNORED) || node.is_class("Skeleton3D") {
            continue;
        }
        if let Ok(attachment) = node.clone().try_cast::<BoneAttachment3D>() {
            bone =
                Some(attachment.get_bone_idx()).filter(|bone| (0..skeleton.get_bone_count()).contains(bone));
        }
        let children: Vec<_> = node.get_children().iter_shared().collect();
        waiting.extend(children.into_iter().rev().map(|child| (child, bone)));
        let Ok(instance) = node.try_cast::<MeshInstance3D>() else { continue };
        let is_skinned =
            instance.get_node_or_null(&instance.get_skeleton_path()) == Some(skeleton.clone().upcast());
        let carrier = is_skinned.then(|| Carrier::Skin(instance.get_skin())).or(bone.map(Carrier::Bone));
        parts.extend(instance.get_mesh().zip(carrier).map(|(mesh, carrier)| Part {
            instance,
            mesh,
            carrier,
        }));
    }
    parts
}

/// The rig's nodes are the bones, and then one for each part, which never moves. Its meshes are the parts' surfaces.
/// Gives all those nodes at rest too.
pub fn rig(skeleton: &mut Gd<Skeleton3D>, parts: &[Part]) -> (HostRigBuilder, Vec<Transform>) {
    let name = skeleton.get_owner().map_or(skeleton.get_name(), |owner| owner.get_name());
    let (mut builder, mut nodes) = (HostRigBuilder::new(&name.to_string()), Vec::new());
    for bone in 0..skeleton.get_bone_count() {
        nodes.push(transform(skeleton.get_bone_rest(bone)));
        let parent = usize::try_from(skeleton.get_bone_parent(bone)).ok();
        builder = builder.node(&skeleton.get_bone_name(bone).to_string(), parent, nodes[bone as usize]);
        let extras = skeleton.has_bone_meta(bone, "extras").then(|| skeleton.get_bone_meta(bone, "extras"));
        if let Some(role) = extras.and_then(|extras| extras.try_to::<VarDictionary>().ok()?.get("role")) {
            builder = builder.stated_role(bone as usize, &role.to_string());
        }
    }
    for part in parts {
        let (parent, local) = match part.carrier {
            Carrier::Bone(bone) => {
                (Some(bone as usize), transform(from_attachment(part.instance.clone().upcast())))
            }
            Carrier::Skin(_) => (None, Transform::IDENTITY),
        };
        builder = builder.node(&part.instance.get_name().to_string(), parent, local);
        let skin: Vec<_> = part.skin(skeleton).iter().flat_map(|skin| binds(skin, skeleton)).collect();
        for surface in 0..part.mesh.get_surface_count() {
            builder = builder.mesh(part.surface(surface, nodes.len(), &skin));
        }
        nodes.push(local);
    }
    (builder, nodes)
}

impl Part {
    pub fn skin(&self, skeleton: &mut Gd<Skeleton3D>) -> Option<Gd<Skin>> {
        let Carrier::Skin(skin) = &self.carrier else { return None };
        skin.clone().or_else(|| skeleton.create_skin_from_rest_transforms())
    }

    /// A mesh of Godot's own making, such as a box, has none of the rest that one of arrays may have.
    pub fn arrays(&self) -> Option<Gd<ArrayMesh>> {
        self.mesh.clone().try_cast().ok()
    }

    fn surface(&self, surface: i32, node: usize, skin: &[(usize, [[f32; 4]; 4])]) -> HostMesh {
        let arrays = self.mesh.surface_get_arrays(surface);
        let positions = vectors(&arrays, ArrayType::VERTEX);
        let mut indices = array::<PackedInt32Array>(&arrays, ArrayType::INDEX).to_vec();
        if indices.is_empty() {
            indices.extend(0..positions.len() as i32);
        }
        if self
            .arrays()
            .is_some_and(|mesh| mesh.surface_get_primitive_type(surface) != PrimitiveType::TRIANGLES)
        {
            indices.clear();
        }
        let is_skinned = !skin.is_empty() && !array::<PackedInt32Array>(&arrays, ArrayType::BONES).is_empty();
        let mut mesh = HostMesh {
            node,
            normals: vectors(&arrays, ArrayType::NORMAL),
            // Godot's run clockwise.
            triangles: indices
                .as_chunks()
                .0
                .iter()
                .map(|&[a, b, c]| [a as u32, c as u32, b as u32])
                .collect(),
            morphs: self.morphs(surface, &positions),
            positions,
            ..HostMesh::default()
        };
        if is_skinned {
            mesh.skin = skin.to_vec();
            mesh.joints = array::<PackedInt32Array>(&arrays, ArrayType::BONES)
                .as_slice()
                .iter()
                .map(|&bone| bone as u16)
                .collect();
            mesh.weights = array::<PackedFloat32Array>(&arrays, ArrayType::WEIGHTS).to_vec();
        }
        mesh
    }

    fn morphs(&self, surface: i32, positions: &[[f32; 3]]) -> Vec<HostMorph> {
        let Some(mesh) = self.arrays() else { return Vec::new() };
        let base = f32::from(mesh.get_blend_shape_mode() == BlendShapeMode::NORMALIZED);
        let morph = |(number, arrays): (i32, VarArray)| {
            let shift =
                |(to, from): ([f32; 3], &[f32; 3])| [0, 1, 2].map(|axis| to[axis] - from[axis] * base);
            HostMorph {
                name: mesh.get_blend_shape_name(number).to_string(),
                shifts: vectors(&arrays, ArrayType::VERTEX).into_iter().zip(positions).map(shift).collect(),
                weight: 0.0,
            }
        };
        (0..).zip(mesh.surface_get_blend_shape_arrays(surface).iter_shared()).map(morph).collect()
    }
}

/// Empty if the surface has none.
pub fn array<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.get(kind.ord() as usize).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

fn vectors(arrays: &VarArray, kind: ArrayType) -> Vec<[f32; 3]> {
    array::<PackedVector3Array>(arrays, kind).as_slice().iter().map(Vector3::to_array).collect()
}

fn binds(skin: &Gd<Skin>, skeleton: &Gd<Skeleton3D>) -> Vec<(usize, [[f32; 4]; 4])> {
    let bind = |bind: i32| {
        let name = skin.get_bind_name(bind);
        let bone = if name.is_empty() {
            skin.get_bind_bone(bind)
        } else {
            skeleton.find_bone(&GString::from(&name))
        };
        let columns = Projection::from(skin.get_bind_pose(bind)).cols;
        // Godot gives a bind that names no bone to the first.
        (bone.max(0) as usize, columns.map(|column| column.to_array()))
    };
    (0..skin.get_bind_count()).map(bind).collect()
}

/// From a node's space to that of the bone attachment above it.
fn from_attachment(node: Gd<Node3D>) -> Transform3D {
    let lineage = std::iter::successors(Some(node), |node| node.get_parent_node_3d());
    let below = lineage.take_while(|node| !node.is_class("BoneAttachment3D"));
    below.fold(Transform3D::IDENTITY, |lower, node| node.get_transform() * lower)
}

fn transform(matrix: Transform3D) -> Transform {
    let (Quaternion { x, y, z, w }, scale) = (matrix.basis.get_quaternion(), matrix.basis.get_scale());
    Transform { translation: matrix.origin.to_array(), rotation: [x, y, z, w], scale: scale.to_array() }
}
