//! Makes a skeleton's bodies on another thread.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::JoinHandle;

use akimbo::{HostBody, HostRig, HostRigBuilder, Shape, Transform};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use crate::read::{self, Carrier, Part};

type SharedRig = OnceLock<akimbo::Result<HostRig>>;

/// What instances of one model have in common: each part's mesh and its skin or bone, the number of bones, and the set-up.
type Model = (Vec<(InstanceId, Option<InstanceId>, i32)>, i32, Setup);

/// What the user says of a model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Setup {
    pub roles: BTreeMap<String, String>,
    /// By bone: the bits of its stiffness and of its damping.
    pub springs: BTreeMap<String, [u32; 2]>,
}

thread_local! {
    static RIGS: RefCell<HashMap<Model, Weak<SharedRig>>> = RefCell::default();
}

/// What the user has asked for.
#[derive(Clone, Default, PartialEq)]
pub struct Wish {
    pub preset: String,
    pub sliders: BTreeMap<String, f32>,
}

/// One skeleton with one set of parts. One thread runs at a time, and the next takes the latest wish.
pub struct Shaping {
    pub skeleton: Gd<Skeleton3D>,
    pub parts: Vec<Part>,
    pub bones: i32,
    pub setup: Setup,
    /// The rig's nodes at rest.
    pub nodes: Vec<Transform>,
    rig: Arc<SharedRig>,
    /// Until the first thread takes it.
    builder: Option<HostRigBuilder>,
    asked: Option<Wish>,
    thread: Option<JoinHandle<akimbo::Result<HostBody>>>,
}

impl Shaping {
    pub fn new(mut skeleton: Gd<Skeleton3D>, parts: Vec<Part>, setup: Setup) -> Self {
        let ((builder, nodes), bones) = (read::rig(&mut skeleton, &parts), skeleton.get_bone_count());
        let builder = setup.roles.iter().fold(builder, |builder, (role, bone)| builder.role(role, bone));
        let springs = setup.springs.iter().map(|(bone, own)| (bone, own.map(f32::from_bits)));
        let builder = springs.fold(builder, |builder, (bone, own)| builder.springs(bone, own[0], own[1]));
        let identity = |part: &Part| match &part.carrier {
            Carrier::Skin(skin) => (part.mesh.instance_id(), skin.as_ref().map(Gd::instance_id), -1),
            Carrier::Bone(bone) => (part.mesh.instance_id(), None, *bone),
        };
        let model = (parts.iter().map(identity).collect(), bones, setup.clone());
        let rig = RIGS.with_borrow_mut(|rigs| {
            rigs.retain(|_, rig| rig.strong_count() > 0);
            let rig = rigs.get(&model).and_then(Weak::upgrade).unwrap_or_default();
            rigs.insert(model, Arc::downgrade(&rig));
            rig
        });
        Self { skeleton, parts, bones, setup, nodes, rig, builder: Some(builder), asked: None, thread: None }
    }

    /// Once it is built.
    pub fn rig(&self) -> Option<&HostRig> {
        self.rig.get()?.as_ref().ok()
    }

    /// The newest body that has been made since the last call. If it `waits`, that is the one for `wish`.
    pub fn poll(&mut self, wish: &Wish, waits: bool) -> Option<Result<HostBody, String>> {
        let finish = |own: &mut Self| {
            let result = own.thread.take_if(|thread| waits || thread.is_finished())?.join();
            Some(result.map_or_else(
                |_| Err("Akimbo failed".to_owned()),
                |body| body.map_err(|error| error.to_string()),
            ))
        };
        let earlier = finish(self);
        if self.thread.is_none() && self.asked.as_ref() != Some(wish) {
            let (rig, builder, wish) =
                (Arc::clone(&self.rig), self.builder.take(), self.asked.insert(wish.clone()).clone());
            self.thread = Some(std::thread::spawn(move || {
                let rig = builder
                    .map_or_else(|| rig.wait(), |builder| rig.get_or_init(|| builder.build()))
                    .clone()?;
                let set = |shape: Shape, (name, &value): (&String, &f32)| shape.with_slider(name, value);
                HostBody::new(&rig, &wish.sliders.iter().fold(rig.character().preset(&wish.preset)?, set))
            }));
        }
        finish(self).or(earlier)
    }
}

impl Drop for Shaping {
    /// Godot may unload the library next.
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}
