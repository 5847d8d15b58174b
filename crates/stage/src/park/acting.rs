//! What a visitor plays: its gait over the idle, and one gesture after another.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use akimbo_core::rig::smoothstep;
use akimbo_core::{Actor, Body, Character, Frame, Pose, Result, TailoringCache};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::notes::ParkNotes;
use super::traffic::Mover;
use super::{JointOrder, Visible, Visitor, pick};
use crate::act_library::{Act, ActLibrary};
use crate::mixer::{Layer, Masks};

/// Seconds: of a gesture's fades, and of the pause between two in a circle and on the move.
const FADE: f32 = 0.35;
const CHATTING_PAUSE: Range<f64> = 0.3..2.5;
const STROLLING_PAUSE: Range<f64> = 2.0..14.0;
/// How much larger a visitor who has `full` counts, so that two at one distance do not take turns.
const INCUMBENT: f32 = 1.25;

pub(super) struct Acts {
    idle: Arc<Act>,
    gaits: Vec<Arc<Act>>,
    strolling: Vec<Arc<Act>>,
    waiting: Vec<Arc<Act>>,
    chatting: Vec<Arc<Act>>,
    masks: Masks,
}

impl Acts {
    pub fn new(notes: &ParkNotes, library: &mut ActLibrary, character: &Character) -> Result<Self> {
        let idle = library.act(&library.notes.basics.idle.clone(), false, character);
        let mut both_ways = |names: &[String]| {
            let each = names.iter().flat_map(|name| [(name, false), (name, true)]);
            each.map(|(name, mirrored)| library.act(name, mirrored, character)).collect()
        };
        let [gaits, strolling, waiting, chatting] =
            [&notes.gaits, &notes.strolling, &notes.waiting, &notes.chatting].map(|names| both_ways(names));
        let acts = Self { idle, gaits, strolling, waiting, chatting, masks: Masks::new(character) };
        library.warnings.pop().map_or(Ok(acts), Err)
    }
}

struct Gesture {
    act: Arc<Act>,
    layer: Layer,
    /// By the park's clock. It is chosen a while before it starts, which gives tailoring time.
    seconds: Range<f64>,
}

pub(super) struct Acting {
    gait: Arc<Act>,
    /// Seconds of its gait in a second, at its own pace, and the metres a second that this makes.
    tempo: f32,
    pub pace: f32,
    /// Seconds by which its idle is ahead of the clock.
    lead: f64,
    gesture: Option<Gesture>,
    /// How far it has gone from `slots` to `full`, as of a moment.
    tailored: (f32, f64),
}

impl Acting {
    pub fn new(body: &Body, acts: &Acts, rng: &mut Pcg32) -> Self {
        let (gait, tempo) = (pick(&acts.gaits, rng).clone(), rng.random_range(0.85..1.12));
        let leg = |skeleton| body.humanoid().map_or(1.0, |rig| rig.legs[0].length(skeleton));
        let stride = leg(body.skeleton()) / leg(body.character().skeleton());
        let pace = gait.notes.speed.map_or(1.0, |speed| speed.0) * stride * tempo;
        Self { gait, tempo, pace, lead: rng.random_range(0.0..60.0), gesture: None, tailored: (0.0, 0.0) }
    }

