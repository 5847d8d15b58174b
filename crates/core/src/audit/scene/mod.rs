//! The audit of a scene: each actor against its own clip, and against its partners and the objects.

mod cast;
mod meetings;
mod object;
#[cfg(test)]
mod tests;

use glam::Vec3;
use rayon::prelude::*;

use self::cast::{Member, Posed};
use self::meetings::{Meetings, World};
use self::object::ObjectSurface;
use super::playback::{Playback, frame_count};
use super::reference::in_order;
use super::{Audit, FloorPart, Reference, Settings, Surface};
use crate::contact::{Performance, Scene, SceneActor};
use crate::rig::Side;
use crate::{Body, Error, Result, Shape};

/// What a scene asks of an actor in one frame, in place of what its clip does alone.
#[derive(Debug, Clone, Default)]
pub(super) struct Engaged {
    /// By side: the hand holds a partner or an object, or is on its way to or from one.
    pub hands: [bool; 2],
    /// The parts that an object bears, or that a seat may lift off the floor.
    pub borne: Vec<(FloorPart, Option<Side>)>,
}

/// One audit for each actor, given its [`Performance::of_scene`]. The findings' points are in the world. It fails for an
/// actor that is not a humanoid.
pub fn audit_scene(scene: &Scene, performances: &[Performance], settings: Settings) -> Result<Vec<Audit>> {
    if performances.len() != scene.actors().len() {
        return Err(Error::new("the performances are not the scene's", "give one for each actor"));
    }
    let surfaces = performances.par_iter().map(|it| Surface::new(it.body())).collect::<Vec<_>>();
    let surfaces = surfaces.into_iter().collect::<Result<Vec<_>>>()?;
    let met = meet(scene, performances, &surfaces, settings)?;
    let audit = |(actor, (together, engaged)): (usize, (Audit, Vec<Engaged>))| {
        let SceneActor { body, animation, .. } = &scene.actors()[actor];
        let neutral = Surface::new(&Body::new(body.character(), &Shape::default())?)?;
        let reference = Reference::lasting(&neutral, animation.clone(), settings, scene.duration())?;
        let mut audit = reference.measure_engaged(&surfaces[actor], &performances[actor], &engaged)?;
        for point in audit.findings.iter_mut().filter_map(|finding| finding.point.as_mut()) {
            *point = scene.placement(actor).transform_point3(Vec3::from(*point)).into();
        }
        audit.totals.add(&together.totals);
        audit.findings = in_order([audit.findings, together.findings].concat());
        audit.severity += together.severity;
        Ok(audit)
    };
    met.into_par_iter().enumerate().map(audit).collect::<Vec<_>>().into_iter().collect()
}

/// By actor: how it meets the others, and what that asks of it in each tested frame.
fn meet(
    scene: &Scene,
    performances: &[Performance],
    surfaces: &[Surface],
    settings: Settings,
) -> Result<Vec<(Audit, Vec<Engaged>)>> {
    let (contacts, frames) = (scene.contacts(), frame_count(scene.duration()));
    let objects: Vec<ObjectSurface> = scene.objects().iter().map(ObjectSurface::new).collect();
    let members: Vec<Member> =
        surfaces.iter().zip(performances).map(|(surface, it)| Member::new(surface, it.placement())).collect();
    let mut playbacks: Vec<Playback> = surfaces
        .iter()
        .zip(performances)
        .map(|(surface, it)| Playback::new(surface, it, it.duration()))
        .collect();
    let mut all: Vec<Meetings> =
        (0..members.len()).map(|actor| Meetings::new(scene, actor, &contacts, settings)).collect();
    for number in (0..frames).step_by(settings.stride) {
        let posed = playbacks
            .iter_mut()
            .zip(&members)
            .map(|(playback, member)| Ok(member.posed(playback.at(number)?)));
        let actors: Vec<Posed> = posed.collect::<Result<_>>()?;
        all.par_iter_mut()
            .for_each(|meetings| meetings.sample(&World { actors: &actors, objects: &objects }));
    }
    Ok(all.into_iter().map(|meetings| meetings.finish(frames)).collect())
}
