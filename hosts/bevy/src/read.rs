//! From the entities below a body to Akimbo's arrays.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock, Weak};

use akimbo::{HostMesh, HostMorph, HostRig, HostRigBuilder};
use bevy::ecs::system::SystemParam;
use bevy::gltf::GltfExtras;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{MeshAccessError, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use crate::correct::to_akimbo;
use crate::shape::{Original, Shaping};
use crate::{AkimboBody, AkimboIgnore, Shaped};

/// Built by the first task that needs it.
pub(crate) type SharedRig = Arc<OnceLock<akimbo::Result<HostRig>>>;

/// What instances of one model have in common: each node's name and parent, the meshes, and the set-up.
type Model = (Vec<(String, Option<usize>)>, Vec<(usize, AssetId<Mesh>)>, Setup);
/// The roles, and the springs with the bits of their numbers.
pub(crate) type Setup = (BTreeMap<String, String>, Vec<(String, [u32; 2])>);

/// The rigs that are in use.
#[derive(Resource, Default)]
pub(crate) struct Rigs(HashMap<Model, Weak<OnceLock<akimbo::Result<HostRig>>>>);

/// A character's entities, in the order of its rig's nodes and meshes.
#[derive(Clone)]
pub(crate) struct Parts {
    pub rig: SharedRig,
    pub nodes: Vec<Entity>,
    pub meshes: Vec<(Entity, Original)>,
}

impl Parts {
    /// Whether reading a shaped character anew has found it as it was.
    pub fn is_as(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.rig, &earlier.rig)
            && self.nodes == earlier.nodes
            && self.meshes.iter().all(|(_, original)| original.is_shaped())
    }
}