    /// Whether a gesture needs its legs.
    pub fn holds_it_still(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| gesture.layer == Layer::Whole)
    }

    /// Ends a gesture that is over, and the time after chooses the next. `circle` is how many stand in its circle, if it
    /// stands in one.
    pub fn go_on(&mut self, circle: Option<usize>, acts: &Acts, now: f64, rng: &mut Pcg32) {
        let Some(gesture) = &self.gesture else {
            let (list, layer, pause) = match circle {
                Some(1) => (&acts.waiting, Layer::Whole, CHATTING_PAUSE),
                Some(_) => (&acts.chatting, Layer::Whole, CHATTING_PAUSE),
                None => (&acts.strolling, Layer::Upper, STROLLING_PAUSE),
            };
            let (act, start) = (pick(list, rng).clone(), now + rng.random_range(pause));
            self.gesture = Some(Gesture { seconds: start..start + f64::from(act.length()), act, layer });
            return;
        };
        let is_out_of_place =
            circle.is_some() && gesture.layer != Layer::Whole && now < gesture.seconds.start;
        if now > gesture.seconds.end || is_out_of_place {
            self.gesture = None;
        }
    }

    /// The strongest claims are granted `full`.
    pub fn claim(&self, seen: Visible) -> f32 {
        seen.pixels * if self.is_tailored() { INCUMBENT } else { f32::from(seen.is_framed) }
    }

    pub fn is_tailored(&self) -> bool {
        self.tailored.0 > 0.0
    }

    pub fn fade_tailoring(&mut self, is_granted: bool, now: f64) {
        let (share, then) = self.tailored;
        let step = (now - then) as f32 / TailoringCache::FADE;
        self.tailored = ((share + if is_granted { step } else { -step }).clamp(0.0, 1.0), now);
    }
}

/// One visitor being posed.
pub(super) struct PoseJob<'a> {
    pub visitor: &'a mut Visitor,
    pub mover: &'a Mover,
    pub is_fine: bool,
    pub now: f64,
    pub acts: &'a Acts,
    pub order: &'a JointOrder,
    pub tailorings: &'a RefCell<TailoringCache>,
}

impl PoseJob<'_> {
    fn sample(&self, act: &Act, time: f32, pose: &mut Pose) {
        let share = self.visitor.acting.tailored.0;
        self.tailorings.borrow_mut().sample_partly(self.body(), &act.animation, time, share, pose);
    }

    fn sample_loop(&self, act: &Act, time: f64, pose: &mut Pose) {
        let length = f64::from(act.length());
        self.sample(act, (time - (time / length).floor() * length) as f32, pose);
    }

    /// The idle, the gait, or something between.
    fn stand_or_walk(&self, pose: &mut Pose, spare: &mut Pose) {
        let (acting, stride) = (&self.visitor.acting, self.mover.stride);
        let gait_time = self.mover.gait_time * f64::from(acting.tempo);
        if stride > 0.99 {
            return self.sample_loop(&acting.gait, gait_time, pose);
        }
        self.sample_loop(&self.acts.idle, self.now + acting.lead, pose);
        if stride > 0.01 {
            self.sample_loop(&acting.gait, gait_time, spare);
            pose.blend(spare, stride);
        }
    }
}

impl Actor for PoseJob<'_> {
    fn body(&self) -> &Body {
        &self.visitor.body
    }

    fn animate(&mut self, pose: &mut Pose, spare: &mut Pose) {
        let acting = &self.visitor.acting;
        let Some(Gesture { act, layer, seconds }) = &acting.gesture else {
            return self.stand_or_walk(pose, spare);
        };
        let (time, left) = ((self.now - seconds.start) as f32, (seconds.end - self.now) as f32);
        // The legs finish their step before a gesture takes them.
        let legs = if *layer == Layer::Whole { (1.02 - self.mover.stride).min(1.0) } else { 1.0 };
        let share = smoothstep(0.0, FADE, time.min(left)) * legs;
        if share == 1.0 && *layer == Layer::Whole {
            return self.sample(act, time, pose);
        }
        self.stand_or_walk(pose, spare);
        if share > 0.0 {
            self.sample(act, time, spare);
            self.acts.masks.lay(pose, spare, *layer, (act, time), share);
        } else if acting.is_tailored() && time > -CHATTING_PAUSE.end as f32 {
            self.tailorings.borrow_mut().prepare(self.body(), &act.animation);
        }
    }

    fn receive(&mut self, _: &Pose, frame: &mut Frame) {
        let Visitor { body, skinning, .. } = self.visitor;
        skinning.set(frame, body, self.order, self.is_fine);
    }
}
