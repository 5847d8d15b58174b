//! A part of a scene's time.

use std::sync::Arc;

use super::{ActorTake, LoadedScene};
use crate::contact::{Event, Scene, SceneActor, Span};
use crate::formats::limits;
use crate::motion::{Curve, JointCurves, Keyed, frame_times};
use crate::{Animation, Clip, Markup, Result};

impl LoadedScene {
    /// The part between two times in seconds, moved to start at 0. Each actor does what it does then in the whole.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        let length = self.scene.duration();
        if (from, to) == (0.0, length) {
            return Ok(self.clone());
        }
        self.with_animations(|animation, take| match animation.duration() {
            own if own == length => animation.excerpt(from, to),
            // The longest clip refuses a range that is wrong.
            _ if !(0.0 <= from && from <= to && to.is_finite()) => Ok(animation.clone()),
            own if animation.markup().looped && own > 0.0 => {
                let (start, end) = (from % own, from % own + (to.min(length) - from).max(0.0));
                let clip = repeated(&take.clip, end.max(own))?;
                let markup = repeated_markup(animation.markup(), own, clip.duration);
                Animation::new(animation.character(), &clip, Some(&markup))?.excerpt(start, end)
            }
            own => animation.excerpt(from.min(own), to.min(own)),
        })
    }

    /// With every animation [cleaned](Animation::cleaned).
    pub fn cleaned(&self) -> Result<Self> {
        self.with_animations(|animation, _| Ok(animation.cleaned()))
    }

    fn with_animations(&self, change: impl Fn(&Animation, &ActorTake) -> Result<Animation>) -> Result<Self> {
        let actor = |(actor, take): (&SceneActor, _)| {
            Ok(SceneActor { animation: change(&actor.animation, take)?, ..actor.clone() })
        };
        let actors = self.scene.actors().iter().zip(&self.takes).map(actor).collect::<Result<_>>();
        let scene = actors.and_then(|actors| Scene::new(actors, self.scene.objects().to_vec()));
        Ok(Self { scene: scene.map_err(|error| error.in_file(&self.label))?, ..self.clone() })
    }
}

/// A loop, played over and over for `duration`.
fn repeated(clip: &Clip, duration: f32) -> Result<Clip> {
    fn curve<T: Keyed>(curve: &Curve<T>, times: &Arc<[f32]>, period: f32) -> Curve<T> {
        Curve::linear(times, times.iter().map(|time| curve.sample(time % period)).collect())
    }
    limits::check_frames((duration * clip.rate) as usize, clip.joints.len() + clip.morphs.len())?;
    let (times, period) = (&frame_times(duration, clip.rate), clip.duration);
    let joint = |own: &JointCurves| JointCurves {
        translation: own.translation.as_ref().map(|own| curve(own, times, period)),
        rotation: own.rotation.as_ref().map(|own| curve(own, times, period)),
        scale: own.scale.as_ref().map(|own| curve(own, times, period)),
    };
    Ok(Clip {
        duration,
        joints: clip.joints.iter().map(joint).collect(),
        morphs: clip.morphs.iter().map(|(name, own)| (name.clone(), curve(own, times, period))).collect(),
        made_on: clip.made_on.clone(),
        ..clip.without_curves()
    })
}

fn repeated_markup(markup: &Markup, period: f32, length: f32) -> Markup {
    let starts = || (0..(length / period).ceil() as usize).map(|round| round as f32 * period);
    let spans = |spans: &Vec<Span>| {
        let later = |span: &Span, by: f32| Span { from: span.from + by, to: span.to + by, ..span.clone() };
        starts().flat_map(|start| spans.iter().map(move |span| later(span, start))).collect()
    };
    let later =
        |start: f32| markup.events.iter().map(move |one| Event { time: one.time + start, ..one.clone() });
    Markup {
        length,
        looped: false,
        hands: markup.hands.each_ref().map(spans),
        legs: markup.legs.each_ref().map(spans),
        root: spans(&markup.root),
        events: starts().flat_map(later).collect(),
    }
}