/// Marks the bodies below which something has come, gone, been hidden or been given another mesh.
pub(crate) fn notice(
    changed: Query<Entity, Or<(Changed<Children>, (Changed<Visibility>, Without<AkimboBody>))>>,
    ignored: Query<Ref<AkimboIgnore>>,
    newly_ignored: Query<Entity, Added<AkimboIgnore>>,
    swapped: Query<(Entity, &Mesh3d, Option<&Original>), Changed<Mesh3d>>,
    mut emptied: RemovedComponents<Children>,
    parents: Query<&ChildOf>,
    mut bodies: Query<&mut Shaping>,
) {
    let swapped =
        swapped.iter().filter(|(_, mesh, original)| !original.is_some_and(|it| it.stands_for(mesh)));
    for entity in
        changed.iter().chain(&newly_ignored).chain(swapped.map(|(entity, ..)| entity)).chain(emptied.read())
    {
        let lineage = [entity].into_iter().chain(parents.iter_ancestors(entity));
        let mut lineage =
            lineage.take_while(|&it| ignored.get(it).ok().is_none_or(|ignore| ignore.is_added()));
        if let Some(mut shaping) =
            lineage.find(|&it| bodies.contains(it)).and_then(|it| bodies.get_mut(it).ok())
        {
            shaping.is_read = false;
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<
        'w,
        's,
        (&'static Transform, Option<&'static Name>),
        (Without<AkimboIgnore>, Without<AkimboBody>),
    >,
    extras: Query<'w, 's, &'static GltfExtras>,
    visibilities: Query<'w, 's, &'static Visibility>,
    surfaces: Query<'w, 's, (&'static Mesh3d, Option<&'static SkinnedMesh>, Option<&'static Original>)>,
    meshes: Res<'w, Assets<Mesh>>,
    binds: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    rigs: ResMut<'w, Rigs>,
}

struct Node {
    entity: Entity,
    name: String,
    parent: Option<usize>,
    local: akimbo::Transform,
    is_shown: bool,
}

/// Why a character cannot be read.
pub(crate) enum Unread {
    Loading,
    /// It has no mesh, as before its scene is spawned.
    Empty,
    Fault(String),
}

impl Tree<'_, '_> {
    /// `shaped` is what the body is shown with, whose correction the nodes still hold.
    pub fn read(
        &mut self,
        root: Entity,
        body: &AkimboBody,
        shaped: Option<&mut Shaped>,
    ) -> Result<(Parts, HostRigBuilder), Unread> {
        let mut nodes = self.walk(root);
        let numbers: HashMap<Entity, usize> = nodes.iter().map(|node| node.entity).zip(0..).collect();
        let now = |entity| Some(nodes[*numbers.get(&entity)?].local);
        for (entity, local) in shaped.map(|shaped| shaped.uncorrected(now)).unwrap_or_default() {
            numbers.get(&entity).inspect(|&&number| nodes[number].local = local);
        }
        let mut builder = HostRigBuilder::new(&root.to_string());
        builder =
            nodes.iter().fold(builder, |builder, node| builder.node(&node.name, node.parent, node.local));
        for (number, extras) in nodes
            .iter()
            .enumerate()
            .filter_map(|(number, it)| Some((number, self.extras.get(it.entity).ok()?)))
        {
            let extras: serde_json::Value = extras.value.parse().unwrap_or_default();
            builder = builder.stated_role(number, extras["role"].as_str().unwrap_or_default());
        }
        builder = body.roles.iter().fold(builder, |builder, (role, node)| builder.role(role, node));
        builder =
            body.springs.iter().fold(builder, |builder, (node, own)| builder.springs(node, own[0], own[1]));

        let (mut meshes, mut ids) = (Vec::new(), Vec::new());
        for (number, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_shown) {
            let Ok((mesh, skin, original)) = self.surfaces.get(node.entity) else { continue };
            let original = original
                .filter(|it| it.stands_for(mesh))
                .cloned()
                .unwrap_or_else(|| Original::of(mesh, skin, original));
            // Bevy gives each surface of a glTF mesh an entity of its own, below that mesh's node.
            let holder = node.parent.filter(|_| node.local == akimbo::Transform::IDENTITY).unwrap_or(number);
            if let Some(surface) = self.surface(holder, &original, skin, &numbers)? {
                builder = builder.mesh(surface);
                ids.push((holder, original.mesh.id()));
                meshes.push((node.entity, original));
            }
        }
        if meshes.is_empty() {
            return Err(Unread::Empty);
        }
        let model = (nodes.iter().map(|node| (node.name.clone(), node.parent)).collect(), ids, body.setup());
        self.rigs.0.retain(|_, rig| rig.strong_count() > 0);
        let rig = self.rigs.0.get(&model).and_then(Weak::upgrade).unwrap_or_default();
        self.rigs.0.insert(model, Arc::downgrade(&rig));
        Ok((Parts { rig, nodes: nodes.iter().map(|node| node.entity).collect(), meshes }, builder))
    }

    fn walk(&self, root: Entity) -> Vec<Node> {
        let below = |entity, parent| {
            self.children.get(entity).into_iter().flatten().rev().map(move |&child| (child, parent))
        };
        let (mut nodes, mut waiting): (Vec<Node>, Vec<_>) = (Vec::new(), below(root, None).collect());
        while let Some((entity, parent)) = waiting.pop() {
            let Ok((local, name)) = self.nodes.get(entity) else { continue };
            let is_shown = match self.visibilities.get(entity) {
                Ok(Visibility::Hidden) => false,
                Ok(Visibility::Visible) => true,
                _ => parent.is_none_or(|parent: usize| nodes[parent].is_shown),
            };
            waiting.extend(below(entity, Some(nodes.len())));
            let name = name.map_or_else(|| format!("node {}", nodes.len()), Name::to_string);
            nodes.push(Node { entity, name, parent, local: to_akimbo(local), is_shown });
        }
        nodes
    }

    /// `None` for one that is no part of this character: lines, or a mesh on another's joints.
    fn surface(
        &self,
        node: usize,
        original: &Original,
        skin: Option<&SkinnedMesh>,
        numbers: &HashMap<Entity, usize>,
    ) -> Result<Option<HostMesh>, Unread> {
        let mesh = self.meshes.get(&original.mesh).ok_or(Unread::Loading)?;
        let binds =
            original.binds.as_ref().map(|binds| self.binds.get(binds).ok_or(Unread::Loading)).transpose()?;
        let joints =
            skin.iter().flat_map(|skin| &skin.joints).zip(binds.into_iter().flat_map(|binds| binds.iter()));
        let skin: Option<Vec<_>> =
            joints.map(|(joint, bind)| Some((*numbers.get(joint)?, bind.to_cols_array_2d()))).collect();
        let Some(skin) = skin.filter(|_| mesh.primitive_topology() == PrimitiveTopology::TriangleList) else {
            return Ok(None);
        };
        let gone = |_| {
            Unread::Fault(
                "a mesh is kept only on the GPU; load it with `RenderAssetUsages::MAIN_WORLD` too".into(),
            )
        };
        arrays(mesh, node, skin).map(Some).map_err(gone)
    }
}

fn arrays(mesh: &Mesh, node: usize, skin: Vec<(usize, [[f32; 4]; 4])>) -> Result<HostMesh, MeshAccessError> {
    let vectors = |attribute| {
        let rows = mesh.try_attribute_option(attribute)?.and_then(VertexAttributeValues::as_float3);
        Ok::<_, MeshAccessError>(rows.unwrap_or_default().to_vec())
    };
    let (positions, normals) = (vectors(Mesh::ATTRIBUTE_POSITION)?, vectors(Mesh::ATTRIBUTE_NORMAL)?);
    let indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let shares = (
        mesh.try_attribute_option(Mesh::ATTRIBUTE_JOINT_INDEX)?,
        mesh.try_attribute_option(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
    );
    let (joints, weights) = match shares {
        (Some(VertexAttributeValues::Uint16x4(joints)), Some(VertexAttributeValues::Float32x4(weights)))
            if !skin.is_empty() =>
        {
            (joints.as_flattened().to_vec(), weights.as_flattened().to_vec())
        }
        _ => Default::default(),
    };
    let targets = mesh.morph_targets().map_or(&[][..], Vec::as_slice).chunks(positions.len().max(1));
    let morphs =
        mesh.morph_target_names().unwrap_or_default().iter().zip(targets).map(|(name, target)| HostMorph {
            name: name.clone(),
            shifts: target.iter().map(|shift| shift.position.to_array()).collect(),
            weight: 0.0,
        });
    let (morphs, triangles) = (morphs.collect(), indices.as_chunks().0.to_vec());
    Ok(HostMesh { node, positions, normals, triangles, skin, joints, weights, morphs })
}
