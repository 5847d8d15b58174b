//! One clip and one body, as every pass is given them.

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use super::blocking::Blocked;
use crate::body::{Body, WideInfluence};
use crate::contact::Animation;
use crate::contact::hull::{BodyMeshes, BulkProbes, Outline};
use crate::contact::source::{Acting, ArmContacts, Contacts, Supports, Target};
use crate::rig::Humanoid;

/// What more than one pass needs of a body.
pub(super) struct Measured {
    body: Body,
    meshes: BodyMeshes,
    outline: Arc<Outline>,
    bulk: Option<Arc<BulkProbes>>,
}

#[derive(Clone, Copy)]
pub(super) struct Fitting<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub meshes: &'a BodyMeshes,
    pub outline: &'a Arc<Outline>,
    /// `None` for one who is alone.
    pub bulk: Option<&'a BulkProbes>,
    pub animation: &'a Animation,
    pub contacts: &'a Contacts,
    pub acting: &'a Acting,
    /// Those of the frames, which in a scene may go on beyond the clip's end.
    pub times: &'a [f32],
    /// From its model space to the world.
    pub placement: Affine3A,
    /// By frame, or else empty.
    pub blocking: &'a [Blocked],
    /// From 0 to 1: how much of the way from `slots` to the solution is gone.
    pub share: f32,
}

impl Measured {
    /// `None` unless it is a humanoid.
    pub fn new(body: &Body, has_company: bool) -> Option<Self> {
        let rig = body.humanoid()?;
        let meshes = BodyMeshes::of(body, rig);
        let bulk = has_company.then(|| meshes.bulk(body, rig));
        Some(Self { outline: meshes.outline(body, rig), body: body.clone(), meshes, bulk })
    }
}

impl<'a> Fitting<'a> {
    /// `None` if the arms of the clip's source carry no skin.
    pub fn new(
        measured: &'a Measured,
        animation: &'a Animation,
        acting: &'a Acting,
        times: &'a [f32],
    ) -> Option<Self> {
        let Measured { body, meshes, outline, bulk } = measured;
        let (contacts, placement, bulk) = (animation.contacts()?, Affine3A::IDENTITY, bulk.as_deref());
        Some(Self {
            body,
            rig: body.humanoid()?,
            meshes,
            outline,
            bulk,
            animation,
            contacts,
            acting,
            times,
            placement,
            blocking: &[],
            share: 1.0,
        })
    }

    /// A frame's time in the clip.
    pub fn time(&self, frame: usize) -> f32 {
        self.animation.within(self.times[frame])
    }

    pub fn supports(&self, frame: usize) -> &'a Supports {
        &self.contacts.supports[self.contacts.frame_at(self.time(frame))]
    }

    pub fn arms(&self, frame: usize) -> &'a [ArmContacts; 2] {
        &self.contacts.arms[self.contacts.frame_at(self.time(frame))]
    }

    pub fn blocked(&self, frame: usize) -> Blocked {
        self.blocking.get(frame).copied().unwrap_or_default()
    }

    /// How surely a wrist or a knee is where it was in the frame before, by its place in [`Supports::still`].
    pub fn still(&self, frame: usize, joint: usize) -> f32 {
        if self.animation.is_in_place() { 0.0 } else { self.supports(frame).still[joint] }
    }

    /// What carries a pin or a slot that a partner holds, and where that rests.
    pub fn skin(&self, target: Target) -> Option<(WideInfluence, Vec3A)> {
        match target {
            Target::Skin(pin, beside) => {
                Some((pin.influence(&self.meshes.all), pin.position(&self.meshes.all) + beside))
            }
            Target::Slot(id) => {
                let (slot, rest) =
                    (&self.body.character().slots()[id.index()], self.body.skeleton().rest_model());
                Some((slot.influence.into(), self.body.slots()[id.index()].posed(slot, |joint| rest[joint])))
            }
            _ => None,
        }
    }
}
