//! One animation on one body at one level of correction: the path that previews, checks and bakes share.
//!
//! It plays the clip's exact keys, where a game plays the compressed ones.

mod bake;

use std::sync::{Arc, OnceLock};

use glam::Affine3A;

use super::source::RATE;
use super::steering::Steering;
use super::swings::Swings;
use super::tailored::{Tailored, TailoredFrames};
use super::{Animation, Frame, Live, Pose, Poser, Scene, SceneActor, tailor};
use crate::body::Body;
use crate::motion::{JointCurves, frame_times};
use crate::rig::from_half_sine;
use crate::secondary::SpringRig;

/// How much is done to make a clip fit a body.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Correction {
    /// Joint rotations are copied.
    Off,
    /// Hands follow their slots, and feet stay planted.
    Slots,
    /// Limbs also keep out of the body and the floor, and touches stay in place, with no look ahead.
    Live,
    /// Tailoring also keeps limbs out of the body and the floor, and touches and supports in place.
    #[default]
    Full,
}

#[derive(Debug, Clone)]
pub struct Performance {
    body: Body,
    animation: Animation,
    correction: Correction,
    tailoring: TailoredFrames,
    /// The same without the animation's edits. It is empty in a scene.
    unedited: TailoredFrames,
    /// The scene that it is part of, and its number there.
    part: Option<(Scene, usize)>,
    /// Its secondary motion, once that is wanted. With the correction `off` it has none.
    swings: Option<Arc<OnceLock<Swings>>>,
}

impl Performance {
    /// Waits for the tailoring, if the correction needs it.
    pub fn new(body: &Body, animation: &Animation, correction: Correction) -> Self {
        let swings = (correction != Correction::Off).then(Arc::default);
        let correction = if animation.plays_as_keyed(body) { Correction::Off } else { correction };
        let unedited = if correction == Correction::Full {
            tailor::unedited(body, animation)
        } else {
            TailoredFrames::default()
        };
        Self { swings, ..Self::on(unedited, body, animation, correction) }.with_live()
    }

    /// At `live`, plays it once from start to end and keeps what that adds. Any other level stays as it is.
    fn with_live(self) -> Self {
        if self.correction != Correction::Live {
            return self;
        }
        let (times, mut live, mut player) =
            (frame_times(self.duration(), 2.0 * RATE), Live::new(&self.body), self.player());
        live.set_share(tailor::share(&self.body, &self.animation));
        let seconds = self.duration() / (times.len() - 1).max(1) as f32;
        let frames = times.iter().map(|&time| {
            player.at(time);
            let mut turns = Tailored::default();
            live.solve(&mut player.frame, &player.pose, seconds, &mut turns);
            turns
        });
        Self { tailoring: TailoredFrames::new(frames.collect(), self.duration()), ..self }
    }

    fn on(unedited: TailoredFrames, body: &Body, animation: &Animation, correction: Correction) -> Self {
        let tailoring = tailor::edited(body, animation, &unedited);
        let (body, animation, swings) = (body.clone(), animation.clone(), Some(Arc::default()));
        Self { body, animation, correction, tailoring, unedited, part: None, swings }
    }

    /// Whether it is at `full`, or as keyed, and `animation` differs from its own in edits alone.
    pub fn can_take_edits_of(&self, animation: &Animation) -> bool {
        self.part.is_none()
            && (self.correction == Correction::Full || self.animation.plays_as_keyed(&self.body))
            && self.animation.has_motion_of(animation)
            && self.animation.markup().is_alike_but_for_edits(animation.markup())
    }

    /// What [`Performance::new`] gives at `full`. If it [can](Self::can_take_edits_of), it solves only the edits.
    pub fn with_edits_of(&self, animation: &Animation) -> Self {
        match self.can_take_edits_of(animation)
            && self.correction == Correction::Full
            && !animation.plays_as_keyed(&self.body)
        {
            true => Self::on(self.unedited.clone(), &self.body, animation, Correction::Full),
            false => Self::new(&self.body, animation, Correction::Full),
        }
    }

    /// The same for one moment alone, in a millisecond or two however long the clip is. It is right at no other time. With no
    /// frames beside it to be smooth with, a limb may stand a little otherwise. `poser` is of its body and its motion.
    pub fn sketched(&self, poser: &mut Poser, animation: &Animation, time: f32) -> Self {
        // Cloth goes on as it did, on the limbs where they now are.
        self.swings();
        let frames = poser.solve(
            animation,
            &[time],
            vec![self.unedited.at(animation.within(time)).unwrap_or_default()],
        );
        let tailoring = TailoredFrames::new(frames, animation.duration());
        Self { animation: animation.clone(), correction: Correction::Full, tailoring, ..self.clone() }
    }

