//! The world that clips share.
//!
//! Retargeting scales a clip's travel with the legs of whoever plays it, so two who were captured together would drift
//! apart. In a scene they travel at one scale: the mean of their characters', whatever the bodies, so that furniture
//! stays right when a scene is recast.

use glam::Vec3A;

use super::SceneActor;
use crate::contact::carry::{Carrier, Carry};
use crate::contact::source::{RATE, SourceKind};
use crate::contact::tailored::TailoredFrames;
use crate::motion::{Upright, envelope, frame_times};
use crate::rig::{Role, Side};

/// Clips whose legs differ by more than this factor have different units, and were not made together.
const ALIKE: f32 = 2.5;
/// Metres: an actor who strays by less is left alone.
const SLIGHT: f32 = 0.002;
/// Hips that must sink for a longer step do so over about four times this many frames.
const SINKING: usize = 2;

/// Metres on its character's neutral body for each unit of an actor's clip.
fn own_scale(actor: &SceneActor) -> Option<f32> {
    Some(actor.animation.source().unit? / Upright::scale_of(actor.body.character().skeleton())?)
}

/// Metres of the world for each unit of an actor's clip.
fn scale(actors: &[SceneActor], actor: usize) -> Option<f32> {
    let unit = actors[actor].animation.source().unit?;
    if actors[actor].mark.is_some() {
        return own_scale(&actors[actor]);
    }
    let is_alike = |other: &&SceneActor| {
        other.mark.is_none()
            && other.animation.source().unit.is_some_and(|it| (it / unit).ln().abs() < ALIKE.ln())
    };
    let scales: Vec<f32> = actors.iter().filter(is_alike).filter_map(own_scale).collect();
    Some(scales.iter().product::<f32>().powf((scales.len() as f32).recip()))
}

/// Metres of the world for each of an actor's source body. On its own mark, one that is no guess has its own size.
pub(super) fn source_scale(actors: &[SceneActor], actor: usize) -> Option<f32> {
    let SceneActor { body, animation, mark, .. } = &actors[actor];
    let source = animation.source();
    let skeleton = source.other.as_ref().map_or(body.character().skeleton(), |(body, _)| body.skeleton());
    let own = source.unit? / Upright::scale_of(skeleton)?;
    Some(scale(actors, actor)? / own).filter(|_| mark.is_none() || source.kind == SourceKind::StandIn)
}

/// Takes an actor's hips along their path in the shared world, with steps as much longer or shorter.
pub(super) fn footwork(actors: &[SceneActor], actor: usize, duration: f32) -> TailoredFrames {
    let SceneActor { body, animation, mark, .. } = &actors[actor];
    let (Some(rig), None, Some(scale), Some(own)) = (
        body.humanoid().filter(|rig| rig.root.is_some()),
        mark,
        scale(actors, actor),
        own_scale(&actors[actor]),
    ) else {
        return TailoredFrames::default();
    };
    let stretch = scale / (own * body.proportions().stride()) - 1.0;
    let (times, mut carrier) = (frame_times(duration, RATE), Carrier::new(body, rig, animation));
    let balls =
        Side::BOTH.map(|side| body.skeleton().role(Role::Toes(side)).unwrap_or(rig.legs[side.index()].end));
    let path = |&time: &f32| {
        let model = carrier.pose(time, &Default::default()).model();
        [rig.hips, balls[0], balls[1]].map(|joint| model[joint.index()].translation.with_y(0.0) * stretch)
    };
    let paths: Vec<[Vec3A; 3]> = times.iter().map(path).collect();
    if paths.iter().all(|[hips, ..]| hips.length() < SLIGHT) {
        return TailoredFrames::default();
    }
    // A foot that stands still keeps one offset. Less their mean, the offsets leave the stance as wide as it was.
    let means =
        [1, 2].map(|foot| paths.iter().map(|path| path[foot] - path[0]).sum::<Vec3A>() / paths.len() as f32);
    let carry = |&[hips, left, right]: &[Vec3A; 3]| Carry {
        hips,
        ankles: [left - means[0], right - means[1]],
        ..Carry::default()
    };
    let mut carries: Vec<Carry> = paths.iter().map(carry).collect();
    let sink = |(&time, carry): (&f32, &Carry)| {
        carrier.pose(time, &Default::default());
        carrier.overreach(carry)
    };
    let sinks: Vec<f32> = times.iter().zip(&carries).map(sink).collect();
    carries.iter_mut().zip(envelope(&sinks, SINKING)).for_each(|(carry, sink)| carry.hips.y -= sink);
    let carried = |(&time, carry): (&f32, &Carry)| {
        carrier.pose(time, &Default::default());
        carrier.carried(carry)
    };
    TailoredFrames::new(times.iter().zip(&carries).map(carried).collect(), duration)
}
