//! The call a frame.

use akimbo::{Body, Corrector, HostBody};
use bevy::prelude::*;

use crate::read::Parts;
use crate::{AkimboBody, Correction};

/// Is on an entity with an [`AkimboBody`] from when its first body is shown.
#[derive(Component)]
pub struct Shaped {
    parts: Parts,
    body: HostBody,
    corrector: Corrector,
    /// By node. One whose entity has gone keeps its last.
    pose: Vec<akimbo::Transform>,
}

impl Shaped {
    /// The one that is shown. Its character lists the sliders and presets that there are.
    pub fn body(&self) -> &Body {
        self.body.body()
    }

    /// The entity of the joint of this name, or of this VRM role such as `leftHand`.
    pub fn joint(&self, name: &str) -> Option<Entity> {
        Some(self.parts.nodes[self.body.rig().node(name)?])
    }

    /// Forgets earlier frames, as after a cut.
    pub fn reset(&mut self) {
        self.corrector.reset();
    }

    pub(crate) fn new(parts: Parts, body: &HostBody) -> Self {
        let pose = vec![akimbo::Transform::IDENTITY; parts.nodes.len()];
        Self { parts, body: body.clone(), corrector: Corrector::new(body), pose }
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Whether it could, as the body is for the same entities.
    pub(crate) fn go_on_with(&mut self, parts: &Parts, body: &HostBody) -> bool {
        let can = parts.nodes == self.parts.nodes && self.corrector.set_body(body).is_ok();
        if can {
            (self.parts, self.body) = (parts.clone(), body.clone());
        }
        can
    }

    /// Each node as it would be with no correction, given how it is `now`.
    pub(crate) fn uncorrected(
        &mut self,
        now: impl Fn(Entity) -> Option<akimbo::Transform>,
    ) -> Vec<(Entity, akimbo::Transform)> {
        self.read(now);
        let nodes = self.parts.nodes.iter().copied();
        self.corrector.restore(&mut self.pose).map_or(Vec::new(), |()| nodes.zip(self.pose.clone()).collect())
    }

    pub(crate) fn restore(&mut self, transforms: &mut Query<&mut Transform>) {
        let nodes = self.uncorrected(|entity| transforms.get(entity).ok().map(to_akimbo));
        write(nodes, transforms);
    }

    fn read(&mut self, now: impl Fn(Entity) -> Option<akimbo::Transform>) {
        for (node, &entity) in self.pose.iter_mut().zip(&self.parts.nodes) {
            *node = now(entity).unwrap_or(*node);
        }
    }
}

/// Characters are solved side by side, and then written one after another.
pub(crate) fn correct(
    time: Res<Time>,
    mut bodies: Query<(Entity, &AkimboBody, &GlobalTransform, &mut Shaped)>,
    mut transforms: Query<&mut Transform>,
) {
    let posed = transforms.as_readonly();
    bodies.par_iter_mut().for_each(|(entity, body, placement, mut shaped)| {
        // Only a new body counts as a change.
        let shaped = shaped.bypass_change_detection();
        shaped.read(|entity| posed.get(entity).ok().map(to_akimbo));
        shaped.corrector.set_floor(body.floor);
        shaped.corrector.set_clean(body.clean);
        shaped.corrector.set_placement(placement.to_matrix().to_cols_array_2d());
        shaped.corrector.set_correction(match body.correction {
            Correction::Off => akimbo::Correction::Off,
            Correction::Slots => akimbo::Correction::Slots,
            Correction::Live => akimbo::Correction::Live,
        });
        if let Err(error) = shaped.corrector.correct(&mut shaped.pose, time.delta_secs()) {
            error_once!("{entity} is not corrected: {error}");
        }
    });
    for (.., shaped) in &bodies {
        write(shaped.parts.nodes.iter().copied().zip(shaped.pose.iter().copied()), &mut transforms);
    }
}

fn write(
    nodes: impl IntoIterator<Item = (Entity, akimbo::Transform)>,
    transforms: &mut Query<&mut Transform>,
) {
    for (entity, akimbo::Transform { translation, rotation, scale }) in nodes {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.set_if_neq(Transform {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            });
        }
    }
}

pub(crate) fn to_akimbo(local: &Transform) -> akimbo::Transform {
    akimbo::Transform {
        translation: local.translation.into(),
        rotation: local.rotation.into(),
        scale: local.scale.into(),
    }
}