    /// One for each actor, in their order.
    pub fn of_scene(scene: &Scene, correction: Correction) -> Vec<Self> {
        let tailoring = (correction == Correction::Full).then(|| scene.tailor());
        let performance = |(actor, SceneActor { body, animation, .. }): (usize, &SceneActor)| Self {
            body: body.clone(),
            animation: animation.clone(),
            correction,
            tailoring: tailoring.as_ref().map(|it| it.of(actor).clone()).unwrap_or_default(),
            unedited: TailoredFrames::default(),
            part: Some((scene.clone(), actor)),
            swings: (correction != Correction::Off).then(Arc::default),
        };
        scene.actors().iter().enumerate().map(performance).map(Self::with_live).collect()
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Seconds. In a scene it is the scene's.
    pub fn duration(&self) -> f32 {
        self.part.as_ref().map_or(self.animation.duration(), |(scene, _)| scene.duration())
    }

    pub(super) fn is_loop(&self) -> bool {
        self.part.as_ref().map_or(self.animation.markup().looped, |(scene, _)| scene.is_loop())
    }

    fn within(&self, time: f32) -> f32 {
        self.part.as_ref().map_or_else(|| self.animation.within(time), |(scene, _)| scene.within(time))
    }

    fn swings(&self) -> Option<&Swings> {
        Some(self.swings.as_ref()?.get_or_init(|| Swings::new(self)))
    }

    /// Works its secondary motion out now, which otherwise waits until it is first shown.
    #[must_use]
    pub fn swung(self) -> Self {
        self.swings();
        self
    }

    /// Takes the secondary motion of another performance of its body and its motion, which spares working it out.
    #[must_use]
    pub fn swinging_as(self, other: &Self) -> Self {
        Self { swings: other.swings.clone(), ..self }
    }

    /// The curves of the body's [added joints](SpringRig::added), if it has secondary motion.
    pub fn added_curves(&self) -> Option<&[JointCurves]> {
        Some(&self.swings()?.added)
    }

    /// From the model space of its frames to the world.
    pub fn placement(&self) -> Affine3A {
        self.part.as_ref().map_or(Affine3A::IDENTITY, |(scene, actor)| scene.placement(*actor))
    }

    pub fn animation(&self) -> &Animation {
        &self.animation
    }

    pub fn player(&self) -> Player {
        let character = self.body.character();
        Player { performance: self.clone(), pose: Pose::new(character), frame: Frame::new(character) }
    }
}

/// A [`Performance`] with the buffers to play it.
#[derive(Debug, Clone)]
pub struct Player {
    performance: Performance,
    pose: Pose,
    frame: Frame,
}

impl Player {
    pub fn at(&mut self, time: f32) -> &Frame {
        let Performance { body, animation, correction, tailoring, part, .. } = &self.performance;
        let time = self.performance.within(time);
        animation.sample_exactly(time, &mut self.pose);
        if let Some((scene, actor)) = part {
            *self.pose.tailored.to_mut() = scene.footwork(*actor).at(time).unwrap_or_default();
        }
        if *correction == Correction::Live {
            // A proposal has seen the whole clip, and so has haste.
            if animation.is_proposed() {
                self.pose.hands = self.pose.hands.each_ref().map(Steering::unmarked);
            }
            if let Some(further) = tailoring.at(time) {
                self.pose.tailored.to_mut().turn_further(further.turns.map(from_half_sine));
                self.pose.tailored.to_mut().shift += further.shift;
            }
        } else {
            animation.sample_haste(animation.within(time), &mut self.pose);
            tailoring.lay_over(time, 1.0, &mut self.pose);
        }
        match correction {
            Correction::Off => self.frame.solve_placed(body, &self.pose),
            _ => self.frame.solve(body, &self.pose),
        }
        &self.frame
    }

    /// The same with its secondary motion, and the skinning matrices of the character's joints and then of the added ones.
    pub fn shown(&mut self, time: f32) -> (&Frame, Vec<Affine3A>) {
        self.at(time);
        let (body, time) = (&self.performance.body, self.performance.within(time));
        let Some(swings) = self.performance.swings() else {
            return (&self.frame, self.frame.palette(body).collect());
        };
        swings.turn(body, &mut self.frame, time);
        let rig = SpringRig::of(body);
        let added = rig.added().iter().zip(&swings.added).map(|(joint, curves)| {
            let local = curves.sample(time, joint.local(body.skeleton()));
            self.frame.model[joint.parent.index()] * local.to_affine() * joint.rest().inverse()
        });
        (&self.frame, self.frame.palette(body).chain(added).collect())
    }
}
