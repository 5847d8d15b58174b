//! Makes bodies on other threads, and gives each character meshes of its own in their shape.

use std::collections::BTreeMap;

use akimbo::{HostBody, HostGeometry, Shape};
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use crate::read::{Parts, Setup, Tree, Unread};
use crate::{AkimboBody, Shaped};

/// The work on one body. One task runs at a time, and the next takes the latest values.
#[derive(Component, Default)]
pub(crate) struct Shaping {
    /// Whether `parts` are the entities as they now stand.
    pub is_read: bool,
    parts: Option<Parts>,
    /// The preset, sliders and set-up of the last task.
    asked: (String, BTreeMap<String, f32>, Setup),
    task: Option<Task<akimbo::Result<HostBody>>>,
}

/// What a shaped entity was drawn with before.
#[derive(Component, Clone)]
pub(crate) struct Original {
    pub mesh: Handle<Mesh>,
    pub binds: Option<Handle<SkinnedMeshInverseBindposes>>,
    /// Its own copy, once it has one.
    shaped: Option<AssetId<Mesh>>,
}

impl Original {
    /// For an entity whose mesh is the game's own. Its binds are still Akimbo's, if it was shaped `earlier`.
    pub fn of(mesh: &Mesh3d, skin: Option<&SkinnedMesh>, earlier: Option<&Self>) -> Self {
        let binds = skin.map(|skin| {
            earlier.and_then(|it| it.binds.clone()).unwrap_or_else(|| skin.inverse_bindposes.clone())
        });
        Self { mesh: mesh.0.clone(), binds, shaped: None }
    }

    pub fn is_shaped(&self) -> bool {
        self.shaped.is_some()
    }

    pub fn stands_for(&self, mesh: &Mesh3d) -> bool {
        self.shaped == Some(mesh.id())
    }
}

pub(crate) fn start(
    mut bodies: Query<(Entity, &AkimboBody, &mut Shaping, Option<&mut Shaped>)>,
    mut tree: Tree,
) {
    for (entity, body, mut shaping, mut shaped) in &mut bodies {
        let (preset, sliders, setup) = &shaping.asked;
        let is_read = shaping.is_read && *setup == body.setup();
        let is_asked = (preset, sliders) == (&body.preset, &body.sliders);
        if shaping.task.is_some() || is_read && is_asked {
            continue;
        }
        let mut builder = None;
        if !is_read {
            shaping.parts = match tree.read(entity, body, shaped.as_deref_mut()) {
                Ok((parts, _)) if is_asked && shaping.parts.as_ref().is_some_and(|own| parts.is_as(own)) => {
                    shaping.is_read = true;
                    continue;
                }
                Ok((parts, arrays)) => Some(parts).inspect(|_| builder = Some(arrays)),
                Err(Unread::Loading) => continue,
                Err(Unread::Empty) => None,
                Err(Unread::Fault(cause)) => {
                    error!("{entity} cannot be shaped: {cause}");
                    None
                }
            };
        }
        (shaping.is_read, shaping.asked) = (true, (body.preset.clone(), body.sliders.clone(), body.setup()));
        let Some(rig) = shaping.parts.as_ref().map(|parts| parts.rig.clone()) else { continue };
        let body = body.clone();
        shaping.task = Some(AsyncComputeTaskPool::get().spawn(async move {
            // Without arrays, this body's last task has built the rig.
            let rig =
                builder.map_or_else(|| rig.wait(), |builder| rig.get_or_init(|| built(builder))).clone()?;
            let set = |shape: Shape, (name, &value): (&String, &f32)| shape.with_slider(name, value);
            HostBody::new(&rig, &body.sliders.iter().fold(rig.character().preset(&body.preset)?, set))
        }));
    }
}

fn built(builder: akimbo::HostRigBuilder) -> akimbo::Result<akimbo::HostRig> {
    builder.build().inspect(|rig| rig.character().warnings().iter().for_each(|warning| warn!("{warning}")))
}

pub(crate) fn finish(
    mut bodies: Query<(Entity, &mut Shaping, Option<&mut Shaped>), With<AkimboBody>>,
    mut drawn: Drawn,
) {
    for (entity, mut shaping, mut shaped) in &mut bodies {
        let Some(result) = shaping.task.as_mut().and_then(check_ready) else { continue };
        shaping.task = None;
        let Some(parts) = &shaping.parts else { continue };
        let body = match result {
            Ok(body) => body,
            Err(error) => {
                error!("{entity} cannot be shaped: {error}");
                continue;
            }
        };
        if !shaped.as_mut().is_some_and(|shaped| shaped.go_on_with(parts, &body)) {
            shaped.as_deref_mut().into_iter().for_each(|shaped| drawn.give_back(shaped));
            drawn.commands.entity(entity).try_insert(Shaped::new(parts.clone(), &body));
        }
        parts
            .meshes
            .iter()
            .zip(body.geometry())
            .for_each(|((entity, original), geometry)| drawn.shape(*entity, original, geometry));
    }
}

/// Gives back the characters that have lost their [`AkimboBody`].
pub(crate) fn release(
    mut bodies: Query<(Entity, Option<&mut Shaped>), (With<Shaping>, Without<AkimboBody>)>,
    mut drawn: Drawn,
) {
    for (entity, shaped) in &mut bodies {
        shaped.into_iter().for_each(|mut shaped| drawn.give_back(&mut shaped));
        drawn.commands.entity(entity).try_remove::<(Shaping, Shaped)>();
    }
}

#[derive(SystemParam)]
pub(crate) struct Drawn<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: Query<'w, 's, &'static mut Transform>,
    surfaces:
        Query<'w, 's, (&'static mut Mesh3d, Option<&'static mut SkinnedMesh>, Option<&'static Original>)>,
    meshes: ResMut<'w, Assets<Mesh>>,
    binds: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl Drawn<'_, '_> {
    fn shape(&mut self, entity: Entity, original: &Original, geometry: &HostGeometry) {
        let (Ok((mut handle, skin, earlier)), Some(mesh)) =
            (self.surfaces.get_mut(entity), self.meshes.get(&original.mesh))
        else {
            return;
        };
        // The game may have given it another mesh while this body was made.
        if handle.0 != original.mesh && !earlier.is_some_and(|it| it.stands_for(&handle)) {
            return;
        }
        let mut mesh =
            mesh.clone().with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, geometry.positions.clone());
        if !geometry.normals.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, geometry.normals.clone());
        }
        if mesh.skinned_mesh_bounds().is_some() && mesh.generate_skinned_mesh_bounds().is_err() {
            mesh.set_skinned_mesh_bounds(None);
        }
        handle.0 = self.meshes.add(mesh);
        if let Some(mut skin) = skin {
            let binds: Vec<Mat4> = geometry.inverse_binds.iter().map(Mat4::from_cols_array_2d).collect();
            skin.inverse_bindposes = self.binds.add(binds);
        }
        self.commands.entity(entity).try_insert(Original { shaped: Some(handle.id()), ..original.clone() });
    }

    fn give_back(&mut self, shaped: &mut Shaped) {
        shaped.restore(&mut self.transforms);
        for &(entity, _) in &shaped.parts().meshes {
            let Ok((mut mesh, skin, Some(original))) = self.surfaces.get_mut(entity) else { continue };
            if original.stands_for(&mesh) {
                mesh.0 = original.mesh.clone();
            }
            if let Some((mut skin, binds)) = skin.zip(original.binds.clone()) {
                skin.inverse_bindposes = binds;
            }
            self.commands.entity(entity).try_remove::<Original>();
        }
    }
}
